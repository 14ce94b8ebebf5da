//! What must be the same for shards to be of one job.
//!
//! Nothing here may depend on the machine or on where the files are, as a binary that each runner
//! builds for itself would.

use std::fmt::Debug;
use std::fs;

use blake3::Hasher;

use crate::model::{Case, Making, Problem, Program};
use crate::units::MIB;

/// `flags` are those that matter and are no part of the problems.
pub fn terms(problems: &[Problem], flags: impl Debug) -> Hasher {
    let mut hasher = Hasher::new();
    let mut add = |value: &dyn Debug| _ = hasher.update(format!("{value:?}").as_bytes());
    add(&flags);
    for problem in problems {
        let it = &problem.settings;
        add(&(
            it.time_limit,
            it.memory_limit,
            it.output_limit,
            it.comparison,
            it.standard_checker,
            it.raw_input,
            it.is_debug,
        ));
        add(&(
            &it.input_file,
            &it.output_file,
            problem.scoring.as_ref().map(|it| (&it.root, it.objective)),
        ));
        problem.solvers.iter().for_each(|it| add(&(it.expectation, &it.demands)));
        problem.checker.iter().chain(&problem.interactor).for_each(|it| add(&it.protocol));
        problem.all_programs().for_each(|it| add(&manner_of_building(it)));
        problem.cases.iter().for_each(|it| add(&outline(it)));
        for file in problem
            .program_files()
            .filter(|it| it.metadata().is_ok_and(|it| it.is_file() && it.len() < 16 * MIB))
        {
            fs::read(file)
                .iter()
                .filter(|it| is_text(it))
                .for_each(|text| add(&blake3::hash(text)));
        }
    }
    hasher
}

/// UTF-16 has zeros as a binary does, but also a mark.
fn is_text(bytes: &[u8]) -> bool {
    !bytes.contains(&0) || matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

/// Without the flags that name a path, which may be this machine's.
fn manner_of_building(program: &Program) -> Option<impl Debug> {
    let Program::Source(source) = program else { return None };
    let flags = Vec::from_iter(source.language.flags.iter().filter(|it| !it.contains('/')));
    Some((&source.language.id, flags, source.bundle.as_ref().map(|it| &it.constants)))
}

/// Every shard reading all the cases would cost as much as judging them, so their sizes stand for them.
fn outline(case: &Case) -> impl Debug {
    let (terms, making) = (&case.terms, case.recipe.as_ref().and_then(|it| it.input.as_ref()));
    let arguments = making
        .and_then(|it| if let Making::Call(call) = it { Some(&call.arguments) } else { None });
    let sizes = Vec::from_iter(case.files().map(|it| it.metadata().ok().map(|it| it.len())));
    (sizes, arguments, terms.time_limit, terms.memory_limit, terms.comparison, terms.worth)
}
