//! Reads JSON, and the Python literals and `name = value` lists that people paste as cases.

use anyhow::{Error, Result, anyhow};

use super::{Argument, Value};
use crate::limits::VALUE_LEVELS;
use crate::text::quoted;

/// What a statement writes before an example's input and its answer.
const INPUT_LABELS: [&str; 2] = ["input", "输入"];
const ANSWER_LABELS: [&str; 2] = ["output", "输出"];

/// The JSON values in a text, which white space separates.
pub fn parse_json(text: &str) -> Result<Vec<Value>> {
    Parser { text, at: 0, allows_python: false }.values()
}

/// The same, where Python literals count too.
pub fn parse_answer(text: &str) -> Result<Vec<Value>> {
    let mut parser = Parser { text, at: 0, allows_python: true };
    parser.skip_label(ANSWER_LABELS);
    parser.values()
}

/// The arguments in a text: values that commas or line ends separate, each with or without a name.
pub fn parse_arguments(text: &str) -> Result<Vec<Argument>> {
    let mut parser = Parser { text, at: 0, allows_python: true };
    parser.skip_label(INPUT_LABELS);
    let mut arguments = Vec::new();
    while parser.has_more() {
        let name = parser.name();
        arguments.push(Argument { name, value: parser.value(0)? });
        let end = parser.at;
        let is_separated = parser.eat(",") || text[end..parser.at].contains('\n');
        if !is_separated && parser.has_more() {
            return Err(parser.expected("a comma or a new line"));
        }
    }
    Ok(arguments)
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    allows_python: bool,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Skips white space, and returns whether anything follows.
    fn has_more(&mut self) -> bool {
        self.at = self.text.len() - self.rest().trim_start().len();
        self.at < self.text.len()
    }

    /// Skips white space, and then this text if it comes next.
    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.has_more() && self.rest().starts_with(text);
        if is_next {
            self.at += text.len();
        }
        is_next
    }

    /// The word or number that comes next.
    fn word(&self) -> &'a str {
        let is_end = |letter: char| !letter.is_alphanumeric() && !"_.+-".contains(letter);
        self.rest().split(is_end).next().unwrap_or_default()
    }

    fn skip_label(&mut self, labels: [&str; 2]) {
        self.has_more();
        let (start, word) = (self.at, self.word());
        if labels.iter().any(|label| label.eq_ignore_ascii_case(word)) {
            self.at += word.len();
            // `input = "a"` names an argument.
            if !self.eat(":") && !self.eat("：") && self.eat("=") {
                self.at = start;
            }
        }
    }

    fn name(&mut self) -> Option<String> {
        let (start, word) = (self.at, self.word());
        self.at += word.len();
        if !word.is_empty() && self.eat("=") {
            return Some(word.into());
        }
        self.at = start;
        None
    }

    fn values(&mut self) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        while self.has_more() {
            values.push(self.value(0)?);
        }
        Ok(values)
    }

    fn value(&mut self, depth: usize) -> Result<Value> {
        if depth > VALUE_LEVELS {
            return Err(self.error(&format!("the limit of {VALUE_LEVELS} levels is exceeded")));
        }
        if self.eat("[") {
            self.list("]", |parser| parser.value(depth + 1)).map(Value::Array)
        } else if self.eat("\"") {
            self.string('"').map(Value::Text)
        } else if self.eat("{") {
            let mut members = self.list("}", |parser| parser.member(depth + 1))?;
            members.sort_by(|left, right| left.0.cmp(&right.0));
            Ok(Value::Object(members))
        } else if self.allows_python && self.eat("(") {
            self.list(")", |parser| parser.value(depth + 1)).map(Value::Array)
        } else if self.allows_python && self.eat("'") {
            self.string('\'').map(Value::Text)
        } else {
            let word = self.word();
            let value = self.scalar(word).ok_or_else(|| self.expected("a JSON value"))?;
            self.at += word.len();
            Ok(value)
        }
    }

    fn list<T>(&mut self, end: &str, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        loop {
            if (items.is_empty() || self.allows_python) && self.eat(end) {
                return Ok(items);
            }
            items.push(item(self)?);
            if self.eat(end) {
                return Ok(items);
            } else if !self.eat(",") {
                return Err(self.expected(&format!("`,` or `{end}`")));
            }
        }
    }

    fn member(&mut self, depth: usize) -> Result<(String, Value)> {
        let key = match self.value(depth)? {
            Value::Text(key) => key,
            key if self.allows_python => key.to_string(),
            _ => return Err(self.error("a key must be a string")),
        };
        if !self.eat(":") {
            return Err(self.expected("`:`"));
        }
        Ok((key, self.value(depth)?))
    }

    fn scalar(&self, word: &str) -> Option<Value> {
        let digits = word.strip_prefix('-').unwrap_or(word);
        if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
            // `007` is more likely a string without its quotes.
            if digits.len() > 1 && digits.starts_with('0') {
                return None;
            }
            return Some(
                word.parse().map_or_else(|_| Value::BigInteger(word.into()), Value::Integer),
            );
        }
        let is_float = digits.starts_with(|letter: char| letter.is_ascii_digit())
            || ["Infinity", "NaN"].contains(&digits)
            || (self.allows_python && ["inf", "nan"].contains(&digits));
        match word {
            _ if is_float => word.parse().ok().map(Value::Float),
            "null" => Some(Value::Null),
            "true" | "false" => Some(Value::Bool(word == "true")),
            "None" if self.allows_python => Some(Value::Null),
            "True" | "False" if self.allows_python => Some(Value::Bool(word == "True")),
            _ => None,
        }
    }

    /// The rest of a string that began with this quote.
    fn string(&mut self, quote: char) -> Result<String> {
        let mut text = String::new();
        loop {
            let plain = self.rest().split([quote, '\\', '\n']).next().unwrap_or_default();
            text.push_str(plain);
            self.at += plain.len();
            if !self.rest().starts_with([quote, '\\']) {
                return Err(self.error("a string is not closed"));
            }
            let is_end = self.rest().starts_with(quote);
            self.at += 1;
            if is_end {
                return Ok(text);
            }
            let escaped = self.escape().ok_or_else(|| self.error("a `\\` escape is not valid"))?;
            text.push(escaped);
        }
    }

    /// The character of the escape after a backslash.
    fn escape(&mut self) -> Option<char> {
        let letter = self.rest().chars().next()?;
        self.at += letter.len_utf8();
        match letter {
            '"' | '\\' | '/' => Some(letter),
            'n' => Some('\n'),
            't' => Some('\t'),
            'r' => Some('\r'),
            'b' => Some('\u{8}'),
            'f' => Some('\u{c}'),
            'u' => {
                let mut units = vec![self.hexadecimal(4)? as u16];
                if (0xd800..0xdc00).contains(&units[0]) && self.rest().starts_with("\\u") {
                    self.at += 2;
                    units.push(self.hexadecimal(4)? as u16);
                }
                char::decode_utf16(units).next()?.ok()
            }
            '\'' if self.allows_python => Some(letter),
            'x' if self.allows_python => char::from_u32(self.hexadecimal(2)?),
            'U' if self.allows_python => char::from_u32(self.hexadecimal(8)?),
            _ => None,
        }
    }

    fn hexadecimal(&mut self, length: usize) -> Option<u32> {
        let number = u32::from_str_radix(self.rest().get(..length)?, 16).ok()?;
        self.at += length;
        Some(number)
    }

    fn expected(&self, what: &str) -> Error {
        let found = match self.rest().split_whitespace().next() {
            Some(token) => quoted(token.as_bytes()),
            None => "the end".into(),
        };
        self.error(&format!("expected {what}, found {found}"))
    }

    fn error(&self, cause: &str) -> Error {
        let before = &self.text[..self.at];
        let line = before.matches('\n').count() + 1;
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        anyhow!("line {line}, column {column}: {cause}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arguments(text: &str) -> String {
        let show = |argument: Argument| match argument.name {
            Some(name) => format!("{name}={}", argument.value),
            None => argument.value.to_string(),
        };
        match parse_arguments(text) {
            Ok(arguments) => Vec::from_iter(arguments.into_iter().map(show)).join(" "),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn arguments_are_read_as_people_write_them() {
        for (text, expected) in [
            ("[1, 2]\n\n3\n", "[1,2] 3"),
            ("Input: nums = [1,\n 2],\u{a0}k = -3", "nums=[1,2] k=-3"),
            ("输入：s = \"a, b = 1\"", "s=\"a, b = 1\""),
            (
                "input = 'it\\'s', flag = True, rest = (None, 1e3,)",
                "input=\"it's\" flag=true rest=[null,1000.0]",
            ),
            ("9223372036854775807, 9223372036854775808", "9223372036854775807 9223372036854775808"),
            ("\"\\ud83d\\ude00\\t\"", "\"😀\\u0009\""),
            ("{'b': 1, 2: -inf}", "{\"2\":-Infinity,\"b\":1}"),
        ] {
            assert_eq!(arguments(text), expected);
        }
    }

    #[test]
    fn an_error_names_its_place() {
        for (text, expected) in [
            ("3\n1 2 3", "line 2, column 3: expected a comma or a new line, found \"2\""),
            ("[1, 2", "line 1, column 6: expected `,` or `]`, found the end"),
            ("s = abc", "line 1, column 5: expected a JSON value, found \"abc\""),
            ("007", "line 1, column 1: expected a JSON value, found \"007\""),
            ("\"a\nb\"", "line 1, column 3: a string is not closed"),
        ] {
            assert_eq!(arguments(text), expected);
        }
        assert!(arguments(&"[".repeat(100_000)).ends_with("levels is exceeded"));
    }

    #[test]
    fn an_output_must_be_json() {
        for text in ["True", "'a'", "[1,]", "(1, 2)", "{1: 2}"] {
            assert!(parse_json(text).is_err(), "{text}");
            assert!(parse_answer(text).is_ok(), "{text}");
        }
    }
}
