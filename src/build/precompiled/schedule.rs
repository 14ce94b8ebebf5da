//! Chooses the precompilations that are worth making now.
//!
//! Making a header takes as long as two or three builds, and saves two thirds of each later one.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::precompilation::Precompilation;
use crate::cache::{Facts, Fingerprint, gc};
use crate::units::MIB;

/// The smallest limit of a cache that has room for them. One header takes over 100 MiB.
const LEAST_CACHE_LIMIT: u64 = 512 * MIB;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(86_400);

/// Distinguishes this command from earlier ones.
static THIS_COMMAND: LazyLock<SystemTime> = LazyLock::new(SystemTime::now);

/// What the cache knows of a precompilation whose result it lacks.
#[derive(Serialize, Deserialize)]
enum History {
    NeededBy(SystemTime),
    FailedAt(SystemTime),
}

#[derive(Default)]
pub struct Choice {
    pub now: Vec<Precompilation>,
    /// The most needed of the others, for a command that has time to spare.
    pub when_idle: Option<Precompilation>,
}

/// Chooses among the precompilations of the programs that `workers` are about to build, one for each program.
/// `will_idle` says whether the command has time to spare afterwards.
pub fn choose(
    facts: &Facts,
    needed: &[&Precompilation],
    workers: usize,
    will_idle: bool,
) -> Choice {
    let mut choice = Choice::default();
    if gc::limit().is_ok_and(|limit| limit < LEAST_CACHE_LIMIT) {
        return choice;
    }
    let mut counts = BTreeMap::new();
    for &precompilation in needed {
        counts.entry(precompilation.key()).or_insert((precompilation, 0)).1 += 1;
    }
    let mut counts = Vec::from_iter(counts.into_values());
    counts.sort_by_key(|&(_, programs)| Reverse(programs));
    for (precompilation, programs) in counts {
        let was_needed_before = match facts.get(history_key(precompilation)) {
            Some(History::FailedAt(time)) => {
                if time.elapsed().is_ok_and(|age| age < PAUSE_AFTER_FAILURE) {
                    continue;
                }
                true
            }
            Some(History::NeededBy(command)) => command != *THIS_COMMAND,
            None => {
                facts.put(history_key(precompilation), &History::NeededBy(*THIS_COMMAND));
                false
            }
        };
        // The other workers build about two programs each before it is ready.
        let pays_off_at_once = programs >= 2 * workers + 2;
        // A user who builds twice is likely to go on, but should wait for only one precompilation.
        let pays_off_later = was_needed_before && choice.now.is_empty() && !will_idle;
        if pays_off_at_once || pays_off_later {
            choice.now.push(precompilation.clone());
        } else if choice.when_idle.is_none() {
            choice.when_idle = Some(precompilation.clone());
        }
    }
    choice
}

pub fn record_failure(facts: &Facts, precompilation: &Precompilation) {
    facts.put(history_key(precompilation), &History::FailedAt(SystemTime::now()));
}

fn history_key(precompilation: &Precompilation) -> Fingerprint {
    Fingerprint::of(("history", precompilation.key()))
}
