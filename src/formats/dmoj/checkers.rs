//! DMOJ's checkers and interactors.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;

use super::computed::refuse_computed_keys;
use crate::config::CheckerChoice;
use crate::formats::shared::flags::JudgeFlags;
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::spec::ProblemSpec;
use crate::formats::shared::yaml::{self, Map, Value};
use crate::fs::extension;
use crate::model::{
    Comparison, Language, LineRule, Match, Program, Protocol, SiteProtocol, StandardChecker,
    Tolerance, ToleranceRule,
};
use crate::units::KIB;

/// The time that DMOJ gives a checker. An interactor gets it here too, besides `preprocessing_time`.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(20);

/// The long form of `checker`. The short form is only the name.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CheckerKeys {
    name: Option<String>,
    args: Option<Map<ArgumentKeys>>,
}

impl yaml::Keys for CheckerKeys {}

/// A checker's `args`, or the keys of `interactive`.
#[derive(Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct ArgumentKeys {
    precision: Value,
    error_mode: Value,
    split_on: Value,
    filter_new_line: Value,
    r#type: Value,
    files: Value,
    lang: Value,
    flags: Value,
    args_format_string: Value,
    /// Only VNOI's fork of DMOJ has this.
    treat_checker_points_as_percentage: Value,
    #[serde(deserialize_with = "yaml::duration")]
    time_limit: Option<Duration>,
    #[serde(deserialize_with = "yaml::duration")]
    preprocessing_time: Option<Duration>,
    /// In KiB.
    #[serde(deserialize_with = "yaml::number")]
    memory_limit: Option<f64>,
    pub unbuffered: Value,
}

impl yaml::Keys for ArgumentKeys {
    const IGNORED: &str = "pe_allowed feedback cached compiler_time_limit input_name output_name";
}

pub fn read_interactor(
    dir: PackageDir,
    keys: &Map<ArgumentKeys>,
    spec: &mut ProblemSpec,
) -> Result<()> {
    refuse_computed_keys(keys)?;
    let protocol = protocol(keys)?;
    let arguments = match protocol {
        SiteProtocol::DmojTestlib => "{input_file} {output_file} {answer_file}",
        _ => "{input_file} {answer_file}",
    };
    refuse_other_arguments(keys, arguments)?;
    let time_limit = DEFAULT_TIME_LIMIT + keys.preprocessing_time.unwrap_or_default();
    spec.overrides.checker_time_limit = Some(time_limit);
    spec.overrides.checker_memory_limit = keys.memory_limit.map(|kib| kib as u64 * KIB);
    let program = program(dir, keys)?;
    spec.overrides.interactor = Some(CheckerChoice::Packaged(program, Protocol::Site(protocol)));
    Ok(())
}

fn name_and_arguments(value: &Value<CheckerKeys>) -> Result<(&str, Option<&Map<ArgumentKeys>>)> {
    let (name, arguments) = match value.as_map() {
        Some(keys) => (keys.name.as_deref(), keys.args.as_ref()),
        None => (value.optional(Value::text)?, None),
    };
    if let Some(arguments) = arguments {
        refuse_computed_keys(arguments)?;
    }
    Ok((name.unwrap_or("standard"), arguments.filter(|arguments| !arguments.keys.is_empty())))
}

pub fn is_same_checker(one: &Value<CheckerKeys>, other: &Value<CheckerKeys>) -> Result<bool> {
    Ok(name_and_arguments(one)? == name_and_arguments(other)?)
}

/// Sets the checker, or the comparison that does the same.
pub fn read_checker(
    dir: PackageDir,
    value: &Value<CheckerKeys>,
    spec: &mut ProblemSpec,
) -> Result<()> {
    use StandardChecker::{Easy, Identical, Linecount, Rstripped, Sorted, Unordered};

    let (name, keys) = name_and_arguments(value)?;
    let no_keys = Map { place: value.place.clone(), ..Map::default() };
    let keys = keys.unwrap_or(&no_keys);

    let standard = CheckerChoice::StandardChecker;
    let mut checker = CheckerChoice::None;
    let mut comparison = Comparison { mode: Match::NonblankLines, ..Comparison::default() };
    match name {
        "standard" => {}
        name @ ("floats" | "floatsabs" | "floatsrel") => comparison = floats(name, keys)?,
        "identical" if spec.overrides.raw_input == Some(true) => comparison.mode = Match::Exact,
        "identical" => checker = standard(Identical),
        "linecount" => checker = standard(Linecount),
        "sorted" => {
            let choose =
                |value: &Value| value.one_of(&[("lines", Sorted), ("whitespace", Unordered)]);
            checker = standard(keys.split_on.optional(choose)?.unwrap_or(Sorted));
        }
        "unordered" => checker = standard(Unordered),
        "easy" => checker = standard(Easy),
        "rstripped" if keys.filter_new_line.optional(Value::flag)? == Some(true) => {
            return Err(keys.filter_new_line.place.error("`filter_new_line` is not supported"));
        }
        "rstripped" => checker = standard(Rstripped),
        "bridged" => {
            let is_percent = &keys.treat_checker_points_as_percentage;
            if is_percent.optional(Value::flag)? == Some(true) {
                let text = "`treat_checker_points_as_percentage` is not supported";
                return Err(is_percent.place.error(text));
            }
            refuse_other_arguments(keys, "{input_file} {output_file} {answer_file}")?;
            spec.overrides.checker_time_limit = Some(keys.time_limit.unwrap_or(DEFAULT_TIME_LIMIT));
            spec.overrides.checker_memory_limit = keys.memory_limit.map(|kib| kib as u64 * KIB);
            let protocol = Protocol::Site(protocol(keys)?);
            checker = CheckerChoice::Packaged(program(dir, keys)?, protocol);
        }
        other => return Err(value.place.error(format!("the checker `{other}` is not supported"))),
    }
    spec.overrides = std::mem::take(&mut spec.overrides).with_comparison(comparison);
    spec.overrides.checker = Some(checker);
    Ok(())
}

