//! Reads a string that Python has pickled, compressed with zlib and encoded as base64.
//!
//! A pickle is a program, and none of it is run: only the string that it starts with is read.

use std::io::{self, Read};

use anyhow::{Context, Result, bail, ensure};
use base64::engine::general_purpose::STANDARD;
use base64::read::DecoderReader;
use flate2::read::ZlibDecoder;

use crate::fs::too_large;
use crate::limits::PACKED_CASES_BYTES;

/// The opcodes that a pickled string can start with.
const PROTO: u8 = 0x80;
const FRAME: u8 = 0x95;
const SHORT_BINUNICODE: u8 = 0x8c;
const BINUNICODE: u8 = b'X';
const BINUNICODE8: u8 = 0x8d;

/// The string's bytes. Reading them to the end also verifies the checksum.
pub fn unpack(text: &str) -> Result<impl Read> {
    let mut pickle = ZlibDecoder::new(DecoderReader::new(text.trim().as_bytes(), &STANDARD));
    let mut read_number = |bytes: usize| {
        let mut number = [0; 8];
        let read = pickle.read_exact(&mut number[..bytes]);
        read.map(|()| u64::from_le_bytes(number)).context("it is not JSON, nor base64 of zlib")
    };
    let length = loop {
        match read_number(1)? as u8 {
            PROTO => read_number(1)?,
            FRAME => read_number(8)?,
            SHORT_BINUNICODE => break read_number(1)?,
            BINUNICODE => break read_number(4)?,
            BINUNICODE8 => break read_number(8)?,
            _ => bail!("it is not a pickled string, and no other pickle is read"),
        };
    };
    ensure!(length <= PACKED_CASES_BYTES, too_large(PACKED_CASES_BYTES));
    Ok(PickledString(pickle.take(length)))
}

struct PickledString<R>(io::Take<R>);

impl<R: Read> Read for PickledString<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.limit() == 0 {
            // Only a few opcodes and the checksum are left.
            io::copy(&mut self.0.get_mut().take(64), &mut io::sink())?;
        }
        self.0.read(buffer)
    }
}
