//! Sorts the flags of a GCC or Clang command by what they affect.

use std::path::{Path, PathBuf};

use super::toolchain::Toolchain;
use crate::model::Language;

/// The starts of flags that only the linker gets.
const LINKER: [&str; 5] = ["-l", "-L", "-Wl,", "-fuse-ld=", "-rdynamic"];
/// The starts of flags that change how a source is compiled, and name no file.
#[rustfmt::skip]
const COMPILER: [&str; 14] = [
    "-O", "-std", "--std=", "-D", "-U", "-W", "-w", "-f", "-m", "-g", "-pedantic", "-pipe",
    "-pthread", "-static",
];
/// The exceptions to `COMPILER`: these read or write files, or change how sources are read.
#[rustfmt::skip]
const UNUSUAL: [&str; 12] = [
    "-Wp,", "-Wa,", "-fplugin", "-fprofile", "-fauto-profile", "-fmodule", "-fpch", "-fpreprocessed",
    "-fdirectives-only", "-finput-charset", "-fsanitize-ignorelist", "-fsanitize-blacklist",
];

#[derive(Default)]
pub struct GccFlags {
    pub compiler: Vec<String>,
    pub linker: Vec<String>,
    /// The folders that are searched before the system's, in that order.
    pub include_folders: Vec<PathBuf>,
    /// The folders of `-isystem`, which come after those.
    pub system_folders: Vec<PathBuf>,
    /// The names that `-include` gives.
    pub included: Vec<String>,
}

impl GccFlags {
    /// The flags of a language whose compiler runs in `folder`. `None` for another compiler, or if
    /// the effect of some flag is not known.
    pub fn of(language: &Language, toolchain: &Toolchain, folder: &Path) -> Option<Self> {
        if !toolchain.is_gcc() && !toolchain.is_clang() {
            return None;
        }
        let mut words = Vec::new();
        for word in language.build.iter().skip(1) {
            match word.as_str() {
                "{flags}" => words.extend(toolchain.standard.iter().chain(&language.flags)),
                "{sources}" | "-MD" | "-MF" | "-" | "-o" | "{out}/main" => {}
                _ => words.push(word),
            }
        }
        Self::parse(words.into_iter().map(String::as_str), folder)
    }

    fn parse<'a>(mut words: impl Iterator<Item = &'a str>, folder: &Path) -> Option<Self> {
        let mut flags = Self::default();
        while let Some(word) = words.next() {
            let mut value_of = |flag| match word.strip_prefix(flag)? {
                "" => words.next(),
                attached => Some(attached).filter(|value| !value.starts_with(['-', '='])),
            };
            if let Some(path) = value_of("-I") {
                flags.include_folders.push(folder.join(path));
            } else if let Some(path) = value_of("-isystem") {
                flags.system_folders.push(folder.join(path));
            } else if let Some(name) = value_of("-include") {
                flags.included.push(name.into());
            } else if let Some(definition) = value_of("-D") {
                flags.compiler.push(format!("-D{definition}"));
            } else if word == "-s" || starts_with_any(word, &LINKER) {
                flags.linker.push(word.into());
            } else if starts_with_any(word, &COMPILER) && !starts_with_any(word, &UNUSUAL) {
                flags.compiler.push(word.into());
            } else {
                return None;
            }
        }
        Some(flags)
    }
}

pub fn starts_with_any(flag: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| flag.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(flags: &str) -> Option<GccFlags> {
        GccFlags::parse(flags.split(' '), Path::new("/w"))
    }

    #[test]
    fn flags_are_sorted_and_an_unknown_one_gives_none() {
        let flags = parse("-O2 -I a -I/b -isystem c -include d.h -D N=1 -lm -Wl,-s -Wall").unwrap();
        assert_eq!(flags.compiler, ["-O2", "-DN=1", "-Wall"]);
        assert_eq!(flags.linker, ["-lm", "-Wl,-s"]);
        assert_eq!(flags.include_folders, ["/w/a", "/b"].map(Path::new));
        assert_eq!(flags.system_folders, [Path::new("/w/c")]);
        assert_eq!(flags.included, ["d.h"]);
        for unknown in ["@file", "a.o", "-Wp,-DN", "-iquote a", "-I-", "-include-pch", "-x c"] {
            assert!(parse(unknown).is_none(), "{unknown}");
        }
    }
}
