//! The inputs of all the runs of one program.

use std::path::Path;

use parking_lot::Mutex;

use super::fingerprint::Fingerprint;
use super::inputs::Inputs;
use super::store::Cache;

#[derive(Default)]
pub struct RunInputs(Mutex<Runs>);

#[derive(Default)]
struct Runs {
    all: Inputs,
    has_unobserved_run: bool,
    /// The inputs that all runs so far share, and the keys under which those are stored.
    common: Option<(Inputs, Vec<Fingerprint>)>,
}

impl RunInputs {
    /// Adds one run's inputs, stores them, and returns the keys of the stored sets.
    ///
    /// Most runs of a program use the same files, and most programs the same files of the system.
    /// Each of those is a set of its own, so that it is stored once.
    pub fn add(&self, cache: &Cache, inputs: Option<Inputs>) -> Option<Vec<Fingerprint>> {
        let runs = &mut *self.0.lock();
        let Some(mut inputs) = inputs else {
            runs.has_unobserved_run = true;
            return None;
        };
        let (common, keys) = runs.common.get_or_insert_with(|| (inputs.clone(), Vec::new()));
        let count_before = common.files.len();
        common.files.retain(|key, input| {
            inputs.files.get(key).is_some_and(|other| other.state == input.state)
        });
        if keys.is_empty() || common.files.len() < count_before {
            let mut system = common.clone();
            let mut project = common.clone();
            system.files.retain(|(path, _), _| Path::new(path).is_absolute());
            project.files.retain(|(path, _), _| Path::new(path).is_relative());
            *keys = vec![system.store(cache), project.store(cache)];
            runs.all.extend(common);
        }
        let mut keys = keys.clone();
        inputs.files.retain(|key, _| !common.files.contains_key(key));
        if !inputs.files.is_empty() {
            keys.push(inputs.store(cache));
            runs.all.extend(&inputs);
        }
        Some(keys)
    }

    /// Adds the inputs of a run whose result is reused.
    pub fn add_reused(&self, inputs: &Inputs) {
        self.0.lock().all.extend(inputs);
    }

    /// Everything that any run has used. `None` if one of them was not observed in full.
    pub fn all(&self) -> Option<Inputs> {
        let runs = self.0.lock();
        if runs.has_unobserved_run { None } else { Some(runs.all.clone()) }
    }
}
