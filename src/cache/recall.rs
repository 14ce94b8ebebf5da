//! Cached values that are valid while their inputs are unchanged.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::fingerprint::Fingerprint;
use super::inputs::Inputs;
use super::store::Cache;

/// Stores a value, unless its inputs are unknown.
pub fn remember(cache: &Cache, key: Fingerprint, value: &impl Serialize, inputs: Option<Inputs>) {
    if let Some(inputs) = inputs {
        cache.facts.put(key, &(value, inputs));
    }
}

/// The value that `remember` stored, if its inputs are unchanged.
pub fn recall<T: DeserializeOwned>(cache: &Cache, key: Fingerprint) -> Option<T> {
    let (value, inputs): (T, Inputs) = cache.facts.get(key)?;
    inputs.are_current(cache).then_some(value)
}
