//! Takes out of a command or a message what people would not want to pass on with a report.

use std::cell::OnceCell;
use std::env;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::fs::slashed;
use crate::model::Report;
use crate::text::regex;

/// `--env`, and the word after it as `shell_word` writes it.
static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"--env (\$'(?:[^'\\]|\\.)*'|'[^']*'(?:\\''[^']*')*|[^\s`]+)"));

/// Most texts have nothing to hide, so the patterns are compiled only when one has.
pub struct Shareable {
    home: String,
    /// The pattern that finds the home folder at the start of a path.
    home_pattern: OnceCell<Option<Regex>>,
}

impl Shareable {
    pub fn new() -> Self {
        Self::with_home(&env::home_dir().map(|home| slashed(&home)).unwrap_or_default())
    }

    fn with_home(home: &str) -> Self {
        Self { home: home.trim_end_matches('/').into(), home_pattern: OnceCell::new() }
    }

    fn home_pattern(&self) -> Option<&Regex> {
        let pattern =
            || format!(r"(^|-[IL]|[^\w./~-]|://){}(/|$|[^\w.-])", regex::escape(&self.home));
        self.home_pattern.get_or_init(|| Regex::new(&pattern()).ok()).as_ref()
    }

    /// A copy of the report in which the sentences can be shared. Its results stay as they are.
    pub fn report(&self, report: &Report) -> Report {
        let mut report = report.clone();
        let findings = report.findings.iter_mut().map(|finding| &mut finding.message);
        let causes = report.incomplete.iter_mut().map(|cause| &mut cause.text);
        let students = report.class.iter_mut().flat_map(|class| &mut class.students);
        for text in findings.chain(causes).chain(students.flat_map(|student| &mut student.notes)) {
            *text = self.text(text);
        }
        report
    }

    /// The text without the values of `--env`, and with `~` for the home folder.
    pub fn text(&self, text: &str) -> String {
        let mut text = without_variables(text);
        if self.home.starts_with('/')
            && text.contains(&self.home)
            && let Some(pattern) = self.home_pattern()
        {
            text = pattern.replace_all(&text, "${1}~${2}").into_owned();
        }
        text
    }
}

/// The text with `…` for each value of `--env`.
pub fn without_variables(text: &str) -> String {
    if !text.contains("--env ") {
        return text.into();
    }
    let without_value = |found: &Captures| {
        let word = found[1].trim_start_matches(['$', '\'']);
        match word.split_once('=') {
            Some((name, _)) => format!("--env {name}=…"),
            None => found[0].to_owned(),
        }
    };
    VARIABLE.replace_all(text, without_value).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fs::shell_word;

    #[test]
    fn no_part_of_a_variables_value_stays() {
        for value in
            ["secret", "a secret", "it's secret", "secret\\", "a\n' secret", "`secret`", "a=secret"]
        {
            let command = format!("ojrun --env {} -t 2", shell_word(format!("KEY={value}")));
            assert_eq!(Shareable::with_home("").text(&command), "ojrun --env KEY=… -t 2");
        }
    }

    #[test]
    fn only_the_home_folder_becomes_a_tilde() {
        let text =
            r#"/home/ann/a "/home/ann" -I/home/ann/x --csv=/home/ann/r /home/anna/b /x/home/ann/c"#;
        assert_eq!(
            Shareable::with_home("/home/ann/").text(text),
            r#"~/a "~" -I~/x --csv=~/r /home/anna/b /x/home/ann/c"#
        );
        assert_eq!(Shareable::with_home("/").text("/usr/a"), "/usr/a");
    }
}
