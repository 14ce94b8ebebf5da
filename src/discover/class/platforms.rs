//! The names that learning platforms give to students' files and folders.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use strum::Display;

use crate::text::regex;

#[derive(Clone, Copy, Debug, PartialEq, Display)]
pub enum Platform {
    Moodle,
    Canvas,
    #[strum(serialize = "GitHub Classroom")]
    Classroom,
}

/// What the name of a file or folder says about its student.
#[derive(Debug, Default, PartialEq)]
pub struct Label {
    pub student: String,
    /// The platform's number for the student, if it gives one.
    pub id: String,
    /// The name that the student gave it. It is empty for the student's folder itself.
    pub file: String,
    pub is_late: bool,
    /// Canvas's number for the file. A later upload has a higher one.
    pub upload: u64,
}

/// The name that is given to text that a student typed into the platform.
pub const ONLINE_TEXT: &str = "onlinetext.html";

/// Reads `Ann Lee_123_assignsubmission_file`, which a file's name follows in a flat download.
/// The default group of a group assignment has no number.
pub fn moodle_label(name: &str) -> Option<Label> {
    static PATTERN: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?s)^(.+?)(?:_([0-9]+))?_assignsubmission_[a-z0-9]+(?:_(.*))?$"));
    let captures = PATTERN.captures(name)?;
    let part = |index| captures.get(index).map_or("", |found| found.as_str()).to_owned();
    Some(Label { student: part(1), id: part(2), file: part(3), ..Label::default() })
}

/// Reads `leeann_LATE_123_456_main.c` or `leeann_123_text.html`. Under anonymous grading, the name
/// and its number are replaced by a code, as in `LATE_anon_a1B2c_456_main.c`.
pub fn canvas_label(name: &str) -> Option<Label> {
    const FILE: &str = r"_(?:(?<upload>[0-9]+)_(?<file>.+)|(?<page>text|link)\.html)$";
    static ANONYMOUS: LazyLock<Regex> = LazyLock::new(|| {
        regex(&format!("(?s)^(?<late>LATE_)?(?<student>anon_[0-9A-Za-z]{{5}}){FILE}"))
    });
    static NAMED: LazyLock<Regex> = LazyLock::new(|| {
        regex(&format!("(?s)^(?<student>.+?)(?<late>_LATE|_late)?_(?<id>[0-9]+){FILE}"))
    });
    let captures = ANONYMOUS.captures(name).or_else(|| NAMED.captures(name))?;
    let part = |name| captures.name(name).map_or("", |found| found.as_str());
    let file = match part("page") {
        "text" => ONLINE_TEXT,
        "link" => "link.html",
        _ => part("file"),
    };
    Some(Label {
        student: part("student").into(),
        id: part("id").into(),
        file: file.into(),
        is_late: !part("late").is_empty(),
        upload: part("upload").parse().unwrap_or(0),
    })
}

/// The name without the `-1` that Canvas adds when a student uploads a name again, if it has one.
/// After several attempts, Canvas adds a UUID instead.
pub fn without_canvas_suffix(file: &str) -> Option<String> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"^(.+?)-(?:[0-9a-f]{8}-[0-9a-f-]{27}|[1-9][0-9]?)((?:\.[0-9A-Za-z]+)*)$")
    });
    let captures = PATTERN.captures(file)?;
    Some(format!("{}{}", &captures[1], &captures[2]))
}

/// The `assignment-` with which GitHub Classroom starts the name of each repository. `parent` is the
/// name of their folder, which `gh classroom clone` calls `assignment-submissions`.
pub fn classroom_prefix(parent: &str, folders: &[&str], are_repositories: bool) -> Option<String> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for folder in folders {
        for (at, _) in folder.match_indices('-').filter(|&(at, _)| at + 1 < folder.len()) {
            *counts.entry(&folder[..=at]).or_default() += 1;
        }
    }
    if let Some(prefix) = parent.strip_suffix("submissions")
        && counts.contains_key(prefix)
    {
        return Some(prefix.into());
    }
    let (prefix, count) =
        counts.into_iter().max_by_key(|&(prefix, count)| (count, prefix.len()))?;
    let is_shared = if are_repositories {
        2 * count > folders.len()
    } else {
        // `student-a` and `s-01` are whole names.
        let has_login = |folder: &&str| {
            folder.strip_prefix(prefix).is_some_and(|login| login.contains(char::is_alphabetic))
        };
        let is_noun = ["student-", "team-", "group-"].contains(&&*prefix.to_lowercase());
        !is_noun && folders.iter().all(has_login)
    };
    (count > 1 && is_shared).then(|| prefix.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(label: Option<Label>) -> String {
        let Label { student, id, file, is_late, upload } = label.unwrap();
        format!("{student}|{id}|{file}|{is_late}|{upload}")
    }

    #[test]
    fn moodle_names_are_read() {
        for (name, expected) in [
            ("Zoë Li_12_assignsubmission_file", "Zoë Li|12||false|0"),
            ("Ann_Lee_12_assignsubmission_onlinetext_", "Ann_Lee|12||false|0"),
            ("Group 2_7_assignsubmission_file_a_1_b.c", "Group 2|7|a_1_b.c|false|0"),
            ("Default group_assignsubmission_file", "Default group|||false|0"),
        ] {
            assert_eq!(parts(moodle_label(name)), expected);
        }
        assert_eq!(moodle_label("ann_12_main.c"), None);
    }

    #[test]
    fn canvas_names_are_read() {
        for (name, expected) in [
            ("leeann_12_34_lab_1_2_a.c", "leeann|12|lab_1_2_a.c|false|34"),
            ("李明_LATE_12_34_a.c", "李明|12|a.c|true|34"),
            ("group1_12_text.html", "group1|12|onlinetext.html|false|0"),
            ("LATE_anon_a1B2c_34_1_a.c", "anon_a1B2c||1_a.c|true|34"),
        ] {
            assert_eq!(parts(canvas_label(name)), expected);
        }
        assert_eq!(canvas_label("ann_12_main.c"), None);
        for name in ["a-1.py.txt", "a.py-12.txt", "a-123e4567-e89b-12d3-a456-426614174000.py.txt"] {
            assert_eq!(without_canvas_suffix(name).unwrap(), "a.py.txt");
        }
        assert_eq!(without_canvas_suffix("lab-2024.py"), None);
    }

    #[test]
    fn only_an_assignment_is_taken_off_the_names_of_folders() {
        let prefix = |parent, folders: &str, are_repositories| {
            classroom_prefix(parent, &Vec::from_iter(folders.split(' ')), are_repositories)
        };
        assert_eq!(prefix("hw-1-submissions", "hw-1-mc-a hw-1-mc-b", true).unwrap(), "hw-1-");
        assert_eq!(prefix("x", "hw-1-mc-a hw-1-mc-b hw-1-c starter", true).unwrap(), "hw-1-");
        assert_eq!(prefix("x", "hw1-ann hw1-bo", false).unwrap(), "hw1-");
        for folders in ["ann-lee ann-kim bo", "s-01 s-02", "team-a team-b", "ann-lee"] {
            assert_eq!(prefix("x", folders, false), None);
        }
    }
}
