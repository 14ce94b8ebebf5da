//! Finds the sources anywhere in a project that are named somewhat like a problem's cases. That is
//! too weak a sign to judge them, so they are only tried and suggested.

use std::cmp::Reverse;
use std::env;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::keys::subject;
use super::title::own_name;
use crate::discover::conventions::{is_build_folder, is_generic, is_method, is_version};
use crate::discover::scan::{Tree, is_dependency};
use crate::fs::{file_name, split_path};

/// Names that share fewer letters and digits than this may do so by chance.
const FEWEST_SHARED: usize = 4;
/// The most sources that are returned.
const MOST_SOURCES: usize = 8;

/// Such sources under `root`, the most similar first. The name is that of the input's nearest folder
/// below `root` that may be a problem's, or else its own.
pub fn similarly_named(tree: &Tree, root: &Path, input: &Path) -> Vec<PathBuf> {
    let mut folders = input.ancestors().skip(1).take_while(|folder| *folder != root);
    let of_folder = folders.find(|folder| !is_generic(folder)).map(file_name);
    let wanted =
        Vec::from_iter(of_folder.into_iter().chain(subject(input)).map(|name| plain(&name)));

    let mut found = Vec::new();
    for (path, name) in sources_with_names(tree, root).iter() {
        if let Some(score) = wanted.iter().filter_map(|wanted| similarity(wanted, name)).max() {
            let nearness = path.iter().zip(input).take_while(|(a, b)| a == b).count();
            found.push((Reverse((score, nearness)), path.clone()));
        }
    }
    found.sort();
    found.into_iter().take(MOST_SOURCES).map(|(_, path)| path).collect()
}

/// Each source in a project whose name may be a problem's, with that name.
fn sources_with_names(tree: &Tree, root: &Path) -> Rc<Vec<(PathBuf, String)>> {
    let search = || {
        // A home folder may be in git, but it is no project.
        if env::home_dir().is_some_and(|home| home.starts_with(root)) {
            return Ok(Rc::default());
        }
        let is_others = |folder: &Path| {
            is_dependency(folder) || folder.ends_with("submissions") || folder.is_symlink()
        };
        let is_wanted = |folder: &Path| !is_build_folder(folder) && !is_others(folder);
        let mut sources = Vec::new();
        for listing in tree.walk(root, is_wanted, |_| false)?.values() {
            for path in &listing.sources {
                let mut name = own_name(path).to_lowercase();
                // `abc232/a.py` is named after its contest.
                if name.len() < FEWEST_SHARED {
                    name = file_name(split_path(path).0).to_lowercase();
                }
                if !is_version(&name) && !is_method(&name) && !is_generic(name.as_ref()) {
                    sources.push((path.clone(), plain(&name)));
                }
            }
        }
        Ok(Rc::new(sources))
    };
    tree.named_sources.get_or_compute(root, search).unwrap_or_default()
}

/// A name's letters and digits, in lower case.
fn plain(name: &str) -> String {
    name.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// The shorter name's length as a percentage of the longer one's, if that has only something added:
/// around it, as in `thegridsearch`, or in its middle, as in `recordingmatching`.
fn similarity(one: &str, other: &str) -> Option<usize> {
    let (short, long) = if one.len() < other.len() { (one, other) } else { (other, one) };
    if short.len() < FEWEST_SHARED {
        return None;
    }
    let splits_number = |before: &str, after: &str| {
        before.ends_with(char::is_numeric) && after.starts_with(char::is_numeric)
    };
    let is_inside = long.split_once(short).is_some_and(|(before, after)| {
        !splits_number(before, short) && !splits_number(short, after)
    });
    let start = short.bytes().zip(long.bytes()).take_while(|(a, b)| a == b).count();
    let end = short.bytes().rev().zip(long.bytes().rev()).take_while(|(a, b)| a == b).count();
    let is_around = start.min(end) >= FEWEST_SHARED && start + end >= short.len();
    (is_inside || is_around).then(|| 100 * short.len() / long.len())
}
