//! What the names of folders and sources say about them.
//!
//! A folder of cases is a *container* (`tests`), a *group* (`secret`, `subtask2`), or is named after
//! a problem. The first two kinds are *generic*.

use std::path::Path;

use super::pairing::is_role_folder;
use crate::fs::{extension, file_name, file_stem};

/// The report that a run writes to the working folder.
pub const DEFAULT_REPORT: &str = "ojrun-report.csv";

/// Folders whose sources are all solvers.
pub const SOLVER_FOLDERS: [&str; 6] =
    ["solvers", "solutions", "solution", "sol", "submissions", "src"];

/// What the reference solution is usually called, the likeliest first.
pub const REFERENCE_STEMS: [&str; 6] = ["reference", "model", "correct", "solution", "sol", "main"];

/// The words in the names of containers.
#[rustfmt::skip]
const CONTAINERS: [&str; 16] = [
    "test", "tests", "testdata", "testcase", "testcases", "testfiles", "testset", "data", "case",
    "cases", "sample", "samples", "example", "examples", "io", "judgedata",
];

/// The names of groups, without their numbers.
const GROUPS: [&str; 20] = [
    "", "secret", "hidden", "public", "private", "group", "subtask", "st", "set", "batch", "tc",
    "small", "medium", "large", "big", "random", "edge", "manual", "custom", "pretests",
];

/// Documents, pictures and archives, which are never cases even as `input.png` and `output.png`.
const NOT_DATA: [&str; 19] = [
    "md", "html", "tex", "pdf", "png", "jpg", "jpeg", "gif", "svg", "zip", "kpp", "gz", "jar",
    "class", "pyc", "exe", "css", "toml", "rst",
];

/// The extensions of languages that judges accept, and that are not built in.
const FOREIGN_EXTENSIONS: [&str; 19] = [
    "pas", "dpr", "scala", "swift", "ml", "fs", "pl", "php", "lua", "zig", "nim", "jl", "ts",
    "dart", "cr", "lisp", "clj", "f90", "py2",
];

const PACKAGING_FILES: [&str; 6] =
    ["__init__.py", "setup.py", "conftest.py", "build.rs", "lib.rs", "mod.rs"];

/// A kind of source that is not a solver, going by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Helper {
    Generator,
    Checker,
    Validator,
    Interactor,
    Grader,
    /// A file such as `__init__.py`.
    Packaging,
}

const HELPER_STEMS: [(Helper, &[&str]); 5] = [
    (Helper::Generator, &["gen", "generator", "generate"]),
    (Helper::Checker, &["checker", "check", "chk"]),
    (Helper::Validator, &["validate", "validator"]),
    (Helper::Interactor, &["interactor"]),
    (Helper::Grader, &["grader"]),
];

impl Helper {
    pub fn of(source: &Path) -> Option<Self> {
        if PACKAGING_FILES.contains(&&*file_name(source)) {
            return Some(Self::Packaging);
        }
        let stem = file_stem(source).to_ascii_lowercase();
        let word = stem.split(ends_word).next()?;
        HELPER_STEMS.iter().find(|(_, stems)| stems.contains(&word)).map(|&(helper, _)| helper)
    }

    /// Whether a helper's stem is its word alone, as in `checker` but not `checker_2`.
    pub fn is_plainly_named(source: &Path) -> bool {
        !file_stem(source).contains(ends_word)
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Generator => "a generator, by its name",
            Self::Checker => "a checker, by its name",
            Self::Validator => "a validator, by its name",
            Self::Interactor => "an interactor, by its name",
            Self::Grader => "a grader, by its name",
            Self::Packaging => "part of a package, by its name",
        }
    }
}

fn ends_word(c: char) -> bool {
    c.is_ascii_digit() || c == '_' || c == '-'
}

pub fn is_foreign_source(file: &Path) -> bool {
    FOREIGN_EXTENSIONS.contains(&extension(file))
}

pub fn is_solver_folder(folder: &Path) -> bool {
    SOLVER_FOLDERS.contains(&&*file_name(folder).to_ascii_lowercase())
}

