//! Names each case by its input's path under the folder of cases, without `.in`.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::discover::conventions::{child_towards, is_build_folder, is_container, is_group};
use crate::discover::pairing::is_role_folder;
use crate::formats::{ProblemDir, ShortName, unique_names};
use crate::fs::{extension, file_name, split_path};
use crate::model::Case;
use crate::text::{escape, sort_naturally};

/// Gives the cases unique names, and sorts them by those.
pub fn name_cases(dir: &ProblemDir, cases: &mut Vec<Case>) {
    // The cases of one folder come together, so the length of their base is computed once.
    let mut last_folder: Option<OsString> = None;
    let mut base_length = None;
    for case in &mut *cases {
        let folder = split_path(&case.input).0.as_os_str();
        if last_folder.as_deref() != Some(folder) {
            last_folder = Some(folder.into());
            let rest = case.input.strip_prefix(base(dir, &case.input)).ok();
            base_length = rest.map(|rest| case.input.as_os_str().len() - rest.as_os_str().len());
        }
        let stem = without_in(&case.input);
        case.name = match base_length {
            Some(length) => escape(&stem.as_os_str().as_bytes()[length..]),
            None => ShortName::last_part(stem).text(),
        };
    }
    sort_naturally(cases, |case| &case.name);
    if cases.windows(2).any(|two| two[0].name == two[1].name) {
        cases.sort_by(|a, b| a.input.as_os_str().cmp(b.input.as_os_str()));
        let name = |case: &Case| ShortName::under(base(dir, &case.input), without_in(&case.input));
        let names = unique_names(cases.iter().map(name).collect());
        for (case, name) in cases.iter_mut().zip(names) {
            case.name = name;
        }
        sort_naturally(cases, |case| &case.name);
    }
}

/// The folder that an input's name starts from.
fn base<'a>(dir: &'a ProblemDir, input: &'a Path) -> &'a Path {
    if let Some(named_cases) = &dir.named_cases
        && input.starts_with(named_cases)
    {
        return named_cases;
    }
    let mut folder = dir.folder.as_path();
    while let Some(child) =
        child_towards(folder, split_path(input).0).filter(|child| is_build_folder(child))
    {
        folder = child;
    }
    match child_towards(folder, split_path(input).0) {
        // `secret` and `subtask2` distinguish cases, so they stay in the names.
        Some(child)
            if !is_group(child) || is_container(child) || is_role_folder(&file_name(child)) =>
        {
            child
        }
        _ => folder,
    }
}

fn without_in(input: &Path) -> &Path {
    if !extension(input).eq_ignore_ascii_case("in") {
        return input;
    }
    let bytes = input.as_os_str().as_bytes();
    OsStr::from_bytes(&bytes[..bytes.len() - ".in".len()]).as_ref()
}
