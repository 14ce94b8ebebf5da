//! Recognises a compile error whose cause is a library or a toolchain that this machine lacks.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::error::BuildError;
use crate::fs::{file_name, read_text, shown};
use crate::language::jvm::Outline;
use crate::model::Source;

/// Each tool's build file, and the command that builds a jar with it.
const BUILD_FILES: [(&str, &str); 3] = [
    ("pom.xml", "mvn package"),
    ("build.gradle", "gradle build"),
    ("build.gradle.kts", "gradle build"),
];

/// The start of the headers of libraries that are not part of C or C++, and each library's name.
#[rustfmt::skip]
const LIBRARIES: [(&str, &str); 30] = [
    ("atcoder/", "the AtCoder Library"), ("boost/", "Boost"), ("gmp.h", "GMP"), ("gmpxx.h", "GMP"),
    ("Eigen/", "Eigen"), ("fmt/", "fmt"), ("gtest/", "GoogleTest"), ("catch2/", "Catch2"), ("mpi.h", "MPI"),
    ("ncurses", "ncurses"), ("sqlite3.h", "SQLite"), ("SFML/", "SFML"), ("SDL2/", "SDL"),
    ("GL/", "OpenGL"), ("GLFW/", "GLFW"), ("wx/", "wxWidgets"), ("raylib.h", "raylib"), ("opencv2/", "OpenCV"),
    ("json/json.h", "JsonCpp"), ("jsoncpp/", "JsonCpp"), ("nlohmann/", "nlohmann/json"), ("rapidjson/", "RapidJSON"),
    ("gsl/gsl_", "GSL"), ("mpfr.h", "MPFR"), ("NTL/", "NTL"), ("glpk.h", "GLPK"), ("tbb/", "oneTBB"),
    ("openssl/", "OpenSSL"), ("readline/", "Readline"), ("gmock/", "GoogleTest"),
];

/// How the names of Java libraries start.
const DOMAINS: [&str; 5] = ["com", "org", "net", "io", "edu"];

/// Tools that Makefiles call. Any other missing command may be a typo.
const MAKE_TOOLS: [&str; 8] = ["lex", "flex", "yacc", "bison", "nasm", "mpicc", "mpicxx", "nvcc"];

/// Flags that Apple's compiler has, and GCC on Linux lacks.
const MACOS_FLAGS: [&str; 3] = ["-framework", "-stdlib=libc++", "-mmacosx"];

/// How many folders above a source are searched for a missing header, and their subfolders.
const HEADER_LEVELS: usize = 6;
const HEADER_FOLDERS: [&str; 6] = ["", "include", "inc", "lib", "library", "ac-library"];

static MISSING_HEADER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"fatal error: '?([^[:space:]:']+)(?:: No such file|' file not found)")
        .expect("the pattern is valid")
});
/// How CMake reports a package that it cannot find, or cannot download.
static MISSING_PACKAGE: LazyLock<Regex> = LazyLock::new(|| {
    let starts = r#"Could NOT find |configuration file provided by\s+"|Build step for "#;
    Regex::new(&format!(r"(?s)CMake Error.*?(?:{starts})(\w+)")).expect("the pattern is valid")
});

/// Turns such an error into a missing toolchain, since it says nothing about the source.
pub fn explain(source: &Source, error: BuildError) -> BuildError {
    let BuildError::Rejected { log, message } = &error else { return error };
    if let Some(name) = header_in_other_case(source, log) {
        let message = format!("{message}; the file is called {name}, and letter case matters here");
        return BuildError::Rejected { message, log: log.clone() };
    }
    let cause = c_library(source, log)
        .or_else(|| cmake_package(log))
        .or_else(|| make_tool(log))
        .or_else(|| macos_flag(source, log))
        .or_else(|| jvm_library(source, log))
        .or_else(|| undeclared_jvm_library(source, log))
        .or_else(|| class_without_source(source, log))
        .or_else(|| hidden_java_source(source, log))
        .or_else(|| rust_crate(source, log))
        .or_else(|| newer_go(log))
        .or_else(|| go_module(log));
    cause.map_or(error, BuildError::Missing)
}

