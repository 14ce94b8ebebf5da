//! Turns a `Program` into something that can be run, building it at most once.

mod bundle;
mod cargo;
mod command;
mod compile;
mod depfile;
mod runnable;
mod sandbox_policy;
mod source;
mod toolchain;

use parking_lot::Mutex;
use std::collections::HashMap;
use std::ffi::OsString;
use std::fmt::{self, Debug};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::cache::{Cache, Entry, Fingerprint, Root, RunInputs};
use crate::exec::{Access, Folder, Host, Role, Runner, inherited_environment};
use crate::fs::{cache_folder, shown};
use crate::model::{Diagnostic, Language, Problem, Program};
use compile::Compilation;
use runnable::Start;
pub use runnable::{Runnable, copy_files};
use sandbox_policy::SandboxPolicy;
pub use toolchain::Toolchain;

/// Why a program cannot be run.
#[derive(Clone, Debug)]
pub enum BuildError {
    /// The compiler refused the source.
    Rejected { message: String, log: Vec<String> },
    /// A toolchain is not installed.
    Missing(String),
    /// The harness or the machine is at fault.
    Broken(String),
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Self::Rejected { message, .. } | Self::Missing(message) | Self::Broken(message)) =
            self;
        f.write_str(message)
    }
}

impl std::error::Error for BuildError {}

impl From<anyhow::Error> for BuildError {
    fn from(error: anyhow::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::Broken(format!("{error:#}")))
    }
}

type Lookup = Arc<OnceLock<Result<Toolchain, BuildError>>>;

/// Shared by all the threads that build.
pub struct Builder {
    host: Arc<Host>,
    here: PathBuf,
    pub cache: Cache,
    /// Variables that every program gets in place of the user's own.
    variables: Vec<(String, OsString)>,
    /// The fingerprint of all the variables that programs get, and of the sandbox level.
    environment: Fingerprint,
    /// By a program's fingerprint, since one program may be built more than once in a command.
    run_inputs: Mutex<HashMap<Fingerprint, Arc<RunInputs>>>,
    policy: SandboxPolicy,
    time_limit: Duration,
    toolchains: Mutex<HashMap<String, Lookup>>,
    /// Stands in for a cache that cannot be written.
    _stand_in: Option<Folder>,
    pub diagnostics: Vec<Diagnostic>,
}

/// The checkout that programs are built and run in.
pub struct Workspace {
    pub root: Root,
    pub working_folder: PathBuf,
    /// Variables that take the place of the user's own.
    pub variables: Vec<(String, OsString)>,
}

impl Workspace {
    /// The user's own files, which hold these problems.
    pub fn current(problems: &[Problem]) -> Result<Self> {
        let working_folder = std::env::current_dir().context("cannot find the working folder")?;
        Ok(Self {
            root: Root::of(problems, &working_folder),
            working_folder,
            variables: Vec::new(),
        })
    }
}

/// What one thread builds with.
pub struct BuildRunners<'a> {
    compiler: Runner<'a>,
    trusted: Runner<'a>,
    /// Whether a compiler has run, as against the cache having served.
    pub has_compiled: bool,
}

impl<'a> BuildRunners<'a> {
    pub fn new(host: &'a Host) -> Self {
        Self {
            compiler: Runner::new(host, Role::Compiler),
            trusted: Runner::new(host, Role::Trusted),
            has_compiled: false,
        }
    }
}

impl Builder {
    pub fn new(
        host: &Arc<Host>,
        problems: &[Problem],
        workspace: Workspace,
        time_limit: Duration,
    ) -> Result<Self> {
        let Workspace { root, working_folder, variables } = workspace;
        let usual = cache_folder().context("there is no home folder");
        let opened = usual.and_then(|path| {
            Cache::open(&path, root.clone())
                .with_context(|| format!("cannot write to {}", shown(&path)))
        });
        let (cache, stand_in, diagnostics) = match opened {
            Ok(cache) => (cache, None, Vec::new()),
            Err(error) => {
                let folder = host.folder()?;
                let note = Diagnostic::warning(format!(
                    "{error:#}, so builds are not kept; set XDG_CACHE_HOME"
                ));
                (
                    Cache::open(folder.path(), root)
                        .context("cannot write to the scratch folder")?,
                    Some(folder),
                    vec![note],
                )
            }
        };
        let mut environment = inherited_environment(host.sandbox);
        environment.extend(variables.iter().map(|(name, value)| (name.into(), value.clone())));
        Ok(Self {
            host: host.clone(),
            here: working_folder,
            environment: cache.root.fingerprint((environment, host.sandbox)),
            variables,
            run_inputs: Mutex::default(),
            cache,
            policy: SandboxPolicy::new(host.sandbox, problems),
            time_limit,
            toolchains: Mutex::default(),
            _stand_in: stand_in,
            diagnostics,
        })
    }

    pub fn build(
        &self,
        runners: &mut BuildRunners,
        program: &Program,
    ) -> Result<Runnable, BuildError> {
        let mut runnable = match program {
            Program::Source(source) => match &source.bundle {
                Some(bundle) => self.build_bundle(runners, &source.language, bundle),
                None => self.build_source(runners, source),
            },
            Program::Cargo(binary) => self.build_cargo(runners, binary),
            Program::Executable(path) => self.prepare_executable(runners, path),
            Program::Command { words, .. } => self.prepare_command(runners, words),
            Program::Scripted { bundle, .. } => self.build_scripted(runners, bundle),
            Program::Unsupported { reason, .. } => return Err(BuildError::Missing(reason.clone())),
        }?;
        let mut run_inputs = self.run_inputs.lock();
        runnable.run_inputs = run_inputs.entry(runnable.fingerprint()).or_default().clone();
        Ok(runnable)
    }

    /// The fingerprint of a way to build or run a program, under this command's variables and sandbox.
    fn method(&self, description: impl Debug) -> Fingerprint {
        self.cache.root.fingerprint((description, self.environment))
    }

    fn runnable(
        &self,
        start: Start,
        access: Access,
        method: Fingerprint,
        builds: Vec<Entry>,
    ) -> Runnable {
        Runnable {
            start,
            access,
            sandbox: self.host.sandbox,
            folder: None,
            variables: self.variables.clone(),
            data: Vec::new(),
            method,
            builds,
            run_inputs: Arc::default(),
        }
    }

    /// Looks each toolchain up once, however many threads want it.
    pub fn toolchain(
        &self,
        runners: &mut BuildRunners,
        language: &Language,
    ) -> Result<Toolchain, BuildError> {
        let Language { id, tools, runtime, locate, version, folder, .. } = language;
        let key = format!("{:?}", (id, tools, runtime, locate, version, folder));
        let lookup = self.toolchains.lock().entry(key).or_default().clone();
        lookup.get_or_init(|| Ok(self.find_toolchain(runners, language)?)).clone()
    }
}
