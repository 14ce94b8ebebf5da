//! Makes the files of cases that have recipes, in the cache, unless they are there already.

use parking_lot::Mutex;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use sha2::{Digest, Sha256};

use super::prepare::Built;
use super::validate::objection;
use super::{Batch, Event, is_blank};
use crate::build::Runnable;
use crate::cache::Fingerprint;
use crate::cache::test_fingerprint::{self, Test};
use crate::fs::file_name;
use crate::judge::{Judge, MAKING_BYTES, MAKING_TIME, PRINTED, Programs};
use crate::model::{
    AnswerSource, Case, CaseSettings, Comparison, Diagnostic, GeneratorCall, InputSource, Problem,
    Program, Recipe, Settings, Solver, TestRun, Validator,
};
use crate::text::counted;

/// Each program by its address: built, or why not.
struct Tools(HashMap<usize, Result<Runnable, String>>);

/// The folder that one call of a generator has filled, or why it failed.
type Output = Arc<OnceLock<Result<PathBuf, String>>>;

/// What the workers share.
struct Shop<'a> {
    batch: &'a Batch<'a>,
    tools: Tools,
    /// By fingerprint, since one call may write the inputs of many cases.
    outputs: Mutex<HashMap<Fingerprint, Output>>,
    inputs_made: AtomicUsize,
    answers_made: AtomicUsize,
}

impl Batch<'_> {
    /// Afterwards each case has its files, or a fault.
    pub fn generate(&self, problems: &mut [Problem]) {
        let tasks: Vec<(&Problem, &Case, &Recipe)> = problems
            .iter()
            .flat_map(|it| {
                it.cases.iter().filter_map(move |case| Some((it, case, case.recipe.as_deref()?)))
            })
            .collect();
        if tasks.is_empty() {
            return;
        }
        let shop = Shop {
            batch: self,
            tools: self.tools(&tasks),
            outputs: Mutex::default(),
            inputs_made: 0.into(),
            answers_made: 0.into(),
        };
        let court = self.quiet_court();
        let results: Vec<OnceLock<Case>> = tasks.iter().map(|_| OnceLock::new()).collect();
        (self.observe)(Event::InputSource { cases: tasks.len() });
        self.pool.for_each(
            tasks.len(),
            || Judge::new(&court),
            |judge, index| {
                let (problem, case, recipe) = tasks[index];
                let mut case = case.clone();
                case.error = shop
                    .make(judge, problem, &mut case, recipe)
                    .err()
                    .map(|error| format!("{error:#}"));
                results[index].get_or_init(|| case);
                (self.observe)(Event::Made {
                    was_cached: shop.inputs_made.load(Relaxed) + shop.answers_made.load(Relaxed)
                        == 0,
                });
            },
        );
        let counts = [shop.inputs_made.into_inner(), shop.answers_made.into_inner()];
        if counts != [0, 0] {
            self.note(&Diagnostic::info(format!(
                "generated {} and {}",
                counted(counts[0], "input"),
                counted(counts[1], "answer")
            )));
        }

        let mut results = results.into_iter().filter_map(OnceLock::into_inner);
        for problem in problems {
            if problem.cases.iter().all(|case| case.recipe.is_none()) {
                continue;
            }
            let cases = Arc::make_mut(&mut problem.cases).iter_mut();
            for (case, made) in cases.filter(|case| case.recipe.is_some()).zip(&mut results) {
                *case = made;
            }
            let files = Vec::from_iter(problem.cases.iter().flat_map(Case::files));
            self.pool.install(|| self.cache().tracker.declare(&files));
            refuse_blank_answers(problem);
        }
    }

    fn tools(&self, tasks: &[(&Problem, &Case, &Recipe)]) -> Tools {
        let mut programs: Vec<&Program> = Vec::new();
        for (problem, _, recipe) in tasks {
            if let (Some(InputSource::Call(call)), Some(generation)) =
                (&recipe.input, &problem.generation)
            {
                programs.push(&call.generator);
                programs.extend(generation.validators.iter().map(|it| &it.program));
            }
            if let (Some(AnswerSource::Solved), Some(generation)) =
                (&recipe.answer, &problem.generation)
            {
                programs.extend(
                    generation
                        .reference
                        .iter()
                        .chain(problem.interactor.iter().map(|it| &it.program))
                        .chain(leading_checker(problem)),
                );
            }
        }
        programs.sort_by_key(|it| address(it));
        programs.dedup_by_key(|it| address(it));
        let tool = |(built, program): (Built, &&Program)| {
            let name = program.path().map(file_name).unwrap_or_default();
            (
                address(program),
                built.map_err(|failure| format!("{name} cannot be built: {failure}")),
            )
        };
        Tools(self.build_each(&programs).into_iter().zip(&programs).map(tool).collect())
    }
}

