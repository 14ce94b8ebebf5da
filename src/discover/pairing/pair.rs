//! The rules that match each answer with its input.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::forms::{File, Files};
use super::paired::{Paired, Pairing};
use super::words::{Name, Place, Role, RoleWord};
use super::{lone, plain};

/// How far apart an input and an answer are. Less is closer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    differs_before_ending: bool,
    is_spelled_differently: bool,
    input_is_unmarked: bool,
    /// As `1.in` and `out/1.txt` are, where `in/1.txt` would mirror the answer.
    is_lopsided: bool,
    differing_words: usize,
    rank: u8,
}

/// Two files that may pair, by their indices.
struct Link {
    input: usize,
    answer: usize,
    distance: Distance,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Input,
    Answer,
}

/// `is_named` tells the files that the user called inputs.
pub fn pair<'a>(paths: &[&'a Path], is_named: impl Fn(&Path) -> bool) -> Pairing<'a> {
    let (mut cases, rest) = plain::take_pairs(paths);
    let mut pairing = pair_by_words(&rest, is_named);
    cases.append(&mut pairing.cases);
    Pairing { cases, ..pairing }
}

pub(super) fn pair_by_words<'a>(
    paths: &[&'a Path],
    is_named: impl Fn(&Path) -> bool,
) -> Pairing<'a> {
    let files = Files::new(paths);
    let (links, sides) = match_up(&files, paths);
    let mut pairing = Pairing::default();
    let (mut shapes, mut learned) = (lone::Shapes::default(), HashSet::new());
    for links in links.chunk_by(|a, b| a.input == b.input) {
        let pair = [links[0].input, links[0].answer].map(|it| files.get(it));
        if learned.insert(pair.map(|it| it.form)) {
            shapes.learn(pair);
        }
        let mut case = Paired::new(paths[links[0].input], Vec::new());
        for link in links {
            if links[0].distance.rank == 0 && link.distance.rank > 0 {
                case.outputs.push(paths[link.answer]);
            } else {
                case.answers.push(paths[link.answer]);
            }
        }
        pairing.cases.push(case);
    }
    let is_lone = |&index: &usize| sides[index].is_none();
    let mut lone = Vec::from_iter((0..paths.len()).filter(is_lone));
    lone.sort_unstable_by_key(|&index| paths[index].as_os_str());
    for index in lone {
        let path = paths[index];
        match shapes.kind(files.get(index), is_named(path)) {
            lone::Kind::Input => pairing.cases.push(Paired::new(path, Vec::new())),
            lone::Kind::Answer => pairing.orphans.push(path),
            lone::Kind::Template => pairing.templates.push(path),
            lone::Kind::Other => {}
        }
    }
    pairing
}

/// The links by input, with the answer to judge by first, and the side that each file has in them.
fn match_up(files: &Files, paths: &[&Path]) -> (Vec<Link>, Vec<Option<Side>>) {
    let (mut links, mut sides) = (Vec::new(), vec![None; paths.len()]);
    let (mut by_forms, mut possible) = (HashMap::new(), Vec::new());
    for group in files.kin().chunk_by(|a, b| a.0 == b.0) {
        for &(_, answer) in group {
            for &(_, input) in group.iter().filter(|it| it.1 != answer) {
                let [one, other] = [input, answer].map(|it| files.get(it));
                let known = by_forms.entry([one.form, other.form]);
                let distance = known.or_insert_with(|| distance(one, other));
                possible.extend(distance.map(|distance| Link { input, answer, distance }));
            }
        }
        // Each answer goes to its closest input, so `1_ok.out` stays with `1_ok.in`.
        let name = |index: usize| paths[index].as_os_str();
        possible.sort_unstable_by_key(|it| (it.distance, name(it.answer), name(it.input)));
        for link in possible.drain(..) {
            if sides[link.answer].is_none() && sides[link.input] != Some(Side::Answer) {
                (sides[link.input], sides[link.answer]) = (Some(Side::Input), Some(Side::Answer));
                links.push(link);
            }
        }
    }
    links.sort_by_key(|it| (it.input, it.distance.rank, it.distance));
    (links, sides)
}

/// Whether a folder's name is nothing but role words, as `in` and `expected_output` are.
pub fn is_role_folder(name: &str) -> bool {
    let name = Name::of_folder(name.as_bytes());
    name.identity.is_empty() && name.roles.iter().any(|role| role.word.len() > 1)
}

fn distance(input: File, answer: File) -> Option<Distance> {
    if matches!(input.name.ending_role(), Some(Role::Answer { .. })) {
        return None;
    }
    let (only_input, only_answer) = (input.roles_beyond(answer), answer.roles_beyond(input));
    let rank_of = |word: &RoleWord| match word.role {
        Role::Answer { rank } => Some(rank),
        Role::Input => None,
    };
    let rank = only_answer.iter().map(rank_of).min()??;
    if only_input.iter().any(|word| word.role != Role::Input) {
        return None;
    }
    let marks_name = only_answer.iter().any(|word| word.place != Place::Folder);
    // `check-out.in` is an input, though `out/1.in` is not.
    if answer.name.ending_role() == Some(Role::Input) && marks_name {
        return None;
    }
    // One letter is a role only where nothing else differs: `i/1.in` and `o/1.out` are two problems.
    let has_letter = only_input
        .iter()
        .chain(&only_answer)
        .any(|it| it.word.len() == 1 && it.place != Place::Ending);
    if has_letter
        && (only_input.len() != 1
            || only_answer.len() != 1
            || only_input[0].place != only_answer[0].place)
    {
        return None;
    }
    let names_have_roles = !input.name.roles.is_empty() || !answer.name.roles.is_empty();
    if has_letter && !marks_name && names_have_roles {
        return None;
    }
    let input_is_unmarked = only_input.is_empty() && input.name.ending_role().is_none();
    if input_is_unmarked {
        // `01` with `01.a` and `big.txt` with `big.out`, but not `notes.txt` with `out/notes.txt`.
        let is_plain = input.name.has_neutral_ending || !input.file_name().contains(&b'.');
        let is_text_with_answer =
            input.name.has_neutral_ending && answer.name.ending_role().is_some();
        let is_marked_alike =
            input.name.roles.iter().any(|word| word.role == Role::Input && word.word.len() > 1);
        if !is_plain || !(input.name.has_digit() || is_text_with_answer || is_marked_alike) {
            return None;
        }
    }
    let places = |words: &[RoleWord]| {
        [Place::Folder, Place::Stem, Place::Ending].map(|at| words.iter().any(|it| it.place == at))
    };
    Some(Distance {
        differs_before_ending: input.before_ending() != answer.before_ending(),
        is_spelled_differently: input.name.spelling != answer.name.spelling
            || input.folder.spelling != answer.folder.spelling,
        input_is_unmarked,
        is_lopsided: places(&only_input) != places(&only_answer),
        differing_words: only_input.len() + only_answer.len(),
        rank,
    })
}
