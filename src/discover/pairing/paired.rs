//! The outcome of pairing.

use std::collections::HashSet;
use std::path::Path;

#[derive(Debug, Default)]
pub struct Pairing<'a> {
    pub cases: Vec<Paired<'a>>,
    /// Files such as `day1input.txt` that have no answer. They are inputs if there are no others.
    pub possible_inputs: Vec<&'a Path>,
    /// Answers without an input.
    pub unmatched_answers: Vec<&'a Path>,
    /// Templates for a build system, such as `Makefile.in`.
    pub templates: Vec<&'a Path>,
}

impl<'a> Pairing<'a> {
    /// Adds what a second way of pairing has found. Its pairs replace what was known of their files,
    /// and its other files count only if nothing was known of them.
    pub fn complete_with(&mut self, mut other: Self) {
        let pairs = other.cases.iter().filter(|case| case.answer.is_some());
        let paired: HashSet<&Path> = pairs.flat_map(Paired::files).collect();
        self.cases.retain(|case| !paired.contains(case.input));
        for files in [&mut self.possible_inputs, &mut self.unmatched_answers, &mut self.templates] {
            files.retain(|file| !paired.contains(file));
        }
        let mut known: HashSet<&'a Path> = self.cases.iter().flat_map(Paired::files).collect();
        known.extend(&self.unmatched_answers);
        other.cases.retain(|case| known.insert(case.input));
        other.unmatched_answers.retain(|answer| known.insert(answer));
        self.append(other);
    }

    pub fn append(&mut self, other: Self) {
        if self.cases.is_empty() {
            // This saves a copy of all the cases.
            self.cases = other.cases;
        } else {
            self.cases.extend(other.cases);
        }
        self.possible_inputs.extend(other.possible_inputs);
        self.unmatched_answers.extend(other.unmatched_answers);
        self.templates.extend(other.templates);
    }
}

#[derive(Debug)]
pub struct Paired<'a> {
    pub input: &'a Path,
    pub answer: Option<&'a Path>,
    /// Files that may just as well be its answer, such as `1.res` if that is `1.out`.
    pub other_answers: Vec<&'a Path>,
    /// Files that a solver has probably written, such as `1.out` if there is a `1.ans`.
    pub outputs: Vec<&'a Path>,
}

impl<'a> Paired<'a> {
    pub fn new(input: &'a Path, answer: Option<&'a Path>) -> Self {
        Self { input, answer, other_answers: Vec::new(), outputs: Vec::new() }
    }

    /// Its input, and all its answers and outputs.
    pub fn files(&self) -> impl Iterator<Item = &'a Path> {
        let others = self.other_answers.iter().chain(&self.outputs).copied();
        [self.input].into_iter().chain(self.answer).chain(others)
    }
}
