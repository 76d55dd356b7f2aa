//! `exuvia ir`: checks, optimizes, prints and runs a file in the text form.

use std::ffi::{CString, OsString};
use std::io::{Write, stdout};
use std::path::PathBuf;

use exuvia::text::Harness;
use exuvia_jvm::Error;

const HELP: &str = "\
Usage: exuvia ir [options] FILE

Checks a file in the text form, prints its graphs, and makes each `run` on both backends. The file is as trusted as
native code: it can store anywhere, and call any C function of this process.

  --after PHASE   print the graphs after this phase, and not after `reads`
  --run CALL      also run a call, such as 'f(1, Point(2, 3))'
  --update        rewrite the file's `expect` blocks
";

fn c_function(name: &str) -> Option<*const ()> {
    // SAFETY: the name is a C string.
    let address = unsafe { libc::dlsym(libc::RTLD_DEFAULT, CString::new(name).ok()?.as_ptr()) };
    (!address.is_null()).then_some(address as *const ())
}

pub fn run(mut words: impl Iterator<Item = OsString>) -> Result<u8, Error> {
    let (mut path, mut phase, mut runs, mut update) = (None::<PathBuf>, "reads", String::new(), false);
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        let (option, attached) =
            text.split_once('=').map_or((&*text, None), |(option, value)| (option, Some(value.into())));
        let value = || {
            let next = || words.next().map(|word| word.to_string_lossy().into_owned());
            attached.or_else(next).ok_or_else(|| Error::Launch(format!("{option} needs a value")))
        };
        match option {
            "-h" | "--help" => return Ok(stdout().write_all(HELP.as_bytes()).map_or(1, |()| 0)),
            "--after" => phase = crate::command::phase(option, &value()?)?,
            "--run" => runs += &format!("\nrun {}", value()?),
            "--update" => update = true,
            _ if option.starts_with('-') || path.is_some() => {
                return Err(Error::Launch(format!("Unexpected argument: {text}\n\n{HELP}")));
            }
            _ => path = Some(word.into()),
        }
    }
    let path = path.ok_or_else(|| Error::Launch(format!("No file was given\n\n{HELP}")))?;
    let source = std::fs::read_to_string(&path)
        .map_err(|error| Error::Launch(format!("Could not read {}: {error}", path.display())))?;
    let harness = Harness { symbols: &c_function, phases: Vec::new(), update };
    // SAFETY: whoever runs a file vouches for it, as the help says.
    let checked = unsafe { harness.check(&path.to_string_lossy(), &(source.clone() + &runs)) };
    let checked = checked.map_err(|error| Error::Launch(error.to_string()))?;
    if let Some(updated) = checked.source.strip_suffix(&runs).filter(|&updated| updated != source) {
        std::fs::write(&path, updated).map_err(|error| Error::unwritable(&path, error))?;
    }
    let graphs = checked.graphs.iter().filter(|(after, _)| *after == phase).map(|(_, graphs)| graphs.clone() + "\n");
    let output: String = graphs.chain(checked.runs.iter().map(|run| format!("run {run}\n"))).collect();
    Ok(stdout().write_all(output.as_bytes()).map_or(1, |()| 0))
}
