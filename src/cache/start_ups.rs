//! The inputs of warm servers' start-ups. Many runs share one, so each is recorded only once.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::file_state::Files;
use crate::exec::Observation;

/// The start-ups that are still in use.
#[derive(Default)]
pub struct StartUps(Mutex<Vec<StartUp>>);

struct StartUp {
    observation: Weak<Observation>,
    /// `None` if they are not all known.
    files: Option<Arc<Files>>,
}

impl StartUps {
    pub fn get_or_record(
        &self,
        start_up: &Arc<Observation>,
        record: impl FnOnce() -> Option<Files>,
    ) -> Option<Arc<Files>> {
        let observation = Arc::downgrade(start_up);
        let is_this = |known: &&StartUp| known.observation.ptr_eq(&observation);
        if let Some(known) = self.0.lock().iter().find(is_this) {
            return known.files.clone();
        }
        let files = record().map(Arc::new);
        let mut all = self.0.lock();
        all.retain(|known| known.observation.strong_count() > 0);
        all.push(StartUp { observation, files: files.clone() });
        files
    }
}
