//! The command line: its errors, its output and its limits.

use std::process::Stdio;

use libtest_mimic::Trial;

use crate::support::{Run, exuvia, jar_entry, path, trials, write_jar};

const CONFORMANCE: &str = "-Xint -cp tests/java/conformance.jar";
const KERNELS: &str = "-Xint -cp benches/kernels.jar";

pub fn trials() -> Vec<Trial> {
    trials![
        each_mistake_gets_one_clear_message,
        help_and_version_succeed,
        an_uncaught_exception_prints_its_trace,
        jars_are_found_by_manifest_wildcard_and_environment,
        a_jdk_of_another_version_is_named,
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
        ("java.util.ArrayList", "needs a JDK 28, which --jdk DIR or JAVA_HOME can name"),
        ("--frobnicate Main", "Unrecognized option: --frobnicate\nSee --help."),
        ("--explian Main", "Did you mean --explain?"),
        ("-explain Main", "Did you mean --explain?"),
        ("--stat=x Main", "Did you mean --stats?"),
        ("--classpath . Main", "Did you mean -classpath?"),
        ("-xmx64m Main", "Did you mean -XmxSIZE?"),
        ("--log compiel Main", "Did you mean compile?"),
        ("--explain=some Main", "--explain takes all, not 'some'"),
        ("-cp", "-cp needs a value"),
        ("-Xmx12q Main", "Invalid size: -Xmx12q"),
        ("-Xmx1k Main", "Too small maximum heap"),
        ("-Xss1 Main", "The stack size must be"),
        ("--log everything Main", "not 'everything'"),
        ("--stress seed=x Main", "not 'seed=x'"),
        ("-jar missing.jar", "Unable to read jarfile missing.jar"),
        ("-jar benches/kernels.jar", "no main manifest attribute"),
        ("-cp Cargo.toml Main", "Invalid or corrupt jarfile Cargo.toml"),
        ("Main.java", "Running a source file needs a JDK 28"),
        ("--jdk tools Main", "tools is not a JDK"),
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

fn jars_are_found_by_manifest_wildcard_and_environment() {
    let folder = tempfile::tempdir().unwrap();
    let (main, libraries) = (folder.path().join("main.jar"), folder.path().join("più jars"));
    std::fs::create_dir(&libraries).unwrap();
    let classes = ["Mandelbrot.class", "Mandelbrot$Complex.class", "Bench.class", "Bench$Rng.class"];
    write_jar(&libraries.join("all.jar"), classes.map(|name| (name, jar_entry(&path("benches/kernels.jar"), name))));
    let manifest = "Main-Class: Mandel\r\n brot\r\nClass-Path: main.jar gone.jar pi%C3%B9%20jars/all.jar\r\n\r\n";
    write_jar(&main, [("META-INF/MANIFEST.MF", manifest.into())]);

    let expected = Run::of(&format!("{KERNELS} Mandelbrot 1 1")).stdout;
    assert!(expected.starts_with("checksum"));
    for command in [
        exuvia().arg("-jar").arg(&main),
        exuvia().arg("-cp").arg(libraries.join("*")).arg("Mandelbrot"),
        exuvia().env("CLASSPATH", "*").current_dir(&libraries).arg("Mandelbrot"),
    ] {
        assert_eq!(String::from_utf8_lossy(&command.args(["1", "1"]).output().unwrap().stdout), expected);
    }
}

fn a_jdk_of_another_version_is_named() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("release"), "JAVA_VERSION=\"21.0.4\"\n").unwrap();
    let run = Run::of(&format!("--jdk {} Main", home.path().display()));
    assert!(run.stderr.contains("is a JDK 21.0.4; this VM needs a JDK 28"), "{}", run.stderr);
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
