//! The rules that match each answer with its input.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::fast_path;
use super::paired::{Paired, Pairing};
use super::patterns::{SplitFile, SplitFiles};
use super::unpaired::{PairedShapes, UnpairedKind};
use super::words::{FileRole, RoleWord, WordPlace, identity_words};
use crate::fs::file_name;

/// How far apart the paths of an input and an answer are. Earlier fields matter more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    differs_before_extension: bool,
    separators_or_case_differ: bool,
    input_has_no_role: bool,
    /// Whether their role words are in different places, as in `1.in` and `out/1.txt`.
    is_asymmetric: bool,
    differing_words: usize,
    /// Whether only one has a plain extension such as `.txt`, as with `in` and `output.txt`.
    extensions_differ: bool,
    /// Whether only one spells out its role, as with `in.txt` and `output.txt`.
    spellings_differ: bool,
    rank: u8,
}

/// Two files that may pair, by their indices.
struct PossiblePair {
    input: usize,
    answer: usize,
    distance: Distance,
}

#[derive(Clone, Copy, PartialEq)]
enum PairSide {
    Input,
    Answer,
}

/// Pairs files into cases. `is_named` says whether the user named a file as an input.
pub fn pair<'a>(paths: &[&'a Path], is_named: impl Fn(&Path) -> bool) -> Pairing<'a> {
    let (mut cases, rest) = fast_path::take_pairs(paths);
    let mut pairing = pair_by_words(&rest, is_named);
    cases.append(&mut pairing.cases);
    Pairing { cases, ..pairing }
}

pub(super) fn pair_by_words<'a>(
    paths: &[&'a Path],
    is_named: impl Fn(&Path) -> bool,
) -> Pairing<'a> {
    let files = SplitFiles::new(paths);
    let (mut pairs, mut sides) = choose_pairs(&files, paths);
    for rename in
        [with_input_name, in_input_folder, with_both, without_attempt, without_sample_word]
    {
        pairs.extend(pairs_after_renaming(&files, paths, &mut sides, rename));
    }
    let mut pairing =
        Pairing { cases: pairs_by_whole_name(&files, paths, &mut sides), ..Pairing::default() };
    let mut shapes = PairedShapes::default();
    let mut learned = HashSet::new();
    for of_one_input in pairs.chunk_by(|a, b| a.input == b.input) {
        let best = &of_one_input[0];
        let [input, answer] = [best.input, best.answer].map(|index| files.get(index));
        if learned.insert([input.pattern, answer.pattern]) {
            shapes.learn(input, answer);
        }
        let mut case = Paired::new(paths[best.input], Some(paths[best.answer]));
        for pair in &of_one_input[1..] {
            if best.distance.rank == 0 && pair.distance.rank > 0 {
                case.outputs.push(paths[pair.answer]);
            } else {
                case.other_answers.push(paths[pair.answer]);
            }
        }
        pairing.cases.push(case);
    }
    let mut unpaired: Vec<_> = (0..paths.len()).filter(|&index| sides[index].is_none()).collect();
    unpaired.sort_unstable_by_key(|&index| paths[index].as_os_str());
    for index in unpaired {
        let path = paths[index];
        match shapes.classify(files.get(index), is_named(path)) {
            UnpairedKind::Input => pairing.cases.push(Paired::new(path, None)),
            UnpairedKind::PossibleInput => pairing.possible_inputs.push(path),
            UnpairedKind::Answer => pairing.unmatched_answers.push(path),
            UnpairedKind::Template => pairing.templates.push(path),
            UnpairedKind::Other => {}
        }
    }
    pairing
}

/// The pairs, sorted by input with the best answer first, and each file's side in them.
fn choose_pairs(files: &SplitFiles, paths: &[&Path]) -> (Vec<PossiblePair>, Vec<Option<PairSide>>) {
    let mut chosen = Vec::new();
    let mut sides = vec![None; paths.len()];
    let mut distances = HashMap::new();
    let mut possible = Vec::new();
    for group in files.grouped().chunk_by(|(a, _), (b, _)| a == b) {
        for &(_, answer) in group {
            for &(_, input) in group.iter().filter(|(_, input)| *input != answer) {
                let [one, other] = [input, answer].map(|index| files.get(index));
                let cached = distances.entry([one.pattern, other.pattern]);
                if let Some(distance) = *cached.or_insert_with(|| distance(one, other)) {
                    possible.push(PossiblePair { input, answer, distance });
                }
            }
        }
        // Each answer goes to its closest input, so `1_ok.out` stays with `1_ok.in`.
        let name = |index: usize| paths[index].as_os_str();
        possible.sort_unstable_by_key(|pair| (pair.distance, name(pair.answer), name(pair.input)));
        for pair in possible.drain(..) {
            if sides[pair.answer].is_none() && sides[pair.input] != Some(PairSide::Answer) {
                sides[pair.input] = Some(PairSide::Input);
                sides[pair.answer] = Some(PairSide::Answer);
                chosen.push(pair);
            }
        }
    }
    chosen.sort_by_key(|pair| (pair.input, pair.distance.rank, pair.distance));
    (chosen, sides)
}

