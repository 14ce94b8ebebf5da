//! The programs that run a sample and a problem's test code. Their Python files are in `python/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::exec::{Folder, Host};
use crate::formats::datasets::Tests;
use crate::fs::shown;
use crate::function::{Clues, choose, support_for};
use crate::model::{
    Bundle, Call, CallTarget, Checker, Language, Program, Protocol, ScorerCall, Settings,
    Signature, Source, Submission, TestResult, Verdict,
};
use crate::units::GIB;

const RUN_PROGRAM: &str = "run_program.py";
const RUN_TESTS: &str = "run_tests.py";
const SERVE_SAMPLE: &str = "serve_sample.py";
const FILES: [(&str, &str); 4] = [
    ("exchange.py", include_str!("python/exchange.py")),
    (RUN_PROGRAM, include_str!("python/run_program.py")),
    (RUN_TESTS, include_str!("python/run_tests.py")),
    (SERVE_SAMPLE, include_str!("python/serve_sample.py")),
];
const SOLUTION_CLASS: &str = "Solution";
/// The name of the only case of a problem with test code. Its input is that code.
pub const TEST_CODE_CASE: &str = "test";
/// The least time that test code gets for its own work.
const TEST_CODE_TIME: Duration = Duration::from_secs(60);

/// Makes `Program`s of samples in one language.
pub struct Programs {
    language: Arc<Language>,
    /// The folder with the Python files.
    folder: Folder,
}

impl Programs {
    pub fn new(host: &Host, language: Arc<Language>) -> Result<Self> {
        let folder = host.folder()?;
        for (name, text) in FILES {
            write(&folder.path().join(name), text)?;
            host.add_own_module(name, text);
        }
        Ok(Self { language, folder })
    }

    /// The name of a sample's source.
    pub fn file_name(&self) -> String {
        let extension = if self.is_python() { None } else { self.language.extensions.first() };
        format!("sample.{}", extension.map_or("py", String::as_str))
    }

    /// The program that runs a sample, whose text is in the file `entry`.
    pub fn sample(&self, entry: PathBuf, text: &str, tests: &Tests) -> Result<Program> {
        Ok(Program::Source(match tests {
            Tests::Program if self.is_python() => self.started_by(RUN_PROGRAM, entry),
            Tests::Program => self.source(entry),
            Tests::Code(_) => self.started_by(SERVE_SAMPLE, entry),
            Tests::Function(name) => self.function(entry, text, name)?,
        }))
    }

    /// A source that is called as a function. It is a submission, so that a function which is
    /// missing or takes other arguments is its own failure.
    fn function(&self, entry: PathBuf, text: &str, name: &str) -> Result<Source> {
        let support = support_for(&self.language).with_context(|| {
            format!("a function cannot be called in the language `{}`", self.language.id)
        })?;
        let clues = Clues { entry: Some(name), ..Clues::default() };
        let outline = support.outline(text);
        let mut call = choose(&outline, clues).swap_remove(0);
        if self.is_python() {
            // As in the data sets' graders, the name must be exact, the arguments are plain JSON
            // values, and only what is returned counts. The function may be a lambda, too.
            let has_solution = outline.classes.iter().any(|class| class.name == SOLUTION_CLASS);
            let is_plain_function =
                call.class.is_none() && matches!(call.target, CallTarget::Function(_));
            let signature =
                Signature { name: name.into(), is_variadic: true, ..Signature::default() };
            call = Call {
                class: (has_solution && !is_plain_function).then(|| SOLUTION_CLASS.into()),
                target: CallTarget::Function(signature),
                ..call
            };
        }
        let submission = Submission { path: entry.clone(), files: vec![entry.clone()] };
        let bundle = Bundle {
            entry: Submission::in_copy(&entry),
            submission: Some(Arc::new(submission)),
            ..Bundle::default()
        };
        Ok(Source {
            bundle: Some(Arc::new(bundle)),
            call: Some(Arc::new(call)),
            ..self.source(entry)
        })
    }

    /// The interactor that runs test code, which it gets as the case's input.
    pub fn test_runner(&self, settings: &Settings) -> Result<Checker> {
        ensure!(
            self.is_python(),
            "the tests are Python code, so the samples must be in Python too"
        );
        let source = self.source(self.folder.path().join(RUN_TESTS));
        Ok(Checker {
            program: Program::Source(Source {
                readable: vec![self.folder.path().into()],
                ..source
            }),
            protocol: Protocol::Testlib,
            scorer_call: ScorerCall::default(),
            time_limit: TEST_CODE_TIME.max(settings.time_limit * 4),
            // It has a copy of whatever the sample returns.
            memory_limit: (4 * GIB).max(settings.memory_limit * 4),
            takes_arguments: false,
            uses_fifos: false,
            is_packaged: false,
            discovered: false,
        })
    }

    /// Takes the scratch folders out of a result, and adds the reason for a crash to its message.
    pub fn tidy(&self, result: &mut TestResult, batch_folder: &Path) {
        let Some(detail) = &mut result.detail else { return };
        if result.case == TEST_CODE_CASE {
            detail.input.clear();
        }
        let file_name = self.file_name();
        let prefix = batch_folder.to_string_lossy();
        for text in detail.stderr.iter_mut().chain([&mut result.message]) {
            while let Some(start) = text.find(&*prefix)
                && let Some(length) = text[start..].find(&file_name)
            {
                text.replace_range(start..start + length, "");
            }
        }
        if result.verdict == Verdict::RuntimeError
            && let Some(line) = detail.stderr.last()
        {
            result.message += &format!(": {line}");
        }
    }

    pub fn is_python(&self) -> bool {
        self.language.id == "python"
            || matches!(self.language.like.as_deref(), Some("python" | "pypy"))
    }

    /// A source that is built as usual, and then given to one of the Python files to run.
    fn started_by(&self, script: &str, entry: PathBuf) -> Source {
        let mut language = Language::clone(&self.language);
        let position = language.run.iter().position(|word| word == "{source}");
        let script = self.folder.path().join(script).to_string_lossy().into();
        language.run.insert(position.unwrap_or(language.run.len()), script);
        let readable = vec![self.folder.path().into()];
        Source { language: Arc::new(language), readable, ..self.source(entry) }
    }

    fn source(&self, entry: PathBuf) -> Source {
        Source {
            language: self.language.clone(),
            entry,
            linked: Vec::new(),
            imported: Vec::new(),
            readable: Vec::new(),
            bundle: None,
            project: None,
            call: None,
        }
    }
}

/// Writes a scratch file, and makes its folder if that is missing.
pub fn write(path: &Path, text: impl AsRef<[u8]>) -> Result<()> {
    let written = fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(path, text));
    written.with_context(|| format!("cannot write {}", shown(path)))
}
