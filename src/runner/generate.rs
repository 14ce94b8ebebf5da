//! Makes the files of generated cases in the cache, unless they are there already.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use parking_lot::Mutex;

use super::context::RunContext;
use super::programs::BuiltPrograms;
use super::progress::Event;
use super::stored_cases::is_blank;
use crate::cache::{self, Fingerprint, test_fingerprint};
use crate::fs::file_name;
use crate::judge::{self, GENERATION_BYTES, GENERATION_TIME, STDOUT_FILE, TestPrograms, Worker};
use crate::model::{
    AnswerSource, Case, Checker, Diagnostic, GeneratorCall, InputSource, Problem, Recipe, Solver,
    TestLimits, TestRun, Validator,
};
use crate::text::{counted, sha256};

/// Gives each case that has a recipe its files, or else an error.
pub fn generate(context: &RunContext, problems: &mut [Problem], programs: &BuiltPrograms) {
    let mut tasks = Vec::new();
    for problem in problems.iter() {
        for case in problem.cases.iter() {
            if let Some(recipe) = &case.recipe {
                tasks.push((problem, case, recipe));
            }
        }
    }
    if tasks.is_empty() {
        return;
    }
    let maker = CaseMaker {
        context,
        programs,
        call_folders: Mutex::default(),
        inputs_made: 0.into(),
        answers_made: 0.into(),
    };
    context.progress.show(Event::Generating { cases: tasks.len() });
    let made = context.map(&tasks, |worker, &(problem, case, recipe)| {
        let mut case = case.clone();
        if let Err(error) = maker.make(worker, problem, &mut case, recipe) {
            case.error = Some(format!("{error:#}"));
        }
        context.progress.show(Event::Generated { was_cached: !maker.has_made_anything() });
        case
    });
    if maker.has_made_anything() {
        context.diagnostics.add(Diagnostic::info(format!(
            "generated {} and {}",
            counted(maker.inputs_made.into_inner(), "input"),
            counted(maker.answers_made.into_inner(), "answer")
        )));
    }

    let mut made = made.into_iter();
    for problem in problems {
        if problem.cases.iter().all(|case| case.recipe.is_none()) {
            continue;
        }
        let cases = Arc::make_mut(&mut problem.cases).iter_mut();
        for (case, made) in cases.filter(|case| case.recipe.is_some()).zip(&mut made) {
            *case = made;
        }
        context.track(&Vec::from_iter(problem.cases.iter().flat_map(Case::files)));
        refuse_blank_inputs(problem);
        refuse_blank_answers(problem);
    }
}

/// Refuses generated inputs if there are several and all are blank, since they then test nothing.
fn refuse_blank_inputs(problem: &mut Problem) {
    let is_generated = Case::has_generated_input;
    let generated = Vec::from_iter(problem.cases.iter().filter(|case| is_generated(case)));
    if generated.len() < 2 || !generated.iter().all(|case| is_blank(&case.input).unwrap_or(false)) {
        return;
    }
    for case in Arc::make_mut(&mut problem.cases).iter_mut().filter(|case| is_generated(case)) {
        let text = "the generator prints nothing for any case; it must write to standard output";
        case.error.get_or_insert(text.into());
    }
}

/// Refuses generated answers if all answers are blank, since any silent solver would then pass.
fn refuse_blank_answers(problem: &mut Problem) {
    let has_blank_answer = |case: &Case| {
        case.answer.as_deref().is_some_and(|answer| is_blank(answer).unwrap_or(false))
    };
    if problem.has_judge()
        || !problem.unselected.is_empty()
        || !problem.cases.iter().all(has_blank_answer)
    {
        return;
    }
    for case in Arc::make_mut(&mut problem.cases) {
        if case.has_generated_answer() {
            let text = "the reference prints nothing for any case; if it writes a file, name that as `output_file`";
            case.error.get_or_insert(text.into());
        }
    }
}

