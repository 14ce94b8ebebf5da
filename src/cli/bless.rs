//! `ojrun bless`.

use std::collections::HashSet;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Result, anyhow, bail, ensure};
use clap::Args;

use super::args::ProblemArgs;
use super::status::Status;
use super::workers::Workers;
use crate::commands::bless::{Blessing, Effect, shared_answers};
use crate::discover::{Request, discover};
use crate::fs::shown;
use crate::judge::Judge;
use crate::model::{Case, Diagnostic, Diagnostics, Problem, Solver};
use crate::report::{Console, LiveOutput, failure, show_diagnostic};
use crate::runner::{Batch, BuiltSolver, Event, StoredCaseTest, Thoroughness};
use crate::text::{counted, listed, problem_prefix};

#[derive(Args, Debug)]
pub struct BlessArgs {
    #[command(flatten)]
    pub subject: ProblemArgs,
    /// Also replace the answers that differ, and show how
    #[arg(long, visible_alias = "force", help_heading = "Answers")]
    overwrite: bool,
    /// Say what would be written, and write nothing
    #[arg(long, help_heading = "Answers")]
    dry_run: bool,
    /// Write answers without running the problem's input validators
    #[arg(long, conflicts_with = "validate", help_heading = "Answers")]
    no_validate: bool,
    #[command(flatten)]
    workers: Workers,
}

pub fn bless(args: BlessArgs) -> Result<Status> {
    let console = Console::default();
    let found =
        discover(&Request { wants_validators: !args.no_validate, ..args.subject.request()? })?;
    let diagnostics = Diagnostics::new(show_diagnostic);
    diagnostics.extend(found.diagnostics);
    let mut problems = found.problems;
    ensure!(
        !problems.is_empty(),
        "there is nothing to bless; `ojrun list` shows what was found and what was ignored"
    );
    let mut named_authors = HashSet::new();
    problems.retain_mut(|problem| {
        let is_interactive = problem.interactor.is_some();
        problem.select_cases(|case| !is_interactive && args.wants(case));
        if problem.cases.is_empty() {
            return false;
        }
        match keep_trusted(problem, &args.subject) {
            Ok(is_named) => {
                if is_named {
                    named_authors.insert(problem.name.clone());
                }
                diagnostics.add(introduction(problem));
                true
            }
            Err(error) => {
                diagnostics.add(Diagnostic::error(&error));
                false
            }
        }
    });

    let tasks =
        problems.iter().map(|problem| problem.all_cases().count() + problem.solvers.len()).sum();
    let (host, options) = args.workers.hire(args.subject.sandbox, tasks, &diagnostics)?;
    let live = LiveOutput::new(&console, 0);
    let observe = |event: Event| live.observe(event);
    let mut batch = Batch::new(&host, &problems, options, &observe, &diagnostics)?;
    batch.makes_answers = true;
    let (mut effects, drafts) = (Vec::new(), host.folder()?);
    for problem in problems.iter().take_while(|_| !host.cancel.is_requested()) {
        let is_author_named = named_authors.contains(&problem.name);
        let own_drafts = tempfile::tempdir_in(drafts.path())?.keep();
        let results = args.bless_problem(&batch, problem, is_author_named, &own_drafts);
        for result in results.unwrap_or_else(|error| vec![Err(error)]) {
            match result {
                Ok(effect) => effects.push(effect),
                Err(_) if host.cancel.is_requested() => {}
                Err(error) => batch.note(&Diagnostic::error(&error)),
            }
        }
    }
    if let Err(error) = batch.ensure_files_are_unchanged() {
        batch.note(&Diagnostic::error(&error.context("no answer is written")));
        effects.clear();
    }
    if !args.dry_run {
        effects.retain(|effect| {
            let stored = effect.store();
            if let Err(error) = &stored {
                batch.note(&Diagnostic::error(error));
            }
            stored.is_ok()
        });
    }
    drop(live);
    effects.iter().for_each(|it| console.print(&args.describe(it)));
    let is_complete = diagnostics.incomplete().is_empty();
    console.print(&args.last_words(&effects, is_complete));
    Ok(match host.cancel.signal() {
        Some(signal) => Status::Interrupted { signal },
        None if !is_complete => Status::Incomplete,
        None if effects.iter().any(Effect::is_refusal) => Status::Failure,
        None => Status::Success,
    })
}

