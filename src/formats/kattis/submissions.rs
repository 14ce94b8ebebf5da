//! The programs under `submissions`.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use super::data::has_legal_name;
use super::domjudge::{Tag, tags_in};
use super::labels::{self, Pattern, Rule, STANDARD_FOLDERS};
use super::manifest::{Manifest, Version};
use super::programs::{self, Hints, language_id};
use crate::formats::shared::graders::family;
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::spec::ProblemSpec;
use crate::formats::shared::yaml::Node;
use crate::fs::{file_name, shown, slashed};
use crate::model::{Condition, Diagnostic, Program, Solver, Source, Verdict};
use crate::text::{did_you_mean, listed, problem_prefix};

const OWN_KEYS: [&str; 9] = [
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];

/// One submission, before its files are looked at.
struct Listed<'a> {
    name: String,
    path: &'a Path,
    /// The folder under `submissions` that it is in, if any.
    folder: &'a str,
    hints: Hints,
    is_model: bool,
    /// Its folder's, which `submissions.yaml` may change.
    usual: Option<Rule>,
    more: Vec<Rule>,
}

/// Adds the solvers to the package, and returns the names of those that bound the time limit.
pub fn read(
    dir: PackageDir,
    manifest: &Manifest,
    has_judge: bool,
    spec: &mut ProblemSpec,
) -> Result<Vec<String>> {
    let top = dir.folder.join("submissions");
    let mut places = Vec::new();
    for entry in programs::entries(dir, &top)? {
        match entry.is_dir() {
            true => places.extend(
                programs::entries(dir, &entry)?.into_iter().map(|path| (file_name(&entry), path)),
            ),
            false if entry.ends_with("submissions.yaml") => {}
            false => places.push((String::new(), entry)),
        }
    }
    places.retain(|(_, path)| has_legal_name(path, &mut spec.diagnostics));
    let mut all = Vec::new();
    for (folder, path) in &places {
        let (name, usual) =
            (slashed(path.strip_prefix(&top)?), Rule::of_folder(folder, manifest.version));
        all.push(Listed {
            name,
            path,
            folder,
            hints: Hints::default(),
            is_model: false,
            usual,
            more: Vec::new(),
        });
    }
    read_entry_points(&dir.folder.join("submissions.json"), &mut all)?;
    read_rules(&top.join("submissions.yaml"), &mut all, spec)?;

    let has_partial = manifest.is_scoring && has_judge && manifest.version != Version::Legacy;
    let (mut witnesses, mut unlabelled) = (Vec::new(), Vec::new());
    for submission in all {
        let Some(program) = programs::program(dir, submission.path, &submission.hints)? else {
            continue;
        };
        let program = as_judged(program, manifest, spec);
        let rules = submission.rules(&program, spec);
        let is_witness = match manifest.version {
            Version::Legacy => submission.folder == "accepted",
            _ => rules.iter().any(Rule::bounds_limit),
        };
        witnesses.extend(is_witness.then(|| submission.name.clone()));
        unlabelled.extend(rules.is_empty().then(|| submission.name.clone()));
        if submission.is_model || (submission.folder == "accepted" && spec.reference.is_none()) {
            spec.reference = Some(submission.name.clone());
        }
        let mut solver = Solver::new(submission.name, program);
        labels::apply(&rules, has_partial, &mut solver);
        spec.solvers.push(solver);
    }
    if !unlabelled.is_empty() {
        let (problem, names) = (problem_prefix(&file_name(dir.folder)), listed(unlabelled));
        spec.diagnostics.push(Diagnostic::info(format!(
            "{problem}nothing is expected of {names}, as no folder, tag or rule says what"
        )));
    }
    Ok(witnesses)
}

impl Listed<'_> {
    fn rules(&self, program: &Program, spec: &mut ProblemSpec) -> Vec<Rule> {
        let mut usual = self.usual.clone();
        // Real packages have stale tags in these folders, and the tools pass over them there.
        let files =
            if STANDARD_FOLDERS.contains(&self.folder) { Vec::new() } else { program.files() };
        match files.into_iter().map(tags_in).collect::<Result<Vec<_>>>() {
            Ok(tags) => {
                usual = tagged(tags.into_iter().flatten(), spec.scoring.is_some()).or(usual)
            }
            Err(error) => spec.diagnostics.push(Diagnostic::error(&error)),
        }
        if spec.scoring.is_none() && self.folder == "partially_accepted" {
            spec.diagnostics.push(Diagnostic::warning(format!(
                "{} cannot be partly accepted, as its problem has no scores",
                shown(self.path)
            )));
        }
        let says_something = |rule: &Rule| {
            rule.permitted.is_some() || rule.required.is_some() || !rule.claims.is_empty()
        };
        usual.into_iter().chain(self.more.iter().cloned()).filter(says_something).collect()
    }
}

