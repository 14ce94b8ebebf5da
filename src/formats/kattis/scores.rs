//! A scoring problem's groups, by the legacy keys or by those of 2025-09.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::data::{DataFolder, Entry, Inherited};
use super::manifest::{Manifest, Version};
use super::programs;
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::yaml::Node;
use crate::fs::shown;
use crate::model::{Acceptance, Aggregation, Case, CaseScore, Diagnostic, Group, Member, Scoring};
use crate::text::did_you_mean;

const LEGACY_KEYS: [&str; 6] =
    ["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];

struct Reader<'a> {
    manifest: &'a Manifest,
    has_judge: bool,
    worths: HashMap<String, CaseScore>,
    /// The groups that have been read to their ends.
    earlier: Vec<String>,
}

pub fn read(
    dir: PackageDir,
    data: &DataFolder,
    manifest: &Manifest,
    has_judge: bool,
    cases: &mut [Case],
) -> Result<Scoring> {
    let mut reader = Reader { manifest, has_judge, worths: HashMap::new(), earlier: Vec::new() };
    let root = if manifest.version == Version::Legacy || has_legacy_keys(data) {
        reader.legacy(data, &Inherited(Vec::new()))?
    } else {
        reader.modern_root(data)?
    };
    for case in cases {
        Arc::make_mut(&mut case.settings).score = reader.worths.get(&case.name).copied();
    }
    let graders = dir.folder.join("graders");
    let needs_scorer =
        root.groups().iter().any(|group| matches!(group.aggregation, Aggregation::Scorer(_)));
    let scorer = || {
        let first =
            programs::helpers(dir, &graders)?.into_iter().next().map(|(_, program)| program);
        first.with_context(|| {
            format!("a group has `grading: custom`, and there is no program in {}", shown(&graders))
        })
    };
    let is_open = reader.worths.values().any(|score| matches!(score, CaseScore::Open { .. }));
    Ok(Scoring {
        root,
        objective: is_open.then_some(manifest.objective),
        scorer: needs_scorer.then(scorer).transpose()?,
    })
}

/// Without scores, a solver must pass every case, whatever a grader would make of them.
pub fn name_unused_grading(folder: &DataFolder, diagnostics: &mut Vec<Diagnostic>) -> Result<()> {
    const LENIENT: [&str; 4] =
        ["custom", "always_accept", "accept_if_any_accepted", "ignore_sample"];
    if let Some(settings) = &folder.settings {
        for node in [settings.get("grading")?, settings.get("grader_flags")?].into_iter().flatten()
        {
            let words = node
                .words()
                .unwrap_or_default()
                .into_iter()
                .filter(|it| LENIENT.contains(&it.as_str()));
            let fault = |word| {
                node.fault(format!(
                    "`{word}` is supported only in scoring problems, and has no effect"
                ))
            };
            diagnostics.extend(words.map(|word| Diagnostic::warning(fault(word).to_string())));
        }
    }
    folder.folders().try_for_each(|it| name_unused_grading(it, diagnostics))
}

fn has_legacy_keys(folder: &DataFolder) -> bool {
    let has_one =
        |settings: &Node| LEGACY_KEYS.iter().any(|key| matches!(settings.get(key), Ok(Some(_))));
    folder.settings.as_ref().is_some_and(has_one) || folder.folders().any(has_legacy_keys)
}

