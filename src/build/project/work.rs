//! The folder in which one build of a project takes place.
//!
//! `bin` has the compilers' scripts. The build can write only to `work`, which has the project's
//! copy. Afterwards, only the executable and shared libraries are left, and `main` links to it.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::compilers::{COMPILER, Compilers};
use super::files::{ProjectFiles, is_shared_library};
use crate::build::compile::{Compilation, compile};
use crate::build::context::BuildContext;
use crate::build::error::BuildError;
use crate::exec::{Access, Finished, Observation, remove_folder};
use crate::fs::{absolute, extension, read_bytes, shown};
use crate::limits::SETTINGS_BYTES;
use crate::model::{ProjectBuild, Source, Submission};

/// A file in the finished build, if the solver was compiled without optimisation.
pub const UNOPTIMISED: &str = "unoptimised";
/// Runs a command, and succeeds if the file `$0` exists afterwards, or if the command succeeds. The
/// compilers' scripts make the command fail once they have built the solver.
const UNTIL_BUILT: &str = r#""$@" || test -e "$0""#;

#[derive(PartialEq)]
pub enum Outcome {
    Built,
    /// The project makes no executable of the solver's source.
    NoTarget,
}

pub struct Work<'a> {
    files: &'a ProjectFiles,
    compilers: &'a Compilers,
    source: &'a Source,
    pub project: &'a ProjectBuild,
    access: Access,
    out: &'a Path,
    /// The folder in `work` that corresponds to `/`.
    copy: PathBuf,
    /// The folder of the compilers' scripts' own files.
    state: PathBuf,
    observation: Observation,
    /// The copies of the solver's source and of the build file.
    pub entry: PathBuf,
    pub build_file: PathBuf,
}

impl<'a> Work<'a> {
    /// Copies the project into `out`.
    pub fn new(
        files: &'a ProjectFiles,
        compilers: &'a Compilers,
        source: &'a Source,
        project: &'a ProjectBuild,
        mut access: Access,
        out: &'a Path,
    ) -> Result<Self> {
        let (copy, state) = (out.join("work/copy"), out.join("work/state"));
        fs::create_dir_all(&state)?;
        fs::create_dir(out.join("bin"))?;
        files.copy_to(&copy)?;
        access.allow_writing(out.join("work"));
        let work = Self {
            entry: copy.join(Submission::in_copy(&source.entry)),
            build_file: copy.join(Submission::in_copy(&project.file)),
            observation: Observation::default(),
            files,
            compilers,
            source,
            project,
            access,
            out,
            copy,
            state,
        };
        work.add_compilers_in(b"cc\n c++\n gcc\n g++")?;
        let included = files.code().filter(|file| extension(file) == "mk");
        for file in included.chain([project.file.as_path()]) {
            let file = work.copy.join(Submission::in_copy(file));
            let text = work.read(&file).unwrap_or_default();
            // A compiler that is called by its path would bypass ojrun's scripts.
            let without_paths = COMPILER.replace_all(&text, b"$1$3$4");
            if without_paths != text {
                fs::write(&file, without_paths)?;
            }
            work.add_compilers_in(&text)?;
        }
        Ok(work)
    }

    /// Has the build call ojrun's scripts for the compilers that a text names.
    pub fn add_compilers_in(&self, text: &[u8]) -> Result<()> {
        for found in COMPILER.captures_iter(text) {
            let script = self.compiler(str::from_utf8(&found[3])?);
            if !script.exists() {
                self.compilers.write_script(&script, &self.copy, &self.entry, &self.state)?;
            }
        }
        Ok(())
    }

    pub fn compiler(&self, name: &str) -> PathBuf {
        self.out.join("bin").join(name)
    }

    /// A folder for the build's results, outside the copy.
    pub fn build_folder(&self) -> PathBuf {
        self.out.join("work/build")
    }

