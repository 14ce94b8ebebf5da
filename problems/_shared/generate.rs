//! The command line and output that all generators share.

// Each generator uses only some of the functions.
#![allow(dead_code)]

use std::env;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::rng::Rng;

/// Makes the instances of a named shape, each without its final line break.
/// Gives `None` for an unknown shape or for sizes that do not suit it.
type Generate = fn(rng: &mut Rng, shape: &str, sizes: &[usize]) -> Option<Vec<String>>;

/// Runs `generator SEED [SHAPE SIZE...]`, where the default shape is `small`.
pub fn run(shapes_help: &str, generate: Generate) -> ExitCode {
    let Some(instances) = instances_from_arguments(generate) else {
        eprintln!("usage: generator SEED [SHAPE SIZE...]\n\nshapes:{shapes_help}");
        return ExitCode::from(2);
    };
    let text = format!("{}\n{}\n", instances.len(), instances.join("\n"));
    match io::stdout().write_all(text.as_bytes()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("cannot write the input: {error}");
            ExitCode::FAILURE
        }
    }
}

fn instances_from_arguments(generate: Generate) -> Option<Vec<String>> {
    let mut arguments = env::args().skip(1);
    let seed = arguments.next()?.parse().ok()?;
    let shape = arguments.next().unwrap_or_else(|| "small".to_owned());
    let sizes: Option<Vec<usize>> = arguments.map(|size| size.parse().ok()).collect();
    generate(&mut Rng::new(seed), &shape, &sizes?)
}

pub fn repeat<T>(count: usize, mut make: impl FnMut() -> T) -> Vec<T> {
    (0..count).map(|_| make()).collect()
}

pub fn spaced(numbers: &[usize]) -> String {
    let words: Vec<String> = numbers.iter().map(usize::to_string).collect();
    words.join(" ")
}
