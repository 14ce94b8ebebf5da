//! Landlock: which files a program may touch, and that it may signal only its own processes.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use landlock::{
    ABI, Access as _, AccessFs, BitFlags, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};

use crate::exec::launch::Access;
use crate::model::Sandbox;

/// The version whose rights cover every way to change a file's contents.
const FILE_RIGHTS: ABI = ABI::V3;

pub fn missing_feature(sandbox: Sandbox) -> Option<&'static str> {
    const ASK_VERSION: libc::c_uint = 1;
    let no_rules = std::ptr::null::<u8>();
    // SAFETY: with this flag the call reads no memory. The crate does not expose the version.
    let version =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, no_rules, 0usize, ASK_VERSION) };
    match version {
        ..1 => Some("Landlock (Linux 5.13), which protects files"),
        1..3 => Some("Landlock 3 (Linux 6.2), which keeps files from being truncated"),
        3..6 if sandbox == Sandbox::Strict => {
            Some("Landlock 6 (Linux 6.12), which blocks signals to other processes")
        }
        _ => None,
    }
}

/// A builder of rulesets that keeps the last one, which under `guard` serves many programs.
pub struct LandlockRules {
    sandbox: Sandbox,
    last: Option<(Access, Option<OwnedFd>)>,
}

impl LandlockRules {
    pub fn new(sandbox: Sandbox) -> Self {
        Self { sandbox, last: None }
    }

    /// Makes `ruleset` grant this access. Returns whether it had to build a new one.
    pub fn update(&mut self, access: &Access) -> io::Result<bool> {
        let is_current = match (self.sandbox, &self.last) {
            (Sandbox::Off, _) => true,
            (Sandbox::Guard, Some((last, _))) => last.write == access.write,
            (Sandbox::Strict, Some((last, _))) => last == access,
            (_, None) => false,
        };
        if !is_current {
            self.last = Some((access.clone(), self.build(access).map_err(io::Error::other)?));
        }
        Ok(!is_current)
    }

    /// The current ruleset. `None` if there is no sandbox, or no Landlock.
    pub fn ruleset(&self) -> Option<BorrowedFd<'_>> {
        let (_, ruleset) = self.last.as_ref()?;
        ruleset.as_ref().map(AsFd::as_fd)
    }

    fn build(&self, access: &Access) -> Result<Option<OwnedFd>, RulesetError> {
        let is_strict = self.sandbox == Sandbox::Strict;
        let handled = if is_strict {
            AccessFs::from_all(FILE_RIGHTS)
        } else {
            AccessFs::from_write(FILE_RIGHTS)
        };
        let writing = handled & !(AccessFs::MakeBlock | AccessFs::MakeChar);
        let devices = ["/dev/null", "/dev/zero", "/dev/full"].map(OsString::from);
        let mut grants: Vec<(&[OsString], BitFlags<AccessFs>)> =
            vec![(&access.write, writing), (&devices, writing)];
        if is_strict {
            grants.push((&access.read, AccessFs::from_read(FILE_RIGHTS)));
            grants.push((&access.list, AccessFs::ReadDir.into()));
        }
        let mut ruleset =
            Ruleset::default().handle_access(handled)?.scope(Scope::Signal)?.create()?;
        for (paths, rights) in grants {
            ruleset = ruleset.add_rules(path_beneath_rules(paths, rights))?;
        }
        Ok(ruleset.into())
    }
}
