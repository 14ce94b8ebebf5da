//! `ojrun cache`, and the lock that other commands hold on the cache.

use anyhow::{Context, Result};

use crate::analysis::Status;
use crate::cache::gc::{self, CacheLock, LIMIT_VARIABLE};
use crate::fs::shown;
use crate::report::Console;
use crate::units::show_size;

pub fn size() -> Result<Status> {
    let lock = lock()?;
    Console::default().print(&format!(
        "{} uses {} of at most {}; {LIMIT_VARIABLE} sets the limit\n",
        shown(lock.root()),
        show_size(lock.size()),
        show_size(gc::limit()?)
    ));
    Ok(Status::Success)
}

pub fn clear() -> Result<Status> {
    let lock = lock()?;
    let text = format!("removed {} from {}\n", show_size(lock.size()), shown(lock.root()));
    lock.clear()?;
    Console::default().print(&text);
    Ok(Status::Success)
}

/// Runs a command that uses the cache. Nothing is removed from the cache meanwhile, and afterwards
/// it is trimmed to its size limit.
pub fn using_cache(command: impl FnOnce() -> Result<Status>) -> Result<Status> {
    let limit = gc::limit()?;
    let lock = CacheLock::take();
    let status = command();
    if let Some(lock) = lock {
        lock.trim(limit);
    }
    status
}

fn lock() -> Result<CacheLock> {
    CacheLock::take().context("there is no cache that can be written; set XDG_CACHE_HOME")
}
