//! The tests that run on the class library of the JDK 28 at `JAVA_HOME`.

#[path = "jvm/support.rs"]
#[expect(dead_code, reason = "the other tests use the rest")]
mod support;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use libtest_mimic::Trial;

use crate::support::{Run, exuvia, files, path, trial, trials};

const LIMITS: &str = "-cp tests/jdk/library.jar Limits";

fn main() {
    let hello = Run::with(on_jdk(), "-cp tests/jdk/library.jar Echo");
    assert_eq!(hello.status, Some(0), "JAVA_HOME must name a JDK 28: {}", hello.stderr);
    let mut trials = trials![
        each_limit_names_its_feature,
        an_uncaught_exception_prints_as_in_java,
        a_program_gets_its_arguments_properties_and_input,
        the_default_library_is_the_jdk_at_java_home,
        a_source_file_is_compiled_once_until_it_changes,
        soft_references_give_way_to_a_full_heap,
        the_library_recovers_from_a_full_heap,
        the_narrowest_assertion_switch_decides,
        a_program_sees_that_its_output_is_closed,
        output_shows_while_the_program_computes,
    ];
    trials.extend(programs());
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit();
}

fn on_jdk() -> Command {
    let home =
        std::env::var_os("JAVA_HOME").expect("these tests need JAVA_HOME to name a JDK 28 (see tools/get-jdk28)");
    let mut command = exuvia();
    command.env("LC_ALL", "C.UTF-8").arg("--jdk").arg(home);
    command
}

/// Every program, against what HotSpot printed.
fn programs() -> Vec<Trial> {
    const COMPILED: (&str, &str) = ("xbatch", "-Xbatch --verify");
    const COLLECTED: (&str, &str) = ("stress_gc", "-Xint --stress gc");
    let mut trials = Vec::new();
    for (suite, (mode, options)) in [
        ("jdk/programs", COMPILED),
        ("jdk/library", COMPILED),
        ("jdk/library", COLLECTED),
        ("java/conformance", COMPILED),
        ("java/language", COMPILED),
        ("java/library", COMPILED),
    ] {
        for expected in files(&path(&format!("tests/{suite}")), "expected") {
            let program = expected.file_stem().unwrap().display().to_string();
            let arguments = format!("{options} -cp tests/{suite}.jar {program}");
            let test = move || check(&arguments, &String::from_utf8_lossy(&std::fs::read(expected).unwrap()));
            trials.push(trial(&format!("{suite}::{program}::{mode}"), test));
        }
    }
    for line in std::fs::read_to_string(path("benches/kernels/checksums.txt")).unwrap().lines() {
        let (kernel, checksum) = line.split_at(line.find("checksum").unwrap());
        let (arguments, expected) =
            (format!("-Xbatch -cp benches/kernels.jar {kernel}"), format!("{checksum}\nexit 0\n"));
        trials.push(trial(&format!("kernels::{}", kernel.split(' ').next().unwrap()), move || {
            check(&arguments, &expected)
        }));
    }
    trials
}

fn check(arguments: &str, expected: &str) {
    let run = Run::with(on_jdk(), &format!("--log compile {arguments}"));
    let problems: Vec<_> =
        run.stderr.lines().filter(|it| !it.starts_with("[compile]") || it.contains("bailed")).collect();
    assert_eq!(format!("{}exit {}\n", run.stdout, run.status.unwrap_or(-1)), expected, "{problems:#?}");
    assert_eq!(run.stat("bailouts"), 0, "{problems:#?}");
}

fn each_limit_names_its_feature() {
    for (limit, feature) in [
        ("thread", "threads"),
        ("virtual", "threads"),
        ("wait", "threads"),
        ("library", "JNI"),
        ("native", "JNI"),
        ("handle", "method handles"),
        ("redefine", "two classes with one name"),
    ] {
        let run = Run::with(on_jdk(), &format!("{LIMITS} {limit}"));
        let first = run.stderr.lines().next().unwrap_or_default();
        assert!(first.contains(&format!("this VM does not support {feature}")), "{limit}: {}", run.stderr);
        assert_eq!(run.status, Some(1));
    }
}

