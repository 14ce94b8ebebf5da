//! Solvers that are functions, as on LeetCode.
//!
//! A language's reader makes an `Outline` of the source with tree-sitter, and `choice` picks the
//! function from it. `driver` adds the files that turn the source into an ordinary program. That
//! program reads what `arguments` makes of a case, and prints the result as JSON. All that the
//! source itself prints goes to standard error.
//!
//! # Adding a language
//!
//! Give it a folder with a reader and a driver, as `go` has, and list it in `LANGUAGES`.

mod arguments;
mod choice;
mod cpp;
mod driver;
mod go;
mod java;
mod javascript;
mod markers;
mod outline;
mod python;
mod rust;
mod syntax;
#[cfg(test)]
mod tests;
mod types;

use crate::model::Language;
pub use arguments::{driver_input, plain_name};
pub use choice::{Clues, choose, defines};
pub use driver::{FunctionLanguage, SourceTexts};
pub use markers::has_markers;
pub use outline::SOLUTION;

const LANGUAGES: [&FunctionLanguage; 6] = [
    &cpp::LANGUAGE,
    &python::LANGUAGE,
    &java::LANGUAGE,
    &rust::LANGUAGE,
    &javascript::LANGUAGE,
    &go::LANGUAGE,
];

/// The reader and the driver for a language, if it has them.
pub fn support_for(language: &Language) -> Option<&'static FunctionLanguage> {
    let family = language.like.as_ref().unwrap_or(&language.id);
    LANGUAGES.into_iter().find(|supported| supported.id == family)
}
