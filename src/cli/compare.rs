//! `ojrun compare`.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::args::{ProblemArgs, Running};
use super::outputs::OutputArgs;
use super::session::{Needs, Session};
use super::status::Status;
use crate::analysis::ranking::Ranking;
use crate::analysis::speed::Criteria;
use crate::analysis::{SolverSummary, agreement, relative_score, shape};
use crate::model::{
    CaseScore, Conclusion, Diagnostic, Finding, Objective, Problem, Ratio, Report, Series,
    TestResult, Verdict,
};
use crate::report::{LiveOutput, ranking, scores, summary};
use crate::runner::{Batch, BuiltSolver, Progress, Timings};
use crate::text::{did_you_mean, problem_prefix};
use crate::units::{parse_duration, parse_percent};

#[derive(Args, Debug)]
pub struct CompareArgs {
    #[command(flatten)]
    pub subject: ProblemArgs,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    timing: TimingArgs,
    #[command(flatten)]
    outputs: OutputArgs,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Timing")]
struct TimingArgs {
    /// The most time to spend timing each problem
    #[arg(long, value_name = "T", value_parser = parse_duration, default_value = "30s")]
    budget: Duration,
    /// The difference, in percent, up to which variants count as the same
    #[arg(long, value_name = "PCT", value_parser = parse_percent, default_value = "2")]
    margin: f64,
    /// The variant that ratios refer to [default: the first one named, or the problem's own]
    #[arg(long, value_name = "SOLVER")]
    reference: Option<String>,
}

/// One problem's variants, once they have been judged.
struct Contest<'a> {
    problem: &'a Problem,
    standings: Vec<SolverSummary>,
    /// Those that passed every case.
    entrants: Vec<BuiltSolver<'a>>,
    reference: Option<&'a str>,
}

pub fn compare(CompareArgs { subject, running, timing, outputs }: CompareArgs) -> Result<Status> {
    ensure!(!subject.debug, "--debug builds are slow, so their timings are not compared");
    let mut session = Session::open(
        &subject,
        &running,
        &outputs,
        Needs { whole_problems: true, ..Needs::default() },
    )?;
    let problems = &session.problems;
    let pairs: usize =
        problems.iter().map(|it| it.solvers.len() * (it.solvers.len() - 1) / 2).sum();
    if pairs == 0 {
        bail!(
            "there is only one variant; name another, or make one with `--with`, as in `--with -O3`"
        );
    }
    let names = || problems.iter().flat_map(|problem| &problem.solvers).map(|it| it.name.as_str());
    if let Some(name) = timing.reference.as_deref().filter(|name| !names().any(|it| it == *name)) {
        bail!("--reference: there is no solver `{name}`{}", did_you_mean(name, names()));
    }
    let criteria = Criteria::new(pairs, timing.margin);
    session.conduct(|session, batch, live, report| {
        let problems = &session.problems;
        let prepared = batch.build(problems);
        // Without answers, the outputs are all that the variants can be held against.
        let lacks_answers =
            |it: &Problem| !it.has_judge() && it.cases.iter().any(|case| case.answer.is_none());
        let scratch = batch.host.folder()?;
        let kept = running.keep_outputs.as_deref().unwrap_or(scratch.path());
        let Report { results, ratios, findings, .. } = report;
        *results = session.judge(
            batch,
            &prepared,
            problems.iter().any(lacks_answers).then_some(kept),
            &|_, _| None,
        );

        let mut variants = SolverSummary::all(results).zip(prepared.entrants());
        for problem in problems.iter().take_while(|_| !batch.host.cancel.is_requested()) {
            let (standings, entrants): (Vec<_>, Vec<_>) =
                variants.by_ref().take(problem.solvers.len()).unzip();
            let has_passed = |(entrant, standing): (_, &SolverSummary)| {
                standing.rows.iter().all(|it| it.verdict.is_clean()).then_some(entrant)?
            };
            let entrants = entrants.into_iter().zip(&standings).filter_map(has_passed).collect();
            let reference = timing.reference.as_deref().or(problem.reference.as_deref());
            let contest = Contest { problem, standings, entrants, reference };
            let mut found = agreement::disagreements(problem, &contest.standings, kept)?;
            let series = match contest.objective(batch) {
                Some(objective) => {
                    findings.extend(contest.rank_by_score(live, objective));
                    Vec::new()
                }
                None => contest.rank(batch, live, criteria, timing.budget, &mut found)?,
            };
            ratios.extend(contest.ratios(&series, criteria));
            live.conclude(&summary::findings(&found));
            findings.extend(found);
        }
        Ok(())
    })
}

