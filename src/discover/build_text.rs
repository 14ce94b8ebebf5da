//! What can be read from a Makefile or a `CMakeLists.txt` without running it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::pairing;
use crate::fs::{extension, file_name, file_stem, read_text};
use crate::limits::SETTINGS_BYTES;
use crate::model::BuildTool;
use crate::text::regex;

/// Words in the names of macros that distinguish the author's machine from a judge.
const DEVELOPMENT_MACROS: &str = "local localhost islocal localtest dbg judge onlinejudge \
    test tests testing unittest unittests";

/// Words in the names of executables that are made of a solver's source for another purpose.
const DEVELOPMENT_TARGETS: &str = "test tests testing tester unittest unittests runtest runtests \
    testrunner gtest dbg san asan lsan msan tsan ubsan sanitize sanitized sanitizer sanitizers \
    prof gprof profile profiling cov gcov coverage bench benchmark benchmarks";

const BEHAVIOUR_FLAGS: &str = "-funsigned-char -fwrapv -ftrapv -ffast-math -Ofast -fopenmp \
    -fno-strict-aliasing -fshort-enums -fshort-wchar -fpack-struct";

static COMMENT: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)#.*$|\\\n"));
static CMAKE_PROJECT: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)^[[:space:]]*(?i-u:project)[[:space:]]*\("));
static CMAKE_EXECUTABLE: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i-u:add_executable)[[:space:]]*\([[:space:]]*([^[:space:])]+)([^)]*)")
});
static MAKE_RULE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)^([^[:space:]:=$%]+) *:([^=\n]*)$((?:\n\t.*)*)"));
/// A rule with a recipe. The group is its targets.
static MAKE_PRODUCTS: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)^([^\t\n:=][^\n:=]*):[^=\n]*\n\t"));
/// A command that writes a header. The group is that header.
static MAKE_WRITTEN_HEADER: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?m)^\t.*(?:>|\b(?:cp|mv) +\S+ ) *([\w.][\w./-]*\.(?:h|hpp|inc))[ \t]*(?:$|[;&])")
});
static CMAKE_PRODUCT: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i-u:configure_file)\s*\(\s*[^\s)]+\s+([^\s)]+)"));
/// The groups are a variable's name and its value.
static MAKE_VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)^[ \t]*(\w+)[ \t]*[:?+]*=[ \t]*(.*)$"));
static CMAKE_VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\b(?i-u:set)\s*\(\s*(\w+)\s+([^)]*)"));
static CMAKE_PROJECT_NAME: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\b(?i-u:project)\s*\(\s*([\w.+-]+)"));
static VARIABLE_USE: LazyLock<Regex> = LazyLock::new(|| regex(r"\$[({](\w+)[)}]"));
static DEFINITIONS: LazyLock<Regex> = LazyLock::new(|| {
    let start_of_list = r"(?i-u:compile_definitions)[[:space:]]*\(|addprefix +-D *,";
    regex(&format!(r"(?-u:\B)-D *([A-Za-z0-9_]+=?)|(?:{start_of_list})([^)]*)"))
});
static NUMBER_MACRO: LazyLock<Regex> =
    LazyLock::new(|| regex(r"#[ \t]*define[ \t]+(\w+)[ \t]+-?\d"));
static PATH_UPWARDS: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"\.\.(?:/[^[:space:]/:;"'()$*%,]+)*"#));

/// A project's main build file.
pub struct BuildFile {
    pub tool: BuildTool,
    pub path: PathBuf,
    /// Its text and that of the files that it probably includes, without comments.
    pub text: String,
    /// The macros that it defines, each with whether it is given a value.
    pub macros: Vec<(String, bool)>,
    /// The names of the files that it has a rule to make, without their folders.
    pub products: HashSet<String>,
    /// The executables whose names can be read from it.
    pub executables: Vec<Executable>,
    /// For the name of a file without its extension, the indices of the executables that list it.
    by_stem: HashMap<String, Vec<usize>>,
    /// The paths in it that start with `..`.
    pub paths_upwards: Vec<String>,
}

pub struct Executable {
    pub name: String,
    /// The sources and object files that are listed for it.
    pub files: Vec<String>,
}

impl BuildFile {
    pub fn new(tool: BuildTool, path: PathBuf, text: &str) -> Rc<Self> {
        let text = COMMENT.replace_all(text, " ").into_owned();
        let expanded = with_variables(tool, &text);
        let mut macros = Vec::new();
        for found in DEFINITIONS.captures_iter(&expanded) {
            let list = found.get(1).or(found.get(2)).map_or("", |list| list.as_str());
            for word in list.split_whitespace() {
                let word = word.trim_start_matches('"').trim_start_matches("-D");
                let name = word.split(['=', '"']).next().unwrap_or_default();
                let is_for_development = has_development_word(name, DEVELOPMENT_MACROS);
                let is_keyword = ["PRIVATE", "PUBLIC", "INTERFACE"].contains(&name);
                if name.contains(char::is_uppercase) && !is_for_development && !is_keyword {
                    macros.push((name.to_owned(), word.contains('=')));
                }
            }
        }
        macros.sort();
        macros.dedup();
        let products = products(tool, &expanded);
        let executables = executables(tool, &expanded);
        let mut by_stem: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, executable) in executables.iter().enumerate() {
            for file in &executable.files {
                by_stem.entry(file_stem(file.as_ref())).or_default().push(index);
            }
        }
        let paths_upwards =
            PATH_UPWARDS.find_iter(&text).map(|path| path.as_str().into()).collect();
        Rc::new(Self { tool, path, text, macros, products, executables, by_stem, paths_upwards })
    }

    /// The names of the executables that list a source.
    pub fn executables_with(&self, source: &Path) -> Vec<&str> {
        let mut names = Vec::new();
        for &index in self.by_stem.get(&file_stem(source)).into_iter().flatten() {
            let Executable { name, files } = &self.executables[index];
            if files.iter().any(|file| stands_for(file, source)) && !names.contains(&name.as_str())
            {
                names.push(name.as_str());
            }
        }
        // `a.exe` beside `a` is the same program, for Windows.
        let all = names.clone();
        names.retain(|name| name.strip_suffix(".exe").is_none_or(|plain| !all.contains(&plain)));
        names
    }

    /// The other sources and object files of the executables that list this source and are no tests.
    pub fn files_linked_with(&self, source: &Path) -> Vec<&String> {
        let is_other_source = |file: &&String| {
            matches!(extension(file.as_ref()), "c" | "cc" | "cpp" | "cxx" | "o")
                && !stands_for(file, source)
        };
        let names = self.executables_with(source);
        let mut linked = Vec::new();
        for Executable { name, files } in &self.executables {
            if names.contains(&name.as_str()) && !is_development_target(name) {
                linked.extend(files.iter().filter(is_other_source));
            }
        }
        linked
    }

    /// Whether it has a rule to make a file, or a pattern rule for such headers.
    pub fn makes(&self, file: &Path) -> bool {
        let is_header = matches!(extension(file), "h" | "hpp" | "inc");
        self.products.contains(&file_name(file))
            || (is_header && self.products.contains(&format!("%.{}", extension(file))))
    }

    /// The macros that get a number in a header that it gives with `-include`.
    pub fn included_macros(&self) -> HashSet<String> {
        let all = Vec::from_iter(self.words());
        let mut names = HashSet::new();
        for pair in all.windows(2).filter(|pair| pair[0] == "-include") {
            let text = read_text(&self.path.with_file_name(pair[1])).unwrap_or_default();
            names.extend(NUMBER_MACRO.captures_iter(&text).map(|found| found[1].to_owned()));
        }
        names.retain(|name| !has_development_word(name, DEVELOPMENT_MACROS));
        names
    }

    /// Whether it has a flag that changes what a correct program prints.
    pub fn changes_behaviour(&self) -> bool {
        self.words().any(|word| BEHAVIOUR_FLAGS.split_ascii_whitespace().any(|flag| flag == word))
    }

    /// Whether it probably runs the build file of a folder below its own.
    pub fn calls_subfolder(&self, folder: &Path) -> bool {
        if self.tool == BuildTool::CMake {
            return self.words().any(|word| word.eq_ignore_ascii_case("add_subdirectory"));
        }
        self.path.parent() == folder.parent()
            && self.words().any(|word| matches!(word, "MAKE" | "make" | "@make"))
            && self.words().any(|word| Path::new(word).file_name() == folder.file_name())
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        words(&self.text)
    }
}

