//! The journal's format. Whatever a release has written here, later ones must read.
//!
//! After the header, each line is `CHECK SEAL ROW`: 8 and 32 hexadecimal digits, and a row of the JSON
//! report. `CHECK` starts the BLAKE3 hash of what follows it, so a torn line is no row.

use crate::batch::Seal;
use crate::model::Record;
use crate::report::stored::Row;

pub const HEADER: &[u8] = b"ojrun journal 1\n";
pub const ENDING: &str = "journal";

pub fn write(seal: Seal, record: &Record) -> Vec<u8> {
    let mut line = Vec::with_capacity(512);
    line.extend(format!("00000000 {seal:032x} ").bytes());
    // Writing to memory cannot fail.
    let _ = serde_json::to_writer(&mut line, &Row::from(record));
    let check = blake3::hash(&line[9..]).to_hex();
    line[..8].copy_from_slice(&check.as_bytes()[..8]);
    line.push(b'\n');
    line
}

/// The seal, and the row as yet unread.
pub fn split(line: &[u8]) -> Option<(Seal, &[u8])> {
    let (check, rest) = line.strip_suffix(b"\n")?.split_at_checked(9)?;
    let (seal, row) = rest
        .split_at_checked(33)
        .filter(|_| blake3::hash(rest).to_hex().as_bytes()[..8] == check[..8])?;
    Some((Seal::from_str_radix(str::from_utf8(&seal[..32]).ok()?, 16).ok()?, row))
}

pub fn record(row: &[u8]) -> Option<Record> {
    serde_json::from_slice::<Row>(row).ok()?.into_record().ok()
}
