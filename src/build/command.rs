//! Executables and command lines, which have to be found but not built.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::context::{BuildContext, BuildSetup};
use super::error::BuildError;
use super::find_toolchain::find_toolchain;
use super::runnable::{Runnable, Start};
use super::toolchain::{find_program, is_shim};
use crate::fs::{extension, file_name};
use crate::language::{Languages, interpreter, shebang_line};
use crate::model::Language;
use crate::text::escape;

pub fn prepare_executable(context: &mut BuildContext, path: &Path) -> Result<Runnable> {
    let BuildSetup { policy, working_folder, .. } = context.setup;
    let mut access = policy.baseline();
    policy.allow(&mut access, path);
    let mut words: Vec<OsString> = vec![path.into()];
    if let Some(name) = interpreter(path)
        && let Some(found) = find_program(&name, working_folder)
    {
        let real = resolve_shim(context, found)?;
        policy.allow_tool(&mut access, &real);
        // `env` would find the shim again.
        if shebang_line(File::open(path)?)?.ends_with(format!("/env {name}").as_bytes()) {
            words.insert(0, real.into());
        }
    }
    let method = context.method(&words);
    Ok(context.runnable(Start::Words(words), access, method))
}

pub fn prepare_command(context: &mut BuildContext, words: &[String]) -> Result<Runnable> {
    let BuildSetup { policy, working_folder, .. } = context.setup;
    let name = &words[0];
    let found =
        find_program(name, working_folder).ok_or_else(|| not_found(name, working_folder))?;
    let program = resolve_shim(context, found)?;

    let mut access = policy.baseline();
    policy.allow_tool(&mut access, &program);
    let mut command = vec![program.into()];
    for argument in &words[1..] {
        if !argument.is_empty() {
            policy.allow(&mut access, &working_folder.join(argument));
        }
        command.push(argument.into());
    }
    for path in code_in(working_folder) {
        policy.allow(&mut access, &path);
    }
    policy.allow_names(&mut access, working_folder);

    let method = context.method((&command, working_folder));
    let runnable = context.runnable(Start::Words(command), access, method);
    Ok(Runnable { folder: Some(working_folder.clone()), ..runnable })
}

fn not_found(name: &str, working_folder: &Path) -> BuildError {
    let is_file = working_folder.join(name).is_file();
    let name = escape(name);
    BuildError::Missing(if is_file {
        format!("`{name}` is not an executable in PATH; try `-s {name}`")
    } else {
        format!("there is no program `{name}`; install it")
    })
}

/// The program that a version manager's shim would start. Any other program is returned as it is.
fn resolve_shim(context: &mut BuildContext, program: PathBuf) -> Result<PathBuf> {
    let without_version =
        |name: &str| name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').to_owned();
    let name = without_version(&file_name(&program));
    for language in Languages::builtin().all() {
        let has_tool = language.tools.iter().any(|tool| without_version(tool) == name);
        if has_tool && !language.locate.is_empty() && is_shim(&program) {
            let tools = vec![program.to_string_lossy().into()];
            let language = Language { tools, ..Language::clone(language) };
            return Ok(find_toolchain(context, &language)?.tool);
        }
    }
    Ok(program)
}

/// The files that `java Main` and a script's imports may need, though no argument names them.
fn code_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let languages = Languages::builtin();
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(move |path| {
        (languages.is_code(path) || matches!(extension(path), "class" | "jar"))
            && !path.is_symlink()
    })
}
