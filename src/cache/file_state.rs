//! What some work has learned about the paths that it used.

use std::collections::BTreeMap;
use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use crate::fs::Stamp;

/// Files by their path from the checkout's root, or by their absolute path if they are outside it.
pub type Files = BTreeMap<(OsString, Aspect), Input>;

/// What a program learned about a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Aspect {
    Existence,
    /// A file's size and times. Its contents are compared instead.
    Metadata,
    LinkTarget,
    /// A file's contents, or the names in a folder.
    Contents,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Input {
    pub state: State,
    /// The file's stamp then. While that is the same, it need not be hashed again.
    pub stamp: Option<Stamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum State {
    Absent,
    /// It exists, and no more is known.
    Present,
    Folder,
    Listing(Fingerprint),
    Link(Fingerprint),
    File {
        contents: Fingerprint,
        is_executable: bool,
    },
}
