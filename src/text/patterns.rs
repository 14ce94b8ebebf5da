//! Compiles the regular expressions that are written in this program's source.

use regex::{Regex, bytes};

/// A pattern for text.
pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a test uses every pattern")
}

/// A pattern for bytes, in which classes such as `\w` have only ASCII.
pub fn byte_regex(pattern: &str) -> bytes::Regex {
    bytes::RegexBuilder::new(pattern).unicode(false).build().expect("a test uses every pattern")
}
