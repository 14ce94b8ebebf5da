//! A value in memory, and its JSON.

use std::fmt::{self, Display, Formatter, Write};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Integer(i64),
    /// The digits of an integer that `i64` cannot hold.
    BigInteger(String),
    Float(f64),
    Text(String),
    Array(Vec<Value>),
    /// The members, sorted by their keys.
    Object(Vec<(String, Value)>),
}

/// One argument in a case's input.
#[derive(Clone, Debug, PartialEq)]
pub struct Argument {
    /// Its name, if it is written as `k = 3`.
    pub name: Option<String>,
    pub value: Value,
}

impl Value {
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Integer(number) => Some(*number as f64),
            Self::BigInteger(digits) => digits.parse().ok(),
            Self::Float(number) => Some(*number),
            _ => None,
        }
    }

    /// Its JSON, cut after this many characters.
    pub fn abridged(&self, most: usize) -> String {
        let mut text = self.to_string();
        if let Some((end, _)) = text.char_indices().nth(most) {
            text.replace_range(end.., "…");
        }
        text
    }
}

/// JSON on one line, without spaces. The drivers of functions read only these escapes.
impl Display for Value {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(value) => value.fmt(f),
            Self::Integer(number) => number.fmt(f),
            Self::BigInteger(digits) => f.write_str(digits),
            Self::Float(number) if number.is_infinite() => {
                f.write_str(if *number < 0.0 { "-Infinity" } else { "Infinity" })
            }
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Text(text) => write_string(f, text),
            Self::Array(items) => {
                f.write_char('[')?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", if index > 0 { "," } else { "" })?;
                }
                f.write_char(']')
            }
            Self::Object(members) => {
                f.write_char('{')?;
                for (index, (key, value)) in members.iter().enumerate() {
                    f.write_str(if index > 0 { "," } else { "" })?;
                    write_string(f, key)?;
                    write!(f, ":{value}")?;
                }
                f.write_char('}')
            }
        }
    }
}

fn write_string(f: &mut Formatter, text: &str) -> fmt::Result {
    f.write_char('"')?;
    for letter in text.chars() {
        match letter {
            '"' | '\\' => write!(f, "\\{letter}")?,
            '\n' => f.write_str("\\n")?,
            ..' ' => write!(f, "\\u{:04x}", u32::from(letter))?,
            _ => f.write_char(letter)?,
        }
    }
    f.write_char('"')
}
