//! Adds one solver's scores up through a problem's groups.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use crate::model::{Acceptance, Aggregation, Group, Member, Verdict};
use crate::units::{is_same_score, show_score, tidy_score};

/// The verdict and the score of a case or a group.
pub type Mark = (Verdict, f64);

/// What is known of one case.
#[derive(Clone, Copy)]
pub enum Entry {
    Marked(Mark),
    /// Not run, as it could change nothing.
    Moot,
    Unknown,
}

pub type Scorer<'a> = &'a mut dyn FnMut(&[String], &[Mark]) -> Result<Mark>;

/// The worst comes first.
const SEVERITY: [Verdict; 6] = [
    Verdict::CompileError,
    Verdict::RuntimeError,
    Verdict::MemoryLimit,
    Verdict::TimeLimit,
    Verdict::OutputLimit,
    Verdict::WrongAnswer,
];

/// The mark of each group that can be told, by its name.
pub fn tally<'a>(
    root: &'a Group,
    entry: &dyn Fn(&str) -> Entry,
    scorer: Scorer,
) -> Result<HashMap<&'a str, Mark>> {
    let groups = root.groups().into_iter().map(|group| (group.name.as_str(), group)).collect();
    let mut tally = Tally { groups, entry, scorer, marks: HashMap::new() };
    tally.mark(root)?;
    Ok(tally.marks)
}

pub fn is_accepted(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Accepted | Verdict::Partial)
}

struct Tally<'a, 'b, 'c> {
    groups: HashMap<&'a str, &'a Group>,
    entry: &'b dyn Fn(&str) -> Entry,
    scorer: Scorer<'c>,
    marks: HashMap<&'a str, Mark>,
}

impl<'a> Tally<'a, '_, '_> {
    fn mark(&mut self, group: &'a Group) -> Result<Option<Mark>> {
        let members = self.members(group)?;
        let mark = match (self.has_passed_needs(group), members) {
            (Some(false), _) => {
                group
                    .groups()
                    .iter()
                    .for_each(|it| _ = self.marks.insert(&it.name, (Verdict::WrongAnswer, 0.0)));
                return Ok(Some((Verdict::WrongAnswer, 0.0)));
            }
            (Some(true), Some(members)) => match self.fold(group, &members)? {
                (verdict, _) if group.forfeits && !is_accepted(verdict) => (verdict, 0.0),
                mark => mark,
            },
            _ => return Ok(None),
        };
        let is_beyond = |bound: Option<f64>, sign: f64| {
            bound.is_some_and(|it| sign * mark.1 > sign * it && !is_same_score(mark.1, it))
        };
        ensure!(
            !is_accepted(mark.0) || !(is_beyond(group.most, 1.0) || is_beyond(group.least, -1.0)),
            "the score {} is outside the range that the problem gives for {}",
            show_score(mark.1),
            if group.name.is_empty() { "the total" } else { &group.name }
        );
        self.marks.insert(&group.name, mark);
        Ok(Some(mark))
    }

    /// The marks that count, or `None` where one of them is unknown.
    fn members(&mut self, group: &'a Group) -> Result<Option<Vec<Mark>>> {
        let (mut marks, mut is_known, mut has_ended) = (Vec::new(), true, false);
        for member in &group.members {
            let (entry, is_ignored) = match member {
                Member::Case(name) => ((self.entry)(name), false),
                Member::Group(inner) => {
                    (self.mark(inner)?.map_or(Entry::Unknown, Entry::Marked), inner.is_ignored)
                }
            };
            match entry {
                _ if has_ended => {}
                Entry::Marked(mark) => {
                    has_ended = group.ends_at_failure && !is_accepted(mark.0);
                    marks.extend((has_ended || !is_ignored).then_some(mark));
                }
                Entry::Unknown => is_known &= is_ignored && !group.ends_at_failure,
                Entry::Moot => {}
            }
        }
        Ok(is_known.then_some(marks))
    }

    fn fold(&mut self, group: &Group, marks: &[Mark]) -> Result<Mark> {
        let scores = || marks.iter().map(|mark| mark.1);
        let score = match &group.aggregation {
            _ if marks.is_empty() => 0.0,
            Aggregation::Sum => scores().sum(),
            Aggregation::Mean => scores().sum::<f64>() / marks.len() as f64,
            Aggregation::Min => scores().fold(f64::INFINITY, f64::min),
            Aggregation::Max => scores().fold(f64::NEG_INFINITY, f64::max),
            Aggregation::AllOrNothing(points)
                if marks.iter().all(|it| it.0 == Verdict::Accepted) =>
            {
                *points
            }
            Aggregation::AllOrNothing(_) => 0.0,
            Aggregation::Scorer(arguments) => return (self.scorer)(arguments, marks),
        };
        let mut failures = marks.iter().map(|mark| mark.0).filter(|&it| !is_accepted(it));
        let failure = match group.acceptance {
            _ if group.accepts_any && marks.iter().any(|mark| is_accepted(mark.0)) => None,
            Acceptance::Always => None,
            Acceptance::FirstFailure => failures.next(),
            Acceptance::WorstFailure => {
                failures.min_by_key(|it| SEVERITY.iter().position(|other| other == it))
            }
        };
        Ok((failure.unwrap_or(Verdict::Accepted), tidy_score(score)))
    }

    /// Whether every case of the groups that it needs, however indirectly, is `AC`.
    fn has_passed_needs(&self, group: &Group) -> Option<bool> {
        let (mut needed, mut is_known) = (Vec::from_iter(&group.needs), true);
        let mut next = 0;
        while let Some(name) = needed.get(next) {
            for inner in self.groups.get(name.as_str()).into_iter().flat_map(|it| it.groups()) {
                for entry in inner.cases().map(self.entry) {
                    match entry {
                        Entry::Marked((Verdict::Accepted, _)) => {}
                        Entry::Marked(_) | Entry::Moot => return Some(false),
                        Entry::Unknown => is_known = false,
                    }
                }
                let new: Vec<_> = inner.needs.iter().filter(|it| !needed.contains(it)).collect();
                needed.extend(new);
            }
            next += 1;
        }
        is_known.then_some(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A case's name gives its mark: a score that passes, `x` that fails, or `?`.
    fn group(name: &str, cases: &str) -> Group {
        Group {
            name: name.into(),
            members: cases.split(' ').map(|it| Member::Case(it.into())).collect(),
            ..Group::default()
        }
    }

    fn total(root: &Group) -> Option<(&'static str, f64)> {
        let entry = |name: &str| match name {
            "x" => Entry::Marked((Verdict::WrongAnswer, 0.0)),
            "t" => Entry::Marked((Verdict::TimeLimit, 0.0)),
            _ => name.parse().map_or(Entry::Unknown, |it| Entry::Marked((Verdict::Accepted, it))),
        };
        let marks = tally(root, &entry, &mut |_, _| unreachable!()).unwrap();
        marks.get(root.name.as_str()).map(|mark| (mark.0.code(), mark.1))
    }

    #[test]
    fn each_fold_gives_its_score() {
        let folds = [
            Aggregation::Sum,
            Aggregation::Min,
            Aggregation::Max,
            Aggregation::Mean,
            Aggregation::AllOrNothing(7.0),
        ];
        let scores = |cases| {
            folds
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
                .map(|it| it.1)
        };
        assert_eq!(["5", "5 x", "?"].map(chain), [Some(20.0), Some(0.0), None]);
    }
}
