//! The table that `ojrun compare` prints for one problem.

use std::time::Duration;

use super::style::{FAINT, paint};
use super::table::Table;
use crate::analysis::per_case::growth;
use crate::analysis::ranking::Ranking;
use crate::stats::Estimate;
use crate::text::counted;
use crate::units::{show_duration, show_size};

/// The ranking as a table. `sizes` are those of the cases' inputs.
pub fn table(problem: &str, ranking: &Ranking, sizes: &[u64], elapsed: Duration) -> String {
    let mut table = Table::new(&[0, 2, 3, 5]);
    let titles = ["rank", "solver", "CPU time", "ratio", "bounds", "memory", "growth"];
    table.row(titles.map(|title| paint(FAINT, title)));
    let mut has_growth = false;
    for (series, rank) in ranking.order.iter().zip(1..) {
        let is_reference = series.name == ranking.reference.name;
        let [ratio, bounds] = if is_reference {
            ["1".into(), "reference".into()]
        } else {
            ratio_cells(ranking.over_reference(series))
        };
        let growth = growth(series, sizes).map(|power| format!("n^{power:.1}"));
        has_growth |= growth.is_some();
        let growth = growth.unwrap_or("-".into());
        let time = show_duration(Duration::from_secs_f64(series.typical_total()));
        let memory = show_size(series.peak_memory);
        table.row([rank.to_string(), series.name.clone(), time, ratio, bounds, memory, growth]);
    }
    let rounds = counted(ranking.rounds(), "round");
    let facts =
        format!("{rounds} of {} in {}", counted(sizes.len(), "case"), show_duration(elapsed));
    let about_growth = if has_growth { "; n is the input's size" } else { "" };
    let legend = format!(
        "CPU time is for all cases together, and the ratio is to the reference{about_growth}."
    );
    table.captioned(problem, &facts, &legend)
}

/// The cells for a ratio and for its bounds.
pub fn ratio_cells(estimate: Option<Estimate>) -> [String; 2] {
    let Some(Estimate { median, bounds }) = estimate else { return Default::default() };
    let bounds = bounds.map(|(low, high)| format!("{low:.3} to {high:.3}"));
    [format!("{median:.3}"), bounds.unwrap_or_default()]
}
