//! Decides which programs can start warm: as a fork of a Python interpreter that has started already.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::launch::Launch;
use super::observation::Observation;
use crate::fs::{file_name, read_bytes};
use crate::limits::SOURCE_BYTES;

/// The interpreter's options that a fork inherits in full.
const OPTIONS: [&str; 12] =
    ["-b", "-bb", "-B", "-E", "-I", "-O", "-OO", "-P", "-q", "-s", "-S", "-u"];

/// How many programs start cold under `WarmPolicy::WhenRepeated`.
const COLD_STARTS: u32 = 2;

/// The texts of ojrun's own Python modules, by their names. A server compiles them only once.
pub type OwnModules = BTreeMap<String, String>;

/// When a runner starts Python programs warm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarmPolicy {
    Never,
    /// Once it has run a few, since a single program starts sooner cold.
    WhenRepeated,
    Always,
}

/// What a spawner needs, besides the `Launch`, to start a program warm.
#[derive(Serialize, Deserialize)]
pub struct WarmStart {
    /// The position of the script, or of `-c`, among the launch's words.
    pub script: usize,
    /// The first entry of `sys.path`.
    pub script_folder: OsString,
    pub own_modules: OwnModules,
}

/// What a spawner says about a program that has started warm.
#[derive(Serialize, Deserialize)]
pub struct WarmReport {
    /// A number that no other server of that spawner has.
    pub server: u64,
    /// How long the server took to start, which a cold program would have spent too.
    pub start_up: Duration,
    /// The files that the server used then. Only the report of its first program has them.
    pub observation: Option<Observation>,
}

/// What a runner keeps about warm starts.
pub struct WarmState {
    pub policy: WarmPolicy,
    /// How many of its programs could have started warm.
    candidates: u32,
    /// The files that each of its observed servers used when it started.
    start_ups: BTreeMap<u64, Arc<Observation>>,
    longest_start_up: Option<Duration>,
}

impl WarmState {
    pub(super) fn new(is_enabled: bool) -> Self {
        let policy = if is_enabled { WarmPolicy::WhenRepeated } else { WarmPolicy::Never };
        Self { policy, candidates: 0, start_ups: BTreeMap::new(), longest_start_up: None }
    }

    /// The longest start-up that a program has been spared since this was last asked. `None` if all
    /// have started cold.
    pub fn take_spared_time(&mut self) -> Option<Duration> {
        self.longest_start_up.take()
    }

    /// How to start a program warm, if it is to be.
    pub(super) fn start_of(
        &mut self,
        launch: &Launch,
        own: &Mutex<OwnModules>,
    ) -> Option<WarmStart> {
        if self.policy == WarmPolicy::Never {
            return None;
        }
        let start = WarmStart::of(launch)?;
        self.candidates = self.candidates.saturating_add(1);
        if self.policy == WarmPolicy::WhenRepeated && self.candidates <= COLD_STARTS {
            return None;
        }
        Some(WarmStart { own_modules: own.lock().clone(), ..start })
    }

    /// Notes a warm run, and adds its server's files to its observation, if it has one.
    pub(super) fn add_run(&mut self, report: WarmReport, observation: Option<&mut Observation>) {
        const MOST_KEPT: usize = 16;
        self.longest_start_up = self.longest_start_up.max(Some(report.start_up));
        let Some(observation) = observation else { return };
        if let Some(files) = report.observation {
            if self.start_ups.len() == MOST_KEPT {
                self.start_ups.pop_first();
            }
            self.start_ups.insert(report.server, Arc::new(files));
        }
        match self.start_ups.get(&report.server) {
            Some(files) => observation.start_ups.push(files.clone()),
            None => observation.is_partial = true,
        }
    }
}

impl WarmStart {
    /// `None` unless the launch is `python [OPTION]... SCRIPT` or `python [OPTION]... -c CODE`.
    fn of(launch: &Launch) -> Option<Self> {
        if !launch.may_start_warm || !file_name(launch.words[0].as_ref()).starts_with("python") {
            return None;
        }
        let is_option = |word: &&OsString| OPTIONS.iter().any(|option| word == option);
        let script = 1 + launch.words[1..].iter().take_while(is_option).count();
        let path = Path::new(launch.words.get(script)?);
        let mut script_folder = OsString::new();
        if path != "-c" || script + 1 == launch.words.len() {
            // Python reads a script in another encoding more strictly than `compile` does.
            if !path.is_absolute() || str::from_utf8(&read_bytes(path, SOURCE_BYTES).ok()?).is_err()
            {
                return None;
            }
            script_folder = path.canonicalize().ok()?.parent()?.into();
        }
        Some(Self { script, script_folder, own_modules: BTreeMap::new() })
    }
}
