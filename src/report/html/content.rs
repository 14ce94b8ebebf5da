//! Everything that the page shows, put together from the report.

use serde::Serialize;

use super::block::Block;
use super::heading::{self, Heading};
use super::jobs::Job;
use super::problem::ProblemReport;
use super::rows::Rows;
use crate::analysis::Allowed;
use crate::model::Report;
use crate::report::shareable::Shareable;
use crate::text::counted;

#[derive(Serialize)]
pub struct Page {
    heading: Heading,
    /// What the job calls a solver, such as a student.
    solver_noun: &'static str,
    /// What comes before any problem.
    overview: Vec<Block>,
    problems: Vec<ProblemPage>,
    rows: Rows,
}

/// What is shown once the problem is chosen, or at once if it is the only one.
#[derive(Serialize)]
struct ProblemPage {
    name: String,
    title: String,
    facts: String,
    blocks: Vec<Block>,
}

impl Page {
    pub fn of(report: &Report, allowed: Allowed) -> Self {
        let shareable = Shareable::new();
        let report = &shareable.report(report);
        let problems = ProblemReport::all(report);
        let job = Job::of(report);

        let status = job.status(report, allowed);
        let mut facts = heading::facts(report, &problems);
        let subject = match &problems[..] {
            [only] => {
                if !matches!(job, Job::Evaluation(_)) {
                    facts.insert(0, ("", only.facts()));
                }
                if only.title == "." { "1 problem".into() } else { only.title.to_owned() }
            }
            all => counted(all.len(), "problem"),
        };
        let answer = job.answer(report, &problems, allowed);
        let outcome = status.as_ref().and_then(|_| job.outcome(report));
        let heading = Heading {
            title: format!("{} {subject}", job.title()),
            status,
            outcome: outcome.filter(|outcome| *outcome != answer),
            answer,
            incomplete: heading::incomplete(report, allowed),
            facts,
            commands: heading::commands(report),
        };

        let mut pages = Vec::new();
        for problem in &problems {
            pages.push(ProblemPage {
                name: problem.name.into(),
                title: problem.title.into(),
                facts: job.facts(problem),
                blocks: job.blocks(problem),
            });
        }
        Self {
            heading,
            solver_noun: job.solver_noun(),
            overview: job.overview(report, &problems),
            problems: pages,
            rows: Rows::of(&problems, job.has_expectations(), &shareable),
        }
    }
}
