//! The table of languages: the built-in ones, users' changes, and which extension belongs to which.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, anyhow};
use regex::bytes::Regex;

use super::shebang::interpreter;
use super::spec::{self, Spec};
use crate::fs::{extension, read_text};
use crate::model::Language;
use crate::text::{byte_regex, did_you_mean};

/// Languages that also take another language's extension when `-l` names them.
const BORROWED_EXTENSIONS: [(&str, &str); 2] = [("python2", "py"), ("cpp", "c")];

/// Extensions that no language owns by default, because other files have them too: Perl and Prolog,
/// a compiler's list of dependencies, Puppet, OpenCL, and formats that are never solvers.
const AMBIGUOUS_EXTENSIONS: [&str; 7] = ["pl", "d", "pp", "cl", "plg", "ctd", "awk"];

/// The flags that give a program a stack of 512 MiB on macOS, which is the most that it allows on
/// Arm. Without them, no limit can raise the stack past 64 MiB.
const MACOS_STACK_FLAGS: [(&str, &str); 3] = [
    ("c", "-Wl,-stack_size,0x20000000"),
    ("cpp", "-Wl,-stack_size,0x20000000"),
    ("rust", "-Clink-arg=-Wl,-stack_size,0x20000000"),
];

/// The languages of one project.
#[derive(Clone, Default)]
pub struct Languages {
    by_id: BTreeMap<String, Arc<Language>>,
    by_extension: BTreeMap<String, String>,
    /// The less common languages, whose tools `ojrun doctor` does not expect.
    on_request: BTreeSet<String>,
    /// The languages that `-l` names.
    preferred: Vec<String>,
    /// The user's tables, with the folder of their `ojrun.toml`.
    user_tables: Vec<(BTreeMap<String, Spec>, PathBuf)>,
}

impl Languages {
    pub fn builtin() -> Self {
        Self::shared_builtin().clone()
    }

    /// The built-in table, without the cost of a copy.
    pub fn shared_builtin() -> &'static Self {
        static BUILTIN: LazyLock<Languages> = LazyLock::new(|| {
            Languages::parse_builtin(cfg!(target_os = "macos")).expect("a test reads the tables")
        });
        &BUILTIN
    }

    fn parse_builtin(is_macos: bool) -> Result<Self> {
        let mut languages = Self::default();
        languages.change(toml::from_str(include_str!("on_request.toml"))?, None)?;
        languages.on_request = languages.by_id.keys().cloned().collect();
        languages.by_extension.retain(|extension, _| !AMBIGUOUS_EXTENSIONS.contains(&&**extension));
        languages.change(toml::from_str(include_str!("builtin.toml"))?, None)?;
        if is_macos {
            for (id, flag) in MACOS_STACK_FLAGS {
                let mut language = Language::clone(languages.named(id)?);
                // Directly after the tool, so that it stays if the user replaces the flags.
                language.build.insert(1, flag.into());
                languages.by_id.insert(id.into(), Arc::new(language));
            }
        }
        Ok(languages)
    }

    /// This table with other defaults: `edit` changes each built-in language, and the user's
    /// changes are then applied again.
    pub fn with_defaults(&self, edit: impl Fn(&mut Language)) -> Result<Self> {
        let mut languages = Self::builtin();
        for language in languages.by_id.values_mut() {
            edit(Arc::make_mut(language));
        }
        for (specs, folder) in &self.user_tables {
            languages.change(specs.clone(), Some(folder))?;
        }
        for id in &self.preferred {
            languages.prefer(id)?;
        }
        Ok(languages)
    }

    /// Changes every language, after the user's changes.
    pub fn edit_each(&mut self, edit: impl Fn(&mut Language)) {
        for language in self.by_id.values_mut() {
            edit(Arc::make_mut(language));
        }
    }

    /// Applies the tables of the `ojrun.toml` in `folder`.
    pub fn change(&mut self, specs: BTreeMap<String, Spec>, folder: Option<&Path>) -> Result<()> {
        if let Some(folder) = folder {
            self.user_tables.push((specs.clone(), folder.into()));
        }
        // Languages with `like` go last, so that they inherit the changes to their base.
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
            // A user's complete definition replaces that of a language on request.
            None if spec.run.is_some() && self.on_request.remove(id) => Language::default(),
            None => self.by_id.get(id).map(|known| Language::clone(known)).unwrap_or_default(),
        };
        if let Some(extensions) = &spec.extensions {
            self.by_extension.retain(|_, owner| owner != id);
            self.assign_extensions(id, extensions);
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

    /// Gives a language the extensions that it shares with another, as PyPy does with Python.
    pub fn prefer(&mut self, id: &str) -> Result<()> {
        let mut language = Language::clone(self.named(id)?);
        for (borrower, extension) in BORROWED_EXTENSIONS {
            let owner = self.by_extension.get(extension);
            if borrower == id && !owner.is_some_and(|owner| self.is_preferred(owner)) {
                language.extensions.push(extension.into());
            }
        }
        self.assign_extensions(id, &language.extensions);
        self.by_id.insert(id.into(), Arc::new(language));
        self.preferred.push(id.into());
        Ok(())
    }

    fn assign_extensions(&mut self, id: &str, extensions: &[String]) {
        for extension in extensions {
            self.by_extension.insert(extension.trim_start_matches('.').into(), id.into());
        }
    }

    pub fn named(&self, id: &str) -> Result<&Arc<Language>> {
        let unknown = || anyhow!("there is no language `{id}`{}", did_you_mean(id, self.ids()));
        self.by_id.get(id).ok_or_else(unknown)
    }

    /// Whether `-l` names a language.
    pub fn is_preferred(&self, id: &str) -> bool {
        self.preferred.iter().any(|preferred| preferred == id)
    }

    pub fn is_on_request(&self, language: &Language) -> bool {
        self.on_request.contains(&language.id)
    }

    pub fn all(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.by_id.values()
    }

    /// The language that owns a file's extension.
    pub fn by_extension(&self, path: &Path) -> Option<&Arc<Language>> {
        let id = self.by_extension.get(extension(path));
        self.by_id.get(id.or_else(|| self.by_extension.get(&extension(path).to_ascii_lowercase()))?)
    }

    /// A source's language. Unless `-l` has chosen, a `#!` line may pick a related one, such as PyPy.
    pub fn of_source(&self, path: &Path) -> Option<&Arc<Language>> {
        let base = self.by_extension(path)?;
        if self.is_preferred(&base.id) {
            return Some(base);
        }
        let is_related = |other: &&Arc<Language>| {
            other.like.as_ref() == Some(&base.id) || (base.id == "python" && other.id == "python2")
        };
        let related = Vec::from_iter(self.all().filter(is_related));
        if !related.is_empty()
            && let Some(tool) = interpreter(path).filter(|tool| base.tools.first() != Some(tool))
            && let Some(chosen) = related.into_iter().find(|other| other.tools.contains(&tool))
        {
            return Some(chosen);
        }
        Some(base)
    }

    /// The language of a file that is known to be a program. Its extension may be ambiguous.
    pub fn of_program(&self, path: &Path) -> Option<&Arc<Language>> {
        let matches = |known: &String| known.eq_ignore_ascii_case(extension(path));
        let may_be = |other: &&Arc<Language>| {
            other.extensions.iter().any(matches) && (other.id != "perl" || is_perl(path))
        };
        self.of_source(path).or_else(|| self.all().find(may_be))
    }

    /// Whether a file is a source or a header in any language.
    pub fn is_code(&self, path: &Path) -> bool {
        let mut headers = self.all().flat_map(|language| &language.headers);
        self.by_extension(path).is_some()
            || (extension(path) != "json" && headers.any(|header| header == extension(path)))
    }

    fn ids(&self) -> impl Iterator<Item = &str> {
        self.by_id.keys().map(String::as_str)
    }
}

