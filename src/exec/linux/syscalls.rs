//! The system calls that get around Landlock, and what each sandbox level does with them.

use libc::*;

use super::seccomp::Action::{Allow, Ignore, Kill, Refuse};
use super::seccomp::{Argument, SeccompFilter};
use crate::exec::launch::{Confinement, Role};
use crate::model::Sandbox;

// These are too new for `libc` on some architectures. The numbers are the same on all.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const FILE_SETATTR: c_long = 469;
const FS_IOC_FSSETXATTR: u32 = 0x401c_5820;

pub fn filter(&Confinement { sandbox, role, .. }: &Confinement) -> SeccompFilter {
    let is_strict = sandbox == Sandbox::Strict;
    let mut filter = SeccompFilter::new(if is_strict { Kill } else { Allow });
    // Linkers make their output executable, and Cargo runs what they link.
    if is_strict || role != Role::Compiler {
        protect_metadata(&mut filter);
    }
    // A program must not change another process's limits, least of all the spawner's.
    filter.on_argument(SYS_prlimit64, Argument::equals(0, 0), Allow);
    filter.on(&[SYS_prlimit64], Refuse);
    // io_uring's operations are not system calls, so no filter would see them.
    filter.on(&[SYS_io_uring_setup], Refuse);
    if is_strict {
        isolate(&mut filter);
    }
    filter
}

/// Protects modes, owners, times and attributes, which Landlock does not. A filter cannot see whose
/// file is meant, so the calls that `touch` and copying make are ignored rather than refused.
fn protect_metadata(filter: &mut SeccompFilter) {
    filter.on(&[SYS_fchmod, SYS_fchown, SYS_utimensat], Ignore);
    filter.on(&[SYS_fchmodat, FCHMODAT2, SYS_fchownat, FILE_SETATTR], Refuse);
    filter.on(&[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SETXATTRAT], Refuse);
    filter.on(&[SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr, REMOVEXATTRAT], Refuse);
    #[cfg(target_arch = "x86_64")]
    {
        filter.on(&[SYS_utime, SYS_utimes, SYS_futimesat], Ignore);
        filter.on(&[SYS_chmod, SYS_chown, SYS_lchown], Refuse);
    }
    for request in [FS_IOC_SETFLAGS as u32, FS_IOC_FSSETXATTR] {
        filter.on_argument(SYS_ioctl, Argument::equals(1, request), Refuse);
    }
}

/// Keeps a program away from the network and from other processes.
fn isolate(filter: &mut SeccompFilter) {
    // Runtimes use connected pairs as pipes. A datagram pair could still send to any address.
    for kind in [SOCK_STREAM, SOCK_SEQPACKET] {
        let is_kind = Argument { index: 1, mask: 0xf, value: kind as u32 };
        filter.on_argument(SYS_socketpair, is_kind, Allow);
    }
    filter.on(&[SYS_socket, SYS_socketpair, SYS_connect, SYS_bind], Refuse);

    // These could slow down other processes. Mono calls them on its own threads, and complains on
    // standard output if they fail.
    for call in [SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setattr] {
        filter.on_argument(call, Argument::equals(0, 0), Allow);
        filter.on(&[call], Ignore);
    }
    filter.on(&[SYS_setpriority, SYS_ioprio_set, SYS_sched_setparam], Ignore);

    // Gaining rights in a new namespace.
    filter.on(&[SYS_unshare, SYS_setns], Refuse);

    // Storage that is shared with other processes, outlives the run, or is nobody's resident memory.
    filter.on(&[SYS_shmget, SYS_shmat, SYS_shmctl, SYS_memfd_create], Refuse);
    filter.on(&[SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl], Refuse);
    filter.on(&[SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl], Refuse);
    filter.on(&[SYS_mq_open, SYS_mq_unlink], Refuse);
    filter.on(&[SYS_add_key, SYS_request_key, SYS_keyctl], Refuse);

    // Kernel interfaces that no solver needs.
    filter.on(&[SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_syslog], Refuse);
}
