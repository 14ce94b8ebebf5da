//! What solvers are compared by.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::Usage;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// CPU time
    #[default]
    Cpu,
    /// Instructions executed, which load does not affect; needs a hardware counter or Valgrind
    Instructions,
    #[value(skip)]
    Score,
}

impl Metric {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Cpu => "CPU time",
            Self::Instructions => "instructions",
            Self::Score => "score",
        }
    }

    /// The fraction by which two solvers may differ and still count as the same, by default.
    pub fn default_margin(self) -> f64 {
        match self {
            Self::Cpu => 0.02,
            Self::Instructions | Self::Score => 0.001,
        }
    }

    /// A run's seconds or instructions, if they were measured. It is never 0, so it can divide.
    pub fn of(self, usage: &Usage) -> Option<f64> {
        match self {
            Self::Cpu => Some(usage.cpu.as_secs_f64().max(1e-6)),
            Self::Instructions => Some(usage.instructions?.max(1) as f64),
            Self::Score => None,
        }
    }
}
