//! Runs a solver on the stored cases, before its outputs are saved as answers.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::context::RunContext;
use super::programs::BuiltSolver;
use crate::exec::Folder;
use crate::fs::shown;
use crate::judge;
use crate::model::{AnswerSource, Case, InputSource, TestResult, Verdict};
use crate::text::clean_text;

/// The time for each case in a short test, and in any test once the solver has been too slow.
const SHORT_TIME: Duration = Duration::from_secs(1);
/// After this many cases that were too large for the solver, the larger ones are left out.
const MOST_TIMEOUTS: usize = 4;

/// How much time a test of stored cases may take.
#[derive(Clone, Copy, PartialEq)]
pub enum Thoroughness {
    /// The cases that can be started in a second, up to the first that is too slow.
    Quick,
    /// All cases, with a second for each.
    Short,
    /// All cases, with the problem's time limit.
    Full,
}

/// A test of one solver on its problem's cases with stored answers, selected or not. Being too slow
/// or needing too much memory is no failure here, since a brute force is expected to.
pub struct StoredCaseTest<'a> {
    context: &'a RunContext,
    built: BuiltSolver<'a>,
    /// The cases that it has not passed yet, smallest first.
    pending: Vec<Case>,
    /// Whether it has passed a case whose answer is not blank.
    pub has_printed: bool,
    /// The folder for the files of cases that are written in a settings file.
    _folder: Folder,
}

impl<'a> StoredCaseTest<'a> {
    pub fn new(context: &'a RunContext, built: BuiltSolver<'a>) -> Result<Self> {
        let folder = context.host.folder()?;
        let mut pending = Vec::new();
        for case in built.problem.all_cases() {
            let stem = folder.path().join(pending.len().to_string());
            if let Some(stored) = with_stored_files(case, &stem)? {
                pending.push(stored);
            }
        }
        pending.sort_by_cached_key(size_of_case);
        Ok(Self { context, built, pending, has_printed: false, _folder: folder })
    }

    /// The result of the smallest case that the solver fails, or that cannot be judged.
    pub fn first_failure(&mut self, thoroughness: Thoroughness) -> Option<TestResult> {
        let started = Instant::now();
        let timeouts = AtomicUsize::new(0);
        let first_failed = AtomicUsize::new(usize::MAX);
        let is_over = || match thoroughness {
            Thoroughness::Quick => timeouts.load(Relaxed) > 0 || started.elapsed() > SHORT_TIME,
            _ => timeouts.load(Relaxed) >= MOST_TIMEOUTS,
        };
        let numbered = Vec::from_iter(self.pending.iter().enumerate());
        let results = self.context.map(&numbered, |worker, &(index, case)| {
            if self.context.is_cancelled() || is_over() || index > first_failed.load(Relaxed) {
                return None;
            }
            let mut test = self.built.on(case);
            if thoroughness != Thoroughness::Full || timeouts.load(Relaxed) > 0 {
                test.limits.time = test.limits.time.min(SHORT_TIME);
            }
            self.context
                .show_activity(&format!("testing {} on case {}", test.solver.name, case.name));
            let result = judge::run_test(worker, test, self.built.programs);
            if matches!(result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit) {
                timeouts.fetch_add(1, Relaxed);
            } else if result.verdict != Verdict::Accepted {
                first_failed.fetch_min(index, Relaxed);
            }
            Some(result)
        });

        let failure = results.get(first_failed.into_inner()).cloned().flatten();
        for (case, result) in std::mem::take(&mut self.pending).into_iter().zip(results) {
            if result.is_none_or(|result| result.verdict != Verdict::Accepted) {
                self.pending.push(case);
            } else if !self.has_printed {
                let answer = case.answer.as_deref();
                self.has_printed = answer.is_some_and(|file| matches!(is_blank(file), Ok(false)));
            }
        }
        failure
    }
}

/// The case, if nothing has to run to make its input or answer. Texts are written to `stem.*`.
fn with_stored_files(case: &Case, stem: &Path) -> Result<Option<Case>> {
    let mut stored = case.clone();
    if let Some(recipe) = stored.recipe.take() {
        let write = |extension: &str, text: &str| {
            let path = stem.with_extension(extension);
            fs::write(&path, text).with_context(|| format!("cannot write {}", shown(&path)))?;
            anyhow::Ok(path)
        };
        match &recipe.input {
            Some(InputSource::Call(_)) => return Ok(None),
            Some(InputSource::Text(text)) => stored.input = write("in", text)?,
            None => {}
        }
        match &recipe.answer {
            Some(AnswerSource::Solved) => return Ok(None),
            Some(AnswerSource::Text(text)) => stored.answer = Some(write("ans", text)?),
            None => {}
        }
    }
    Ok(stored.answer.is_some().then_some(stored))
}

/// The bytes of a case's input and answer together.
pub(super) fn size_of_case(case: &Case) -> u64 {
    case.files().flat_map(fs::metadata).map(|metadata| metadata.len()).sum()
}

/// Whether a file has nothing but white space.
pub fn is_blank(path: &Path) -> Result<bool> {
    let read = || {
        let file = File::open(path)?;
        for byte in BufReader::new(clean_text(&file)).bytes() {
            if !byte?.is_ascii_whitespace() {
                return Ok(false);
            }
        }
        std::io::Result::Ok(true)
    };
    read().with_context(|| format!("cannot read {}", shown(path)))
}
