//! Executables and command lines, which need finding but no building.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::runnable::{Runnable, Start};
use super::toolchain::{find_program, is_shim};
use super::{BuildError, BuildRunners, Builder};
use crate::exec::Access;
use crate::fs::{extension, file_name};
use crate::language::{Languages, interpreter};
use crate::model::Language;
use crate::text::{escape, read_up_to};

impl Builder {
    pub(super) fn prepare_executable(
        &self,
        runners: &mut BuildRunners,
        path: &Path,
    ) -> Result<Runnable> {
        let mut access = self.policy.baseline();
        self.policy.show(&mut access, path);
        let mut words: Vec<OsString> = vec![path.into()];
        if let Some(name) = interpreter(path)
            && let Some(found) = find_program(name.as_ref(), &self.here)
        {
            let real = self.past_shim(runners, &found, &mut access)?;
            // `env` would find the shim again.
            let script =
                String::from_utf8_lossy(&read_up_to(fs::File::open(path)?, 256)?).into_owned();
            if script.lines().next().is_some_and(|line| line.ends_with(&format!("/env {name}"))) {
                words.insert(0, real.into());
            }
        }
        let method = self.method(&words);
        Ok(self.runnable(Start::Words(words), access, method, Vec::new()))
    }

    pub(super) fn prepare_command(
        &self,
        runners: &mut BuildRunners,
        words: &[String],
    ) -> Result<Runnable> {
        let (name, arguments) = (&words[0], &words[1..]);
        let found = find_program(name.as_ref(), &self.here).ok_or_else(|| self.no_program(name))?;
        let mut access = self.policy.baseline();
        let program = self.past_shim(runners, &found, &mut access)?;
        let named = arguments.iter().filter(|word| !word.is_empty()).map(|it| self.here.join(it));
        named.chain(code_in(&self.here)).for_each(|path| self.policy.show(&mut access, &path));
        self.policy.show_names(&mut access, &self.here);
        let words = [program.into()].into_iter().chain(arguments.iter().map(OsString::from));
        let start = Start::Words(words.collect());
        let method = self.method((&start, &self.here));
        let runnable = self.runnable(start, access, method, Vec::new());
        Ok(Runnable { folder: Some(self.here.clone()), ..runnable })
    }

    fn no_program(&self, name: &str) -> BuildError {
        let (is_a_file, name) = (self.here.join(name).is_file(), escape(name));
        BuildError::Missing(if is_a_file {
            format!("`{name}` is not an executable in PATH; try `-s {name}`")
        } else {
            format!("there is no program `{name}`; install it")
        })
    }

    /// The program that a version manager's shim would start. Either way, it is made visible.
    fn past_shim(
        &self,
        runners: &mut BuildRunners,
        program: &Path,
        access: &mut Access,
    ) -> Result<PathBuf> {
        let family =
            |name: &str| name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').to_owned();
        let is_its_tool = |tool: &String| family(tool) == family(&file_name(program));
        let languages = Languages::builtin();
        let language =
            languages.all().find(|it| !it.locate.is_empty() && it.tools.iter().any(is_its_tool));
        let real = match language.filter(|_| is_shim(program)) {
            Some(language) => {
                let tools = vec![program.to_string_lossy().into()];
                self.toolchain(runners, &Language { tools, ..Language::clone(language) })?.tool
            }
            None => program.into(),
        };
        self.policy.show_tool(access, &real);
        Ok(real)
    }
}

/// What `java Main` and a script's imports may need, though no argument names it.
fn code_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let languages = Languages::builtin();
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_code =
        move |it: &PathBuf| languages.is_code(it) || matches!(extension(it), "class" | "jar");
    paths.filter(is_code).filter(|path| !path.is_symlink())
}
