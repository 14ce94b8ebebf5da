//! The cells that show a ratio with its bounds.

use super::cell::{Bar, Cell};
use super::tone::Tone;
use crate::model::{Conclusion, Metric};
use crate::report::ranking::ratio_cells;
use crate::stats::Estimate;

/// The ratio, and its bounds.
pub fn numbers(estimate: Option<Estimate>, metric: Metric) -> [Cell; 2] {
    let [ratio, mut bounds] = ratio_cells(estimate, metric);
    if estimate.is_some() && bounds.is_empty() {
        bounds = format!("too few {}", if metric == Metric::Score { "cases" } else { "rounds" });
    }
    [ratio, bounds].map(Cell::Text)
}

/// The same two cells for the reference itself.
pub fn of_reference() -> [Cell; 2] {
    ["1", "reference"].map(Cell::text)
}

pub fn tone(conclusion: Conclusion) -> Tone {
    match conclusion {
        Conclusion::Faster | Conclusion::Better => Tone::Good,
        Conclusion::Slower | Conclusion::Worse | Conclusion::Unclear => Tone::Warn,
        Conclusion::Fails => Tone::Bad,
        Conclusion::Same => Tone::Plain,
    }
}

/// Draws ratios as bars on one scale, with a line at 1.
pub struct RatioBars {
    largest: f64,
}

impl RatioBars {
    pub fn new(estimates: impl Iterator<Item = Estimate>) -> Self {
        let highest =
            |estimate: Estimate| estimate.bounds.map_or(estimate.median, |(_, high)| high);
        Self { largest: estimates.map(highest).fold(1.0, f64::max) * 1.03 }
    }

    pub fn cell(&self, estimate: Option<Estimate>, tone: Tone) -> Cell {
        let Some(Estimate { median, bounds }) = estimate else { return Cell::EMPTY };
        let bounds = bounds.map(|(low, high)| (low / self.largest, high / self.largest));
        Bar::new(median / self.largest, tone)
            .with_bounds(bounds)
            .with_mark(1.0 / self.largest)
            .cell()
    }
}
