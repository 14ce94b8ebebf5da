//! Decides which solvers are functions, and makes a solver of each variant in their sources.

use std::cell::OnceCell;
use std::path::Path;

use crate::discover::layout::behaviour;
use crate::discover::scan::Tree;
use crate::fs::{file_name, file_stem, read_text_within};
use crate::function::{Clues, choose, driver_input, has_markers, support_for};
use crate::language::Action;
use crate::limits::VALUE_BYTES;
use crate::model::{Call, Case, InputSource, Problem, Program, Solver, Source};
use crate::value::{Argument, Value, parse_arguments};

/// How many cases are tried for one whose input is a function's arguments.
const EXAMPLES: usize = 8;

pub struct Functions<'a> {
    tree: &'a Tree,
    /// The function that the user has named.
    entry: Option<String>,
    /// The names of the problem and its folder.
    names: [String; 2],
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

impl<'a> Functions<'a> {
    pub fn new(tree: &'a Tree, problem: &Problem, entry: Option<String>) -> Self {
        Self {
            tree,
            entry,
            names: [file_name(problem.name.as_ref()), file_name(&problem.folder)],
            first_cases: problem.cases.iter().take(EXAMPLES).cloned().collect(),
            example: OnceCell::new(),
        }
    }

    /// The same solvers, in which each function has its call and is followed by its variants.
    /// `are_named` says that the user has named them.
    pub fn apply(&self, solvers: Vec<Solver>, are_named: bool) -> Vec<Solver> {
        let is_program = |solver: &Solver| match &solver.program {
            Program::Source(source) => self.is_program(source),
            _ => true,
        };
        let has_program = OnceCell::new();
        let mut all = Vec::new();
        for solver in &solvers {
            let in_solvers = |path: &Path| path.ancestors().any(|above| above.ends_with("solvers"));
            let may_be_library = || {
                !are_named
                    && !solver.program.path().is_some_and(in_solvers)
                    && *has_program.get_or_init(|| solvers.iter().any(is_program))
            };
            let Some((source, calls)) = self.calls(&solver.program, may_be_library) else {
                all.push(solver.clone());
                continue;
            };
            for (index, call) in calls.into_iter().enumerate() {
                let name = match &call.class {
                    Some(class) if index > 0 => format!("{} ({class})", solver.name),
                    _ => solver.name.clone(),
                };
                let program = Program::Source(Source { call: Some(call.into()), ..source.clone() });
                all.push(Solver { name, program, ..solver.clone() });
            }
        }
        all
    }

    /// A program's source and the calls in it, unless it is run as a program or is a library.
    fn calls(
        &self,
        program: &Program,
        may_be_library: impl Fn() -> bool,
    ) -> Option<(Source, Vec<Call>)> {
        let scanner = &self.tree.scanner;
        let source = match program {
            Program::Source(source) if source.call.is_none() => source.clone(),
            // leetgo makes a binary of each solution.
            Program::Cargo(binary)
                if binary.submission.is_none() && scanner.mentions(&binary.entry, "@lc code=") =>
            {
                scanner.scan(&binary.entry, &binary.language).source
            }
            _ => return None,
        };
        let support = support_for(&source.language)?;
        let text = scanner.text(&source.entry);
        // With `--entry`, a program that does not have that function is still run as a program.
        let has_entry =
            self.entry.is_some() && (text.contains(self.entry_name()) || !self.is_program(&source));
        let is_declared = has_entry || has_markers(&text);
        // This test is cheap, and settles nearly every program.
        if !is_declared && !text.contains("Solution") && self.is_program(&source) {
            return None;
        }
        let behaviour = behaviour(self.tree, program);
        let has_entry_point = self.has_entry_point(&source);
        let reads_its_case = [Action::ReadsStdin, Action::NamesInputFile, Action::ReadsArguments]
            .into_iter()
            .any(|action| behaviour.does(action));
        if has_entry_point && reads_its_case && !is_declared {
            return None;
        }

        let outline = support.outline(&text);
        let example = self.example.get_or_init(|| self.read_example());
        let arguments = match example {
            Example::Arguments(arguments) => Some(&arguments[..]),
            _ => None,
        };
        let names = [&self.names[..], &[file_stem(&source.entry)]].concat();
        let calls = choose(
            &outline,
            Clues { entry: self.entry.as_deref(), example: arguments, names: &names },
        );
        let fits = arguments.is_some_and(|arguments| driver_input(&calls[0], arguments).is_ok());
        let is_function = if is_declared {
            true
        } else if outline.solution_classes().next().is_some() {
            fits || !(has_entry_point || reads_its_case)
        } else if self.is_program(&source) || (reads_its_case && !fits) {
            false
        } else if may_be_library() {
            fits && arguments.is_some_and(are_unlike_text)
        } else {
            !matches!(example, Example::Text)
        };
        is_function.then_some((source, calls))
    }

    /// The last part of the name that the user has given.
    fn entry_name(&self) -> &str {
        self.entry.iter().flat_map(|entry| entry.rsplit(['.', ':'])).next().unwrap_or_default()
    }

    fn has_entry_point(&self, source: &Source) -> bool {
        self.tree.scanner.runs_by_itself(&source.entry, &source.language)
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
    for setting in problem.settings.explained.iter_mut().filter(|_| functions > 0) {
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

/// Whether arguments are more than numbers, which a program could read as text too.
fn are_unlike_text(arguments: &[Argument]) -> bool {
    arguments.iter().any(|argument| {
        argument.name.is_some() || matches!(argument.value, Value::Array(_) | Value::Text(_))
    })
}
