//! The command line. It follows `java`'s, whose options no general parser expects.

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::{Path, PathBuf};

use exuvia::Backend;
use exuvia_jvm::{Detail, Error, Library, Log, Mode, Options, Stress};

pub const HELP: &str = "\
Usage: exuvia [options] MainClass [arguments]
       exuvia [options] -jar FILE [arguments]
       exuvia [options] Main.java [arguments]
       exuvia ir FILE   (checks, prints and runs a graph in the text form)

As in java:
  -cp, -classpath, --class-path PATH   folders and jars, separated by ':'; DIR/* is every jar in DIR
  -Dname=value  -ea[:SCOPE]  -da[:SCOPE]  -XmxSIZE  -XssSIZE  -XX:ReservedCodeCacheSize=SIZE  -version
  --enable-preview      accepted, and always on

The class library (by default a JDK 28 at JAVA_HOME or on PATH, or else the core):
  --jdk DIR             that of the JDK 28 in DIR
  --core                the small one that is embedded

The compiler:
  -Xint                 interpret only
  -Xbatch               compile in the foreground
  -Xcomp                compile each method at its first call
  -XX:CompileThreshold=N  compile a method after N calls, and a loop sooner or later in proportion
  --economy             compile quickly, without escape analysis

Why does it allocate?
  --explain[=all]       each allocation site, its bytes and its cause, on standard error at exit
  --report FILE         those sites in the source, with graphs and machine code, as one HTML page
  --source-path PATH    where that finds the sources, if they are not near the classes
  --stats FILE          totals as JSON at exit, with those sites if they are asked for

Inside the compiler:
  --log EVENTS          any of compile,inline,deopt,class,gc, on standard error
  --dump Class.method   its graph after each phase and its machine code, on standard error; * for all
  --graphs FILE         write the graphs of those methods, or else of all, to a .dot or .bgv file
  --perf-map            name compiled code for perf, in /tmp/perf-PID.map
  --evaluate PHASE      run graphs in the reference evaluator after that phase, and not as machine code
  --verify              check the graph after each phase
  --stress EVENTS       any of gc,deopt,osr and seed=N: make them common, verify, and fail on a bailout
";

pub enum Command {
    Help,
    Ir(Vec<OsString>),
    Version { on_stdout: bool },
    Launch(Box<Launch>),
}

pub struct Launch {
    pub options: Options,
    pub main_class: String,
    pub arguments: Vec<String>,
    pub outputs: Outputs,
}

/// What is told of the run when it ends.
#[derive(Default)]
pub struct Outputs {
    pub explanation: Option<Detail>,
    pub stats: Option<PathBuf>,
    pub report: Option<PathBuf>,
    pub source_path: Vec<PathBuf>,
}

pub fn parse(words: impl Iterator<Item = OsString>) -> Result<Command, Error> {
    let mut words = words.peekable();
    if words.next_if_eq("ir").is_some() {
        return Ok(Command::Ir(words.collect()));
    }
    let (mut options, mut library, mut outputs) = (Options::default(), None, Outputs::default());
    if let Some(path) = std::env::var_os("CLASSPATH") {
        options.class_path = class_path(&path);
    }
    let mut main_class = loop {
        let word = text(words.next().ok_or_else(|| Error::Launch(format!("No main class was given\n\n{HELP}")))?);
        let (option, attached) = match word.split_once('=') {
            Some((option, value)) if option.starts_with("--") => (option, Some(value.into())),
            _ => (word.as_str(), None),
        };
        let value =
            || attached.or_else(|| words.next()).ok_or_else(|| Error::Launch(format!("{option} needs a value")));
        match option {
            "-h" | "-help" | "--help" | "-?" => return Ok(Command::Help),
            "-version" | "--version" => return Ok(Command::Version { on_stdout: option == "--version" }),
            "-cp" | "-classpath" | "--class-path" => options.class_path = class_path(&value()?),
            "-jar" => {
                options.class_path = vec![value()?.into()];
                break exuvia_jvm::main_class_of(&options.class_path[0])?;
            }
            // Nothing is encapsulated, and a source file is always one of this release.
            "--add-opens"
            | "--add-exports"
            | "--add-modules"
            | "--enable-native-access"
            | "--enable-final-field-mutation"
            | "--source" => drop(value()?),
            "--explain" if word == option => outputs.explanation = Some(Detail::Summary),
            "--explain" => outputs.explanation = Some(one_of(option, &text(value()?), [("all", Detail::All)])?),
            "--stats" => outputs.stats = Some(value()?.into()),
            "--report" => outputs.report = Some(value()?.into()),
            "--source-path" => outputs.source_path.extend(std::env::split_paths(&value()?)),
            "--graphs" => options.graphs = Some(value()?.into()),
            "--evaluate" => {
                (options.compiler.backend, options.compiler.stop_after) =
                    (Backend::Evaluator, Some(phase(option, &text(value()?))?));
            }
            "--dump" => options.dump.push(text(value()?)),
            "--log" => text(value()?).split(',').try_for_each(|event| log(&mut options, event))?,
            "--stress" => text(value()?).split(',').try_for_each(|event| stress(&mut options, event))?,
            "--jdk" => library = Some(Library::Jdk(value()?.into())),
            "--core" => library = Some(Library::Core),
            _ if option.starts_with('-') => flag(&mut options, &word)?,
            _ => break word,
        }
    };
    (options.explain, options.report) = (outputs.explanation.is_some(), outputs.report.is_some());
    options.library = library.unwrap_or_else(Library::find);
    if main_class.ends_with(".java") {
        let compiled = exuvia_jvm::compile_source(main_class.as_ref(), &options)?;
        options.class_path.insert(0, compiled.classes);
        // Its package's root is its own folder, or one for each name of the package above that.
        let file = Path::new(&main_class).canonicalize()?;
        outputs
            .source_path
            .extend(file.ancestors().skip(1).take(compiled.main_class.split('.').count()).map(PathBuf::from));
        main_class = compiled.main_class;
    }
    Ok(Command::Launch(Box::new(Launch { options, main_class, arguments: words.map(text).collect(), outputs })))
}

/// Applies an option that is one word.
fn flag(options: &mut Options, word: &str) -> Result<(), Error> {
    match word {
        _ if let (switch @ ("-ea" | "-enableassertions" | "-da" | "-disableassertions"), scope) =
            word.split_once(':').unwrap_or((word, "")) =>
        {
            options.assertions.insert(scope.into(), switch.starts_with("-e"));
        }
        "-Xint" => options.mode = Mode::Manual,
        "-Xcomp" => options.mode = Mode::Eager,
        "-Xbatch" if options.mode == Mode::Background => options.mode = Mode::Batch,
        "-Xbatch" => {}
        "--economy" => options.compiler.economy = true,
        "--perf-map" | "-XX:+DumpPerfMapAtExit" => options.perf_map = true,
        "--verify" => options.compiler.verify = true,
        _ if let Some(calls) = word.strip_prefix("-XX:CompileThreshold=") => {
            let invalid = |_| Error::Launch(format!("Invalid number of calls, which is at most 65535: {word}"));
            options.compile_threshold = Some(calls.parse().map_err(invalid)?);
        }
        _ if let Some(text) = word.strip_prefix("-XX:ReservedCodeCacheSize=") => {
            options.code_cache = Some(size(word, text)?)
        }
        _ if let Some(text) = word.strip_prefix("-Xmx") => options.max_heap = size(word, text)?,
        _ if let Some(text) = word.strip_prefix("-Xss") => options.stack_size = size(word, text)?,
        // Previews are always on, and the rest tune what this VM does not have.
        "--enable-preview" | "-server" | "-Xshare:auto" | "-Xshare:off" => {}
        _ if let Some(text) = word.strip_prefix("-Xms").or(word.strip_prefix("-Xmn")) => drop(size(word, text)?),
        _ if word.starts_with("-XX:") => {
            let _ = writeln!(std::io::stderr(), "Warning: {word} has no effect on this VM");
        }
        _ if word.starts_with("-D") => {
            let (name, value) = word[2..].split_once('=').unwrap_or((&word[2..], ""));
            options.properties.insert(name.into(), value.into());
        }
        _ => {
            let advice = suggestion(word).map_or("See --help.".into(), |option| format!("Did you mean {option}?"));
            return Err(Error::Launch(format!("Unrecognized option: {word}\n{advice}")));
        }
    }
    Ok(())
}

/// The option in the help that a word is most like.
fn suggestion(word: &str) -> Option<&'static str> {
    let options = HELP.split([' ', ',', '\n']).filter(|it| it.starts_with('-')).chain(["--help"]);
    // What follows an option's name, as in `-Xmx64m` and `--explain[=all]`, is no part of it.
    let name = |option: &str| {
        let name = option.trim_start_matches('-').trim_end_matches("SIZE");
        name.split(|letter: char| matches!(letter, '=' | '[' | '0'..='9')).next().unwrap_or(name).to_lowercase()
    };
    closest(&name(word), options.map(|option| (name(option), option.split('[').next().unwrap_or(option))))
}

/// What goes with the name that is a few slips away from a word, or that starts with it.
fn closest<T>(word: &str, choices: impl Iterator<Item = (String, T)>) -> Option<T> {
    let distances = choices.map(|(name, choice)| {
        let is_abbreviation = word.len() >= 3 && name.starts_with(word) && name != word;
        (if is_abbreviation { 1 } else { strsim::osa_distance(word, &name) }, choice)
    });
    distances.filter(|&(distance, _)| distance <= word.len().div_ceil(4)).min_by_key(|it| it.0).map(|it| it.1)
}

/// What goes with the word that an option was given.
fn one_of<'a, T>(option: &str, word: &str, choices: impl IntoIterator<Item = (&'a str, T)>) -> Result<T, Error> {
    let (names, choices): (Vec<_>, Vec<_>) = choices.into_iter().unzip();
    names.iter().zip(choices).find(|&(&name, _)| name == word).map(|(_, choice)| choice).ok_or_else(|| {
        let advice = closest(word, names.iter().map(|&name| (name.into(), format!("\nDid you mean {name}?"))));
        Error::Launch(format!("{option} takes {}, not '{word}'{}", names.join(", "), advice.unwrap_or_default()))
    })
}

pub fn phase(option: &str, word: &str) -> Result<&'static str, Error> {
    one_of(option, word, exuvia::phases().map(|phase| (phase, phase)))
}

fn log(options: &mut Options, event: &str) -> Result<(), Error> {
    let Log { compile, inline, deopt, class, gc } = &mut options.log;
    let events = [("compile", compile), ("inline", inline), ("deopt", deopt), ("class", class), ("gc", gc)];
    one_of("--log", event, events).map(|is_on| *is_on = true)
}

fn stress(options: &mut Options, event: &str) -> Result<(), Error> {
    let Stress { gc, deopt, osr, seed } = &mut options.stress;
    if let Some(number) = event.strip_prefix("seed=") {
        *seed =
            number.parse().map_err(|_| Error::Launch(format!("--stress takes a number as its seed, not '{event}'")))?;
        return Ok(());
    }
    one_of("--stress", event, [("gc", gc), ("deopt", deopt), ("osr", osr)]).map(|is_on| *is_on = true)
}

/// The size at the end of an option such as `-Xmx64m`.
fn size(word: &str, size: &str) -> Result<usize, Error> {
    let size = size.to_ascii_lowercase();
    let scaled = ["k", "m", "g", "t"].iter().zip(1..).find_map(|(unit, power)| Some((size.strip_suffix(unit)?, power)));
    let (digits, power) = scaled.unwrap_or((&size, 0));
    let bytes = digits.parse::<usize>().ok().and_then(|number| number.checked_mul(1024usize.pow(power)));
    bytes.ok_or_else(|| Error::Launch(format!("Invalid size: {word}")))
}

/// The entries of a class path, with each `*` replaced by the jars in its folder.
fn class_path(path: &OsStr) -> Vec<PathBuf> {
    let expand = |entry: PathBuf| {
        let Some(folder) = entry.parent().filter(|_| entry.ends_with("*")) else { return vec![entry] };
        let names = std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        let mut jars: Vec<_> = names.map(|file| folder.join(file.file_name())).collect();
        jars.retain(|file| file.extension().is_some_and(|it| it.eq_ignore_ascii_case("jar")));
        jars.sort();
        jars
    };
    std::env::split_paths(path).flat_map(expand).collect()
}

fn text(word: OsString) -> String {
    word.to_string_lossy().into_owned()
}
