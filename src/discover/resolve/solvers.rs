//! Settles which solvers a problem is judged with, and under which names.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::readable;
use crate::config::{Config, SolverTable};
use crate::discover::layout::solvers::{FoundSolver, program_at};
use crate::discover::scan::tree::Tree;
use crate::discover::select::selection::{NamedSolver, Selection};
use crate::formats::{Graders, ProblemSpec, ShortName, unique_names};
use crate::fs::file_stem;
use crate::language::Languages;
use crate::model::{Condition, Expectation, Language, Program, Requirement, Solver, Source};
use crate::text::{did_you_mean, escape, natural};

const REFERENCE_STEMS: [&str; 6] = ["reference", "model", "correct", "solution", "sol", "main"];

pub struct SolverResolver<'a> {
    pub tree: &'a Tree,
    pub languages: &'a Languages,
    /// The problem's own settings file.
    pub config: Option<&'a Config>,
    pub spec: &'a ProblemSpec,
    pub graders: &'a Graders,
}

/// Another way to build or run a source.
#[derive(Default, PartialEq)]
struct Form {
    language: Option<String>,
    tool: Option<String>,
    flags: Vec<String>,
}

impl SolverResolver<'_> {
    /// The solvers in order, and the name of the reference among them.
    pub fn settle(
        &self,
        choice: &Selection,
        helpers: &[&Path],
        forms: &[String],
    ) -> Result<(Vec<Solver>, Option<String>)> {
        let mut solvers = self.discovered(self.spec)?;
        let mut reference = self.own_reference(&solvers)?;
        if choice.named.is_empty() {
            let is_stub = |path: &Path| {
                self.graders.additions.iter().any(|it| it.files.values().any(|it| it == path))
            };
            let is_chosen = |path: &Path| {
                let paths = &choice.solver_paths;
                !helpers.contains(&path)
                    && !is_stub(path)
                    && (paths.is_empty() || paths.iter().any(|it| path.starts_with(it)))
            };
            solvers.retain(|solver| solver.program.path().is_some_and(is_chosen));
        } else {
            solvers = self.named(&choice.named, &solvers)?;
            reference = solvers.first().map(|solver| solver.name.clone());
        }
        if !forms.is_empty() {
            let at = solvers.iter().position(|solver| Some(&solver.name) == reference.as_ref());
            let families = solvers.iter().map(|solver| self.in_forms(solver, forms));
            let families: Vec<Vec<Solver>> = families.collect::<Result<_>>()?;
            reference = families.get(at.unwrap_or(0)).map(|family| family[0].name.clone());
            solvers = families.concat();
        }
        solvers.sort_by(|a, b| natural(&a.name, &b.name));
        solvers.dedup_by(|a, b| a.name == b.name);
        Ok((self.fitted(solvers), reference))
    }

    /// All of the problem's own solvers, whichever are chosen.
    pub fn all(&self, spec: &ProblemSpec) -> Result<Vec<Solver>> {
        // Only a package has a use for them.
        Ok(if self.spec.margins.is_some() {
            self.fitted(self.discovered(spec)?)
        } else {
            Vec::new()
        })
    }

    /// The solver that makes answers: the reference, or the only one that is expected to pass.
    pub fn trusted(&self, spec: &ProblemSpec) -> Result<Option<Program>> {
        let (mut solvers, reference) = self.own(spec)?;
        match reference {
            Some(name) => solvers.retain(|it| it.name == name),
            None => solvers.retain(|it| !it.expectation.allows_failure()),
        }
        Ok(<[Solver; 1]>::try_from(solvers).ok().map(|[only]| only.program))
    }

    /// The problem's own solvers, and the name of the reference among them.
    pub fn own(&self, spec: &ProblemSpec) -> Result<(Vec<Solver>, Option<String>)> {
        let solvers = self.fitted(self.discovered(spec)?);
        self.own_reference(&solvers).map(|reference| (solvers, reference))
    }

    /// Whether a settings file says which solver is the reference.
    pub fn names_reference(&self) -> bool {
        self.spec.reference.is_some() || self.config.is_some_and(|it| it.reference.is_some())
    }

    pub fn chosen(&self, named: &[NamedSolver], spec: &ProblemSpec) -> Result<Vec<Solver>> {
        Ok(self.fitted(self.named(named, &self.discovered(spec)?)?))
    }

    fn fitted(&self, mut solvers: Vec<Solver>) -> Vec<Solver> {
        for solver in &mut solvers {
            let program = self.graders.apply_to_solver(self.tree, &solver.program);
            solver.program = readable::or_unsupported(program);
        }
        solvers
    }

    /// The solvers on disk, with what `problem.toml` says of them.
    fn discovered(&self, spec: &ProblemSpec) -> Result<Vec<Solver>> {
        let as_judged = |solver: &Solver| Solver {
            program: self.as_judged(solver.program.clone()),
            ..solver.clone()
        };
        let on_disk: Vec<Solver> = spec.solvers.iter().map(as_judged).collect();
        let mut solvers = on_disk.clone();
        let Some(config) = self.config else { return Ok(solvers) };
        for (key, table) in &config.solvers {
            let fault = |error: anyhow::Error| config.error_at(key.span(), &error.to_string());
            let original =
                find(&on_disk, table.source.as_ref().unwrap_or(key.get_ref())).map_err(fault)?;
            let flags = table.extra_flags.clone().map(Vec::from).unwrap_or_default();
            let form = Form { language: table.language.clone(), tool: None, flags };
            let program = self.in_form(&original.program, form).map_err(fault)?;
            let mut solver = Solver { name: escape(key.get_ref()), program, ..original.clone() };
            let has_scores = self.spec.scoring.is_some() || config.has_scores();
            expect(&mut solver, table, has_scores).map_err(fault)?;
            solvers.retain(|it| it.name != solver.name);
            solvers.push(solver);
        }
        Ok(solvers)
    }

    fn own_reference(&self, solvers: &[Solver]) -> Result<Option<String>> {
        if let Some(config) = self.config
            && let Some(name) = &config.reference
        {
            let solver = find(solvers, name.get_ref())
                .map_err(|error| config.error_at(name.span(), &error.to_string()))?;
            return Ok(Some(solver.name.clone()));
        }
        let with_stem = |stem: &&str| {
            let mut sound = solvers.iter().filter(|it| !it.expectation.allows_failure());
            sound.find(|it| file_stem(it.name.as_ref()).eq_ignore_ascii_case(stem))
        };
        let by_stem =
            || REFERENCE_STEMS.iter().find_map(with_stem).map(|solver| solver.name.clone());
        Ok(self.spec.reference.clone().or_else(by_stem))
    }

    /// A named solver that discovery found too keeps its name, its variants and its expectation.
    fn named(&self, named: &[NamedSolver], discovered: &[Solver]) -> Result<Vec<Solver>> {
        let mut chosen: Vec<(ShortName, Solver)> = Vec::new();
        let mut seen = HashSet::new();
        for solver in named.iter().filter(|solver| seen.insert(solver.typed())) {
            let is_it = |it: &&Solver| it.program.path() == solver.path();
            let known: Vec<&Solver> = discovered.iter().filter(is_it).collect();
            let Some(path) = solver.path().filter(|_| !known.is_empty()) else {
                let FoundSolver { name, program } = self.stranger(solver)?;
                chosen.push((name, Solver::new(String::new(), self.as_judged(program))));
                continue;
            };
            for solver in known {
                // Under its own folder, so that it can grow should another name equal it.
                let base =
                    path.ancestors().nth(Path::new(&solver.name).iter().count()).unwrap_or(path);
                chosen.push((ShortName::under(base, &base.join(&solver.name)), solver.clone()));
            }
        }
        let (names, solvers): (Vec<ShortName>, Vec<Solver>) = chosen.into_iter().unzip();
        Ok(unique_names(names)
            .into_iter()
            .zip(solvers)
            .map(|(name, solver)| Solver { name, ..solver })
            .collect())
    }

    /// A named solver that discovery has not found for this problem.
    fn stranger(&self, solver: &NamedSolver) -> Result<FoundSolver> {
        Ok(match solver {
            NamedSolver::Member(found) => found.clone(),
            NamedSolver::File(path) => FoundSolver {
                name: ShortName::last_part(path),
                program: program_at(self.tree, path, self.languages)?,
            },
            NamedSolver::Command(line) => {
                FoundSolver { name: ShortName::fixed(escape(line)), program: command(line)? }
            }
        })
    }

    /// With the Python that the package's judge would use.
    fn as_judged(&self, program: Program) -> Program {
        match (program, &self.graders.python) {
            (Program::Source(source), Some(python)) if source.language.id == "python" => {
                Program::Source(Source { language: python.clone(), ..source })
            }
            (program, _) => program,
        }
    }

    /// The variants that `--with` makes of a solver. Given once, it leaves the solver to compare with.
    fn in_forms(&self, solver: &Solver, forms: &[String]) -> Result<Vec<Solver>> {
        let variant = |typed: &String| {
            let mut flags = shlex::split(typed).context("a quote is not closed")?;
            let first =
                flags.first().is_some_and(|word| !word.starts_with('-')).then(|| flags.remove(0));
            let language = first.clone().filter(|word| self.languages.named(word).is_ok());
            let form = Form { tool: first.filter(|_| language.is_none()), language, flags };
            let name = format!("{} ({})", solver.name, escape(typed));
            Ok(Solver { name, program: self.in_form(&solver.program, form)?, ..solver.clone() })
        };
        let itself = (forms.len() == 1).then(|| Ok(solver.clone()));
        let variants = itself.into_iter().chain(forms.iter().map(variant));
        variants.collect::<Result<_>>().with_context(|| format!("--with on {}", solver.name))
    }

    fn in_form(&self, program: &Program, form: Form) -> Result<Program> {
        if form == Form::default() {
            return Ok(program.clone());
        }
        let Program::Source(source) = program else {
            bail!("only a plain source can have another language or more flags");
        };
        let language =
            form.language.map_or(Ok(&source.language), |id| self.languages.named(&id))?;
        let mut language = Language::clone(language);
        language.tools = form.tool.map_or(language.tools, |tool| vec![tool]);
        language.flags.extend(form.flags);
        let mut variant = self.tree.scanner.reach(&source.entry, &Arc::new(language)).source;
        (variant.linked, variant.bundle) = (source.linked.clone(), source.bundle.clone());
        Ok(Program::Source(variant))
    }
}

