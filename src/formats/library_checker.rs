//! Library Checker's problems, which hold generators and no cases.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::shared::format::{Format, PackageFormat, WarnIfUnread};
use super::shared::graders::{Addition, bundle_of};
use super::shared::package_dir::PackageDir;
use super::shared::spec::ProblemSpec;
use crate::config::{CheckerChoice, error_at_span, read_settings_file};
use crate::fs::{extension, file_name, file_stem, is_present, shown};
use crate::limits::{self, check_count};
use crate::model::{
    AnswerSource, Case, Diagnostic, Expectation, GeneratorCall, InputSource, Language, Program,
    Protocol, Recipe, Solver, Source, Validator, Verdict,
};
use crate::text::escape;
use crate::units::parse_duration;

pub const FORMAT: Format = Format::Package(PackageFormat {
    name: NAME,
    files: &[FILE],
    recognises,
    read,
    is_data_only: false,
    warn_if_unread: WarnIfUnread::Never,
});
const NAME: &str = "Library Checker";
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
    dir: PackageDir<'a>,
    /// C++ as the repository builds it.
    cpp: Arc<Language>,
    params: String,
}

fn recognises(folder: &Path) -> bool {
    is_present(&folder.join(FILE)) && folder.join("sol").join(REFERENCE).is_file()
}

fn read(dir: PackageDir) -> Result<ProblemSpec> {
    let path = dir.folder.join(FILE);
    let text = read_settings_file(&path)?;
    let info: Info = toml::from_str(&text)
        .map_err(|error| error_at_span(&path, &text, error.span(), error.message()))?;
    let fault = |span, message: String| error_at_span(&path, &text, Some(span), &message);
    let mut spec = ProblemSpec::new(NAME, &path);
    let limit = info.timelimit.map(|it| {
        parse_duration(&it.get_ref().to_string()).map_err(|error| fault(it.span(), error))
    });
    spec.overrides.time_limit = limit.transpose()?;

    let has_common = |folder: &&Path| {
        let header = folder.join("common/random.h");
        header.is_file() && dir.tree.projects().owners.accepts_under(folder, &header)
    };
    let common = dir.folder.ancestors().find(has_common).map(|folder| folder.join("common"));
    if common.is_none() {
        spec.diagnostics.push(Diagnostic::warning(format!(
            "{} needs the folder `common` of its repository above it",
            shown(dir.folder)
        )));
    }
    let mut cpp = Language::clone(dir.languages.named("cpp")?);
    cpp.flags = ["-O2".into(), "-std=c++17".into()]
        .into_iter()
        .chain(common.iter().map(|it| format!("-I{}", it.display())))
        .collect();
    let definitions = info.params.iter().map(|(key, value)| {
        definition(key, value.get_ref()).map_err(|error| fault(value.span(), error))
    });
    let reader = Reader { dir, cpp: Arc::new(cpp), params: definitions.collect::<Result<_>>()? };

    let helper = |named: Option<Spanned<String>>, usual: &str| {
        let (span, name) = named.map_or((0..0, usual.into()), |it| (it.span(), it.into_inner()));
        dir.file(&name).map(|it| reader.program(&it)).map_err(|error| fault(span, error))
    };
    spec.overrides.checker =
        Some(CheckerChoice::Packaged(helper(info.checker, "checker.cpp")?, Protocol::Testlib));
    let program = helper(info.verifier, "verifier.cpp")?;
    spec.validators.push(Validator {
        name: "the verifier".into(),
        program,
        accepting_codes: &[0],
        takes_path: false,
    });
    let digests = digests(&dir.folder.join("hash.json"))?;
    for test in &info.tests {
        let count = spec.cases.len() + test.get_ref().number as usize;
        check_count(count, limits::LISTED_CASES, "cases")
            .map_err(|error| fault(test.span(), error))?;
        spec.cases_mut().extend(
            reader.cases(test.get_ref(), &digests).map_err(|error| fault(test.span(), error))?,
        );
    }
    let listed = info.solutions.iter().map(|it| (it.span(), it.get_ref()));
    for (span, solution) in [(0..0, &Solution { name: REFERENCE.into(), ..Solution::default() })]
        .into_iter()
        .chain(listed)
    {
        spec.solvers.retain(|it| it.name != solution.name);
        spec.solvers.push(reader.solver(solution).map_err(|error| fault(span, error))?);
    }
    spec.reference = Some(REFERENCE.into());
    spec.graders.additions.extend(grader(dir, common.as_deref())?);
    Ok(spec)
}

impl Reader<'_> {
    fn program(&self, path: &Path) -> Program {
        let program = self.dir.program(path, (extension(path) == "cpp").then_some(&self.cpp));
        let Program::Source(source) = program else { return program };
        if !source.files().any(|file| self.dir.tree.scanner().mentions(file, "params.h")) {
            return Program::Source(source);
        }
        let header = self.dir.folder.join("params.h");
        let mut bundle = bundle_of(self.dir.tree, &source, &[], &header);
        let levels = source.entry.strip_prefix(self.dir.folder).map_or(0, |it| it.iter().count());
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
            .then(|| self.dir.file(&format!("gen/{name}")).map(|it| Arc::new(self.program(&it))))
            .transpose()?;
        let case = |index: u32| {
            let name = format!("{}_{index:02}", file_stem(name.as_ref()));
            let input =
                self.dir.inside(&format!("{}/{name}.in", if is_stored { "gen" } else { "in" }))?;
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
        let program = self.program(&self.dir.file(&format!("sol/{}", solution.name))?);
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
        serde_json::from_str(&read_settings_file(path)?)
            .map_err(|error| anyhow!(escape(error.to_string())))
            .with_context(|| shown(path))
    };
    if is_present(path) { read() } else { Ok(HashMap::new()) }
}

/// For solutions that are only a function.
fn grader(dir: PackageDir, common: Option<&Path>) -> Result<Option<Addition>> {
    let folder = dir.folder.join("grader");
    if !folder.join("grader.cpp").is_file() {
        return Ok(None);
    }
    let listing = dir.tree.list(&folder)?;
    let is_code = |path: &PathBuf| path.canonicalize().is_ok_and(|it| dir.languages.is_code(&it));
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
