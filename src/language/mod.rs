//! Languages as data: the built-in table, users' changes to it, and what can be read off a source.

mod entry_point;
pub mod imports;
pub mod jvm;
mod spec;
pub mod template;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, anyhow};

use crate::fs::{extension, open_regular};
use crate::model::Language;
use crate::text::{did_you_mean, read_up_to};
pub use spec::{Spec, Words};

/// Languages whose sources may have another language's ending, each with that ending.
const BORROWED_ENDINGS: [(&str, &str); 2] = [("python2", "py"), ("cpp", "c")];

/// The languages of one project.
#[derive(Clone, Default)]
pub struct Languages {
    by_id: BTreeMap<String, Arc<Language>>,
    by_extension: BTreeMap<String, String>,
    /// Those that leave their endings alone, since a loose file with one may be anything.
    on_request: BTreeSet<String>,
    /// Those that `-l` names.
    preferred: BTreeSet<String>,
}

impl Languages {
    pub fn builtin() -> Self {
        static BUILTIN: LazyLock<Languages> = LazyLock::new(|| {
            let table = |text| toml::from_str(text).expect("a test reads the table");
            let mut languages = Languages::default();
            languages
                .change(table(include_str!("on_request.toml")), None)
                .expect("a test reads the table");
            languages.on_request = languages.by_id.keys().cloned().collect();
            languages.by_extension.clear();
            languages
                .change(table(include_str!("builtin.toml")), None)
                .expect("a test reads the table");
            languages
        });
        BUILTIN.clone()
    }

    /// Applies the tables of the `ojrun.toml` in `folder`.
    pub fn change(&mut self, specs: BTreeMap<String, Spec>, folder: Option<&Path>) -> Result<()> {
        // A language that is like another sees that one's changes.
        let (plain, derived): (Vec<_>, Vec<_>) =
            specs.into_iter().partition(|(_, spec)| spec.like.is_none());
        for (id, spec) in plain.into_iter().chain(derived) {
            let language =
                self.apply(&id, spec, folder).with_context(|| format!("language `{id}`"))?;
            self.by_id.insert(id, Arc::new(language));
        }
        Ok(())
    }

    fn apply(&mut self, id: &str, spec: Spec, folder: Option<&Path>) -> Result<Language> {
        let mut language = match &spec.like {
            Some(other) => Language::clone(self.named(other)?),
            // A whole table of the user's own owes nothing to ours.
            None if spec.run.is_some() && self.on_request.remove(id) => Language::default(),
            None => self.by_id.get(id).map(|known| Language::clone(known)).unwrap_or_default(),
        };
        if let Some(extensions) = &spec.extensions {
            self.by_extension.retain(|_, owner| owner != id);
            self.by_extension
                .extend(extensions.iter().map(|it| (it.trim_start_matches('.').into(), id.into())));
        }
        language.id = id.into();
        language.folder = folder.map(Path::to_owned);
        spec.apply_to(&mut language);
        if folder.is_some() {
            let is_new = !self.by_id.contains_key(id);
            let suggestion = if is_new { did_you_mean(id, self.ids()) } else { String::new() };
            spec::validate(&language, &suggestion)?;
        }
        Ok(language)
    }

    /// Gives a language the endings that it shares with another, as PyPy does with Python.
    pub fn prefer(&mut self, id: &str) -> Result<()> {
        let mut language = Language::clone(self.named(id)?);
        for (borrower, ending) in BORROWED_ENDINGS {
            let owner = self.by_extension.get(ending);
            if borrower == id && !owner.is_some_and(|owner| self.preferred.contains(owner)) {
                language.extensions.push(ending.into());
            }
        }
        let endings = language.extensions.clone();
        self.by_id.insert(id.into(), Arc::new(language));
        self.preferred.insert(id.into());
        self.by_extension
            .extend(endings.into_iter().map(|it| (it.trim_start_matches('.').into(), id.into())));
        Ok(())
    }

    pub fn named(&self, id: &str) -> Result<&Arc<Language>> {
        let unknown = || anyhow!("there is no language `{id}`{}", did_you_mean(id, self.ids()));
        self.by_id.get(id).ok_or_else(unknown)
    }

    pub fn is_on_request(&self, language: &Language) -> bool {
        self.on_request.contains(&language.id)
    }

    pub fn all(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.by_id.values()
    }

    /// The language that a file's ending stands for.
    pub fn by_extension(&self, path: &Path) -> Option<&Arc<Language>> {
        let id = self.by_extension.get(extension(path));
        self.by_id.get(id.or_else(|| self.by_extension.get(&extension(path).to_ascii_lowercase()))?)
    }

