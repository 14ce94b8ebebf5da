//! What the name of a source says about it. To teach ojrun another name, add it to `CONVENTIONS`.

use std::path::Path;

use crate::discover::pairing::words;
use crate::fs::{file_name, file_stem};
use crate::language::Action;

/// What the reference solution is usually called, the likeliest first.
pub const REFERENCE_STEMS: [&str; 6] = ["reference", "model", "correct", "solution", "sol", "main"];

/// Words in the name of a plain, slow solver.
pub const BRUTE_WORDS: [&str; 8] =
    ["brute", "brut", "bruteforce", "bf", "naive", "slow", "stupid", "dumb"];

/// A kind of source that is not a solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Helper {
    Generator,
    Checker,
    Validator,
    Interactor,
    Grader,
    /// Unit tests, or a script that runs the cases.
    Test,
    /// A script that builds, downloads, submits or the like.
    Script,
    Template,
    /// A demonstration, or a file for trying something out.
    Scratch,
    /// A file such as `__init__.py`.
    Packaging,
}

/// The names of one kind of helper. Each list has spaces between its entries, in lower case.
/// A name is compared without its extension, digits and separators, so `runtests` also stands for
/// `run_tests.py` and `RunTests2.java`.
struct Convention {
    helper: Helper,
    description: &'static str,
    /// First words that make ojrun use the file in this role, as in `gen.py` and `gen_tree.py`.
    roles: &'static str,
    /// Whole names that only a helper has.
    names: &'static str,
    /// Whole names that a solver may have too. What the program does decides.
    doubtful_names: &'static str,
    /// Words anywhere in a name. What the program does decides.
    doubtful_words: &'static str,
    /// What this kind of helper does, and a solver seldom does.
    sign: Option<Action>,
}

const CONVENTIONS: [Convention; 9] = [
    Convention {
        helper: Helper::Generator,
        description: "a generator",
        roles: "gen generator generate",
        names: "gendata gentest gentests gencase gencases geninput datagen testgen casegen randgen \
                makedata maketest maketests makecases makeinput mkdata mktest datamaker \
                testmaker testcreator testcasemaker testgenerator testcasegenerator casegenerator",
        doubtful_names: "data 数据 rand rnd mk make maker testcase testcases cases randominput \
                         randomtest createtests createinput biginput",
        doubtful_words: "gen generator generators generate maker creator fuzz fuzzer gerador \
                         generador generatore generateur generatorka",
        sign: Some(Action::IsRandom),
    },
    Convention {
        helper: Helper::Checker,
        description: "a checker",
        roles: "checker check chk",
        names: "spj specialjudge testlibchecker outputvalidator outputchecker scorer",
        doubtful_names: "verifier",
        doubtful_words: "checker chk spj verif verificator",
        sign: Some(Action::ReadsArguments),
    },
    Convention {
        helper: Helper::Validator,
        description: "a validator",
        roles: "validate validator",
        names: "inputvalidator",
        doubtful_names: "val",
        doubtful_words: "validator",
        sign: Some(Action::Asserts),
    },
    Convention {
        helper: Helper::Interactor,
        description: "an interactor",
        roles: "interactor",
        names: "testingtool localtestingtool interactiverunner",
        doubtful_names: "",
        doubtful_words: "interactor",
        sign: Some(Action::ReadsArguments),
    },
    Convention {
        helper: Helper::Grader,
        description: "a grader",
        roles: "grader",
        names: "samplegrader",
        doubtful_names: "",
        doubtful_words: "",
        sign: Some(Action::ReadsArguments),
    },
    Convention {
        helper: Helper::Test,
        description: "a test script",
        roles: "",
        names: "runtest runtests runall runcases runsamples testall testrunner autotest \
                autograder stresstest stresstester unittest unittests duipai dupai 对拍 stress evaluate \
                evaluator judge bench benchmark",
        doubtful_names: "run runner compare compareanswers compareoutput compareoutputs cmp diff \
                         pai eval grade verify",
        doubtful_words: "test tests tester testing spec unittest testa teste testes testar testador prueba duipai dupai",
        sign: Some(Action::IsRandom),
    },
    Convention {
        helper: Helper::Script,
        description: "a script",
        roles: "",
        names: "updatereadme genreadme generatereadme makereadme newproblem newcontest cpplint checkstyle",
        doubtful_names: "build compile install init submit submitter fetch download downloader \
                         scrape scraper crawler bundle bundler packager expander plot vis visualize visualizer",
        doubtful_words: "readme",
        sign: Some(Action::DoesChores),
    },
    Convention {
        helper: Helper::Template,
        description: "a template",
        roles: "",
        names: "template templates tmpl tempcoderunnerfile boilerplate skeleton snippet snippets cpptemplate \
                templatefast",
        doubtful_names: "",
        doubtful_words: "template 模板",
        sign: None,
    },
    Convention {
        helper: Helper::Scratch,
        description: "an example or a scratch file",
        roles: "",
        names: "",
        doubtful_names: "tmp temp scratch playground untitled sample hello helloworld",
        doubtful_words: "example examples demo experiment precalc precompute dabiao",
        sign: None,
    },
];

