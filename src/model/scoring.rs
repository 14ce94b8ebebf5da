//! How the scores of a problem's cases add up.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::Program;

#[derive(Clone, Debug)]
pub struct Scoring {
    pub root: Group,
    /// Which way is better, in a problem whose cases have no maximum score.
    pub objective: Option<Objective>,
    /// The program behind `Aggregation::Scorer`.
    pub scorer: Option<Program>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    /// A higher score is better
    Max,
    /// A lower score is better
    Min,
}

/// What one case scores.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CaseScore {
    /// One of two scores. It is an error if the checker gives a score.
    Fixed { passed: f64, failed: f64 },
    /// This much, unless the checker gives less.
    UpTo(f64),
    /// The score that the checker must give.
    Open { failed: f64 },
    /// The points that the checker gives, if any. There is no maximum.
    Given,
    /// Nothing, whatever the checker gives.
    Nothing,
}

impl CaseScore {
    pub fn most(self) -> Option<f64> {
        match self {
            Self::Fixed { passed: full, .. } | Self::UpTo(full) => Some(full),
            Self::Nothing => Some(0.0),
            Self::Open { .. } | Self::Given => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub name: String,
    /// Its cases and subgroups, in the order in which they count.
    pub members: Vec<Member>,
    /// The cases that count for it too, although they are members of other groups.
    pub shared: Vec<String>,
    pub aggregation: Aggregation,
    /// Its points, if its cases score from 0 to 1. Their aggregate is the fraction that it scores,
    /// and without any case it scores them all.
    pub points: Option<f64>,
    /// The number of decimal places that its score is rounded to.
    pub decimals: Option<u8>,
    pub acceptance: Acceptance,
    /// Whether one accepted member is enough, whatever `acceptance` says.
    pub accepts_any: bool,
    /// Whether the members after the first failure are ignored.
    pub ends_at_failure: bool,
    /// Whether it scores nothing unless it is accepted.
    pub forfeits: bool,
    /// Whether its parent group ignores it, as is usual for samples.
    pub is_ignored: bool,
    /// The groups that must be passed in full, or else this one scores nothing.
    pub needs: Vec<String>,
    /// Whether its `PARTIAL` cases count as passed, for the groups that need it.
    pub passes_if_partial: bool,
    /// The bounds of its score. A score outside them is an error in the problem.
    pub least: Option<f64>,
    pub most: Option<f64>,
}

#[derive(Clone, Debug)]
pub enum Member {
    Case(String),
    Group(Group),
}

/// How a group's score follows from its members' scores.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Aggregation {
    #[default]
    Sum,
    Min,
    Max,
    Mean,
    /// These points if every member is accepted, else none.
    AllOrNothing(f64),
    /// The problem's scorer decides, given these arguments.
    Scorer(Vec<String>),
}

/// How a group's verdict follows from its members' verdicts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Acceptance {
    #[default]
    WorstFailure,
    FirstFailure,
    Always,
}

impl Group {
    /// This group and all groups below it, each before its members.
    pub fn groups(&self) -> Vec<&Self> {
        let mut groups = vec![self];
        for member in &self.members {
            if let Member::Group(group) = member {
                groups.extend(group.groups());
            }
        }
        groups
    }

    /// The cases that are directly in it, without the shared ones.
    pub fn cases(&self) -> impl Iterator<Item = &str> {
        self.members.iter().filter_map(|member| match member {
            Member::Case(name) => Some(name.as_str()),
            Member::Group(_) => None,
        })
    }
}
