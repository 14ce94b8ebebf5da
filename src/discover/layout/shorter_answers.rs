//! Pairs an input such as `alchemy_sample_input.txt` with an answer whose name leaves out the
//! problem's: `sample_output.txt`, or just `output.txt`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::clues::NamedFiles;
use crate::discover::conventions::{is_generic, name_words};
use crate::discover::pairing::{FileRole, Paired, Pairing, identity_words, role_of_name};
use crate::discover::scan::{Log, Tree};
use crate::formats::Listings;
use crate::fs::{extension, file_name, shown};
use crate::text::listed;

/// People name files in this way only where there are few.
const MOST_FILES: usize = 20;
/// Role words such as `res` and `sol` have too many other uses.
const CLEAR_WORDS: [&str; 6] = ["input", "output", "out", "answer", "ans", "expected"];

/// An input or an answer, and the words of its name other than role words.
struct Named<'a> {
    path: &'a Path,
    words: Vec<Vec<u8>>,
}

/// Adds such pairs among the files of one folder that are in no case, and reports those that are left.
pub fn add_shorter_answers<'a>(tree: &Tree, pairing: &mut Pairing<'a>, listings: &'a Listings) {
    let mut folders = Vec::new();
    for (folder, listing) in listings {
        if !listing.has_only_cases && listing.data.len() <= MOST_FILES {
            let (inputs, answers) = inputs_and_answers(folder, &listing.data);
            if inputs.iter().any(|input| has_clear_role(input.path)) {
                let may_have_cases = !listing.sources.is_empty() || is_generic(folder);
                folders.push((inputs, answers, &listing.sources, may_have_cases));
            }
        }
    }
    if folders.is_empty() {
        return;
    }
    let mut taken: HashSet<&Path> = pairing.cases.iter().flat_map(Paired::files).collect();
    let is_free =
        |taken: &HashSet<&Path>, file: &Path| !taken.contains(file) && has_clear_role(file);
    for (mut inputs, mut answers, sources, may_have_cases) in folders {
        for (input, answer) in pairs_among(&inputs, &answers) {
            if is_free(&taken, input) && is_free(&taken, answer) {
                taken.extend([input, answer]);
                pairing.possible_inputs.retain(|other| *other != input);
                pairing.unmatched_answers.retain(|other| *other != answer);
                pairing.cases.push(Paired::new(input, Some(answer)));
            }
        }
        if may_have_cases {
            inputs.retain(|input| is_free(&taken, input.path));
            answers.retain(|answer| is_free(&taken, answer.path));
            add_opened_inputs(tree, pairing, &inputs, sources);
            report_unpaired(&tree.log, pairing, &inputs, &answers);
        }
    }
}

fn inputs_and_answers<'a>(folder: &Path, files: &'a [PathBuf]) -> (Vec<Named<'a>>, Vec<Named<'a>>) {
    let mut inputs = Vec::new();
    let mut answers = Vec::new();
    for path in files {
        match role_of_name(path) {
            Some(FileRole::Input) => inputs.push(Named { path, words: identity_words(path) }),
            Some(_) => answers.push(Named { path, words: identity_words(path) }),
            None => {}
        }
    }
    // In the folder `ProblemB1`, `outputB1.txt` says no more than `output.txt`.
    for Named { words, .. } in &mut answers {
        let is_code = words.first().is_some_and(|word| matches!(word[..], [b'a'..=b'z']));
        if is_code
            && identity_words(folder).ends_with(words)
            && !inputs.iter().any(|input| input.words.ends_with(words))
        {
            words.clear();
        }
    }
    (inputs, answers)
}

/// The pairs in which the input's words end with the answer's. The answer must be the longest that
/// fits the input, and that of no other input.
fn pairs_among<'a>(inputs: &[Named<'a>], answers: &[Named<'a>]) -> Vec<(&'a Path, &'a Path)> {
    let mut pairs = Vec::new();
    for input in inputs {
        let mut fitting =
            Vec::from_iter(answers.iter().filter(|answer| input.words.ends_with(&answer.words)));
        let longest = fitting.iter().map(|answer| answer.words.len()).max();
        fitting.retain(|answer| Some(answer.words.len()) == longest);
        pairs.extend(fitting.iter().map(|answer| (input.path, answer.path)));
    }
    let is_only = |&(input, answer): &(&Path, &Path)| {
        pairs.iter().filter(|&&(one, other)| one == input || other == answer).count() == 1
    };
    pairs.iter().copied().filter(is_only).collect()
}

/// Makes a possible input of each that a source beside it names.
fn add_opened_inputs<'a>(
    tree: &Tree,
    pairing: &mut Pairing<'a>,
    inputs: &[Named<'a>],
    sources: &[PathBuf],
) {
    for &Named { path, .. } in inputs {
        let is_named = sources.iter().any(|source| NamedFiles::of(tree, source).has(path));
        if is_named && !pairing.possible_inputs.contains(&path) {
            pairing.possible_inputs.push(path);
        }
    }
}

/// Reports the files that nothing else would mention.
fn report_unpaired(log: &Log, pairing: &Pairing, inputs: &[Named], answers: &[Named]) {
    if inputs.is_empty() {
        return;
    }
    for input in inputs.iter().filter(|input| !pairing.possible_inputs.contains(&input.path)) {
        log.ignore(input.path, "no answer has its name");
    }
    for answer in answers.iter().filter(|answer| !pairing.unmatched_answers.contains(&answer.path))
    {
        let names = listed(inputs.iter().map(|input| file_name(input.path)));
        let text = format!(
            "{} is not paired with {names}; if it is an answer, name it like its input",
            shown(answer.path)
        );
        log.warn(answer.path, text);
        log.ignore(answer.path, "no input has its name");
    }
}

/// Whether the last word of a `.txt` file's name, apart from one letter, is a clear role word.
fn has_clear_role(file: &Path) -> bool {
    extension(file) == "txt"
        && name_words(file)
            .iter()
            .rfind(|word| word.len() > 1)
            .is_some_and(|word| CLEAR_WORDS.contains(&word.as_str()))
}
