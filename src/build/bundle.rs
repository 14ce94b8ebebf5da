//! Programs whose files are first put together in one folder.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::runnable::Runnable;
use super::source::make_all_executable;
use super::toolchain::find_program;
use super::{BuildError, BuildRunners, Builder, Compilation};
use crate::cache::{Entry, Fingerprint, Inputs, LookUps};
use crate::exec::{Access, Observation};
use crate::fs::{read_bytes, shown};
use crate::language::interpreter;
use crate::limits::SOURCE_BYTES;
use crate::model::{Bundle, Language, Links, Source};
use crate::text::with_constants;

impl Builder {
    pub(super) fn build_bundle(
        &self,
        runners: &mut BuildRunners,
        language: &Arc<Language>,
        bundle: &Bundle,
    ) -> Result<Runnable> {
        let (key, cancel) = (self.bundle_key(bundle)?, Some(&self.host.cancel));
        let copies = self.cache.get_or_fill(key, cancel, |folder| lay_out(bundle, folder))?;
        let folder = &copies.folder;
        let inside = |paths: &[PathBuf]| Vec::from_iter(paths.iter().map(|it| folder.join(it)));
        let entry = folder.join(&bundle.entry);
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
        let built = self.build_source(runners, &source)?;
        Ok(self.with_data(built, copies, bundle))
    }

    pub(super) fn build_scripted(
        &self,
        runners: &mut BuildRunners,
        bundle: &Bundle,
    ) -> Result<Runnable> {
        let key = self.method(self.bundle_key(bundle)?);
        let build = self.cache.get_or_make(key, Some(&self.host.cancel), |out| {
            lay_out(bundle, out)?;
            let mut observation = Observation::default();
            if out.join("build").is_file() {
                observation = self.run_build_script(runners, out)?;
            }
            let message = "its build script made no `run`".into();
            make_executable(&out.join("run"))
                .map_err(|_| BuildError::Rejected { message, log: Vec::new() })?;
            Ok(Inputs::record(&self.cache, observation, &[out], LookUps::UseContents))
        })?;
        let mut runnable = self.prepare_executable(runners, &build.folder.join("run"))?;
        self.show_script_tools(&mut runnable.access);
        Ok(self.with_data(runnable, build, bundle))
    }

    fn run_build_script(&self, runners: &mut BuildRunners, out: &Path) -> Result<Observation> {
        let script = out.join("build");
        let has_interpreter = interpreter(&script).is_some();
        let words = (!has_interpreter).then(|| "/bin/sh".into()).into_iter().chain([script.into()]);
        let mut access = self.policy.baseline();
        access.allow_writing(out);
        self.show_script_tools(&mut access);
        let private = runners.compiler.empty_folder()?;
        let (words, env) = (words.collect(), Vec::new());
        let (_, observation) = self.compile(
            runners,
            Compilation { words, env, folder: out, private: &private, out, access, patience: 1 },
        )?;
        make_all_executable(out)?;
        Ok(observation)
    }

    /// The programs that such scripts may count on.
    fn show_script_tools(&self, access: &mut Access) {
        for tool in
            ["python3", "cc", "c++"].iter().filter_map(|it| find_program(it.as_ref(), &self.here))
        {
            self.policy.show_tool(access, &tool);
        }
    }

    /// Changes whenever the folder that it makes would.
    fn bundle_key(&self, bundle: &Bundle) -> Result<Fingerprint> {
        let mut contents = Vec::new();
        for original in bundle.originals() {
            contents.push(self.cache.contents_of(original)?);
        }
        Ok(self.cache.root.fingerprint((bundle, contents)))
    }

    fn with_data(&self, mut runnable: Runnable, copies: Entry, bundle: &Bundle) -> Runnable {
        self.policy.show(&mut runnable.access, &copies.folder);
        runnable.data =
            bundle.data.iter().map(|path| (path.clone(), copies.folder.join(path))).collect();
        runnable.builds.push(copies);
        runnable
    }
}

fn lay_out(bundle: &Bundle, folder: &Path) -> Result<()> {
    for (path, original) in &bundle.files {
        let copy = folder.join(path);
        let write = || {
            fs::create_dir_all(copy.with_file_name(""))?;
            if bundle.constants.is_empty() {
                fs::copy(original, &copy)?;
            } else {
                let text = read_bytes(original, SOURCE_BYTES)?;
                fs::write(&copy, with_constants(&text, &bundle.constants))?;
            }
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