/// More pairs among the files that are left, in which the word `test` marks the input. `rename`
/// puts `input` in its place, so that `test1.txt` pairs with `expected1.txt`.
fn pairs_after_renaming(
    files: &SplitFiles,
    paths: &[&Path],
    sides: &mut [Option<PairSide>],
    rename: fn(&Path) -> Option<PathBuf>,
) -> Vec<PossiblePair> {
    let left = Vec::from_iter((0..paths.len()).filter(|&index| sides[index].is_none()));
    let renamed_input =
        |&index: &usize| may_be_input(files.get(index)).then(|| rename(paths[index]))?;
    let renamed = Vec::from_iter(left.iter().map(renamed_input));
    if renamed.iter().all(Option::is_none) {
        return Vec::new();
    }
    let mut new_paths = Vec::new();
    for (&index, path) in left.iter().zip(&renamed) {
        new_paths.push(path.as_deref().unwrap_or(paths[index]));
    }
    let (mut pairs, _) = choose_pairs(&SplitFiles::new(&new_paths), &new_paths);
    for pair in &mut pairs {
        (pair.input, pair.answer) = (left[pair.input], left[pair.answer]);
    }
    // A lone `output.txt` or `answer.txt` may be for an `input.txt` that is not there.
    let is_sure = |pair: &&PossiblePair| {
        let answer = files.get(pair.answer).name;
        !answer.identity.is_empty() || answer.roles.iter().any(|role| role.word == "expected")
    };
    let inputs: HashSet<usize> = pairs.iter().filter(is_sure).map(|pair| pair.input).collect();
    pairs.retain(|pair| inputs.contains(&pair.input));
    for pair in &pairs {
        sides[pair.input] = Some(PairSide::Input);
        sides[pair.answer] = Some(PairSide::Answer);
    }
    pairs
}

/// More pairs among the files that are left, such as `big.txt` with `big.txt.out`.
fn pairs_by_whole_name<'a>(
    files: &SplitFiles,
    paths: &[&'a Path],
    sides: &mut [Option<PairSide>],
) -> Vec<Paired<'a>> {
    let left = Vec::from_iter((0..paths.len()).filter(|&index| sides[index].is_none()));
    let mut inputs = HashMap::new();
    for &index in &left {
        let name = files.get(index).name;
        if name.has_neutral_extension && name.roles.iter().all(|word| word.role == FileRole::Input)
        {
            inputs.insert(paths[index], index);
        }
    }
    let mut pairs = Vec::new();
    for answer in left {
        if matches!(files.get(answer).name.extension_role(), Some(FileRole::Answer { .. }))
            && let Some(input) = inputs.remove(paths[answer].with_extension("").as_path())
        {
            (sides[input], sides[answer]) = (Some(PairSide::Input), Some(PairSide::Answer));
            pairs.push(Paired::new(paths[input], Some(paths[answer])));
        }
    }
    pairs
}

fn may_be_input(file: SplitFile) -> bool {
    let roles = &file.name.roles;
    if roles.is_empty() {
        file.is_plain() && file.name.has_digit()
    } else {
        roles.iter().all(|word| word.role == FileRole::Input)
    }
}

/// `input_1.txt` for `test1.txt`.
fn with_input_name(path: &Path) -> Option<PathBuf> {
    let name = path.file_name()?.to_str()?.to_ascii_lowercase();
    let rest = ["testcase", "test", "case", "sample", "example"]
        .into_iter()
        .find_map(|word| name.strip_prefix(word))?;
    Some(path.with_file_name(format!("input_{rest}")))
}

/// `input/1.txt` for `tests/1.txt`.
fn in_input_folder(path: &Path) -> Option<PathBuf> {
    let (folder, name) = (path.parent()?, path.file_name()?);
    let word = file_name(folder).to_ascii_lowercase().replace(['-', '_'], "");
    let is_tests = ["test", "tests", "testcases", "cases"].contains(&word.as_str());
    is_tests.then(|| folder.with_file_name("input").join(name))
}

fn with_both(path: &Path) -> Option<PathBuf> {
    in_input_folder(&with_input_name(path)?)
}

/// `input_1.txt` for `input_sample_1.txt`. But `day1_example.in` is not the input of `day1.out`.
fn without_sample_word(path: &Path) -> Option<PathBuf> {
    let name = path.file_name()?.to_str()?.to_ascii_lowercase();
    let word = ["sample", "example"].into_iter().find(|word| name.contains(word))?;
    let other = path.with_file_name(name.replacen(word, "_", 1));
    identity_words(&other).iter().all(|word| word[0].is_ascii_digit()).then_some(other)
}

