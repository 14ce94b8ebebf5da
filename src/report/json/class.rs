//! The JSON report's key `class`.

use anyhow::{Result, ensure};

use crate::model::ClassSheet;
use crate::text::escape;

/// A sheet from a file, which can contain anything, with its text escaped again.
pub fn checked(mut sheet: ClassSheet) -> Result<ClassSheet> {
    sheet.conclusion = escape(sheet.conclusion);
    sheet.problems = sheet.problems.iter().map(escape).collect();
    for student in &mut sheet.students {
        student.name = escape(&student.name);
        student.notes = student.notes.iter().map(escape).collect();
        ensure!(
            student.grades.len() == sheet.problems.len(),
            "the student {} does not have one grade for each problem",
            student.name
        );
    }
    Ok(sheet)
}
