//! Reads a YAML file into a struct, with errors that name the file and the line.
//!
//! A format declares its keys as a struct with `#[derive(Default, Deserialize)]` and
//! `#[serde(default)]`, which implements `Keys`. A key that is missing or null gets its default.
//! The fields are:
//!
//! | Type | For |
//! |---|---|
//! | `Option<String>` | Text as it is written, so that `01` stays `01` |
//! | `Option<f64>` and the like | What `deserialize_with = "yaml::number"` and the like convert |
//! | `Map<T>`, `List<T>` | A nested struct, or a list of them |
//! | `Value` | A value that has several forms, is not always used, or whose line is needed later |

mod de;
mod value;

use std::path::Path;
use std::time::Duration;

use anyhow::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{
    DuplicateKeyPolicy, MessageFormatter, NonFiniteFloatPolicy, UserMessageFormatter,
};

use crate::config::read_settings_file;
use crate::fs::is_present;
use crate::limits::{NESTING_LEVELS, YAML_TEXT_BYTES, YAML_VALUES};
use crate::units::{parse_duration, parse_factor, parse_file_name, parse_size, show_size};
pub use de::converted;
pub use value::{Entries, Key, Keys, List, Map, Place, Value};

pub fn read<T: DeserializeOwned + Keys + Default>(path: &Path) -> Result<Map<T>> {
    parse(path, &read_settings_file(path)?)
}

/// Reads a file that may be missing, which then counts as empty.
pub fn read_if_present<T: DeserializeOwned + Keys + Default>(path: &Path) -> Result<Map<T>> {
    if is_present(path) { read(path) } else { parse(path, "") }
}

pub fn parse<T: DeserializeOwned + Keys + Default>(path: &Path, text: &str) -> Result<Map<T>> {
    /// A map of any content.
    #[derive(Deserialize)]
    #[serde(transparent)]
    struct AnyMap(#[allow(dead_code)] Entries<Value<AnyMap>>);

    impl Keys for AnyMap {}

    let text = text.trim_start_matches('\u{feff}');
    de::start_file(path, text);
    let documents = match documents::<T>(text) {
        Ok(documents) => documents,
        Err(error) if error.budget_breach().is_some() || de::has_too_many_maps() => {
            return Err(explain(&error));
        }
        // Serde refuses a repeated key, but the formats' own tools use its last value. A pass
        // over the whole file finds the repeated keys, so that a second attempt can skip them.
        Err(_) => documents::<AnyMap>(text)
            .and_then(|_| documents::<T>(text))
            .map_err(|error| explain(&error))?,
    };
    let mut documents = documents.into_iter();
    let first = documents.next().unwrap_or_default();
    match documents.next() {
        Some(second) => {
            Err(second.place.error("a second document starts here, but only one is allowed"))
        }
        None => Ok(Map { key_warnings: de::take_key_warnings(), ..first.into_map()? }),
    }
}

/// The documents of a file that are not empty.
fn documents<T: DeserializeOwned + Keys>(text: &str) -> Result<Vec<Value<T>>, serde_saphyr::Error> {
    // A list or a map is two events.
    let max_events = 2 * YAML_VALUES;
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_depth: NESTING_LEVELS,
            max_nodes: YAML_VALUES,
            max_total_scalar_bytes: YAML_TEXT_BYTES as usize,
            max_recorded_anchor_events: max_events,
            max_recorded_anchor_bytes: YAML_TEXT_BYTES as usize,
            // The limits above and the size of the file bound all of these.
            max_events: usize::MAX,
            max_aliases: usize::MAX,
            max_anchors: usize::MAX,
            max_documents: usize::MAX,
            max_merge_keys: usize::MAX,
            enforce_alias_anchor_ratio: false,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: usize::MAX },
        duplicate_keys: DuplicateKeyPolicy::PassThrough,
        non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
        with_snippet: false,
    };
    de::start_pass();
    serde_saphyr::from_str_multiple_with_options(text, options)
}

fn exceeded_limit(error: &serde_saphyr::Error) -> Option<String> {
    Some(match error.budget_breach()? {
        BudgetBreach::Depth { .. } => {
            format!("the file is nested more than {NESTING_LEVELS} levels deep")
        }
        BudgetBreach::ScalarBytes { .. } | BudgetBreach::RecordedAnchorBytes { .. } => {
            format!(
                "with its aliases expanded, the file has more than {} of text",
                show_size(YAML_TEXT_BYTES)
            )
        }
        _ => format!("with its aliases expanded, the file has more than {YAML_VALUES} values"),
    })
}

/// Converts the library's error into one that names the file and the line.
fn explain(error: &serde_saphyr::Error) -> Error {
    if let Some(own_error) = de::take_error() {
        return own_error;
    }
    let cause = error.original_error();
    let mut place = Place::default();
    if let Some(location) = cause.location() {
        place.line = location.line() as usize;
    }
    if let Some(message) = exceeded_limit(cause) {
        return place.error(message);
    }
    let message = UserMessageFormatter.format_message(cause);
    match cause {
        serde_saphyr::Error::RecursiveReferencesRequireWeakTypes { .. } => {
            place.error("an alias refers to a value that contains it")
        }
        // A syntax error, which may lie beyond the last key that was read.
        serde_saphyr::Error::ExternalMessage { .. } => place.error(message),
        _ => place.invalid(message),
    }
}

pub fn number<'de, D: Deserializer<'de>>(input: D) -> Result<Option<f64>, D::Error> {
    converted(input, Value::number)
}

