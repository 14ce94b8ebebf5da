//! HumanEval: the start of a function, and Python code that tests the completed function.

use std::time::Duration;

use super::shape::{Shape, TestCode, Tests};
use crate::model::{Comparison, Match};

pub const SHAPE: Shape = Shape {
    name: "HumanEval",
    id_key: "task_id",
    keys: &["prompt", "entry_point", "test"],
    time_limit: Duration::from_secs(3),
    comparison: Comparison { mode: Match::Tokens, ignore_case: false, tolerance: None },
    read: |record, _| Ok(Tests::Code(TestCode::read(record, true)?)),
};
