//! Finds a language's compiler or interpreter, and says which one it is.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::cache::Key;
use super::stamp::Stamp;
use super::{Bench, Builder, Failure};
use crate::language::interpreter;
use crate::language::template::Values;
use crate::model::{Exit, Language};
use crate::text::{escape_lines, file_name, shown};

/// What tells version managers which version to run: variables, files up the tree, files at home.
const SELECTING_PREFIXES: [&str; 9] =
    ["PATH", "RUSTUP_", "PYENV_", "RBENV_", "NODENV_", "GOENV_", "ASDF_", "MISE_", "JAVA_HOME"];
const SELECTING_FILES: [&str; 10] = [
    "rust-toolchain",
    "rust-toolchain.toml",
    ".python-version",
    ".ruby-version",
    ".node-version",
    ".go-version",
    ".java-version",
    ".tool-versions",
    "mise.toml",
    ".mise.toml",
];
const SELECTING_HOME_FILES: [(&str, &str, &str); 5] = [
    ("RUSTUP_HOME", ".rustup", "settings.toml"),
    ("PYENV_ROOT", ".pyenv", "version"),
    ("RBENV_ROOT", ".rbenv", "version"),
    ("NODENV_ROOT", ".nodenv", "version"),
    ("MISE_CONFIG_DIR", ".config/mise", "config.toml"),
];

/// A wrapper stays the same when the tool behind it changes, so one that answers faster than this
/// is asked every time.
const WORTH_REMEMBERING: Duration = Duration::from_millis(8);

#[derive(Clone, Debug)]
pub struct Toolchain {
    pub tool: PathBuf,
    pub runtime: Option<PathBuf>,
    /// What `tool` turned out to stand for, if it is a wrapper.
    pub located: Option<PathBuf>,
    pub version: String,
    /// Changes when the tool is replaced, even by one of the same version.
    _stamps: Vec<Option<Stamp>>,
}

#[derive(Serialize, Deserialize)]
struct Answers {
    located: Option<(OsString, Option<Stamp>)>,
    version: String,
}

impl Toolchain {
    pub fn programs(&self) -> impl Iterator<Item = &Path> {
        [Some(&self.tool), self.runtime.as_ref(), self.located.as_ref()]
            .into_iter()
            .flatten()
            .map(PathBuf::as_path)
    }

    pub fn values(&self) -> Values {
        let mut values = Values::default();
        values.set("tool", &self.tool);
        values.set_list("runtime", &self.runtime);
        values
    }
}

