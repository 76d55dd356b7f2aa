//! The text form, given what people save and what nobody would write.

use exuvia::text::{File, Harness};
use exuvia::{Backend, Options};

fn parse(source: &str) -> Result<File, String> {
    // SAFETY: it is not run.
    unsafe { File::parse("t.ir", source, &|_| None) }.map_err(|error| error.to_string())
}

fn samples() -> Vec<String> {
    let mut paths: Vec<_> = std::fs::read_dir("tests/ir")
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
        .collect();
    paths.sort();
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn layout_makes_no_difference() {
    let source = std::fs::read_to_string("tests/ir/escape.ir").unwrap();
    let check = |source: &str| {
        // SAFETY: the text is our own.
        let checked =
            unsafe { Harness { symbols: &|_| None, phases: Vec::new(), update: true }.check("t.ir", source) }.unwrap();
        assert_eq!(checked.source, source, "no graph differs");
        (checked.runs, checked.graphs)
    };
    let variants = [
        source.replace('\n', "\r\n"),
        source.replace('\n', "\r"),
        source.replace("  ", "\t"),
        source.replace('\n', " \u{A0}; a { comment \" (\n\n"),
        format!("\u{FEFF}{}", source.trim_end()),
    ];
    variants.iter().for_each(|variant| assert_eq!(check(variant), check(&source)));
}

#[test]
fn an_error_has_its_line_and_column() {
    let error = |source| parse(source).err().unwrap();
    assert_eq!(error("\r\n\r\nvalue Größe(é: int, x: Missing)"), "t.ir:3:24: there is no class `Missing`");
    assert_eq!(error("function f() {\n\tfrobnicate\n}"), "t.ir:2:2: expected an operation, but found `frobnicate`");
    assert_eq!(
        error("global g: int = 99999999999"),
        "t.ir:1:17: expected a number that fits its type, such as 1, 1L, 1.0 or 1.0f, but found `99999999999`"
    );
    assert_eq!(error("function f() {\n  return"), "t.ir:1:14: this `{` is not closed, or a bracket after it is not");
    assert_eq!(error("global g: int = %"), "t.ir:1:17: '%' has no meaning here");
    assert_eq!(error("global g: int\nglobal g: int"), "t.ir:2:8: `g` is declared twice");
    assert_eq!(error("global g:"), "t.ir:1:10: expected a type, but found the end of the file");
}

#[test]
fn input_past_a_limit_is_refused() {
    let error = |source: String| parse(&source).err().unwrap();
    assert_eq!(error(" ".repeat(65 << 20)), "t.ir:1:1: a file can have at most 64 MB");
    assert_eq!(
        error(format!("global g: int = {}", "A(".repeat(100_000))),
        "t.ir:1:146: brackets can nest at most 64 deep"
    );
    assert_eq!(
        error(format!("global g: int{}", "[]".repeat(300))),
        "t.ir:1:11: an array can have at most 255 dimensions"
    );
    let loops: String = (0..101)
        .map(|n| format!("jump h{n}\nh{n}:\n"))
        .chain((0..101).rev().map(|n| format!("branch c, h{n}, e{n}\ne{n}:\n")))
        .collect();
    assert_eq!(error(format!("function f(c: boolean) {{\n{loops}return\n}}")), "t.ir:1:1: loops are nested too deeply");
    let frames: String = (1..300).map(|n| format!("f{n} = frame @0 [] in [f{}]\n", n - 1)).collect();
    assert_eq!(
        error(format!("function f() {{\nf0 = frame @1 []\n{frames}checkpoint f299\nreturn\n}}")),
        "t.ir:258:1: `frame` nests too deeply"
    );
}

/// Whatever a damaged file is, parsing and compiling it give an error or succeed. `EXUVIA_MUTANTS` asks for more.
#[test]
fn no_mutant_panics() {
    let (samples, count) = (samples(), std::env::var("EXUVIA_MUTANTS").map_or(1500, |count| count.parse().unwrap()));
    let (mut compiled, mut panics) = (0, Vec::new());
    for seed in 0..count {
        let mut random = fastrand::Rng::with_seed(seed);
        let source = &samples[random.usize(..samples.len())];
        let mut pieces: Vec<_> = source
            .split_inclusive(if random.u8(..4) == 0 { &['\n'][..] } else { &[' ', '\n', '(', ',', '.', '['] })
            .collect();
        for _ in 0..random.usize(1..3) {
            let (at, reach) = (random.usize(..pieces.len()), if random.bool() { 20 } else { pieces.len() });
            let other = random.usize(at.saturating_sub(reach)..(at + reach).min(pieces.len()));
            match random.u8(..4) {
                0 => drop(pieces.remove(at)),
                1 => pieces.swap(at, other),
                _ => pieces[at] = pieces[other],
            }
        }
        let mutant = pieces.concat();
        let backend = if seed % 8 == 0 { Backend::Evaluator } else { Backend::Cranelift };
        let compile = || {
            parse(&mutant)
                .is_ok_and(|file| file.module.compile(Options { backend, verify: true, ..Options::default() }).is_ok())
        };
        match std::panic::catch_unwind(compile) {
            Ok(is_compiled) => compiled += u64::from(is_compiled),
            Err(_) => panics.push(
                mutant
                    .lines()
                    .filter(|line| !source.lines().any(|own| own == *line))
                    .map(String::from)
                    .chain([format!("seed {seed}")])
                    .collect::<Vec<_>>(),
            ),
        }
    }
    assert!(panics.is_empty(), "{panics:#?}");
    assert!(compiled > count / 20, "only {compiled} reached the phases");
}
