//! Chooses the [`Platform`] for this system.

use std::sync::LazyLock;

use super::platform::Platform;

/// Linux's own implementation where it works, and otherwise the one for any Unix.
pub fn platform() -> &'static dyn Platform {
    static CHOSEN: LazyLock<&dyn Platform> = LazyLock::new(|| {
        #[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
        if std::env::var_os("OJRUN_PORTABLE").is_none() && super::linux::Linux::is_usable() {
            return &super::linux::Linux;
        }
        &super::portable::Portable
    });
    *CHOSEN
}
