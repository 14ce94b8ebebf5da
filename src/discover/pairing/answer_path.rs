//! The path that a missing answer should have.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use super::pair::pair;
use super::words::words;
use crate::fs::is_present;

const COUNTERPARTS: [(&str, &str); 6] = [
    ("in", "out"),
    ("inp", "out"),
    ("input", "output"),
    ("inputs", "outputs"),
    ("stdin", "stdout"),
    ("i", "o"),
];

/// An unused path that would pair with `input`. If possible, it is named like the answer in
/// `model`, which is the input and the answer of another case.
pub fn answer_path(input: &Path, model: Option<[&Path; 2]>) -> Option<PathBuf> {
    let ends_with_in = input.extension().is_some_and(|found| found.eq_ignore_ascii_case("in"));
    let like_model = model.and_then(|model| like_model(input, model));
    // Such a model was paired by a rule or as part of a series, and the new answer will be too.
    let is_unusual = model.is_some_and(|[input, answer]| !would_pair(input, answer));
    if is_unusual && like_model.as_deref().is_some_and(|path| !is_present(path)) {
        return like_model;
    }
    let guesses = [
        like_model,
        ends_with_in.then(|| input.with_extension("ans")),
        with_counterparts(input),
        Some(input.with_added_extension("ans")),
    ];
    guesses.into_iter().flatten().find(|path| !is_present(path) && would_pair(input, path))
}

fn would_pair(input: &Path, answer: &Path) -> bool {
    pair(&[input, answer], |_| false).cases.iter().any(|case| {
        case.input == input && case.answer == Some(answer) && case.other_answers.is_empty()
    })
}

/// Changes each part of `input` as the model's input changes into its answer, from the name up.
fn like_model(input: &Path, [model_input, model_answer]: [&Path; 2]) -> Option<PathBuf> {
    let mut parts: Vec<OsString> = input.iter().map(Into::into).collect();
    let changes = model_input.iter().rev().zip(model_answer.iter().rev());
    for (part, (from, to)) in parts.iter_mut().rev().zip(changes) {
        if from != to {
            *part = change_words(part, from, to)?;
        }
    }
    Some(parts.iter().collect())
}

/// Changes the words of `name` in which `from` and `to` differ: `7.in`, `1.in`, `1.ok` give `7.ok`.
fn change_words(name: &OsStr, from: &OsStr, to: &OsStr) -> Option<OsString> {
    let [name, from, to] = [name, from, to].map(|text| Vec::from_iter(words(text.as_bytes())));
    let same_start = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let [from, to] = [&from[same_start..], &to[same_start..]];
    let same_end = from.iter().rev().zip(to.iter().rev()).take_while(|(a, b)| a == b).count();
    let [from, to] = [from, to].map(|words| &words[..words.len() - same_end]);
    let at = (0..=name.len()).rfind(|&at| name[at..].starts_with(from))?;
    Some(OsString::from_vec([&name[..at], to, &name[at + from.len()..]].concat().concat()))
}

/// Replaces the input words in a file's name, and its folder's name if that is such a word.
fn with_counterparts(input: &Path) -> Option<PathBuf> {
    let counterpart = |word: &[u8]| {
        let found =
            COUNTERPARTS.iter().find(|(from, _)| word.eq_ignore_ascii_case(from.as_bytes()));
        found.map(|(_, to)| *to)
    };
    let name: Vec<&[u8]> = words(input.file_name()?.as_bytes())
        .map(|word| counterpart(word).map_or(word, str::as_bytes))
        .collect();
    let mut folder = input.parent()?.to_owned();
    if let Some(other) = counterpart(folder.file_name().unwrap_or_default().as_bytes()) {
        folder.set_file_name(other);
    }
    Some(folder.join(OsStr::from_bytes(&name.concat())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_named_as_its_neighbours_are() {
        for (input, model, answer) in [
            ("/t/in-big.in", "/t/1.in /t/1.out", "/t/in-big.out"),
            ("/t/2.in", "", "/t/2.ans"),
            ("/in/t/in/9.txt", "/in/t/in/1.txt /in/t/out/1.txt", "/in/t/out/9.txt"),
            (
                "/input/input07.txt",
                "/input/input00.txt /output/output00.txt",
                "/output/output07.txt",
            ),
            ("/input/input07.txt", "", "/output/output07.txt"),
            ("/t/12", "/t/01 /t/01.a", "/t/12.a"),
            ("/t/x.in.3b", "/t/x.in.1 /t/x.out.1", "/t/x.out.3b"),
            (
                "/t/5/input.txt",
                "/t/3/input.txt /t/3/expected_output.txt",
                "/t/5/expected_output.txt",
            ),
            ("/t/5.in", "/t/in1.txt /t/ans1.txt", "/t/5.ans"),
        ] {
            let model = model.split_once(' ').map(|(input, answer)| [input, answer].map(Path::new));
            assert_eq!(answer_path(input.as_ref(), model), Some(answer.into()));
        }
    }
}
