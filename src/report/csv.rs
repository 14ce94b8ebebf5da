//! The CSV report.

use std::borrow::Cow;
use std::io::{self, Write};
use std::time::Duration;

use super::Report;
use crate::model::Record;
use crate::units::KIB;

/// Programs rely on this order. New columns go at the end.
pub const COLUMNS: [&str; 17] = [
    "problem",
    "solver",
    "case",
    "verdict",
    "cpu_ms",
    "wall_ms",
    "memory_kib",
    "exit",
    "score",
    "message",
    "expected",
    "time_limit_ms",
    "input_bytes",
    "host",
    "job",
    "cases",
    "skip_cause",
];

pub fn write(report: &Report, sink: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(sink);
    writer.write_record(COLUMNS)?;
    for record in report.records {
        writer.write_record(fields(record, report).iter().map(|field| field.as_bytes()))?;
    }
    writer.flush()
}

fn fields<'a>(record: &'a Record, report: &'a Report) -> [Cow<'a, str>; COLUMNS.len()] {
    fn optional<'a>(value: Option<impl ToString>) -> Cow<'a, str> {
        value.map_or(Cow::Borrowed(""), |value| value.to_string().into())
    }
    let usage = record.usage.as_ref();
    [
        as_text(&record.problem),
        as_text(&record.solver),
        as_text(&record.case),
        record.verdict.code().into(),
        optional(usage.map(|it| milliseconds(it.cpu))),
        optional(usage.map(|it| milliseconds(it.wall))),
        optional(usage.map(|it| it.memory / KIB)),
        optional(usage.map(|it| &it.exit)),
        optional(record.score),
        as_text(&record.message),
        record.expected.to_string().into(),
        milliseconds(record.time_limit).into(),
        optional(record.input_bytes),
        as_text(report.host),
        report.job.into(),
        if record.all_cases { "all" } else { "some" }.into(),
        optional(record.skip_cause.map(|cause| cause.code())),
    ]
}

fn milliseconds(duration: Duration) -> String {
    format!("{}.{:03}", duration.as_millis(), duration.subsec_micros() % 1000)
}

/// Puts an apostrophe before what a spreadsheet would run as a formula. Text that only looks as if
/// it had been given one gets another, so that taking one off always restores the original.
fn as_text(text: &str) -> Cow<'_, str> {
    if is_formula(text.trim_start_matches('\'')) { format!("'{text}").into() } else { text.into() }
}

fn is_formula(text: &str) -> bool {
    text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@'])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{record, seeded};

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn any_text_stays_text_and_reads_back(texts in prop::array::uniform4("[-=+@'\",; \t\r\nxé]{0,6}")) {
            let [problem, solver, case, message] = texts.clone();
            let records = [Record { problem, solver, case, message, ..record() }];
            let mut bytes = Vec::new();
            write(&Report { records: &records, host: "h", job: "j" }, &mut bytes).unwrap();

            let row = csv::Reader::from_reader(&bytes[..]).records().next().unwrap().unwrap();
            prop_assert!(row.iter().all(|field| !is_formula(field)));
            let restore = |field: &str| match field.strip_prefix('\'') {
                Some(rest) if is_formula(rest.trim_start_matches('\'')) => rest.to_owned(),
                _ => field.to_owned(),
            };
            prop_assert_eq!([0, 1, 2, 9].map(|column| restore(&row[column])), texts);
        }
    }
}
