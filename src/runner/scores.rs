//! Completes each solver's rows with what only all of them together can tell.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, bail};

use super::tally::{Entry, Mark, tally};
use super::{Batch, Prepared, requirements};
use crate::judge::Judge;
use crate::model::{
    Case, CaseScore, Diagnostic, Points, Problem, Scoring, SkipCause, Solver, TestResult, Verdict,
};
use crate::text::problem_prefix;

type Marks<'a> = HashMap<&'a str, Mark>;

impl Batch<'_> {
    /// `rows` are all of that solver's on the problem with this number.
    pub(super) fn add_scores(
        &self,
        judge: &mut Judge,
        prepared: &Prepared,
        index: usize,
        solver: &Solver,
        rows: &mut [TestResult],
    ) {
        let problem = &prepared.problems[index];
        let (mut marks, mut best) = Default::default();
        if let Some(scoring) = problem.scoring.as_deref() {
            let entries = rows
                .iter()
                .zip(problem.cases.iter())
                .map(|(row, case)| (case.name.as_str(), entry(row, case.settings.score)));
            let by_case: HashMap<&str, Entry> = entries.collect();
            let entry = |case: &str| by_case.get(case).copied().unwrap_or(Entry::Unknown);
            let mut ask = |arguments: &[String], members: &[Mark]| {
                judge.ask_scorer(prepared.scorer(index)?, arguments, members)
            };
            match tally(&scoring.root, &entry, &mut ask).with_context(|| {
                format!("{}cannot score {}", problem_prefix(&problem.name), solver.name)
            }) {
                Ok(found) => marks = found,
                Err(_) if self.host.cancel.is_requested() => {}
                Err(error) => self.note(&Diagnostic::error(&error)),
            }
            best = best_marks(scoring, problem);
            add_points(scoring, &marks, &best, rows.iter_mut().zip(problem.cases.iter()));
        }
        let unmet = requirements::unmet(problem, solver, rows, &marks, &best);
        if let Some(first) = rows.first_mut() {
            first.unmet = unmet;
        }
    }
}

fn entry(row: &TestResult, score: Option<CaseScore>) -> Entry {
    match (row.score, score) {
        _ if row.skip_cause == Some(SkipCause::EarlierFailure) => Entry::Moot,
        _ if !row.verdict.is_decided() => Entry::Unknown,
        (Some(score), _)
        | (
            None,
            Some(CaseScore::Fixed { failed: score, .. } | CaseScore::Open { failed: score }),
        ) => Entry::Marked((row.verdict, score)),
        (None, _) => Entry::Marked((row.verdict, 0.0)),
    }
}

/// The most that each group can earn, where that is known.
fn best_marks<'a>(scoring: &'a Scoring, problem: &Problem) -> HashMap<&'a str, f64> {
    let worths: HashMap<&str, Option<CaseScore>> =
        problem.cases.iter().map(|case| (case.name.as_str(), case.settings.score)).collect();
    let perfect = |case: &str| {
        let most = worths.get(case).copied().flatten().and_then(CaseScore::most);
        most.map_or(Entry::Unknown, |most| Entry::Marked((Verdict::Accepted, most)))
    };
    let marks = tally(&scoring.root, &perfect, &mut |_, _| bail!("only the scorer knows"))
        .unwrap_or_default();
    let groups = scoring.root.groups().into_iter();
    let best = groups.filter_map(|group| {
        let name = group.name.as_str();
        Some((name, marks.get(name).map(|mark| mark.1).or(group.most)?))
    });
    best.collect()
}

fn add_points<'r>(
    scoring: &Scoring,
    marks: &Marks,
    best: &HashMap<&str, f64>,
    rows: impl Iterator<Item = (&'r mut TestResult, &'r Case)>,
) {
    let figures = |group: &str| (marks.get(group).map(|mark| mark.1), best.get(group).copied());
    let (total_score, total_max) = figures(&scoring.root.name);
    let groups = scoring.root.groups().into_iter();
    let group_of: HashMap<&str, &String> =
        groups.flat_map(|group| group.cases().map(|case| (case, &group.name))).collect();
    for (row, case) in rows {
        row.points = group_of.get(case.name.as_str()).map(|&group| {
            let (group_score, group_max) = figures(group);
            let (group, score_max) = (group.clone(), case.settings.score.and_then(CaseScore::most));
            Arc::new(Points { group, group_score, group_max, total_score, total_max, score_max })
        });
    }
}
