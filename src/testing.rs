//! Helpers that unit tests share.

use std::io;
use std::os::unix::fs::FileExt;

use proptest::test_runner::{Config, RngSeed};

use crate::model::{StoredRow, TestResult};

/// The configuration of a property test. It draws the same inputs on every run, unless `OJRUN_FUZZ`
/// asks for a number of new ones.
pub fn seeded(cases: u32) -> Config {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    match std::env::var("OJRUN_FUZZ").ok().and_then(|count| count.parse().ok()) {
        Some(cases) => Config { cases, ..config },
        None => Config { rng_seed: RngSeed::Fixed(1), ..config },
    }
}

/// A file in memory that yields at most `step` bytes a read, to test every buffer boundary.
pub struct Trickle {
    bytes: Vec<u8>,
    step: usize,
}

impl Trickle {
    pub fn new(bytes: impl AsRef<[u8]>, step: usize) -> Self {
        Self { bytes: bytes.as_ref().to_vec(), step }
    }
}

impl FileExt for Trickle {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let rest = self.bytes.get(offset as usize..).unwrap_or_default();
        let count = rest.len().min(buffer.len()).min(self.step);
        buffer[..count].copy_from_slice(&rest[..count]);
        Ok(count)
    }

    fn write_at(&self, _: &[u8], _: u64) -> io::Result<usize> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// An accepted result, to be changed as a test needs.
pub fn accepted_result() -> TestResult {
    let row = r#"{"problem":"p","solver":"s","case":"1","verdict":"AC","time_limit_ms":1000}"#;
    let row: StoredRow = serde_json::from_str(row).unwrap();
    TestResult { origin: None, ..row.into_result().unwrap() }
}
