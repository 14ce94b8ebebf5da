//! Makes a failing input smaller while keeping it valid.
//!
//! Nobody describes the input format, so it is inferred from samples of the same generator. Take
//! the samples `3\n2 5 9` and `2\n4 7`. `infer` finds the layout "a number, then a list of that
//! length", and `format` adds what is true of all the values, such as "the list is sorted". For the
//! first input, `cut` then proposes `2\n2 5`, with the count adjusted, and `simplify` proposes
//! `3\n2 3 4`. A candidate that breaks the format is never run, so a proposal need not be valid.

mod arguments;
mod cut;
mod field_type;
mod format;
mod graph;
mod infer;
mod infer_line;
mod input;
mod invariant;
mod layout;
mod parser;
mod remove;
mod simplify;
mod tester;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

pub use arguments::shrink_arguments;
use cut::Cut;
use format::InputFormat;
use input::{EditedInput, ParsedInput};
use simplify::Simplification;
pub use tester::CandidateTester;

/// The smallest failing input that was found. It does not depend on the tester's width.
///
/// `None` if the input's counts were not understood and no validator would reject a wrong one.
pub fn shrink(
    input: &str,
    samples: &[String],
    has_validator: bool,
    tester: &mut dyn CandidateTester,
) -> Option<String> {
    let mut inputs = vec![input];
    inputs.extend(samples.iter().map(String::as_str));
    let format = &InputFormat::learn(&inputs, has_validator);
    if format.layout.has_unknown_count && !has_validator {
        return None;
    }
    let mut shrinker = Shrinker { format, tester, best: input.into(), tried: HashSet::new() };
    let apply_cut = |cut: &Cut, input: &ParsedInput| cut.apply(format, input);
    // Each edit leaves fewer tokens or letters, or as many and simpler ones, so this loop ends.
    while shrinker.try_edits(cut::cuts, apply_cut)
        || shrinker.try_edits(cut::compensated_cuts, apply_cut)
        || shrinker.try_edits(simplify::simplifications, Simplification::apply)
    {}
    Some(shrinker.best)
}

struct Shrinker<'a> {
    format: &'a InputFormat,
    tester: &'a mut dyn CandidateTester,
    best: String,
    /// The hashes of the candidates that need not be tried again.
    tried: HashSet<blake3::Hash>,
}

impl Shrinker<'_> {
    /// Goes through the proposed edits once, and returns whether any of them improved `best`.
    fn try_edits<E>(
        &mut self,
        propose: fn(&InputFormat, &ParsedInput) -> Vec<E>,
        apply: impl Fn(&E, &ParsedInput) -> Option<String>,
    ) -> bool {
        let mut first_edit = 0;
        let mut has_improved = false;
        loop {
            let best = self.best.clone();
            let Some(input) = ParsedInput::parse(&self.format.layout, &best) else { break };
            self.tried.insert(hash(&EditedInput::new(&input).finish()));
            let edits = propose(self.format, &input);
            let candidates = (first_edit..edits.len()).map(|at| (at, apply(&edits[at], &input)));
            let Some((edit, better)) = self.first_failing(candidates) else { break };
            self.best = better;
            // The same edit often works again on what is left.
            first_edit = edit;
            has_improved = true;
        }
        has_improved
    }

    /// The first new, well-formed candidate that still fails, with the number of its edit.
    fn first_failing(
        &mut self,
        mut candidates: impl Iterator<Item = (usize, Option<String>)>,
    ) -> Option<(usize, String)> {
        loop {
            let mut edits = Vec::new();
            let mut batch = Vec::new();
            while batch.len() < self.tester.width() && !self.tester.is_out_of_time() {
                let Some((edit, candidate)) = candidates.next() else { break };
                let Some(candidate) = candidate else { continue };
                if self.tried.insert(hash(&candidate)) && self.format.allows(&candidate) {
                    edits.push(edit);
                    batch.push(candidate);
                }
            }
            if batch.is_empty() {
                return None;
            }
            if let Some(first) = self.tester.first_failing(&batch) {
                // A tester with fewer cores would not have reached these.
                for later in &batch[first + 1..] {
                    self.tried.remove(&hash(later));
                }
                return Some((edits[first], batch.swap_remove(first)));
            }
        }
    }
}

fn hash(candidate: &str) -> blake3::Hash {
    blake3::hash(candidate.as_bytes())
}
