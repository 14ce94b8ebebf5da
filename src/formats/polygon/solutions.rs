//! The solutions of a package, and what their tags expect of them.

use std::collections::BTreeSet;

use anyhow::Result;

use super::programs::program;
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::spec::ProblemSpec;
use crate::formats::shared::xml::Element;
use crate::fs::file_name;
use crate::limits::{self, check_count};
use crate::model::Verdict::{
    self, Accepted, MemoryLimit, OutputLimit, Partial, RuntimeError, TimeLimit, WrongAnswer,
};
use crate::model::{CaseScore, Condition, Expectation, Requirement, Solver};
use crate::text::escape;

pub fn read(
    dir: PackageDir,
    root: Element,
    testset: Element,
    spec: &mut ProblemSpec,
) -> Result<()> {
    for solution in root.all("assets/solutions/solution") {
        let program = program(dir, solution)?;
        let path = program.path().unwrap_or(dir.folder).to_owned();
        let mut tagged = solution;
        let mut group_tags = Vec::new();
        for extra in solution.all("extra-tags/extra-tag") {
            let is_other = |name| Some(name) != testset.attribute("name");
            if extra.attribute("testset").is_some_and(is_other) {
                continue;
            }
            match extra.attribute("group") {
                Some(_) => group_tags.push(extra),
                None => tagged = extra,
            }
        }
        if tagged.required("tag")? == "do-not-run" {
            dir.tree.ignore(&path, "tagged do-not-run");
            continue;
        }
        if solution.required("tag")? == "main" {
            spec.reference = Some(file_name(&path));
        }
        let mut solver = Solver::new(file_name(&path), program);
        solver.expectation = expectation(tagged, spec)?;
        add_group_tags(&group_tags, testset, spec, &mut solver)?;
        spec.solvers.push(solver);
    }
    Ok(())
}

/// What the `tag` of an element expects.
fn expectation(element: Element, spec: &ProblemSpec) -> Result<Expectation> {
    let required: &[Verdict] = match element.required("tag")? {
        "main" | "accepted" => &[Accepted],
        "wrong-answer" | "presentation-error" => &[WrongAnswer],
        "time-limit-exceeded" => &[TimeLimit],
        "memory-limit-exceeded" => &[MemoryLimit],
        "time-limit-exceeded-or-accepted" => &[TimeLimit, Accepted],
        "time-limit-exceeded-or-memory-limit-exceeded" => &[TimeLimit, MemoryLimit],
        "rejected" | "failed" => {
            &[WrongAnswer, Partial, TimeLimit, MemoryLimit, OutputLimit, RuntimeError]
        }
        "do-not-run" => return Ok(Expectation::at_run_time()),
        tag => return Err(element.error(format!("the tag `{tag}` is unknown"))),
    };
    // Where the points have no maximum, a right solution gets some number of them too.
    let has_no_maximum =
        spec.cases.first().is_some_and(|case| case.settings.score == Some(CaseScore::Given));
    let may_be_partial = has_no_maximum || (spec.scoring.is_some() && required != [Accepted]);
    Ok(Expectation::new(required, if may_be_partial { &[Partial] } else { &[] }))
}

/// Applies the `<extra-tag>` elements that replace the solver's tag for one group each.
fn add_group_tags(
    tags: &[Element],
    testset: Element,
    spec: &ProblemSpec,
    solver: &mut Solver,
) -> Result<()> {
    let Some(first) = tags.first() else { return Ok(()) };
    check_count(tags.len(), limits::GROUPS, "extra tags").map_err(|error| first.error(error))?;
    let own = solver.expectation;
    let mut untagged = BTreeSet::from_iter(spec.cases.iter().map(|case| case.name.clone()));
    for &tag in tags {
        let group = tag.required("group")?;
        let mut cases = BTreeSet::new();
        for (test, case) in testset.all("tests/test").zip(spec.cases.iter()) {
            if test.attribute("group") == Some(group) && untagged.remove(&case.name) {
                cases.insert(case.name.clone());
            }
        }
        let expected = expectation(tag, spec)?;
        if cases.is_empty() {
            continue;
        }
        let cases = Some((format!("group {}", escape(group)), cases));
        let required = Vec::from_iter(expected.required());
        if !required.is_empty() {
            let condition = Condition::Requires(required);
            solver.requirements.push(Requirement { cases: cases.clone(), condition });
        }
        solver.requirements.push(Requirement { cases, condition: Condition::Permits(expected) });
        let allowed = Verdict::ALL.into_iter().filter(|&verdict| !expected.is_violated_by(verdict));
        solver.expectation = solver.expectation.or(Expectation::new(&[], &Vec::from_iter(allowed)));
    }
    let cases = Some(("the other groups".into(), untagged));
    solver.requirements.push(Requirement { cases, condition: Condition::Permits(own) });
    Ok(())
}
