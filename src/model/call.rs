//! How a source without an entry point is called as a function.

use std::fmt::{self, Display, Formatter};
use std::ops::RangeInclusive;

use serde::Serialize;

/// What a driver calls in a source.
#[derive(Clone, Debug, Serialize)]
pub struct Call {
    /// The class that has the function, or whose methods the cases call.
    pub class: Option<String>,
    pub target: CallTarget,
    /// Whether the source uses sets or hashes, whose order may differ in each process.
    pub uses_sets: bool,
    /// The names of the other functions that are no helpers, and so may be the one that is meant.
    #[serde(skip)]
    pub passed_over: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CallTarget {
    /// One function, whose arguments are a case's input.
    Function(Signature),
    /// A design class, for which a case's input is a list of calls.
    Design { constructor: Signature, methods: Vec<Signature> },
    /// Nothing can be called. If the source may not even compile, the compiler is asked first.
    Refused { reason: String, has_syntax_error: bool },
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
    /// Whether it takes any number of further arguments.
    pub is_variadic: bool,
    /// Whether it is called without an object.
    pub is_static: bool,
    pub returns: Type,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Parameter {
    /// Whether the source states no type, so that `kind` is a guess.
    #[serde(skip)]
    pub is_guess: bool,
    pub name: String,
    pub kind: Type,
    /// Its type as the language writes it, for a driver that has to declare a variable.
    pub written: String,
    /// What precedes that variable in the call, such as `&mut`.
    pub passed_by: &'static str,
    pub is_optional: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Type {
    /// Any JSON value, in a language that does not check types.
    #[default]
    Any,
    /// The same, where a missing value stands for an empty list or tree.
    #[serde(rename = "any or node")]
    AnyOrNode,
    Void,
    Bool,
    Integer {
        bits: u32,
        is_signed: bool,
    },
    Float,
    /// A character, up to this code point.
    Char(u32),
    Text,
    Array(Box<Type>),
    /// `ListNode`, written as an array.
    List,
    /// `TreeNode`, written as an array in level order.
    Tree,
    /// A type that no driver can read or write, as the source writes it.
    Unsupported(String),
}

impl Signature {
    /// How many arguments it takes.
    pub fn arity(&self) -> RangeInclusive<usize> {
        let least = self.parameters.iter().filter(|parameter| !parameter.is_optional).count();
        least..=if self.is_variadic { usize::MAX } else { self.parameters.len() }
    }

    /// The types of its parameters and its result, without the arrays around them.
    pub fn element_types(&self) -> impl Iterator<Item = &Type> {
        let types = self.parameters.iter().map(|parameter| &parameter.kind);
        types.chain([&self.returns]).map(Type::element)
    }

    /// The first of its types that is not supported.
    pub fn unsupported_type(&self) -> Option<&str> {
        self.element_types().find_map(|kind| match kind {
            Type::Unsupported(written) => Some(written.as_str()),
            _ => None,
        })
    }
}

impl Type {
    /// The type without any arrays around it.
    pub fn element(&self) -> &Self {
        match self {
            Self::Array(inner) => inner.element(),
            _ => self,
        }
    }
}

/// As in `twoSum(nums, target)`.
impl Display for Signature {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let names = Vec::from_iter(self.parameters.iter().map(|parameter| parameter.name.as_str()));
        write!(f, "{}({})", self.name, names.join(", "))
    }
}

/// As `ojrun list` shows it.
impl Display for Call {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match (&self.target, &self.class) {
            (CallTarget::Function(function), Some(class)) => write!(f, "{class}.{function}"),
            (CallTarget::Function(function), None) => function.fmt(f),
            (CallTarget::Design { .. }, class) => {
                write!(f, "class {}", class.as_deref().unwrap_or_default())
            }
            (CallTarget::Refused { reason, .. }, _) => f.write_str(reason),
        }
    }
}
