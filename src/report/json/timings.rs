//! The JSON report's key `timings`.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::model::{CaseTiming, Timing, parse_code};
use crate::text::escape;

/// More seconds or instructions than any solver takes.
const LARGEST_COST: f64 = 1e18;

#[derive(Serialize, Deserialize)]
pub struct StoredTiming {
    problem: String,
    solver: String,
    total: f64,
    memory_bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    growth: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    against_previous: Option<String>,
    cases: Vec<StoredCase>,
}

#[derive(Serialize, Deserialize)]
struct StoredCase {
    case: String,
    cost: f64,
}

impl StoredTiming {
    pub fn new(timing: Timing) -> Self {
        let Timing { problem, solver, total, memory_bytes, growth, against_previous, cases } =
            timing;
        let against_previous = against_previous.map(|conclusion| conclusion.code().into());
        let cases = cases.into_iter().map(|CaseTiming { case, cost }| StoredCase { case, cost });
        Self {
            problem,
            solver,
            total,
            memory_bytes,
            growth,
            against_previous,
            cases: cases.collect(),
        }
    }

    pub fn into_timing(self) -> Result<Timing> {
        let mut cases = Vec::new();
        for StoredCase { case, cost } in self.cases {
            cases.push(CaseTiming { case: escape(case), cost: checked(cost)? });
        }
        Ok(Timing {
            problem: escape(self.problem),
            solver: escape(self.solver),
            total: checked(self.total)?,
            memory_bytes: self.memory_bytes,
            growth: self.growth,
            against_previous: self.against_previous.as_deref().map(parse_code).transpose()?,
            cases,
        })
    }
}

fn checked(cost: f64) -> Result<f64> {
    ensure!((0.0..=LARGEST_COST).contains(&cost), "{cost:e} is neither a time nor a count");
    Ok(cost)
}
