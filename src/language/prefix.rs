//! Finds the standard headers with which a C++ source begins.
//!
//! Including them once more before the source does not change what it means. So the search ends at
//! the first line that could affect a later header, such as a pragma or a condition.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

use crate::fs::{Stamp, read_bytes};
use crate::limits::SOURCE_BYTES;
use crate::text::byte_regex;

/// The headers that include the whole library, after which no other is worth adding.
const WHOLE_LIBRARY: [&str; 2] = ["bits/stdc++.h", "bits/extc++.h"];
#[rustfmt::skip]
const C_HEADERS: [&str; 14] = [
    "assert.h", "ctype.h", "float.h", "immintrin.h", "inttypes.h", "limits.h", "math.h", "stdint.h",
    "stdio.h", "stdlib.h", "string.h", "time.h", "unistd.h", "x86intrin.h",
];
/// The macros that configure the standard library, which never defines them itself.
const LIBRARY_MACROS: [&str; 4] =
    ["NDEBUG", "_GLIBCXX_ASSERTIONS", "_GLIBCXX_DEBUG", "_GLIBCXX_DEBUG_PEDANTIC"];
const USING_STD: &str = "using namespace std;";
/// How many of the program's own files are searched. Headers may include each other.
const MOST_FILES: usize = 16;

/// The start of a source, as far as it can be compiled apart from the rest.
#[derive(Default)]
pub struct Prefix {
    /// The text of a header that has the same effect.
    pub text: String,
    /// The standard headers in it.
    pub headers: Vec<String>,
    /// The macros that `text` leaves out, such as include guards. No header may mention them.
    pub own_macros: Vec<String>,
    /// The files that were searched, each with its stamp before that.
    pub files: Vec<(PathBuf, Option<Stamp>)>,
}

#[derive(Debug, PartialEq)]
enum Line {
    Include { name: String, is_quoted: bool },
    Define { name: String, rest: String },
    IfNotDefined(String),
    IfHasInclude(String),
    PragmaOnce,
    UsingStd,
    Other,
}

struct Search<'a> {
    prefix: Prefix,
    include_folders: &'a [PathBuf],
    /// The lines that are added to the text only if another header follows.
    pending: String,
}

impl Prefix {
    /// The prefix of these files, which the compiler reads one after another.
    pub fn of(files: &[PathBuf], include_folders: &[PathBuf]) -> Self {
        let mut search =
            Search { prefix: Self::default(), include_folders, pending: String::new() };
        for file in files {
            if !search.add_file(file) {
                break;
            }
        }
        search.prefix
    }

    /// Whether it has more than C's headers, which take little time.
    pub fn is_slow_to_compile(&self) -> bool {
        let is_slow = |name: &String| !name.starts_with('c') && !C_HEADERS.contains(&name.as_str());
        self.headers.iter().any(is_slow)
    }
}

/// Each method returns whether the search can go on.
impl Search<'_> {
    fn add_file(&mut self, file: &Path) -> bool {
        if self.prefix.files.len() == MOST_FILES {
            return false;
        }
        self.prefix.files.push((file.into(), Stamp::of(file)));
        let Ok(source) = read_bytes(file, SOURCE_BYTES) else { return false };
        let code = without_comments(&source);
        let lines = code.lines().map(str::trim_ascii).filter(|line| !line.is_empty());
        let mut lines = lines.map(Line::parse).peekable();
        while let Some(line) = lines.next() {
            let can_go_on = match (line, lines.peek()) {
                (Line::Include { name, is_quoted }, _) => self.add_include(name, is_quoted, file),
                (Line::Define { name, rest }, _) => self.add_macro(name, &rest),
                // An include guard.
                (Line::IfNotDefined(guard), Some(Line::Define { name, .. })) => {
                    guard == *name
                        && !self.prefix.own_macros.contains(name)
                        && !LIBRARY_MACROS.contains(&name.as_str())
                }
                // If that header is missing, the prefix does not compile, and so is not used.
                (Line::IfHasInclude(wanted), Some(Line::Include { name, .. })) => {
                    wanted == *name && WHOLE_LIBRARY.contains(&name.as_str())
                }
                (Line::PragmaOnce, _) => true,
                (Line::UsingStd, _) => {
                    self.pending += &format!("{USING_STD}\n");
                    true
                }
                _ => false,
            };
            if !can_go_on {
                return false;
            }
        }
        true
    }

    fn add_include(&mut self, name: String, is_quoted: bool, includer: &Path) -> bool {
        let own_folder = includer.parent().filter(|_| is_quoted);
        let folders = own_folder.into_iter().chain(self.include_folders.iter().map(AsRef::as_ref));
        if let Some(own) = folders.map(|folder| folder.join(&name)).find(|path| path.is_file()) {
            return self.add_file(&own);
        }
        let is_whole_library = WHOLE_LIBRARY.contains(&name.as_str());
        let is_cpp_header = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        if !(is_whole_library || is_cpp_header || C_HEADERS.contains(&name.as_str())) {
            return false;
        }
        self.prefix.text += &format!("{}#include <{name}>\n", std::mem::take(&mut self.pending));
        self.prefix.headers.push(name);
        !is_whole_library
    }

    fn add_macro(&mut self, name: String, rest: &str) -> bool {
        if !self.prefix.headers.is_empty() {
            return false;
        }
        if LIBRARY_MACROS.contains(&name.as_str()) {
            self.pending += &format!("#define {name}{rest}\n");
            return ["", " 1"].contains(&rest);
        }
        // A header can use such a name without mentioning it, by joining two others.
        if name.starts_with("__") || name.bytes().any(|byte| byte.is_ascii_lowercase()) {
            return false;
        }
        self.prefix.own_macros.push(name);
        true
    }
}

