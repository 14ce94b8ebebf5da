//! Decides which students a download has, and which files belong to each.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::download::{Download, Item, ItemKind};
use super::platforms::{Label, Platform, canvas_label, classroom_prefix, moodle_label};
use crate::discover::archive::{is_archive, is_other_archive};
use crate::discover::conventions::is_generic;
use crate::discover::layout::is_called_main;
use crate::discover::scan::OUTPUTS_TAG;
use crate::fs::{extension, file_name, file_stem};
use crate::language::Languages;
use crate::text::natural;

/// The students of a download.
pub struct Roster {
    pub platform: Option<Platform>,
    /// The students, sorted by name.
    pub students: Vec<Uploader>,
    /// The files that belong to no student.
    pub ignored: Vec<PathBuf>,
}

/// A student, with the files as they are in the download.
#[derive(Default)]
pub struct Uploader {
    /// A printable name that no other student has.
    pub name: String,
    pub files: Vec<Upload>,
    pub is_late: bool,
    /// Whether the platform's number was added to the name, because another student has it too.
    pub has_namesake: bool,
    /// Whether the others' files are named by the platform, and this student's are not.
    pub is_unlabelled: bool,
}

/// One of a student's files.
pub struct Upload {
    pub item: Item,
    /// Its path among the student's own files.
    pub path: PathBuf,
    /// Canvas's number for it.
    pub number: u64,
}

/// A file or folder at the top of the class, with all that is under it.
struct Entry {
    /// Its path in the download.
    path: PathBuf,
    items: Vec<Item>,
}

impl Entry {
    /// Its name, made printable.
    fn name(&self) -> String {
        file_name(&self.path)
    }

    fn is_folder(&self) -> bool {
        let shows_folder =
            |item: &Item| item.path != self.path || matches!(item.kind, ItemKind::Folder);
        self.items.iter().any(shows_folder)
    }

    /// The names directly in it. They may repeat.
    fn children(&self) -> impl Iterator<Item = &OsStr> {
        self.items.iter().filter_map(|item| item.path.strip_prefix(&self.path).ok()?.iter().next())
    }

    fn is_repository(&self) -> bool {
        self.children().any(|name| name == ".git" || name == ".github")
    }

    /// Whether it is the teacher's or a tool's: a list of students, a settings file, a README, or a
    /// folder that ojrun has written.
    fn is_about_class(&self) -> bool {
        if self.is_folder() {
            let is_tag = |name: &OsStr| name == OUTPUTS_TAG;
            let is_feedback = |name: &OsStr| is_tag(name) || extension(name.as_ref()) == "txt";
            return self.children().any(is_tag) && self.children().all(is_feedback);
        }
        let name = self.name().to_lowercase();
        ["csv", "tsv", "xls", "xlsx", "ods", "toml"].contains(&extension(name.as_ref()))
            || file_stem(name.as_ref()) == "readme"
            || ["index.html", "thumbs.db", "desktop.ini"].contains(&&*name)
    }
}

