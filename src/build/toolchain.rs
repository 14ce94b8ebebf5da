//! Finds a language's compiler or interpreter, and says which one it is.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{BuildError, BuildRunners, Builder};
use crate::cache::{Fingerprint, Inputs, LookUps};
use crate::exec::inherited_environment;
use crate::fs::Stamp;
use crate::fs::{file_name, shown};
use crate::language::template::Values;
use crate::model::{Exit, Language, Sandbox};
use crate::text::escape_lines;

#[derive(Clone, Debug)]
pub struct Toolchain {
    pub tool: PathBuf,
    pub runtime: Option<PathBuf>,
    /// What `tool` turned out to stand for, if it is a wrapper.
    pub located: Option<PathBuf>,
    pub version: String,
}

#[derive(Serialize, Deserialize)]
struct Answers {
    located: Option<OsString>,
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

impl Builder {
    pub(super) fn find_toolchain(
        &self,
        runners: &mut BuildRunners,
        language: &Language,
    ) -> Result<Toolchain> {
        let base = language.folder.as_deref().unwrap_or(&self.here);
        let mut complaint = None;
        for found in language.tools.iter().filter_map(|name| find_program(name.as_ref(), base)) {
            let answers = match self.ask_or_recall(runners, language, &found) {
                Err(error) if error.is::<BuildError>() => {
                    complaint.get_or_insert(error);
                    continue;
                }
                other => other?,
            };
            let located = answers.located.map(PathBuf::from);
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
            let version = answers.version;
            return Ok(Toolchain { tool, runtime: runtime.transpose()?, located, version });
        }
        Err(complaint
            .unwrap_or_else(|| not_installed(&language.tools.join(" or "), language).into()))
    }

    fn ask_or_recall(
        &self,
        runners: &mut BuildRunners,
        language: &Language,
        tool: &Path,
    ) -> Result<Answers> {
        // Tools run outside the sandbox, so they get variables that `strict` hides. And a version
        // manager may choose by the working folder's path, as `rustup override` does.
        let variables = inherited_environment(Sandbox::Off);
        let key =
            Fingerprint::of((tool, &language.locate, &language.version, variables, &self.here));
        if let Some(answers) = self.cache.recall(key) {
            return Ok(answers);
        }
        runners.trusted.start_observing();
        let answers = self.ask(runners, language, tool);
        let observation = runners.trusted.stop_observing();
        if observation.may_have_failed_a_call {
            return self.ask(runners, language, tool);
        }
        let answers = answers?;
        let inputs = Inputs::record(&self.cache, observation, &[], LookUps::UseContents);
        self.cache.remember(key, &answers, inputs);
        Ok(answers)
    }

    fn ask(&self, runners: &mut BuildRunners, language: &Language, tool: &Path) -> Result<Answers> {
        let mut values = Values::default();
        values.set("tool", tool);
        let mut ask = |question: &[String]| -> Result<Option<Vec<u8>>> {
            if question.is_empty() {
                return Ok(None);
            }
            let finished = self.run_trusted(
                runners,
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
                    BuildError::Missing(format!("{} does not work: {said}", shown(tool))).into()
                );
            }
            Ok(None)
        };
        let located = ask(&language.locate)?.and_then(|answer| {
            let path = Path::new(OsStr::from_bytes(answer.trim_ascii()));
            let path =
                if path.is_dir() { path.join("bin").join(tool.file_name()?) } else { path.into() };
            (path.is_absolute() && path.is_file()).then(|| path.into())
        });
        let version =
            String::from_utf8_lossy(&ask(&language.version)?.unwrap_or_default()).into_owned();
        Ok(Answers { located, version })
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

pub fn is_shim(tool: &Path) -> bool {
    let real_name = tool.canonicalize().map(|real| file_name(&real)).unwrap_or_default();
    let is_rustup_link =
        Stamp::of(tool.with_file_name("rustup")).is_some_and(|it| Some(it) == Stamp::of(tool));
    tool.parent().is_some_and(|folder| folder.ends_with("shims"))
        || is_rustup_link
        || ["rustup", "volta-shim", "mise"].contains(&real_name.as_str())
}

fn not_installed(program: &str, language: &Language) -> BuildError {
    BuildError::Missing(format!("install {program}, which the language `{}` needs", language.id))
}
