//! The class library: the embedded core, or the modules of a JDK as this VM amends them.

mod jdk;
mod replacements;

use std::borrow::Cow;
use std::io;
use std::path::PathBuf;

pub use self::jdk::Jdk;
pub use self::replacements::is_reassigned;
use crate::classfile::{self, ClassFile, Jar, Source};
use crate::exceptions::{Exception, Java};

static CORE: &[u8] = include_bytes!("../../core.jar");

/// Which class library a VM runs on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Library {
    /// The small one that is embedded in the VM.
    #[default]
    Core,
    /// That of the JDK 28 in this folder.
    Jdk(PathBuf),
}

impl Library {
    /// A JDK 28 at `JAVA_HOME` or on `PATH`, or else the core.
    pub fn find() -> Library {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let home_of = |bin: PathBuf| Some(bin.join("java").canonicalize().ok()?.parent()?.parent()?.to_owned());
        let on_path = std::env::split_paths(&path).filter_map(home_of);
        let mut homes = std::env::var_os("JAVA_HOME").map(PathBuf::from).into_iter().chain(on_path);
        homes.find(|home| jdk::release(home).is_ok()).map_or(Library::Core, Library::Jdk)
    }
}

/// The files of a class library.
pub enum LibraryFiles {
    Core(Jar),
    Jdk(Box<Jdk>),
}

impl LibraryFiles {
    pub fn open(library: &Library) -> io::Result<LibraryFiles> {
        Ok(match library {
            Library::Core => LibraryFiles::Core(Jar::embedded(CORE)),
            Library::Jdk(home) => LibraryFiles::Jdk(Box::new(Jdk::open(home)?)),
        })
    }

    pub fn jdk(&self) -> Option<&Jdk> {
        if let LibraryFiles::Jdk(jdk) = self { Some(jdk) } else { None }
    }

    pub fn read(&self, path: &str) -> io::Result<Option<Cow<'static, [u8]>>> {
        match self {
            LibraryFiles::Core(jar) => jar.read(path),
            LibraryFiles::Jdk(jdk) => Ok(jdk.read(path)?.map(|(_, bytes)| bytes)),
        }
    }

    pub fn class(&self, name: &str) -> Java<Option<ClassFile>> {
        match self {
            LibraryFiles::Jdk(jdk) => jdk.class(name),
            LibraryFiles::Core(jar) => {
                let bytes = jar.read(&format!("{name}.class")).map_err(|error| Exception::unreadable(name, error))?;
                let mut file = bytes.map(|bytes| classfile::read(name, bytes, Source::Library)).transpose()?;
                file.iter_mut().for_each(|file| file.attributes.module = Some(jdk::BASE.into()));
                Ok(file)
            }
        }
    }
}
