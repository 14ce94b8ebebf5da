//! Finds the unknown keys of `gen/gen.toml`.

use toml::de::{DeTable, DeValue};

use super::toml_file::TomlFile;
use crate::formats::shared::key_warnings::KeyWarnings;

const TOP_KEYS: &[&str] =
    &["generator", "validator", "validator_args", "samples", "group", "subtask"];
#[rustfmt::skip]
const GROUP_KEYS: &[&str] = &[
    "generator", "repeat", "include", "copy", "testcases", "score", "validator", "validator_args",
    "always_show_testcases",
];
const SAMPLE_KEYS: &[&str] = &["num", "group_name", "pattern"];
const TESTCASE_KEYS: &[&str] = &["args", "generator", "group_name", "repeat"];

pub fn add_warnings(file: &TomlFile, warnings: &mut KeyWarnings) {
    let Ok(top) = DeTable::parse(&file.text) else { return };
    let top = top.get_ref();
    let line_ends = Vec::from_iter(file.text.match_indices('\n').map(|(offset, _)| offset));
    let mut check = |table: &DeTable, known: &[&str], has_constants: bool| {
        for key in table.keys() {
            let name: &str = key.get_ref();
            if !known.contains(&name) && (!has_constants || is_misspelt(name, known, &file.text)) {
                let line = line_ends.partition_point(|&end| end < key.span().start) + 1;
                warnings.add_unknown(&file.path, line, name, known);
            }
        }
    };
    check(top, TOP_KEYS, true);
    if let Some(samples) = value(top, "samples").and_then(DeValue::as_table) {
        check(samples, SAMPLE_KEYS, false);
    }
    for groups in ["group", "subtask"].into_iter().filter_map(|key| value(top, key)?.as_table()) {
        for group in groups.values().filter_map(|group| group.get_ref().as_table()) {
            check(group, GROUP_KEYS, true);
            let Some(cases) = value(group, "testcases").and_then(DeValue::as_array) else {
                continue;
            };
            for case in cases.iter().filter_map(|case| case.get_ref().as_table()) {
                check(case, TESTCASE_KEYS, false);
            }
        }
    }
}

fn value<'a>(table: &'a DeTable<'a>, key: &str) -> Option<&'a DeValue<'a>> {
    Some(table.get(key)?.get_ref())
}

/// Whether a constant is one letter away from a key, and no argument uses it. Being unused is not
/// enough, since programs may read constants from the file themselves.
fn is_misspelt(constant: &str, known: &[&str], text: &str) -> bool {
    let is_near = |key: &&str| {
        key.len().abs_diff(constant.len()) <= 1 && strsim::osa_distance(constant, key) == 1
    };
    known.iter().any(is_near) && !text.contains(&format!("${constant}"))
}
