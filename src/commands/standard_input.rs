//! Reads what the user types or pipes in.

use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result, bail, ensure};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use crate::limits;
use crate::report::Console;
use crate::units::show_size;

/// How long a read waits before it asks again whether the run was interrupted.
const WAIT: Timespec = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };

pub fn is_typed() -> bool {
    io::stdin().is_terminal()
}

/// Copies standard input to its end, or until `is_cancelled`. A terminal is shown the prompt first,
/// and its last line gets a line end.
pub fn copy(prompt: &str, sink: &mut impl Write, is_cancelled: impl Fn() -> bool) -> Result<()> {
    let stdin = io::stdin();
    let console = Console::default();
    if is_typed() {
        console.print_to_stderr(&format!("{prompt}\n"));
    }
    let mut buffer = vec![0; 1 << 16];
    let mut total = 0;
    let mut is_in_line = false;
    while !is_cancelled() {
        if let Ok(0) | Err(Errno::INTR) =
            poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&WAIT))
        {
            continue;
        }
        let count = match rustix::io::read(&stdin, &mut buffer) {
            Ok(0) => break,
            Ok(count) => count,
            Err(Errno::INTR | Errno::AGAIN) => continue,
            Err(error) => bail!("cannot read standard input: {error}"),
        };
        total += count as u64;
        ensure!(
            total <= limits::STANDARD_INPUT_BYTES,
            "standard input is larger than the limit of {}",
            show_size(limits::STANDARD_INPUT_BYTES)
        );
        sink.write_all(&buffer[..count]).context("cannot save standard input")?;
        is_in_line = buffer[count - 1] != b'\n';
    }
    if is_typed() && is_in_line {
        console.print_to_stderr("\n");
        sink.write_all(b"\n").context("cannot save standard input")?;
    }
    Ok(())
}
