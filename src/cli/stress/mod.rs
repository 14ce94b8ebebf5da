//! `ojrun stress`.

mod args;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::args::ProblemArgs;
use super::repeat;
use super::status::Status;
use super::workers::Workers;
use crate::commands::stress::messages as words;
use crate::commands::stress::save::Shelf;
use crate::commands::stress::{
    Counterexample, Harness, Reduction, ReferenceTest, Roles, Search, Tools, reduce, slowest,
};
use crate::discover::{Request, discover};
use crate::fs::{absolute, file_name, file_stem, shell_word, shown};
use crate::judge::Keeping;
use crate::model::{Case, Diagnostic, Diagnostics, Problem, Severity, StressPrograms, TestRun};
use crate::report::{Console, LiveOutput, show_diagnostic};
use crate::runner::{Batch, Event, Thoroughness};
use crate::text::listed;
use args::SearchArgs;

#[derive(Args, Debug)]
pub struct StressArgs {
    #[command(flatten)]
    pub subject: ProblemArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    workers: Workers,
}

pub fn stress(StressArgs { subject, search: args, workers }: StressArgs) -> Result<Status> {
    let (console, seeds) = (Console::default(), args.seeds()?);
    let diagnostics = Diagnostics::new(show_diagnostic);
    let request = Request { stress_programs: Some(args.kit()?), ..subject.request()? };
    let Some((mut problem, kit)) = only_problem(&request, &diagnostics)? else {
        return Ok(Status::Incomplete);
    };
    let are_picked = subject.picks_solvers(&problem);
    let reference = args.cast(&mut problem, &kit, are_picked)?;
    let roles = Roles { problem: &problem, kit: &kit, reference };

    let (host, options) = workers.hire(subject.sandbox, usize::MAX, &diagnostics)?;
    let live = LiveOutput::new(&console, 0);
    let observe = |event: Event| live.observe(event);
    let mut batch =
        Batch::new(&host, std::slice::from_ref(&problem), options, &observe, &diagnostics)?;
    batch.makes_answers = reference.is_some();
    batch.note(&Diagnostic::info(introduction(roles)));
    let status = Tools::build(&batch, roles).and_then(|tools| {
        let court = batch.court(Keeping::default(), true);
        let harness = Harness::new(&batch, &tools, &court)?;
        let mut reference_test = ReferenceTest::new(&harness, args.names_reference())?;
        reference_test.ensure_passes_stored_cases(Thoroughness::Quick)?;
        let search = Search::new(&harness, seeds, args.effort(), args.wanted())?;
        StressRun {
            args: &args,
            subject: &subject,
            request: &request,
            search: &search,
            live: &live,
        }
        .run(reference_test)
    });
    match host.cancel.signal() {
        Some(signal) => Ok(Status::Interrupted { signal }),
        None if diagnostics.count(Severity::Error) > 0 => status.map(|_| Status::Incomplete),
        None => status,
    }
}

/// `None` where the reason has been given.
fn only_problem(
    request: &Request,
    diagnostics: &Diagnostics,
) -> Result<Option<(Problem, StressPrograms)>> {
    let mut found = discover(request)?;
    if let [first, _, ..] = &found.problems[..] {
        let names = listed(found.problems.iter().map(|it| &it.name));
        bail!(
            "there are several problems: {names}; choose one, as in `--problem {}`",
            shell_word(&first.name)
        );
    }
    found
        .diagnostics
        .iter()
        .filter(|it| it.severity != Severity::Skipped)
        .for_each(|note| diagnostics.add(note.clone()));
    ensure!(
        !found.problems.is_empty() || diagnostics.count(Severity::Error) > 0,
        "there is no solver to try; name one with -s"
    );
    Ok(found
        .problems
        .pop()
        .and_then(|mut problem| problem.stress_programs.take().map(|kit| (problem, kit))))
}

fn introduction(Roles { problem, kit, reference }: Roles) -> String {
    let solvers = listed(problem.solvers.iter().map(|it| &it.name));
    let against = reference.map(|it| format!(" against {}", it.name)).unwrap_or_default();
    format!(
        "trying {solvers}{against}, on inputs from {}",
        kit.generator.path().map(file_name).unwrap_or_default()
    )
}

struct StressRun<'a> {
    args: &'a SearchArgs,
    subject: &'a ProblemArgs,
    request: &'a Request,
    search: &'a Search<'a>,
    live: &'a LiveOutput<'a>,
}

