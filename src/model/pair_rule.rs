//! The value of `--pair`, which says how inputs and their answers are named.

use std::fmt;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::str::FromStr;

use serde::Deserialize;

use crate::fs::file_name;

/// The most folders between the last one that a pattern names and the part with its `*`.
const MOST_GROUP_LEVELS: usize = 2;

/// Two patterns such as `*.dat=*.diff`. An input and its answer have the same text for the `*`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct PairRule {
    pub input: PathPattern,
    pub answer: PathPattern,
}

/// The end of a path, with one `*` that stands for part of a name. The rest fits in any letter case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PathPattern {
    pub before: String,
    pub after: String,
}

/// Where a path fits a pattern.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PatternMatch<'a> {
    /// The folder in which the pattern starts.
    pub folder: &'a Path,
    /// The subfolders below the pattern's own, such as `big` where `in/*.txt` fits `in/big/1.txt`.
    pub group: &'a [u8],
    /// What the `*` stands for.
    pub key: &'a [u8],
}

impl PathPattern {
    pub fn find_in<'a>(&self, path: &'a Path) -> Option<PatternMatch<'a>> {
        let (folders, before) = self.before.rsplit_once('/').unwrap_or(("", &self.before));
        let file_folder = path.ancestors().nth(1 + self.after.matches('/').count())?;
        let key = between(relative_bytes(path, file_folder)?, before, &self.after)?;

        let levels = Path::new(folders).iter().count();
        for pattern_folder in file_folder.ancestors().take(1 + MOST_GROUP_LEVELS) {
            let folder = pattern_folder.ancestors().nth(levels)?;
            if relative_bytes(pattern_folder, folder)?.eq_ignore_ascii_case(folders.as_bytes()) {
                return Some(PatternMatch {
                    folder,
                    group: relative_bytes(file_folder, pattern_folder)?,
                    key,
                });
            }
        }
        None
    }

    fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim().trim_start_matches("./");
        let Some((before, after)) = text.split_once('*').filter(|(_, after)| !after.contains('*'))
        else {
            return Err(format!("`{text}` must have exactly one `*`"));
        };
        if text.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return Err(format!("`{text}` must be the end of a path, such as in/*.txt"));
        }
        Ok(Self { before: before.into(), after: after.into() })
    }
}

fn relative_bytes<'a>(path: &'a Path, folder: &Path) -> Option<&'a [u8]> {
    Some(path.strip_prefix(folder).ok()?.as_os_str().as_bytes())
}

/// The middle of a name that has this start and this end, in any letter case.
fn between<'a>(name: &'a [u8], before: &str, after: &str) -> Option<&'a [u8]> {
    let (start, rest) = name.split_at_checked(before.len())?;
    let (middle, end) = rest.split_at(rest.len().checked_sub(after.len())?);
    let fits =
        start.eq_ignore_ascii_case(before.as_bytes()) && end.eq_ignore_ascii_case(after.as_bytes());
    fits.then_some(middle)
}

impl PairRule {
    /// The text of a rule that pairs two files of one folder, whatever their names.
    pub fn text_for(input: &Path, answer: &Path) -> String {
        format!("*{}=*{}", file_name(input), file_name(answer))
    }

    /// Where a path fits the input's pattern. A file that fits both belongs to the longer pattern.
    pub fn as_input<'a>(&self, path: &'a Path) -> Option<PatternMatch<'a>> {
        self.input.find_in(path).filter(|_| self.as_answer(path).is_none())
    }

    pub fn as_answer<'a>(&self, path: &'a Path) -> Option<PatternMatch<'a>> {
        let length = |pattern: &PathPattern| pattern.before.len() + pattern.after.len();
        let is_input =
            || length(&self.input) >= length(&self.answer) && self.input.find_in(path).is_some();
        self.answer.find_in(path).filter(|_| !is_input())
    }
}

impl FromStr for PairRule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Some((input, answer)) = text.split_once('=') else {
            return Err("expected INPUT=ANSWER, such as '*.dat=*.diff'".into());
        };
        let (input, answer) = (PathPattern::parse(input)?, PathPattern::parse(answer)?);
        if input.to_string().eq_ignore_ascii_case(&answer.to_string()) {
            return Err("the patterns of the input and of the answer must differ".into());
        }
        Ok(Self { input, answer })
    }
}

impl TryFrom<String> for PairRule {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for PathPattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}*{}", self.before, self.after)
    }
}

impl fmt::Display for PairRule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.input, self.answer)
    }
}
