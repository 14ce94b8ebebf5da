//! Where and when a run is made, which each row of its report records.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use super::revision::Repository;
use crate::exec::host_name;
use crate::model::{Origin, RunId, TestResult};

/// The origin of a run that starts now. `root` is the top folder of its checkout, if it has one.
pub fn now(id: Option<&RunId>, root: Option<&Path>) -> Arc<Origin> {
    Arc::new(Origin {
        host: host_name(),
        job: id.map(RunId::to_string).unwrap_or_default(),
        commit: root.and_then(Repository::head_of).unwrap_or_default(),
        date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
    })
}

/// Gives a result this origin. A reused result keeps the host that timed it.
pub fn set(result: &mut TestResult, origin: &Arc<Origin>) {
    result.origin = Some(match result.origin.take() {
        Some(earlier) if !earlier.host.is_empty() && earlier.host != origin.host => {
            Arc::new(Origin { host: earlier.host.clone(), ..Origin::clone(origin) })
        }
        _ => origin.clone(),
    });
}
