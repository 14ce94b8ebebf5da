//! The path that a missing answer should have.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::pair::pair;
use super::words::words;

const COUNTERPARTS: [(&str, &str); 6] = [
    ("in", "out"),
    ("inp", "out"),
    ("input", "output"),
    ("inputs", "outputs"),
    ("stdin", "stdout"),
    ("i", "o"),
];

/// It differs from `input` as the answer of a `model` case does from that one's input.
pub fn answer_path(input: &Path, model: Option<[&Path; 2]>) -> Option<PathBuf> {
    let by_extension = input
        .extension()
        .filter(|it| it.eq_ignore_ascii_case("in"))
        .map(|_| input.with_extension("ans"));
    let guesses = [
        model.and_then(|it| like(input, it)),
        by_extension,
        with_counterparts(input),
        Some(input.with_added_extension("ans")),
    ];
    let is_paired = |answer: &PathBuf| {
        pair(&[input, answer], |_| false)
            .cases
            .iter()
            .any(|it| it.input == input && it.answers == [answer])
    };
    guesses.into_iter().flatten().filter(|it| it.symlink_metadata().is_err()).find(is_paired)
}

/// Part by part, from the file's name up.
fn like(input: &Path, [model_input, model_answer]: [&Path; 2]) -> Option<PathBuf> {
    let mut models = model_input.iter().rev().zip(model_answer.iter().rev());
    let part = |own: &OsStr| match models.next() {
        Some((from, to)) if from != to => {
            let [own, from, to] = [own, from, to].map(|it| Vec::from_iter(words(it.as_bytes())));
            let same_start = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            let same_end = from[same_start..]
                .iter()
                .rev()
                .zip(to[same_start..].iter().rev())
                .take_while(|(a, b)| a == b)
                .count();
            let [from, to] = [&from, &to].map(|it| &it[same_start..it.len() - same_end]);
            let at = (0..=own.len()).rfind(|&at| own[at..].starts_with(from))?;
            Some([&own[..at], to, &own[at + from.len()..]].concat().concat())
        }
        _ => Some(own.as_bytes().into()),
    };
    let parts: Vec<Vec<u8>> = input.iter().rev().map(part).collect::<Option<_>>()?;
    Some(parts.iter().rev().map(|it| OsStr::from_bytes(it)).collect())
}

/// In its name, and in its folder's where that is nothing but such a word.
fn with_counterparts(input: &Path) -> Option<PathBuf> {
    let counterpart = |word: &[u8]| {
        COUNTERPARTS.iter().find(|it| word.eq_ignore_ascii_case(it.0.as_bytes())).map(|it| it.1)
    };
    let name: Vec<&[u8]> = words(input.file_name()?.as_bytes())
        .map(|it| counterpart(it).map_or(it, str::as_bytes))
        .collect();
    let folder = input.parent()?;
    let other = folder
        .file_name()
        .and_then(|it| counterpart(it.as_bytes()))
        .map(|it| folder.with_file_name(it));
    Some(other.as_deref().unwrap_or(folder).join(OsStr::from_bytes(&name.concat())))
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
            let model = model.split_once(' ').map(|it| [it.0, it.1].map(Path::new));
            assert_eq!(answer_path(input.as_ref(), model), Some(answer.into()));
        }
    }
}
