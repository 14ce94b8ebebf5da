//! Decides whether a source is a program, or only a library for other sources.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::comments::without_comments_and_strings;
use crate::model::Language;
use crate::text::byte_regex;

/// A script's test of whether it is the file that was started.
static MAIN_GUARD: LazyLock<Regex> = LazyLock::new(|| {
    byte_regex(concat!(
        r"__name__\s*(?:[=!]=|in\b|is\b)|==\s*__name__",
        r"|require\.main\b|module\.parent\b|import\.meta\.main\b|process\.argv\[1\]",
        r"|\$PROGRAM_NAME|__FILE__\s*==|==\s*__FILE__",
    ))
});
static SHELL_GUARD: LazyLock<Regex> =
    LazyLock::new(|| byte_regex(r"BASH_SOURCE\S*\s+[=!]=?\s|\s[=!]=?\s+\S*BASH_SOURCE"));
static INPUT: LazyLock<Regex> = LazyLock::new(|| {
    byte_regex(r"(?i)\b(?:(?:raw_)?input\s*\(|stdin\b|open\s*\(|readFileSync\b|gets\b|read\b)")
});
static OUTPUT: LazyLock<Regex> = LazyLock::new(|| {
    byte_regex(r"\b(?:print[f]?|puts|echo|console\.log)\b\s*[^\s=]|\bwrite\w*\s*\(")
});
static SELF_TEST: LazyLock<Regex> =
    LazyLock::new(|| byte_regex(r"\b(?:doctest|unittest|pytest|assert)\b"));
/// A line that begins a function or a class. One of its groups is the name.
static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    byte_regex(concat!(
        r"^(?:(?:export|default|async|local)\s+)*(?:",
        r"(?:def|class|function|module)[\s*]+(\w+)",
        r"|(?:(?:const|let|var)\s+)?([\w.]+)\s*=\s*(?:async\s*)?",
        r"(?:lambda\b|function\b|class\b|(?:\([^)]*\)|\w+)\s*=>)",
        r"|(\w+)\s*\(\)\s*\{",
        r"|(?:module\.)?exports\b|export\s*\{)",
    ))
});
/// The body of a function or a type, in a language with braces.
static BODY: LazyLock<Regex> = LazyLock::new(|| {
    byte_regex(r"(?s)(?:\)|\b(?:class|struct|enum|interface|trait)\b)[^;{}]*\{.*\}")
});
static MISSPELT_MAIN: LazyLock<Regex> =
    LazyLock::new(|| byte_regex(r"(?i)\b_?(?:[tw]?main_?|mian|amin|mani|mai)\s*\("));
/// A line at the top level of a script that only defines classes.
static CLASS_LINE: LazyLock<Regex> = LazyLock::new(|| {
    byte_regex(r#"^(?:(?:class|import|from|require|end)\b|@|module\.exports\b|[\s"'})]*;?\s*$)"#)
});
static WORD: LazyLock<Regex> = LazyLock::new(|| byte_regex(r"\w+"));

/// The usual names of the function that solves a problem.
const MAIN_FUNCTIONS: [&[u8]; 4] = [b"main", b"solve", b"solution", b"run"];

/// Whether the source has an entry point outside its comments and strings.
pub fn is_in(source: &str, language: &Language) -> bool {
    let code = without_comments_and_strings(source, language.like.as_ref().unwrap_or(&language.id));
    match &language.main {
        Some(pattern) => pattern.regex().is_ok_and(|main| main.is_match(code.as_bytes())),
        // In a shell script, the guard is written inside strings.
        None => script_runs(&code) || SHELL_GUARD.is_match(source.as_bytes()),
    }
}

/// Whether a source defines functions or classes, and has no entry point.
pub fn only_defines(source: &str, language: &Language) -> bool {
    let code = without_comments_and_strings(source, language.like.as_ref().unwrap_or(&language.id));
    let has_definitions = if language.main.is_some() {
        BODY.is_match(code.as_bytes()) && !MISSPELT_MAIN.is_match(code.as_bytes())
    } else {
        code.lines().any(|line| DEFINITION.is_match(line.as_bytes()))
    };
    has_definitions && !is_in(source, language)
}

/// Whether a source defines nothing but classes, and has no trace of a lost entry point, even in a comment.
pub fn only_has_classes(source: &str, language: &Language) -> bool {
    static TRACE: LazyLock<Regex> =
        LazyLock::new(|| byte_regex(r"(?i)\b(?:main|solve[rd]?|solution|run|args)\b"));
    let has_only_classes = match language.main {
        Some(_) => language.extensions.iter().any(|own| own == "java"),
        None => {
            let family = language.like.as_ref().unwrap_or(&language.id);
            let code = without_comments_and_strings(source, family);
            let mut top_level = code.lines().filter(|line| !line.starts_with([' ', '\t']));
            top_level.all(|line| CLASS_LINE.is_match(line.as_bytes()))
        }
    };
    has_only_classes && only_defines(source, language) && !TRACE.is_match(source.as_bytes())
}

/// Whether a source has nothing but comments.
pub fn is_blank(source: &str, language: &Language) -> bool {
    let code = without_comments_and_strings(source, language.like.as_ref().unwrap_or(&language.id));
    code.trim().is_empty()
}

/// Whether a script has a main guard, or its top level prints or calls a function that solves.
fn script_runs(code: &str) -> bool {
    let has_input = INPUT.is_match(code.as_bytes());
    let has_output = OUTPUT.is_match(code.as_bytes());
    if MAIN_GUARD.is_match(code.as_bytes()) {
        return has_input || has_output || !SELF_TEST.is_match(code.as_bytes());
    }
    let script = TopLevel::read(code);
    for statement in script.statements {
        if OUTPUT.is_match(statement.as_bytes()) && !statement.contains("stderr") {
            return true;
        }
        let is_assignment = statement.split('(').next().is_some_and(|start| start.contains('='));
        let is_decorator = statement.starts_with('@');
        if is_assignment || is_decorator || statement.contains("import ") {
            continue;
        }
        if statement.contains("input()") {
            return true;
        }
        for word in WORD.find_iter(statement.as_bytes()) {
            let is_defined = script.definitions.contains(word.as_bytes());
            let is_called = statement[word.end()..].starts_with('(');
            let solves = if MAIN_FUNCTIONS.contains(&word.as_bytes()) {
                is_defined || is_called
            } else {
                is_defined && has_input && has_output
            };
            if solves {
                return true;
            }
        }
    }
    false
}

/// The top level of a script, as its indentation shows it.
#[derive(Default)]
struct TopLevel<'a> {
    /// The names of its functions and classes.
    definitions: HashSet<&'a [u8]>,
    /// The lines outside those.
    statements: Vec<&'a str>,
}

