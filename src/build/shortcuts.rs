//! Runs a compiler with the flags that save time now or later, and again without those that may have made it fail.
//!
//! So a compile error is always one that the language's own command gives, in the same words.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, io};

use anyhow::{Context, Result, bail};
use regex::bytes::Regex;

use super::compile::{Compilation, attempt, rejection};
use super::context::BuildContext;
use super::paths::PrefixMap;
use super::precompiled::Precompiled;
use super::static_link::{behaves_the_same, split_output};
use crate::exec::{Observation, Operation};
use crate::fs::shown;
use crate::text::byte_regex;

static LINK_ERROR: LazyLock<Regex> =
    LazyLock::new(|| byte_regex("collect2: |linker command failed"));
static SOURCE_LINE: LazyLock<Regex> = LazyLock::new(|| byte_regex(r":\d+:\d+: "));

/// The additions to a language's command.
pub struct Shortcuts<'a> {
    pub precompiled: Option<Precompiled>,
    pub static_flags: &'static [&'static str],
    pub prefix_map: Option<PrefixMap<'a>>,
}

/// Compiles. Returns what the language's own command would print, and the files that it would use.
pub fn compile(
    context: &mut BuildContext,
    plain: &Compilation,
    mut shortcuts: Shortcuts,
) -> Result<(Vec<u8>, Observation)> {
    let given = entries_of(plain.out)?;
    let undo = || remove_outputs(plain.out, &given);
    loop {
        undo()?;
        let compilation = shortcuts.added_to(context, plain);
        let mut attempt = attempt(context, &compilation, undo)?;
        if !attempt.has_succeeded() {
            if attempt.was_stopped() || !shortcuts.remove_one(&attempt.finished.error_text()?) {
                bail!(rejection(context, &compilation, attempt)?);
            }
            continue;
        }
        // Only now are the headers on the include path known.
        let opened =
            attempt.observation.files.iter().filter(|file| file.operation == Operation::Open);
        let opened = opened.map(|file| Path::new(&file.path));
        if shortcuts.prefix_map.take_if(|map| !map.is_harmless_to(opened)).is_some() {
            continue;
        }
        let mut output = attempt.finished.output_head(usize::MAX)?;
        if !shortcuts.static_flags.is_empty() {
            let (rules, table) = split_output(&output);
            if !behaves_the_same(table, &attempt.finished.error_text()?, plain.tmp) {
                shortcuts.static_flags = &[];
                continue;
            }
            output.truncate(rules.len());
        }
        if let Some(precompiled) = &mut shortcuts.precompiled {
            attempt.observation.files.append(&mut precompiled.files);
        }
        return Ok((output, attempt.observation));
    }
}

/// Removes what an earlier attempt has added to `out`, which the next would take for finished work.
/// `javac` writes the classes that have no error, and then does not look at those that they use.
fn remove_outputs(out: &Path, given: &[PathBuf]) -> Result<()> {
    for path in entries_of(out)?.iter().filter(|path| !given.contains(path)) {
        let is_folder = path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir());
        let removed = if is_folder { fs::remove_dir_all(path) } else { fs::remove_file(path) };
        removed.with_context(|| format!("cannot remove {}", shown(path)))?;
    }
    Ok(())
}

fn entries_of(folder: &Path) -> Result<Vec<PathBuf>> {
    let read = || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>();
    read().with_context(|| format!("cannot read {}", shown(folder)))
}

impl Shortcuts<'_> {
    fn added_to<'a>(&self, context: &BuildContext, plain: &Compilation<'a>) -> Compilation<'a> {
        let mut compilation = plain.clone();
        let mut flags = Vec::from_iter(self.static_flags.iter().map(OsString::from));
        flags.extend(self.prefix_map.iter().map(|map| map.flag.clone()));
        if let Some(precompiled) = &self.precompiled {
            context.setup.policy.allow(&mut compilation.access, &precompiled.folder);
            flags.extend(precompiled.flags.iter().cloned());
        }
        // A precompiled header must come before any other that a flag includes.
        compilation.words.splice(1..1, flags);
        compilation
    }

    /// Removes the likeliest cause of these errors. Returns whether there was one.
    fn remove_one(&mut self, errors: &[u8]) -> bool {
        let is_static = !self.static_flags.is_empty();
        if is_static && LINK_ERROR.is_match(errors) {
            self.static_flags = &[];
        } else if self.precompiled.is_some() {
            self.precompiled = None;
        } else if is_static && !SOURCE_LINE.is_match(errors) {
            self.static_flags = &[];
        } else if self.prefix_map.as_ref().is_some_and(|map| !map.are_paths_full(errors)) {
            self.prefix_map = None;
        } else {
            return false;
        }
        true
    }
}
