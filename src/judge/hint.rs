//! Causes of a failure that lie in how ojrun runs programs, as standard error betrays them.

use crate::model::Sandbox;

const REFUSALS: [&str; 3] = ["permission denied", "operation not permitted", "accessdenied"];
const MISSING_MODULES: [&str; 2] = ["modulenotfounderror", "cannot find module"];

pub fn for_errors(errors: &[u8], sandbox: Sandbox) -> Option<String> {
    let errors = String::from_utf8_lossy(errors).to_lowercase();
    let shows = |signs: &[&str]| signs.iter().any(|sign| errors.contains(sign));
    let hint = match sandbox {
        _ if shows(&REFUSALS) && errors.contains("/dev/stdout") => {
            "standard output is a file, and opening it again by name would wipe it; write to it directly"
        }
        Sandbox::Guard if shows(&REFUSALS) => {
            "the sandbox lets a program write only in $TMPDIR, and change no file's mode; `--sandbox off` lifts it"
        }
        Sandbox::Strict if shows(&REFUSALS) || shows(&MISSING_MODULES) => {
            "the sandbox hides all but a program's own sources, and allows no sockets or process pools; try `--sandbox guard`"
        }
        _ => return None,
    };
    Some(hint.into())
}
