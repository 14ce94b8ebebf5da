//! Checks that each language that `-l` names is used.

use anyhow::{Result, bail};

use crate::discover::request::Request;
use crate::language::Languages;
use crate::model::{Problem, Program};
use crate::text::listed;

/// Fails if `-l` names a language that no selected solver is in.
pub fn check_languages_are_used(request: &Request, problems: &[Problem]) -> Result<()> {
    let solvers = || problems.iter().flat_map(|problem| &problem.solvers);
    // An old revision need not have today's solvers, and `--with` sets languages of its own.
    if request.here.is_some() || request.build_variants.len() > 1 || solvers().next().is_none() {
        return Ok(());
    }
    for id in &request.languages {
        let is_used = solvers().any(|solver| may_be_in(&solver.program, id))
            || problems.iter().flat_map(Problem::all_programs).any(|program| needs(program, id));
        if !is_used {
            bail!(
                "`-l {id}` applies to none of {}: their extensions belong to other languages; \
                 `--with {id}` runs a source in that language whatever its extension",
                listed(solvers().map(|solver| &solver.name))
            );
        }
    }
    Ok(())
}

fn may_be_in(program: &Program, id: &str) -> bool {
    match program {
        Program::Source(source) => source.language.id == id,
        Program::Cargo(binary) => binary.language.id == id,
        // Its own message says why it is not run.
        Program::Unsupported { .. } => true,
        _ => false,
    }
}

/// Whether a program, such as a checker, is in this language only because it was asked for.
fn needs(program: &Program, id: &str) -> bool {
    let Program::Source(source) = program else { return false };
    source.language.id == id
        && Languages::builtin().by_extension(&source.entry).is_none_or(|usual| usual.id != id)
}