impl Reader<'_> {
    /// Every folder is a group, and inherits each key from those above.
    fn legacy(&mut self, folder: &DataFolder, outer: &Inherited) -> Result<Group> {
        let keys = outer.and(folder.settings.as_ref());
        let (least, most) = keys.at(&["range"], range)?.unwrap_or_default();
        let ends_at_failure = keys
            .at(&["on_reject"], |it| it.one_of(&[("break", true), ("continue", false)]))?
            .unwrap_or(true);
        let mut group = Group {
            name: folder.name.clone(),
            ends_at_failure,
            forfeits: true,
            least,
            most,
            ..Group::default()
        };
        let flags = keys.at(&["grader_flags"], Ok)?;
        let mut ignores_sample = false;
        if keys.at(&["grading"], |it| it.one_of(&[("default", false), ("custom", true)]))?
            == Some(true)
        {
            group.aggregation =
                Aggregation::Scorer(flags.map(Node::words).transpose()?.unwrap_or_default());
        } else if let Some(flags) = flags {
            ignores_sample = apply_grader_flags(flags, &mut group)?;
        }

        let (passed, failed) = (
            keys.at(&["accept_score"], Node::number)?,
            keys.at(&["reject_score"], Node::number)?.unwrap_or(0.0),
        );
        let may_score = self.has_judge && self.manifest.version != Version::Legacy;
        let score = match passed {
            _ if self.manifest.has_custom_score => CaseScore::Open { failed },
            Some(passed) if may_score => CaseScore::UpTo(passed),
            None if may_score => CaseScore::Open { failed },
            _ => CaseScore::Fixed { passed: passed.unwrap_or(1.0), failed },
        };
        for entry in &folder.entries {
            match entry {
                Entry::Test(test) => group.members.extend(self.members(&[&test.name], score)),
                Entry::Folder(inner) if inner.holds_invalid_inputs() => {}
                Entry::Folder(inner) => {
                    let is_ignored = ignores_sample && inner.name == "sample";
                    group
                        .members
                        .push(Member::Group(Group { is_ignored, ..self.legacy(inner, &keys)? }));
                }
            }
        }
        Ok(group)
    }

    fn modern_root(&mut self, data: &DataFolder) -> Result<Group> {
        let mut root = Group { acceptance: Acceptance::Always, ..Group::default() };
        for folder in data.folders().filter(|it| !it.holds_invalid_inputs()) {
            let group = if folder.name == "sample" {
                self.earlier.push(folder.name.clone());
                let members = self.members(&folder.test_names(), CaseScore::Nothing);
                Group { name: folder.name.clone(), members, is_ignored: true, ..Group::default() }
            } else {
                self.modern(folder, Some(100.0))?
            };
            root.members.push(Member::Group(group));
        }
        Ok(root)
    }

    /// Only a folder with a settings file is a group. `usual` is its maximum if that gives none.
    fn modern(&mut self, folder: &DataFolder, usual: Option<f64>) -> Result<Group> {
        let keys = Inherited(Vec::from_iter(&folder.settings));
        let fault = |text: &str| {
            folder
                .settings
                .as_ref()
                .map_or_else(|| anyhow!("data/{}: {text}", folder.name), |it| it.fault(text))
        };
        let most = max_score(folder)?.unwrap_or(usual);
        let folds =
            [("sum", Some(Aggregation::Sum)), ("min", Some(Aggregation::Min)), ("pass-fail", None)];
        let usual_fold = (folder.name == "secret").then_some(Aggregation::Sum);
        let aggregation = keys
            .at(&["score_aggregation", "scoring.aggregation"], |it| it.one_of(&folds))?
            .unwrap_or(usual_fold);
        let aggregation = aggregation
            .or(most.map(Aggregation::AllOrNothing))
            .ok_or_else(|| fault("a pass-fail group needs a `max_score`"))?;
        let needs = keys
            .at(&["require_pass", "scoring.require_pass"], |it| self.needs(it))?
            .unwrap_or_default();

        let (inner, tests): (Vec<&DataFolder>, _) =
            (folder.folders().filter(|it| it.settings.is_some()).collect(), folder.test_names());
        let members = if inner.is_empty() {
            let score = match (&aggregation, most) {
                (&Aggregation::AllOrNothing(passed), _) => CaseScore::Fixed { passed, failed: 0.0 },
                (Aggregation::Sum, Some(most)) => CaseScore::UpTo(most / tests.len() as f64),
                (_, Some(most)) => CaseScore::UpTo(most),
                (_, None) => CaseScore::Open { failed: 0.0 },
            };
            self.members(&tests, score)
        } else if inner.iter().map(|it| it.test_names().len()).sum::<usize>() < tests.len() {
            return Err(fault(
                "it has both groups, which are folders with a test_group.yaml, and cases outside them",
            ));
        } else {
            self.modern_groups(&inner, &aggregation, most)?
        };
        self.earlier.push(folder.name.clone());
        Ok(Group {
            name: folder.name.clone(),
            members,
            aggregation,
            needs,
            most,
            ..Group::default()
        })
    }

    fn modern_groups(
        &mut self,
        folders: &[&DataFolder],
        aggregation: &Aggregation,
        most: Option<f64>,
    ) -> Result<Vec<Member>> {
        let given: Vec<Option<f64>> =
            folders.iter().filter_map(|it| max_score(it).transpose()).collect::<Result<_>>()?;
        // The drafts let the groups without a score share what the others leave.
        let share = |most: f64| match aggregation {
            Aggregation::Sum => {
                (most - given.iter().flatten().sum::<f64>()).max(0.0)
                    / (folders.len() - given.len()).max(1) as f64
            }
            _ => most,
        };
        let usual = most.filter(|_| self.manifest.version == Version::Draft).map(share);
        folders.iter().map(|folder| self.modern(folder, usual).map(Member::Group)).collect()
    }

    fn needs(&self, node: &Node) -> Result<Vec<String>> {
        let names = node.words()?;
        match names.iter().find(|name| !self.earlier.contains(name) && *name != "sample") {
            Some(name) => Err(node.fault(format!(
                "there is no earlier group `{name}`{}",
                did_you_mean(name, self.earlier.iter().map(String::as_str))
            ))),
            None => Ok(names),
        }
    }

    fn members(&mut self, names: &[&str], score: CaseScore) -> Vec<Member> {
        self.worths.extend(names.iter().map(|&name| (name.into(), score)));
        names.iter().map(|&name| Member::Case(name.into())).collect()
    }
}

