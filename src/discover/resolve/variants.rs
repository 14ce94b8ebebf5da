//! Builds or runs a source in another way, as `--with` and `[solvers]` in `problem.toml` ask.

use std::sync::Arc;

use anyhow::{Context, Result, bail};

use crate::discover::scan::Tree;
use crate::language::Languages;
use crate::model::{Language, Program, Solver, Source, Variables};
use crate::text::escape;

/// The flags whose value is the next word, which may look like a variable.
const FLAGS_WITH_VALUE: [&str; 10] =
    ["-D", "-C", "-Z", "-X", "--cfg", "--codegen", "--param", "-mllvm", "-Xclang", "-Xlinker"];

/// Another language, tool or more flags for a source. The default changes nothing.
#[derive(Default, PartialEq)]
pub struct BuildVariant {
    pub language: Option<String>,
    pub tool: Option<String>,
    pub flags: Vec<String>,
}

impl BuildVariant {
    /// Parses a value of `--with`: a language or a tool, or neither, and then flags. A word such as
    /// `T=5` is a variable, wherever it is.
    fn parse(typed: &str, languages: &Languages) -> Result<(Self, Variables)> {
        let mut variant = Self::default();
        let mut variables = Variables::new();
        for word in shlex::split(typed).context("a quote is not closed")? {
            let is_value =
                variant.flags.last().is_some_and(|flag| FLAGS_WITH_VALUE.contains(&flag.as_str()));
            match word.split_once('=') {
                Some((name, value)) if is_variable_name(name) && !is_value => {
                    variables.insert(name.into(), value.into());
                }
                _ => variant.flags.push(word),
            }
        }
        if variant.flags.first().is_some_and(|word| !word.starts_with('-')) {
            let first = variant.flags.remove(0);
            if languages.named(&first).is_ok() {
                variant.language = Some(first);
            } else {
                variant.tool = Some(first);
            }
        }
        Ok((variant, variables))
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
        let context = || format!("--with on {}", solver.name);
        let (variant, variables) = BuildVariant::parse(typed, languages).with_context(context)?;
        let program = variant.apply(tree, languages, &solver.program).with_context(context)?;
        let name = format!("{} ({})", solver.name, escape(typed));
        let mut variant = Solver { name, program, ..solver.clone() };
        variant.env.extend(variables);
        variants.push(variant);
    }
    Ok(variants)
}

fn is_variable_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
