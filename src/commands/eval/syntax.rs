//! Checks the syntax of many Python samples in one process, which spares each a build of its own.
//!
//! Compiling runs none of a sample's code. A sample that fails here is built as usual, which gives
//! its compile error.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use crate::fs::read_text;
use crate::language::Languages;
use crate::model::{Language, Problem, Program, Source};
use crate::runner::{self, RunContext};

const SCRIPT: &str = include_str!("python/check_syntax.py");
const RESULT: &str = "valid";
/// Each sample takes a rule of the sandbox, and one that exceeds a limit voids the others' check.
const SAMPLES_PER_CHECK: usize = 64;

/// Removes the build of each sample whose syntax is valid, if that is all the build would check.
pub fn skip_builds_of_valid_samples(context: &RunContext, problems: &mut [Problem]) {
    let mut sources = Vec::new();
    for solver in problems.iter_mut().flat_map(|problem| &mut problem.solvers) {
        if let Program::Source(source) = &mut solver.program
            && source.call.is_none()
            && only_checks_syntax(&source.language)
        {
            sources.push(source);
        }
    }
    let checks = Vec::from_iter(sources.chunks(SAMPLES_PER_CHECK).map(check_of));
    let built = runner::build(context, &checks);
    let mut valid: HashSet<PathBuf> = HashSet::new();
    for (check, checked) in checks.iter().zip(sources.chunks(SAMPLES_PER_CHECK)) {
        let folder = built.get(check).ok().and_then(|runnable| runnable.own_folders().next());
        let text = folder.and_then(|folder| read_text(&folder.join(RESULT)).ok());
        for position in text.unwrap_or_default().lines().flat_map(str::parse::<usize>) {
            valid.extend(checked.get(position).map(|source| source.entry.clone()));
        }
    }
    for source in sources.into_iter().filter(|source| valid.contains(&source.entry)) {
        Arc::make_mut(&mut source.language).build.clear();
    }
}

fn only_checks_syntax(language: &Language) -> bool {
    Languages::shared_builtin().named("python").is_ok_and(|python| python.build == language.build)
}

/// A program whose build checks these sources.
fn check_of(sources: &[&mut Source]) -> Program {
    let mut check = Source::clone(sources[0]);
    check.linked = sources[1..].iter().map(|source| source.entry.clone()).collect();
    let words = ["{tool}", "-I", "-c", SCRIPT, &format!("{{out}}/{RESULT}"), "{sources}"];
    Arc::make_mut(&mut check.language).build = words.map(String::from).into();
    Program::Source(check)
}
