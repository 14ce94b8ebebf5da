//! Executables and command lines, which need finding but no building.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::runnable::{Runnable, Start};
use super::toolchain::{find_program, is_shim};
use super::{Bench, Builder, Failure};
use crate::exec::Access;
use crate::language::{Languages, interpreter};
use crate::text::{escape, extension, file_name};

impl Builder<'_> {
    pub(super) fn prepare_executable(&self, bench: &mut Bench, path: &Path) -> Result<Runnable> {
        let mut access = self.exposure.baseline();
        self.exposure.show(&mut access, path);
        let mut words: Vec<OsString> = vec![path.into()];
        if let Some(name) = interpreter(path)
            && let Some(found) = find_program(name.as_ref(), &self.here)
        {
            let real = self.past_shim(bench, &found, &mut access)?;
            let asks_env = fs::read(path)?
                .split(|&byte| byte == b'\n')
                .next()
                .is_some_and(|line| line.ends_with(format!("/env {name}").as_bytes()));
            if asks_env {
                words.insert(0, real.into());
            }
        }
        Ok(Runnable {
            start: Start::Words(words),
            folder: None,
            access,
            sandbox: self.host.sandbox,
            inputs: Vec::new(),
        })
    }

    pub(super) fn prepare_command(&self, bench: &mut Bench, words: &[String]) -> Result<Runnable> {
        let Some(found) = find_program(words[0].as_ref(), &self.here) else {
            let name = escape(&words[0]);
            let cause = if self.here.join(&words[0]).is_file() {
                format!("`{name}` is not an executable in PATH; try `-s {name}`")
            } else {
                format!("there is no program `{name}`; install it")
            };
            return Err(Failure::Missing(cause).into());
        };
        let mut access = self.exposure.baseline();
        let program = self.past_shim(bench, &found, &mut access)?;
        // Its sources are the files that it names, and for `java Main` and imports, the code nearby.
        let languages = Languages::builtin();
        let is_code = |path: &PathBuf| {
            !path.is_symlink()
                && (languages.is_code(path) || matches!(extension(path), "class" | "jar"))
        };
        let nearby =
            fs::read_dir(&self.here).into_iter().flatten().flatten().map(|entry| entry.path());
        let arguments =
            words[1..].iter().filter(|word| !word.is_empty()).map(|word| self.here.join(word));
        for path in arguments.chain(nearby.filter(is_code)) {
            self.exposure.show(&mut access, &path);
        }
        self.exposure.show_names(&mut access, &self.here);
        let words =
            [program.into()].into_iter().chain(words[1..].iter().map(OsString::from)).collect();
        Ok(Runnable {
            start: Start::Words(words),
            folder: Some(self.here.clone()),
            access,
            sandbox: self.host.sandbox,
            inputs: Vec::new(),
        })
    }

    /// The program that a version manager's shim would start. Either way, it is made visible.
    fn past_shim(&self, bench: &mut Bench, program: &Path, access: &mut Access) -> Result<PathBuf> {
        let name = file_name(program);
        let family = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let languages = Languages::builtin();
        let language = languages.all().find(|it| {
            !it.locate.is_empty()
                && it.tools.iter().any(|tool| tool.trim_end_matches('3') == family)
        });
        let real = match language.filter(|_| is_shim(program)) {
            Some(language) => {
                let mut language = crate::model::Language::clone(language);
                language.tools = vec![program.to_string_lossy().into()];
                self.toolchain(bench, &language)?.tool
            }
            None => program.into(),
        };
        self.exposure.show_tool(access, &real);
        Ok(real)
    }
}
