//! A program that is ready to run.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use memchr::memmem;
use parking_lot::Mutex;

use super::paths::CopyOrigin;
use crate::cache::{CachedFolder, Fingerprint, Inputs, RunInputs};
use crate::exec::{Access, Launch};
use crate::language::template::Values;
use crate::model::{Diagnostic, Language, Limits, NamedFiles, Sandbox};
use crate::text::into_string;
use crate::units::{KIB, MIB};

pub struct Runnable {
    pub(super) start: Start,
    /// Where it runs, if not in its private folder.
    pub(super) folder: Option<PathBuf>,
    pub(super) access: Access,
    pub(super) sandbox: Sandbox,
    /// Files that it expects where it runs: each one's path there, and the original.
    pub(super) data: Vec<(PathBuf, PathBuf)>,
    /// Variables that override the user's own.
    pub(super) variables: Vec<(String, OsString)>,
    /// The fingerprint of how it is built and run, without the contents of any file.
    pub method: Fingerprint,
    /// The folders in the cache that it is made of.
    pub(super) builds: Vec<CachedFolder>,
    /// Where its files came from, if it runs from a copy whose messages are to name the originals.
    pub(super) copy_origin: Option<CopyOrigin>,
    /// What the user should know about how it was built.
    pub diagnostic: Option<Diagnostic>,
    pub run_inputs: Arc<RunInputs>,
    /// The files that it has been seen to open as a solver, by the folder of the problem.
    pub named_files: Mutex<HashMap<PathBuf, NamedFiles>>,
}

/// How a program is started.
pub(super) enum Start {
    Words(Vec<OsString>),
    /// The language's `run` command, which may depend on the limits.
    Template(Arc<Language>, Values),
}

impl Runnable {
    pub fn launch(&self, limits: Limits, private_folder: &Path) -> Launch {
        let (words, env) = match &self.start {
            Start::Words(words) => (words.clone(), Vec::new()),
            Start::Template(language, values) => {
                let values = with_limits(values.clone(), &limits, private_folder);
                (values.command(&language.run), values.variables(&language.env))
            }
        };
        let folder = self.folder.as_deref().unwrap_or(private_folder).into();
        let env = with_defaults(env, &self.variables);
        let mut launch = Launch {
            words,
            env,
            folder,
            limits,
            access: self.access.clone(),
            redirections: Vec::new(),
            may_start_warm: matches!(&self.start, Start::Template(language, _) if language.run[0] == "{tool}"),
        };
        launch.grant_folder(private_folder, self.sandbox);
        launch
    }

    /// The fingerprint of the whole program, except for the files that it uses when it runs.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of((self.method, self.contents()))
    }

    /// The fingerprints of the files that it was built into.
    pub fn contents(&self) -> Vec<Fingerprint> {
        self.builds.iter().map(|build| build.contents).collect()
    }

    /// The folders whose contents `fingerprint` covers.
    pub fn own_folders(&self) -> impl Iterator<Item = &Path> {
        self.builds.iter().map(|build| build.folder.as_path())
    }

    /// The files that its build used, if they are all known.
    pub fn build_inputs(&self) -> Option<Inputs> {
        let mut inputs = Inputs::default();
        for build in &self.builds {
            inputs.extend(build.inputs.as_ref()?);
        }
        Some(inputs)
    }

    /// The files that its build and all its runs so far have used, if they are all known.
    pub fn all_inputs(&self) -> Option<Inputs> {
        let mut inputs = self.build_inputs()?;
        inputs.extend(&self.run_inputs.all()?);
        Some(inputs)
    }

    /// Copies its data files to where it is going to run.
    pub fn copy_data_files(&self, private_folder: &Path) -> io::Result<()> {
        copy_files(&self.data, private_folder)
    }

    /// Makes a command that would run in the user's folder run in its private one.
    pub fn use_private_folder(&self, launch: &mut Launch, private_folder: &Path) {
        let Some(user_folder) = &self.folder else { return };
        for word in &mut launch.words {
            let path = user_folder.join(&word);
            if !word.is_empty() && !private_folder.join(&word).is_file() && path.exists() {
                *word = path.into();
            }
        }
        if std::env::var_os("CLASSPATH").is_none() {
            launch.env.push(("CLASSPATH".into(), user_folder.into()));
        }
        launch.folder = private_folder.into();
    }

    /// Whether an interpreter or a virtual machine may have to start before it does.
    pub fn has_runtime(&self) -> bool {
        match &self.start {
            Start::Template(language, _) => !language.run[0].starts_with("{out}"),
            Start::Words(words) => self.folder.is_some() || words.len() > 1,
        }
    }

    /// Its error output, with the paths of the user's files in place of those of their copies.
    pub fn with_original_paths(&self, errors: Vec<u8>) -> Vec<u8> {
        match &self.copy_origin {
            Some(origin) => origin.restore_paths(&into_string(errors)).into_bytes(),
            None => errors,
        }
    }

    /// Whether its error output says that the heap is full.
    pub fn reports_full_heap(&self, errors: &[u8]) -> bool {
        let Start::Template(language, _) = &self.start else { return false };
        language.out_of_memory.iter().any(|sign| memmem::find(errors, sign.as_bytes()).is_some())
    }
}

/// A program's own variables, and those of `defaults` that it does not set.
pub(super) fn with_defaults(
    mut own: Vec<(String, OsString)>,
    defaults: &[(String, OsString)],
) -> Vec<(String, OsString)> {
    for (name, value) in defaults {
        if own.iter().all(|(other, _)| other != name) {
            own.push((name.clone(), value.clone()));
        }
    }
    own
}

/// Copies files into a folder. Each is given as its path there, and the original.
pub fn copy_files(files: &[(PathBuf, PathBuf)], folder: &Path) -> io::Result<()> {
    for (path, original) in files {
        let copy = folder.join(path);
        fs::create_dir_all(copy.with_file_name(""))?;
        fs::copy(original, copy)?;
    }
    Ok(())
}

fn with_limits(mut values: Values, limits: &Limits, private_folder: &Path) -> Values {
    // A heap of the whole limit would let garbage alone push the runtime over it.
    const RUNTIME_ITSELF: u64 = 48 * MIB;
    const LARGEST_JVM_STACK: u64 = 1000 * MIB;
    let heap = limits.memory.saturating_sub(RUNTIME_ITSELF).max(limits.memory / 2).max(8 * MIB);
    values.set("heap_mib", (heap / MIB).to_string());
    values.set("stack_kib", (heap.min(LARGEST_JVM_STACK) / KIB).to_string());
    values.set("tmp", private_folder);
    values
}
