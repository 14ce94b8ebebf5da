//! One start of the solver. A test run has one pass, unless its checker asks for more.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::case_file::CaseFile;
use super::files::{open_left_behind, write};
use super::protocol::CheckResult;
use crate::build::Runnable;
use crate::cache::test_fingerprint::ProgramFingerprints;
use crate::exec::Runner;
use crate::model::{Detail, TestRun, Usage};

/// The built programs of a test run.
#[derive(Clone, Copy)]
pub struct TestPrograms<'a> {
    pub solver: &'a Runnable,
    pub checker: Option<&'a Runnable>,
    pub interactor: Option<&'a Runnable>,
}

impl<'a> TestPrograms<'a> {
    pub fn iter(self) -> impl Iterator<Item = &'a Runnable> {
        [Some(self.solver), self.checker, self.interactor].into_iter().flatten()
    }

    pub fn fingerprints(self) -> ProgramFingerprints {
        ProgramFingerprints {
            solver: self.solver.fingerprint(),
            checker: self.checker.map(Runnable::fingerprint),
            interactor: self.interactor.map(Runnable::fingerprint),
        }
    }

    /// The folders in the cache that they were built into.
    pub fn own_folders(self) -> impl Iterator<Item = &'a Path> {
        self.iter().flat_map(Runnable::own_folders)
    }
}

/// The programs and files of one pass.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub test: TestRun<'a>,
    pub programs: TestPrograms<'a>,
    pub input: &'a CaseFile<'a>,
    pub answer: Option<&'a CaseFile<'a>>,
    pub checker_dir: Option<&'a CheckerDir>,
}

/// What a pass gave.
pub struct PassResult {
    pub usage: Usage,
    pub check: CheckResult,
    /// The standard error of the program that failed, or else the solver's.
    pub stderr: Vec<u8>,
    pub detail: Detail,
    /// The folder that the solver ran in.
    pub folder: PathBuf,
    /// The solver's output, or the file that the interactor wrote.
    pub output: Option<File>,
}

/// The private folder of a checker or an interactor. It lasts through all passes.
pub struct CheckerDir {
    pub folder: PathBuf,
}

impl CheckerDir {
    pub fn new(runner: &mut Runner) -> Result<Self> {
        Ok(Self { folder: runner.empty_folder()? })
    }

    pub fn output(&self) -> PathBuf {
        self.folder.join("output")
    }

    pub fn feedback(&self) -> PathBuf {
        self.folder.join("feedback/")
    }

    /// Takes the input that the checker has written for the pass with this number, if any.
    pub fn take_next_input(&self, number: u32) -> Result<Option<PathBuf>> {
        let path = self.feedback().join("nextpass.in");
        let Some(file) = open_left_behind(&path) else { return Ok(None) };
        fs::remove_file(path)?;
        write(&self.folder.join(format!("pass-{number}.in")), file).map(Some)
    }
}
