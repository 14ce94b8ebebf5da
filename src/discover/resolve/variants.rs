//! Builds or runs a source in another way, as `--with` and `[solvers]` in `problem.toml` ask.

use std::sync::Arc;

use anyhow::{Context, Result, bail};

use crate::discover::scan::Tree;
use crate::language::Languages;
use crate::model::{Language, Program, Solver, Source};
use crate::text::escape;

/// Another language, tool or more flags for a source. The default changes nothing.
#[derive(Default, PartialEq)]
pub struct BuildVariant {
    pub language: Option<String>,
    pub tool: Option<String>,
    pub flags: Vec<String>,
}

impl BuildVariant {
    /// Parses a value of `--with`: a language or a tool, or neither, and then flags.
    fn parse(typed: &str, languages: &Languages) -> Result<Self> {
        let flags = shlex::split(typed).context("a quote is not closed")?;
        let mut variant = Self { flags, ..Self::default() };
        if variant.flags.first().is_some_and(|word| !word.starts_with('-')) {
            let first = variant.flags.remove(0);
            if languages.named(&first).is_ok() {
                variant.language = Some(first);
            } else {
                variant.tool = Some(first);
            }
        }
        Ok(variant)
    }

    pub fn apply(self, tree: &Tree, languages: &Languages, program: &Program) -> Result<Program> {
        if self == Self::default() {
            return Ok(program.clone());
        }
        let Program::Source(source) = program else {
            bail!("only a plain source can have another language or more flags");
        };
        let mut language = Language::clone(match &self.language {
            Some(id) => languages.named(id)?,
            None => &source.language,
        });
        if let Some(tool) = self.tool {
            language.tools = vec![tool];
        }
        language.flags.extend(self.flags);
        let scanned = tree.scanner.scan(&source.entry, &Arc::new(language)).source;
        Ok(Program::Source(Source {
            linked: source.linked.clone(),
            bundle: source.bundle.clone(),
            call: source.call.clone(),
            ..scanned
        }))
    }
}

/// The variants that the values of `--with` make of a solver. If there is only one value, the solver
/// itself comes first, to compare with.
pub fn variants_of(
    tree: &Tree,
    languages: &Languages,
    solver: &Solver,
    values: &[String],
) -> Result<Vec<Solver>> {
    // It is reported once under its own name, and must not stop the other solvers.
    if let Program::Unsupported { .. } = solver.program {
        return Ok(vec![solver.clone()]);
    }
    let mut variants = Vec::new();
    if values.len() == 1 {
        variants.push(solver.clone());
    }
    for typed in values {
        let program = BuildVariant::parse(typed, languages)
            .and_then(|variant| variant.apply(tree, languages, &solver.program))
            .with_context(|| format!("--with on {}", solver.name))?;
        let name = format!("{} ({})", solver.name, escape(typed));
        variants.push(Solver { name, program, ..solver.clone() });
    }
    Ok(variants)
}
