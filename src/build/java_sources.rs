//! The sources and jars that `javac` is given for a Java source.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use zip::ZipArchive;

use crate::fs::{extension, file_stem, open_without_waiting, read_text, shown};
use crate::language::jvm::{Outline, names_in};
use crate::model::Source;
use crate::text::Bom;

/// A source, with the names that it uses and what it declares.
struct JavaFile {
    path: PathBuf,
    names: BTreeSet<String>,
    outline: Outline,
}

impl JavaFile {
    fn new(path: &Path, text: &str) -> Self {
        let names = names_in(text).into_iter().collect();
        Self { path: path.into(), names, outline: Outline::read(text) }
    }

    /// Whether it declares a class, and `user` is in its package or imports that.
    fn offers(&self, class: &str, user: &Self) -> bool {
        let is_imported = |package: &str| package.split('.').all(|part| user.names.contains(part));
        let package = &self.outline.package;
        self.outline.classes.iter().any(|own| own == class)
            && (*package == user.outline.package || package.as_deref().is_some_and(is_imported))
    }
}

/// A class that a program takes from another source.
struct UsedClass {
    path: PathBuf,
    /// Where `javac` looks for it, from the root of the packages.
    usual_path: PathBuf,
}

impl UsedClass {
    fn is_in_file_of_its_name(&self) -> bool {
        self.path.file_name() == self.usual_path.file_name()
    }
}

/// The source or a copy of it in `out`, and the others that `javac` would not find by itself.
pub fn to_compile(source: &Source, out: &Path) -> Result<Vec<PathBuf>> {
    let mut others = BTreeSet::from_iter(source.linked.iter().cloned());
    let outline = Outline::read(&read_source(&source.entry)?);
    let folder = source.entry.with_file_name("");
    let root = outline.root(&folder);
    // A colon ends an entry of the source path.
    let has_colon = folder.as_os_str().as_encoded_bytes().contains(&b':');
    for class in used_classes(source)? {
        if class.is_in_file_of_its_name() && (has_colon || !root.join(&class.usual_path).exists()) {
            others.insert(class.path);
        }
    }
    Ok([named_after_public_class(&source.entry, out)?].into_iter().chain(others).collect())
}

/// The linked sources, and those that `javac` misses since they are not named after the class that is
/// used, as `Bases.java` may declare `Node`.
pub fn with_other_names(source: &Source) -> Result<Vec<PathBuf>> {
    let mut linked = BTreeSet::from_iter(source.linked.iter().cloned());
    let used = used_classes(source)?.into_iter();
    linked.extend(used.filter(|class| !class.is_in_file_of_its_name()).map(|class| class.path));
    Ok(linked.into_iter().collect())
}

/// A class for each other source that a program uses. It is in the file of its name, or else in the
/// only source without `main` that declares it.
fn used_classes(source: &Source) -> Result<Vec<UsedClass>> {
    let mut by_stem = HashMap::new();
    let mut libraries = Vec::new();
    // The copy of a submission does not list its imports.
    let folder = source.entry.with_file_name("");
    let beside = files_in(&folder, "java");
    for path in BTreeSet::from_iter(beside.chain(source.imported.iter().cloned())) {
        if let Some(text) = read_text(&path).ok().filter(|_| path != source.entry) {
            libraries.extend((!text.contains("void main")).then(|| JavaFile::new(&path, &text)));
            by_stem.insert(file_stem(&path), path);
        }
    }
    let read = |path: &Path| read_source(path).map(|text| JavaFile::new(path, &text));
    let mut pending = vec![read(&source.entry)?];
    let mut declared = HashSet::<_>::from_iter(pending[0].outline.classes.clone());
    let mut used = Vec::new();
    while let Some(user) = pending.pop() {
        for class in &user.names {
            if declared.contains(class) || user.outline.nested_classes.contains(class) {
                continue;
            }
            let namesake = by_stem.get(class).map(|path| read(path)).transpose()?;
            let others = Vec::from_iter(libraries.iter().filter(|own| own.offers(class, &user)));
            let file = match (namesake.filter(|own| own.offers(class, &user)), &others[..]) {
                (Some(namesake), _) => namesake,
                (None, [only]) => read(&only.path)?,
                _ => continue,
            };
            declared.extend(file.outline.classes.iter().cloned());
            let usual_path = file.outline.package_folder().join(format!("{class}.java"));
            used.push(UsedClass { path: file.path.clone(), usual_path });
            pending.push(file);
        }
    }
    Ok(used)
}

/// The jars beside a source, or in a `lib` or `libs` in or beside the root of its packages. A jar with the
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
    let libraries = ["lib", "libs"].map(|name| [root.join(name), root.with_file_name(name)]);
    for place in libraries.into_iter().flatten().chain([folder]) {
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
