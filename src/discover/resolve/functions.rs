//! Decides which solvers are functions, and makes a solver of each variant in their sources.

use std::cell::OnceCell;
use std::path::PathBuf;

use crate::discover::conventions::{BRUTE_WORDS, REFERENCE_STEMS, name_words};
use crate::discover::layout::behaviour;
use crate::discover::scan::Tree;
use crate::fs::{file_name, file_stem, read_text_within, shown};
use crate::function::{
    Clues, SOLUTION, choose, defines, driver_input, has_markers, plain_name, support_for,
};
use crate::language::Action;
use crate::limits::VALUE_BYTES;
use crate::model::{
    Call, CallTarget, Case, Diagnostic, InputSource, Problem, Program, Solver, Source,
};
use crate::text::listed;
use crate::value::{Argument, Value, parse_arguments};

/// How many cases are tried for one whose input is a function's arguments.
const EXAMPLES: usize = 8;
/// What a program does to get its input.
const INPUT_ACTIONS: [Action; 3] =
    [Action::ReadsStdin, Action::NamesInputFile, Action::ReadsArguments];
/// Names with which a program may get its input, as in `read = input`.
const INPUT_NAMES: [&str; 10] =
    ["input", "stdin", "Stdin", "cin", "scanf", "Scan", "Scanner", "getchar", "open", "read"];

pub struct Functions<'a> {
    tree: &'a Tree,
    /// The function that the user has named.
    entry: Option<String>,
    /// The names of the problem and its folder.
    names: [String; 2],
    folder: PathBuf,
    first_cases: Vec<Case>,
    example: OnceCell<Example>,
}

/// What the first cases show.
enum Example {
    /// There is no stored case.
    Missing,
    /// No input can be read as arguments.
    Text,
    Arguments(Vec<Argument>),
}

impl Example {
    fn arguments(&self) -> Option<&[Argument]> {
        let Self::Arguments(arguments) = self else { return None };
        Some(arguments)
    }

    /// Whether it has more than numbers, which a program could read as text too.
    fn is_unlike_text(&self) -> bool {
        self.arguments().into_iter().flatten().any(|argument| {
            argument.name.is_some() || matches!(argument.value, Value::Array(_) | Value::Text(_))
        })
    }
}

/// A source that can be called as a function.
struct Reading {
    source: Source,
    calls: Vec<Call>,
    /// Whether the example fits the first call.
    fits: bool,
    /// Whether it cannot be a library.
    is_certain: bool,
}

/// What a problem's certain solvers are.
#[derive(Default)]
struct OtherSolvers {
    has_program: bool,
    /// The `called_name` of each function.
    called: Vec<String>,
}

impl<'a> Functions<'a> {
    pub fn new(tree: &'a Tree, problem: &Problem, entry: Option<String>) -> Self {
        Self {
            tree,
            entry,
            names: [file_name(problem.name.as_ref()), file_name(&problem.folder)],
            folder: problem.folder.clone(),
            first_cases: problem.cases.iter().take(EXAMPLES).cloned().collect(),
            example: OnceCell::new(),
        }
    }

    /// The same solvers, in which each function has its call and is followed by its variants.
    /// `are_named` says that the user has named them.
    pub fn apply(&self, solvers: Vec<Solver>, are_named: bool) -> Vec<Solver> {
        let readings = Vec::from_iter(solvers.iter().map(|solver| self.read(&solver.program)));
        if readings.iter().all(Option::is_none) {
            return solvers;
        }
        let mut others = OtherSolvers::default();
        for (solver, reading) in solvers.iter().zip(&readings) {
            match (reading, &solver.program) {
                (Some(reading), _) if reading.is_certain => {
                    others.called.extend(called_name(&reading.calls[0]))
                }
                (Some(_), _) => {}
                (None, Program::Source(source)) => others.has_program |= self.is_program(source),
                (None, _) => others.has_program = true,
            }
        }
        let mut all = Vec::new();
        for (solver, reading) in solvers.into_iter().zip(readings) {
            let is_solver = |reading: &Reading| are_named || !self.is_library(reading, &others);
            let Some(Reading { source, calls, .. }) = reading.filter(is_solver) else {
                all.push(solver);
                continue;
            };
            for (index, call) in calls.into_iter().enumerate() {
                let name = match &call.class {
                    Some(class) if index > 0 => format!("{} ({class})", solver.name),
                    _ => solver.name.clone(),
                };
                if !call.passed_over.is_empty() {
                    let text = format!(
                        "{}: {call} is judged, and not {}; `--entry` chooses",
                        shown(&source.entry),
                        listed(&call.passed_over)
                    );
                    self.tree.log.report(&self.folder, Diagnostic::info(text));
                }
                let program = Program::Source(Source { call: Some(call.into()), ..source.clone() });
                all.push(Solver { name, program, ..solver.clone() });
            }
        }
        all
    }

