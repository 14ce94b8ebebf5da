//! One solver on one case, with the limits that apply.

use std::time::Duration;

use super::{Case, Comparison, LanguageFactors, Problem, Solver, TestKey};

/// One solver on one case. Judging it gives one `TestResult`.
#[derive(Clone, Copy)]
pub struct TestRun<'a> {
    pub problem: &'a Problem,
    pub solver: &'a Solver,
    pub case: &'a Case,
    pub limits: TestLimits,
}

/// The limits that a solver is judged by.
#[derive(Clone, Copy, Debug)]
pub struct TestLimits {
    pub time: Duration,
    /// How many times the time limit the solver may keep running, to show how slow it is.
    pub overrun: Option<f64>,
    pub memory: u64,
    /// The output limit. Without one, it depends on the answer's size.
    pub output: Option<u64>,
}

impl<'a> TestRun<'a> {
    /// A test run with the solver's own limits, or else the case's, or else the problem's.
    pub fn new(problem: &'a Problem, solver: &'a Solver, case: &'a Case) -> Self {
        let mut limits = TestLimits {
            time: case.settings.time_limit.unwrap_or(problem.settings.time_limit),
            overrun: problem.settings.overrun,
            memory: case.settings.memory_limit.unwrap_or(problem.settings.memory_limit),
            output: problem.settings.output_limit,
        };
        let factor_in = |factors: &Option<LanguageFactors>| factors.as_ref()?.of(&solver.program);
        if let Some(factor) = factor_in(&case.settings.time_factors) {
            limits.time = limits.time.mul_f64(factor);
        }
        if let Some(factor) = factor_in(&case.settings.memory_factors) {
            limits.memory = (limits.memory as f64 * factor) as u64;
        }
        if let Some(rules) = solver.test_rules {
            limits.time = rules.time_limit.unwrap_or(limits.time);
            limits.memory = rules.memory_limit.unwrap_or(limits.memory);
        }
        Self { problem, solver, case, limits }
    }

    pub fn with_time_limit(self, time: Duration) -> Self {
        Self { limits: TestLimits { time, ..self.limits }, ..self }
    }

    pub fn time_limit(&self) -> Duration {
        self.limits.time
    }

    pub fn comparison(&self) -> Comparison {
        let settings = &self.problem.settings;
        let is_function = self.solver.program.call().is_some();
        let of_problem =
            if is_function { settings.function_comparison } else { settings.comparison };
        let comparison = self.case.settings.comparison.unwrap_or(of_problem);
        let own_tolerance = self.solver.test_rules.and_then(|rules| rules.tolerance);
        Comparison { tolerance: own_tolerance.or(comparison.tolerance), ..comparison }
    }

    pub fn key(&self) -> TestKey<&'a str> {
        TestKey { problem: &self.problem.name, solver: &self.solver.name, case: &self.case.name }
    }
}
