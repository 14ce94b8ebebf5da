//! The settings of a problem.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::StandardChecker;

/// How one problem is judged, after flags, files and defaults have been combined.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The configured limit. Use `Problem::time_limit`, which may be inferred instead.
    pub time_limit: Duration,
    /// How many times the time limit a solver may run for, to show how slow it is.
    pub overrun: Option<f64>,
    pub memory_limit: u64,
    /// `None` lets the answer's size decide.
    pub output_limit: Option<u64>,
    pub comparison: Comparison,
    /// Whether an output must have the shape of an answer that is a picture. It must unless a setting
    /// asks for tokens, or a package says how to compare.
    pub compares_pictures: bool,
    /// The comparison for a solver that is a function. It has other defaults.
    pub function_comparison: Comparison,
    /// A built-in checker that replaces `comparison`.
    pub standard_checker: Option<StandardChecker>,
    /// Whether the user or the package has said that there is no checker.
    pub declines_checker: bool,
    pub raw_input: bool,
    /// The files that solvers use in place of standard input and output.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub supplies: Supplies,
    /// The solver's arguments, which come before those of a case.
    pub arguments: Vec<String>,
    /// The solver's environment variables.
    pub env: Variables,
    pub ignores_exit_code: bool,
    /// How often the checker may have a solver run on one case.
    pub passes: u32,
    /// Whether a solver that is expected to fail stops once it has.
    pub stop_early: bool,
    /// Whether the objective is only assumed, because no setting gives one.
    pub assumes_objective: bool,
    /// Whether solvers have their debug builds, whose timings mean little.
    pub is_debug: bool,
    /// Each of the above as text, for `ojrun list`.
    pub explained: Vec<Setting>,
}

/// Environment variables by their names.
pub type Variables = BTreeMap<String, String>;

/// The word in an argument that is replaced by the path of the input.
pub const INPUT_PLACEHOLDER: &str = "{input}";
/// In a solver's arguments, the name of the input without its folder and extension.
pub const STEM_PLACEHOLDER: &str = "{stem}";

/// Which files a solver gets when it is seen to open them. A package's solvers get none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Supplies {
    pub input: bool,
    pub output: bool,
    pub data: bool,
}

/// One setting as text, with where its value came from.
#[derive(Clone, Debug)]
pub struct Setting {
    pub key: &'static str,
    pub value: String,
    pub origin: String,
}

/// How an output is compared with its answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub mode: Match,
    pub ignore_case: bool,
    pub tolerance: Option<Tolerance>,
}

/// How far a number may be from the answer. It passes within either bound, inclusive.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    /// As a fraction of the answer.
    pub relative: f64,
    pub rule: ToleranceRule,
}

/// How the error of a number is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ToleranceRule {
    /// Two integers must be equal. An error of exactly the bound in decimal passes.
    #[default]
    EqualIntegers,
    /// Two numbers must have exactly the same value, as `1.50` and `1.5` do. The bounds are 0.
    EqualDecimals,
    /// As the default, but an integer in the answer matches only itself, with or without `.0`.
    WrittenIntegers,
    /// Kattis's floating-point arithmetic, in which two integers may differ within the bounds too.
    Kattis,
    /// DMOJ's floating-point arithmetic, whose rounding decides at exactly the bound.
    Dmoj,
    /// cargo-compete's arithmetic, in which the relative error is a fraction of the output.
    CargoCompete,
}

impl Tolerance {
    /// The tolerance of `-e` and the `tolerance` key, under which two integers must be equal.
    pub const fn either(bound: f64) -> Self {
        Self { absolute: bound, relative: bound, rule: ToleranceRule::EqualIntegers }
    }

