//! Files that are named like cases, but are compiled programs, placeholders, checksums, parts or copies.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use crate::diff::{DiffResult, compare_files};
use crate::discover::conventions::{has_scratch_name, is_build_folder, is_generic};
use crate::discover::pairing::Paired;
use crate::discover::scan::{Log, is_empty_file};
use crate::formats::{is_executable, is_machine_code};
use crate::fs::{extension, extension_bytes, file_name, read_bytes, shown, split_path};
use crate::model::{Case, Comparison, Match};
use crate::text::read_up_to;

/// Whether a file is an empty `1.in.txt` beside `1.in`, as Windows makes when it hides extensions.
pub fn is_empty_txt_copy(path: &Path) -> bool {
    let name = split_path(path).1;
    (name.ends_with(b".in.txt") || name.ends_with(b".out.txt"))
        && is_empty_file(path)
        && path.with_extension("").is_file()
}

/// Removes the empty `input.txt` of a template, unless it has an answer that is not empty.
pub fn remove_placeholders(log: &Log, cases: &mut Vec<Case>, named_files: &HashSet<PathBuf>) {
    cases.retain(|case| {
        let is_placeholder = !split_path(&case.input).1.iter().any(u8::is_ascii_digit)
            && has_scratch_name(&case.input)
            && !named_files.contains(&case.input)
            && case.error.is_none()
            && case.files().all(is_empty_file);
        if is_placeholder {
            for file in case.files() {
                log.ignore(file, "an empty placeholder");
            }
        }
        !is_placeholder
    });
}

/// Whether a folder called `md5` has the MD5 sums of cases that lie in another folder.
pub fn are_checksums(folder: &Path, cases: &[Case], all: &[Paired]) -> bool {
    let is_sum = |file: &Path| {
        let text = read_bytes(file, 64).unwrap_or_default();
        text.trim_ascii().len() == 32 && text.trim_ascii().iter().all(u8::is_ascii_hexdigit)
    };
    let above = split_path(folder).0;
    folder.ends_with("md5")
        && !cases.is_empty()
        && cases.iter().flat_map(Case::files).all(is_sum)
        && all.iter().any(|other| {
            other.input.starts_with(above)
                && !other.input.starts_with(folder)
                && other.input.file_name() == cases[0].input.file_name()
        })
}

/// Whether cases under `bin` are copies of those at the same paths under `src`, which Eclipse makes.
pub fn are_copied_from_src(folder: &Path, cases: &[Case]) -> bool {
    let Some(bin) = folder.ancestors().find(|above| above.ends_with("bin")) else { return false };
    let is_copy = |file: &Path| {
        let original = bin.with_file_name("src").join(file.strip_prefix(bin).unwrap_or(file));
        original != file && matches!(compare_lines(&original, file), Some(DiffResult::Same { .. }))
    };
    !cases.is_empty() && cases.iter().flat_map(Case::files).all(is_copy)
}

/// Whether a file that is named like an input or an answer is a compiler's output, as `a.out` is.
pub fn is_compiled(path: &Path, is_beside_sources: bool) -> bool {
    match extension_bytes(path) {
        // Object files have many formats, and COFF has no signature.
        b"o" | b"a" | b"O" | b"A" => is_binary(path) || is_machine_code(path),
        b"" | b"out" => {
            (is_beside_sources || split_path(path).1 == b"a.out")
                && (is_machine_code(path) || is_executable(path))
        }
        _ => false,
    }
}

/// Whether a file has a zero byte near its start, and is not text in UTF-16.
pub fn is_binary(path: &Path) -> bool {
    // Opening a named pipe would wait for a writer.
    if !path.is_file() {
        return false;
    }
    let head = File::open(path).and_then(|file| read_up_to(file, 64)).unwrap_or_default();
    head.contains(&0) && !head.starts_with(b"\xff\xfe") && !head.starts_with(b"\xfe\xff")
}

/// `1_out.txt` for `1_out_win.txt`.
pub fn without_last_word(path: &Path) -> Option<PathBuf> {
    let (start, word) = path.file_stem()?.to_str()?.rsplit_once(['_', '-', '.', ' '])?;
    let twin = path.with_file_name(start).with_added_extension(extension(path));
    word.chars().all(char::is_alphabetic).then_some(twin)
}