/// Whether a target is named like a test, a debug build or the like.
pub fn is_development_target(name: &str) -> bool {
    // `main_local` is one, but `local_search` is not.
    let last_word = pairing::words(name.as_bytes()).last().unwrap_or_default();
    last_word.eq_ignore_ascii_case(b"local") || has_development_word(name, DEVELOPMENT_TARGETS)
}

/// Whether a name has a whole word of `list`. `debug` is part of no other word, so it counts anywhere.
fn has_development_word(name: &str, list: &str) -> bool {
    let is_listed = |word: &[u8]| {
        list.split_ascii_whitespace().any(|entry| word.eq_ignore_ascii_case(entry.as_bytes()))
    };
    name.to_lowercase().contains("debug") || pairing::words(name.as_bytes()).any(is_listed)
}

/// Whether a word of a build file is a path of this source, or of its object file.
pub fn stands_for(word: &str, source: &Path) -> bool {
    if word.ends_with(".o") {
        return Path::new(word).file_stem() == source.file_stem();
    }
    // Only what follows the last variable or `..` is known.
    let start = word.bytes().rposition(|byte| byte == b'}').map_or(0, |at| at + 1);
    let known = word[start..].rsplit("./").next().unwrap_or_default().trim_start_matches('/');
    !known.is_empty() && source.ends_with(known)
}

