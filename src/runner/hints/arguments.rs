//! Arguments for a solver that does not read standard input.

use std::cell::LazyCell;

use super::trials::{Trials, passes};
use crate::fs::{extension, read_text};
use crate::judge::missing_package;
use crate::language::{Action, Behaviour};
use crate::model::{
    Case, Detail, INPUT_PLACEHOLDER, Problem, Program, STEM_PLACEHOLDER, TestResult, TestRun,
    Verdict,
};
use crate::runner::context::RunContext;
use crate::runner::programs::BuiltSolver;

/// The options with which a usage line may ask for the path of the input.
const INPUT_OPTIONS: [&str; 7] =
    ["--input", "--input-file", "--input_file", "--in", "--file", "-i", "-f"];
/// The output file in the arguments that are tried.
const OUTPUT: &str = "output.txt";
/// The ways in which courses give a program the paths of its input and its output.
const ARGUMENTS_WITH_OUTPUT: [&str; 4] = [
    "{input} output.txt",
    "-i {input} -o output.txt",
    "input={input} output=output.txt",
    "input={input};output=output.txt",
];
pub const ARGUMENTS_ADVICE: &str =
    "give them with `--args`, in which {input} is the path of the input";

/// What the usual arguments do for a solver on the first case.
pub enum UsualArguments {
    /// It passes with these flags.
    Work(String),
    /// With these flags it gets further, but its output is wrong.
    GetFurther(String),
    DoNotHelp,
}

/// The first case that has an answer, if any has.
pub fn first_case(problem: &Problem) -> &Case {
    problem.cases.iter().find(|case| case.answer.is_some()).unwrap_or(&problem.cases[0])
}

/// Tries the usual arguments on that case. `detail` is of a failure without any.
pub fn try_usual_arguments(
    context: &RunContext,
    built: BuiltSolver,
    detail: &Detail,
) -> UsualArguments {
    let test = built.on(first_case(built.problem));
    let trials = &Trials { context, test, programs: built.programs };
    let plain = LazyCell::new(|| trials.run(test, built.programs.solver));
    let mut outcome = UsualArguments::DoNotHelp;
    for arguments in candidates(test, detail) {
        let result = with_arguments(trials, &arguments);
        if hint_for(&arguments, result.verdict).is_some() {
            return UsualArguments::Work(flags_for(&arguments));
        }
        // A program that writes no output file has not understood those arguments.
        let has_output = result.detail.as_ref().is_some_and(|detail| !detail.diff.is_empty());
        if matches!(outcome, UsualArguments::DoNotHelp)
            && result.verdict == Verdict::WrongAnswer
            && has_output
            && result.message != plain.message
        {
            outcome = UsualArguments::GetFurther(flags_for(&arguments));
        }
    }
    outcome
}

/// A hint that names the usual arguments with which the solver passes.
pub fn input_as_argument(trials: &Trials, detail: &Detail) -> Option<String> {
    candidates(trials.test, detail)
        .iter()
        .find_map(|arguments| hint_for(arguments, with_arguments(trials, arguments).verdict))
}

fn hint_for(arguments: &str, verdict: Verdict) -> Option<String> {
    let flags = flags_for(arguments);
    match verdict {
        Verdict::Accepted => Some(passes(&flags)),
        Verdict::Unchecked => Some(format!("it runs to its end with `{flags}`")),
        _ => None,
    }
}

/// The values of `--args` that are worth trying, the likeliest first.
fn candidates(test: TestRun, detail: &Detail) -> Vec<String> {
    let has_used_the_case = !detail.clues.has_ignored_input && detail.clues.own_testing.is_none();
    // A data file that it opens first may have been taken for its input.
    let may_have_given_up = !detail.clues.has_printed && takes_arguments(&test.solver.program);
    if (has_used_the_case && !may_have_given_up) || !test.problem.settings.arguments.is_empty() {
        return Vec::new();
    }
    let mut all = vec![INPUT_PLACEHOLDER.to_owned()];
    let usage = [&detail.output[..], &detail.stderr].concat().join(" ");
    let mut words = usage.split(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter));
    let option = words.find(|word| INPUT_OPTIONS.contains(word));
    all.extend(option.map(|option| format!("{option} {INPUT_PLACEHOLDER}")));
    if let Some(extension) = second_extension(test.case) {
        let second = format!("{STEM_PLACEHOLDER}.{extension}");
        all.push(format!("{second} {INPUT_PLACEHOLDER}"));
        all.push(format!("{INPUT_PLACEHOLDER} {second}"));
    }
    all.extend(ARGUMENTS_WITH_OUTPUT.map(String::from));
    all
}

fn flags_for(arguments: &str) -> String {
    let mut flags = format!("--args '{arguments}'");
    if arguments.contains(OUTPUT) {
        flags += &format!(" --output-file {OUTPUT}");
    }
    flags
}

/// The extension of the only other file of a case, such as `1.dic` beside `1.in` and `1.out`.
fn second_extension(case: &Case) -> Option<String> {
    let entries = case.input.parent()?.read_dir().ok()?.flatten().map(|entry| entry.path());
    let mut others = entries.filter(|path| {
        path.file_stem() == case.input.file_stem() && case.files().all(|own| own != path)
    });
    let only = others.next().filter(|_| others.next().is_none())?;
    let extension = extension(&only);
    let is_plain = !extension.is_empty() && extension.chars().all(char::is_alphanumeric);
    is_plain.then(|| extension.into())
}

fn with_arguments(trials: &Trials, arguments: &str) -> TestResult {
    trials.with_settings(|settings| {
        settings.arguments = arguments.split(' ').map(String::from).collect();
        if arguments.contains(OUTPUT) {
            settings.output_file = Some(OUTPUT.into());
        }
    })
}

/// For a solver that wants arguments, though none of the usual ones makes it pass.
pub fn other_arguments(trials: &Trials, detail: &Detail) -> Option<String> {
    let has_arguments = !trials.test.problem.settings.arguments.is_empty()
        || !trials.test.case.settings.solver_arguments.is_empty();
    let has_other_cause =
        detail.clues.missing_file.is_some() || missing_package(&detail.stderr).is_some();
    if !detail.clues.has_ignored_input || has_arguments || has_other_cause {
        return None;
    }
    let hint =
        || format!("it did not read standard input, and may need arguments; {ARGUMENTS_ADVICE}");
    takes_arguments(&trials.test.solver.program).then(hint)
}

pub fn takes_arguments(program: &Program) -> bool {
    let Program::Source(source) = program else { return false };
    let mut behaviour = Behaviour::default();
    behaviour.add_source(&read_text(&source.entry).unwrap_or_default(), &source.language);
    behaviour.does(Action::ReadsArguments)
}
