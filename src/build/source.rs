//! Builds a source with its language's commands.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::cache::{Inputs, Key};
use super::runnable::{Runnable, Start};
use super::toolchain::{Toolchain, find_program};
use super::{Bench, Builder, depfile};
use crate::exec::Access;
use crate::language::jvm::Outline;
use crate::language::template::{self, Values};
use crate::model::{Language, Sandbox, Source};
use crate::text::{extension, file_stem, read_text, shown};

/// One source on its way through the compiler.
struct Recipe<'a> {
    source: &'a Source,
    toolchain: &'a Toolchain,
    /// Where the compiler runs.
    folder: &'a Path,
    /// Libraries and folders that the flags name.
    named_in_flags: Vec<PathBuf>,
    values: Values,
}

impl Builder<'_> {
    pub(super) fn build_source(&self, bench: &mut Bench, source: &Source) -> Result<Runnable> {
        let language = &source.language;
        let toolchain = self.toolchain(bench, language)?;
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
        let mut recipe = Recipe {
            source: &source,
            toolchain: &toolchain,
            folder,
            named_in_flags: named_in_flags(language, folder),
            values,
        };
        let mut access = self.exposure.for_source(&source, &toolchain, &recipe.named_in_flags);
        if template::uses(&language.run, "class") {
            let outline = outline(&source.entry)?;
            recipe.values.set("class", outline.qualified_main(&file_stem(&source.entry)));
            recipe.values.set("class_root", outline.root(own_folder));
            self.exposure.show_names(&mut access, &outline.root(own_folder));
        }

        let mut inputs = source.imported.clone();
        if !language.build.is_empty() {
            let key = self.key(&recipe)?;
            let slot = self.cache.slot(&key);
            let out = slot.get_or_make(self.host, |out| {
                let inputs = self.compile_source(bench, &recipe, access.clone(), out)?;
                Ok((self.key(&recipe)? == key).then_some(inputs))
            })?;
            inputs.extend(slot.inputs());
            self.exposure.show(&mut access, &out);
            recipe.values.set("out", out);
        }
        let start = Start::Template(language.clone(), recipe.values);
        let method = describe(language, &toolchain);
        Ok(Runnable { inputs, method, ..self.runnable(start, access) })
    }

    fn key(&self, recipe: &Recipe) -> Result<String> {
        let language = &recipe.source.language;
        let variables: Vec<_> = language.build_reads_env.iter().map(std::env::var_os).collect();
        // What was built with the answers in reach must not serve a strict run.
        let is_strict = self.host.sandbox == Sandbox::Strict;
        let key = Key::new().with((&language.build, &language.flags, &language.env, variables));
        let key = key.with((recipe.toolchain, recipe.folder, &recipe.source.linked, is_strict));
        Ok(recipe.source.files().try_fold(key, Key::with_contents)?.finish())
    }

    fn compile_source(
        &self,
        bench: &mut Bench,
        recipe: &Recipe,
        mut access: Access,
        out: &Path,
    ) -> Result<Inputs> {
        let (source, language) = (recipe.source, &recipe.source.language);
        let mut values = recipe.values.clone();
        values.set("out", out);
        access.allow_writing(out);
        if template::uses(&language.build, "class_source") {
            values.set("class_source", named_after_public_class(&source.entry, out)?);
        }
        if template::uses(&language.build, "cache")
            || language.env.values().any(|it| it.contains("{cache}"))
        {
            let cache = self.cache.folder(
                "languages",
                &Key::new().with((&language.id, self.host.sandbox)).finish(),
            )?;
            values.set("cache", &cache);
            access.allow_writing(cache);
        }
        let private = bench.compiler.empty_folder()?;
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
                .filter_map(|name| Some((name.clone(), std::env::var_os(name)?))),
        );
        let finished = self.compile(
            bench,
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

        let rules =
            if language.prints_inputs { finished.output_head(usize::MAX)? } else { Vec::new() };
        let mut inputs = depfile::parse(&rules, recipe.folder);
        // The key has the contents of the source's own files, so that touching one changes nothing.
        inputs.files.retain(|file| !source.files().any(|own| own == file));
        inputs.files.extend(possible_shadows(&inputs.files, recipe));
        inputs.files.extend(recipe.named_in_flags.iter().filter(|path| path.is_file()).cloned());
        Ok(inputs)
    }
}

pub(super) fn describe(language: &Language, toolchain: &Toolchain) -> String {
    let Language { build, flags, run, env, build_reads_env, .. } = language;
    let variables = Vec::from_iter(build_reads_env.iter().map(std::env::var_os));
    format!(
        "{:?}",
        (
            &toolchain.tool,
            &toolchain.runtime,
            &toolchain.version,
            build,
            flags,
            run,
            env,
            variables
        )
    )
}

/// Where a new file would be found before one that was read. That they are absent is an input too.
fn possible_shadows(read: &[PathBuf], recipe: &Recipe) -> Vec<PathBuf> {
    let searched: Vec<&PathBuf> = recipe.named_in_flags.iter().filter(|it| it.is_dir()).collect();
    let mut shadows = Vec::new();
    for file in
        read.iter().map(PathBuf::as_path).chain(recipe.source.imported.iter().map(PathBuf::as_path))
    {
        let names = searched.iter().filter_map(|folder| file.strip_prefix(folder).ok());
        for name in names.chain(file.file_name().map(Path::new)) {
            shadows
                .extend(searched.iter().map(|folder| folder.join(name)).filter(|it| !it.exists()));
        }
    }
    shadows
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
