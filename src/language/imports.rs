//! Follows a source's includes and imports without a compiler.
//!
//! Discovery uses this to distinguish libraries from solvers, the cache to notice edits where a
//! compiler does not list its inputs, and `strict` to know which files a program may read.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use regex::bytes::Regex;

use super::behaviour::Behaviour;
use super::definitions::implement_the_same;
use super::preprocessor::active_code;
use super::{entry_point, go_constraints, jvm, template};
use crate::fs::{absolute, extension, file_stem, read_text};
use crate::model::{Language, Links, Pattern, Source};
use crate::text::byte_regex;

/// A scanner of sources. It reads each file and folder once.
#[derive(Default)]
pub struct Scanner {
    /// `None` for a file that cannot be read.
    texts: RefCell<HashMap<PathBuf, Option<Rc<str>>>>,
    folders: RefCell<HashMap<PathBuf, Rc<BTreeSet<OsString>>>>,
    /// Whether `folders` already has all the files that imports may lead to.
    is_confined: bool,
}

/// A source with all the files that it imports, directly or not.
pub struct ScannedSource {
    pub source: Source,
    /// The files that certainly belong to it. A loose pattern may also match other solvers.
    pub parts: Vec<PathBuf>,
}

impl Scanner {
    /// A scanner that follows imports only to these files.
    pub fn confined_to(files: &[PathBuf]) -> Self {
        let mut folders: HashMap<PathBuf, Rc<BTreeSet<OsString>>> = HashMap::new();
        for file in files {
            let names = folders.entry(file.with_file_name("")).or_default();
            Rc::make_mut(names).extend(file.file_name().map(OsStr::to_owned));
        }
        Self { texts: RefCell::default(), folders: RefCell::new(folders), is_confined: true }
    }

    /// Whether a file has an entry point. True in a language where any file can be run, and for a
    /// file that cannot be read, which must not be mistaken for a library.
    pub fn has_main(&self, file: &Path, language: &Language) -> bool {
        let Some(Ok(main)) = language.main.as_ref().map(Pattern::regex) else { return true };
        let Some(text) = self.read(file) else { return true };
        main.find_iter(text.as_bytes()).any(|found| {
            let before = &text.as_bytes()[..found.start()];
            let line = before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
            !line.trim_ascii_start().starts_with(b"//")
        })
    }

    /// Like `has_main`, but in C or C++ one that a comment or an `#ifdef` leaves out does not count.
    pub fn has_active_main(&self, file: &Path, language: &Language) -> bool {
        let has_main = self.has_main(file, language);
        match language.main.as_ref().map(Pattern::regex) {
            Some(Ok(main)) if has_main && language.links == Links::Headers => {
                main.is_match(active_code(&self.text(file), &language.flags).as_bytes())
            }
            _ => has_main,
        }
    }

    /// Whether a file that another one imports is also a program of its own.
    pub fn runs_by_itself(&self, file: &Path, language: &Language) -> bool {
        entry_point::is_in(&self.text(file), language)
    }

    /// Whether a source defines functions or classes, and has no entry point.
    pub fn only_defines(&self, file: &Path, language: &Language) -> bool {
        entry_point::only_defines(&self.text(file), language)
    }

    pub fn only_has_classes(&self, file: &Path, language: &Language) -> bool {
        entry_point::only_has_classes(&self.text(file), language)
    }

    /// Whether a source has nothing but comments. One that cannot be read may have code.
    pub fn is_blank(&self, file: &Path, language: &Language) -> bool {
        self.read(file).is_some_and(|text| entry_point::is_blank(&text, language))
    }

    /// Whether Go would leave a file out of a program, for its name, its package or its constraint.
    fn is_outside_go_program(&self, file: &Path, language: &Language) -> bool {
        static IN_MAIN: LazyLock<Regex> =
            LazyLock::new(|| byte_regex(r"(?m)^[^/\n]*\bpackage\s+main\b"));
        file_stem(file).starts_with('_')
            || go_constraints::is_left_out(&self.text(file), &language.flags)
            || self.read(file).is_some_and(|text| !IN_MAIN.is_match(text.as_bytes()))
    }

    /// Adds what a file does to what its program does.
    pub fn add_behaviour(&self, file: &Path, language: &Language, behaviour: &mut Behaviour) {
        behaviour.add_source(&self.text(file), language);
    }

    pub fn mentions(&self, file: &Path, word: &str) -> bool {
        self.text(file).contains(word)
    }

    /// The short texts between a source's quotes, in lower case and without what precedes a slash.
    pub fn quoted_names(&self, file: &Path) -> HashSet<String> {
        const LONGEST_NAME: usize = 255;
        let text = self.text(file);
        let names = text.split(['"', '\'']).filter_map(|part| part.rsplit(['/', '\\']).next());
        names.filter(|name| name.len() <= LONGEST_NAME).map(str::to_lowercase).collect()
    }

