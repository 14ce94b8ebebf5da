//! Turns parsed flags back into arguments, for another process to be given.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command};

/// The ids of the flags that `A` defines.
pub fn ids<A: Args>() -> Vec<String> {
    A::augment_args(Command::new(""))
        .get_arguments()
        .map(|flag| flag.get_id().to_string())
        .collect()
}

/// Those of the flags of `A` that were typed, in their order and each as one word.
pub fn typed<A: Args>(matches: &ArgMatches, left_out: &[String]) -> Vec<OsString> {
    let mut words = Vec::new();
    for flag in A::augment_args(Command::new("")).get_arguments() {
        let id = flag.get_id().as_str();
        if left_out.iter().any(|other| other == id)
            || matches.value_source(id) != Some(ValueSource::CommandLine)
        {
            continue;
        }
        let positions = matches.indices_of(id).into_iter().flatten();
        for (position, value) in positions.zip(matches.get_raw(id).into_iter().flatten()) {
            let prefixed = |prefix: &str| OsString::from_iter([prefix.as_ref(), value]);
            let word = match flag.get_long() {
                Some(long) if flag.get_action().takes_values() => prefixed(&format!("--{long}=")),
                Some(long) => format!("--{long}").into(),
                None if value.as_bytes().starts_with(b"-") => prefixed("./"),
                None => value.into(),
            };
            words.push((position, word));
        }
    }
    words.sort();
    words.into_iter().map(|(_, word)| word).collect()
}

/// A flag such as `--csv=FILE`, with its path made absolute.
pub fn with_absolute_path(flag: OsString, here: &Path) -> OsString {
    let Some(equals) = flag.as_bytes().iter().position(|&byte| byte == b'=') else { return flag };
    let (name, file) = flag.as_bytes().split_at(equals + 1);
    if file == b"-" {
        return flag;
    }
    OsString::from_iter([OsStr::from_bytes(name), here.join(OsStr::from_bytes(file)).as_os_str()])
}