    /// The same, but a `#!` line may pick a sibling, such as PyPy for Python, unless `-l` has chosen.
    pub fn of_source(&self, path: &Path) -> Option<&Arc<Language>> {
        let usual = self.by_extension(path)?;
        if self.preferred.contains(&usual.id) {
            return Some(usual);
        }
        let is_sibling = |other: &&Arc<Language>| other.like.as_ref() == Some(&usual.id);
        let is_asked_for = |sibling: &&Arc<Language>| {
            let is_unusual = |tool: &String| usual.tools.first() != Some(tool);
            interpreter(path).filter(is_unusual).is_some_and(|tool| sibling.tools.contains(&tool))
        };
        Some(self.all().filter(is_sibling).find(is_asked_for).unwrap_or(usual))
    }

    /// The same, where the file is known to be a program: a language on request may then take it.
    pub fn of_program(&self, path: &Path) -> Option<&Arc<Language>> {
        let has_ending = |it: &&Arc<Language>| {
            it.extensions.iter().any(|it| it.eq_ignore_ascii_case(extension(path)))
        };
        self.of_source(path).or_else(|| self.all().find(has_ending))
    }

    /// Whether it is a source or a header in any language.
    pub fn is_code(&self, path: &Path) -> bool {
        let is_header =
            |language: &Arc<Language>| language.headers.iter().any(|it| it == extension(path));
        self.by_extension(path).is_some()
            || (extension(path) != "json" && self.all().any(is_header))
    }

    fn ids(&self) -> impl Iterator<Item = &str> {
        self.by_id.keys().map(String::as_str)
    }
}

/// The name of the program that a script's `#!` line asks for.
pub fn interpreter(script: &Path) -> Option<String> {
    let head = read_up_to(open_regular(script, u64::MAX).ok()?, 128).ok()?;
    let line = String::from_utf8_lossy(head.strip_prefix(b"#!")?).lines().next()?.to_owned();
    let names = line.split_whitespace().filter_map(|word| word.rsplit('/').next());
    names.into_iter().find(|&name| name != "env" && !name.starts_with('-')).map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(toml: &str) -> Result<Languages> {
        let mut languages = Languages::builtin();
        languages.change(toml::from_str(toml)?, Some(Path::new("/")))?;
        Ok(languages)
    }

    #[test]
    fn the_builtin_table_passes_the_checks_that_users_tables_get() {
        let languages = Languages::builtin();
        assert_eq!(languages.all().count(), 25);
        languages.all().for_each(|language| spec::validate(language, "").unwrap());
    }

    #[test]
    fn endings_match_exactly_before_they_match_in_any_case() {
        let languages = Languages::builtin();
        let id = |name: &str| {
            languages.by_extension(Path::new(name)).map(|language| language.id.as_str())
        };
        assert_eq!(
            ["a.c", "a.C", "A.CPP", "a.txt"].map(id),
            [Some("c"), Some("cpp"), Some("cpp"), None]
        );
    }

    #[test]
    fn a_change_keeps_the_other_keys_and_may_take_over_an_ending() {
        let languages = changed("cpp.flags = '-O3'\npypy.extensions = ['py']").unwrap();
        assert_eq!(languages.named("cpp").unwrap().flags, ["-O3"]);
        assert!(languages.named("cpp").unwrap().prints_inputs);
        assert_eq!(languages.by_extension(Path::new("a.py")).unwrap().id, "pypy");
    }

    #[test]
    fn a_language_on_request_takes_only_programs_and_gives_way_to_a_whole_table() {
        let (builtin, source) = (Languages::builtin(), Path::new("a.lua"));
        assert!(builtin.by_extension(source).is_none());
        assert_eq!(builtin.of_program(source).unwrap().id, "lua");
        let own =
            changed("lua = { extensions = ['lua'], tools = ['luajit'], run = '{tool} {source}' }")
                .unwrap();
        assert!(own.by_extension(source).unwrap().build.is_empty());
    }

    #[test]
    fn mistakes_in_a_table_are_named() {
        for (toml, complaint) in [
            ("'c++'.flags = '-O3'", "did you mean `c`"),
            ("c.run = '{output}/main'", "did you mean `out`"),
            ("c.main = '('", "regex parse error"),
            ("d.like = 'ruts'", "did you mean `rust`"),
        ] {
            let error = format!("{:#}", changed(toml).err().unwrap());
            assert!(error.contains(complaint), "{error}");
        }
    }
}
