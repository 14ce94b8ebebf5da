//! `ojrun eval`: what is pass@k, and where do the samples fail?

use std::collections::BTreeMap;

use crate::analysis::pass_at_k::{Evaluation, PassAtK};
use crate::model::Verdict;
use crate::report::html::block::{Block, Figure, Role, Table};
use crate::report::html::cell::{Bar, Cell};
use crate::report::html::link::Link;
use crate::report::html::problem::ProblemReport;
use crate::report::html::tone::{Badge, Tone};
use crate::text::counted;

fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

pub fn answer(evaluation: &Evaluation) -> String {
    let samples = counted(evaluation.samples, "sample");
    match evaluation.estimates.first() {
        Some(PassAtK { k, value, .. }) => {
            format!("pass@{k} is {}, from {samples}.", percent(*value))
        }
        None => "pass@k needs the results of all the run's samples.".into(),
    }
}

pub fn overview(evaluation: &Evaluation, problems: &[ProblemReport]) -> Vec<Option<Block>> {
    let mut figures = Vec::new();
    for &PassAtK { k, value, low, high } in &evaluation.estimates {
        let note = format!("95% bounds: {} to {}", percent(low), percent(high));
        figures.push(Figure { label: format!("pass@{k}"), value: percent(value), note });
    }
    let figures = (!figures.is_empty()).then_some(Block::Figures { figures });
    vec![figures, verdicts(evaluation), by_problem(problems)]
}

fn verdicts(evaluation: &Evaluation) -> Option<Block> {
    let mut table = Table::new(
        "Verdicts",
        [
            ("verdict", Role::Name),
            ("samples", Role::Result),
            ("", Role::Bar),
            ("share", Role::Number),
        ],
    );
    for (&verdict, &count) in &evaluation.verdicts {
        let share = count as f64 / evaluation.samples as f64;
        table.row([
            Cell::link(verdict.code(), Link::default().with("verdict", verdict.code())),
            Cell::text(count),
            Bar::new(share, Tone::of_verdict(verdict)).cell(),
            Cell::Text(percent(share)),
        ]);
    }
    let errors = evaluation.verdicts.get(&Verdict::JudgeError);
    let caveat = errors.map(|&errors| {
        format!("pass@k may be too low: {} could not be judged.", counted(errors, "sample"))
    });
    table.finish(caveat.unwrap_or_default())
}

fn by_problem(problems: &[ProblemReport]) -> Option<Block> {
    let mut rows = Vec::new();
    for problem in problems {
        let mut counts: BTreeMap<Verdict, usize> = BTreeMap::new();
        for result in problem.rows() {
            *counts.entry(result.verdict).or_default() += 1;
        }
        let passes = counts.remove(&Verdict::Accepted).unwrap_or(0);
        let share = passes as f64 / problem.results.len() as f64;
        let badge =
            |(verdict, count)| Badge::new(format!("{count} {verdict}"), Tone::of_verdict(verdict));
        let cells = [
            Cell::link(problem.title, Link::to_problem(problem.name)),
            Cell::Text(format!("{passes} of {}", problem.results.len())),
            Bar::new(share, Tone::Good).cell(),
            Cell::Badges { badges: counts.into_iter().map(badge).collect() },
        ];
        rows.push((share, cells));
    }
    rows.sort_by(|(one, _), (other, _)| one.total_cmp(other));
    let unsolved = rows.iter().filter(|(share, _)| *share == 0.0).count();
    let mut table = Table::new(
        "Problems, worst first",
        [
            ("problem", Role::Name),
            ("pass", Role::Result),
            ("", Role::Bar),
            ("failures", Role::Text),
        ],
    );
    for (_, cells) in rows {
        table.row(cells);
    }
    let all = counted(problems.len(), "problem");
    table.finish(format!("A sample passes on {} of the {all}.", problems.len() - unsolved))
}