/// Whether a `.pl` file has words that Prolog does not.
fn is_perl(path: &Path) -> bool {
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
        byte_regex(
            r"\A#!.*perl|\buse (?:strict|warnings|v?5)|\bmy \(?[$@%]\w|<(?:STDIN)?>|\(STDIN\)|\$_\b",
        )
    });
    read_text(path).is_ok_and(|text| SIGNS.is_match(text.as_bytes()))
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
        assert_eq!(languages.all().count(), 28);
        for language in languages.all() {
            spec::validate(language, "").unwrap();
        }
    }

    #[test]
    fn extensions_match_exactly_before_they_match_in_any_case() {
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
    fn a_change_keeps_the_other_keys_and_may_take_over_an_extension() {
        let languages = changed("cpp.flags = '-O3'\npypy.extensions = ['py']").unwrap();
        assert_eq!(languages.named("cpp").unwrap().flags, ["-O3"]);
        assert!(languages.named("cpp").unwrap().prints_inputs);
        assert_eq!(languages.by_extension(Path::new("a.py")).unwrap().id, "pypy");
    }

    #[test]
    fn an_ambiguous_extension_counts_only_for_programs_and_a_whole_table_replaces_a_language() {
        let builtin = Languages::builtin();
        let source = Path::new("a.lua");
        assert_eq!(builtin.by_extension(source).unwrap().id, "lua");
        assert!(builtin.by_extension(Path::new("a.pl")).is_none());
        assert_eq!(builtin.of_program(Path::new("a.pl")).unwrap().id, "prolog");
        let own =
            changed("lua = { extensions = ['lua'], tools = ['luajit'], run = '{tool} {source}' }")
                .unwrap();
        assert!(own.by_extension(source).unwrap().build.is_empty());
    }

    #[test]
    fn other_defaults_stay_below_the_users_changes() {
        let mut languages = changed("c.flags = '-O3'\ncpp.extra_flags = '-g'").unwrap();
        languages.prefer("pypy").unwrap();
        let judge =
            languages.with_defaults(|language| language.flags = vec!["-O1".into()]).unwrap();
        let flags = |id| judge.named(id).unwrap().flags.join(" ");
        assert_eq!(["c", "cpp", "rust"].map(flags), ["-O3", "-O1 -g", "-O1"]);
        assert_eq!(judge.by_extension(Path::new("a.py")).unwrap().id, "pypy");
    }

    #[test]
    fn only_macos_links_with_a_stack_size_whatever_the_flags() {
        for is_macos in [false, true] {
            let mut languages = Languages::parse_builtin(is_macos).unwrap();
            let own_flags = toml::from_str("cpp.flags = '-O3'").unwrap();
            languages.change(own_flags, Some(Path::new("/"))).unwrap();
            for id in ["c", "cpp", "rust"] {
                let build = &languages.named(id).unwrap().build;
                assert_eq!(build[0], "{tool}");
                assert_eq!(build[1].ends_with("-Wl,-stack_size,0x20000000"), is_macos, "{id}");
            }
        }
    }

    #[test]
    fn mistakes_in_a_table_are_named() {
        for (toml, message) in [
            ("'c++'.flags = '-O3'", "did you mean `c`"),
            ("c.run = '{output}/main'", "did you mean `out`"),
            ("c.main = '('", "regex parse error"),
            ("d.like = 'ruts'", "did you mean `rust`"),
        ] {
            let error = format!("{:#}", changed(toml).err().unwrap());
            assert!(error.contains(message), "{error}");
        }
    }
}
