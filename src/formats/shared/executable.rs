//! Recognises executables by their first bytes.

use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::text::read_up_to;

/// Whether a file is machine code or a script, and has an execute bit. On some disks all files do.
pub fn is_executable(path: &Path) -> bool {
    let has_mode = path.metadata().is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0);
    has_mode && (is_machine_code(path) || starts_with(path, &[b"#!"]))
}

pub fn is_machine_code(path: &Path) -> bool {
    starts_with(path, &[b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"!<arch>"])
}

fn starts_with(path: &Path, prefixes: &[&[u8]]) -> bool {
    // Opening a named pipe would wait for a writer.
    path.is_file()
        && File::open(path)
            .and_then(|file| read_up_to(file, 8))
            .is_ok_and(|head| prefixes.iter().any(|prefix| head.starts_with(prefix)))
}
