//! Makes a failing input smaller, knowing its format only from others of its generator.
//!
//! `infer` finds the samples' layout, and `shape` what holds of their values. `cut` and `simplify`
//! propose candidates. Only those that have the shape are tried, so a proposal may be careless.

mod cut;
mod facts;
mod graph;
mod infer;
mod kinds;
mod layout;
mod lines;
mod reader;
mod shape;
mod sheet;
mod simplify;
mod surgery;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use shape::Shape;
use sheet::{Draft, Sheet};

/// Tries candidates on the programs.
pub trait Oracle {
    /// How many it tries at once.
    fn width(&self) -> usize;
    /// The first that fails as the original does.
    fn first_failing(&mut self, candidates: &[String]) -> Option<usize>;
    fn is_out_of_time(&self) -> bool;
}

struct Shrinker<'a> {
    shape: &'a Shape,
    oracle: &'a mut dyn Oracle,
    best: String,
    /// The hashes of the candidates that are of no further use.
    tried: HashSet<blake3::Hash>,
}

/// The smallest input that was found, which does not depend on the oracle's width.
///
/// `None` where the counts in it were not made out, and no validator would tell a broken one.
pub fn shrink(
    input: &str,
    samples: &[String],
    is_validated: bool,
    oracle: &mut dyn Oracle,
) -> Option<String> {
    let all = Vec::from_iter([input].into_iter().chain(samples.iter().map(String::as_str)));
    let shape = Shape::learn(&all, is_validated);
    if shape.layout.is_doubtful && !is_validated {
        return None;
    }
    let mut shrinker =
        Shrinker { shape: &shape, oracle, best: input.into(), tried: HashSet::new() };
    let cut = |cut: &cut::Cut, sheet: &Sheet| cut.apply(&shape, sheet);
    // Each step leaves fewer tokens or letters, or as many and plainer ones, so this ends.
    while shrinker.pass(cut::cuts, cut)
        || shrinker.pass(cut::trades, cut)
        || shrinker.pass(simplify::changes, simplify::Change::apply)
    {}
    Some(shrinker.best)
}

impl Shrinker<'_> {
    /// Goes through the moves once, and returns whether any of them worked.
    fn pass<M>(
        &mut self,
        moves_of: fn(&Shape, &Sheet) -> Vec<M>,
        apply: impl Fn(&M, &Sheet) -> Option<String>,
    ) -> bool {
        let (mut next, mut has_worked) = (0, false);
        loop {
            let current = self.best.clone();
            let Some(sheet) = Sheet::read(&self.shape.layout, &current) else { return has_worked };
            self.tried.insert(blake3::hash(Draft::new(&sheet).finish().as_bytes()));
            let moves = moves_of(self.shape, &sheet);
            let candidates =
                moves.iter().enumerate().skip(next).map(|(at, it)| (at, apply(it, &sheet)));
            let Some((at, better)) = self.first_failing(candidates) else { return has_worked };
            // The same move is often good again, on what is left.
            (self.best, next, has_worked) = (better, at, true);
        }
    }

    fn first_failing(
        &mut self,
        mut candidates: impl Iterator<Item = (usize, Option<String>)>,
    ) -> Option<(usize, String)> {
        loop {
            let (mut places, mut batch) = (Vec::new(), Vec::new());
            while batch.len() < self.oracle.width() && !self.oracle.is_out_of_time() {
                let Some((at, candidate)) = candidates.next() else { break };
                let is_new = |it: &String| self.tried.insert(blake3::hash(it.as_bytes()));
                if let Some(candidate) = candidate.filter(is_new).filter(|it| self.shape.allows(it))
                {
                    places.push(at);
                    batch.push(candidate);
                }
            }
            if batch.is_empty() {
                return None;
            }
            if let Some(first) = self.oracle.first_failing(&batch) {
                // A narrower oracle would not have got to these.
                batch[first + 1..]
                    .iter()
                    .for_each(|it| _ = self.tried.remove(&blake3::hash(it.as_bytes())));
                return Some((places[first], batch.swap_remove(first)));
            }
        }
    }
}
