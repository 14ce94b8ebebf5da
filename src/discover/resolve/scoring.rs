//! Decides how a problem is scored: by its package, by `problem.toml`, or by `--objective`.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::helpers::{HelperResolver, explain};
use crate::config::{AggregationKey, Config, GroupTable};
use crate::discover::select::Filter;
use crate::model::{
    Acceptance, Aggregation, Case, CaseScore, CaseSettings, Group, Member, Objective, Problem,
    Scoring, choice_name,
};
use crate::text::{did_you_mean, escape, problem_prefix};

/// The name of the group for the cases that are in no other, such as samples.
const UNGROUPED: &str = "(no group)";
/// The score of a case in a problem with an objective: whatever the checker gives.
const OPEN: CaseScore = CaseScore::Open { failed: 0.0 };

/// The problem's scoring, if it has one. Also sets the score of each case.
pub fn resolve_scoring(helpers: &HelperResolver, problem: &mut Problem) -> Result<Option<Scoring>> {
    let mut objective = None;
    if let Some((value, origin)) = helpers.layers.pick(|layer| layer.objective) {
        explain(&mut problem.settings, "objective", choice_name(value), origin);
        objective = Some(value);
    }
    let config =
        helpers.config.filter(|config| !config.groups.is_empty() || config.scorer.is_some());
    if config.is_none()
        && let Some(packaged) = helpers.spec.scoring.clone()
    {
        let scorer = packaged.scorer.map(|program| helpers.prepared(program));
        let objective = objective.or(packaged.objective);
        return Ok(Some(Scoring { root: packaged.root, objective, scorer }));
    }
    if !problem.has_judge()
        && let Some(reason) = helpers
            .spec
            .heuristic_contest
            .as_ref()
            .and_then(|contest| contest.why_no_scorer.as_ref())
    {
        bail!("{reason}; name a scorer with `--checker FILE --protocol score`");
    }
    let has_groups = config.is_some_and(|config| !config.groups.is_empty());
    // In a contest, a scorer that is called by another protocol must not pass for lack of a score.
    let is_in_contest = helpers.spec.heuristic_contest.is_some() && problem.has_judge();
    if objective.is_none() && !has_groups && (problem.has_score_protocol() || is_in_contest) {
        objective = Some(assume_objective(helpers, problem));
    }
    if config.is_none() && objective.is_none() {
        return Ok(None);
    }
    ensure!(
        objective.is_none() || problem.has_judge(),
        "{}an objective needs a checker that gives points",
        problem_prefix(&problem.name)
    );
    let scorer = config.and_then(|config| config.scorer.as_deref());
    let scorer = scorer.map(|path| helpers.program(path)).transpose()?;

    let cases = Arc::make_mut(&mut problem.cases);
    let members = match config {
        Some(config) if !config.groups.is_empty() => groups(config, objective.is_some(), cases)?,
        _ if objective.is_some() => members(cases.iter_mut(), OPEN),
        _ => members(cases.iter_mut(), CaseScore::UpTo(1.0)),
    };
    let mut root = Group { members, acceptance: Acceptance::Always, ..Group::default() };
    // A scorer that no group uses scores the whole problem.
    let mut tables = config.iter().flat_map(|config| &config.groups);
    if scorer.is_some() && tables.all(|table| table.get_ref().aggregation != AggregationKey::Scorer)
    {
        root.aggregation = Aggregation::Scorer(Vec::new());
    }
    Ok(Some(Scoring { root, objective, scorer }))
}

/// The objective of a problem whose scorer is known, but not which of its scores are better.
fn assume_objective(helpers: &HelperResolver, problem: &mut Problem) -> Objective {
    let text = "higher scores are assumed to be better; set `--objective max` or `min`, or `objective` in problem.toml";
    helpers.tree.log.warn(&problem.folder, problem_prefix(&problem.name) + text);
    explain(&mut problem.settings, "objective", choice_name(Objective::Max), "assumed");
    problem.settings.assumes_objective = true;
    Objective::Max
}

/// The `[[groups]]` of `problem.toml`, and a last group for the cases that are in none.
fn groups(config: &Config, has_objective: bool, cases: &mut [Case]) -> Result<Vec<Member>> {
    let mut builder = GroupBuilder {
        has_scorer: config.scorer.is_some(),
        has_objective,
        earlier: Vec::new(),
        group_of_case: vec![None; cases.len()],
        cases,
    };
    let mut groups = Vec::new();
    for table in &config.groups {
        let group = builder
            .group(table.get_ref())
            .map_err(|error| config.error_at(table.span(), &format!("{error:#}")))?;
        groups.push(Member::Group(group));
    }
    let members = builder.members_of(None, CaseScore::Nothing);
    if !members.is_empty() {
        let rest = Group { name: UNGROUPED.into(), members, is_ignored: true, ..Group::default() };
        groups.push(Member::Group(rest));
    }
    Ok(groups)
}

