//! Writes the answers of cases from what a trusted solver prints.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::diff::{DiffResult, compare_files};
use crate::discover::answer_path;
use crate::fs::shown;
use crate::fs::{replace, write_new};
use crate::judge::Judge;
use crate::model::{Case, Detail, Diagnostic, Problem, TestResult, TestRun, Verdict};
use crate::runner::{BuiltSolver, is_blank};
use crate::text::problem_prefix;

/// One case to be given an answer.
pub struct Blessing<'a> {
    /// The first one's output becomes the answer, unless another has a different one.
    pub trusted: &'a [BuiltSolver<'a>],
    pub case: &'a Case,
    /// A case of the problem that has an answer, to name the new one after.
    pub model: Option<&'a Case>,
    pub shared_answers: &'a HashSet<&'a Path>,
    /// Whether the solver is known to print something on other cases, so that a blank output is meant.
    pub trusts_blank: bool,
}

/// What is to become of a case's answer. `store` copies a `draft` to its `path`.
pub enum Effect {
    Written {
        path: PathBuf,
        draft: PathBuf,
        is_blank: bool,
    },
    /// With where the old and the new one first differ.
    Replaced {
        path: PathBuf,
        draft: PathBuf,
        message: String,
        detail: Box<Detail>,
    },
    Unchanged {
        is_blank: bool,
    },
    /// The output is blank, and there was no reason to trust that. It holds the message.
    UntrustedBlank(String),
    /// Why the output is not to be trusted.
    Refused(String),
}

impl Effect {
    /// Whether the solver printed an answer that is not blank.
    pub fn has_printed(&self) -> bool {
        match self {
            Self::Written { is_blank, .. } | Self::Unchanged { is_blank } => !is_blank,
            Self::Replaced { .. } => true,
            Self::UntrustedBlank(_) | Self::Refused(_) => false,
        }
    }

    pub fn store(&self) -> Result<()> {
        let (path, written) = match self {
            Self::Written { path, draft, .. } => (path, write_new(path, File::open(draft)?)),
            Self::Replaced { path, draft, .. } => (path, replace(path, File::open(draft)?)),
            _ => return Ok(()),
        };
        written.with_context(|| format!("cannot write {}", shown(path)))
    }

    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::UntrustedBlank(_) | Self::Refused(_))
    }
}

/// The answers that cannot be replaced without changing an input, or the answer of some other one.
pub fn shared_answers(problem: &Problem) -> HashSet<&Path> {
    let mut uses: HashMap<PathBuf, usize> = HashMap::new();
    problem
        .case_files()
        .flat_map(Path::canonicalize)
        .for_each(|it| *uses.entry(it).or_default() += 1);
    let uses = |path: &Path| path.canonicalize().ok().and_then(|it| uses.get(&it));
    let inputs: HashSet<PathBuf> =
        problem.all_cases().flat_map(|case| case.input.canonicalize()).collect();
    let is_shared = |input: &Path, answer: &Path| {
        answer.canonicalize().is_ok_and(|it| inputs.contains(&it))
            || uses(answer) > uses(input)
            || (answer.is_symlink() && !input.is_symlink())
    };
    problem
        .cases
        .iter()
        .filter_map(|it| it.answer.as_deref().filter(|answer| is_shared(&it.input, answer)))
        .collect()
}

impl Blessing<'_> {
    /// `draft` is a path for the output until it is stored.
    pub fn perform(&self, judge: &mut Judge, draft: &Path) -> Result<Effect> {
        let BuiltSolver { problem, solver, programs } = self.trusted[0];
        let job = TestRun { problem, solver, case: self.case };
        let case_label = format!("{}case {}", problem_prefix(&problem.name), self.case.name);
        let refused = |name: &str, cause: String| {
            Ok(Effect::Refused(format!("{case_label}: {name} {cause}")))
        };
        if let Some(cause) = judge.solve_or_fail(job, programs, draft)? {
            return refused(&solver.name, format!("got {cause}"));
        }
        let is_blank = is_blank(draft)?;
        if is_blank && self.case.answer.is_none() && !self.trusts_blank {
            return Ok(Effect::UntrustedBlank(format!(
                "{case_label}: {} printed nothing, here or on any other case; if it writes to a \
                 file, see --output-file",
                solver.name
            )));
        }
        if let Some(row) = self.objection(judge, draft)? {
            let cause = if row.solver == solver.name {
                "is rejected by the checker".into()
            } else {
                format!("disagrees with {}", solver.name)
            };
            return refused(
                &row.solver,
                if row.message.is_empty() { cause } else { format!("{cause}: {}", row.message) },
            );
        }
        let Some(path) = self.case.answer.clone() else {
            let model = self.model.and_then(|it| Some([it.input.as_path(), it.answer.as_deref()?]));
            let path = answer_path(&self.case.input, model).with_context(|| {
                format!("no name would pair an answer with {}", shown(&self.case.input))
            })?;
            return Ok(Effect::Written { path, draft: draft.into(), is_blank });
        };
        ensure!(path.is_file(), "{} is not a regular file", shown(&path));
        match compare_files(&path, draft, job.comparison())
            .with_context(|| format!("cannot read {}", shown(&path)))?
        {
            DiffResult::Same { .. } => Ok(Effect::Unchanged { is_blank }),
            DiffResult::Different(_) if is_blank => {
                refused(&solver.name, "printed nothing; does it write to a file?".into())
            }
            DiffResult::Different(_) if self.shared_answers.contains(&*path) => refused(
                &solver.name,
                format!(
                    "differs from {}, which is an input too, or is shared with other inputs",
                    shown(&path)
                ),
            ),
            DiffResult::Different(difference) => {
                let detail = Box::new(Detail { diff: difference.diff, ..Detail::default() });
                Ok(Effect::Replaced {
                    path,
                    draft: draft.into(),
                    message: difference.message,
                    detail,
                })
            }
        }
    }

    /// The row of a trusted solver that is wrong by the new answer. Only a checker can say so of its author.
    fn objection(&self, judge: &mut Judge, draft: &Path) -> Result<Option<TestResult>> {
        let case = Case { answer: Some(draft.into()), ..self.case.clone() };
        let others =
            self.trusted.iter().skip(usize::from(self.trusted[0].programs.checker.is_none()));
        for &BuiltSolver { problem, solver, programs } in others {
            let row = judge.judge(TestRun { problem, solver, case: &case }, programs);
            ensure!(
                row.verdict != Verdict::JudgeError,
                "{}case {}: {}",
                problem_prefix(&problem.name),
                case.name,
                row.message
            );
            if matches!(row.verdict, Verdict::WrongAnswer | Verdict::Partial) {
                return Ok(Some(row));
            }
            if row.verdict != Verdict::Accepted {
                judge.notes.push(Diagnostic::warning(format!(
                    "{}case {}: {} got {}, so it confirms nothing",
                    problem_prefix(&problem.name),
                    case.name,
                    row.solver,
                    row.verdict
                )));
            }
        }
        Ok(None)
    }
}
