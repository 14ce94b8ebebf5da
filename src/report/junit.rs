//! The JUnit report: a suite for each solver, and a test for each result.
//!
//! A test fails exactly where the run does, so a failure that was expected or known passes or is skipped.

use std::borrow::Borrow;
use std::io::{self, Write};

use super::failure;
use crate::analysis::{Allowed, SolverSummary};
use crate::model::{Change, Finding, Report, TestResult, Verdict};

struct Suite {
    name: String,
    /// The `classname` of its tests. Jenkins splits it at the last dot into a package and a class.
    class: String,
    tests: Vec<JunitTest>,
}

impl Suite {
    /// An empty suite for what belongs to no solver.
    fn general(name: &str) -> Self {
        Self { name: name.into(), class: name.into(), tests: Vec::new() }
    }
}

#[derive(Default)]
struct JunitTest {
    name: String,
    seconds: f64,
    /// The element that says why it did not pass: `failure`, `error` or `skipped`.
    element: Option<&'static str>,
    /// That element's `type` and `message`, and what follows the message in its content.
    kind: &'static str,
    message: String,
    details: String,
}

pub fn write(report: &Report, allowed: Allowed, sink: &mut dyn Write) -> io::Result<()> {
    // The suites are made twice, so that only one is in memory at a time.
    let all_tests = suites(report, allowed).flat_map(|suite| suite.tests);
    writeln!(sink, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(sink, r#"<testsuites name="ojrun" {}>"#, totals(all_tests))?;
    for suite in suites(report, allowed) {
        write_suite(&suite, sink)?;
    }
    writeln!(sink, "</testsuites>")
}

pub fn matches(start: &str) -> bool {
    let second_line = start.lines().nth(1).unwrap_or_default();
    start.starts_with("<?xml ") && second_line.starts_with(r#"<testsuites name="ojrun" "#)
}

fn suites(report: &Report, allowed: Allowed) -> impl Iterator<Item = Suite> {
    let mut regressions = Suite::general("regressions");
    for (Finding { problem, solver, message, .. }, number) in report.regressions().zip(1..) {
        let name = format!("{number}: {problem} {solver}");
        regressions.tests.push(failed_test(name, "failure", message.clone()));
    }
    let mut errors = Suite::general("not done");
    for (diagnostic, number) in report.incomplete.iter().zip(1..) {
        errors.tests.push(failed_test(number.to_string(), "error", diagnostic.text.clone()));
    }
    SolverSummary::all(&report.results)
        .map(move |summary| solver_suite(&summary, allowed))
        .chain([regressions, errors])
        .filter(|suite| !suite.tests.is_empty())
}

fn solver_suite(summary: &SolverSummary, allowed: Allowed) -> Suite {
    let mut tests = Vec::from_iter(summary.results.iter().map(|result| case_test(result, allowed)));
    if let Some(shortfall) = summary.failing_shortfall() {
        tests.push(failed_test("expected failure".into(), "failure", shortfall));
    }
    let TestResult { problem, solver, .. } = summary.first();
    let class = solver.replace('.', "_");
    if problem == "." {
        return Suite { name: solver.clone(), class, tests };
    }
    Suite { name: format!("{problem}/{solver}"), class: format!("{problem}.{class}"), tests }
}

fn case_test(result: &TestResult, allowed: Allowed) -> JunitTest {
    let name = result.case.clone();
    let seconds = result.usage.as_ref().map_or(0.0, |usage| usage.cpu.as_secs_f64());
    let element = match result.verdict {
        _ if result.is_unexpected() => "failure",
        _ if allowed.makes_incomplete(result) => "error",
        _ if result.change == Some(Change::KnownFailure) => "skipped",
        Verdict::Skipped | Verdict::Unchecked => "skipped",
        _ => return JunitTest { name, seconds, ..JunitTest::default() },
    };
    let kind = result.verdict.code();
    let message = format!("{kind}: {}", result.message);
    let details = failure::plain_body(result);
    JunitTest { name, seconds, element: Some(element), kind, message, details }
}

/// A test for a failure or an error that belongs to no single case.
fn failed_test(name: String, element: &'static str, message: String) -> JunitTest {
    JunitTest { name, element: Some(element), kind: element, message, ..JunitTest::default() }
}

fn write_suite(suite: &Suite, sink: &mut dyn Write) -> io::Result<()> {
    let [name, class] = [&suite.name, &suite.class].map(|text| xml(text));
    writeln!(sink, r#"  <testsuite name="{name}" {}>"#, totals(suite.tests.iter()))?;
    for JunitTest { name, seconds, element, kind, message, details } in &suite.tests {
        let [name, message, details] = [name, message, details].map(|text| xml(text));
        write!(sink, r#"    <testcase classname="{class}" name="{name}" time="{seconds:.6}">"#)?;
        if let Some(element) = element {
            // GitLab shows only the content, so that repeats the message.
            let content = format!("{message}\n{details}");
            let content = content.trim_end();
            write!(sink, r#"<{element} type="{kind}" message="{message}">{content}</{element}>"#)?;
        }
        writeln!(sink, "</testcase>")?;
    }
    writeln!(sink, "  </testsuite>")
}

/// The attributes that sum up some tests.
fn totals(tests: impl Iterator<Item: Borrow<JunitTest>>) -> String {
    let [mut count, mut failures, mut errors, mut skipped] = [0_usize; 4];
    let mut seconds = 0.0;
    for test in tests {
        count += 1;
        seconds += test.borrow().seconds;
        match test.borrow().element {
            Some("failure") => failures += 1,
            Some("error") => errors += 1,
            Some(_) => skipped += 1,
            None => {}
        }
    }
    format!(
        r#"tests="{count}" failures="{failures}" errors="{errors}" skipped="{skipped}" time="{seconds:.6}""#
    )
}

/// Escapes text for XML. Results contain only printable text, so no forbidden character can occur.
fn xml(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
