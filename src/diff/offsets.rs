//! What a scan of an answer and an output finds.

pub enum ScanResult {
    Same { note: Option<String> },
    Different(Offsets),
}

/// Offsets into the answer and the output.
#[derive(Clone, Copy)]
pub struct Offsets {
    pub answer: u64,
    pub output: u64,
}