/// A reference that prints nothing for any case makes answers that every silent solver would pass.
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
        if case
            .recipe
            .as_ref()
            .is_some_and(|recipe| matches!(recipe.answer, Some(AnswerSource::Solved)))
        {
            let text = "the reference prints nothing for any case; if it writes a file, name that as `output_file`";
            case.error.get_or_insert(text.into());
        }
    }
}

/// The checker, where it is needed to get from one pass to the next.
fn leading_checker(problem: &Problem) -> Option<&Program> {
    problem.checker.as_ref().filter(|_| problem.settings.passes > 1).map(|it| &it.program)
}

fn address(program: &Program) -> usize {
    std::ptr::from_ref(program).addr()
}

impl Tools {
    fn get(&self, program: &Program) -> Result<&Runnable> {
        let tool = self.0.get(&address(program)).context("a program was not built")?;
        tool.as_ref().map_err(|failure| anyhow!("{failure}"))
    }
}

impl Shop<'_> {
    fn make(
        &self,
        judge: &mut Judge,
        problem: &Problem,
        case: &mut Case,
        recipe: &Recipe,
    ) -> Result<()> {
        match &recipe.input {
            _ if self.batch.host.cancel.is_requested() => bail!("the run was stopped"),
            Some(InputSource::Text(text)) => case.input = self.written(text)?,
            Some(InputSource::Call(call)) => {
                case.input = self
                    .generated(judge, call)
                    .with_context(|| format!("`{}` failed", call.command()))?;
                self.validate(judge, problem, case)
                    .with_context(|| format!("`{}` is at fault", call.command()))?;
            }
            None => {}
        }
        match &recipe.answer {
            Some(AnswerSource::Text(text)) => case.answer = Some(self.written(text)?),
            Some(AnswerSource::Solved) => case.answer = Some(self.solved(judge, problem, case)?),
            None => {}
        }
        self.check_hashes(case, recipe)
    }

    fn written(&self, text: &str) -> Result<PathBuf> {
        let fill = |folder: &Path| Ok(fs::write(folder.join("text"), text)?);
        let (key, cancel) = (Fingerprint::of(("text", text)), Some(&self.batch.host.cancel));
        Ok(self.batch.cache().get_or_fill(key, cancel, fill)?.folder.join("text"))
    }

    fn generated(&self, judge: &mut Judge, call: &GeneratorCall) -> Result<PathBuf> {
        let (cache, generator) = (self.batch.cache(), self.tools.get(&call.generator)?);
        let mut data = Vec::new();
        for (name, original) in &call.data {
            data.push((name, cache.contents_of(original)?));
        }
        let key = Fingerprint::of((generator.fingerprint(), &call.arguments, data));
        let make = |folder: &Path| {
            let (result, inputs) = judge
                .with_inputs(&Vec::from_iter(generator.own_folders()), |judge| {
                    judge.generate(generator, &call.arguments, &call.data, folder)
                });
            result?;
            self.inputs_made.fetch_add(1, Relaxed);
            Ok(inputs)
        };
        let output = self.outputs.lock().entry(key).or_default().clone();
        let folder = output.get_or_init(|| {
            match cache.get_or_make(key, Some(&self.batch.host.cancel), make) {
                Ok(entry) => Ok(entry.folder),
                Err(error) => Err(format!("{error:#}")),
            }
        });
        let folder = folder.as_ref().map_err(|error| anyhow!("{error}"))?;
        let Some(name) = &call.file else { return Ok(folder.join(PRINTED)) };
        let is_it = |path: &PathBuf| {
            file_name(path).trim_start_matches('0') == name.trim_start_matches('0')
        };
        fs::read_dir(folder)?
            .flatten()
            .map(|entry| entry.path())
            .find(is_it)
            .with_context(|| format!("it wrote no file {name}"))
    }

    fn validate(&self, judge: &mut Judge, problem: &Problem, case: &Case) -> Result<()> {
        let cache = self.batch.cache();
        for validator in problem.generation.iter().flat_map(|generation| &generation.validators) {
            let runnable = self.tools.get(&validator.program)?;
            let Validator { name, accepting_codes, takes_path, program: _ } = validator;
            let key = Fingerprint::of((
                (runnable.fingerprint(), name, accepting_codes, takes_path),
                test_fingerprint::of_case(cache, case)?,
                problem.settings.raw_input,
            ));
            if cache.recall::<()>(key).is_some() {
                continue;
            }
            let known = Vec::from_iter(runnable.own_folders().chain(case.files()));
            let (rejection, inputs) = judge.with_inputs(&known, |judge| {
                objection(judge, problem, case, &[(validator, runnable)])
            });
            if let Some(reason) = rejection? {
                bail!(reason);
            }
            cache.remember(key, &(), inputs);
        }
        Ok(())
    }

    fn solved(&self, judge: &mut Judge, problem: &Problem, case: &Case) -> Result<PathBuf> {
        let reference = problem
            .generation
            .as_ref()
            .and_then(|it| it.reference.as_ref())
            .context("there is no reference solution to make the answer")?;
        let interactor = problem.interactor.as_ref().map(|interactor| &interactor.program);
        let programs = Programs {
            solver: self.tools.get(reference)?,
            checker: leading_checker(problem).map(|program| self.tools.get(program)).transpose()?,
            interactor: interactor.map(|program| self.tools.get(program)).transpose()?,
        };
        let name = reference.path().map(file_name).unwrap_or_default();
        let job = TestRun {
            problem: &for_making_answers(problem),
            solver: &Solver::new(name, reference.clone()),
            case: &Case {
                settings: Arc::new(CaseSettings {
                    time_limit: None,
                    memory_limit: None,
                    score: None,
                    ..CaseSettings::clone(&case.settings)
                }),
                answer: None,
                ..case.clone()
            },
        };
        let cache = self.batch.cache();
        let [checker, interactor] = [programs.checker, programs.interactor]
            .map(|program| program.map(Runnable::fingerprint));
        let test = Test {
            rules: test_fingerprint::of_rules(job.problem, checker, interactor),
            solver: test_fingerprint::of_solver(job.solver, programs.solver.fingerprint()),
            case: test_fingerprint::of_case(cache, job.case)?,
        };
        let entry =
            cache.get_or_make(test.fingerprint(), Some(&self.batch.host.cancel), |folder| {
                let known = Vec::from_iter(programs.own_folders().chain(job.case.files()));
                let (result, inputs) = judge.with_inputs(&known, |judge| {
                    judge.solve(job, programs, &folder.join("answer"))
                });
                result.with_context(|| format!("{} could not make the answer", job.solver.name))?;
                self.answers_made.fetch_add(1, Relaxed);
                Ok(inputs)
            })?;
        Ok(entry.folder.join("answer"))
    }

    fn check_hashes(&self, case: &Case, recipe: &Recipe) -> Result<()> {
        for ((file, recorded), role) in case.files().zip(&recipe.digests).zip(["input", "answer"]) {
            let Some(recorded) = recorded else { continue };
            let actual = self.batch.cache().facts.about_file(file, "sha256", || sha256(file))?;
            ensure!(
                actual.eq_ignore_ascii_case(recorded),
                "its {role} does not have the hash that the problem records in hash.json"
            );
        }
        Ok(())
    }
}

/// The problem as its reference is run. Its own limits are for judging, perhaps on a faster machine.
fn for_making_answers(problem: &Problem) -> Problem {
    let settings = Settings {
        time_limit: MAKING_TIME.max(problem.settings.time_limit * 2),
        memory_limit: MAKING_BYTES.max(problem.settings.memory_limit),
        output_limit: Some(MAKING_BYTES),
        overrun: None,
        // With no answer, nothing is compared.
        comparison: Comparison::default(),
        standard_checker: None,
        is_debug: false,
        ..problem.settings.clone()
    };
    Problem {
        interactor: problem.interactor.clone(),
        checker: leading_checker(problem).and(problem.checker.clone()),
        settings,
        ..problem.without_parts()
    }
}

fn sha256(path: &Path) -> Result<String> {
    let (mut file, mut hasher, mut buffer) = (File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
    while let count @ 1.. = file.read(&mut buffer)? {
        hasher.update(&buffer[..count]);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
