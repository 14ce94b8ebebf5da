//! Programs whose files are first put together in one folder.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::cache::Key;
use super::runnable::Runnable;
use super::source::{describe, make_all_executable};
use super::toolchain::find_program;
use super::{Bench, Builder, Compilation, Failure};
use crate::exec::Access;
use crate::language::interpreter;
use crate::model::{Bundle, Language, Links, Source};
use crate::text::{shown, with_constants};

impl Builder<'_> {
    pub(super) fn build_bundle(
        &self,
        bench: &mut Bench,
        language: &Arc<Language>,
        bundle: &Bundle,
    ) -> Result<Runnable> {
        let folder =
            self.cache.filled_once(self.describe(bundle)?, self.host, |it| lay_out(bundle, it))?;
        let inside = |paths: &[PathBuf]| Vec::from_iter(paths.iter().map(|it| folder.join(it)));
        let entry = folder.join(&bundle.entry);
        let method = describe(language, &self.toolchain(bench, language)?);
        let mut language = Language::clone(language);
        if language.links == Links::Headers {
            // Judges put a problem's headers on the include path.
            language.flags.push(format!("-I{}", entry.with_file_name("").display()));
        }
        let source = Source {
            language: Arc::new(language),
            entry,
            linked: inside(&bundle.linked),
            imported: bundle
                .files
                .keys()
                .chain(bundle.texts.keys())
                .map(|path| folder.join(path))
                .collect(),
            bundle: None,
        };
        let built = self.build_source(bench, &source)?;
        Ok(self.with_data(Runnable { method, ..built }, &folder, bundle))
    }

    pub(super) fn build_scripted(&self, bench: &mut Bench, bundle: &Bundle) -> Result<Runnable> {
        let folder = self.cache.filled_once(self.describe(bundle)?, self.host, |out| {
            lay_out(bundle, out)?;
            if out.join("build").is_file() {
                self.run_build_script(bench, out)?;
            }
            let message = "its build script made no `run`".into();
            make_executable(&out.join("run"))
                .map_err(|_| Failure::Rejected { message, log: Vec::new() }.into())
        })?;
        let mut runnable = self.prepare_executable(bench, &folder.join("run"))?;
        self.show_script_tools(&mut runnable.access);
        Ok(self.with_data(runnable, &folder, bundle))
    }

    fn run_build_script(&self, bench: &mut Bench, out: &Path) -> Result<()> {
        let script = out.join("build");
        let has_interpreter = interpreter(&script).is_some();
        let words = (!has_interpreter).then(|| "/bin/sh".into()).into_iter().chain([script.into()]);
        let mut access = self.exposure.baseline();
        access.allow_writing(out);
        self.show_script_tools(&mut access);
        let private = bench.compiler.empty_folder()?;
        let (words, env) = (words.collect(), Vec::new());
        self.compile(
            bench,
            Compilation { words, env, folder: out, private: &private, out, access, patience: 1 },
        )?;
        make_all_executable(out)
    }

    /// The programs that such scripts may count on.
    fn show_script_tools(&self, access: &mut Access) {
        for tool in
            ["python3", "cc", "c++"].iter().filter_map(|it| find_program(it.as_ref(), &self.here))
        {
            self.exposure.show_tool(access, &tool);
        }
    }

    /// Changes whenever the folder that it makes would.
    fn describe(&self, bundle: &Bundle) -> Result<String> {
        let key =
            Key::new().with((&bundle.files, &bundle.texts, &bundle.constants, self.host.sandbox));
        Ok(bundle.originals().try_fold(key, Key::with_contents)?.finish())
    }

    fn with_data(&self, mut runnable: Runnable, folder: &Path, bundle: &Bundle) -> Runnable {
        self.exposure.show(&mut runnable.access, folder);
        let data = bundle.data.iter().map(|path| (path.clone(), folder.join(path))).collect();
        runnable.inputs.retain(|it| !self.cache.holds(it));
        runnable.inputs.extend(bundle.originals().map(Into::into));
        runnable.method +=
            &format!("{:?}", (&bundle.files, &bundle.texts, &bundle.constants, &bundle.entry));
        Runnable { data, ..runnable }
    }
}

fn lay_out(bundle: &Bundle, folder: &Path) -> Result<()> {
    for (path, original) in &bundle.files {
        let copy = folder.join(path);
        let write = || {
            fs::create_dir_all(copy.with_file_name(""))?;
            fs::write(&copy, with_constants(&fs::read(original)?, &bundle.constants))?;
            make_executable(&copy)
        };
        write().with_context(|| format!("cannot copy {} to {}", shown(original), shown(&copy)))?;
    }
    for (path, text) in &bundle.texts {
        let path = folder.join(path);
        fs::write(&path, text).with_context(|| format!("cannot write {}", shown(&path)))?;
    }
    Ok(())
}

/// Archives and some disks lose the mode.
fn make_executable(path: &Path) -> std::io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o755))
}
