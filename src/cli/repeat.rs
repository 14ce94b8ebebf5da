//! The command that judges just one job again, by the same rules.

use super::args::ProblemArgs;
use crate::discover::literal;
use crate::fs::{shell_path, shell_word};
use crate::model::{Program, Sandbox, TestRun, choice_name};
use crate::units::{MIB, show_limit};

pub fn command(subject: &ProblemArgs, job: TestRun) -> String {
    let solver = match &job.solver.program {
        Program::Command { line, .. } => format!("-c {}", shell_word(line)),
        program => program.path().map(shell_path).unwrap_or_default(),
    };
    let by_name = || {
        let [problem, case] =
            [&job.problem.name, &job.case.name].map(|name| shell_word(literal(name)));
        format!("{} --problem {problem} --case {case}", shell_path(&job.problem.folder))
    };
    let case = if job.case.recipe.is_none() { shell_path(&job.case.input) } else { by_name() };
    let mut words = vec!["ojrun".into(), solver, case];
    let path = job.solver.program.path();
    if path.is_some()
        && job.problem.solvers.iter().filter(|it| it.program.path() == path).count() > 1
    {
        words.push(format!("--variant {}", shell_word(literal(&job.solver.name))));
    }
    words.extend(rules(subject));
    words.join(" ")
}

fn rules(subject: &ProblemArgs) -> impl Iterator<Item = String> {
    let time = |limit| show_limit(limit).replace(' ', "");
    let size = |bytes: u64| {
        if bytes.is_multiple_of(MIB) { (bytes / MIB).to_string() } else { format!("{bytes}B") }
    };
    let with_values = [
        ("-t", subject.time_limit.map(time)),
        ("-m", subject.memory_limit.map(size)),
        ("--output-limit", subject.output_limit.map(size)),
        ("--match", subject.mode.map(choice_name)),
        ("-e", subject.tolerance.map(|bound| format!("{bound:e}"))),
        ("--checker", subject.checker.as_deref().map(shell_path)),
        ("--interactor", subject.interactor.as_deref().map(shell_path)),
        ("--input-file", subject.input_file.as_ref().map(shell_word)),
        ("--output-file", subject.output_file.as_ref().map(shell_word)),
        ("--objective", subject.objective.map(choice_name)),
        ("--overrun", subject.overrun.map(|it| it.to_string())),
        ("--checker-memory-limit", subject.checker_memory_limit.map(size)),
        ("--protocol", subject.protocol.map(choice_name)),
        ("--checker-time-limit", subject.checker_time_limit.map(time)),
        (
            "--sandbox",
            (subject.sandbox != Sandbox::default()).then(|| choice_name(subject.sandbox)),
        ),
    ];
    let switches = [
        ("--ignore-case", subject.ignore_case),
        ("--raw-input", subject.raw_input),
        ("--debug", subject.debug),
        ("--no-checker", subject.no_checker),
    ];
    let with_values =
        with_values.into_iter().filter_map(|(flag, value)| Some(format!("{flag} {}", value?)));
    let switches = switches.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag.into());
    let forms = subject.forms.iter().map(|form| format!("--with {}", shell_word(form)));
    with_values
        .chain(switches)
        .chain(forms)
        .chain(subject.stubs.iter().map(|it| format!("--stub {}", shell_path(it))))
        .chain(subject.languages.iter().map(|id| format!("-l {}", shell_word(id))))
}
