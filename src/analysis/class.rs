//! The grades of a class, for `ojrun grade`.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::grades::{Grade, score};
use crate::discover::{Class, Student, Work};
use crate::model::{Coverage, Results, SkipCause, SolverResults, TestResult, Verdict};
use crate::text::problem_prefix;

/// Every student's grades.
pub struct ClassGrades<'a> {
    pub class: &'a Class,
    /// One for each student, in the class's order.
    pub rows: Vec<StudentGrades<'a>>,
}

pub struct StudentGrades<'a> {
    pub student: &'a Student,
    /// The grade for each problem.
    pub grades: Vec<Grade>,
    pub total: Grade,
    /// What the teacher should know about this student.
    pub notes: Vec<String>,
    /// The flags that those notes' hints name.
    hinted_flags: Vec<String>,
    /// Whether there is a program for every problem, and it passed every case.
    pub passes_all: bool,
    results: Vec<Option<&'a SolverResults>>,
}

impl<'a> ClassGrades<'a> {
    /// `is_incomplete` says that the run has an error which may affect any student's total.
    pub fn of(class: &'a Class, results: &'a Results, is_incomplete: bool) -> Self {
        let mut by_names = HashMap::new();
        for part in results.parts() {
            by_names.insert((&part.problem, &part.solver), part);
        }
        let mut rows = Vec::new();
        for student in &class.students {
            let of_problem = |name| by_names.get(&(name, &student.name)).copied();
            let results = class.problems.iter().map(|problem| of_problem(&problem.name)).collect();
            let mut row = StudentGrades::of(student, results, &class.labels);
            if is_incomplete && row.total != Grade::Unknown {
                row.total = Grade::Unknown;
                row.notes.push("no total, because the run had an error".into());
            }
            rows.push(row);
        }
        Self { class, rows }
    }

    /// The students who have no total.
    pub fn ungraded(&self) -> impl Iterator<Item = &StudentGrades<'a>> {
        self.rows.iter().filter(|row| row.total == Grade::Unknown)
    }

    /// The flags that hints name, each with its students. A student has one row, so one who has
    /// hints on several problems is listed only under the longest flags.
    pub fn hinted_flags(&self) -> BTreeMap<&str, Vec<&str>> {
        let mut students: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for row in &self.rows {
            if let Some(flags) = row.hinted_flags.iter().max_by_key(|flags| flags.len()) {
                students.entry(flags).or_default().push(&row.student.name);
            }
        }
        students
    }
}

impl<'a> StudentGrades<'a> {
    fn of(
        student: &'a Student,
        results: Vec<Option<&'a SolverResults>>,
        labels: &[String],
    ) -> Self {
        let mut row = Self {
            student,
            grades: Vec::new(),
            total: Grade::Unknown,
            notes: [&student.roster_notes[..], &student.notes].concat(),
            hinted_flags: Vec::new(),
            passes_all: true,
            results,
        };
        for (index, (work, label)) in student.work.iter().zip(labels).enumerate() {
            let results = row.results(index);
            let grade = match work {
                Work::Missing => Grade::Points(0.0),
                Work::Program(_) if !results.is_empty() => score(&results),
                _ => Grade::Unknown,
            };
            row.grades.push(grade);
            let has_passed = |result: &TestResult| result.verdict == Verdict::Accepted;
            row.passes_all &= !results.is_empty() && results.iter().all(has_passed);
            if let Work::Program(name) = work {
                row.add_notes(&problem_prefix(label), name, grade, &results);
            }
        }
        row.total = Grade::sum(&row.grades);
        row
    }

    /// The results on the problem with this index. There are none without a program.
    pub fn results(&self, problem: usize) -> Arc<[TestResult]> {
        self.results[problem].map(SolverResults::load).unwrap_or_default()
    }

    fn add_notes(&mut self, prefix: &str, program: &str, grade: Grade, results: &[TestResult]) {
        let mut notes = Vec::new();
        if grade == Grade::Unknown {
            notes.push(format!("not graded: {}", why_unknown(results)));
        }
        if let Some(first) = results.first()
            && first.verdict == Verdict::CompileError
        {
            notes.push(format!("{program} does not compile: {}", first.message));
        }
        // Hints often differ from case to case, and one that names a flag is of most use.
        let mut hints = results.iter().filter_map(with_hint);
        let with_flag = hints.clone().find(|(result, _)| hinted_flags(result).is_some());
        if let Some((result, hint)) = with_flag.or_else(|| hints.next()) {
            notes.push(match result.verdict {
                Verdict::CompileError => hint.clone(),
                verdict => format!("{verdict} on case {}: {hint}", result.case),
            });
            self.hinted_flags.extend(hinted_flags(result).map(String::from));
        } else if let Some(first) = results.first()
            && results.iter().all(|result| result.verdict == Verdict::RuntimeError)
        {
            let mut lines = first.detail.iter().flat_map(|detail| &detail.stderr);
            let error = lines.rfind(|line| line.contains("Error") || line.contains("Exception"));
            notes.push(format!("RE on every case: {}", error.unwrap_or(&first.message).trim()));
        }
        for note in notes {
            self.notes.push(format!("{prefix}{}", self.student.with_own_paths(&note)));
        }
    }
}

fn with_hint(result: &TestResult) -> Option<(&TestResult, &String)> {
    Some((result, result.detail.as_ref()?.hint.as_ref()?))
}

fn hinted_flags(result: &TestResult) -> Option<&str> {
    result.detail.as_ref()?.hinted_flags()
}

fn why_unknown(results: &[TestResult]) -> String {
    let Some(result) = results.iter().find(|result| !result.is_settled()) else {
        let is_whole = results.iter().all(|result| result.coverage == Coverage::All);
        return match results.iter().find(|result| result.verdict.is_failure() && is_whole) {
            Some(failed) => format!("case {} has no score after {}", failed.case, failed.verdict),
            None => "the score needs cases that were not judged".into(),
        };
    };
    match (result.verdict, result.skip_cause) {
        (Verdict::Unchecked, _) => format!("case {} has no answer", result.case),
        (Verdict::JudgeError, _) => format!("JE on case {}: {}", result.case, result.message),
        (_, Some(SkipCause::Interrupt)) => "the run was interrupted".into(),
        _ => result.message.clone(),
    }
}
