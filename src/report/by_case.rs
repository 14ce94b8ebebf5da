//! The table of each timed variant on each case, in the order of the inputs' sizes.

use super::style::{self, FAINT, GOOD, paint};
use super::table::Table;
use crate::analysis::SolverSummary;
use crate::analysis::speed::show_cost;
use crate::model::{Series, TestResult};
use crate::text::counted;
use crate::units::show_size;

const MOST_CASES: usize = 12;
const VARIANTS_IN_TABLE: usize = 4;

/// It is empty if there is only one case. `summaries` are those of all the problem's solvers.
pub fn table(all_series: &[Series], summaries: &[SolverSummary], in_full: bool) -> String {
    let mut variants = Vec::new();
    for series in all_series.iter().filter(|series| !series.rounds.is_empty()) {
        let summary = summaries.iter().find(|summary| summary.first().solver == series.name);
        variants.extend(summary.map(|summary| (series, &summary.results)));
    }
    let Some(&(_, results)) = variants.first().filter(|(_, results)| results.len() > 1) else {
        return String::new();
    };
    let mut cases = Vec::from_iter(0..results.len());
    cases.sort_by_key(|&case| results[case].input_bytes);
    let mut footer = String::new();
    if cases.len() > MOST_CASES && !in_full {
        let others = counted(cases.len() - MOST_CASES, "case");
        footer =
            paint(FAINT, format!("  … and {others} between these; `--verbose` shows all")) + "\n";
        cases =
            (0..MOST_CASES).map(|row| cases[row * (cases.len() - 1) / (MOST_CASES - 1)]).collect();
    }

    let mut text = String::new();
    for columns in variants.chunks(VARIANTS_IN_TABLE) {
        let mut table = Table::new(&Vec::from_iter(1..columns.len() + 2));
        let names = columns.iter().map(|(series, _)| series.name.as_str());
        table.titles(["case", "input"].into_iter().chain(names));
        for &case in &cases {
            let least =
                variants.iter().filter_map(|(series, _)| series.typical_on(case)).reduce(f64::min);
            let size = results[case].input_bytes.map(show_size).unwrap_or_default();
            let mut cells = vec![results[case].case.clone(), size];
            for (series, results) in columns {
                cells.push(cell(series, case, &results[case], least));
            }
            table.row(cells);
        }
        text += &format!("\n{table}");
    }
    text + &footer
}

/// A case that was not timed shows the run in which it was judged.
fn cell(series: &Series, case: usize, judged: &TestResult, least: Option<f64>) -> String {
    let usage = judged.usage.as_ref().filter(|_| judged.verdict.is_clean());
    match (series.typical_on(case), usage.and_then(|usage| series.metric.of(usage))) {
        (Some(cost), _) if Some(cost) == least => paint(GOOD, show_cost(cost, series.metric)),
        (Some(cost), _) | (None, Some(cost)) => show_cost(cost, series.metric),
        (None, None) => paint(style::of_verdict(judged.verdict), judged.verdict.code()),
    }
}