/// A folder near the source that has the header which the compiler did not find.
pub fn folder_with_missing_header(source: &Source, log: &[String]) -> Option<PathBuf> {
    let header = missing_header(log)?;
    // A submission must not learn what lies around it.
    if source.bundle.is_some() {
        return None;
    }
    for above in source.entry.ancestors().skip(1).take(HEADER_LEVELS) {
        for name in HEADER_FOLDERS {
            if above.join(name).join(header).is_file() {
                return Some(above.join(name).components().collect());
            }
        }
    }
    None
}

fn missing_header(log: &[String]) -> Option<&str> {
    // Templates include this header only if it exists, and use its namespace anyway.
    let signs = ["‘atcoder’ is not a namespace", "'atcoder' is not a namespace"];
    if log.iter().any(|line| signs.iter().any(|sign| line.contains(sign))) {
        return Some("atcoder/all");
    }
    Some(log.iter().find_map(|line| MISSING_HEADER.captures(line))?.get(1)?.as_str())
}

/// For a lone Rust source that uses one of the crates that judges provide.
fn rust_crate(source: &Source, log: &[String]) -> Option<String> {
    const CRATES: [&str; 6] =
        ["proconio", "itertools", "ac_library", "text_io", "superslice", "rand"];
    let is_missing = |name: &&str| {
        let signs =
            [format!("unresolved import `{name}`"), format!("can't find crate for `{name}`")];
        log.iter().any(|line| signs.iter().any(|sign| line.contains(sign)))
    };
    let name = CRATES.into_iter().find(is_missing).filter(|_| source.submission().is_none())?;
    Some(format!("it needs the crate `{name}`; put it in a Cargo package that depends on that"))
}

fn cmake_package(log: &[String]) -> Option<String> {
    let log = log.join("\n");
    let package = &MISSING_PACKAGE.captures(&log)?[1];
    Some(format!("its CMake project needs {package}, which is not installed"))
}

fn macos_flag(source: &Source, log: &[String]) -> Option<String> {
    let file = shown(&source.project.as_ref()?.file);
    let is_unknown = |flag: &&str| {
        log.iter().any(|line| line.contains("error: unrecognized command") && line.contains(flag))
    };
    let flag = MACOS_FLAGS.into_iter().find(is_unknown)?;
    Some(format!(
        "{file} is written for macOS, since it has {flag}; `exclude` it to compile directly"
    ))
}

fn make_tool(log: &[String]) -> Option<String> {
    let is_missing = |tool: &&str| {
        let ends = [format!(": {tool}: No such file or directory"), format!(": {tool}: not found")];
        log.iter().any(|line| ends.iter().any(|end| line.ends_with(end)))
    };
    let tool = MAKE_TOOLS.into_iter().find(is_missing)?;
    Some(format!("its Makefile needs {tool}, which is not installed"))
}

fn c_library(source: &Source, log: &[String]) -> Option<String> {
    let header = missing_header(log)?;
    let (_, name) = LIBRARIES.iter().find(|(start, _)| header.starts_with(start))?;
    // The compile error then gets a hint that has been tried.
    if folder_with_missing_header(source, log).is_some() {
        return None;
    }
    Some(format!(
        "it includes {header}; install {name}, or name its folder with `--flags -IFOLDER`"
    ))
}

/// The name of a file beside the source that differs from a missing header's only in letter case.
fn header_in_other_case(source: &Source, log: &[String]) -> Option<String> {
    let header = missing_header(log)?;
    let entries = source.entry.parent()?.read_dir().ok()?.flatten();
    let mut names = entries.map(|entry| file_name(&entry.path()));
    names.find(|name| *name != header && name.eq_ignore_ascii_case(header))
}

/// A library that the compiler could not import, and that a Maven or Gradle file declares.
fn jvm_library(source: &Source, log: &[String]) -> Option<String> {
    let packages = Vec::from_iter(log.windows(2).filter_map(missing_import));
    let is_own =
        |folder: &&Path| source.submission().is_none_or(|own| folder.starts_with(&own.path));
    for folder in source.entry.ancestors().skip(1).take_while(is_own) {
        for (name, command) in BUILD_FILES {
            let file = folder.join(name);
            if let Some(package) = packages.iter().find(|package| declares(&file, package)) {
                return Some(format!(
                    "it imports {package} from a library in {}, and ojrun downloads none; \
                     run `{command}`, and judge the jar with `-c 'java -jar FILE'`",
                    shown(&file)
                ));
            }
        }
    }
    None
}

