//! Makes a `Problem` of a choice: reads its settings, and settles its solvers and its checker.

use std::path::Path;

use anyhow::Result;

use super::Request;
use super::checker::checker;
use super::config::{Config, PROBLEM_FILE};
use super::select::Choice;
use super::settings::Layers;
use super::tree::Tree;
use super::variants::Lineup;
use crate::model::{Match, Problem};
use crate::text::{about, shown};

pub fn assemble(tree: &Tree, name: String, choice: &Choice, request: &Request) -> Result<Problem> {
    let draft = &*choice.draft;
    let project = tree.projects.governing(&draft.home.folder)?;
    request.languages.iter().try_for_each(|id| project.languages.named(id).map(drop))?;
    let home = &draft.home;
    let case_folder = draft.cases[0].input.ancestors().find(|it| it.parent() == Some(&home.folder));
    let candidates = [Some(home.folder.as_path()), home.named_cases.as_deref(), case_folder]
        .into_iter()
        .flatten();
    let own_file = candidates.map(|folder| folder.join(PROBLEM_FILE)).find(|file| file.is_file());
    let config = own_file.map(|file| Config::read(&file)).transpose()?;
    let configs: Vec<&Config> = config.iter().chain(&project.config).collect();
    let from_files = configs.iter().map(|config| (shown(&config.path), &config.overrides));
    let layers = Layers(
        [("command line".into(), &request.overrides)].into_iter().chain(from_files).collect(),
    );

    let mut settings = layers.settle();
    let comparison = settings.comparison;
    if comparison.mode == Match::Exact && (comparison.ignore_case || comparison.tolerance.is_some())
    {
        let text = format!(
            "{}an exact match is of bytes, so tolerance and letter case play no part",
            about(&name)
        );
        tree.remarks.warn(&draft.home.folder, text);
    }
    let checker = checker(tree, draft, &layers, &project.languages, &mut settings.explained)?;

    let checker_path = checker.as_ref().and_then(|checker| checker.program.path());
    let lineup = Lineup { tree, languages: &project.languages, config: config.as_ref() };
    let (solvers, reference) = lineup.settle(choice, checker_path, &request.forms)?;

    let mut problem = Problem {
        name,
        folder: draft.home.folder.clone(),
        cases: draft.cases.clone(),
        unselected: Vec::new(),
        solvers,
        reference,
        checker,
        settings,
        settings_files: configs.iter().map(|config| config.path.clone()).collect(),
    };
    if !choice.wants_all_cases() {
        problem.select_cases(|case| {
            case.files().flat_map(Path::ancestors).any(|it| choice.case_paths.contains(it))
        });
    }
    Ok(problem)
}
