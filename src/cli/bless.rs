//! `ojrun bless`.

use std::collections::HashSet;
use std::sync::OnceLock;

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::args::Subject;
use super::status::Status;
use super::workers::Workers;
use crate::batch::{Batch, Entrant, Event};
use crate::bless::{Blessing, Effect, shared_answers};
use crate::discover::discover;
use crate::judge::Judge;
use crate::model::{Case, Diagnostic, Diagnostics, Problem};
use crate::report::{Console, Live, failure, show_diagnostic};
use crate::text::{about, counted, listed, shown};

#[derive(Args, Debug)]
pub struct BlessArgs {
    #[command(flatten)]
    pub subject: Subject,
    /// Also replace the answers that differ, and show how
    #[arg(long, visible_alias = "force", help_heading = "Answers")]
    overwrite: bool,
    /// Say what would be written, and write nothing
    #[arg(long, help_heading = "Answers")]
    dry_run: bool,
    #[command(flatten)]
    workers: Workers,
}

pub fn bless(args: BlessArgs) -> Result<Status> {
    let console = Console::default();
    let found = discover(&args.subject.request()?)?;
    let diagnostics = Diagnostics::new(show_diagnostic);
    diagnostics.extend(found.notes);
    let mut problems = found.problems;
    ensure!(
        !problems.is_empty(),
        "there is nothing to bless; `ojrun list` shows what was found and what was ignored"
    );
    problems.retain_mut(|problem| {
        let has_work = problem.cases.iter().any(|it| args.wants(problem, it));
        has_work
            && keep_trusted(problem, args.subject.picks_solvers())
                .map(|note| diagnostics.add(note))
                .map_err(|it| diagnostics.add(Diagnostic::error(&it)))
                .is_ok()
    });

    let tasks = problems.iter().map(|it| it.cases.len() + it.solvers.len()).sum();
    let (host, options) = args.workers.hire(args.subject.sandbox, tasks, &diagnostics)?;
    let live = Live::new(&console, 0);
    let observe = |event: Event| live.observe(event);
    let batch = Batch::new(&host, &problems, options, &observe, &diagnostics)?;
    let mut effects = Vec::new();
    for problem in problems.iter().take_while(|_| !host.cancel.is_requested()) {
        for result in args.bless_problem(&batch, problem).unwrap_or_else(|error| vec![Err(error)]) {
            match result {
                Ok(effect) => effects.push(effect),
                Err(_) if host.cancel.is_requested() => {}
                Err(error) => batch.note(&Diagnostic::error(&error)),
            }
        }
    }
    drop(live);
    effects.iter().for_each(|it| console.print(&args.describe(it)));
    console.print(&args.last_words(&effects));
    Ok(match host.cancel.signal() {
        Some(signal) => Status::Interrupted { signal },
        None if !diagnostics.incomplete().is_empty() => Status::Incomplete,
        None if effects.iter().any(|it| matches!(it, Effect::Refused(_))) => Status::Failure,
        None => Status::Success,
    })
}

/// Leaves the reference, or else all that are expected to pass, which must then agree.
fn keep_trusted(problem: &mut Problem, are_picked: bool) -> Result<Diagnostic> {
    let reference =
        problem.reference.clone().filter(|name| problem.solvers.iter().any(|it| it.name == *name));
    problem.solvers.retain(|it| {
        are_picked
            || reference
                .as_ref()
                .map_or(!it.expectation.foresees_failure(), |name| it.name == *name)
    });
    problem.solvers.sort_by_key(|it| Some(&it.name) != reference.as_ref());
    let name = about(&problem.name);
    Ok(Diagnostic::info(match &problem.solvers[..] {
        [] => bail!("{name}no solver is expected to pass; name the one to trust with -s"),
        [only] => format!("{name}answers come from {}", only.name),
        [first, others @ ..] => format!(
            "{name}answers come from {}, and are held against {}",
            first.name,
            listed(others.iter().map(|it| &it.name))
        ),
    }))
}

impl BlessArgs {
    /// A dialogue has no answer, and that of a generated case follows from its reference.
    fn wants(&self, problem: &Problem, case: &Case) -> bool {
        problem.interactor.is_none()
            && case.recipe.is_none()
            && (self.overwrite || case.answer.is_none())
    }

