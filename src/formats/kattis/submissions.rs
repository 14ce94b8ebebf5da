//! Reads the solvers under `submissions`, with their rules.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::data::check_name;
use super::domjudge::{self, Tag};
use super::manifest::{Manifest, Version};
use super::programs::{self, Hints};
use super::rules::{self, Pattern, Rule, RuleKeys};
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::solver_rules::SolverRules;
use crate::formats::shared::spec::ProblemSpec;
use crate::formats::shared::yaml::{self, Entries, Key, Map, Value};
use crate::fs::{file_name, shown, slashed};
use crate::model::{Condition, Diagnostic, Program, Solver, Verdict};
use crate::text::{did_you_mean, listed, problem_prefix};

const STANDARD_FOLDERS: [&str; 4] =
    ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];

/// A file or folder under `submissions`, and what the settings say about it.
#[derive(Default)]
struct Submission {
    name: String,
    path: PathBuf,
    /// The name of the folder under `submissions` that contains it, or an empty string.
    folder: String,
    hints: Hints,
    is_model_solution: bool,
    /// The rule of its folder, which `submissions.yaml` may change.
    folder_rule: Option<Rule>,
    other_rules: Vec<Rule>,
}

/// Adds the solvers, and returns the names of those from which the time limit is inferred.
pub fn read(dir: PackageDir, manifest: &Manifest, spec: &mut ProblemSpec) -> Result<Vec<String>> {
    let mut submissions = list(dir, manifest.version, &mut spec.diagnostics)?;
    read_entry_points(&dir.folder.join("submissions.json"), &mut submissions)?;
    read_rules(&dir.folder.join("submissions/submissions.yaml"), &mut submissions, spec)?;

    let has_partial = manifest.is_scoring && manifest.validator_may_score();
    let mut bounding_time_limit = Vec::new();
    let mut without_rules = Vec::new();
    for submission in submissions {
        let Submission { path, hints, .. } = &submission;
        let Some(program) = programs::program(dir, path, hints, manifest.version)? else {
            continue;
        };
        let rules = all_rules(&submission, &program, spec);
        let is_accepted = submission.folder == "accepted";
        let bounds_time_limit = match manifest.version {
            Version::Legacy => is_accepted,
            _ => rules.iter().any(Rule::bounds_time_limit),
        };
        if bounds_time_limit {
            bounding_time_limit.push(submission.name.clone());
        }
        if rules.is_empty() {
            without_rules.push(submission.name.clone());
        }
        if submission.is_model_solution || (is_accepted && spec.reference.is_none()) {
            spec.reference = Some(submission.name.clone());
        }
        let mut solver = Solver::new(submission.name, program);
        rules::apply(&rules, has_partial, &mut solver);
        spec.solvers.push(solver);
    }
    if !without_rules.is_empty() {
        spec.diagnostics.push(Diagnostic::info(format!(
            "{}nothing is expected of {}, because no folder name, tag or rule gives an expected verdict",
            problem_prefix(&file_name(dir.folder)),
            listed(without_rules)
        )));
    }
    Ok(bounding_time_limit)
}

fn list(
    dir: PackageDir,
    version: Version,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Submission>> {
    let top = dir.folder.join("submissions");
    let mut submissions = Vec::new();
    for entry in programs::entries(dir, &top)? {
        let (folder, paths) = if entry.is_dir() {
            (file_name(&entry), programs::entries(dir, &entry)?)
        } else if entry.ends_with("submissions.yaml") {
            continue;
        } else {
            (String::new(), vec![entry])
        };
        for path in paths {
            if check_name(&path, diagnostics) {
                submissions.push(Submission {
                    name: slashed(path.strip_prefix(&top)?),
                    path,
                    folder: folder.clone(),
                    folder_rule: Rule::of_folder(&folder, version),
                    ..Submission::default()
                });
            }
        }
    }
    Ok(submissions)
}

/// Warns of the submissions in a language that is not allowed. The format's tools judge them too.
pub fn check_languages(rules: &SolverRules, spec: &mut ProblemSpec) {
    for solver in &spec.solvers {
        if let Program::Source(source) = &solver.program
            && !rules.allows(&source.language)
        {
            spec.diagnostics.push(Diagnostic::warning(format!(
                "{} is judged, though `languages` in problem.yaml does not allow {}",
                shown(&source.entry),
                source.language.id
            )));
        }
    }
}

/// The rules that a submission must satisfy. Tags in its source replace the rule of its folder.
fn all_rules(submission: &Submission, program: &Program, spec: &mut ProblemSpec) -> Vec<Rule> {
    let mut main_rule = submission.folder_rule.clone();
    // Real packages have stale tags in the standard folders, and the tools ignore them there.
    if !STANDARD_FOLDERS.contains(&submission.folder.as_str()) {
        match rule_from_tags(program, spec.scoring.is_some()) {
            Ok(rule) => main_rule = rule.or(main_rule),
            Err(error) => spec.diagnostics.push(Diagnostic::error(&error)),
        }
    }
    if spec.scoring.is_none() && submission.folder == "partially_accepted" {
        spec.diagnostics.push(Diagnostic::warning(format!(
            "{} cannot be partially accepted, because its problem has no scores",
            shown(&submission.path)
        )));
    }
    let rules = main_rule.iter().chain(&submission.other_rules);
    rules.filter(|rule| !rule.is_empty()).cloned().collect()
}

fn rule_from_tags(program: &Program, has_scores: bool) -> Result<Option<Rule>> {
    let mut rule = Rule::default();
    for file in program.files() {
        for tag in domjudge::read_tags(file)? {
            match tag {
                Tag::Verdicts(verdicts) => {
                    rule.permitted = Some([&verdicts[..], &[Verdict::Accepted]].concat());
                    rule.required = (!verdicts.contains(&Verdict::Accepted)).then_some(verdicts);
                }
                Tag::Score(score) if has_scores => {
                    rule.conditions.push(Condition::Scores {
                        group: None,
                        low: score,
                        high: score,
                    });
                }
                Tag::Score(_) => {}
            }
        }
    }
    Ok((!rule.is_empty()).then_some(rule))
}

/// Reads DOMjudge's `submissions.json`, whose keys are the paths of submissions.
fn read_entry_points(path: &Path, submissions: &mut [Submission]) -> Result<()> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct EntryPointKeys {
        entry_point: Value,
    }

    impl yaml::Keys for EntryPointKeys {}

    let file: Map<Entries<Value<EntryPointKeys>>> = yaml::read_if_present(path)?;
    for (key, value) in file.entries() {
        let name = key.name.trim_start_matches("submissions/").trim_end_matches('/');
        if let Some(submission) = submissions.iter_mut().find(|submission| submission.name == name)
            && let Some(keys) = value.optional(Value::map)?
        {
            submission.hints.entry = keys.entry_point.optional(Value::text)?.map(Into::into);
        }
    }
    Ok(())
}

