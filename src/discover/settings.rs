//! Weighs flags, `problem.toml`, `ojrun.toml` and the defaults, in that order.

use std::path::PathBuf;
use std::time::Duration;

use crate::model::{Comparison, Match, Protocol, Setting, Settings};
use crate::units::{MIB, show_limit, show_size};

/// The settings that one source sets.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    pub mode: Option<Match>,
    pub ignore_case: Option<bool>,
    pub tolerance: Option<f64>,
    pub raw_input: Option<bool>,
    /// `Some(None)` asks for no checker, even where one is found.
    pub checker: Option<Option<PathBuf>>,
    pub protocol: Option<Protocol>,
    pub checker_time_limit: Option<Duration>,
}

/// Sources of settings with their names, the strongest first.
pub struct Layers<'a>(pub Vec<(String, &'a Overrides)>);

impl Layers<'_> {
    /// The strongest value, and where it is from.
    pub fn pick<T>(&self, get: impl Fn(&Overrides) -> Option<T>) -> Option<(T, &str)> {
        self.0.iter().find_map(|(origin, overrides)| Some((get(overrides)?, origin.as_str())))
    }

    pub fn settle(&self) -> Settings {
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
            mode: weigher.or(
                "match",
                |it| it.mode,
                Match::Tokens,
                |it| format!("{it:?}").to_lowercase(),
            ),
            ignore_case: weigher.or("ignore_case", |it| it.ignore_case, false, |it| it.to_string()),
            tolerance: weigher.or(
                "tolerance",
                |it| it.tolerance.map(Some),
                None,
                |bound| bound.map_or("none".into(), |bound| format!("{bound:e}")),
            ),
        };
        let raw_input = weigher.or("raw_input", |it| it.raw_input, false, |it| it.to_string());
        Settings {
            time_limit,
            memory_limit,
            output_limit,
            comparison,
            raw_input,
            explained: weigher.explained,
        }
    }
}

struct Weigher<'a> {
    layers: &'a Layers<'a>,
    explained: Vec<Setting>,
}

impl Weigher<'_> {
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
