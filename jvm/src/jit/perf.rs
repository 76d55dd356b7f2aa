//! The file from which Linux's `perf` takes the names of compiled code.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use crate::Error;

pub struct PerfMap(File);

impl PerfMap {
    pub fn create() -> Result<PerfMap, Error> {
        // `perf` looks nowhere else. Anyone can write there, so a file that is in the way is replaced, never opened.
        let path = PathBuf::from(format!("/tmp/perf-{}.map", std::process::id()));
        let _ = std::fs::remove_file(&path);
        File::create_new(&path).map(PerfMap).map_err(|error| Error::unwritable(&path, error))
    }

    /// As with a log, a failure to write is ignored.
    pub fn add(&self, address: usize, size: usize, name: &str) {
        let _ =
            (&self.0).write_all(format!("{address:x} {size:x} {}\n", name.replace(char::is_control, "?")).as_bytes());
    }
}
