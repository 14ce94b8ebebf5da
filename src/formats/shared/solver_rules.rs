//! How a package's own judge builds solvers, and which ones it refuses.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::graders::family;
use crate::language::Languages;
use crate::model::{Language, Program, Source};
use crate::units::KIB;

/// The rules for all solvers of a problem, whether they are the package's or the user's.
pub struct SolverRules {
    /// The project's languages, with the judge's defaults.
    pub languages: Languages,
    /// The languages that replace others, by the id of the other, as PyPy replaces Python.
    pub replacements: BTreeMap<String, Arc<Language>>,
    /// The ids of the languages that solvers may use. `None` allows all.
    pub allowed_languages: Option<Vec<String>>,
    /// The folder of the package's own solvers, which may use any language.
    pub own_folder: PathBuf,
    /// The most bytes that a solver's files may have.
    pub code_limit: Option<u64>,
}

impl SolverRules {
    /// The program as the judge builds it, or an unsupported one if the judge refuses it.
    pub fn apply(&self, program: Program) -> Program {
        let Program::Source(mut source) = program else { return program };
        if let Some(reason) = self.reason_to_refuse(&source) {
            return Program::Unsupported { path: source.entry, reason };
        }
        let id = &source.language.id;
        // A solver from another project keeps what its own `ojrun.toml` says.
        if let Ok(language) = self.languages.named(id)
            && language.folder == source.language.folder
        {
            source.language = self.replacements.get(id).unwrap_or(language).clone();
        }
        Program::Source(source)
    }

    pub fn allows(&self, language: &Language) -> bool {
        let Some(allowed) = &self.allowed_languages else { return true };
        allowed.iter().any(|id| *id == language.id || id == family(language))
    }

    fn reason_to_refuse(&self, source: &Source) -> Option<String> {
        let language = &source.language;
        if !self.allows(language)
            && !source.entry.starts_with(&self.own_folder)
            && !self.languages.is_preferred(&language.id)
        {
            return Some(format!(
                "the package's `languages` does not allow {0}; give `-l {0}` to judge it anyway",
                language.id
            ));
        }
        let limit = self.code_limit?;
        let files: BTreeSet<&Path> = source.files().collect();
        let size: u64 = files.iter().flat_map(|file| file.metadata()).map(|file| file.len()).sum();
        (size > limit).then(|| {
            format!(
                "its files have {size} bytes, and the package's limit `code` is {} KiB",
                limit / KIB
            )
        })
    }
}