/// A time such as `1.5` or `1500ms`.
pub fn duration<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Duration>, D::Error> {
    converted(input, |value| value.parse(parse_duration))
}

/// A size such as `256` or `256m`, in bytes.
pub fn size<'de, D: Deserializer<'de>>(input: D) -> Result<Option<u64>, D::Error> {
    converted(input, |value| value.parse(parse_size))
}

pub fn factor<'de, D: Deserializer<'de>>(input: D) -> Result<Option<f64>, D::Error> {
    converted(input, |value| value.parse(parse_factor))
}

/// A file name without a folder.
pub fn file_name<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    converted(input, |value| value.parse(parse_file_name))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Outer {
        a: Value<Inner>,
        b: Map<Inner>,
    }

    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Inner {
        x: Option<String>,
        y: Value,
        #[serde(deserialize_with = "number")]
        z: Option<f64>,
    }

    impl Keys for Outer {}

    impl Keys for Inner {
        const IGNORED: &str = "note";
    }

    fn keys(text: &str) -> Result<Map<Outer>> {
        parse(Path::new("p.yaml"), text)
    }

    #[test]
    fn values_stay_text_and_own_keys_override_merged_ones() {
        let keys = keys("a: &base {x: 01, y: no}\nb:\n  <<: *base\n  y: on\n  z:\n").unwrap();
        assert_eq!((keys.b.x.as_deref(), keys.b.z), (Some("01"), None));
        assert!(!keys.a.as_map().unwrap().y.flag().unwrap());
        assert!(keys.b.y.flag().unwrap());
        let error = keys.b.y.number().unwrap_err().to_string();
        assert_eq!(error, "p.yaml, line 4: expected a number, but found \"on\" (in `y`)");
    }

    #[test]
    fn words_that_look_like_numbers_or_booleans_stay_as_written() {
        let text = "\u{feff}# é\r\na: [01, 1e3, &n 0x1F, *n, 1.50, Yes, .inf, !!int 7, '+1']\r\n";
        let words = keys(text).unwrap().a.words().unwrap();
        assert_eq!(words.join(" "), "01 1e3 0x1F 0x1F 1.50 Yes .inf 7 +1");
    }

    #[test]
    fn the_last_of_repeated_keys_is_used() {
        let keys = keys("b: {z: bad}\na: &a {x: 1, x: 2}\nb: {<<: *a, z: 3, z: 4}").unwrap();
        assert_eq!(keys.a.as_map().unwrap().x.as_deref(), Some("2"));
        assert_eq!(keys.b.z, Some(4.0));
        assert!(keys.b.x.is_some());
        assert!(keys.key_warnings.diagnostics()[0].text.starts_with("p.yaml, line 1: `b` "));
    }

    #[test]
    fn an_unknown_key_gets_one_warning_at_any_level() {
        let warnings = |text| {
            let diagnostics = keys(text).unwrap().key_warnings.diagnostics();
            Vec::from_iter(diagnostics.into_iter().map(|diagnostic| diagnostic.text))
        };
        assert!(warnings("a: &a {x: 1, note: 1, y: {any: 1}}\nb: {<<: *a, x: 2}").is_empty());
        assert_eq!(
            warnings("a: [{w: 1}, {w: 2}]\nb: {w: 3}"),
            ["p.yaml, line 1: the key `w` is unknown, and has no effect (also in 2 other places)"]
        );
        let many = warnings("b: {c: 1, d: 1, e: 1, f: 1, g: 1, h: 1, i: 1}");
        assert_eq!(many.len(), 1);
        assert!(many[0].ends_with("(6 more keys are unknown or repeated)"));
    }

    #[test]
    fn empty_documents_are_ignored() {
        for text in ["", "# c", "~", "---\n", "---\n---\nb:\n---\n"] {
            assert!(keys(text).unwrap().a.is_null(), "{text}");
        }
    }

    #[test]
    fn what_would_never_end_is_refused() {
        let level = |at: usize| format!("a{at}: &a{at} [{}]\n", format!("*a{},", at - 1).repeat(9));
        let chain = |at: usize| format!("a{at}: &a{at} [*a{}]\n", at - 1);
        for (text, complaint) in [
            (
                format!("a0: &a0 x\n{}", String::from_iter((1..30).map(level))),
                "more than 2000000 values",
            ),
            (
                format!("a0: &a0 x\n{}", String::from_iter((1..99).map(chain))),
                "more than 64 levels",
            ),
            (format!("a: [&m [{}]{}]", "{},".repeat(1000), ",*m".repeat(400)), "400000 maps"),
            ("- ".repeat(100_000), "more than 64 levels"),
            ("[".repeat(100_000), "line 1"),
            ("a: &a [*a]".into(), "a value that contains it"),
            ("a: 1\n---\nb: {}".into(), "line 3: a second document"),
        ] {
            // Unoptimised, 64 levels need more stack than a test has. The main thread has 8 MiB.
            let thread = std::thread::Builder::new().stack_size(8 << 20);
            let error = thread.spawn(move || keys(&text).err().unwrap().to_string());
            let error = error.unwrap().join().unwrap();
            assert!(error.contains(complaint), "{error}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn any_text_is_read_or_refused_with_its_line(text in r#"(a|1|<<|: |:|- |\n| |\[|\]|\{|\}|,|&x |\*x|\? |\||>|"|'|#|!|---|%|\t|λ|\x00){0,24}"#) {
            if let Err(error) = keys(&text).and_then(|keys| keys.a.words()) {
                prop_assert!(error.to_string().starts_with("p.yaml, line "));
            }
        }
    }
}
