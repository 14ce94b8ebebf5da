//! Settles a problem's programs that are not solvers: its checker, interactor and validators.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};

use crate::config::{CheckerChoice, Layers};
use crate::discover::conventions::Helper;
use crate::discover::layout::solvers::program_at;
use crate::discover::scan::tree::Tree;
use crate::formats::{FileTree, ProblemSpec};
use crate::fs::{file_name, is_present, shell_path, shown};
use crate::language::Languages;
use crate::model::{
    Checker, Diagnostic, Program, Protocol, Setting, Settings, Validator, choice_name,
};
use crate::text::listed;
use crate::units::GIB;

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);

pub struct HelperResolver<'a> {
    pub tree: &'a Tree,
    pub spec: &'a ProblemSpec,
    pub layers: &'a Layers<'a>,
    pub languages: &'a Languages,
}

impl HelperResolver<'_> {
    /// The checker or the interactor. A standard checker goes into the settings instead.
    pub fn judge(&self, kind: Helper, settings: &mut Settings) -> Result<Option<Checker>> {
        let is_checker = kind == Helper::Checker;
        let key = if is_checker { "checker" } else { "interactor" };
        let configured = self
            .layers
            .pick(|it| if is_checker { it.checker.clone() } else { it.interactor.clone() });
        let discovered = configured.is_none();
        let (choice, origin) = match configured {
            Some(choice) => choice,
            None => (
                self.beside_solvers(kind, key)?.map_or(CheckerChoice::None, CheckerChoice::File),
                "found beside the solvers",
            ),
        };
        let mut explain = |key, value, origin: &str| {
            settings.explained.push(Setting { key, value, origin: origin.into() })
        };
        let is_packaged = matches!(choice, CheckerChoice::Packaged(..));
        let (program, (protocol, protocol_origin)) = match choice {
            CheckerChoice::None => {
                settings.declines_checker |= is_checker && !discovered;
                return Ok(None);
            }
            CheckerChoice::StandardChecker(standard) if is_checker => {
                explain(key, format!("{}, built in", standard.name()), origin);
                settings.standard_checker = Some(standard);
                return Ok(None);
            }
            CheckerChoice::StandardChecker(standard) => {
                bail!("{origin}: there is no {key} {}", standard.name())
            }
            CheckerChoice::File(path) if path.is_dir() || !is_present(&path) => {
                bail!("{origin}: there is no {key} {}", shown(&path))
            }
            CheckerChoice::File(path) => (
                self.program(&path)?,
                self.layers.pick(|it| it.protocol).unwrap_or((Default::default(), "default")),
            ),
            CheckerChoice::Packaged(program, protocol) => {
                (self.spec.graders.apply_to_helper(self.tree, program), (protocol, origin))
            }
        };
        let name = program.path().map(shown).unwrap_or_default();
        if discovered {
            let doing = if is_checker { "checking" } else { "interacting" };
            self.tree.log.report(
                &self.spec.dir.folder,
                Diagnostic::info(format!("{doing} with {name}, {origin}")),
            );
        }
        explain(key, name, origin);
        explain("protocol", choice_name(protocol), protocol_origin);
        Ok(Some(Checker {
            program,
            protocol,
            time_limit: self
                .layers
                .pick(|it| it.checker_time_limit)
                .map_or(DEFAULT_TIME_LIMIT, |it| it.0),
            memory_limit: self
                .layers
                .pick(|it| it.checker_memory_limit)
                .map_or(settings.memory_limit.max(2 * GIB), |it| it.0),
            discovered,
            takes_arguments: is_packaged || protocol == Protocol::Kattis,
            uses_fifos: is_packaged && self.spec.uses_fifos,
        }))
    }

    /// A package's own, and those beside the solvers.
    pub fn validators(&self) -> Result<Vec<Validator>> {
        let fitted = |it: &Validator| {
            Ok(Validator {
                program: self.spec.graders.apply_to_helper(self.tree, it.program.clone()),
                ..it.clone()
            })
        };
        self.spec
            .validators
            .iter()
            .map(fitted)
            .chain(self.found(Helper::Validator).map(|it| self.loose_validator(it)))
            .collect()
    }

    pub fn loose_validator(&self, path: &Path) -> Result<Validator> {
        Ok(Validator {
            name: file_name(path),
            program: self.program(path)?,
            accepting_codes: &[0, 42],
            takes_path: false,
        })
    }

    pub fn program(&self, path: &Path) -> Result<Program> {
        Ok(self
            .spec
            .graders
            .apply_to_helper(self.tree, program_at(self.tree, path, self.languages)?))
    }

    pub fn found(&self, kind: Helper) -> impl Iterator<Item = &PathBuf> {
        self.spec.helper_sources.iter().filter(move |path| Helper::of(path) == Some(kind))
    }

    /// The one of its kind that stands out, or else all that compete.
    pub fn only(&self, kind: Helper) -> Result<Option<PathBuf>, Vec<&PathBuf>> {
        let mut found: Vec<&PathBuf> = self.found(kind).collect();
        if found.iter().any(|path| Helper::is_plainly_named(path)) {
            found.retain(|path| Helper::is_plainly_named(path));
        }
        if found.len() > 1 { Err(found) } else { Ok(found.pop().cloned()) }
    }

    fn beside_solvers(&self, kind: Helper, key: &str) -> Result<Option<PathBuf>> {
        match self.only(kind) {
            Ok(None) => self.warn_of_one_among_cases(kind, key).map(|()| None),
            Ok(only) => Ok(only),
            Err(found) => bail!(
                "there are several {key}s: {}; choose one, as in `--{key} {}`",
                listed(found.iter().map(|path| shown(path))),
                shell_path(found[0])
            ),
        }
    }

    /// There it may be anything, such as a script that runs the tests, so it is not used unasked.
    fn warn_of_one_among_cases(&self, kind: Helper, key: &str) -> Result<()> {
        let (dir, first_folder) =
            (&self.spec.dir, self.spec.cases.first().and_then(|case| case.input.parent()));
        for folder in
            dir.named_cases.as_deref().into_iter().chain(first_folder).filter(|it| it.is_dir())
        {
            let is_one =
                |it: &&PathBuf| Helper::of(it) == Some(kind) && Helper::is_plainly_named(it);
            if let Some(path) = self.tree.list(folder)?.sources.iter().find(is_one) {
                let (name, word, article) = (
                    shown(path),
                    shell_path(path),
                    if kind == Helper::Checker { "a" } else { "an" },
                );
                self.tree.log.warn(
                    &dir.folder,
                    format!("{name} is not used as {article} {key}; `--{key} {word}` would use it"),
                );
            }
        }
        Ok(())
    }
}
