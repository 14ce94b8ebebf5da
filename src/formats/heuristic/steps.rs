//! Finds the solver and the scorer or tester among pahcer's test steps.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::build_steps::{CargoCall, tool_name};
use super::commands::{Command, CommandReader};
use super::pahcer::{Pahcer, Step, has_seed, path_in};
use super::tools::{Judge, TESTER, Tools};
use crate::config::error_at_line;
use crate::formats::shared::package_dir::PackageDir;
use crate::fs::file_stem;
use crate::model::{CaseFileKind, Diagnostic, INPUT_PLACEHOLDER, ScorerArgument, ScorerCall};

/// What the test steps do.
#[derive(Default)]
pub struct Steps {
    pub solver: Option<Command>,
    /// The solver's arguments, which may have placeholders for the seed and the input.
    pub solver_arguments: Vec<String>,
    pub judge: Option<(Judge, ScorerCall)>,
    /// Set if a step is the scorer or the tester, but its program is not here.
    pub why_no_scorer: Option<String>,
}

struct StepReader<'a> {
    commands: CommandReader<'a>,
    pahcer: &'a Pahcer,
    input: PathBuf,
    diagnostics: &'a mut Vec<Diagnostic>,
    found: Steps,
}

impl Steps {
    pub fn read(
        dir: PackageDir,
        pahcer: &Pahcer,
        tools: &Tools,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        let commands = CommandReader { dir, pahcer, tools };
        let input = pahcer.input_pattern();
        let mut reader =
            StepReader { commands, pahcer, input, diagnostics, found: Self::default() };
        let used = match reader.read_tester()? {
            Some(tester) => vec![tester],
            None => reader.read_solver_and_scorer()?,
        };
        for (index, step) in pahcer.test_steps.iter().enumerate() {
            if !used.contains(&index) {
                reader.warn(
                    step,
                    "this step is not run, since only a solver and its scorer or tester are",
                );
            }
        }
        Ok(reader.found)
    }
}