impl Builder<'_> {
    pub(super) fn find_toolchain(
        &self,
        bench: &mut Bench,
        language: &Language,
    ) -> Result<Toolchain> {
        let base = language.folder.as_deref().unwrap_or(&self.here);
        let mut complaint = None;
        for found in language.tools.iter().filter_map(|name| find_program(name.as_ref(), base)) {
            let answers = match self.ask_or_recall(bench, language, &found) {
                Err(error) if error.is::<Failure>() => {
                    complaint.get_or_insert(error);
                    continue;
                }
                other => other?,
            };
            let located = answers.located.map(|(path, _)| PathBuf::from(path));
            // A shim starts a program of its own on every call, which would count as the solver's time.
            let tool = located.clone().filter(|_| is_shim(&found)).unwrap_or(found);
            let runtime = language.runtime.as_ref().map(|name| {
                let beside = tool
                    .canonicalize()
                    .ok()
                    .and_then(|real| find_program(real.with_file_name(name).as_ref(), base));
                beside
                    .or_else(|| find_program(name.as_ref(), base))
                    .ok_or_else(|| not_installed(name, language))
            });
            let mut toolchain = Toolchain {
                tool,
                runtime: runtime.transpose()?,
                located,
                version: answers.version,
                _stamps: Vec::new(),
            };
            toolchain._stamps = toolchain.programs().map(Stamp::of).collect();
            return Ok(toolchain);
        }
        Err(complaint
            .unwrap_or_else(|| not_installed(&language.tools.join(" or "), language).into()))
    }

    fn ask_or_recall(
        &self,
        bench: &mut Bench,
        language: &Language,
        tool: &Path,
    ) -> Result<Answers> {
        let key = Key::new()
            .with((tool, Stamp::of(tool), &language.locate, &language.version))
            .with(self.selectors())
            .finish();
        let still_holds = |answers: &Answers| {
            answers.located.iter().all(|(path, stamp)| Stamp::of(path) == *stamp)
        };
        if let Some(answers) = self.cache.recall(&key).filter(still_holds) {
            return Ok(answers);
        }
        let started = Instant::now();
        let mut values = Values::default();
        values.set("tool", tool);
        let mut ask = |question: &[String]| -> Result<Option<Vec<u8>>> {
            if question.is_empty() {
                return Ok(None);
            }
            let finished = self.run_trusted(
                bench,
                values.command(question),
                &self.here,
                Vec::new(),
                Duration::from_secs(60),
            )?;
            let (output, errors) = (finished.output_head(4096)?, finished.error_text()?);
            if finished.execution.exit == Exit::SUCCESS {
                return Ok(Some(if output.is_empty() { errors } else { output }));
            }
            // A shim is there for every version that was ever installed, selected or not.
            if is_shim(tool) {
                let said = escape_lines(&errors, 1).into_iter().next().unwrap_or_default();
                return Err(
                    Failure::Missing(format!("{} does not work: {said}", shown(tool))).into()
                );
            }
            Ok(None)
        };
        let located = ask(&language.locate)?.and_then(|answer| {
            let path = Path::new(OsStr::from_bytes(answer.trim_ascii()));
            let path =
                if path.is_dir() { path.join("bin").join(tool.file_name()?) } else { path.into() };
            (path.is_absolute() && path.is_file()).then(|| (path.clone().into(), Stamp::of(path)))
        });
        let version =
            String::from_utf8_lossy(&ask(&language.version)?.unwrap_or_default()).into_owned();
        let answers = Answers { located, version };
        if !is_wrapper(tool) || started.elapsed() > WORTH_REMEMBERING {
            self.cache.remember(&key, &answers)?;
        }
        Ok(answers)
    }

    fn selectors(&self) -> impl std::fmt::Debug {
        let is_selecting = |name: &OsString| {
            SELECTING_PREFIXES.iter().any(|it| name.as_bytes().starts_with(it.as_bytes()))
        };
        let mut variables: Vec<_> = env::vars_os().filter(|(name, _)| is_selecting(name)).collect();
        variables.sort();
        let home = env::home_dir().unwrap_or_default();
        let at_home = SELECTING_HOME_FILES.map(|(variable, usual, file)| {
            env::var_os(variable).map_or(home.join(usual), PathBuf::from).join(file)
        });
        let up_the_tree =
            self.here.ancestors().flat_map(|folder| SELECTING_FILES.map(|name| folder.join(name)));
        let stamps: Vec<Stamp> = up_the_tree.chain(at_home).filter_map(Stamp::of).collect();
        // `rustup override` is by folder, with no file in the folder to show for it.
        (variables, stamps, &self.here)
    }
}

/// A name is looked up in `PATH`; a path counts from `base`.
pub fn find_program(name: &OsStr, base: &Path) -> Option<PathBuf> {
    let is_runnable = |path: &PathBuf| {
        path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
    };
    if name.as_bytes().contains(&b'/') {
        return Some(base.join(name).components().collect()).filter(is_runnable);
    }
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| base.join(folder).join(name))
        .find(is_runnable)
}

fn is_wrapper(tool: &Path) -> bool {
    let real_name = tool.canonicalize().map(|real| file_name(&real)).unwrap_or_default();
    interpreter(tool).is_some() || ["ccache", "sccache", "distcc"].contains(&real_name.as_str())
}

pub fn is_shim(tool: &Path) -> bool {
    let real_name = tool.canonicalize().map(|real| file_name(&real)).unwrap_or_default();
    let is_rustup_link =
        Stamp::of(tool.with_file_name("rustup")).is_some_and(|it| Some(it) == Stamp::of(tool));
    tool.parent().is_some_and(|folder| folder.ends_with("shims"))
        || is_rustup_link
        || ["rustup", "volta-shim", "mise"].contains(&real_name.as_str())
}

fn not_installed(program: &str, language: &Language) -> Failure {
    Failure::Missing(format!("install {program}, which the language `{}` needs", language.id))
}
