//! Chooses a problem's helper programs: its checker, interactor, validators and graders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};

use super::settings::sets_comparison;
use crate::config::{CheckerChoice, Config, Layers};
use crate::discover::conventions::Helper;
use crate::discover::layout::{program_at, readable_in};
use crate::discover::scan::Tree;
use crate::discover::select::Selection;
use crate::formats::{Addition, FileTree, Graders, ProblemSpec};
use crate::fs::{file_name, is_present, shell_path, shown};
use crate::language::Languages;
use crate::model::{Checker, Diagnostic, Program, Protocol, Setting, Settings, Validator};
use crate::text::listed;
use crate::units::GIB;

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);
/// The origin of a program that no setting names.
const FOUND: &str = "found beside the solvers";

/// Chooses each helper from the settings, or else from the sources that are named like one.
pub struct HelperResolver<'a> {
    pub tree: &'a Tree,
    pub spec: &'a ProblemSpec,
    /// The problem's `problem.toml`.
    pub config: Option<&'a Config>,
    pub layers: &'a Layers<'a>,
    pub languages: &'a Languages,
    pub selection: &'a Selection,
}

impl HelperResolver<'_> {
    /// The checker or the interactor, as `kind` says. A standard checker goes into `settings` instead.
    pub fn checker(&self, kind: Helper, settings: &mut Settings) -> Result<Option<Checker>> {
        let is_checker = kind == Helper::Checker;
        let key = if is_checker { "checker" } else { "interactor" };
        let configured = self.layers.pick(|layer| {
            if is_checker { layer.checker.clone() } else { layer.interactor.clone() }
        });
        let discovered = configured.is_none();
        let mut usual_protocol = Protocol::default();
        let (choice, origin) = if let Some(configured) = configured {
            configured
        } else if let Some(path) = self.beside_solvers(kind, key)? {
            (CheckerChoice::File(path), FOUND)
        } else if is_checker && let Some(path) = self.output_validator()? {
            usual_protocol = Protocol::Kattis;
            (CheckerChoice::File(path), "found by the name of its folder")
        } else {
            return Ok(None);
        };
        let is_packaged = matches!(choice, CheckerChoice::Packaged(..));
        let (program, (protocol, protocol_origin)) = match choice {
            CheckerChoice::None => {
                settings.declines_checker |= is_checker;
                return Ok(None);
            }
            CheckerChoice::StandardChecker(_) if is_checker && self.has_own_comparison() => {
                return Ok(None);
            }
            CheckerChoice::StandardChecker(standard) if is_checker => {
                explain(settings, key, format!("{}, built in", standard.name()), origin);
                settings.standard_checker = Some(standard);
                return Ok(None);
            }
            CheckerChoice::StandardChecker(standard) => {
                bail!("{origin}: there is no {key} {}", standard.name())
            }
            CheckerChoice::File(path) if path.is_dir() || !is_present(&path) => {
                bail!("{origin}: there is no {key} {}", shown(&path))
            }
            CheckerChoice::File(path) => {
                let protocol = self.layers.pick(|layer| layer.protocol);
                (self.program(&path)?, protocol.unwrap_or((usual_protocol, "default")))
            }
            CheckerChoice::Packaged(program, protocol) => {
                (self.prepared(program), (protocol, origin))
            }
        };
        let name = program.path().map(shown).unwrap_or_default();
        if discovered {
            let doing = if is_checker { "checking" } else { "interacting" };
            let text = format!("{doing} with {name}, {origin}");
            self.tree.log.report(&self.spec.dir.folder, Diagnostic::info(text));
        }
        explain(settings, key, name, origin);
        explain(settings, "protocol", protocol.name(), protocol_origin);
        let time_limit = self.layers.pick(|layer| layer.checker_time_limit);
        let memory_limit = self.layers.pick(|layer| layer.checker_memory_limit);
        let contest = self.spec.heuristic_contest.as_ref().filter(|_| is_packaged);
        Ok(Some(Checker {
            program,
            protocol,
            scorer_call: contest.map(|contest| contest.scorer_call.clone()).unwrap_or_default(),
            time_limit: time_limit.map_or(DEFAULT_TIME_LIMIT, |(limit, _)| limit),
            memory_limit: memory_limit
                .map_or(settings.memory_limit.max(2 * GIB), |(limit, _)| limit),
            is_packaged,
            discovered,
            takes_arguments: is_packaged || protocol == Protocol::Kattis,
            uses_fifos: is_packaged && self.spec.uses_fifos,
        }))
    }

    /// Whether `problem.toml` sets a comparison, which replaces the built-in checker of a weaker file.
    fn has_own_comparison(&self) -> bool {
        let Some(config) = self.config else { return false };
        let layers = self.layers.0.iter().map(|&(_, layer)| layer);
        let mut stronger = layers.take_while(|layer| !std::ptr::eq(*layer, &config.overrides));
        sets_comparison(&config.overrides)
            && config.overrides.checker.is_none()
            && stronger.all(|layer| layer.checker.is_none())
    }

    /// The package's validators, and those beside the solvers.
    pub fn validators(&self) -> Result<Vec<Validator>> {
        let mut validators = Vec::new();
        for validator in self.spec.validators.iter().cloned() {
            validators.push(Validator { program: self.prepared(validator.program), ..validator });
        }
        for path in self.sources(Helper::Validator) {
            validators.push(self.validator_at(path)?);
        }
        Ok(validators)
    }

    /// A validator that no package describes, so that it may follow testlib or Kattis.
    pub fn validator_at(&self, path: &Path) -> Result<Validator> {
        let program = self.program(path)?;
        Ok(Validator {
            name: file_name(path),
            program,
            accepting_codes: &[0, 42],
            takes_path: false,
            takes_raw_input: false,
        })
    }

    /// The package's graders, after the stubs that the settings name or the graders that are found.
    pub fn graders(&self, settings: &mut Settings) -> Result<Graders> {
        let configured = self.layers.pick(|layer| layer.stubs.clone());
        let is_guess = configured.is_none();
        let (stubs, origin) = configured.unwrap_or_else(|| (self.graders_beside_solvers(), FOUND));
        if !stubs.is_empty() {
            explain(settings, "stubs", listed(stubs.iter().map(|stub| shown(stub))), origin);
        }
        let module = self.spec.module.clone().unwrap_or_else(|| file_name(&self.spec.dir.folder));
        let mut additions = Addition::of_stubs(self.tree, self.languages, &stubs, &module)?;
        for addition in &mut additions {
            addition.is_guess = is_guess;
        }
        let mut graders = self.spec.graders.clone();
        graders.additions.splice(..0, additions);
        Ok(graders)
    }

    /// The helper program in this file. Like a solver, it may read the data files in its folder.
    pub fn program(&self, path: &Path) -> Result<Program> {
        let mut program = program_at(self.tree, path, self.languages)?;
        if self.tree.projects.untrusted
            && let Program::Source(source) = &mut program
            && let Some(folder) = path.parent()
        {
            source.readable = readable_in(self.tree, folder, self.languages).to_vec();
        }
        Ok(self.prepared(program))
    }

    /// A helper program with the package's constants, and with `testlib.h` if it needs that.
    pub fn prepared(&self, program: Program) -> Program {
        self.spec.graders.apply_to_helper(self.tree, program)
    }

    /// The problem's sources that are named like this kind of helper.
    pub fn sources(&self, kind: Helper) -> Vec<&PathBuf> {
        self.spec.helper_sources.iter().filter(|path| Helper::of(path) == Some(kind)).collect()
    }

    /// The same, but without those such as `checker_2` if there is a plain `checker`.
    pub fn best_sources(&self, kind: Helper) -> Vec<&PathBuf> {
        let mut sources = self.sources(kind);
        if sources.iter().any(|path| Helper::is_plainly_named(path)) {
            sources.retain(|path| Helper::is_plainly_named(path));
        }
        sources
    }

    fn graders_beside_solvers(&self) -> Vec<PathBuf> {
        let mut graders = Vec::from_iter(self.sources(Helper::Grader).into_iter().cloned());
        // Alone in its folder, a grader is taken for the solver. For other people's solvers it is none.
        let named = &self.selection.named_solvers;
        for path in self.spec.solvers.iter().filter_map(|solver| solver.program.path()) {
            let is_named =
                named.is_empty() || named.iter().any(|solver| solver.path() == Some(path));
            if !is_named && Helper::of(path) == Some(Helper::Grader) {
                graders.push(path.into());
            }
        }
        graders.retain(|path| Helper::is_plainly_named(path));
        // The flag replaces all that are found.
        let flags =
            Vec::from_iter(graders.iter().map(|path| format!("--stub {}", shell_path(path))));
        // A script has no `main`, so nothing shows whether a solver wants the grader.
        let is_script = |path: &mut PathBuf| {
            self.languages.of_program(path).is_some_and(|language| language.main.is_none())
        };
        for path in graders.extract_if(.., is_script) {
            let text = format!(
                "{} is not used as a stub; `{}` would use it",
                shown(&path),
                flags.join(" ")
            );
            self.tree.log.warn(&path, text);
        }
        graders
    }

    /// The only checker or interactor beside the solvers. `key` is the name of its setting.
    fn beside_solvers(&self, kind: Helper, key: &str) -> Result<Option<PathBuf>> {
        let mut sources = self.best_sources(kind);
        let named = &self.selection.named_solvers;
        for path in
            sources.extract_if(.., |path| named.iter().any(|solver| solver.path() == Some(path)))
        {
            let text = format!("{} is judged as a solver, so it is not the {key}", shown(path));
            self.tree.log.warn(&self.spec.dir.folder, text);
        }
        if sources.is_empty() {
            self.warn_of_one_among_cases(kind, key)?;
            let mut others =
                self.spec.helper_sources.iter().filter(|path| Helper::of(path).is_none());
            if let Some(path) = others.next().filter(|_| kind == Helper::Checker) {
                self.warn_of_unused(path, kind, key);
            }
        }
        only_one(&sources, key, &format!("--{key}"))
    }

    /// The only program in `output_validators`, which a Kattis package keeps if it loses its settings.
    fn output_validator(&self) -> Result<Option<PathBuf>> {
        let mut sources = Vec::new();
        for name in ["output_validator", "output_validators"] {
            if let Some(folder) = self.tree.child(&self.spec.dir.folder, name)? {
                let listings = self.tree.walk_all(&folder)?;
                sources.extend(listings.values().flat_map(|listing| listing.sources.clone()));
            }
        }
        let mut modules = HashSet::new();
        let mut programs = Vec::new();
        for path in &sources {
            let Some(language) = self.languages.by_extension(path) else { continue };
            let scanner = &self.tree.scanner;
            modules.extend(scanner.scan(path, language).parts);
            if scanner.runs_by_itself(path, language) || !scanner.only_defines(path, language) {
                programs.push(path.clone());
            }
        }
        sources.retain(|path| !modules.contains(path));
        // A script that only exits is not seen to have an entry point.
        if sources.iter().any(|path| programs.contains(path)) {
            sources.retain(|path| programs.contains(path));
        }
        only_one(&Vec::from_iter(&sources), "checker", "--protocol kattis --checker")
    }

    /// Warns of a checker or interactor in the folder of cases. There it may be anything, such as a
    /// script that runs the tests, so it is not used by default.
    fn warn_of_one_among_cases(&self, kind: Helper, key: &str) -> Result<()> {
        let dir = &self.spec.dir;
        let first_folder = self.spec.cases.first().and_then(|case| case.input.parent());
        // One in the problem's own folder has been found to be something else.
        let is_one = |path: &&PathBuf| {
            Helper::of(path) == Some(kind)
                && Helper::is_plainly_named(path)
                && (path.parent() != Some(&dir.folder) || dir.named_cases.is_some())
        };
        for folder in [dir.named_cases.as_deref(), first_folder].into_iter().flatten() {
            if folder.is_dir()
                && let Some(path) = self.tree.list(folder)?.sources.iter().find(is_one)
            {
                self.warn_of_unused(path, kind, key);
            }
        }
        Ok(())
    }

    fn warn_of_unused(&self, path: &Path, kind: Helper, key: &str) {
        let text = format!(
            "{} is not used as {}; `--{key} {}` would use it",
            shown(path),
            kind.description(),
            shell_path(path)
        );
        self.tree.log.warn(&self.spec.dir.folder, text);
    }
}

/// Records a setting and where it is from, for `ojrun list`.
pub fn explain(settings: &mut Settings, key: &'static str, value: String, origin: &str) {
    settings.explained.push(Setting { key, value, origin: origin.into() });
}

/// Fails if there are several sources. `key` names their kind, and `flags` choose one.
fn only_one(sources: &[&PathBuf], key: &str, flags: &str) -> Result<Option<PathBuf>> {
    if let [first, _, ..] = sources {
        bail!(
            "there are several {key}s: {}; choose one, as in `{flags} {}`",
            listed(sources.iter().map(|path| shown(path))),
            shell_path(first)
        );
    }
    Ok(sources.first().map(PathBuf::from))
}
