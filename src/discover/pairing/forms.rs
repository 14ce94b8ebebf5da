//! Takes files' names apart. Those in one folder that differ only in their numbers share the work.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::rc::Rc;

use super::words::{Name, RoleWord};
use crate::fs::split_path;

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub path: &'a Path,
    /// With `0` for each number.
    pub name: &'a Name,
    pub folder: &'a Name,
    /// The same for the files of one folder whose names differ only in their numbers.
    pub form: usize,
}

struct Form {
    name: Name,
    folder: Rc<Name>,
    /// The same for forms that differ only in role words, separators and letter case.
    family: usize,
}

pub struct Files<'a> {
    paths: &'a [&'a Path],
    forms: Vec<Form>,
    form_of: Vec<usize>,
}

impl<'a> Files<'a> {
    pub fn new(paths: &'a [&'a Path]) -> Self {
        let (mut forms, mut form_of) = (Vec::new(), Vec::with_capacity(paths.len()));
        let mut families: HashMap<Vec<u8>, usize> = HashMap::new();
        let folder_of = |path: &&'a Path| split_path(path).0.as_os_str();
        for run in paths.chunk_by(|a, b| folder_of(a) == folder_of(b)) {
            let folder = Rc::new(Name::of_path(folder_of(&run[0]).as_ref()));
            let mut add_form = |masked: &Vec<u8>| {
                let name = Name::of_file(masked);
                let identity = [&folder.identity[..], &name.identity].concat().to_ascii_lowercase();
                let next = families.len();
                let family = *families.entry(identity).or_insert(next);
                forms.push(Form { name, folder: folder.clone(), family });
                forms.len() - 1
            };
            let mut known: HashMap<Vec<u8>, usize> = HashMap::new();
            for path in run {
                form_of.push(*known.entry(masked(path)).or_insert_with_key(&mut add_form));
            }
        }
        Self { paths, forms, form_of }
    }

    pub fn get(&self, index: usize) -> File<'_> {
        let form = self.form_of[index];
        let Form { name, folder, .. } = &self.forms[form];
        File { path: self.paths[index], name, folder, form }
    }

    /// Each file's index, after that of the first with its family and its numbers, and sorted.
    /// Only such files can pair.
    pub fn kin(&self) -> Vec<(usize, usize)> {
        let mut firsts = HashMap::with_capacity(self.paths.len() / 2);
        let with_first = |(index, (path, &form)): (usize, (&&'a Path, &usize))| {
            let key = (self.forms[form].family, Numbers(split_path(path).1));
            (*firsts.entry(key).or_insert(index), index)
        };
        let mut kin =
            Vec::from_iter(self.paths.iter().zip(&self.form_of).enumerate().map(with_first));
        kin.sort_unstable();
        kin
    }
}

/// The file's name, with `0` for each number.
fn masked(path: &Path) -> Vec<u8> {
    let mut name = split_path(path).1.to_vec();
    name.iter_mut().filter(|it| it.is_ascii_digit()).for_each(|it| *it = b'0');
    name.dedup_by(|a, b| [*a, *b] == *b"00");
    name
}

/// A name, of which only the numbers count.
#[derive(Eq)]
struct Numbers<'a>(&'a [u8]);

impl Numbers<'_> {
    fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.0.split(|it| !it.is_ascii_digit()).filter(|it| !it.is_empty())
    }
}

impl PartialEq for Numbers<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Hash for Numbers<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.iter().for_each(|number| number.hash(state));
    }
}

impl File<'_> {
    pub fn file_name(&self) -> &[u8] {
        split_path(self.path).1
    }

    pub fn before_ending(&self) -> &[u8] {
        let path = self.path.as_os_str().as_encoded_bytes();
        &path[..path.len() - self.path.extension().map_or(0, |ending| ending.len() + 1)]
    }

    /// Its role words, less one for each that `other` has too.
    pub fn roles_beyond(&self, other: Self) -> Vec<RoleWord> {
        let mut roles = [&self.folder.roles[..], &self.name.roles].concat();
        for word in other.folder.roles.iter().chain(&other.name.roles) {
            if let Some(at) = roles.iter().position(|own| own == word) {
                roles.swap_remove(at);
            }
        }
        roles
    }
}
