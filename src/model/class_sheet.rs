//! What `ojrun grade` knows about a class beyond its results. The JSON report has these field names.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassSheet {
    /// How the class did, in one sentence.
    pub conclusion: String,
    pub problems: Vec<String>,
    /// All the students, also those without a program.
    pub students: Vec<StudentRow>,
}

/// One student's points. They are `None` where the student could not be graded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StudentRow {
    pub name: String,
    /// The points for each of the sheet's problems.
    pub grades: Vec<Option<f64>>,
    pub total: Option<f64>,
    pub notes: Vec<String>,
}
