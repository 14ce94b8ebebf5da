//! Turns a case's input into what the driver of a function reads.

use std::fs::File;
use std::io::{Read, Seek};

use anyhow::{Context, Result};

use super::case_file::{CaseFile, unreadable};
use super::files::write_all;
use crate::exec::anonymous_file;
use crate::fs::{shown, too_large};
use crate::function::driver_input;
use crate::limits::VALUE_BYTES;
use crate::model::{Call, TestRun};
use crate::text::{clean_text, into_string};
use crate::value::parse_arguments;

/// The error for a case that has arguments, but not those that the function takes.
#[derive(Debug, strum::Display)]
pub enum Misfit {
    #[strum(to_string = "{0} does not fit the function")]
    Of(String),
}

/// The driver's input, in a file that is positioned at its start.
pub fn for_driver(test: TestRun, input: &CaseFile, call: &Call) -> Result<File> {
    if input.length > VALUE_BYTES {
        return Err(too_large(VALUE_BYTES)).with_context(|| unreadable(input.path));
    }
    let mut bytes = Vec::new();
    clean_text(&input.file).read_to_end(&mut bytes).with_context(|| unreadable(input.path))?;
    // Other inputs are in the cache or a scratch folder, under names that mean nothing.
    let is_stored = test.case.recipe.is_none() && input.path.starts_with(&test.problem.folder);
    let name = if is_stored { shown(input.path) } else { "the input".into() };
    let arguments = parse_arguments(&into_string(bytes))
        .with_context(|| format!("{name} is not a function's arguments"))?;
    let text = driver_input(call, &arguments).context(Misfit::Of(name))?;
    let mut file = anonymous_file()?;
    write_all(text.as_bytes(), &file)
        .and_then(|()| file.rewind())
        .context("cannot write a temporary file")?;
    Ok(file)
}
