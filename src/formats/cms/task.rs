//! The keys of `task.yaml`.

use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;

use crate::formats::shared::yaml::{self, Value};

/// The other keys that CMS and task-maker know. Most only concern a contest's site.
pub const IGNORED_KEYS: &str = "title nome score_mode score_precision feedback_level \
    public_testcases risultati primary_language token_mode token_initial token_max token_total \
    token_min_interval token_gen_initial token_gen_number token_gen_interval token_gen_time \
    token_gen_max token_max_number max_submission_number max_user_test_number \
    min_submission_interval min_user_test_interval difficulty syllabuslevel tags version \
    interactive_concurrent";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TaskKeys {
    #[serde(deserialize_with = "yaml::file_name")]
    pub name: Option<String>,
    #[serde(deserialize_with = "yaml::duration")]
    pub time_limit: Option<Duration>,
    #[serde(deserialize_with = "yaml::size")]
    pub memory_limit: Option<u64>,
    // The older names of those three, which are read only if the newer ones are missing.
    pub nome_breve: Value,
    pub timeout: Value,
    pub memlimit: Value,
    pub infile: Value,
    pub outfile: Value,
    pub user_io: Value,
    pub n_input: Value,
    pub score_type: Value,
    pub score_type_parameters: Value,
    pub total_value: Value,
    output_only: Value,
    num_processes: Value,
    task_type: Value,
}

impl TaskKeys {
    pub fn refuse_unsupported(&self) -> Result<()> {
        if self.output_only.optional(Value::flag)? == Some(true) {
            return Err(self.output_only.place.error("output-only tasks are not supported"));
        }
        if self.num_processes.optional(Value::number)? > Some(1.0) {
            let text = "communication tasks with several solver processes are not supported";
            return Err(self.num_processes.place.error(text));
        }
        match self.task_type.optional(Value::text)? {
            None | Some("Batch" | "Communication") => Ok(()),
            Some(other) => {
                Err(self.task_type.place.error(format!("{other} tasks are not supported")))
            }
        }
    }

    pub fn has_unsupported_score_type(&self) -> bool {
        !matches!(self.score_type.optional(Value::text), Ok(None | Some("Sum" | "GroupMin")))
    }
}