/// Reads `submissions.yaml`, whose keys are globs over submissions.
///
/// Under each, a key that the format does not define is a glob over cases and groups. The file is
/// therefore read twice: for the defined keys, and for those globs.
fn read_rules(path: &Path, submissions: &mut [Submission], spec: &mut ProblemSpec) -> Result<()> {
    let defined: Map<Entries<Map<RuleKeys>>> = yaml::read_if_present(path)?;
    let globs: Map<Entries<Map<Entries<Value<RuleKeys>>>>> = yaml::read_if_present(path)?;
    spec.files.push(path.into());
    let total: &[Option<String>] = if spec.scoring.is_some() { &[None] } else { &[] };

    for ((key, keys), case_globs) in defined.entries().zip(&globs.fields) {
        let pattern = Pattern::new(key)?;
        let glob = key.name.trim_end_matches('/');
        let mut rule = Rule::default();
        rule.update(keys, total)?;
        let mut case_rules = Vec::new();
        for (case_glob, value) in case_globs.entries() {
            if !keys.known_keys.contains(&&*case_glob.name) {
                case_rules.push(rule_on_cases(case_glob, value, keys.known_keys, spec)?);
            }
        }

        let is_covered = |submission: &Submission| pattern.covers(&submission.name);
        if !submissions.iter().any(is_covered) && Rule::of_folder(glob, Version::Final).is_none() {
            spec.diagnostics.push(key.place.warning(format!("`{glob}` matches no submission")));
        }
        for submission in submissions.iter_mut().filter(|submission| is_covered(submission)) {
            // A folder's bare name changes the folder's rule, and any other glob adds a rule.
            match &mut submission.folder_rule {
                Some(own) if submission.folder == glob => own.update(keys, total)?,
                _ => submission.other_rules.push(rule.clone()),
            }
            // `use_for_time_limit: false` is always meant for the whole submission.
            if let Some(own) = &mut submission.folder_rule {
                own.is_exempt |= rule.is_exempt;
            }
            submission.other_rules.extend_from_slice(&case_rules);
            if let Some(language) = keys.language.optional(Value::text)? {
                submission.hints.language = Some(language.into());
            }
            if let Some(entry) = keys.entrypoint.optional(Value::text)? {
                submission.hints.entry = Some(entry.into());
            }
            submission.is_model_solution |=
                keys.model_solution.optional(Value::flag)? == Some(true);
        }
    }
    Ok(())
}

/// The rule under a glob over cases and groups, which may also be a misspelt one of `known_keys`.
fn rule_on_cases(
    key: &Key,
    value: &Value<RuleKeys>,
    known_keys: &[&str],
    spec: &ProblemSpec,
) -> Result<Rule> {
    let glob = &*key.name;
    let pattern = Pattern::new(key)?;
    let names = spec.cases.iter().map(|case| &case.name);
    let cases: BTreeSet<String> = names.filter(|name| pattern.covers(name)).cloned().collect();
    let looks_like_rule =
        value.as_map().is_some() && (glob.starts_with("sample") || glob.starts_with("secret"));
    if cases.is_empty() && !looks_like_rule {
        let hint = did_you_mean(glob, known_keys.iter().copied());
        return Err(key
            .place
            .error(format!("`{glob}` is not a known key, and matches no case{hint}")));
    }
    let mut groups = Vec::new();
    for group in spec.scoring.iter().flat_map(|scoring| scoring.root.groups()) {
        if pattern.matches(&group.name) {
            groups.push(Some(group.name.clone()));
        }
    }
    let mut rule = Rule { cases: Some((glob.into(), cases)), ..Rule::default() };
    if !value.is_null() {
        rule.update(value.map()?, &groups)?;
    }
    Ok(rule)
}
