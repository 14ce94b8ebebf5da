//! Reads a package for a library's tests, which need only its cases, its checker and its limits.

use std::path::Path;
use std::sync::Arc;

use crate::config::CheckerChoice;
use crate::formats::library_checker::NAME as LIBRARY_CHECKER;
use crate::formats::shared::file_tree::FileTree;
use crate::formats::shared::graders::Graders;
use crate::formats::shared::spec::ProblemSpec;
use crate::model::{Case, Program, Recipe, Source, StandardChecker};
use crate::text::sha256;

/// The SHA-256 of Library Checker's copy of testlib's `wcmp`, which most of its problems use. It is
/// taken without blank lines and without the white space around each line.
const WCMP_SHA256: &str = "fd816dd4922683bb1c992c313f5489cc9cc1247727a3505c38bf5929c49c8370";

/// The package without its solvers, and without the work that a library's tests do not need.
pub fn for_tests(
    tree: &dyn FileTree,
    mut spec: ProblemSpec,
    needs_validators: bool,
) -> ProblemSpec {
    let reference = spec.reference.take();
    spec.answer_maker =
        spec.solvers.drain(..).find(|solver| Some(&solver.name) == reference.as_ref());
    spec.margins = None;
    spec.solver_rules = None;
    if spec.format != LIBRARY_CHECKER {
        return spec;
    }
    spec.graders = Graders::default();
    // The problem's authors have validated the inputs that have these hashes.
    if !needs_validators && spec.cases.iter().all(has_hashes) {
        spec.validators.clear();
    }
    if let Some(cases) = generated_earlier(&spec) {
        spec.cases = Arc::new(cases);
    }
    if let Some(CheckerChoice::Packaged(Program::Source(checker), _)) = &mut spec.overrides.checker
    {
        if is_wcmp(tree, checker) {
            spec.overrides.checker = Some(CheckerChoice::StandardChecker(StandardChecker::Wcmp));
        } else if checker.linked.is_empty() {
            // GCC then skips the unused parts of testlib, which halves its time. Clang ignores it.
            Arc::make_mut(&mut checker.language).flags.push("-fwhole-program".into());
        }
    }
    spec
}

fn has_hashes(case: &Case) -> bool {
    case.recipe.as_ref().is_some_and(|recipe| recipe.digests.iter().all(Option::is_some))
}

/// The cases that the repository's own script has left in `in` and `out`, if they are all there and
/// are not older than their hashes. Those are still checked.
fn generated_earlier(spec: &ProblemSpec) -> Option<Vec<Case>> {
    let folder = spec.declared_in.as_ref()?;
    let modified = |file: &Path| file.metadata().and_then(|metadata| metadata.modified()).ok();
    let hashes_written = modified(&folder.join("hash.json"))?;
    let mut cases = Vec::new();
    for case in spec.cases.iter() {
        let input = folder.join(format!("in/{}.in", case.name));
        let answer = folder.join(format!("out/{}.out", case.name));
        if !has_hashes(case) || modified(&input)?.min(modified(&answer)?) < hashes_written {
            return None;
        }
        let recipe = Recipe { digests: case.recipe.as_ref()?.digests.clone(), ..Recipe::default() };
        cases.push(Case {
            input,
            answer: Some(answer),
            recipe: Some(Arc::new(recipe)),
            ..case.clone()
        });
    }
    Some(cases)
}

fn is_wcmp(tree: &dyn FileTree, checker: &Source) -> bool {
    let text = tree.scanner().text(&checker.entry);
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let trimmed = String::from_iter(lines.flat_map(|line| [line, "\n"]));
    sha256(trimmed.as_bytes()).is_ok_and(|hash| hash == WCMP_SHA256)
}
