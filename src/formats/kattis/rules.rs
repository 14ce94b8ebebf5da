//! What a submission is expected to do, according to its folder, its tags and `submissions.yaml`.

use std::collections::BTreeSet;

use anyhow::Result;
use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::domjudge;
use super::manifest::Version;
use crate::config::check_glob;
use crate::formats::shared::yaml::{self, Key, Value};
use crate::model::{Condition, Expectation, Requirement, Solver, Verdict};
use Verdict::{Accepted, MemoryLimit, OutputLimit, Partial, RuntimeError, TimeLimit, WrongAnswer};

/// What the format calls `RTE`. It has no verdicts of its own for memory and output.
const CRASHES: [Verdict; 3] = [RuntimeError, MemoryLimit, OutputLimit];
const VERDICTS: [(&str, &[Verdict]); 4] =
    [("AC", &[Accepted]), ("WA", &[WrongAnswer]), ("TLE", &[TimeLimit]), ("RTE", &CRASHES)];

/// The keys under a glob in `submissions.yaml`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RuleKeys {
    pub language: Value,
    pub entrypoint: Value,
    #[serde(rename = "authors")]
    _authors: IgnoredAny,
    pub model_solution: Value,
    permitted: Value,
    required: Value,
    score: Value,
    message: Value,
    use_for_time_limit: Value,
}

impl yaml::Keys for RuleKeys {}

#[derive(Clone, Default)]
pub struct Rule {
    /// A glob and the cases that it matches. `None` means all cases.
    pub cases: Option<(String, BTreeSet<String>)>,
    /// Every case must get one of these verdicts.
    pub permitted: Option<Vec<Verdict>>,
    /// Some case must get one of these verdicts.
    pub required: Option<Vec<Verdict>>,
    pub conditions: Vec<Condition>,
    /// Whether it has `use_for_time_limit: false`.
    pub is_exempt: bool,
}

impl Rule {
    /// The rule that a folder's name implies, if any.
    pub fn of_folder(name: &str, version: Version) -> Option<Self> {
        let is_legacy = version == Version::Legacy;
        let every_failure = [&CRASHES[..], &[WrongAnswer, TimeLimit]].concat();
        let (required, also_permitted) = match name {
            "accepted" => (Vec::new(), Vec::new()),
            "time_limit_exceeded" if is_legacy => (vec![TimeLimit], vec![WrongAnswer]),
            "run_time_error" if is_legacy => (CRASHES.into(), every_failure),
            "run_time_error" => (CRASHES.into(), Vec::new()),
            "partially_accepted" => (Vec::new(), every_failure),
            "rejected" => (every_failure, Vec::new()),
            "brute_force" => ([&CRASHES[..], &[TimeLimit]].concat(), Vec::new()),
            _ => (domjudge::verdicts(name)?.into(), Vec::new()),
        };
        let mut rule = Self {
            permitted: Some([&required[..], &also_permitted, &[Accepted]].concat()),
            required: (!required.is_empty()).then_some(required),
            ..Self::default()
        };
        if name == "partially_accepted" {
            rule.conditions.push(Condition::ScoresPart);
        }
        Some(rule)
    }

