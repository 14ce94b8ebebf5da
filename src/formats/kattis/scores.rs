//! Builds the groups of a scoring problem, from the legacy keys or from those of 2025-09.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use super::data::{DataEntry, DataFolder};
use super::keys::{GroupKeys, Inherited};
use super::manifest::{Manifest, Version};
use super::programs;
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::yaml::Value;
use crate::fs::shown;
use crate::model::{Acceptance, Aggregation, Case, CaseScore, Diagnostic, Group, Member, Scoring};
use crate::text::did_you_mean;

/// Builds the groups, and sets the score of each case.
pub fn read(
    dir: PackageDir,
    data: &DataFolder,
    manifest: &Manifest,
    cases: &mut [Case],
) -> Result<Scoring> {
    let mut reader = ScoreReader { manifest, case_scores: HashMap::new(), earlier: Vec::new() };
    let root = if manifest.version == Version::Legacy || has_legacy_keys(data) {
        reader.legacy_group(data, &Inherited::default())?
    } else {
        reader.modern_root(data)?
    };
    for case in cases {
        Arc::make_mut(&mut case.settings).score = reader.case_scores.get(&case.name).copied();
    }
    let mut scorer = None;
    if root.groups().iter().any(|group| matches!(group.aggregation, Aggregation::Scorer(_))) {
        let folder = dir.folder.join("graders");
        let Some(first) = programs::helpers(dir, &folder, manifest.version)?.into_iter().next()
        else {
            bail!("a group has `grading: custom`, and there is no program in {}", shown(&folder));
        };
        scorer = Some(first.program);
    }
    let is_open = reader.case_scores.values().any(|score| matches!(score, CaseScore::Open { .. }));
    Ok(Scoring { root, objective: is_open.then_some(manifest.objective), scorer })
}

/// Refuses the lenient grading settings in a pass-fail problem, where every case must pass.
pub fn refuse_lenient_grading(folder: &DataFolder, diagnostics: &mut Vec<Diagnostic>) {
    const LENIENT: [&str; 4] =
        ["custom", "always_accept", "accept_if_any_accepted", "ignore_sample"];
    for value in folder.settings.iter().flat_map(|keys| [&keys.grading, &keys.grader_flags]) {
        for word in value.words().unwrap_or_default() {
            if LENIENT.contains(&word.as_str()) {
                let text = format!("`{word}` is supported only in scoring problems");
                diagnostics.push(Diagnostic::skipped(value.place.error(text).to_string()));
            }
        }
    }
    for inner in folder.folders() {
        refuse_lenient_grading(inner, diagnostics);
    }
}

fn has_legacy_keys(folder: &DataFolder) -> bool {
    let has_one = |keys: &GroupKeys| {
        let GroupKeys {
            on_reject, grading, grader_flags, accept_score, reject_score, range, ..
        } = keys;
        [on_reject, grading, grader_flags, accept_score, reject_score, range]
            .iter()
            .any(|value| !value.is_null())
    };
    folder.settings.as_ref().is_some_and(|keys| has_one(keys))
        || folder.folders().any(has_legacy_keys)
}

struct ScoreReader<'a> {
    manifest: &'a Manifest,
    case_scores: HashMap<String, CaseScore>,
    /// The names of the groups that have been read completely.
    earlier: Vec<String>,
}

