//! Memory for machine code: one file mapped twice, so that no page is both writable and executable.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use memmap2::{Mmap, MmapOptions, MmapRaw};
use parking_lot::Mutex;
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::mm::{self, MapFlags, MprotectFlags, MremapFlags, ProtFlags};

const CAPACITY: usize = 256 << 20;

/// A cache line, so that code runs alike wherever it lands.
const ALIGNMENT: usize = 64;

pub struct CodeMemory {
    writable: MmapRaw,
    executable: Mmap,
    /// The length of each free stretch, by its offset.
    free: Mutex<BTreeMap<usize, usize>>,
}

impl CodeMemory {
    pub fn new() -> io::Result<Arc<Self>> {
        let file = File::from(memfd_create("exuvia-code", MemfdFlags::CLOEXEC)?);
        file.set_len(CAPACITY as u64)?;
        // SAFETY: nothing else has the file, and this view is only executed or disassembled.
        let executable = unsafe { MmapOptions::new().map_exec(&file)? };
        Ok(Arc::new(CodeMemory {
            writable: MmapRaw::map_raw(&file)?,
            executable,
            free: Mutex::new([(0, CAPACITY)].into()),
        }))
    }

    /// Gives up the free memory past this many bytes.
    pub fn truncate(&self, bytes: usize) {
        let (mut free, end) = (self.free.lock(), bytes - bytes % ALIGNMENT);
        free.retain(|&start, length| {
            *length = end.saturating_sub(start).min(*length);
            *length > 0
        });
    }

    pub fn allocate(self: &Arc<Self>, size: usize) -> Option<CodeBlock> {
        let rounded = size.next_multiple_of(ALIGNMENT);
        let mut free = self.free.lock();
        let (&start, &length) = free.iter().find(|&(_, &length)| length >= rounded)?;
        free.remove(&start);
        if length > rounded {
            free.insert(start + rounded, length - rounded);
        }
        Some(CodeBlock { memory: self.clone(), offsets: start..start + size })
    }

    /// Puts memory that has no file behind both views, since `perf` looks up names only for such code. Valgrind
    /// cannot do this, so it is not how they start.
    ///
    /// # Safety
    /// Nothing else uses the memory meanwhile.
    pub unsafe fn make_anonymous(&self) -> io::Result<()> {
        let used = self.executable[..self.free.lock().keys().next_back().copied().unwrap_or(CAPACITY)].to_vec();
        let (writable, executable) = (self.writable.as_mut_ptr(), self.executable.as_ptr().cast_mut().cast());
        let flags = MapFlags::SHARED | MapFlags::FIXED | MapFlags::NORESERVE;
        // SAFETY: each view is replaced by one of its size and contents. Moving no bytes of a mapping duplicates it.
        unsafe {
            mm::mmap_anonymous(writable.cast(), CAPACITY, ProtFlags::READ | ProtFlags::WRITE, flags)?;
            writable.copy_from_nonoverlapping(used.as_ptr(), used.len());
            mm::mremap_fixed(writable.cast(), 0, CAPACITY, MremapFlags::MAYMOVE, executable)?;
            Ok(mm::mprotect(executable, CAPACITY, MprotectFlags::READ | MprotectFlags::EXEC)?)
        }
    }

    pub fn store(self: &Arc<Self>, code: &[u8]) -> Option<CodeBlock> {
        let block = self.allocate(code.len())?;
        // SAFETY: the block is this long, and nothing else has it yet.
        unsafe { block.writable().copy_from_nonoverlapping(code.as_ptr(), code.len()) };
        Some(block)
    }
}

/// A stretch of code memory, which is freed when this is dropped.
pub struct CodeBlock {
    memory: Arc<CodeMemory>,
    offsets: Range<usize>,
}

impl CodeBlock {
    pub fn writable(&self) -> *mut u8 {
        self.memory.writable.as_mut_ptr().wrapping_add(self.offsets.start)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.memory.executable[self.offsets.clone()]
    }

    /// Where it is executed.
    pub fn address(&self) -> usize {
        self.bytes().as_ptr() as usize
    }
}

impl Drop for CodeBlock {
    fn drop(&mut self) {
        let (mut start, end) = (self.offsets.start, self.offsets.end.next_multiple_of(ALIGNMENT));
        let mut free = self.memory.free.lock();
        let end = end + free.remove(&end).unwrap_or(0);
        if let Some((&before, _)) = free.range(..start).next_back().filter(|&(before, length)| before + length == start)
        {
            start = before;
        }
        free.insert(start, end - start);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn freed_blocks_join_up_and_are_used_again() {
        let memory = CodeMemory::new().unwrap();
        let [a, b, c] = [100, 1, 200].map(|size| memory.allocate(size).unwrap());
        let first = a.address();
        assert!(memory.allocate(CAPACITY).is_none());
        drop((a, c, b));
        assert_eq!(memory.allocate(CAPACITY).map(|all| all.address()), Some(first));
    }

    #[test]
    fn anonymous_views_keep_their_contents_and_stay_one() {
        let memory = CodeMemory::new().unwrap();
        let before = memory.store(&[1, 2]).unwrap();
        // SAFETY: this test alone has it.
        unsafe { memory.make_anonymous() }.unwrap();
        assert_eq!((before.bytes(), memory.store(&[3]).unwrap().bytes()), (&[1, 2][..], &[3][..]));
    }

    #[test]
    fn what_is_written_shows_in_the_executable_view() {
        assert_eq!(CodeMemory::new().unwrap().store(&[1, 2, 3]).unwrap().bytes(), [1, 2, 3]);
    }
}
