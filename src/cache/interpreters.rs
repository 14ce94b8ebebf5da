//! Finds the interpreters that scripts used. The kernel opens them without a system call to observe.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

use super::memo::{Memo, memoized};
use crate::exec::{FileUse, Operation};
use crate::fs::{Stamp, open_without_waiting};
use crate::language::shebang_line;

/// The kernel follows no more `#!` lines than this.
const MOST_LEVELS: usize = 5;

#[derive(Default)]
pub struct Interpreters(Memo<Option<OsString>>);

impl Interpreters {
    /// Adds the interpreter of each executed script, and that one's interpreter in turn.
    pub fn add_to(&self, files: &mut Vec<FileUse>) {
        for mut index in 0..files.len() {
            for _ in 0..MOST_LEVELS {
                let Some(path) = self.of(&files[index]) else { break };
                index = files.len();
                files.push(FileUse {
                    stamp: Stamp::of(&path),
                    path,
                    operation: Operation::Execute,
                });
            }
        }
    }

    fn of(&self, script: &FileUse) -> Option<OsString> {
        let stamp = script.stamp?;
        if script.operation != Operation::Execute || !stamp.is_file() {
            return None;
        }
        let path = script.path.as_ref();
        let read = || {
            let line = shebang_line(open_without_waiting(path)?)?;
            let first_word = line.split(u8::is_ascii_whitespace).find(|word| !word.is_empty());
            Ok(first_word.map(|word| OsString::from_vec(word.into())))
        };
        memoized(&self.0, path, stamp, read).ok()?
    }
}
