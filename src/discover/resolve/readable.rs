//! Checks that a program's sources can be read, before a compiler waits on one or runs out of memory.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::fs::{check_file, extension, read_bytes, shown, too_large};
use crate::limits::SOURCE_BYTES;
use crate::model::{Bundle, Program};
use crate::text::length_with_constants;

/// Fails if a file of the program is missing, is not a regular file, or is too large.
pub fn check_readable(program: &Program) -> Result<()> {
    match program {
        Program::Source(source) => {
            let language = &source.language;
            for file in source.files() {
                let mut extensions = language.extensions.iter().chain(&language.headers);
                let is_code =
                    file == source.entry || extensions.any(|known| known == extension(file));
                // Data that a source embeds or loads may have any size.
                let is_limited = is_code && extension(file) != "json";
                check_one(file, if is_limited { SOURCE_BYTES } else { u64::MAX })?;
            }
            source.bundle.as_deref().map_or(Ok(()), check_constants)
        }
        Program::Cargo(binary) => check_one(&binary.entry, SOURCE_BYTES),
        Program::Scripted { bundle, .. } => {
            for file in bundle.originals() {
                check_one(file, u64::MAX)?;
            }
            check_constants(bundle)
        }
        Program::Executable(_) | Program::Command { .. } | Program::Unsupported { .. } => Ok(()),
    }
}

/// The program, or else one that cannot be run and says why, so that other solvers are still judged.
pub fn unsupported_if_unreadable(program: Program) -> Program {
    match (check_readable(&program), program.path()) {
        (Err(error), Some(path)) => {
            Program::Unsupported { path: path.into(), reason: format!("{error:#}") }
        }
        _ => program,
    }
}

fn check_one(file: &Path, limit: u64) -> Result<()> {
    check_file(file, limit).with_context(|| format!("cannot read {}", shown(file)))
}

fn check_constants(bundle: &Bundle) -> Result<()> {
    if bundle.constants.is_empty() {
        return Ok(());
    }
    for file in bundle.originals() {
        let text = read_bytes(file, SOURCE_BYTES)
            .with_context(|| format!("cannot read {}", shown(file)))?;
        ensure!(
            length_with_constants(&text, &bundle.constants) <= SOURCE_BYTES,
            "cannot read {}: with its constants filled in, {}",
            shown(file),
            too_large(SOURCE_BYTES)
        );
    }
    Ok(())
}
