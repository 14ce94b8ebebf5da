//! The rows of a report, which move to a temporary file once there are many.

use std::fmt;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use super::TestResult;

const MOST_IN_MEMORY: usize = 20_000;

/// It is read one solver at a time, so memory does not grow with the number of solvers.
#[derive(Clone, Default)]
pub struct Results {
    parts: Vec<SolverResults>,
    len: usize,
    /// The file, and its length.
    spool: Option<(Arc<File>, u64)>,
}

/// One solver's rows on one problem. Never empty.
#[derive(Clone)]
pub struct SolverResults {
    pub problem: String,
    pub solver: String,
    len: usize,
    body: Body,
}

#[derive(Clone)]
enum Body {
    Held(Arc<[TestResult]>),
    Spooled { file: Arc<File>, start: u64, length: usize },
}

impl SolverResults {
    pub fn load(&self) -> Arc<[TestResult]> {
        match &self.body {
            Body::Held(rows) => rows.clone(),
            Body::Spooled { file, start, length } => {
                let mut bytes = vec![0; *length];
                file.read_exact_at(&mut bytes, *start)
                    .expect("a file without a name keeps what was written to it");
                postcard::from_bytes(&bytes).expect("rows read back as they were written")
            }
        }
    }
}

impl Results {
    /// `rows` are one solver's on one problem.
    pub fn push(&mut self, rows: Vec<TestResult>) {
        let Some(TestResult { problem, solver, .. }) = rows.first() else { return };
        let (problem, solver, len) = (problem.clone(), solver.clone(), rows.len());
        self.len += len;
        // On a full disk they stay in memory.
        let spooled = (self.len > MOST_IN_MEMORY).then(|| self.spooled(&rows)).flatten();
        self.parts.push(SolverResults {
            problem,
            solver,
            len,
            body: spooled.unwrap_or_else(|| Body::Held(rows.into())),
        });
    }

    fn spooled(&mut self, rows: &[TestResult]) -> Option<Body> {
        if self.spool.is_none() {
            self.spool = Some((Arc::new(tempfile::tempfile().ok()?), 0));
        }
        let ((file, end), bytes) = (self.spool.as_mut()?, postcard::to_stdvec(rows).ok()?);
        file.write_all_at(&bytes, *end).ok()?;
        let start = std::mem::replace(end, *end + bytes.len() as u64);
        Some(Body::Spooled { file: file.clone(), start, length: bytes.len() })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn parts(&self) -> &[SolverResults] {
        &self.parts
    }

    /// Each problem's name and rows.
    pub fn by_problem(&self) -> impl Iterator<Item = (&str, Self)> {
        self.parts.chunk_by(|a, b| a.problem == b.problem).map(|parts| {
            (
                &*parts[0].problem,
                Self { parts: parts.into(), len: parts.iter().map(|it| it.len).sum(), spool: None },
            )
        })
    }

    pub fn for_each(&self, mut visit: impl FnMut(&TestResult)) {
        self.parts.iter().for_each(|part| part.load().iter().for_each(&mut visit));
    }

    /// What `convert` makes of each row.
    pub fn map<T>(&self, convert: impl Fn(&TestResult) -> T) -> impl Iterator<Item = T> {
        self.parts.iter().flat_map(move |part| Vec::from_iter(part.load().iter().map(&convert)))
    }

    pub fn to_vec(&self) -> Vec<TestResult> {
        self.map(TestResult::clone).collect()
    }
}

impl Extend<TestResult> for Results {
    fn extend<I: IntoIterator<Item = TestResult>>(&mut self, results: I) {
        let mut run: Vec<TestResult> = Vec::new();
        for record in results {
            if run
                .last()
                .is_some_and(|last| last.solver != record.solver || last.problem != record.problem)
            {
                self.push(std::mem::take(&mut run));
            }
            run.push(record);
        }
        self.push(run);
    }
}

impl FromIterator<TestResult> for Results {
    fn from_iter<I: IntoIterator<Item = TestResult>>(results: I) -> Self {
        let mut rows = Self::default();
        rows.extend(results);
        rows
    }
}

impl PartialEq for Results {
    fn eq(&self, other: &Self) -> bool {
        self.to_vec() == other.to_vec()
    }
}

impl fmt::Debug for Results {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.to_vec().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Detail;
    use crate::testing::record;

    #[test]
    fn rows_come_back_from_the_disk_as_they_were() {
        let detail = |at: usize| {
            at.is_multiple_of(7)
                .then(|| Box::new(Detail { hint: Some(at.to_string()), ..Detail::default() }))
        };
        let row = |at: usize| TestResult {
            solver: (at / 9000).to_string(),
            case: at.to_string(),
            detail: detail(at),
            ..record()
        };
        let results: Vec<TestResult> = (0..2 * MOST_IN_MEMORY).map(row).collect();
        let rows: Results = results.iter().cloned().collect();
        assert_eq!(
            rows.parts.iter().filter(|it| matches!(it.body, Body::Spooled { .. })).count(),
            3
        );
        assert!(rows.to_vec() == results);
    }
}
