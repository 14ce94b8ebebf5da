//! Hydro's names for languages, and the limits that depend on them.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::spec::ProblemSpec;
use crate::formats::shared::yaml::{Entries, Map, Value};
use crate::model::{Language, LanguageFactors};

/// The languages that Hydro comes with, without their variants.
const HYDRO_LANGUAGES: [&str; 15] =
    ["bash", "c", "cc", "cs", "go", "hs", "java", "js", "kt", "pas", "php", "py", "r", "rb", "rs"];

/// The language with a name such as `cc.cc14o2`, which is an extension and perhaps a variant.
pub fn named<'a>(dir: PackageDir<'a>, name: &str) -> Option<&'a Arc<Language>> {
    let id = match name.split_once('.').unwrap_or((name, "")) {
        ("bash", _) => "shell",
        ("py", "py2" | "pypy" | "pypy2") => "python2",
        ("py", "pypy3") => "pypy",
        (extension, _) => return dir.languages.by_extension(format!("a.{extension}").as_ref()),
    };
    dir.languages.named(id).ok()
}

/// Reads `time_limit_rate` or `memory_limit_rate`. `defaults` are by the ids of languages.
pub fn factors(
    dir: PackageDir,
    rates: &Map<Entries<Value>>,
    defaults: &[(&str, f64)],
    spec: &mut ProblemSpec,
) -> Result<Option<LanguageFactors>> {
    let mut factors = BTreeMap::new();
    for (key, value) in rates.entries() {
        let factor = value.number()?;
        if !(0.01..=100.0).contains(&factor) {
            return Err(value
                .place
                .error(format!("the rate of `{}` is not from 0.01 to 100", key.name)));
        }
        let Some(language) = named(dir, &key.name) else {
            // No solver can be in a language that only Hydro knows, so its rate is not missed.
            if !HYDRO_LANGUAGES.contains(&key.name.split('.').next().unwrap_or_default()) {
                let place = &key.place;
                spec.key_warnings.add_unknown(&place.file, place.line, &key.name, &HYDRO_LANGUAGES);
            }
            continue;
        };
        if factors.insert(language.id.clone(), factor).is_some_and(|other| other != factor) {
            return Err(key.place.error(format!(
                "`{}` and an earlier key are both the language `{}` to ojrun, so different rates \
                 for them are not supported",
                key.name, language.id
            )));
        }
    }
    for &(id, factor) in defaults {
        factors.entry(id.into()).or_insert(factor);
    }
    if factors.contains_key("python") {
        // Hydro does not give PyPy the rate of CPython.
        factors.entry("pypy".into()).or_insert(1.0);
    }
    Ok((!factors.is_empty()).then(|| LanguageFactors(Arc::new(factors))))
}