impl Roster {
    /// `name` is the name of the download itself, without `.zip`.
    pub fn read(download: &Download, name: &str, items: Vec<Item>, languages: &Languages) -> Self {
        let (mut labelled, others) = moodle_entries(items);
        let mut platform = (!labelled.is_empty()).then_some(Platform::Moodle);
        let mut entries;
        if let Some((first, _)) = labelled.first() {
            let top = first.path.with_file_name("");
            let wrappers: HashSet<&Path> =
                labelled.iter().flat_map(|(entry, _)| entry.path.ancestors()).collect();
            entries = entries_under(&top, others);
            entries.retain(|entry| !wrappers.contains(entry.path.as_path()));
        } else {
            entries = without_wrappers(others, languages);
            let is_canvas = |entry: &Entry| canvas_label(&entry.name()).is_some();
            let canvas_count = entries.iter().filter(|entry| is_canvas(entry)).count();
            let count = entries.iter().filter(|entry| !entry.is_about_class()).count();
            if canvas_count > 0 && 2 * canvas_count >= count {
                platform = Some(Platform::Canvas);
                for entry in entries.extract_if(.., |entry| is_canvas(entry)) {
                    let label = canvas_label(&entry.name()).unwrap_or_default();
                    labelled.push((entry, label));
                }
            }
        }
        let ignored = entries.extract_if(.., |entry| entry.is_about_class());
        let ignored = ignored.map(|entry| entry.path).collect();
        if platform.is_none()
            && let Some(prefix) = repository_prefix(name, &entries)
        {
            platform = Some(Platform::Classroom);
            for entry in entries.extract_if(.., |entry| entry.name().starts_with(&prefix)) {
                let mut label = plain_label(&entry, &entry.name()[prefix.len()..]);
                // It keeps `hw1-ann` apart from a folder called `ann`.
                label.id = prefix.clone() + &label.student;
                labelled.push((entry, label));
            }
        }

        let mut by_label: BTreeMap<(String, String), Uploader> = BTreeMap::new();
        for (entry, label) in labelled {
            add_entry(&mut by_label, download, entry, label);
        }
        for entry in entries {
            let label = plain_label(&entry, &entry.name());
            add_entry(&mut by_label, download, entry, label).is_unlabelled = platform.is_some();
        }
        Self { platform, students: with_unique_names(by_label), ignored }
    }
}

/// The entries that Moodle has named, in whichever folders they are, and the items outside them.
fn moodle_entries(items: Vec<Item>) -> (Vec<(Entry, Label)>, Vec<Item>) {
    let mut by_path: BTreeMap<PathBuf, Vec<Item>> = BTreeMap::new();
    let mut others = Vec::new();
    for item in items {
        let is_labelled = |name: &OsStr| moodle_label(&name.to_string_lossy()).is_some();
        let depth = item.path.iter().position(is_labelled);
        let path = PathBuf::from_iter(item.path.iter().take(depth.map_or(0, |depth| depth + 1)));
        if depth.is_none() {
            others.push(item);
        } else if !path.iter().any(is_made_by_system) {
            by_path.entry(path).or_default().push(item);
        }
    }
    let mut entries = Vec::new();
    for (path, items) in by_path {
        let entry = Entry { path, items };
        let label = moodle_label(&entry.name()).unwrap_or_default();
        entries.push((entry, label));
    }
    (entries, others)
}

fn is_made_by_system(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b"._") || name == "__MACOSX"
}

/// Groups the items by the visible entries of `top`, and of the folders above it.
fn entries_under(top: &Path, items: Vec<Item>) -> Vec<Entry> {
    let mut by_path: BTreeMap<PathBuf, Vec<Item>> = BTreeMap::new();
    for item in items {
        let depth = item.path.iter().zip(top).take_while(|(own, other)| own == other).count();
        let Some(name) = item.path.iter().nth(depth) else { continue };
        let is_hidden = name.as_encoded_bytes().starts_with(b".");
        if !is_hidden && name != "__MACOSX" && name != "__pycache__" {
            by_path.entry(item.path.iter().take(depth + 1).collect()).or_default().push(item);
        }
    }
    by_path.into_iter().map(|(path, items)| Entry { path, items }).collect()
}

/// The entries of the download or, if one folder wraps the class, of that folder.
fn without_wrappers(items: Vec<Item>, languages: &Languages) -> Vec<Entry> {
    let mut entries = entries_under("".as_ref(), items);
    loop {
        let mut candidates = entries.iter().filter(|entry| !entry.is_about_class());
        let top = match (candidates.next(), candidates.next()) {
            (Some(only), None) if only.is_folder() && !is_one_student(only, languages) => {
                only.path.clone()
            }
            _ => return entries,
        };
        entries = entries_under(&top, entries.into_iter().flat_map(|entry| entry.items).collect());
    }
}