/// Whether a name such as `tests` or `sample_data` says only that the folder contains cases.
pub fn is_container(folder: &Path) -> bool {
    let name = file_name(folder).to_ascii_lowercase();
    name.split(['-', '_', ' ']).all(|word| CONTAINERS.contains(&word))
}

/// Whether a name such as `in`, `secret`, `subtask2` or `07` marks a part of a problem's cases.
pub fn is_group(folder: &Path) -> bool {
    let name = file_name(folder).to_ascii_lowercase();
    let word =
        name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches(['-', '_', ' ']);
    let is_numbered = word.len() < name.len();
    !name.is_empty()
        && (GROUPS.contains(&word)
            || is_role_folder(&name)
            || word == "sample"
            || (is_numbered && CONTAINERS.contains(&word)))
}

/// Whether the name could not be a problem's own. A number could.
pub fn is_generic(folder: &Path) -> bool {
    (is_container(folder) || is_group(folder)) && !is_number(folder)
}

/// Whether a folder of this name would be taken for something other than a problem.
pub fn is_special_folder(name: &str) -> bool {
    is_generic(name.as_ref())
        || is_solver_folder(name.as_ref())
        || ["problems", "target"].contains(&name)
}

/// The parent of a folder such as `solvers`, or else the folder itself.
pub fn above_solver_folder(folder: &Path) -> &Path {
    match folder.parent() {
        Some(parent) if is_solver_folder(folder) => parent,
        _ => folder,
    }
}

/// The entry of `folder` that `path` is, or lies in.
pub fn child_towards<'a>(folder: &Path, path: &'a Path) -> Option<&'a Path> {
    path.ancestors().find(|above| above.parent() == Some(folder))
}

pub fn is_number(folder: &Path) -> bool {
    file_name(folder).bytes().all(|byte| byte.is_ascii_digit())
}

pub fn may_be_data(file: &Path) -> bool {
    !NOT_DATA.iter().any(|suffix| suffix.eq_ignore_ascii_case(extension(file)))
}

/// Why a file or folder is never looked at.
pub fn reason_to_skip(name: &[u8], is_folder: bool) -> Option<&'static str> {
    let is_backup = name.ends_with(b"~")
        || (name.starts_with(b"#") && name.ends_with(b"#"))
        || [&b".bak"[..], b".orig", b".swp"].iter().any(|suffix| name.ends_with(suffix));
    if name.starts_with(b".") || name == b"__MACOSX" {
        Some("hidden")
    } else if is_backup {
        Some("a backup")
    } else if is_folder
        && (matches!(name, b"target" | b"node_modules" | b"__pycache__")
            || name.starts_with(b"cmake-build-"))
    {
        Some("a tool's folder")
    } else {
        None
    }
}

/// The starts of `name` that could be a problem's id, longest first: `a_slow2`, `a_slow`, `a`.
pub fn prefixes(name: &str) -> impl Iterator<Item = &str> {
    let is_boundary = move |&(at, c): &(usize, char)| {
        let follows_letter = name[..at].ends_with(char::is_alphabetic);
        at > 0
            && (matches!(c, '-' | '_' | '.' | '/' | ' ') || (c.is_ascii_digit() && follows_letter))
    };
    [name]
        .into_iter()
        .chain(name.char_indices().rev().filter(is_boundary).map(|(at, _)| &name[..at]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn helpers_are_known_by_a_whole_first_word() {
        let helper = |name: &str| Helper::of(Path::new(name));
        assert_eq!(helper("Checker.java"), Some(Helper::Checker));
        for name in ["gen2.py", "gen_tree.cpp", "generator-big.rs"] {
            assert_eq!(helper(name), Some(Helper::Generator));
        }
        for name in ["genius.cpp", "checkers.py", "brute.cpp", "general.rs"] {
            assert_eq!(helper(name), None);
        }
    }

    #[test]
    fn prefixes_end_at_separators_and_digits() {
        assert_eq!(prefixes("ab_c12.x").collect::<Vec<_>>(), ["ab_c12.x", "ab_c12", "ab_c", "ab"]);
    }
}