/// A text with the values of the variables that it sets exactly once.
fn with_variables(tool: BuildTool, text: &str) -> String {
    /// A value may use other variables, and a longer one is left alone.
    const MOST_LEVELS: usize = 3;
    const LONGEST_VALUE: usize = 4096;
    let pattern = if tool == BuildTool::Make { &MAKE_VARIABLE } else { &CMAKE_VARIABLE };
    let mut settings = Vec::from_iter(pattern.captures_iter(text).map(|found| found.extract().1));
    for found in CMAKE_PROJECT_NAME.captures_iter(text) {
        settings.push(["PROJECT_NAME", found.extract::<1>().1[0]]);
    }
    let mut values: HashMap<&str, Option<&str>> = HashMap::new();
    for [name, value] in settings {
        let is_usable = !values.contains_key(name) && value.len() <= LONGEST_VALUE;
        values.insert(name, is_usable.then(|| value.trim().trim_matches('"')));
    }
    let mut expanded = text.to_owned();
    let mut room = SETTINGS_BYTES as usize;
    for _ in 0..MOST_LEVELS {
        let value_of = |found: &Captures| match values.get(&found[1]) {
            Some(Some(value)) if value.len() <= room => {
                room -= value.len();
                value.to_string()
            }
            _ => found[0].to_owned(),
        };
        expanded = VARIABLE_USE.replace_all(&expanded, value_of).into_owned();
    }
    expanded
}

fn products(tool: BuildTool, text: &str) -> HashSet<String> {
    let pattern = if tool == BuildTool::Make { &MAKE_PRODUCTS } else { &CMAKE_PRODUCT };
    let mut lists =
        Vec::from_iter(pattern.captures_iter(text).map(|found| found.extract::<1>().1[0]));
    // A recipe that compiles may first write a header.
    let recipes = MAKE_RULE.captures_iter(text).map(|found| found.extract::<3>().1[2]);
    for recipe in recipes.filter(|recipe| tool == BuildTool::Make && recipe.contains(" -o ")) {
        lists.extend(
            MAKE_WRITTEN_HEADER.captures_iter(recipe).map(|found| found.extract::<1>().1[0]),
        );
    }
    lists.into_iter().flat_map(words).map(|path| file_name(path.as_ref())).collect()
}

fn executables(tool: BuildTool, text: &str) -> Vec<Executable> {
    let pattern = if tool == BuildTool::Make { &MAKE_RULE } else { &CMAKE_EXECUTABLE };
    let mut executables = Vec::new();
    for found in pattern.captures_iter(text) {
        let name = &found[1];
        let links = |recipe: &str| {
            let words = Vec::from_iter(recipe.split_whitespace());
            let is_output = |pair: &[&str]| pair == ["-o", "$@"] || pair == ["-o", name];
            words.windows(2).any(is_output) && !words.contains(&"-c")
        };
        if !name.contains('$') && found.get(3).is_none_or(|recipe| links(recipe.as_str())) {
            let files = words(&found[2]).map(String::from).collect();
            executables.push(Executable { name: name.into(), files });
        }
    }
    executables
}

pub fn declares_cmake_project(text: &str) -> bool {
    CMAKE_PROJECT.is_match(text)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_separator = |letter: char| letter.is_whitespace() || "()\"':;=".contains(letter);
    text.split(is_separator).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_development_target_is_known_by_a_whole_word() {
        for name in
            "main_debug maindebug unittests asan runTests test2 bin/a-cov a_local".split(' ')
        {
            assert!(is_development_target(name), "{name}");
        }
        for name in "fastest shortest vertex_cover max_profit thousand local_search".split(' ') {
            assert!(!is_development_target(name), "{name}");
        }
    }

    #[test]
    fn a_development_macro_is_known_by_a_whole_word() {
        let text = "FLAGS = -DSHORTEST=1 -DLOCALE -DONLINE_JUDGE -DNDEBUG -DLOCAL -DUNIT_TESTS=1";
        let build = BuildFile::new(BuildTool::Make, "Makefile".into(), text);
        assert_eq!(build.macros, [("LOCALE".into(), false), ("SHORTEST".into(), true)]);
    }
}
