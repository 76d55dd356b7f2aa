//! A file that the command writes when the program has ended.

use std::fs::File;
use std::path::PathBuf;

use exuvia_jvm::Error;

pub struct OutputFile(PathBuf);

impl OutputFile {
    /// Fails before a long run and not after it, and leaves what the file holds until then.
    pub fn open(path: Option<PathBuf>) -> Result<Option<OutputFile>, Error> {
        let Some(path) = path else { return Ok(None) };
        // `--report Main.java` is a slip that would cost the program.
        if path.extension().is_some_and(|it| ["java", "class", "jar"].iter().any(|input| it == *input)) {
            return Err(Error::Launch(format!("{} looks like a program, so it is not overwritten", path.display())));
        }
        let is_new = path.symlink_metadata().is_err();
        // Opening a pipe would end its reader's input.
        if is_new || path.is_file() || path.is_dir() {
            File::options().create(true).append(true).open(&path).map_err(|error| Error::unwritable(&path, error))?;
        }
        if is_new {
            std::fs::remove_file(&path)?;
        }
        Ok(Some(OutputFile(path)))
    }

    pub fn write(self, text: &str) -> Result<(), Error> {
        std::fs::write(&self.0, text).map_err(|error| Error::unwritable(&self.0, error))
    }
}
