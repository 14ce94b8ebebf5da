//! Adds up one solver's scores through a problem's groups.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use crate::model::{Acceptance, Aggregation, Group, Member, Verdict};
use crate::units::{is_same_score, show_score, tidy_score};

/// The verdict and the points of a case or a group.
#[derive(Clone, Copy)]
pub struct Score {
    pub verdict: Verdict,
    pub points: f64,
}

/// What is known about one case or group.
#[derive(Clone, Copy)]
pub enum CaseState {
    Scored(Score),
    /// It was not run, because it could not change anything.
    Skipped,
    Unknown,
}

/// Runs the problem's scorer with these arguments on the scores of a group's members.
pub type RunScorer<'a> = &'a mut dyn FnMut(&[String], &[Score]) -> Result<Score>;

/// The failures, the worst first.
const BY_SEVERITY: [Verdict; 6] = [
    Verdict::CompileError,
    Verdict::RuntimeError,
    Verdict::MemoryLimit,
    Verdict::TimeLimit,
    Verdict::OutputLimit,
    Verdict::WrongAnswer,
];

/// The score of each group that has a known one, by its name. A case that is not listed is unknown.
pub fn score_groups<'a>(
    root: &'a Group,
    cases: &HashMap<&str, CaseState>,
    run_scorer: RunScorer,
) -> Result<HashMap<&'a str, Score>> {
    let groups = root.groups().into_iter().map(|group| (group.name.as_str(), group)).collect();
    let mut scorer = GroupScorer { groups, cases, run_scorer, scores: HashMap::new() };
    scorer.score(root)?;
    Ok(scorer.scores)
}

pub fn is_accepted(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Accepted | Verdict::Partial)
}

struct GroupScorer<'a, 'b, 'c> {
    groups: HashMap<&'a str, &'a Group>,
    cases: &'b HashMap<&'b str, CaseState>,
    run_scorer: RunScorer<'c>,
    scores: HashMap<&'a str, Score>,
}

impl<'a> GroupScorer<'a, '_, '_> {
    fn case(&self, name: &str) -> CaseState {
        self.cases.get(name).copied().unwrap_or(CaseState::Unknown)
    }

    fn score(&mut self, group: &'a Group) -> Result<CaseState> {
        let members = self.member_scores(group)?;
        let has_passed_needs = self.has_passed_needs(group);
        if has_passed_needs == Some(false) {
            let zero = Score { verdict: Verdict::WrongAnswer, points: 0.0 };
            for inner in group.groups() {
                self.scores.insert(&inner.name, zero);
            }
            return Ok(CaseState::Scored(zero));
        }
        let (Some(true), Some(members)) = (has_passed_needs, members) else {
            return Ok(CaseState::Unknown);
        };
        let mut score = self.aggregate(group, &members)?;
        if is_accepted(score.verdict) {
            ensure_within_bounds(group, score.points)?;
        } else if group.forfeits {
            score.points = 0.0;
        }
        self.scores.insert(&group.name, score);
        Ok(CaseState::Scored(score))
    }

    /// The scores of the members that count, unless one of them is unknown.
    fn member_scores(&mut self, group: &'a Group) -> Result<Option<Vec<Score>>> {
        let mut scores = Vec::new();
        let mut is_known = true;
        let mut has_ended = false;
        for member in &group.members {
            let (state, is_ignored) = match member {
                Member::Case(name) => (self.case(name), false),
                Member::Group(inner) => (self.score(inner)?, inner.is_ignored),
            };
            if has_ended {
                continue;
            }
            match state {
                CaseState::Scored(score) => {
                    has_ended = group.ends_at_failure && !is_accepted(score.verdict);
                    if has_ended || !is_ignored {
                        scores.push(score);
                    }
                }
                CaseState::Unknown if !is_ignored || group.ends_at_failure => is_known = false,
                CaseState::Unknown | CaseState::Skipped => {}
            }
        }
        for name in &group.shared {
            match self.case(name) {
                CaseState::Scored(score) => scores.push(score),
                CaseState::Unknown => is_known = false,
                CaseState::Skipped => {}
            }
        }
        Ok(is_known.then_some(scores))
    }

    fn aggregate(&mut self, group: &Group, members: &[Score]) -> Result<Score> {
        let points = members.iter().map(|member| member.points);
        let verdicts = || members.iter().map(|member| member.verdict);
        let aggregate = match &group.aggregation {
            _ if members.is_empty() && group.points.is_some() => 1.0,
            _ if members.is_empty() => 0.0,
            Aggregation::Sum => points.sum(),
            Aggregation::Mean => points.sum::<f64>() / members.len() as f64,
            Aggregation::Min => points.fold(f64::INFINITY, f64::min),
            Aggregation::Max => points.fold(f64::NEG_INFINITY, f64::max),
            Aggregation::AllOrNothing(full)
                if verdicts().all(|verdict| verdict == Verdict::Accepted) =>
            {
                *full
            }
            Aggregation::AllOrNothing(_) => 0.0,
            Aggregation::Scorer(arguments) => return (self.run_scorer)(arguments, members),
        };
        let mut points = tidy_score(aggregate * group.points.unwrap_or(1.0));
        if let Some(decimals) = group.decimals {
            points = format!("{points:.*}", usize::from(decimals)).parse()?;
        }
        let mut failures = verdicts().filter(|&verdict| !is_accepted(verdict));
        let failure = match group.acceptance {
            _ if group.accepts_any && verdicts().any(is_accepted) => None,
            Acceptance::Always => None,
            Acceptance::FirstFailure => failures.next(),
            Acceptance::WorstFailure => {
                failures.min_by_key(|failure| BY_SEVERITY.iter().position(|other| other == failure))
            }
        };
        Ok(Score { verdict: failure.unwrap_or(Verdict::Accepted), points })
    }

