//! What a submission is expected to do: by its folder, its tags and `submissions.yaml`.

use std::collections::BTreeSet;

use anyhow::Result;
use globset::{GlobBuilder, GlobMatcher};

use super::domjudge;
use super::manifest::Version;
use crate::config::check_glob;
use crate::formats::shared::yaml::Node;
use crate::model::{Condition, Expectation, Requirement, Solver, Verdict};
use Verdict::{Accepted, MemoryLimit, OutputLimit, Partial, RuntimeError, TimeLimit, WrongAnswer};

/// The format has no verdicts of its own for memory and output.
const CRASHES: [Verdict; 3] = [RuntimeError, MemoryLimit, OutputLimit];
pub const STANDARD_FOLDERS: [&str; 4] =
    ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];

#[derive(Clone, Default)]
pub struct Rule {
    /// The glob and the cases that it matches. `None` stands for all.
    pub cases: Option<(String, BTreeSet<String>)>,
    pub permitted: Option<Vec<Verdict>>,
    pub required: Option<Vec<Verdict>>,
    pub claims: Vec<Condition>,
    /// It plays no part in inferring the time limit.
    pub is_exempt: bool,
}

impl Rule {
    /// `None` for a folder whose name says nothing.
    pub fn of_folder(name: &str, version: Version) -> Option<Self> {
        let is_legacy = version == Version::Legacy;
        let every_failure = [&CRASHES[..], &[WrongAnswer, TimeLimit]].concat();
        let (required, also) = match name {
            "accepted" => (Vec::new(), Vec::new()),
            "time_limit_exceeded" if is_legacy => (vec![TimeLimit], vec![WrongAnswer]),
            "run_time_error" => {
                (CRASHES.into(), if is_legacy { every_failure } else { Vec::new() })
            }
            "partially_accepted" => (Vec::new(), every_failure),
            "rejected" => (every_failure, Vec::new()),
            "brute_force" => ([&CRASHES[..], &[TimeLimit]].concat(), Vec::new()),
            _ => (domjudge::verdicts(name)?.into(), Vec::new()),
        };
        Some(Self {
            permitted: Some([&required[..], &also, &[Accepted]].concat()),
            required: (!required.is_empty()).then_some(required),
            claims: Vec::from_iter((name == "partially_accepted").then_some(Condition::ScoresPart)),
            ..Self::default()
        })
    }

    /// Sets what a map in `submissions.yaml` says. `groups` are those that a score is asked of.
    pub fn read(&mut self, node: &Node, groups: &[Option<String>]) -> Result<()> {
        self.permitted = node.at(&["permitted"], verdicts)?.or(self.permitted.take());
        self.required = node.at(&["required"], verdicts)?.or(self.required.take());
        self.claims.extend(node.at(&["message"], Node::text)?.map(|it| Condition::Says(it.into())));
        if let Some(score) = node.get("score")? {
            let (low, high) = match score.list() {
                [only] => (only.number()?, only.number()?),
                [low, high] => (low.number()?, high.number()?),
                _ => return Err(score.fault("`score` is a number, or a list of two")),
            };
            if groups.is_empty() {
                return Err(score.fault("only a scoring problem and its groups have a score"));
            }
            self.claims.extend(groups.iter().map(|group| Condition::Scores {
                group: group.clone(),
                low,
                high,
            }));
        }
        let Some(bound) = node.get("use_for_time_limit")? else { return Ok(()) };
        match bound.text()? {
            "lower" => {
                self.permitted.get_or_insert(Verdict::ALL.into()).retain(|&it| it != TimeLimit)
            }
            "upper" => self.required = Some(vec![TimeLimit]),
            _ => self.is_exempt = !bound.flag()?,
        }
        Ok(())
    }

    /// Whether the solver must finish in time on some case.
    pub fn bounds_limit(&self) -> bool {
        !self.is_exempt && self.permitted.as_ref().is_some_and(|it| !it.contains(&TimeLimit))
    }
}

/// All rules hold together. With `has_partial`, `AC` in the format's sense takes in `PARTIAL`.
pub fn apply(rules: &[Rule], has_partial: bool, solver: &mut Solver) {
    let widened = |verdicts: &[Verdict]| {
        let partial = (has_partial && verdicts.contains(&Accepted)).then_some(Partial);
        Vec::from_iter(verdicts.iter().copied().chain(partial))
    };
    let mut permitted =
        if rules.is_empty() { Expectation::anything() } else { Expectation::at_run_time() };
    let (mut required, mut is_narrowed) = (None, false);
    for rule in rules {
        let mut claims = rule.claims.clone();
        if let Some(verdicts) = &rule.permitted {
            let own = Expectation::new(&[], &widened(verdicts));
            match rule.cases {
                Some(_) => claims.push(Condition::Permits(own)),
                None if std::mem::replace(&mut is_narrowed, true) => {
                    permitted = permitted.within(own)
                }
                None => permitted = own,
            }
            claims.extend((!verdicts.contains(&Accepted)).then_some(Condition::NeverPasses));
        }
        match &rule.required {
            Some(verdicts)
                if rule.cases.is_none() && required.is_none() && !verdicts.contains(&Accepted) =>
            {
                required = Some(verdicts)
            }
            // A rule that lists all four asks for nothing.
            Some(verdicts) if verdicts.len() < CRASHES.len() + 3 => {
                claims.push(Condition::Requires(widened(verdicts)))
            }
            _ => {}
        }
        solver.requirements.extend(
            claims
                .into_iter()
                .map(|condition| Requirement { cases: rule.cases.clone(), condition }),
        );
    }
    let demanded = required.map_or(Expectation::default(), |it| Expectation::new(it, &[]));
    solver.expectation = permitted.or(demanded.within(permitted));
    // What no case is permitted to get can never be met, and must not vanish for that.
    if let Some(verdicts) = required.filter(|_| solver.expectation.required().next().is_none()) {
        solver.requirements.push(Requirement::on_all(Condition::Requires(verdicts.clone())));
    }
}

fn verdicts(node: &Node) -> Result<Vec<Verdict>> {
    let choices: [(&str, &[Verdict]); 4] =
        [("AC", &[Accepted]), ("WA", &[WrongAnswer]), ("TLE", &[TimeLimit]), ("RTE", &CRASHES)];
    let lists: Vec<&[Verdict]> =
        node.list().iter().map(|item| item.one_of(&choices)).collect::<Result<_>>()?;
    Ok(Vec::from_iter(BTreeSet::from_iter(lists.concat())))
}

/// A key of `submissions.yaml`. It matches a path, and all that is under one.
pub struct Pattern(GlobMatcher);

impl Pattern {
    pub fn new(key: &Node) -> Result<Self> {
        key.parsed(check_glob)?;
        let glob = GlobBuilder::new(key.text()?.trim_end_matches('/'))
            .literal_separator(true)
            .empty_alternates(true)
            .build();
        Ok(Self(glob.map_err(|error| key.fault(error.to_string()))?.compile_matcher()))
    }

    pub fn is_exactly(&self, path: &str) -> bool {
        self.0.is_match(path)
    }

    pub fn covers(&self, path: &str) -> bool {
        self.is_exactly(path) || path.match_indices('/').any(|(at, _)| self.is_exactly(&path[..at]))
    }
}
