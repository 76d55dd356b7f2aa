//! `--explain`: true causes, true lines and true bytes, from the same machine code.

use exuvia::allocations::{Cause, Slot, Verdict};
use exuvia_jvm::{Jvm, Mode, Options};
use libtest_mimic::Trial;
use serde_json::Value;

use crate::support::{Run, files, path, trial, trials};

const CAUSES: &str = "-cp tests/java/explain.jar Causes";

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![
        each_cause_is_found_at_its_line,
        bytes_are_those_of_the_objects_that_were_made,
        code_that_is_never_compiled_says_why,
        the_same_code_is_compiled,
        the_summary_is_short_and_largest_first,
        sites_are_counted_only_on_request,
        the_readme_shows_its_program_and_what_is_said_of_it,
    ];
    for expected in files(&path("tests/java/conformance"), "expected") {
        let program = expected.file_stem().unwrap().display().to_string();
        trials.push(trial(&format!("explain::every_byte_has_a_site::{program}"), move || {
            let run = Run::of(&format!("-Xbatch --verify --explain -cp tests/java/conformance.jar {program}"));
            assert_eq!(
                format!("{}exit {}\n", run.stdout, run.status.unwrap()),
                std::fs::read_to_string(expected).unwrap()
            );
            assert_every_byte_has_a_site(&run);
        }));
    }
    trials
}

fn sites(run: &Run) -> &[Value] {
    run.stats["allocation_sites"].as_array().unwrap_or_else(|| panic!("no sites: {}", run.stderr))
}

fn assert_every_byte_has_a_site(run: &Run) {
    let counted: u64 = sites(run).iter().map(|site| site["bytes"].as_u64().unwrap()).sum();
    assert_eq!((counted, run.stat("bailouts")), (run.stat("bytes_allocated"), 0));
}

fn source() -> String {
    std::fs::read_to_string(path("tests/java/explain/Causes.java")).unwrap()
}

/// The number of the line of `Causes.java` that holds this text.
fn line_of(text: &str) -> usize {
    1 + source().lines().position(|line| line.contains(text)).unwrap_or_else(|| panic!("no line has {text}"))
}

fn site<'a>(run: &'a Run, line: usize, class: &str) -> &'a Value {
    let is_it = |site: &&Value| {
        let own = site["class"].as_str().unwrap();
        site["line"]["source"] == format!("Causes.java:{line}") && (own == class || own.contains(&format!("$${class}")))
    };
    sites(run).iter().find(is_it).unwrap_or_else(|| panic!("no {class} at line {line}:\n{}", run.stderr))
}

/// The program's comments say what is expected.
fn each_cause_is_found_at_its_line() {
    let (run, source) = (Run::of(&format!("-Xbatch --verify --explain=all {CAUSES}")), source());
    let comments = source.lines().zip(1..).filter_map(|(line, number)| Some((line.split_once("// ")?.1, number)));
    let expectations: Vec<_> = comments.filter(|(comment, _)| !comment.starts_with('#')).collect();
    assert!(expectations.len() > 25);
    for (comment, number) in expectations {
        let words: Vec<_> = comment.split('"').next().unwrap().split_whitespace().collect();
        let [class, verdict, kind, ref marks @ ..] = words[..] else { panic!("{comment}") };
        let site = site(&run, number, class);
        assert_eq!(site["verdict"], verdict, "line {number}: {site:#}");
        let reasons = site["reasons"].as_array().unwrap();
        let reason = reasons.iter().find(|it| it["verdict"] == verdict).unwrap();
        assert_eq!(reason["kind"], kind, "line {number}: {site:#}");
        for (mark, line) in marks.iter().zip(0..) {
            assert_eq!(
                reason["trace"][line]["number"],
                line_of(&format!("// #{}", &mark[1..])),
                "line {number}: {site:#}"
            );
        }
        for words in comment.split('"').skip(1).step_by(2) {
            assert!(format!("{} {}", reason["text"], reason["hint"]).contains(words), "line {number}: {site:#}");
            assert!(run.stderr.contains(words), "{words}");
        }
    }
    // Each exception has a stack trace, which is counted at the same line.
    let objects = |class: &str| -> u64 {
        let here = sites(&run).iter().filter(|site| site["line"]["number"] == line_of("new IllegalStateException"));
        here.filter(|site| site["class"] == class).map(|site| site["objects"].as_u64().unwrap()).sum()
    };
    assert_eq!((objects("long[]"), objects("java.lang.IllegalStateException")), (33_333, 33_333));
    assert_every_byte_has_a_site(&run);
}