impl StepReader<'_> {
    /// Reads the step in which a tester runs the solver, if there is one. Returns its index.
    fn read_tester(&mut self) -> Result<Option<usize>> {
        for (index, step) in self.pahcer.test_steps.iter().enumerate() {
            if step.stdin.as_ref() != Some(&self.input) {
                continue;
            }
            let Some(tester) = self.commands.read(&step.words, &step.folder)? else {
                let Some(arguments) = arguments_of_missing_tester(step) else { continue };
                self.note_missing_judge(step, "tester");
                self.read_solver(step, &arguments)?;
                return Ok(Some(index));
            };
            let count = tester.arguments.iter().take_while(|word| word.starts_with('-')).count();
            let (options, solver) = tester.arguments.split_at(count);
            let is_named_tester =
                tester.program.path().is_some_and(|path| file_stem(path) == TESTER);
            if is_named_tester || self.commands.read(solver, &step.folder)?.is_some() {
                self.read_solver(step, solver)?;
                let arguments = Some(self.judge_arguments(step, options, None)?);
                let call = ScorerCall { arguments, ..ScorerCall::default() };
                self.found.judge = Some((Judge::Tester(tester.program), call));
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Reads the solver's step, and the last one that takes its output. Returns their indices.
    fn read_solver_and_scorer(&mut self) -> Result<Vec<usize>> {
        let steps = &self.pahcer.test_steps;
        let solver_index = steps.iter().position(|step| step.is_timed).unwrap_or(0);
        let Some(solver) = steps.get(solver_index) else { return Ok(Vec::new()) };
        self.read_solver(solver, &solver.words)?;
        let Some(output) = solver.stdout.as_deref() else { return Ok(vec![solver_index]) };

        let takes_output = |step: &Step| {
            step.stdin.as_deref() == Some(output)
                || step.words.iter().any(|word| path_in(&step.folder, word) == output)
        };
        let mut candidates = Vec::from_iter(
            (solver_index + 1..steps.len()).filter(|&index| takes_output(&steps[index])),
        );
        // A later step may only copy or plot the output.
        let takes_input = |step: &Step| {
            step.stdin.as_ref() == Some(&self.input)
                || step.words.iter().any(|word| path_in(&step.folder, word) == self.input)
        };
        let runs_vis = |step: &Step| step.words.iter().any(|word| Path::new(word).ends_with("vis"));
        candidates.sort_by_key(|&index| (takes_input(&steps[index]), runs_vis(&steps[index])));
        let Some(&index) = candidates.last() else { return Ok(vec![solver_index]) };
        let step = &steps[index];
        match self.commands.read(&step.words, &step.folder)? {
            Some(scorer) => {
                let arguments =
                    Some(self.judge_arguments(step, &scorer.arguments, Some(output))?);
                let stdin = step.stdin.as_ref().and_then(|path| self.kind_of(path, Some(output)));
                let call = ScorerCall { arguments, stdin, pattern: None };
                self.found.judge = Some((Judge::Scorer(scorer.program), call));
            }
            None => self.note_missing_judge(step, "scorer"),
        }
        Ok(vec![solver_index, index])
    }

    fn read_solver(&mut self, step: &Step, words: &[String]) -> Result<()> {
        if step.stdin.as_ref().is_some_and(|stdin| *stdin != self.input) {
            let text = "the solver reads a file that another step makes, which is not supported";
            bail!(error_at_line(&self.pahcer.path, step.line, text));
        }
        let command = self.commands.read(words, &step.folder)?;
        // The compile steps are not run, so what they would have made may be out of date.
        let is_usable =
            |command: &Command| !command.is_opaque() || self.pahcer.compile_steps.is_empty();
        let Some(command) = command.filter(is_usable) else {
            let text = format!(
                "the source of `{}` is not known, so the solvers that are found are judged, without \
                 that command's arguments and flags",
                words.join(" ")
            );
            self.warn(step, &text);
            return Ok(());
        };
        for word in &command.arguments {
            let is_input = path_in(&step.folder, word) == self.input;
            let word = if is_input { INPUT_PLACEHOLDER.into() } else { with_full_path(step, word) };
            self.found.solver_arguments.push(word);
        }
        self.found.solver = Some(command);
        Ok(())
    }

    fn judge_arguments(
        &self,
        step: &Step,
        words: &[String],
        output: Option<&Path>,
    ) -> Result<Vec<ScorerArgument>> {
        let mut arguments = Vec::new();
        for word in words {
            arguments.push(match self.kind_of(&path_in(&step.folder, word), output) {
                Some(kind) => ScorerArgument::File(kind),
                None if has_seed(word) => bail!(error_at_line(
                    &self.pahcer.path,
                    step.line,
                    format!("the argument `{word}` depends on the seed, but is neither the input nor the solver's output, which is not supported")
                )),
                None => ScorerArgument::Text(with_full_path(step, word)),
            });
        }
        Ok(arguments)
    }

    fn kind_of(&self, path: &Path, output: Option<&Path>) -> Option<CaseFileKind> {
        if path == self.input {
            Some(CaseFileKind::Input)
        } else {
            (Some(path) == output).then_some(CaseFileKind::Output)
        }
    }

    fn note_missing_judge(&mut self, step: &Step, role: &str) {
        let text = format!("the {role} of `{}` is not here", step.words.join(" "));
        self.found.why_no_scorer =
            Some(error_at_line(&self.pahcer.path, step.line, text).to_string());
    }

    fn warn(&mut self, step: &Step, text: &str) {
        let located = error_at_line(&self.pahcer.path, step.line, text);
        self.diagnostics.push(Diagnostic::warning(located.to_string()));
    }
}

/// The arguments of a step whose program is called `tester`, though it cannot be found.
fn arguments_of_missing_tester(step: &Step) -> Option<Vec<String>> {
    match CargoCall::read(&step.words, &step.folder, "run") {
        Some(call) => (call.binary.as_deref() == Some(TESTER)).then_some(call.arguments),
        None => (tool_name(&step.words[0]) == TESTER).then(|| step.words[1..].to_vec()),
    }
}

/// The word, or the absolute path if it names a file. Programs do not run in the step's folder.
fn with_full_path(step: &Step, word: &str) -> String {
    let path = path_in(&step.folder, word);
    if path.is_file() { path.to_string_lossy().into() } else { word.into() }
}
