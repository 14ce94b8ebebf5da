//! Tests of reading reports back.

use std::sync::Arc;
use std::time::Duration;

use proptest::prelude::*;

use super::read::parse;
use crate::model::{Execution, Exit, Origin, Report, StoredRow, TestResult, Usage, Verdict};
use crate::report::{csv, grades, json};
use crate::testing::{accepted_result, seeded};

fn first_row(text: impl AsRef<[u8]>) -> TestResult {
    parse(text.as_ref()).unwrap().results.to_vec().remove(0)
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    let plain =
        "problem,solver,case,verdict,cpu_ms,wall_ms,memory_kib\np,'=s,é,WA,1234.500,2.000,10240\n";
    let utf16: Vec<u8> = format!("\u{feff}{}", plain.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for saved in [
        format!("\u{feff}{}", plain.replace('\n', "\r\n")).as_bytes(),
        plain.replace('\n', "\r").as_bytes(),
        &utf16,
        plain.replace(',', ", ").as_bytes(),
        format!("{plain}Total,,,,1234.500").as_bytes(),
        plain.repeat(2).as_bytes(),
        b"sep=;\nproblem;solver;case;verdict;cpu_ms;wall_ms;memory_kib\n;;;\np;=s;\xe9;WA;1234,5;2;10240\n\n",
        "Run of May\n\nVerdict,Notes,Case,Solver,Problem,Memory KiB,wall_ms,CPU ms\nwa,,é,=s,p,\"10,240\",2,\"1,234.50\"".as_bytes(),
        "problem;solver;case;verdict;cpu_ms;wall_ms;memory_kib\np;=s;é;WA;1.234,500;2,000;10\u{a0}240".as_bytes(),
    ] {
        assert_eq!(first_row(saved), first_row(plain), "{}", saved.escape_ascii());
    }
    assert_eq!(first_row(plain).usage.unwrap().cpu, Duration::from_micros(1_234_500));
}

#[test]
fn what_cannot_be_read_is_named() {
    let header = "problem,solver,case,verdict,cpu_ms\n";
    for (text, message) in [
        (String::new(), "no line names the columns"),
        (format!("{header}p,s,1,AC\r\np,s,2,OK"), "line 3: `OK` is not a verdict"),
        (format!("{header}p,s"), "line 2: it has no case"),
        (format!("{header}p,s,1,AC,1.5\np,s,2,AC,\"1,5\""), "line 3: cpu_ms is `1,5`"),
        (r#"{"version": 1, "rows": [{"problem": "p", "solver": "s", "case": "1", "verdict": "OK"}]}"#.into(), "row 1: `OK` is not a verdict"),
        (r#"{"version": 2, "rows": 7}"#.into(), "version 2"),
        (r#"{"version": 1, "rows": [{"problem": "p"#.into(), "line 1"),
    ] {
        let error = format!("{:#}", parse(text.as_bytes()).unwrap_err());
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_file_cannot_bring_escape_codes_in() {
    assert_eq!(first_row("problem,solver,case,verdict\np,\x1b[2J,1,AC").solver, r"\x1b[2J");
}

#[test]
fn measurements_are_no_finer_than_a_report() {
    let time = Duration::from_nanos(2_025_400);
    let run = Execution {
        exit: Exit::SUCCESS,
        stopped: None,
        cpu: time,
        system: Duration::ZERO,
        wall: time,
        idle: Duration::ZERO,
        ended_at: time,
        memory: 5000,
        page_faults: 0,
        instructions: None,
        output_bytes: 0,
        error_bytes: 0,
        stack: 0,
    };
    let result = TestResult { usage: Some(Usage::from(&run)), ..accepted_result() };
    assert_eq!(StoredRow::from(&result).into_result().unwrap().usage, result.usage);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn both_formats_read_back_what_they_wrote(
        texts in prop::array::uniform5("[-=+@'\",; xé]{0,5}[-=\"x]"),
        micros in 0..10u64.pow(12),
        verdict in prop::sample::select(&Verdict::ALL[..]),
        score in prop::option::of((0..1000u32).prop_map(|sevenths| f64::from(sevenths) / 7.0)),
    ) {
        let [problem, solver, case, message, host] = texts;
        let time = Duration::from_micros(micros);
        let usage = score.map(|_| Usage { cpu: time, wall: time * 2, idle: time, memory: 3 << 10, exit: "SIGSEGV".into(), is_warm: true, instructions: Some(123_456_789_012), ..Usage::default() });
        let origin = Some(Arc::new(Origin { host, job: "j1-1".into(), commit: "12e45".into(), date: "2026-01-02T03:04:05Z".into() }));
        let results = vec![TestResult { problem, solver, case, message, verdict, score, usage, origin, ..accepted_result() }];
        let report = Report { results: results.into_iter().collect(), ..Report::default() };
        let [as_csv, as_json] = [csv::write, json::write].map(|write| {
            let mut bytes = Vec::new();
            write(&report, &mut bytes).unwrap();
            bytes
        });
        prop_assert_eq!(&parse(&as_csv).unwrap(), &report);
        prop_assert_eq!(&parse(&as_json).unwrap(), &report);

        let fields = ::csv::Reader::from_reader(&as_csv[..]).records().next().unwrap().unwrap();
        prop_assert!(fields.iter().all(|field| !field.trim_start().starts_with(['=', '+', '-', '@'])));
    }
}

#[test]
fn a_grade_sheet_has_no_title_twice() {
    let report = parse(b"problem,solver,case,verdict\nsolver,s,1,AC\ntotal,s,1,WA").unwrap();
    let mut sheet = Vec::new();
    grades::write(&report, &mut sheet).unwrap();
    assert_eq!(str::from_utf8(&sheet), Ok("solver,./solver,./total,total\r\ns,100,0,100\r\n"));
}
