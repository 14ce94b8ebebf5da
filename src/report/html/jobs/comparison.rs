//! `ojrun compare`: which solver is best, by how much, and how sure is that?

use super::{run, scores};
use crate::analysis::speed::show_cost;
use crate::model::{Conclusion, Metric, Report};
use crate::report::html::block::{Block, Colour, Role, Table};
use crate::report::html::cell::Cell;
use crate::report::html::link::Link;
use crate::report::html::problem::ProblemReport;
use crate::report::html::ratios::{self, RatioBars};
use crate::report::html::tone::Tone;
use crate::report::html::{findings, sizes, solvers};
use crate::stats::Estimate;
use crate::text::counted;
use crate::units::show_size;

/// One solver's place in a ranking by time or instructions.
struct Entry<'a> {
    solver: &'a str,
    is_reference: bool,
    is_ranked: bool,
    /// The ratio to the reference.
    estimate: Option<Estimate>,
}

/// The ranked solvers, the fastest first, and then the others.
fn entries<'a>(problem: &'a ProblemReport) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    let reference = problem.ratios.first().map(|ratio| &ratio.reference);
    for summary in &problem.solvers {
        let solver = &summary.first().solver;
        let ratio = problem.ratios.iter().find(|ratio| ratio.solver == *solver);
        let is_reference = reference == Some(solver);
        let estimate = match ratio {
            _ if is_reference => Some(Estimate { median: 1.0, bounds: None }),
            Some(ratio) => ratio.estimate,
            None => None,
        };
        let passes = summary.results.iter().all(|result| result.verdict.is_clean())
            && ratio.is_none_or(|ratio| ratio.conclusion != Conclusion::Fails);
        entries.push(Entry {
            solver,
            is_reference,
            is_ranked: passes && estimate.is_some(),
            estimate,
        });
    }
    let median = |entry: &Entry| entry.estimate.map_or(f64::INFINITY, |estimate| estimate.median);
    entries.sort_by(|one, other| {
        other.is_ranked.cmp(&one.is_ranked).then(median(one).total_cmp(&median(other)))
    });
    entries
}

fn metric(problem: &ProblemReport) -> Metric {
    problem.ratios.first().map_or(Metric::Cpu, |ratio| ratio.metric)
}

pub fn answer(report: &Report, problems: &[ProblemReport]) -> String {
    match problems {
        [only] => winner(only).unwrap_or_else(|| run::conclusion(report)),
        all => {
            let clear = all.iter().filter(|problem| has_clear_winner(problem)).count();
            format!("One solver is ahead in {clear} of {}.", counted(all.len(), "problem"))
        }
    }
}

/// Whether one solver has the best score, or is surely faster than the next.
fn has_clear_winner(problem: &ProblemReport) -> bool {
    if metric(problem) == Metric::Score {
        return problem.score_ranking().is_some_and(|ranking| scores::best(&ranking).len() == 1);
    }
    let second = entries(problem).into_iter().filter(|entry| entry.is_ranked).nth(1);
    let timing = second.and_then(|second| problem.timing(second.solver));
    timing.is_some_and(|timing| timing.against_previous == Some(Conclusion::Slower))
}

/// The winner in a sentence that claims no more than the timing has shown.
fn winner(problem: &ProblemReport) -> Option<String> {
    if metric(problem) == Metric::Score {
        return scores::answer(problem);
    }
    let entries = entries(problem);
    let mut ranked = entries.iter().filter(|entry| entry.is_ranked);
    let best = ranked.next()?;
    let first = best.solver;
    let Some(next) = ranked.next() else {
        return Some(format!("Only {first} is ranked."));
    };
    let second = next.solver;
    let lead = match next.estimate?.median / best.estimate?.median {
        ratio @ 1.5.. => format!("{ratio:.1} times as much"),
        ratio => format!("{:.1}% more", (ratio - 1.0) * 100.0),
    };
    let is_count = metric(problem) == Metric::Instructions;
    Some(match problem.timing(second).and_then(|timing| timing.against_previous) {
        Some(Conclusion::Slower) if is_count => {
            format!("{first} does the least work in instructions; {second} does {lead}.")
        }
        Some(Conclusion::Slower) => {
            format!("{first} is the fastest; {second} takes {lead} CPU time.")
        }
        Some(Conclusion::Same) => format!("{first} and {second} are the same."),
        Some(_) => format!("It is unclear whether {first} or {second} is faster."),
        None => format!("{first} has the lowest ratio."),
    })
}

/// A row for each problem with its winner. Those with a failure come first.
pub fn overview(problems: &[ProblemReport]) -> Option<Block> {
    let mut table = Table::new(
        "Problems",
        [
            ("problem", Role::Name),
            ("result", Role::Result),
            ("best", Role::Text),
            ("solvers", Role::Number),
        ],
    );
    let mut rows = Vec::new();
    for problem in problems {
        let (_, result) = solvers::worst_first(problem).swap_remove(0);
        rows.push((problem, result));
    }
    rows.sort_by_key(|(_, result)| result.tone);
    for (problem, result) in rows {
        table.row([
            Cell::link(problem.title, Link::to_problem(problem.name)),
            if result.tone == Tone::Good {
                Cell::EMPTY
            } else {
                Cell::Badges { badges: vec![result] }
            },
            Cell::optional(winner(problem)),
            Cell::text(problem.solvers.len()),
        ]);
    }
    table.finish("")
}

