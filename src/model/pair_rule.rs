//! The value of `--pair`, which says how inputs and their answers are named.

use std::fmt;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::str::FromStr;

use serde::Deserialize;

/// Two patterns such as `*.dat=*.diff`. An input and its answer have the same text for the `*`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct PairRule {
    pub input: PathPattern,
    pub answer: PathPattern,
}

/// The end of a path, with one `*` that stands for part of a name.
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
    /// What the `*` stands for.
    pub key: &'a [u8],
}

impl PathPattern {
    pub fn find_in<'a>(&self, path: &'a Path) -> Option<PatternMatch<'a>> {
        let levels = 1 + self.before.matches('/').count() + self.after.matches('/').count();
        let folder = path.ancestors().nth(levels)?;
        let rest = path.strip_prefix(folder).ok()?.as_os_str().as_bytes();
        let key = rest.strip_prefix(self.before.as_bytes())?.strip_suffix(self.after.as_bytes())?;
        Some(PatternMatch { folder, key })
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

impl PairRule {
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
        if input == answer {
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
