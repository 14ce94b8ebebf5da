//! Configures a CMake project, and builds the executable that has the solver's source.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Deserialize;

use super::work::{Outcome, Work};
use crate::build::context::BuildContext;
use crate::build::error::BuildError;
use crate::discover::is_development_target;
use crate::fs::{absolute, file_name, file_stem};
use crate::text::escape;

/// Where CMake's file API takes queries and puts replies, under the build folder.
const API_FOLDER: &str = ".cmake/api/v1";

/// A target, as the file API describes it.
#[derive(Deserialize)]
struct Target {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    sources: Vec<TargetSource>,
}

#[derive(Deserialize)]
struct TargetSource {
    /// Absolute, or relative to the top source folder.
    path: PathBuf,
}

pub fn build(
    context: &mut BuildContext,
    work: &mut Work,
    cmake: &Path,
    make: &Path,
) -> Result<Outcome> {
    let folder = work.build_folder();
    let queries = folder.join(API_FOLDER).join("query");
    fs::create_dir_all(&queries)?;
    fs::write(queries.join("codemodel-v2"), "")?;
    ignore_required_version(work)?;

    let mut words: Vec<OsString> =
        vec![cmake.into(), "-S.".into(), "-B".into(), folder.clone().into()];
    words.extend(
        ["-GUnix Makefiles", "-Wno-dev", "-DBUILD_TESTING=OFF", "--no-warn-unused-cli"]
            .map(OsString::from),
    );
    for (name, value) in [
        ("BUILD_TYPE", "Release".into()),
        // The scripts add `-O2`. The usual `-DNDEBUG` would hide assertions that fail on a judge.
        ("C_FLAGS_RELEASE", "".into()),
        ("CXX_FLAGS_RELEASE", "".into()),
        ("C_COMPILER", work.compiler("cc")),
        ("CXX_COMPILER", work.compiler("c++")),
        ("MAKE_PROGRAM", make.to_owned()),
        // CMake 4 otherwise refuses projects that were written for an older version.
        ("POLICY_VERSION_MINIMUM", "3.5".into()),
    ] {
        words
            .push(OsString::from_iter([format!("-DCMAKE_{name}=").into(), value.into_os_string()]));
    }
    work.run(context, &Vec::from_iter(words.iter().map(OsString::as_os_str)))?;

    let Some(target) = target_of_entry(work) else { return Ok(Outcome::NoTarget) };
    let words: [&OsStr; 5] =
        [cmake.as_ref(), "--build".as_ref(), folder.as_ref(), "--target".as_ref(), target.as_ref()];
    if work.build(context, &words)? == Outcome::NoTarget {
        let message = format!("the target {} is not built with GCC or Clang", escape(&target));
        bail!(BuildError::Rejected { message, log: Vec::new() });
    }
    Ok(Outcome::Built)
}

/// The executable that has the solver's source. Of several, tests and debug builds come last.
fn target_of_entry(work: &Work) -> Option<String> {
    let top = work.build_file.with_file_name("");
    let is_entry = |source: &TargetSource| {
        absolute(&top.join(&source.path)).is_ok_and(|path| path == work.entry)
    };
    // An executable lists the sources of an `OBJECT` library only by their object files.
    // It is `main.c.o`, or `main.o` in a project without `cmake_minimum_required`.
    let objects = [file_name(&work.entry), file_stem(&work.entry)].map(|name| name + ".o");
    let is_object = |source: &TargetSource| objects.contains(&file_name(&source.path));
    let mut with_object = Vec::new();
    let mut names = Vec::new();
    for reply in fs::read_dir(work.build_folder().join(API_FOLDER).join("reply")).ok()?.flatten() {
        if file_name(&reply.path()).starts_with("target-")
            && let Some(text) = work.read(&reply.path())
            && let Ok(target) = serde_json::from_slice::<Target>(&text)
            && target.kind == "EXECUTABLE"
            && work.project.target.as_ref().is_none_or(|wanted| *wanted == target.name)
        {
            if target.sources.iter().any(is_entry) {
                names.push(target.name);
            } else if target.sources.iter().any(is_object) {
                with_object.push(target.name);
            }
        }
    }
    // Several would be variants, and only one of them would be judged.
    with_object.retain(|name| !is_development_target(name));
    if names.is_empty() && with_object.len() == 1 {
        return with_object.pop();
    }
    names.into_iter().min_by_key(|name| (is_development_target(name), name.to_lowercase()))
}

/// Makes the copy accept the installed CMake, and use its newest behaviour up to the required version.
/// CLion requires the version that it comes with, whatever the project uses.
fn ignore_required_version(work: &Work) -> Result<()> {
    let pattern = r"(?i-u)(cmake_minimum_required\s*\(\s*VERSION\s+)(3\.[1-9]\d[\d.]*?|[4-9][\d.]*?)(?:\.\.\.[\d.]+)?([\s)])";
    let text = work.read(&work.build_file).unwrap_or_default();
    let relaxed = regex::bytes::Regex::new(pattern)?.replace(&text, b"${1}3.10...$2$3");
    if relaxed != text {
        fs::write(&work.build_file, relaxed)?;
    }
    Ok(())
}