impl ScoreReader<'_> {
    /// In the legacy format every folder is a group, and inherits each key from those above.
    fn legacy_group(&mut self, folder: &DataFolder, outer: &Inherited) -> Result<Group> {
        let inherited = outer.with(folder.settings.as_deref());
        let mut group = Group {
            name: folder.name.clone(),
            ends_at_failure: true,
            forfeits: true,
            ..Group::default()
        };
        let overall = &self.manifest.grading;
        if let Some(value) = overridden(&overall.range, inherited.get(|keys| &keys.range)) {
            (group.least, group.most) = range(value)?;
        }
        if let Some(value) = inherited.get(|keys| &keys.on_reject) {
            group.ends_at_failure = value.one_of(&[("break", true), ("continue", false)])?;
        }
        let choices = [("first_error", Some(true)), ("grade", Some(false)), ("worst_error", None)];
        if let Some(ends) = overall.on_reject.optional(|value| value.one_of(&choices))?.flatten() {
            group.ends_at_failure = ends;
        }
        let is_custom = match inherited.get(|keys| &keys.grading) {
            Some(value) => value.one_of(&[("default", false), ("custom", true)])?,
            None => false,
        };
        let flags = inherited.get(|keys| &keys.grader_flags);
        let mut ignores_sample = false;
        if is_custom {
            group.aggregation = Aggregation::Scorer(flags.map_or(Ok(Vec::new()), Value::words)?);
        } else if let Some(flags) = flags {
            ignores_sample = apply_grader_flags(flags, &mut group)?;
        }

        let score = self.legacy_case_score(&inherited)?;
        for entry in &folder.entries {
            match entry {
                DataEntry::Case(case) => group.members.extend(self.members(&[&case.name], score)),
                DataEntry::Folder(inner) if inner.has_invalid_inputs() => {}
                // A group without cases has no score, so it does not lower a minimum or a mean.
                DataEntry::Folder(inner) if inner.case_names().is_empty() => {}
                DataEntry::Folder(inner) => {
                    let mut subgroup = self.legacy_group(inner, &inherited)?;
                    subgroup.is_ignored = ignores_sample && inner.name == "sample";
                    group.members.push(Member::Group(subgroup));
                }
            }
        }
        Ok(group)
    }

    fn legacy_case_score(&self, inherited: &Inherited) -> Result<CaseScore> {
        let overall = &self.manifest.grading;
        let passed = overridden(&overall.accept_score, inherited.get(|keys| &keys.accept_score));
        let failed = overridden(&overall.reject_score, inherited.get(|keys| &keys.reject_score));
        let passed = passed.map(Value::number).transpose()?;
        let failed = failed.map_or(Ok(0.0), Value::number)?;
        Ok(if self.manifest.has_custom_score {
            CaseScore::Open { failed }
        } else if self.manifest.validator_may_score() {
            passed.map_or(CaseScore::Open { failed }, CaseScore::UpTo)
        } else {
            CaseScore::Fixed { passed: passed.unwrap_or(1.0), failed }
        })
    }

    fn modern_root(&mut self, data: &DataFolder) -> Result<Group> {
        let mut root = Group { acceptance: Acceptance::Always, ..Group::default() };
        for folder in data.folders().filter(|folder| !folder.has_invalid_inputs()) {
            let group = if folder.name == "sample" {
                self.earlier.push(folder.name.clone());
                let members = self.members(&folder.case_names(), CaseScore::Nothing);
                Group { name: folder.name.clone(), members, is_ignored: true, ..Group::default() }
            } else {
                self.modern_group(folder, Some(100.0))?
            };
            root.members.push(Member::Group(group));
        }
        Ok(root)
    }

    /// In 2025-09 only a folder with a settings file is a group. A maximum of `None` is unbounded.
    fn modern_group(&mut self, folder: &DataFolder, default_max: Option<f64>) -> Result<Group> {
        const AGGREGATIONS: [(&str, Option<Aggregation>); 3] =
            [("sum", Some(Aggregation::Sum)), ("min", Some(Aggregation::Min)), ("pass-fail", None)];
        let error = |text: &str| match &folder.settings {
            Some(keys) => keys.place.error(text),
            None => anyhow!("data/{}: {text}", folder.name),
        };
        let keys = ModernKeys::of(folder)?;
        let most = keys.max_score.map_or(Ok(default_max), max_score)?;
        let aggregation = match keys.aggregation {
            Some(value) => value.one_of(&AGGREGATIONS)?,
            None => (folder.name == "secret").then_some(Aggregation::Sum),
        };
        let aggregation = match (aggregation, most) {
            (Some(aggregation), _) => aggregation,
            (None, Some(most)) => Aggregation::AllOrNothing(most),
            (None, None) => return Err(error("a pass-fail group needs a `max_score`")),
        };
        let needs =
            keys.require_pass.map_or(Ok(Vec::new()), |value| self.required_groups(value))?;

        let cases = folder.case_names();
        let subgroups: Vec<_> = folder.folders().filter(|inner| inner.settings.is_some()).collect();
        let cases_in_subgroups: usize =
            subgroups.iter().map(|inner| inner.case_names().len()).sum();
        let members = if subgroups.is_empty() {
            let score = match (&aggregation, most) {
                (&Aggregation::AllOrNothing(passed), _) => CaseScore::Fixed { passed, failed: 0.0 },
                (Aggregation::Sum, Some(most)) => CaseScore::UpTo(most / cases.len() as f64),
                (_, Some(most)) => CaseScore::UpTo(most),
                (_, None) => CaseScore::Open { failed: 0.0 },
            };
            self.members(&cases, score)
        } else if cases_in_subgroups < cases.len() {
            return Err(error(
                "this group has both subgroups (folders with a test_group.yaml) and cases outside them",
            ));
        } else {
            self.modern_subgroups(&subgroups, &aggregation, most)?
        };
        let name = folder.name.clone();
        self.earlier.push(name.clone());
        Ok(Group { name, members, aggregation, needs, most, ..Group::default() })
    }

    fn modern_subgroups(
        &mut self,
        folders: &[&DataFolder],
        aggregation: &Aggregation,
        parent_max: Option<f64>,
    ) -> Result<Vec<Member>> {
        let mut given_total = 0.0;
        let mut without_score = 0;
        for folder in folders {
            match ModernKeys::of(folder)?.max_score {
                Some(value) => given_total += max_score(value)?.unwrap_or(0.0),
                None => without_score += 1,
            }
        }
        // In the drafts, the groups without a score divide what the others leave.
        let default_max = match (self.manifest.version, aggregation, parent_max) {
            (Version::Draft, Aggregation::Sum, Some(most)) => {
                Some((most - given_total).max(0.0) / f64::from(without_score.max(1)))
            }
            (Version::Draft, _, most) => most,
            _ => None,
        };
        folders
            .iter()
            .map(|folder| self.modern_group(folder, default_max).map(Member::Group))
            .collect()
    }

    fn required_groups(&self, value: &Value) -> Result<Vec<String>> {
        let names = value.words()?;
        for name in &names {
            if !self.earlier.contains(name) && name != "sample" {
                let hint = did_you_mean(name, self.earlier.iter().map(String::as_str));
                return Err(value.place.error(format!("there is no earlier group `{name}`{hint}")));
            }
        }
        Ok(names)
    }

    /// Records the score of these cases, and returns them as members of a group.
    fn members(&mut self, names: &[&str], score: CaseScore) -> Vec<Member> {
        self.case_scores.extend(names.iter().map(|&name| (name.into(), score)));
        names.iter().map(|&name| Member::Case(name.into())).collect()
    }
}

