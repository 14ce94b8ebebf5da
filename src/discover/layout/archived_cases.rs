//! Reports an archive in a folder of tests, unless it is only a copy of the cases around it.

use std::collections::HashSet;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use crate::discover::archive::{Archive, Member, is_archive, is_other_archive, is_tar};
use crate::discover::conventions::is_for_tests;
use crate::discover::pairing::{FileRole, pair, pair_by_rule, role_of_path};
use crate::discover::scan::Log;
use crate::fs::{extension, file_name, read_bytes, shown, split_path};
use crate::model::{Diagnostic, PairRule};
use crate::text::escape;

/// Files up to this size are compared by their tokens. Larger ones need only the same name or size.
const SMALL_BYTES: u64 = 16 << 10;
/// A tar must be unpacked to be listed. A larger one counts as unreadable.
const LARGEST_TAR: u64 = 64 << 20;

pub fn report_archived_cases(log: &Log, archive: &Path, rules: &[PairRule]) {
    let complaint = match first_missing_input(archive, rules) {
        Ok(None) => return log.ignore(archive, "an archive with no further cases"),
        Ok(Some(input)) => {
            let name = escape(input.to_string_lossy().as_bytes());
            format!("has more cases, such as {name}; unpack it, or `exclude` it")
        }
        // In a folder such as `data`, it is more likely some data set.
        Err(error) if !is_for_tests(split_path(archive).0) && !lies_among_cases(archive) => {
            return log.ignore(archive, format!("an archive that cannot be read: {error}"));
        }
        Err(error) => format!(
            "may have more cases, but cannot be read: {error}; unpack what you need, and `exclude` it"
        ),
    };
    let text = format!("{} {complaint}", shown(archive));
    log.report(archive, Diagnostic::skipped(text));
    log.ignore(archive, "an archive");
}

/// Whether there is an answer in or under the archive's folder.
fn lies_among_cases(archive: &Path) -> bool {
    let folder = split_path(archive).0;
    WalkDir::new(folder).into_iter().flatten().any(|entry| is_answer(folder, entry.path()))
}

/// Whether the part of a path below `folder` is named like an answer.
fn is_answer(folder: &Path, path: &Path) -> bool {
    let own_path = path.strip_prefix(folder).unwrap_or(path);
    matches!(role_of_path(own_path), Some(FileRole::Answer { .. }))
}

/// The paths in an archive. It fails for one that cannot be read completely.
pub fn paths_in(archive: &Path) -> Result<Vec<PathBuf>> {
    Ok(open(archive)?.1.into_iter().map(|member| member.path).collect())
}

/// An archive, and its members that are not hidden. It fails if one is an archive too.
fn open(path: &Path) -> Result<(Archive, Vec<Member>)> {
    ensure!(is_archive(path) || is_tar(path), "it is not a zip or a gzipped tar");
    let mut allowance = LARGEST_TAR;
    let archive = Archive::open(path, &env::temp_dir(), &mut allowance)?;
    let mut members = archive.members()?;
    members.retain(|member| !file_name(&member.path).starts_with('.'));
    let is_nested = |member: &Member| is_archive(&member.path) || is_other_archive(&member.path);
    ensure!(!members.iter().any(is_nested), "it contains another archive");
    Ok((archive, members))
}

/// An input in the archive that no file in or under its folder is a copy of.
fn first_missing_input(path: &Path, rules: &[PairRule]) -> Result<Option<PathBuf>> {
    let (mut archive, mut inputs) = open(path)?;
    let paths = Vec::from_iter(inputs.iter().map(|member| member.path.as_path()));
    let mut cases = pair(&paths, |_| false).cases;
    cases.retain(|case| case.answer.is_some() || extension(case.input) == "in");
    cases.extend(rules.iter().flat_map(|rule| pair_by_rule(rule, &paths).cases));
    let wanted = HashSet::<_>::from_iter(cases.iter().map(|case| case.input.to_owned()));
    inputs.retain(|member| wanted.contains(&member.path));
    if inputs.is_empty() {
        return Ok(None);
    }
    let unpacked = Unpacked::under(split_path(path).0);
    for member in inputs {
        let name = member.path.file_name().unwrap_or_default();
        let mut is_there =
            unpacked.large_names.contains(name) || unpacked.large_sizes.contains(&member.size);
        // CRLF line ends may be all that makes it large.
        if !is_there && member.size <= 2 * SMALL_BYTES {
            let mut bytes = Vec::new();
            archive.copy(member.position, member.size, &mut bytes)?;
            is_there = unpacked.small_texts.contains(&tokens(&bytes));
        }
        if !is_there {
            return Ok(Some(member.path));
        }
    }
    Ok(None)
}

/// The files under a folder that may be inputs, including those that are excluded.
#[derive(Default)]
struct Unpacked {
    small_texts: HashSet<Vec<u8>>,
    large_names: HashSet<OsString>,
    large_sizes: HashSet<u64>,
}

impl Unpacked {
    fn under(folder: &Path) -> Self {
        let mut unpacked = Self::default();
        for entry in WalkDir::new(folder).into_iter().flatten() {
            if is_answer(folder, entry.path()) {
                continue;
            }
            let Some(file) = entry.path().metadata().ok().filter(|file| file.is_file()) else {
                continue;
            };
            if file.len() > SMALL_BYTES {
                unpacked.large_names.insert(entry.file_name().into());
                unpacked.large_sizes.insert(file.len());
            } else if let Ok(bytes) = read_bytes(entry.path(), SMALL_BYTES) {
                unpacked.small_texts.insert(tokens(&bytes));
            }
        }
        unpacked
    }
}

/// A text's tokens, with one space between them.
fn tokens(text: &[u8]) -> Vec<u8> {
    let tokens = text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
    Vec::from_iter(tokens).join(&b' ')
}
