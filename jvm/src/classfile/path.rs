//! Folders and jars of class files.

use std::borrow::Cow;
use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};
use rustc_hash::{FxHashMap, FxHashSet};

/// No class file comes near this size; an entry that inflates past it is refused.
const GREATEST_ENTRY: usize = 256 << 20;

pub struct Jar {
    archive: ZipSliceArchive<Cow<'static, [u8]>>,
    entries: FxHashMap<Box<[u8]>, (ZipArchiveEntryWayfinder, CompressionMethod)>,
}

impl Jar {
    pub fn embedded(bytes: &'static [u8]) -> Jar {
        Jar::index(bytes.into()).expect("the embedded jar is well formed")
    }

    pub fn open(path: &Path) -> io::Result<Jar> {
        let mut jar = Jar::index(std::fs::read(path)?.into()).map_err(io::Error::other)?;
        if jar.manifest_attribute("Multi-Release")?.is_some_and(|it| it.eq_ignore_ascii_case("true")) {
            jar.prefer_versioned_entries();
        }
        Ok(jar)
    }

    /// Lets the newest entry in `META-INF/versions` that this release of Java can use stand for each name.
    fn prefer_versioned_entries(&mut self) {
        let newest: u32 = crate::JAVA_VERSION.parse().expect("the version is a number");
        let versioned = self.entries.iter().filter_map(|(name, &entry)| {
            let (version, name) = str::from_utf8(name).ok()?.strip_prefix("META-INF/versions/")?.split_once('/')?;
            Some((version.parse().ok().filter(|&version: &u32| version <= newest)?, name.as_bytes().into(), entry))
        });
        let mut versioned: Vec<(u32, Box<[u8]>, _)> = versioned.collect();
        versioned.sort_by_key(|&(version, ..)| version);
        self.entries.extend(versioned.into_iter().map(|(_, name, entry)| (name, entry)));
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
    /// As in `java`, an entry that does not exist is ignored, and a jar is followed by what its manifest names.
    pub fn open(paths: &[PathBuf]) -> io::Result<ClassPath> {
        let (mut sources, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending: Vec<_> = paths.iter().rev().cloned().collect();
        while let Some(path) = pending.pop() {
            if !path.is_file() {
                sources.push(Source::Folder(path));
                continue;
            }
            let real = path.canonicalize()?;
            if seen.insert(real.clone()) {
                let named = |error| io::Error::other(format!("Invalid or corrupt jarfile {}: {error}", path.display()));
                let jar = Jar::open(&path).map_err(named)?;
                let urls = jar.manifest_attribute("Class-Path").map_err(named)?.unwrap_or_default();
                let folder = real.parent().unwrap_or(&real);
                pending.extend(urls.split_whitespace().rev().map(|url| folder.join(path_of(url))));
                sources.push(Source::Jar(jar));
            }
        }
        Ok(ClassPath(sources))
    }

    pub fn read(&self, name: &str) -> io::Result<Option<Cow<'_, [u8]>>> {
        let mut found = self.0.iter().map(|source| match source {
            Source::Folder(folder) => Ok(std::fs::read(folder.join(name)).ok().map(Cow::from)),
            Source::Jar(jar) => jar.read(name),
        });
        found.find_map(Result::transpose).transpose()
    }
}

/// The file that a URL in a manifest names.
fn path_of(url: &str) -> PathBuf {
    let mut parts = url.strip_prefix("file:").unwrap_or(url).split('%');
    let mut bytes: Vec<u8> = parts.next().unwrap_or_default().into();
    for part in parts {
        match part.split_at_checked(2).and_then(|(code, rest)| Some((u8::from_str_radix(code, 16).ok()?, rest))) {
            Some((byte, rest)) => bytes.extend([byte].into_iter().chain(rest.bytes())),
            None => bytes.extend(format!("%{part}").bytes()),
        }
    }
    OsString::from_vec(bytes).into()
}
