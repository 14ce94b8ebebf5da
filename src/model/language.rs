//! The definition of a programming language.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

/// How to recognise, build and run one language. `docs/reference/languages.md` explains each field.
#[derive(Clone, Debug, Default)]
pub struct Language {
    pub id: String,
    /// The folder of the `ojrun.toml` that changed it. Its commands run there.
    pub folder: Option<PathBuf>,
    /// The language that it was derived from.
    pub like: Option<String>,
    pub extensions: Vec<String>,
    /// Extensions of files that sources include but that are not programs.
    pub headers: Vec<String>,
    /// The compiler or interpreter: the first of these that is installed.
    pub tools: Vec<String>,
    /// What runs a built program, when that is not `tools`.
    pub runtime: Option<String>,
    /// A command that prints the real tool, or the folder above its `bin`, to bypass a version manager.
    pub locate: Vec<String>,
    pub version: Vec<String>,
    /// Flags that select a standard, the newest first. The first that the tool accepts is used.
    pub standards: Vec<String>,
    /// A command that succeeds if the tool accepts `{flags}`.
    pub probe: Vec<String>,
    pub flags: Vec<String>,
    /// What `--debug` adds to `flags`, and to `env`.
    pub debug_flags: Vec<String>,
    pub debug_env: BTreeMap<String, String>,
    pub build: Vec<String>,
    /// Whether `build` prints the files that it read, as Make rules.
    pub prints_inputs: bool,
    /// Whether `build` may use precompiled headers, or an archive of `javac`'s classes.
    pub precompiles: bool,
    /// Whether `build` may link statically.
    pub links_statically: bool,
    /// The compiler's flag that takes `=OLD=NEW`, and changes the paths that it writes into a program.
    pub prefix_map_flag: Option<String>,
    /// The pattern of a source that asks for its own path, and so must get the real one.
    pub own_path: Option<Pattern>,
    /// A file in a parent folder that makes all sources below it part of the build.
    pub project_file: Option<String>,
    /// Variables that change what `build` makes.
    pub build_reads_env: Vec<String>,
    pub run: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// What else `strict` lets it read: paths, or names in the source's folder and those above.
    pub reads: Vec<String>,
    /// What the runtime prints when its heap is full.
    pub out_of_memory: Vec<String>,
    /// The pattern of an entry point. `None` where any file can be run.
    pub main: Option<Pattern>,
    pub imports: Vec<Import>,
    pub links: Links,
}

/// One way in which a source refers to another file.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Import {
    /// A pattern whose first group captures a name, or several separated by commas.
    pub pattern: Pattern,
    /// The paths that a name may stand for.
    pub files: Vec<String>,
    /// Whether the pattern can match by chance. If so, a file with an entry point stays a solver.
    #[serde(default)]
    pub loose: bool,
}

/// Which other sources are handed to the compiler along with the entry point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Links {
    /// None: the compiler finds them.
    #[default]
    None,
    /// Those that share a name with an included header.
    Headers,
    /// Those in the same folder that have no entry point.
    Folder,
}

/// A regular expression over lines of source, compiled when first used: most runs need few.
#[derive(Clone, Deserialize)]
#[serde(from = "String")]
pub struct Pattern {
    text: String,
    compiled: Arc<OnceLock<Result<Regex, regex::Error>>>,
}

impl Pattern {
    pub fn regex(&self) -> Result<&Regex, &regex::Error> {
        let compile = || RegexBuilder::new(&self.text).unicode(false).multi_line(true).build();
        self.compiled.get_or_init(compile).as_ref()
    }
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        Self { text, compiled: Arc::default() }
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(f)
    }
}