impl StressRun<'_> {
    fn run(&self, mut reference_test: ReferenceTest) -> Result<Status> {
        let (search, harness) = (self.search, self.search.harness);
        let found = if self.args.slowest { slowest(search)? } else { search.run()? };
        let tally = search.tally().clone();
        let Some(find) = found else {
            ensure!(tally.tries > 0, "the time was up before the first try; see --budget");
            ensure!(search.inputs_vary, "nothing failed, but the generator's inputs do not vary");
            if !harness.is_stopped() {
                reference_test.ensure_passes_stored_cases(Thoroughness::Short)?;
            }
            harness.batch.ensure_files_are_unchanged()?;
            self.live.conclude(&words::nothing_found(&tally, search.effort.first_seed));
            return Ok(Status::Success);
        };
        reference_test.ensure_passes_stored_cases(Thoroughness::Full)?;
        self.live.conclude(&words::found(
            &find.record,
            &harness.command(search.seeds.arguments(find.seed)),
            &tally,
        ));
        let name =
            format!("{}-{}", if self.args.slowest { "slowest" } else { "stress" }, find.seed);
        let small = self.shrunk(&find);
        let has_failed = self.keep(
            &name,
            small.as_deref().unwrap_or(&find.input),
            Some(find.solver),
            &reference_test,
        )?;
        if small.is_some() && harness.roles.kit.validators.is_empty() {
            self.keep(&format!("{name}-original"), &find.input, None, &reference_test)?;
            let text = "the shrunk input is not validated, as there is no validator; check it against the statement";
            harness.batch.note(&Diagnostic::warning(text));
        }
        Ok(if has_failed || find.record.verdict.is_failure() {
            Status::Failure
        } else {
            Status::Success
        })
    }

    fn shrunk(&self, find: &Counterexample) -> Option<Vec<u8>> {
        let is_wanted = !self.args.slowest && !self.args.no_shrink;
        let reduction = is_wanted.then(|| reduce(self.search, find, self.args.shrink_budget))?;
        self.live.conclude(&words::reduction(&find.input, &reduction));
        let Reduction::Done { input, .. } = reduction else { return None };
        Some(input).filter(|it| *it != find.input)
    }

    /// Saves an input with its answer. Given a solver, it returns whether that fails on it, and shows how.
    fn keep(
        &self,
        name: &str,
        input: &[u8],
        solver: Option<usize>,
        reference_test: &ReferenceTest,
    ) -> Result<bool> {
        let harness = self.search.harness;
        let (problem, mut seat) = (harness.roles.problem, harness.seat(0));
        seat.put(input)?;
        // An input that took long to find is worth keeping without an answer too.
        let solved =
            seat.solve(harness.allowance()).and_then(|_| seat.check_reference(harness.allowance()));
        let answer = if solved.is_ok() { seat.answer()? } else { None };
        if answer.as_ref().is_some_and(|answer| answer.trim_ascii().is_empty()) {
            ensure!(
                reference_test.ever_prints(self.search, &mut seat),
                "nothing is saved, since the reference never printed anything; \
                 if it writes to a file, see --output-file"
            );
            // That test may have left another input and answer.
            seat.put(input)?;
            seat.solve(harness.allowance())?;
        }
        harness.batch.ensure_files_are_unchanged().context("the case is not saved")?;
        let shelf =
            Shelf::new(problem, self.args.save.clone(), |it| !harness.batch.cache().holds(it));
        let (files, is_new) = shelf.save(name, input, answer.as_deref())?;
        let case =
            Case { name: file_stem(&files[0]), input: absolute(&files[0])?, ..Case::default() };
        let mut has_failed = false;
        if let Some(solver) = solver.filter(|_| solved.is_ok()) {
            let mut row = seat.judge(solver, harness.allowance(), true)?;
            let job = TestRun { problem, solver: &problem.solvers[solver], case: &case };
            row.detail
                .iter_mut()
                .for_each(|it| it.repeat = Some(repeat::command(self.subject, job)));
            (row.case, row.expected, has_failed) =
                (case.name.clone(), Default::default(), row.verdict.is_failure());
            has_failed.then(|| self.live.conclude(&words::case(&row, input)));
        }
        self.live.conclude(&words::saved(
            &Vec::from_iter(files.iter().map(|it| shown(it))).join(" and "),
            is_new,
        ));
        if let Err(error) = solved {
            let cause = if harness.is_stopped() {
                "`ojrun bless` writes it".into()
            } else {
                format!("{error:#}")
            };
            harness.batch.note(&Diagnostic::warning(format!(
                "{} has no answer: {cause}",
                shown(&case.input)
            )));
        } else if self.args.save.is_none() && !self.is_found(&case.input) {
            let text = "a run will not find that case, as the problem's settings list its cases";
            harness.batch.note(&Diagnostic::warning(text));
        }
        Ok(has_failed)
    }

    fn is_found(&self, input: &Path) -> bool {
        discover(self.request).is_ok_and(|found| {
            found.problems.iter().flat_map(Problem::case_files).any(|it| it == input)
        })
    }
}
