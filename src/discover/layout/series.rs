//! Finds inputs and answers among the files that are left over, by their numbers or stems.
//!
//! A *series* is the files of a folder that fit one pattern, such as `q*.txt`. Two series belong
//! together if they are near each other and have mostly the same keys, which is what the `*` stands
//! for. They are paired if their names say which has the answers. Otherwise `--pair` is suggested.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use super::folders::{MOST_LEVELS, has_sources, is_among_tests};
use super::rule_suggestions::{Suggestion, suggest_rules};
use super::series_roles::{Relation, SeriesName};
use crate::discover::conventions::is_foreign_source;
use crate::discover::pairing::{
    FileRole, Paired, Pairing, is_first_choice, is_prose_or_build_file, pair_by_rule, role_of_name,
    without_leading_zeros,
};
use crate::discover::scan::Log;
use crate::formats::Listings;
use crate::fs::{extension_bytes, file_name, split_path};
use crate::model::{PairRule, PathPattern};

/// One pair may be chance.
const FEWEST_FILES: usize = 2;
/// Among more series with the same keys, no two are taken for a pair.
const LARGEST_GROUP: usize = 6;

struct Series<'a> {
    folder: &'a Path,
    /// The parts of a file's name before and after its key.
    ends: [&'a str; 2],
    files: Vec<&'a Path>,
    /// The keys, without leading zeros.
    keys: BTreeSet<Vec<u8>>,
}

/// Splits a name into its key and the parts before and after it.
type Split = fn(&str) -> Option<[&str; 3]>;

/// Adds the cases of such series, and suggests a rule for those whose roles are unclear.
pub fn add_series<'a>(log: &Log, pairing: &mut Pairing<'a>, listings: &'a Listings) {
    let mut files = left_over(pairing, listings);
    let with_outputs = inputs_with_outputs(pairing, &files);
    files.extend(with_outputs.keys());
    let mut found = Pairing::default();
    let mut doubtful = Vec::new();
    for split in [around_number, around_stem] {
        let mut all = series_of(&files, split);
        all.retain(|series| series.keys.len() >= FEWEST_FILES);
        let mut used = HashSet::new();
        for (folder, mut group) in grouped(&all, listings) {
            group.retain(|series| !used.contains(series.files[0]));
            let Some((input, answer, relation)) = best_pair(folder, &group) else { continue };
            let rule = PairRule { input: input.pattern(folder), answer: answer.pattern(folder) };
            if input.files.iter().any(|file| with_outputs.contains_key(file))
                && !SeriesName::of(&rule.answer).has_word_for(FileRole::FIRST_CHOICE)
            {
                continue;
            }
            if relation == Relation::Clear {
                let pairs = pair_series(&rule, [input, answer], listings, &files);
                used.extend(pairs.cases.iter().flat_map(Paired::files));
                found.append(pairs);
            } else {
                let pairs = pair_by_rule(&rule, &[&input.files[..], &answer.files].concat()).cases;
                let last = pairs.iter().rev().find_map(|case| Some((case.input, case.answer?)));
                let Some((input, answer)) = last else { continue };
                let is_likely = relation == Relation::Likely;
                doubtful.push(Suggestion { rule, folder, input, answer, is_likely });
            }
            used.extend(group.iter().flat_map(|series| series.files.iter().copied()));
        }
        files.retain(|file| !used.contains(file));
    }
    files.retain(|file| !with_outputs.contains_key(file));
    doubtful.extend(single_pairs(&files, listings));
    for case in &mut found.cases {
        case.outputs.extend(with_outputs.get(case.input));
    }
    if !found.cases.is_empty() {
        pairing.complete_with(found);
    }
    suggest_rules(log, pairing, listings, doubtful);
}

