//! The flags of `ojrun stress`, and the roles that follow from them.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, value_parser};

use crate::commands::stress::{Effort, Seeds, parse_sizes};
use crate::discover::NamedStressPrograms;
use crate::fs::{absolute, shell_path};
use crate::model::{Problem, Solver, StressPrograms, Trust, Verdict};
use crate::text::listed;
use crate::units::parse_duration;

const USUAL_BUDGET: Duration = Duration::from_secs(30);
const FAILURES: [Verdict; 5] = [
    Verdict::WrongAnswer,
    Verdict::RuntimeError,
    Verdict::TimeLimit,
    Verdict::MemoryLimit,
    Verdict::OutputLimit,
];

#[derive(Args, Debug)]
#[command(next_help_heading = "Search")]
pub struct SearchArgs {
    /// The solver that says what is right [default: the problem's, or one called brute]
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// Prints an input for the seed that is its first argument [default: the one called gen]
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// Reads an input, and exits 0 if it is valid [default: the problem's]
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    /// The generator's arguments, with {seed} and {size}, as in '--n {size} --seed {seed}'
    #[arg(long, value_name = "TEMPLATE", allow_hyphen_values = true)]
    arguments: Option<String>,
    /// What {size} grows through [default: 1..100]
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
    pub slowest: bool,
    /// Leave a failing input as it is
    #[arg(long)]
    pub no_shrink: bool,
    /// The most time to spend on shrinking
    #[arg(long, value_name = "T", value_parser = parse_duration, default_value = "60s")]
    pub shrink_budget: Duration,
    /// Where the input and its answer go [default: among the problem's cases]
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
}

fn parse_failure(text: &str) -> Result<Verdict, String> {
    Some(text.parse()?)
        .filter(|it| FAILURES.contains(it))
        .ok_or(format!("expected one of {}", listed(FAILURES.map(Verdict::code))))
}

impl SearchArgs {
    pub fn kit(&self) -> Result<NamedStressPrograms> {
        let whole = |path: &Option<PathBuf>| path.as_deref().map(absolute).transpose();
        Ok(NamedStressPrograms {
            generator: whole(&self.generator)?,
            reference: whole(&self.reference)?,
            validator: whole(&self.validator)?,
        })
    }

    pub fn names_reference(&self) -> bool {
        self.reference.is_some()
    }

    pub fn wanted(&self) -> &[Verdict] {
        if self.find.is_empty() { &FAILURES } else { &self.find }
    }

    pub fn effort(&self) -> Effort {
        Effort {
            first_seed: self.seed,
            tries: self.tries,
            budget: self.budget.or(self.tries.is_none().then_some(USUAL_BUDGET)),
        }
    }

    pub fn seeds(&self) -> Result<Seeds> {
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

    /// Leaves the problem with the solvers to try, and returns the reference.
    pub fn cast<'a>(
        &self,
        problem: &mut Problem,
        kit: &'a StressPrograms,
        are_picked: bool,
    ) -> Result<Option<&'a Solver>> {
        let are_picked = are_picked || problem.solvers.len() == 1;
        let is_tried = |other: &Solver| {
            problem.solvers.iter().any(|it| it.program.path() == other.program.path())
        };
        let is_free =
            |(_, it): &&(Trust, Solver)| self.reference.is_some() || !are_picked || !is_tried(it);
        let reference = match Vec::from_iter(kit.references.iter().filter(is_free))[..] {
            [] => None,
            [(_, only)] if are_picked => Some(only),
            [(Trust::None, _), ..]
                if self.slowest || !self.wanted().contains(&Verdict::WrongAnswer) =>
            {
                None
            }
            ref all @ [(Trust::None, first), ..] => bail!(
                "cannot tell which of {} is right; name it, as in `--reference {}`, or call it brute",
                listed(all.iter().map(|it| &it.1.name)),
                first.program.path().map(shell_path).unwrap_or_default()
            ),
            [(_, best), ..] => Some(best),
        };
        if !are_picked {
            let is_reference = |it: &Solver| {
                reference.is_some_and(|other| other.program.path() == it.program.path())
            };
            problem.solvers.retain(|it| !is_reference(it) && !it.expectation.allows_failure());
            ensure!(
                !problem.solvers.is_empty(),
                "apart from the reference, no solver is expected to pass; name the one to try with -s"
            );
        }
        ensure!(
            !self.slowest || problem.solvers.len() == 1,
            "--slowest takes one solver; name it with -s"
        );
        ensure!(
            reference.is_some()
                || problem.has_judge()
                || self.slowest
                || !self.wanted().contains(&Verdict::WrongAnswer),
            "there is no other solver to say what is right; name one with --reference, \
             or search only for crashes with `--find RE,TLE,MLE`"
        );
        Ok(reference)
    }
}
