//! The two files to compare, and whether they are decoded first.

use std::io::{self, Read};
use std::os::unix::fs::FileExt;

use crate::text::{Bom, ReadFrom, clean_text, unix_lines};

#[derive(Clone, Copy)]
pub struct FilePair<'a> {
    pub answer: &'a dyn FileExt,
    pub output: &'a dyn FileExt,
    /// The longer one's length, so that tiny cases get tiny buffers.
    pub length: u64,
    /// The BOM that the answer starts with.
    pub bom: Option<Bom>,
}

impl<'a> FilePair<'a> {
    /// The bytes of the answer and the output, unchanged.
    pub(super) fn open_raw(self) -> [Box<dyn Read + 'a>; 2] {
        [self.answer, self.output].map(|file| Box::new(ReadFrom::new(file, 0)) as _)
    }

    /// The answer and the output as UTF-8 with Unix line ends.
    pub(super) fn open_decoded(self) -> io::Result<[Box<dyn Read + 'a>; 2]> {
        // A BOM in the output is a difference, unless the answer has the same one.
        let shares_bom = self.bom.is_some() && Bom::of(self.output)? == self.bom;
        let output: Box<dyn Read> = if shares_bom {
            Box::new(clean_text(self.output))
        } else {
            Box::new(unix_lines(ReadFrom::new(self.output, 0)))
        };
        Ok([Box::new(clean_text(self.answer)), output])
    }
}
