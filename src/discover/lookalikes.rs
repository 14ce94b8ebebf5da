//! Names the files that look as if they contain cases but are not read, such as `examples.json`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::archive::{is_archive, is_other_archive};
use super::conventions::is_generic;
use super::scan::is_empty_file;
use super::search::Search;
use crate::formats::{FileTree, Listing, ProblemSpec};
use crate::fs::{extension, file_name, shell_path, shown};
use crate::text::listed;

const TEXT_FORMATS: [&str; 10] =
    ["json", "jsonl", "yaml", "yml", "toml", "xml", "csv", "txt", "tests", "cases"];
/// The words that end such a name. In the singular, they are more often the name of one input.
const CASE_WORDS: [&str; 5] = ["test", "testcase", "case", "sample", "example"];

/// What to say about such files, if there are any.
pub fn describe(files: &[PathBuf]) -> Option<String> {
    let names = listed(files.iter().map(|file| shown(file)));
    let advice = if files.iter().all(|file| is_other_archive(file)) {
        "only a zip can be read, so unpack what you need"
    } else {
        "that format is not read, so save the cases with `ojrun add`, or as [[cases]] in problem.toml"
    };
    (!files.is_empty()).then(|| format!("{names} may contain cases; {advice}"))
}

/// How to judge the first zip in or under a folder, with the source beside it if there is one.
pub fn describe_zip(search: &Search, top: &Path) -> Option<String> {
    let listings = search.tree.walk(top, |_| true, |folder| search.is_package(folder)).ok()?;
    listings.values().find_map(|listing| {
        let zip = listing.others.iter().filter(|file| is_archive(file)).min()?;
        let mut paths =
            if listing.sources.len() == 1 { listing.sources.clone() } else { Vec::new() };
        paths.push(zip.clone());
        let arguments = Vec::from_iter(paths.iter().map(|path| shell_path(path))).join(" ");
        Some(format!("a zip is read only when it is named, as in `ojrun {arguments}`"))
    })
}

/// Warns of such files in the searched folders, unless a selected problem uses them.
pub fn report_lookalikes(
    search: &Search,
    folders: &[PathBuf],
    specs: &[&ProblemSpec],
) -> Result<()> {
    for top in folders {
        let mut files = find(search, top)?;
        if files.is_empty() {
            continue;
        }
        let mut used: HashSet<&Path> = HashSet::new();
        for spec in specs {
            used.extend(spec.declared_in.iter().chain(&spec.files).map(PathBuf::as_path));
            used.extend(spec.cases.iter().flat_map(|case| case.files()));
        }
        files.retain(|file| !used.contains(file.as_path()));
        for file in &files {
            search.tree.log.ignore(file, "it may contain cases, in a format that is not read");
        }
        if let Some(text) = describe(&files) {
            search.tree.log.warn(top, text);
        }
    }
    Ok(())
}

/// Such files in and under a folder, if they are beside a source or in its folder of cases.
pub fn find(search: &Search, top: &Path) -> Result<Vec<PathBuf>> {
    let tree = search.tree;
    let mut found = Vec::new();
    // A package accounts for its own files.
    if top.ancestors().any(|above| search.is_package(above)) {
        return Ok(found);
    }
    for (folder, listing) in tree.walk(top, |_| true, |folder| search.is_package(folder))? {
        let mut files = Vec::new();
        for file in listing.data_to_search().iter().chain(&listing.others) {
            if is_named_like_cases(file) && !tree.log.is_ignored(file) && !is_empty_file(file) {
                files.push(file.clone());
            }
        }
        if files.is_empty() {
            continue;
        }
        let has_sources = |listing: &Listing| !listing.sources.is_empty();
        let parent = folder.parent().filter(|_| is_generic(&folder));
        if folder == top
            || has_sources(&listing)
            || has_sources(&*tree.list(parent.unwrap_or(&folder))?)
        {
            found.extend(files);
        }
    }
    found.sort();
    Ok(found)
}

/// Whether the last word of a name, apart from its extensions, says that the file has cases.
fn is_named_like_cases(file: &Path) -> bool {
    let extension = extension(file);
    // Most text files are cases, so the test that is cheap comes first.
    let may_match = match extension {
        "txt" => file.as_os_str().as_encoded_bytes().ends_with(b"s.txt"),
        _ => TEXT_FORMATS.contains(&extension) || is_other_archive(file),
    };
    if !may_match {
        return false;
    }
    let name = file_name(file).to_lowercase();
    let mut words = Vec::from_iter(name.split(['.', '_', '-', ' ']));
    if !["tests", "cases"].contains(&extension) {
        words.pop();
        words.pop_if(|word| *word == "tar");
    }
    let Some(&last) = words.last() else { return false };
    match last.strip_suffix('s') {
        Some(singular) => CASE_WORDS.contains(&singular),
        None => CASE_WORDS.contains(&last) && (words.len() == 1 || is_other_archive(file)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_word_decides() {
        let like = "examples.json sample.tgz hw1_tests.tar.gz testcases.txt test.yaml a.py.tests";
        for name in like.split(' ') {
            assert!(is_named_like_cases(name.as_ref()), "{name}");
        }
        let unlike = "sample.txt notes.txt tsconfig.test.json test-results.xml tests.md 1.in .json";
        for name in unlike.split(' ') {
            assert!(!is_named_like_cases(name.as_ref()), "{name}");
        }
    }
}
