//! Library Checker's problems, which hold generators and no cases.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::config::fault_at;
use super::fittings::{Addition, bundle_of};
use super::package::{Format, Package, Site};
use super::settings::CheckerChoice;
use super::yaml::read_manifest;
use crate::fs::{extension, file_name, file_stem, is_present, shown};
use crate::limits::{self, check_count};
use crate::model::{
    AnswerSource, Case, Diagnostic, Expectation, GeneratorCall, InputSource, Language, Program,
    Protocol, Recipe, Solver, Source, Validator, Verdict,
};
use crate::text::escape;
use crate::units::parse_duration;

pub const FORMAT: Format =
    Format { name: "Library Checker", files: &[FILE], recognises, read, is_data_only: false };
const FILE: &str = "info.toml";
const REFERENCE: &str = "correct.cpp";

/// Keys that are not here are passed over, as the repository's own script does.
#[derive(Deserialize)]
struct Info {
    timelimit: Option<Spanned<f64>>,
    checker: Option<Spanned<String>>,
    verifier: Option<Spanned<String>>,
    tests: Vec<Spanned<Test>>,
    #[serde(default)]
    solutions: Vec<Spanned<Solution>>,
    #[serde(default)]
    params: BTreeMap<String, Spanned<Value>>,
}

#[derive(Deserialize)]
struct Test {
    name: String,
    number: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: String,
    expect: Option<String>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
}

struct Reader<'a> {
    site: Site<'a>,
    /// C++ as the repository builds it.
    cpp: Arc<Language>,
    params: String,
}

fn recognises(folder: &Path) -> bool {
    is_present(&folder.join(FILE)) && folder.join("sol").join(REFERENCE).is_file()
}

fn read(site: Site) -> Result<Package> {
    let path = site.folder.join(FILE);
    let text = read_manifest(&path)?;
    let info: Info = toml::from_str(&text)
        .map_err(|error| fault_at(&path, &text, error.span(), error.message()))?;
    let fault = |span, message: String| fault_at(&path, &text, Some(span), &message);
    let mut package = Package::new(FORMAT.name, &path);
    let limit = info.timelimit.map(|it| {
        parse_duration(&it.get_ref().to_string()).map_err(|error| fault(it.span(), error))
    });
    package.overrides.time_limit = limit.transpose()?;

    let has_common = |folder: &&Path| {
        let header = folder.join("common/random.h");
        header.is_file() && site.tree.projects.owners.accepts_under(folder, &header)
    };
    let common = site.folder.ancestors().find(has_common).map(|folder| folder.join("common"));
    if common.is_none() {
        package.diagnostics.push(Diagnostic::warning(format!(
            "{} needs the folder `common` of its repository above it",
            shown(site.folder)
        )));
    }
    let mut cpp = Language::clone(site.languages.named("cpp")?);
    cpp.flags = ["-O2".into(), "-std=c++17".into()]
        .into_iter()
        .chain(common.iter().map(|it| format!("-I{}", it.display())))
        .collect();
    let definitions = info.params.iter().map(|(key, value)| {
        definition(key, value.get_ref()).map_err(|error| fault(value.span(), error))
    });
    let reader = Reader { site, cpp: Arc::new(cpp), params: definitions.collect::<Result<_>>()? };

    let helper = |named: Option<Spanned<String>>, usual: &str| {
        let (span, name) = named.map_or((0..0, usual.into()), |it| (it.span(), it.into_inner()));
        site.file(&name).map(|it| reader.program(&it)).map_err(|error| fault(span, error))
    };
    package.overrides.checker =
        Some(CheckerChoice::Packaged(helper(info.checker, "checker.cpp")?, Protocol::Testlib));
    let program = helper(info.verifier, "verifier.cpp")?;
    package.validators.push(Validator {
        name: "the verifier".into(),
        program,
        accepting_codes: &[0],
        takes_path: false,
    });
    let digests = digests(&site.folder.join("hash.json"))?;
    for test in &info.tests {
        let count = package.cases.len() + test.get_ref().number as usize;
        check_count(count, limits::LISTED_CASES, "cases")
            .map_err(|error| fault(test.span(), error))?;
        package.cases.extend(
            reader.cases(test.get_ref(), &digests).map_err(|error| fault(test.span(), error))?,
        );
    }
    let listed = info.solutions.iter().map(|it| (it.span(), it.get_ref()));
    for (span, solution) in [(0..0, &Solution { name: REFERENCE.into(), ..Solution::default() })]
        .into_iter()
        .chain(listed)
    {
        package.solvers.retain(|it| it.name != solution.name);
        package.solvers.push(reader.solver(solution).map_err(|error| fault(span, error))?);
    }
    package.reference = Some(REFERENCE.into());
    package.fittings.additions.extend(grader(site, common.as_deref())?);
    Ok(package)
}

