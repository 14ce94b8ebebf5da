//! Evaluates the condition of an `#if`, as far as that is possible without a compiler.

use std::collections::HashMap;
use std::iter::Peekable;
use std::sync::LazyLock;
use std::vec;

use regex::Regex;

use crate::text::regex;

/// A longer condition is left undecided, which also bounds the recursion.
const MOST_TOKENS: usize = 200;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| regex(r"[0-9A-Za-z_]+|&&|\|\||[<>=!]=|\S"));

#[derive(Clone, Debug, PartialEq)]
pub enum Macro {
    Defined(String),
    Undefined,
    /// It depends on an undecided condition. These are the values that it may have.
    Possibly(Vec<String>),
}

/// The macros at one place in a source.
#[derive(Default)]
pub struct Macros {
    pub known: HashMap<String, Macro>,
    /// Whether a header has been included, which may have defined any other name.
    pub follows_header: bool,
}

impl Macros {
    /// Whether a macro is defined, or `None` if only the compiler can tell.
    pub fn is_defined(&self, name: &str) -> Option<bool> {
        match self.known.get(name) {
            Some(Macro::Defined(_)) => Some(true),
            Some(Macro::Undefined) => Some(false),
            Some(Macro::Possibly(_)) => None,
            // Compilers have many macros of their own.
            None if name.starts_with('_') || matches!(name, "linux" | "unix") => None,
            None if self.follows_header => None,
            None => Some(false),
        }
    }

    /// Whether a condition is true, or `None` if only the compiler can tell.
    pub fn evaluate(&self, condition: &str) -> Option<bool> {
        let tokens = Vec::from_iter(TOKEN.find_iter(condition).map(|token| token.as_str()));
        if tokens.len() > MOST_TOKENS {
            return None;
        }
        let mut parser = Parser { macros: self, tokens: tokens.into_iter().peekable() };
        let value = parser.disjunction();
        if parser.tokens.next().is_some() { None } else { is_true(value) }
    }

    fn value_of(&self, word: &str) -> Option<i64> {
        if word.starts_with(|first: char| first.is_ascii_digit()) {
            return decimal(word);
        }
        match self.known.get(word) {
            Some(Macro::Defined(text)) => decimal(text),
            _ if word == "true" => Some(1),
            _ if self.is_defined(word) == Some(false) => Some(0),
            _ => None,
        }
    }
}

/// Whether both are true. One that is false decides, even if the other is unknown.
pub fn both(left: Option<bool>, right: Option<bool>) -> Option<bool> {
    match (left, right) {
        (Some(false), _) | (_, Some(false)) => Some(false),
        (Some(true), Some(true)) => Some(true),
        _ => None,
    }
}

pub fn not(value: Option<bool>) -> Option<bool> {
    value.map(|is_true| !is_true)
}

fn is_true(value: Option<i64>) -> Option<bool> {
    value.map(|number| number != 0)
}

fn decimal(text: &str) -> Option<i64> {
    let is_octal = text.len() > 1 && text.starts_with('0');
    if is_octal { None } else { text.trim_end_matches('L').parse().ok() }
}

/// A parser that stops before any operator that it does not know. `None` is an unknown value.
struct Parser<'a> {
    macros: &'a Macros,
    tokens: Peekable<vec::IntoIter<&'a str>>,
}

impl Parser<'_> {
    fn takes(&mut self, wanted: &str) -> bool {
        self.tokens.next_if(|token| *token == wanted).is_some()
    }

    fn disjunction(&mut self) -> Option<i64> {
        let mut value = self.conjunction();
        while self.takes("||") {
            let neither = both(not(is_true(value)), not(is_true(self.conjunction())));
            value = not(neither).map(i64::from);
        }
        value
    }

    fn conjunction(&mut self) -> Option<i64> {
        let mut value = self.comparison();
        while self.takes("&&") {
            value = both(is_true(value), is_true(self.comparison())).map(i64::from);
        }
        value
    }

    fn comparison(&mut self) -> Option<i64> {
        let left = self.operand();
        let is_operator = |token: &&str| matches!(*token, "<" | "<=" | ">" | ">=" | "==" | "!=");
        let Some(operator) = self.tokens.next_if(is_operator) else { return left };
        let right = self.operand()?;
        let order = left?.cmp(&right);
        Some(i64::from(match operator {
            "<" => order.is_lt(),
            "<=" => order.is_le(),
            ">" => order.is_gt(),
            ">=" => order.is_ge(),
            "==" => order.is_eq(),
            _ => order.is_ne(),
        }))
    }

    fn operand(&mut self) -> Option<i64> {
        match self.tokens.next()? {
            "!" => not(is_true(self.operand())).map(i64::from),
            "(" => {
                let value = self.disjunction();
                if self.takes(")") { value } else { None }
            }
            "defined" => {
                let has_brackets = self.takes("(");
                let is_defined = self.macros.is_defined(self.tokens.next()?);
                if has_brackets && !self.takes(")") { None } else { is_defined.map(i64::from) }
            }
            word if word.starts_with(|first: char| first.is_alphanumeric() || first == '_') => {
                self.macros.value_of(word)
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_is_decided_only_by_what_is_known() {
        let mut macros = Macros::default();
        macros.known.insert("N".into(), Macro::Defined("201703L".into()));
        for (condition, expected) in [
            ("0", Some(false)),
            ("N < 202002L", Some(true)),
            ("defined(N) && !defined OTHER", Some(true)),
            ("(OTHER || N == 3) && true", Some(false)),
            ("__GNUC__ > 9 || N", Some(true)),
            ("__GNUC__ > 9 && OTHER", Some(false)),
            ("__GNUC__ > 9 && N", None),
            ("N - 201703L", None),
            ("!__has_include(<a.h>)", None),
            ("(N", None),
            ("", None),
        ] {
            assert_eq!(macros.evaluate(condition), expected, "{condition}");
        }
        macros.follows_header = true;
        assert_eq!(macros.evaluate("!defined(OTHER)"), None);
    }
}