fn bytes_are_those_of_the_objects_that_were_made() {
    for mode in ["-Xint", "-Xbatch", "-Xbatch --economy", "-Xbatch --stress gc", ""] {
        let run = Run::of(&format!("{mode} --explain {CAUSES}"));
        assert_every_byte_has_a_site(&run);
        // These escape on every trip, whatever runs them.
        for (text, class, count, size) in
            [("new long[1000]", "long[]", 40_000, 8016), ("new Pair(n, 6)", "Causes$Pair", 40_000, 16)]
        {
            let site = site(&run, line_of(text), class);
            assert_eq!((&site["objects"], &site["bytes"]), (&count.into(), &(count * size).into()), "{mode}: {site:#}");
        }
    }
}

fn code_that_is_never_compiled_says_why() {
    for (mode, kind, words) in [
        ("-Xint", "never_compiled", "the compiler is off"),
        ("-Xbatch -XX:ReservedCodeCacheSize=1k", "never_compiled", "the compiler gave up: the code cache is full"),
        ("-Xbatch --economy", "not_analysed", "without escape analysis"),
    ] {
        let run = Run::of(&format!("{mode} --explain {CAUSES}"));
        let site = site(&run, line_of("new Pair(n, 2)"), "Causes$Pair");
        assert_eq!((&site["verdict"], &site["reasons"][0]["kind"]), (&"kept".into(), &kind.into()), "{site:#}");
        assert!(site["reasons"][0]["text"].as_str().unwrap().contains(words), "{site:#}");
    }
}

fn the_same_code_is_compiled() {
    let log = |option: &str| {
        let run = Run::of(&format!("-Xbatch {option} --log compile,inline,deopt --dump Causes.main {CAUSES}"));
        // Times and addresses differ from run to run.
        let lines = run.stderr.lines().take_while(|line| !line.contains(" allocated. "));
        let lines = lines.filter(|line| !line.trim_start().starts_with("0x"));
        let is_stable = |word: &&str| !word.ends_with('s') && !word.contains('L');
        let lines: Vec<_> = lines.map(|line| line.split(' ').filter(is_stable).collect::<String>()).collect();
        assert!(lines.len() > 1000);
        (lines, run.stdout.clone(), run.stat("bytes_allocated"), run.stat("collections"))
    };
    assert!(log("") == log("--explain"));

    // Within one VM the addresses are the same too.
    let class_path = vec![path("tests/java/explain.jar")];
    let jvm = Jvm::new(Options { mode: Mode::Manual, class_path, capture_output: true, ..Options::default() }).unwrap();
    jvm.run_main("Markup", &[]).unwrap();
    let [plain, explained] = [false, true].map(|explain| {
        jvm.compile("Markup", "step", exuvia::Options { explain, dump: true, ..Default::default() }).unwrap()
    });
    assert_eq!((&plain.dumps, plain.allocations.len()), (&explained.dumps, 0));
    let [record] = &explained.allocations[..] else { panic!("{:?}", explained.allocations) };
    assert!(matches!(record.escape.as_ref().unwrap().cause, Cause::Stored(Slot::Static(_))), "{record:?}");
    assert!(record.verdict == Verdict::Rare && (0.09..0.11).contains(&record.share), "{record:?}");
}

fn the_summary_is_short_and_largest_first() {
    let run = Run::of(&format!("-Xbatch --explain {CAUSES}"));
    let first = format!("\n 320.6 MB  Causes.java:{}  long[]  kept\n", line_of("new long[1000]"));
    assert!(run.stderr.split_once('\n').unwrap().1.starts_with(&first), "{}", run.stderr);
    assert!(run.stderr.ends_with("more, which --explain=all lists\n"), "{}", run.stderr);
    assert!(sites(&run).is_sorted_by_key(|site| std::cmp::Reverse(site["bytes"].as_u64())));
}

fn sites_are_counted_only_on_request() {
    let run = Run::of(CAUSES);
    assert_eq!((&*run.stderr, &run.stats["allocation_sites"]), ("", &Value::Null));
}

fn the_readme_shows_its_program_and_what_is_said_of_it() {
    let [readme, program] =
        ["README.md", "examples/java/Walk.java"].map(|file| std::fs::read_to_string(path(file)).unwrap());
    assert!(readme.contains(&program));
    let (command, shown) = readme.split_once("$ exuvia ").unwrap().1.split_once('\n').unwrap();
    let run = Run::of(&format!("-Xbatch {command}"));
    // The bytes of the warm-up depend on timing.
    let words = |text: &str| {
        let is_size = |word: &&str| word.parse::<f64>().is_ok() || word.ends_with('B');
        text.split_whitespace().filter(|word| !is_size(word)).collect::<Vec<_>>().join(" ")
    };
    let printed = run.stdout + &run.stderr;
    assert!(words(&printed).starts_with(&words(shown.split_once("```").unwrap().0)), "{printed}");
}
