//! The scores that `problem.toml` or `--objective` asks for.

use std::sync::Arc;

use anyhow::{Result, bail};
use toml::Spanned;

use crate::config::{AggregationKey, Config, GroupTable};
use crate::discover::select::filter::Filter;
use crate::model::{
    Acceptance, Aggregation, Case, CaseScore, CaseSettings, Group, Member, Objective, Program,
    Scoring,
};
use crate::text::{did_you_mean, escape};

/// The group of the cases that no other takes, such as samples.
const UNGROUPED: &str = "(no group)";

/// Also sets what each case is worth.
pub fn scoring(
    config: Option<&Config>,
    objective: Option<Objective>,
    scorer: Option<Program>,
    cases: &mut [Case],
) -> Result<Scoring> {
    let mut root = Group { acceptance: Acceptance::Always, ..Group::default() };
    let mut homes: Vec<Option<&str>> = vec![None; cases.len()];
    let tables = config.map_or(&[][..], |config| &config.groups);
    for (at, table) in tables.iter().enumerate() {
        let group =
            group(table, &tables[..at], scorer.is_some(), objective.is_some(), cases, &mut homes);
        let fault = |error: anyhow::Error| {
            config.map(|it| it.error_at(table.span(), &format!("{error:#}"))).unwrap_or(error)
        };
        root.members.push(Member::Group(group.map_err(fault)?));
    }
    let is_plain = tables.is_empty();
    let score = match objective {
        _ if !is_plain => CaseScore::Nothing,
        Some(_) => CaseScore::Open { failed: 0.0 },
        None => CaseScore::UpTo(1.0),
    };
    let ungrouped = cases.iter_mut().zip(homes).filter(|(_, home)| home.is_none());
    let rest = members(ungrouped.map(|(case, _)| case), score);
    if is_plain {
        root.members = rest;
    } else if !rest.is_empty() {
        root.members.push(Member::Group(Group {
            name: UNGROUPED.into(),
            members: rest,
            is_ignored: true,
            ..Group::default()
        }));
    }
    if scorer.is_some()
        && tables.iter().all(|it| it.get_ref().aggregation != AggregationKey::Scorer)
    {
        root.aggregation = Aggregation::Scorer(Vec::new());
    }
    Ok(Scoring { root, objective, scorer })
}

/// `homes` has the group that each case is in so far.
fn group<'a>(
    table: &'a Spanned<GroupTable>,
    earlier: &[Spanned<GroupTable>],
    has_scorer: bool,
    is_open: bool,
    cases: &mut [Case],
    homes: &mut [Option<&'a str>],
) -> Result<Group> {
    let GroupTable { name, cases: globs, points, aggregation, needs } = table.get_ref();
    let earlier = || earlier.iter().map(|it| it.get_ref().name.as_str());
    if name.is_empty() || earlier().any(|it| it == name) {
        bail!("each group needs a name of its own");
    } else if let Some(need) = needs.iter().find(|need| !earlier().any(|it| it == *need)) {
        bail!("there is no group `{need}` before this one{}", did_you_mean(need, earlier()));
    } else if *aggregation == AggregationKey::Scorer && !has_scorer {
        bail!("there is no `scorer` for this group");
    }
    let filter = Filter::new("cases =", &globs.clone().map_or(vec![name.clone()], Vec::from))?;
    let chosen: Vec<usize> = (0..cases.len())
        .filter(|&at| !filter.is_empty() && filter.passes(&cases[at].name))
        .collect();
    filter.demand_matches(&Vec::from_iter(cases.iter().map(|case| case.name.clone())))?;
    let (aggregation, score) = match (*points, aggregation) {
        (Some(points), _) if !(points.is_finite() && points >= 0.0) => {
            bail!("`points` cannot be {points}")
        }
        (Some(points), AggregationKey::Min) => (Aggregation::Min, CaseScore::UpTo(points)),
        (Some(points), AggregationKey::All) => {
            (Aggregation::AllOrNothing(points), CaseScore::UpTo(points))
        }
        (Some(points), AggregationKey::Sum) => {
            (Aggregation::Sum, CaseScore::UpTo(points / chosen.len() as f64))
        }
        (None, AggregationKey::Min) if is_open => {
            (Aggregation::Min, CaseScore::Open { failed: 0.0 })
        }
        (None, AggregationKey::Sum) if is_open => {
            (Aggregation::Sum, CaseScore::Open { failed: 0.0 })
        }
        (points, AggregationKey::Scorer) => {
            let arguments =
                [name.clone()].into_iter().chain(points.map(|it| it.to_string())).collect();
            (
                Aggregation::Scorer(arguments),
                if is_open { CaseScore::Open { failed: 0.0 } } else { CaseScore::UpTo(1.0) },
            )
        }
        (None, _) => bail!("the group `{name}` needs `points`"),
    };
    for at in chosen {
        if let Some(other) = homes[at].replace(name) {
            bail!(
                "the case {} is in `{other}` too; to count it for both, use `needs = [\"{other}\"]`",
                cases[at].name
            );
        }
    }
    let own = cases.iter_mut().zip(homes).filter(|(_, home)| **home == Some(name));
    let members = members(own.map(|(case, _)| case), score);
    let needs = needs.iter().map(escape).collect();
    Ok(Group { name: escape(name), members, aggregation, needs, most: *points, ..Group::default() })
}

/// The cases as members of a group. Sets what each is worth.
fn members<'a>(cases: impl Iterator<Item = &'a mut Case>, score: CaseScore) -> Vec<Member> {
    let mut members = Vec::new();
    // Cases that shared their terms go on sharing them, since there may be very many.
    let (mut before, mut after) = (Arc::<CaseSettings>::default(), Arc::default());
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
