//! The compilers and flags that a project's build gets, through scripts with the compilers' names.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use anyhow::Result;
use regex::bytes::Regex;

use crate::build::compile::make_executable;
use crate::build::context::BuildContext;
use crate::build::find_toolchain::find_toolchain;
use crate::build::toolchain::{Toolchain, find_program};
use crate::config::with_absolute_paths;
use crate::language::Languages;
use crate::model::Language;

/// The flags that come before the project's own, which can therefore override them.
const DEFAULT_FLAGS: [&str; 2] = ["-O2", "-DONLINE_JUDGE"];

/// A compiler's name as a word, with what is before it, its folder and what is after it.
pub static COMPILER: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(?:-[0-9.]+)?";
    let folder = r"(?:\$\([^()\n]*\))?/(?:\S*/)?";
    Regex::new(&format!(r"(?m-u)(^|[\s=@;(\x22])({folder})?({name})([\s)\x22]|$)"))
        .expect("the pattern is valid")
});

#[derive(Debug)]
pub struct Compilers {
    c: Compiler,
    cpp: Compiler,
    /// The flags that the user has added to the language's. They come after the project's own.
    flags: Vec<String>,
}

#[derive(Debug)]
struct Compiler {
    /// `None` if it is not installed, which matters only if the build calls it.
    toolchain: Option<Toolchain>,
    /// Whether the user has chosen it, so that it replaces the one that the project names.
    is_chosen: bool,
}

impl Compilers {
    /// The compilers for the project of `entry`, a source in this language.
    pub fn find(context: &mut BuildContext, language: &Language, entry: &Path) -> Result<Self> {
        let builtin = Languages::builtin();
        let own_id = builtin.by_extension(entry).map_or("cpp", |usual| &usual.id);
        let mut find = |id: &str| {
            let usual = builtin.named(id)?;
            let language = if id == own_id { language } else { usual };
            let toolchain = find_toolchain(context, language).ok();
            anyhow::Ok(Compiler { toolchain, is_chosen: language.tools != usual.tools })
        };
        let (c, cpp) = (find("c")?, find("cpp")?);
        let usual_flags = &builtin.named(own_id)?.flags[..];
        let added = language.flags.strip_prefix(usual_flags).unwrap_or(&language.flags);
        let folder = language.folder.clone().unwrap_or(entry.with_file_name(""));
        Ok(Self { c, cpp, flags: with_absolute_paths(added, &folder) })
    }

    pub fn programs(&self) -> impl Iterator<Item = &PathBuf> {
        self.c.toolchain.iter().chain(&self.cpp.toolchain).flat_map(Toolchain::programs)
    }

    pub fn sets_optimisation(&self) -> bool {
        self.flags.iter().any(|flag| flag.starts_with("-O"))
    }

    /// Writes the script that stands in for the compiler of its name. `copy` is the top folder of the
    /// project's copy, `entry` the solver's source in it, and `state` the script's own folder.
    pub fn write_script(
        &self,
        script: &Path,
        copy: &Path,
        entry: &Path,
        state: &Path,
    ) -> Result<()> {
        let name = script.file_name().unwrap_or_default();
        let compiler = if name.as_bytes().contains(&b'+') { &self.cpp } else { &self.c };
        let is_usual = ["cc", "c++"].iter().any(|usual| name == *usual);
        let named = find_program(name, state).filter(|_| !compiler.is_chosen && !is_usual);
        let Some(real) = named.or(compiler.toolchain.as_ref().map(|found| found.tool.clone()))
        else {
            return Ok(());
        };
        let mut text = b"#!/bin/sh\n".to_vec();
        // A wrapper such as ccache searches `PATH` for the compiler, and must not find this script.
        let search_path = env::var_os("PATH").unwrap_or_default();
        for (name, value) in [("PATH", Path::new(&search_path)), ("entry", entry), ("state", state)]
        {
            text.extend([name.as_bytes(), b"=", &quote([value])?, b"\n"].concat());
        }
        // Messages of a debug build then name the user's files.
        let prefix_map = format!("-fdebug-prefix-map={}=", copy.display());
        let before = [real.as_os_str(), prefix_map.as_ref()].into_iter();
        let before = quote(before.chain(DEFAULT_FLAGS.map(OsStr::new)))?;
        let after = quote(&self.flags)?;
        text.extend([b"compile() { ", &before[..], b" \"$@\" ", &after, b"; }\n"].concat());
        text.extend(include_bytes!("compiler.sh"));
        fs::write(script, text)?;
        Ok(make_executable(script)?)
    }
}

fn quote(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Vec<u8>> {
    let words = Vec::from_iter(words);
    Ok(shlex::bytes::try_join(words.iter().map(|word| word.as_ref().as_bytes()))?)
}
