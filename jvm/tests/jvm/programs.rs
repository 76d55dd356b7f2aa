//! Every Java program, in every mode, against what HotSpot printed.

use std::collections::BTreeSet;

use libtest_mimic::Trial;

use crate::support::{GENERATED_JAR, Run, files, jar_entry, jar_names, path, trial};

#[derive(Clone, Copy)]
struct Mode {
    name: &'static str,
    options: &'static str,
    /// Whether a program with a hot loop cannot end before something is compiled.
    waits: bool,
}

const MODES: [Mode; 10] = [
    Mode { name: "default", options: "--verify", waits: false },
    Mode { name: "xint", options: "-Xint", waits: false },
    Mode { name: "xint_stress_gc", options: "-Xint --stress gc", waits: false },
    Mode { name: "xbatch", options: "-Xbatch --verify", waits: true },
    Mode { name: "xcomp", options: "-Xcomp --verify", waits: true },
    Mode { name: "economy", options: "-Xbatch --economy --verify", waits: true },
    Mode { name: "stress_gc", options: "-Xbatch --stress gc", waits: true },
    Mode { name: "stress_deopt", options: "-Xbatch --stress deopt", waits: true },
    Mode { name: "stress_osr", options: "-Xbatch --stress osr", waits: true },
    Mode { name: "stress_all", options: "-Xbatch --stress gc,deopt,osr", waits: true },
];

const EVALUATED: [Mode; 5] = [
    Mode { name: "evaluate_parse", options: "-Xbatch --evaluate parse", waits: true },
    Mode { name: "evaluate_escape", options: "-Xbatch --evaluate escape --stress gc", waits: true },
    Mode { name: "evaluate_reads", options: "-Xbatch --evaluate reads --stress osr", waits: true },
    Mode { name: "evaluate_values", options: "-Xbatch --evaluate values", waits: true },
    Mode { name: "evaluate_lower", options: "-Xbatch --evaluate lower --stress gc,deopt", waits: true },
];

/// How many long loops each method of the OSR programs has. Compiled code must take over in each.
const LONG_LOOPS: [(&str, usize); 11] = [
    ("OsrHeldLock.run", 1),
    ("OsrHeldLock.inStaticMethod", 1),
    ("OsrInitialized.run", 1),
    ("OsrInitialized.inner", 1),
    ("OsrLarvalNew.onStack", 1),
    ("OsrLarvalNew.inLocals", 1),
    ("OsrLarvalNew.nested", 1),
    ("OsrLarvalThis$Before.<init>", 1),
    ("OsrLarvalThis$Between.<init>", 1),
    ("OsrLarvalThis$AllSet.<init>", 2),
    ("OsrLarvalThis$Chained.<init>", 1),
];

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for mode in MODES {
        for suite in ["conformance", "language", "library"] {
            for expected in files(&path(&format!("tests/java/{suite}")), "expected") {
                let program = expected.file_stem().unwrap().display().to_string();
                let name = format!("{suite}::{program}::{}", mode.name);
                trials
                    .push(trial(&name, move || run_program(mode, suite, &program, &std::fs::read(expected).unwrap())));
            }
        }
        for program in jar_names(&path(GENERATED_JAR), ".expected") {
            trials.push(trial(&format!("generated::{program}::{}", mode.name), move || {
                let expected = jar_entry(&path(GENERATED_JAR), &format!("{program}.expected"));
                run_program(mode, "generated", &program, &expected);
            }));
        }
        for line in std::fs::read_to_string(path("benches/kernels/checksums.txt")).unwrap().lines().map(String::from) {
            let name = format!("kernels::{}::{}", line.split(' ').next().unwrap(), mode.name);
            trials.push(trial(&name, move || run_kernel(mode, &line)));
        }
    }
    // The evaluator is slow, so it gets only the generator's short programs.
    for program in jar_names(&path(GENERATED_JAR), ".expected").into_iter().filter(|name| name.starts_with("Seed")) {
        for mode in EVALUATED {
            let program = program.clone();
            trials.push(trial(&format!("generated::{program}::{}", mode.name), move || {
                run_program(
                    mode,
                    "generated",
                    &program,
                    &jar_entry(&path(GENERATED_JAR), &format!("{program}.expected")),
                );
            }));
        }
    }
    trials
}

fn run_program(mode: Mode, suite: &str, program: &str, expected: &[u8]) {
    // The generator's programs make few calls.
    let threshold = if program.starts_with("Seed") { "-XX:CompileThreshold=24" } else { "" };
    let run = Run::of(&format!("{} {threshold} --log compile -cp tests/java/{suite}.jar {program}", mode.options));
    let status = run.status.map_or("by a signal".into(), |status| status.to_string());
    let expected = String::from_utf8_lossy(expected);
    assert_eq!(format!("{}exit {status}\n", run.stdout), expected, "{}", run.stderr);
    // Only these programs all have something hot.
    check_compilations(mode, &run, matches!(suite, "conformance" | "generated") || mode.name == "xcomp");
    if mode.options.contains("deopt") && program.starts_with("Seed") {
        assert!(run.stat("deoptimizations") > 2 * run.stat("compilations"), "stress hardly deoptimized");
    }
    if matches!(mode.name, "xbatch" | "economy") {
        let entries = run.stderr.lines().filter_map(|line| line.strip_prefix("[compile] ")?.strip_suffix("): entered"));
        let entered: BTreeSet<_> = entries.filter_map(|line| line.split_once(" (loop at ")).collect();
        for (method, loops) in LONG_LOOPS.into_iter().filter(|(method, _)| method.starts_with(program)) {
            assert_eq!(entered.iter().filter(|(name, _)| *name == method).count(), loops, "{method}:\n{}", run.stderr);
        }
    }
}

/// A line of the checksums has a kernel's arguments, and then its output.
fn run_kernel(mode: Mode, line: &str) {
    let (arguments, expected) = line.split_at(line.find("checksum").unwrap());
    let run = Run::of(&format!("{} --log compile -cp benches/kernels.jar {arguments}", mode.options));
    assert_eq!((run.stdout.trim_end(), run.status), (expected, Some(0)), "{}", run.stderr);
    check_compilations(mode, &run, true);
}

fn check_compilations(mode: Mode, run: &Run, is_hot: bool) {
    let bailouts: Vec<_> = run.stderr.lines().filter(|line| line.contains("bailed out")).collect();
    assert_eq!(run.stat("bailouts"), 0, "{bailouts:#?}");
    if mode.options.contains("-Xint") {
        assert_eq!(run.stat("compilations"), 0);
    } else if mode.waits && is_hot {
        assert!(run.stat("compilations") > 0, "nothing was compiled");
    }
}
