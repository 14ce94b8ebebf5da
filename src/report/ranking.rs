//! The table that `ojrun compare` prints for one problem.

use std::time::Duration;

use super::table::Table;
use crate::analysis::per_case::growth;
use crate::analysis::ranking::Ranking;
use crate::analysis::speed::show_cost;
use crate::model::Metric;
use crate::stats::Estimate;
use crate::text::counted;
use crate::units::{show_duration, show_size};

/// The ranking as a table. `sizes` are those of the cases' inputs, and `counter` is what counted
/// instructions, if they are the metric.
pub fn table(
    problem: &str,
    ranking: &Ranking,
    sizes: &[u64],
    elapsed: Duration,
    counter: Option<&str>,
) -> String {
    let metric = ranking.criteria.metric;
    let mut table = Table::new(&[0, 2, 3, 5]).with_optional(&[6, 5]);
    let titles = ["rank", "solver", metric.noun(), "ratio", "bounds", "memory", "growth"];
    table.titles(titles);
    let mut has_growth = false;
    for (series, rank) in ranking.order.iter().zip(1..) {
        let is_reference = series.name == ranking.reference.name;
        let [ratio, bounds] = if is_reference {
            ["1".into(), "reference".into()]
        } else {
            ratio_cells(ranking.over_reference(series), metric)
        };
        let growth = growth(series, sizes).map(|power| format!("n^{power:.1}"));
        has_growth |= growth.is_some();
        let growth = growth.unwrap_or("-".into());
        let time = show_cost(series.typical_total(), metric);
        let memory = show_size(series.peak_memory);
        table.row([rank.to_string(), series.name.clone(), time, ratio, bounds, memory, growth]);
    }
    let rounds = counted(ranking.rounds(), "round");
    let facts =
        format!("{rounds} of {} in {}", counted(sizes.len(), "case"), show_duration(elapsed));
    let about_growth = if has_growth { "; n is the input's size" } else { "" };
    let what = match counter {
        Some(counter) => format!("Instructions are not time. They are counted by {counter}"),
        None => "CPU time is".into(),
    };
    let legend =
        format!("{what} for all cases together, and the ratio is to the reference{about_growth}.");
    table.captioned(problem, &facts, &legend)
}

/// The cells for a ratio and for its bounds.
pub fn ratio_cells(estimate: Option<Estimate>, metric: Metric) -> [String; 2] {
    let Some(Estimate { median, bounds }) = estimate else { return Default::default() };
    let places = if metric == Metric::Cpu { 3 } else { 4 };
    let bounds = bounds.map(|(low, high)| format!("{low:.places$} to {high:.places$}"));
    [format!("{median:.places$}"), bounds.unwrap_or_default()]
}
