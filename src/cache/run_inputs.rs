//! The inputs of all the runs of one program.

use parking_lot::{Mutex, MutexGuard};
use std::path::Path;

use super::{Cache, Fingerprint, Inputs};

#[derive(Default)]
pub struct RunInputs(Mutex<Runs>);

#[derive(Default)]
struct Runs {
    all: Inputs,
    has_unobserved_run: bool,
    /// What every run so far has used, and the stored sets that make it up.
    common: Option<(Inputs, Vec<Fingerprint>)>,
}

impl RunInputs {
    /// Adds one run's inputs, stores them, and returns the keys of the stored sets.
    ///
    /// Most runs of a program use the same files, and most programs the same files of the system.
    /// Each of those is a set of its own, so that it is stored once.
    pub fn add(&self, cache: &Cache, inputs: Option<Inputs>) -> Option<Vec<Fingerprint>> {
        let runs = &mut *self.runs();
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
            let (mut system, mut project) = (common.clone(), common.clone());
            system.files.retain(|(path, _), _| Path::new(path).is_absolute());
            project.files.retain(|(path, _), _| Path::new(path).is_relative());
            *keys = vec![cache.store_inputs(&system), cache.store_inputs(&project)];
            runs.all.extend(common);
        }
        let mut keys = keys.clone();
        inputs.files.retain(|key, _| !common.files.contains_key(key));
        if !inputs.files.is_empty() {
            keys.push(cache.store_inputs(&inputs));
            runs.all.extend(&inputs);
        }
        Some(keys)
    }

    /// Adds the inputs of a run whose result is reused.
    pub fn add_reused(&self, inputs: &Inputs) {
        self.runs().all.extend(inputs);
    }

    /// Everything that any run has used. `None` if one of them was not observed in full.
    pub fn all(&self) -> Option<Inputs> {
        let runs = self.runs();
        (!runs.has_unobserved_run).then(|| runs.all.clone())
    }

    fn runs(&self) -> MutexGuard<'_, Runs> {
        self.0.lock()
    }
}
