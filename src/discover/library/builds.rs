//! Builds a library's tests as its own tool would: with its compilers, and its root on the path.

use std::env;
use std::path::Path;

use anyhow::Result;

use crate::config::with_absolute_paths;
use crate::formats::library::{Compiler, Environment};
use crate::formats::{family, is_executable};
use crate::fs::file_name;
use crate::language::Languages;
use crate::model::Language;
use crate::text::escape;

/// The tools' default flags, without those that only add warnings and symbols.
const CPP_FLAGS: [&str; 2] = ["-std=c++17", "-O2"];

/// One way to build the tests.
pub struct Build {
    pub languages: Languages,
    pub compiler: Compiler,
    /// What is added to the names of its solvers.
    pub suffix: String,
}

/// A build for each of the library's C++ environments. Other languages have only the first.
pub struct Builds(pub Vec<Build>);

impl Builds {
    pub fn new(languages: &Languages, root: &Path, environments: &[Environment]) -> Result<Self> {
        let mut builds = vec![Build::new(languages, root, environments.first())?];
        for (index, environment) in environments.iter().enumerate().skip(1) {
            let mut build = Build::new(languages, root, Some(environment))?;
            let name = escape(&build.compiler.name);
            let is_repeated = builds.iter().any(|other| other.compiler.name == build.compiler.name);
            build.suffix = if is_repeated {
                format!(" ({name} #{})", index + 1)
            } else {
                format!(" ({name})")
            };
            builds.push(build);
        }
        Ok(Self(builds))
    }

    pub fn languages(&self) -> &Languages {
        &self.0[0].languages
    }

    /// The builds of a source.
    pub fn of(&self, source: &Path) -> &[Build] {
        if self.is_cpp(source) { &self.0 } else { &self.0[..1] }
    }

    pub fn is_cpp(&self, source: &Path) -> bool {
        self.languages().by_extension(source).is_some_and(|language| family(language) == "cpp")
    }
}

impl Build {
    /// What `ojrun.toml` says of a language wins over the environment.
    fn new(languages: &Languages, root: &Path, environment: Option<&Environment>) -> Result<Self> {
        let mut languages = languages.with_defaults(|language| {
            if language.id == "cpp" {
                use_environment(language, root, environment);
            }
        })?;
        languages.edit_each(|language| add_to_search_path(language, root));
        let cpp = languages.named("cpp")?;
        let tool = cpp.tools.iter().find(|tool| is_on_path(tool)).or(cpp.tools.first());
        let name = tool.map(|tool| file_name(tool.as_ref())).unwrap_or_default();
        let compiler = Compiler { name, flags: cpp.flags.clone() };
        Ok(Self { languages, compiler, suffix: String::new() })
    }
}

fn use_environment(cpp: &mut Language, root: &Path, environment: Option<&Environment>) {
    cpp.standards.clear();
    cpp.flags = CPP_FLAGS.map(String::from).into();
    let Some(Environment { compiler, flags }) = environment else { return };
    // The tools run the compiler in the root.
    let is_path = compiler.contains('/');
    cpp.tools =
        vec![if is_path { root.join(compiler).display().to_string() } else { compiler.clone() }];
    if let Some(flags) = flags.as_ref().filter(|flags| !flags.is_empty()) {
        cpp.flags = with_absolute_paths(flags, root);
    }
}

/// Lets a language's sources include or import a file by its path from the root.
fn add_to_search_path(language: &mut Language, root: &Path) {
    let root = root.display().to_string();
    match family(language) {
        "c" | "cpp" => language.flags.push(format!("-I{root}")),
        "python" => {
            const VARIABLE: &str = "PYTHONPATH";
            let earlier = language.env.remove(VARIABLE).or_else(|| env::var(VARIABLE).ok());
            let mut folders = vec![root.clone()];
            folders.extend(earlier.filter(|list| !list.is_empty()));
            language.env.insert(VARIABLE.into(), folders.join(":"));
            language.reads.push(root);
        }
        "haskell" => {
            language.build.push(format!("-i{root}"));
            language.reads.push(root);
        }
        _ => {}
    }
}

fn is_on_path(tool: &str) -> bool {
    let folders = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&folders).any(|folder| is_executable(&folder.join(tool)))
}
