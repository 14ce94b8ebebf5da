//! Finds the programs and inputs of a task, and says how the programs are built.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::formats::shared::executable::is_executable;
use crate::formats::shared::flags::JudgeFlags;
use crate::formats::shared::graders::Addition;
use crate::formats::shared::package_dir::PackageDir;
use crate::fs::{file_stem, shown};
use crate::model::Program;

/// The files in `gen` that task-maker copies to where generators and validators run.
const DATA_FILES: [&str; 3] = ["limiti.yaml", "constraints.yaml", "gen.toml"];

/// The flags that define `EVAL` in place of `ONLINE_JUDGE`, by language.
pub fn judge_flags() -> BTreeMap<&'static str, JudgeFlags> {
    let replace = |removed, added: &str| JudgeFlags { removed, added: vec![added.into()] };
    BTreeMap::from([
        ("c", replace(&["-DONLINE_JUDGE"], "-DEVAL")),
        ("cpp", replace(&["-DONLINE_JUDGE"], "-DEVAL")),
        ("csharp", replace(&["-define:ONLINE_JUDGE"], "-define:EVAL")),
        ("pascal", replace(&["-dONLINE_JUDGE"], "-dEVAL")),
        ("rust", replace(&["--cfg", "online_judge"], "--cfg=EVAL")),
    ])
}

/// A generator or a validator, with the data files that it may read.
pub fn helper_with_data(dir: PackageDir, path: &Path) -> Program {
    // A link must not give a sandboxed program a file from elsewhere.
    let is_allowed = |file: &Path| match (file.canonicalize(), dir.folder.canonicalize()) {
        (Ok(real), Ok(folder)) => !dir.tree.projects().untrusted || real.starts_with(folder),
        _ => false,
    };
    let mut data = Addition::default();
    for name in DATA_FILES {
        let file = dir.folder.join("gen").join(name);
        if file.is_file() && is_allowed(&file) {
            data.files.insert(name.into(), file);
        }
    }
    let program = dir.program(path, None);
    if data.files.is_empty() { program } else { data.added_to(dir.tree, program) }
}

pub fn find_validator(dir: PackageDir) -> Result<Option<PathBuf>> {
    find_program(dir, &["gen"], &["validator", "valida"])
}

/// The files in a subfolder that may be missing, sorted.
pub fn files_in(dir: PackageDir, folder: &str) -> Result<Vec<PathBuf>> {
    let folder = dir.folder.join(folder);
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut files: Vec<PathBuf> = dir.tree.list(&folder)?.files().cloned().collect();
    files.sort();
    Ok(files)
}

/// A source with one of these stems, or else an executable.
pub fn find_program(dir: PackageDir, folders: &[&str], stems: &[&str]) -> Result<Option<PathBuf>> {
    let mut files = Vec::new();
    for folder in folders {
        files.extend(files_in(dir, folder)?);
    }
    files.retain(|file| stems.contains(&file_stem(file).as_str()));
    let source = files.iter().find(|file| dir.languages.of_program(file).is_some());
    let program = source.or_else(|| files.iter().find(|file| is_executable(file)));
    // Without its checker, a task would be judged by another rule.
    if program.is_none()
        && folders.contains(&"check")
        && let Some(file) = files.iter().find(|file| file.extension().is_none())
    {
        bail!("{} cannot be run; if it is a program, give it `chmod +x`", shown(file));
    }
    Ok(program.cloned())
}

pub fn stored_input(dir: PackageDir, index: usize) -> PathBuf {
    dir.folder.join(format!("input/input{index}.txt"))
}
