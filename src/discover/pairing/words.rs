//! Splits a name into the words that give its role and those that give its identity.

use std::path::Path;

use crate::fs::split_path;

/// What a role word says that a file contains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FileRole {
    Input,
    /// Of a case's answers, the lowest rank wins, since `out` is often a solver's own output.
    Answer {
        rank: u8,
    },
}

impl FileRole {
    /// The role of words such as `expected`, which no solver's output has.
    pub const FIRST_CHOICE: Self = Self::Answer { rank: 0 };
}

const ROLES: [(FileRole, &[&str]); 23] = [
    (
        FileRole::Input,
        &["in", "inp", "input", "inputs", "inputf", "stdin", "i", "args", "ins", "cin"],
    ),
    (
        FileRole::Answer { rank: 0 },
        &[
            "ans", "answer", "answers", "expected", "expect", "exp", "correct", "ok", "a",
            "esperado", "esperada", "gabarito", "ref", "refs", "gold", "golden", "cor",
        ],
    ),
    (FileRole::Answer { rank: 1 }, &["sol", "solution", "solutions"]),
    (
        FileRole::Answer { rank: 2 },
        &["out", "output", "outputs", "outputf", "ou", "oup", "stdout", "cout", "o", "outs"],
    ),
    (FileRole::Answer { rank: 3 }, &["res", "result", "results"]),
    (FileRole::Input, &["fin"]),
    (FileRole::Answer { rank: 2 }, &["fout"]),
    (FileRole::Input, &["infile", "infiles", "inputfile", "inputfiles"]),
    (FileRole::Answer { rank: 2 }, &["outfile", "outfiles", "outputfile", "outputfiles"]),
    // Portuguese, Spanish, German and Polish.
    (FileRole::Input, &["entrada", "entradas", "eingabe", "wejscie", "wejście"]),
    (FileRole::Answer { rank: 2 }, &["saida", "saidas", "salida", "salidas", "ausgabe", "wyjscie"]),
    (FileRole::Answer { rank: 2 }, &["saída", "saídas", "wyjście"]),
    // French, Italian, Romanian and Czech.
    (FileRole::Input, &["entree", "entrees", "ingresso", "intrare", "vstup", "vstupy"]),
    (FileRole::Input, &["entrée", "entrées"]),
    (FileRole::Answer { rank: 2 }, &["sortie", "sorties", "uscita", "iesire", "vystup", "vystupy"]),
    (FileRole::Answer { rank: 2 }, &["ieșire", "výstup", "výstupy"]),
    // Dutch, Turkish, Korean and Chinese.
    (FileRole::Input, &["invoer", "girdi", "입력", "输入"]),
    (FileRole::Answer { rank: 2 }, &["uitvoer", "cikti", "çıktı", "출력", "输出"]),
    // Slovene, Hungarian, Swedish and Indonesian.
    (FileRole::Input, &["vhod", "vhodi", "bemenet", "indata", "masukan"]),
    (FileRole::Answer { rank: 2 }, &["izhod", "izhodi", "kimenet", "utdata", "keluaran"]),
    // Japanese, Russian and Croatian.
    (FileRole::Input, &["入力", "入力例", "ввод", "ulaz"]),
    (FileRole::Answer { rank: 2 }, &["出力", "出力例", "вывод", "izlaz"]),
    (
        FileRole::Answer { rank: 3 },
        &["resposta", "respostas", "respuesta", "respuestas", "resultado"],
    ),
];

