//! Reads a script's `#!` line.

use std::fs::File;
use std::io;
use std::path::Path;

use crate::fs::open_regular;
use crate::text::{into_string, read_up_to};

/// The first line after its `#!`, or nothing. These are raw bytes, as the kernel reads them.
pub fn shebang_line(script: File) -> io::Result<Vec<u8>> {
    let head = read_up_to(script, 256)?;
    let rest = head.strip_prefix(b"#!").unwrap_or_default();
    Ok(rest.split(|&byte| byte == b'\n').next().unwrap_or_default().trim_ascii().into())
}

/// The name of a script's interpreter: `python3` for `#!/usr/bin/env python3`.
pub fn interpreter(script: &Path) -> Option<String> {
    let line = into_string(open_regular(script, u64::MAX).and_then(shebang_line).ok()?);
    let mut names = line.split_whitespace().filter_map(|word| word.rsplit('/').next());
    names.find(|&name| name != "env" && !name.starts_with('-')).map(String::from)
}