impl Reader<'_> {
    fn program(&self, path: &Path) -> Program {
        let program = self.site.program(path, (extension(path) == "cpp").then_some(&self.cpp));
        let Program::Source(source) = program else { return program };
        if !source.files().any(|file| self.site.tree.scanner.mentions(file, "params.h")) {
            return Program::Source(source);
        }
        let header = self.site.folder.join("params.h");
        let mut bundle = bundle_of(self.site.tree, &source, &[], &header);
        let levels = source.entry.strip_prefix(self.site.folder).map_or(0, |it| it.iter().count());
        let place = bundle.entry.ancestors().nth(levels).unwrap_or(Path::new("")).join("params.h");
        // One that the repository's script has left may be stale.
        bundle.files.remove(&place);
        bundle.texts.insert(place, self.params.clone());
        let imported = source.imported.iter().filter(|it| **it != header).cloned().collect();
        Program::Source(Source { imported, bundle: Some(Arc::new(bundle)), ..source })
    }

    fn cases(
        &self,
        Test { name, number }: &Test,
        digests: &HashMap<String, String>,
    ) -> Result<Vec<Case>, String> {
        let is_stored = name.ends_with(".in");
        let generator = (!is_stored)
            .then(|| self.site.file(&format!("gen/{name}")).map(|it| Arc::new(self.program(&it))))
            .transpose()?;
        let case = |index: u32| {
            let name = format!("{}_{index:02}", file_stem(name.as_ref()));
            let input =
                self.site.inside(&format!("{}/{name}.in", if is_stored { "gen" } else { "in" }))?;
            let call = generator.clone().map(|generator| {
                InputSource::Call(GeneratorCall::new(generator, vec![index.to_string()]))
            });
            let digests =
                ["in", "out"].map(|ending| digests.get(&format!("{name}.{ending}")).cloned());
            let recipe =
                Some(Arc::new(Recipe { input: call, answer: Some(AnswerSource::Solved), digests }));
            Ok(Case { name, input, recipe, ..Case::default() })
        };
        (0..*number).map(case).collect()
    }

    fn solver(&self, solution: &Solution) -> Result<Solver, String> {
        let verdicts = |word: &str| match word {
            "AC" => Ok(&[][..]),
            "WA" => Ok(&[Verdict::WrongAnswer][..]),
            "TLE" => Ok(&[Verdict::TimeLimit][..]),
            // The repository's script has no memory limit, and running out is a crash there.
            "RE" => Ok(&[Verdict::RuntimeError, Verdict::MemoryLimit][..]),
            _ => Err(format!("`expect` is WA, TLE or RE, and not `{word}`")),
        };
        let switches =
            [("WA", solution.allow_wa), ("RE", solution.allow_re), ("TLE", solution.allow_tle)];
        let allowed: Vec<Verdict> = switches
            .iter()
            .filter(|it| it.1)
            .flat_map(|it| verdicts(it.0))
            .flatten()
            .copied()
            .collect();
        let expectation =
            Expectation::new(verdicts(solution.expect.as_deref().unwrap_or("AC"))?, &allowed);
        let program = self.program(&self.site.file(&format!("sol/{}", solution.name))?);
        Ok(Solver { expectation, ..Solver::new(escape(&solution.name), program) })
    }
}

fn definition(key: &str, value: &Value) -> Result<String, String> {
    match value {
        Value::Integer(number) => Ok(format!("#define {key} (long long){number}\n")),
        Value::Float(number) => Ok(format!("#define {key} {number:?}\n")),
        Value::String(text) => Ok(format!("#define {key} \"{text}\"\n")),
        _ => Err("a parameter is a number or a string".into()),
    }
}

fn digests(path: &Path) -> Result<HashMap<String, String>> {
    let read = || {
        serde_json::from_str(&read_manifest(path)?)
            .map_err(|error| anyhow!(escape(error.to_string())))
            .with_context(|| shown(path))
    };
    if is_present(path) { read() } else { Ok(HashMap::new()) }
}

/// For solutions that are only a function.
fn grader(site: Site, common: Option<&Path>) -> Result<Option<Addition>> {
    let folder = site.folder.join("grader");
    if !folder.join("grader.cpp").is_file() {
        return Ok(None);
    }
    let listing = site.tree.list(&folder)?;
    let is_code = |path: &PathBuf| path.canonicalize().is_ok_and(|it| site.languages.is_code(&it));
    let files =
        listing.files().cloned().chain(common.map(|it| it.join("fastio.h"))).filter(is_code);
    let files = files.map(|path| (file_name(&path).into(), path)).collect();
    Ok(Some(Addition {
        language: Some("cpp".into()),
        files,
        driver: Some("grader.cpp".into()),
        is_guess: true,
        ..Addition::default()
    }))
}
