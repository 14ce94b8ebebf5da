//! `ojrun compare`: judges the variants of each problem, and ranks them by time or by score.

mod by_score;
mod by_time;
mod sweep;

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::gate::Gate;
use super::options::RunOptions;
use super::terminal::Terminal;
use super::{keep, stages};
use crate::analysis::paired_scores::ScoreCriteria;
use crate::analysis::speed::Criteria;
use crate::analysis::{SolverSummary, Status, agreement};
use crate::discover::takes_flags;
use crate::model::{Diagnostic, Metric, Problem, Program, Report, Results};
use crate::report::summary;
use crate::runner::{self, BuiltPrograms, RunContext};
use crate::text::{did_you_mean, problem_prefix};
use by_time::Variants;

pub struct CompareOptions {
    /// The most time for timing one problem.
    pub budget: Option<Duration>,
    /// The fraction by which two variants may differ and still count as the same.
    pub margin: Option<f64>,
    /// The name of the variant that ratios refer to.
    pub reference: Option<String>,
    /// Whether a variant that cannot get the best score is dropped before it has run every case.
    pub is_sweep: bool,
}

pub fn compare(mut options: RunOptions, comparing: &CompareOptions) -> Result<Status> {
    ensure!(
        !options.request.is_debug,
        "--debug builds are slow, so their timings are not compared"
    );
    let terminal = Terminal::new(&options.reports);
    let (mut problems, scope) = stages::discover(&options, &terminal)?;
    let destinations = stages::check_destinations(&options, &problems, &terminal)?;
    let pairs = count_pairs(&problems, comparing)?;
    let gate = Gate::load(&options, &problems, &scope)?;
    let (context, id) = stages::start(&options, &mut problems, &gate, &terminal)?;

    let programs = runner::build_all(&context, &problems);
    let mut prepared = runner::prepare(&context, problems, programs);
    keep::keep_cases(&options, &prepared.problems)?;
    // Without answers, the variants' outputs can only be compared with each other.
    let scratch = context.host.folder()?;
    let outputs = options.keep_outputs.clone().unwrap_or_else(|| scratch.path().into());
    if prepared.problems.iter().any(lacks_answers) {
        options.keep_outputs = Some(outputs.clone());
    }
    if comparing.is_sweep {
        prepared.decided =
            sweep::run_all(&options, &context, &prepared, comparing.margin, &terminal);
    }
    let mut report = stages::judge(&options, &context, &prepared, &id, &gate, &[]);

    let programs = &prepared.programs;
    let ranker = Ranker {
        context: &context,
        terminal: &terminal,
        programs,
        comparing,
        pairs,
        outputs: &outputs,
        names_problems: prepared.problems.len() > 1,
    };
    let results = report.results.clone();
    for (problem, (_, results)) in prepared.problems.iter().zip(results.by_problem()) {
        if context.is_cancelled() {
            break;
        }
        if let Err(error) = ranker.rank(problem, &results, &mut report) {
            context.add_error(&error);
            break;
        }
    }
    drop(scratch);
    terminal.live.print_unless_quiet("\n");
    stages::check_files(&context);
    Ok(stages::finish(&options, context, &prepared.problems, report, &destinations, &terminal))
}

/// What the ranking of each problem needs.
struct Ranker<'a> {
    context: &'a RunContext,
    terminal: &'a Terminal,
    programs: &'a BuiltPrograms,
    comparing: &'a CompareOptions,
    /// The number of pairs of variants in the whole run.
    pairs: usize,
    /// The folder with the outputs for the cases that have no answer.
    outputs: &'a Path,
    /// Whether the run has several problems, so that a finding must say which it is about.
    names_problems: bool,
}

impl Ranker<'_> {
    /// Shows a problem's tables and findings, and adds its ratios and findings to the report.
    fn rank(&self, problem: &Problem, results: &Results, report: &mut Report) -> Result<()> {
        let Self { context, terminal, comparing, pairs, .. } = *self;
        let summaries = &Vec::from_iter(SolverSummary::all(results));
        let reference = comparing.reference.as_deref().or(problem.reference.as_deref());
        context.diagnostics.extend(warn_of_same_programs(problem, self.programs));
        let mut findings = agreement::disagreements(problem, summaries, reference, self.outputs)?;
        if let Some(objective) = by_score::objective(context, problem, summaries) {
            if context.meter.profiles() || context.meter.metric() != Metric::Cpu {
                let text =
                    "the variants are ranked by score, so --metric and --profile have no effect";
                context.diagnostics.add(Diagnostic::warning(problem_prefix(&problem.name) + text));
            }
            let criteria = ScoreCriteria::new(pairs, comparing.margin);
            let ranking = by_score::ranking(problem, summaries, objective);
            findings.extend(by_score::present(
                problem, &ranking, reference, criteria, terminal, report,
            ));
        } else {
            let metric = context.meter.metric();
            let criteria = Criteria::new(pairs, metric, comparing.margin);
            let disagreeing = findings.iter().map(|finding| finding.solver.clone()).collect();
            let variants = Variants {
                context,
                terminal,
                problem,
                summaries,
                disagreeing,
                reference,
                criteria,
            };
            let budget = comparing.budget.unwrap_or(default_budget(metric));
            findings.extend(variants.rank(self.programs, budget, report)?);
        }
        terminal.print(&summary::findings(&findings, self.names_problems));
        report.findings.extend(findings);
        Ok(())
    }
}

/// A warning if two variants of a source differ only in flags that have not changed the program.
fn warn_of_same_programs(problem: &Problem, programs: &BuiltPrograms) -> Option<Diagnostic> {
    let mut seen = HashMap::new();
    for solver in problem.solvers.iter().filter(|solver| takes_flags(&solver.program)) {
        let (Program::Source(source), Ok(built)) = (&solver.program, programs.get(&solver.program))
        else {
            continue;
        };
        let key = (&source.entry, &solver.env, built.contents());
        if let Some((other, flags)) = seen.insert(key, (&solver.name, &source.language.flags))
            && *flags != source.language.flags
        {
            return Some(Diagnostic::warning(format!(
                "{}{other} and {} are the same program, so their flags make no difference; \
                 a `#define` in the source overrides `-D`",
                problem_prefix(&problem.name),
                solver.name
            )));
        }
    }
    None
}

/// Counting is far slower than running, but needs few rounds.
fn default_budget(metric: Metric) -> Duration {
    Duration::from_secs(if metric == Metric::Instructions { 600 } else { 30 })
}

/// The number of pairs of variants in the run. Fails if there is nothing to compare.
fn count_pairs(problems: &[Problem], comparing: &CompareOptions) -> Result<usize> {
    let mut pairs = 0;
    let mut names = Vec::new();
    for problem in problems {
        pairs += problem.solvers.len() * (problem.solvers.len() - 1) / 2;
        names.extend(problem.solvers.iter().map(|solver| solver.name.as_str()));
    }
    ensure!(
        pairs > 0,
        "there is only one variant; name another, or make one with `--with`, as in `--with -O3`"
    );
    if let Some(name) = comparing.reference.as_deref()
        && !names.contains(&name)
    {
        bail!("--reference: there is no solver `{name}`{}", did_you_mean(name, names));
    }
    Ok(pairs)
}

fn lacks_answers(problem: &Problem) -> bool {
    !problem.has_judge() && problem.cases.iter().any(|case| case.answer.is_none())
}
