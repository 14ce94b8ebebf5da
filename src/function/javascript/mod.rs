//! JavaScript functions. Their types come from JSDoc comments, or from a guess.

use std::collections::BTreeSet;

use super::driver::FunctionLanguage;
use super::outline::{Clash, Function, Outline};
use super::syntax::Node;
use super::types::{TypeNames, guess, guess_result, names_only, signed};
use crate::model::{Parameter, Signature, Type};

pub const LANGUAGE: FunctionLanguage = FunctionLanguage {
    id: "javascript",
    grammar: || tree_sitter_javascript::LANGUAGE.into(),
    read,
    copy: "{{ source }}",
    files: &[
        ("ojrun_driver.cjs", include_str!("driver.cjs")),
        ("ojrun_call.json", "{{ json }}"),
        ("ojrun_original.txt", "{{ original }}"),
    ],
    linked: None,
    started: Some("ojrun_driver.cjs"),
    flags: &[],
};

const TYPES: TypeNames = TypeNames {
    arrays: &[("", "[]"), ("Array<", ">")],
    wrappers: &[("", "|null"), ("(", ")")],
    names: &[
        (&["void", "undefined"], Type::Void),
        (&["bigint", "BigInt"], signed(64)),
        (&["ListNode"], Type::List),
        (&["TreeNode"], Type::Tree),
    ],
    takes_any: |text| {
        names_only(text, &["Array", "Boolean", "Integer", "List", "Number", "Object", "String"])
    },
};

const FUNCTIONS: [&str; 4] =
    ["function_declaration", "function_expression", "arrow_function", "method_definition"];

fn read(root: Node, outline: &mut Outline) {
    for (comment, mut statement) in with_comments(root) {
        if statement.kind() == "export_statement" {
            // The driver runs the source as a script.
            let declaration = statement.field("declaration");
            let end = declaration.map_or(statement.bytes().end, |inner| inner.bytes().start);
            outline.clashes.push(Clash { bytes: statement.bytes().start..end, replacement: "" });
            statement = declaration.unwrap_or(statement);
        }
        if statement.kind() == "class_declaration" {
            read_class(statement, outline);
        }
        for node in [statement].into_iter().chain(statement.children()) {
            let (name, value) = match node.kind() {
                "function_declaration" => (node.text_of("name"), Some(node)),
                "variable_declarator" => (node.text_of("name"), node.field("value")),
                "assignment_expression" => (node.text_of("left"), node.field("right")),
                _ => continue,
            };
            if let Some(value) = value.filter(|value| FUNCTIONS.contains(&value.kind())) {
                add_function(name, value, comment, outline);
            }
        }
    }
    // A function that has methods or sets fields is a constructor.
    for class in &mut outline.classes {
        let is_constructor = |function: &mut Function| function.signature.name == class.name;
        for constructor in outline.functions.extract_if(.., is_constructor) {
            class.mentioned.extend(constructor.calls);
            class.constructors = vec![constructor.signature];
        }
    }
}

/// The children of a node, each with the comment before it.
fn with_comments(node: Node<'_>) -> Vec<(&str, Node<'_>)> {
    let mut found = Vec::new();
    let mut comment = "";
    for child in node.children_and_comments() {
        if !child.is_comment() {
            found.push((std::mem::take(&mut comment), child));
        } else if child.text().contains('@') {
            comment = child.text();
        }
    }
    found
}

fn read_class(node: Node, outline: &mut Outline) {
    let name = node.text_of("name");
    outline.class_mut(name).mentioned = node.names();
    for (comment, member) in node.field("body").map(with_comments).unwrap_or_default() {
        if member.kind() == "method_definition" && member.child("get").is_none() {
            let mut method = function(member.text_of("name"), member, comment, &outline.mentioned);
            method.signature.is_static = member.child("static").is_some();
            if method.signature.name == "constructor" {
                outline.class_mut(name).constructors.push(method.signature);
            } else {
                outline.class_mut(name).methods.push(method);
            }
        }
    }
}

/// Adds a function that is called `name`, or a method that is called `Class.prototype.name`.
fn add_function(name: &str, node: Node, comment: &str, outline: &mut Outline) {
    if let Some((class, name)) = name.split_once(".prototype.") {
        let method = function(name, node, comment, &outline.mentioned);
        outline.class_mut(class).methods.push(method);
        outline.class_mut(class).mentioned.extend(node.names());
    } else if !name.contains('.') {
        let function = function(name, node, comment, &outline.mentioned);
        if name.starts_with(char::is_uppercase) && node.tokens().contains(&"this") {
            outline.class_mut(name);
        }
        outline.functions.retain(|other| other.signature.name != name);
        outline.functions.push(Function { calls: node.names(), ..function });
    }
}

fn function(name: &str, node: Node, comment: &str, mentioned: &BTreeSet<String>) -> Function {
    let mut signature = Signature { name: name.into(), ..Signature::default() };
    // Tags are matched by position, since people rename parameters and keep the comment.
    let mut documented = tagged_types(comment, "@param");
    for parameter in node.items_of("parameters").into_iter().chain(node.field("parameter")) {
        if parameter.kind() == "rest_pattern" {
            signature.is_variadic = true;
            break;
        }
        let name = parameter.field("left").unwrap_or(parameter).text();
        let written = documented.next().flatten();
        signature.parameters.push(Parameter {
            is_guess: written.is_none(),
            name: name.into(),
            kind: written.unwrap_or_else(|| guess(name, node, mentioned)),
            is_optional: parameter.kind() == "assignment_pattern",
            ..Parameter::default()
        });
    }
    let body = node.field("body").unwrap_or(node);
    let gives_value = |inner: &Node| {
        inner.kind() == "return_statement" && !matches!(inner.tokens()[..], [_] | [_, ";"])
    };
    let returns_value =
        body.kind() != "statement_block" || body.descendants(&FUNCTIONS).iter().any(gives_value);
    let returns = tagged_types(comment, "@return").next().flatten();
    signature.returns =
        returns.unwrap_or_else(|| guess_result(returns_value, &signature.parameters));
    Function { signature, is_public: !name.starts_with(['_', '#']), calls: body.calls(&["this"]) }
}

/// The type in braces after each of these tags in a comment, where it has one.
fn tagged_types(comment: &str, tag: &str) -> impl Iterator<Item = Option<Type>> {
    comment.split(tag).skip(1).map(|rest| {
        let (written, _) = rest.lines().next()?.split_once('{')?.1.split_once('}')?;
        Some(TYPES.read(written))
    })
}