pub fn blocks(problem: &ProblemReport) -> Vec<Option<Block>> {
    let mut blocks = Vec::new();
    let mut notes = problem.findings.clone();
    if let Some(by_score) = problem.score_ranking() {
        // The table says the same.
        let places = by_score.places(problem.name);
        notes.retain(|finding| !places.contains(finding));
        blocks.extend([scores::ranking(problem), findings::of_problem("Findings", notes)]);
        blocks.extend([run::grid(problem), scores::by_group(problem)]);
    } else if metric(problem) == Metric::Score {
        blocks.extend([findings::of_problem("Findings", notes), scores::by_group(problem)]);
        blocks.extend([score_ratios(problem), run::grid(problem)]);
    } else {
        let grid = Block::Grid { title: "Solvers and cases".into(), colour: Colour::Time };
        blocks.extend([ranking(problem), findings::of_problem("Findings", notes)]);
        blocks.extend([chart(problem), Some(grid)]);
    }
    blocks.extend([run::shortfalls(problem), run::first_failure(problem), solvers::table(problem)]);
    blocks
}

fn ranking(problem: &ProblemReport) -> Option<Block> {
    let metric = metric(problem);
    let mut table = Table::new(
        "Ranking",
        [
            ("rank", Role::Rank),
            ("solver", Role::Name),
            ("ratio", Role::Result),
            ("", Role::Bar),
            ("bounds", Role::Text),
            (metric.noun(), Role::Number),
            ("memory", Role::Number),
            ("growth", Role::Number),
            ("failures", Role::Text),
        ],
    );
    let entries = entries(problem);
    let bars = RatioBars::new(entries.iter().filter_map(|entry| entry.estimate));
    let mut has_growth = false;
    for (entry, rank) in entries.iter().zip(1..) {
        let [ratio, bounds] = if entry.is_reference {
            ratios::of_reference()
        } else if entry.estimate.is_none() {
            [Cell::badge("not ranked", Tone::Plain), Cell::EMPTY]
        } else {
            ratios::numbers(entry.estimate, metric)
        };
        let timing = problem.timing(entry.solver);
        let on_all_cases = timing.filter(|timing| timing.cases.len() == problem.case_count());
        let growth = timing.and_then(|timing| timing.growth);
        has_growth |= growth.is_some();
        let tone = match rank {
            _ if !entry.is_ranked => Tone::Expected,
            1 => Tone::Good,
            _ => Tone::Plain,
        };
        let failed = problem.solver(entry.solver).filter(|_| !entry.is_ranked);
        let failures = failed.iter().flat_map(|summary| summary.results.iter());
        table.row([
            Cell::optional(entry.is_ranked.then_some(rank)),
            Cell::link(entry.solver, Link::to_solver(problem.name, entry.solver)),
            ratio,
            bars.cell(entry.estimate, tone),
            bounds,
            Cell::optional(on_all_cases.map(|timing| show_cost(timing.total, metric))),
            Cell::optional(timing.map(|timing| show_size(timing.memory_bytes))),
            Cell::optional(growth.map(|power| format!("n^{power:.1}"))),
            solvers::verdicts(failures.filter(|result| !result.verdict.is_clean())),
        ]);
    }
    let mut caption =
        String::from("The ratio is to the reference, on all cases together, and lower is better.");
    if entries.iter().any(|entry| entry.estimate.is_some_and(|ratio| ratio.bounds.is_some())) {
        caption += " The bracket on a bar shows its bounds.";
    }
    if entries.iter().any(|entry| !entry.is_ranked && entry.estimate.is_some()) {
        caption += " A solver without a rank was timed on the cases that it passes.";
    }
    if has_growth {
        caption += " n is the input's size.";
    }
    table.finish(caption)
}

/// The ratios of scores in a stored report that does not say which way is better.
fn score_ratios(problem: &ProblemReport) -> Option<Block> {
    let mut table = Table::new(
        "Ratios of the scores",
        [
            ("solver", Role::Name),
            ("ratio", Role::Result),
            ("bounds", Role::Text),
            ("conclusion", Role::Text),
        ],
    );
    for ratio in &problem.ratios {
        let [median, bounds] = ratios::numbers(ratio.estimate, ratio.metric);
        let conclusion = Cell::badge(ratio.conclusion.code(), ratios::tone(ratio.conclusion));
        table.row([Cell::text(&ratio.solver), median, bounds, conclusion]);
    }
    table.finish(format!("The ratios are to {}.", problem.ratios.first()?.reference))
}

fn chart(problem: &ProblemReport) -> Option<Block> {
    let entries = entries(problem);
    let timed = entries.iter().filter(|entry| entry.estimate.is_some());
    let in_order = Vec::from_iter(timed.filter_map(|entry| problem.solver(entry.solver)));
    let metric = metric(problem);
    sizes::by_size(problem, &in_order, metric)
        .or_else(|| sizes::by_case(problem, &in_order, metric))
}
