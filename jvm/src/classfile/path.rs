//! Folders and jars of class files.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use miniz_oxide::inflate::decompress_to_vec_with_limit;
use percent_encoding::percent_decode_str;
use rawzip::{
    CompressionMethod, FileReader, ZipArchive, ZipArchiveEntryWayfinder, ZipFileHeaderRecord, ZipSliceArchive,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// No class file comes near this size; a larger entry is refused.
const GREATEST_ENTRY: usize = 256 << 20;

pub struct Jar {
    archive: Archive,
    entries: FxHashMap<Box<[u8]>, Stored>,
}

/// A file is read piece by piece, and not mapped, since a build may overwrite it while the program runs.
enum Archive {
    Embedded(ZipSliceArchive<&'static [u8]>),
    File(ZipArchive<FileReader>),
}

#[derive(Clone, Copy)]
struct Stored {
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    checksum: u32,
}

fn index_entry(entry: &ZipFileHeaderRecord) -> (Box<[u8]>, Stored) {
    let stored = Stored { place: entry.wayfinder(), method: entry.compression_method(), checksum: entry.crc32() };
    (entry.file_path().as_bytes().into(), stored)
}

impl Jar {
    /// One of the VM's own, whose entries are not compressed.
    pub fn embedded(bytes: &'static [u8]) -> Jar {
        let archive = ZipArchive::from_slice(bytes).expect("the embedded jar is well formed");
        let entries = archive.entries().flatten().map(|entry| index_entry(&entry)).collect();
        Jar { archive: Archive::Embedded(archive), entries }
    }

    pub fn open(path: &Path) -> io::Result<Jar> {
        let mut jar = Jar::index(File::open(path)?).map_err(io::Error::other)?;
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

    fn index(file: File) -> Result<Jar, rawzip::Error> {
        let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
        let archive = ZipArchive::from_file(file, &mut buffer)?;
        let (mut listed, mut entries) = (archive.entries(&mut buffer), FxHashMap::default());
        while let Some(entry) = listed.next_entry()? {
            entries.extend([index_entry(&entry)]);
        }
        Ok(Jar { archive: Archive::File(archive), entries })
    }

    pub fn read(&self, name: &str) -> io::Result<Option<Cow<'static, [u8]>>> {
        self.entries.get(name.as_bytes()).map(|&entry| self.extract(entry)).transpose()
    }

    fn extract(&self, Stored { place, method, checksum }: Stored) -> io::Result<Cow<'static, [u8]>> {
        let archive = match &self.archive {
            Archive::File(archive) => archive,
            Archive::Embedded(archive) => {
                let (start, end) = archive.get_entry(place).map_err(io::Error::other)?.compressed_data_range();
                return Ok(Cow::Borrowed(&archive.get_ref()[start as usize..end as usize]));
            }
        };
        if place.compressed_size_hint().max(place.uncompressed_size_hint()) > GREATEST_ENTRY as u64 {
            return Err(io::Error::other(format!("a jar entry is larger than {} MB", GREATEST_ENTRY >> 20)));
        }
        let mut data = vec![0; place.compressed_size_hint() as usize];
        archive.get_entry(place).map_err(io::Error::other)?.reader().read_exact(&mut data)?;
        let bytes = match method {
            CompressionMethod::STORE => data,
            CompressionMethod::DEFLATE => decompress_to_vec_with_limit(&data, place.uncompressed_size_hint() as usize)
                .map_err(|error| io::Error::other(format!("a jar entry is damaged: {error}")))?,
            _ => return Err(io::Error::other(format!("unsupported compression {method}"))),
        };
        if crc32fast::hash(&bytes) != checksum {
            return Err(io::Error::other("a jar entry is damaged: its checksum is wrong"));
        }
        Ok(bytes.into())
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

    pub fn read(&self, name: &str) -> io::Result<Option<Cow<'static, [u8]>>> {
        let mut found = self.0.iter().map(|source| match source {
            Source::Folder(folder) => Ok(std::fs::read(folder.join(name)).ok().map(Cow::from)),
            Source::Jar(jar) => jar.read(name),
        });
        found.find_map(Result::transpose).transpose()
    }
}

/// The file that a URL in a manifest names.
fn path_of(url: &str) -> PathBuf {
    OsString::from_vec(percent_decode_str(url.strip_prefix("file:").unwrap_or(url)).collect()).into()
}
