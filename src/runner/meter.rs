//! Measures test runs by CPU time or by instructions.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::build::find_program;
use crate::exec::{Counter, Profile};
use crate::judge::{self, TestPrograms, Worker};
use crate::model::{Metric, TestResult, TestRun};

/// A count that has been the same this often is not taken again.
const EQUAL_COUNTS: usize = 3;
const INSTALL_VALGRIND: &str = "install Valgrind, as with `apt install valgrind`";

/// The tools that `--metric` and `--profile` need.
#[derive(Clone, Default)]
pub struct Meter {
    counter: Option<Counter>,
    profiler: Option<Counter>,
}

/// The instruction counts of one timing so far, by the numbers of the solver and of the case.
#[derive(Default)]
pub struct Counts(HashMap<(usize, usize), Vec<u64>>);

impl Meter {
    pub fn new(metric: Metric, profiles: bool) -> Result<Self> {
        let mut meter = Self::default();
        if metric == Metric::Instructions {
            let counter =
                Counter::hardware().or_else(|| Some(Counter::valgrind(&valgrind()?, false)));
            meter.counter = Some(counter.with_context(|| {
                format!(
                    "this machine has no instruction counter that ojrun may use; {INSTALL_VALGRIND}"
                )
            })?);
        }
        if profiles {
            let program = valgrind()
                .with_context(|| format!("--profile needs Valgrind; {INSTALL_VALGRIND}"))?;
            meter.profiler = Some(Counter::valgrind(&program, metric == Metric::Cpu));
        }
        Ok(meter)
    }

    pub fn metric(&self) -> Metric {
        if self.counter.is_some() { Metric::Instructions } else { Metric::Cpu }
    }

    /// What counts the instructions, in words.
    pub fn counter_name(&self) -> Option<&'static str> {
        Some(match self.counter.as_ref()? {
            Counter::Hardware => "the processor's counter",
            Counter::Valgrind(_) => "Valgrind",
        })
    }

    pub fn profiles(&self) -> bool {
        self.profiler.is_some()
    }

    /// Adds the instructions to the result of a normal run, if they are wanted and the run finished.
    /// `earlier` has the counts of the same test so far.
    pub fn add_count(
        &self,
        worker: &mut Worker,
        test: TestRun,
        programs: TestPrograms,
        result: &mut TestResult,
        earlier: &mut Vec<u64>,
    ) -> Result<()> {
        if !result.has_finished() {
            return Ok(());
        }
        let (Some(counter), Some(usage)) = (&self.counter, &mut result.usage) else {
            return Ok(());
        };
        let is_exact =
            earlier.len() >= EQUAL_COUNTS && earlier.iter().all(|count| *count == earlier[0]);
        if !is_exact {
            earlier.push(judge::count(worker, test, programs, counter)?.0);
        }
        usage.instructions = earlier.last().copied();
        Ok(())
    }

    /// The cost of each of the solver's functions on this case. It is empty without `--profile`.
    pub fn profile(
        &self,
        worker: &mut Worker,
        test: TestRun,
        programs: TestPrograms,
    ) -> Result<Profile> {
        match &self.profiler {
            Some(profiler) => Ok(judge::count(worker, test, programs, profiler)?.1),
            None => Ok(Profile::new()),
        }
    }
}

impl Counts {
    pub fn of(&mut self, solver: usize, case: usize) -> &mut Vec<u64> {
        self.0.entry((solver, case)).or_default()
    }
}

fn valgrind() -> Option<PathBuf> {
    find_program("valgrind", Path::new("/"))
}
