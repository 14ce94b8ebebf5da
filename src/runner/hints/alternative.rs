//! Builds a source with another flag or in another language.

use std::path::Path;
use std::sync::Arc;

use crate::build::{BuildError, BuildRunners, Runnable};
use crate::discover::languages_here;
use crate::fs::{from_here, shell_word, slashed};
use crate::model::{Language, Program, Source};
use crate::runner::context::RunContext;

pub const PYTHON2_IS_MISSING: &str =
    "this looks like Python 2; install `python2` and give `-l python2`";

/// Another way to build a source.
#[derive(Clone)]
pub enum Alternative<'a> {
    /// One `-I` with its folder, or other flags with spaces between them.
    Flags(&'a str),
    /// The encoding in which `javac` reads it.
    Encoding(&'a str),
    OtherLanguage(&'a str),
}

impl Alternative<'_> {
    /// The words that choose it on the command line.
    pub fn option(&self) -> String {
        match *self {
            Self::OtherLanguage(id) => format!("-l {id}"),
            Self::Encoding(name) => format!("--flags '-encoding {name}'"),
            Self::Flags(flag) => match flag.strip_prefix("-I") {
                Some(folder) => {
                    let folder = slashed(from_here(Path::new(folder)));
                    format!("--flags {}", shell_word(format!("-I{folder}")))
                }
                None => format!("--flags {}", shell_word(flag)),
            },
        }
    }

    /// Builds a source in this way. `None` if the run is ending, or the other language is not defined.
    pub fn build(
        &self,
        context: &RunContext,
        source: &Source,
    ) -> Option<Result<Runnable, BuildError>> {
        if context.is_cancelled() {
            return None;
        }
        let with_flags = |flags: &[&str]| {
            let mut language = Language::clone(&source.language);
            language.flags.extend(flags.iter().map(|&flag| flag.into()));
            Arc::new(language)
        };
        let language = match *self {
            Self::OtherLanguage(id) => languages_here().ok()?.named(id).ok()?.clone(),
            Self::Encoding(name) => with_flags(&["-encoding", name]),
            Self::Flags(flag) if flag.starts_with("-I") => with_flags(&[flag]),
            Self::Flags(flags) => with_flags(&Vec::from_iter(flags.split(' '))),
        };
        let program = Program::Source(Source { language, ..source.clone() });
        Some(context.builder.build(&mut BuildRunners::new(&context.host), &program))
    }
}