/// The rules for single pairs such as `tests/3.dat` and `tests/3.key`, which are too few for a series.
fn single_pairs<'a>(files: &BTreeSet<&'a Path>, listings: &Listings) -> Vec<Suggestion<'a>> {
    let mut by_stem: BTreeMap<_, Vec<Series>> = BTreeMap::new();
    for &file in files {
        let stem = file.with_extension("");
        // `2out` and `2out.sorted` are both outputs.
        let is_output = matches!(role_of_name(&stem), Some(FileRole::Answer { .. }));
        if file_name(file).contains(char::is_numeric)
            && !is_output
            && is_among_tests(listings, file)
        {
            let series = series_of(&BTreeSet::from([file]), around_stem);
            by_stem.entry(stem).or_default().extend(series);
        }
    }
    let mut suggestions = Vec::new();
    for group in by_stem.values().filter(|group| group.len() > 1) {
        let folder = group[0].folder;
        if let Some((input, answer, relation)) = best_pair(folder, &Vec::from_iter(group)) {
            suggestions.push(Suggestion {
                rule: PairRule { input: input.pattern(folder), answer: answer.pattern(folder) },
                folder,
                input: input.files[0],
                answer: answer.files[0],
                is_likely: relation != Relation::Possible,
            });
        }
    }
    suggestions
}

/// Pairs two series. Files of their folders that fit the rule but have no number are cases too.
fn pair_series<'a>(
    rule: &PairRule,
    [input, answer]: [&Series<'a>; 2],
    listings: &'a Listings,
    left: &BTreeSet<&'a Path>,
) -> Pairing<'a> {
    let mut files = BTreeSet::new();
    for folder in [input.folder, answer.folder] {
        let in_folder = listings.get(folder).into_iter().flat_map(|listing| &listing.data);
        files.extend(in_folder.filter_map(|file| left.get(file.as_path()).copied()));
    }
    let mut pairing = pair_by_rule(rule, &Vec::from_iter(files));
    // Outside a folder of inputs, `words.txt` may be a data file.
    let has_only_inputs = role_of_name(input.folder) == Some(FileRole::Input);
    pairing.cases.retain(|case| {
        case.answer.is_some()
            || input.files.contains(&case.input)
            || (has_only_inputs && !is_prose_or_build_file(case.input))
    });
    pairing
}

/// The inputs with answers that may be a solver's outputs, if files such as `expected/1.txt` are left over.
fn inputs_with_outputs<'a>(
    pairing: &Pairing<'a>,
    left: &BTreeSet<&Path>,
) -> HashMap<&'a Path, &'a Path> {
    let mut near = HashSet::new();
    for file in left.iter().filter(|file| is_first_choice(file)) {
        near.extend(file.ancestors().skip(1).take(2));
    }
    if near.is_empty() {
        return HashMap::new();
    }
    let mut inputs = HashMap::new();
    for case in &pairing.cases {
        if case.input.ancestors().skip(1).take(2).any(|folder| near.contains(folder))
            && let Some(output) = case.answer.filter(|answer| !is_first_choice(answer))
        {
            inputs.insert(case.input, output);
        }
    }
    inputs
}

/// The data files that are in no case with an answer.
fn left_over<'a>(pairing: &Pairing<'a>, listings: &'a Listings) -> BTreeSet<&'a Path> {
    // Files with the usual extensions are added below if they are left over. That is much faster.
    let is_unusual = |file: &&Path| !matches!(extension_bytes(file), b"in" | b"out" | b"ans");
    let data = listings.values().flat_map(|listing| listing.data_to_search());
    let mut files = Vec::from_iter(data.map(|file| file.as_path()).filter(is_unusual));
    if !files.is_empty() {
        // Bytes are hashed much faster than paths.
        let paired = pairing.cases.iter().flat_map(Paired::files).filter(is_unusual);
        let paired = HashSet::<_>::from_iter(paired.map(Path::as_os_str));
        files.retain(|file| !paired.contains(file.as_os_str()));
    }
    files.extend(pairing.cases.iter().filter(|case| case.answer.is_none()).map(|case| case.input));
    files.extend(&pairing.unmatched_answers);
    files.into_iter().filter(|file| !is_foreign_source(file)).collect()
}

