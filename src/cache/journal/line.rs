//! The journal's format. Every later release must be able to read it.
//!
//! After the header, each line is `CHECK TEST ROW`: 8 and 32 hexadecimal digits, and a row of the JSON
//! report with the added key `input_sets`. `TEST` is the fingerprint of the test. `CHECK` starts the
//! BLAKE3 hash of what follows it, so a damaged line is ignored.

use serde::{Deserialize, Serialize};

use crate::cache::Fingerprint;
use crate::model::StoredRow;
use crate::model::TestResult;

pub const HEADER: &[u8] = b"ojrun journal 1\n";
pub const EXTENSION: &str = "journal";

/// A result from an earlier run.
pub struct StoredResult {
    pub result: TestResult,
    /// The keys of the stored sets of files that it used.
    pub input_sets: Vec<Fingerprint>,
}

#[derive(Serialize, Deserialize)]
struct Body {
    #[serde(flatten)]
    row: StoredRow,
    #[serde(default)]
    input_sets: Vec<String>,
}

pub fn write(test: Fingerprint, result: &TestResult, input_sets: &[Fingerprint]) -> Vec<u8> {
    let mut line = Vec::with_capacity(512);
    line.extend(format!("00000000 {test} ").bytes());
    let input_sets = input_sets.iter().map(Fingerprint::to_string).collect();
    // Writing to memory cannot fail.
    let _ = serde_json::to_writer(&mut line, &Body { row: result.into(), input_sets });
    let check = blake3::hash(&line[9..]).to_hex();
    line[..8].copy_from_slice(&check.as_bytes()[..8]);
    line.push(b'\n');
    line
}

/// Splits an undamaged line into the test's fingerprint and the JSON.
pub fn split(line: &[u8]) -> Option<(Fingerprint, &[u8])> {
    let (check, rest) = line.strip_suffix(b"\n")?.split_at_checked(9)?;
    if blake3::hash(rest).to_hex().as_bytes()[..8] != check[..8] {
        return None;
    }
    let (test, body) = rest.split_at_checked(33)?;
    Some((Fingerprint::parse(str::from_utf8(&test[..32]).ok()?)?, body))
}

pub fn result(body: &[u8]) -> Option<StoredResult> {
    let Body { row, input_sets } = serde_json::from_slice(body).ok()?;
    let input_sets = input_sets.iter().map(|key| Fingerprint::parse(key)).collect::<Option<_>>()?;
    Some(StoredResult { result: row.into_result().ok()?, input_sets })
}
