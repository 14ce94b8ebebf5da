//! Finds the cases among the files of some folders, and groups them by problem.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::compressed::report_compressed;
use super::declared_pairs::{
    Declared, declared_pairs, paired_files, reject_outputs, report_strays,
};
use super::downloads::add_downloaded_answers;
use super::duplicates::{CaseFolder, remove_duplicates};
use super::glued_names::add_glued_names;
use super::non_cases::{
    are_checksums, are_copied_from_src, compare_lines, is_compiled, is_empty_txt_copy,
    remove_copies, remove_parts, remove_placeholders,
};
use super::orphans::report_orphans;
use super::other_answers::add_other_answers;
use super::other_inputs::add_other_inputs;
use super::problem_dir::ProblemDirs;
use super::rule_suggestions::{suggest_rules, with_out_suffix};
use super::series::add_series;
use super::shorter_answers::add_shorter_answers;
use crate::diff::DiffResult;
use crate::discover::conventions::is_foreign_source;
use crate::discover::pairing::{ExcludeLines, Paired, Pairing, pair};
use crate::discover::scan::{Tree, is_empty_file};
use crate::formats::{Listings, ProblemDir};
use crate::fs::{shown, split_path};
use crate::model::{Case, CaseSettings};

/// The cases of each problem, without their names. `searched` is the folder that the search began
/// in, and `named_files` are inputs whatever they are called.
pub fn find_cases(
    tree: &Tree,
    dirs: &ProblemDirs,
    listings: &Listings,
    searched: &Path,
    named_files: &HashSet<PathBuf>,
) -> Result<BTreeMap<ProblemDir, Vec<Case>>> {
    let mut pairing = pair_files(tree, dirs, listings, named_files)?;
    pairing.possible_inputs.retain(|input| !is_empty_file(input));
    for path in &pairing.templates {
        tree.log.ignore(path, "a build system's template");
    }
    report_orphans(&tree.log, &pairing, listings);

    let no_settings = Arc::default();
    let exclude_lines = ExcludeLines::new(&pairing.cases);
    let case_of = |paired: &Paired| to_case(tree, paired, &exclude_lines, &no_settings);
    let dir_of = |folder: &Path| {
        let top = searched.ancestors().find(|above| folder.starts_with(above)).unwrap_or(folder);
        dirs.of_cases(folder, top)
    };
    let is_bin_named = searched.iter().any(|name| name == "bin");
    let mut by_folder: HashMap<&OsStr, Vec<Case>> = HashMap::new();
    for neighbours in pairing.cases.chunk_by(|a, b| input_folder(a) == input_folder(b)) {
        let folder = input_folder(&neighbours[0]);
        let mut cases = Vec::from_iter(neighbours.iter().map(case_of));
        if listings.get(Path::new(folder)).is_some_and(|listing| !listing.sources.is_empty()) {
            remove_placeholders(&tree.log, &mut cases, named_files);
        }
        if are_checksums(Path::new(folder), &cases, &pairing.cases) {
            tree.log.ignore(Path::new(folder), "checksums of cases");
            continue;
        }
        if !is_bin_named && are_copied_from_src(Path::new(folder), &cases) {
            tree.log.ignore(Path::new(folder), "copies of the cases under `src`");
            continue;
        }
        if let Some(earlier) = by_folder.get_mut(folder) {
            earlier.extend(cases);
        } else if !cases.is_empty() {
            by_folder.insert(folder, cases);
        }
    }
    let mut case_folders = Vec::new();
    for (path, cases) in by_folder {
        let path = Path::new(path);
        case_folders.push(CaseFolder { path, dir: dir_of(path)?, cases });
    }
    // `day1input.txt` is a case only beside a source, where there is no other case to judge.
    let mut with_cases = HashSet::new();
    let mut problem_folders = HashSet::new();
    for CaseFolder { path, dir, .. } in &case_folders {
        with_cases.extend(path.ancestors().map(Path::to_owned));
        problem_folders.insert(dir.folder.clone());
    }
    for (folder, inputs) in beside_sources(&pairing.possible_inputs, listings) {
        let dir = dir_of(folder)?;
        let is_in_problem = folder.ancestors().any(|above| problem_folders.contains(above));
        if !is_in_problem && !with_cases.contains(&dir.folder) {
            let cases = inputs.iter().map(|input| case_of(&Paired::new(input, None)));
            case_folders.push(CaseFolder { path: folder, dir, cases: cases.collect() });
        }
    }
    remove_duplicates(tree, &mut case_folders);

    let mut by_dir: BTreeMap<ProblemDir, Vec<Case>> = BTreeMap::new();
    for CaseFolder { dir, cases, .. } in case_folders {
        match by_dir.entry(dir) {
            Entry::Occupied(entry) => entry.into_mut().extend(cases),
            Entry::Vacant(entry) => {
                entry.insert(cases);
            }
        }
    }
    for (dir, cases) in &mut by_dir {
        remove_parts(&tree.log, cases, named_files);
        remove_copies(&tree.log, &dir.folder, cases, named_files);
    }
    Ok(by_dir)
}

