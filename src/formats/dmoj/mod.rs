//! DMOJ's format: an `init.yml` beside the cases, or beside a zip file that contains them.
//!
//! ```yaml
//! archive: data.zip
//! test_cases:
//!   - {in: 1.in, out: 1.out, points: 10}
//!   - {points: 90, batched: [{in: 2.in, out: 2.out}]}
//! ```
//!
//! The site stores the time and memory limits, so the file has none.

mod checkers;
mod entry;
mod patterns;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;

use super::shared::format::{PackageFormat, ProblemFormat, WarnIfUnread};
use super::shared::listed::{Namer, has_inputs, has_key};
use super::shared::package_dir::PackageDir;
use super::shared::spec::ProblemSpec;
use super::shared::yaml::{self, List, Map, Value};
use crate::config::CheckerChoice;
use crate::fs::shown;
use crate::limits;
use crate::model::{
    Acceptance, Aggregation, Case, CaseScore, CaseSettings, Diagnostic, Group, InputSource, Member,
    Recipe, Scoring, StandardChecker,
};
use checkers::{ArgumentKeys, CheckerKeys};
use entry::{CaseFiles, Entry, EntryKeys, refuse_keys};

pub const FORMAT: ProblemFormat = ProblemFormat::Package(PackageFormat {
    name: NAME,
    files: &[FILE],
    recognises,
    read,
    is_data_only: true,
    warn_if_unread: WarnIfUnread::Anywhere(&[FILE]),
});
const NAME: &str = "DMOJ";
const FILE: &str = "init.yml";
const UNSUPPORTED_KEYS: [&str; 6] =
    ["generator", "custom_judge", "signature_grader", "symlinks", "file_io", "communication"];
const IGNORED_KEYS: &str = "unbuffered hints output_prefix_length wall_time_factor";

#[derive(Default, Deserialize)]
#[serde(default)]
struct InitKeys {
    archive: Value,
    /// A single map in place of the list gives patterns for the names of the files.
    test_cases: Option<List<EntryKeys>>,
    pretest_test_cases: List<EntryKeys>,
    /// The points of an entry that gives none.
    #[serde(deserialize_with = "yaml::number")]
    points: Option<f64>,
    checker: Value<CheckerKeys>,
    interactive: Option<Map<ArgumentKeys>>,
    #[serde(deserialize_with = "yaml::number")]
    output_limit_length: Option<f64>,
    binary_data: Value,
}

fn recognises(folder: &Path) -> bool {
    let path = folder.join(FILE);
    has_key(&path, &["test_cases", "archive"])
        || (has_key(&path, &["checker", "points"]) && has_inputs(folder))
}

fn read(dir: PackageDir) -> Result<ProblemSpec> {
    let path = dir.folder.join(FILE);
    let init: Map<InitKeys> = yaml::read(&path)?;
    let mut spec = ProblemSpec::new(NAME, &path);
    refuse_keys(&init, &UNSUPPORTED_KEYS)?;
    spec.diagnostics.extend(init.key_warnings(IGNORED_KEYS));
    spec.overrides.raw_input = init.binary_data.optional(Value::flag)?;
    spec.overrides.output_limit = init.output_limit_length.map(|bytes| bytes as u64);
    spec.overrides.interactor = Some(match &init.interactive {
        Some(keys) => checkers::interactor(dir, keys)?,
        None => CheckerChoice::None,
    });
    checkers::read_checker(dir, &init.checker, &mut spec)?;

    let mut unpacked = None;
    if !init.archive.is_null() {
        let zip = init.archive.parse(|name| dir.file(name))?;
        unpacked = Some(dir.tree.unpack(&zip)?);
        spec.files.push(zip);
    }
    let data = PackageDir { folder: unpacked.as_deref().unwrap_or(dir.folder), ..dir };
    let entries = read_entries(dir, data, &init)?;

    let counts_lines = matches!(
        spec.overrides.checker,
        Some(CheckerChoice::StandardChecker(StandardChecker::Linecount))
    );
    if counts_lines && entries.iter().any(|entry| entry.cases.len() > 1) {
        spec.diagnostics.push(Diagnostic::skipped(format!(
            "{}: ojrun gives a batch the lowest score of its cases, but DMOJ gives it 0 if \
             `linecount` finds a wrong line before its last case",
            shown(&path)
        )));
    }
    add_groups(dir, data, &init, entries, &mut spec)?;
    Ok(spec)
}

