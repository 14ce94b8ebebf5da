//! The class's result on the terminal, in a few lines.

use crate::analysis::class::{ClassGrades, StudentGrades};
use crate::analysis::grades::Grade;
use crate::discover::Work;
use crate::fs::shell_word;
use crate::report::grades::cell;
use crate::report::style::{FAINT, HINT, STRONG, paint};
use crate::report::{Table, width};
use crate::text::counted;

/// The most students who get a line of their own.
const MOST_ROWS: usize = 40;
/// The longest note that is shown in full.
const NOTE_LENGTH: usize = 100;

/// The students' totals and notes. Of a large class, it shows only the ungraded, and then those
/// with a note.
pub fn table(grades: &ClassGrades) -> String {
    let mut rows = Vec::from_iter(&grades.rows);
    if rows.len() > MOST_ROWS {
        rows.retain(|row| !row.notes.is_empty());
        rows.sort_by_key(|row| row.total != Grade::Unknown);
        rows.truncate(MOST_ROWS / 2);
    }
    if rows.is_empty() {
        return String::new();
    }
    let mut table = Table::new(&[1]);
    table.titles(["student", "total", "note"]);
    for row in &rows {
        table.row([row.student.name.clone(), cell(row.total), shortened(&row.notes.join("; "))]);
    }
    match grades.rows.len() - rows.len() {
        0 => format!("{table}\n"),
        more => format!("{table}  {}\n\n", paint(FAINT, format!("… and {more} more in the sheet"))),
    }
}

fn shortened(note: &str) -> String {
    match note.char_indices().nth(NOTE_LENGTH) {
        Some((end, _)) => format!("{}…", &note[..end]),
        None => note.into(),
    }
}

/// The commands that grade students again with the flags that their hints name. `command` is the
/// one that graded the class.
pub fn regrade_hint(grades: &ClassGrades, command: &str) -> String {
    let mut commands = String::new();
    let mut count = 0;
    for (flags, names) in grades.hinted_flags() {
        let mut line = format!("{command} {flags}");
        for name in &names {
            line += &format!(" --student={}", shell_word(name));
        }
        commands += &format!("  {}\n", width::wrap_command(&line, 2, width::screen()));
        count += names.len();
    }
    if count == 0 {
        return String::new();
    }
    format!(
        "\n{} {} may score more with other flags. If you accept those, regrade with:\n{commands}",
        paint(HINT.bold(), "hint:"),
        counted(count, "student")
    )
}

/// How the class did as a whole.
pub fn conclusion(grades: &ClassGrades, written: &[String]) -> String {
    let count = |is_counted: fn(&StudentGrades) -> bool| {
        grades.rows.iter().filter(|row| row.total != Grade::Unknown && is_counted(row)).count()
    };
    let ungraded = grades.ungraded().count();
    let passed = count(|row| row.passes_all);
    let absent = count(|row| row.student.work.iter().all(|work| matches!(work, Work::Missing)));
    let mut parts = Vec::new();
    for (count, words) in [
        (passed, "passed every case"),
        (grades.rows.len() - passed - absent - ungraded, "did not"),
        (absent, "had no program"),
        (ungraded, "could not be graded"),
    ] {
        let words =
            if passed == 0 && words == "did not" { "did not pass every case" } else { words };
        if count > 0 {
            parts.push(format!("{count} {words}"));
        }
    }
    let mut students = counted(grades.rows.len(), "student");
    if let Some(platform) = grades.class.platform {
        students += &format!(" from {platform}");
    }
    let mut text = format!("{}: {}.\n", paint(STRONG, students), parts.join(", "));
    if !written.is_empty() {
        text += &format!("Wrote {}.\n", written.join(", "));
    }
    text
}
