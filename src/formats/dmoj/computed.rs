//! The keys whose values DMOJ computes.

use anyhow::Result;

use crate::formats::shared::listed::refuse_keys;
use crate::formats::shared::yaml::Map;

/// Refuses keys such as `points+`, whose value is Python code.
pub fn refuse_computed_keys<T>(map: &Map<T>) -> Result<()> {
    match map.keys.iter().find(|key| key.name.ends_with('+')) {
        Some(key) => refuse_keys(map, &[&key.name]),
        None => Ok(()),
    }
}
