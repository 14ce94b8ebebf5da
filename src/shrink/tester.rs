//! How a shrinker learns whether a candidate fails.

/// Runs the programs on candidate inputs.
pub trait CandidateTester {
    /// The number of candidates that it can run at once.
    fn width(&self) -> usize;
    /// The position of the first candidate that fails as the original input does.
    fn first_failing(&mut self, candidates: &[String]) -> Option<usize>;
    fn is_out_of_time(&self) -> bool;
}
