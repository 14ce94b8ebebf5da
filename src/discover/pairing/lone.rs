//! What a file without a partner is. An input must not vanish because its answer is missing.

use std::collections::HashSet;
use std::path::Path;

use super::forms::File;
use super::words::{Name, Place, Role, RoleWord};
use crate::fs::{extension, file_name, file_stem};

const PROSE_AND_BUILD_STEMS: [&str; 12] = [
    "readme",
    "license",
    "notes",
    "makefile",
    "gnumakefile",
    "cmakelists",
    "manifest",
    "configure",
    "doxyfile",
    "dockerfile",
    "constraints",
    "version",
];

/// What `X.in` turns into when a build system fills it in.
const TEMPLATE_ENDINGS: [&str; 20] = [
    "h", "hpp", "c", "cpp", "py", "sh", "rs", "pc", "cmake", "mk", "am", "toml", "json", "xml",
    "yml", "yaml", "conf", "cfg", "spec", "desktop",
];

pub enum Kind {
    Input,
    Answer,
    Template,
    Other,
}

/// Where a file is, and how its name is built.
type Shape<'a> = (&'a Path, &'a [RoleWord], bool);

/// The shapes of the files that did pair.
#[derive(Default)]
pub struct Shapes<'a> {
    inputs: HashSet<Shape<'a>>,
    answers: HashSet<Shape<'a>>,
}

impl<'a> Shapes<'a> {
    pub fn learn(&mut self, [input, answer]: [File<'a>; 2]) {
        self.inputs.extend(shapes(input));
        self.answers.extend(shapes(answer));
    }

    pub fn kind(&self, file: File, is_named: bool) -> Kind {
        let is_plain = file.name.has_neutral_ending || !file.file_name().contains(&b'.');
        let is_like = |known: &HashSet<Shape>| {
            let is_marked = !file.name.roles.is_empty() || (is_plain && file.name.has_digit());
            is_marked && shapes(file).any(|shape| known.contains(&shape))
        };
        let role = evident_role(file, is_plain);
        let is_among =
            |known: &HashSet<Shape>| shapes(file).take(1).any(|shape| known.contains(&shape));
        if is_named && !matches!(role, Some(Role::Answer { .. })) && (is_plain || role.is_some()) {
            Kind::Input
        } else if is_prose_or_build_file(file.path) {
            if role == Some(Role::Input) { Kind::Template } else { Kind::Other }
        } else if role.is_some() && is_among(&self.answers) && !is_among(&self.inputs) {
            Kind::Answer
        } else if role == Some(Role::Input) || (role.is_none() && is_like(&self.inputs)) {
            Kind::Input
        } else if role.is_some() || is_like(&self.answers) {
            Kind::Answer
        } else {
            Kind::Other
        }
    }
}

/// In its own folder and, for the sake of one folder a case, in the folder above.
fn shapes(file: File<'_>) -> impl Iterator<Item = Shape<'_>> {
    let levels = if file.name.roles.is_empty() { 1 } else { 2 };
    let folders = file.path.ancestors().skip(1).take(levels);
    folders.map(move |folder| (folder, &file.name.roles[..], file.name.has_neutral_ending))
}

/// The role of `1.in`, `T.in.1`, `input3.txt` or `in/x.txt`, which needs no partner to be sure.
fn evident_role(file: File, is_plain: bool) -> Option<Role> {
    // Words such as `a`, `res` and `sol` have too many other uses.
    let is_clear =
        |word: &&RoleWord| ["in", "ou", "ans"].iter().any(|it| word.word.starts_with(it));
    let is_only_roles = |name: &Name| !name.identity.iter().any(u8::is_ascii_alphabetic);
    let last_ending = extension(file.path).to_ascii_lowercase();
    let has_other_ending = !is_plain
        && !last_ending.is_empty()
        && last_ending.bytes().all(|it| it.is_ascii_alphabetic())
        && file.name.roles.last().is_none_or(|word| word.word != last_ending);
    if has_other_ending {
        return None;
    }
    let folder = Name::of_folder(file.path.parent()?.file_name()?.as_encoded_bytes());
    let by_extension = file.name.roles.iter().rfind(|word| word.place == Place::Ending);
    let by_stem = file.name.roles.last().filter(|_| is_plain && is_only_roles(file.name));
    let by_folder = folder.roles.last().filter(|_| is_plain && folder.identity.is_empty());
    by_extension.or(by_stem).or(by_folder).filter(is_clear).map(|word| word.role)
}

fn is_prose_or_build_file(path: &Path) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let first_part = name.split('.').next().unwrap_or_default();
    let filled_in = file_stem(path).to_ascii_lowercase();
    let is_in_requirements = path.parent().is_some_and(|folder| folder.ends_with("requirements"));
    PROSE_AND_BUILD_STEMS.contains(&first_part)
        || first_part.contains("requirements")
        || is_in_requirements
        || (name.ends_with(".in") && TEMPLATE_ENDINGS.contains(&extension(Path::new(&filled_in))))
}
