//! What every step of a build is given.

use std::collections::{BTreeMap, HashMap};
use std::ffi::{OsStr, OsString};
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result};
use parking_lot::Mutex;

use super::error::BuildError;
use super::paths::CopyOrigin;
use super::precompiled::Loaded;
use super::runnable::{Runnable, Start};
use super::sandbox_policy::SandboxPolicy;
use super::toolchain::Toolchain;
use crate::cache::{Cache, Fingerprint, Root};
use crate::exec::{Access, Host, Role, Runner, inherited_environment, processor_features};
use crate::language::template::Values;
use crate::model::{Problem, Source};

pub struct BuildContext<'a, 'host> {
    pub cache: &'a Cache,
    pub setup: &'a BuildSetup,
    pub runners: &'a mut BuildRunners<'host>,
    /// Whether a source that is not in the cache ends the build with `NotCached`.
    pub only_checks_cache: bool,
}

/// How the compiler of one source is called.
pub struct CompilerCall<'a> {
    pub source: &'a Source,
    pub toolchain: &'a Toolchain,
    /// Where it runs.
    pub folder: &'a Path,
    /// The top folder of the submission's copy that the source lies in, if any.
    pub copy: Option<&'a Path>,
    pub values: Values,
    pub access: Access,
    pub static_flags: &'static [&'static str],
}

impl BuildContext<'_, '_> {
    /// The fingerprint of a way to build or run a program, with this command's variables and sandbox.
    pub fn method(&self, description: impl Debug) -> Fingerprint {
        self.cache.portable_fingerprint((description, self.setup.environment))
    }

    pub fn origin_of(&self, copy: &Path) -> CopyOrigin {
        let (root, working_folder) =
            (self.cache.root.path.clone(), self.setup.working_folder.clone());
        CopyOrigin { copy: copy.into(), root, working_folder }
    }

    pub fn runnable(&self, start: Start, access: Access, method: Fingerprint) -> Runnable {
        Runnable {
            start,
            access,
            sandbox: self.setup.host.sandbox,
            folder: None,
            variables: self.setup.variables.clone(),
            data: Vec::new(),
            method,
            builds: Vec::new(),
            copy_origin: None,
            diagnostic: None,
            run_inputs: Arc::default(),
            named_files: Default::default(),
        }
    }
}

/// The checkout that programs are built and run in.
pub struct Workspace {
    pub root: Root,
    pub working_folder: PathBuf,
    /// Variables that override the user's own.
    pub variables: Vec<(String, OsString)>,
}

impl Workspace {
    /// The user's own checkout, which contains these problems.
    pub fn current(problems: &[Problem]) -> Result<Self> {
        let working_folder = std::env::current_dir().context("cannot find the working folder")?;
        let root = Root::of(problems, &working_folder);
        Ok(Self { root, working_folder, variables: Vec::new() })
    }
}

/// What all builds of one command share.
pub struct BuildSetup {
    pub host: Arc<Host>,
    pub working_folder: PathBuf,
    pub variables: Vec<(String, OsString)>,
    /// The fingerprint of all the variables that programs get, and of the sandbox level.
    pub environment: Fingerprint,
    pub policy: SandboxPolicy,
    pub time_limit: Duration,
    pub toolchains: Mutex<HashMap<String, SharedToolchain>>,
    /// The flags that link statically, for each compiler that has been probed.
    pub static_flags: Mutex<HashMap<Fingerprint, &'static [&'static str]>>,
    pub precompiled: Loaded,
}

type SharedToolchain = Arc<OnceLock<Result<Toolchain, BuildError>>>;

impl BuildSetup {
    pub fn new(
        host: &Arc<Host>,
        problems: &[Problem],
        workspace: Workspace,
        time_limit: Duration,
    ) -> Self {
        let Workspace { root, working_folder, variables } = workspace;
        let mut environment = portable_environment(host);
        environment.extend(variables.iter().map(|(name, value)| (name.into(), value.clone())));
        Self {
            host: host.clone(),
            working_folder,
            variables,
            environment: root.fingerprint((environment, host.sandbox)),
            policy: SandboxPolicy::new(host.sandbox, problems),
            time_limit,
            toolchains: Mutex::default(),
            static_flags: Mutex::default(),
            precompiled: Loaded::default(),
        }
    }

    /// The fingerprint of what a tool's work with these flags depends on in any checkout.
    pub fn machine(&self, flags: &[String]) -> Fingerprint {
        Fingerprint::of((portable_environment(&self.host), self.host.sandbox, processor_for(flags)))
    }
}

/// The variables that programs inherit, except the cache's place: it may be restored in another.
fn portable_environment(host: &Host) -> BTreeMap<OsString, OsString> {
    let mut environment = inherited_environment(host.sandbox);
    environment.remove(OsStr::new("XDG_CACHE_HOME"));
    environment
}

/// The processor, if these flags build for it alone. A cache may be shared between machines.
pub fn processor_for(flags: &[String]) -> Option<String> {
    flags.iter().any(|flag| flag.ends_with("=native")).then(processor_features)
}

/// The runners that one thread builds with.
pub struct BuildRunners<'a> {
    pub(super) compiler: Runner<'a>,
    /// Runs the user's own tools, outside the sandbox.
    pub(super) trusted: Runner<'a>,
    /// Whether a compiler has run, which it does not for a cached build.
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
