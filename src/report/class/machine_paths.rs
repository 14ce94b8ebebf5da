//! Takes the grading machine's paths out of text that a student will read.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{env, fs};

use regex::{Captures, Regex};

use crate::fs::{cache_folder, slashed};
use crate::model::Problem;

/// Recognises the absolute paths of this machine.
pub struct MachinePaths(Option<Regex>);

impl MachinePaths {
    pub fn new(problems: &[Problem]) -> Self {
        // Any path starts with a folder in `/`. The folders that ojrun knows may contain spaces.
        let top_folders = fs::read_dir("/").into_iter().flatten().flatten();
        let mut folders: Vec<PathBuf> = top_folders.map(|entry| entry.path()).collect();
        folders.extend(
            [env::home_dir(), cache_folder(), env::current_dir().ok()].into_iter().flatten(),
        );
        folders.push(env::temp_dir());
        folders.extend(problems.iter().map(|problem| problem.folder.clone()));
        let real: Vec<PathBuf> = folders.iter().flat_map(fs::canonicalize).collect();
        let folders = folders.iter().chain(&real).filter(|folder| folder.parent().is_some());
        let mut starts = Vec::from_iter(folders.map(|folder| regex::escape(&slashed(folder))));
        starts.sort_by_key(|start| Reverse(start.len()));
        let pattern = format!(
            r#"(?<before>^|-[IL]|[^0-9A-Za-z_.])(?:{})(?<rest>[-./][^ "'`:,;()<>\[\]‘’]*|(?-u:\b))"#,
            starts.join("|")
        );
        Self(Regex::new(&pattern).ok())
    }

    /// The text with each path reduced to its file's name, or to `…` if it names no file.
    pub fn remove(&self, text: &str) -> String {
        let Some(path) = &self.0 else { return "…".into() };
        let shortened = path.replace_all(text, |found: &Captures| {
            let name = found["rest"].rsplit_once('/').map_or("", |(_, name)| name);
            let is_file = Path::new(name).extension().is_some() && !name.contains('…');
            format!("{}{}", &found["before"], if is_file { name } else { "…" })
        });
        shortened.into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_become_file_names_and_other_slashes_stay() {
        let problem = Problem { folder: "/usr/my course/hw".into(), ..Problem::default() };
        let paths = MachinePaths::new(&[problem]);
        for (text, expected) in [
            (r#"File "/usr/lib/python3/json/decoder.py", line 3"#, r#"File "decoder.py", line 3"#),
            ("/usr/my course/hw/lib/a.h:3: in /usr/bin/ld", "a.h:3: in …"),
            ("at file:///usr/a.mjs:1 -I/usr/x/y.…", "at file://a.mjs:1 -I…"),
            ("1/2 a/usr/b ../usr/a.h /usry // c", "1/2 a/usr/b ../usr/a.h /usry // c"),
        ] {
            assert_eq!(paths.remove(text), expected);
        }
    }
}
