//! DMOJ's `init.yml`. The site keeps the limits, so it has none.

mod entry;
mod judges;
mod patterns;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::shared::format::{Format, PackageFormat, WarnIfUnread};
use super::shared::listed::{Namer, has_inputs, has_key};
use super::shared::package_dir::PackageDir;
use super::shared::spec::ProblemSpec;
use super::shared::yaml::Node;
use crate::config::CheckerChoice;
use crate::fs::shown;
use crate::limits;
use crate::model::{
    Acceptance, Aggregation, Case, CaseScore, CaseSettings, Diagnostic, Group, InputSource, Member,
    Recipe, Scoring, StandardChecker,
};
use entry::Entry;

pub const FORMAT: Format = Format::Package(PackageFormat {
    name: NAME,
    files: &[FILE],
    recognises,
    read,
    is_data_only: true,
    warn_if_unread: WarnIfUnread::Anywhere(&[FILE]),
});
const NAME: &str = "DMOJ";
const FILE: &str = "init.yml";
const UNSUPPORTED: [&str; 6] =
    ["generator", "custom_judge", "signature_grader", "symlinks", "file_io", "communication"];
const UNSUPPORTED_IN_CASES: [&str; 5] =
    ["checker", "generator", "generator_args", "binary_data", "output_limit_length"];
const KEYS: &str = "archive test_cases pretest_test_cases points checker interactive unbuffered hints \
    output_prefix_length output_limit_length wall_time_factor binary_data";

fn recognises(folder: &Path) -> bool {
    has_key(&folder.join(FILE), &["test_cases", "archive"])
        || (has_key(&folder.join(FILE), &["checker", "points"]) && has_inputs(folder))
}

fn read(dir: PackageDir) -> Result<ProblemSpec> {
    let root = Node::read(&dir.folder.join(FILE))?;
    let mut spec = ProblemSpec::new(NAME, root.file());
    refuse(&root, &UNSUPPORTED)?;
    spec.diagnostics.extend(root.keys_without_effect(KEYS)?);
    spec.overrides.raw_input = root.at(&["binary_data"], Node::flag)?;
    spec.overrides.output_limit =
        root.at(&["output_limit_length"], Node::number)?.map(|it| it as u64);
    judges::read(dir, &root, &mut spec)?;
    let zip = root.at(&["archive"], |it| it.parsed(|it| dir.file(it)))?;
    let unpacked = zip.as_deref().map(|zip| dir.tree.unpack(zip)).transpose()?;
    spec.files.extend(zip);
    let data = PackageDir { folder: unpacked.as_deref().unwrap_or(dir.folder), ..dir };
    let mut count = 0;
    for entry in root.cases("test_cases")?.iter().chain(root.cases("pretest_test_cases")?) {
        count += entry.cases("batched")?.len().max(1);
        entry.check_count(count, limits::LISTED_CASES, "cases")?;
    }
    let entries = match root.get("test_cases")? {
        Some(list) if !list.is_map() => {
            list.list().iter().map(|it| listed(dir, data, it)).collect::<Result<_>>()?
        }
        formats => patterns::matched(data, formats.unwrap_or(&root))?,
    };
    let pretest = |node| {
        refuse(node, &["batched"])?;
        Ok(Entry { is_pretest: true, points: Some(0.0), ..listed(dir, data, node)? })
    };
    let pretests = root.get("pretest_test_cases")?.map_or(&[][..], Node::list);
    let pretests: Vec<Entry> = pretests.iter().map(pretest).collect::<Result<_>>()?;

    let counts_lines = matches!(
        spec.overrides.checker,
        Some(CheckerChoice::StandardChecker(StandardChecker::Linecount))
    );
    if counts_lines && entries.iter().any(|it| it.files.len() > 1) {
        spec.diagnostics.push(Diagnostic::skipped(format!(
            "{}: a batch earns the least of its cases here, while DMOJ gives it nothing if \
             `linecount` finds a wrong line before its last case",
            shown(&spec.files[0])
        )));
    }
    let usual_points = root.at(&["points"], Node::number)?.unwrap_or(1.0);
    let (mut namer, mut members, mut gates, mut batches) =
        (Namer::default(), Vec::new(), Vec::new(), 0);
    let mut dependencies = 0;
    for (entry, number) in [pretests, entries].into_iter().flat_map(|it| it.into_iter().zip(1..)) {
        batches += usize::from(entry.is_batch);
        let name = match entry {
            Entry { is_pretest: true, .. } => format!("pretest{number}"),
            Entry { is_batch: true, .. } => format!("batch{batches}"),
            _ => format!("case{number}"),
        };
        let points = entry.points.unwrap_or(usual_points);
        if entry.dependencies.iter().any(|it| !(1..batches).contains(it)) {
            bail!(root.fault(format!("{name} depends on a batch that does not come before it")));
        }
        dependencies += entry.dependencies.len() + gates.len();
        root.check_count(dependencies, limits::DEPENDENCIES, "dependencies between groups")?;
        let needs =
            entry.dependencies.iter().map(|it| format!("batch{it}")).chain(gates.clone()).collect();
        let terms = Arc::new(CaseSettings {
            score: Some(CaseScore::UpTo(points)),
            ..CaseSettings::default()
        });
        let mut group = Group { name, aggregation: Aggregation::Min, needs, ..Group::default() };
        for (input, answer) in entry.files {
            let recipe = input.is_none().then(|| {
                Arc::new(Recipe {
                    input: Some(InputSource::Text(String::new())),
                    ..Recipe::default()
                })
            });
            let base = if input.as_ref().is_some_and(|it| it.starts_with(data.folder)) {
                data.folder
            } else {
                dir.folder
            };
            let case = namer.case(
                base,
                &group.name,
                input.unwrap_or(dir.folder.join(&group.name)),
                answer,
            );
            group.members.push(Member::Case(case.name.clone()));
            spec.cases_mut().push(Case { settings: terms.clone(), recipe, ..case });
        }
        // After an entry without points fails, DMOJ skips the rest.
        gates.extend((points == 0.0).then(|| group.name.clone()));
        members.push(Member::Group(group));
    }
    let root = Group { members, acceptance: Acceptance::Always, ..Group::default() };
    spec.scoring = Some(Scoring { root, objective: None, scorer: None });
    Ok(spec)
}

fn refuse(node: &Node, keys: &[&str]) -> Result<()> {
    match node.entries()?.into_iter().find(|(key, _)| key.text().is_ok_and(|it| keys.contains(&it)))
    {
        Some((key, _)) => Err(key.fault(format!("`{}` is not supported here", key.text()?))),
        None => Ok(()),
    }
}

/// `data` is the archive, if there is one. A file that it lacks may lie beside it.
fn listed(dir: PackageDir, data: PackageDir, node: &Node) -> Result<Entry> {
    let batch = node.get("batched")?;
    let mut files = Vec::new();
    for case in batch.map_or(std::slice::from_ref(node), Node::list) {
        [node, case].iter().try_for_each(|it| refuse(it, &UNSUPPORTED_IN_CASES))?;
        let [input, answer] = ["in", "out"].map(|key| {
            case.at(&[key], |it| it.parsed(|name| dir.file(name).or_else(|_| data.file(name))))
        });
        files.push((input?, answer?));
    }
    let dependencies = node
        .get("dependencies")?
        .map_or(&[][..], Node::list)
        .iter()
        .map(|it| Ok(it.number()? as usize));
    Ok(Entry {
        files,
        is_batch: batch.is_some(),
        is_pretest: false,
        points: node.at(&["points"], Node::number)?,
        dependencies: dependencies.collect::<Result<_>>()?,
    })
}