fn pair_files<'a>(
    tree: &Tree,
    dirs: &ProblemDirs,
    listings: &'a Listings,
    named_files: &HashSet<PathBuf>,
) -> Result<Pairing<'a>> {
    let log = &tree.log;
    let Declared { pairing: declared, strays } = declared_pairs(tree, listings);
    let declared_files = paired_files(&declared);
    let compressed = report_compressed(tree, listings);
    // The files of a problem called `input` never pair with those of one called `output`.
    let mut files_by_problem: BTreeMap<Option<&Path>, Vec<&Path>> = BTreeMap::new();
    for (folder, listing) in listings {
        let files = files_by_problem.entry(dirs.role_named_around(folder)?).or_default();
        for path in listing.data.iter().filter(|path| !declared_files.contains(path.as_path())) {
            if is_compiled(path, !listing.sources.is_empty()) {
                log.ignore(path, "a compiled program");
            } else if !listing.has_only_cases
                && is_empty_txt_copy(path)
                && !named_files.contains(path)
            {
                log.ignore(path, "an empty file with `.txt` after another's name");
            } else if listing.has_only_cases
                || !(is_foreign_source(path) || compressed.contains(&**path))
            {
                files.push(path);
            }
        }
    }
    let mut pairing = Pairing::default();
    for files in files_by_problem.values() {
        pairing.append(pair(files, |path| named_files.contains(path)));
    }
    let unanswered = declared.cases.iter().filter(|case| case.answer.is_none());
    let unanswered: HashSet<&Path> = unanswered.map(|case| case.input).collect();
    if !declared.cases.is_empty() {
        pairing.complete_with(declared);
    }
    add_glued_names(&mut pairing, listings);
    add_other_inputs(&mut pairing, listings);
    add_other_answers(&mut pairing, listings);
    add_shorter_answers(tree, &mut pairing, listings);
    add_downloaded_answers(&mut pairing);
    add_series(log, &mut pairing, listings);
    suggest_rules(log, &pairing, listings, with_out_suffix(&pairing, listings));
    if !unanswered.is_empty() {
        reject_outputs(log, &mut pairing, &unanswered);
    }
    report_strays(log, &pairing, &strays);
    Ok(pairing)
}

/// Those of the files that have a source in their folder, by folder.
fn beside_sources<'a>(
    files: &[&'a Path],
    listings: &Listings,
) -> BTreeMap<&'a Path, Vec<&'a Path>> {
    let mut by_folder: BTreeMap<&Path, Vec<&Path>> = BTreeMap::new();
    for &file in files {
        let folder = split_path(file).0;
        if listings.get(folder).is_some_and(|listing| !listing.sources.is_empty()) {
            by_folder.entry(folder).or_default().push(file);
        }
    }
    by_folder
}

fn input_folder<'a>(paired: &Paired<'a>) -> &'a OsStr {
    split_path(paired.input).0.as_os_str()
}

fn to_case(
    tree: &Tree,
    paired: &Paired,
    exclude_lines: &ExcludeLines,
    settings: &Arc<CaseSettings>,
) -> Case {
    let log = &tree.log;
    let mut error = None;
    if let Some(answer) = paired.answer {
        for other in paired.other_answers.iter().chain(&paired.outputs) {
            let differs = matches!(compare_lines(answer, other), Some(DiffResult::Different(_)));
            let may_be_it = differs && !paired.outputs.contains(other);
            let verb = if may_be_it { "may be" } else { "is" };
            log.ignore(other, format!("{} {verb} the answer", shown(answer)));
            if !differs {
                continue;
            }
            let text = format!("{} and {} differ", shown(answer), shown(other));
            if !may_be_it {
                log.warn(paired.input, text + "; the first is used as the answer");
            } else {
                // An error in the settings is reported when the problem is read.
                let root = tree.projects.root(split_path(other).0).ok().flatten();
                let line =
                    exclude_lines.line_for(paired, root.as_ref().unwrap_or(&tree.projects.here));
                error = Some(format!(
                    "{text}, and either may be the answer; to use the first, put `{line}` in ojrun.toml, or else exclude the first"
                ));
            }
        }
    }
    Case {
        name: String::new(),
        input: paired.input.into(),
        answer: paired.answer.map(PathBuf::from),
        settings: settings.clone(),
        recipe: None,
        error,
    }
}
