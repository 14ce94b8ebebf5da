//! Polygon packages, full or standard.

mod groups;
mod programs;
mod solutions;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::shared::format::{PackageFormat, ProblemFormat, WarnIfUnread};
use super::shared::package_dir::{PackageDir, head};
use super::shared::spec::ProblemSpec;
use super::shared::xml::{Element, parse};
use crate::config::{CheckerChoice, read_settings_file};
use crate::fs::{file_name, file_stem};
use crate::limits::{self, check_count};
use crate::model::{
    AnswerSource, Case, CaseSettings, Diagnostic, GeneratorCall, InputSource, Program, Protocol,
    Recipe, StandardChecker, Validator,
};
use crate::text::split_words;
use crate::units::parse_file_name;
use programs::{file_of, program};

pub const FORMAT: ProblemFormat = ProblemFormat::Package(PackageFormat {
    name: NAME,
    files: &[FILE],
    recognises,
    read,
    is_data_only: false,
    warn_if_unread: WarnIfUnread::Anywhere(&[FILE]),
});
const NAME: &str = "Polygon";
const FILE: &str = "problem.xml";

fn recognises(folder: &Path) -> bool {
    let head = head(&folder.join(FILE));
    if head.contains("<problem") && (head.contains("short-name") || head.contains("<judging")) {
        return true;
    }
    // A truncated file counts too, so that it is reported.
    "<?xml".starts_with(head.get(..5).unwrap_or(&head))
        && !head.contains("</")
        && folder.join(FILE).is_file()
        && folder.join("solutions").is_dir()
}

fn read(dir: PackageDir) -> Result<ProblemSpec> {
    let path = dir.folder.join(FILE);
    let text = read_settings_file(&path)?;
    let document = parse(&path, &text)?;
    let root = Element::root(&path, &document);
    let mut spec = ProblemSpec::new(NAME, &path);
    let judging = root.child("judging")?;
    if judging.attribute("run-count").is_some_and(|count| count != "1") {
        return Err(judging.error("problems that run a solver several times are not supported"));
    }
    if let Some(scorer) = root.all("assets/scorer").next() {
        return Err(scorer.error("problems with a <scorer> are not supported"));
    }
    let testset = choose_testset(judging, &mut spec)?;
    spec.overrides.time_limit = Some(Duration::from_millis(testset.child("time-limit")?.count()?));
    spec.overrides.memory_limit = Some(testset.child("memory-limit")?.count()?);
    read_assets(dir, root, &mut spec)?;
    if !matches!(spec.overrides.interactor, Some(CheckerChoice::Packaged(..))) {
        spec.overrides.input_file = io_file(judging, "input-file")?;
        spec.overrides.output_file = io_file(judging, "output-file")?;
    }
    read_tests(dir, root, testset, &mut spec)?;
    solutions::read(dir, root, testset, &mut spec)?;
    Ok(spec)
}

/// The testset named `tests`, or else the first. Any others get a note.
fn choose_testset<'a>(judging: Element<'a>, spec: &mut ProblemSpec) -> Result<Element<'a>> {
    let testsets: Vec<Element> = judging.all("testset").collect();
    let usual = testsets.iter().find(|testset| testset.attribute("name") == Some("tests"));
    let chosen =
        usual.or(testsets.first()).ok_or_else(|| judging.error("there is no <testset>"))?;
    let mut others =
        testsets.iter().filter(|other| other.attribute("name") != chosen.attribute("name"));
    if let Some(other) = others.next() {
        let text = match others.count() {
            0 => "this extra testset is not judged".into(),
            more => format!("this extra testset and {more} more are not judged"),
        };
        spec.diagnostics.push(Diagnostic::info(other.error(text).to_string()));
    }
    Ok(*chosen)
}

/// The file that a solver reads or writes, or `None` for the standard stream.
fn io_file(judging: Element, attribute: &str) -> Result<Option<String>> {
    let name = match judging.attribute(attribute) {
        None | Some("stdin" | "stdout") => "",
        Some(name) => name,
    };
    let name = parse_file_name(name).map_err(|error| judging.error(error))?;
    Ok(if name.is_empty() { None } else { Some(name) })
}

/// Reads the checker, the interactor, the validators and the graders.
fn read_assets(dir: PackageDir, root: Element, spec: &mut ProblemSpec) -> Result<()> {
    let packaged = |element: Option<Element>| -> Result<_> {
        let Some(element) = element else { return Ok(CheckerChoice::None) };
        Ok(CheckerChoice::Packaged(program(dir, element)?, Protocol::Testlib))
    };
    let checker = root.all("assets/checker").next();
    let name = checker.and_then(|checker| checker.attribute("name")).unwrap_or_default();
    spec.overrides.checker = Some(match StandardChecker::named(name) {
        Some(standard) if name.starts_with("std::") => CheckerChoice::StandardChecker(standard),
        _ => packaged(checker)?,
    });
    spec.overrides.interactor = Some(packaged(root.all("assets/interactor").next())?);
    for element in root.all("assets/validators/validator").chain(root.all("assets/validator")) {
        let program = program(dir, element)?;
        let name = program.path().map(file_name).unwrap_or_default();
        spec.validators.push(Validator {
            name,
            program,
            accepting_codes: &[0],
            takes_path: false,
            takes_raw_input: false,
        });
    }
    for file in root.all("files/resources/file") {
        if file.all("assets/asset").any(|asset| asset.attribute("name") == Some("solution")) {
            spec.overrides.stubs.get_or_insert_default().push(file_of(dir, file)?);
        }
    }
    Ok(())
}

