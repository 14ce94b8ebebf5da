//! The programs that `problem.xml` names, built as their `type` says.

use std::path::PathBuf;

use anyhow::Result;

use crate::formats::shared::flags::JudgeFlags;
use crate::formats::shared::graders::family;
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::xml::Element;
use crate::model::Program;

/// The file that an element's `path` names.
pub fn file_of(dir: PackageDir, element: Element) -> Result<PathBuf> {
    dir.file(element.required("path")?).map_err(|error| element.error(error))
}

/// The program in an element's `<source path="files/gen.cpp" type="cpp.g++17"/>`.
pub fn program(dir: PackageDir, element: Element) -> Result<Program> {
    let source = element.child("source")?;
    let path = file_of(dir, source)?;
    let kind = source.attribute("type").unwrap_or_default();
    let by_extension = dir.languages.of_program(&path);
    let language = match kind {
        "python.2" | "python.pypy2" => dir.languages.named("python2").ok(),
        _ if kind.starts_with("python.pypy3") => dir.languages.named("pypy").ok(),
        // g++ compiles a `.c` file as C++.
        _ if kind.starts_with("cpp.") && by_extension.is_some_and(|other| other.id == "c") => {
            dir.languages.named("cpp").ok()
        }
        _ => None,
    };
    let Some(language) = language.or(by_extension) else { return Ok(dir.program(&path, None)) };
    let flag = match family(language) {
        "cpp" => cpp_standard(kind).map(|year| format!("-std=gnu++{year}")),
        "pascal" if kind == "pas.dpr" => Some("-Mdelphi".into()),
        _ => None,
    };
    let flags = JudgeFlags { added: Vec::from_iter(flag), ..JudgeFlags::default() };
    Ok(dir.program(&path, Some(&flags.apply(language))))
}

/// The year of the C++ standard for a type such as `cpp.gcc13-64-winlibs-g++20`.
fn cpp_standard(kind: &str) -> Option<&str> {
    match kind {
        // These are older than C++11, but the `testlib.h` that comes with them may need it.
        "cpp.g++" | "cpp.g++0x" | "cpp.ms" => Some("11"),
        "cpp.ms2017" => Some("17"),
        _ => {
            let (_, year) = kind.rsplit_once("g++")?;
            (year.len() == 2 && year.parse::<u8>().is_ok()).then_some(year)
        }
    }
}
