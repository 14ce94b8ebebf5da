//! The results of a run, which move to a temporary file once there are many.

use std::fmt;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use super::TestResult;

const MOST_IN_MEMORY: usize = 20_000;

/// A list of results. It is loaded one solver at a time, so memory does not grow with their number.
#[derive(Clone, Default)]
pub struct Results {
    parts: Vec<SolverResults>,
    len: usize,
    file: Option<Arc<File>>,
    file_length: u64,
}

/// One solver's results on one problem. Never empty.
#[derive(Clone)]
pub struct SolverResults {
    pub problem: String,
    pub solver: String,
    len: usize,
    storage: Storage,
}

#[derive(Clone)]
enum Storage {
    Memory(Arc<[TestResult]>),
    Disk { file: Arc<File>, start: u64, length: usize },
}

impl SolverResults {
    pub fn load(&self) -> Arc<[TestResult]> {
        match &self.storage {
            Storage::Memory(results) => results.clone(),
            Storage::Disk { file, start, length } => {
                let mut bytes = vec![0; *length];
                file.read_exact_at(&mut bytes, *start).expect("the temporary file is readable");
                postcard::from_bytes(&bytes).expect("results read back as they were written")
            }
        }
    }
}

impl Results {
    /// Adds one solver's results on one problem.
    pub fn push(&mut self, results: Vec<TestResult>) {
        let Some(first) = results.first() else { return };
        let problem = first.problem.clone();
        let solver = first.solver.clone();
        let len = results.len();
        self.len += len;
        let on_disk = if self.len > MOST_IN_MEMORY { self.write_to_disk(&results) } else { None };
        // If the disk is full, they stay in memory.
        let storage = on_disk.unwrap_or_else(|| Storage::Memory(results.into()));
        self.parts.push(SolverResults { problem, solver, len, storage });
    }

    fn write_to_disk(&mut self, results: &[TestResult]) -> Option<Storage> {
        if self.file.is_none() {
            self.file = Some(Arc::new(tempfile::tempfile().ok()?));
        }
        let file = self.file.clone()?;
        let bytes = postcard::to_stdvec(results).ok()?;
        let start = self.file_length;
        file.write_all_at(&bytes, start).ok()?;
        self.file_length += bytes.len() as u64;
        Some(Storage::Disk { file, start, length: bytes.len() })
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

    /// Each problem's name and results.
    pub fn by_problem(&self) -> impl Iterator<Item = (&str, Self)> {
        self.parts.chunk_by(|a, b| a.problem == b.problem).map(|parts| {
            let len = parts.iter().map(|part| part.len).sum();
            (&*parts[0].problem, Self { parts: parts.into(), len, ..Self::default() })
        })
    }

    pub fn for_each(&self, mut visit: impl FnMut(&TestResult)) {
        for part in &self.parts {
            for result in part.load().iter() {
                visit(result);
            }
        }
    }

    pub fn map<T>(&self, convert: impl Fn(&TestResult) -> T) -> impl Iterator<Item = T> {
        self.parts.iter().flat_map(move |part| Vec::from_iter(part.load().iter().map(&convert)))
    }

    /// Gives one solver's results the instruction counts of their cases, by the cases' indexes.
    pub fn set_instructions(
        &mut self,
        problem: &str,
        solver: &str,
        count_on: impl Fn(usize) -> Option<f64>,
    ) {
        for part in &mut self.parts {
            if part.problem != problem || part.solver != solver {
                continue;
            }
            let mut results = part.load().to_vec();
            for (case, result) in results.iter_mut().enumerate() {
                if let (Some(usage), Some(count)) = (&mut result.usage, count_on(case)) {
                    usage.instructions = Some(count.round() as u64);
                }
            }
            part.storage = Storage::Memory(results.into());
        }
    }

    pub fn to_vec(&self) -> Vec<TestResult> {
        self.map(TestResult::clone).collect()
    }
}

impl Extend<TestResult> for Results {
    fn extend<I: IntoIterator<Item = TestResult>>(&mut self, results: I) {
        let mut part: Vec<TestResult> = Vec::new();
        for result in results {
            if let Some(last) = part.last()
                && (last.solver != result.solver || last.problem != result.problem)
            {
                self.push(std::mem::take(&mut part));
            }
            part.push(result);
        }
        self.push(part);
    }
}

impl FromIterator<TestResult> for Results {
    fn from_iter<I: IntoIterator<Item = TestResult>>(results: I) -> Self {
        let mut all = Self::default();
        all.extend(results);
        all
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
    use crate::testing::accepted_result;

    #[test]
    fn results_come_back_from_the_disk_as_they_were() {
        let mut originals = Vec::new();
        for index in 0..2 * MOST_IN_MEMORY {
            let detail = Detail { hint: Some(index.to_string()), ..Detail::default() };
            originals.push(TestResult {
                solver: (index / 9000).to_string(),
                case: index.to_string(),
                detail: index.is_multiple_of(7).then(|| Box::new(detail)),
                ..accepted_result()
            });
        }
        let results: Results = originals.iter().cloned().collect();
        let is_on_disk = |part: &&SolverResults| matches!(part.storage, Storage::Disk { .. });
        assert_eq!(results.parts.iter().filter(is_on_disk).count(), 3);
        assert!(results.to_vec() == originals);
    }
}