/// Leaves the solvers that must agree, with the author of the answers first: those that the command
/// line picks, or the reference, or all that are expected to pass. Returns whether the author is named.
fn keep_trusted(problem: &mut Problem, subject: &ProblemArgs) -> Result<bool> {
    let are_picked = subject.picks_solvers(problem);
    let mut named = HashSet::new();
    for solver in problem.solvers.iter().filter(|solver| subject.names(problem, solver)) {
        named.insert(solver.name.clone());
    }
    let is_reference = |solver: &Solver| Some(&solver.name) == problem.reference.as_ref();
    if !are_picked && problem.solvers.iter().any(is_reference) {
        problem.solvers.retain(is_reference);
    } else {
        problem
            .solvers
            .retain(|solver| named.contains(&solver.name) || !solver.expectation.allows_failure());
    }
    problem.solvers.sort_by_key(|solver| !is_reference(solver));
    let Some(author) = problem.solvers.first() else {
        bail!(
            "{}no solver is expected to pass; name the one to trust with -s",
            problem_prefix(&problem.name)
        )
    };
    Ok(named.contains(&author.name))
}

fn introduction(problem: &Problem) -> Diagnostic {
    let mut text =
        format!("{}answers come from {}", problem_prefix(&problem.name), problem.solvers[0].name);
    if problem.solvers.len() > 1 {
        let others = listed(problem.solvers[1..].iter().map(|solver| &solver.name));
        text += &format!(", and are compared with {others}");
    }
    Diagnostic::info(text)
}

impl BlessArgs {
    /// The answer of a generated case follows from its reference.
    fn wants(&self, case: &Case) -> bool {
        case.recipe.is_none() && (self.overwrite || case.answer.is_none())
    }

    fn bless_problem(
        &self,
        batch: &Batch,
        problem: &Problem,
        is_author_named: bool,
        drafts: &Path,
    ) -> Result<Vec<Result<Effect>>> {
        let name = problem_prefix(&problem.name);
        ensure!(
            !problem.cases.iter().any(|case| batch.cache().holds(&case.input)),
            "{} is in an archive; unpack that first",
            shown(&problem.folder)
        );
        let prepared = batch.build(std::slice::from_ref(problem));
        let trusted = prepared.all_entrants()?;
        if let Some(fault) = prepared.checker_faults.get(&0) {
            bail!("{name}no answer is written, since {fault}");
        }
        ensure!(
            prepared.can_validate(0),
            "{name}no answer is written without the validator; `--no-validate` leaves it out"
        );
        let has_printed = self.check_trust(batch, trusted[0], is_author_named)?;

        let court = batch.quiet_court();
        let shared_answers = &if self.overwrite { shared_answers(problem) } else { HashSet::new() };
        let mut answered: Vec<&Case> = problem.all_cases().collect();
        answered.retain(|case| case.answer.is_some() && case.recipe.is_none());
        let bless_case = |judge: &mut Judge, index: usize, trusts_blank: bool| {
            let case = &problem.cases[index];
            batch.show_activity(&format!("{name}case {}", case.name));
            if let Some(cause) = prepared.rejection(0, case) {
                return Err(anyhow!("no answer for {name}case {}: {cause}", case.name));
            }
            let neighbour =
                answered.iter().find(|other| other.input.parent() == case.input.parent());
            let blessing = Blessing {
                trusted: &trusted,
                case,
                model: neighbour.or(answered.first()).copied(),
                shared_answers,
                trusts_blank,
            };
            let draft = drafts.join(index.to_string());
            let effect = blessing.perform(judge, &draft);
            batch.diagnostics.extend(judge.notes.drain(..));
            if !matches!(effect, Ok(Effect::Written { .. } | Effect::Replaced { .. })) {
                let _ = std::fs::remove_file(draft);
            }
            effect
        };
        // Fills the slots that are empty.
        let bless_all = |results: &[OnceLock<Result<Effect>>], trusts_blank: bool| {
            batch.pool.for_each(
                results.len(),
                || Judge::new(&court),
                |judge, index| {
                    results[index].get_or_init(|| bless_case(judge, index, trusts_blank));
                },
            );
        };

        let mut results: Vec<_> = problem.cases.iter().map(|_| OnceLock::new()).collect();
        bless_all(&results, has_printed);
        if results.iter().filter_map(OnceLock::get).flatten().any(Effect::has_printed) {
            for result in &mut results {
                if matches!(result.get(), Some(Ok(Effect::UntrustedBlank(_)))) {
                    result.take();
                }
            }
            bless_all(&results, true);
        }
        Ok(results.into_iter().filter_map(OnceLock::into_inner).collect())
    }

