//! A problem with scores: who scores best, and which way is better?

use crate::analysis::SolverSummary;
use crate::analysis::relative_score::{RelativeScore, ScoreRanking};
use crate::model::{Metric, Objective};
use crate::report::html::block::{Block, Role, Table};
use crate::report::html::cell::{Bar, Cell};
use crate::report::html::link::Link;
use crate::report::html::problem::ProblemReport;
use crate::report::html::ratios;
use crate::report::html::tone::Tone;
use crate::report::scores::{GroupScores, Score, Share};
use crate::text::listed;
use crate::units::show_score;

fn direction(objective: Objective) -> &'static str {
    if objective == Objective::Max { "higher scores are better" } else { "lower scores are better" }
}

/// The solvers of the first rank, unless no solver has a score.
pub fn best<'a>(ranking: &'a ScoreRanking<'a>) -> Vec<&'a RelativeScore<'a>> {
    let first_rank = ranking.order.iter().take_while(|entry| ranking.rank(entry) == 1);
    first_rank.filter(|entry| entry.failed_on < entry.cases).collect()
}

/// The winner, in a sentence.
pub fn answer(problem: &ProblemReport) -> Option<String> {
    let ranking = problem.score_ranking()?;
    let winner = match best(&ranking)[..] {
        [] => return None,
        [only] if ranking.order.len() == 1 => {
            format!("{} scores {} in all", only.solver, show_score(only.sum))
        }
        [only] => format!("{} ranks first", only.solver),
        ref several => {
            format!("{} rank first", listed(several.iter().map(|entry| entry.solver)))
        }
    };
    Some(format!("{winner}; {}.", direction(ranking.objective)))
}

/// The winner with its sum, for a cell.
pub fn best_in_brief(problem: &ProblemReport) -> Option<String> {
    let ranking = problem.score_ranking()?;
    let winner = *best(&ranking).first()?;
    Some(format!(
        "{}: {} ({})",
        winner.solver,
        show_score(winner.sum),
        direction(ranking.objective)
    ))
}

/// The ranking by relative score, with the ratios if `compare` made them.
pub fn ranking(problem: &ProblemReport) -> Option<Block> {
    let ranking = problem.score_ranking()?;
    let mut table = Table::new(
        &format!("Ranking: {}", direction(ranking.objective)),
        [
            ("rank", Role::Rank),
            ("solver", Role::Name),
            ("relative", Role::Result),
            ("", Role::Bar),
            ("best on", Role::Number),
            ("no score on", Role::Number),
            ("sum", Role::Number),
            ("ratio", Role::Number),
            ("bounds", Role::Text),
            ("cases", Role::Number),
        ],
    );
    let has_dropped = ranking.order.iter().any(|entry| entry.cases < entry.fractions.len());
    let has_failures = ranking.order.iter().any(|entry| entry.failed_on > 0);
    for entry in &ranking.order {
        let rank = ranking.rank(entry);
        let [ratio, bounds] = match problem.ratios.iter().find(|ratio| ratio.solver == entry.solver)
        {
            Some(ratio) if ratio.solver == ratio.reference => ratios::of_reference(),
            Some(ratio) => ratios::numbers(ratio.estimate, Metric::Score),
            None => [Cell::EMPTY, Cell::EMPTY],
        };
        table.row([
            Cell::text(rank),
            Cell::link(entry.solver, Link::to_solver(problem.name, entry.solver)),
            Cell::Text(format!("{:.2}%", entry.relative * 100.0)),
            Bar::new(entry.relative, if rank == 1 { Tone::Good } else { Tone::Plain }).cell(),
            Cell::text(entry.best_on),
            Cell::optional(has_failures.then_some(entry.failed_on)),
            Cell::Text(show_score(entry.sum)),
            ratio,
            bounds,
            Cell::optional(has_dropped.then_some(entry.cases)),
        ]);
    }
    table.finish("Each case counts relative to the best score on it, and a failed one as 0. So 100% is the best score on every case.")
}

/// Each solver's score in each group.
pub fn by_group(problem: &ProblemReport) -> Option<Block> {
    let scores = GroupScores::of(SolverSummary::all(&problem.results))?;
    // With no groups, the ranking has the totals already.
    if scores.columns.len() == 1 && problem.objective.is_some() {
        return None;
    }
    let mut columns = vec![("solver".to_owned(), Role::Name)];
    for (title, most) in scores.columns {
        let of = most.map(|most| format!(" (of {})", show_score(most))).unwrap_or_default();
        columns.push((title + &of, Role::Number));
    }
    let mut table = Table::new("Scores by group", columns);
    for (solver, scores) in scores.rows {
        table.row([Cell::Text(solver)].into_iter().chain(scores.into_iter().map(score_cell)));
    }
    table.finish("")
}

fn score_cell(Score { text, share }: Score) -> Cell {
    match share {
        Some(Share::All) => Cell::badge(text, Tone::Good),
        Some(Share::Part) => Cell::badge(text, Tone::Warn),
        Some(Share::Nothing) => Cell::badge(text, Tone::Bad),
        None => Cell::Text(text),
    }
}
