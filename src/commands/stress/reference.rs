//! Decides whether the reference can be trusted to say what is right.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::harness::{Harness, Slot};
use super::search::StressSearch;
use crate::model::Diagnostic;
use crate::runner::{StoredCaseTest, Thoroughness};

/// A reference that has printed nothing yet gets this many more inputs, for this long.
const MORE_SEEDS: u64 = 50;
const MORE_TIME: Duration = Duration::from_secs(10);

/// The tests of a search's reference. Without a reference, all of them pass.
pub struct ReferenceTest<'a> {
    harness: &'a Harness<'a>,
    stored_cases: Option<StoredCaseTest<'a>>,
    /// Whether the command line names the reference.
    is_named: bool,
}

impl<'a> ReferenceTest<'a> {
    pub fn new(harness: &'a Harness<'a>, is_named: bool) -> Result<Self> {
        let test =
            harness.reference.map(|reference| StoredCaseTest::new(harness.context, reference));
        Ok(Self { harness, stored_cases: test.transpose()?, is_named })
    }

    /// Fails if the reference fails a stored case, unless the user named it.
    pub fn ensure_passes_stored_cases(&mut self, thoroughness: Thoroughness) -> Result<()> {
        if self.is_named && thoroughness != Thoroughness::Quick {
            return Ok(());
        }
        let failure = self.stored_cases.as_mut().and_then(|test| test.first_failure(thoroughness));
        if self.harness.context.is_cancelled() && !self.is_named {
            bail!("the test of the reference was interrupted");
        }
        let Some(result) = failure else { return Ok(()) };
        let text = format!(
            "the reference {} gets {} on case {}: {}",
            result.solver, result.verdict, result.case, result.message
        );
        if !self.is_named {
            bail!("{text}. Choose a reference with --reference; it is then used even if it fails");
        }
        self.harness.context.diagnostics.add(Diagnostic::warning(text));
        Ok(())
    }

    /// Whether the reference prints something for any input, so that a blank answer can be right.
    pub fn ever_prints(&self, search: &StressSearch, slot: &mut Slot) -> bool {
        if search.has_answers() || self.stored_cases.as_ref().is_some_and(|test| test.has_printed) {
            return true;
        }
        let started = Instant::now();
        let first = search.options.first_seed;
        for seed in first..first + MORE_SEEDS {
            if started.elapsed() > MORE_TIME {
                break;
            }
            let answer = slot
                .generate(&search.options.seeds.arguments(seed))
                .and_then(|()| slot.solve(self.harness.time_limits()))
                .and_then(|_| slot.answer());
            if matches!(answer, Ok(Some(answer)) if !answer.trim_ascii().is_empty()) {
                return true;
            }
        }
        false
    }
}