    fn bless_problem(&self, batch: &Batch, problem: &Problem) -> Result<Vec<Result<Effect>>> {
        let cases: Vec<&Case> = problem.cases.iter().filter(|it| self.wants(problem, it)).collect();
        ensure!(
            !cases.iter().any(|it| batch.cache().holds(&it.input)),
            "{} is in an archive; unpack that first",
            shown(&problem.folder)
        );
        let prepared = batch.build(std::slice::from_ref(problem));
        let (trusted, court, drafts): (Vec<Entrant>, _, _) =
            (prepared.all_entrants()?, batch.quiet_court(), batch.host.folder()?);
        self.check_trust(batch, &trusted[0], &mut Judge::new(&court))?;
        let shared_answers = &if self.overwrite { shared_answers(problem) } else { HashSet::new() };
        let answered: Vec<&Case> =
            problem.cases.iter().filter(|it| it.answer.is_some() && it.recipe.is_none()).collect();
        let results: Vec<OnceLock<Result<Effect>>> =
            cases.iter().map(|_| OnceLock::new()).collect();
        batch.pool.for_each(
            cases.len(),
            || Judge::new(&court),
            |judge, at| {
                let (case, draft) = (cases[at], drafts.path().join(at.to_string()));
                batch.show_activity(&format!("{}case {}", about(&problem.name), case.name));
                let model = answered
                    .iter()
                    .find(|it| it.input.parent() == case.input.parent())
                    .or(answered.first())
                    .copied();
                let blessing = Blessing {
                    trusted: &trusted,
                    case,
                    model,
                    shared_answers,
                    is_dry_run: self.dry_run,
                };
                results[at].get_or_init(|| match prepared.rejection(0, case) {
                    Some(cause) => {
                        Err(anyhow::anyhow!("{}case {}: {cause}", about(&problem.name), case.name))
                    }
                    None => blessing.perform(judge, &draft),
                });
                judge.notes.drain(..).for_each(|note| batch.note(&note));
                let _ = std::fs::remove_file(draft);
            },
        );
        Ok(results.into_iter().filter_map(OnceLock::into_inner).collect())
    }

    /// Where a solver and the answers differ, only the user can say which is right.
    fn check_trust(&self, batch: &Batch, author: &Entrant, judge: &mut Judge) -> Result<()> {
        let Some(row) = author.wrong_on_small_case(judge) else { return Ok(()) };
        let text = format!(
            "{}{} gets WA on case {}, which has an answer",
            about(&author.problem.name),
            row.solver,
            row.case
        );
        ensure!(self.subject.picks_solvers(), "{text}; name it with -s to trust it all the same");
        if !self.overwrite {
            batch.note(&Diagnostic::warning(text));
        }
        Ok(())
    }

    fn describe(&self, effect: &Effect) -> String {
        let [wrote, replaced] =
            if self.dry_run { ["would write", "would replace"] } else { ["wrote", "replaced"] };
        match effect {
            Effect::Written { path, is_empty } => format!(
                "{wrote} {}{}\n",
                shown(path),
                if *is_empty { ", which is empty" } else { "" }
            ),
            Effect::Replaced { path, message, detail } => format!(
                "{replaced} {}: {message}\n{}",
                shown(path),
                failure::sections(detail, "stderr")
            ),
            Effect::Refused(cause) => format!("no answer for {cause}\n"),
            Effect::Unchanged => String::new(),
        }
    }

    fn last_words(&self, effects: &[Effect]) -> String {
        let count = |test: fn(&Effect) -> bool| effects.iter().filter(|it| test(it)).count();
        let mut parts = vec![format!(
            "{} written",
            counted(count(|it| matches!(it, Effect::Written { .. })), "answer")
        )];
        let others = [
            (count(|it| matches!(it, Effect::Replaced { .. })), "replaced"),
            (count(|it| matches!(it, Effect::Unchanged)), "unchanged"),
            (count(|it| matches!(it, Effect::Refused(_))), "refused"),
        ];
        parts.extend(
            others.iter().filter(|it| it.0 > 0).map(|(count, word)| format!("{count} {word}")),
        );
        let tail = match (self.dry_run, effects.is_empty() && !self.overwrite) {
            (_, true) => "; `--overwrite` looks at the answers that are there",
            (true, _) => ", had this not been a dry run",
            _ => "",
        };
        format!("{}{tail}.\n", parts.join(", "))
    }
}
