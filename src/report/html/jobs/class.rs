//! `ojrun grade`: how did the class do, and whom must the teacher look at?

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use crate::analysis::Status;
use crate::analysis::grades::Grade;
use crate::model::{ClassSheet, Report, TestResult, Verdict};
use crate::report::grades;
use crate::report::html::block::{Block, Colour, Figure, Note, Role, Table};
use crate::report::html::cell::{Bar, Cell};
use crate::report::html::link::Link;
use crate::report::html::problem::ProblemReport;
use crate::report::html::solvers;
use crate::report::html::tone::{Badge, Tone};
use crate::stats::median;
use crate::text::{counted, natural};

/// The number of ranges that the totals are counted in.
const RANGES: usize = 5;

/// The status of `ojrun grade`, which does not depend on how well the students did.
pub fn status(sheet: &ClassSheet, report: &Report) -> Status {
    let has_all_totals = sheet.students.iter().all(|student| student.total.is_some());
    if has_all_totals && report.incomplete.is_empty() {
        Status::Success
    } else {
        Status::Incomplete
    }
}

pub fn overview(
    sheet: &ClassSheet,
    report: &Report,
    problems: &[ProblemReport],
) -> Vec<Option<Block>> {
    let totals = Vec::from_iter(sheet.students.iter().filter_map(|student| student.total));
    vec![
        figures(&totals),
        ungraded(sheet),
        students(sheet, report, problems),
        distribution(&totals),
        by_problem(sheet, problems),
    ]
}

fn show(points: Option<f64>) -> String {
    grades::cell(points.map_or(Grade::Unknown, Grade::Points))
}

fn mean(points: &[f64]) -> Option<f64> {
    let mean = points.iter().sum::<f64>() / points.len() as f64;
    (!points.is_empty()).then(|| (mean * 10.0).round() / 10.0)
}

fn figures(totals: &[f64]) -> Option<Block> {
    let all = || totals.iter().copied();
    let mut figures = Vec::new();
    for (label, points) in [
        ("median total", median(all())),
        ("mean", mean(totals)),
        ("lowest", all().reduce(f64::min)),
        ("highest", all().reduce(f64::max)),
    ] {
        figures.push(Figure {
            label: label.into(),
            value: show(Some(points?)),
            note: String::new(),
        });
    }
    Some(Block::Figures { figures })
}

fn ungraded(sheet: &ClassSheet) -> Option<Block> {
    let mut notes = Vec::new();
    for student in sheet.students.iter().filter(|student| student.total.is_none()) {
        notes.push(Note {
            badge: Some(Badge::new("?", Tone::Warn)),
            subject: Some(Cell::text(&student.name)),
            text: student.notes.join("; "),
        });
    }
    Block::notes("Could not be graded", notes)
}

fn students(sheet: &ClassSheet, report: &Report, problems: &[ProblemReport]) -> Option<Block> {
    let has_several = sheet.problems.len() > 1;
    let mut columns = vec![("student", Role::Name), ("total", Role::Result), ("", Role::Bar)];
    if has_several {
        columns.extend(sheet.problems.iter().map(|name| (report.title_of(name), Role::Number)));
    }
    columns.push(("note", Role::Text));
    let mut table = Table::new("Students", columns);
    let all_solvers = problems.iter().flat_map(|problem| &problem.solvers);
    let with_rows: HashSet<&String> = all_solvers.map(|solver| &solver.first().solver).collect();
    let highest = sheet.students.iter().filter_map(|student| student.total).fold(0.0, f64::max);
    for student in &sheet.students {
        let name = &student.name;
        let link = Link::default().with("solver", name);
        let mut cells = vec![
            if with_rows.contains(name) { Cell::link(name, link) } else { Cell::text(name) },
            Cell::Text(show(student.total)),
            student
                .total
                .map_or(Cell::EMPTY, |total| Bar::new(total / highest, Tone::Plain).cell()),
        ];
        if has_several {
            cells.extend(student.grades.iter().map(|&grade| Cell::Text(show(grade))));
        }
        cells.push(Cell::Text(student.notes.join("; ")));
        table.row(cells);
    }
    table.finish("")
}

