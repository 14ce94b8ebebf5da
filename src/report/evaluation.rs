//! The table of `ojrun eval`, and the CSV that `--summary` writes for it.

use std::io::{self, Write};

use super::csv;
use super::style::{STRONG, paint, verdict_counts};
use super::table::Table;
use crate::analysis::pass_at_k::{Evaluation, PassAtK};
use crate::model::Verdict;
use crate::text::counted;

const TITLES: [&str; 4] = ["k", "pass_at_k", "low", "high"];

pub fn table(evaluation: &Evaluation) -> String {
    let Evaluation { problems, samples, verdicts, estimates } = evaluation;
    let size = format!("{} of {}", counted(*samples, "sample"), counted(*problems, "problem"));
    let counts = format!("{}  {}\n", paint(STRONG, size), verdict_counts(verdicts));
    if estimates.is_empty() {
        return counts + "  pass@k needs the results of all the run's samples\n";
    }
    let percent = |share: f64| format!("{:.1}%", share * 100.0);
    let mut table = Table::new(&[0, 1]);
    table.titles(["k", "pass@k", "95% bounds"]);
    for &PassAtK { k, value, low, high } in estimates {
        table.row([
            k.to_string(),
            percent(value),
            format!("{} to {}", percent(low), percent(high)),
        ]);
    }
    let mut text = format!("{counts}{table}");
    if let Some(&errors) = verdicts.get(&Verdict::JudgeError) {
        text += &format!(
            "  pass@k may be too low: {} could not be judged\n",
            counted(errors, "sample")
        );
    }
    text
}

/// The last line: what was done, and which files were written.
pub fn closing_line(work: &str, written: &[String]) -> String {
    if written.is_empty() {
        format!("{work}\n")
    } else {
        format!("{work}; see {}\n", written.join(", "))
    }
}

pub fn write(evaluation: &Evaluation, sink: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::writer(sink);
    writer.write_record(TITLES)?;
    for &PassAtK { k, value, low, high } in &evaluation.estimates {
        writer.serialize((k, [value, low, high].map(|share| format!("{share:.6}"))))?;
    }
    writer.flush()
}

pub fn matches(start: &str) -> bool {
    csv::column_titles(start).starts_with(&TITLES)
}