/// A table that says nothing of it leaves what a package expects.
fn expect(solver: &mut Solver, table: &SolverTable, has_scores: bool) -> Result<()> {
    let names_verdicts = !table.expect.is_empty() || !table.allow.is_empty();
    if names_verdicts {
        (solver.expectation, solver.requirements) =
            (Expectation::new(&table.expect, &table.allow), Vec::new());
    }
    if let Some((low, high)) = table.score {
        ensure!(has_scores, "`score` needs a problem with groups or an objective");
        if !names_verdicts {
            solver.expectation = Expectation::at_run_time();
        }
        solver.requirements =
            vec![Requirement::on_all(Condition::Scores { group: None, low, high })];
    }
    Ok(())
}

fn find<'a>(solvers: &'a [Solver], name: &str) -> Result<&'a Solver> {
    let known = || solvers.iter().map(|solver| solver.name.as_str());
    let solver = solvers.iter().find(|solver| solver.name == name);
    solver.with_context(|| format!("there is no solver `{name}`{}", did_you_mean(name, known())))
}

fn command(line: &str) -> Result<Program> {
    let words = shlex::split(line)
        .with_context(|| format!("a quote is not closed in `{}`", escape(line)))?;
    let Some(first) = words.first() else { bail!("the command is empty") };
    if file_stem(Path::new(first)) == "cargo"
        && words.iter().any(|word| word == "run" || word == "r")
    {
        bail!(
            "`{}` would time Cargo as well; ojrun finds and builds a Cargo package's binaries by \
             itself, so run it in the package or name a binary's source, such as src/main.rs",
            escape(line)
        );
    }
    if first.split_once('=').is_some_and(|(name, _)| !name.contains('/')) {
        bail!("commands run without a shell; to set a variable, use `env {}`", escape(line));
    }
    let is_operator =
        |word: &&str| ["|", "<", ">", ">>", "2>", "2>&1", "&&", "||", ";"].contains(word);
    if let Some(operator) =
        line.split_whitespace().filter(is_operator).find(|it| words.iter().any(|word| word == it))
    {
        bail!(
            "commands run without a shell, so `{operator}` would be a mere argument; use -c \"sh -c '…'\""
        );
    }
    Ok(Program::Command { line: line.into(), words })
}
