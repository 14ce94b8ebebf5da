//! Turns a list of rules into a seccomp filter.
//!
//! Written here because the filter crates that need no C library offer one action to a filter, no
//! notifications, and no guard against x86-64's second numbering of system calls.

use std::io;
use std::mem::offset_of;
use std::os::fd::RawFd;

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long,
    c_ulong, seccomp_data, sock_filter,
};

use super::errno::checked;

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;
const FIRST_X32_CALL: u32 = 0x4000_0000;

#[derive(Clone, Copy)]
pub enum Action {
    Allow,
    Refuse,
    /// Fails as on a kernel that is too old to have the call.
    Missing,
    /// Waits for the listener's reply.
    Ask,
    Kill,
}

/// A condition on a call: the low 32 bits of argument `index`, under `mask`, equal `value`.
#[derive(Clone, Copy)]
pub struct Argument {
    pub index: usize,
    pub mask: u32,
    pub value: u32,
}

impl Argument {
    pub fn equals(index: usize, value: u32) -> Self {
        Self { index, mask: u32::MAX, value }
    }

    pub fn has_flag(index: usize, flag: u32) -> Self {
        Self { index, mask: flag, value: flag }
    }
}

/// A list of rules, of which the first that matches decides. A call that matches none is allowed.
pub struct SeccompFilter(Vec<sock_filter>);

impl SeccompFilter {
    /// An empty filter. `foreign` applies to other architectures, whose calls have other numbers.
    pub fn new(foreign: Action) -> Self {
        Self(vec![
            load(offset_of!(seccomp_data, arch)),
            jump(BPF_JEQ, ARCHITECTURE, 0, 2),
            load(offset_of!(seccomp_data, nr)),
            jump(BPF_JGE, FIRST_X32_CALL, 0, 1),
            decide(foreign),
            decide(Action::Allow),
        ])
    }

    pub fn on(&mut self, calls: &[c_long], action: Action) {
        for &call in calls {
            self.insert([jump(BPF_JEQ, call as u32, 0, 1), decide(action)]);
        }
    }

    pub fn on_argument(&mut self, call: c_long, argument: Argument, action: Action) {
        self.on_arguments(call, &[argument], action);
    }

    /// Adds a rule for a call that meets all these conditions.
    pub fn on_arguments(&mut self, call: c_long, arguments: &[Argument], action: Action) {
        // Each condition takes three instructions. Then come the decision, and a last one that
        // loads the call's number again for the next rule.
        let mut remaining = 3 * arguments.len() as u8;
        self.insert([jump(BPF_JEQ, call as u32, 0, remaining + 2)]);
        for argument in arguments {
            remaining -= 3;
            self.insert([
                load(offset_of!(seccomp_data, args) + argument.index * size_of::<u64>()),
                statement(BPF_ALU | BPF_AND | BPF_K, argument.mask),
                jump(BPF_JEQ, argument.value, 0, remaining + 1),
            ]);
        }
        self.insert([decide(action), load(offset_of!(seccomp_data, nr))]);
    }

    fn insert(&mut self, instructions: impl IntoIterator<Item = sock_filter>) {
        let before_last = self.0.len() - 1;
        self.0.splice(before_last..before_last, instructions);
    }

    /// Applies it to this thread and future children. Returns a listener if `flags` ask for one.
    pub fn install(&self, flags: c_ulong) -> io::Result<RawFd> {
        let program =
            libc::sock_fprog { len: self.0.len() as u16, filter: self.0.as_ptr().cast_mut() };
        // Older kernels would otherwise turn on mitigations that slow solvers down.
        let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // SAFETY: the kernel only reads `program` and its instructions, which outlive the call.
        let result = unsafe {
            libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program)
        };
        Ok(checked(result)? as RawFd)
    }
}

/// Whether a call has the numbering of this architecture.
pub fn is_native(call: &seccomp_data) -> bool {
    call.arch == ARCHITECTURE && (call.nr as u32) < FIRST_X32_CALL
}

pub fn is_available() -> bool {
    let action = libc::SECCOMP_RET_ERRNO;
    // SAFETY: the kernel only reads `action`, which outlives the call.
    unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_GET_ACTION_AVAIL, 0, &action) == 0 }
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn load(offset: usize) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset as u32)
}

fn jump(test: u32, value: u32, skip_if_true: u8, skip_if_false: u8) -> sock_filter {
    sock_filter { jt: skip_if_true, jf: skip_if_false, ..statement(BPF_JMP | test | BPF_K, value) }
}

fn decide(action: Action) -> sock_filter {
    let result = match action {
        Action::Allow => libc::SECCOMP_RET_ALLOW,
        Action::Refuse => libc::SECCOMP_RET_ERRNO | libc::EPERM as u32,
        Action::Missing => libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32,
        Action::Ask => libc::SECCOMP_RET_USER_NOTIF,
        Action::Kill => libc::SECCOMP_RET_KILL_PROCESS,
    };
    statement(BPF_RET | BPF_K, result)
}
