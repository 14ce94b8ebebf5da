//! Decides whether a source is a solver or a helper, from its name and from what it does.

use std::path::Path;

use crate::discover::conventions::{Helper, HelperName, is_named_after};
use crate::discover::pairing::{FileRole, role_of_name};
use crate::discover::scan::Tree;
use crate::formats::FileTree;
use crate::fs::{file_name, file_stem};
use crate::language::{Action, Behaviour, go_constraints};
use crate::model::{Program, Source};

/// Why a source is not a solver.
pub struct NotSolver {
    pub helper: Helper,
    /// What it does, as in "it runs other programs". `None` if its name is the reason.
    evidence: Option<&'static str>,
    /// Whether it could be a solver after all, so that the run must mention it.
    pub is_doubtful: bool,
}

impl NotSolver {
    pub fn reason(&self) -> String {
        match self.evidence {
            Some(evidence) => format!("{}: {evidence}", self.helper.description()),
            None => format!("{}, by its name", self.helper.description()),
        }
    }
}

/// Where a source lies, which decides how much evidence it takes to leave it out.
#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// The problem has, or may have, other solvers.
    BesideSolvers,
    /// The problem has no other solver, or is named after this source.
    Alone,
    /// The user put it where solvers go, such as `solvers/`.
    InSolversFolder,
}

/// Why the program in `path` is not a solver, or `None` if it is one.
pub fn why_not_solver(
    tree: &Tree,
    path: &Path,
    program: &Program,
    placement: Placement,
) -> Option<NotSolver> {
    match HelperName::of(path) {
        Some(name) => why_named_helper(tree, path, program, name, placement),
        // A function reads nothing, and may have its unit tests with it.
        None if tree.scanner.mentions(path, "class Solution:") => None,
        None if placement == Placement::BesideSolvers => {
            let (helper, evidence) = evident_helper(&behaviour(tree, program))?;
            Some(NotSolver { helper, evidence: Some(evidence), is_doubtful: true })
        }
        None => None,
    }
}

/// The same, for a source whose name suggests a helper.
fn why_named_helper(
    tree: &Tree,
    path: &Path,
    program: &Program,
    HelperName { helper, is_certain }: HelperName,
    placement: Placement,
) -> Option<NotSolver> {
    let by_name = |is_doubtful| Some(NotSolver { helper, evidence: None, is_doubtful });
    let has_role = Helper::of(path).is_some();
    if helper == Helper::Packaging {
        return by_name(false);
    }
    if placement == Placement::InSolversFolder && !has_role {
        return None;
    }

    let source =
        NamedLikeHelper { helper, is_certain, has_role, behaviour: behaviour(tree, program) };
    let does = |action| source.behaviour.does(action);
    // A checker is told its files in arguments. Without any, `check.py` runs the tests itself.
    if helper == Helper::Checker && does(Action::StartsPrograms) && !does(Action::ReadsArguments) {
        let evidence = Some("it runs other programs");
        return Some(NotSolver { helper: Helper::Test, evidence, is_doubtful: false });
    }
    // The `main` of the solver that it imports does not count.
    let lacks_main = matches!(program, Program::Source(source)
        if !tree.scanner.has_main(&source.entry, &source.language));
    let is_unit_test = lacks_main && does(Action::HasUnitTests);
    let uses_library = does(Action::UsesTestlib) || does(Action::UsesGeneratorLibrary);
    if uses_library || does(Action::StartsPrograms) || is_unit_test {
        return by_name(false);
    }

    let placement = if is_namesake(tree, path) { Placement::Alone } else { placement };
    match placement {
        Placement::Alone if source.is_solver_alone() => None,
        Placement::Alone => by_name(source.may_be_solver()),
        _ if source.is_solver_beside_others() => None,
        Placement::BesideSolvers => by_name(source.may_be_solver()),
        Placement::InSolversFolder => by_name(!Helper::is_plainly_named(path)),
    }
}

/// A source whose name suggests a helper, with what it does.
struct NamedLikeHelper {
    helper: Helper,
    /// Whether only a helper has such a name.
    is_certain: bool,
    /// Whether the name would make it the problem's checker, generator or the like.
    has_role: bool,
    behaviour: Behaviour,
}

