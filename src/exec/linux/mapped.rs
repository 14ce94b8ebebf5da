//! Reads a large captured output through a sliding map.
//!
//! Reading a file in memory makes the kernel promote each page as if it would be needed again,
//! which costs more than comparing it. A map that is marked as sequential is spared that.

use std::cell::Cell;
use std::ffi::c_void;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::ptr::null_mut;

use rustix::fs::{SealFlags, fcntl_get_seals};
use rustix::mm::{Advice, MapFlags, ProtFlags, madvise, mmap, munmap};

use crate::units::MIB;

const WINDOW: u64 = 4 * MIB;

pub struct MappedFile<'a> {
    file: &'a File,
    length: u64,
    window: Cell<Option<MappedRange>>,
}

struct MappedRange {
    address: *mut c_void,
    offset: u64,
    length: usize,
}

impl<'a> MappedFile<'a> {
    /// A mapped reader. `None` if plain reading is as fast, or if the file could shrink.
    pub fn new(file: &'a File, length: u64) -> Option<Self> {
        let is_suitable = length >= MIB
            && fcntl_get_seals(file).ok()?.contains(SealFlags::SHRINK)
            && file.metadata().ok()?.len() >= length;
        is_suitable.then(|| Self { file, length, window: Cell::new(None) })
    }

    fn map(&self, offset: u64) -> io::Result<MappedRange> {
        let length = WINDOW.min(self.length - offset) as usize;
        // SAFETY: a new read-only map at an address of the kernel's choice touches no other memory.
        unsafe {
            let address =
                mmap(null_mut(), length, ProtFlags::READ, MapFlags::SHARED, self.file, offset)?;
            let _ = madvise(address, length, Advice::Sequential);
            Ok(MappedRange { address, offset, length })
        }
    }
}

impl FileExt for MappedFile<'_> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        if offset >= self.length {
            return Ok(0);
        }
        let start = offset - offset % WINDOW;
        let current = self.window.take().filter(|window| window.offset == start);
        let window = current.map_or_else(|| self.map(start), Ok)?;
        let skipped = (offset - start) as usize;
        let count = buffer.len().min(window.length - skipped);
        // SAFETY: the range lies within the window, and the file is sealed against shrinking.
        unsafe {
            let source = window.address.cast::<u8>().add(skipped);
            buffer.as_mut_ptr().copy_from_nonoverlapping(source, count);
        }
        self.window.set(Some(window));
        Ok(count)
    }

    fn write_at(&self, _: &[u8], _: u64) -> io::Result<usize> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

impl Drop for MappedRange {
    fn drop(&mut self) {
        // SAFETY: the map is this window's alone, and no reference into it was ever handed out.
        let _ = unsafe { munmap(self.address, self.length) };
    }
}
