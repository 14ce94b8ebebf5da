//! What the names of folders and sources say about them.
//!
//! A folder of cases is a *container* (`tests`), a *group* (`secret`, `subtask2`), or is named after
//! a problem. The first two kinds are *generic*.

mod solver_names;
mod sources;

use std::path::Path;

use super::pairing::is_role_folder;
use crate::fs::{extension, file_name};
use crate::language::Languages;
pub use solver_names::{
    is_exercise, is_method, is_problem_code, is_problem_word, is_version, may_name_problem,
    problem_number, without_judge,
};
pub use sources::{BRUTE_WORDS, Helper, HelperName, REFERENCE_STEMS, name_words};

/// The report that a run writes to the working folder.
pub const DEFAULT_REPORT: &str = "ojrun-report.csv";

/// Folders whose sources are all solvers.
pub const SOLVER_FOLDERS: [&str; 7] =
    ["solvers", "solutions", "solution", "sol", "submissions", "submission", "src"];

/// Folders that contain a problem's solvers if it has no others, as one named after a language does.
#[rustfmt::skip]
const SOURCE_FOLDERS: [&str; 17] = [
    "code", "codes", "source", "sources", "sols", "solver", "golang", "python3", "surse", "solutii",
    "solutie", "solucoes", "soluciones", "soluzioni", "codigo", "codigos", "rozwiazania",
];

/// Folders in which an IDE puts the executable, and people put its inputs beside it.
const BUILD_FOLDERS: [&str; 7] = ["bin", "obj", "build", "debug", "release", "x64", "x86"];

/// The words in the names of containers.
#[rustfmt::skip]
const CONTAINERS: [&str; 27] = [
    "test", "tests", "testdata", "testcase", "testcases", "testfiles", "testset", "data", "case",
    "cases", "sample", "samples", "example", "examples", "io", "inout", "judgedata", "spec", "specs",
    "fixtures", "teste", "testes", "casos", "exemplos", "pruebas", "ejemplos", "testy",
];

/// How Code Jam and Kick Start shorten "test set", as in `ts1_input.txt`.
const TEST_SET: &str = "ts";

/// The names of groups, without their numbers.
const GROUPS: [&str; 24] = [
    "",
    "secret",
    "hidden",
    "visible",
    "public",
    "private",
    "group",
    "subtask",
    "st",
    "set",
    "batch",
    "tc",
    "small",
    "medium",
    "large",
    "big",
    "random",
    "edge",
    "manual",
    "custom",
    "pretests",
    "extra",
    "additional",
    "official",
];

/// Documents, pictures, archives and templates, which are never cases, even as `input.png` or `1.in.erb`.
const NOT_DATA: [&str; 22] = [
    "md", "html", "tex", "pdf", "png", "jpg", "jpeg", "gif", "svg", "zip", "kpp", "gz", "jar",
    "class", "pyc", "exe", "css", "toml", "rst", "erb", "j2", "jinja",
];

/// The extensions and words of files that describe a case, or that a run or a build leaves behind.
const ABOUT_CASES: &str = "err error stderr log tmp time actual got my myout mine cmd run rc ret \
    status exit desc bat ps1 h hpp bin o obj iml aux cfg conf ini dof lock";

/// Whether a file with this word or extension is neither an input nor an answer.
pub fn is_about_case(word: &str) -> bool {
    ABOUT_CASES.split_ascii_whitespace().any(|known| known == word)
}

/// Whether a file is a source whose extension no language owns: the language is not built in, or
/// other files have that extension too.
#[rustfmt::skip]
pub fn is_foreign_source(file: &Path) -> bool {
    matches!(
        extension(file),
        "swift" | "fs" | "zig" | "nim" | "jl" | "dart" | "cr" | "clj" | "awk" | "exs" | "erl"
            | "rkt" | "scm" | "vb" | "groovy" | "pl" | "d" | "pp" | "cl"
    )
}

pub fn is_solver_folder(folder: &Path) -> bool {
    SOLVER_FOLDERS.contains(&&*file_name(folder).to_ascii_lowercase())
}