impl<'a> TopLevel<'a> {
    fn read(code: &'a str) -> Self {
        let mut script = Self::default();
        let mut definition_indent = None;
        for line in code.lines() {
            let text = line.trim_start();
            let indent = line.len() - text.len();
            // A long list of parameters may close at the definition's own indentation.
            let is_inside = definition_indent
                .is_some_and(|outer| indent > outer || text.starts_with([')', '{']));
            if text.is_empty() || is_inside {
                continue;
            }
            if let Some(definition) = DEFINITION.captures(text.as_bytes()) {
                if let Some(name) = definition.iter().skip(1).flatten().next() {
                    script.definitions.insert(name.as_bytes());
                }
                definition_indent = Some(indent);
            } else {
                script.statements.push(text);
                definition_indent = None;
            }
        }
        script
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::table::Languages;

    fn runs(language: &str, source: &str) -> bool {
        is_in(source, Languages::builtin().named(language).unwrap())
    }

    #[test]
    fn programs_have_an_entry_point() {
        for (language, source) in [
            ("python", "def f(): pass\nif __name__ == '__main__':\n    f()"),
            ("python", "a, b = map(int, input().split()); print(a + b)"),
            ("python", "import sys\nfor line in sys.stdin:\n    sys.stdout.write(line)"),
            ("python", "def go():\n    print(input())\n\ngo()"),
            ("python", "from io_ import *\ndef main():\n    put(get())\nmain()"),
            ("python", "import library\nlibrary.solve()"),
            ("python", "with open('a.out', 'w') as file:\n    file.write('1')"),
            ("javascript", "function f() {}\nif (require.main === module) f();"),
            ("javascript", "exports.f = () => 1;\nconsole.log(exports.f());"),
            ("ruby", "def f\n  1\nend\nputs f"),
            ("shell", "f() {\n  cat\n}\nif [[ \"${BASH_SOURCE[0]}\" == \"$0\" ]]; then f; fi"),
            ("shell", "read a b\necho $((a + b))"),
            ("c", "char c = '\"';\nint main(void) {}"),
            ("rust", "fn f<'a>() {}\npub fn main() {}"),
        ] {
            assert!(runs(language, source), "{source}");
        }
    }

    #[test]
    fn libraries_have_none() {
        for (language, source) in [
            ("python", "import sys\ninput = sys.stdin.readline\ndef put(x):\n    print(x)"),
            ("python", "\"\"\"\nprint(f(1))\n\"\"\"\n# if __name__ == '__main__'\ndef f(x): pass"),
            ("python", "log = lambda x: print(x)\ndef sieve(): pass\nsieve()"),
            ("python", "def d(f): return f\n@d\ndef cat(name):\n    print(open(name).read())"),
            ("python", "def f(\n    x,\n):\n    print(input())"),
            ("python", "if __name__ == '__main__':\n    import doctest\n    doctest.testmod()"),
            ("javascript", "function main() {\n  console.log(1);\n}\nmodule.exports = { main };"),
            ("c", "/* int main() */\n// call it from main()\nvoid f(void) {}"),
            ("rust", "/// fn main() {}\npub fn f() {}"),
        ] {
            assert!(!runs(language, source), "{source}");
        }
    }
}
