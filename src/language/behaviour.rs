//! Guesses what a program does from the functions that its source mentions.
//!
//! The patterns cover all languages at once, so a new language adds its words to them.

use std::sync::OnceLock;

use regex::bytes::Regex;

use super::comments::without_comments_and_strings;
use crate::model::Language;
use crate::text::byte_regex;

/// Something that a program does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    ReadsStdin,
    /// It reads anything: standard input or a file.
    Reads,
    Writes,
    /// It has the name of one input in the working folder, such as `"ride.in"`.
    NamesInputFile,
    /// It opens a file in a way that allows reading.
    OpensToRead,
    WritesFile,
    /// It opens a file such as `"1.in"` for writing.
    WritesInputFile,
    ReadsArguments,
    Asserts,
    IsRandom,
    UsesTestlib,
    /// It uses CYaRon, jngen or tcframe.
    UsesGeneratorLibrary,
    HasUnitTests,
    StartsPrograms,
    /// It names files of cases, or compares files.
    MentionsCases,
    /// It lists folders, downloads or draws.
    DoesChores,
    ListsFolders,
    Plots,
}

/// The part of a source that a pattern is looked for in.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// The source without its comments and strings.
    Code,
    Whole,
}

const PATTERNS: [(Action, Part, &str); 23] = [
    (
        Action::ReadsStdin,
        Part::Code,
        concat!(
            r"(?i:\bstdin\b)\s*(?:[^=\s]|$)|\b(?:raw_)?input\s*\(|\b(?:open|read|readFileSync)\s*\(\s*0",
            r"|\b(?:cin|scanf|scanf_s|Scanf|gets|getchar\w*|fileinput|ARGF|getLine|getContents)\b",
            r"|\b(?:interact|read_int|read_line|proconio|(?i:readln)\w*|System\.`?in|io\.(?:read|lines))\b",
            r"|\bConsole\.(?:Read|In\b|OpenStandardInput)|\bfmt\.Scan|(?:^|[^.\w])(?:readLine|(?i:read))\s*\(",
        ),
    ),
    (Action::ReadsStdin, Part::Whole, r"/dev/stdin|php://stdin"),
    (
        Action::Reads,
        Part::Code,
        r"(?i)\b(?:read|fread|fscan|fget|ifstream|scanner|bufferedreader|streamreader|file_get|fromfile|include_str|loadtxt)|\bin\s+open\b",
    ),
    (Action::Reads, Part::Whole, r#"\bopen\s*\(\s*(?:sys\.argv\[1\]\s*\)|[\w.\[\]]+\s*,\s*["']r)"#),
    (
        Action::Writes,
        Part::Code,
        r"(?i)print|write|cout|stdout|ofstream|\b(?:put|echo|interact|console\.log)",
    ),
    (Action::NamesInputFile, Part::Whole, r#"(?i)["'](?:[\w-]+\.inp?|(?:in|input)\.txt)["']"#),
    (
        Action::OpensToRead,
        Part::Whole,
        r#"\b(?:fstream[ \t]+\w|FileInputStream|FileReader)|open\w*\s*\((?:[^,\n]*\)|[^\n]*(?:["']r[bt+]?["']|encoding))"#,
    ),
    (
        Action::WritesFile,
        Part::Whole,
        concat!(
            r#"open\w*\s*\([^\n]*["']w[bt+]?["']|\bPrint(?:Writer|Stream)\s*\(\s*(?:"|new File)"#,
            r"|\b(?:ofstream|FileWriter|FileOutputStream|StreamWriter|WriteAll\w+|writeFileSync)\b",
            r"|\b(?:write_text|File::create|fs::write|os\.Create|(?i:rewrite))\s*\(",
        ),
    ),
    (
        Action::WritesInputFile,
        Part::Whole,
        r#"^[^/#\n]*open\s*\([^\n,]*(?i:\.inp?|\b(?:in|input)\.txt)["']\s*,\s*["']w"#,
    ),
    (
        Action::ReadsArguments,
        Part::Code,
        r"\b(?:argv|args|Args)\s*\[\s*[^\]\s]|\b(?:sys\.argv|process\.argv|argparse|ARGV|env::args|getArgs)\b|\bargc\s*,\s*argv\b",
    ),
    (Action::Asserts, Part::Code, r"\b(?:assert|ensuref?)\b|\bexit\s*\(\s*4[23]"),
    (
        Action::IsRandom,
        Part::Code,
        r"\b(?:s?rand|[rR]andom|randint|randrange|random_device|mt19937\w*|mt_rand|cyaron|secrets)\b",
    ),
    (Action::UsesTestlib, Part::Code, r"\bregister(?:TestlibCmd|Validation|Gen|Interaction)\b"),
    (Action::UsesTestlib, Part::Whole, r#"#\s*include\s*["<][^\n]*testlib\.h"#),
    (
        Action::UsesGeneratorLibrary,
        Part::Code,
        r"\b(?:from|import)[ \t]+(?:[\w. ]+,[ \t]*)*cyaron\b",
    ),
    (
        Action::UsesGeneratorLibrary,
        Part::Whole,
        r#"^[^/\n]*#\s*include\s*["<](?:[^\n">]*/)?(?:jngen\.h|tcframe/)"#,
    ),
    (
        Action::HasUnitTests,
        Part::Code,
        concat!(
            r"\b(?:unittest|pytest|junit|RSpec|Minitest|TEST_CASE|RUN_ALL_TESTS|testing\.[TB])\b",
            r#"|\b(?:describe|it|test)\s*\(\s*""\s*,|\bTEST(?:_F)?\s*\(\w+,|^def test_"#,
        ),
    ),
    (
        Action::StartsPrograms,
        Part::Code,
        r"\b(?:subprocess|popen|ProcessBuilder|Command::new|exec\.Command|execSync|spawnSync|shell_exec)\b",
    ),
    // `system("pause")` and `system("cls")` are common in solvers.
    (
        Action::StartsPrograms,
        Part::Whole,
        r#"\bchild_process\b|\bsystem\s*\(\s*(?:[^"'\s)]|["'](?:[^pPcC]|[pP][^aA]|[cC][^lLoO]))"#,
    ),
    (
        Action::MentionsCases,
        Part::Whole,
        r"\.(?:in|out|ans)\b['\x22 ]|\b(?:diff|fc|cmp|filecmp|glob|listdir)\b",
    ),
    (
        Action::DoesChores,
        Part::Code,
        r"\b(?:shutil|urllib\d?|requests\.(?:get|post|Session)|bs4|selenium|matplotlib|setuptools)\b",
    ),
    (Action::ListsFolders, Part::Code, r"\b(?:listdir|os\.walk|r?glob|iterdir|readdirSync)\b"),
    (Action::Plots, Part::Code, r"\b(?:matplotlib|seaborn|plotly)\b"),
];

/// Each pattern is compiled when it is first needed, since all of them take several milliseconds.
static REGEXES: [OnceLock<Regex>; PATTERNS.len()] = [const { OnceLock::new() }; PATTERNS.len()];

/// The things that a program does. Its files are searched only for those that are asked about.
#[derive(Clone, Default)]
pub struct Behaviour {
    sources: Vec<String>,
    /// The sources without their comments and strings.
    codes: Vec<String>,
}

impl Behaviour {
    /// Adds one of the program's files.
    pub fn add_source(&mut self, source: &str, language: &Language) {
        let family = language.like.as_ref().unwrap_or(&language.id);
        self.codes.push(without_comments_and_strings(source, family));
        self.sources.push(source.into());
    }

    pub fn does(&self, action: Action) -> bool {
        for (&(own_action, part, pattern), compiled) in PATTERNS.iter().zip(&REGEXES) {
            let texts = if part == Part::Code { &self.codes } else { &self.sources };
            let matches = |text: &String| {
                compiled
                    .get_or_init(|| byte_regex(&format!("(?m){pattern}")))
                    .is_match(text.as_bytes())
            };
            if own_action == action && texts.iter().any(matches) {
                return true;
            }
        }
        match action {
            Action::Reads => self.does(Action::ReadsStdin),
            Action::DoesChores => self.does(Action::ListsFolders),
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::table::Languages;

    fn does(language: &str, source: &str, action: Action) -> bool {
        let mut behaviour = Behaviour::default();
        behaviour.add_source(source, Languages::builtin().named(language).unwrap());
        behaviour.does(action)
    }

    #[test]
    fn reading_standard_input_is_seen_in_each_language() {
        for (language, source) in [
            ("python", "n = int(input())"),
            ("python", "from sys import stdin"),
            ("python", "a, b = open(0).read().split()"),
            ("cpp", "int main() { std::cin >> n; }"),
            ("c", "int main() { fgets(line, 9, stdin); }"),
            ("java", "new Scanner(System.in)"),
            ("kotlin", "val n = readln().toInt()"),
            ("csharp", "Console.ReadLine()"),
            ("go", "bufio.NewReader(os.Stdin)"),
            ("rust", "io::stdin().lines()"),
            ("javascript", "require('fs').readFileSync('/dev/stdin')"),
            ("haskell", "main = interact id"),
            ("ruby", "puts gets"),
            ("php", "fscanf(STDIN, '%d', $n);"),
            ("pascal", "begin Read(n); end."),
            ("lua", "print(io.read())"),
            ("ocaml", "let n = Scanf.scanf \" %d\" (fun n -> n)"),
        ] {
            assert!(does(language, source, Action::ReadsStdin), "{source}");
        }
    }

    #[test]
    fn a_library_for_generators_counts_only_if_it_is_imported() {
        for (language, source, expected) in [
            ("python", "from cyaron import *", true),
            ("python", "from cyaron.graph import Graph", true),
            ("python", "import os, cyaron as cy", true),
            ("cpp", "#include \"../lib/jngen.h\"", true),
            ("cpp", "#include <tcframe/spec.hpp>", true),
            ("python", "# from cyaron import *\ncyaron = 'import cyaron'", false),
            ("cpp", "// #include \"jngen.h\"", false),
        ] {
            assert_eq!(does(language, source, Action::UsesGeneratorLibrary), expected, "{source}");
        }
    }

    #[test]
    fn an_empty_source_matches_no_pattern() {
        for (action, ..) in PATTERNS {
            assert!(!does("c", "", action), "{action:?}");
        }
    }

    #[test]
    fn lookalikes_do_not_count() {
        for (language, source, action) in [
            ("python", "# input()\nprint('input()')", Action::ReadsStdin),
            ("python", "run(command, stdin=file)", Action::ReadsStdin),
            ("python", "text = file.read()", Action::ReadsStdin),
            ("python", "open('1.in', 'w').write('1')", Action::Reads),
            ("cpp", "system(\"pause\"); system(\"CLS\");", Action::StartsPrograms),
            ("cpp", "int main(int argc, char **argv) {}", Action::ReadsArguments),
            ("cpp", "int main(int argc, char *argv[]) {}", Action::ReadsArguments),
            ("java", "void main(String args[ ]) {}", Action::ReadsArguments),
            ("cpp", "int operand, grand;", Action::IsRandom),
        ] {
            assert!(!does(language, source, action), "{source}");
        }
    }
}
