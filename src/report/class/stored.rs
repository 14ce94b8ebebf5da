//! The class's grades, as a report keeps them.

use anstream::adapter::strip_str;

use super::summary;
use crate::analysis::class::ClassGrades;
use crate::analysis::grades::Grade;
use crate::model::{ClassSheet, StudentRow};

pub fn sheet(grades: &ClassGrades) -> ClassSheet {
    let points = |grade: Grade| if let Grade::Points(points) = grade { Some(points) } else { None };
    let mut students = Vec::new();
    for row in &grades.rows {
        students.push(StudentRow {
            name: row.student.name.clone(),
            grades: row.grades.iter().copied().map(points).collect(),
            total: points(row.total),
            notes: row.notes.clone(),
        });
    }
    ClassSheet {
        conclusion: strip_str(summary::conclusion(grades, &[]).trim_end()).to_string(),
        problems: grades.class.problems.iter().map(|problem| problem.name.clone()).collect(),
        students,
    }
}
