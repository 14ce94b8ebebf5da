//! Plain data that the stages hand to each other.

mod call;
mod case;
mod class_sheet;
mod diagnostic;
mod execution;
mod expectation;
mod history;
mod key;
mod language;
mod metric;
mod named_files;
mod pair_rule;
mod problem;
mod program;
mod recipe;
mod report;
mod requirement;
mod result;
mod results;
mod run_id;
mod scorer_call;
mod scoring;
mod series;
mod settings;
mod solver;
mod standard_checker;
mod stored_row;
mod test_run;
mod verdict;
mod warm_runs;

pub use call::{Call, CallTarget, Parameter, Signature, Type};
pub use case::{Case, CaseSettings, LanguageFactors, ValidatorCall};
pub use class_sheet::{ClassSheet, StudentRow};
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use execution::{Execution, Exit, Limits, Stop};
pub use expectation::{Coverage, Expectation};
pub use history::{Commit, HistoryRow, Step};
pub use key::{SolverKey, TestKey};
pub use language::{Import, Language, Links, Pattern};
pub use metric::Metric;
pub use named_files::{NamedFiles, Stdin};
pub use pair_rule::{PairRule, PathPattern, PatternMatch};
pub use problem::{Checker, LimitInference, LimitRule, PossiblePart, Problem};
pub use program::{
    BuildTool, BuildUsage, Bundle, CargoBinary, Program, ProjectBuild, Source, Submission,
};
pub use recipe::{
    AnswerSource, GenerationPrograms, GeneratorCall, InputSource, Recipe, StressPrograms, Trust,
};
pub use report::{CaseTiming, Conclusion, Finding, Ratio, Report, Timing};
pub use requirement::{Condition, Requirement};
pub use result::{Change, Clues, Detail, DiffLine, Origin, Points, SkipCause, TestResult, Usage};
pub use results::{Results, SolverResults};
pub use run_id::{RunId, Shard, ShardId};
pub use scorer_call::{CaseFileKind, ScorerArgument, ScorerCall};
pub use scoring::{Acceptance, Aggregation, CaseScore, Group, Member, Objective, Scoring};
pub use series::Series;
pub use settings::{
    Comparison, INPUT_PLACEHOLDER, LineRule, Match, Protocol, STEM_PLACEHOLDER, Sandbox, Setting,
    Settings, SiteProtocol, Supplies, Tolerance, ToleranceRule, Variables, choice_name,
};
pub use solver::{Solver, TestRules, Validator};
pub use standard_checker::StandardChecker;
pub use stored_row::{StoredRow, parse_code};
pub use test_run::{TestLimits, TestRun};
pub use verdict::Verdict;
pub use warm_runs::WarmRuns;