    /// Follows all imports from `entry`.
    pub fn scan(&self, entry: &Path, language: &Arc<Language>) -> ScannedSource {
        let folder = entry.parent().unwrap_or(entry);
        let root = if template::uses(&language.build, "class") {
            jvm::Outline::read(&self.text(entry)).root(folder)
        } else {
            folder.to_owned()
        };
        // Each file that was reached, and whether it certainly belongs to the program.
        let mut reached: BTreeMap<PathBuf, bool> = BTreeMap::new();
        let mut linked = BTreeSet::new();
        let mut included = BTreeSet::new();
        let mut pending = vec![entry.to_owned()];
        while let Some(file) = pending.pop() {
            let mut found = self.imports(&file, &root, language);
            included.extend(found.iter().map(|(path, _)| path.clone()));
            for path in self.linked_with(&file, entry, language) {
                linked.insert(path.clone());
                found.push((path, true));
            }
            for (path, is_part) in found {
                if path != entry && !reached.contains_key(&path) {
                    pending.push(path.clone());
                }
                *reached.entry(path).or_default() |= is_part;
            }
        }
        reached.remove(entry);
        // A source that is included must not be compiled a second time.
        linked.retain(|path| !included.contains(path));
        let imported = reached.keys().filter(|path| !linked.contains(*path)).cloned().collect();
        let linked = Vec::from_iter(linked);
        let source = Source {
            language: language.clone(),
            entry: entry.into(),
            linked,
            imported,
            readable: Vec::new(),
            bundle: None,
            project: None,
            call: None,
        };
        reached.retain(|_, is_part| *is_part);
        ScannedSource { source, parts: reached.into_keys().collect() }
    }

    /// Whether a program imports a file by name, or has code that uses the Java class in it.
    pub fn surely_uses(&self, source: &Source, file: &Path) -> bool {
        if self.scan(&source.entry, &source.language).parts.iter().any(|part| part == file) {
            return true;
        }
        let class = file_stem(file);
        let uses_class = |user: &Path| jvm::names_in(&self.text(user)).contains(&*class);
        // A name in lower case is more often a variable's.
        extension(file) == "java"
            && class.starts_with(char::is_uppercase)
            && source.files().any(|user| user != file && uses_class(user))
    }

    /// The files that `file` imports directly, and whether each certainly belongs to the program.
    fn imports(&self, file: &Path, root: &Path, language: &Language) -> Vec<(PathBuf, bool)> {
        let text = self.text(file);
        let bases = BTreeSet::from([file.parent().unwrap_or(root), root]);
        let stem = file_stem(file);
        let mut found = Vec::new();
        for import in &language.imports {
            for name in imported_names(&text, &import.pattern) {
                // `Solution2.java` may have a `class Solution` of its own.
                if import.loose && name != stem && declares_class(&text, name) {
                    continue;
                }
                let dotted = name.trim_matches('.').replace('.', "/");
                for pattern in &import.files {
                    let relative = pattern
                        .replace("{stem}", &stem)
                        .replace("{dotted}", &dotted)
                        .replace("{}", name);
                    let is_exact = !import.loose && !relative.contains('*');
                    for path in bases.iter().flat_map(|base| self.matching(base, &relative)) {
                        let is_part =
                            is_exact || language.main.is_none() || !self.has_main(&path, language);
                        found.push((path, is_part));
                    }
                }
            }
        }
        found
    }

    /// The sources without an entry point that are linked because of `file`, as `a.c` is for `a.h`.
    fn linked_with(&self, file: &Path, entry: &Path, language: &Language) -> Vec<PathBuf> {
        let is_header = language.headers.iter().any(|header| header == extension(file));
        let stem = match language.links {
            Links::Headers if is_header => file_stem(file),
            Links::Folder if file == entry && self.has_main(entry, language) => "*".into(),
            _ => return Vec::new(),
        };
        let mut sources = Vec::new();
        for extension in &language.extensions {
            for path in self.matching(file.parent().unwrap_or(file), &format!("{stem}.{extension}"))
            {
                let is_test = file_stem(&path).ends_with("_test");
                let is_apart = language.id == "go" && self.is_outside_go_program(&path, language);
                if path != entry && !is_test && !is_apart && !self.has_main(&path, language) {
                    sources.push(path);
                }
            }
        }
        if is_header {
            sources.retain(|other| !self.implement_the_same([entry, other], file));
        }
        sources
    }

    /// Whether two sources define the same function of a header, as two solvers for one grader do.
    pub fn implement_the_same(&self, sources: [&Path; 2], header: &Path) -> bool {
        let [one, other] = sources.map(|source| self.text(source));
        implement_the_same([&one, &other], &self.text(header))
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
            Some(suffix) => names
                .iter()
                .filter(|name| name.as_encoded_bytes().ends_with(suffix.as_bytes()))
                .map(|name| folder.join(name))
                .collect(),
            None if names.contains(OsStr::new(name)) => vec![folder.join(name)],
            None => Vec::new(),
        }
    }

    fn file_names(&self, folder: &Path) -> Rc<BTreeSet<OsString>> {
        let list = || {
            if self.is_confined {
                return Rc::default();
            }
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

    /// The text of a file, which is empty if it cannot be read.
    pub fn text(&self, file: &Path) -> Rc<str> {
        self.read(file).unwrap_or_default()
    }

    fn read(&self, file: &Path) -> Option<Rc<str>> {
        let read = || read_text(file).ok().map(Into::into);
        self.texts.borrow_mut().entry(file.into()).or_insert_with(read).clone()
    }
}

/// The names that an import pattern captures: `a` and `b` for `import a, b as c`.
fn imported_names<'a>(text: &'a str, pattern: &Pattern) -> BTreeSet<&'a str> {
    let Ok(regex) = pattern.regex() else { return BTreeSet::new() };
    let lists =
        regex.captures_iter(text.as_bytes()).filter_map(|found| text.get(found.get(1)?.range()));
    let items = lists.flat_map(|list| list.split(','));
    items.filter_map(|item| item.split(" as ").next()).map(str::trim).collect()
}

fn declares_class(text: &str, name: &str) -> bool {
    let declaration = format!("class {name}");
    let mut rests = text.split(&declaration).skip(1);
    rests.any(|rest| rest.starts_with(|next: char| next.is_whitespace() || "{<".contains(next)))
}
