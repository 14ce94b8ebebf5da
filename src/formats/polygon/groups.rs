//! The groups of a testset, and what each of its cases is worth.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;

use crate::formats::shared::dependencies::reachable;
use crate::formats::shared::xml::Element;
use crate::limits::{self, check_count};
use crate::model::{Acceptance, Aggregation, Case, CaseScore, Group, Member, Scoring};
use crate::text::escape;

/// A group as `problem.xml` describes it.
#[derive(Default)]
struct DeclaredGroup<'a> {
    name: &'a str,
    /// The index and the points of each of its tests.
    tests: Vec<(usize, f64)>,
    /// Its points, if its policy is `complete-group`.
    complete_points: Option<f64>,
    /// The indices of the groups that it depends on directly.
    needs: Vec<usize>,
}

/// The scoring of a testset, if it has points. It also sets each case's score. `is_percent` says
/// that the checker's points are a percentage.
pub fn scoring(testset: Element, is_percent: bool, cases: &mut [Case]) -> Result<Option<Scoring>> {
    let mut elements = testset.all("tests/test").chain(testset.all("groups/group"));
    if elements.all(|element| element.attribute("points").is_none()) {
        return Ok(None);
    }
    let groups = declared_groups(testset)?;
    let is_worthless = |group: &DeclaredGroup| match group.complete_points {
        Some(points) => points == 0.0,
        None => group.tests.iter().all(|&(_, points)| points == 0.0),
    };
    // If nothing has points, the checker alone decides them.
    let has_no_maximum = !is_percent && groups.iter().all(is_worthless);

    let mut root = Group { acceptance: Acceptance::Always, ..Group::default() };
    let mut shared_count = 0;
    for (index, declared) in groups.iter().enumerate() {
        let mut group = Group { name: shown_name(declared.name), ..Group::default() };
        if declared.complete_points.is_some() {
            group.aggregation = Aggregation::Min;
            group.points = declared.complete_points.filter(|_| is_percent);
        }
        for &(test, points) in &declared.tests {
            let score = match group.points {
                _ if has_no_maximum => CaseScore::Given,
                Some(_) => CaseScore::UpTo(1.0),
                None => CaseScore::UpTo(declared.complete_points.unwrap_or(points)),
            };
            Arc::make_mut(&mut cases[test].settings).score = Some(score);
            group.members.push(Member::Case(cases[test].name.clone()));
        }
        for needed in reachable(index, |other| groups[other].needs.iter().copied()) {
            let needed = &groups[needed];
            // A percentage can count for any group, so it limits the groups that depend on it.
            if group.points.is_some() && needed.complete_points.is_some() {
                group.shared.extend(needed.tests.iter().map(|&(test, _)| cases[test].name.clone()));
            } else {
                group.needs.push(shown_name(needed.name));
            }
        }
        shared_count += group.shared.len();
        check_count(shared_count, limits::DEPENDENCIES, "cases that groups share")
            .map_err(|error| testset.error(error))?;
        root.members.push(Member::Group(group));
    }
    Ok(Some(Scoring { root, objective: None, scorer: None }))
}

fn shown_name(name: &str) -> String {
    if name.is_empty() { "tests".into() } else { escape(name) }
}

/// The groups that have tests, in the order of their first tests.
fn declared_groups<'a>(testset: Element<'a>) -> Result<Vec<DeclaredGroup<'a>>> {
    let mut groups: Vec<DeclaredGroup> = Vec::new();
    let mut indices = HashMap::new();
    for (number, test) in testset.all("tests/test").enumerate() {
        let name = test.attribute("group").unwrap_or_default();
        let index = *indices.entry(name).or_insert(groups.len());
        if index == groups.len() {
            groups.push(DeclaredGroup { name, ..DeclaredGroup::default() });
        }
        groups[index].tests.push((number, test.points()?.unwrap_or(0.0)));
        check_count(groups.len(), limits::GROUPS, "groups").map_err(|error| test.error(error))?;
    }
    for element in testset.all("groups/group") {
        let Some(&index) = indices.get(element.required("name")?) else { continue };
        let group = &mut groups[index];
        match element.attribute("points-policy") {
            None | Some("each-test") => {}
            Some("complete-group") => {
                let sum = group.tests.iter().map(|(_, points)| points).sum();
                group.complete_points = Some(element.points()?.unwrap_or(sum));
            }
            Some(other) => {
                return Err(element.error(format!("the points policy `{other}` is unknown")));
            }
        }
        for dependency in element.all("dependencies/dependency") {
            let name = dependency.required("group")?;
            let no_tests = || dependency.error(format!("no test is in the group `{name}`"));
            let needed = *indices.get(name).ok_or_else(no_tests)?;
            if !group.needs.contains(&needed) {
                group.needs.push(needed);
            }
        }
    }
    Ok(groups)
}
