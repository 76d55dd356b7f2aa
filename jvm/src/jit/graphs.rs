//! The file that takes the graphs of each compilation, for Graphviz, IGV or Seafoam.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use exuvia::export::{Bgv, Picture};

use crate::Error;
use crate::console::log;

pub struct GraphFile {
    path: PathBuf,
    /// `None` once a write has failed.
    format: RefCell<Option<Format>>,
}

enum Format {
    Dot(File),
    Bgv(Bgv<File>),
}

impl GraphFile {
    /// The name's extension decides the format.
    pub fn create(path: &Path) -> Result<GraphFile, Error> {
        let format = match path.extension().map(|it| it.to_string_lossy().to_lowercase()).as_deref() {
            Some("dot" | "gv") => File::create(path).map(Format::Dot),
            Some("bgv") => File::create(path).and_then(Bgv::new).map(Format::Bgv),
            _ => Err(io::Error::other("the name of a file of graphs must end in .dot or .bgv")),
        };
        Ok(GraphFile {
            path: path.into(),
            format: RefCell::new(Some(format.map_err(|error| Error::unwritable(path, error))?)),
        })
    }

    /// The program runs on if this fails.
    pub fn add(&self, title: &str, pictures: &[Picture]) {
        let written = match &mut *self.format.borrow_mut() {
            Some(Format::Dot(file)) => pictures.iter().try_for_each(|it| file.write_all(it.to_dot(title).as_bytes())),
            Some(Format::Bgv(file)) => file.add(title, pictures),
            None => Ok(()),
        };
        if let Err(error) = written {
            log!("Warning: {}", Error::unwritable(&self.path, error));
            self.format.take();
        }
    }
}
