//! Settles which checker a problem has, if any.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};

use super::names::Helper;
use super::settings::Layers;
use super::solvers::program_at;
use super::survey::Draft;
use super::tree::Tree;
use crate::language::Languages;
use crate::model::{Checker, Note, Setting};
use crate::text::{listed, shell_path, shown};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);

pub fn checker(
    tree: &Tree,
    draft: &Draft,
    layers: &Layers,
    languages: &Languages,
    explained: &mut Vec<Setting>,
) -> Result<Option<Checker>> {
    if let Some(path) = helpers(draft, Helper::Interactor).next() {
        bail!("{} is an interactor, and interactive problems are not supported", shown(path));
    }
    let configured = layers.pick(|it| it.checker.clone());
    let discovered = configured.is_none();
    let (path, origin) = match configured {
        Some(choice) => choice,
        None => (beside_solvers(tree, draft)?, "found beside the solvers"),
    };
    let Some(path) = path else { return Ok(None) };
    if !path.is_file() {
        bail!("{origin}: there is no checker {}", shown(&path));
    }
    if discovered {
        let text = format!("checking with {}, {origin}", shown(&path));
        tree.remarks.note(&draft.home.folder, Note::info(text));
    }
    let (protocol, protocol_origin) =
        layers.pick(|it| it.protocol).unwrap_or((Default::default(), "default"));
    let protocol_name = format!("{protocol:?}").to_lowercase();
    explained.push(Setting { key: "checker", value: shown(&path), origin: origin.into() });
    explained.push(Setting {
        key: "protocol",
        value: protocol_name,
        origin: protocol_origin.into(),
    });
    let time_limit = layers.pick(|it| it.checker_time_limit).map_or(DEFAULT_TIME_LIMIT, |it| it.0);
    Ok(Some(Checker {
        program: program_at(tree, &path, languages)?,
        protocol,
        time_limit,
        discovered,
    }))
}

fn helpers(draft: &Draft, kind: Helper) -> impl Iterator<Item = &PathBuf> {
    draft.programs.helpers.iter().filter(move |(it, _)| *it == kind).map(|(_, path)| path)
}

fn beside_solvers(tree: &Tree, draft: &Draft) -> Result<Option<PathBuf>> {
    let mut checkers: Vec<&PathBuf> = helpers(draft, Helper::Checker).collect();
    if checkers.iter().any(|path| Helper::is_plainly_named(path)) {
        checkers.retain(|path| Helper::is_plainly_named(path));
    }
    match checkers[..] {
        [] => warn_of_one_among_cases(tree, draft).map(|()| None),
        [only] => Ok(Some(only.clone())),
        [first, ..] => bail!(
            "there are several checkers: {}; choose one, as in `--checker {}`",
            listed(checkers.iter().map(|path| shown(path))),
            shell_path(first)
        ),
    }
}

/// There it may be anything, such as a script that runs the tests, so it is not used unasked.
fn warn_of_one_among_cases(tree: &Tree, draft: &Draft) -> Result<()> {
    let first_folder = draft.cases.first().and_then(|case| case.input.parent());
    for folder in draft.home.named_cases.as_deref().into_iter().chain(first_folder) {
        let is_checker =
            |it: &&PathBuf| Helper::of(it) == Some(Helper::Checker) && Helper::is_plainly_named(it);
        if let Some(path) = tree.list(folder)?.sources.iter().find(is_checker) {
            let (name, word) = (shown(path), shell_path(path));
            let text = format!("{name} is not used as a checker; `--checker {word}` would use it");
            tree.remarks.warn(&draft.home.folder, text);
        }
    }
    Ok(())
}
