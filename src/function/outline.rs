//! What a source defines, in the same form for every language.

use std::collections::BTreeSet;
use std::ops::Range;

use super::syntax::Node;
use crate::model::Signature;

/// The class that holds the function on LeetCode, and how the names of its variants begin.
pub const SOLUTION: &str = "Solution";

#[derive(Default)]
pub struct Outline {
    /// The functions outside any class, without `main`.
    pub functions: Vec<Function>,
    pub classes: Vec<Class>,
    /// The names that it defines or imports, as far as its driver must avoid them.
    pub defined: BTreeSet<String>,
    /// The names that occur anywhere in its code.
    pub mentioned: BTreeSet<String>,
    pub clashes: Vec<Clash>,
    pub has_syntax_error: bool,
    /// Whether it uses sets or hashes. Only Python's reader looks for them.
    pub uses_sets: bool,
}

/// A part of a source that would clash with the driver, such as a `main` function.
pub struct Clash {
    pub bytes: Range<usize>,
    /// What is written in its place. It is no longer than that part.
    pub replacement: &'static str,
}

impl Clash {
    pub fn removed(node: Node) -> Self {
        Self::renamed(node, "")
    }

    pub fn renamed(node: Node, replacement: &'static str) -> Self {
        Self { bytes: node.bytes(), replacement }
    }
}

#[derive(Default)]
pub struct Class {
    pub name: String,
    pub constructors: Vec<Signature>,
    pub methods: Vec<Function>,
    /// The names that occur in it.
    pub mentioned: BTreeSet<String>,
}

#[derive(Clone)]
pub struct Function {
    pub signature: Signature,
    pub is_public: bool,
    /// The names in its body that may be other functions of its class, or of the top level.
    pub calls: BTreeSet<String>,
}

impl Outline {
    /// The class of this name, which is added if it is new.
    pub fn class_mut(&mut self, name: &str) -> &mut Class {
        let index = self.classes.iter().position(|class| class.name == name).unwrap_or_else(|| {
            self.classes.push(Class { name: name.into(), ..Class::default() });
            self.classes.len() - 1
        });
        &mut self.classes[index]
    }

    /// `Solution`, and then its variants such as `Solution2`. A `SolutionHelper` that another class
    /// uses is not one, nor is a `SolutionTest` whose methods take nothing.
    pub fn solution_classes(&self) -> impl Iterator<Item = &Class> {
        let is_first = |class: &&Class| class.name == SOLUTION && !class.methods.is_empty();
        let is_variant = |class: &&Class| {
            class.name.strip_prefix(SOLUTION).is_some_and(|suffix| !suffix.is_empty())
                && class.methods.iter().any(|method| !method.signature.parameters.is_empty())
                && (class.name.ends_with(char::is_numeric) || !self.is_used(class))
        };
        self.classes.iter().filter(is_first).chain(self.classes.iter().filter(is_variant))
    }

    /// Whether another class mentions this one.
    pub fn is_used(&self, class: &Class) -> bool {
        let mut others = self.classes.iter().filter(|other| other.name != class.name);
        others.any(|other| other.mentioned.contains(&class.name))
    }
}
