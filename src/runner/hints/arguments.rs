//! Arguments for a solver that does not read standard input.

use super::trials::{Trials, passes};
use crate::fs::{extension, read_text};
use crate::judge::missing_package;
use crate::model::{
    Case, Detail, INPUT_PLACEHOLDER, Program, STEM_PLACEHOLDER, TestResult, Verdict,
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
/// What a source that reads its arguments contains.
const ARGUMENT_NAMES: [&str; 7] =
    ["argv[", ", argv)", "sys.argv", "process.argv", "argparse", "args[", "env::args"];

/// Whether a solver runs the first case with some usual arguments. `detail` is of a failure without any.
pub fn usual_arguments_work(context: &RunContext, built: BuiltSolver, detail: &Detail) -> bool {
    let test = built.on(&built.problem.cases[0]);
    input_as_argument(&Trials { context, test, programs: built.programs }, detail).is_some()
}

/// A hint that names the usual arguments with which the solver passes.
pub fn input_as_argument(trials: &Trials, detail: &Detail) -> Option<String> {
    if !detail.clues.has_ignored_input || !trials.test.problem.settings.arguments.is_empty() {
        return None;
    }
    let flags = format!("--args '{INPUT_PLACEHOLDER}'");
    match with_arguments(trials, INPUT_PLACEHOLDER).verdict {
        Verdict::Accepted => return Some(passes(&flags)),
        Verdict::Unchecked => return Some(format!("it runs to its end with `{flags}`")),
        _ => {}
    }
    let usage = [&detail.output[..], &detail.stderr].concat().join(" ");
    let mut words = usage.split(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter));
    let option = words.find(|word| INPUT_OPTIONS.contains(word));
    let mut likely = Vec::from_iter(option.map(|option| format!("{option} {INPUT_PLACEHOLDER}")));
    if let Some(extension) = second_extension(trials.test.case) {
        let second = format!("{STEM_PLACEHOLDER}.{extension}");
        likely.push(format!("{second} {INPUT_PLACEHOLDER}"));
        likely.push(format!("{INPUT_PLACEHOLDER} {second}"));
    }
    for arguments in likely.iter().map(String::as_str).chain(ARGUMENTS_WITH_OUTPUT) {
        if with_arguments(trials, arguments).verdict == Verdict::Accepted {
            let mut flags = format!("--args '{arguments}'");
            if arguments.contains(OUTPUT) {
                flags += &format!(" --output-file {OUTPUT}");
            }
            return Some(passes(&flags));
        }
    }
    None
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
    read_text(&source.entry).is_ok_and(|text| ARGUMENT_NAMES.iter().any(|name| text.contains(name)))
}
