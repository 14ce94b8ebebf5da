//! The kinds of program that can be built and run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Call, Language};

#[derive(Clone, Debug)]
pub enum Program {
    Source(Source),
    Cargo(CargoBinary),
    Executable(PathBuf),
    /// A command line as typed, and its words.
    Command {
        line: String,
        words: Vec<String>,
    },
    /// A folder with a `run` script, or with a `build` script that makes one.
    Scripted {
        folder: PathBuf,
        bundle: Bundle,
    },
    /// A program that a package lists and that cannot be run here.
    Unsupported {
        path: PathBuf,
        reason: String,
    },
}

impl Program {
    /// The file or folder that names it on a command line.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Source(source) => Some(&source.entry),
            Self::Cargo(binary) => Some(&binary.entry),
            Self::Executable(path)
            | Self::Scripted { folder: path, .. }
            | Self::Unsupported { path, .. } => Some(path),
            Self::Command { .. } => None,
        }
    }

    /// Selects the debug build, in which an error stops the program and shows its line.
    pub fn switch_to_debug(&mut self) {
        match self {
            Self::Source(source) => {
                let language = Arc::make_mut(&mut source.language);
                language.flags.append(&mut language.debug_flags);
                language.env.append(&mut language.debug_env);
            }
            Self::Cargo(binary) => binary.is_debug = true,
            _ => {}
        }
    }

    /// Lets a library be preloaded into it.
    pub fn link_dynamically(&mut self) {
        if let Self::Source(source) = self
            && source.language.links_statically
        {
            Arc::make_mut(&mut source.language).links_statically = false;
        }
    }

    /// The user's files that it is known to consist of.
    pub fn files(&self) -> Vec<&Path> {
        let mut files = match self {
            Self::Source(source) => source.files().collect(),
            Self::Cargo(binary) => vec![binary.entry.as_path(), &binary.manifest],
            Self::Executable(path) | Self::Unsupported { path, .. } => vec![path.as_path()],
            Self::Command { words, .. } => words.iter().map(Path::new).collect(),
            Self::Scripted { bundle, .. } => bundle.originals().collect(),
        };
        if let Self::Source(Source { project: Some(project), .. }) = self {
            files.push(&project.file);
        }
        if let Some(submission) = self.submission() {
            files.extend(submission.files.iter().map(PathBuf::as_path));
        }
        files
    }

    /// What is called in it, if it is a function.
    pub fn call(&self) -> Option<&Call> {
        let Self::Source(source) = self else { return None };
        source.call.as_deref()
    }

    /// The submission that it belongs to, if it was found in a folder of submissions.
    pub fn submission(&self) -> Option<&Submission> {
        match self {
            Self::Source(source) => source.submission(),
            Self::Cargo(binary) => binary.submission.as_deref(),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Source {
    pub language: Arc<Language>,
    pub entry: PathBuf,
    /// Sources that are compiled along with the entry.
    pub linked: Vec<PathBuf>,
    /// Other files that it may include or import, however indirectly.
    pub imported: Vec<PathBuf>,
    /// More files and folders that `strict` lets it read, such as the data files beside it.
    pub readable: Vec<PathBuf>,
    /// What is built in its place, where the problem adds to its files or changes them.
    pub bundle: Option<Arc<Bundle>>,
    /// Its project's own build, which is another way to compile it.
    pub project: Option<Arc<ProjectBuild>>,
    /// What is called in it, if it is a function and not a program.
    pub call: Option<Arc<Call>>,
}

impl Source {
    pub fn submission(&self) -> Option<&Submission> {
        self.bundle.as_ref()?.submission.as_deref()
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let own = [&self.entry].into_iter().chain(&self.linked).chain(&self.imported);
        own.map(PathBuf::as_path).chain(self.bundle.iter().flat_map(|bundle| bundle.originals()))
    }
}

/// The Makefile or `CMakeLists.txt` of the project that a source lies in.
#[derive(Clone, Debug)]
pub struct ProjectBuild {
    pub tool: BuildTool,
    pub file: PathBuf,
    pub usage: BuildUsage,
    /// The executable to make, if the file makes several of the source.
    pub target: Option<String>,
    /// The files and folders that it names, and that are hidden or outside its folder.
    pub outside: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildTool {
    Make,
    CMake,
}

/// When a project's build is used, and not a direct call of the compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildUsage {
    /// Always, since a direct build would be another program.
    Required,
    /// Unless it fails.
    Preferred,
    /// If the direct build fails.
    Fallback,
}

/// Files from several places that are put into one folder to make a program.
#[derive(Clone, Debug, Default)]
pub struct Bundle {
    /// Each path in that folder, with the file that is copied there.
    pub files: BTreeMap<PathBuf, PathBuf>,
    /// More paths in that folder, with the text that is written there.
    pub texts: BTreeMap<PathBuf, String>,
    /// The entry point. Like `linked` and `data`, it is a path in that folder.
    pub entry: PathBuf,
    pub linked: Vec<PathBuf>,
    /// The files that the program expects in its working directory.
    pub data: Vec<PathBuf>,
    /// The values of `{{name}}` in the files.
    pub constants: BTreeMap<String, String>,
    /// A submission whose files are all copied too, unless `files` replaces them.
    pub submission: Option<Arc<Submission>>,
}

impl Bundle {
    pub fn originals(&self) -> impl Iterator<Item = &Path> {
        self.files.values().map(PathBuf::as_path)
    }
}

#[derive(Clone, Debug)]
pub struct CargoBinary {
    pub manifest: PathBuf,
    pub name: String,
    /// Whether it is one of the package's examples.
    pub is_example: bool,
    pub entry: PathBuf,
    /// The definition of Rust, which says where the compiler is.
    pub language: Arc<Language>,
    pub is_debug: bool,
    /// The flags that select its package's features, such as `--features=local`.
    pub feature_flags: Vec<String>,
    /// The submission that the package is part of. It is then built from a copy of that.
    pub submission: Option<Arc<Submission>>,
}

/// One entry of a folder of submissions. Its programs are built from a copy of its files, and can
/// read only that copy.
#[derive(Debug)]
pub struct Submission {
    /// The entry, which is a file or a folder.
    pub path: PathBuf,
    /// Its own files, sorted. A link that leads out of it is not one of them.
    pub files: Vec<PathBuf>,
}

impl Submission {
    pub fn has(&self, file: &Path) -> bool {
        self.files.binary_search_by(|own| own.as_path().cmp(file)).is_ok()
    }

    /// The place of an absolute path in the copy, relative to the copy's top folder.
    pub fn in_copy(path: &Path) -> PathBuf {
        path.strip_prefix("/").unwrap_or(path).into()
    }
}