/// `A-small-0.in` for Code Jam's `A-small-attempt0.in`, and `A-small-.in` for `A-small-practice.in`.
fn without_attempt(path: &Path) -> Option<PathBuf> {
    let name = path.file_name()?.to_str()?;
    let has_size = |(start, _): &(&str, &str)| start.contains("-small") || start.contains("-large");
    let (start, end) =
        name.split_once("-attempt").or(name.split_once("-practice").filter(has_size))?;
    Some(path.with_file_name(format!("{start}-{end}")))
}

/// The distance between two files of one identity, or `None` if they are not input and answer.
fn distance(input: SplitFile, answer: SplitFile) -> Option<Distance> {
    if matches!(input.name.extension_role(), Some(FileRole::Answer { .. })) {
        return None;
    }
    let only_input = input.roles_beyond(answer);
    let only_answer = answer.roles_beyond(input);
    // `Input` sorts first, so this also refuses an answer with an input word.
    let FileRole::Answer { rank } = only_answer.iter().map(|word| word.role).min()? else {
        return None;
    };
    if only_input.iter().any(|word| word.role != FileRole::Input) {
        return None;
    }
    let is_answer_by_name = only_answer.iter().any(|word| word.place != WordPlace::Folder);
    // `check-out.in` is an input, though `out/1.in` and `output.in` are not.
    let is_called_output = answer.name.identity.is_empty()
        && only_answer.iter().any(|role| role.word.starts_with("output"));
    if answer.name.extension_role() == Some(FileRole::Input)
        && is_answer_by_name
        && !is_called_output
    {
        return None;
    }
    // One letter is a role only if nothing else differs: `i/1.in` and `o/1.out` are two problems.
    let is_letter = |role: &RoleWord| role.word.len() == 1 && role.place != WordPlace::Extension;
    if only_input.iter().chain(&only_answer).any(is_letter) {
        let ([one], [other]) = (&only_input[..], &only_answer[..]) else { return None };
        let names_have_roles = !input.name.roles.is_empty() || !answer.name.roles.is_empty();
        // The problems `I` and `O` of a contest may each have a `Makefile` or a `metadata.json`.
        let is_case_name = !names_have_roles && input.is_plain() && input.name.has_digit();
        if one.place != other.place || (!is_answer_by_name && !is_case_name) {
            return None;
        }
    }
    let input_has_no_role = only_input.is_empty() && input.name.extension_role().is_none();
    if input_has_no_role && !looks_like_case(input, answer) {
        return None;
    }
    let is_at = |words: &[RoleWord], place| words.iter().any(|word| word.place == place);
    let is_spelled_out = |words: &[RoleWord]| words.iter().any(|role| role.word.len() > 3);
    Some(Distance {
        differs_before_extension: input.without_extension() != answer.without_extension(),
        separators_or_case_differ: input.name.with_separators != answer.name.with_separators
            || input.folder.with_separators != answer.folder.with_separators,
        input_has_no_role,
        is_asymmetric: [WordPlace::Folder, WordPlace::Stem, WordPlace::Extension]
            .into_iter()
            .any(|place| is_at(&only_input, place) != is_at(&only_answer, place)),
        differing_words: only_input.len() + only_answer.len(),
        extensions_differ: input.name.has_neutral_extension != answer.name.has_neutral_extension,
        spellings_differ: is_spelled_out(&only_input) != is_spelled_out(&only_answer),
        rank,
    })
}

/// Whether a file may be an input although no role word of its own says so: `01` with `01.a` and
/// `big.txt` with `big.out` or `big_output.txt`, `a.sample` with `a.sample.out`, but not `notes.txt` with `out/notes.txt`.
fn looks_like_case(input: SplitFile, answer: SplitFile) -> bool {
    let name = input.name;
    let says_answer = |role: &RoleWord| ["output", "expected", "answer"].contains(&role.word);
    let is_clear_answer = answer.name.extension_role().is_some()
        || (!name.identity.is_empty() && answer.name.roles.iter().any(says_answer));
    let is_text_with_answer = name.has_neutral_extension && is_clear_answer;
    let shares_input_word =
        name.roles.iter().any(|role| role.role == FileRole::Input && role.word.len() > 1);
    let is_answers_stem = name.roles.is_empty()
        && answer.name.extension_role().is_some()
        && answer.without_extension() == input.path.as_os_str().as_encoded_bytes();
    if !input.is_plain() {
        return is_answers_stem;
    }
    name.has_digit() || is_text_with_answer || shares_input_word
}
