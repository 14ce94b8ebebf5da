//! AtCoder's `tools`: a Cargo package with the binaries `gen`, `vis` and perhaps `tester`.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use crate::formats::shared::cargo;
use crate::formats::shared::package_dir::PackageDir;
use crate::fs::{shell_path, shown};
use crate::model::{CargoBinary, Diagnostic, Program};
use crate::text::regex;

pub const FOLDER: &str = "tools";
pub const SEEDS_FILE: &str = "seeds.txt";
pub const INPUTS_FOLDER: &str = "in";
pub const TESTER: &str = "tester";
const SCORER: &str = "vis";

/// The start of a command whose name is not written in the source.
static STARTS_GIVEN_COMMAND: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"Command::new\(\s*[^"\s]"#));

/// The program that gives the scores.
pub enum Judge {
    /// It reads an input and an output.
    Scorer(Program),
    /// It starts the solver and talks to it.
    Tester(Program),
}

/// The package. In a repository without one, it has no binaries.
pub struct Tools {
    pub folder: PathBuf,
    pub manifest: PathBuf,
    pub binaries: Vec<CargoBinary>,
    /// Whether `tester` starts the command in its arguments. People also give that name to a
    /// program of their own that runs all the cases.
    is_interactive: bool,
}

/// Whether a folder has the tools, and inputs or their seeds.
pub fn are_in(folder: &Path) -> bool {
    let tools = folder.join(FOLDER);
    let has_binary = |name: &str| tools.join(format!("src/bin/{name}.rs")).is_file();
    tools.join("Cargo.toml").is_file()
        && (has_binary(SCORER) || has_binary(TESTER))
        && (tools.join(INPUTS_FOLDER).is_dir()
            || folder.join(INPUTS_FOLDER).is_dir() && has_binary(SCORER)
            || tools.join(SEEDS_FILE).is_file())
}

impl Tools {
    pub fn read(dir: PackageDir) -> Result<Self> {
        let folder = dir.folder.join(FOLDER);
        let binaries = cargo::binaries(dir.tree, &folder)?.unwrap_or_default();
        let is_interactive = binaries.iter().any(|binary| {
            let sources = [&binary.entry, &folder.join("src/lib.rs")];
            binary.name == TESTER
                && sources
                    .iter()
                    .any(|file| STARTS_GIVEN_COMMAND.is_match(&dir.tree.scanner().text(file)))
        });
        Ok(Self { manifest: folder.join("Cargo.toml"), folder, binaries, is_interactive })
    }

    pub fn binary(&self, name: &str) -> Option<&CargoBinary> {
        self.binaries.iter().find(|binary| binary.name == name)
    }

    pub fn is_interactive(&self) -> bool {
        self.is_interactive
    }

    /// The tester if the problem is interactive, or else the scorer.
    pub fn judge(&self, diagnostics: &mut Vec<Diagnostic>) -> Option<Judge> {
        match self.binary(TESTER) {
            Some(tester) if self.is_interactive => {
                return Some(Judge::Tester(Program::Cargo(tester.clone())));
            }
            Some(tester) => diagnostics.push(Diagnostic::warning(format!(
                "{} is not used, because it does not seem to start a command that it is given; \
                 `--interactor {} --protocol score` would use it",
                shown(&tester.entry),
                shell_path(&tester.entry)
            ))),
            None => {}
        }
        Some(Judge::Scorer(Program::Cargo(self.binary(SCORER)?.clone())))
    }
}
