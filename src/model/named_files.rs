//! The files that a solver has been seen to open in place of its standard streams.

use std::path::PathBuf;

/// Each name is as the solver opens it: absolute, or relative to its working folder.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NamedFiles {
    pub input: Option<PathBuf>,
    pub stdin: Stdin,
    pub output: Option<PathBuf>,
    /// Whether the output file must exist beforehand, as it must for C++'s `fstream`.
    pub needs_empty_output: bool,
    /// The names of data files, each with the user's file that is copied there.
    pub data: Vec<(PathBuf, PathBuf)>,
}

/// What a solver gets on standard input.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Stdin {
    #[default]
    Input,
    /// The name of its input file, which it asks for. This holds for one case only.
    InputName,
    /// An empty line, which is enough for a pause. It is for a file that may not be its input.
    EmptyLine,
}

impl NamedFiles {
    /// Adds what another run of the solver has shown.
    pub fn update(&mut self, newer: &Self) {
        if newer.input.is_some() {
            self.input.clone_from(&newer.input);
            self.stdin = newer.stdin;
        }
        self.output = newer.output.clone().or(self.output.take());
        self.needs_empty_output |= newer.needs_empty_output;
        for file in &newer.data {
            if !self.data.contains(file) {
                self.data.push(file.clone());
            }
        }
        self.data.retain(|(name, _)| Some(name) != self.input.as_ref());
    }
}
