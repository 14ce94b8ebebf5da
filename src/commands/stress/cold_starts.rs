//! Chooses the tries in which a solver starts cold.
//!
//! Warm runs share a seed for hashing strings, which could hide a solver's reliance on the order of a set.

use crate::fs::read_text;
use crate::function::support_for;
use crate::model::{Program, Solver};

/// One worker's tries of one solver. The first ones are cold, and then one in every period.
#[derive(Clone)]
pub struct ColdStarts {
    first: u64,
    period: u64,
    tries: u64,
}

impl ColdStarts {
    pub fn of(solver: &Solver) -> Self {
        let (first, period) = if uses_sets(&solver.program) { (24, 16) } else { (3, 64) };
        Self { first, period, tries: 0 }
    }

    pub fn is_next_cold(&mut self) -> bool {
        let earlier = self.tries;
        self.tries += 1;
        earlier < self.first || earlier.is_multiple_of(self.period)
    }
}

fn uses_sets(program: &Program) -> bool {
    let Program::Source(source) = program else { return false };
    let Some(python) = support_for(&source.language).filter(|own| own.id == "python") else {
        return false;
    };
    python.outline(&read_text(&source.entry).unwrap_or_default()).uses_sets
}
