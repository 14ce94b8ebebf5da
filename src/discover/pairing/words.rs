//! Splits a name into the words that give its role and those that give its identity.

use std::path::Path;

/// Words that say what a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Input,
    /// Lower ranks win where a case has several answers: `out` is often a solver's own output.
    Answer {
        rank: u8,
    },
}

const ROLES: [(Role, &[&str]); 5] = [
    (Role::Input, &["in", "inp", "input", "inputs", "stdin", "i"]),
    (
        Role::Answer { rank: 0 },
        &["ans", "answer", "answers", "expected", "expect", "exp", "correct", "ok", "a"],
    ),
    (Role::Answer { rank: 1 }, &["sol", "solution", "solutions"]),
    (Role::Answer { rank: 2 }, &["out", "output", "outputs", "ou", "oup", "stdout", "o"]),
    (Role::Answer { rank: 3 }, &["res", "result", "results"]),
];

/// Words that a role word may be glued to, as in `sampleinput`.
const GLUED: [&str; 5] = ["sample", "example", "test", "case", "expected"];
const NEUTRAL_ENDINGS: [&str; 3] = ["txt", "dat", "text"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RoleWord {
    pub word: &'static str,
    pub role: Role,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Folder,
    Stem,
    /// After a dot, as in `1.in`, `T.in.1` and `T.in1`.
    Ending,
}

#[derive(Clone, Debug, Default)]
pub struct Name {
    /// All but the role words, separators and a neutral ending, in the case that it has.
    pub identity: Vec<u8>,
    /// The same with the separators between its words, to tell `1-1` from `1_1`.
    pub spelling: Vec<u8>,
    pub roles: Vec<RoleWord>,
    pub has_neutral_ending: bool,
}

impl Name {
    pub fn of_file(name: &[u8]) -> Self {
        let dot = name.iter().rposition(|&byte| byte == b'.');
        let is_neutral = |&dot: &usize| {
            NEUTRAL_ENDINGS.iter().any(|it| name[dot + 1..].eq_ignore_ascii_case(it.as_bytes()))
        };
        let neutral_dot = dot.filter(is_neutral);
        let split = Self::split(&name[..neutral_dot.unwrap_or(name.len())], Place::Stem);
        Self { has_neutral_ending: neutral_dot.is_some(), ..split }
    }

    pub fn of_folder(name: &[u8]) -> Self {
        Self::split(name, Place::Folder)
    }

    pub fn of_path(folder: &Path) -> Self {
        let mut whole = Self::default();
        for part in folder.iter().map(|part| Self::of_folder(part.as_encoded_bytes())) {
            if !part.identity.is_empty() {
                whole.identity.extend(part.identity.into_iter().chain([b'/']));
                whole.spelling.extend(part.spelling.into_iter().chain([b'/']));
            }
            whole.roles.extend(part.roles);
        }
        whole
    }

    fn split(text: &[u8], place: Place) -> Self {
        let mut name = Self::default();
        let mut separator: &[u8] = b"";
        for word in words(text) {
            if is_separator(word[0]) {
                separator = word;
                continue;
            }
            let place =
                if place == Place::Stem && separator == b"." { Place::Ending } else { place };
            // `a` is a problem's name far more often than an answer's mark.
            match role_of(word).filter(|&(word, _)| word != "a" || place == Place::Ending) {
                Some((word, role)) => name.roles.push(RoleWord { word, role, place }),
                None => {
                    if !name.identity.is_empty() {
                        name.identity.push(b' ');
                        name.spelling.extend(separator);
                    }
                    name.identity.extend(word);
                    name.spelling.extend(word);
                }
            }
            separator = b"";
        }
        name
    }

    /// The role that its last ending gives it.
    pub fn ending_role(&self) -> Option<Role> {
        self.roles.iter().rfind(|word| word.place == Place::Ending).map(|word| word.role)
    }

    pub fn has_digit(&self) -> bool {
        self.identity.iter().any(u8::is_ascii_digit)
    }
}

fn role_of(word: &[u8]) -> Option<(&'static str, Role)> {
    if !word[0].is_ascii_alphabetic() {
        return None;
    }
    ROLES.iter().find_map(|&(role, spellings)| {
        spellings.iter().find(|it| word.eq_ignore_ascii_case(it.as_bytes())).map(|&it| (it, role))
    })
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b'.' | b'-' | b'_' | b' ')
}

/// Runs of digits, of separators and of letters, the last split again at `camelCase` and `GLUED`.
pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let continues = |a: &u8, b: &u8| {
        is_separator(*a) == is_separator(*b)
            && a.is_ascii_digit() == b.is_ascii_digit()
            && a.is_ascii_punctuation() == b.is_ascii_punctuation()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    text.chunk_by(continues).flat_map(|run| {
        let is_glued = |prefix: &&str| {
            run.len() > prefix.len() + 1
                && run[..prefix.len()].eq_ignore_ascii_case(prefix.as_bytes())
                && role_of(&run[prefix.len()..]).is_some()
        };
        let (prefix, rest) = run.split_at(GLUED.into_iter().find(is_glued).map_or(0, str::len));
        [prefix, rest].into_iter().filter(|word| !word.is_empty())
    })
}
