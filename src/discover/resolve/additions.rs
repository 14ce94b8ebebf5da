//! What `--flags` and `--env` change in each of a problem's solvers.

use std::sync::Arc;

use crate::discover::scan::Log;
use crate::language::{Languages, template};
use crate::model::{Problem, Program, Solver};
use crate::text::problem_prefix;

#[derive(Default)]
pub struct SolverAdditions {
    /// More flags for the compiler.
    pub flags: Vec<String>,
    /// The variables that the command line sets, which a solver's own table cannot override.
    pub fixed_variables: Vec<String>,
}

impl SolverAdditions {
    /// Removes the variables that the command line overrides. Those of `--with` are added later.
    pub fn fix_variables(&self, mut solvers: Vec<Solver>) -> Vec<Solver> {
        for solver in &mut solvers {
            solver.env.retain(|name, _| !self.fixed_variables.contains(name));
        }
        solvers
    }

    pub fn add_flags(&self, solver: &mut Solver, languages: &Languages) {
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

    pub fn warn_if_unused(&self, log: &Log, problem: &Problem) {
        let programs = || problem.solvers.iter().map(|solver| &solver.program);
        let subject = if self.flags.is_empty() || problem.solvers.is_empty() {
            return;
        } else if programs().any(|program| matches!(program, Program::Cargo(_))) {
            "Cargo's binaries; use a profile in Cargo.toml"
        } else if !programs().any(takes_flags) {
            "these solvers, since none has a compiler"
        } else {
            return;
        };
        let prefix = problem_prefix(&problem.name);
        log.warn(&problem.folder, format!("{prefix}`flags` has no effect on {subject}"));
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
