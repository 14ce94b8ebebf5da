//! Pairs `Ain.txt` with `Aout.txt`. Such an `in` is a role word only if the other file is there.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::discover::conventions::is_generic;
use crate::discover::pairing::{Paired, Pairing, role_of_name};
use crate::formats::Listings;
use crate::fs::split_path;

/// With these, both names are ordinary words, as `login` and `logout` are.
const ORDINARY_STARTS: [&str; 4] = ["log", "check", "sign", "opt"];

pub fn add_glued_names<'a>(pairing: &mut Pairing<'a>, listings: &'a Listings) {
    let mut found = Vec::new();
    for listing in listings.values() {
        let files = listing.data_to_search();
        let wanted = Vec::from_iter(files.iter().filter_map(|file| Some((file, answer_of(file)?))));
        if wanted.is_empty() {
            continue;
        }
        let present: HashSet<&PathBuf> = files.iter().collect();
        for (input, answer) in wanted {
            found.extend(present.get(&answer).map(|answer| Paired::new(input, Some(answer))));
        }
    }
    if !found.is_empty() {
        let taken: HashSet<&Path> = pairing.cases.iter().flat_map(Paired::files).collect();
        found.retain(|case| !case.files().any(|file| taken.contains(file)));
        // Beside a folder of cases, such a pair is mostly left from a run.
        let mut above_cases = HashSet::new();
        for folder in
            HashSet::<&Path>::from_iter(pairing.cases.iter().map(|case| split_path(case.input).0))
        {
            above_cases.extend(
                folder.ancestors().take_while(|own| is_generic(own)).flat_map(Path::parent),
            );
        }
        found.retain(|case| !above_cases.contains(split_path(case.input).0));
        pairing.cases.extend(found);
    }
}

fn answer_of(input: &Path) -> Option<PathBuf> {
    let start = str::from_utf8(split_path(input).1.strip_suffix(b"in.txt")?).ok()?;
    let is_ordinary = ORDINARY_STARTS.iter().any(|word| start.to_lowercase().ends_with(word));
    (!is_ordinary && role_of_name(input).is_none())
        .then(|| input.with_file_name(format!("{start}out.txt")))
}
