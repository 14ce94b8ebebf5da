//! Finds the cases and subtasks of a `config.yaml` that lists none, by the names of the files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use regex::bytes::Regex;

use super::subtasks::{Subtask, SubtaskCase, WHOLE_PROBLEM};
use crate::formats::shared::listed::{CaseFiles, paired_files};
use crate::formats::shared::package_dir::PackageDir;
use crate::model::Aggregation;
use crate::text::natural;

/// The forms of an input's name, in the order in which they are tried.
static INPUT_NAMES: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        // `a1.in`, `a2-1.in`, `input1.txt`
        r"(?<stem>[\w.-]*?(?:(?<subtask>\d*)[-_])?(?<case>\d+))\.(?:in|IN|txt|TXT|in\.txt|IN\.TXT)",
        // `a.in1`
        r"(?<stem>\D*)\.(?:in|IN)(?<suffix>\d+)",
        // `a b 2-1.in`
        r"(?<stem>\D*(?<subtask>\d+)[-_](?<case>\d+))\.(?:in|IN)",
        // `1-small.in`
        r"(?<stem>(?<case>\d+)[-_].*)\.(?:in|IN)",
    ]
    .map(|pattern| Regex::new(&format!("(?-u)^{pattern}$")).expect("the pattern is valid"))
});

/// A case, with the numbers in its name.
struct NamedCase<'a> {
    input: &'a str,
    answer: String,
    subtask: Option<u64>,
    number: Option<u64>,
}

/// Whether Hydro would find a case in this folder.
pub fn has_cases(folder: &Path) -> bool {
    let Ok(entries) = folder.read_dir() else { return false };
    let owned = Vec::from_iter(entries.flatten().flat_map(|entry| entry.file_name().into_string()));
    let names: BTreeSet<&str> = owned.iter().map(String::as_str).collect();
    names.iter().any(|name| case_of(name, &names).is_some())
}

/// The subtasks as Hydro finds them. If it would find none, the usual rules pair the files. It takes
/// from `declared` the subtasks that get cases.
pub fn find_subtasks(dir: PackageDir, declared: &mut Vec<Subtask>) -> Result<Vec<Subtask>> {
    let listing = dir.tree.list(dir.folder)?;
    let names: BTreeSet<&str> =
        listing.files().filter_map(|path| path.file_name()?.to_str()).collect();
    let mut by_subtask: BTreeMap<u64, Vec<NamedCase>> = BTreeMap::new();
    for case in names.iter().filter_map(|name| case_of(name, &names)) {
        by_subtask.entry(case.subtask.unwrap_or(1)).or_default().push(case);
    }
    if by_subtask.is_empty() {
        let mut subtask = Subtask { name: WHOLE_PROBLEM.into(), ..Subtask::default() };
        for (input, answer) in paired_files(dir)? {
            let files = CaseFiles::guessed(input, answer);
            subtask.cases.push(SubtaskCase { files, ..SubtaskCase::default() });
        }
        return Ok(vec![subtask]);
    }

    let has_subtasks = by_subtask.values().flatten().any(|case| case.subtask.is_some());
    let mut subtasks = Vec::new();
    for (id, mut cases) in by_subtask {
        let mut subtask = Subtask {
            name: if has_subtasks { format!("subtask{id}") } else { WHOLE_PROBLEM.into() },
            aggregation: if cases[0].subtask.is_some() {
                Aggregation::Min
            } else {
                Aggregation::Sum
            },
            ..Subtask::default()
        };
        if let Some(index) = declared.iter().position(|own| own.name == format!("subtask{id}")) {
            subtask = declared.remove(index);
        }
        cases.sort_by(|a, b| a.number.cmp(&b.number).then_with(|| natural(a.input, b.input)));
        let Subtask { time_limit, memory_limit, .. } = subtask;
        for case in cases {
            let input = dir.folder.join(case.input);
            let files = CaseFiles::new(Some(input), Some(dir.folder.join(case.answer)));
            let id = case.number.map(|number| number as f64);
            subtask.cases.push(SubtaskCase { id, files, score: None, time_limit, memory_limit });
        }
        subtasks.push(subtask);
    }
    Ok(subtasks)
}

/// The case that has this input, if the name is of a known form and its answer is among `names`.
fn case_of<'a>(input: &'a str, names: &BTreeSet<&str>) -> Option<NamedCase<'a>> {
    for (form, pattern) in INPUT_NAMES.iter().enumerate() {
        let Some(captures) = pattern.captures(input.as_bytes()) else { continue };
        let part = |name| Some(&input[captures.name(name)?.range()]);
        let stem = part("stem")?;
        let extensions = match (form, part("suffix")) {
            (0, _) => "out OUT out.txt OUT.TXT ans ANS ans.txt ANS.TXT".into(),
            (_, Some(number)) if input.ends_with(&format!(".in{number}")) => {
                format!("ou{number} out{number}")
            }
            (_, Some(number)) => format!("OU{number} OUT{number}"),
            _ => "out ans OUT ANS".into(),
        };
        let mut answers = Vec::new();
        for extension in extensions.split(' ') {
            let name = format!("{stem}.{extension}");
            answers.push(name.clone());
            if form < 2 {
                answers.push(name.replace("input", "output").replace("INPUT", "OUTPUT"));
            }
        }
        if form == 0 && stem.contains("input") {
            answers.push(format!("{stem}.txt").replace("input", "output"));
        }
        if let Some(answer) =
            answers.into_iter().find(|name| name != input && names.contains(&**name))
        {
            let number = |name| part(name)?.parse().ok();
            return Some(NamedCase {
                input,
                answer,
                subtask: number("subtask"),
                number: number("case").or(number("suffix")),
            });
        }
    }
    None
}
