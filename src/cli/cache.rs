//! `ojrun cache`.

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

use super::status::Status;
use crate::cache::gc::{CacheLock, LIMIT_VARIABLE, limit};
use crate::fs::shown;
use crate::report::Console;
use crate::units::show_size;

#[derive(Args, Debug)]
pub struct CacheArgs {
    #[arg(value_enum, default_value = "size")]
    action: Action,
}

#[derive(Clone, Debug, ValueEnum)]
enum Action {
    /// Show where it is, and how large
    Size,
    /// Remove all builds, generated cases, unpacked archives and journals
    Clear,
}

pub fn cache(args: CacheArgs) -> Result<Status> {
    let lock =
        CacheLock::take().context("there is no cache that can be written; set XDG_CACHE_HOME")?;
    let (size, root) = (show_size(lock.size()), shown(lock.root()));
    Console::default().print(&match args.action {
        Action::Size => format!(
            "{root} holds {size} of at most {}, which {LIMIT_VARIABLE} sets\n",
            show_size(limit()?)
        ),
        Action::Clear => lock.clear().map(|()| format!("removed {size} from {root}\n"))?,
    });
    Ok(Status::Success)
}