fn tagged(tags: impl Iterator<Item = Tag>, has_scores: bool) -> Option<Rule> {
    let mut rule = None::<Rule>;
    for tag in tags {
        match tag {
            Tag::Verdicts(verdicts) => {
                let rule = rule.get_or_insert_default();
                rule.permitted = Some([&verdicts[..], &[Verdict::Accepted]].concat());
                rule.required = Some(verdicts).filter(|it| !it.contains(&Verdict::Accepted));
            }
            Tag::Score(score) if has_scores => rule
                .get_or_insert_default()
                .claims
                .push(Condition::Scores { group: None, low: score, high: score }),
            Tag::Score(_) => {}
        }
    }
    rule
}

fn as_judged(program: Program, manifest: &Manifest, spec: &mut ProblemSpec) -> Program {
    let Program::Source(source) = program else { return program };
    let is_allowed = |codes: &Vec<String>| {
        codes.iter().any(|code| language_id(code) == family(&source.language))
    };
    if !manifest.languages.as_ref().is_none_or(is_allowed) {
        let text = format!(
            "{} is judged, though `languages` in problem.yaml does not allow {}",
            shown(&source.entry),
            source.language.id
        );
        spec.diagnostics.push(Diagnostic::warning(text));
    }
    let python = spec.graders.python.clone().filter(|_| source.language.id == "python");
    Program::Source(Source { language: python.unwrap_or(source.language), ..source })
}

/// DOMjudge's `submissions.json`.
fn read_entry_points(path: &Path, all: &mut [Listed]) -> Result<()> {
    for (key, value) in Node::read_if_there(path)?.entries()? {
        let name = key.text()?.trim_start_matches("submissions/").trim_end_matches('/');
        if let Some(submission) = all.iter_mut().find(|it| it.name == name) {
            submission.hints.entry = value.at(&["entry_point"], Node::text)?.map(Into::into);
        }
    }
    Ok(())
}

fn read_rules(path: &Path, all: &mut [Listed], spec: &mut ProblemSpec) -> Result<()> {
    let root = Node::read_if_there(path)?;
    spec.files.push(path.into());
    for (key, node) in root.entries()? {
        let (pattern, glob) = (Pattern::new(key)?, key.text()?.trim_end_matches('/'));
        let total = Vec::from_iter(spec.scoring.is_some().then_some(None));
        let mut rule = Rule::default();
        rule.read(node, &total)?;
        let on_some_cases = rules_on_cases(node, spec)?;
        let mut matched = all.iter_mut().filter(|it| pattern.covers(&it.name)).peekable();
        if matched.peek().is_none() && Rule::of_folder(glob, Version::Final).is_none() {
            spec.diagnostics.push(Diagnostic::warning(
                key.fault(format!("`{glob}` matches no submission")).to_string(),
            ));
        }
        for submission in matched {
            // A folder's bare name changes what is usual for it, and any other key adds to that.
            match submission.usual.as_mut().filter(|_| submission.folder == glob) {
                Some(usual) => usual.read(node, &total)?,
                None => submission.more.push(rule.clone()),
            }
            // Nobody sets it without meaning the whole submission.
            submission.usual.iter_mut().for_each(|usual| usual.is_exempt |= rule.is_exempt);
            submission.more.extend(on_some_cases.iter().cloned());
            let text = |key| node.at(&[key], |it| it.text().map(String::from));
            submission.hints.language = text("language")?.or(submission.hints.language.take());
            submission.hints.entry = text("entrypoint")?.or(submission.hints.entry.take());
            submission.is_model |= node.at(&["model_solution"], Node::flag)? == Some(true);
        }
    }
    Ok(())
}

/// Every key that the format does not define is a glob over cases and groups.
fn rules_on_cases(node: &Node, spec: &ProblemSpec) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    for (key, value) in node.entries()? {
        let glob = key.text()?;
        if OWN_KEYS.contains(&glob) {
            continue;
        }
        let pattern = Pattern::new(key)?;
        let cases: BTreeSet<String> = spec
            .cases
            .iter()
            .map(|case| case.name.clone())
            .filter(|it| pattern.covers(it))
            .collect();
        if cases.is_empty()
            && !(value.is_map() && (glob.starts_with("sample") || glob.starts_with("secret")))
        {
            return Err(key.fault(format!(
                "`{glob}` is no key, and matches no case{}",
                did_you_mean(glob, OWN_KEYS)
            )));
        }
        let groups = spec
            .scoring
            .iter()
            .flat_map(|it| it.root.groups())
            .filter(|it| pattern.is_exactly(&it.name));
        let mut rule = Rule { cases: Some((glob.into(), cases)), ..Rule::default() };
        rule.read(value, &Vec::from_iter(groups.map(|it| Some(it.name.clone()))))?;
        rules.push(rule);
    }
    Ok(rules)
}
