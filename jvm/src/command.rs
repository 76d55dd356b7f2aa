//! The command line. It follows `java`'s, whose options no general parser expects.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use exuvia_jvm::{Error, Library, Mode, Options};

pub const HELP: &str = "\
Usage: exuvia [options] MainClass [arguments]
       exuvia [options] -jar FILE [arguments]
       exuvia [options] Main.java [arguments]

As in java:
  -cp, -classpath, --class-path PATH   folders and jars, separated by ':'; DIR/* is every jar in DIR
  -Dname=value  -ea  -XmxSIZE  -XssSIZE  -version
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

Looking inside:
  --stats FILE          write totals as JSON at exit
  --log EVENTS          any of compile,inline,deopt,class,gc, on standard error
  --dump Class.method   its graph after each phase and its machine code, on standard error
  --verify              check the graph after each phase
  --stress EVENTS       any of gc,deopt,osr, and seed=N: make them common; implies --verify, and a bailout fails the run
";

pub enum Command {
    Help,
    Version { on_stdout: bool },
    Launch(Box<Launch>),
}

pub struct Launch {
    pub options: Options,
    pub main_class: String,
    pub arguments: Vec<String>,
    pub stats: Option<PathBuf>,
}

pub fn parse(mut words: impl Iterator<Item = OsString>) -> Result<Command, Error> {
    let (mut options, mut library, mut stats) = (Options::default(), None, None);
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
            // Nothing is encapsulated.
            "--add-opens" | "--add-exports" | "--add-modules" => drop(value()?),
            "--stats" => stats = Some(value()?.into()),
            "--dump" => options.dump.push(text(value()?)),
            "--log" => text(value()?).split(',').try_for_each(|event| log(&mut options, event))?,
            "--stress" => text(value()?).split(',').try_for_each(|event| stress(&mut options, event))?,
            "--jdk" => library = Some(Library::Jdk(value()?.into())),
            "--core" => library = Some(Library::Core),
            _ if option.starts_with('-') => flag(&mut options, &word)?,
            _ => break word,
        }
    };
    options.library = library.unwrap_or_else(Library::find);
    if main_class.ends_with(".java") {
        let compiled = exuvia_jvm::compile_source(main_class.as_ref(), &options)?;
        options.class_path.insert(0, compiled.classes);
        main_class = compiled.main_class;
    }
    Ok(Command::Launch(Box::new(Launch { options, main_class, arguments: words.map(text).collect(), stats })))
}

/// Applies an option that is one word.
fn flag(options: &mut Options, word: &str) -> Result<(), Error> {
    match word {
        // Previews are always on, and the rest tune what this VM does not have.
        "--enable-preview" | "-server" | "-Xshare:auto" | "-Xshare:off" => {}
        _ if word.starts_with("-Xms") => drop(size(word)?),
        "-ea" | "-enableassertions" => options.assertions = true,
        "-da" | "-disableassertions" => options.assertions = false,
        "-Xint" => options.mode = Mode::Manual,
        "-Xcomp" => options.mode = Mode::Eager,
        "-Xbatch" if options.mode == Mode::Background => options.mode = Mode::Batch,
        "-Xbatch" => {}
        "--economy" => options.compiler.economy = true,
        "--verify" => options.compiler.verify = true,
        _ if let Some(calls) = word.strip_prefix("-XX:CompileThreshold=") => {
            let invalid = |_| Error::Launch(format!("Invalid number of calls, which is at most 65535: {word}"));
            options.compile_threshold = Some(calls.parse().map_err(invalid)?);
        }
        _ if word.starts_with("-Xmx") => options.max_heap = size(word)?,
        _ if word.starts_with("-Xss") => options.stack_size = size(word)?,
        _ if word.starts_with("-D") => {
            let (name, value) = word[2..].split_once('=').unwrap_or((&word[2..], ""));
            options.properties.insert(name.into(), value.into());
        }
        _ => return Err(Error::Launch(format!("Unrecognized option: {word} (see --help)"))),
    }
    Ok(())
}

fn log(options: &mut Options, event: &str) -> Result<(), Error> {
    match event {
        "compile" => options.log.compile = true,
        "inline" => options.log.inline = true,
        "deopt" => options.log.deopt = true,
        "class" => options.log.class = true,
        "gc" => options.log.gc = true,
        _ => return Err(Error::Launch(format!("--log takes compile, inline, deopt, class and gc, not '{event}'"))),
    }
    Ok(())
}

fn stress(options: &mut Options, event: &str) -> Result<(), Error> {
    match (event, event.strip_prefix("seed=").map(str::parse)) {
        ("gc", _) => options.stress.gc = true,
        ("deopt", _) => options.stress.deopt = true,
        ("osr", _) => options.stress.osr = true,
        (_, Some(Ok(seed))) => options.stress.seed = seed,
        _ => return Err(Error::Launch(format!("--stress takes gc, deopt, osr and seed=N, not '{event}'"))),
    }
    Ok(())
}

/// The size in an option such as `-Xmx64m`.
fn size(word: &str) -> Result<usize, Error> {
    let size = word["-Xmx".len()..].to_ascii_lowercase();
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
