//! Decides which problems, cases and solvers the paths on a command line select.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Error, Result, bail, ensure};

use super::filter::{Filter, literal_glob};
use super::marked::MarkedTargets;
use super::own_samples::{may_use, only_others_have_cases};
use super::selected::{Selected, Selection};
use super::targets::{NamedSolver, Targets};
use crate::discover::conventions::{
    Helper, above_solver_folder, is_container, is_foreign_source, is_generic,
};
use crate::discover::layout::{solvers_of_named_folder, solvers_of_submissions};
use crate::discover::lookalikes;
use crate::discover::request::{Filters, Request};
use crate::discover::search::{Depth, Search};
use crate::formats::{FileTree, ProblemDir, ProblemSpec, unique_names, why_pahcer_is_unread};
use crate::fs::{file_name, shell_word, shown, slashed};
use crate::model::Case;
use crate::text::{listed, natural};

/// Finds the problems that the targets lead to. Also returns the folders that were searched for
/// cases, which are those without a library's tests.
pub fn select(
    search: &Search,
    targets: &Targets,
    request: &Request,
) -> Result<(Vec<Selected>, Vec<PathBuf>)> {
    let select_with = |marked: MarkedTargets| {
        let selected = select_beside(search, &marked.others, marked.problems, request)?;
        Ok((selected, marked.others.folders))
    };
    let marked = MarkedTargets::find(search.tree, targets, request, false)?;
    if marked.has_marked_files {
        return select_with(marked);
    }
    // A library that no tool has run in has no sign of being one. Only reading every source shows it.
    select_with(marked).or_else(|error: Error| {
        if !targets.folders.is_empty() && !error.is::<NoCases>() {
            return Err(error);
        }
        match MarkedTargets::find(search.tree, targets, request, true) {
            Ok(marked) if marked.has_marked_files => select_with(marked),
            _ => Err(error),
        }
    })
}

/// The problems of a library's tests, and those that the other targets lead to.
fn select_beside(
    search: &Search,
    targets: &Targets,
    of_tests: Vec<(Rc<ProblemSpec>, Selection)>,
    request: &Request,
) -> Result<Vec<Selected>> {
    let mut named_solvers = Vec::new();
    for solver in &targets.solvers {
        match solver {
            NamedSolver::File(folder) if folder.is_dir() => {
                named_solvers.extend(solvers_in(search, folder)?)
            }
            _ => named_solvers.push(solver.clone()),
        }
    }
    let mut selector = Selector { search, request, problems: BTreeMap::new() };
    let mut other_folders = selector.add_folders(&targets.folders)?;
    for file in &targets.case_files {
        selector.add_case_file(file)?;
    }
    other_folders.retain(|folder| !selector.has_answers_in(folder));
    for folder in other_folders {
        // Beside folders of cases, as in `ojrun students/ tests/`, it is a folder of solvers.
        match solvers_in(search, folder) {
            Ok(solvers) if !selector.problems.is_empty() => named_solvers.extend(solvers),
            _ => return Err(no_cases(search, &[folder])),
        }
    }
    for (spec, selection) in of_tests {
        *selector.add(&spec) = selection;
    }
    if selector.problems.is_empty() {
        for solver in &named_solvers {
            selector.add_problem_of(solver)?;
        }
    } else {
        selector.add_solvers(&named_solvers)?;
    }
    // A stress test needs one problem, so that of a folder is preferred to a source's samples.
    if request.stress_programs.is_some()
        && request.filters.problems.is_empty()
        && selector.problems.values().any(|(spec, _)| !spec.is_of_sources)
    {
        selector.problems.retain(|_, (spec, _)| !spec.is_of_sources);
    }
    let names = unique_names(selector.problems.keys().map(|dir| dir.name.clone()).collect());
    let problems = names.into_iter().zip(selector.problems.into_values());
    Ok(problems.map(|(name, (spec, selection))| Selected { name, spec, selection }).collect())
}

/// Applies `--problem`, and sorts the problems by name.
pub fn filter_problems(mut selected: Vec<Selected>, filters: &Filters) -> Result<Vec<Selected>> {
    let names: Vec<String> = selected.iter().map(|problem| problem.name.clone()).collect();
    let filter = Filter::new("--problem", &filters.problems)?;
    // The problem `.` is shown with the name of its folder.
    selected.retain(|Selected { name, spec, .. }| {
        let title = file_name(&spec.dir.folder);
        let is_title = name == "." && filters.problems.contains(&title) && !names.contains(&title);
        filter.passes(name) || (is_title && filter.passes(&title))
    });
    filter.check_all_matched(&names)?;
    selected.sort_by(|a, b| natural(&a.name, &b.name));
    Ok(selected)
}

/// Collects the selections, path by path.
struct Selector<'a> {
    search: &'a Search<'a>,
    request: &'a Request,
    problems: BTreeMap<ProblemDir, (Rc<ProblemSpec>, Selection)>,
}

