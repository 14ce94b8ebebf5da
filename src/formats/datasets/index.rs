//! The index of a data set's two files: which samples each problem has, and where they all are.

use std::collections::HashMap;
use std::fmt;
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use serde::de::{Deserialize, Deserializer, Visitor};
use serde_json::value::RawValue;

use super::record::Record;
use super::record_file::{Place, RecordFile};
use super::shape::{AddCase, Shape, Tests};
use super::{apps, humaneval, leetcode_dataset, livecodebench};
use crate::cache::Fingerprint;
use crate::fs::shown;
use crate::model::{Diagnostic, Diagnostics};
use crate::text::{counted, escape, natural};

/// The shapes. A file has the first whose keys its first problem has.
const SHAPES: [&Shape; 4] =
    [&leetcode_dataset::SHAPE, &humaneval::SHAPE, &livecodebench::SHAPE, &apps::SHAPE];
/// The keys that have the id where a shape's own key is missing.
const OTHER_ID_KEYS: [&str; 2] = ["task_id", "id"];
/// The keys that may have a sample's code. The first that is there is used.
const CODE_KEYS: [&str; 5] = ["code_list", "completion", "solution", "code", "response"];

/// The problems that have samples. Their text and the samples' stays on disk.
pub struct DataSet {
    pub shape: &'static Shape,
    /// The problems, sorted by id.
    pub problems: Vec<ProblemEntry>,
    /// The samples, sorted by problem and number.
    pub samples: Vec<Sample>,
    pub problems_file: RecordFile,
    pub samples_file: RecordFile,
    /// The key of the code, if the user has named it.
    code_key: Option<String>,
}

pub struct ProblemEntry {
    pub id: String,
    pub place: Place,
    pub sample_count: usize,
    /// The first line that names it in the samples file.
    first_mention: Option<Place>,
}

pub struct Sample {
    /// Its problem's index in `problems`.
    pub problem: usize,
    /// Its number among that problem's samples, from 1 in the order of the file.
    pub number: usize,
    /// The hash of its code.
    pub code: Fingerprint,
    pub place: Place,
    /// Its index among the samples of its line.
    pub item: usize,
}

impl DataSet {
    /// Reads both files through. It fails if any line is invalid, after adding those to `diagnostics`.
    pub fn index(
        problems_path: &Path,
        samples_path: &Path,
        code_key: Option<&str>,
        diagnostics: &Diagnostics,
    ) -> Result<Self> {
        let mut errors = Vec::new();
        let mut shape = None;
        let mut has_plus_input = false;
        let mut by_id: HashMap<String, Place> = HashMap::new();
        let problems_file = RecordFile::scan(problems_path, &mut errors, |record, place| {
            let shape = match shape {
                Some(shape) => shape,
                None => *shape.insert(recognise(record)?),
            };
            let id = id_of(record, shape)?;
            for key in shape.keys {
                record.get::<&RawValue>(key)?;
            }
            has_plus_input |= record.has("plus_input");
            if let Some(earlier) = by_id.get(&id) {
                bail!("the id `{id}` is that of line {} too", earlier.line);
            }
            by_id.insert(id, place);
            Ok(())
        })?;
        fail_on(&mut errors, diagnostics)?;
        if has_plus_input {
            diagnostics.add(Diagnostic::error(&anyhow!(
                "the `plus_input` of {} is not judged, so pass@k is for the original tests and not \
                 for EvalPlus's; to accept that, remove the key",
                shown(problems_path)
            )));
        }
        let shape = shape.with_context(|| format!("{} has no problems", shown(problems_path)))?;
        let entry = |(id, place)| ProblemEntry { id, place, sample_count: 0, first_mention: None };
        let mut problems = Vec::from_iter(by_id.into_iter().map(entry));
        problems.sort_by(|a, b| natural(&a.id, &b.id));

        let mut samples = Vec::new();
        let samples_file = RecordFile::scan(samples_path, &mut errors, |record, place| {
            let id = id_of(record, shape)?;
            let index = problems.binary_search_by(|problem| natural(&problem.id, &id));
            let index =
                index.map_err(|_| anyhow!("{} has no problem `{id}`", shown(problems_path)))?;
            if code_key.is_none() {
                diagnostics.extend(warn_of_several_keys(record, samples_path));
            }
            let problem = &mut problems[index];
            problem.first_mention.get_or_insert(place);
            for (item, code) in codes(record, code_key)?.iter().enumerate() {
                problem.sample_count += 1;
                let code = Fingerprint::of_bytes(code.as_bytes());
                samples.push(Sample {
                    problem: index,
                    number: problem.sample_count,
                    code,
                    place,
                    item,
                });
            }
            Ok(())
        })?;
        fail_on(&mut errors, diagnostics)?;
        ensure!(!samples.is_empty(), "{} has no samples", shown(samples_path));
        samples.sort_unstable_by_key(|sample| (sample.problem, sample.number));

        let code_key = code_key.map(String::from);
        let mut data = Self { shape, problems, samples, problems_file, samples_file, code_key };
        data.remove_unnamed_problems(diagnostics);
        Ok(data)
    }

