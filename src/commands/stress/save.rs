//! Saves an input and its answer as a case, overwriting nothing.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::discover::is_role_folder;
use crate::fs::write_new;
use crate::fs::{extension, file_name, shown};
use crate::model::{Case, Problem};

/// Where a problem's new cases go, and how their names begin and end.
pub struct Shelf {
    folder: PathBuf,
    prefix: String,
    answer_ending: &'static str,
}

impl Shelf {
    /// Among the problem's cases, unless another folder is asked for. `is_own` tells the user's folders.
    pub fn new(
        problem: &Problem,
        asked_for: Option<PathBuf>,
        is_own: impl Fn(&Path) -> bool,
    ) -> Self {
        let is_stored = |case: &&Case| case.recipe.as_ref().is_none_or(|it| it.input.is_none());
        let stored: Vec<&Case> = problem.cases.iter().filter(is_stored).collect();
        let holder = stored.last().and_then(|case| {
            let holds_several = |folder: &&Path| {
                stored.len() == 1
                    || stored.iter().filter(|it| it.input.starts_with(folder)).nth(1).is_some()
            };
            case.input
                .ancestors()
                .skip(1)
                .filter(|it| !is_role_folder(&file_name(it)))
                .find(holds_several)
        });
        let usual = holder.map_or_else(|| problem.folder.join("tests"), Path::to_owned);
        // In a folder that problems share, a case's name says whose it is.
        let id = file_name(problem.name.as_ref());
        let is_shared = !id.is_empty()
            && !problem.folder.ends_with(&id)
            && stored.iter().all(|it| file_name(&it.input).starts_with(&id));
        let has_out = stored
            .iter()
            .rev()
            .find_map(|it| it.answer.as_deref())
            .is_some_and(|it| extension(it) == "out");
        Self {
            folder: asked_for
                .unwrap_or_else(|| if is_own(&usual) { usual } else { "stress".into() }),
            prefix: if is_shared { format!("{id}-") } else { String::new() },
            answer_ending: if has_out { "out" } else { "ans" },
        }
    }

    /// The files, and whether they are new. A name that is taken by another input gets a number.
    pub fn save(
        &self,
        name: &str,
        input: &[u8],
        answer: Option<&[u8]>,
    ) -> Result<(Vec<PathBuf>, bool)> {
        let mut number = 1;
        loop {
            let suffix = if number == 1 { String::new() } else { format!("-{number}") };
            let path = |ending| self.folder.join(format!("{}{name}{suffix}.{ending}", self.prefix));
            // The answer comes first, so that no run ever finds the input without it.
            let files = Vec::from_iter(
                answer
                    .map(|it| (path(self.answer_ending), it))
                    .into_iter()
                    .chain([(path("in"), input)]),
            );
            let is_free =
                ["in", "ans", "out"].iter().all(|it| path(it).symlink_metadata().is_err());
            for (path, contents) in files.iter().filter(|_| is_free) {
                write_new(path, *contents)
                    .with_context(|| format!("cannot write {}", shown(path)))?;
            }
            if is_free
                || files.iter().all(|(path, contents)| {
                    path.is_file() && fs::read(path).is_ok_and(|it| it == *contents)
                })
            {
                return Ok((files.into_iter().rev().map(|it| it.0).collect(), is_free));
            }
            number += 1;
        }
    }
}
