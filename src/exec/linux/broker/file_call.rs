//! The system calls that name a file, reduced to a few operations.

use libc::*;

use crate::exec::linux::seccomp::{Action, Argument, SeccompFilter};

/// A number above that of every call that `FileCall::decode` knows.
const NUMBERS: c_long = 450;

/// How a call names a file.
#[derive(Clone, Copy)]
pub struct PathArgument {
    /// The descriptor that a relative path starts at.
    pub folder: i32,
    /// The address of the path. `None` if the descriptor itself is meant.
    pub address: Option<u64>,
    /// Whether an empty path means the descriptor itself.
    pub may_be_empty: bool,
    pub follows_link: bool,
}

/// A part of the caller's memory.
#[derive(Clone, Copy)]
pub struct Buffer {
    pub address: u64,
    pub length: u64,
}

#[derive(Clone, Copy)]
pub enum FileCall {
    Open {
        path: PathArgument,
        flags: i32,
        mode: u32,
    },
    Query(PathArgument, Query),
    /// `execve` or `chdir`, which only the program itself can do.
    Enter(PathArgument),
    Change(PathArgument, Change),
    Truncate {
        path: PathArgument,
        length: u64,
    },
    Create(PathArgument, NewEntry),
    Remove {
        path: PathArgument,
        flags: u32,
    },
    Link {
        from: PathArgument,
        to: PathArgument,
    },
    Rename {
        from: PathArgument,
        to: PathArgument,
        flags: u32,
    },
}

/// A question about a file. The fields that are not flags are addresses.
#[derive(Clone, Copy)]
pub enum Query {
    Stat { result: u64 },
    Statx { mask: u32, result: u64 },
    StatFs { result: u64 },
    Access { mode: u32 },
    ReadLink(Buffer),
    Attribute { name: u64, value: Buffer },
    AttributeNames(Buffer),
}

/// A change to a file's metadata, which Landlock does not cover.
#[derive(Clone, Copy)]
pub enum Change {
    Mode(u32),
    Owner {
        user: u32,
        group: u32,
    },
    /// Two times at `address`. Each has a fraction in units of this many nanoseconds, or none.
    Times {
        address: u64,
        fraction_unit: Option<i64>,
    },
    SetAttribute {
        name: u64,
        value: Buffer,
        flags: u32,
    },
    RemoveAttribute {
        name: u64,
    },
}

#[derive(Clone, Copy)]
pub enum NewEntry {
    Folder {
        mode: u32,
    },
    /// A symbolic link, with the address of its target.
    Link {
        target: u64,
    },
    /// A named pipe, a socket or a device.
    Node,
}

/// A path that is relative to a descriptor, with `AT_` flags.
fn at(folder: u64, address: u64, flags: u64) -> PathArgument {
    PathArgument {
        folder: folder as i32,
        address: Some(address),
        may_be_empty: flags as i32 & AT_EMPTY_PATH != 0,
        follows_link: flags as i32 & AT_SYMLINK_NOFOLLOW == 0,
    }
}

fn path(address: u64) -> PathArgument {
    at(AT_FDCWD as u64, address, 0)
}

/// A path whose last part is meant itself, even if it is a link.
fn link(address: u64) -> PathArgument {
    PathArgument { follows_link: false, ..path(address) }
}

fn descriptor(number: u64) -> PathArgument {
    PathArgument { address: None, ..at(number, 0, 0) }
}