    /// Leaves out the problems that the samples file does not name, with a warning.
    fn remove_unnamed_problems(&mut self, diagnostics: &Diagnostics) {
        let count = self.problems.len();
        let mut unnamed = self.problems.iter().filter(|problem| problem.first_mention.is_none());
        if let Some(first) = unnamed.next() {
            diagnostics.add(Diagnostic::warning(format!(
                "pass@k leaves out {} of the {count} problems for lack of samples, such as `{}` ({})",
                unnamed.count() + 1,
                first.id,
                self.problems_file.at(first.place)
            )));
        }
        let mut new_indexes = Vec::new();
        let mut kept = 0;
        for problem in &self.problems {
            new_indexes.push(kept);
            kept += usize::from(problem.first_mention.is_some());
        }
        self.problems.retain(|problem| problem.first_mention.is_some());
        for sample in &mut self.samples {
            sample.problem = new_indexes[sample.problem];
        }
    }

    /// Fails unless every problem has at least `k` samples.
    pub fn ensure_enough_samples(&self, k: usize) -> Result<()> {
        let short = self.problems.iter().filter(|problem| problem.sample_count < k);
        let short =
            Vec::from_iter(short.filter_map(|problem| Some((problem.first_mention?, problem))));
        let Some((place, problem)) = short.iter().min_by_key(|(place, _)| place.line) else {
            return Ok(());
        };
        let others = match short.len() - 1 {
            0 => String::new(),
            count => format!(" (and likewise {})", counted(count, "other problem")),
        };
        bail!(
            "{}: `{}` has {}, which is too few for pass@{k}{others}",
            self.samples_file.at(*place),
            problem.id,
            counted(problem.sample_count, "sample"),
        )
    }

    /// Reads a problem, and hands its cases to `add_case`.
    pub fn read_problem(&self, index: usize, add_case: AddCase) -> Result<Tests> {
        self.problems_file.read(self.problems[index].place, |record| {
            let mut has_cases = false;
            let tests = (self.shape.read)(record, &mut |case| {
                has_cases = true;
                add_case(case)
            })?;
            ensure!(has_cases || matches!(tests, Tests::Code(_)), "the problem has no cases");
            Ok(tests)
        })
    }

    /// The text of each sample on one line of the samples file.
    pub fn read_samples(&self, place: Place) -> Result<Vec<String>> {
        self.samples_file.read(place, |record| codes(record, self.code_key.as_deref()))
    }
}

fn recognise(record: &Record) -> Result<&'static Shape> {
    let mut known = Vec::new();
    for shape in SHAPES {
        if shape.keys.iter().all(|key| record.has(key)) {
            return Ok(shape);
        }
        known.push(format!("{} (`{}`)", shape.name, shape.keys.join("`, `")));
    }
    if CODE_KEYS.iter().any(|key| record.has(key)) {
        bail!("it looks like a sample, and not like a problem; give the problems first");
    }
    bail!("it has the keys of no known data set: {}", known.join(", "))
}

fn id_of(record: &Record, shape: &Shape) -> Result<String> {
    let key = [shape.id_key].into_iter().chain(OTHER_ID_KEYS).find(|key| record.has(key));
    record.id(key.unwrap_or(shape.id_key))
}

/// The samples of one line: a string, or a list of them.
fn codes(record: &Record, named_key: Option<&str>) -> Result<Vec<String>> {
    let Some(key) = named_key.or(CODE_KEYS.into_iter().find(|key| record.has(key))) else {
        bail!(
            "it has none of `{}`; name the key of the code with `--field`",
            CODE_KEYS.join("`, `")
        );
    };
    let json = record.get::<&RawValue>(key)?.get();
    let codes = match json.as_bytes()[0] {
        b'[' => serde_json::from_str(json),
        // APPS keeps the list of its own solutions inside a string.
        _ if key == "solutions" => serde_json::from_str(&record.nested(key)?),
        _ => serde_json::from_str(json).map(|code| vec![code]),
    };
    ensure!(json != "null", "`{}` is null; write \"\" to count it as a failed sample", escape(key));
    let codes: Vec<Code> = codes
        .map_err(|_| anyhow!("`{}` is neither a string nor a list of strings", escape(key)))?;
    Ok(codes.into_iter().map(|code| code.0).collect())
}

/// A JSON string that may contain half of a surrogate pair, as a model's output may.
struct Code(String);

impl<'de> Deserialize<'de> for Code {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_bytes(Self(String::new()))
    }
}

impl Visitor<'_> for Code {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self, E> {
        Ok(Self(String::from_utf8_lossy(bytes).into()))
    }
}

/// A warning for a line that may have both a data set's own solution and a model's.
fn warn_of_several_keys(record: &Record, path: &Path) -> Option<Diagnostic> {
    let mut keys = CODE_KEYS.into_iter().filter(|key| record.has(key));
    let (used, other) = keys.next().zip(keys.next())?;
    Some(Diagnostic::warning(format!(
        "{} has both `{used}` and `{other}`, and `{used}` is judged; `--field` chooses",
        shown(path)
    )))
}

/// Fails with the last of the errors, after showing the others.
fn fail_on(errors: &mut Vec<Error>, diagnostics: &Diagnostics) -> Result<()> {
    let last = errors.pop();
    diagnostics.extend(errors.iter().map(Diagnostic::error));
    last.map_or(Ok(()), Err)
}
