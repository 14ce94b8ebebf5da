//! Hints for failures that come from how ojrun runs programs, chosen by their standard error.

use crate::model::Sandbox;

const REFUSALS: [&str; 3] = ["permission denied", "operation not permitted", "accessdenied"];
const MISSING_MODULES: [&str; 2] = ["modulenotfounderror", "cannot find module"];

/// No hint suggests a weaker sandbox, since the refused write may have been to an answer.
pub fn for_errors(errors: &[u8], sandbox: Sandbox) -> Option<String> {
    let errors = String::from_utf8_lossy(errors).to_lowercase();
    let shows = |signs: &[&str]| signs.iter().any(|sign| errors.contains(sign));
    let hint = match sandbox {
        _ if shows(&REFUSALS) && errors.contains("/dev/stdout") => {
            "standard output is a file, and opening it again by name would wipe it; write to it directly"
        }
        Sandbox::Guard if shows(&REFUSALS) => {
            "the sandbox lets a solver write only in $TMPDIR, and change no file's mode; print the output, \
             or write it to the working folder and name the file with `--output-file`"
        }
        Sandbox::Strict if shows(&REFUSALS) => {
            "the sandbox lets a solver read only its own sources, write only in $TMPDIR, and use no sockets or \
             process pools; `--input-file` and `--output-file` give it files in its working folder"
        }
        Sandbox::Strict if shows(&MISSING_MODULES) => {
            "the module is not installed, or is not among the solver's own sources"
        }
        _ => return None,
    };
    Some(hint.into())
}
