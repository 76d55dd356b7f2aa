//! The command line. It follows `java`'s, whose options no general parser expects.

use std::ffi::OsString;
use std::path::PathBuf;

use exuvia_jvm::{Error, Mode, Options};

pub const HELP: &str = "\
Usage: exuvia [options] MainClass [arguments]
       exuvia [options] -jar FILE [arguments]

As in java:
  -cp, -classpath, --class-path PATH   folders and jars, separated by ':'
  -Dname=value  -ea  -XmxSIZE  -XssSIZE  -version
  --enable-preview      accepted, and always on
  --core                use the embedded class library (the default)

The compiler:
  -Xint                 interpret only
  -Xbatch               compile in the foreground
  -Xcomp                compile each method at its first call
  --economy             compile quickly, without escape analysis

Looking inside:
  --stats FILE          write totals as JSON at exit
  --log EVENTS          any of compile,inline,deopt,gc, on standard error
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
    let (mut options, mut stats) = (Options::default(), None);
    if let Some(path) = std::env::var_os("CLASSPATH") {
        options.class_path = std::env::split_paths(&path).collect();
    }
    let main_class = loop {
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
            "-cp" | "-classpath" | "--class-path" => options.class_path = std::env::split_paths(&value()?).collect(),
            "-jar" => {
                options.class_path = vec![value()?.into()];
                break exuvia_jvm::main_class_of(&options.class_path[0])?;
            }
            "--stats" => stats = Some(value()?.into()),
            "--dump" => options.dump.push(text(value()?)),
            "--log" => text(value()?).split(',').try_for_each(|event| log(&mut options, event))?,
            "--stress" => text(value()?).split(',').try_for_each(|event| stress(&mut options, event))?,
            "--jdk" => return Err(unsupported("a JDK's class library (--jdk); only --core is available")),
            _ if option.starts_with('-') => flag(&mut options, &word)?,
            _ if option.ends_with(".java") => {
                return Err(unsupported("running source files; compile with javac first"));
            }
            _ => break word,
        }
    };
    Ok(Command::Launch(Box::new(Launch { options, main_class, arguments: words.map(text).collect(), stats })))
}

/// Applies an option that is one word.
fn flag(options: &mut Options, word: &str) -> Result<(), Error> {
    match word {
        "--enable-preview" | "--core" => {}
        "-ea" | "-enableassertions" => options.assertions = true,
        "-da" | "-disableassertions" => options.assertions = false,
        "-Xint" => options.mode = Mode::Manual,
        "-Xcomp" => options.mode = Mode::Eager,
        "-Xbatch" if options.mode == Mode::Background => options.mode = Mode::Batch,
        "-Xbatch" => {}
        "--economy" => options.compiler.economy = true,
        "--verify" => options.compiler.verify = true,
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
        "gc" => options.log.gc = true,
        _ => return Err(Error::Launch(format!("--log takes compile, inline, deopt and gc, not '{event}'"))),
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

fn unsupported(feature: &str) -> Error {
    Error::Launch(format!("This VM does not support {feature}"))
}

fn text(word: OsString) -> String {
    word.to_string_lossy().into_owned()
}
