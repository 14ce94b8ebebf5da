//! Hints for failures that come from how ojrun runs programs, chosen by their standard error.

use crate::model::Sandbox;

const REFUSALS: [&str; 3] = ["permission denied", "operation not permitted", "accessdenied"];
const MISSING_MODULES: [&str; 2] = ["modulenotfounderror", "cannot find module"];

/// Whether a program says that it was not allowed to do something.
pub fn mentions_refusal(stderr: &[u8]) -> bool {
    let stderr = String::from_utf8_lossy(stderr).to_lowercase();
    REFUSALS.iter().any(|sign| stderr.contains(sign)) || stderr.contains("cross-device link")
}

/// The hint for this standard error, if any. No hint suggests a weaker sandbox, since the refused
/// write may have been to an answer.
pub fn for_stderr(stderr: &[u8], sandbox: Sandbox) -> Option<String> {
    let stderr = String::from_utf8_lossy(stderr).to_lowercase();
    let mentions = |signs: &[&str]| signs.iter().any(|sign| stderr.contains(sign));
    let hint = match sandbox {
        _ if mentions(&REFUSALS) && stderr.contains("/dev/stdout") => {
            "standard output is a file, and opening it again by name would truncate it; write to it directly"
        }
        Sandbox::Guard if mentions(&REFUSALS) => {
            "the sandbox lets a solver change only its own temporary files; print the output, \
             or write it to a file in the working folder"
        }
        Sandbox::Strict if mentions(&REFUSALS) => {
            "the sandbox lets a solver read only its own files, change only temporary ones, and use no \
             network; a language's `reads` key lets it read more"
        }
        Sandbox::Strict if mentions(&MISSING_MODULES) => {
            "the module is not installed, or is not among the solver's own sources"
        }
        _ => return None,
    };
    Some(hint.into())
}
