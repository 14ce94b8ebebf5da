//! Starts a program so that it need not flush its standard output.

use std::path::Path;

use anyhow::{Context, Result};

use crate::build::find_program;
use crate::exec::Launch;

/// Turns off the buffers of the C library and of Python, as DMOJ does. Java's `System.out` has none.
pub fn unbuffer(launch: &mut Launch) -> Result<()> {
    let find = |name| find_program(name, Path::new("/"));
    let stdbuf = find("stdbuf")
        .or_else(|| find("gstdbuf"))
        .context("install stdbuf from coreutils, which this problem needs for unbuffered output")?;
    launch.access.allow_reading(&stdbuf);
    launch.words.splice(..0, [stdbuf.into(), "-o0".into()]);
    launch.env.retain(|(name, _)| name != "PYTHONUNBUFFERED");
    launch.env.push(("PYTHONUNBUFFERED".into(), "1".into()));
    // stdbuf preloads a library, and a debug build would refuse to start after that.
    for (name, value) in &mut launch.env {
        if name == "ASAN_OPTIONS" {
            value.push(":verify_asan_link_order=0");
        }
    }
    Ok(())
}
