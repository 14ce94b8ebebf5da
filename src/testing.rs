//! Helpers that unit tests share.

use std::io;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use proptest::test_runner::{Config, RngSeed};

use crate::model::{Coverage, Results, SkipCause, StoredRow, TestResult, Usage, Verdict};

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

/// One problem's results, from lines such as `slow TLE: AC/20 TLE/1010 SKIP`. Those are a solver, its
/// expectation, and its verdict on each case with the milliseconds. The time limit is 1 s.
pub fn results_of(table: &str) -> Results {
    let mut results = Vec::new();
    for line in table.lines() {
        let (head, cells) = line.split_once(':').unwrap();
        let (solver, expected) = head.trim().split_once(' ').unwrap();
        for (cell, case) in cells.split_whitespace().zip(1..) {
            let (verdict, ms) = cell.split_once('/').unwrap_or((cell, "1"));
            let verdict: Verdict = verdict.parse().unwrap();
            let usage = Usage {
                cpu: Duration::from_millis(ms.parse().unwrap()),
                exit: if verdict == Verdict::TimeLimit { "SIGKILL" } else { "0" }.into(),
                ..Usage::default()
            };
            let is_skipped = verdict == Verdict::Skipped;
            results.push(TestResult {
                solver: solver.into(),
                case: format!("{case}"),
                verdict,
                coverage: Coverage::All,
                expected: expected.parse().unwrap(),
                usage: (!is_skipped).then_some(usage),
                skip_cause: is_skipped.then_some(SkipCause::EarlierFailure),
                ..accepted_result()
            });
        }
    }
    results.into_iter().collect()
}
