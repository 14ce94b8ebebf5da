//! Values in memory that are valid while a file keeps its stamp.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::Path;

use parking_lot::Mutex;

use crate::fs::Stamp;

pub type Memo<T> = Mutex<HashMap<OsString, (Stamp, T)>>;

pub fn memoized<T: Clone>(
    memo: &Memo<T>,
    path: &Path,
    stamp: Stamp,
    compute: impl FnOnce() -> io::Result<T>,
) -> io::Result<T> {
    if let Some((known_stamp, value)) = memo.lock().get(path.as_os_str())
        && *known_stamp == stamp
    {
        return Ok(value.clone());
    }
    let value = compute()?;
    memo.lock().insert(path.into(), (stamp, value.clone()));
    Ok(value)
}
