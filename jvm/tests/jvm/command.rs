//! The command line: its errors, its output and its limits.

use std::io::Write;
use std::process::Stdio;

use libtest_mimic::Trial;

use crate::support::{Run, exuvia, jar_entry, path, trials};

const CONFORMANCE: &str = "-Xint -cp tests/java/conformance.jar";
const KERNELS: &str = "-Xint -cp benches/kernels.jar";

pub fn trials() -> Vec<Trial> {
    trials![
        each_mistake_gets_one_clear_message,
        help_and_version_succeed,
        an_uncaught_exception_prints_its_trace,
        a_jar_names_its_main_class,
        a_closed_stdout_is_ignored,
        a_small_heap_is_collected_often,
        the_heap_limit_is_a_java_error,
        a_small_stack_overflows_and_recovers,
        stats_have_every_key,
    ]
}

fn each_mistake_gets_one_clear_message() {
    for (arguments, message) in [
        ("", "No main class"),
        ("Missing", "Could not find or load main class Missing\nCaused by: java.lang.ClassNotFoundException: Missing"),
        ("-cp benches/kernels.jar Bench", "Main method not found in class Bench"),
        ("java.util.ArrayList", "not in the embedded core library"),
        ("--frobnicate Main", "Unrecognized option: --frobnicate"),
        ("-cp", "-cp needs a value"),
        ("-Xmx12q Main", "Invalid size: -Xmx12q"),
        ("-Xmx1k Main", "Too small maximum heap"),
        ("-Xss1 Main", "The stack size must be"),
        ("--log everything Main", "not 'everything'"),
        ("--stress seed=x Main", "not 'seed=x'"),
        ("-jar missing.jar", "Unable to read jarfile missing.jar"),
        ("-jar benches/kernels.jar", "no main manifest attribute"),
        ("-cp Cargo.toml Main", "Invalid or corrupt jarfile Cargo.toml"),
        ("Main.java", "does not support running source files"),
    ] {
        let run = Run::of(arguments);
        assert!(run.stderr.starts_with("Error: ") && run.stderr.contains(message), "{arguments}: {}", run.stderr);
        assert_eq!((run.status, &*run.stdout), (Some(1), ""), "{arguments}");
    }
}

fn help_and_version_succeed() {
    let (help, version) = (Run::of("--help"), Run::of("-version"));
    assert!(help.stdout.starts_with("Usage: exuvia") && version.stderr.starts_with("exuvia 0."));
    assert_eq!((help.status, version.status), (Some(0), Some(0)));
}

fn an_uncaught_exception_prints_its_trace() {
    let run = Run::of(&format!("{KERNELS} Mandelbrot many"));
    assert_eq!(run.status, Some(1));
    let first = "Exception in thread \"main\" java.lang.NumberFormatException: For input string: \"many\"\n\tat ";
    assert!(run.stderr.starts_with(first), "{}", run.stderr);
    assert!(run.stderr.lines().last().unwrap().starts_with("\tat Mandelbrot.main(Mandelbrot.java:"), "{}", run.stderr);
}

fn a_jar_names_its_main_class() {
    let mut jar = tempfile::NamedTempFile::new().unwrap();
    let mut writer = rawzip::ZipArchiveWriter::new(&mut jar);
    let classes = ["Mandelbrot.class", "Mandelbrot$Complex.class", "Bench.class", "Bench$Rng.class"];
    let classes = classes.map(|name| (name, jar_entry(&path("benches/kernels.jar"), name)));
    let manifest = ("META-INF/MANIFEST.MF", b"Manifest-Version: 1.0\r\nMain-Class: Mandel\r\n brot\r\n\r\n".to_vec());
    for (name, bytes) in classes.into_iter().chain([manifest]) {
        let (mut entry, config) = writer.new_file(name).start().unwrap();
        let mut data = config.wrap(&mut entry);
        data.write_all(&bytes).unwrap();
        let (_, descriptor) = data.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    writer.finish().unwrap();
    let output = exuvia().args(["-Xint", "-jar"]).arg(jar.path()).args(["1", "1"]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), Run::of(&format!("{KERNELS} Mandelbrot 1 1")).stdout);
    assert!(output.stdout.starts_with(b"checksum"));
}

fn a_closed_stdout_is_ignored() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = exuvia();
    command.args(KERNELS.split(' ')).args(["Mandelbrot", "1", "1"]).stdout(writer).stderr(Stdio::null());
    assert_eq!(command.status().unwrap().code(), Some(0));
}

fn a_small_heap_is_collected_often() {
    let run = Run::of(&format!("-Xmx8m --log gc {CONFORMANCE} FlatReferencesGc"));
    let expected = std::fs::read_to_string(path("tests/java/conformance/FlatReferencesGc.expected")).unwrap();
    assert_eq!(run.stdout.clone() + "exit 0\n", expected, "{}", run.stderr);
    assert!(run.stat("bytes_allocated") > 4 * (8 << 20));
    assert_eq!(run.stat("collections"), run.stderr.lines().filter(|line| line.starts_with("[gc]")).count() as u64);
    assert!(run.stderr.contains("[gc] full"));
}

fn the_heap_limit_is_a_java_error() {
    let run = Run::of("-Xint -Xmx2m -cp benches/kernels.jar SortOrders 1 1");
    assert_eq!(run.status, Some(1));
    assert!(run.stderr.contains("java.lang.OutOfMemoryError: Java heap space\n\tat SortOrders"), "{}", run.stderr);
}

fn a_small_stack_overflows_and_recovers() {
    let run = Run::of(&format!("-Xss256k {CONFORMANCE} StackOverflow"));
    let expected = std::fs::read_to_string(path("tests/java/conformance/StackOverflow.expected")).unwrap();
    assert_eq!(run.stdout + "exit 0\n", expected, "{}", run.stderr);
}

fn stats_have_every_key() {
    let run = Run::of(&format!("{KERNELS} Mandelbrot 1 1"));
    assert!(run.stat("bytes_allocated") > 0);
    for key in [
        "collections",
        "compilations",
        "osr_entries",
        "deoptimizations",
        "bailouts",
        "compile_ns",
        "bytecodes_compiled",
    ] {
        assert_eq!(run.stat(key), 0, "{key}");
    }
}
