//! A program that is ready to run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::exec::{Access, Launch};
use crate::language::template::Values;
use crate::model::{Language, Limits, Sandbox};
use crate::units::{KIB, MIB};

#[derive(Debug)]
pub struct Runnable {
    pub(super) start: Start,
    /// Where it runs, if not in its private folder.
    pub(super) folder: Option<PathBuf>,
    pub(super) access: Access,
    pub(super) sandbox: Sandbox,
    /// The files that building it is known to have read, beyond its own.
    pub inputs: Vec<PathBuf>,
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
