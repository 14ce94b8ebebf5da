//! DMOJ's checkers and interactors.

use anyhow::Result;
use serde::Deserialize;

use crate::config::CheckerChoice;
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::spec::ProblemSpec;
use crate::formats::shared::yaml::{Map, Value};
use crate::model::{Comparison, Match, Protocol, StandardChecker, Tolerance};

const IGNORED_ARGUMENTS: &str =
    "pe_allowed feedback lang cached time_limit memory_limit compiler_time_limit";

/// The long form of `checker`. The short form is only the name.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CheckerKeys {
    name: Option<String>,
    args: Option<Map<ArgumentKeys>>,
}

/// A checker's `args`, or the keys of `interactive`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ArgumentKeys {
    precision: Value,
    error_mode: Option<String>,
    split_on: Value,
    r#type: Option<String>,
    files: Value,
    args_format_string: Value,
}

pub fn interactor(dir: PackageDir, keys: &Map<ArgumentKeys>) -> Result<CheckerChoice> {
    if keys.r#type.as_deref() != Some("testlib") {
        return Err(keys.place.error("only interactors of the type `testlib` are supported"));
    }
    program(dir, keys)
}

/// Sets the checker, or the comparison that does the same.
pub fn read_checker(
    dir: PackageDir,
    value: &Value<CheckerKeys>,
    spec: &mut ProblemSpec,
) -> Result<()> {
    let (name, arguments) = match value.as_map() {
        Some(keys) => (keys.name.as_deref(), keys.args.as_ref()),
        None => (value.optional(Value::text)?, None),
    };
    let no_arguments = Map { place: value.place.clone(), ..Map::default() };
    let arguments = arguments.unwrap_or(&no_arguments);
    spec.diagnostics.extend(arguments.key_warnings(IGNORED_ARGUMENTS));
    let epsilon = 10f64.powf(-arguments.precision.optional(Value::number)?.unwrap_or(6.0));
    let sorts_lines = matches!(arguments.split_on.optional(Value::text), Ok(None | Some("lines")));

    let standard = CheckerChoice::StandardChecker;
    let mut checker = CheckerChoice::None;
    let mut mode = Match::NonblankLines;
    let mut tolerance = None;
    match (name.unwrap_or("standard"), arguments.error_mode.as_deref()) {
        ("standard", _) => {}
        ("floatsabs", _) | ("floats", Some("absolute")) => {
            tolerance = Some(Tolerance::of_package(epsilon, 0.0));
        }
        ("floatsrel", _) | ("floats", Some("relative")) => {
            tolerance = Some(Tolerance::of_package(0.0, epsilon));
        }
        ("floats", _) => tolerance = Some(Tolerance::of_package(epsilon, epsilon)),
        ("identical", _) if spec.overrides.raw_input == Some(true) => mode = Match::Exact,
        ("identical", _) => checker = standard(StandardChecker::Identical),
        ("linecount", _) => checker = standard(StandardChecker::Linecount),
        ("sorted", _) if sorts_lines => checker = standard(StandardChecker::Sorted),
        ("sorted" | "unordered", _) => checker = standard(StandardChecker::Unordered),
        ("easy", _) => checker = standard(StandardChecker::Easy),
        ("bridged", _) => checker = program(dir, arguments)?,
        (other, _) => {
            return Err(value.place.error(format!("the checker `{other}` is not supported")));
        }
    }
    let comparison = Comparison { mode, ignore_case: false, tolerance };
    spec.overrides = std::mem::take(&mut spec.overrides).with_comparison(comparison);
    spec.overrides.checker = Some(checker);
    Ok(())
}

/// A checker or an interactor that comes with the problem, which DMOJ calls "bridged".
fn program(dir: PackageDir, keys: &Map<ArgumentKeys>) -> Result<CheckerChoice> {
    let format = &keys.args_format_string;
    if !format.is_null() && format.words()? != ["{input_file}", "{output_file}", "{answer_file}"] {
        return Err(format.place.error("`args_format_string` is not supported"));
    }
    match (keys.r#type.as_deref(), keys.files.list()) {
        (None | Some("default" | "testlib"), [file, ..]) => {
            let path = file.parse(|name| dir.file(name))?;
            Ok(CheckerChoice::Packaged(dir.program(&path, None), Protocol::Testlib))
        }
        _ => Err(keys
            .place
            .error("only programs of the types `default` and `testlib` are supported")),
    }
}
