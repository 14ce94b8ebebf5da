//! The text that tells one student how the submission did.

use std::env;
use std::ffi::OsStr;
use std::path::PathBuf;

use anstream::adapter::strip_str;

use super::machine_paths::MachinePaths;
use crate::analysis::class::StudentGrades;
use crate::analysis::grades::Grade;
use crate::cache::Fingerprint;
use crate::discover::{Class, Student, Work};
use crate::model::{Case, Detail, Problem, TestResult, Verdict};
use crate::report::detail::sections;
use crate::report::grades::cell;
use crate::report::width::UNLIMITED;
use crate::text::counted;

/// How many of a problem's failures are shown with their details.
const IN_FULL: usize = 10;
const SECRET_WORDS: [&str; 2] = ["secret", "hidden"];
/// The start of the last line, which ends with a fingerprint of all the others.
const SIGNATURE: &str = "Written by ojrun grade, ";

/// Writes the feedback for the students of a class.
pub struct Feedback<'a> {
    class: &'a Class,
    paths: MachinePaths,
    working_folder: PathBuf,
}

impl<'a> Feedback<'a> {
    pub fn new(class: &'a Class) -> Self {
        let working_folder = env::current_dir().unwrap_or_default();
        Self { class, paths: MachinePaths::new(&class.problems), working_folder }
    }

    pub fn text(&self, row: &StudentGrades) -> String {
        let student = row.student;
        let mut text =
            format!("Feedback for {}\nTotal: {}\n", student.name, shown_grade(row.total));
        for note in &student.notes {
            text += &format!("Note: {}\n", self.cleaned(student, note));
        }
        for (index, problem) in self.class.problems.iter().enumerate() {
            text += "\n";
            if self.class.problems.len() > 1 {
                let (label, grade) = (&self.class.labels[index], shown_grade(row.grades[index]));
                text += &format!("Problem {label}: {grade}\n");
            }
            text += &match &student.work[index] {
                Work::Program(name) => self.program(student, name, problem, &row.results(index)),
                Work::Missing => "There is no program to run.\n".into(),
                Work::Unknown => "Nothing has been run yet.\n".into(),
            };
        }
        let text = format!("{}\n\n", text.trim_end());
        format!("{text}{}", signature(&text))
    }

    fn program(
        &self,
        student: &Student,
        name: &str,
        problem: &Problem,
        results: &[TestResult],
    ) -> String {
        if let Some(first) = results.first()
            && first.verdict == Verdict::CompileError
        {
            let message = self.cleaned(student, &first.message);
            return format!("{name} does not compile: {message}\n{}", self.details(student, first));
        }
        if !results.iter().any(|result| result.verdict.is_decided()) {
            return format!("{name} has not been judged yet.\n");
        }
        let passed = results.iter().filter(|result| result.verdict == Verdict::Accepted).count();
        let mut text = format!("{name} passed {passed} of {}.\n\n", counted(results.len(), "case"));
        let mut failures = 0;
        for result in results {
            text += &format!("case {}: {}", result.case, meaning(result.verdict));
            let case = problem.case_index(&result.case).map(|index| &problem.cases[index]);
            // A judge error is about the teacher's files.
            if !result.verdict.is_failure() || case.is_none_or(|case| self.is_secret(problem, case))
            {
                text += "\n";
                continue;
            }
            if !result.message.is_empty() {
                text += &format!(": {}", self.cleaned(student, &result.message));
            }
            text += "\n";
            failures += 1;
            if failures <= IN_FULL {
                text += &self.details(student, result);
            }
        }
        text
    }

    fn details(&self, student: &Student, result: &TestResult) -> String {
        let Some(detail) = &result.detail else { return String::new() };
        // The input and the answer are the case's own text, and are shown as they are.
        let mut diff = detail.diff.clone();
        for line in diff.iter_mut().filter(|line| line.sign == '+') {
            line.text = self.cleaned(student, &line.text);
        }
        let cleaned =
            |lines: &[String]| lines.iter().map(|line| self.cleaned(student, line)).collect();
        // Listing the fields keeps out any that is added later, until it is cleaned too.
        let shown = Detail {
            input: detail.input.clone(),
            diff,
            answer: detail.answer.clone(),
            output: cleaned(&detail.output),
            transcript: cleaned(&detail.transcript),
            stderr: cleaned(&detail.stderr),
            hint: detail.hint.as_ref().map(|hint| self.cleaned(student, hint)),
            ..Detail::default()
        };
        let label = if result.usage.is_some() { "stderr" } else { "log" };
        strip_str(&sections(&shown, label, UNLIMITED)).to_string()
    }

    fn cleaned(&self, student: &Student, text: &str) -> String {
        self.paths.remove(&student.with_own_paths(text))
    }

    /// Whether a case is under a folder called `secret` or `hidden`. From the problem's folder down,
    /// a name that contains such a word is enough, as in `hiddenTests` or `secret3.in`.
    fn is_secret(&self, problem: &Problem, case: &Case) -> bool {
        let is_secret = |word: &str| SECRET_WORDS.contains(&&*word.to_lowercase());
        let has_word = |name: &OsStr| {
            let name = name.to_string_lossy().to_lowercase();
            SECRET_WORDS.iter().any(|word| name.contains(word))
        };
        let mut own = case.input.ancestors().take_while(|above| {
            above.starts_with(&problem.folder) && !self.working_folder.starts_with(above)
        });
        has_word(case.name.as_ref())
            || own.any(|path| path.file_name().is_some_and(has_word))
            || case.input.iter().any(|name| is_secret(&name.to_string_lossy()))
    }
}

fn signature(text: &str) -> String {
    format!("{SIGNATURE}{}\n", Fingerprint::of_bytes(text.as_bytes()).short())
}

/// Whether this is feedback that nobody has edited.
pub fn is_unedited(text: &str) -> bool {
    text.rfind(SIGNATURE).is_some_and(|at| text[at..] == signature(&text[..at]))
}

fn shown_grade(grade: Grade) -> String {
    if grade == Grade::Unknown { "not graded yet".into() } else { cell(grade) }
}

fn meaning(verdict: Verdict) -> String {
    let words = match verdict {
        Verdict::Accepted => "accepted",
        Verdict::WrongAnswer => "wrong answer",
        Verdict::Partial => "partly right",
        Verdict::TimeLimit => "time limit exceeded",
        Verdict::MemoryLimit => "memory limit exceeded",
        Verdict::OutputLimit => "output limit exceeded",
        Verdict::RuntimeError => "runtime error",
        Verdict::CompileError => "compile error",
        Verdict::Unchecked | Verdict::JudgeError | Verdict::Skipped => "not judged",
    };
    format!("{verdict} ({words})")
}
