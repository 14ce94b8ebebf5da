//! The kinds of job that make a report. Each has its own question, which the page answers first.

mod catches;
mod class;
mod comparison;
mod evaluation;
mod gate;
mod history;
mod overview;
mod run;
mod scores;

use super::block::Block;
use super::findings;
use super::problem::ProblemReport;
use super::tone::{Badge, Tone};
use crate::analysis::pass_at_k::Evaluation;
use crate::analysis::{Allowed, Status};
use crate::model::{ClassSheet, Report};
use crate::report::outcome::is_gate;
use crate::text::counted;

pub enum Job<'a> {
    Run,
    Gate,
    Comparison,
    History,
    Class(&'a ClassSheet),
    Evaluation(Evaluation),
}

impl<'a> Job<'a> {
    pub fn of(report: &'a Report) -> Self {
        if let Some(sheet) = &report.class {
            Self::Class(sheet)
        } else if !report.history.is_empty() {
            Self::History
        } else if let Some(evaluation) = Evaluation::of(&report.results) {
            Self::Evaluation(evaluation)
        } else if is_gate(report) {
            Self::Gate
        } else if !report.ratios.is_empty() {
            Self::Comparison
        } else {
            Self::Run
        }
    }

    /// The words before the problem's name in the page's title.
    pub fn title(&self) -> &'static str {
        match self {
            Self::Run => "Run of",
            Self::Gate => "Regression gate on",
            Self::Comparison => "Comparison on",
            Self::History => "History of",
            Self::Class(_) => "Grades for",
            Self::Evaluation(_) => "Evaluation on",
        }
    }

    pub fn solver_noun(&self) -> &'static str {
        match self {
            Self::Run | Self::Gate | Self::Comparison => "solver",
            Self::History => "version",
            Self::Class(_) => "student",
            Self::Evaluation(_) => "sample",
        }
    }

    /// The word for the exit status. Success gets one only where passing is the question.
    pub fn status(&self, report: &Report, allowed: Allowed) -> Option<Badge> {
        if report.incomplete.iter().any(|cause| cause.text == Report::INTERRUPTED) {
            return Some(Badge::new("Interrupted", Tone::Warn));
        }
        let status = match self {
            Self::Class(sheet) => class::status(sheet, report),
            _ => Status::of(report, allowed),
        };
        match status {
            Status::Success if matches!(self, Self::Run | Self::Gate) => {
                Some(Badge::new("Passed", Tone::Good))
            }
            Status::Success => None,
            Status::Failure => Some(Badge::new("Failed", Tone::Bad)),
            Status::Incomplete | Status::Interrupted { .. } => {
                Some(Badge::new("Incomplete", Tone::Warn))
            }
        }
    }

    /// Whether a solver may be meant to fail. The other jobs allow every failure, and expect none.
    pub fn has_expectations(&self) -> bool {
        matches!(self, Self::Run | Self::Gate | Self::Comparison)
    }

    pub fn answer(&self, report: &Report, problems: &[ProblemReport], allowed: Allowed) -> String {
        match self {
            Self::Run => run::answer(report, problems),
            Self::Gate => gate::answer(report, problems, allowed),
            Self::Comparison => comparison::answer(report, problems),
            Self::History => crate::report::history::conclusion(&report.history),
            Self::Class(sheet) => sheet.conclusion.clone(),
            Self::Evaluation(evaluation) => evaluation::answer(evaluation),
        }
    }

    /// How the solvers did, for a job whose answer is about something else.
    pub fn outcome(&self, report: &Report) -> Option<String> {
        matches!(self, Self::Comparison).then(|| run::conclusion(report))
    }

    /// What the page shows before a problem is chosen. With only one, its blocks follow these.
    pub fn overview(&self, report: &Report, problems: &[ProblemReport]) -> Vec<Block> {
        let is_single = problems.len() == 1;
        let mut blocks = match self {
            Self::Class(sheet) => class::overview(sheet, report, problems),
            Self::Evaluation(evaluation) => evaluation::overview(evaluation, problems),
            _ if is_single => Vec::new(),
            Self::Run => vec![overview::table(problems)],
            Self::Gate => gate::overview(report, problems),
            Self::Comparison => vec![comparison::overview(problems)],
            Self::History => history::overview(report, problems),
        };
        let mut others = Vec::from_iter(&report.findings);
        others.retain(|finding| match self {
            _ if is_single => !findings::has_results(finding, problems),
            Self::Run => !finding.is_routine,
            Self::Comparison => finding.is_regression,
            _ => false,
        });
        blocks.push(findings::of_run("Findings", others, report, problems));
        blocks.into_iter().flatten().collect()
    }

    /// What follows the name of a chosen problem.
    pub fn facts(&self, problem: &ProblemReport) -> String {
        match self {
            Self::Evaluation(_) => counted(problem.solvers.len(), "sample"),
            _ => problem.facts(),
        }
    }

    pub fn blocks(&self, problem: &ProblemReport) -> Vec<Block> {
        let blocks = match self {
            Self::Run => run::blocks(problem),
            Self::Gate => gate::blocks(problem),
            Self::Comparison => comparison::blocks(problem),
            Self::History => history::blocks(problem),
            Self::Class(_) => class::blocks(problem),
            // A sample has one row, so the list says it all.
            Self::Evaluation(_) => Vec::new(),
        };
        blocks.into_iter().flatten().collect()
    }
}
