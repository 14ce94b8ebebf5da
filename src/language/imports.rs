//! Follows a source's includes and imports without a compiler.
//!
//! Discovery uses this to tell libraries from solvers, the cache to notice edits where a compiler
//! does not say what it read, and `strict` to know which files a program is made of.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::{entry_point, jvm, template};
use crate::fs::{absolute, extension, file_stem, read_text};
use crate::model::{Language, Links, Source};

/// Reads each file and folder once.
#[derive(Default)]
pub struct Scanner {
    /// `None` for a file that cannot be read.
    texts: RefCell<HashMap<PathBuf, Option<Rc<str>>>>,
    folders: RefCell<HashMap<PathBuf, Rc<BTreeSet<OsString>>>>,
}

/// A source with all that it reaches.
pub struct Reach {
    pub source: Source,
    /// The files that are surely parts of it.
    pub parts: Vec<PathBuf>,
}

impl Scanner {
    /// Whether a file has an entry point. True in a language where any file can be run, and for a
    /// file that cannot be read, which must not pass for a library.
    pub fn has_main(&self, file: &Path, language: &Language) -> bool {
        let regex = language.main.as_ref().and_then(|pattern| pattern.regex().ok());
        let (Some(regex), Some(text)) = (regex, self.read(file)) else { return true };
        regex.is_match(text.as_bytes())
    }

    /// Whether a file that another one imports is also a program of its own.
    pub fn runs_by_itself(&self, file: &Path, language: &Language) -> bool {
        entry_point::is_in(&self.text(file), language)
    }

    pub fn mentions(&self, file: &Path, word: &str) -> bool {
        self.text(file).contains(word)
    }

    pub fn reach(&self, entry: &Path, language: &Arc<Language>) -> Reach {
        let folder = entry.parent().unwrap_or(entry);
        let root = if template::uses(&language.build, "class") {
            jvm::Outline::read(&self.text(entry)).root(folder)
        } else {
            folder.to_owned()
        };
        // Each file that was reached, and whether it is surely a part.
        let mut reached: BTreeMap<PathBuf, bool> = BTreeMap::new();
        let mut linked = BTreeSet::new();
        let mut pending = vec![entry.to_owned()];
        while let Some(file) = pending.pop() {
            let companions = self.companions(&file, entry, language);
            linked.extend(companions.iter().cloned());
            let companions = companions.into_iter().map(|path| (path, true));
            for (path, is_part) in
                self.imports(&file, &root, language).into_iter().chain(companions)
            {
                if path != entry && !reached.contains_key(&path) {
                    pending.push(path.clone());
                }
                *reached.entry(path).or_default() |= is_part;
            }
        }
        reached.remove(entry);
        // A source that is included must not be compiled a second time.
        let included = |path: &PathBuf| {
            let mut files = reached.keys().map(PathBuf::as_path).chain([entry]);
            files.any(|file| self.imports(file, &root, language).iter().any(|(it, _)| it == path))
        };
        linked.retain(|path| !included(path));
        let imported = reached.keys().filter(|path| !linked.contains(*path)).cloned().collect();
        Reach {
            source: Source {
                language: language.clone(),
                entry: entry.into(),
                linked: Vec::from_iter(linked),
                imported,
                bundle: None,
            },
            parts: reached
                .into_iter()
                .filter_map(|(path, is_part)| is_part.then_some(path))
                .collect(),
        }
    }

    fn imports(&self, file: &Path, root: &Path, language: &Language) -> Vec<(PathBuf, bool)> {
        let text = self.text(file);
        let bases = BTreeSet::from([file.parent().unwrap_or(root), root]);
        let stem = file_stem(file);
        let mut found = Vec::new();
        for import in &language.imports {
            let Ok(regex) = import.pattern.regex() else { continue };
            let captured =
                regex.captures_iter(text.as_bytes()).filter_map(|it| text.get(it.get(1)?.range()));
            let names = captured
                .flat_map(|list| list.split(','))
                .filter_map(|item| item.split(" as ").next());
            for name in names.map(str::trim).collect::<BTreeSet<_>>() {
                let dotted = name.trim_matches('.').replace('.', "/");
                for pattern in &import.files {
                    let relative = pattern
                        .replace("{stem}", &stem)
                        .replace("{dotted}", &dotted)
                        .replace("{}", name);
                    for path in bases.iter().flat_map(|base| self.matching(base, &relative)) {
                        let is_by_chance = import.loose || relative.contains('*');
                        let is_part = !is_by_chance
                            || language.main.is_none()
                            || !self.has_main(&path, language);
                        found.push((path, is_part));
                    }
                }
            }
        }
        found
    }

    /// Sources without an entry point that belong with `file`, though nothing imports them.
    fn companions(&self, file: &Path, entry: &Path, language: &Language) -> Vec<PathBuf> {
        let stem = match language.links {
            Links::Headers if language.headers.iter().any(|it| it == extension(file)) => {
                file_stem(file)
            }
            Links::Folder if file == entry => "*".into(),
            _ => return Vec::new(),
        };
        let folder = file.parent().unwrap_or(file);
        let sources = language
            .extensions
            .iter()
            .flat_map(|it| self.matching(folder, &format!("{stem}.{it}")));
        let is_test = |path: &Path| file_stem(path).ends_with("_test");
        sources
            .filter(|path| path != entry && !is_test(path) && !self.has_main(path, language))
            .collect()
    }

    /// The files that `relative` names. Its last part may start with `*`.
    fn matching(&self, base: &Path, relative: &str) -> Vec<PathBuf> {
        let (folder, name) = match relative.rsplit_once('/') {
            // An empty name leaves a path that starts at the root.
            Some(("", _)) => return Vec::new(),
            Some((folder, name)) => (absolute(&base.join(folder)).unwrap_or_default(), name),
            None => (base.to_owned(), relative),
        };
        let names = self.file_names(&folder);
        match name.strip_prefix('*') {
            Some(ending) => {
                let ends_so =
                    |name: &&OsString| name.as_encoded_bytes().ends_with(ending.as_bytes());
                names.iter().filter(ends_so).map(|name| folder.join(name)).collect()
            }
            None => Vec::from_iter(names.get(&OsString::from(name)).map(|name| folder.join(name))),
        }
    }

    fn file_names(&self, folder: &Path) -> Rc<BTreeSet<OsString>> {
        let list = || {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            // A named pipe counts, so that it is refused before a compiler waits for it.
            let is_file = |entry: &fs::DirEntry| {
                entry.file_type().is_ok_and(|kind| kind.is_file())
                    || entry.path().metadata().is_ok_and(|metadata| !metadata.is_dir())
            };
            Rc::new(entries.filter(is_file).map(|entry| entry.file_name()).collect())
        };
        self.folders.borrow_mut().entry(folder.into()).or_insert_with(list).clone()
    }

    fn text(&self, file: &Path) -> Rc<str> {
        self.read(file).unwrap_or_default()
    }

    fn read(&self, file: &Path) -> Option<Rc<str>> {
        let read = || read_text(file).ok().map(Into::into);
        self.texts.borrow_mut().entry(file.into()).or_insert_with(read).clone()
    }
}