    /// Whether every case of the groups that it needs, however indirectly, is `AC`, if that is known.
    fn has_passed_needs(&self, group: &Group) -> Option<bool> {
        let mut needed = Vec::from_iter(&group.needs);
        let mut is_known = true;
        let mut next = 0;
        while let Some(name) = needed.get(next) {
            next += 1;
            let Some(needed_group) = self.groups.get(name.as_str()) else { continue };
            for inner in needed_group.groups() {
                for case in inner.cases() {
                    match self.case(case) {
                        CaseState::Scored(Score { verdict: Verdict::Accepted, .. }) => {}
                        CaseState::Scored(Score { verdict: Verdict::Partial, .. })
                            if inner.passes_if_partial => {}
                        CaseState::Scored(_) | CaseState::Skipped => return Some(false),
                        CaseState::Unknown => is_known = false,
                    }
                }
                for need in &inner.needs {
                    if !needed.contains(&need) {
                        needed.push(need);
                    }
                }
            }
        }
        is_known.then_some(true)
    }
}

fn ensure_within_bounds(group: &Group, points: f64) -> Result<()> {
    let is_above = group.most.is_some_and(|most| points > most && !is_same_score(points, most));
    let is_below = group.least.is_some_and(|least| points < least && !is_same_score(points, least));
    ensure!(
        !is_above && !is_below,
        "the score {} is outside the range that the problem gives for {}",
        show_score(points),
        if group.name.is_empty() { "the total" } else { &group.name }
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A case's name gives its state: the points of a pass, `x` for WA, `t` for TLE, or `?`.
    fn group(name: &str, cases: &str) -> Group {
        Group {
            name: name.into(),
            members: cases.split(' ').map(|case| Member::Case(case.into())).collect(),
            ..Group::default()
        }
    }

    fn total(root: &Group) -> Option<(&'static str, f64)> {
        let mut cases = HashMap::new();
        for name in root.groups().into_iter().flat_map(Group::cases) {
            let (verdict, points) = match name {
                "?" => continue,
                "x" => (Verdict::WrongAnswer, 0.0),
                "t" => (Verdict::TimeLimit, 0.0),
                _ => (Verdict::Accepted, name.parse().unwrap()),
            };
            cases.insert(name, CaseState::Scored(Score { verdict, points }));
        }
        let scores = score_groups(root, &cases, &mut |_, _| unreachable!()).unwrap();
        scores.get(root.name.as_str()).map(|score| (score.verdict.code(), score.points))
    }

    #[test]
    fn each_aggregation_gives_its_score() {
        let aggregations = [
            Aggregation::Sum,
            Aggregation::Min,
            Aggregation::Max,
            Aggregation::Mean,
            Aggregation::AllOrNothing(7.0),
        ];
        let scores = |cases| {
            aggregations
                .clone()
                .map(|aggregation| total(&Group { aggregation, ..group("", cases) }).unwrap().1)
        };
        assert_eq!(scores("0.1 0.2"), [0.3, 0.1, 0.2, 0.15, 7.0]);
        assert_eq!(scores("4 x"), [4.0, 0.0, 4.0, 2.0, 0.0]);
    }

    #[test]
    fn a_failure_may_end_a_group_and_decides_its_verdict() {
        let mixed = || group("", "1 x 2 t");
        assert_eq!(total(&mixed()), Some(("TLE", 3.0)));
        assert_eq!(
            total(&Group { acceptance: Acceptance::FirstFailure, ..mixed() }),
            Some(("WA", 3.0))
        );
        assert_eq!(total(&Group { accepts_any: true, ..mixed() }), Some(("AC", 3.0)));
        assert_eq!(
            total(&Group { ends_at_failure: true, ..group("", "1 x ? 2") }),
            Some(("WA", 1.0))
        );
        assert_eq!(total(&group("", "1 x ? 2")), None);
    }

    #[test]
    fn needs_reach_through_other_groups() {
        let chain = |first| {
            let needing =
                |name, need: &str| Group { needs: vec![need.into()], ..group(name, "10") };
            let groups = [
                needing("c", "b"),
                needing("b", "a"),
                Group { is_ignored: true, ..group("a", first) },
            ];
            total(&Group { members: groups.map(Member::Group).into(), ..Group::default() })
                .map(|(_, points)| points)
        };
        assert_eq!(["5", "5 x", "?"].map(chain), [Some(20.0), Some(0.0), None]);
    }
}
