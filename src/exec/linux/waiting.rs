//! What a program in an interaction is waiting for, as `/proc` shows it.

use std::fs;
use std::os::unix::fs::{FileTypeExt, MetadataExt};

use libc::c_long;
use rustix::process::Pid;

use super::tree;
use crate::exec::platform::{Activity, Pipes};

/// What one sleeping thread waits for.
#[derive(PartialEq)]
enum Wait {
    /// A pipe to or from the other program.
    Peer { is_writing: bool },
    /// Any of several files, with no time limit, as event loops do.
    Event,
    /// The end of a `sleep`.
    Clock,
    /// Anything else.
    Other,
}

pub fn activity(spawner: Pid, pipes: Pipes) -> Activity {
    let threads = tree::threads_from(tree::children(&format!("/proc/{spawner}/task/{spawner}")));
    if threads.is_empty() || threads.iter().any(|thread| tree::is_busy(thread)) {
        return Activity::Busy;
    }
    let waits: Option<Vec<Wait>> = threads.iter().map(|thread| wait_of(thread, pipes)).collect();
    let Some(waits) = waits else { return Activity::Unknown };
    let waiting_thread = match waits.iter().position(|wait| matches!(wait, Wait::Peer { .. })) {
        _ if waits.contains(&Wait::Clock) => return Activity::Idle,
        Some(thread) => thread,
        // Runtimes keep event loops in other threads too, so only the first thread's counts.
        None if waits[0] == Wait::Event => 0,
        None => return Activity::Idle,
    };
    let is_writing = waits[waiting_thread] == Wait::Peer { is_writing: true };
    Activity::Waiting { is_writing, wakeups: wakeups(&threads[waiting_thread]) }
}

/// Whether none of this process's descendants has the pipe open.
pub fn has_closed(pipe: u64) -> bool {
    let threads = tree::threads_from(tree::own_children());
    let is_the_pipe = |entry: fs::DirEntry| is_pipe(&entry.path().to_string_lossy(), pipe);
    let has_it_open = |thread: &String| {
        fs::read_dir(format!("{thread}/fd")).is_ok_and(|files| files.flatten().any(is_the_pipe))
    };
    !threads.iter().any(|thread| is_pipe(&format!("{thread}/fd/1"), pipe) || has_it_open(thread))
}

/// What a thread waits for. `None` if the system does not say, or the thread has woken.
fn wait_of(thread: &str, pipes: Pipes) -> Option<Wait> {
    let line = fs::read_to_string(format!("{thread}/syscall")).ok()?;
    let mut words = line.split_whitespace();
    let call: c_long = words.next()?.parse().ok()?;
    let number = |word: &str| u64::from_str_radix(word.trim_start_matches("0x"), 16).ok();
    let arguments: Vec<u64> = words.map_while(number).collect();
    let argument = |index: usize| arguments.get(index).copied().unwrap_or(0);
    let is_on = |pipes: [u64; 2]| {
        pipes.iter().any(|&pipe| is_pipe(&format!("{thread}/fd/{}", argument(0)), pipe))
    };
    let event = |has_no_limit: bool| if has_no_limit { Wait::Event } else { Wait::Other };
    Some(match call {
        libc::SYS_read | libc::SYS_readv if is_on(pipes.inputs) => Wait::Peer { is_writing: false },
        libc::SYS_write | libc::SYS_writev if is_on(pipes.outputs) => {
            Wait::Peer { is_writing: true }
        }
        libc::SYS_nanosleep | libc::SYS_clock_nanosleep => Wait::Clock,
        libc::SYS_epoll_pwait => event((argument(3) as i32) < 0),
        libc::SYS_ppoll => event(argument(2) == 0),
        libc::SYS_pselect6 => event(argument(4) == 0),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => event((argument(3) as i32) < 0),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll => event((argument(2) as i32) < 0),
        _ => Wait::Other,
    })
}

fn is_pipe(descriptor: &str, inode: u64) -> bool {
    fs::metadata(descriptor).is_ok_and(|file| file.ino() == inode && file.file_type().is_fifo())
}

fn wakeups(thread: &str) -> u64 {
    let status = fs::read_to_string(format!("{thread}/status")).unwrap_or_default();
    let count = status.lines().find_map(|line| line.strip_prefix("voluntary_ctxt_switches:"));
    count.and_then(|count| count.trim().parse().ok()).unwrap_or(0)
}
