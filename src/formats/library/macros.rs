//! Finds the macros that a C++ source defines. Both tools run the preprocessor for this, but
//! discovery runs no programs.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::conditions::{Macro, Macros, both, not};
use crate::text::regex;

static LITERAL_OR_COMMENT: LazyLock<Regex> =
    LazyLock::new(|| regex(r#""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|//.*|/\*(?s:.*?)\*/"#));

/// A C++ compiler and its flags.
pub struct Compiler {
    /// The name of its file, such as `g++-13`.
    pub name: String,
    pub flags: Vec<String>,
}

impl Compiler {
    pub(super) fn is_clang(&self) -> bool {
        self.name.contains("clang++")
    }

    pub(super) fn is_gcc(&self) -> bool {
        !self.is_clang() && self.name.contains("g++")
    }

    /// The macros that are known before the first line.
    fn predefined(&self) -> Macros {
        let mut macros = Macros::default();
        let known = &mut macros.known;
        if self.is_clang() || self.is_gcc() {
            let clang = if self.is_clang() { Macro::Defined("1".into()) } else { Macro::Undefined };
            known.insert("__clang__".into(), clang);
            // The version is not known.
            known.insert("__GNUC__".into(), Macro::Defined(String::new()));
        }
        let mut flags = self.flags.iter().map(String::as_str);
        while let Some(flag) = flags.next() {
            let mut value_of = |option| match flag.strip_prefix(option)? {
                "" => flags.next(),
                attached => Some(attached),
            };
            if let Some(definition) = value_of("-D") {
                let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
                known.insert(name.into(), Macro::Defined(value.into()));
            } else if let Some(name) = value_of("-U") {
                known.insert(name.into(), Macro::Undefined);
            } else if let Some(standard) = flag.trim_start_matches('-').strip_prefix("std=") {
                known.insert("__cplusplus".into(), Macro::Defined(date_of(standard).into()));
            } else if flag.starts_with("-include") {
                macros.follows_header = true;
            }
        }
        macros
    }
}

/// The value of `__cplusplus`. It is empty for the standards on which compilers differ.
fn date_of(standard: &str) -> &'static str {
    match standard.rsplit('+').next() {
        Some("11") => "201103",
        Some("14") => "201402",
        Some("17") => "201703",
        Some("20") => "202002",
        _ => "",
    }
}

/// An `#if` that has not ended yet. `None` stands for what only the compiler can tell.
struct Conditional {
    is_active: Option<bool>,
    are_earlier_branches_false: Option<bool>,
}

/// The macros at the end of a source, without those of its headers.
pub fn defined_in(text: &str, compiler: &Compiler) -> Macros {
    let joined = text.replace("\\\r\n", "").replace("\\\n", "");
    let code = LITERAL_OR_COMMENT.replace_all(&joined, |found: &Captures| {
        if found[0].starts_with('/') { " ".to_owned() } else { found[0].to_owned() }
    });
    let mut macros = compiler.predefined();
    let mut open: Vec<Conditional> = Vec::new();
    for line in code.lines().filter_map(|line| line.trim_start().strip_prefix('#')) {
        let (directive, rest) = split_word(line);
        let (name, value) = split_word(rest);
        let is_active = open.iter().map(|branch| branch.is_active).fold(Some(true), both);
        let condition = match directive {
            "if" | "elif" => macros.evaluate(rest),
            "ifdef" | "elifdef" => macros.is_defined(name),
            "ifndef" | "elifndef" => not(macros.is_defined(name)),
            _ => Some(true),
        };
        match directive {
            "if" | "ifdef" | "ifndef" => open
                .push(Conditional { is_active: condition, are_earlier_branches_false: Some(true) }),
            "elif" | "elifdef" | "elifndef" | "else" => {
                if let Some(branch) = open.last_mut() {
                    let are_false = both(branch.are_earlier_branches_false, not(branch.is_active));
                    branch.are_earlier_branches_false = are_false;
                    branch.is_active = both(are_false, condition);
                }
            }
            "endif" => open.truncate(open.len().saturating_sub(1)),
            _ if is_active == Some(false) => {}
            "include" => macros.follows_header = true,
            "define" => set(&mut macros, name, Some(value), is_active.is_some()),
            "undef" => set(&mut macros, name, None, is_active.is_some()),
            _ => {}
        }
    }
    macros
}

/// Defines a macro or, without a value, undefines it.
fn set(macros: &mut Macros, name: &str, value: Option<&str>, is_certain: bool) {
    let state = if is_certain {
        value.map_or(Macro::Undefined, |value| Macro::Defined(value.into()))
    } else {
        let mut values = match macros.known.remove(name) {
            Some(Macro::Defined(earlier)) => vec![earlier],
            Some(Macro::Possibly(earlier)) => earlier,
            Some(Macro::Undefined) | None => Vec::new(),
        };
        values.extend(value.map(str::to_owned));
        values.dedup();
        Macro::Possibly(values)
    };
    macros.known.insert(name.into(), state);
}

/// The identifier that a text starts with, and the rest.
fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    let end = text.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap_or(text.len());
    (&text[..end], text[end..].trim_start())
}
