//! The text form of real graphs, and `exuvia ir`.

use std::process::Command;

use exuvia::text::File;
use libtest_mimic::Trial;

use crate::support::{GENERATED_JAR, Run, files, jar_names, path, trial};

pub fn trials() -> Vec<Trial> {
    let mut trials = vec![trial("text::the_command_prints_and_runs_a_file", the_command_prints_and_runs_a_file)];
    let conformance = files(&path("tests/java/conformance"), "expected").into_iter();
    let conformance = conformance.map(|file| ("conformance", file.file_stem().unwrap().display().to_string()));
    let generated = jar_names(&path(GENERATED_JAR), ".expected").into_iter().filter(|name| name.starts_with("Seed"));
    for (suite, program) in conformance.chain(generated.take(4).map(|name| ("generated", name))) {
        trials.push(trial(&format!("text::every_dump_parses_back::{program}"), move || {
            every_dump_parses_back(suite, &program)
        }));
    }
    trials
}

fn every_dump_parses_back(suite: &str, program: &str) {
    let threshold = if suite == "generated" { "-XX:CompileThreshold=24" } else { "" };
    let run = Run::of(&format!("-Xbatch {threshold} --dump * -cp tests/java/{suite}.jar {program}"));
    let dumps = run.stderr.split("=== ").skip(1).map(|dump| dump.split_once('\n').unwrap());
    let mut count = 0;
    for (title, dump) in dumps.filter(|(title, _)| !title.ends_with("machine code")) {
        let dump = &dump[..dump.rfind("}\n").unwrap() + 2];
        // SAFETY: it is not run.
        let file = unsafe { File::parse(title, dump, &|_| None) }.unwrap_or_else(|error| panic!("{error}\n{dump}"));
        let again = file.bodies().next().unwrap().view(file.module.host()).unwrap().to_string();
        let original = &dump[dump.rfind("\n\n").unwrap() + 2..];
        let difference = original.lines().zip(again.lines()).find(|(before, after)| before != after);
        assert!(original == again, "{title}: {difference:#?}\n{dump}");
        count += 1;
    }
    assert!(count > 0, "nothing was dumped");
}

fn the_command_prints_and_runs_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("two words.ir");
    let source = "foreign labs(long) -> long\nfunction f(x: long) -> long {\n  y = add x, 0L\n  z: long = foreign labs(y)\n  return z\n}\nexpect f after reads {\n}\n";
    std::fs::write(&file, source).unwrap();
    let run = |options: &[&str]| {
        let output = Command::new(env!("CARGO_BIN_EXE_exuvia")).arg("ir").args(options).arg(&file).output().unwrap();
        (output.status.code(), String::from_utf8(output.stdout).unwrap() + &String::from_utf8(output.stderr).unwrap())
    };
    let graph = "b0:\n  v0: long = parameter 0\n  v1: long = foreign labs(v0)\n  return v1\n";
    assert_eq!(run(&[]), (Some(1), format!("Error: {}:7:1: the graph after reads is:\n{graph}", file.display())));
    let printed = format!("function f(long) -> long after reads {{\n{graph}}}\n\nrun f(-5L) = 5L\n");
    assert_eq!(run(&["--update", "--run", "f(-5L)"]), (Some(0), printed));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), source.replace("reads {\n", &format!("reads {{\n{graph}")));
    assert!(run(&["--after=parse"]).1.contains("add v0, 0L"));
    assert!(run(&["--after", "read"]).1.contains("Did you mean reads?"));
}
