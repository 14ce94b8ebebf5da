//! What `--flags` and `--env` change in each of a problem's solvers.

use std::sync::Arc;

use crate::language::{Languages, template};
use crate::model::{Program, Solver};

#[derive(Default)]
pub struct SolverAdditions {
    /// More flags for the compiler.
    pub flags: Vec<String>,
    /// The variables that the command line sets, which a solver's own table cannot override.
    pub fixed_variables: Vec<String>,
}

impl SolverAdditions {
    pub fn apply(&self, solver: &mut Solver, languages: &Languages) {
        solver.env.retain(|name, _| !self.fixed_variables.contains(name));
        if self.flags.is_empty() || !takes_flags(&solver.program) {
            return;
        }
        if let Program::Source(source) = &mut solver.program {
            let language = Arc::make_mut(&mut source.language);
            // The last flag wins, so these go after the language's own and before a variant's.
            let position = match languages.named(&language.id) {
                Ok(plain) if language.flags.starts_with(&plain.flags) => plain.flags.len(),
                _ => language.flags.len(),
            };
            language.flags.splice(position..position, self.flags.iter().cloned());
        }
    }
}

/// Whether a program has a compiler that takes flags. An interpreter does not count.
pub fn takes_flags(program: &Program) -> bool {
    match program {
        Program::Source(source) => {
            template::uses(&source.language.build, "flags")
                && !template::uses(&source.language.run, "flags")
        }
        _ => false,
    }
}