impl Selector<'_> {
    /// Selects a problem, and returns what is wanted of it so far.
    fn add(&mut self, spec: &Rc<ProblemSpec>) -> &mut Selection {
        let entry = self.problems.entry(spec.dir.clone());
        let (_, selection) = entry.or_insert_with(|| (spec.clone(), Selection::default()));
        selection
    }

    /// Selects the problems of these folders, and returns the folders that have none.
    fn add_folders<'p>(&mut self, folders: &'p [PathBuf]) -> Result<Vec<&'p Path>> {
        let mut has_unsolved_cases = false;
        for folder in folders.iter().filter(|folder| is_container(folder)) {
            let specs = self.search.problems_in(folder, Depth::Whole)?;
            has_unsolved_cases |= specs.iter().any(|spec| spec.solvers.is_empty());
        }
        let mut others = Vec::new();
        for folder in folders {
            if self.request.stress_programs.is_some()
                && let Some(spec) = stress_problem(self.search, folder)?
            {
                self.add(&spec).has_all_cases = true;
                continue;
            }
            // Beside cases that lack a solver, a folder of students' solvers is not a problem,
            // though some student may have left a case in it.
            let is_for_solvers = has_unsolved_cases
                && !is_generic(folder)
                && solvers_in(self.search, folder).is_ok();
            if is_for_solvers || !self.add_folder(folder)? {
                others.push(folder.as_path());
            }
        }
        Ok(others)
    }

    /// Selects the problems with cases or solvers in a folder, and returns whether there are any.
    fn add_folder(&mut self, folder: &Path) -> Result<bool> {
        let mut with_cases = self.search.problems_in(folder, Depth::Whole)?;
        // Some inputs are recognised only together with their answers in the folder beside them.
        if with_cases.is_empty()
            && let Some(parent) = folder.parent()
            && parent.starts_with(&self.search.tree.projects.here)
            && self.search.tree.list(folder)?.sources.is_empty()
        {
            with_cases = self.search.problems_in(parent, Depth::Near)?;
            with_cases.retain(|spec| spec.cases.iter().any(|case| case.input.starts_with(folder)));
        }
        for spec in &with_cases {
            if spec.dir.folder.starts_with(folder)
                || spec.dir.named_cases.as_deref() == Some(folder)
                || spec.declared_in.as_ref().is_some_and(|path| path.starts_with(folder))
            {
                self.add(spec).has_all_cases = true;
            } else {
                self.add(spec).case_paths.insert(folder.into());
            }
        }
        let mut has_problems = !with_cases.is_empty();
        if !has_problems || folder.ends_with("problems") {
            for spec in self.search.problems_solved_by(folder)? {
                let selection = self.add(&spec);
                selection.has_all_cases = true;
                selection.solver_paths.push(folder.into());
                has_problems = true;
            }
        }
        Ok(has_problems)
    }

    fn add_case_file(&mut self, file: &Path) -> Result<()> {
        let specs = self.search.problems_in(file.parent().unwrap_or(file), Depth::Near)?;
        let has_file = |spec: &&Rc<ProblemSpec>| {
            spec.error.is_some() || spec.cases.iter().flat_map(Case::files).any(|own| own == file)
        };
        if let Some(spec) = specs.iter().find(has_file) {
            self.add(spec).case_paths.insert(file.into());
            return Ok(());
        }
        // A glob such as `tests/*` also names second answers and the like, which is no error.
        ensure!(
            self.search.tree.log.is_ignored(file) && !specs.is_empty() && !is_foreign_source(file),
            "{} is not an input, an executable, or a source in a known language \
             (ojrun.toml can add one)",
            shown(file)
        );
        Ok(())
    }

    fn has_answers_in(&self, folder: &Path) -> bool {
        let cases = self.problems.values().flat_map(|(spec, _)| spec.cases.iter());
        cases.flat_map(|case| &case.answer).any(|answer| answer.starts_with(folder))
    }

    /// Has the solvers of the command line judged on the selected problems.
    fn add_solvers(&mut self, solvers: &[NamedSolver]) -> Result<()> {
        for solver in solvers {
            let mut is_used = false;
            for (spec, selection) in self.problems.values_mut() {
                if !selection.case_paths.is_empty() || may_use(solver, spec, &self.request.filters)
                {
                    selection.named_solvers.push(solver.clone());
                    is_used = true;
                }
            }
            if !is_used && let Some((other, _)) = self.problems.values().next() {
                return Err(only_others_have_cases(solver, other));
            }
        }
        if !solvers.is_empty() {
            self.problems.retain(|_, (_, selection)| !selection.named_solvers.is_empty());
        }
        Ok(())
    }

    /// Finds the problem of a solver, where no path on the command line gave any cases.
    fn add_problem_of(&mut self, solver: &NamedSolver) -> Result<()> {
        let here = self.search.tree.projects.here.as_path();
        let mut specs = Vec::new();
        let mut folders = vec![here];
        // A submission never chooses its own cases.
        if let Some(path) = solver.path()
            && !self.search.tree.projects.owners.submissions.contains(path)
        {
            specs = self.search.problems_solved_by(path)?;
            folders.insert(0, path.parent().unwrap_or(here));
            folders.dedup();
        }
        let mut of_others = Vec::new();
        for &folder in &folders {
            if specs.is_empty()
                && self.request.stress_programs.is_some()
                && (folder == here || has_generator(self.search, folder)?)
                && let Some(spec) = stress_problem(self.search, folder)?
            {
                specs.push(spec);
            }
            if specs.is_empty() {
                specs = self.search.problems_for(solver.path(), folder)?;
                let filters = &self.request.filters;
                of_others.extend(specs.extract_if(.., |spec| !may_use(solver, spec, filters)));
            }
        }
        if specs.is_empty() {
            return Err(match of_others.first() {
                Some(other) => only_others_have_cases(solver, other),
                None => no_cases(self.search, &folders),
            });
        }
        // A problem that could not be read has no solvers, though it knows where they would be.
        let is_its_unreadable = |spec: &&Rc<ProblemSpec>| {
            let mut locations = spec.dir.solver_locations.iter();
            spec.error.is_some() && locations.any(|location| Some(location.path()) == solver.path())
        };
        if let Some(spec) = specs.iter().find(is_its_unreadable) {
            specs = vec![spec.clone()];
        }
        // A source is judged on its own samples as well as on the cases of its folder.
        let is_own = |spec: &&Rc<ProblemSpec>| {
            solver.path().is_some_and(|path| spec.own_sources().contains(&path))
        };
        let choices = specs.len() - specs.iter().filter(is_own).count();
        if choices > 1 && self.request.filters.problems.is_empty() {
            let names = unique_names(specs.iter().map(|spec| spec.dir.name.clone()).collect());
            let solver = solver.as_argument();
            bail!(
                "cannot tell which problem {solver} solves: {}; choose one, as in `ojrun {solver} --problem {}`",
                listed(&names),
                shell_word(literal_glob(&names[0]))
            );
        }
        for spec in &specs {
            let selection = self.add(spec);
            selection.has_all_cases = true;
            selection.named_solvers.push(solver.clone());
        }
        Ok(())
    }
}