/// Puts cases into groups, one table at a time.
struct GroupBuilder<'a> {
    has_scorer: bool,
    has_objective: bool,
    /// The names of the groups so far.
    earlier: Vec<&'a str>,
    cases: &'a mut [Case],
    group_of_case: Vec<Option<&'a str>>,
}

impl<'a> GroupBuilder<'a> {
    fn group(&mut self, table: &'a GroupTable) -> Result<Group> {
        let name = table.name.as_str();
        ensure!(
            !name.is_empty() && !self.earlier.contains(&name),
            "each group needs a name of its own"
        );
        if let Some(need) = table.needs.iter().find(|need| !self.earlier.contains(&need.as_str())) {
            let hint = did_you_mean(need, self.earlier.iter().copied());
            bail!("there is no group `{need}` before this one{hint}");
        }
        ensure!(
            table.aggregation != AggregationKey::Scorer || self.has_scorer,
            "there is no `scorer` for this group"
        );
        self.earlier.push(name);

        let globs = table.cases.clone().map_or(vec![name.into()], Vec::from);
        let filter = Filter::new("cases =", &globs)?;
        let is_member =
            |&index: &usize| !filter.is_empty() && filter.passes(&self.cases[index].name);
        let indices: Vec<usize> = (0..self.cases.len()).filter(is_member).collect();
        filter
            .check_all_matched(&Vec::from_iter(self.cases.iter().map(|case| case.name.clone())))?;
        let (aggregation, score) = self.aggregation(table, indices.len())?;
        for index in indices {
            if let Some(other) = self.group_of_case[index].replace(name) {
                bail!(
                    "the case {} is in `{other}` too; to count it for both, use `needs = [\"{other}\"]`",
                    self.cases[index].name
                );
            }
        }
        Ok(Group {
            name: escape(name),
            members: self.members_of(Some(name), score),
            aggregation,
            needs: table.needs.iter().map(escape).collect(),
            most: table.points,
            ..Group::default()
        })
    }

    /// How a group of `count` cases adds up its score, and the score of each case.
    fn aggregation(&self, table: &GroupTable, count: usize) -> Result<(Aggregation, CaseScore)> {
        use AggregationKey::{All, Min, Scorer, Sum};
        Ok(match (table.points, table.aggregation) {
            (Some(points), _) if !(points.is_finite() && points >= 0.0) => {
                bail!("`points` cannot be {points}; it must be a finite number, 0 or more")
            }
            (Some(points), Min) => (Aggregation::Min, CaseScore::UpTo(points)),
            (Some(points), All) => (Aggregation::AllOrNothing(points), CaseScore::UpTo(points)),
            (Some(points), Sum) => (Aggregation::Sum, CaseScore::UpTo(points / count as f64)),
            (None, Min) if self.has_objective => (Aggregation::Min, OPEN),
            (None, Sum) if self.has_objective => (Aggregation::Sum, OPEN),
            (points, Scorer) => {
                let points = points.map(|points| points.to_string());
                let arguments = [table.name.clone()].into_iter().chain(points).collect();
                let score = if self.has_objective { OPEN } else { CaseScore::UpTo(1.0) };
                (Aggregation::Scorer(arguments), score)
            }
            (None, _) => bail!("the group `{}` needs `points`", table.name),
        })
    }

    fn members_of(&mut self, group: Option<&str>, score: CaseScore) -> Vec<Member> {
        let cases = self.cases.iter_mut().zip(&self.group_of_case);
        members(cases.filter(|(_, own)| **own == group).map(|(case, _)| case), score)
    }
}

/// The cases as members of a group. Sets the score of each.
fn members<'a>(cases: impl Iterator<Item = &'a mut Case>, score: CaseScore) -> Vec<Member> {
    let mut members = Vec::new();
    // Cases that shared their settings go on sharing them, since there may be very many.
    let mut before = Arc::<CaseSettings>::default();
    let mut after = Arc::default();
    for case in cases {
        if !Arc::ptr_eq(&case.settings, &before) {
            before = case.settings.clone();
            after = Arc::new(CaseSettings { score: Some(score), ..CaseSettings::clone(&before) });
        }
        case.settings = after.clone();
        members.push(Member::Case(case.name.clone()));
    }
    members
}
