//! Recognises executables by their first bytes.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::text::read_up_to;

/// Whether it is machine code or a script. The mode alone says little: on some disks all files have it.
pub fn is_executable(path: &Path) -> bool {
    let has_mode =
        fs::metadata(path).is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
    has_mode && (is_machine_code(path) || starts_with(path, &[b"#!"]))
}

pub fn is_machine_code(path: &Path) -> bool {
    starts_with(path, &[b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"!<arch>"])
}

fn starts_with(path: &Path, marks: &[&[u8]]) -> bool {
    // Opening a named pipe would wait for a writer.
    let head = path.is_file().then(|| read_up_to(File::open(path).ok()?, 8).ok()).flatten();
    head.is_some_and(|head| marks.iter().any(|mark| head.starts_with(mark)))
}