/// `Some(None)` is `unbounded`.
fn max_score(folder: &DataFolder) -> Result<Option<Option<f64>>> {
    let read = |node: &Node| match node.text()? {
        "unbounded" => Ok(None),
        _ if node.number()? < 0.0 => Err(node.fault("a group's score cannot be negative")),
        _ => node.number().map(Some),
    };
    Inherited(Vec::from_iter(&folder.settings))
        .at(&["max_score", "scoring.max_score", "scoring.score"], read)
}

fn range(node: &Node) -> Result<(Option<f64>, Option<f64>)> {
    let numbers: Option<Vec<f64>> = node.words()?.iter().map(|it| it.parse().ok()).collect();
    match numbers.as_deref() {
        Some(&[low, high]) if low <= high => {
            Ok((low.is_finite().then_some(low), high.is_finite().then_some(high)))
        }
        _ => Err(node.fault("`range` is two numbers, the lower one first")),
    }
}

/// Returns whether the samples are ignored.
fn apply_grader_flags(flags: &Node, group: &mut Group) -> Result<bool> {
    let words = flags.words()?;
    for word in &words {
        match word.as_str() {
            "sum" => group.aggregation = Aggregation::Sum,
            "avg" => group.aggregation = Aggregation::Mean,
            "min" => group.aggregation = Aggregation::Min,
            "max" => group.aggregation = Aggregation::Max,
            "worst_error" | "no_errors" => group.acceptance = Acceptance::WorstFailure,
            "first_error" => group.acceptance = Acceptance::FirstFailure,
            "always_accept" => group.acceptance = Acceptance::Always,
            "accept_if_any_accepted" => group.accepts_any = true,
            "ignore_sample" => {}
            _ => return Err(flags.fault(format!("the default grader has no flag `{word}`"))),
        }
    }
    Ok(words.iter().any(|word| word == "ignore_sample"))
}
