//! `ojrun compare`: judges the variants of each problem, and ranks them by time or by score.

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::gate::Gate;
use super::options::RunOptions;
use super::terminal::Terminal;
use super::{keep, stages};
use crate::analysis::ranking::Ranking;
use crate::analysis::speed::Criteria;
use crate::analysis::{SolverSummary, Status, agreement, per_case, relative_score};
use crate::model::{
    CaseScore, Conclusion, Diagnostic, Finding, Objective, Problem, Ratio, Report, Series,
    TestResult, Verdict,
};
use crate::report::{ranking, scores, summary};
use crate::runner::{self, BuiltPrograms, BuiltSolver, RunContext, benchmark};
use crate::text::{did_you_mean, problem_prefix};

pub struct CompareOptions {
    /// The most time for timing one problem.
    pub budget: Duration,
    /// The fraction by which two times may differ and still count as the same.
    pub margin: f64,
    /// The name of the variant that ratios refer to.
    pub reference: Option<String>,
}

pub fn compare(mut options: RunOptions, timing: &CompareOptions) -> Result<Status> {
    ensure!(
        !options.request.is_debug,
        "--debug builds are slow, so their timings are not compared"
    );
    let terminal = Terminal::new(&options.reports);
    let (mut problems, scope) = stages::discover(&options, &terminal)?;
    let destinations = stages::check_destinations(&options, &problems, &terminal)?;
    let criteria = criteria(&problems, timing)?;
    let gate = Gate::load(&options, &problems, &scope)?;
    let (context, id) = stages::start(&options, &mut problems, &gate, &terminal)?;

    let programs = runner::build_all(&context, &problems);
    let prepared = runner::prepare(&context, problems, programs);
    keep::keep_cases(&options, &prepared.problems)?;
    // Without answers, the variants' outputs can only be compared with each other.
    let scratch = context.host.folder()?;
    let outputs = options.keep_outputs.clone().unwrap_or_else(|| scratch.path().into());
    if prepared.problems.iter().any(lacks_answers) {
        options.keep_outputs = Some(outputs.clone());
    }
    let mut report = stages::judge(&options, &context, &prepared, &id, &gate, &[]);

    let results = report.results.clone();
    for (problem, (_, results)) in prepared.problems.iter().zip(results.by_problem()) {
        if context.is_cancelled() {
            break;
        }
        let variants = Variants {
            context: &context,
            terminal: &terminal,
            problem,
            summaries: SolverSummary::all(&results).collect(),
            reference: timing.reference.as_deref().or(problem.reference.as_deref()),
            criteria,
        };
        let compared =
            agreement::disagreements(problem, &variants.summaries, &outputs).and_then(|findings| {
                variants.rank(&prepared.programs, timing.budget, findings, &mut report)
            });
        if let Err(error) = compared {
            context.add_error(&error);
            break;
        }
    }
    drop(scratch);
    stages::check_files(&context);
    Ok(stages::finish(&options, context, &prepared.problems, report, &destinations, &terminal))
}

/// The criteria for all the comparisons of this run. Fails if there is nothing to compare.
fn criteria(problems: &[Problem], timing: &CompareOptions) -> Result<Criteria> {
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
    if let Some(name) = timing.reference.as_deref()
        && !names.contains(&name)
    {
        bail!("--reference: there is no solver `{name}`{}", did_you_mean(name, names));
    }
    Ok(Criteria::new(pairs, timing.margin))
}

fn lacks_answers(problem: &Problem) -> bool {
    !problem.has_judge() && problem.cases.iter().any(|case| case.answer.is_none())
}

/// One problem's variants, once they have been judged.
struct Variants<'a> {
    context: &'a RunContext,
    terminal: &'a Terminal,
    problem: &'a Problem,
    /// The results of each of the problem's solvers.
    summaries: Vec<SolverSummary>,
    reference: Option<&'a str>,
    criteria: Criteria,
}

