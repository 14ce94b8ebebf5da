//! Turns a type as a language writes it into a `Type`.

use std::collections::{BTreeSet, HashMap};

use super::syntax::Node;
use crate::limits::NESTING_LEVELS;
use crate::model::{Parameter, Type};

/// The longest type that aliases are expanded to. Each alias can double the length.
const LONGEST_TYPE: usize = 1_000;

pub const fn signed(bits: u32) -> Type {
    Type::Integer { bits, is_signed: true }
}

pub const fn unsigned(bits: u32) -> Type {
    Type::Integer { bits, is_signed: false }
}

/// A character that fits into one byte of UTF-8.
pub const ASCII: Type = Type::Char(0x7f);

/// How one language writes types. All these texts are without spaces.
pub struct TypeNames {
    /// What is written before and after the element type of an array.
    pub arrays: &'static [(&'static str, &'static str)],
    /// What may be written before and after a type without changing its values.
    pub wrappers: &'static [(&'static str, &'static str)],
    /// Each type, after the names that it has.
    pub names: &'static [(&'static [&'static str], Type)],
    /// Whether the language takes any JSON value for a type that is not listed.
    pub takes_any: fn(&str) -> bool,
}

impl TypeNames {
    pub fn read(&self, written: &str) -> Type {
        self.without_spaces(&String::from_iter(written.split_whitespace()), 0)
    }

    fn without_spaces(&self, text: &str, depth: usize) -> Type {
        let inside =
            |(before, after): &(&str, &str)| text.strip_prefix(*before)?.strip_suffix(*after);
        if let Some((_, kind)) = self.names.iter().find(|(names, _)| names.contains(&text)) {
            kind.clone()
        } else if depth == NESTING_LEVELS {
            Type::Unsupported(text.into())
        } else if let Some(inner) = self.wrappers.iter().find_map(inside) {
            self.without_spaces(inner, depth + 1)
        } else if let Some(inner) = self.arrays.iter().find_map(inside) {
            match self.without_spaces(inner, depth + 1) {
                Type::Any => Type::Any,
                element => Type::Array(Box::new(element)),
            }
        } else if (self.takes_any)(text) {
            Type::Any
        } else {
            Type::Unsupported(text.into())
        }
    }
}

/// The names that a source gives to types.
#[derive(Default)]
pub struct Aliases(HashMap<String, String>);

impl Aliases {
    pub fn insert(&mut self, name: &str, meaning: Node) {
        let meaning = self.expand(meaning);
        if meaning.len() <= LONGEST_TYPE {
            self.0.insert(name.into(), meaning);
        }
    }

    /// The text of a type, with each alias replaced by its meaning.
    pub fn expand(&self, kind: Node) -> String {
        let tokens = kind.tokens().into_iter().map(str::trim);
        Vec::from_iter(tokens.map(|token| self.0.get(token).map_or(token, String::as_str)))
            .join(" ")
    }
}

/// Whether a type's only words with capitals are among these, so that it names no class of the user's.
pub fn names_only(text: &str, known: &[&str]) -> bool {
    let mut words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.all(|word| !word.contains(char::is_uppercase) || known.contains(&word))
}

/// The type of a parameter that the source gives none. It is a node if its `function` uses a node's field
/// of it, or if it is named like one and the source uses such fields.
pub fn guess(name: &str, function: Node, mentioned: &BTreeSet<String>) -> Type {
    let fields = fields_of(name, function);
    let declares = |node: &Node| node.kind().ends_with("parameters") && node.names().contains(name);
    let is_shadowed = function.descendants(&[]).into_iter().filter(declares).count() > 1;
    let uses = |field: &str| !is_shadowed && fields.contains(&field);
    if uses("left") || uses("right") {
        return Type::Tree;
    } else if uses("next") {
        return Type::List;
    }
    let name = name.to_lowercase();
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_numbered = stem != name;
    let uses_tree = mentioned.contains("left") && mentioned.contains("right");
    let is_tree = stem.contains("root") || stem == "tree" || (stem == "t" && is_numbered);
    let is_list = ["head", "heada", "headb"].contains(&stem)
        || (["l", "list"].contains(&stem) && is_numbered);
    if uses_tree && (is_tree || (["p", "q", "node"].contains(&stem) && mentioned.contains("val"))) {
        Type::Tree
    } else if mentioned.contains("next") && is_list {
        Type::List
    } else if mentioned.contains("next") && mentioned.contains("val") && stem == "lists" {
        Type::Array(Box::new(Type::List))
    } else {
        Type::Any
    }
}

/// The fields that a function reads of a variable, until it assigns something else to that name. A step such
/// as `a = a.next` is nothing else.
fn fields_of<'a>(name: &str, function: Node<'a>) -> Vec<&'a str> {
    let tokens = function.field("body").unwrap_or(function).tokens();
    let mut fields = Vec::new();
    for at in
        (0..tokens.len()).filter(|&at| tokens[at] == name && (at == 0 || tokens[at - 1] != "."))
    {
        match tokens[at + 1..] {
            ["=", value, ..] if value != name => break,
            ["." | "?.", _, "(", ..] => {}
            ["." | "?.", field, ..] => fields.push(field),
            _ => {}
        }
    }
    fields
}

/// The result type of a function that the source gives none. One that takes a node may return an
/// empty one, which is written `[]`.
pub fn guess_result(returns_value: bool, parameters: &[Parameter]) -> Type {
    let mut types = parameters.iter().map(|parameter| parameter.kind.element());
    if !returns_value {
        Type::Void
    } else if types.any(|kind| matches!(kind, Type::List | Type::Tree)) {
        Type::AnyOrNode
    } else {
        Type::Any
    }
}
