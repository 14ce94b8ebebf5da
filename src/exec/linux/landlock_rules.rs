//! Landlock: which files a program may touch, and that it may signal only its own processes.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::mem;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use landlock::{
    ABI, Access as _, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, Scope,
};
use rustix::fs::{Mode, OFlags};

use super::kernel::LandlockVersion;
use crate::exec::launch::Access;
use crate::model::Sandbox;

/// The most files that stay open between rulesets, which is well below any usual `ulimit -n`.
const MAX_OPEN_PATHS: usize = 200;

/// A builder of rulesets that keeps the last one, which under `guard` serves many programs.
pub struct LandlockRules {
    sandbox: Sandbox,
    version: LandlockVersion,
    last: Option<(Access, Option<OwnedFd>)>,
    /// The files of the last ruleset. Under `strict`, the next one differs only in its input.
    open_paths: HashMap<OsString, OwnedFd>,
}

impl LandlockRules {
    pub fn new(sandbox: Sandbox, version: LandlockVersion) -> Self {
        Self { sandbox, version, last: None, open_paths: HashMap::new() }
    }

    /// Makes `ruleset` grant this access.
    pub fn update(&mut self, access: Access) -> io::Result<()> {
        let is_current = match (self.sandbox, &self.last) {
            _ if !self.version.is_available() => true,
            (Sandbox::Off, _) => true,
            (Sandbox::Guard, Some((last, _))) => last.write == access.write,
            (Sandbox::Strict, Some((last, _))) => *last == access,
            (_, None) => false,
        };
        if !is_current {
            let ruleset = self.build(&access).map_err(io::Error::other)?;
            self.last = Some((access, ruleset));
        }
        Ok(())
    }

    /// The current ruleset. `None` if there is no sandbox, or no Landlock.
    pub fn ruleset(&self) -> Option<BorrowedFd<'_>> {
        let (_, ruleset) = self.last.as_ref()?;
        ruleset.as_ref().map(AsFd::as_fd)
    }

    fn build(&mut self, access: &Access) -> Result<Option<OwnedFd>, RulesetError> {
        // The rights of version 3 cover every way to change a file's contents.
        let abi = ABI::from(self.version.0.min(3));
        let is_strict = self.sandbox == Sandbox::Strict;
        let handled = if is_strict { AccessFs::from_all(abi) } else { AccessFs::from_write(abi) };
        let writing = handled & !(AccessFs::MakeBlock | AccessFs::MakeChar);
        let devices = ["/dev/null", "/dev/zero", "/dev/full"].map(OsString::from);
        let mut grants: Vec<(&[OsString], BitFlags<AccessFs>)> =
            vec![(&access.write, writing), (&devices, writing)];
        if is_strict {
            grants.push((&access.read, AccessFs::from_read(abi)));
            grants.push((&access.list, AccessFs::ReadDir.into()));
        }
        let mut ruleset = Ruleset::default().handle_access(handled)?;
        if self.version.covers_signals() {
            ruleset = ruleset.scope(Scope::Signal)?;
        }
        let mut ruleset = ruleset.create()?;
        let mut open_before = mem::take(&mut self.open_paths);
        for (paths, rights) in grants {
            for path in paths {
                let known = open_before.remove(path).or_else(|| self.open_paths.remove(path));
                let Some(file) = known.filter(still_exists).or_else(|| open(path)) else {
                    continue;
                };
                // The crate leaves out the rights that only a folder can have.
                ruleset = ruleset.add_rule(PathBeneath::new(&file, rights))?;
                if self.open_paths.len() + open_before.len() < MAX_OPEN_PATHS {
                    self.open_paths.insert(path.clone(), file);
                }
            }
        }
        Ok(ruleset.into())
    }
}

fn open(path: &OsString) -> Option<OwnedFd> {
    rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).ok()
}

fn still_exists(file: &OwnedFd) -> bool {
    rustix::fs::fstat(file).is_ok_and(|status| status.st_nlink > 0)
}
