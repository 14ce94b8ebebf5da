//! Completes a solver's results with what takes all of them: group scores and unmet requirements.

mod groups;
mod requirements;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};

use super::context::RunContext;
use super::programs::BuiltPrograms;
use crate::judge::{self, Worker};
use crate::model::{
    CaseScore, Diagnostic, Group, Objective, Points, Problem, Scoring, SkipCause, TestResult,
    TestRun, Verdict,
};
use crate::text::problem_prefix;
use crate::units::LARGEST_EXACT_SCORE;
use groups::{CaseState, Score, score_groups};

/// Completes all the results of one solver, of which `test` is any test run.
pub fn complete(
    context: &RunContext,
    worker: &mut Worker,
    programs: &BuiltPrograms,
    TestRun { problem, solver, .. }: TestRun,
    results: &mut [TestResult],
) {
    let mut scores = HashMap::new();
    let mut maxima = HashMap::new();
    if let Some(scoring) = problem.scoring.as_deref() {
        let prefix = problem_prefix(&problem.name);
        match group_scores(worker, programs, problem, scoring, results) {
            Ok(found) => scores = found,
            Err(error) => {
                context.add_error(&error.context(format!("{prefix}cannot score {}", solver.name)))
            }
        }
        let of_cases = results.iter().filter_map(|result| result.score);
        let mut all = of_cases.chain(scores.values().map(|score| score.points));
        if all.any(|points| points.abs() >= LARGEST_EXACT_SCORE) {
            let text = "scores and totals from 2^53 (about 9e15) on are rounded to about 16 digits, \
                        so those that differ only in later digits count as equal";
            context.diagnostics.add(Diagnostic::warning(prefix + text));
        }
        maxima = group_maxima(problem, scoring);
        add_points(problem, scoring, &scores, &maxima, results);
    }
    results[0].unmet = requirements::unmet(problem, solver, results, &scores, &maxima);
}

fn group_scores<'a>(
    worker: &mut Worker,
    programs: &BuiltPrograms,
    problem: &Problem,
    scoring: &'a Scoring,
    results: &[TestResult],
) -> Result<HashMap<&'a str, Score>> {
    let mut states = HashMap::new();
    for (case, result) in problem.cases.iter().zip(results) {
        states.insert(case.name.as_str(), case_state(result, case.settings.score));
    }
    let mut run_scorer = |arguments: &[String], members: &[Score]| {
        let scorer = programs
            .get(scoring.scorer.as_ref().context("there is no scorer")?)
            .map_err(|error| anyhow!("the scorer cannot be built: {error}"))?;
        let members = members.iter().map(|member| (member.verdict, member.points));
        let (verdict, points) = judge::run_scorer(worker, scorer, arguments, members)?;
        Ok(Score { verdict, points })
    };
    score_groups(&scoring.root, &states, &mut run_scorer)
}

fn case_state(result: &TestResult, rule: Option<CaseScore>) -> CaseState {
    if result.skip_cause == Some(SkipCause::EarlierFailure) {
        return CaseState::Skipped;
    }
    if !result.verdict.is_decided() {
        return CaseState::Unknown;
    }
    let points_if_failed = match rule {
        Some(CaseScore::Fixed { failed, .. } | CaseScore::Open { failed }) => failed,
        _ => 0.0,
    };
    CaseState::Scored(Score {
        verdict: result.verdict,
        points: result.score.unwrap_or(points_if_failed),
    })
}

/// The groups with a failed case, if lower is better. Its 0 would improve their sums and the total.
fn failed_minima<'a>(
    problem: &Problem,
    scoring: &'a Scoring,
    results: &[TestResult],
) -> HashSet<&'a str> {
    if scoring.objective != Some(Objective::Min) {
        return HashSet::new();
    }
    let mut failed = HashSet::new();
    for (case, result) in problem.cases.iter().zip(results) {
        let is_free = case.settings.score == Some(CaseScore::Open { failed: 0.0 });
        if is_free && result.verdict.is_failure() && result.verdict != Verdict::Partial {
            failed.insert(case.name.as_str());
        }
    }
    let mut groups = scoring.root.groups();
    let has_failed_case = |group: &Group| {
        group
            .cases()
            .chain(group.shared.iter().map(String::as_str))
            .any(|case| failed.contains(case))
    };
    groups.retain(|group| group.groups().into_iter().any(has_failed_case));
    groups.iter().map(|group| group.name.as_str()).collect()
}

/// The highest possible score of each group for which that is known.
fn group_maxima<'a>(problem: &Problem, scoring: &'a Scoring) -> HashMap<&'a str, f64> {
    let mut perfect = HashMap::new();
    for case in problem.cases.iter() {
        if let Some(points) = case.settings.score.and_then(CaseScore::most) {
            let score = Score { verdict: Verdict::Accepted, points };
            perfect.insert(case.name.as_str(), CaseState::Scored(score));
        }
    }
    let scores = score_groups(&scoring.root, &perfect, &mut |_, _| bail!("only the scorer knows"));
    let scores = scores.unwrap_or_default();
    let mut maxima = HashMap::new();
    for group in scoring.root.groups() {
        let name = group.name.as_str();
        if let Some(most) = scores.get(name).map(|score| score.points).or(group.most) {
            maxima.insert(name, most);
        }
    }
    maxima
}

fn add_points(
    problem: &Problem,
    scoring: &Scoring,
    scores: &HashMap<&str, Score>,
    maxima: &HashMap<&str, f64>,
    results: &mut [TestResult],
) {
    let mut group_of_case = HashMap::new();
    for group in scoring.root.groups() {
        group_of_case.extend(group.cases().map(|case| (case, group.name.as_str())));
    }
    let points_of = |group: &str| scores.get(group).map(|score| score.points);
    let root = scoring.root.name.as_str();
    let failed = failed_minima(problem, scoring, results);
    let of_group = |group: &str| Points {
        group: group.into(),
        // Without a group's name, a stored row needs this to show that its problem has scores.
        group_score: points_of(group).filter(|_| group.is_empty() || !failed.contains(group)),
        group_max: maxima.get(group).copied(),
        total_score: points_of(root).filter(|_| failed.is_empty()),
        total_max: maxima.get(root).copied(),
        ..Points::default()
    };
    for (case, result) in problem.cases.iter().zip(&mut *results) {
        let Some(&group) = group_of_case.get(case.name.as_str()) else { continue };
        let score_max = case.settings.score.and_then(CaseScore::most);
        result.points = Some(Arc::new(Points { score_max, ..of_group(group) }));
    }
    if let Some(last) = results.iter_mut().rev().find_map(|result| result.points.as_mut()) {
        for group in scoring.root.groups() {
            if group.members.is_empty() && group.points.is_some() {
                Arc::make_mut(last).groups_without_rows.push(of_group(&group.name));
            }
        }
    }
}
