//! Replaces everything that differs between two runs or two machines.

use std::sync::LazyLock;

use regex::Regex;

use crate::support::{Folder, without_progress};

/// A measured time has three digits. Limits in these tests have fewer, and so are kept.
const TIME: &str = r"(?:\d\.\d\d ms|\d\d\.\d ms|\d\d\d ms|\d+\.\d\d s)";
const SIZE: &str = r"[\d.]+ [KM]iB";
const CSV_MEASUREMENTS: &str = r",\d+\.\d{3},\d+\.\d{3},\d+,";

/// Patterns and their replacements, in the order in which they apply.
type Filters = Vec<(Regex, &'static str)>;

static MACHINE: LazyLock<Filters> = LazyLock::new(|| {
    vec![
        (regex(r"(?m)^warning: the sandbox is incomplete[^\n]*\n"), ""),
        (regex(r"(?m)^ojrun \d+\.\d+\.\d+$"), "ojrun [VERSION]"),
        (regex(r"\b[0-9a-f]{32,}\b"), "[HASH]"),
        (regex(r"/out-[0-9A-Za-z]{6}/"), "/out-[RANDOM]/"),
        (regex(r"\b\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ"), "[DATE]"),
        // A fingerprint in `files_read`.
        (regex(r"=[0-9a-f]{12}\b"), "=[HASH]"),
        // The fingerprint at the end of a shard's `job`.
        (regex(r"(-\d+of\d+)-[0-9a-f]+"), "$1-[HASH]"),
    ]
});

static MEASUREMENTS: LazyLock<Filters> = LazyLock::new(|| {
    vec![
        // The solvers' table ends with slowest, on case, total and memory, and that of problems with
        // slowest and limit. Their padding depends on the numbers; stored reports show how it looks.
        (regex(&format!(r"\| {TIME} \| [^|]+ \| {TIME} \| {SIZE} \|")), "| [MEASUREMENTS] |"),
        (regex(" +slowest +on case +total +memory"), "  slowest  on case  total  memory"),
        (regex(&format!(" +{TIME} +[^ ]+ +{TIME} +{SIZE}")), "  [MEASUREMENTS]"),
        (regex(" +slowest +limit"), "  slowest  limit"),
        (regex(&format!(r"(?m) +{TIME} +([\d.]+ m?s)$")), "  [TIME]  $1"),
        (regex(&format!("slowest {TIME} on case [^ ]+, {SIZE}")), "[MEASUREMENTS]"),
        (regex(&format!("(finish|slow): [^ ]+, (at least )?{TIME} on case [^ \n]+")), "$1: [RUN]"),
        // `compare`'s table: time, ratio, bounds, memory. Its padding depends on the numbers.
        (regex("CPU time +ratio +bounds +memory"), "CPU time  ratio  bounds  memory"),
        (regex(&format!(" +{TIME} +1 +reference +{SIZE}")), "  [TIME]  1  reference  [MEMORY]"),
        (regex(&format!(r" +{TIME} +\d+\.\d+ +{SIZE}")), "  [TIME]  [RATIO]  [MEMORY]"),
        // Sentences. Whether start-up gets a warning depends on the timing too.
        (regex(r"(?m)^warning: start-up is about[^\n]*\n"), ""),
        (regex(r"[\d.]+ times the (CPU time|slowest)"), "[RATIO] times the $1"),
        (regex(&format!(r"{TIME} on case [^ ]+\)")), "[TIME] on [CASE])"),
        (regex(r"`--budget \d+`"), "`--budget [SECONDS]`"),
        (regex(&format!(r"\b{TIME}\b")), "[TIME]"),
        (regex(&format!("used {SIZE}")), "used [MEMORY]"),
        // CSV
        (regex(CSV_MEASUREMENTS), ",[CPU],[WALL],[MEMORY],"),
        (regex(r",[^,\n]*,(j[0-9a-f]{12}-)"), ",[HOST],$1"),
        (regex(r",\d+\.\d{4},"), ",[RATIO],"),
        // JSON
        (regex(r#""(cpu_ms|wall_ms|memory_kib)":[\d.]+"#), r#""$1":"[MEASURED]""#),
        (regex(r#""host":"[^"]*""#), r#""host":"[HOST]""#),
        // JUnit
        (regex(r#" time="[\d.]+""#), r#" time="[TIME]""#),
    ]
});

/// Masks temporary paths, the version, hashes, and the warning about an older kernel's sandbox.
pub fn mask_machine(text: &str, folder: &Folder) -> String {
    let work = folder.beside("work");
    let outer = work.parent().unwrap().to_str().unwrap();
    apply(&MACHINE, &without_progress(text).replace(outer, "[TEMP]"))
}

/// Masks times, memory, and the host that measured them.
pub fn mask_measurements(text: &str) -> String {
    apply(&MEASUREMENTS, text)
}

/// Empties the time and memory columns of a CSV report.
pub fn remove_measurements(report: &str) -> String {
    regex(CSV_MEASUREMENTS).replace_all(report, ",,,,").into_owned()
}

fn apply(filters: &Filters, text: &str) -> String {
    let mut text = text.to_owned();
    for (pattern, replacement) in filters {
        text = pattern.replace_all(&text, *replacement).into_owned();
    }
    text
}

/// Compiles a pattern for ASCII, since the `regex` crate is built without its Unicode tables.
fn regex(pattern: &str) -> Regex {
    let ascii = pattern.replace(r"\d", "[0-9]").replace(r"\b", r"(?-u:\b)");
    Regex::new(&ascii).unwrap()
}
