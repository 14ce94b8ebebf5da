//! How to make something that later builds use.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::build::toolchain::Toolchain;
use crate::cache::Fingerprint;
use crate::language::template::Values;

/// The empty folder in `{out}` in which a compiler's searches for headers are observed.
pub const SEARCHED_FOLDER: &str = "include";

#[derive(Clone, Debug)]
pub struct Precompilation {
    /// What it makes, for messages.
    pub name: String,
    /// The name and the text of the file in `{out}` that is compiled.
    pub(super) input: (&'static str, String),
    pub(super) toolchain: Toolchain,
    /// The tool's arguments, with the placeholders `{flags}` and `{out}`.
    pub(super) arguments: Vec<String>,
    pub(super) compiler_flags: Vec<String>,
    pub(super) env: Vec<(String, OsString)>,
    /// Where the tool runs, if not in `{out}`.
    pub(super) folder: Option<PathBuf>,
    /// The fingerprint of all else that the result depends on, apart from files.
    #[expect(dead_code, reason = "the key covers it")]
    pub(super) machine: Fingerprint,
    /// The flags with which a build uses the result in `{out}`.
    pub(super) flags: Vec<String>,
}

impl Precompilation {
    pub fn key(&self) -> Fingerprint {
        Fingerprint::of(self)
    }

    pub(super) fn command(&self, out: &Path) -> Vec<OsString> {
        let mut values = Values::default();
        values.set_list("flags", &self.compiler_flags);
        values.set("out", out);
        [vec![self.toolchain.tool.clone().into()], values.command(&self.arguments)].concat()
    }
}

pub fn words(line: &str) -> Vec<String> {
    line.split_whitespace().map(String::from).collect()
}
