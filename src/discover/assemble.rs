//! Makes a `Problem` of a choice: reads its settings, and settles its solvers and its checker.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::Request;
use super::checker::checker;
use super::config::{Config, PROBLEM_FILE, SolverTable};
use super::naming::{Name, unique};
use super::select::{Choice, Named};
use super::settings::Layers;
use super::solvers::program_at;
use super::survey::Draft;
use super::tree::Tree;
use crate::language::Languages;
use crate::model::{Expectation, Language, Match, Problem, Program, Solver};
use crate::text::{did_you_mean, escape, file_stem, natural, shown};

pub fn assemble(tree: &Tree, name: String, choice: &Choice, request: &Request) -> Result<Problem> {
    let draft = &*choice.draft;
    let project = tree.projects.governing(&draft.home.folder)?;
    request.languages.iter().try_for_each(|id| project.languages.named(id).map(drop))?;
    let candidates =
        [Some(&draft.home.folder), draft.home.named_cases.as_ref()].into_iter().flatten();
    let own_file = candidates.map(|folder| folder.join(PROBLEM_FILE)).find(|file| file.is_file());
    let config = own_file.map(|file| Config::read(&file)).transpose()?;
    let configs: Vec<&Config> = config.iter().chain(&project.config).collect();
    let from_files = configs.iter().map(|config| (shown(&config.path), &config.overrides));
    let layers = Layers(
        [("command line".into(), &request.overrides)].into_iter().chain(from_files).collect(),
    );

    let mut settings = layers.settle();
    let comparison = settings.comparison;
    if comparison.mode == Match::Exact && (comparison.ignore_case || comparison.tolerance.is_some())
    {
        let text = format!(
            "{name}: an exact match is of bytes, so tolerance and letter case play no part"
        );
        tree.remarks.warn(&draft.home.folder, text);
    }
    let checker = checker(tree, draft, &layers, &project.languages, &mut settings.explained)?;

    let mut solvers = discovered_solvers(tree, draft, config.as_ref(), &project.languages)?;
    if !choice.named.is_empty() {
        solvers = named_solvers(tree, &choice.named, &solvers, &project.languages)?;
    } else if !choice.solver_paths.is_empty() {
        let is_chosen =
            |path: &Path| choice.solver_paths.iter().any(|chosen| path.starts_with(chosen));
        solvers.retain(|solver| solver.program.path().is_some_and(is_chosen));
    }
    let checker_path = checker.as_ref().and_then(|checker| checker.program.path());
    solvers.retain(|it| {
        !choice.named.is_empty() || checker_path.is_none() || it.program.path() != checker_path
    });
    solvers.sort_by(|a, b| natural(&a.name, &b.name));

    let mut problem = Problem {
        name,
        folder: draft.home.folder.clone(),
        cases: draft.cases.clone(),
        unselected: Vec::new(),
        solvers,
        checker,
        settings,
        settings_files: configs.iter().map(|config| config.path.clone()).collect(),
    };
    if !choice.case_paths.contains(Path::new("/")) {
        problem.select_cases(|case| {
            case.files().flat_map(Path::ancestors).any(|it| choice.case_paths.contains(it))
        });
    }
    Ok(problem)
}

/// The solvers on disk, with what `problem.toml` says of them.
fn discovered_solvers(
    tree: &Tree,
    draft: &Draft,
    config: Option<&Config>,
    languages: &Languages,
) -> Result<Vec<Solver>> {
    let found = &draft.programs.solvers;
    let names = unique(found.iter().map(|solver| solver.name.clone()).collect());
    let plain = |(name, found): (String, &super::solvers::Found)| Solver {
        name,
        program: found.program.clone(),
        expectation: Expectation::default(),
    };
    let on_disk: Vec<Solver> = names.into_iter().zip(found).map(plain).collect();
    let mut solvers = on_disk.clone();
    for (key, table) in config.iter().flat_map(|config| &config.solvers) {
        let fault =
            |message: String| config.expect("it has this table").fault(key.span(), &message);
        let source = table.source.as_ref().unwrap_or(key.get_ref());
        let Some(original) = on_disk.iter().find(|solver| solver.name == *source) else {
            let known = on_disk.iter().map(|solver| solver.name.as_str());
            return Err(fault(format!(
                "there is no solver `{source}`{}",
                did_you_mean(source, known)
            )));
        };
        let program = configured(tree, &original.program, table, languages)
            .map_err(|error| fault(error.to_string()))?;
        let name = escape(key.get_ref());
        solvers.retain(|solver| solver.name != name);
        solvers.push(Solver {
            name,
            program,
            expectation: Expectation::new(&table.expect, &table.allow),
        });
    }
    Ok(solvers)
}

/// The program in the language, and with the flags, that its table asks for.
fn configured(
    tree: &Tree,
    program: &Program,
    table: &SolverTable,
    languages: &Languages,
) -> Result<Program> {
    if table.language.is_none() && table.extra_flags.is_none() {
        return Ok(program.clone());
    }
    let Program::Source(source) = program else {
        bail!(
            "`language` and `extra_flags` are for plain sources, not executables or Cargo binaries"
        );
    };
    let language =
        table.language.as_ref().map_or(Ok(&source.language), |id| languages.named(id))?;
    let mut language = Language::clone(language);
    language.flags.extend(table.extra_flags.clone().into_iter().flat_map(Vec::from));
    let mut variant = tree.scanner.reach(&source.entry, &Arc::new(language)).source;
    variant.linked = source.linked.clone();
    Ok(Program::Source(variant))
}

/// A named solver that discovery found too keeps its name, its variants and its expectation.
fn named_solvers(
    tree: &Tree,
    named: &[Named],
    discovered: &[Solver],
    languages: &Languages,
) -> Result<Vec<Solver>> {
    let (mut names, mut solvers) = (Vec::new(), Vec::new());
    let mut add = |name: Name, solver: Solver| {
        names.push(name);
        solvers.push(solver);
    };
    let mut commands = Vec::new();
    let unexpected = |name, program| Solver { name, program, expectation: Expectation::default() };
    for (_, solver) in
        named.iter().enumerate().filter(|&(at, solver)| !named[..at].contains(solver))
    {
        match solver {
            Named::Command(line) => commands.push(unexpected(escape(line), command(line)?)),
            Named::File(path) => {
                let mut known =
                    discovered.iter().filter(|it| it.program.path() == Some(path)).peekable();
                if known.peek().is_none() {
                    add(
                        Name::last_part(path),
                        unexpected(String::new(), program_at(tree, path, languages)?),
                    );
                }
                for solver in known {
                    // Under its own folder, so that it can grow should another name equal it.
                    let base = path
                        .ancestors()
                        .nth(Path::new(&solver.name).iter().count())
                        .unwrap_or(path);
                    add(Name::under(base, &base.join(&solver.name)), solver.clone());
                }
            }
        }
    }
    solvers.iter_mut().zip(unique(names)).for_each(|(solver, name)| solver.name = name);
    for mut command in commands {
        while solvers.iter().any(|solver| solver.name == command.name) {
            command.name.push_str(" (command)");
        }
        solvers.push(command);
    }
    Ok(solvers)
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