impl NamedLikeHelper {
    /// Whether what it does confirms its name.
    fn acts_like_helper(&self) -> bool {
        let does = |action| self.behaviour.does(action);
        // These two only confirm a name. A solver with a typo in `input()` reads nothing either.
        let only_generates = does(Action::IsRandom) && !does(Action::Reads);
        let only_does_chores = does(Action::DoesChores) && !does(Action::ReadsStdin);
        self.helper.sign().is_some_and(does)
            || (self.helper == Helper::Test && does(Action::HasUnitTests))
            || only_generates
            || only_does_chores
            || evident_helper(&self.behaviour).is_some()
    }

    /// Whether it is a solver, in a problem that has no other.
    fn is_solver_alone(&self) -> bool {
        let does = |action| self.behaviour.does(action);
        let reads_and_writes = does(Action::Reads) && does(Action::Writes);
        if self.has_role || self.is_certain {
            // A checker does not read standard input, and `check_brackets.py` may not print yet.
            let is_no_checker = self.helper == Helper::Checker && does(Action::ReadsStdin);
            return (reads_and_writes || is_no_checker) && !self.acts_like_helper();
        }
        let is_usual_name = matches!(self.helper, Helper::Test | Helper::Scratch);
        does(Action::ReadsStdin)
            || ((reads_and_writes || is_usual_name) && !self.acts_like_helper())
    }

    /// Whether it is a solver, in a problem that has others.
    fn is_solver_beside_others(&self) -> bool {
        // These read standard input as a solver does, so `validator_2.cpp` keeps its role.
        let keeps_role = self.has_role
            && matches!(self.helper, Helper::Validator | Helper::Interactor | Helper::Grader);
        if self.is_certain || keeps_role || self.acts_like_helper() {
            return false;
        }
        let reads = match self.helper {
            Helper::Scratch => self.behaviour.does(Action::Reads),
            _ => reads_a_case(&self.behaviour),
        };
        reads && self.behaviour.does(Action::Writes)
    }

    /// Whether it could be a solver although it is left out.
    fn may_be_solver(&self) -> bool {
        let reads_case = reads_a_case(&self.behaviour);
        if self.is_certain {
            // `judge.py` may be either. A template or a validator reads standard input too.
            self.helper == Helper::Test && reads_case && !self.acts_like_helper()
        } else {
            reads_case || !(self.has_role || self.acts_like_helper())
        }
    }
}

/// Whether a program reads as a solver does: standard input, or a named file if it writes one too.
fn reads_a_case(behaviour: &Behaviour) -> bool {
    let named_files = [Action::Reads, Action::NamesInputFile, Action::WritesFile];
    behaviour.does(Action::ReadsStdin) || named_files.iter().all(|&action| behaviour.does(action))
}

/// The kind of helper that a program is whatever its name, and the evidence for that. The evidence
/// is always something that it does, since a broken solver may lack anything.
fn evident_helper(behaviour: &Behaviour) -> Option<(Helper, &'static str)> {
    let does = |action| behaviour.does(action);
    if does(Action::UsesTestlib) {
        Some((Helper::Script, "it uses testlib"))
    } else if does(Action::UsesGeneratorLibrary) {
        Some((Helper::Generator, "it uses a library that makes cases"))
    } else if does(Action::ReadsStdin) {
        None
    } else if does(Action::StartsPrograms) && does(Action::MentionsCases) {
        Some((Helper::Test, "it runs other programs"))
    } else if does(Action::DoesChores)
        && does(Action::MentionsCases)
        && !does(Action::NamesInputFile)
        && !does(Action::ReadsArguments)
    {
        Some((Helper::Test, "it looks for the cases by itself"))
    } else if does(Action::Plots)
        && (does(Action::ListsFolders)
            || !(does(Action::NamesInputFile) || does(Action::ReadsArguments)))
    {
        Some((Helper::Script, "it draws a chart and reads no case"))
    } else if does(Action::WritesInputFile) && !does(Action::Reads) {
        Some((Helper::Generator, "it writes an input and reads nothing"))
    } else if does(Action::IsRandom)
        && (does(Action::ReadsArguments) || does(Action::WritesFile))
        && !does(Action::Reads)
        && !does(Action::OpensToRead)
    {
        Some((Helper::Generator, "it uses random numbers and reads nothing"))
    } else if does(Action::HasUnitTests) && !does(Action::Reads) {
        Some((Helper::Test, "it has unit tests and reads nothing"))
    } else {
        None
    }
}

