//! Builds a Go program without the modules that its `go.mod` requires. Go may ask for every one of
//! them, even where this program imports none.

use std::sync::Arc;

use super::dependencies::lacks_go_module;
use super::error::BuildError;
use crate::model::{Language, Source};

/// Runs a command with a copy of `go.mod` that has only its name and its version.
const SCRIPT: &str = r#"grep -E '^[[:space:]]*(module|go)[[:space:]]' go.mod >"$0/go.mod" &&
    GOFLAGS="$GOFLAGS -modfile=$0/go.mod" GOPROXY=off exec "$@""#;

/// How Go reports an import that no module provides. The last two are for a replaced module.
const MISSING_IMPORT: [&str; 4] =
    ["no required module provides", "cannot find module providing", "not in GOROOT", "not in std"];

/// The source with such a build, if its own has failed for want of a module.
pub fn without_modules(source: &Source, error: &anyhow::Error) -> Option<Source> {
    let BuildError::Rejected { log, .. } = error.downcast_ref()? else { return None };
    if !lacks_go_module(log) {
        return None;
    }
    let mut language = Language::clone(&source.language);
    language.build.splice(0..0, ["sh", "-c", SCRIPT, "{tmp}"].map(String::from));
    Some(Source { language: Arc::new(language), ..source.clone() })
}

/// The error to report when both builds have failed. The second one's is the source's own, unless the
/// program does import a module.
pub fn truer_error(first: anyhow::Error, second: anyhow::Error) -> anyhow::Error {
    let imports_module = |line: &String| MISSING_IMPORT.iter().any(|sign| line.contains(sign));
    match second.downcast_ref() {
        Some(BuildError::Rejected { log, .. }) if !log.iter().any(imports_module) => second,
        _ => first,
    }
}
