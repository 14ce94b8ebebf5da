//! `--problem`, `--variant` and `--case`.

use std::cell::Cell;

use anyhow::{Context, Result, anyhow, bail};
use globset::{Glob, GlobMatcher};

use crate::config::check_glob;
use crate::text::{escape, listed};

/// The globs of one flag. With none, everything passes.
pub struct Filter {
    flag: &'static str,
    /// Each as typed, compiled, and with whether it has matched.
    globs: Vec<(String, GlobMatcher, Cell<bool>)>,
}

impl Filter {
    pub fn new(flag: &'static str, patterns: &[String]) -> Result<Self> {
        let compile = |pattern: &String| {
            check_glob(pattern).map_err(|error| anyhow!("{flag}: {error}"))?;
            let glob = Glob::new(pattern).with_context(|| format!("{flag} {}", escape(pattern)))?;
            Ok((pattern.clone(), glob.compile_matcher(), Cell::new(false)))
        };
        Ok(Self { flag, globs: patterns.iter().map(compile).collect::<Result<_>>()? })
    }

    /// A glob may leave off a name's ending, or name the folder that it is in.
    pub fn passes(&self, name: &str) -> bool {
        let without_ending =
            name.rsplit_once('.').filter(|(_, ending)| ending.starts_with(char::is_alphabetic));
        let folders = name.match_indices('/').map(|(at, _)| &name[..at]);
        let forms = [name].into_iter().chain(without_ending.map(|(stem, _)| stem)).chain(folders);
        let matching = self
            .globs
            .iter()
            .filter(|(typed, glob, _)| typed == name || forms.clone().any(|it| glob.is_match(it)));
        matching.map(|(_, _, has_matched)| has_matched.set(true)).count() > 0
            || self.globs.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.globs.is_empty()
    }

    /// A mistyped glob must not pass for a clean run.
    pub fn demand_matches(&self, offered: &[String]) -> Result<()> {
        match self.globs.iter().find(|(_, _, has_matched)| !has_matched.get()) {
            Some((typed, ..)) if !offered.is_empty() => {
                bail!(
                    "`{} {}` matches none of these: {}",
                    self.flag,
                    escape(typed),
                    listed(offered)
                )
            }
            _ => Ok(()),
        }
    }
}

/// The glob that matches just this name.
pub fn literal(name: &str) -> String {
    globset::escape(name).replace('\\', "\\\\")
}
