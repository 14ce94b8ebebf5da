use clap::ValueEnum;
use serde::Deserialize;

use super::Program;

/// How the scores of a problem's cases add up.
#[derive(Clone, Debug)]
pub struct Scoring {
    pub root: Group,
    /// Set where cases have no best score, and solvers compete.
    pub objective: Option<Objective>,
    /// The program behind `Aggregation::Scorer`.
    pub scorer: Option<Program>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    /// A higher score is better
    Max,
    /// A lower score is better
    Min,
}

/// What one case earns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CaseScore {
    /// One or the other. A checker that gives a score is at fault.
    Fixed { passed: f64, failed: f64 },
    /// This much, unless the checker gives less.
    UpTo(f64),
    /// Whatever the checker gives, which it must.
    Open { failed: f64 },
    /// Nothing, whatever the checker gives.
    Nothing,
}

impl CaseScore {
    pub fn most(self) -> Option<f64> {
        match self {
            Self::Fixed { passed: full, .. } | Self::UpTo(full) => Some(full),
            Self::Nothing => Some(0.0),
            Self::Open { .. } => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub name: String,
    /// In the order in which they count.
    pub members: Vec<Member>,
    pub aggregation: Aggregation,
    pub acceptance: Acceptance,
    /// One member that is accepted makes the group so, whatever `acceptance` says.
    pub accepts_any: bool,
    /// The members after the first that is not accepted play no part.
    pub ends_at_failure: bool,
    /// Unless it is accepted, it earns nothing.
    pub forfeits: bool,
    /// It plays no part in the group above it, as samples may not.
    pub is_ignored: bool,
    /// The groups that must be passed in full, or else this one earns nothing.
    pub needs: Vec<String>,
    /// A score beyond these bounds is the problem's fault.
    pub least: Option<f64>,
    pub most: Option<f64>,
}

#[derive(Clone, Debug)]
pub enum Member {
    Case(String),
    Group(Group),
}

/// From the members' scores to the group's.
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

/// From the members' verdicts to the group's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Acceptance {
    #[default]
    WorstFailure,
    FirstFailure,
    Always,
}

impl Group {
    /// Itself and the groups beneath it, each before its members.
    pub fn groups(&self) -> Vec<&Self> {
        let below = self.members.iter().flat_map(|member| match member {
            Member::Case(_) => Vec::new(),
            Member::Group(group) => group.groups(),
        });
        [self].into_iter().chain(below).collect()
    }

    /// The cases that are directly in it.
    pub fn cases(&self) -> impl Iterator<Item = &str> {
        self.members.iter().filter_map(|member| match member {
            Member::Case(name) => Some(name.as_str()),
            Member::Group(_) => None,
        })
    }
}