/// The folder as a problem for `ojrun stress`, which needs no cases. A folder with problems beneath
/// it is one only if it has a generator.
fn stress_problem(search: &Search, folder: &Path) -> Result<Option<Rc<ProblemSpec>>> {
    if has_generator(search, folder)? || search.problems_in(folder, Depth::Whole)?.is_empty() {
        search.problem_without_cases(folder)
    } else {
        Ok(None)
    }
}

fn has_generator(search: &Search, folder: &Path) -> Result<bool> {
    let listing = search.tree.list(above_solver_folder(folder))?;
    Ok(listing.sources.iter().any(|source| Helper::of(source) == Some(Helper::Generator)))
}

fn solvers_in(search: &Search, folder: &Path) -> Result<Vec<NamedSolver>> {
    let solvers = if search.tree.projects.owners.submissions.is_folder(folder) {
        solvers_of_submissions(search.tree, folder)?
    } else {
        solvers_of_named_folder(search.tree, folder)?
    };
    Ok(solvers.into_iter().map(NamedSolver::InFolder).collect())
}

fn no_cases(search: &Search, searched: &[&Path]) -> Error {
    let unread = searched.first().and_then(|folder| lookalikes::find(search, folder).ok());
    let advice = (searched.iter().find_map(|folder| why_pahcer_is_unread(folder)))
        .or_else(|| {
            let rule = search.tree.projects.pair_rules_for(searched.first()?).into_iter().next()?;
            Some(format!("the rule `{rule}` needs at least one input with its answer"))
        })
        .or_else(|| searched.iter().find_map(|folder| search.tree.log.first_suggestion_in(folder)))
        .or_else(|| lookalikes::describe(&unread?))
        .or_else(|| lookalikes::describe_zip(search, searched.first()?));
    let name = |folder: &&Path| if shown(folder) == "." { slashed(folder) } else { shown(folder) };
    Error::msg(NoCases(format!(
        "no test cases in {}: looked there and below for inputs with answers, such as 1.in with \
         1.out or 1.ans, and in/1.txt with out/1.txt; {}",
        Vec::from_iter(searched.iter().map(name)).join(" or "),
        advice.as_deref().unwrap_or("a zip is read only when it is named")
    )))
}

/// The message of the error that the searched folders have no cases.
#[derive(Debug)]
struct NoCases(String);

impl fmt::Display for NoCases {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
