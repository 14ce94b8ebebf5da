//! The flags of `ojrun stress`.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{ArgMatches, Args, value_parser};

use super::args::{ProblemArgs, WorkerArgs};
use crate::commands::stress::{Seeds, StressOptions, parse_sizes};
use crate::discover::{NamedStressPrograms, Request};
use crate::fs::absolute;
use crate::model::Verdict;
use crate::model::WarmRuns;
use crate::runner::WorkerOptions;
use crate::text::listed;
use crate::units::parse_duration;

const DEFAULT_BUDGET: Duration = Duration::from_secs(30);
const FAILURES: [Verdict; 5] = [
    Verdict::WrongAnswer,
    Verdict::RuntimeError,
    Verdict::TimeLimit,
    Verdict::MemoryLimit,
    Verdict::OutputLimit,
];

#[derive(Args, Debug)]
pub struct StressArgs {
    #[command(flatten)]
    problems: ProblemArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    workers: WorkerArgs,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Search")]
struct SearchArgs {
    /// The solver that makes the answers [default: the problem's, or one called brute]
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// The program that prints an input, given a seed [default: the one called gen]
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// The program that reads an input, and exits 0 if it is valid [default: the problem's]
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    /// The generator's arguments, with {seed} and {size}, as in '--n {size} --seed {seed}'
    #[arg(long, value_name = "TEMPLATE", allow_hyphen_values = true)]
    arguments: Option<String>,
    /// The range of {size} [default: 1..100]
    #[arg(long, value_name = "RANGE", value_parser = parse_sizes)]
    sizes: Option<RangeInclusive<u64>>,
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(..1 << 63))]
    seed: u64,
    /// Try this many seeds
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    tries: Option<u64>,
    /// Search for this long [default: 30s, or with --tries as long as those take]
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    budget: Option<Duration>,
    /// The verdicts to search for [default: WA,RE,TLE,MLE,OLE]
    #[arg(long, value_name = "VERDICTS", value_delimiter = ',', value_parser = parse_failure)]
    find: Vec<Verdict>,
    /// Search for the input that takes longest, at the largest size
    #[arg(long)]
    slowest: bool,
    /// Leave a failing input as it is
    #[arg(long)]
    no_shrink: bool,
    /// The most time to spend on shrinking
    #[arg(long, value_name = "T", value_parser = parse_duration, default_value = "60s")]
    shrink_budget: Duration,
    /// The folder to save the input and its answer in [default: among the problem's cases]
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
}

fn parse_failure(text: &str) -> Result<Verdict, String> {
    let verdict = text.parse()?;
    if !FAILURES.contains(&verdict) {
        return Err(format!("expected one of {}", listed(FAILURES.map(Verdict::code))));
    }
    Ok(verdict)
}

impl StressArgs {
    pub fn options(self, matches: &ArgMatches) -> Result<StressOptions> {
        let Self { problems, search, workers } = self;
        let seeds = search.seeds()?;
        let absolute = |path: &Option<PathBuf>| path.as_deref().map(absolute).transpose();
        let named = NamedStressPrograms {
            generator: absolute(&search.generator)?,
            reference: absolute(&search.reference)?,
            validator: absolute(&search.validator)?,
        };
        let budget = match (search.budget, search.tries) {
            (None, None) => Some(DEFAULT_BUDGET),
            (budget, _) => budget,
        };
        // The slowest input is reported with its time.
        let warm =
            workers.warm_runs(if search.slowest { WarmRuns::Functions } else { WarmRuns::Solvers });
        Ok(StressOptions {
            request: Request { stress_programs: Some(named), ..problems.request(matches)? },
            rule_flags: problems.rule_flags(),
            workers: WorkerOptions { warm, ..workers.options(problems.sandbox) },
            seeds,
            first_seed: search.seed,
            tries: search.tries,
            budget,
            wanted: if search.find.is_empty() { FAILURES.into() } else { search.find },
            slowest: search.slowest,
            shrink_budget: if search.slowest || search.no_shrink {
                None
            } else {
                Some(search.shrink_budget)
            },
            save: search.save,
        })
    }
}

impl SearchArgs {
    fn seeds(&self) -> Result<Seeds> {
        let template = shlex::split(self.arguments.as_deref().unwrap_or(""))
            .context("a quote is not closed in --arguments")?;
        let has_other_braces =
            |word: &String| word.replace("{seed}", "").replace("{size}", "").contains('{');
        ensure!(
            !template.iter().any(has_other_braces),
            "--arguments knows only {{seed}} and {{size}}"
        );
        let sizes = self.sizes.clone().unwrap_or(1..=100);
        let seeds =
            Seeds::new(template, if self.slowest { *sizes.end()..=*sizes.end() } else { sizes });
        ensure!(
            self.sizes.is_none() || seeds.has_size(),
            "--sizes needs a template with {{size}}, as in --arguments '{{seed}} {{size}}'"
        );
        Ok(seeds)
    }
}