/// What a program does. The programs that it imports do not count, as a test imports its solver.
pub fn behaviour(tree: &Tree, program: &Program) -> Behaviour {
    let mut behaviour = Behaviour::default();
    let Program::Source(source) = program else {
        if let Program::Cargo(binary) = program {
            tree.scanner.add_behaviour(&binary.entry, &binary.language, &mut behaviour);
        }
        return behaviour;
    };
    for file in source.files() {
        if file == source.entry || !tree.scanner.runs_by_itself(file, &source.language) {
            tree.scanner.add_behaviour(file, &source.language, &mut behaviour);
        }
    }
    behaviour
}

/// Why a source is only a placeholder, a library or a snippet, which cannot pass a case. `is_alone`
/// says that no other solver has an entry point. A solver that has lost its `main` still reads a case.
pub fn why_library(tree: &Tree, program: &Program, is_alone: bool) -> Option<&'static str> {
    let Program::Source(source) = program else { return None };
    if source.language.id == "go" && !is_alone {
        if file_name(&source.entry).starts_with('_') {
            return Some("Go ignores a file whose name starts with `_`");
        } else if tree
            .scanner
            .text(&source.entry)
            .lines()
            .any(|line| line.starts_with("package main_test"))
        {
            return Some("it is in a package of tests");
        } else if !tree.scanner.has_main(&source.entry, &source.language)
            && go_constraints::is_left_out(
                &tree.scanner.text(&source.entry),
                &source.language.flags,
            )
        {
            return Some("its `//go:build` line leaves it out");
        }
    }
    let is_script = source.language.main.is_none();
    // This test is cheap, and settles nearly every solver.
    let is_program = if is_script {
        tree.scanner.mentions(&source.entry, "print(")
    } else {
        has_main(tree, program) == Some(true)
    };
    if is_program {
        return None;
    }
    if !tree.scanner.only_defines(&source.entry, &source.language) {
        return tree.scanner.is_blank(&source.entry, &source.language).then_some("it has no code");
    }
    if tree.scanner.only_has_classes(&source.entry, &source.language) {
        return Some("it only defines classes");
    }
    let behaviour = behaviour(tree, program);
    if is_script || is_alone {
        let is_idle = !behaviour.does(Action::Reads) && !behaviour.does(Action::Writes);
        is_idle.then_some("it only defines functions, and neither reads nor prints")
    } else {
        (!reads_a_case(&behaviour))
            .then_some("it has no entry point, and does not read standard input")
    }
}

/// Whether `user` reads, and imports a file with an entry point that reads nothing.
pub fn is_library_with_example(tree: &Tree, user: &Source, file: &Path) -> bool {
    let language = &user.language;
    if !tree.scanner.runs_by_itself(file, language) || !tree.scanner.surely_uses(user, file) {
        return false;
    }
    let reads = |source: Source| {
        let behaviour = behaviour(tree, &Program::Source(source));
        [Action::Reads, Action::OpensToRead, Action::ReadsArguments]
            .into_iter()
            .any(|action| behaviour.does(action))
    };
    let library = tree.scanner.scan(file, language).source;
    // It may leave the reading to a program that it imports.
    let imports_program = library.imported.iter().any(|other| {
        tree.scanner.runs_by_itself(other, language)
            && (*other == user.entry || reads(tree.scanner.scan(other, language).source))
    });
    !imports_program && !reads(library) && reads(user.clone())
}

/// Whether a program has an entry point. `None` for a language that needs none.
pub fn has_main(tree: &Tree, program: &Program) -> Option<bool> {
    let Program::Source(source) = program else { return None };
    source.language.main.as_ref()?;
    Some(source.files().any(|file| tree.scanner.has_main(file, &source.language)))
}

/// Whether a source is named as its folder is, or as some input beside it begins.
fn is_namesake(tree: &Tree, path: &Path) -> bool {
    let stem = file_stem(path).to_lowercase();
    let Some(folder) = path.parent() else { return false };
    // The compiled `gen` or `gen.o` does not count.
    let has_stem = |other: &Path| {
        is_named_after(&file_name(other), &stem) && role_of_name(other) == Some(FileRole::Input)
    };
    // `test1.in` is not named after `test.py`.
    let may_name_cases = !tree.has_generic_name(stem.as_ref());
    file_name(folder).to_lowercase() == stem
        || (may_name_cases
            && tree
                .list(folder)
                .is_ok_and(|listing| listing.data.iter().any(|file| has_stem(file))))
}
