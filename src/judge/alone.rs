//! A pass in which the solver reads an input and writes an output, which is judged afterwards.

use std::fs::File;

use anyhow::Result;

use super::checker::write;
use super::files::open_left_behind;
use super::protocol::CheckResult;
use super::stage::RunDir;
use super::{Judge, Outcome, Pass, keep};
use crate::exec::{Finished, Launch};
use crate::model::{Detail, Diagnostic, Verdict};
use crate::text::{ReadFrom, escape};

impl Judge<'_> {
    pub(super) fn run_alone(&mut self, pass: Pass) -> Result<Outcome> {
        let (stage, launch) = self.set_stage(pass)?;
        let mut finished = self.run_on_input(pass, &stage, launch)?;
        let mut detail = Detail::default();
        let named_output = pass.job.problem.settings.output_file.as_deref();
        let missing =
            named_output.filter(|name| !take_output(&mut finished, &stage, name, &mut detail));
        if let Some(Err(error)) =
            self.court.keeping.outputs.map(|root| keep::keep_outputs(root, pass.job, &finished))
        {
            self.notes.push(Diagnostic::error(&error));
        }
        let mut errors = finished.error_text()?;
        let ruling = if let Some((verdict, message)) = stage.failure(pass, &finished, &errors) {
            CheckResult::new(verdict, message)
        } else if let Some(name) = missing {
            CheckResult::new(Verdict::WrongAnswer, format!("it wrote no file {}", escape(name)))
        } else if let Some((ruling, own_errors)) =
            self.check(pass, ReadFrom::new(&finished.output, 0))?
        {
            if ruling.verdict == Verdict::JudgeError {
                errors = own_errors;
            }
            ruling
        } else {
            // Only standard output is sure not to shrink under the faster reader.
            let fast = named_output.is_none().then(|| finished.fast_output()).flatten();
            let output = fast.as_deref().unwrap_or(&finished.output);
            self.compare(pass, output, finished.execution.output_bytes, &mut detail)?
        };
        Ok(Outcome {
            usage: (&finished.execution).into(),
            ruling,
            errors,
            detail,
            folder: stage.folder,
            output: Some(finished.output),
        })
    }

    fn run_on_input(&mut self, pass: Pass, stage: &RunDir, mut launch: Launch) -> Result<Finished> {
        let input = pass.input;
        let quirks = if pass.is_raw() { None } else { input.quirks(self.court.cache)? };
        quirks.inspect(|&it| self.court.conversions.add_input(input.path, it));
        let cleaned: Option<File> = quirks.map(|it| input.cleaned(it)).transpose()?;
        let text = cleaned.as_ref().unwrap_or(&input.file);
        if let Some(name) = &pass.job.problem.settings.input_file {
            write(&stage.folder.join(name), ReadFrom::new(text, 0))?;
            return self.solvers.run(&launch, None);
        }
        // Some runtimes open `/dev/stdin`, which counts as opening the file.
        launch.access.allow_reading(input.path);
        self.solvers.run(&launch, Some(text))
    }
}

/// Puts the named file in the place of standard output. Returns whether there is one.
fn take_output(finished: &mut Finished, stage: &RunDir, name: &str, detail: &mut Detail) -> bool {
    let Some(file) = open_left_behind(&stage.folder.join(name)) else {
        let hint = "it printed to standard output, which this problem does not read";
        detail.hint = (finished.execution.output_bytes > 0).then(|| hint.into());
        return false;
    };
    let length = file.metadata().map_or(0, |it| it.len());
    // What it printed still counts against the limit.
    if finished.execution.output_bytes <= stage.limits.output {
        finished.execution.output_bytes = length;
    }
    finished.output = file;
    true
}
