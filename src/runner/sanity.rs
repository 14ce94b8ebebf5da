//! Runs a solver on the stored cases, before its outputs are saved as answers.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::{Batch, BuiltSolver};
use crate::exec::Folder;
use crate::fs::shown;
use crate::judge::Judge;
use crate::model::{
    AnswerSource, Case, CaseSettings, InputSource, Problem, TestResult, TestRun, Verdict,
};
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
    batch: &'a Batch<'a>,
    entrant: BuiltSolver<'a>,
    /// The cases that it has not passed yet, smallest first.
    pending: Vec<Case>,
    /// Whether it has passed a case whose answer is not blank.
    pub has_printed: bool,
    /// Holds the files of cases that a settings file spells out.
    _folder: Folder,
}

impl<'a> StoredCaseTest<'a> {
    pub fn new(batch: &'a Batch<'a>, entrant: BuiltSolver<'a>) -> Result<Self> {
        let folder = batch.host.folder()?;
        let mut pending = Vec::new();
        for case in entrant.problem.all_cases() {
            let stem = folder.path().join(pending.len().to_string());
            pending.extend(with_stored_files(case, &stem)?);
        }
        pending.sort_by_cached_key(size_of_case);
        Ok(Self { batch, entrant, pending, has_printed: false, _folder: folder })
    }

    /// The row of the smallest case that the solver fails, or that cannot be judged.
    pub fn first_failure(&mut self, thoroughness: Thoroughness) -> Option<TestResult> {
        let BuiltSolver { problem, solver, programs } = self.entrant;
        let (court, started) = (self.batch.quiet_court(), Instant::now());
        let timeouts = AtomicUsize::new(0);
        let first_failed = AtomicUsize::new(usize::MAX);
        let rows: Vec<OnceLock<TestResult>> =
            self.pending.iter().map(|_| OnceLock::new()).collect();
        let is_over = || match thoroughness {
            Thoroughness::Quick => timeouts.load(Relaxed) > 0 || started.elapsed() > SHORT_TIME,
            _ => timeouts.load(Relaxed) >= MOST_TIMEOUTS,
        };
        self.batch.pool.for_each(
            self.pending.len(),
            || Judge::new(&court),
            |judge, index| {
                let is_stopped = self.batch.host.cancel.is_requested();
                if is_stopped || is_over() || index > first_failed.load(Relaxed) {
                    return;
                }
                let mut case = self.pending[index].clone();
                if thoroughness != Thoroughness::Full || timeouts.load(Relaxed) > 0 {
                    case = with_time_limit(problem, &case, SHORT_TIME);
                }
                self.batch.show_activity(&format!("testing {} on case {}", solver.name, case.name));
                let row = judge.judge(TestRun { problem, solver, case: &case }, programs);
                match row.verdict {
                    Verdict::Accepted => {}
                    Verdict::TimeLimit | Verdict::MemoryLimit => _ = timeouts.fetch_add(1, Relaxed),
                    _ => _ = first_failed.fetch_min(index, Relaxed),
                }
                rows[index].get_or_init(|| row);
            },
        );

        let failure = rows.get(first_failed.into_inner()).and_then(OnceLock::get).cloned();
        for (case, row) in std::mem::take(&mut self.pending).into_iter().zip(rows) {
            if row.get().is_none_or(|row| row.verdict != Verdict::Accepted) {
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

/// A copy of the case whose time limit is at most `most`.
pub(super) fn with_time_limit(problem: &Problem, case: &Case, most: Duration) -> Case {
    let own = case.settings.time_limit.unwrap_or_else(|| problem.time_limit());
    let terms =
        CaseSettings { time_limit: Some(own.min(most)), ..CaseSettings::clone(&case.settings) };
    Case { settings: Arc::new(terms), ..case.clone() }
}

/// The bytes of a case's input and answer together.
pub(super) fn size_of_case(case: &Case) -> u64 {
    case.files().flat_map(fs::metadata).map(|metadata| metadata.len()).sum()
}

/// Whether a file holds nothing but white space.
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