/// The pretests, and then the other entries.
fn read_entries(dir: PackageDir, data: PackageDir, init: &InitKeys) -> Result<Vec<Entry>> {
    let pretests = &init.pretest_test_cases.items;
    let mut count = 0;
    for keys in init.test_cases.iter().flat_map(|list| &list.items).chain(pretests) {
        count += keys.case_count();
        keys.place.check_count(count, limits::LISTED_CASES, "cases")?;
    }
    let mut entries = Vec::new();
    for keys in pretests {
        refuse_keys(keys, &["batched"])?;
        entries.push(Entry {
            is_pretest: true,
            points: Some(0.0),
            ..Entry::read(dir, data, keys)?
        });
    }
    match &init.test_cases {
        Some(list) if !list.is_single => {
            for keys in &list.items {
                entries.push(Entry::read(dir, data, keys)?);
            }
        }
        _ => entries.extend(patterns::entries(data, &dir.folder.join(FILE))?),
    }
    Ok(entries)
}

/// Adds a group for each entry, with its cases.
fn add_groups(
    dir: PackageDir,
    data: PackageDir,
    init: &Map<InitKeys>,
    entries: Vec<Entry>,
    spec: &mut ProblemSpec,
) -> Result<()> {
    let mut root = Group { acceptance: Acceptance::Always, ..Group::default() };
    let mut namer = Namer::default();
    // If an entry without points fails, DMOJ skips all later ones.
    let mut groups_without_points = Vec::new();
    let mut batches = 0;
    let mut dependencies = 0;
    for (entry, number) in entries.into_iter().zip(1..) {
        let name = if entry.is_pretest {
            format!("pretest{number}")
        } else if entry.is_batch {
            batches += 1;
            format!("batch{batches}")
        } else {
            format!("case{}", number - init.pretest_test_cases.items.len())
        };
        if entry.dependencies.iter().any(|batch| !(1..batches).contains(batch)) {
            let text = format!("{name} depends on a batch that does not come before it");
            return Err(init.place.error(text));
        }
        let mut group = Group { name, aggregation: Aggregation::Min, ..Group::default() };
        group.needs.extend(entry.dependencies.iter().map(|batch| format!("batch{batch}")));
        group.needs.extend_from_slice(&groups_without_points);
        dependencies += group.needs.len();
        init.place.check_count(
            dependencies,
            limits::DEPENDENCIES,
            "dependencies between groups",
        )?;

        let points = entry.points.or(init.points).unwrap_or(1.0);
        let score = Some(CaseScore::UpTo(points));
        let settings = Arc::new(CaseSettings { score, ..CaseSettings::default() });
        for CaseFiles { input, answer } in entry.cases {
            let case = match input {
                Some(input) => {
                    let base =
                        if input.starts_with(data.folder) { data.folder } else { dir.folder };
                    namer.case(base, &group.name, input, answer)
                }
                None => {
                    let empty = Some(InputSource::Text(String::new()));
                    let recipe = Some(Arc::new(Recipe { input: empty, ..Recipe::default() }));
                    let input = dir.folder.join(&group.name);
                    Case { recipe, ..namer.case(dir.folder, &group.name, input, answer) }
                }
            };
            group.members.push(Member::Case(case.name.clone()));
            spec.cases_mut().push(Case { settings: settings.clone(), ..case });
        }
        if points == 0.0 {
            groups_without_points.push(group.name.clone());
        }
        root.members.push(Member::Group(group));
    }
    spec.scoring = Some(Scoring { root, objective: None, scorer: None });
    Ok(())
}