/// `t`, `1_2` and `.txt`, for `t1_2.txt`.
fn around_number(name: &str) -> Option<[&str; 3]> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let (start, end) = (name.find(is_digit)?, name.rfind(is_digit)? + 1);
    Some([&name[..start], &name[start..end], &name[end..]])
}

/// An empty text, `big` and `.txt`, for `big.txt`.
fn around_stem(name: &str) -> Option<[&str; 3]> {
    let (stem, end) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    Some(["", stem, end])
}

fn series_of<'a>(files: &BTreeSet<&'a Path>, split: Split) -> Vec<Series<'a>> {
    let mut by_pattern: BTreeMap<(&Path, [&str; 2]), Series> = BTreeMap::new();
    for &file in files {
        let (folder, name) = split_path(file);
        let Some([before, key, after]) = str::from_utf8(name).ok().and_then(split) else {
            continue;
        };
        let ends = [before, after];
        let new = || Series { folder, ends, files: Vec::new(), keys: BTreeSet::new() };
        let series = by_pattern.entry((folder, ends)).or_insert_with(new);
        series.files.push(file);
        series.keys.insert(without_leading_zeros(key.as_bytes()));
    }
    by_pattern.into_values().collect()
}

/// The series with the same first key in and under each folder, the deepest folder first. A folder
/// with sources is a problem of its own, so its series meet none from outside.
fn grouped<'s, 'a>(
    all: &'s [Series<'a>],
    listings: &Listings,
) -> Vec<(&'a Path, Vec<&'s Series<'a>>)> {
    let mut groups: BTreeMap<_, Vec<&Series>> = BTreeMap::new();
    for series in all {
        let Some(first) = series.keys.first() else { continue };
        for shared_folder in series.folder.ancestors().take(1 + MOST_LEVELS) {
            groups
                .entry((Reverse(shared_folder.iter().count()), shared_folder, first))
                .or_default()
                .push(series);
            if has_sources(listings, shared_folder) {
                break;
            }
        }
    }
    groups.into_iter().map(|((_, shared_folder, _), group)| (shared_folder, group)).collect()
}

/// The likeliest inputs and answers among these series. They are not clear if there is a choice.
fn best_pair<'s, 'a>(
    shared_folder: &Path,
    group: &[&'s Series<'a>],
) -> Option<(&'s Series<'a>, &'s Series<'a>, Relation)> {
    if group.len() > LARGEST_GROUP {
        return None;
    }
    let mut pairs = Vec::new();
    for &input in group {
        for &answer in group.iter().filter(|answer| answer.files[0] != input.files[0]) {
            let shared = input.keys.intersection(&answer.keys).count();
            let [one, other] =
                [input, answer].map(|series| SeriesName::of(&series.pattern(shared_folder)));
            if 2 * shared > input.keys.len().max(answer.keys.len())
                && let Some(relation) = one.relation_to(&other)
            {
                let rank = (one.distance_to(&other), !other.hints_at_answers());
                pairs.push((input, answer, relation, rank));
            }
        }
    }
    // Where the names say nothing, the inputs are probably the larger files.
    pairs.sort_by_cached_key(|&(input, _, relation, rank)| {
        (relation, rank, Reverse(input.sample_bytes()))
    });
    let (input, answer, relation, _) = *pairs.first()?;
    let has_choice = pairs.get(1).is_some_and(|second| second.2 == Relation::Clear);
    Some((input, answer, if has_choice { Relation::Likely } else { relation }))
}

impl Series<'_> {
    /// Its pattern, from a folder that it lies in or under.
    fn pattern(&self, shared_folder: &Path) -> PathPattern {
        let mut before = String::new();
        for part in self.folder.strip_prefix(shared_folder).unwrap_or(self.folder) {
            before += &format!("{}/", part.display());
        }
        PathPattern { before: before + self.ends[0], after: self.ends[1].into() }
    }

    /// The size of its first few files.
    fn sample_bytes(&self) -> u64 {
        self.files.iter().take(8).flat_map(|file| file.metadata()).map(|file| file.len()).sum()
    }
}