    /// Runs a tool in the sandbox, in the build file's folder.
    pub fn run(&mut self, context: &mut BuildContext, words: &[&OsStr]) -> Result<Finished> {
        let language = &self.source.language;
        let mut search_path = self.out.join("bin").into_os_string();
        search_path.extend([":".into(), env::var_os("PATH").unwrap_or_default()]);
        // ojrun may itself have been started by `make`.
        let mut env = vec![("PATH".into(), search_path), ("MAKEFLAGS".into(), OsString::new())];
        env.extend(language.env.iter().map(|(name, value)| (name.clone(), value.into())));
        let mut access = self.access.clone();
        context.setup.policy.allow(&mut access, self.out);
        let compilation = Compilation {
            words: words.iter().map(OsString::from).collect(),
            env,
            folder: &self.build_file.with_file_name(""),
            copy: Some(&self.copy),
            tmp: &context.runners.compiler.empty_folder()?,
            out: self.out,
            access,
            time_limit: context.setup.time_limit,
        };
        let (finished, observation) = compile(context, compilation)?;
        self.observation.merge(observation);
        Ok(finished)
    }

    /// Runs a tool that may fail, and returns what it has printed.
    pub fn ask(&mut self, context: &mut BuildContext, words: &[&OsStr]) -> Result<String> {
        let shell = ["/bin/sh", "-c", r#""$@"; true"#, "sh"].map(OsStr::new);
        let printed = self.run(context, &[&shell, words].concat())?.output_head(usize::MAX)?;
        Ok(String::from_utf8_lossy(&printed).into())
    }

    /// Runs a build until it has linked the solver.
    pub fn build(&mut self, context: &mut BuildContext, words: &[&OsStr]) -> Result<Outcome> {
        let mark = self.state.join("executable");
        let shell = ["/bin/sh".as_ref(), "-c".as_ref(), UNTIL_BUILT.as_ref(), mark.as_os_str()];
        self.run(context, &[&shell, words].concat())?;
        Ok(if mark.exists() { Outcome::Built } else { Outcome::NoTarget })
    }

    /// A file that the build has written. It is read outside the sandbox, so links must not lead out.
    pub fn read(&self, path: &Path) -> Option<Vec<u8>> {
        read_bytes(&self.real_path(path)?, SETTINGS_BYTES).ok()
    }

    /// Removes all that the solver does not need. Returns the files that the build has used.
    pub fn finish(mut self, is_built: bool) -> Result<Observation> {
        let mut originals = Vec::new();
        for used in &self.observation.files {
            let path = Path::new(&used.path);
            if path.starts_with(self.out) {
                for path in [absolute(path), path.canonicalize()].into_iter().flatten() {
                    if let Ok(rest) = path.strip_prefix(&self.copy) {
                        let original = Path::new("/").join(rest);
                        originals.extend(self.files.uses_of(&original, used.operation));
                    }
                }
            }
        }
        self.observation.files.append(&mut originals);

        let executable = if is_built { Some(self.executable()?) } else { None };
        if matches!(self.read(&self.state.join("level")).as_deref(), Some(b"-O0" | b"-Og")) {
            fs::write(self.out.join(UNOPTIMISED), "")?;
        }
        remove_folder(&self.out.join("bin"));
        let Some(executable) = executable else {
            remove_folder(&self.out.join("work"));
            return Ok(self.observation);
        };
        for found in WalkDir::new(self.out.join("work")).contents_first(true).into_iter().flatten()
        {
            let path = found.path();
            if found.file_type().is_dir() {
                // This fails for a folder in which something is kept.
                let _ = fs::remove_dir(path);
            } else if path != executable
                && !(is_shared_library(path) && self.real_path(path).is_some())
            {
                fs::remove_file(path)?;
            }
        }
        symlink(executable.strip_prefix(self.out)?, self.out.join("main"))?;
        Ok(self.observation)
    }

    fn executable(&self) -> Result<PathBuf> {
        let named = self.read(&self.state.join("executable")).map(OsString::from_vec);
        let Some(path) = named.and_then(|path| self.real_path(path.as_ref())) else {
            let message =
                format!("{} removes the program that it builds", shown(&self.project.file));
            bail!(BuildError::Rejected { message, log: Vec::new() });
        };
        Ok(path)
    }

    /// The path without links, if it is a file in `work`.
    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let real = path.canonicalize().ok()?;
        (real.starts_with(self.out.join("work")) && real.is_file()).then_some(real)
    }
}