impl Contest<'_> {
    /// Which way is better, where the variants compete for a score and not for speed.
    fn objective(&self, batch: &Batch) -> Option<Objective> {
        if let Some(scoring) = &self.problem.scoring {
            return scoring.objective;
        }
        let mut rows = self.standings.iter().flat_map(|it| it.rows.iter());
        let lacks_answers = self.problem.cases.iter().all(|case| case.answer.is_none());
        (lacks_answers && rows.any(|row| row.verdict == Verdict::Partial && row.score.is_some())).then(|| {
            let text = "the checker gives points, and more are taken to be better; `--objective max` or `min` settles that, and makes those rows AC";
            batch.note(&Diagnostic::warning(problem_prefix(&self.problem.name) + text));
            Objective::Max
        })
    }

    /// Shows the table, and returns the same in words.
    fn rank_by_score(&self, live: &LiveOutput, objective: Objective) -> Vec<Finding> {
        let counts =
            |&at: &usize| self.problem.cases[at].settings.score != Some(CaseScore::Nothing);
        let cases: Vec<usize> = (0..self.problem.cases.len()).filter(counts).collect();
        let relative_scores = relative_score::relative_scores(&self.standings, &cases, objective);
        live.conclude(&scores::ranking(
            &self.problem.name,
            &relative_scores,
            cases.len(),
            objective,
        ));
        relative_score::findings(&self.problem.name, &relative_scores, cases.len())
    }

    /// Times the entrants, shows their table, and adds what there is to say of them.
    fn rank(
        &self,
        batch: &Batch,
        live: &LiveOutput,
        criteria: Criteria,
        budget: Duration,
        found: &mut Vec<Finding>,
    ) -> Result<Vec<Series>> {
        let (problem, cases) = (&self.problem.name, Vec::from_iter(self.problem.cases.iter()));
        let not_ranked = |row: &TestResult, when: &str| {
            let text = format!(
                "{} is not ranked: it got {} on case {}{when}",
                row.solver, row.verdict, row.case
            );
            Finding::new(problem, &row.solver, text)
        };
        let first_faults = self
            .standings
            .iter()
            .filter_map(|it| it.rows.iter().find(|row| !row.verdict.is_clean()));
        found.extend(first_faults.map(|row| not_ranked(row, "")));
        if let [] | [_] = self.entrants[..] {
            let only = self
                .entrants
                .iter()
                .map(|it| Series { name: it.solver.name.clone(), ..Series::default() });
            found.extend(only.clone().map(|it| {
                Finding::new(
                    problem,
                    &it.name,
                    format!("{} has no other passing variant to be timed against", it.name),
                )
            }));
            return Ok(only.collect());
        }

        let progress = |series: &[Series]| match Ranking::new(series, self.reference, criteria) {
            Some(ranking) if !ranking.is_settled() => Progress::Open,
            _ => Progress::Settled,
        };
        let Timings { series, elapsed } = batch.time(&self.entrants, &cases, budget, progress)?;
        let failures = series.iter().filter_map(|it| it.failure.as_ref());
        found.extend(failures.map(|row| {
            not_ranked(row, " while it was being timed").failing_if(row.is_unexpected())
        }));
        let Some(ranking) =
            Ranking::new(&series, self.reference, criteria).filter(|it| it.rounds() > 0)
        else {
            return Ok(series);
        };
        let sizes: Vec<u64> =
            self.standings[0].rows.iter().map(|row| row.input_bytes.unwrap_or(0)).collect();
        live.show(&ranking::table(problem, &ranking, &sizes, elapsed));
        found.extend(ranking.findings(self.problem, elapsed));

        for (&entrant, series) in self.entrants.iter().zip(&series) {
            if let Some(share) =
                shape::start_up_share(series, batch.start_up_time(entrant)?, cases.len())
            {
                let (name, percent) = (&series.name, share * 100.0);
                let text = format!(
                    "{}start-up is about {percent:.0}% of the time of {name}, to judge by an empty input; larger cases would say more",
                    problem_prefix(problem)
                );
                batch.note(&Diagnostic::warning(text));
            }
        }
        Ok(series)
    }

    /// A row for each variant but the reference.
    fn ratios(&self, series: &[Series], criteria: Criteria) -> Vec<Ratio> {
        let reference = Ranking::new(series, self.reference, criteria).map(|it| it.reference);
        let reference_name = reference
            .map(|it| it.name.as_str())
            .or(self.reference)
            .unwrap_or(&self.problem.solvers[0].name);
        let ratio = |standing: &SolverSummary| {
            let solver = standing.first().solver.clone();
            if let Some((own, reference)) =
                series.iter().find(|it| it.name == solver).zip(reference)
            {
                return criteria.ratio(&self.problem.name, own, reference);
            }
            let fails = standing.rows.iter().any(|row| row.verdict.is_failure())
                || series.iter().any(|it| it.name == solver);
            let conclusion = if fails { Conclusion::Fails } else { Conclusion::Unclear };
            Ratio {
                problem: self.problem.name.clone(),
                solver,
                reference: reference_name.into(),
                estimate: None,
                conclusion,
            }
        };
        self.standings.iter().filter(|it| it.first().solver != reference_name).map(ratio).collect()
    }
}
