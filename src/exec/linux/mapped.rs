//! Reads a large captured output through a sliding map.
//!
//! Reading a file in memory makes the kernel promote each page as if it would be needed again,
//! which costs more than comparing it. A map that is marked as sequential is spared that.

use std::cell::Cell;
use std::ffi::c_void;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use rustix::fs::{SealFlags, fcntl_get_seals};
use rustix::mm::{Advice, MapFlags, ProtFlags, madvise, mmap, munmap};

use crate::units::MIB;

const WINDOW: u64 = 4 * MIB;

pub struct Mapped<'a> {
    file: &'a File,
    length: u64,
    window: Cell<Option<Window>>,
}

struct Window {
    address: *mut c_void,
    offset: u64,
    length: usize,
}

impl<'a> Mapped<'a> {
    /// `None` where plain reading is as good, or where the file could shrink under the map.
    pub fn new(file: &'a File, length: u64) -> Option<Self> {
        let is_worth_it = length >= MIB && fcntl_get_seals(file).ok()?.contains(SealFlags::SHRINK);
        let is_that_long = || file.metadata().is_ok_and(|metadata| metadata.len() >= length);
        (is_worth_it && is_that_long()).then(|| Self { file, length, window: Cell::new(None) })
    }

    fn map(&self, offset: u64) -> io::Result<Window> {
        let length = WINDOW.min(self.length - offset) as usize;
        // SAFETY: a new read-only map at an address of the kernel's choice touches no other memory.
        unsafe {
            let address = mmap(
                std::ptr::null_mut(),
                length,
                ProtFlags::READ,
                MapFlags::SHARED,
                self.file,
                offset,
            )?;
            let _ = madvise(address, length, Advice::Sequential);
            Ok(Window { address, offset, length })
        }
    }
}

impl FileExt for Mapped<'_> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        if offset >= self.length {
            return Ok(0);
        }
        let start = offset - offset % WINDOW;
        let window = self
            .window
            .take()
            .filter(|it| it.offset == start)
            .map_or_else(|| self.map(start), Ok)?;
        let skipped = (offset - start) as usize;
        let count = buffer.len().min(window.length - skipped);
        // SAFETY: the range lies within the window, and the seal keeps the file behind all of it.
        unsafe {
            buffer
                .as_mut_ptr()
                .copy_from_nonoverlapping(window.address.cast::<u8>().add(skipped), count)
        };
        self.window.set(Some(window));
        Ok(count)
    }

    fn write_at(&self, _: &[u8], _: u64) -> io::Result<usize> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        // SAFETY: the map is this window's alone, and no reference into it was ever handed out.
        let _ = unsafe { munmap(self.address, self.length) };
    }
}
