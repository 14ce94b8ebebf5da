//! Hints for failures that come from how ojrun runs programs, chosen by their standard error.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::Sandbox;
use crate::text::regex;

const REFUSALS: [&str; 3] = ["permission denied", "operation not permitted", "accessdenied"];
const MISSING_MODULES: [&str; 2] = ["modulenotfounderror", "cannot find module"];

/// How Python and Node report a package that they cannot find.
static MISSING_PACKAGE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?:No module named|Cannot find (?:module|package)) '?([@A-Za-z][@A-Za-z0-9_/-]*)(?:'|$)",
    )
});

/// The package whose absence stopped a program.
pub fn missing_package(stderr: &[String]) -> Option<&str> {
    Some(stderr.iter().find_map(|line| MISSING_PACKAGE.captures(line))?.get(1)?.as_str())
}

/// Whether a message complains about a program's command line.
pub fn mentions_usage(message: &str) -> bool {
    let message = message.to_lowercase();
    ["usage", "uso:", "arguments", "argumentos", "parametr"]
        .iter()
        .any(|word| message.contains(word))
}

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
        _ if stderr.contains("referenceerror: readline is not defined") => {
            "Node has no `readline()`; if the source is for SpiderMonkey, judge it with `-c 'js FILE'`"
        }
        _ if stderr.contains("main method not found in class") => {
            "a program needs `public static void main(String[] args)`; shorter forms need Java 25"
        }
        _ if mentions(&REFUSALS) && stderr.contains("/dev/stdout") => {
            "standard output is a file, and opening it again by name would truncate it; write to it directly"
        }
        Sandbox::Guard if mentions(&REFUSALS) => {
            "the sandbox lets a solver change only its own temporary files; print the output, \
             or write it to a file in the working folder"
        }
        Sandbox::Strict if mentions(&REFUSALS) => {
            "the sandbox lets a solver read only its own files, change only temporary ones, and use no \
             network; a language's `reads` key lets it read the files that it names"
        }
        Sandbox::Strict if mentions(&MISSING_MODULES) => {
            "the module is not installed, or is not among the solver's own sources"
        }
        _ => return None,
    };
    Some(hint.into())
}
