//! The sources and jars that `javac` is given for a Java source.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use zip::ZipArchive;

use crate::fs::{extension, file_stem, open_without_waiting, read_text, shown};
use crate::language::jvm::{Outline, names_in};
use crate::model::Source;
use crate::text::Bom;

/// A source without `main`, with the names that it uses and the classes that it declares.
struct Library {
    file: PathBuf,
    names: HashSet<String>,
    classes: Vec<String>,
}

/// The source or a copy of it in `out`, and the others that `javac` would not find by itself.
pub fn to_compile(source: &Source, out: &Path) -> Result<Vec<PathBuf>> {
    let mut files = vec![named_after_public_class(&source.entry, out)?];
    files.extend(BTreeSet::from_iter(
        misplaced_classes(source)?.into_iter().chain(source.linked.clone()),
    ));
    Ok(files)
}

/// The linked sources, and those without `main` beside the program that alone declare a class that it
/// uses, as `Bases.java` may declare `Node`. `javac` looks only for `Node.java`.
pub fn with_other_names(source: &Source) -> Result<Vec<PathBuf>> {
    let mut libraries = Vec::new();
    for file in files_in(&source.entry.with_file_name(""), "java") {
        let Ok(text) = read_text(&file) else { continue };
        if file != source.entry && !text.contains("void main") {
            let (names, classes) = (names_in(&text), Outline::read(&text).classes);
            libraries.push(Library { file, names, classes });
        }
    }
    let text = read_source(&source.entry)?;
    let mut declared = HashSet::<_>::from_iter(Outline::read(&text).classes);
    let mut pending = Vec::from_iter(BTreeSet::from_iter(names_in(&text)));
    let mut linked = BTreeSet::from_iter(source.linked.iter().cloned());
    while let Some(name) = pending.pop() {
        if declared.contains(&name) {
            continue;
        }
        let mut found = Vec::from_iter(libraries.iter().filter(|own| own.classes.contains(&name)));
        if found.len() > 1 {
            found.retain(|own| file_stem(&own.file) == name);
        }
        if let [Library { file, names, classes }] = found[..] {
            if file_stem(file) != name {
                linked.insert(file.clone());
            }
            declared.extend(classes.iter().cloned());
            pending.extend(BTreeSet::from_iter(names.iter().cloned()));
        }
    }
    Ok(linked.into_iter().collect())
}

/// The jars beside a source, or in a `lib` in or beside the root of its packages. A jar with the
/// program's own class is an earlier build of it.
pub fn jars_near(source: &Source) -> Result<Vec<PathBuf>> {
    let outline = Outline::read(&read_source(&source.entry)?);
    let own_class = outline.qualified_main(&file_stem(&source.entry)).replace('.', "/") + ".class";
    let is_library = |jar: &PathBuf| {
        let archive = open_without_waiting(jar).ok().and_then(|file| ZipArchive::new(file).ok());
        archive.is_some_and(|archive| archive.index_for_name(&own_class).is_none())
    };
    let folder = source.entry.with_file_name("");
    let root = outline.root(&folder);
    let mut jars = BTreeSet::new();
    for place in [root.join("lib"), root.with_file_name("lib"), folder] {
        jars.extend(files_in(&place, "jar").filter(is_library));
    }
    Ok(jars.into_iter().collect())
}

fn files_in(folder: &Path, wanted: &str) -> impl Iterator<Item = PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    files.filter(move |file| extension(file) == wanted)
}

pub fn read_source(path: &Path) -> Result<String> {
    read_text(path).with_context(|| format!("cannot read {}", shown(path)))
}

/// The Java source, or a copy that `javac` accepts. Judges allow `public class Main` in `a.java`.
fn named_after_public_class(entry: &Path, out: &Path) -> Result<PathBuf> {
    let text = read_source(entry)?;
    let class = Outline::read(&text).public_class.unwrap_or_else(|| file_stem(entry));
    let has_bom = Bom::of(&open_without_waiting(entry)?)? == Some(Bom::Utf8);
    if class == file_stem(entry) && extension(entry) == "java" && !has_bom {
        return Ok(entry.into());
    }
    let copy = out.join(format!("{class}.java"));
    fs::write(&copy, text).with_context(|| format!("cannot write {}", shown(&copy)))?;
    Ok(copy)
}

/// The sources that a program uses, if `javac` would not find them: their folder is not named after
/// their package, or its path has a colon, which ends an entry of the source path.
fn misplaced_classes(source: &Source) -> Result<Vec<PathBuf>> {
    let entry = read_source(&source.entry)?;
    let outline = Outline::read(&entry);
    let folder = source.entry.with_file_name("");
    let has_colon = folder.as_os_str().as_encoded_bytes().contains(&b':');
    if !has_colon && (outline.package.is_none() || outline.root(&folder) != folder) {
        return Ok(Vec::new());
    }
    // The copy of a submission does not list its imports.
    let beside = files_in(&folder, "java").filter(|file| *file != source.entry);
    let mut unused = BTreeSet::from_iter(beside.chain(source.imported.iter().cloned()));
    let mut used = Vec::new();
    let mut pending = vec![(names_in(&entry), outline)];
    for file in &source.linked {
        let text = read_source(file)?;
        pending.push((names_in(&text), Outline::read(&text)));
    }
    while let Some((names, user)) = pending.pop() {
        let is_needed = |class: &str| {
            names.contains(class) && !user.classes.iter().any(|declared| declared == class)
        };
        for file in unused.extract_if(.., |file| is_needed(&file_stem(file))) {
            let text = read_source(&file)?;
            let other = Outline::read(&text);
            let is_imported = |package: &str| package.split('.').all(|part| names.contains(part));
            let is_visible =
                other.package == user.package || other.package.as_deref().is_some_and(is_imported);
            if is_visible && other.classes.iter().any(|class| *class == file_stem(&file)) {
                used.push(file);
                pending.push((names_in(&text), other));
            }
        }
    }
    Ok(used)
}
