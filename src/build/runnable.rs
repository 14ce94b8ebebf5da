//! A program that is ready to run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::cache::Key;
use super::mentions::{mentioned_in, named_by};
use super::stamp::Stamp;
use crate::exec::{Access, Launch};
use crate::language::template::Values;
use crate::model::{Language, Limits, Program, Sandbox};
use crate::units::{KIB, MIB};

#[derive(Debug)]
pub struct Runnable {
    pub(super) start: Start,
    /// Where it runs, if not in its private folder.
    pub(super) folder: Option<PathBuf>,
    pub(super) access: Access,
    pub(super) sandbox: Sandbox,
    /// Files that it expects where it runs: each one's path there, and the original.
    pub(super) data: Vec<(PathBuf, PathBuf)>,
    /// The files that building it is known to have read, beyond its own.
    pub inputs: Vec<PathBuf>,
    /// How it is built and run, apart from its files and from where the build is kept.
    pub method: String,
}

#[derive(Debug)]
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
        let mut launch = Launch { words, env, folder, limits, access: self.access.clone() };
        launch.grant_folder(private_folder, self.sandbox);
        launch
    }

    /// Changes when what it does may have: with its files, its build, or its toolchain.
    pub fn identity(&self, program: &Program) -> anyhow::Result<String> {
        let binary = match &self.start {
            Start::Words(words) => Stamp::of(&words[0]),
            Start::Template(..) => None,
        };
        let files = self.own_files(program);
        let mut files = files.iter().map(PathBuf::as_path).filter(|file| file.is_file());
        Ok(files.try_fold(Key::new().with((&self.start, binary)), Key::with_contents)?.finish())
    }

    /// Its sources and the files that they mention, or its executable and the files that its arguments name.
    pub fn own_files(&self, program: &Program) -> Vec<PathBuf> {
        let (Start::Words(words), Program::Command { .. } | Program::Executable(_)) =
            (&self.start, program)
        else {
            return program
                .files()
                .into_iter()
                .map(Into::into)
                .chain(mentioned_in(program))
                .collect();
        };
        let folder = self.folder.as_deref().unwrap_or(Path::new(""));
        words.iter().flat_map(|word| named_by(word, folder)).collect()
    }

    /// Puts the files that come with it where it is going to run.
    pub fn furnish(&self, private_folder: &Path) -> io::Result<()> {
        copy_files(&self.data, private_folder)
    }

    /// Makes a command that would run in the user's folder run in its private one.
    pub fn move_in(&self, launch: &mut Launch, private_folder: &Path) {
        let Some(usual) = &self.folder else { return };
        let is_there = |word: &&mut OsString| {
            !word.is_empty()
                && !private_folder.join(&**word).is_file()
                && usual.join(&**word).exists()
        };
        launch.words.iter_mut().filter(is_there).for_each(|word| *word = usual.join(&*word).into());
        if std::env::var_os("CLASSPATH").is_none() {
            launch.env.push(("CLASSPATH".into(), usual.into()));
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

    /// Whether its runtime says here that the heap is full.
    pub fn reports_full_heap(&self, errors: &[u8]) -> bool {
        let Start::Template(language, _) = &self.start else { return false };
        language
            .out_of_memory
            .iter()
            .any(|sign| memchr::memmem::find(errors, sign.as_bytes()).is_some())
    }
}

/// Each file is given as its path in `folder`, and the original.
pub fn copy_files(files: &[(PathBuf, PathBuf)], folder: &Path) -> io::Result<()> {
    files.iter().try_for_each(|(path, original)| {
        let copy = folder.join(path);
        fs::create_dir_all(copy.with_file_name(""))?;
        fs::copy(original, copy).map(drop)
    })
}

pub(super) fn with_limits(mut values: Values, limits: &Limits, private_folder: &Path) -> Values {
    // A heap of the whole limit would let garbage alone push the runtime over it.
    const RUNTIME_ITSELF: u64 = 48 * MIB;
    const LARGEST_JVM_STACK: u64 = 1000 * MIB;
    let heap = limits.memory.saturating_sub(RUNTIME_ITSELF).max(limits.memory / 2).max(8 * MIB);
    values.set("heap_mib", (heap / MIB).to_string());
    values.set("stack_kib", (heap.min(LARGEST_JVM_STACK) / KIB).to_string());
    values.set("tmp", private_folder);
    values
}