    /// A program as a function, unless its own text shows that it is not one.
    fn read(&self, program: &Program) -> Option<Reading> {
        let scanner = &self.tree.scanner;
        let source = match program {
            Program::Source(source) if source.call.is_none() => source.clone(),
            // leetgo makes a binary of each solution.
            Program::Cargo(binary)
                if binary.submission.is_none() && has_markers(&scanner.text(&binary.entry)) =>
            {
                scanner.scan(&binary.entry, &binary.language).source
            }
            _ => return None,
        };
        let support = support_for(&source.language)?;
        let text = scanner.text(&source.entry);
        let is_marked = has_markers(&text);
        let is_program = || self.is_program(&source);
        // This test needs no parser, and rules out nearly every program.
        let is_worth_parsing = is_marked
            || self.entry.is_some()
            || text.contains(SOLUTION)
            || !INPUT_NAMES.iter().any(|name| text.contains(name))
            || !is_program();
        if !is_worth_parsing {
            return None;
        }

        let outline = support.outline(&text);
        let is_named = self.entry.as_ref().is_some_and(|name| defines(&outline, name));
        let has_class = outline.solution_classes().next().is_some();
        let has_entry_point = scanner.runs_by_itself(&source.entry, &source.language);
        let behaviour = behaviour(self.tree, program);
        let only_writes =
            behaviour.does(Action::WritesFile) && !behaviour.does(Action::OpensToRead);
        let may_read =
            |name: &str| outline.mentioned.contains(name) && !(name == "open" && only_writes);
        let reads_input = INPUT_ACTIONS.into_iter().any(|action| behaviour.does(action))
            || (has_entry_point && INPUT_NAMES.into_iter().any(may_read));
        if reads_input && has_entry_point && !is_marked && !is_named {
            return None;
        }

        let example = self.example();
        let names = [&self.names[..], &[file_stem(&source.entry)]].concat();
        let clues =
            Clues { entry: self.entry.as_deref(), example: example.arguments(), names: &names };
        let calls = choose(&outline, clues);
        let fits =
            clues.example.is_some_and(|arguments| driver_input(&calls[0], arguments).is_ok());
        let is_function = if is_marked || is_named {
            true
        } else if reads_input || (is_program() && !has_class) {
            fits && example.is_unlike_text()
        } else if has_class {
            let is_refused = matches!(calls[0].target, CallTarget::Refused { .. });
            fits || !has_entry_point || (is_refused && example.is_unlike_text())
        } else {
            let has_function = calls[0].class.is_some() || !outline.functions.is_empty();
            !matches!(example, Example::Text) && (has_function || example.is_unlike_text())
        };
        let is_certain = is_marked || is_named || has_class || has_entry_point;
        is_function.then_some(Reading { source, calls, fits, is_certain })
    }

    /// Whether a source with plain functions is only there for the other solvers to use.
    fn is_library(&self, reading: &Reading, others: &OtherSolvers) -> bool {
        let path = &reading.source.entry;
        if reading.is_certain || path.ancestors().any(|above| above.ends_with("solvers")) {
            return false;
        }
        if others.called.is_empty() {
            return others.has_program && !(reading.fits && self.example().is_unlike_text());
        }
        let is_solvers_word = |word: &String| {
            BRUTE_WORDS.contains(&word.as_str()) || REFERENCE_STEMS.contains(&word.as_str())
        };
        let has_same_function =
            called_name(&reading.calls[0]).is_some_and(|name| others.called.contains(&name));
        !has_same_function && !name_words(path).iter().any(is_solvers_word)
    }

    fn example(&self) -> &Example {
        self.example.get_or_init(|| self.read_example())
    }

    /// Whether a source does more than define functions and classes.
    fn is_program(&self, source: &Source) -> bool {
        let scanner = &self.tree.scanner;
        let has_main = |file| scanner.runs_by_itself(file, &source.language);
        !scanner.only_defines(&source.entry, &source.language)
            || (source.language.main.is_some() && source.files().any(has_main))
    }

    fn read_example(&self) -> Example {
        let mut example = Example::Missing;
        for case in &self.first_cases {
            let text = match case.recipe.as_ref().and_then(|recipe| recipe.input.as_ref()) {
                Some(InputSource::Text(text)) => text.to_string(),
                Some(_) => continue,
                None => read_text_within(&case.input, VALUE_BYTES).unwrap_or_default(),
            };
            match parse_arguments(&text) {
                Ok(arguments) if !arguments.is_empty() => return Example::Arguments(arguments),
                _ => example = Example::Text,
            }
        }
        example
    }
}

/// Has `ojrun list` show the defaults for functions, if the problem has a solver that is one.
pub fn explain_comparison(problem: &mut Problem) {
    let functions = problem.solvers.iter().filter(|solver| solver.program.call().is_some()).count();
    let comparison = problem.settings.function_comparison;
    if functions == 0 {
        return;
    }
    for setting in &mut problem.settings.explained {
        let value = match (setting.key, comparison.tolerance) {
            ("match", _) => comparison.mode.name(),
            ("tolerance", Some(tolerance)) => tolerance.to_string(),
            _ => continue,
        };
        if functions == problem.solvers.len() {
            setting.value = value;
        } else if setting.value != value {
            setting.value += &format!(", or {value} for functions");
        }
    }
}

/// The name of the function or the design class, as it is in every language.
fn called_name(call: &Call) -> Option<String> {
    match &call.target {
        CallTarget::Function(function) => Some(plain_name(&function.name)),
        CallTarget::Design { .. } => call.class.as_deref().map(plain_name),
        CallTarget::Refused { .. } => None,
    }
}
