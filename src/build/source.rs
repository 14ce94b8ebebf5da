//! Builds a source with its language's commands.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::runnable::{Runnable, Start};
use super::toolchain::find_program;
use super::{BuildRunners, Builder, depfile};
use crate::cache::{Fingerprint, Inputs, LookUps};
use crate::exec::{Access, processor_features};
use crate::fs::{extension, file_stem, read_text, shown};
use crate::language::jvm::Outline;
use crate::language::template::{self, Values};
use crate::model::{Language, Source};

/// One source on its way through the compiler.
struct Recipe<'a> {
    source: &'a Source,
    /// Where the compiler runs.
    folder: &'a Path,
    values: Values,
}

impl Builder {
    pub(super) fn build_source(
        &self,
        runners: &mut BuildRunners,
        source: &Source,
    ) -> Result<Runnable> {
        let language = &source.language;
        let toolchain = self.toolchain(runners, language)?;
        let project = language
            .project_file
            .as_ref()
            .and_then(|name| source.entry.ancestors().find(|it| it.join(name).is_file()));
        let mut source = source.clone();
        source
            .imported
            .extend(project.into_iter().flat_map(|folder| project_files(folder, language)));

        let own_folder = source.entry.parent().unwrap_or(&self.here);
        let folder = project.or(language.folder.as_deref()).unwrap_or(own_folder);
        let mut values = toolchain.values();
        values.set_list("flags", &language.flags);
        values.set("source", &source.entry);
        values.set_list("sources", [&source.entry].into_iter().chain(&source.linked));
        values.set("dir", own_folder);
        let mut recipe = Recipe { source: &source, folder, values };
        let mut access =
            self.policy.for_source(&source, &toolchain, &named_in_flags(language, folder));
        if template::uses(&language.run, "class") {
            let outline = outline(&source.entry)?;
            recipe.values.set("class", outline.qualified_main(&file_stem(&source.entry)));
            recipe.values.set("class_root", outline.root(own_folder));
            self.policy.show_names(&mut access, &outline.root(own_folder));
        }

        // `strict` hides the user's variables but for these.
        let variables = Vec::from_iter(language.build_reads_env.iter().map(std::env::var_os));
        // A cache may be shared between machines, and `-march=native` builds for one of them.
        let is_native = language.flags.iter().any(|flag| flag.ends_with("=native"));
        let processor = is_native.then(processor_features);
        let method = self.method((&source, &toolchain, folder, variables, processor));
        let mut builds = Vec::new();
        if !language.build.is_empty() {
            let key = self.key(method, &source)?;
            let build = self.cache.get_or_make(key, Some(&self.host.cancel), |out| {
                let inputs = self.compile_source(runners, &recipe, access.clone(), out)?;
                let is_unchanged = self.key(method, &source)? == key;
                Ok(inputs.filter(|_| is_unchanged))
            })?;
            self.policy.show(&mut access, &build.folder);
            recipe.values.set("out", &build.folder);
            builds.push(build);
        }
        Ok(self.runnable(Start::Template(language.clone(), recipe.values), access, method, builds))
    }

    fn key(&self, method: Fingerprint, source: &Source) -> Result<Fingerprint> {
        let mut parts = vec![method];
        for file in [&source.entry].into_iter().chain(&source.linked) {
            parts.push(self.cache.contents_of(file)?);
        }
        Ok(Fingerprint::of(parts))
    }

    fn compile_source(
        &self,
        runners: &mut BuildRunners,
        recipe: &Recipe,
        mut access: Access,
        out: &Path,
    ) -> Result<Option<Inputs>> {
        let (source, language) = (recipe.source, &recipe.source.language);
        let mut values = recipe.values.clone();
        values.set("out", out);
        access.allow_writing(out);
        if template::uses(&language.build, "class_source") {
            values.set("class_source", named_after_public_class(&source.entry, out)?);
        }
        let mut tool_cache = None;
        if template::uses(&language.build, "cache")
            || language.env.values().any(|value| value.contains("{cache}"))
        {
            let key = Fingerprint::of((&language.id, self.host.sandbox));
            let folder = tool_cache.insert(self.cache.tool_folder("languages", key)?);
            values.set("cache", &*folder);
            access.allow_writing(&*folder);
        }
        let private = runners.compiler.empty_folder()?;
        values.set("tmp", &private);
        let mut words = values.command(&language.build);
        if let Some(program) = words.first().and_then(|first| find_program(first, recipe.folder)) {
            words[0] = program.into();
        }
        let mut env = values.variables(&language.env);
        env.extend(
            language
                .build_reads_env
                .iter()
                .filter(|name| !language.env.contains_key(*name))
                .filter(|name| self.variables.iter().all(|(other, _)| other != *name))
                .filter_map(|name| Some((name.clone(), std::env::var_os(name)?))),
        );
        let started = SystemTime::now();
        let (finished, mut observation) = self.compile(
            runners,
            super::Compilation {
                words,
                env,
                folder: recipe.folder,
                private: &private,
                out,
                access,
                patience: 1,
            },
        )?;
        make_all_executable(out)?;

        if language.prints_inputs {
            let mut listed = depfile::parse(&finished.output_head(usize::MAX)?, recipe.folder);
            listed.retain(|file| !file.starts_with(&private) && !file.starts_with(out));
            depfile::add_to(&mut observation, listed, started);
        }
        // `javac` looks up every file in the source's folder. Only a tool that has earlier results
        // at hand can make use of a file without opening it.
        let uses_bytecode =
            observation.files.iter().any(|file| extension(file.path.as_ref()) == "pyc");
        let look_ups = if tool_cache.is_some() || uses_bytecode {
            LookUps::UseContents
        } else {
            LookUps::UseExistence
        };
        let known = Vec::from_iter([out].into_iter().chain(tool_cache.as_deref()));
        let inputs = Inputs::record(&self.cache, observation, &known, look_ups);
        // A compiler may have been given a copy of the source.
        Ok(inputs.and_then(|inputs| inputs.with_file(&self.cache, &source.entry)))
    }
}

