//! Classifies the files that did not pair. An input must not vanish because its answer is missing.

use std::collections::HashSet;
use std::path::Path;

use super::patterns::SplitFile;
use super::words::{FileRole, RoleWord, SplitName, WordPlace};
use crate::fs::{extension, file_name, file_stem, split_path};

const PROSE_AND_BUILD_STEMS: &str = "readme license notes makefile gnumakefile cmakelists manifest \
    configure doxyfile dockerfile constraints version";

/// The extensions that make `X.in` a template for a build system, as in `config.h.in`.
const TEMPLATE_EXTENSIONS: &str =
    "h hpp c cpp py sh rs pc cmake mk am toml json xml yml yaml conf cfg spec desktop";

/// The words that people put with `input` in a case's name. With others, it may be any data file.
const CASE_WORDS: &str =
    "my day part puzzle problem task question sample example test case real full actual custom";

pub enum UnpairedKind {
    Input,
    PossibleInput,
    Answer,
    Template,
    Other,
}

/// A file's folder, the role words in its name, and whether its extension is neutral.
type NameShape<'a> = (&'a Path, &'a [RoleWord], bool);

/// The shapes of the files that did pair.
#[derive(Default)]
pub struct PairedShapes<'a> {
    inputs: HashSet<NameShape<'a>>,
    answers: HashSet<NameShape<'a>>,
}

impl<'a> PairedShapes<'a> {
    pub fn learn(&mut self, input: SplitFile<'a>, answer: SplitFile<'a>) {
        self.inputs.extend(shapes(input));
        self.answers.extend(shapes(answer));
    }

    /// Classifies a file by its name and by the pairs near it. `is_named` is as in `pair`.
    pub fn classify(&self, file: SplitFile, is_named: bool) -> UnpairedKind {
        let is_plain = file.is_plain();
        let role = evident_role(file, is_plain);
        let may_be_case = !file.name.roles.is_empty() || (is_plain && file.name.has_digit());
        let is_near = |known: &HashSet<NameShape>| {
            may_be_case && shapes(file).any(|shape| known.contains(&shape))
        };
        let is_beside = |known: &HashSet<NameShape>| {
            shapes(file).next().is_some_and(|own| known.contains(&own))
        };
        let is_input = role == Some(FileRole::Input);
        if is_named && (is_input || (role.is_none() && is_plain)) {
            UnpairedKind::Input
        } else if is_prose_or_build_file(file.path) {
            if is_input { UnpairedKind::Template } else { UnpairedKind::Other }
        } else if role.is_some() && is_beside(&self.answers) && !is_beside(&self.inputs) {
            UnpairedKind::Answer
        } else if is_input || (role.is_none() && is_near(&self.inputs)) {
            UnpairedKind::Input
        } else if role.is_some() || is_near(&self.answers) {
            UnpairedKind::Answer
        } else if is_possible_input(file) {
            UnpairedKind::PossibleInput
        } else {
            UnpairedKind::Other
        }
    }
}

/// A file's shape in its own folder, then in the one above, since each case may have a folder.
fn shapes(file: SplitFile<'_>) -> impl Iterator<Item = NameShape<'_>> {
    let levels = if file.name.roles.is_empty() { 1 } else { 2 };
    let folders = file.path.ancestors().skip(1).take(levels);
    folders.map(move |folder| (folder, &file.name.roles[..], file.name.has_neutral_extension))
}

/// The role that is clear from a path alone, as for `1.in`, `T.in.1`, `input3.txt` or `in/x.txt`.
fn evident_role(file: SplitFile, is_plain: bool) -> Option<FileRole> {
    let roles = &file.name.roles;
    let last_extension = extension(file.path).to_ascii_lowercase();
    let has_other_extension = !is_plain
        && !last_extension.is_empty()
        && last_extension.bytes().all(|byte| byte.is_ascii_alphabetic())
        && roles.last().is_none_or(|role| role.word != last_extension);
    if has_other_extension {
        return None;
    }
    let folder = SplitName::of_folder(split_path(split_path(file.path).0).1);
    let has_other_words = file.name.identity.iter().any(u8::is_ascii_alphabetic);
    // People save an output under the name of its input, as `my_outputs/input1`.
    let has_only_outputs = ["", "my", "actual"]
        .iter()
        .any(|word| folder.identity.eq_ignore_ascii_case(word.as_bytes()))
        && !folder.roles.is_empty()
        && folder.roles.iter().all(|role| role.word.starts_with("output"));
    let word = match roles.iter().rfind(|word| word.place == WordPlace::Extension) {
        Some(word) => word,
        None if is_plain && !roles.is_empty() && has_only_outputs => folder.roles.last()?,
        None if is_plain && !roles.is_empty() && !has_other_words => roles.last()?,
        None if is_plain && folder.identity.is_empty() => folder.roles.last()?,
        None => return None,
    };
    // Words such as `a`, `res` and `sol` have too many other uses.
    let is_clear = ["in", "ou", "cin", "cout", "ans", "expected", "saida", "salida"]
        .iter()
        .any(|prefix| word.word.starts_with(prefix));
    is_clear.then_some(word.role)
}

/// Whether a name is `input` with only numbers, single letters and `CASE_WORDS`: `day1input.txt`.
fn is_possible_input(file: SplitFile) -> bool {
    let is_case_word = |word: &[u8]| {
        word.len() == 1
            || CASE_WORDS.split(' ').any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
    };
    // Each number is one digit in a pattern.
    matches!(file.name.roles[..], [RoleWord { word: "input", .. }])
        && file.is_plain()
        && file.name.identity.split(|&byte| byte == b' ').all(is_case_word)
}

pub fn is_prose_or_build_file(path: &Path) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let first_part = name.split('.').next().unwrap_or_default();
    let stem = file_stem(path).to_ascii_lowercase();
    let is_in = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    is_in(PROSE_AND_BUILD_STEMS, first_part)
        || first_part.contains("requirements")
        || path.parent().is_some_and(|folder| folder.ends_with("requirements"))
        || (name.ends_with(".in") && is_in(TEMPLATE_EXTENSIONS, extension(stem.as_ref())))
}