/// A missing import from another organisation's package, as `edu.princeton.cs.algs4` is. A submission
/// may use only what the course has.
fn undeclared_jvm_library(source: &Source, log: &[String]) -> Option<String> {
    if source.submission().is_some() {
        return None;
    }
    let own = Outline::read(&read_text(&source.entry).ok()?).package.unwrap_or_default();
    let is_foreign = |name: &&str| {
        let parts = Vec::from_iter(name.split('.').take(2));
        let is_local = |above: &Path| above.join(parts.join("/")).is_dir();
        DOMAINS.contains(&parts[0])
            && !own.starts_with(&parts.join("."))
            && !source.entry.ancestors().take(HEADER_LEVELS).any(is_local)
    };
    let name = log.windows(2).filter_map(missing_import).find(is_foreign)?;
    Some(format!("it imports {name} from a library; put its jar beside the source"))
}

/// A class that the compiler did not find, and that is beside the source only in compiled form.
fn class_without_source(source: &Source, log: &[String]) -> Option<String> {
    if source.submission().is_some() {
        return None;
    }
    let symbols = log.iter().filter_map(|line| line.trim().strip_prefix("symbol:"));
    let mut files = symbols.filter_map(|symbol| {
        Some(source.entry.with_file_name(symbol.split_whitespace().nth(1)?).with_extension("class"))
    });
    let file = files.find(|file| file.is_file() && !file.with_extension("java").exists())?;
    let advice = "compile it yourself, and judge it with `-c 'java -cp PATH CLASS'`";
    Some(format!("it uses {}, which has no source; {advice}", shown(&file)))
}

/// Another solver's source that the compiler was not allowed to read.
fn hidden_java_source(source: &Source, log: &[String]) -> Option<String> {
    let after = log.iter().find_map(|line| Some(line.split_once("error: error reading ")?.1))?;
    let name = file_name(after.split_once(".java; ")?.0.as_ref());
    source.submission().is_none().then(|| {
        format!(
            "it uses the solver {name}.java, which `strict` hides; move the shared code to a file \
             without an entry point, or give `--sandbox guard`"
        )
    })
}

/// A `go.mod` for a later Go, or a standard package that Go has only since 1.21 or 1.23.
fn newer_go(log: &[String]) -> Option<String> {
    let signs = [
        "invalid go version '1.",
        "unknown directive: toolchain",
        "go.mod requires go >=",
        "go: download go1.",
    ];
    if log.iter().any(|line| signs.iter().any(|sign| line.contains(sign))) {
        return Some(
            "its go.mod is for a newer Go; install one, or lower the version in go.mod".into(),
        );
    }
    let is_missing = |package: &&str| {
        let sign = format!("package {package} is not in ");
        log.iter().any(|line| line.contains(&sign))
    };
    let package = ["cmp", "iter", "maps", "slices"].into_iter().find(is_missing)?;
    Some(format!("it imports {package}, which this version of Go lacks; install a newer one"))
}

fn go_module(log: &[String]) -> Option<String> {
    lacks_go_module(log)
        .then(|| "it needs a Go module that is not installed; run `go mod download`".into())
}

/// Whether Go needs a module that it does not have.
pub fn lacks_go_module(log: &[String]) -> bool {
    let says = |signs: &[&str]| log.iter().any(|line| signs.iter().any(|sign| line.contains(sign)));
    let is_from_go = log.iter().any(|line| line.starts_with("go: "));
    let failures = [": Get \"http", "module lookup disabled", "could not create module cache"];
    (is_from_go && says(&failures)) || says(&["missing go.sum entry"])
}

/// The name that is imported in the second line, if the first says that it was not found.
fn missing_import(lines: &[String]) -> Option<&str> {
    let is_missing = ["does not exist", "nresolved reference"];
    if !is_missing.iter().any(|sign| lines[0].contains(sign)) {
        return None;
    }
    let name = lines[1].trim().strip_prefix("import ")?;
    name.trim_start_matches("static ").split(';').next()
}

/// Whether a build file's dependencies name the maker of a package, as `google` in `com.google.gson`.
fn declares(build_file: &Path, package: &str) -> bool {
    let Ok(text) = read_text(build_file) else { return false };
    let Some((_, dependencies)) = text.split_once("dependencies") else { return false };
    let maker = package.split('.').find(|part| !DOMAINS.contains(part));
    maker.is_some_and(|maker| maker != "java" && dependencies.contains(maker))
}
