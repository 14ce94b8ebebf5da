//! Settings that make GCC and Clang faster, and change neither what they print nor what they make.

use std::ffi::OsString;

use super::toolchain::Toolchain;

/// With these, glibc's `malloc` takes large steps and asks for huge pages, which spares the linker
/// three quarters of its page faults.
const MALLOC_TUNABLES: &str = "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216";

/// The flags for a command whose other flags are all known.
pub fn flags(toolchain: &Toolchain) -> &'static [&'static str] {
    // GCC resolves each header's path with thousands of calls, which are slow to observe. Other
    // distributions need that, since their include folders have `..` in them.
    let has_plain_folders =
        ["(Debian ", "(Ubuntu "].iter().any(|name| toolchain.version.contains(name));
    if toolchain.is_gcc() && has_plain_folders { &["-fno-canonical-system-headers"] } else { &[] }
}

/// Adds the variables for such a command, unless the user has set them.
pub fn add_variables(env: &mut Vec<(String, OsString)>) {
    const NAME: &str = "GLIBC_TUNABLES";
    if env.iter().all(|(name, _)| name != NAME) && std::env::var_os(NAME).is_none() {
        env.push((NAME.into(), MALLOC_TUNABLES.into()));
    }
}
