//! Folders and jars of class files.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};

use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};
use rustc_hash::FxHashMap;

static CORE: &[u8] = include_bytes!("../../core.jar");

/// No class file comes near this size; an entry that inflates past it is refused.
const GREATEST_ENTRY: usize = 256 << 20;

pub struct Jar {
    archive: ZipSliceArchive<Cow<'static, [u8]>>,
    entries: FxHashMap<Box<[u8]>, (ZipArchiveEntryWayfinder, CompressionMethod)>,
}

impl Jar {
    /// The embedded class library.
    pub fn core() -> Jar {
        Jar::index(CORE.into()).expect("the embedded jar is well formed")
    }

    pub fn open(path: &Path) -> io::Result<Jar> {
        Jar::index(std::fs::read(path)?.into()).map_err(io::Error::other)
    }

    fn index(bytes: Cow<'static, [u8]>) -> Result<Jar, rawzip::Error> {
        let archive = ZipArchive::from_slice(bytes)?;
        let entries = archive.entries().map(|entry| {
            entry.map(|entry| (entry.file_path().as_bytes().into(), (entry.wayfinder(), entry.compression_method())))
        });
        Ok(Jar { entries: entries.collect::<Result<_, _>>()?, archive })
    }

    pub fn read(&self, name: &str) -> io::Result<Option<Cow<'_, [u8]>>> {
        let Some(&(place, method)) = self.entries.get(name.as_bytes()) else { return Ok(None) };
        let data = self.archive.get_entry(place).map_err(io::Error::other)?.data();
        match method {
            CompressionMethod::STORE => Ok(Some(data.into())),
            CompressionMethod::DEFLATE => miniz_oxide::inflate::decompress_to_vec_with_limit(data, GREATEST_ENTRY)
                .map(|bytes| Some(bytes.into()))
                .map_err(|error| io::Error::other(error.to_string())),
            _ => Err(io::Error::other(format!("unsupported compression {method}"))),
        }
    }

    /// An attribute in the main section of the manifest.
    pub fn manifest_attribute(&self, name: &str) -> io::Result<Option<String>> {
        let manifest = self.read("META-INF/MANIFEST.MF")?.unwrap_or_default();
        let unfolded = String::from_utf8_lossy(&manifest).replace("\r\n", "\n").replace("\n ", "");
        let mut main = unfolded.lines().take_while(|line| !line.is_empty()).filter_map(|line| line.split_once(':'));
        Ok(main.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim().to_owned()))
    }
}

enum Source {
    Folder(PathBuf),
    Jar(Jar),
}

/// The application's classes.
pub struct ClassPath(Vec<Source>);

impl ClassPath {
    /// As in `java`, an entry that does not exist is ignored.
    pub fn open(paths: &[PathBuf]) -> io::Result<ClassPath> {
        let open = |path: &PathBuf| {
            if !path.is_file() {
                return Ok(Source::Folder(path.clone()));
            }
            let named = |error| io::Error::other(format!("Invalid or corrupt jarfile {}: {error}", path.display()));
            Jar::open(path).map(Source::Jar).map_err(named)
        };
        paths.iter().map(open).collect::<io::Result<_>>().map(ClassPath)
    }

    pub fn read(&self, name: &str) -> io::Result<Option<Cow<'_, [u8]>>> {
        let mut found = self.0.iter().map(|source| match source {
            Source::Folder(folder) => Ok(std::fs::read(folder.join(name)).ok().map(Cow::from)),
            Source::Jar(jar) => jar.read(name),
        });
        found.find_map(Result::transpose).transpose()
    }
}
