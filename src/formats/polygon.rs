//! Polygon packages, full or standard.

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
    Acceptance, Aggregation, AnswerSource, Case, CaseScore, CaseSettings, Diagnostic, Expectation,
    GeneratorCall, Group, InputSource, Member, Program, Protocol, Recipe, Scoring, Solver,
    StandardChecker, Validator, Verdict,
};
use crate::text::{escape, split_words};
use crate::units::parse_file_name;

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
    let testset = choose_testset(judging, &mut spec)?;
    spec.overrides.time_limit = Some(Duration::from_millis(testset.child("time-limit")?.count()?));
    spec.overrides.memory_limit = Some(testset.child("memory-limit")?.count()?);
    read_assets(dir, root, &mut spec)?;
    if !matches!(spec.overrides.interactor, Some(CheckerChoice::Packaged(..))) {
        spec.overrides.input_file = io_file(judging, "input-file")?;
        spec.overrides.output_file = io_file(judging, "output-file")?;
    }
    read_tests(dir, root, testset, &mut spec)?;
    read_solutions(dir, root, &mut spec)?;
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

/// The file that an element's `path` names.
fn file_of(dir: PackageDir, element: Element) -> Result<PathBuf> {
    dir.file(element.required("path")?).map_err(|error| element.error(error))
}

/// The program in an element's `<source path="files/gen.cpp" type="cpp.g++17"/>`.
fn program(dir: PackageDir, element: Element) -> Result<Program> {
    let source = element.child("source")?;
    let path = file_of(dir, source)?;
    let kind = source.attribute("type").unwrap_or_default();
    let by_kind = match kind {
        "python.2" | "python.pypy2" => dir.languages.named("python2").ok(),
        _ if kind.starts_with("python.pypy3") => dir.languages.named("pypy").ok(),
        _ => None,
    };
    let mut language = by_kind.or(dir.languages.of_program(&path)).cloned();
    if let Some(language) = &mut language
        && language.id == "cpp"
        && let Some((_, year)) = kind.rsplit_once("g++")
        && year.len() == 2
        && year.parse::<u8>().is_ok()
    {
        Arc::make_mut(language).flags.push(format!("-std=gnu++{year}"));
    }
    Ok(dir.program(&path, language.as_ref()))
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
        spec.validators.push(Validator { name, program, accepting_codes: &[0], takes_path: false });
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
    let mut checker_reads_group = false;
    if let Some(CheckerChoice::Packaged(checker, _)) = &spec.overrides.checker
        && let Some(source) = checker.files().first()
    {
        checker_reads_group = dir.tree.scanner().mentions(source, "checker.group(");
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
        case.settings = Arc::new(case_settings(testset, test, checker_reads_group));
        spec.cases_mut().push(case);
    }
    let has_points = |element: Element| element.attribute("points").is_some();
    if tests.iter().copied().chain(testset.all("groups/group")).any(has_points) {
        spec.scoring = Some(scoring(testset, &tests, spec.cases_mut())?);
    }
    Ok(())
}

fn case_settings(testset: Element, test: Element, checker_reads_group: bool) -> CaseSettings {
    let mut arguments =
        vec!["--testset".to_owned(), testset.attribute("name").unwrap_or("tests").into()];
    if let Some(group) = test.attribute("group") {
        arguments.extend(["--group".into(), group.into()]);
    }
    let is_percent = testset.attribute("treat-points-from-checker-as-percent") == Some("true");
    CaseSettings {
        checker_arguments: if checker_reads_group { arguments.clone() } else { Vec::new() },
        validator_arguments: [(String::new(), arguments)].into(),
        points_scale: is_percent.then_some(100.0),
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

/// The groups of a testset that has points. It also sets each case's score.
fn scoring(testset: Element, tests: &[Element], cases: &mut [Case]) -> Result<Scoring> {
    let mut root = Group { acceptance: Acceptance::Always, ..Group::default() };
    let mut names: Vec<&str> = Vec::new();
    for name in tests.iter().map(|test| test.attribute("group").unwrap_or_default()) {
        if !names.contains(&name) {
            names.push(name);
        }
        check_count(names.len(), limits::GROUPS, "groups").map_err(|error| testset.error(error))?;
    }
    for &name in &names {
        let mut group = Group {
            name: if name.is_empty() { "tests".into() } else { escape(name) },
            aggregation: Aggregation::Sum,
            ..Group::default()
        };
        let declared =
            testset.all("groups/group").find(|group| group.attribute("name") == Some(name));
        let group_points = declared.map(Element::points).transpose()?.flatten();
        let mut sum = 0.0;
        for (test, case) in tests.iter().zip(&mut *cases) {
            if test.attribute("group").unwrap_or_default() == name {
                let points = test.points()?;
                sum += points.unwrap_or(0.0);
                let score = CaseScore::UpTo(points.or(group_points).unwrap_or(0.0));
                Arc::make_mut(&mut case.settings).score = Some(score);
                group.members.push(Member::Case(case.name.clone()));
            }
        }
        if let Some(declared) = declared {
            if declared.attribute("points-policy") == Some("complete-group") {
                group.aggregation = Aggregation::AllOrNothing(group_points.unwrap_or(sum));
            }
            for dependency in declared.all("dependencies/dependency") {
                let needed = dependency.required("group")?;
                if !names.contains(&needed) {
                    return Err(dependency.error(format!("no test is in the group `{needed}`")));
                }
                group.needs.push(escape(needed));
            }
        }
        root.members.push(Member::Group(group));
    }
    Ok(Scoring { root, objective: None, scorer: None })
}

fn read_solutions(dir: PackageDir, root: Element, spec: &mut ProblemSpec) -> Result<()> {
    use Verdict::{
        Accepted, MemoryLimit, OutputLimit, Partial, RuntimeError, TimeLimit, WrongAnswer,
    };
    for solution in root.all("assets/solutions/solution") {
        let program = program(dir, solution)?;
        let tag = solution.required("tag")?;
        let path = program.path().unwrap_or(dir.folder).to_owned();
        let required: &[Verdict] = match tag {
            "main" | "accepted" => &[Accepted],
            "wrong-answer" | "presentation-error" => &[WrongAnswer],
            "time-limit-exceeded" => &[TimeLimit],
            "memory-limit-exceeded" => &[MemoryLimit],
            "time-limit-exceeded-or-accepted" => &[TimeLimit, Accepted],
            "time-limit-exceeded-or-memory-limit-exceeded" => &[TimeLimit, MemoryLimit],
            "rejected" | "failed" => {
                &[WrongAnswer, Partial, TimeLimit, MemoryLimit, OutputLimit, RuntimeError]
            }
            "do-not-run" => {
                dir.tree.ignore(&path, "tagged do-not-run");
                continue;
            }
            _ => return Err(solution.error(format!("the tag `{tag}` is unknown"))),
        };
        let may_be_partial = spec.scoring.is_some() && required != [Accepted];
        let expectation = Expectation::new(required, if may_be_partial { &[Partial] } else { &[] });
        if tag == "main" {
            spec.reference = Some(file_name(&path));
        }
        spec.solvers.push(Solver { expectation, ..Solver::new(file_name(&path), program) });
    }
    Ok(())
}