fn outline(entry: &Path) -> Result<Outline> {
    Ok(Outline::read(&read_text(entry).with_context(|| format!("cannot read {}", shown(entry)))?))
}

/// Judges take `a.java` with `public class Main`, so where `javac` would not, it gets a copy.
fn named_after_public_class(entry: &Path, out: &Path) -> Result<PathBuf> {
    let has_mark = fs::read(entry)?.starts_with("\u{feff}".as_bytes());
    let class = outline(entry)?.public_class.unwrap_or_else(|| file_stem(entry));
    if class == file_stem(entry) && extension(entry) == "java" && !has_mark {
        return Ok(entry.into());
    }
    let copy = out.join(format!("{class}.java"));
    fs::write(&copy, read_text(entry)?)
        .with_context(|| format!("cannot write {}", shown(&copy)))?;
    Ok(copy)
}

/// Under `strict`, the linker was not allowed to.
pub(super) fn make_all_executable(out: &Path) -> Result<()> {
    for entry in
        fs::read_dir(out)?.flatten().filter(|entry| entry.file_type().is_ok_and(|it| it.is_file()))
    {
        fs::set_permissions(entry.path(), fs::Permissions::from_mode(0o755))?;
    }
    Ok(())
}

/// The project's own file and all its sources in this language.
fn project_files(project: &Path, language: &Language) -> Vec<PathBuf> {
    let entries = WalkDir::new(project).sort_by_file_name().into_iter();
    let visible = entries.filter_entry(|entry| entry.depth() == 0 || !entry.is_hidden()).flatten();
    let belongs = |path: &PathBuf| {
        language.extensions.iter().any(|it| it == extension(path))
            || language.project_file.as_ref().is_some_and(|it| path.ends_with(it))
    };
    visible.map(|entry| entry.into_path()).filter(|path| belongs(path) && path.is_file()).collect()
}

/// What `-I dir`, `-Ldir`, `-lname`, `--extern a=b.rlib`, plain paths and search variables refer to.
fn named_in_flags(language: &Language, folder: &Path) -> Vec<PathBuf> {
    let words = language.flags.iter().enumerate().filter_map(|(at, flag)| {
        const PREFIXES: [&str; 4] = ["-I", "-L", "-isystem", "@"];
        let follows_prefix = at > 0 && PREFIXES.contains(&language.flags[at - 1].as_str());
        let is_path = follows_prefix || flag.contains(['/', '.']);
        let value =
            PREFIXES.iter().find_map(|it| flag.strip_prefix(it)).or(is_path.then_some(flag))?;
        value.rsplit('=').next()
    });
    let variables = language
        .build_reads_env
        .iter()
        .filter_map(|name| language.env.get(name).cloned().or_else(|| std::env::var(name).ok()));
    let lists = words.map(String::from).chain(variables);
    let paths = lists.flat_map(|list| {
        list.split(':').filter(|it| !it.is_empty()).map(|it| folder.join(it)).collect::<Vec<_>>()
    });
    let mut paths: Vec<PathBuf> = paths.filter(|path| path.exists()).collect();
    let libraries = language
        .flags
        .iter()
        .filter_map(|flag| flag.strip_prefix("-l"))
        .flat_map(|name| [format!("lib{name}.a"), format!("lib{name}.so")]);
    let found: Vec<PathBuf> =
        libraries.flat_map(|name| paths.iter().map(move |folder| folder.join(&name))).collect();
    paths.extend(found.into_iter().filter(|path| path.is_file()));
    paths
}
