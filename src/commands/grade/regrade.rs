//! Grading some students again, with the flags that their hints name.

use std::env;

use crate::commands::options::RunOptions;
use crate::discover::Class;
use crate::fs::shell_word;

/// Notes the rules of a run with `--student`, since the sheet's other rows may have had others.
pub fn note_rules(run: &RunOptions, class: &mut Class) {
    let mut flags = run.rule_flags.clone();
    flags.retain(|flag| !flag.starts_with("--sandbox"));
    if !run.request.filters.variants.is_empty() && !flags.is_empty() {
        for student in &mut class.students {
            student.roster_notes.push(format!("graded with `{}`", flags.join(" ")));
        }
    }
}

/// The command of this run without its selection of students, and without the reports that a run
/// on fewer students would replace.
pub fn typed_command() -> String {
    const LEFT_OUT: [&str; 6] = ["--student", "--csv", "--json", "--junit", "--markdown", "--html"];
    let mut command = String::from("ojrun");
    let mut words = env::args_os().skip(1);
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        if LEFT_OUT.contains(&&*text) {
            words.next();
        } else if !text.split_once('=').is_some_and(|(flag, _)| LEFT_OUT.contains(&flag)) {
            command += &format!(" {}", shell_word(word.as_encoded_bytes()));
        }
    }
    command
}
