//! Turns parsed flags back into words, for another process to be given.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use clap::parser::ValueSource;
use clap::{ArgMatches, Command};

/// Those of the flags that `define` adds which were typed, in their order and each as one word.
pub fn typed(
    matches: &ArgMatches,
    define: fn(Command) -> Command,
    left_out: &[&str],
) -> Vec<OsString> {
    let mut words: Vec<(usize, OsString)> = Vec::new();
    for flag in define(Command::new("")).get_arguments() {
        let id = flag.get_id().as_str();
        if left_out.contains(&id) || matches.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        for (position, value) in matches
            .indices_of(id)
            .into_iter()
            .flatten()
            .zip(matches.get_raw(id).into_iter().flatten())
        {
            let start = match flag.get_long() {
                Some(long) if !flag.get_action().takes_values() => {
                    words.push((position, format!("--{long}").into()));
                    continue;
                }
                Some(long) => format!("--{long}="),
                None => if value.as_encoded_bytes().starts_with(b"-") { "./" } else { "" }.into(),
            };
            words.push((position, OsString::from_iter([start.as_ref(), value])));
        }
    }
    words.sort();
    words.into_iter().map(|it| it.1).collect()
}

/// `--csv=FILE` as it is to be understood from any folder.
pub fn anchored(flag: OsString, here: &Path) -> OsString {
    let bytes = flag.as_bytes();
    match bytes.iter().position(|&it| it == b'=').map(|at| bytes.split_at(at + 1)) {
        Some((name, file)) if file != b"-" => OsString::from_iter([
            OsStr::from_bytes(name),
            here.join(OsStr::from_bytes(file)).as_os_str(),
        ]),
        _ => flag,
    }
}