/// The files of build systems and packages, with their extensions.
const PACKAGING_FILES: &str = "__init__.py setup.py setup.sh conftest.py noxfile.py conanfile.py build.rs \
    lib.rs mod.rs Setup.hs xmake.lua premake5.lua gulpfile.js Gruntfile.js package-info.java \
    module-info.java AssemblyInfo.cs";

/// What a source's name suggests that it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HelperName {
    pub helper: Helper,
    /// Whether only a helper has such a name.
    pub is_certain: bool,
}

impl HelperName {
    pub fn of(source: &Path) -> Option<Self> {
        let name = file_name(source);
        if has(PACKAGING_FILES, &name) || name.contains(".config.") {
            return Some(Self { helper: Helper::Packaging, is_certain: true });
        }
        let words = name_words(source);
        let whole = words.concat();
        for row in &CONVENTIONS {
            if has(row.names, &whole) || has(row.roles, &whole) {
                return Some(Self { helper: row.helper, is_certain: true });
            }
        }
        // `jtestgen.py` is for the problem `j`.
        let after_letter = whole.strip_prefix(char::is_alphabetic).unwrap_or_default();
        let is_doubtful = |row: &&Convention| {
            has(row.doubtful_names, &whole)
                || has(row.names, after_letter)
                || words.iter().any(|word| has(row.doubtful_words, word))
        };
        let helper =
            Helper::of(source).or_else(|| Some(CONVENTIONS.iter().find(is_doubtful)?.helper))?;
        Some(Self { helper, is_certain: false })
    }
}

impl Helper {
    /// The role that ojrun uses a source in, unless it is a solver.
    pub fn of(source: &Path) -> Option<Self> {
        let stem = file_stem(source).to_ascii_lowercase();
        let word = stem.split(ends_word).next()?;
        CONVENTIONS.iter().find(|row| has(row.roles, word)).map(|row| row.helper)
    }

    /// Whether a helper's stem is its word alone, as in `checker` but not `checker_2`.
    pub fn is_plainly_named(source: &Path) -> bool {
        !file_stem(source).contains(ends_word)
    }

    pub fn description(self) -> &'static str {
        self.convention().map_or("part of a package", |row| row.description)
    }

    /// What this kind of helper does, and a solver seldom does.
    pub fn sign(self) -> Option<Action> {
        self.convention()?.sign
    }

    fn convention(self) -> Option<&'static Convention> {
        CONVENTIONS.iter().find(|row| row.helper == self)
    }
}

/// The words of a file's stem in lower case: `case` and `generator` for `caseGenerator2.py`.
pub fn name_words(source: &Path) -> Vec<String> {
    let stem = file_stem(source);
    // Chinese has neither spaces nor letter case, so a word also ends where that script does.
    let is_chinese = |letter: char| ('\u{4e00}'..='\u{9fff}').contains(&letter);
    let mut spaced = String::new();
    for letter in stem.chars() {
        if spaced.ends_with(is_chinese) != is_chinese(letter) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    let words = words(spaced.as_bytes()).map(|word| String::from_utf8_lossy(word).to_lowercase());
    words.filter(|word| word.starts_with(char::is_alphabetic)).collect()
}

fn has(list: &str, word: &str) -> bool {
    // The first test is much faster, and rules out most words.
    list.contains(word) && list.split_ascii_whitespace().any(|entry| entry == word)
}

fn ends_word(c: char) -> bool {
    c.is_ascii_digit() || c == '_' || c == '-'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_role_is_known_by_a_whole_first_word() {
        let helper = |name: &str| Helper::of(Path::new(name));
        assert_eq!(helper("Checker.java"), Some(Helper::Checker));
        for name in ["gen2.py", "gen_tree.cpp", "generator-big.rs"] {
            assert_eq!(helper(name), Some(Helper::Generator));
        }
        for name in ["genius.cpp", "checkers.py", "brute.cpp", "general.rs", "sol_generator.py"] {
            assert_eq!(helper(name), None);
        }
    }

    #[test]
    fn a_name_is_certain_doubtful_or_no_helpers() {
        for (names, expected) in [
            (
                "run_tests.py RunTests2.java make_data.py gen2.c testing_tool.py setup.py",
                Some(true),
            ),
            (
                "test.py x.spec.js prime_generator.py x_validator1.cpp check_prime.c SPJ模板.cpp jtestgen.py verif_taxi.cpp",
                Some(false),
            ),
            ("gene_sequence.py checkers.cpp contest.py make_it_equal.cpp 12.py 测试.py", None),
        ] {
            for name in names.split(' ') {
                let found = HelperName::of(Path::new(name));
                assert_eq!(found.map(|found| found.is_certain), expected, "{name}");
            }
        }
    }
}
