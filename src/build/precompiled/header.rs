//! A precompiled header for GCC or Clang, made of the standard headers with which a source begins.
//!
//! `-include` puts it before the source, whose own `#include` lines then have nothing left to do.
//! It is made without the source's include folders, so that all sources can share it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use memchr::memmem;

use super::precompilation::{Precompilation, SEARCHED_FOLDER, words};
use super::stored::Stored;
use crate::build::context::{BuildContext, CompilerCall};
use crate::build::gcc_flags::GccFlags;
use crate::build::runnable::with_defaults;
use crate::build::{depfile, tuning};
use crate::exec::{FileUse, Operation};
use crate::fs::Stamp;
use crate::language::{Prefix, interpreter};

/// The variables that add include folders like `-I`, and like `-isystem`.
const FOLDER_VARIABLES: [&str; 2] = ["CPATH", "CPLUS_INCLUDE_PATH"];

/// What must be true of a header for one source to use it.
#[derive(Default)]
pub struct Conditions {
    /// None of these has a file that the compiler searched for.
    include_folders: Vec<PathBuf>,
    /// No file in the header mentions one of these.
    own_macros: Vec<String>,
    /// The files in which the source's prefix was found are still the same.
    files: Vec<FileUse>,
}

pub fn precompilation(
    context: &BuildContext,
    call: &CompilerCall,
    env: &[(String, OsString)],
) -> Option<(Precompilation, Conditions)> {
    let CompilerCall { source, toolchain, folder, .. } = *call;
    let mut flags = GccFlags::of(&source.language, toolchain, folder)?;
    let mut env = with_defaults(env.to_vec(), &context.setup.variables);
    let mut take_folders = |variable: &str| {
        let list = env.iter().find(|(name, _)| name == variable).map(|(_, list)| list.clone());
        env.retain(|(name, _)| name != variable);
        env.push((variable.into(), "".into()));
        let list = list.filter(|list| !list.is_empty());
        Vec::from_iter(list.iter().flat_map(std::env::split_paths).map(|path| folder.join(path)))
    };
    let [first, last] = FOLDER_VARIABLES.map(&mut take_folders);
    let include_folders = [flags.include_folders, first, flags.system_folders, last].concat();

    let mut included = Vec::new();
    for name in &flags.included {
        let folders = [folder].into_iter().chain(include_folders.iter().map(PathBuf::as_path));
        included.push(folders.map(|folder| folder.join(name)).find(|path| path.is_file())?);
    }
    let mut conditions = Conditions { include_folders, ..Conditions::default() };
    let prefix = conditions.add_source(&included, &source.entry);
    // One command compiles all the sources, so all get the header.
    let has_same_prefix =
        |other: &PathBuf| conditions.add_source(&included, other).text == prefix.text;
    if !prefix.is_slow_to_compile() || !source.linked.iter().all(has_same_prefix) {
        return None;
    }
    if conditions.mentions_own_macro(flags.compiler.join(" ").as_bytes()) {
        return None;
    }

    flags.compiler.extend(tuning::flags(toolchain).iter().map(|flag| flag.to_string()));
    if toolchain.is_clang() {
        // ojrun compares contents, so a header that was only touched is not precompiled again.
        flags.compiler.extend(words("-Xclang -fno-pch-timestamp"));
        // Clang records this in the header.
        flags.compiler.extend(call.static_flags.first().map(|flag| flag.to_string()));
    }
    let name = match &prefix.headers[..] {
        [only] => only.clone(),
        _ => "standard headers".into(),
    };
    let precompilation = Precompilation {
        name,
        input: ("prefix.h", prefix.text),
        toolchain: toolchain.clone(),
        arguments: words(&format!(
            "{{flags}} -I{{out}}/{SEARCHED_FOLDER} -x c++-header {{out}}/prefix.h
             -MD -MF {{out}}/prefix.d -o {{out}}/prefix.h.gch"
        )),
        machine: context.setup.machine(&flags.compiler),
        compiler_flags: flags.compiler,
        env,
        // A script may add flags that have relative paths.
        folder: interpreter(&toolchain.tool).map(|_| folder.into()),
        flags: words("-include {out}/prefix.h"),
    };
    Some((precompilation, conditions))
}

impl Conditions {
    /// The files on which it depends that the conditions are met, or `None` if they are not.
    pub fn check(&self, header: &Stored) -> Option<Vec<FileUse>> {
        let mut files = self.files.clone();
        for folder in &self.include_folders {
            for (name, operation) in &header.searched {
                let path = folder.join(name);
                let stamp = Stamp::of(&path);
                // The search for `<string>` goes on past a folder of that name.
                if stamp.is_some_and(|stamp| !stamp.is_folder() || !header.has_file(name.as_ref()))
                {
                    return None;
                }
                files.push(FileUse { path: path.into(), operation: *operation, stamp });
            }
        }
        if !self.own_macros.is_empty() {
            let rules = fs::read(header.folder.join("prefix.d")).ok()?;
            for file in depfile::parse(&rules, &header.folder) {
                if self.mentions_own_macro(&fs::read(file).ok()?) {
                    return None;
                }
            }
        }
        Some(files)
    }

    /// Adds the conditions of one source, and returns its prefix.
    fn add_source(&mut self, included: &[PathBuf], source: &Path) -> Prefix {
        let prefix = Prefix::of(&[included, &[source.into()]].concat(), &self.include_folders);
        self.own_macros.extend(prefix.own_macros.iter().cloned());
        for (path, stamp) in &prefix.files {
            self.files.push(FileUse {
                path: path.into(),
                operation: Operation::Open,
                stamp: *stamp,
            });
        }
        prefix
    }

    fn mentions_own_macro(&self, text: &[u8]) -> bool {
        let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        self.own_macros.iter().any(|name| {
            memmem::find_iter(text, name).any(|start| {
                let (before, after) = (&text[..start], &text[start + name.len()..]);
                let starts_name = before.ends_with(b"-D") || !before.last().is_some_and(is_in_name);
                starts_name && !after.first().is_some_and(is_in_name)
            })
        })
    }
}
