//! Weighs flags, `problem.toml`, a package, `ojrun.toml` and the defaults, in that order.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::fs::absolute;
use crate::model::{
    Comparison, Match, Objective, Program, Protocol, Setting, Settings, StandardChecker, Tolerance,
    choice_name,
};
use crate::text::escape;
use crate::units::{MIB, show_limit, show_size};

/// The settings that one source sets.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    pub mode: Option<Match>,
    pub ignore_case: Option<bool>,
    /// `Some(None)` asks for none.
    pub tolerance: Option<Option<Tolerance>>,
    pub raw_input: Option<bool>,
    /// An empty name asks for the standard stream.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub checker: Option<CheckerChoice>,
    pub interactor: Option<CheckerChoice>,
    pub protocol: Option<Protocol>,
    pub checker_time_limit: Option<Duration>,
    pub checker_memory_limit: Option<u64>,
    pub passes: Option<u32>,
    pub objective: Option<Objective>,
    pub stubs: Option<Vec<PathBuf>>,
    pub stop_early: Option<bool>,
}

#[derive(Clone, Debug)]
pub enum CheckerChoice {
    /// None, even where one is found.
    None,
    File(PathBuf),
    StandardChecker(StandardChecker),
    /// A package's own, whose protocol is fixed.
    Packaged(Program, Protocol),
}

impl CheckerChoice {
    /// A file that is there wins over a standard checker of that name.
    pub fn of(folder: &Path, typed: &Path) -> std::io::Result<Self> {
        let path = absolute(&folder.join(typed))?;
        let standard = typed.to_str().and_then(StandardChecker::named).filter(|_| !path.exists());
        Ok(standard.map_or(Self::File(path), Self::StandardChecker))
    }
}

impl Overrides {
    pub fn with_comparison(self, comparison: Comparison) -> Self {
        let Comparison { mode, ignore_case, tolerance } = comparison;
        Self {
            mode: Some(mode),
            ignore_case: Some(ignore_case),
            tolerance: Some(tolerance),
            ..self
        }
    }

    /// The comparison with what this sets of it.
    pub fn over(&self, weaker: Comparison) -> Comparison {
        Comparison {
            mode: self.mode.unwrap_or(weaker.mode),
            ignore_case: self.ignore_case.unwrap_or(weaker.ignore_case),
            tolerance: self.tolerance.unwrap_or(weaker.tolerance),
        }
    }
}

/// Sources of settings with their names, the strongest first.
pub struct Layers<'a>(pub Vec<(String, &'a Overrides)>);

impl Layers<'_> {
    /// The strongest value, and where it is from.
    pub fn pick<T>(&self, get: impl Fn(&Overrides) -> Option<T>) -> Option<(T, &str)> {
        self.0.iter().find_map(|(origin, overrides)| Some((get(overrides)?, origin.as_str())))
    }

    pub fn resolve(&self) -> Settings {
        let mut weigher = Weigher { layers: self, explained: Vec::new() };
        let time_limit =
            weigher.or("time_limit", |it| it.time_limit, Duration::from_secs(10), show_limit);
        let memory_limit = weigher.or("memory_limit", |it| it.memory_limit, 1024 * MIB, show_size);
        let output_limit = weigher.or(
            "output_limit",
            |it| it.output_limit.map(Some),
            None,
            |limit| limit.map_or("256 MiB, or twice the answer".into(), show_size),
        );
        let comparison = Comparison {
            mode: weigher.or("match", |it| it.mode, Match::Tokens, choice_name),
            ignore_case: weigher.or("ignore_case", |it| it.ignore_case, false, |it| it.to_string()),
            tolerance: weigher.or(
                "tolerance",
                |it| it.tolerance,
                None,
                |bound| bound.map_or("none".into(), |bound| bound.to_string()),
            ),
        };
        let raw_input = weigher.or("raw_input", |it| it.raw_input, false, |it| it.to_string());
        let file = |name: &String| {
            if name.is_empty() { "the standard stream".into() } else { escape(name) }
        };
        let input_file = weigher.if_set("input_file", |it| it.input_file.clone(), file);
        let output_file = weigher.if_set("output_file", |it| it.output_file.clone(), file);
        Settings {
            time_limit,
            overrun: None,
            is_debug: false,
            memory_limit,
            output_limit,
            comparison,
            standard_checker: None,
            declines_checker: false,
            raw_input,
            input_file: input_file.filter(|name| !name.is_empty()),
            output_file: output_file.filter(|name| !name.is_empty()),
            passes: weigher.if_set("passes", |it| it.passes, u32::to_string).unwrap_or(1),
            stop_early: weigher
                .if_set("stop_early", |it| it.stop_early, bool::to_string)
                .unwrap_or(false),
            explained: weigher.explained,
        }
    }
}

struct Weigher<'a> {
    layers: &'a Layers<'a>,
    explained: Vec<Setting>,
}

impl Weigher<'_> {
    /// For what few problems set, and `ojrun list` leaves out otherwise.
    fn if_set<T>(
        &mut self,
        key: &'static str,
        get: impl Fn(&Overrides) -> Option<T>,
        show: impl Fn(&T) -> String,
    ) -> Option<T> {
        let (value, origin) = self.layers.pick(get)?;
        self.explained.push(Setting { key, value: show(&value), origin: origin.into() });
        Some(value)
    }

    fn or<T: Copy>(
        &mut self,
        key: &'static str,
        get: impl Fn(&Overrides) -> Option<T>,
        default: T,
        show: impl Fn(T) -> String,
    ) -> T {
        let (value, origin) = self.layers.pick(get).unwrap_or((default, "default"));
        self.explained.push(Setting { key, value: show(value), origin: origin.into() });
        value
    }
}