    /// Fails if the author fails a stored case and is not named, since only the user can say which
    /// of the two is right. Returns whether it has printed an answer that is not blank.
    fn check_trust(&self, batch: &Batch, author: BuiltSolver, is_named: bool) -> Result<bool> {
        let mut test = StoredCaseTest::new(batch, author)?;
        let thoroughness = if is_named { Thoroughness::Quick } else { Thoroughness::Full };
        if let Some(row) = test.first_failure(thoroughness) {
            let text = format!(
                "{}{} gets {} on case {}, which has an answer: {}",
                problem_prefix(&author.problem.name),
                row.solver,
                row.verdict,
                row.case,
                row.message
            );
            ensure!(is_named, "{text}; name it with -s to trust it all the same");
            if !self.overwrite {
                batch.note(&Diagnostic::warning(text));
            }
        }
        ensure!(!batch.host.cancel.is_requested(), "the run was stopped");
        Ok(test.has_printed)
    }

    fn describe(&self, effect: &Effect) -> String {
        let [wrote, replaced] =
            if self.dry_run { ["would write", "would replace"] } else { ["wrote", "replaced"] };
        match effect {
            Effect::Written { path, is_blank, .. } => format!(
                "{wrote} {}{}\n",
                shown(path),
                if *is_blank { ", which is empty" } else { "" }
            ),
            Effect::Replaced { path, message, detail, .. } => format!(
                "{replaced} {}: {message}\n{}",
                shown(path),
                failure::sections(detail, "stderr")
            ),
            Effect::Refused(cause) | Effect::UntrustedBlank(cause) => {
                format!("no answer for {cause}\n")
            }
            Effect::Unchanged { .. } => String::new(),
        }
    }

    fn last_words(&self, effects: &[Effect], is_complete: bool) -> String {
        let count = |test: fn(&Effect) -> bool| effects.iter().filter(|it| test(it)).count();
        let mut parts = vec![format!(
            "{} written",
            counted(count(|it| matches!(it, Effect::Written { .. })), "answer")
        )];
        let others = [
            (count(|it| matches!(it, Effect::Replaced { .. })), "replaced"),
            (count(|effect| matches!(effect, Effect::Unchanged { .. })), "unchanged"),
            (count(Effect::is_refusal), "refused"),
        ];
        parts.extend(
            others.iter().filter(|it| it.0 > 0).map(|(count, word)| format!("{count} {word}")),
        );
        let tail = match (self.dry_run, effects.is_empty() && is_complete && !self.overwrite) {
            (_, true) => "; `--overwrite` looks at the answers that are there",
            (true, _) => ", had this not been a dry run",
            _ => "",
        };
        format!("{}{tail}.\n", parts.join(", "))
    }
}
