//! A limited number of samples, written to a scratch folder as ordinary problems and solvers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::plan::EvalPlan;
use super::programs::{Programs, TEST_CODE_CASE, write};
use crate::cache::Fingerprint;
use crate::exec::Folder;
use crate::formats::datasets::{CaseText, Sample, Tests, code_in};
use crate::model::{Case, CaseSettings, Expectation, Problem, Solver};
use crate::units::MIB;

/// A batch takes no further problem once its cases are this large, or this many.
const MOST_CASE_BYTES: u64 = 256 * MIB;
const MOST_CASES: usize = 20_000;

pub struct Batch<'a> {
    plan: &'a EvalPlan,
    programs: &'a Programs,
    pub folder: Folder,
    pub problems: Vec<Problem>,
    /// The position in the plan of each solver of those problems.
    pub indexes: Vec<usize>,
    case_bytes: u64,
    case_count: usize,
}

impl<'a> Batch<'a> {
    pub fn new(plan: &'a EvalPlan, programs: &'a Programs, folder: Folder) -> Self {
        let (problems, indexes) = (Vec::new(), Vec::new());
        Self { plan, programs, folder, problems, indexes, case_bytes: 0, case_count: 0 }
    }

    pub fn is_full(&self) -> bool {
        self.case_bytes >= MOST_CASE_BYTES || self.case_count >= MOST_CASES
    }

    /// Adds the samples at these positions in the plan, which all belong to one problem.
    pub fn add(&mut self, indexes: &[usize]) -> Result<()> {
        let data = &self.plan.data;
        let samples = Vec::from_iter(indexes.iter().map(|&index| &data.samples[index]));
        let (mut problem, tests) = self.write_problem(samples[0].problem)?;
        for of_line in samples.chunk_by(|a, b| a.place == b.place) {
            let texts = data.read_samples(of_line[0].place)?;
            for sample in of_line {
                problem.solvers.push(self.write_sample(sample, &texts[sample.item], &tests)?);
            }
        }
        self.problems.push(problem);
        self.indexes.extend(indexes);
        Ok(())
    }

    fn write_problem(&mut self, index: usize) -> Result<(Problem, Tests)> {
        let EvalPlan { data, settings, .. } = self.plan;
        let entry = &data.problems[index];
        let folder = self.folder.path().join("cases").join(index.to_string());
        let mut cases = Vec::new();
        let tests = data.read_problem(index, &mut |text| {
            self.case_bytes += (text.input.len() + text.answer.len()) as u64;
            cases.push(write_case(&folder, cases.len() + 1, text)?);
            Ok(())
        })?;
        let mut problem =
            Problem { name: entry.id.clone(), settings: settings.clone(), ..Problem::default() };
        if let Tests::Code(code) = &tests {
            let runner = self.programs.test_runner(settings);
            problem.interactor = Some(runner.with_context(|| data.problems_file.at(entry.place))?);
            let input = folder.join("problem.json");
            let json = serde_json::to_vec(code)?;
            self.case_bytes += json.len() as u64;
            write(&input, json)?;
            cases.push(Case { name: TEST_CODE_CASE.into(), input, ..Case::default() });
        }
        self.case_count += cases.len();
        // Messages name the data set's file, not the scratch files.
        let folder = data.problems_file.path.clone();
        Ok((Problem { folder, cases: Arc::new(cases), ..problem }, tests))
    }

    fn write_sample(&self, sample: &Sample, text: &str, tests: &Tests) -> Result<Solver> {
        let mut source = code_in(text, &self.plan.language, tests.function());
        if let Tests::Code(code) = tests {
            source = code.source(&source);
        }
        // Equal samples get the same file, and so are built once.
        let folder =
            self.samples_folder().join(Fingerprint::of_bytes(source.as_bytes()).to_string());
        let entry = folder.join(self.programs.file_name());
        if !entry.exists() {
            write(&entry, &source)?;
        }
        let solver =
            Solver::new(sample.number.to_string(), self.programs.sample(entry, &source, tests)?);
        Ok(Solver { expectation: Expectation::anything(), ..solver })
    }

    fn samples_folder(&self) -> PathBuf {
        self.folder.path().join("samples")
    }
}

fn write_case(folder: &Path, number: usize, text: CaseText) -> Result<Case> {
    let input = folder.join(format!("{number}.in"));
    let answer = folder.join(format!("{number}.out"));
    write(&input, text.input)?;
    write(&answer, text.answer)?;
    let other_answers = Vec::from_iter(text.other_answer.map(String::from));
    let settings = Arc::new(CaseSettings { other_answers, ..CaseSettings::default() });
    Ok(Case { name: number.to_string(), input, answer: Some(answer), settings, ..Case::default() })
}
