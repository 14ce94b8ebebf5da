//! Finds the goal of a Makefile that builds the solver, and makes it.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use regex::bytes::Regex;

use super::compilers::COMPILER;
use super::work::{Outcome, Work};
use crate::build::context::BuildContext;
use crate::discover::is_development_target;
use crate::fs::{extension, file_stem};

/// The most goals that are looked at, apart from the default one.
const MOST_GOALS: usize = 20;
/// Where the default goal makes more programs than this, the solver's own target is preferred.
const MOST_PROGRAMS: usize = 8;

/// The name of a rule, or of a variable that may name one, with its value.
static GOAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m-u)^(\w[\w./-]*) *:(?:[^=]|$)|^\w+ *:?= *(\w[\w/-]*) *$")
        .expect("the pattern is valid")
});

pub fn build(context: &mut BuildContext, work: &mut Work, make: &Path) -> Result<Outcome> {
    let text = work.read(&work.build_file).unwrap_or_default();
    let make = make.as_os_str();
    let mut goals = vec![None];
    let default_commands = commands(context, work, make, None)?;
    let programs = programs_made_by(&default_commands);
    if programs.len() > MOST_PROGRAMS
        && let Some(own) =
            programs.iter().find(|program| file_stem(program.as_ref()) == file_stem(&work.entry))
    {
        goals.insert(0, Some(own.to_string()));
    }
    goals.extend(other_goals(&text, work).into_iter().map(Some));
    if let Some(target) = &work.project.target {
        goals = vec![Some(target.clone())];
    }

    for goal in goals {
        let commands = match &goal {
            Some(goal) => commands(context, work, make, Some(goal))?,
            None => default_commands.clone(),
        };
        if !builds(&commands, &work.entry) {
            continue;
        }
        work.add_compilers_in(commands.as_bytes())?;
        // With `-k`, another program's error does not keep this one from being built.
        let mut words = vec![make, "-k".as_ref()];
        words.extend(goal.as_deref().map(OsStr::new));
        if work.build(context, &words)? == Outcome::Built {
            return Ok(Outcome::Built);
        }
    }
    // This fails, with the reason, if the Makefile cannot be read or lacks a file.
    if default_commands.is_empty() && text.trim_ascii().contains(&b':') {
        work.run(context, &[make, "-n".as_ref()])?;
    }
    Ok(Outcome::NoTarget)
}

/// The commands that making a goal would run.
fn commands(
    context: &mut BuildContext,
    work: &mut Work,
    make: &OsStr,
    goal: Option<&str>,
) -> Result<String> {
    let mut words = vec![make, "-n".as_ref(), "-k".as_ref()];
    words.extend(goal.map(OsStr::new));
    Ok(work.ask(context, &words)?.replace("\\\n", " "))
}

/// The goals to look at if the default one does not build the solver, the likeliest first.
fn other_goals(makefile: &[u8], work: &Work) -> Vec<String> {
    let mut goals = Vec::new();
    for found in GOAL.captures_iter(makefile) {
        let name = found.get(1).or(found.get(2)).map_or(&[][..], |name| name.as_bytes());
        goals.push(String::from_utf8_lossy(name).into_owned());
    }
    let stem = file_stem(&work.entry);
    if makefile.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"%:")) {
        let folder = work.build_file.with_file_name("");
        let path = work.entry.strip_prefix(folder).unwrap_or(&work.entry).with_extension("");
        goals.push(format!("./{}", path.display()));
    }
    goals.retain(|goal| extension(goal.as_ref()) != "o" && !goal.contains("clean"));
    goals.sort_by_key(|goal| {
        let is_likely = ["all", "build", "release", &stem].contains(&&*file_stem(goal.as_ref()));
        (!is_likely, is_development_target(goal))
    });
    goals.truncate(MOST_GOALS);
    goals
}

/// Whether some commands may compile the solver's source, and link a program.
fn builds(commands: &str, entry: &Path) -> bool {
    let is_entry = |word: &str| {
        let path = word.trim_matches(['"', '\'', ';']).rsplit("./").next().unwrap_or_default();
        !path.is_empty() && (entry.ends_with(path) || path.contains('*'))
    };
    let compiler_lines = || commands.lines().filter(|line| COMPILER.is_match(line.as_bytes()));
    // The shell may supply the name, as in `g++ $(find src -name '*.cpp')`.
    let may_compile =
        |line: &str| line.contains(['$', '`']) || line.split_whitespace().any(is_entry);
    // A dry run of another Makefile stops at a library that is not there yet.
    let is_recursive = |line: &str| {
        line.contains("make") && line.split([' ', '(']).any(|word| word == "-C" || word == "cd")
    };
    (compiler_lines().any(may_compile) && compiler_lines().any(links))
        || commands.lines().any(is_recursive)
}

/// The executables that some commands link.
fn programs_made_by(commands: &str) -> Vec<&str> {
    let lines = commands.lines().filter(|line| COMPILER.is_match(line.as_bytes()) && links(line));
    lines
        .filter_map(|line| line.split_whitespace().skip_while(|word| *word != "-o").nth(1))
        .collect()
}

fn links(line: &str) -> bool {
    line.split(['&', ';']).any(|command| !command.split_whitespace().any(|word| word == "-c"))
}