    /// Applies keys of `submissions.yaml`. A `score` refers to `groups`, where `None` is the total.
    pub fn update(&mut self, keys: &RuleKeys, groups: &[Option<String>]) -> Result<()> {
        if !keys.permitted.is_null() {
            self.permitted = Some(verdicts(&keys.permitted)?);
        }
        if !keys.required.is_null() {
            self.required = Some(verdicts(&keys.required)?);
        }
        if !keys.message.is_null() {
            self.conditions.push(Condition::Says(keys.message.text()?.into()));
        }
        if !keys.score.is_null() {
            let (low, high) = match keys.score.list() {
                [only] => (only.number()?, only.number()?),
                [low, high] => (low.number()?, high.number()?),
                _ => {
                    return Err(keys
                        .score
                        .place
                        .error("`score` must be a number, or a list of two numbers"));
                }
            };
            if groups.is_empty() {
                let text = "only a scoring problem and its groups have a score";
                return Err(keys.score.place.error(text));
            }
            for group in groups {
                self.conditions.push(Condition::Scores { group: group.clone(), low, high });
            }
        }
        match keys.use_for_time_limit.optional(Value::text)? {
            None => {}
            Some("lower") => {
                let permitted = self.permitted.get_or_insert(Verdict::ALL.into());
                permitted.retain(|&verdict| verdict != TimeLimit);
            }
            Some("upper") => self.required = Some(vec![TimeLimit]),
            Some(_) => self.is_exempt = !keys.use_for_time_limit.flag()?,
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.permitted.is_none() && self.required.is_none() && self.conditions.is_empty()
    }

    /// Whether the solver must finish in time, so that the time limit is inferred from it.
    pub fn bounds_time_limit(&self) -> bool {
        !self.is_exempt && self.permitted.as_ref().is_some_and(|list| !list.contains(&TimeLimit))
    }
}

/// Sets a solver's expectation and requirements so that all the rules apply. With `has_partial`,
/// the format's `AC` includes `PARTIAL`.
pub fn apply(rules: &[Rule], has_partial: bool, solver: &mut Solver) {
    let with_partial = |verdicts: &[Verdict]| {
        let mut verdicts = verdicts.to_vec();
        if has_partial && verdicts.contains(&Accepted) {
            verdicts.push(Partial);
        }
        verdicts
    };
    // What is permitted and required of the whole run. All else becomes a requirement.
    let mut permitted: Option<Expectation> = None;
    let mut required = None;
    for rule in rules {
        let mut conditions = rule.conditions.clone();
        if let Some(verdicts) = &rule.permitted {
            let own = Expectation::new(&[], &with_partial(verdicts));
            if rule.cases.is_some() {
                conditions.push(Condition::Permits(own));
            } else {
                permitted = Some(permitted.map_or(own, |earlier| earlier.within(own)));
            }
            if !verdicts.contains(&Accepted) {
                conditions.push(Condition::NeverPasses);
            }
        }
        if let Some(verdicts) = &rule.required {
            // A rule that lists all of AC, WA, TLE and RTE requires nothing.
            let lists_all = VERDICTS.iter().all(|(_, named)| verdicts.contains(&named[0]));
            if rule.cases.is_none() && required.is_none() && !verdicts.contains(&Accepted) {
                required = Some(verdicts);
            } else if !lists_all {
                conditions.push(Condition::Requires(with_partial(verdicts)));
            }
        }
        for condition in conditions {
            solver.requirements.push(Requirement { cases: rule.cases.clone(), condition });
        }
    }
    let default =
        if rules.is_empty() { Expectation::anything() } else { Expectation::at_run_time() };
    let permitted = permitted.unwrap_or(default);
    let expected = required.map_or(Expectation::default(), |list| Expectation::new(list, &[]));
    solver.expectation = permitted.or(expected.within(permitted));
    // A required verdict that is not permitted can never occur, which must still be a failure.
    if let Some(verdicts) = required
        && solver.expectation.required().next().is_none()
    {
        solver.requirements.push(Requirement::on_all(Condition::Requires(verdicts.clone())));
    }
}

fn verdicts(value: &Value) -> Result<Vec<Verdict>> {
    let mut verdicts = BTreeSet::<Verdict>::new();
    for name in value.list() {
        verdicts.extend(name.one_of(&VERDICTS)?);
    }
    Ok(verdicts.into_iter().collect())
}

/// A glob that is a key of `submissions.yaml`.
pub struct Pattern(GlobMatcher);

impl Pattern {
    pub fn new(key: &Key) -> Result<Self> {
        check_glob(&key.name).map_err(|error| key.place.error(error))?;
        let glob = GlobBuilder::new(key.name.trim_end_matches('/'))
            .literal_separator(true)
            .empty_alternates(true)
            .build()
            .map_err(|error| key.place.error(error.to_string()))?;
        Ok(Self(glob.compile_matcher()))
    }

    pub fn matches(&self, path: &str) -> bool {
        self.0.is_match(path)
    }

    /// Whether it matches the path or one of the folders that contain it.
    pub fn covers(&self, path: &str) -> bool {
        self.matches(path) || path.match_indices('/').any(|(end, _)| self.matches(&path[..end]))
    }
}
