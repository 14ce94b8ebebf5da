//! LeetCodeDataset: like HumanEval, but the prompt has only imports and helpers, and a sample is a
//! whole `class Solution`.

use super::humaneval;
use super::shape::{Shape, TestCode, Tests};

pub const SHAPE: Shape = Shape {
    name: "LeetCodeDataset",
    // Its grader does not use `input_output`, in which some answers are error messages.
    keys: &["prompt", "entry_point", "test", "input_output"],
    read: |record, _| Ok(Tests::Code(TestCode::read(record, false)?)),
    ..humaneval::SHAPE
};