/// The value under `grading` in `problem.yaml`, or else the group's own.
fn overridden<'a>(overall: &'a Value, own: Option<&'a Value>) -> Option<&'a Value> {
    if overall.is_null() { own } else { Some(overall) }
}

/// A group's own scoring keys, under their names of 2025-09 or else those of the drafts.
#[derive(Default)]
struct ModernKeys<'a> {
    max_score: Option<&'a Value>,
    aggregation: Option<&'a Value>,
    require_pass: Option<&'a Value>,
}

impl<'a> ModernKeys<'a> {
    fn of(folder: &'a DataFolder) -> Result<Self> {
        let Some(keys) = &folder.settings else { return Ok(Self::default()) };
        let draft = keys.scoring.optional(Value::map)?;
        let either = |new: &'a Value, old: Option<&'a Value>| {
            Some(new.or(old.unwrap_or(new))).filter(|value| !value.is_null())
        };
        Ok(Self {
            max_score: either(&keys.max_score, draft.map(|old| old.max_score.or(&old.score))),
            aggregation: either(&keys.score_aggregation, draft.map(|old| &old.aggregation)),
            require_pass: either(&keys.require_pass, draft.map(|old| &old.require_pass)),
        })
    }
}

/// A group's maximum score, or `None` for `unbounded`.
fn max_score(value: &Value) -> Result<Option<f64>> {
    if value.text()? == "unbounded" {
        return Ok(None);
    }
    let score = value.number()?;
    if score < 0.0 {
        return Err(value.place.error("a group's score cannot be negative"));
    }
    Ok(Some(score))
}

/// The lowest and the highest score. An infinite one is `None`.
fn range(value: &Value) -> Result<(Option<f64>, Option<f64>)> {
    let numbers: Option<Vec<f64>> = value.words()?.iter().map(|word| word.parse().ok()).collect();
    match numbers.as_deref() {
        Some(&[low, high]) if low <= high => {
            Ok((low.is_finite().then_some(low), high.is_finite().then_some(high)))
        }
        _ => Err(value.place.error("`range` must be two numbers, the lower one first")),
    }
}

/// Applies the flags of the default grader, and returns whether the samples are ignored.
fn apply_grader_flags(flags: &Value, group: &mut Group) -> Result<bool> {
    let mut ignores_sample = false;
    for word in flags.words()? {
        match word.as_str() {
            "sum" => group.aggregation = Aggregation::Sum,
            "avg" => group.aggregation = Aggregation::Mean,
            "min" => group.aggregation = Aggregation::Min,
            "max" => group.aggregation = Aggregation::Max,
            "worst_error" | "no_errors" => group.acceptance = Acceptance::WorstFailure,
            "first_error" => group.acceptance = Acceptance::FirstFailure,
            "always_accept" => group.acceptance = Acceptance::Always,
            "accept_if_any_accepted" => group.accepts_any = true,
            "ignore_sample" => ignores_sample = true,
            _ => return Err(flags.place.error(format!("the default grader has no flag `{word}`"))),
        }
    }
    Ok(ignores_sample)
}
