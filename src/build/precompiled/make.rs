//! Makes a precompilation's result, in the cache that all checkouts share.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::precompilation::{Precompilation, SEARCHED_FOLDER};
use super::schedule::record_failure;
use super::stored::Uses;
use crate::build::compile::{Compilation, compile};
use crate::build::context::BuildContext;
use crate::cache::{self, Inputs, LookUps};
use crate::exec::Observation;

/// A short `--build-timeout` is meant for programs, which take less time.
const LEAST_TIME_LIMIT: Duration = Duration::from_secs(60);

/// Makes a precompilation's result. A failure costs only time, since builds work without it.
pub fn make(context: &mut BuildContext, precompilation: &Precompilation) {
    let Ok(shared) = context.cache.shared() else { return };
    let cancel = &context.setup.host.cancel;
    let made = cache::get_or_make(shared, precompilation.key(), Some(cancel), |out| {
        let observation = run(context, precompilation, out)?;
        Uses::of(&observation, out).write(out)?;
        let inputs = Inputs::record(shared, observation, &[out], LookUps::UseExistence);
        inputs.context("its inputs are not known").map(Some)
    });
    if made.is_err() && !cancel.is_requested() {
        record_failure(&shared.facts, precompilation);
    }
}

fn run(
    context: &mut BuildContext,
    precompilation: &Precompilation,
    out: &Path,
) -> Result<Observation> {
    let (name, text) = &precompilation.input;
    fs::write(out.join(name), text)?;
    fs::create_dir(out.join(SEARCHED_FOLDER))?;
    let mut access = context.setup.policy.for_toolchain(&precompilation.toolchain);
    access.allow_writing(out);
    let compilation = Compilation {
        words: precompilation.command(out),
        env: precompilation.env.clone(),
        folder: precompilation.folder.as_deref().unwrap_or(out),
        copy: None,
        tmp: &context.runners.compiler.empty_folder()?,
        out,
        access,
        time_limit: context.setup.time_limit.max(LEAST_TIME_LIMIT),
    };
    Ok(compile(context, compilation)?.1)
}
