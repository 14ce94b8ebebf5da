//! Runs a program under Valgrind's Cachegrind, and reads what each function cost.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::launch::Launch;
use crate::fs::{extension, read_text_within};
use crate::limits::PROFILE_BYTES;
use crate::text::escape;

#[derive(Clone)]
pub struct Valgrind {
    pub program: PathBuf,
    /// Whether it also simulates the caches and the branch predictor.
    pub simulates: bool,
}

/// The cost of each function, by its demangled name. That is its instructions, plus the cycles that
/// its simulated misses would take.
pub type Profile = BTreeMap<String, u64>;

impl Valgrind {
    /// The same run under Valgrind, in which each process leaves a file in `folder`.
    pub(super) fn wrap(&self, launch: &Launch, folder: &Path) -> Launch {
        let simulates = if self.simulates { "yes" } else { "no" };
        let files = folder.to_string_lossy().replace('%', "%%");
        let options = [
            "--command-line-only=yes".into(),
            "--tool=cachegrind".into(),
            "--trace-children=yes".into(),
            "--vgdb=no".into(),
            format!("--cache-sim={simulates}"),
            format!("--branch-sim={simulates}"),
            // By itself, Valgrind gives the main thread at most 16 MiB.
            format!("--main-stacksize={}", launch.limits.stack),
            format!("--log-file={files}/%p.log"),
            format!("--cachegrind-out-file={files}/%p.out"),
        ];
        let mut wrapped = Launch { may_start_warm: false, ..launch.clone() };
        let words = [self.program.clone().into()].into_iter().chain(options.map(OsString::from));
        wrapped.words.splice(..0, words);
        wrapped.access.allow_writing(folder);
        // Its tools are in `libexec` or `lib`, beside its `bin`.
        wrapped.access.allow_reading(&self.program);
        if let Some(prefix) = self.program.ancestors().nth(2) {
            for tools in ["libexec/valgrind", "lib/valgrind", "bin/valgrind.bin"] {
                wrapped.access.read.extend(prefix.join(tools).canonicalize().map(OsString::from));
            }
        }
        wrapped
    }
}

/// The costs of all the processes that have left a file in `folder`. `None` if there is no file.
pub(super) fn read_profile(folder: &Path) -> Result<Option<Profile>> {
    let mut profile = None;
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if extension(&path) == "out" {
            let text = read_text_within(&path, PROFILE_BYTES)?;
            add_costs(&text, profile.get_or_insert_default())
                .context("Valgrind's file is cut off, or in an unknown format")?;
        }
    }
    Ok(profile)
}

fn add_costs(text: &str, profile: &mut Profile) -> Option<()> {
    let mut weights = Vec::new();
    let mut function = String::new();
    for line in text.lines() {
        if let Some(events) = line.strip_prefix("events:") {
            weights = events.split_whitespace().map(cycles_of).collect();
        } else if let Some(name) = line.strip_prefix("fn=") {
            function = escape(name);
        } else if line.starts_with("summary:") {
            return Some(());
        } else if line.starts_with(|c: char| c.is_ascii_digit()) {
            // The line's number in the source comes first.
            let total = profile.entry(function.clone()).or_default();
            for (count, weight) in line.split_whitespace().skip(1).zip(&weights) {
                *total = total.checked_add(count.parse::<u64>().ok()?.checked_mul(*weight)?)?;
            }
        }
    }
    None
}

/// The rough cost of one event, as Cachegrind's manual gives it.
fn cycles_of(event: &str) -> u64 {
    match event {
        "Ir" => 1,
        "I1mr" | "D1mr" | "D1mw" | "Bcm" | "Bim" => 10,
        "ILmr" | "DLmr" | "DLmw" => 200,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_functions_lines_add_up_and_a_cut_file_is_refused() {
        let text = "cmd: a 1\nevents: Ir Dr D1mr\nfl=a.c\nfn=f(int)\n3 5 7 1\n4 2\nfn=g\n0 1 0 0\n\
                    fl=b.h\nfn=f(int)\n9 100 0 0\n";
        let mut profile = Profile::new();
        assert_eq!(add_costs(&format!("{text}summary: 108 7 1\n"), &mut profile), Some(()));
        assert_eq!(profile, Profile::from([("f(int)".into(), 117), ("g".into(), 1)]));
        assert_eq!(add_costs(text, &mut Profile::new()), None);
    }
}