/// The folder that one call of a generator has filled, or why the call failed.
type CallFolder = Arc<OnceLock<Result<PathBuf, String>>>;

/// What the workers share.
struct CaseMaker<'a> {
    context: &'a RunContext,
    programs: &'a BuiltPrograms,
    /// The folders by the call's fingerprint, since one call may write the inputs of many cases.
    call_folders: Mutex<HashMap<Fingerprint, CallFolder>>,
    inputs_made: AtomicUsize,
    answers_made: AtomicUsize,
}

impl CaseMaker<'_> {
    fn has_made_anything(&self) -> bool {
        self.inputs_made.load(Relaxed) > 0 || self.answers_made.load(Relaxed) > 0
    }

    fn make(
        &self,
        worker: &mut Worker,
        problem: &Problem,
        case: &mut Case,
        recipe: &Recipe,
    ) -> Result<()> {
        ensure!(!self.context.is_cancelled(), "the run was stopped");
        match &recipe.input {
            Some(InputSource::Text(text)) => case.input = self.text_file(text)?,
            Some(InputSource::Call(call)) => {
                case.input = self
                    .input(worker, call)
                    .with_context(|| format!("`{}` failed", call.command()))?;
                self.validate(worker, problem, case)
                    .with_context(|| format!("`{}` made an invalid input", call.command()))?;
            }
            None => {}
        }
        match &recipe.answer {
            Some(AnswerSource::Text(text)) => case.answer = Some(self.text_file(text)?),
            Some(AnswerSource::Solved) => case.answer = Some(self.answer(worker, problem, case)?),
            None => {}
        }
        self.check_hashes(case, recipe)
    }

    fn text_file(&self, text: &str) -> Result<PathBuf> {
        let key = Fingerprint::of(("text", text));
        let fill = |folder: &Path| Ok(fs::write(folder.join("text"), text)?);
        let entry =
            cache::get_or_fill(self.context.cache(), key, Some(&self.context.host.cancel), fill)?;
        Ok(entry.folder.join("text"))
    }

    fn input(&self, worker: &mut Worker, call: &GeneratorCall) -> Result<PathBuf> {
        let folder = self.call_folder(worker, call)?;
        let Some(name) = &call.file else { return Ok(folder.join(STDOUT_FILE)) };
        let wanted = file_name(name.as_ref());
        for entry in fs::read_dir(folder)?.flatten() {
            let path = entry.path();
            if file_name(&path).trim_start_matches('0') == wanted.trim_start_matches('0') {
                return Ok(path);
            }
        }
        bail!("it wrote no file {name}")
    }

    fn call_folder(&self, worker: &mut Worker, call: &GeneratorCall) -> Result<PathBuf> {
        let cache = self.context.cache();
        let generator = self.programs.require(&call.generator)?;
        let mut data = Vec::new();
        for (name, original) in &call.data {
            data.push((name, cache.contents_of(original)?));
        }
        let key = Fingerprint::of((generator.fingerprint(), &call.arguments, data, &call.texts));
        let make = |folder: &Path| {
            let known = Vec::from_iter(generator.own_folders());
            let (result, inputs) = judge::with_inputs(worker, &known, |worker| {
                judge::run_generator(worker, generator, call, folder)
            });
            result?;
            self.inputs_made.fetch_add(1, Relaxed);
            Ok(inputs)
        };
        let shared = self.call_folders.lock().entry(key).or_default().clone();
        let folder = shared.get_or_init(|| {
            let entry = cache::get_or_make(cache, key, Some(&self.context.host.cancel), make);
            entry.map(|entry| entry.folder).map_err(|error| format!("{error:#}"))
        });
        folder.clone().map_err(|error| anyhow!(error))
    }

    fn validate(&self, worker: &mut Worker, problem: &Problem, case: &Case) -> Result<()> {
        let cache = self.context.cache();
        for validator in problem.generation.iter().flat_map(|generation| &generation.validators) {
            let Validator { name, program, accepting_codes, takes_path, takes_raw_input } =
                validator;
            let runnable = self.programs.require(program)?;
            let key = Fingerprint::of((
                (runnable.fingerprint(), name, accepting_codes, takes_path, takes_raw_input),
                test_fingerprint::of_case(cache, case)?,
                problem.settings.raw_input,
            ));
            if cache::recall::<()>(cache, key).is_some() {
                continue;
            }
            let known = Vec::from_iter(runnable.own_folders().chain(case.files()));
            let (rejection, inputs) = judge::with_inputs(worker, &known, |worker| {
                judge::run_validator(worker, problem, case, validator, runnable)
            });
            if let Some(reason) = rejection? {
                bail!(reason);
            }
            cache::remember(cache, key, &(), inputs);
        }
        Ok(())
    }

    fn answer(&self, worker: &mut Worker, problem: &Problem, case: &Case) -> Result<PathBuf> {
        let reference = (problem.generation.as_ref())
            .and_then(|generation| generation.reference.as_ref())
            .context("there is no reference solution to make the answer")?;
        let built = |helper: &Option<Checker>| {
            helper.as_ref().map(|helper| self.programs.require(&helper.program)).transpose()
        };
        let programs = TestPrograms {
            solver: self.programs.require(&reference.program)?,
            // The checker is needed only to get from one pass to the next.
            checker: if problem.settings.passes > 1 { built(&problem.checker)? } else { None },
            interactor: built(&problem.interactor)?,
        };
        let (answer, is_new) = solve(self.context, worker, problem, case, reference, programs)?;
        if is_new {
            self.answers_made.fetch_add(1, Relaxed);
        }
        Ok(answer)
    }

    fn check_hashes(&self, case: &Case, recipe: &Recipe) -> Result<()> {
        for ((file, recorded), role) in case.files().zip(&recipe.digests).zip(["input", "answer"]) {
            check_hash(self.context, file, recorded.as_deref(), role)?;
        }
        Ok(())
    }
}