fn an_uncaught_exception_prints_as_in_java() {
    let mut java = Command::new(std::path::Path::new(&std::env::var_os("JAVA_HOME").unwrap()).join("bin/java"));
    let theirs =
        java.current_dir(path("")).arg("--enable-preview").args(LIMITS.split(' ')).arg("cause").output().unwrap();
    let ours = Run::with(on_jdk(), &format!("{LIMITS} cause"));
    assert!(ours.stderr.contains("Caused by: java.lang.NumberFormatException"), "{}", ours.stderr);
    assert_eq!((&*ours.stderr, ours.status), (&*String::from_utf8_lossy(&theirs.stderr), theirs.status.code()));
}

fn soft_references_give_way_to_a_full_heap() {
    check(&format!("-Xmx16m {LIMITS} soft"), "cleared\nexit 0\n");
}

fn the_library_recovers_from_a_full_heap() {
    let round = "StackOverflowError StackOverflowError\nStackOverflowError\nOutOfMemoryError\nOutOfMemoryError\n";
    for mode in ["-Xbatch", "-Xbatch --stress deopt"] {
        check(&format!("{mode} -Xmx8m -cp tests/jdk/library.jar Brinks fill"), &format!("{round}{round}exit 0\n"));
    }
}

fn the_narrowest_assertion_switch_decides() {
    for (switches, asserts) in
        [("-ea:Echo -da", true), ("-da:... -ea", false), ("-ea:other...", false), ("-ea -XX:+UseG1GC", true)]
    {
        let run = Run::with(on_jdk(), &format!("{switches} -cp tests/jdk/library.jar Echo"));
        assert_eq!(run.stdout, format!("[] null {asserts} null\n"), "{switches}");
    }
}

fn start_with_pipe(limit: &str) -> Child {
    on_jdk().args(LIMITS.split(' ')).arg(limit).stdout(Stdio::piped()).spawn().unwrap()
}

fn a_program_sees_that_its_output_is_closed() {
    let mut child = start_with_pipe("flood");
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().take(500).count(), 500);
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

fn output_shows_while_the_program_computes() {
    let mut child = start_with_pipe("spin");
    let last = BufReader::new(child.stdout.take().unwrap()).lines().nth(999);
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(last.unwrap().unwrap(), "999");
}

fn a_program_gets_its_arguments_properties_and_input() {
    let mut command = on_jdk();
    command.args(["-ea", "-Dgreeting=¡hola!", "-cp", "tests/jdk/library.jar", "Echo", "a b", "é"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all("größe\n".as_bytes()).unwrap();
    assert_eq!(String::from_utf8_lossy(&child.wait_with_output().unwrap().stdout), "[a b, é] ¡hola! true größe\n");
}

fn the_default_library_is_the_jdk_at_java_home() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_exuvia"));
    command.current_dir(path(""));
    assert_eq!(Run::with(command, "-cp tests/jdk/library.jar Echo").stdout, "[] null false null\n");
}

fn a_source_file_is_compiled_once_until_it_changes() {
    let folder = tempfile::tempdir().unwrap();
    let (package, cache) = (folder.path().join("café noir/app"), folder.path().join("cache"));
    std::fs::create_dir_all(&package).unwrap();
    let main = "package app; class Start { void main(String[] args) { IO.println(new Word().text() + args[0]); } }";
    std::fs::write(package.join("Main.java"), main).unwrap();
    let run = |text: &str| {
        let word = format!("package app; value class Word {{ String text() {{ return {text}; }} }}");
        std::fs::write(package.join("Word.java"), word).unwrap();
        let output = on_jdk().env("XDG_CACHE_HOME", &cache).arg(package.join("Main.java")).arg("!").output().unwrap();
        let compiled_at = files(&cache, "class")[0].metadata().unwrap().modified().unwrap();
        (String::from_utf8([output.stdout, output.stderr].concat()).unwrap(), compiled_at)
    };
    let first = run("\"one\"");
    assert_eq!(first.0, "one!\n");
    assert_eq!(run("\"one\""), first);
    assert_eq!(run("\"two\"").0, "two!\n");
    assert!(run("2").0.contains("incompatible types"));
}
