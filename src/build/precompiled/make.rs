//! Makes a recipe's result, in the cache that all checkouts share.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::recipe::{Recipe, SEARCHED_FOLDER};
use super::schedule::record_failure;
use super::stored::Uses;
use crate::build::compile::{Compilation, compile};
use crate::build::context::BuildContext;
use crate::cache::{self, Inputs, LookUps};
use crate::exec::Observation;

/// A short `--build-timeout` is meant for programs, which take less time.
const LEAST_TIME_LIMIT: Duration = Duration::from_secs(60);

/// Makes a recipe's result. A failure costs only time, since builds work without it.
pub fn make(context: &mut BuildContext, recipe: &Recipe) {
    let Ok(shared) = context.cache.shared() else { return };
    let cancel = &context.setup.host.cancel;
    let made = cache::get_or_make(shared, recipe.key(), Some(cancel), |out| {
        let observation = run(context, recipe, out)?;
        Uses::of(&observation, out).write(out)?;
        let inputs = Inputs::record(shared, observation, &[out], LookUps::UseExistence);
        inputs.context("its inputs are not known").map(Some)
    });
    if made.is_err() && !cancel.is_requested() {
        record_failure(&shared.facts, recipe);
    }
}

fn run(context: &mut BuildContext, recipe: &Recipe, out: &Path) -> Result<Observation> {
    let (name, text) = &recipe.input;
    fs::write(out.join(name), text)?;
    fs::create_dir(out.join(SEARCHED_FOLDER))?;
    let mut access = context.setup.policy.for_toolchain(&recipe.toolchain);
    access.allow_writing(out);
    let compilation = Compilation {
        words: recipe.command(out),
        env: recipe.env.clone(),
        folder: recipe.folder.as_deref().unwrap_or(out),
        copy: None,
        tmp: &context.runners.compiler.empty_folder()?,
        out,
        access,
        time_limit: context.setup.time_limit.max(LEAST_TIME_LIMIT),
    };
    Ok(compile(context, compilation)?.1)
}
