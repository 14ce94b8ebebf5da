//! Predicts whether a program's request for memory will fail under a `ulimit`.

use libc::c_long;

use super::caller::Caller;
use crate::exec::ulimits::MemoryUlimit;

pub const CALLS: &[c_long] = &[libc::SYS_mmap, libc::SYS_mremap];

/// Whether this call of `mmap` or `mremap` asks for more than the limit leaves.
pub fn exceeds(caller: &Caller, limit: MemoryUlimit) -> bool {
    let growth = if caller.number == Some(libc::SYS_mremap) {
        let [_, old_length, new_length, ..] = caller.arguments;
        new_length.saturating_sub(old_length)
    } else {
        let [_, length, protection, flags, ..] = caller.arguments;
        let is_writable = protection & libc::PROT_WRITE as u64 != 0;
        let is_new_range = flags & libc::MAP_FIXED as u64 == 0;
        let is_counted = if limit.is_on_data { is_writable } else { is_new_range };
        if is_counted { length } else { 0 }
    };
    mapped_bytes(caller.thread, limit.is_on_data).saturating_add(growth) > limit.bytes
}

/// The bytes that a thread's process has mapped: all of them, or only its data and stack.
fn mapped_bytes(thread: u32, only_data: bool) -> u64 {
    let sizes = std::fs::read_to_string(format!("/proc/{thread}/statm")).unwrap_or_default();
    let pages = sizes.split(' ').nth(if only_data { 5 } else { 0 });
    pages.and_then(|pages| pages.parse().ok()).unwrap_or(0) * rustix::param::page_size() as u64
}
