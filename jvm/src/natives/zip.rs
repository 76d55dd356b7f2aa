//! The streams behind `Inflater` and `Deflater`.

use std::cell::RefCell;

use miniz_oxide::deflate::core::{CompressorOxide, create_comp_flags_from_zip_params};
use miniz_oxide::inflate::stream::InflateState;
use miniz_oxide::{DataFormat, MZError, MZFlush, MZStatus, deflate, inflate};
use rustc_hash::FxHashMap;

const WINDOW_BITS: i32 = 15;
/// What a step gives for data that is not valid.
const CORRUPT: i64 = -1;

enum Coder {
    Inflater(Box<InflateState>, DataFormat),
    Deflater(Box<CompressorOxide>),
}

/// The open streams, by the numbers that Java holds. None is zero.
#[derive(Default)]
pub struct ZipStreams(RefCell<(FxHashMap<u64, Coder>, u64)>);

impl ZipStreams {
    pub fn open_inflater(&self, is_raw: bool) -> u64 {
        let format = if is_raw { DataFormat::Raw } else { DataFormat::Zlib };
        self.add(Coder::Inflater(InflateState::new_boxed(format), format))
    }

    pub fn open_deflater(&self, level: i32, strategy: i32, is_raw: bool) -> u64 {
        let flags = create_comp_flags_from_zip_params(level, if is_raw { -WINDOW_BITS } else { WINDOW_BITS }, strategy);
        self.add(Coder::Deflater(Box::new(CompressorOxide::new(flags))))
    }

    /// Gives the bytes read, the bytes written and whether the stream has ended, packed as the library expects.
    pub fn step(&self, stream: u64, input: &[u8], output: &mut [u8], flush: i32) -> i64 {
        let result = self.with(stream, |coder| match coder {
            Coder::Inflater(state, _) => inflate::stream::inflate(state, input, output, MZFlush::None),
            Coder::Deflater(state) => {
                deflate::stream::deflate(state, input, output, MZFlush::new(flush).unwrap_or(MZFlush::None))
            }
        });
        let has_ended = match result.status {
            Ok(status) => status == MZStatus::StreamEnd,
            Err(MZError::Buf) => false,
            Err(_) => return CORRUPT,
        };
        result.bytes_consumed as i64 | (result.bytes_written as i64) << 31 | i64::from(has_ended) << 62
    }

    pub fn set_level(&self, stream: u64, level: i32) {
        const DEFAULT_LEVEL: u8 = 6;
        self.with(stream, |coder| {
            if let Coder::Deflater(state) = coder {
                state.set_format_and_level(state.data_format(), level.try_into().unwrap_or(DEFAULT_LEVEL));
            }
        });
    }

    pub fn checksum(&self, stream: u64) -> u32 {
        self.with(stream, |coder| match coder {
            Coder::Inflater(state, _) => state.decompressor().adler32().unwrap_or(1),
            Coder::Deflater(state) => state.adler32(),
        })
    }

    pub fn reset(&self, stream: u64) {
        self.with(stream, |coder| match coder {
            Coder::Inflater(state, format) => state.reset(*format),
            Coder::Deflater(state) => state.reset(),
        });
    }

    pub fn close(&self, stream: u64) {
        self.0.borrow_mut().0.remove(&stream);
    }

    fn add(&self, coder: Coder) -> u64 {
        let (open, last) = &mut *self.0.borrow_mut();
        *last += 1;
        open.insert(*last, coder);
        *last
    }

    fn with<T>(&self, stream: u64, function: impl FnOnce(&mut Coder) -> T) -> T {
        function(self.0.borrow_mut().0.get_mut(&stream).expect("the library checks that a stream is open"))
    }
}

pub fn crc32(so_far: u32, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(so_far);
    hasher.update(bytes);
    hasher.finalize()
}

pub fn adler32(so_far: u32, bytes: &[u8]) -> u32 {
    let mut hasher = adler2::Adler32::from_checksum(so_far);
    hasher.write_slice(bytes);
    hasher.checksum()
}