fn floats(name: &str, keys: &ArgumentKeys) -> Result<Comparison> {
    let bound = 10f64.powf(-keys.precision.optional(Value::number)?.unwrap_or(6.0).trunc());
    let modes =
        [("default", (bound, bound)), ("absolute", (bound, 0.0)), ("relative", (0.0, bound))];
    let (absolute, relative) = match name {
        "floatsabs" => (bound, 0.0),
        "floatsrel" => (0.0, bound),
        _ => keys.error_mode.optional(|value| value.one_of(&modes))?.unwrap_or((bound, bound)),
    };
    let tolerance = Some(Tolerance { absolute, relative, rule: ToleranceRule::Dmoj });
    Ok(Comparison { mode: Match::Site(LineRule::DmojFloats), ignore_case: false, tolerance })
}

fn protocol(keys: &ArgumentKeys) -> Result<SiteProtocol> {
    match keys.r#type.optional(Value::text)?.unwrap_or("default") {
        "default" => Ok(SiteProtocol::DmojDefault),
        "testlib" => Ok(SiteProtocol::DmojTestlib),
        "coci" => Ok(SiteProtocol::DmojCoci),
        other => Err(keys
            .r#type
            .place
            .error(format!("programs of the type `{other}` are not supported"))),
    }
}

fn refuse_other_arguments(keys: &ArgumentKeys, usual: &str) -> Result<()> {
    let format = &keys.args_format_string;
    if !format.is_null() && format.words()?.join(" ") != usual {
        return Err(format.place.error("`args_format_string` is not supported"));
    }
    Ok(())
}

/// A checker or an interactor that comes with the problem, which DMOJ calls "bridged".
fn program(dir: PackageDir, keys: &Map<ArgumentKeys>) -> Result<Program> {
    let mut paths = Vec::new();
    for file in keys.files.list() {
        paths.push(file.parse(|name| dir.file(name))?);
    }
    let first_source = paths.iter().find(|path| dir.languages.of_program(path).is_some());
    let Some(entry) = first_source.or(paths.first()) else {
        return Err(keys.place.error("the key `files` is missing"));
    };
    let language = keys.lang.optional(|name| language(dir, name))?;
    let mut program = dir.program(entry, language.as_ref());
    if let Program::Source(source) = &mut program {
        for path in &paths {
            let is_source = source.language.extensions.iter().any(|known| known == extension(path));
            if is_source && !source.files().any(|file| file == path) {
                source.linked.push(path.clone());
            }
        }
        // DMOJ gives flags only to compilers.
        if !keys.flags.is_null() && !source.language.build.is_empty() {
            Arc::make_mut(&mut source.language).flags.extend(keys.flags.words()?);
        }
    }
    Ok(program)
}

/// The language with a name such as `CPP17`, in which the number selects the C++ standard.
fn language(dir: PackageDir, value: &Value) -> Result<Arc<Language>> {
    let name = value.text()?;
    let id = match (name, name.trim_end_matches(|character: char| character.is_ascii_digit())) {
        ("PY3", _) => "python",
        ("PYPY3", _) => "pypy",
        ("PY2" | "PYPY", _) => "python2",
        (_, "CLANG") => "c",
        (_, "CLANGX" | "CLPP") => "cpp",
        (_, "MONOCS") => "csharp",
        (_, "NODEJS") => "javascript",
        (_, "HASK") => "haskell",
        (_, "PAS") => "pascal",
        (_, without_version) => &without_version.to_ascii_lowercase(),
    };
    let unknown = |_| value.place.error(format!("the language `{name}` is not supported"));
    let language = dir.languages.named(id).map_err(unknown)?;
    let year = name.strip_prefix("CPP").or(name.strip_prefix("CLPP"));
    let standard = year.filter(|year| !year.is_empty()).map(|year| format!("-std=c++{year}"));
    Ok(JudgeFlags { added: Vec::from_iter(standard), ..JudgeFlags::default() }.apply(language))
}
