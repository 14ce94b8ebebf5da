//! Recognises a compile error whose cause is a library or a toolchain that this machine lacks.

use std::path::Path;

use super::error::BuildError;
use crate::fs::{read_text, shown};
use crate::model::Source;

/// Each tool's build file, and the command that builds a jar with it.
const BUILD_FILES: [(&str, &str); 3] = [
    ("pom.xml", "mvn package"),
    ("build.gradle", "gradle build"),
    ("build.gradle.kts", "gradle build"),
];

/// The start of the headers of libraries that are not part of C or C++, and each library's name.
const LIBRARIES: [(&str, &str); 4] =
    [("boost/", "Boost"), ("gmp", "GMP"), ("Eigen/", "Eigen"), ("fmt/", "fmt")];

/// Turns such an error into a missing toolchain, since it says nothing about the source.
pub fn explain(source: &Source, error: BuildError) -> BuildError {
    let BuildError::Rejected { log, .. } = &error else { return error };
    let cause = c_library(log)
        .or_else(|| jvm_library(source, log))
        .or_else(|| newer_go(log))
        .or_else(|| go_module(log));
    cause.map_or(error, BuildError::Missing)
}

fn c_library(log: &[String]) -> Option<String> {
    let header = log.iter().find_map(|line| line.split_once("fatal error: "))?.1;
    let header = header.trim_start_matches('\'').split([':', '\'']).next()?;
    let (_, name) = LIBRARIES.iter().find(|(start, _)| header.starts_with(start))?;
    Some(format!(
        "it includes {header}; install {name}, or name its folder with `--flags -IFOLDER`"
    ))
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

/// A module that Go could not download.
fn go_module(log: &[String]) -> Option<String> {
    let signs = [": Get \"http", "module lookup disabled", "could not create module cache"];
    let is_from_go = log.iter().any(|line| line.starts_with("go: "));
    let has_failed = log.iter().any(|line| signs.iter().any(|sign| line.contains(sign)));
    (is_from_go && has_failed)
        .then(|| "it needs a Go module that is not installed; run `go mod download`".into())
}

/// The name that is imported in the second line, if the first says that it was not found.
fn missing_import(lines: &[String]) -> Option<&str> {
    let is_missing = ["does not exist", "nresolved reference"];
    if !is_missing.iter().any(|sign| lines[0].contains(sign)) {
        return None;
    }
    let name = lines[1].trim().strip_prefix("import ")?;
    Some(name.trim_start_matches("static ").trim_end_matches(';'))
}

/// Whether a build file's dependencies name the maker of a package, as `google` in `com.google.gson`.
fn declares(build_file: &Path, package: &str) -> bool {
    let Ok(text) = read_text(build_file) else { return false };
    let Some((_, dependencies)) = text.split_once("dependencies") else { return false };
    let maker = package.split('.').find(|part| !["com", "org", "net", "io"].contains(part));
    maker.is_some_and(|maker| maker != "java" && dependencies.contains(maker))
}
