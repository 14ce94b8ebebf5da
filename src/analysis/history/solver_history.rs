//! Puts a solver's versions and their timings into rows and sentences.

use super::search::{LARGE_STEP, Pair, Timings};
use super::version::{CaseOutcome, Version};
use crate::analysis::speed::in_words;
use crate::model::{Case, Conclusion, HistoryRow, Step, Verdict};
use crate::stats::Estimate;
use crate::text::{counted, listed};

/// One solver's history.
pub struct SolverHistory<'a> {
    pub problem: &'a str,
    pub solver: &'a str,
    pub cases: &'a [Case],
    pub versions: &'a [Version],
    pub timings: &'a Timings,
}

/// The cases whose outcome a version has changed.
#[derive(Default)]
struct CaseChanges {
    broken: Vec<(usize, Verdict)>,
    fixed: Vec<usize>,
    /// The earliest of the versions that gave those cases their previous outcomes.
    since: Option<usize>,
}

impl SolverHistory<'_> {
    /// A row for the first version, and for each that was timed, changed a verdict or was not built.
    pub fn rows(&self) -> Vec<HistoryRow> {
        let mut rows = Vec::new();
        for (index, version) in self.versions.iter().enumerate() {
            let changes = self.case_changes(index);
            let step = if index == 0 {
                None
            } else if !changes.broken.is_empty() {
                Some(Step::Breaks)
            } else if !changes.fixed.is_empty() {
                Some(Step::Fixes)
            } else if let Some(pair) = self.pair_ending_at(index) {
                Some(self.step_in_time(pair))
            } else if version.outcomes.is_err() || self.timings.timed.contains(&index) {
                Some(Step::Unclear)
            } else {
                continue;
            };
            let estimate = match self.timings.usable.first() {
                Some(&first) if first == index => {
                    Some(Estimate { median: 1.0, bounds: Some((1.0, 1.0)) })
                }
                Some(&first) => self.timings.ratio((first, index)),
                None => None,
            };
            rows.push(HistoryRow {
                problem: self.problem.into(),
                solver: self.solver.into(),
                commit: version.commit.clone(),
                metric: self.timings.criteria.metric,
                estimate,
                step,
                failures: version.failures(),
            });
        }
        rows
    }

    /// What the version with this index did to the solver's verdicts and to its time.
    pub fn sentences_on(&self, index: usize) -> Vec<String> {
        let Self { solver, versions, .. } = *self;
        let commit = versions[index].commit.title();
        let CaseChanges { broken, fixed, since } = self.case_changes(index);
        let others = since
            .map(|since| self.other_possible_causes(since, index, "judged"))
            .unwrap_or_default();
        let mut sentences = Vec::new();
        if !broken.is_empty() {
            let cases = broken
                .iter()
                .map(|&(case, verdict)| format!("{} ({verdict})", self.cases[case].name));
            let cases = name_cases(cases.collect());
            sentences.push(if versions[..index].iter().any(|version| version.outcomes.is_ok()) {
                format!("{commit} breaks {solver} on {cases}{others}")
            } else {
                format!("{solver} already fails {cases} at {commit}")
            });
        }
        if !fixed.is_empty() {
            let cases =
                name_cases(fixed.iter().map(|&case| self.cases[case].name.clone()).collect());
            sentences.push(format!("{commit} fixes {solver} on {cases}{others}"));
        }
        let Some(pair) = self.pair_ending_at(index) else { return sentences };
        if let Some(ratio) = self.timings.step(pair) {
            let way = if ratio.median > 1.0 { "slower" } else { "faster" };
            let amount = self.amount(pair, ratio);
            let others = self.other_possible_causes(pair.0, index, "timed");
            sentences.push(format!("{commit} makes {solver} {way}: it takes {amount}{others}"));
        } else if let Some(ratio) = self.timings.large_difference(pair) {
            sentences.push(format!(
                "{solver} takes {} after the commits {}..{}; give that range to find the cause",
                self.amount(pair, ratio),
                versions[pair.0].commit.short_hash(),
                versions[index].commit.short_hash()
            ));
        }
        sentences
    }

    /// The sentences on the range as a whole: versions that were not built, and creep.
    pub fn conclusions(&self) -> Vec<String> {
        let Self { solver, versions, timings, .. } = *self;
        let mut sentences = Vec::new();
        let mut unbuilt = Vec::new();
        for version in versions {
            if let Err(cause) = &version.outcomes {
                unbuilt.push((cause, version.commit.short_hash()));
            }
        }
        if !unbuilt.is_empty() {
            let describe = |same: &[(&String, String)]| {
                format!("{} ({})", listed(same.iter().map(|(_, hash)| hash)), same[0].0)
            };
            let commits = listed(unbuilt.chunk_by(|(a, _), (b, _)| a == b).map(describe));
            sentences.push(format!("skipped because {solver} does not build there: {commits}"));
        }
        let is_left_out = |index: &usize| {
            !versions[*index].finished_cases().is_empty() && !timings.usable.contains(index)
        };
        let left_out = (0..versions.len()).filter(is_left_out);
        let left_out = listed(left_out.map(|index| versions[index].commit.short_hash()));
        if !left_out.is_empty() {
            sentences.push(format!(
                "not timed because {solver} passes none of its first working version's cases there: {left_out}"
            ));
        }
        for pair in timings.stretches() {
            let Some(ratio) = self.unexplained_difference(pair) else { continue };
            let [start, end] = [pair.0, pair.1].map(|index| versions[index].commit.short_hash());
            let amount = self.amount(pair, ratio);
            let changes = counted(pair.1 - pair.0, "change");
            sentences.push(if self.has_lost_cases(pair) {
                format!("{solver} takes {amount} after the commits {start}..{end}; the versions in between fail cases that may show the cause")
            } else {
                let kind = if ratio.median > 1.0 { "slow creep" } else { "gradual gain" };
                format!("{kind} from {start} to {end}: {solver} takes {amount} after {changes}, and no single one accounts for that")
            });
        }
        sentences
    }

    /// How many commits changed the solver, and what they did to its time together.
    pub fn summary(&self) -> String {
        let Self { solver, versions, timings, .. } = *self;
        let whole = timings.timed.first().copied().zip(timings.timed.last().copied());
        let total = whole.and_then(|pair| Some((pair, timings.ratio(pair)?)));
        let changes = counted(versions.len() - 1, "commit");
        match total {
            Some((pair, ratio)) => format!(
                "{changes} changed {solver}, and {} of them {} timed; at {} it takes {} against {}",
                timings.timed.len() - 1,
                if timings.timed.len() == 2 { "was" } else { "were" },
                versions[pair.1].commit.short_hash(),
                self.amount(pair, ratio),
                versions[pair.0].commit.short_hash()
            ),
            None if versions.len() == 1 => {
                format!("no commit after {} changed {solver}", versions[0].commit.short_hash())
            }
            None => format!("{changes} changed {solver}, and none of them was timed"),
        }
    }

    /// The neighbours whose timing has neither found a step nor ruled out a large one.
    pub fn unsettled(&self) -> Vec<Pair> {
        let mut pairs = self.timings.neighbours();
        pairs.retain(|&pair| {
            let bounds = self.timings.ratio(pair).and_then(|ratio| ratio.bounds);
            let is_small = bounds.is_some_and(|(low, high)| high.max(low.recip()) < LARGE_STEP);
            let is_tight = self.timings.criteria.is_tight(self.timings.ratio(pair));
            let has_cases =
                !self.versions[pair.0].cases_in_common(&self.versions[pair.1]).is_empty();
            has_cases && !is_small && !is_tight && self.timings.difference(pair).is_none()
        });
        pairs
    }

    /// This version with the timed one before it.
    pub fn pair_ending_at(&self, index: usize) -> Option<Pair> {
        let before = *self.timings.timed.range(..index).next_back()?;
        self.timings.timed.contains(&index).then_some((before, index))
    }

    fn step_in_time(&self, pair: Pair) -> Step {
        let timings = self.timings;
        match timings.step(pair) {
            Some(ratio) if ratio.median > 1.0 => Step::Slower,
            Some(_) => Step::Faster,
            None if timings.criteria.conclusion(timings.ratio(pair)) == Conclusion::Same => {
                Step::Same
            }
            None => Step::Unclear,
        }
    }

    /// The difference over a stretch, if it is more than the largest step in it.
    fn unexplained_difference(&self, (start, end): Pair) -> Option<Estimate> {
        let timings = self.timings;
        let ratio = timings.difference((start, end))?;
        let upwards = |step: Estimate| if ratio.median > 1.0 { step } else { step.inverse() };
        let inside =
            timings.neighbours().into_iter().filter(|pair| start <= pair.0 && pair.1 <= end);
        let steps = inside.filter_map(|pair| timings.step(pair));
        let largest = steps.map(|step| upwards(step).median).fold(1.0, f64::max);
        let Estimate { median, bounds } = upwards(ratio);
        (median / largest > 1.0 + timings.criteria.margin && bounds?.0 > largest).then_some(ratio)
    }

    /// Whether a timed version between the two fails one of their cases.
    fn has_lost_cases(&self, (start, end): Pair) -> bool {
        let cases = self.versions[start].cases_in_common(&self.versions[end]);
        let mut between = self.timings.timed.range(start..end).map(|&index| &self.versions[index]);
        between.any(|version| !cases.iter().all(|&case| version.has_finished(case)))
    }

    /// Compares each case with the last version that has an outcome for it.
    fn case_changes(&self, index: usize) -> CaseChanges {
        let mut changes = CaseChanges::default();
        for (case, outcome) in self.versions[index].outcomes.iter().flatten().enumerate() {
            let decided = |earlier: usize| {
                let before = self.versions[earlier].outcomes.as_ref().ok()?[case];
                (before != CaseOutcome::Other).then_some((earlier, before))
            };
            let (earlier, before) = (0..index).rev().find_map(decided).unzip();
            match (before, *outcome) {
                (Some(CaseOutcome::Failed(_)), CaseOutcome::Passed) => changes.fixed.push(case),
                (None | Some(CaseOutcome::Passed), CaseOutcome::Failed(verdict)) => {
                    changes.broken.push((case, verdict));
                }
                _ => continue,
            }
            changes.since = changes.since.into_iter().chain(earlier).min();
        }
        changes
    }

    /// A ratio in words, with the number of its cases if those are not all.
    fn amount(&self, (old, new): Pair, ratio: Estimate) -> String {
        let words = in_words(ratio, self.timings.criteria.metric);
        match self.versions[old].cases_in_common(&self.versions[new]).len() {
            count if count == self.cases.len() => words,
            count => format!("{words} on {count} of {} cases", self.cases.len()),
        }
    }

    /// Names the commits between two versions, since any of them may be the cause.
    fn other_possible_causes(&self, old: usize, new: usize, verb: &str) -> String {
        let hashes = self.versions[old + 1..new].iter().map(|version| version.commit.short_hash());
        match listed(hashes) {
            hashes if hashes.is_empty() => hashes,
            hashes => format!("; the cause may also be in {hashes}, which could not be {verb}"),
        }
    }
}

fn name_cases(names: Vec<String>) -> String {
    format!("{} {}", if names.len() == 1 { "case" } else { "cases" }, listed(names))
}
