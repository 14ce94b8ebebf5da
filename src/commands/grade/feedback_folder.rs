//! The folder of `--feedback`, with a file for each student.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::analysis::class::ClassGrades;
use crate::discover::{Class, OUTPUTS_TAG};
use crate::fs::{is_present, read_bytes, shown, sibling};
use crate::limits::REPORT_BYTES;
use crate::report::Destination;
use crate::report::class::feedback::{Feedback, is_unedited};
use crate::text::{counted, into_string};

/// The most bytes of a student's name that a file's name has.
const NAME_BYTES: usize = 150;

pub struct FeedbackFolder {
    path: PathBuf,
    /// Each student's file, in the class's order.
    files: Vec<PathBuf>,
}

impl FeedbackFolder {
    /// Creates the folder. Fails now, rather than after the run, if a file cannot be written.
    pub fn prepare(path: &Path, class: &Class) -> Result<Self> {
        let create = || {
            fs::create_dir_all(path)?;
            if fs::read_dir(path)?.next().is_none() {
                // Later runs do not search a tagged folder for cases or students.
                File::create(path.join(OUTPUTS_TAG))?;
            }
            sibling(&path.join("feedback"))
        };
        create().with_context(|| format!("cannot write feedback to {}", shown(path)))?;
        // A student's file is the same whichever students are selected.
        let names = file_names(class.roster.iter().map(String::as_str));
        let names: HashMap<&String, String> = class.roster.iter().zip(names).collect();
        let files =
            Vec::from_iter(class.students.iter().map(|student| path.join(&names[&student.name])));
        for file in &files {
            ensure_replaceable(file)?;
        }
        Ok(Self { path: path.into(), files })
    }

    /// Writes every file, and returns a description of them.
    pub fn write(&self, grades: &ClassGrades) -> Result<String> {
        let feedback = Feedback::new(grades.class);
        for (row, file) in grades.rows.iter().zip(&self.files) {
            // A file may have been put there during the run.
            ensure_replaceable(file)?;
            let text = feedback.text(row);
            Destination::File(file.clone()).write(|sink| sink.write_all(text.as_bytes()))?;
        }
        Ok(format!("{} in {}", counted(self.files.len(), "file"), shown(&self.path)))
    }
}

fn ensure_replaceable(file: &Path) -> Result<()> {
    let is_own = || {
        !file.is_symlink()
            && read_bytes(file, REPORT_BYTES).is_ok_and(|bytes| is_unedited(&into_string(bytes)))
    };
    ensure!(
        !is_present(file) || is_own(),
        "the feedback would overwrite {}, which has been edited or is not ojrun's; give \
         `--feedback` another folder, or move that file away",
        shown(file)
    );
    Ok(())
}

/// A file's name for each student. They are valid and different on Windows and macOS too.
fn file_names<'a>(students: impl Iterator<Item = &'a str>) -> Vec<String> {
    const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
    let mut taken = HashSet::new();
    let mut names = Vec::new();
    for student in students {
        let is_safe = |letter: char| {
            !letter.is_ascii() || letter.is_ascii_alphanumeric() || " _-.()".contains(letter)
        };
        let start = &student[..student.floor_char_boundary(NAME_BYTES)];
        let mut stem = start.replace(|letter| !is_safe(letter), "_");
        let word = stem.split('.').next().unwrap_or_default().to_lowercase();
        let is_device =
            DEVICES.contains(&word.trim_end_matches(|last: char| last.is_ascii_digit()));
        if stem.is_empty() || stem.starts_with(['.', '-', ' ']) || is_device {
            stem.insert(0, '_');
        }
        let mut name = format!("{stem}.txt");
        let mut number = 1;
        while !taken.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{stem}_{number}.txt");
        }
        names.push(name);
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_are_safe_and_different() {
        let long = "é".repeat(200);
        let names = file_names(["../a", "a:b", "A?B", "-rf", "Con", "Zoë (7)", &long].into_iter());
        let expected = ["_.._a", "a_b", "A_B_2", "_-rf", "_Con", "Zoë (7)", &long[..150]];
        assert_eq!(names, expected.map(|stem| format!("{stem}.txt")));
    }
}
