//! Keeps the checkout's path out of builds, so that they can be reused in another checkout.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use memchr::memmem;
use regex::bytes::Regex;

use crate::cache::Root;
use crate::fs::read_bytes;
use crate::limits::SOURCE_BYTES;
use crate::model::{Source, Submission};

/// The folder that stands for the checkout's root in a copy of some of its files.
const ROOT_IN_COPY: &str = "ojrun-root";

/// The flag that makes a compiler write paths from the root, as in the message of an `assert`.
pub struct PrefixMap<'a> {
    pub flag: OsString,
    root: &'a Path,
    own_path: &'a Regex,
}

impl<'a> PrefixMap<'a> {
    pub fn of(source: &'a Source, root: &'a Path) -> Option<Self> {
        let language = &source.language;
        let has_debug_information = language.flags.iter().any(|flag| flag.starts_with("-g"));
        // Compilers split the flag at an `=`.
        if has_debug_information || root.parent().is_none() || root.to_string_lossy().contains('=')
        {
            return None;
        }
        let mut flag = OsString::from(format!("{}=", language.prefix_map_flag.as_ref()?));
        flag.push(root.join("="));
        let map = Self { flag, root, own_path: language.own_path.as_ref()?.regex().ok()? };
        map.is_harmless_to(source.files()).then_some(map)
    }

    /// Whether none of these files asks for its own path, with which a program may find other files.
    pub fn is_harmless_to<'f>(&self, files: impl Iterator<Item = &'f Path>) -> bool {
        let asks = |file: &Path| {
            read_bytes(file, SOURCE_BYTES).is_ok_and(|text| self.own_path.is_match(&text))
        };
        !files.filter(|file| file.starts_with(self.root)).any(asks)
    }

    /// Whether a compiler's messages have full paths, so that the flag has made no difference to them.
    pub fn are_paths_full(&self, messages: &[u8]) -> bool {
        memmem::find(messages, self.root.as_os_str().as_encoded_bytes()).is_some()
    }
}

/// The checkout's path, if a script asks for its own path, on which its output may then depend.
pub fn root_that_matters<'a>(source: &Source, root: &'a Root) -> Option<&'a Path> {
    let language = &source.language;
    // A compiled program has the path written in it, if it asks for it.
    let own_path = language.own_path.as_ref().filter(|_| language.prefix_map_flag.is_none())?;
    let own_path = own_path.regex().ok()?;
    for file in source.files().filter(|file| file.starts_with(&root.path)) {
        let text = read_bytes(file, SOURCE_BYTES).unwrap_or_default();
        if own_path.is_match(&text) {
            return Some(root.work_tree.as_ref().unwrap_or(&root.path));
        }
    }
    None
}

/// The place in a copy for each of a source's files. Their relative paths stay the same.
pub fn places_in_copy<'a>(source: &Source, root: &'a Path) -> impl Fn(&Path) -> PathBuf + 'a {
    let is_inside = source.files().all(|file| file.starts_with(root));
    move |file| match file.strip_prefix(root) {
        Ok(relative) if is_inside => Path::new(ROOT_IN_COPY).join(relative),
        _ => Submission::in_copy(file),
    }
}

/// Where the files in a copy came from.
#[derive(Clone)]
pub struct CopyOrigin {
    /// The copy's top folder.
    pub copy: PathBuf,
    pub root: PathBuf,
    pub working_folder: PathBuf,
}

impl CopyOrigin {
    /// A message with the paths of the originals, from the working folder, in place of the copies'.
    pub fn restore_paths(&self, text: &str) -> String {
        let prefix = |folder: &Path| folder.join("").display().to_string();
        let here = &self.working_folder;
        let mut text = text.to_owned();
        for (copy, original) in
            [(&self.copy.join(ROOT_IN_COPY), &*self.root), (&self.copy, Path::new("/"))]
        {
            if let Ok(way_here) = here.strip_prefix(original) {
                text = text.replace(&prefix(&copy.join(way_here)), "");
            }
            let original = original.strip_prefix(here).unwrap_or(original);
            text = text.replace(&prefix(copy), &prefix(original));
        }
        text
    }
}