impl Line {
    fn parse(line: &str) -> Self {
        if line == USING_STD {
            return Self::UsingStd;
        }
        // After a character literal, a raw string or a trigraph, the comments may have been misread.
        let is_plain = !["'", "R\"", "??"].iter().any(|sign| line.contains(sign));
        let Some(directive) = line.strip_prefix('#').filter(|_| is_plain) else {
            return Self::Other;
        };
        let (keyword, rest) = split_name(directive.trim_ascii_start());
        let rest = rest.trim_ascii_start();
        let between = |open, close| rest.strip_prefix(open)?.strip_suffix(close).map(String::from);
        let parsed = match keyword {
            "include" => between("<", ">")
                .or_else(|| between("\"", "\""))
                .map(|name| Self::Include { name, is_quoted: rest.starts_with('"') }),
            "define" => {
                let (name, rest) = split_name(rest);
                let ends_there = rest.is_empty() || rest.starts_with([' ', '\t', '(']);
                ends_there.then(|| Self::Define { name: name.into(), rest: rest.into() })
            }
            "ifndef" => Some(Self::IfNotDefined(rest.into())),
            "if" => between("__has_include(<", ">)").map(Self::IfHasInclude),
            "pragma" if rest == "once" => Some(Self::PragmaOnce),
            _ => None,
        };
        parsed.unwrap_or(Self::Other)
    }
}

/// The name at the start of a text, and what follows it.
fn split_name(text: &str) -> (&str, &str) {
    let end = text.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    text.split_at(end.unwrap_or(text.len()))
}

/// A source with continued lines joined, and a blank in place of each comment.
fn without_comments(source: &[u8]) -> String {
    static LINE_END: LazyLock<Regex> = LazyLock::new(|| byte_regex(r"\r\n?"));
    static CONTINUATION: LazyLock<Regex> = LazyLock::new(|| byte_regex(r"\\[ \t]*\n"));
    static STRING_OR_COMMENT: LazyLock<Regex> =
        LazyLock::new(|| byte_regex(r#""(?:[^"\\\n]|\\.)*"?|//[^\n]*|/\*(?s:.*?)(?:\*/|\z)"#));
    let source = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
    let source = LINE_END.replace_all(source, b"\n");
    let source = CONTINUATION.replace_all(&source, b"");
    let code = STRING_OR_COMMENT.replace_all(&source, |found: &Captures| {
        // Under some standards, this trigraph continues a comment.
        let has_trigraph = memchr::memmem::find(&found[0], b"??/").is_some();
        if found[0][0] == b'"' || has_trigraph { found[0].to_vec() } else { b" ".to_vec() }
    });
    String::from_utf8_lossy(&code).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALL: &str = "#include <bits/stdc++.h>\n";

    fn prefix(source: &str, header: &str) -> Prefix {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("main.cpp"), source).unwrap();
        std::fs::write(folder.path().join("own.h"), header).unwrap();
        Prefix::of(&[folder.path().join("main.cpp")], &[])
    }

    #[test]
    fn comments_and_the_way_a_file_is_saved_make_no_difference() {
        for source in [
            "#include<bits/stdc++.h>",
            "\u{feff}// it's\r\n/* a\r\n#define int long\r\n*/ #  include \"bits/stdc++.h\" // b\r\n",
            "// a \\\n#define int long\n#include <bits/stdc++.h>\n#include <set>\n",
            "#if __has_include(<bits/stdc++.h>)\n#include <bits/stdc++.h>\n#endif\n",
        ] {
            assert_eq!(prefix(source, "").text, ALL, "{source}");
        }
    }

    #[test]
    fn whatever_could_affect_a_header_ends_the_prefix() {
        for line in [
            "#define int long long",
            "#define __OPTIMIZE__",
            "#define A$B",
            "#define NDEBUG 0",
            "#undef ONLINE_JUDGE",
            "#pragma GCC optimize(\"O3\")",
            "#ifdef LOCAL",
            "#ifndef ONLINE_JUDGE\n#define _GLIBCXX_DEBUG",
            "#define A\n#ifndef A\n#define A",
            "#include <other/library.h>",
            "int n;",
            "// a\r#define int long",
            "// a ??/",
            "#define QUOTE '\"' /*",
        ] {
            assert_eq!(prefix(&format!("{line}\n{ALL}"), "").text, "", "{line}");
        }
    }

    #[test]
    fn the_librarys_macros_are_kept_and_the_sources_own_are_listed() {
        let source = format!("#define PROBLEM \"https://a/*\"\n#define _GLIBCXX_DEBUG\n{ALL}");
        let found = prefix(&source, "");
        assert_eq!(found.text, format!("#define _GLIBCXX_DEBUG\n{ALL}"));
        assert_eq!(found.own_macros, ["PROBLEM"]);
    }

    #[test]
    fn the_search_follows_the_sources_own_headers() {
        let source = "#include \"own.h\"\n#include <set>\nusing namespace std;\n";
        let open = prefix(source, "#pragma once\nusing namespace std;\n#include <map>\n");
        assert_eq!(open.text, "using namespace std;\n#include <map>\n#include <set>\n");
        let guarded = prefix(source, "#ifndef OWN_H\n#define OWN_H\n#include <map>\n#endif\n");
        assert_eq!(
            (guarded.headers, guarded.own_macros),
            (vec!["map".into()], vec!["OWN_H".into()])
        );
        assert_eq!(prefix(source, "#include \"own.h\"\n").text, "");
    }
}
