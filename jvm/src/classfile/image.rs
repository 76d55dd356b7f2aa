//! A JDK's `lib/modules`, read in place: a perfect hash table of names, and then the files.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

use memmap2::Mmap;

const MAGIC: u32 = 0xCAFE_DADA;
const MAJOR_VERSION: u32 = 1;
const HEADER_WORDS: usize = 7;
const HASH_MULTIPLIER: u32 = 0x0100_0193;

/// The attributes of a location, by their tags. The first four are offsets of strings.
const MODULE: usize = 1;
const PARENT: usize = 2;
const BASE: usize = 3;
const EXTENSION: usize = 4;
const OFFSET: usize = 5;
const COMPRESSED_SIZE: usize = 6;
const SIZE: usize = 7;

pub struct Image {
    file: File,
    /// Only the index is read through the map, since each page that is touched brings many more in with it.
    map: Mmap,
    table_length: usize,
    /// Where the parts of the image start.
    locations: usize,
    strings: usize,
    files: usize,
}

impl Image {
    pub fn open(path: &Path) -> io::Result<Image> {
        let file = File::open(path)?;
        // SAFETY: a JDK is not modified while a program runs on it.
        let map = unsafe { Mmap::map(&file)? };
        let header: Option<Vec<u32>> = (0..HEADER_WORDS).map(|index| word(&map, 4 * index)).collect();
        let Some(&[MAGIC, version, _, _, table_length, locations_size, strings_size]) = header.as_deref() else {
            return Err(io::Error::other("not a module image"));
        };
        let table_length = table_length as usize;
        let locations = 4 * (HEADER_WORDS + 2 * table_length);
        let strings = locations + locations_size as usize;
        let files = strings + strings_size as usize;
        if version >> 16 != MAJOR_VERSION || table_length == 0 || files > map.len() {
            return Err(io::Error::other("a module image that is truncated, or of an unknown version"));
        }
        Ok(Image { file, map, table_length, locations, strings, files })
    }

    pub fn read(&self, module: &str, name: &str) -> io::Result<Option<Vec<u8>>> {
        let Some(location) = self.find(&format!("/{module}/{name}")) else { return Ok(None) };
        if location[COMPRESSED_SIZE] != 0 {
            return Err(io::Error::other("this VM does not support compressed module images"));
        }
        let mut bytes = vec![0; location[SIZE].min(self.map.len())];
        self.file.read_exact_at(&mut bytes, self.files.saturating_add(location[OFFSET]) as u64)?;
        Ok(Some(bytes))
    }

    /// The modules that have files in or below a folder.
    pub fn modules_with(&self, folder: &str) -> io::Result<Vec<&str>> {
        let pairs = self.read("packages", &folder.replace('/', "."))?.unwrap_or_default();
        let name = |pair: &[u8]| str::from_utf8(self.string(word(pair, 4)? as usize)?).ok();
        Ok(pairs.chunks(8).filter_map(name).collect())
    }

    fn find(&self, name: &str) -> Option<[usize; SIZE + 1]> {
        let slot = |seed: u32| {
            let hash = name.bytes().fold(seed, |hash, byte| hash.wrapping_mul(HASH_MULTIPLIER) ^ u32::from(byte));
            (hash & i32::MAX as u32) as usize % self.table_length
        };
        let table = |index: usize| word(&self.map, 4 * (HEADER_WORDS + index));
        let index = match table(slot(HASH_MULTIPLIER))? as i32 {
            0 => return None,
            complement @ ..0 => !complement as usize,
            seed => slot(seed as u32),
        };
        let location = self.location(table(self.table_length + index)? as usize)?;

        // A name that is not in the image hashes to some other file.
        let mut rest = name.as_bytes();
        for (before, part, after) in [("/", MODULE, "/"), ("", PARENT, "/"), ("", BASE, ""), (".", EXTENSION, "")] {
            if let text @ [_, ..] = self.string(location[part])? {
                rest = rest.strip_prefix(before.as_bytes())?.strip_prefix(text)?.strip_prefix(after.as_bytes())?;
            }
        }
        rest.is_empty().then_some(location)
    }

    /// Each attribute is a byte with its tag and length, and then a big-endian number.
    fn location(&self, offset: usize) -> Option<[usize; SIZE + 1]> {
        let (mut attributes, mut rest) = ([0; SIZE + 1], self.map.get(self.locations + offset..)?);
        while let head @ 8.. = usize::from(*rest.split_off_first()?) {
            let digits = rest.split_off(..(head & 7) + 1)?;
            if let Some(attribute) = attributes.get_mut(head >> 3) {
                *attribute = digits.iter().fold(0, |value, &digit| value << 8 | usize::from(digit));
            }
        }
        Some(attributes)
    }

    fn string(&self, offset: usize) -> Option<&[u8]> {
        self.map.get(self.strings.checked_add(offset)?..)?.split(|&byte| byte == 0).next()
    }
}

fn word(bytes: &[u8], offset: usize) -> Option<u32> {
    bytes.get(offset..)?.first_chunk().copied().map(u32::from_ne_bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An image that holds only `/m/p/C.class`, which is three bytes long.
    fn image() -> Vec<u8> {
        let strings = b"\0m\0p\0C\0class\0";
        let attributes = [(MODULE, 1), (PARENT, 3), (BASE, 5), (EXTENSION, 7), (SIZE, 3), (0, 0)];
        let location = attributes.map(|(tag, value)| [(tag << 3) as u8, value]).concat();
        let words = [MAGIC, MAJOR_VERSION << 16, 0, 1, 1, location.len() as u32, strings.len() as u32, !0, 0];
        [&*words.map(u32::to_ne_bytes).concat(), &location, strings, b"abc"].concat()
    }

    fn read(bytes: &[u8], name: &str) -> io::Result<Option<Vec<u8>>> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, bytes)?;
        let image = Image::open(file.path())?;
        image.modules_with("p").and_then(|_| image.read("m", name))
    }

    #[test]
    fn only_the_right_name_finds_a_file() {
        assert_eq!(read(&image(), "p/C.class").unwrap().unwrap(), b"abc");
        assert_eq!(read(&image(), "p/D.class").unwrap(), None);
    }

    #[test]
    fn a_truncated_image_is_an_error() {
        assert!((0..image().len()).all(|length| read(&image()[..length], "p/C.class").is_err()));
    }

    #[test]
    fn no_damage_panics() {
        let mut random = fastrand::Rng::with_seed(0);
        let outcomes = (0..3000).map(|_| {
            let mut bytes = image();
            for _ in 0..random.usize(1..5) {
                let offset = random.usize(8..bytes.len());
                bytes[offset] = [0, 0x7F, 0x80, 0xFF, random.u8(..)][random.usize(..5)];
            }
            read(&bytes, "p/C.class").map(|file| file.is_some()).ok()
        });
        assert_eq!(outcomes.collect::<std::collections::BTreeSet<_>>().len(), 3, "errors, misses and hits");
    }
}
