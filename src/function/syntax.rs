//! A parsed source, with the few ways of looking at it that the readers share.

use std::collections::BTreeSet;
use std::ops::Range;

/// A node of the syntax tree, which knows its text.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    node: tree_sitter::Node<'a>,
    source: &'a str,
}

impl<'a> Node<'a> {
    pub fn root(tree: &'a tree_sitter::Tree, source: &'a str) -> Self {
        Self { node: tree.root_node(), source }
    }

    fn with(self, node: tree_sitter::Node<'a>) -> Self {
        Self { node, source: self.source }
    }

    pub fn kind(self) -> &'a str {
        self.node.kind()
    }

    pub fn bytes(self) -> Range<usize> {
        self.node.byte_range()
    }

    pub fn text(self) -> &'a str {
        self.source.get(self.bytes()).unwrap_or_default()
    }

    pub fn parent(self) -> Option<Self> {
        self.node.parent().map(|node| self.with(node))
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.node.child_by_field_name(name).map(|node| self.with(node))
    }

    /// The text of a field, which is empty if there is none.
    pub fn text_of(self, field: &str) -> &'a str {
        self.field(field).map_or("", Self::text)
    }

    /// Its children, with keywords and punctuation but without comments.
    pub fn children(self) -> Vec<Self> {
        let mut children = self.children_and_comments();
        children.retain(|child| !child.is_comment());
        children
    }

    pub fn children_and_comments(self) -> Vec<Self> {
        self.node.children(&mut self.node.walk()).map(|node| self.with(node)).collect()
    }

    /// The children of a field that are more than keywords and punctuation.
    pub fn items_of(self, field: &str) -> Vec<Self> {
        let mut items = self.field(field).map(Self::children).unwrap_or_default();
        items.retain(|item| item.node.is_named());
        items
    }

    /// Its first child of this kind.
    pub fn child(self, kind: &str) -> Option<Self> {
        self.children().into_iter().find(|child| child.kind() == kind)
    }

    pub fn is_comment(self) -> bool {
        self.kind().ends_with("comment")
    }

    /// Itself and all below it in the order of the text, without what is in a node of a `closed` kind.
    pub fn descendants(self, closed: &[&str]) -> Vec<Self> {
        let mut found = Vec::new();
        let mut pending = vec![self];
        while let Some(node) = pending.pop() {
            found.push(node);
            if !closed.contains(&node.kind()) {
                pending.extend(node.children().into_iter().rev());
            }
        }
        found
    }

    /// Its words and punctuation.
    pub fn tokens(self) -> Vec<&'a str> {
        let nodes = self.descendants(&[]).into_iter();
        nodes.filter(|node| node.node.child_count() == 0).map(Self::text).collect()
    }

    /// The identifiers in it.
    pub fn names(self) -> BTreeSet<String> {
        let mut nodes = self.descendants(&[]);
        nodes.retain(|node| node.kind().ends_with("identifier") && node.node.child_count() == 0);
        nodes.into_iter().map(|node| node.text().into()).collect()
    }

    /// The names that it calls by themselves or on one of these `owners`, such as `self`.
    pub fn calls(self, owners: &[&str]) -> BTreeSet<String> {
        let tokens = self.tokens();
        let mut calls = BTreeSet::new();
        for (index, token) in tokens.iter().enumerate() {
            let before = |distance| index.checked_sub(distance).map_or("", |at| tokens[at]);
            let is_call = if [".", "->", "::"].contains(&before(1)) {
                owners.contains(&before(2))
            } else {
                tokens.get(index + 1) == Some(&"(")
            };
            if is_call {
                calls.insert((*token).into());
            }
        }
        calls
    }
}
