//! Makes one case's answer from the output of a trusted solver, and decides what to do with it.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::diff::{DiffResult, compare_files};
use crate::discover::answer_path;
use crate::fs::{replace, shown, write_new};
use crate::judge::{self, Worker};
use crate::model::{Case, Detail, Diagnostic, TestResult, Verdict};
use crate::runner::{BuiltSolver, RunContext, is_blank};
use crate::text::problem_prefix;

/// One case to be given an answer.
pub struct Blessing<'a> {
    pub context: &'a RunContext,
    /// The trusted solvers. The first one's output becomes the answer, unless another has a different one.
    pub trusted: &'a [BuiltSolver<'a>],
    pub case: &'a Case,
    /// A case of the problem that has an answer, to name the new one after.
    pub model: Option<&'a Case>,
    pub shared_answers: &'a HashSet<&'a Path>,
    /// Whether the solver is known to print something on other cases, so that a blank output is a real answer.
    pub trusts_blank: bool,
}

/// What happens to a case's answer. `store` copies a `draft` to its `path`.
pub enum Effect {
    Written {
        path: PathBuf,
        draft: PathBuf,
        is_blank: bool,
    },
    /// The answer differs. The message and the detail say where.
    Replaced {
        path: PathBuf,
        draft: PathBuf,
        message: String,
        detail: Box<Detail>,
    },
    Unchanged {
        is_blank: bool,
    },
    /// The message for a blank output from a solver that has never printed anything.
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

impl Blessing<'_> {
    /// Writes the first solver's output to `draft`, and checks it.
    pub fn run(&self, worker: &mut Worker, draft: &Path) -> Result<Effect> {
        let author = self.trusted[0];
        let name = &author.solver.name;
        let test = author.on(self.case);
        let refused = |solver: &str, cause: String| {
            Ok(Effect::Refused(format!("{}: {solver} {cause}", self.label())))
        };
        // Only an observed solver gets the files that it opens on this case alone.
        let make_answer =
            |worker: &mut Worker| judge::make_answer(worker, test, author.programs, draft);
        let (made, _) = judge::with_inputs(worker, &[], make_answer);
        if let Err(failure) = made? {
            return refused(name, format!("got {failure}"));
        }
        let is_blank = is_blank(draft)?;
        if is_blank && self.case.answer.is_none() && !self.trusts_blank {
            return Ok(Effect::UntrustedBlank(format!(
                "{}: {name} printed nothing, here or on any other case; if it writes to a \
                 file, see --output-file",
                self.label()
            )));
        }
        if let Some(result) = self.disagreement(worker, draft)? {
            let mut cause = if result.solver == *name {
                "is rejected by the checker".into()
            } else {
                format!("disagrees with {name}")
            };
            if !result.message.is_empty() {
                cause += &format!(": {}", result.message);
            }
            return refused(&result.solver, cause);
        }

        let draft = draft.to_owned();
        let Some(path) = self.case.answer.clone() else {
            let model =
                self.model.and_then(|case| Some([case.input.as_path(), case.answer.as_deref()?]));
            let path = answer_path(&self.case.input, model).with_context(|| {
                format!("cannot choose a name for the answer of {}", shown(&self.case.input))
            })?;
            return Ok(Effect::Written { path, draft, is_blank });
        };
        ensure!(path.is_file(), "{} is not a regular file", shown(&path));
        let compared = compare_files(&path, &draft, test.comparison());
        let compared = compared.with_context(|| format!("cannot read {}", shown(&path)))?;
        match judge::compare_picture(compared, test, &File::open(&path)?, &File::open(&draft)?) {
            DiffResult::Same { .. } => Ok(Effect::Unchanged { is_blank }),
            // The checker may read more of the answer than a solver prints, or accept several outputs.
            DiffResult::Different(_)
                if author.programs.checker.is_some()
                    && author.run(worker, self.case).verdict == Verdict::Accepted =>
            {
                self.context.diagnostics.add(Diagnostic::warning(format!(
                    "{} differs from the output, but is kept, since the checker accepts that; to \
                     replace it, delete it",
                    shown(&path)
                )));
                Ok(Effect::Unchanged { is_blank })
            }
            DiffResult::Different(_) if is_blank => {
                refused(name, "printed nothing; does it write to a file?".into())
            }
            DiffResult::Different(_) if self.shared_answers.contains(&*path) => {
                let path = shown(&path);
                refused(
                    name,
                    format!(
                        "differs from {path}, which is an input too, or is shared with other inputs"
                    ),
                )
            }
            DiffResult::Different(difference) => {
                let detail = Box::new(Detail { diff: difference.diff, ..Detail::default() });
                Ok(Effect::Replaced { path, draft, message: difference.message, detail })
            }
        }
    }

    /// The result of the first trusted solver that is wrong by the new answer.
    fn disagreement(&self, worker: &mut Worker, draft: &Path) -> Result<Option<TestResult>> {
        let case = Case { answer: Some(draft.into()), ..self.case.clone() };
        // Only a checker can find the author of the answer wrong.
        let has_checker = self.trusted[0].programs.checker.is_some();
        for built in if has_checker { self.trusted } else { &self.trusted[1..] } {
            let result = built.run(worker, &case);
            match result.verdict {
                Verdict::Accepted => {}
                Verdict::WrongAnswer | Verdict::Partial => return Ok(Some(result)),
                Verdict::JudgeError => bail!("{}: {}", self.label(), result.message),
                verdict => self.context.diagnostics.add(Diagnostic::warning(format!(
                    "{}: {} got {verdict}, so it does not confirm the answer",
                    self.label(),
                    result.solver
                ))),
            }
        }
        Ok(None)
    }

    fn label(&self) -> String {
        format!("{}case {}", problem_prefix(&self.trusted[0].problem.name), self.case.name)
    }
}