/// Whether the only folder of a download is a student's, and not the class's.
fn is_one_student(folder: &Entry, languages: &Languages) -> bool {
    let is_visible = |name: &&OsStr| !name.as_encoded_bytes().starts_with(b".");
    let names: HashSet<&Path> = folder.children().filter(is_visible).map(Path::new).collect();
    if names.iter().any(|name| canvas_label(&file_name(name)).is_some()) {
        return false;
    }
    let is_source = |name: &Path| languages.by_extension(name).is_some();
    let shows_project = |name: &&Path| {
        (is_source(name) && is_called_main(name))
            || ["src", "Makefile", "CMakeLists.txt", "Cargo.toml"].iter().any(|known| name == known)
    };
    let may_be_student = |item: &Item| {
        let mut below = item.path.iter().skip(folder.path.iter().count());
        let (Some(name), Some(_)) = (below.next(), below.next()) else { return false };
        is_visible(&name)
            && !is_generic(name.as_ref())
            && !["src", "include", "lib"].iter().any(|known| name == *known)
    };
    let is_file = |name: &&Path| {
        is_source(name) || is_archive(name) || is_other_archive(name) || extension(name) == "pdf"
    };
    folder.is_repository()
        || (names.iter().any(shows_project) && !folder.items.iter().any(may_be_student))
        || (names.len() < 2 && names.iter().all(is_file))
}

fn repository_prefix(download_name: &str, entries: &[Entry]) -> Option<String> {
    let parent = entries.first()?.path.parent().map(file_name).filter(|name| !name.is_empty());
    let folders = Vec::from_iter(entries.iter().filter(|entry| entry.is_folder()));
    let repository_count = folders.iter().filter(|folder| folder.is_repository()).count();
    let are_repositories = 2 * repository_count > folders.len();
    if !are_repositories && folders.len() < entries.len() {
        return None;
    }
    let names = Vec::from_iter(folders.iter().map(|folder| folder.name()));
    let names = Vec::from_iter(names.iter().map(String::as_str));
    classroom_prefix(parent.as_deref().unwrap_or(download_name), &names, are_repositories)
}

/// The label of a folder or a file that is named after its student, such as `ann` or `ann.py`.
fn plain_label(entry: &Entry, name: &str) -> Label {
    if entry.is_folder() {
        return Label { student: name.into(), ..Label::default() };
    }
    let mut student = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    // As in `ann.tar.gz` and `ann.py.txt`, but not `ann.lee.py`.
    if let Some((stem, inner)) = student.rsplit_once('.')
        && (inner.eq_ignore_ascii_case("tar")
            || (name.ends_with(".txt") && Languages::builtin().is_code(student.as_ref())))
    {
        student = stem;
    }
    Label { student: student.into(), file: entry.name(), ..Label::default() }
}

/// Gives an entry's files to the student of its label, and returns that student.
fn add_entry<'a>(
    by_label: &'a mut BTreeMap<(String, String), Uploader>,
    download: &Download,
    entry: Entry,
    label: Label,
) -> &'a mut Uploader {
    let student = by_label.entry((label.student, label.id)).or_default();
    student.is_late |= label.is_late;
    let is_name = Path::new(&label.file).file_name() == Some(label.file.as_ref());
    let own_name = OsString::from(if is_name { &label.file } else { "" });
    for mut item in entry.items {
        if matches!(item.kind, ItemKind::Folder) {
            continue;
        }
        download.follow_link(&mut item, &entry.path);
        let mut path = PathBuf::from(&own_name);
        path.extend(item.path.iter().skip(entry.path.iter().count()));
        if path.as_os_str().is_empty() {
            path.extend(entry.path.file_name());
        }
        student.files.push(Upload { item, path, number: label.upload });
    }
    student
}

/// The students, sorted. Those who share a name get the platform's number after it.
fn with_unique_names(by_label: BTreeMap<(String, String), Uploader>) -> Vec<Uploader> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for (name, _) in by_label.keys() {
        *counts.entry(name.clone()).or_default() += 1;
    }
    let mut taken = HashSet::new();
    let mut students = Vec::new();
    for ((name, id), mut student) in by_label {
        student.has_namesake = counts[&name] > 1;
        student.name =
            if student.has_namesake && !id.is_empty() { format!("{name} ({id})") } else { name };
        while !taken.insert(student.name.clone()) {
            student.name.push('+');
        }
        students.push(student);
    }
    students.sort_by(|a, b| natural(&a.name.to_lowercase(), &b.name.to_lowercase()));
    students
}