impl Variants<'_> {
    /// Ranks the variants, and adds their ratios and findings, after these, to the report.
    fn rank(
        &self,
        programs: &BuiltPrograms,
        budget: Duration,
        mut findings: Vec<Finding>,
        report: &mut Report,
    ) -> Result<()> {
        let mut series = Vec::new();
        match self.objective() {
            Some(objective) => report.findings.extend(self.rank_by_score(objective)),
            None => series = self.rank_by_time(programs, budget, &mut findings)?,
        }
        report.ratios.extend(self.ratios(&series));
        self.terminal.print(&summary::findings(&findings));
        report.findings.extend(findings);
        Ok(())
    }

    /// Whether a higher or a lower score is better, if the variants compete by score.
    fn objective(&self) -> Option<Objective> {
        if let Some(scoring) = &self.problem.scoring {
            return scoring.objective;
        }
        let mut results = self.summaries.iter().flat_map(|summary| summary.results.iter());
        let has_points =
            results.any(|result| result.verdict == Verdict::Partial && result.score.is_some());
        if !has_points || self.problem.cases.iter().any(|case| case.answer.is_some()) {
            return None;
        }
        let text = "the checker gives points, and higher is assumed to be better; set `--objective max` or `min`, which also makes those results AC";
        self.context
            .diagnostics
            .add(Diagnostic::warning(problem_prefix(&self.problem.name) + text));
        Some(Objective::Max)
    }

    /// Shows the table of scores, and returns the same in words.
    fn rank_by_score(&self, objective: Objective) -> Vec<Finding> {
        let Problem { name, cases, .. } = self.problem;
        let mut scored = Vec::from_iter(0..cases.len());
        scored.retain(|&index| cases[index].settings.score != Some(CaseScore::Nothing));
        let scores = relative_score::relative_scores(&self.summaries, &scored, objective);
        self.terminal.print(&scores::ranking(name, &scores, scored.len(), objective));
        relative_score::findings(name, &scores, scored.len())
    }

    /// Times the variants that passed every case, and shows their table.
    fn rank_by_time(
        &self,
        programs: &BuiltPrograms,
        budget: Duration,
        findings: &mut Vec<Finding>,
    ) -> Result<Vec<Series>> {
        let problem = self.problem;
        let mut passing = Vec::new();
        for (solver, summary) in problem.solvers.iter().zip(&self.summaries) {
            match summary.results.iter().find(|result| !result.verdict.is_clean()) {
                Some(failure) => findings.push(not_ranked(failure, "")),
                None => passing.extend(programs.solver(problem, solver)),
            }
        }
        if let [only] = passing[..] {
            let name = &only.solver.name;
            let text = format!("{name} has no other passing variant to be timed against");
            findings.push(Finding::new(&problem.name, name, text));
            return Ok(vec![Series { name: name.clone(), ..Series::default() }]);
        }
        if passing.is_empty() {
            return Ok(Vec::new());
        }

        let started = Instant::now();
        let series = benchmark::time(self.context, &passing, budget, |series| {
            self.ranking(series).is_none_or(|ranking| ranking.is_settled())
        })?;
        let elapsed = started.elapsed();
        for failure in series.iter().filter_map(|series| series.failure.as_ref()) {
            findings.push(
                not_ranked(failure, " while it was being timed")
                    .failing_if(failure.is_unexpected()),
            );
        }
        if let Some(ranking) = self.ranking(&series)
            && ranking.rounds() > 0
        {
            let sizes = Vec::from_iter(
                self.summaries[0].results.iter().map(|result| result.input_bytes.unwrap_or(0)),
            );
            self.terminal.live.print_unless_quiet(&ranking::table(
                &problem.name,
                &ranking,
                &sizes,
                elapsed,
            ));
            findings.extend(ranking.findings(problem, elapsed));
            for (&built, series) in passing.iter().zip(&series) {
                if !series.is_warm {
                    self.warn_of_start_up(built, series)?;
                }
            }
        }
        Ok(series)
    }

    fn ranking<'s>(&self, series: &'s [Series]) -> Option<Ranking<'s>> {
        Ranking::new(series, self.reference, self.criteria)
    }

    fn warn_of_start_up(&self, built: BuiltSolver, series: &Series) -> Result<()> {
        let start_up = benchmark::start_up_time(self.context, built)?;
        if let Some(fraction) =
            per_case::start_up_fraction(series, start_up, self.problem.cases.len())
        {
            self.context.diagnostics.add(Diagnostic::warning(format!(
                "{}start-up is about {:.0}% of the time of {}, measured with an empty input; larger cases would give a better comparison",
                problem_prefix(&self.problem.name),
                fraction * 100.0,
                series.name
            )));
        }
        Ok(())
    }

    /// A ratio for each variant but the reference.
    fn ratios(&self, series: &[Series]) -> Vec<Ratio> {
        let reference = self.ranking(series).map(|ranking| ranking.reference);
        let reference_name = match reference {
            Some(series) => &series.name,
            None => self.reference.unwrap_or(&self.problem.solvers[0].name),
        };
        let mut ratios = Vec::new();
        for summary in &self.summaries {
            let solver = &summary.first().solver;
            if solver == reference_name {
                continue;
            }
            let own = series.iter().find(|series| series.name == *solver);
            if let (Some(own), Some(reference)) = (own, reference) {
                ratios.push(self.criteria.ratio(&self.problem.name, own, reference));
                continue;
            }
            let fails =
                own.is_some() || summary.results.iter().any(|result| result.verdict.is_failure());
            ratios.push(Ratio {
                problem: self.problem.name.clone(),
                solver: solver.clone(),
                reference: reference_name.into(),
                estimate: None,
                conclusion: if fails { Conclusion::Fails } else { Conclusion::Unclear },
            });
        }
        ratios
    }
}

fn not_ranked(
    TestResult { problem, solver, case, verdict, .. }: &TestResult,
    when: &str,
) -> Finding {
    Finding::new(
        problem,
        solver,
        format!("{solver} is not ranked: it got {verdict} on case {case}{when}"),
    )
}
