//! Recognises a Java or Kotlin source that fails to compile only for lack of its project's libraries.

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

/// Turns a compile error into a missing toolchain, if the compiler could not import a library that
/// a Maven or Gradle file above the source declares.
pub fn explain(source: &Source, error: BuildError) -> BuildError {
    let BuildError::Rejected { log, .. } = &error else { return error };
    let packages = Vec::from_iter(log.windows(2).filter_map(missing_import));
    for folder in source.entry.ancestors().skip(1) {
        if packages.is_empty()
            || source.submission().is_some_and(|own| !folder.starts_with(&own.path))
        {
            break;
        }
        for (name, command) in BUILD_FILES {
            let file = folder.join(name);
            if let Some(package) = packages.iter().find(|package| declares(&file, package)) {
                return BuildError::Missing(format!(
                    "it imports {package} from a library in {}, and ojrun downloads none; \
                     run `{command}`, and judge the jar with `-c 'java -jar FILE'`",
                    shown(&file)
                ));
            }
        }
    }
    error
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
