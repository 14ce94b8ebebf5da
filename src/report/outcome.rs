//! The word for how a solver did, and the sentence for how the run did.

use std::collections::HashSet;

use anstyle::Style;
use strum::IntoStaticStr;

use super::history;
use super::style::{BAD, GOOD, ODD, STRONG, paint};
use crate::analysis::{SolverOutcome, SolverSummary};
use crate::model::{Change, Report, TestResult, Verdict};
use crate::text::counted;

/// A solver's outcome once the findings count too. The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr)]
pub enum ShownOutcome {
    #[strum(serialize = "FAILED")]
    Failed,
    #[strum(serialize = "NOT CAUGHT")]
    NotCaught,
    /// Its verdicts are as expected, but it is slower or worse in another way than it was.
    #[strum(serialize = "REGRESSED")]
    Regressed,
    #[strum(serialize = "incomplete")]
    Incomplete,
    #[strum(serialize = "known failure")]
    Known,
    #[strum(serialize = "ok")]
    AsExpected,
}

impl ShownOutcome {
    pub fn word(self) -> &'static str {
        self.into()
    }

    pub fn style(self) -> Style {
        match self {
            Self::Failed | Self::NotCaught | Self::Regressed => BAD.bold(),
            Self::Incomplete | Self::Known => ODD,
            Self::AsExpected => GOOD,
        }
    }
}

pub fn painted(outcome: ShownOutcome) -> String {
    paint(outcome.style(), outcome.word())
}

/// The solvers that a finding fails, each with its problem.
pub struct Regressed<'a>(HashSet<(&'a str, &'a str)>);

impl<'a> Regressed<'a> {
    pub fn of(report: &'a Report) -> Self {
        Self(report.regressions().map(|finding| (&*finding.problem, &*finding.solver)).collect())
    }

    pub fn outcome(&self, summary: &SolverSummary) -> ShownOutcome {
        let TestResult { problem, solver, .. } = summary.first();
        match summary.outcome() {
            SolverOutcome::Failed => ShownOutcome::Failed,
            SolverOutcome::UnexpectedPass => ShownOutcome::NotCaught,
            _ if self.0.contains(&(problem, solver)) => ShownOutcome::Regressed,
            SolverOutcome::Undecided => ShownOutcome::Incomplete,
            SolverOutcome::Known => ShownOutcome::Known,
            SolverOutcome::AsExpected => ShownOutcome::AsExpected,
        }
    }

    pub fn is_ok(&self, summary: &SolverSummary) -> bool {
        self.outcome(summary) == ShownOutcome::AsExpected
    }
}

/// The line that ends a command.
pub fn closing_line(report: &Report, effort: &str, written: &[String]) -> String {
    let files =
        if written.is_empty() { String::new() } else { format!("; see {}", written.join(", ")) };
    format!("{} {effort}{files}\n", conclusion(report))
}

/// How the run did, in one sentence. It counts the cases of a single solver, and otherwise solvers.
pub fn conclusion(report: &Report) -> String {
    let solvers = report.results.parts().len();
    if !report.history.is_empty() {
        return paint(STRONG, history::conclusion(&report.history));
    }
    let only = SolverSummary::all(&report.results).next().filter(|_| solvers == 1);
    let (mut text, mut style) = match only {
        Some(only) if only.shortfall().is_none() && !has_expected_failure(&only) => of_cases(&only),
        _ => of_solvers(report),
    };
    let regressions = report.regressions().count();
    if style != BAD && regressions > 0 {
        let failed = report.regressions().map(|finding| (&finding.problem, &finding.solver));
        let failed = HashSet::<_>::from_iter(failed);
        let first = report.results.parts().first().map(|part| (&part.problem, &part.solver));
        text += &match (failed.len(), is_gate(report)) {
            (1, true) if solvers == 1 && first.is_some_and(|first| failed.contains(&first)) => {
                format!(", but {} got worse", report.results.parts()[0].solver)
            }
            (count, true) if solvers == 1 => {
                format!(", but {} got worse", counted(count, "solver"))
            }
            (count, true) => format!(", but {count} got worse"),
            (_, false) => format!(", but {} failed", counted(regressions, "check")),
        };
        style = BAD;
    } else if style != BAD && !report.incomplete.is_empty() {
        text += ", but the run is incomplete";
        style = ODD;
    }
    paint(style.bold(), text + ".")
}

pub fn is_gate(report: &Report) -> bool {
    SolverSummary::all(&report.results)
        .any(|summary| summary.results.iter().any(|result| result.change.is_some()))
}

fn has_expected_failure(summary: &SolverSummary) -> bool {
    let is_expected = |result: &TestResult| !result.expected.is_violated_by(result.verdict);
    summary.must_fail()
        || summary.results.iter().any(|result| result.verdict.is_failure() && is_expected(result))
}

fn of_cases(summary: &SolverSummary) -> (String, Style) {
    let count = |is_counted: fn(&TestResult) -> bool| {
        summary.results.iter().filter(|result| is_counted(result)).count()
    };
    let all = summary.results.len();
    if count(|result| result.verdict == Verdict::CompileError && result.is_unexpected()) == all {
        return (format!("{} does not compile", summary.first().solver), BAD);
    }
    let passed = count(|result| result.verdict == Verdict::Accepted);
    let failed = count(TestResult::is_unexpected);
    let known = count(|result| result.change == Some(Change::KnownFailure));
    let unchecked = count(|result| result.verdict == Verdict::Unchecked);
    let mut text = format!("{passed} of {all} passed");
    for (count, words) in [
        (failed, "failed"),
        (known, "failed as before"),
        (unchecked, "had no answer"),
        (count(|result| !result.verdict.is_decided()) - unchecked, "not judged"),
    ] {
        if count > 0 {
            text += &format!(", {count} {words}");
        }
    }
    let style = match (failed, all - passed) {
        (0, 0) => GOOD,
        (0, _) => ODD,
        _ => BAD,
    };
    (text, style)
}

fn of_solvers(report: &Report) -> (String, Style) {
    let regressed = Regressed::of(report);
    let mut worse = 0;
    let mut outcomes = Vec::new();
    let mut has_expected_failures = false;
    for summary in SolverSummary::all(&report.results) {
        outcomes.push(summary.outcome());
        if regressed.outcome(&summary) == ShownOutcome::Regressed {
            worse += 1;
        }
        has_expected_failures |= has_expected_failure(&summary);
    }
    let count = |wanted| outcomes.iter().filter(|&&outcome| outcome == wanted).count();
    let solvers = counted(outcomes.len(), "solver");
    let (passed, did_not_pass) = if has_expected_failures {
        ("did as expected", "did not do as expected")
    } else {
        ("passed", "failed")
    };
    let failed = outcomes.iter().filter(|outcome| outcome.is_failure()).count();
    if failed > 0 {
        let mut text = format!("{failed} of {solvers} {did_not_pass}");
        if worse > 0 {
            let how = if is_gate(report) { "got worse" } else { "failed a check" };
            text += &format!(", and {worse} more {how}");
        }
        return (text, BAD);
    }
    let good = count(SolverOutcome::AsExpected);
    let mut text = format!("{good} of {solvers} {passed}");
    for (outcome, words) in
        [(SolverOutcome::Known, "failed as before"), (SolverOutcome::Undecided, "not fully judged")]
    {
        if count(outcome) > 0 {
            text += &format!(", {} {words}", count(outcome));
        }
    }
    (text, if good == outcomes.len() { GOOD } else { ODD })
}
