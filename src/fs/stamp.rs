//! A file's metadata, which shows whether it has changed without reading it.

use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use rustix::fs::FileType;
use serde::{Deserialize, Serialize};

/// The inode, size, mode and times of a file. The change time cannot be set back, so no edit
/// keeps all of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    inode: u64,
    pub length: u64,
    mode: u32,
    pub modified: SystemTime,
    pub changed: SystemTime,
}

impl Stamp {
    /// The stamp of a file, following links, or `None` if it does not exist.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        Some(Self::from(&fs::metadata(path).ok()?))
    }

    pub fn is_file(self) -> bool {
        FileType::from_raw_mode(self.mode as _) == FileType::RegularFile
    }

    pub fn is_folder(self) -> bool {
        FileType::from_raw_mode(self.mode as _) == FileType::Directory
    }

    pub fn is_executable(self) -> bool {
        self.mode & 0o111 != 0
    }

    pub fn is_set_id(self) -> bool {
        self.mode & 0o6000 != 0
    }

    /// Whether any later edit will change the stamp. Some disks keep times in steps of two seconds.
    pub fn is_settled(self) -> bool {
        self.changed.elapsed().is_ok_and(|age| age.as_secs() >= 2)
    }
}

impl From<&Metadata> for Stamp {
    fn from(metadata: &Metadata) -> Self {
        let time = |seconds: i64, nanos: i64| {
            SystemTime::UNIX_EPOCH + Duration::new(seconds.max(0) as u64, nanos as u32)
        };
        Self {
            inode: metadata.ino(),
            length: metadata.len(),
            mode: metadata.mode(),
            modified: time(metadata.mtime(), metadata.mtime_nsec()),
            changed: time(metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}