/// The file with the reference solution's output for a case, and whether it had to be made.
pub(super) fn solve(
    context: &RunContext,
    worker: &mut Worker,
    problem: &Problem,
    case: &Case,
    reference: &Solver,
    programs: TestPrograms,
) -> Result<(PathBuf, bool)> {
    // The problem's own limits are for judging, perhaps on a faster machine.
    let limits = TestLimits {
        time: GENERATION_TIME.max(problem.settings.time_limit * 2),
        overrun: None,
        memory: GENERATION_BYTES.max(problem.settings.memory_limit),
        output: Some(GENERATION_BYTES),
    };
    let test = TestRun { problem, solver: reference, case, limits };

    let cache = context.cache();
    let key = test_fingerprint::of_answer(cache, test, programs.fingerprints())?;
    let mut is_new = false;
    let entry = cache::get_or_make(cache, key, Some(&context.host.cancel), |folder| {
        let known = Vec::from_iter(programs.own_folders().chain(case.files()));
        let (result, inputs) = judge::with_inputs(worker, &known, |worker| {
            judge::make_answer(worker, test, programs, &folder.join("answer")).flatten()
        });
        result.with_context(|| format!("{} could not make the answer", reference.name))?;
        is_new = true;
        Ok(inputs)
    })?;
    Ok((entry.folder.join("answer"), is_new))
}

/// Fails if a case's input or answer, as `role` says, does not have the recorded hash.
pub(super) fn check_hash(
    context: &RunContext,
    file: &Path,
    recorded: Option<&str>,
    role: &str,
) -> Result<()> {
    let Some(recorded) = recorded else { return Ok(()) };
    let compute = || File::open(file).and_then(sha256);
    let actual = context.cache().facts.about_file(file, "sha256", compute)?;
    ensure!(
        actual.eq_ignore_ascii_case(recorded),
        "its {role} does not have the hash that the problem records in hash.json"
    );
    Ok(())
}