/// Removes files such as `1.in.pattern` that have no answer, and belong to the case `1.in`.
pub fn remove_parts(log: &Log, cases: &mut Vec<Case>, named_files: &HashSet<PathBuf>) {
    let may_be_part = |case: &Case| {
        case.answer.is_none()
            && file_name(&case.input).contains(".in.")
            && !matches!(extension(&case.input), "txt" | "dat")
            && extension(&case.input).chars().all(char::is_alphabetic)
            && !is_generic(extension(&case.input).as_ref())
            && !named_files.contains(&case.input)
    };
    if !cases.iter().any(may_be_part) {
        return;
    }
    // An extension that only one case has may name another case, as in `tree.in.chain`.
    let inputs = HashSet::<_>::from_iter(cases.iter().map(|case| case.input.clone()));
    let mut counts: HashMap<String, usize> = HashMap::new();
    let is_part =
        |case: &Case| may_be_part(case) && inputs.contains(&case.input.with_extension(""));
    for case in cases.iter().filter(|case| is_part(case)) {
        *counts.entry(extension(&case.input).into()).or_default() += 1;
    }
    for part in cases.extract_if(.., |case| is_part(case) && counts[extension(&case.input)] > 1) {
        let reason = "it has no answer, and seems to belong to the input whose name it starts with";
        log.warn(&part.input, format!("{} is no case: {reason}", shown(&part.input)));
        log.ignore(&part.input, reason);
    }
}

/// Removes the inputs without an answer that are copies of an input with one: `1.in.txt` beside
/// `1.in`, `1_in_win.txt` beside `1_in.txt`, `bin/Debug/1.in`, or an `input.txt` beside the solver.
pub fn remove_copies(
    log: &Log,
    folder: &Path,
    cases: &mut Vec<Case>,
    named_files: &HashSet<PathBuf>,
) {
    /// An `input.txt` is compared with at most this many inputs.
    const MOST_COMPARED: usize = 100;
    if cases.iter().all(|case| case.answer.is_some()) {
        return;
    }
    let name_of = |input: &Path| file_name(input).trim_end_matches(".txt").to_owned();
    let answered = cases.iter().filter(|case| case.answer.is_some());
    let inputs = Vec::from_iter(answered.map(|case| case.input.clone()));
    let by_name: HashMap<String, &PathBuf> =
        inputs.iter().map(|input| (name_of(input), input)).collect();
    let is_where_solver_runs =
        |input: &Path| input.parent().is_some_and(|own| own == folder || is_build_folder(own));
    cases.retain(|case| {
        if case.answer.is_some() || named_files.contains(&case.input) {
            return true;
        }
        let twin = || by_name.get(&name_of(&without_last_word(&case.input)?));
        let mut originals =
            Vec::from_iter(by_name.get(&name_of(&case.input)).or_else(twin).copied());
        originals.retain(|original| {
            original.parent() == case.input.parent()
                || original.parent().is_some_and(is_build_folder)
                || is_where_solver_runs(&case.input)
        });
        if is_where_solver_runs(&case.input) && is_bare(&case.input) {
            originals.extend(inputs.iter().take(MOST_COMPARED));
        }
        let original = originals.into_iter().find(|original| {
            matches!(compare_lines(original, &case.input), Some(DiffResult::Same { .. }))
        });
        if let Some(original) = original {
            log.ignore(&case.input, format!("a copy of {}", shown(original)));
        }
        original.is_none()
    });
}

/// Whether a file has a name such as `input.txt` or `sample.out`, without a number.
pub fn is_bare(file: &Path) -> bool {
    has_scratch_name(file) && !file_name(file).contains(char::is_numeric)
}

/// Compares two files by lines. One that cannot be read is reported when it is judged.
pub fn compare_lines(one: &Path, other: &Path) -> Option<DiffResult> {
    let by_line = Comparison { mode: Match::Lines, ..Comparison::default() };
    // Opening a named pipe would wait for a writer.
    if !one.is_file() || !other.is_file() {
        return None;
    }
    compare_files(one, other, by_line).ok()
}
