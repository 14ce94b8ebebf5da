//! Makes the files of cases that have recipes, in the cache, unless they are there already.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail};
use sha2::{Digest, Sha256};

use super::prepare::Built;
use super::validate::objection;
use super::{Batch, Event};
use crate::build::Runnable;
use crate::judge::{Judge, MAKING_BYTES, MAKING_TIME, PRINTED, Programs};
use crate::model::{
    Answer, Call, Case, Diagnostic, Job, Making, Problem, Program, Recipe, Solver, Terms,
};
use crate::text::{about, counted, file_name, listed};

/// Each program by its address: built and with its identity, or why not.
struct Tools(HashMap<usize, Result<(Runnable, String), String>>);

/// What the workers share.
struct Shop<'a> {
    batch: &'a Batch<'a>,
    tools: Tools,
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
            inputs_made: 0.into(),
            answers_made: 0.into(),
        };
        let court = self.quiet_court();
        let results: Vec<OnceLock<(Case, bool)>> = tasks.iter().map(|_| OnceLock::new()).collect();
        (self.observe)(Event::Making { cases: tasks.len() });
        self.pool.for_each(
            tasks.len(),
            || Judge::new(&court),
            |judge, index| {
                let (problem, case, recipe) = tasks[index];
                let mut case = case.clone();
                case.fault = shop
                    .make(judge, problem, &mut case, recipe)
                    .err()
                    .map(|error| format!("{error:#}"));
                let is_as_recorded = case.fault.is_some() || shop.has_digests(&case, recipe);
                results[index].get_or_init(|| (case, is_as_recorded));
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
            let mut differing = Vec::new();
            for (case, (made, is_as_recorded)) in Arc::make_mut(&mut problem.cases)
                .iter_mut()
                .filter(|it| it.recipe.is_some())
                .zip(&mut results)
            {
                *case = made;
                differing.extend((!is_as_recorded).then(|| case.name.clone()));
            }
            if !differing.is_empty() {
                let (name, cases) = (about(&problem.name), listed(differing));
                self.note(&Diagnostic::warning(format!(
                    "{name}these cases do not have the hashes that the problem records: {cases}"
                )));
            }
        }
    }

    fn tools(&self, tasks: &[(&Problem, &Case, &Recipe)]) -> Tools {
        let mut programs: Vec<&Program> = Vec::new();
        for (problem, _, recipe) in tasks {
            if let (Some(Making::Call(call)), Some(workshop)) = (&recipe.input, &problem.workshop) {
                programs.push(&call.generator);
                programs.extend(workshop.validators.iter().map(|it| &it.program));
            }
            if let (Some(Answer::Solved), Some(workshop)) = (&recipe.answer, &problem.workshop) {
                programs.extend(
                    workshop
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
            let identified =
                built.map_err(anyhow::Error::from).and_then(|it| Ok((it.identity(program)?, it)));
            (
                address(program),
                identified
                    .map(|(identity, it)| (it, identity))
                    .map_err(|error| format!("{name} cannot be built: {error:#}")),
            )
        };
        Tools(self.build_each(&programs).into_iter().zip(&programs).map(tool).collect())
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
    fn get(&self, program: &Program) -> Result<(&Runnable, &str)> {
        let tool = self.0.get(&address(program)).context("a program was not built")?;
        tool.as_ref()
            .map(|(runnable, identity)| (runnable, identity.as_str()))
            .map_err(|it| anyhow!("{it}"))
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
            Some(Making::Text(text)) => case.input = self.written(text)?,
            Some(Making::Call(call)) => {
                case.input = self
                    .generated(judge, call)
                    .with_context(|| format!("`{}` failed", call.command()))?;
                self.validate(judge, problem, case)
                    .with_context(|| format!("`{}` is at fault", call.command()))?;
            }
            None => {}
        }
        match &recipe.answer {
            Some(Answer::Text(text)) => case.answer = Some(self.written(text)?),
            Some(Answer::Solved) => case.answer = Some(self.solved(judge, problem, case)?),
            None => {}
        }
        Ok(())
    }

    fn written(&self, text: &str) -> Result<PathBuf> {
        let fill = |folder: &Path| Ok(fs::write(folder.join("text"), text)?);
        Ok(self.batch.cache().filled_once(("text", text), self.batch.host, fill)?.join("text"))
    }

    fn generated(&self, judge: &mut Judge, call: &Call) -> Result<PathBuf> {
        let (generator, identity) = self.tools.get(&call.generator)?;
        let folder = self.batch.cache().filled_once(
            self.batch
                .cache()
                .key_of(call.data.iter().map(|it| it.1.as_path()), (identity, &call.arguments)),
            self.batch.host,
            |folder| {
                judge.generate(generator, &call.arguments, &call.data, folder)?;
                self.inputs_made.fetch_add(1, Relaxed);
                Ok(())
            },
        )?;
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
        for validator in problem.workshop.iter().flat_map(|it| &it.validators) {
            let (runnable, identity) = self.tools.get(&validator.program)?;
            let key = self.batch.cache().key_of(
                [case.input.as_path()].into_iter(),
                (identity, &case.terms.validator_arguments),
            );
            if self.batch.cache().recall::<bool>(&key).is_none() {
                objection(judge, problem, case, &[(validator, runnable)])?
                    .map_or(Ok(()), |it| Err(anyhow!(it)))?;
                self.batch.cache().remember(&key, &true)?;
            }
        }
        Ok(())
    }

    fn solved(&self, judge: &mut Judge, problem: &Problem, case: &Case) -> Result<PathBuf> {
        let reference = problem
            .workshop
            .as_ref()
            .and_then(|it| it.reference.as_ref())
            .context("there is no reference solution to make the answer")?;
        let (solver, identity) = self.tools.get(reference)?;
        let (interactor, partner) =
            problem.interactor.as_ref().map(|it| self.tools.get(&it.program)).transpose()?.unzip();
        let (checker, leader) =
            leading_checker(problem).map(|it| self.tools.get(it)).transpose()?.unzip();
        let settings = &problem.settings;
        let rules = (
            identity,
            partner,
            (leader, settings.passes),
            &settings.input_file,
            &settings.output_file,
            settings.raw_input,
            &case.terms.solver_arguments,
        );
        let key = self.batch.cache().key_of([case.input.as_path()].into_iter(), rules);
        let folder = self.batch.cache().filled_once(key, self.batch.host, |folder| {
            // The limits are for the solvers that are judged. This machine may be a slower one.
            let mut roomy = Problem {
                interactor: problem.interactor.clone(),
                checker: problem.checker.clone().filter(|_| checker.is_some()),
                ..problem.without_parts()
            };
            roomy.settings.time_limit = MAKING_TIME.max(settings.time_limit * 2);
            roomy.settings.memory_limit = MAKING_BYTES.max(settings.memory_limit);
            (roomy.settings.output_limit, roomy.settings.overrun) = (Some(MAKING_BYTES), None);
            let terms = Arc::new(Terms {
                time_limit: None,
                memory_limit: None,
                ..Terms::clone(&case.terms)
            });
            let name = reference.path().map(file_name).unwrap_or_default();
            let job = Job {
                problem: &roomy,
                solver: &Solver::new(name, reference.clone()),
                case: &Case { terms, ..case.clone() },
            };
            let solved =
                judge.solve(job, Programs { solver, checker, interactor }, &folder.join("answer"));
            solved.with_context(|| format!("{} could not make the answer", job.solver.name))?;
            self.answers_made.fetch_add(1, Relaxed);
            Ok(())
        })?;
        Ok(folder.join("answer"))
    }

    fn has_digests(&self, case: &Case, recipe: &Recipe) -> bool {
        case.files().zip(&recipe.digests).all(|(file, digest)| {
            let has_it = |digest: &String| {
                self.batch
                    .cache()
                    .holds_of(file, digest, || Ok(sha256(file)?.eq_ignore_ascii_case(digest)))
            };
            digest.as_ref().is_none_or(|digest| has_it(digest).unwrap_or(false))
        })
    }
}

fn sha256(path: &Path) -> Result<String> {
    let (mut file, mut hasher, mut buffer) = (File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
    while let count @ 1.. = file.read(&mut buffer)? {
        hasher.update(&buffer[..count]);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