impl FileCall {
    #[rustfmt::skip]
    #[allow(non_upper_case_globals)]
    pub fn decode(number: c_long, [a, b, c, d, e, _]: [u64; 6]) -> Option<Self> {
        let buffer = |address, length| Buffer { address, length };
        let open = |path, flags: u64, mode: u64| Self::Open { path, flags: flags as i32, mode: mode as u32 };
        let owner = |user: u64, group: u64| Change::Owner { user: user as u32, group: group as u32 };
        let times = |address, fraction_unit| Change::Times { address, fraction_unit };
        let at_or_descriptor = |flags| if b == 0 { descriptor(a) } else { at(a, b, flags) };
        let attribute = Query::Attribute { name: b, value: buffer(c, d) };
        let set_attribute = Change::SetAttribute { name: b, value: buffer(c, d), flags: e as u32 };
        let remove_attribute = Change::RemoveAttribute { name: b };
        Some(match number {
            SYS_openat => open(at(a, b, 0), c, d),
            SYS_newfstatat => Self::Query(at(a, b, d), Query::Stat { result: c }),
            SYS_statx => Self::Query(at(a, b, c), Query::Statx { mask: d as u32, result: e }),
            SYS_statfs => Self::Query(path(a), Query::StatFs { result: b }),
            SYS_faccessat => Self::Query(at(a, b, 0), Query::Access { mode: c as u32 }),
            SYS_faccessat2 => Self::Query(at(a, b, d), Query::Access { mode: c as u32 }),
            SYS_readlinkat => Self::Query(at(a, b, 0), Query::ReadLink(buffer(c, d))),
            SYS_getxattr => Self::Query(path(a), attribute),
            SYS_lgetxattr => Self::Query(link(a), attribute),
            SYS_listxattr => Self::Query(path(a), Query::AttributeNames(buffer(b, c))),
            SYS_llistxattr => Self::Query(link(a), Query::AttributeNames(buffer(b, c))),
            SYS_execve | SYS_chdir => Self::Enter(path(a)),
            SYS_execveat => Self::Enter(at(a, b, e)),
            SYS_fchmod => Self::Change(descriptor(a), Change::Mode(b as u32)),
            SYS_fchmodat => Self::Change(at(a, b, 0), Change::Mode(c as u32)),
            SYS_fchown => Self::Change(descriptor(a), owner(b, c)),
            SYS_fchownat => Self::Change(at(a, b, e), owner(c, d)),
            SYS_utimensat => Self::Change(at_or_descriptor(d), times(c, Some(1))),
            SYS_setxattr => Self::Change(path(a), set_attribute),
            SYS_lsetxattr => Self::Change(link(a), set_attribute),
            SYS_fsetxattr => Self::Change(descriptor(a), set_attribute),
            SYS_removexattr => Self::Change(path(a), remove_attribute),
            SYS_lremovexattr => Self::Change(link(a), remove_attribute),
            SYS_fremovexattr => Self::Change(descriptor(a), remove_attribute),
            SYS_truncate => Self::Truncate { path: path(a), length: b },
            SYS_mkdirat => Self::Create(at(a, b, 0), NewEntry::Folder { mode: c as u32 }),
            SYS_mknodat => Self::Create(at(a, b, 0), NewEntry::Node),
            SYS_symlinkat => Self::Create(at(b, c, 0), NewEntry::Link { target: a }),
            SYS_unlinkat => Self::Remove { path: at(a, b, 0), flags: c as u32 },
            SYS_linkat => {
                let follows_link = e as i32 & AT_SYMLINK_FOLLOW != 0;
                Self::Link { from: PathArgument { follows_link, ..at(a, b, e) }, to: at(c, d, 0) }
            }
            SYS_renameat => Self::Rename { from: at(a, b, 0), to: at(c, d, 0), flags: 0 },
            SYS_renameat2 => Self::Rename { from: at(a, b, 0), to: at(c, d, 0), flags: e as u32 },
            // Newer architectures have only the calls above.
            #[cfg(target_arch = "x86_64")]
            number => match number {
                SYS_open => open(path(a), b, c),
                SYS_creat => open(path(a), (O_CREAT | O_WRONLY | O_TRUNC) as u64, b),
                SYS_stat => Self::Query(path(a), Query::Stat { result: b }),
                SYS_lstat => Self::Query(link(a), Query::Stat { result: b }),
                SYS_access => Self::Query(path(a), Query::Access { mode: b as u32 }),
                SYS_readlink => Self::Query(path(a), Query::ReadLink(buffer(b, c))),
                SYS_chmod => Self::Change(path(a), Change::Mode(b as u32)),
                SYS_chown => Self::Change(path(a), owner(b, c)),
                SYS_lchown => Self::Change(link(a), owner(b, c)),
                SYS_utime => Self::Change(path(a), times(b, None)),
                SYS_utimes => Self::Change(path(a), times(b, Some(1000))),
                SYS_futimesat => Self::Change(at_or_descriptor(0), times(c, Some(1000))),
                SYS_mkdir => Self::Create(path(a), NewEntry::Folder { mode: b as u32 }),
                SYS_mknod => Self::Create(path(a), NewEntry::Node),
                SYS_symlink => Self::Create(path(b), NewEntry::Link { target: a }),
                SYS_unlink => Self::Remove { path: path(a), flags: 0 },
                SYS_rmdir => Self::Remove { path: path(a), flags: AT_REMOVEDIR as u32 },
                SYS_link => Self::Link { from: link(a), to: path(b) },
                SYS_rename => Self::Rename { from: path(a), to: path(b), flags: 0 },
                _ => return None,
            },
            #[cfg(not(target_arch = "x86_64"))]
            _ => return None,
        })
    }

    /// Whether it only reads or looks up a file.
    pub fn is_lookup(self) -> bool {
        match self {
            Self::Open { flags, .. } => flags & (O_WRONLY | O_RDWR | O_CREAT) == 0,
            Self::Query(..) | Self::Enter(_) => true,
            _ => false,
        }
    }
}

/// Each call's number, with what it is if all its arguments are 0.
fn all_calls() -> impl Iterator<Item = (c_long, FileCall)> {
    (0..NUMBERS).filter_map(|number| Some((number, FileCall::decode(number, [0; 6])?)))
}

/// The calls that change a file's mode, owner, times or attributes.
pub fn metadata_calls() -> Vec<c_long> {
    let changes = all_calls().filter(|(_, call)| matches!(call, FileCall::Change(..)));
    changes.map(|(number, _)| number).collect()
}

/// Makes the calls that change a file wait for the broker, and with `lookups` all the others too.
pub fn add_rules(filter: &mut SeccompFilter, lookups: bool) {
    for (number, call) in all_calls() {
        if lookups || !call.is_lookup() {
            filter.on(&[number], Action::Ask);
        } else if matches!(call, FileCall::Open { .. }) {
            let index = if number == SYS_openat { 2 } else { 1 };
            for flag in [O_WRONLY, O_RDWR, O_CREAT] {
                filter.on_argument(number, Argument::has_flag(index, flag as u32), Action::Ask);
            }
        }
    }
}
