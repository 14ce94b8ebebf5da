//! Decides whether a source is a solver or a helper, from its name and from what it does.

use std::path::Path;

use crate::discover::conventions::{Helper, HelperName, prefixes};
use crate::discover::pairing::{FileRole, role_of_name};
use crate::discover::scan::Tree;
use crate::formats::FileTree;
use crate::fs::{file_name, file_stem};
use crate::language::{Action, Behaviour};
use crate::model::Program;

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

/// What else is known of a source, besides its name and its text.
#[derive(Clone, Copy, PartialEq)]
pub enum Company {
    /// The problem has, or may have, other solvers.
    WithSolvers,
    /// The problem has no other solver, or is named after this source.
    Alone,
    /// The user put it where solvers go, such as `solvers/`.
    Declared,
}

/// Why the program in `path` is not a solver, or `None` if it is one.
pub fn why_not_solver(
    tree: &Tree,
    path: &Path,
    program: &Program,
    mut company: Company,
) -> Option<NotSolver> {
    let name = HelperName::of(path);
    let has_role = Helper::of(path).is_some();
    let Some(HelperName { helper, is_certain }) = name else {
        if company != Company::WithSolvers {
            return None;
        }
        let (helper, evidence) = evident_helper(&behaviour(tree, program))?;
        return Some(NotSolver { helper, evidence: Some(evidence), is_doubtful: true });
    };
    let by_name = |is_doubtful| Some(NotSolver { helper, evidence: None, is_doubtful });
    if helper == Helper::Packaging {
        return by_name(false);
    }
    if company == Company::Declared && !has_role {
        return None;
    }
    if is_namesake(tree, path) {
        company = Company::Alone;
    }

    let behaviour = behaviour(tree, program);
    let does = |action| behaviour.does(action);
    // A checker is told its files in arguments. Without any, `check.py` runs the tests itself.
    if helper == Helper::Checker && does(Action::StartsPrograms) && !does(Action::ReadsArguments) {
        let evidence = Some("it runs other programs");
        return Some(NotSolver { helper: Helper::Test, evidence, is_doubtful: false });
    }
    let is_unit_test = does(Action::HasUnitTests) && has_main(tree, program) == Some(false);
    let uses_library = does(Action::UsesTestlib) || does(Action::UsesGeneratorLibrary);
    if uses_library || does(Action::StartsPrograms) || is_unit_test {
        return by_name(false);
    }
    // These two only confirm a name. A solver with a typo in `input()` reads nothing either.
    let only_generates = does(Action::IsRandom) && !does(Action::Reads);
    let only_does_chores = does(Action::DoesChores) && !does(Action::ReadsStdin);
    let has_sign = helper.sign().is_some_and(does)
        || only_generates
        || only_does_chores
        || evident_helper(&behaviour).is_some();
    let reads_case = reads_a_case(&behaviour);
    let is_solver = if company == Company::Alone {
        let reads_and_writes = does(Action::Reads) && does(Action::Writes);
        if has_role || is_certain {
            reads_and_writes && !has_sign
        } else {
            let is_usual_name = matches!(helper, Helper::Test | Helper::Scratch);
            does(Action::ReadsStdin) || (!has_sign && (reads_and_writes || is_usual_name))
        }
    } else {
        // These read standard input as a solver does, so `validator_2.cpp` keeps its role.
        let keeps_role =
            has_role && matches!(helper, Helper::Validator | Helper::Interactor | Helper::Grader);
        let reads = if helper == Helper::Scratch { does(Action::Reads) } else { reads_case };
        reads && does(Action::Writes) && !has_sign && !is_certain && !keeps_role
    };
    if is_solver {
        return None;
    }
    let is_doubtful = if company == Company::Declared {
        !Helper::is_plainly_named(path)
    } else if is_certain {
        // `judge.py` may be either. A template or a validator reads standard input too.
        helper == Helper::Test && reads_case && !has_sign
    } else {
        reads_case || !(has_sign || has_role)
    };
    by_name(is_doubtful)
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

/// Why a source is only a library or a snippet, which cannot pass a case. `is_alone` says that no
/// other solver has an entry point. A solver that has lost its `main` still reads a case.
pub fn why_library(tree: &Tree, program: &Program, is_alone: bool) -> Option<&'static str> {
    let Program::Source(source) = program else { return None };
    let is_script = source.language.main.is_none();
    // This test is cheap, and settles nearly every solver.
    let is_program = if is_script {
        tree.scanner.mentions(&source.entry, "print")
    } else {
        has_main(tree, program) == Some(true)
    };
    if is_program || !tree.scanner.only_defines(&source.entry, &source.language) {
        return None;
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
        prefixes(&file_name(other).to_lowercase()).any(|start| start == stem)
            && role_of_name(other) == Some(FileRole::Input)
    };
    // `test1.in` is not named after `test.py`.
    let may_name_cases = !tree.has_generic_name(stem.as_ref());
    file_name(folder).to_lowercase() == stem
        || (may_name_cases
            && tree
                .list(folder)
                .is_ok_and(|listing| listing.data.iter().any(|file| has_stem(file))))
}