/// Whether a folder is called `code` or the like, or after a language or its extension.
pub fn is_source_folder(folder: &Path, languages: &Languages) -> bool {
    let name = file_name(folder).to_ascii_lowercase();
    SOURCE_FOLDERS.contains(&&*name)
        || languages.named(&name).is_ok()
        || languages.by_extension(format!("a.{name}").as_ref()).is_some()
}

/// Whether a folder is the `src/test` of Maven or Gradle, which has the tests of `src/main`.
pub fn is_test_tree(folder: &Path) -> bool {
    folder.ends_with("src/test") && folder.with_file_name("main").is_dir()
}

pub fn is_build_folder(folder: &Path) -> bool {
    let name = file_name(folder).to_ascii_lowercase();
    // .NET adds the name of its version, as in `bin/Debug/net8.0`.
    BUILD_FOLDERS.contains(&&*name) || (name.starts_with("net") && name.contains('.'))
}

/// Whether a folder is one in which CLion builds and starts programs.
pub fn is_clion_folder(name: &[u8]) -> bool {
    name.starts_with(b"cmake-build-")
}

/// Whether a folder is one to which IntelliJ or Gradle copies all that lies beside the sources.
pub fn has_copies_of_sources(folder: &Path) -> bool {
    if !["out/production", "build/resources", "build/classes"]
        .iter()
        .any(|end| folder.ends_with(end))
    {
        return false;
    }
    let is_of_tool = |file: &Path| {
        matches!(extension(file), "iml" | "gradle" | "kts") || file.ends_with(".idea")
    };
    let beside = folder.ancestors().nth(2).and_then(|project| project.read_dir().ok());
    beside.into_iter().flatten().flatten().any(|entry| is_of_tool(&entry.path()))
}

/// Whether a name such as `tests` or `sample_data` says only that the folder contains cases.
pub fn is_container(folder: &Path) -> bool {
    let name = file_name(folder).to_ascii_lowercase();
    name.split(['-', '_', ' ']).all(|word| CONTAINERS.contains(&word))
        || folder.ends_with("src/test/resources")
}

/// Whether a container's name says that it has tests. One called `data` may have other files too.
pub fn is_for_tests(folder: &Path) -> bool {
    let name = file_name(folder).to_ascii_lowercase();
    is_container(folder) && (name.contains("test") || name.contains("case"))
}

/// Whether a name starts or ends like a container's, as `student-tests` does. So may a problem's,
/// such as `primality_test`.
pub fn may_be_container(folder: &Path) -> bool {
    let words = name_words(folder);
    // `data_structures` and `io_basics` are topics.
    let first = words.first().filter(|word| !matches!(word.as_str(), "data" | "io"));
    first.into_iter().chain(words.last()).any(|word| CONTAINERS.contains(&word.as_str()))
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

/// Whether an input is called `in1.txt`, `sample-1.in`, `ts1_input.txt` or the like, as any problem's may be.
pub fn has_scratch_name(input: &Path) -> bool {
    let words = name_words(input);
    !words.is_empty()
        && words
            .iter()
            .all(|word| is_role_folder(word) || is_container(word.as_ref()) || word == TEST_SET)
}

/// Whether a folder of this name would be taken for something other than a problem.
pub fn is_special_folder(name: &str) -> bool {
    is_generic(name.as_ref()) || is_solver_folder(name.as_ref()) || name == "problems"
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
    } else if name.ends_with(b"Zone.Identifier") || matches!(name, b"Thumbs.db" | b"desktop.ini") {
        Some("a file of Windows")
    } else if name.ends_with(b".d.ts") {
        Some("declarations of types")
    } else if is_backup {
        Some("a backup")
    } else if is_folder
        && (matches!(name, b"node_modules" | b"__pycache__") || is_clion_folder(name))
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

/// Whether a name is a problem's id, or starts with it as `A_slow` and `a1.in` start with `a`.
pub fn is_named_after(name: &str, id: &str) -> bool {
    let id = id.to_lowercase();
    prefixes(&name.to_lowercase()).any(|prefix| prefix == id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefixes_end_at_separators_and_digits() {
        assert_eq!(prefixes("ab_c12.x").collect::<Vec<_>>(), ["ab_c12.x", "ab_c12", "ab_c", "ab"]);
    }
}