fn read_tests(
    dir: PackageDir,
    root: Element,
    testset: Element,
    spec: &mut ProblemSpec,
) -> Result<()> {
    let tests: Vec<Element> = testset.all("tests/test").collect();
    let count = tests.len();
    check_count(count, limits::LISTED_CASES, "cases").map_err(|error| testset.error(error))?;
    let declared = testset.child("test-count")?;
    if declared.count()? != count as u64 {
        return Err(declared.error(format!("this count differs from the {count} <test> elements")));
    }
    let percent = root.child("judging")?.attribute("treat-points-from-checker-as-percent");
    let is_percent = percent == Some("true");
    let mut checker_reads_group = false;
    if let Some(CheckerChoice::Packaged(checker, _)) = &spec.overrides.checker
        && let Some(source) = checker.files().first()
    {
        checker_reads_group = ["checker.group(", "checker.testset("]
            .iter()
            .any(|call| dir.tree.scanner().mentions(source, call));
    }
    let mut generators = HashMap::new();
    for (&test, number) in tests.iter().zip(1..) {
        let input = numbered(dir, testset.child("input-path-pattern")?, number)?;
        let answer = numbered(dir, testset.child("answer-path-pattern")?, number)?;
        let mut case = Case { name: file_name(&input), input, ..Case::default() };
        // A standard package lacks the answers and the generated inputs.
        let mut recipe = Recipe::default();
        if test.attribute("cmd").is_some() && !case.input.exists() {
            recipe.input = Some(InputSource::Call(call(dir, root, test, &mut generators)?));
        }
        if answer.is_file() {
            case.answer = Some(answer);
        } else {
            recipe.answer = Some(AnswerSource::Solved);
        }
        if recipe.input.is_some() || recipe.answer.is_some() {
            case.recipe = Some(Arc::new(recipe));
        }
        let points_scale = is_percent.then_some(100.0);
        case.settings = Arc::new(CaseSettings {
            points_scale,
            ..case_settings(testset, test, checker_reads_group)
        });
        spec.cases_mut().push(case);
    }
    spec.scoring = groups::scoring(testset, is_percent, spec.cases_mut())?;
    Ok(())
}

fn case_settings(testset: Element, test: Element, checker_reads_group: bool) -> CaseSettings {
    let mut arguments =
        vec!["--testset".to_owned(), testset.attribute("name").unwrap_or("tests").into()];
    if let Some(group) = test.attribute("group") {
        arguments.extend(["--group".into(), group.into()]);
    }
    CaseSettings {
        checker_arguments: if checker_reads_group { arguments.clone() } else { Vec::new() },
        validator_arguments: [(String::new(), arguments)].into(),
        ..CaseSettings::default()
    }
}

/// The path that a pattern such as `tests/%02d` gives.
fn numbered(dir: PackageDir, pattern: Element, number: usize) -> Result<PathBuf> {
    let invalid = || pattern.error("expected a pattern such as tests/%02d");
    let (before, rest) = pattern.text().split_once('%').ok_or_else(invalid)?;
    let (width, after) = rest.split_once('d').ok_or_else(invalid)?;
    let width: u8 = if width.is_empty() { 0 } else { width.parse().map_err(|_| invalid())? };
    let path = format!("{before}{number:0width$}{after}", width = usize::from(width));
    dir.inside(&path).map_err(|error| pattern.error(error))
}

/// The generator call in a test's `cmd`. `generators` caches the programs by name.
fn call(
    dir: PackageDir,
    root: Element,
    test: Element,
    generators: &mut HashMap<String, Arc<Program>>,
) -> Result<GeneratorCall> {
    let mut words = split_words(test.required("cmd")?).into_iter();
    let name = words.next().ok_or_else(|| test.error("the `cmd` of this <test> is empty"))?;
    if !generators.contains_key(&name) {
        let is_named = |executable: &Element| {
            let mut paths = executable.all("source").filter_map(|source| source.attribute("path"));
            paths.any(|path| file_stem(path.as_ref()) == name.trim_end_matches(".exe"))
        };
        let Some(executable) = root.all("files/executables/executable").find(is_named) else {
            return Err(test.error(format!("there is no generator `{name}`")));
        };
        generators.insert(name.clone(), Arc::new(dir.helper(program(dir, executable)?)));
    }
    let file = test.attribute("from-file").map(Into::into);
    Ok(GeneratorCall { file, ..GeneratorCall::new(generators[&name].clone(), words.collect()) })
}
