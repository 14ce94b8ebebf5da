//! Polygon packages, full or standard.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Error, Result};
use roxmltree::Document;

use super::shared::format::{Format, PackageFormat, WarnIfUnread};
use super::shared::package_dir::{PackageDir, head};
use super::shared::spec::ProblemSpec;
use super::shared::xml::{Element, parse};
use crate::config::{CheckerChoice, read_settings_file};
use crate::fs::{file_name, file_stem};
use crate::limits::{self, check_count};
use crate::model::{
    Acceptance, Aggregation, AnswerSource, Case, CaseScore, CaseSettings, Diagnostic, Expectation,
    GeneratorCall, Group, InputSource, Language, Member, Program, Protocol, Recipe, Scoring,
    Solver, StandardChecker, Validator, Verdict,
};
use crate::text::{escape, split_words};
use crate::units::parse_file_name;

pub const FORMAT: Format = Format::Package(PackageFormat {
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
    // One that is cut short must still be reported.
    let is_damaged = || {
        "<?xml".starts_with(head.get(..5).unwrap_or(&head))
            && !head.contains("</")
            && folder.join(FILE).is_file()
            && folder.join("solutions").is_dir()
    };
    (head.contains("<problem") && (head.contains("short-name") || head.contains("<judging")))
        || is_damaged()
}

fn read(dir: PackageDir) -> Result<ProblemSpec> {
    let path = dir.folder.join(FILE);
    let text = read_settings_file(&path)?;
    let document: Document = parse(&path, &text)?;
    let root = Element::root(&path, &document);
    let mut spec = ProblemSpec::new(NAME, &path);
    let judging = root.child("judging")?;
    if judging.attribute("run-count").is_some_and(|count| count != "1") {
        return Err(judging.fault("problems that run a solver several times are not supported"));
    }
    let testsets: Vec<Element> = judging.all("testset").collect();
    let testset =
        testsets.iter().find(|it| it.attribute("name") == Some("tests")).or(testsets.first());
    let testset = *testset.ok_or_else(|| judging.fault("there is no <testset>"))?;
    let mut others =
        testsets.iter().filter(|other| other.attribute("name") != testset.attribute("name"));
    if let Some(other) = others.next() {
        let text = match others.count() {
            0 => "this further testset is not judged".into(),
            more => format!("this further testset and {more} more are not judged"),
        };
        spec.diagnostics.push(Diagnostic::info(other.fault(text).to_string()));
    }
    spec.overrides.time_limit = Some(Duration::from_millis(testset.child("time-limit")?.count()?));
    spec.overrides.memory_limit = Some(testset.child("memory-limit")?.count()?);
    read_assets(dir, root, &mut spec)?;
    if !matches!(spec.overrides.interactor, Some(CheckerChoice::Packaged(..))) {
        let named = |key| {
            judging
                .attribute(key)
                .filter(|it| !matches!(*it, "stdin" | "stdout"))
                .unwrap_or_default()
        };
        let [input, output] = ["input-file", "output-file"]
            .map(|key| parse_file_name(named(key)).map_err(|it| judging.fault(it)));
        spec.overrides.input_file = Some(input?).filter(|it| !it.is_empty());
        spec.overrides.output_file = Some(output?).filter(|it| !it.is_empty());
    }
    read_tests(dir, root, testset, &mut spec)?;
    read_solutions(dir, root, &mut spec)?;
    Ok(spec)
}

fn program(dir: PackageDir, holder: Element) -> Result<Program> {
    let source = holder.child("source")?;
    let path = dir.file(source.required("path")?).map_err(|it| source.fault(it))?;
    let kind = source.attribute("type").unwrap_or_default();
    let id = match kind {
        "python.2" | "python.pypy2" => Some("python2"),
        _ => kind.starts_with("python.pypy3").then_some("pypy"),
    };
    let mut language =
        id.and_then(|id| dir.languages.named(id).ok()).or(dir.languages.of_program(&path)).cloned();
    let standard = kind
        .rsplit_once("g++")
        .map(|it| it.1)
        .filter(|it| it.len() == 2 && it.parse::<u8>().is_ok());
    if let Some((language, standard)) = language.as_mut().filter(|it| it.id == "cpp").zip(standard)
    {
        Arc::<Language>::make_mut(language).flags.push(format!("-std=gnu++{standard}"));
    }
    Ok(dir.program(&path, language.as_ref()))
}

fn read_assets(dir: PackageDir, root: Element, spec: &mut ProblemSpec) -> Result<()> {
    let judge = |element: Element| {
        Ok::<_, Error>(CheckerChoice::Packaged(program(dir, element)?, Protocol::Testlib))
    };
    let checker = root.all("assets/checker").next().map(|checker| {
        let standard = checker
            .attribute("name")
            .filter(|it| it.starts_with("std::"))
            .and_then(StandardChecker::named);
        standard.map_or_else(|| judge(checker), |it| Ok(CheckerChoice::StandardChecker(it)))
    });
    spec.overrides.checker = Some(checker.transpose()?.unwrap_or(CheckerChoice::None));
    spec.overrides.interactor = Some(
        root.all("assets/interactor").next().map(judge).transpose()?.unwrap_or(CheckerChoice::None),
    );
    for element in root.all("assets/validators/validator").chain(root.all("assets/validator")) {
        let program = program(dir, element)?;
        let name = program.path().map(file_name).unwrap_or_default();
        spec.validators.push(Validator { name, program, accepting_codes: &[0], takes_path: false });
    }
    let is_stub = |file: &Element| {
        file.all("assets/asset").any(|it| it.attribute("name") == Some("solution"))
    };
    let path = |file: Element| dir.file(file.required("path")?).map_err(|it| file.fault(it));
    let stubs: Vec<PathBuf> =
        root.all("files/resources/file").filter(is_stub).map(path).collect::<Result<_>>()?;
    spec.overrides.stubs = (!stubs.is_empty()).then_some(stubs);
    Ok(())
}

fn read_tests(
    dir: PackageDir,
    root: Element,
    testset: Element,
    spec: &mut ProblemSpec,
) -> Result<()> {
    let mut generators = HashMap::new();
    let tests: Vec<Element> = testset.all("tests/test").collect();
    check_count(tests.len(), limits::LISTED_CASES, "cases")
        .map_err(|error| testset.fault(error))?;
    let count = testset.child("test-count")?;
    if count.count()? != tests.len() as u64 {
        return Err(
            count.fault(format!("the count is not that of the {} <test> elements", tests.len()))
        );
    }
    let asks_for_group = matches!(&spec.overrides.checker, Some(CheckerChoice::Packaged(program, _))
        if program.files().iter().take(1).any(|it| dir.tree.scanner().mentions(it, "checker.group(")));
    for (test, number) in tests.iter().zip(1..) {
        let [input, answer] = ["input-path-pattern", "answer-path-pattern"]
            .map(|name| numbered(dir, testset.child(name)?, number));
        let (input, answer) = (input?, Some(answer?).filter(|it| it.is_file()));
        let call = test
            .attribute("cmd")
            .filter(|_| !input.exists())
            .map(|line| call(dir, root, *test, line, &mut generators));
        let recipe = Recipe {
            input: call.transpose()?.map(InputSource::Call),
            answer: answer.is_none().then_some(AnswerSource::Solved),
            ..Recipe::default()
        };
        let mut arguments =
            vec!["--testset".to_owned(), testset.attribute("name").unwrap_or("tests").into()];
        arguments.extend(
            test.attribute("group").into_iter().flat_map(|group| ["--group".into(), group.into()]),
        );
        let terms = CaseSettings {
            checker_arguments: if asks_for_group { arguments.clone() } else { Vec::new() },
            validator_arguments: [(String::new(), arguments)].into(),
            points_scale: (testset.attribute("treat-points-from-checker-as-percent")
                == Some("true"))
            .then_some(100.0),
            ..CaseSettings::default()
        };
        let recipe = (recipe.input.is_some() || recipe.answer.is_some()).then(|| Arc::new(recipe));
        spec.cases_mut().push(Case {
            name: file_name(&input),
            input,
            answer,
            settings: Arc::new(terms),
            recipe,
            error: None,
        });
    }
    if tests
        .iter()
        .copied()
        .chain(testset.all("groups/group"))
        .any(|it| it.attribute("points").is_some())
    {
        spec.scoring = Some(scoring(testset, &tests, spec.cases_mut())?);
    }
    Ok(())
}

/// The path that a pattern such as `tests/%02d` gives.
fn numbered(dir: PackageDir, pattern: Element, number: usize) -> Result<PathBuf> {
    let parts = pattern
        .text()
        .split_once('%')
        .and_then(|(before, rest)| Some((before, rest.split_once('d')?)));
    let filled = parts.and_then(|(before, (width, after))| {
        let width = usize::from(if width.is_empty() { 0 } else { width.parse::<u8>().ok()? });
        Some(format!("{before}{number:0width$}{after}"))
    });
    let filled = filled.ok_or_else(|| pattern.fault("expected a pattern such as tests/%02d"))?;
    dir.inside(&filled).map_err(|it| pattern.fault(it))
}

fn call(
    dir: PackageDir,
    root: Element,
    test: Element,
    line: &str,
    known: &mut HashMap<String, Arc<Program>>,
) -> Result<GeneratorCall> {
    let mut arguments = Some(split_words(line))
        .filter(|it| !it.is_empty())
        .ok_or_else(|| test.fault("its `cmd` is no command"))?;
    let name = arguments.remove(0);
    if !known.contains_key(&name) {
        let is_it = |it: &Element| {
            it.all("source")
                .filter_map(|it| it.attribute("path"))
                .any(|it| file_stem(it.as_ref()) == name.trim_end_matches(".exe"))
        };
        let executable = root
            .all("files/executables/executable")
            .find(is_it)
            .ok_or_else(|| test.fault(format!("there is no generator `{name}`")))?;
        known.insert(name.clone(), Arc::new(dir.helper(program(dir, executable)?)));
    }
    Ok(GeneratorCall {
        file: test.attribute("from-file").map(Into::into),
        ..GeneratorCall::new(known[&name].clone(), arguments)
    })
}

fn scoring(testset: Element, tests: &[Element], cases: &mut [Case]) -> Result<Scoring> {
    let mut root = Group { acceptance: Acceptance::Always, ..Group::default() };
    let mut names: Vec<&str> = Vec::new();
    for name in tests.iter().map(|test| test.attribute("group").unwrap_or_default()) {
        names.extend((!names.contains(&name)).then_some(name));
        check_count(names.len(), limits::GROUPS, "groups").map_err(|error| testset.fault(error))?;
    }
    for &name in &names {
        let declared = testset.all("groups/group").find(|it| it.attribute("name") == Some(name));
        let stated = declared.map(|it| it.points()).transpose()?.flatten();
        let (mut members, mut sum) = (Vec::new(), 0.0);
        for (test, case) in tests
            .iter()
            .zip(&mut *cases)
            .filter(|(it, _)| it.attribute("group").unwrap_or_default() == name)
        {
            let points = test.points()?;
            sum += points.unwrap_or(0.0);
            Arc::make_mut(&mut case.settings).score =
                Some(CaseScore::UpTo(points.or(stated).unwrap_or(0.0)));
            members.push(Member::Case(case.name.clone()));
        }
        let is_whole =
            declared.is_some_and(|it| it.attribute("points-policy") == Some("complete-group"));
        let aggregation = if is_whole {
            Aggregation::AllOrNothing(stated.unwrap_or(sum))
        } else {
            Aggregation::Sum
        };
        let need = |it: Element| match it.required("group")? {
            need if names.contains(&need) => Ok(escape(need)),
            need => Err(it.fault(format!("no test is in the group `{need}`"))),
        };
        let needs = declared
            .into_iter()
            .flat_map(|it| it.all("dependencies/dependency"))
            .map(need)
            .collect::<Result<_>>()?;
        let name = if name.is_empty() { "tests".into() } else { escape(name) };
        root.members.push(Member::Group(Group {
            name,
            members,
            aggregation,
            needs,
            ..Group::default()
        }));
    }
    Ok(Scoring { root, objective: None, scorer: None })
}

fn read_solutions(dir: PackageDir, root: Element, spec: &mut ProblemSpec) -> Result<()> {
    use Verdict::{
        Accepted, MemoryLimit, OutputLimit, Partial, RuntimeError, TimeLimit, WrongAnswer,
    };
    for solution in root.all("assets/solutions/solution") {
        let (program, tag) = (program(dir, solution)?, solution.required("tag")?);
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
            _ => return Err(solution.fault(format!("the tag `{tag}` is unknown"))),
        };
        let may_earn_part = spec.scoring.is_some() && required != [Accepted];
        let expectation = Expectation::new(required, if may_earn_part { &[Partial] } else { &[] });
        spec.reference = (tag == "main").then(|| file_name(&path)).or(spec.reference.take());
        spec.solvers.push(Solver { expectation, ..Solver::new(file_name(&path), program) });
    }
    Ok(())
}
