//! Lets a program signal, limit and schedule its own processes, and no others.

use libc::*;
use rustix::io::Errno;

use super::refusal::Refusal;
use crate::exec::linux::notifications::Reply;
use crate::exec::linux::seccomp::{Action, Argument, SeccompFilter};
use crate::exec::linux::tree;

/// The calls whose first argument is a process or a thread.
const SIGNAL_CALLS: [c_long; 4] =
    [SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];
const SCHEDULING_CALLS: [c_long; 4] =
    [SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setattr, SYS_sched_setparam];
const IOPRIO_WHO_PROCESS: i32 = 1;

pub fn add_limit_rules(filter: &mut SeccompFilter) {
    ask_unless_for_itself(filter, SYS_prlimit64);
}

pub fn add_scheduling_rules(filter: &mut SeccompFilter) {
    for call in SCHEDULING_CALLS {
        ask_unless_for_itself(filter, call);
    }
    filter.on(&[SYS_setpriority, SYS_ioprio_set], Action::Ask);
}

pub fn add_signal_rules(filter: &mut SeccompFilter) {
    ask_unless_for_itself(filter, SYS_kill);
    filter.on(&SIGNAL_CALLS, Action::Ask);
    // A file's owner gets a signal when the file is ready.
    filter.on_argument(SYS_fcntl, Argument::equals(1, F_SETOWN as u32), Action::Ask);
}

fn ask_unless_for_itself(filter: &mut SeccompFilter, call: c_long) {
    filter.on_argument(call, Argument::equals(0, 0), Action::Allow);
    filter.on(&[call], Action::Ask);
}

/// Lets a call go on unless it is aimed at somebody else's process.
#[allow(non_upper_case_globals)]
pub fn check_target(number: c_long, arguments: [u64; 6]) -> Result<Reply, Refusal> {
    let [first, second, third, ..] = arguments.map(|argument| argument as i32);
    let target = match number {
        SYS_kill | SYS_prlimit64 => first,
        SYS_fcntl => third,
        SYS_setpriority if first == PRIO_PROCESS as i32 => second,
        SYS_ioprio_set if first == IOPRIO_WHO_PROCESS => second,
        SYS_setpriority | SYS_ioprio_set => return Err(Refusal::NotOwn),
        _ if SIGNAL_CALLS.contains(&number) || SCHEDULING_CALLS.contains(&number) => first,
        _ => return Ok(Reply::Continue),
    };
    // As for `kill`, 0 is the caller, -1 is everybody, and any other negative number is a group.
    let is_own = match target {
        0 => Some(true),
        -1 => Some(false),
        ..-1 => tree::is_descendant_group(target.unsigned_abs().into()).then_some(true),
        1.. => tree::is_descendant(target as u64),
    };
    match is_own {
        Some(true) => Ok(Reply::Continue),
        Some(false) => Err(Refusal::NotOwn),
        None => Err(Errno::SRCH.into()),
    }
}