/// Role words that count only as extensions. Elsewhere they are far more often a problem's name.
const ONLY_EXTENSIONS: [&str; 7] = ["a", "args", "gold", "golden", "cor", "cin", "cout"];
/// Role words that count only as extensions and as folders.
const NOT_IN_STEMS: [&str; 2] = ["ref", "refs"];
/// Role words that one more letter may follow, as in `inputa`.
const BEFORE_LETTER: [&str; 6] = ["input", "output", "out", "answer", "ans", "expected"];
/// Words that a role word may be glued to, as in `sampleinput`.
const GLUED: [&str; 5] = ["sample", "example", "test", "case", "expected"];
/// Role words that may be glued to the end of any word, as in `puzzleinput`.
const GLUED_ENDINGS: [&str; 2] = ["input", "output"];
/// Extensions that say nothing about a file's role.
const NEUTRAL_EXTENSIONS: [&str; 3] = ["txt", "dat", "text"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RoleWord {
    pub word: &'static str,
    pub role: FileRole,
    pub place: WordPlace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WordPlace {
    Folder,
    Stem,
    /// After a dot, as in `1.in`, `T.in.1` and `T.in1`.
    Extension,
}

/// The name of a file or a folder, split into its identity and its role words.
#[derive(Clone, Debug, Default)]
pub struct SplitName {
    /// The words other than role words and a neutral extension, joined by spaces.
    pub identity: Vec<u8>,
    /// The same words with their own separators, to distinguish `1-1` from `1_1`.
    pub with_separators: Vec<u8>,
    pub roles: Vec<RoleWord>,
    pub has_neutral_extension: bool,
}

impl SplitName {
    pub fn of_file(name: &[u8]) -> Self {
        let dot = name.iter().rposition(|&byte| byte == b'.');
        let is_neutral = |&dot: &usize| find_word(&NEUTRAL_EXTENSIONS, &name[dot + 1..]).is_some();
        let neutral_dot = dot.filter(is_neutral);
        let split = Self::split(&name[..neutral_dot.unwrap_or(name.len())], WordPlace::Stem);
        Self { has_neutral_extension: neutral_dot.is_some(), ..split }
    }

    pub fn of_folder(name: &[u8]) -> Self {
        Self::split(name, WordPlace::Folder)
    }

    pub fn of_path(folder: &Path) -> Self {
        let mut whole = Self::default();
        for part in folder.iter().map(|part| Self::of_folder(part.as_encoded_bytes())) {
            if !part.identity.is_empty() {
                whole.identity.extend(part.identity.into_iter().chain([b'/']));
                whole.with_separators.extend(part.with_separators.into_iter().chain([b'/']));
            }
            whole.roles.extend(part.roles);
        }
        whole
    }

    fn split(text: &[u8], place: WordPlace) -> Self {
        let mut name = Self::default();
        let mut separator: &[u8] = b"";
        let mut follows_role = false;
        for word in words(text) {
            if is_separator(word[0]) {
                separator = word;
                continue;
            }
            let place = if place == WordPlace::Stem && separator.ends_with(b".") {
                WordPlace::Extension
            } else {
                place
            };
            let is_in_place = |word| match place {
                WordPlace::Extension => true,
                WordPlace::Folder => !ONLY_EXTENSIONS.contains(&word),
                WordPlace::Stem => {
                    !ONLY_EXTENSIONS.contains(&word) && !NOT_IN_STEMS.contains(&word)
                }
            };
            // The `o` of `inputo` names a case.
            let is_case_letter = word.len() == 1 && separator.is_empty() && follows_role;
            let role = role_of(word).filter(|&(word, _)| is_in_place(word) && !is_case_letter);
            follows_role = role.is_some();
            match role {
                Some((word, role)) => name.roles.push(RoleWord { word, role, place }),
                None => {
                    if !name.identity.is_empty() {
                        name.identity.push(b' ');
                        name.with_separators.extend(separator);
                    }
                    name.identity.extend(word);
                    name.with_separators.extend(word);
                }
            }
            separator = b"";
        }
        name
    }

    /// The role that its last extension gives it.
    pub fn extension_role(&self) -> Option<FileRole> {
        self.roles.iter().rfind(|word| word.place == WordPlace::Extension).map(|word| word.role)
    }

    pub fn has_digit(&self) -> bool {
        self.identity.iter().any(u8::is_ascii_digit)
    }
}

fn role_of(word: &[u8]) -> Option<(&'static str, FileRole)> {
    if word[0].is_ascii_digit() {
        return None;
    }
    ROLES.iter().find_map(|&(role, known)| Some((find_word(known, word)?, role)))
}

fn find_word(known: &[&'static str], word: &[u8]) -> Option<&'static str> {
    known.iter().copied().find(|known| word.eq_ignore_ascii_case(known.as_bytes()))
}

/// Whether a folder's name is nothing but role words, as `in` and `expected_output` are.
pub fn is_role_folder(name: &str) -> bool {
    let name = SplitName::of_folder(name.as_bytes());
    name.identity.is_empty() && name.roles.iter().any(|role| role.word.len() > 1)
}

/// The role that a file's name gives it. An extension decides, as in `sol.in`.
pub fn role_of_name(file: &Path) -> Option<FileRole> {
    let name = SplitName::of_file(file.file_name()?.as_encoded_bytes());
    name.extension_role().or(name.roles.last().map(|word| word.role))
}

/// Whether the name of a file or of its folder has a word such as `expected` or `correct`.
pub fn is_first_choice(file: &Path) -> bool {
    let (folder, name) = split_path(file);
    let folder = SplitName::of_folder(split_path(folder).1);
    let mut roles = SplitName::of_file(name).roles.into_iter().chain(folder.roles);
    roles.any(|word| word.role == FileRole::FIRST_CHOICE)
}

/// The words and numbers of a file's name, in lower case and without its role words.
pub fn identity_words(file: &Path) -> Vec<Vec<u8>> {
    let name = SplitName::of_file(file.file_name().unwrap_or_default().as_encoded_bytes());
    let words = name.identity.split(|&byte| byte == b' ').filter(|word| !word.is_empty());
    words.map(<[u8]>::to_ascii_lowercase).collect()
}

/// The role that a file has by its name, or else by its folder, as in `inputs/1.txt`.
pub fn role_of_path(file: &Path) -> Option<FileRole> {
    role_of_name(file).or_else(|| {
        let folder = SplitName::of_folder(file.parent()?.file_name()?.as_encoded_bytes());
        folder.roles.last().filter(|_| folder.identity.is_empty()).map(|word| word.role)
    })
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b'.' | b'-' | b'_' | b' ')
}

/// Splits text into digits, separators and words: `testInput_12` gives `test`, `Input`, `_`, `12`.
pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let continues = |a: &u8, b: &u8| {
        is_separator(*a) == is_separator(*b)
            && a.is_ascii_digit() == b.is_ascii_digit()
            && a.is_ascii_punctuation() == b.is_ascii_punctuation()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    text.chunk_by(continues).flat_map(|run| {
        let (prefix, rest) = run.split_at(end_of_first_word(run).unwrap_or(0));
        [prefix, rest].into_iter().filter(|word| !word.is_empty())
    })
}

/// Where a word such as `testin`, `myinput` or `inputa` parts into a role word and another.
fn end_of_first_word(word: &[u8]) -> Option<usize> {
    let is_glued = |prefix: &&str| {
        word.len() > prefix.len() + 1
            && word[..prefix.len()].eq_ignore_ascii_case(prefix.as_bytes())
            && role_of(&word[prefix.len()..]).is_some()
    };
    let start_of = |ending: &str| {
        let start = word.len().checked_sub(ending.len())?;
        word[start..].eq_ignore_ascii_case(ending.as_bytes()).then_some(start)
    };
    let after_prefix = GLUED.into_iter().find(is_glued).map(str::len);
    let before_letter = || {
        let last = word.len() - 1;
        find_word(&BEFORE_LETTER, &word[..last]).filter(|_| role_of(word).is_none()).map(|_| last)
    };
    after_prefix.or_else(|| GLUED_ENDINGS.into_iter().find_map(start_of)).or_else(before_letter)
}
