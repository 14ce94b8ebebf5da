//! The format's language codes, and how Kattis and DOMjudge build each language.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

use super::manifest::Manifest;
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::solver_rules::SolverRules;
use crate::language::Languages;
use crate::model::Language;

/// The codes that mean a language with a library: each with the plain code, and its linker flags.
const WITH_LIBRARY: [(&str, &str, &[&str]); 4] = [
    ("cgmp", "c", &["-lgmp"]),
    ("cppgmp", "cpp", &["-lgmpxx", "-lgmp"]),
    ("javaalgs4", "java", &[]),
    ("python3numpy", "python3", &[]),
];

pub fn solver_rules(dir: PackageDir, manifest: &Manifest) -> Result<SolverRules> {
    let languages = dir.languages.with_defaults(use_judge_defaults)?;
    let mut replacements = BTreeMap::new();
    if let Some(pypy) = pypy(&languages) {
        replacements.insert("python".into(), pypy);
    }
    // If a problem allows a language only with a library, all solvers in it get the library.
    let allows = |code: &str| manifest.languages.iter().flatten().any(|other| other == code);
    for (code, plain, _) in WITH_LIBRARY {
        if allows(code)
            && !allows(plain)
            && let Some(language) = by_code(&languages, code)
        {
            replacements.insert(language_id(code).into(), language);
        }
    }
    let ids = |codes: &Vec<String>| codes.iter().map(|code| language_id(code).into()).collect();
    Ok(SolverRules {
        languages,
        replacements,
        allowed_languages: manifest.languages.as_ref().map(ids),
        own_folder: dir.folder.join("submissions"),
        code_limit: manifest.code_limit,
    })
}

/// The judges build C++ as C++23, and define `ONLINE_JUDGE` in no language.
fn use_judge_defaults(language: &mut Language) {
    if language.id == "cpp" {
        language.standards.splice(..0, ["-std=gnu++23".into(), "-std=gnu++2b".into()]);
    }
    for words in [&mut language.flags, &mut language.run] {
        // Rust's flag is two words: `--cfg online_judge`.
        words.retain(|word| word != "--cfg" && !word.to_uppercase().contains("ONLINE_JUDGE"));
    }
}

/// PyPy, if it is installed and the user has not chosen a Python. Kattis and DOMjudge run Python
/// under it, so their time limits assume it.
fn pypy(languages: &Languages) -> Option<Arc<Language>> {
    let is_chosen = languages.is_preferred("python")
        || languages.named("python").is_ok_and(|python| python.folder.is_some());
    let path = std::env::var_os("PATH")?;
    if is_chosen || !std::env::split_paths(&path).any(|folder| folder.join("pypy3").is_file()) {
        return None;
    }
    languages.named("pypy").ok().cloned()
}

/// The language that the format knows by this code. One with a library has the code as its id, so
/// `python3numpy` is not replaced by PyPy.
pub fn by_code(languages: &Languages, code: &str) -> Option<Arc<Language>> {
    if let Ok(language) = languages.named(code) {
        return Some(language.clone());
    }
    let mut language = languages.named(language_id(code)).ok()?.clone();
    if let Some((_, _, flags)) = WITH_LIBRARY.iter().find(|(known, ..)| *known == code) {
        let derived = Arc::make_mut(&mut language);
        derived.like = Some(std::mem::replace(&mut derived.id, code.into()));
        derived.flags.extend(flags.iter().map(|&flag| flag.into()));
    }
    Some(language)
}

/// The id of the language that a code means, without any library.
fn language_id(code: &str) -> &str {
    let with_library = WITH_LIBRARY.iter().find(|(known, ..)| *known == code);
    match with_library.map_or(code, |&(_, plain, _)| plain) {
        "python3" => "python",
        "bash" => "shell",
        "nodejs" => "javascript",
        id => id,
    }
}
