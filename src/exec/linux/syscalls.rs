//! The system calls that get around Landlock, and what each sandbox level does with them.

use libc::c_long;

use super::seccomp::{Action, Argument, Filter};
use crate::exec::launch::{Confinement, Role};
use crate::model::Sandbox;

/// Too new for `libc` on some architectures; the numbers are the same on all.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const FILE_SETATTR: c_long = 469;
const FS_IOC_FSSETXATTR: u32 = 0x401c_5820;

pub fn filter(&Confinement { sandbox, role, .. }: &Confinement) -> Filter {
    let is_strict = sandbox == Sandbox::Strict;
    let mut filter = Filter::new(if is_strict { Action::Kill } else { Action::Allow });
    // Linkers make their output executable, and Cargo runs what they link.
    if is_strict || role != Role::Compiler {
        protect_metadata(&mut filter);
    }
    // Another process's limits, the spawner's above all, are not a program's business.
    filter.on_argument(libc::SYS_prlimit64, equals(0, 0), Action::Allow);
    filter.on(&[libc::SYS_prlimit64], Action::Refuse);
    // Its operations are no system calls, so no filter would see them.
    filter.on(&[libc::SYS_io_uring_setup], Action::Refuse);
    if is_strict {
        isolate(&mut filter);
    }
    filter
}

/// Landlock guards contents, but not modes, owners, times or attributes. A filter cannot tell whose
/// file is meant, so what `touch` and copying do to a program's own files is ignored, not refused.
fn protect_metadata(filter: &mut Filter) {
    filter.on(&[libc::SYS_fchmod, libc::SYS_fchown, libc::SYS_utimensat], Action::Ignore);
    filter.on(&[libc::SYS_fchmodat, FCHMODAT2, libc::SYS_fchownat, FILE_SETATTR], Action::Refuse);
    filter.on(
        &[libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr, SETXATTRAT],
        Action::Refuse,
    );
    filter.on(
        &[libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr, REMOVEXATTRAT],
        Action::Refuse,
    );
    #[cfg(target_arch = "x86_64")]
    {
        filter.on(&[libc::SYS_utime, libc::SYS_utimes, libc::SYS_futimesat], Action::Ignore);
        filter.on(&[libc::SYS_chmod, libc::SYS_chown, libc::SYS_lchown], Action::Refuse);
    }
    for request in [libc::FS_IOC_SETFLAGS as u32, FS_IOC_FSSETXATTR] {
        filter.on_argument(libc::SYS_ioctl, equals(1, request), Action::Refuse);
    }
}

fn isolate(filter: &mut Filter) {
    // Runtimes use connected pairs as pipes. A datagram pair could still send to any address.
    for kind in [libc::SOCK_STREAM, libc::SOCK_SEQPACKET] {
        let is_kind = Argument { index: 1, mask: 0xf, value: kind as u32 };
        filter.on_argument(libc::SYS_socketpair, is_kind, Action::Allow);
    }
    filter.on(
        &[libc::SYS_socket, libc::SYS_socketpair, libc::SYS_connect, libc::SYS_bind],
        Action::Refuse,
    );

    // These could slow down other processes. Mono calls them on its own threads, and complains on
    // standard output if they fail.
    for call in [libc::SYS_sched_setaffinity, libc::SYS_sched_setscheduler, libc::SYS_sched_setattr]
    {
        filter.on_argument(call, equals(0, 0), Action::Allow);
        filter.on(&[call], Action::Ignore);
    }
    filter.on(
        &[libc::SYS_setpriority, libc::SYS_ioprio_set, libc::SYS_sched_setparam],
        Action::Ignore,
    );

    // Gaining rights in a new namespace.
    filter.on(&[libc::SYS_unshare, libc::SYS_setns], Action::Refuse);

    // Storage that is shared with other processes, outlives the run, or is nobody's resident memory.
    filter.on(
        &[libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl, libc::SYS_memfd_create],
        Action::Refuse,
    );
    filter.on(
        &[libc::SYS_msgget, libc::SYS_msgsnd, libc::SYS_msgrcv, libc::SYS_msgctl],
        Action::Refuse,
    );
    filter.on(
        &[libc::SYS_semget, libc::SYS_semop, libc::SYS_semtimedop, libc::SYS_semctl],
        Action::Refuse,
    );
    filter.on(&[libc::SYS_mq_open, libc::SYS_mq_unlink], Action::Refuse);
    filter.on(&[libc::SYS_add_key, libc::SYS_request_key, libc::SYS_keyctl], Action::Refuse);

    // Windows into the kernel that no solver needs.
    filter.on(
        &[libc::SYS_bpf, libc::SYS_perf_event_open, libc::SYS_userfaultfd, libc::SYS_syslog],
        Action::Refuse,
    );
}

fn equals(index: usize, value: u32) -> Argument {
    Argument { index, mask: u32::MAX, value }
}