    /// The tolerance of a package, whose judge treats integers as it does other numbers.
    pub const fn of_package(absolute: f64, relative: f64) -> Self {
        Self { absolute, relative, rule: ToleranceRule::Kattis }
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.absolute, self.relative) {
            (absolute, relative) if absolute == relative => write!(f, "{absolute:e}"),
            (absolute, 0.0) => write!(f, "{absolute:e} absolute"),
            (0.0, relative) => write!(f, "{relative:e} relative"),
            (absolute, relative) => write!(f, "{absolute:e} absolute or {relative:e} relative"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Match {
    /// The same tokens, separated by any white space
    #[default]
    Tokens,
    /// The same tokens on each line
    Lines,
    /// The same tokens on each line, ignoring blank lines
    #[serde(rename = "nonblank-lines")]
    NonblankLines,
    /// The same tokens, with the same white space around them
    Spaces,
    /// The same bytes
    Exact,
    /// The same numbers, whatever text is around them
    Numbers,
    /// The answer's tokens at the end, after any prompts
    Tail,
    /// Equal JSON values
    Json,
    /// Equal JSON values, with the top-level array in any order
    #[serde(rename = "json-unordered")]
    JsonUnordered,
    /// The rule of another judge, which only a package can choose.
    #[value(skip)]
    #[serde(skip)]
    Site(LineRule),
    /// Any output, for a test that checks itself.
    #[value(skip)]
    #[serde(skip)]
    Anything,
}

impl Match {
    pub fn name(self) -> String {
        match self {
            Self::Site(rule) => rule.to_string(),
            Self::Anything => "anything".into(),
            _ => choice_name(self),
        }
    }
}

/// The white space that another judge ignores. Under each rule, the last line end is optional.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum LineRule {
    /// Spaces, tabs and CRs at the end of a line, and empty lines at the end of the text.
    #[strum(to_string = "Hydro's default")]
    HydroDefault,
    /// CRs at the end of a line.
    #[strum(to_string = "Hydro's strict")]
    HydroStrict,
    /// Empty lines, and how the tokens of a line are spaced. A line of spaces is not empty.
    #[strum(to_string = "DMOJ's floats")]
    DmojFloats,
    /// White space around the text and around each line.
    #[strum(to_string = "cph's")]
    Cph,
    /// The CR of a CRLF.
    #[strum(to_string = "cargo-compete's Lines")]
    CargoCompeteLines,
    /// How the tokens of a line are spaced.
    #[strum(to_string = "cargo-compete's Float")]
    CargoCompeteFloat,
}

/// The name of a choice in flags and settings files.
pub fn choice_name(choice: impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
}

/// How a checker or an interactor is called and how it answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// `checker input output answer`; exit 0 accepts, 1 and 2 reject
    #[default]
    Testlib,
    /// `checker input answer feedback/ < output`; exit 42 accepts, 43 rejects
    Kattis,
    /// `checker input answer output`; prints a score from 0 to 1
    Cms,
    /// `checker input answer output`; exit 0 accepts, 1 rejects
    Hustoj,
    /// `checker input output`; prints `Score = N` or a number, and 0 rejects
    Score,
    /// The protocol of another judge, which only a package can choose.
    #[value(skip)]
    #[serde(skip)]
    Site(SiteProtocol),
}

impl Protocol {
    pub fn name(self) -> String {
        match self {
            Self::Site(protocol) => protocol.to_string(),
            _ => choice_name(self),
        }
    }

    /// Whether the program gets a feedback folder, and a checker the output on standard input.
    pub fn is_like_kattis(self) -> bool {
        matches!(self, Self::Kattis | Self::Site(SiteProtocol::HydroKattis))
    }
}

/// The protocols of other judges. Some share a name with a `Protocol`, but read replies differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum SiteProtocol {
    #[strum(to_string = "Hydro's testlib")]
    HydroTestlib,
    #[strum(to_string = "Hydro's kattis")]
    HydroKattis,
    #[strum(to_string = "Hydro's hustoj")]
    HydroHustoj,
    #[strum(to_string = "DMOJ's default")]
    DmojDefault,
    #[strum(to_string = "DMOJ's testlib")]
    DmojTestlib,
    #[strum(to_string = "DMOJ's coci")]
    DmojCoci,
    #[strum(to_string = "cph's")]
    Cph,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
pub enum Sandbox {
    /// Programs may do anything that you may
    Off,
    /// Programs may read anything, but write only their own folders
    #[default]
    Guard,
    /// Programs read only what they need, and reach neither the network nor other processes
    Strict,
}
