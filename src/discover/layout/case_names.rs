//! A case is named by its input's path under its case folder, without `.in`.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::discover::conventions::{is_container, is_group};
use crate::discover::pairing::is_role_folder;
use crate::formats::{ProblemDir, ShortName, unique_names};
use crate::fs::{extension, file_name, split_path};
use crate::model::Case;
use crate::text::{escape, sort_naturally};

/// Names them, and sorts them by those names.
pub fn name_cases(dir: &ProblemDir, cases: &mut Vec<Case>) {
    // The cases of one folder come together.
    let mut last: Option<(OsString, Option<usize>)> = None;
    for case in &mut *cases {
        let folder = split_path(&case.input).0.as_os_str();
        let (_, start) = match &last {
            Some(known) if known.0 == folder => known,
            _ => last.insert((folder.into(), start_of_name(base(dir, &case.input), &case.input))),
        };
        let stem = without_ending(&case.input);
        case.name = start.map_or_else(
            || ShortName::last_part(stem).text(),
            |start| escape(&stem.as_os_str().as_bytes()[start..]),
        );
    }
    sort_naturally(cases, |it| &it.name);
    if cases.windows(2).any(|it| it[0].name == it[1].name) {
        cases.sort_by(|a, b| a.input.as_os_str().cmp(b.input.as_os_str()));
        let names = unique_names(
            cases
                .iter()
                .map(|it| ShortName::under(base(dir, &it.input), without_ending(&it.input)))
                .collect(),
        );
        cases.iter_mut().zip(names).for_each(|(case, name)| case.name = name);
        sort_naturally(cases, |it| &it.name);
    }
}

fn base<'a>(dir: &'a ProblemDir, input: &'a Path) -> &'a Path {
    let named_cases = dir.named_cases.as_deref().filter(|folder| input.starts_with(folder));
    let child = input.ancestors().skip(1).find(|it| it.parent() == Some(&dir.folder));
    // `secret` and `subtask2` tell cases apart, and stay in their names.
    let holds_all = |child: &&Path| {
        !is_group(child) || is_container(child) || is_role_folder(&file_name(child))
    };
    named_cases.or(child.filter(holds_all)).unwrap_or(&dir.folder)
}

/// How many bytes of the input's path lead up to `base`, if it lies there.
fn start_of_name(base: &Path, input: &Path) -> Option<usize> {
    Some(input.as_os_str().len() - input.strip_prefix(base).ok()?.as_os_str().len())
}

fn without_ending(input: &Path) -> &Path {
    let bytes = input.as_os_str().as_bytes();
    let length =
        bytes.len() - if extension(input).eq_ignore_ascii_case("in") { ".in".len() } else { 0 };
    OsStr::from_bytes(&bytes[..length]).as_ref()
}
