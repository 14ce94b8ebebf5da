//! The globs of `--problem`, `--variant` and `--case`.

use std::cell::Cell;

use anyhow::{Context, Result, anyhow, bail};
use globset::{Glob, GlobMatcher};

use crate::config::check_glob;
use crate::discover::request::Filters;
use crate::model::Problem;
use crate::text::{escape, listed};

/// The globs of one flag. If there are none, every name passes.
pub struct Filter {
    flag: &'static str,
    globs: Vec<FilterGlob>,
}

struct FilterGlob {
    typed: String,
    matcher: GlobMatcher,
    has_matched: Cell<bool>,
}

impl Filter {
    pub fn new(flag: &'static str, patterns: &[String]) -> Result<Self> {
        let mut globs = Vec::new();
        for typed in patterns {
            check_glob(typed).map_err(|error| anyhow!("{flag}: {error}"))?;
            let glob = Glob::new(typed).with_context(|| format!("{flag} {}", escape(typed)))?;
            let matcher = glob.compile_matcher();
            globs.push(FilterGlob { typed: typed.clone(), matcher, has_matched: Cell::new(false) });
        }
        Ok(Self { flag, globs })
    }

    /// Whether a glob matches the name, the name without its extension, or a folder that it is in.
    pub fn passes(&self, name: &str) -> bool {
        let stem = match name.rsplit_once('.') {
            Some((stem, extension)) if extension.starts_with(char::is_alphabetic) => Some(stem),
            _ => None,
        };
        let folders = name.match_indices('/').map(|(at, _)| &name[..at]);
        let forms = [name].into_iter().chain(stem).chain(folders);
        let mut passes = self.is_empty();
        for glob in &self.globs {
            if glob.typed == name || forms.clone().any(|form| glob.matcher.is_match(form)) {
                glob.has_matched.set(true);
                passes = true;
            }
        }
        passes
    }

    pub fn is_empty(&self) -> bool {
        self.globs.is_empty()
    }

    /// Fails if a glob has matched none of these names: a mistyped one must not give a clean run.
    pub fn check_all_matched(&self, names: &[String]) -> Result<()> {
        if let Some(glob) = self.globs.iter().find(|glob| !glob.has_matched.get())
            && !names.is_empty()
        {
            let typed = escape(&glob.typed);
            bail!("`{} {typed}` matches none of these: {}", self.flag, listed(names));
        }
        Ok(())
    }
}

/// Applies `--variant` and `--case`, and drops the problems of which they leave nothing.
pub fn filter_solvers_and_cases(problems: &mut Vec<Problem>, filters: &Filters) -> Result<()> {
    let variants = Filter::new("--variant", &filters.variants)?;
    if !variants.is_empty() {
        let mut names = Vec::new();
        for problem in &mut *problems {
            names.extend(problem.solvers.iter().map(|solver| solver.name.clone()));
            problem.solvers.retain(|solver| variants.passes(&solver.name));
        }
        problems.retain(|problem| !problem.solvers.is_empty());
        variants.check_all_matched(&names)?;
    }
    let cases = Filter::new("--case", &filters.cases)?;
    if !cases.is_empty() {
        let mut names = Vec::new();
        for problem in &mut *problems {
            names.extend(problem.cases.iter().map(|case| case.name.clone()));
            problem.select_cases(|case| cases.passes(&case.name));
        }
        cases.check_all_matched(&names)?;
    }
    problems.retain(|problem| !problem.cases.is_empty() || problem.stress_programs.is_some());
    Ok(())
}

/// The glob that matches just this name.
pub fn literal_glob(name: &str) -> String {
    globset::escape(name).replace('\\', "\\\\")
}
