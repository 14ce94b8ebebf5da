//! Reports the rules for pairing that find no case, since a typo there changes the answers.

use anyhow::{Result, ensure};

use super::request::Request;
use super::scan::Tree;
use super::select::{Selected, Targets};
use crate::fs::shell_word;
use crate::model::PairRule;

/// Fails if a `--pair` finds no case. For a rule in `ojrun.toml`, that is only a warning.
pub fn check_rules_are_used(
    tree: &Tree,
    request: &Request,
    targets: &Targets,
    selected: &[Selected],
) -> Result<()> {
    let is_used = |rule: &PairRule| {
        selected.iter().flat_map(|problem| problem.spec.cases.iter()).any(|case| {
            rule.as_input(&case.input).is_some()
                && case.answer.as_ref().is_some_and(|answer| rule.as_answer(answer).is_some())
        })
    };
    // An old revision gets today's rules, and may have named its cases otherwise.
    if request.revision.is_some() {
        return Ok(());
    }
    let Some(first) = selected.first() else {
        return Ok(());
    };
    for rule in request.pair_rules.iter().filter(|rule| !is_used(rule)) {
        let text =
            format!("`--pair {}` finds no input with an answer", shell_word(rule.to_string()));
        // The commands that a run suggests repeat all its flags, even for a problem that needs no rule.
        ensure!(!targets.case_files.is_empty() || request.stress_programs.is_some(), text);
        tree.log.warn(&first.spec.dir.folder, text);
    }
    // Below a project's root, a rule may be meant for other problems.
    for folder in targets.folders.iter().chain([&first.spec.dir.folder]) {
        let project = tree.projects.containing(folder)?;
        let config = project.config.as_ref().filter(|_| project.root.as_ref() == Some(folder));
        for rule in config.into_iter().flat_map(|config| &config.pair_rules) {
            if !is_used(rule) {
                let text = format!("the rule `{rule}` in ojrun.toml finds no input with an answer");
                tree.log.warn(folder, text);
            }
        }
    }
    Ok(())
}
