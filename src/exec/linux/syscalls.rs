//! The system calls that get around Landlock and that the sandbox refuses outright.
//!
//! Those that depend on whose file or process is meant go to the broker instead.

use libc::*;

use super::broker::metadata_calls;
use super::kernel::LandlockVersion;
use super::seccomp::Action::{Allow, Kill, Missing, Refuse};
use super::seccomp::{Argument, SeccompFilter};
use crate::exec::launch::{Confinement, Role};
use crate::model::Sandbox;

// These are too new for `libc` on some architectures. The numbers are the same on all.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const FILE_SETATTR: c_long = 469;
const FS_IOC_FSSETXATTR: u32 = 0x401c_5820;
const F_SETOWN_EX: u32 = 15;
const FIOSETOWN: u32 = 0x8901;
const SIOCSPGRP: u32 = 0x8902;

/// The calls that open a file, each with the index of its flags.
const OPEN_CALLS: &[(c_long, usize)] = &[
    (SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, 1),
];

pub fn filter(
    confinement: &Confinement,
    landlock: LandlockVersion,
    has_broker: bool,
) -> SeccompFilter {
    let is_strict = confinement.sandbox == Sandbox::Strict;
    let mut filter = SeccompFilter::new(if is_strict { Kill } else { Allow });
    // Programs fall back on the older calls, which the broker knows.
    filter.on(&[FCHMODAT2, SETXATTRAT, REMOVEXATTRAT, FILE_SETATTR], Missing);
    for request in [FS_IOC_SETFLAGS as u32, FS_IOC_FSSETXATTR] {
        filter.on_argument(SYS_ioctl, Argument::equals(1, request), Refuse);
    }
    // io_uring's operations are not system calls, so no filter would see them.
    filter.on(&[SYS_io_uring_setup], Refuse);
    if !landlock.covers_truncation() {
        refuse_truncating_opens(&mut filter);
    }
    if !has_broker {
        refuse_brokered_calls(&mut filter, confinement.role, landlock);
    } else if !landlock.covers_signals() {
        refuse_indirect_signals(&mut filter);
    }
    if is_strict {
        isolate(&mut filter);
    }
    filter
}

/// Refuses `O_TRUNC` without writing, which Landlock would take for mere reading.
fn refuse_truncating_opens(filter: &mut SeccompFilter) {
    for &(call, index) in OPEN_CALLS {
        for access in [O_RDONLY, O_ACCMODE] {
            let mask = (O_TRUNC | O_ACCMODE) as u32;
            filter.on_argument(
                call,
                Argument { index, mask, value: (O_TRUNC | access) as u32 },
                Refuse,
            );
        }
    }
    // Its flags are in memory, where a filter cannot see them.
    filter.on(&[SYS_openat2], Missing);
}

/// Without a broker, these are refused even for a program's own files and processes.
fn refuse_brokered_calls(filter: &mut SeccompFilter, role: Role, landlock: LandlockVersion) {
    // Linkers make their output executable, and Cargo runs what they link.
    if role != Role::Compiler {
        filter.on(&metadata_calls(), Refuse);
    }
    if !landlock.covers_truncation() {
        filter.on(&[SYS_truncate], Refuse);
    }
    filter.on_argument(SYS_prlimit64, Argument::equals(0, 0), Allow);
    filter.on(&[SYS_prlimit64], Refuse);
}

/// Refuses the ways to send a signal whose target the broker could not check.
fn refuse_indirect_signals(filter: &mut SeccompFilter) {
    filter.on(&[SYS_pidfd_send_signal], Missing);
    filter.on_argument(SYS_fcntl, Argument::equals(1, F_SETOWN_EX), Refuse);
    for request in [FIOSETOWN, SIOCSPGRP] {
        filter.on_argument(SYS_ioctl, Argument::equals(1, request), Refuse);
    }
    // A program may signal its own group, so it must not join the spawner's.
    filter.on_argument(SYS_setpgid, Argument::equals(1, std::process::id()), Refuse);
}

/// Keeps a program away from the network and from other processes.
fn isolate(filter: &mut SeccompFilter) {
    // Only Unix sockets that must connect first. A datagram socket could send to any address.
    let is_unix = Argument::equals(0, AF_UNIX as u32);
    for call in [SYS_socket, SYS_socketpair] {
        for kind in [SOCK_STREAM, SOCK_SEQPACKET] {
            let is_kind = Argument { index: 1, mask: 0xf, value: kind as u32 };
            filter.on_arguments(call, &[is_unix, is_kind], Allow);
        }
        filter.on(&[call], Refuse);
    }

    // Gaining rights in a new namespace.
    filter.on(&[SYS_unshare, SYS_setns], Refuse);
    filter.on_argument(SYS_clone, Argument::has_flag(0, CLONE_NEWUSER as u32), Refuse);
    // Its flags are in memory, where a filter cannot see them.
    filter.on(&[SYS_clone3], Missing);

    // Storage that is shared with other processes. The broker refuses to make any.
    filter.on(&[SYS_shmat, SYS_shmctl, SYS_msgsnd, SYS_msgrcv, SYS_msgctl], Refuse);
    filter.on(&[SYS_semop, SYS_semtimedop, SYS_semctl, SYS_mq_unlink], Refuse);
    filter.on(&[SYS_add_key, SYS_request_key, SYS_keyctl], Refuse);

    // Kernel interfaces that no solver needs.
    filter.on(&[SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_syslog], Refuse);
}
