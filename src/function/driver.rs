//! Reads a source, and makes the files that turn it into a program.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result};
use minijinja::value::Serde;
use minijinja::{Environment, context};

use super::markers::marked_lines;
use super::outline::{Clash, Outline};
use super::syntax::Node;
use crate::model::{Call, CallTarget, Signature, Type};

/// How functions in one language are read and called.
pub struct FunctionLanguage {
    pub id: &'static str,
    pub(super) grammar: fn() -> tree_sitter::Language,
    /// Fills an outline from the root of a syntax tree.
    pub(super) read: fn(Node, &mut Outline),
    /// The template of the source's copy. It keeps each line of the source on its own number.
    pub(super) copy: &'static str,
    /// The name and the template of each file that is put beside that copy.
    pub(super) files: &'static [(&'static str, &'static str)],
    /// The one of those files that is compiled along with the copy.
    pub linked: Option<&'static str>,
    /// The one that is started in place of the copy.
    pub started: Option<&'static str>,
    pub flags: &'static [&'static str],
}

/// A source, as its driver needs it.
pub struct SourceTexts {
    pub path: PathBuf,
    pub own: String,
    /// The files that it includes or imports.
    pub imported: Vec<String>,
}

/// The texts that make a program of a source.
pub struct DriverFiles {
    /// The text of the source's copy.
    pub copy: String,
    /// The name and the text of each file beside it.
    pub others: Vec<(&'static str, String)>,
}

impl FunctionLanguage {
    pub fn outline(&self, text: &str) -> Outline {
        let text = submitted_part(text);
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&(self.grammar)()).expect("a test reads each language");
        let tree = parser.parse(&text, None).expect("the parser has a language and no timeout");
        let root = Node::root(&tree, &text);
        let has_syntax_error = tree.root_node().has_error();
        let mut outline =
            Outline { mentioned: root.names(), has_syntax_error, ..Outline::default() };
        (self.read)(root, &mut outline);
        outline
    }

    /// Fills in the templates for a source. `version` is what the toolchain says of itself.
    pub fn driver(&self, texts: &SourceTexts, call: &Call, version: &str) -> Result<DriverFiles> {
        let mut outline = self.outline(&texts.own);
        let mut source = submitted_part(&texts.own);
        for Clash { bytes, replacement } in &outline.clashes {
            blank_out(&mut source, bytes.clone());
            source.replace_range(bytes.start..bytes.start + replacement.len(), replacement);
        }
        // What is included outside the markers is not part of the copy.
        if marked_lines(&texts.own).is_none() {
            for text in &texts.imported {
                outline.defined.extend(self.outline(text).defined);
            }
        }
        let (function, constructor, methods) = match &call.target {
            CallTarget::Function(function) => (Some(function), None, &[][..]),
            CallTarget::Design { constructor, methods } => (None, Some(constructor), &methods[..]),
            CallTarget::Refused { .. } => (None, None, &[][..]),
        };
        let is_callable = |method: &&Signature| method.unsupported_type().is_none();
        let methods = Vec::from_iter(methods.iter().filter(is_callable));
        let signatures = || function.into_iter().chain(constructor).chain(methods.iter().copied());
        let uses = |node| {
            signatures().any(|signature| signature.element_types().any(|kind| *kind == node))
        };
        let description = serde_json::json!({
            "file": texts.path.file_name().unwrap_or_default().to_string_lossy(),
            "class": call.class,
            "function": function,
            "changed": function.and_then(changed_argument),
            "constructor": constructor,
            "methods": methods,
        });
        let missing: BTreeSet<&String> = outline.mentioned.difference(&outline.defined).collect();
        let values = context! {
            source,
            version,
            original => texts.path.to_string_lossy(),
            missing => Serde(missing),
            call => Serde(&description),
            json => description.to_string(),
            defined => Serde(&outline.defined),
            uses_list => uses(Type::List),
            uses_tree => uses(Type::Tree),
        };
        let environment = Environment::new();
        let render = |template| {
            environment.render_str(template, values.clone()).context("cannot make a driver")
        };
        let mut files = DriverFiles { copy: render(self.copy)?, others: Vec::new() };
        for (name, template) in self.files {
            files.others.push((name, render(template)?));
        }
        Ok(files)
    }
}

/// The position of the argument that is the result of a function that returns nothing: the first one
/// that it can change.
pub fn changed_argument(function: &Signature) -> Option<usize> {
    let kinds = || function.parameters.iter().map(|parameter| &parameter.kind);
    let position = kinds()
        .position(|kind| matches!(kind, Type::Any | Type::Array(_) | Type::List | Type::Tree))
        .or_else(|| kinds().position(|kind| *kind == Type::Text));
    position.filter(|_| function.returns == Type::Void)
}

/// A source with everything outside its markers blanked out, if it has markers.
fn submitted_part(text: &str) -> String {
    let mut part = text.to_owned();
    if let Some(lines) = marked_lines(text) {
        part.truncate(lines.end + 1);
        blank_out(&mut part, 0..lines.start);
    }
    part
}

/// Replaces these bytes by spaces, so that all others keep their lines and columns.
fn blank_out(text: &mut String, bytes: Range<usize>) {
    let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
    let spaces = String::from_iter(text[bytes.clone()].bytes().map(blank));
    text.replace_range(bytes, &spaces);
}
