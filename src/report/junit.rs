//! The JUnit report: a suite for each solver, and a test for each row.
//!
//! A test fails exactly where the run does, so a failure that was expected or known is no failure.

use std::borrow::Borrow;
use std::io::{self, Write};

use anstream::adapter::strip_str;

use super::failure;
use crate::analysis::{SolverSummary, Tolerated};
use crate::model::{Change, Report, TestResult, Verdict};

struct Test {
    name: String,
    seconds: f64,
    /// `failure`, `error` or `skipped`, with its type, message and text.
    result: Option<(&'static str, &'static str, String, String)>,
}

type Suite = (String, Vec<Test>);

pub fn write(report: &Report, tolerated: Tolerated, sink: &mut dyn Write) -> io::Result<()> {
    writeln!(sink, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        sink,
        r#"<testsuites name="ojrun" {}>"#,
        totals(suites(report, tolerated).flat_map(|suite| suite.1))
    )?;
    suites(report, tolerated).try_for_each(|suite| write_suite(&suite, sink))?;
    writeln!(sink, "</testsuites>")
}

fn suites(report: &Report, tolerated: Tolerated) -> impl Iterator<Item = Suite> {
    let of_solver = move |standing: SolverSummary| {
        let first = standing.first();
        let mut tests: Vec<Test> =
            standing.rows.iter().map(|row| Test::of_row(row, tolerated)).collect();
        tests.extend(standing.failing_shortfall().map(|it| Test::failed("expected failure", it)));
        (format!("{}{}", failure::problem_label(first).replace("  ", "/"), first.solver), tests)
    };
    let mut suites: Vec<Suite> = Vec::new();
    let regressions = report.findings.iter().filter(|finding| finding.is_regression).zip(1..);
    let regressions: Vec<Test> = regressions
        .map(|(it, number)| {
            Test::failed(&format!("{number}: {} {}", it.problem, it.solver), it.message.clone())
        })
        .collect();
    suites.extend((!regressions.is_empty()).then(|| ("regressions".into(), regressions)));

    let mut errors = Vec::new();
    for (diagnostic, number) in report.incomplete.iter().zip(1..) {
        errors.push(Test::with_result(&format!("{number}"), "error", diagnostic.text.clone()));
    }
    if !errors.is_empty() {
        suites.push(("not done".into(), errors));
    }
    SolverSummary::all(&report.results).map(of_solver).chain(suites)
}

fn write_suite((name, tests): &Suite, sink: &mut dyn Write) -> io::Result<()> {
    let name = xml(name);
    writeln!(sink, r#"  <testsuite name="{name}" {}>"#, totals(tests.iter()))?;
    for test in tests {
        write!(
            sink,
            r#"    <testcase classname="{name}" name="{}" time="{:.6}">"#,
            xml(&test.name),
            test.seconds
        )?;
        if let Some((element, kind, message, text)) = &test.result {
            write!(
                sink,
                r#"<{element} type="{kind}" message="{}">{}</{element}>"#,
                xml(message),
                xml(text)
            )?;
        }
        writeln!(sink, "</testcase>")?;
    }
    writeln!(sink, "  </testsuite>")
}

impl Test {
    fn of_row(row: &TestResult, tolerated: Tolerated) -> Self {
        let element = match row.verdict {
            _ if row.is_unexpected() => Some("failure"),
            _ if tolerated.is_gap(row) => Some("error"),
            Verdict::Skipped | Verdict::Unchecked => Some("skipped"),
            _ => (row.change == Some(Change::KnownFailure)).then_some("skipped"),
        };
        let result = |element| {
            (
                element,
                row.verdict.code(),
                format!("{}: {}", row.verdict, row.message),
                strip_str(&failure::body(row)).to_string(),
            )
        };
        Self {
            name: row.case.clone(),
            seconds: row.usage.as_ref().map_or(0.0, |it| it.cpu.as_secs_f64()),
            result: element.map(result),
        }
    }

    fn failed(name: &str, message: String) -> Self {
        Self::with_result(name, "failure", message)
    }

    fn with_result(name: &str, element: &'static str, message: String) -> Self {
        Self {
            name: name.into(),
            seconds: 0.0,
            result: Some((element, element, message, String::new())),
        }
    }
}

fn totals(tests: impl Iterator<Item: Borrow<Test>>) -> String {
    let (mut count, mut seconds, mut results) = (0, 0.0, [0; 3]);
    for test in tests {
        let test = test.borrow();
        (count, seconds) = (count + 1, seconds + test.seconds);
        let kind = test.result.as_ref().and_then(|result| {
            ["failure", "error", "skipped"].iter().position(|it| *it == result.0)
        });
        kind.inspect(|&at| results[at] += 1);
    }
    let [failures, errors, skipped] = results;
    format!(
        r#"tests="{count}" failures="{failures}" errors="{errors}" skipped="{skipped}" time="{seconds:.6}""#
    )
}

/// Records hold only printable text, so no character that XML forbids is left to deal with.
fn xml(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
