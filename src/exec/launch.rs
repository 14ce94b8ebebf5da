//! What a runner asks of its spawner.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::environment::inherited_environment;
use crate::model::{Limits, Sandbox};

/// One run of one program. Paths travel as `OsString`, which need not be UTF-8.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Launch {
    /// The executable's full path, then its arguments.
    pub words: Vec<OsString>,
    /// Variables to add to the user's environment.
    pub env: Vec<(String, OsString)>,
    pub folder: OsString,
    pub limits: Limits,
    pub access: Access,
    /// Absolute paths, each with the file in its private folder that it gets in that place. Only
    /// the sandbox's broker can do this.
    pub redirections: Vec<(OsString, OsString)>,
    /// Whether the executable is a language's own tool, which may be kept running to fork programs.
    pub may_start_warm: bool,
}

impl Launch {
    /// Gives the program `folder` to write in, and for its temporary files.
    pub fn grant_folder(&mut self, folder: &Path, sandbox: Sandbox) {
        self.access.allow_writing(folder);
        self.env.push(("TMPDIR".into(), folder.into()));
        if sandbox != Sandbox::Off {
            // With `cache=True`, Numba fails unless it finds a folder to write in.
            self.env.push(("NUMBA_CACHE_DIR".into(), folder.into()));
        }
        if sandbox == Sandbox::Strict {
            self.env.push(("HOME".into(), folder.into()));
        }
    }
}

/// The files and folders that a sandbox allows, each with everything beneath it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Access {
    pub write: Vec<OsString>,
    /// Only `strict` restricts reading and listing.
    pub read: Vec<OsString>,
    pub list: Vec<OsString>,
}

impl Access {
    pub fn allow_writing(&mut self, path: impl Into<PathBuf>) {
        self.write.push(path.into().into());
    }

    pub fn allow_reading(&mut self, path: impl Into<PathBuf>) {
        self.read.push(path.into().into());
    }

    pub fn allow_listing(&mut self, path: impl Into<PathBuf>) {
        self.list.push(path.into().into());
    }
}

/// What a runner's programs are, which decides how much of the sandbox they get.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// Solvers and checkers.
    Solver,
    Compiler,
    /// The user's own tools when they run no solver's code. They get no sandbox.
    Trusted,
}

/// Which of a program's system calls on files wait for the spawner. Each costs some microseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Interception {
    /// Those that change a file. The program then cannot read what it has written to `/tmp`.
    Changes,
    All,
    /// All of them, and the files are recorded.
    Observe,
}

/// The settings that are fixed for a spawner's life, and so are set up only once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Confinement {
    pub sandbox: Sandbox,
    pub role: Role,
    pub interception: Interception,
    /// The folder that holds all private folders.
    pub scratch: OsString,
}

impl Confinement {
    /// The variables that every program starts with.
    pub fn environment(&self) -> BTreeMap<OsString, OsString> {
        if self.role == Role::Trusted {
            return std::env::vars_os().collect();
        }
        inherited_environment(self.sandbox)
    }
}
