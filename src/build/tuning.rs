//! Settings that make GCC and Clang faster, and change neither what they print nor what they make.

use std::env::var_os;
use std::ffi::OsString;

use super::gcc_flags::GccFlags;
use super::toolchain::Toolchain;

/// With these, glibc's `malloc` takes large steps and asks for huge pages, which spares the linker
/// three quarters of its page faults.
const MALLOC_TUNABLES: &str = "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216";
const SYSTEM_FOLDER_VARIABLES: [&str; 2] = ["C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

/// The flags for a command that has only the toolchain's own system folders.
pub fn flags(toolchain: &Toolchain) -> &'static [&'static str] {
    // GCC resolves each header's path with thousands of calls, which are slow to observe. Other
    // distributions need that, since their include folders have `..` in them.
    let has_plain_folders =
        ["(Debian ", "(Ubuntu "].iter().any(|name| toolchain.version.contains(name));
    if toolchain.is_gcc() && has_plain_folders { &["-fno-canonical-system-headers"] } else { &[] }
}

/// Adds the settings to a command that has these flags and variables.
pub fn apply(
    toolchain: &Toolchain,
    known: &GccFlags,
    words: &mut Vec<OsString>,
    env: &mut Vec<(String, OsString)>,
) {
    let is_set = |name: &str| env.iter().any(|(other, _)| other == name) || var_os(name).is_some();
    // The user's own system folders may have links in them.
    if known.system_folders.is_empty() && !SYSTEM_FOLDER_VARIABLES.into_iter().any(is_set) {
        words.splice(1..1, flags(toolchain).iter().map(OsString::from));
    }
    if !is_set("GLIBC_TUNABLES") {
        env.push(("GLIBC_TUNABLES".into(), MALLOC_TUNABLES.into()));
    }
}
