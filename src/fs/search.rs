//! Searches files for bytes.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use memchr::memmem;
use walkdir::WalkDir;

/// Whether a file, or any file under a folder, contains these bytes.
pub fn contains_bytes(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    for entry in WalkDir::new(path) {
        let entry = entry?;
        if !entry.file_type().is_file() {
            continue;
        }
        let mut file = File::open(entry.path())?;
        let mut window = Vec::new();
        while file.by_ref().take(1 << 20).read_to_end(&mut window)? > 0 {
            if memmem::find(&window, bytes).is_some() {
                return Ok(true);
            }
            window.drain(..window.len().saturating_sub(bytes.len()));
        }
    }
    Ok(false)
}