/// How many totals lie in each range. The highest total has a row of its own.
fn distribution(totals: &[f64]) -> Option<Block> {
    let lowest = totals.iter().copied().fold(0.0, f64::min);
    let highest = totals.iter().copied().reduce(f64::max).filter(|&highest| highest > lowest)?;
    let start_of = |range: usize| lowest + (highest - lowest) * range as f64 / RANGES as f64;
    let mut counts = [0_usize; RANGES + 1];
    for &total in totals {
        let below_highest = (0..RANGES).rfind(|&range| start_of(range) <= total).unwrap_or(0);
        counts[if total == highest { RANGES } else { below_highest }] += 1;
    }
    let most = *counts.iter().max()?;
    let mut table = Table::new(
        "How the totals are spread",
        [("total", Role::Name), ("students", Role::Result), ("", Role::Bar)],
    );
    for (range, &count) in counts.iter().enumerate().rev() {
        let [start, end] = [range, range + 1].map(|range| show(Some(start_of(range))));
        table.row([
            Cell::Text(if range == RANGES { start } else { format!("{start} to under {end}") }),
            Cell::text(count),
            Bar::new(count as f64 / most as f64, Tone::Plain).cell(),
        ]);
    }
    table.finish("")
}

fn by_problem(sheet: &ClassSheet, problems: &[ProblemReport]) -> Option<Block> {
    if problems.len() < 2 {
        return None;
    }
    let mut table = Table::new(
        "Problems, hardest first",
        [
            ("problem", Role::Name),
            ("pass every case", Role::Result),
            ("", Role::Bar),
            ("handed in", Role::Number),
            ("mean", Role::Number),
        ],
    );
    let mut rows = Vec::new();
    for problem in problems {
        let passing = problem.solvers.iter().filter(|solver| solver.results.iter().all(passes));
        rows.push((passing.count(), problem));
    }
    rows.sort_by_key(|&(passing, _)| passing);
    for (passing, problem) in rows {
        let index = sheet.problems.iter().position(|name| name == problem.name);
        let grades = sheet.students.iter().filter_map(|student| student.grades[index?]);
        table.row([
            Cell::link(problem.title, Link::to_problem(problem.name)),
            Cell::Text(format!("{passing} of {}", sheet.students.len())),
            Bar::new(passing as f64 / sheet.students.len() as f64, Tone::Plain).cell(),
            Cell::text(problem.solvers.len()),
            Cell::Text(show(mean(&Vec::from_iter(grades)))),
        ]);
    }
    table.finish("")
}

fn passes(result: &TestResult) -> bool {
    result.verdict == Verdict::Accepted
}

pub fn blocks(problem: &ProblemReport) -> Vec<Option<Block>> {
    let grid = Block::Grid { title: "Students and cases".into(), colour: Colour::Verdict };
    vec![hardest_cases(problem), Some(grid)]
}

fn hardest_cases(problem: &ProblemReport) -> Option<Block> {
    let mut by_case: BTreeMap<&str, Vec<&TestResult>> = BTreeMap::new();
    for result in problem.rows() {
        by_case.entry(&result.case).or_default().push(result);
    }
    let mut cases = Vec::new();
    for (case, results) in by_case {
        cases.push((results.iter().filter(|result| passes(result)).count(), case, results));
    }
    cases.sort_by(|(_, one, _), (_, other, _)| natural(one, other));
    cases.sort_by_key(|(passing, _, results)| Reverse(results.len() - passing));
    let mut table = Table::new(
        "Cases, hardest first",
        [("case", Role::Name), ("pass", Role::Result), ("", Role::Bar), ("verdicts", Role::Text)],
    );
    for (passing, case, results) in cases {
        table.row([
            Cell::link(case, Link::to_problem(problem.name).with("case", case)),
            Cell::Text(format!("{passing} of {}", results.len())),
            Bar::new(passing as f64 / results.len() as f64, Tone::Plain).cell(),
            solvers::verdicts(results.into_iter().filter(|result| !passes(result))),
        ]);
    }
    table.finish(format!("Of the {} with a program.", counted(problem.solvers.len(), "student")))
}
