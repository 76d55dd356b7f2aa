//! The `exuvia` command.

mod command;
mod ir_command;
mod output;

use std::io::{Write, stderr, stdout};
use std::process::ExitCode;

use exuvia_jvm::{Error, JAVA_VERSION, Jvm};

use crate::command::{Command, HELP, Launch};
use crate::output::OutputFile;

fn main() -> ExitCode {
    let version = || format!("exuvia {} for Java {JAVA_VERSION} with preview features\n", env!("CARGO_PKG_VERSION"));
    // Nothing can be done about a closed stream, so errors in writing are dropped.
    let outcome = command::parse(std::env::args_os().skip(1)).and_then(|command| match command {
        Command::Ir(words) => ir_command::run(words.into_iter()),
        Command::Help => Ok(stdout().write_all(HELP.as_bytes()).map_or(1, |()| 0)),
        Command::Version { on_stdout: true } => Ok(stdout().write_all(version().as_bytes()).map_or(1, |()| 0)),
        Command::Version { on_stdout: false } => Ok(stderr().write_all(version().as_bytes()).map_or(1, |()| 0)),
        Command::Launch(launch) => run(*launch),
    });
    ExitCode::from(outcome.unwrap_or_else(|error| {
        let _ = writeln!(stderr(), "Error: {error}");
        1
    }))
}

fn run(Launch { options, main_class, arguments, outputs }: Launch) -> Result<u8, Error> {
    let is_stressed = options.stress.is_on();
    // Dropping the VM would wait for the compiler, and the process is about to end.
    let jvm = std::mem::ManuallyDrop::new(Jvm::new(options)?);
    let (stats_file, report_file) = (OutputFile::open(outputs.stats)?, OutputFile::open(outputs.report)?);
    let status = jvm.run_main(&main_class, &arguments)?;
    let stats = jvm.stats();
    if let Some((sites, detail)) = stats.allocation_sites.as_ref().zip(outputs.explanation) {
        let _ = stderr().write_all(exuvia_jvm::explanation(sites, detail).as_bytes());
    }
    stats_file.into_iter().try_for_each(|file| file.write(&stats.to_json()))?;
    report_file
        .into_iter()
        .zip(jvm.report(&main_class, &outputs.source_path))
        .try_for_each(|(file, page)| file.write(&page))?;
    if is_stressed && stats.bailouts > 0 {
        return Err(Error::Launch("The compiler gave up on a method under --stress; --log compile says why".into()));
    }
    Ok(status as u8)
}
