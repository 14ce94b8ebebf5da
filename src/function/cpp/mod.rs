//! C++ functions.

use super::driver::FunctionLanguage;
use super::outline::{Clash, Function, Outline};
use super::syntax::Node;
use super::types::{ASCII, Aliases, TypeNames, signed, unsigned};
use crate::model::{Parameter, Signature, Type};

pub const LANGUAGE: FunctionLanguage = FunctionLanguage {
    id: "cpp",
    grammar: || tree_sitter_cpp::LANGUAGE.into(),
    read,
    copy: include_str!("copy.cpp.jinja"),
    files: &[
        ("ojrun_driver.h", include_str!("driver.h")),
        ("ojrun_nodes.h", include_str!("nodes.h.jinja")),
    ],
    linked: None,
    started: None,
    flags: &["-include", "ojrun_driver.h", "-include", "ojrun_nodes.h"],
};

#[rustfmt::skip]
const TYPES: TypeNames = TypeNames {
    arrays: &[("vector<", ">")],
    wrappers: &[("std::", ""), ("struct", "")],
    names: &[
        (&["void"], Type::Void),
        (&["auto"], Type::Any),
        (&["bool"], Type::Bool),
        (&["char"], ASCII),
        (&["short", "shortint", "int16_t"], signed(16)),
        (&["int", "signed", "signedint", "int32_t"], signed(32)),
        (&["long", "longint", "longlong", "longlongint", "int64_t"], signed(64)),
        (&["unsigned", "unsignedint", "uint32_t"], unsigned(32)),
        (&["unsignedlong", "unsignedlonglong", "unsignedlonglongint", "uint64_t", "size_t"], unsigned(64)),
        (&["float", "double", "longdouble"], Type::Float),
        (&["string", "string_view"], Type::Text),
        (&["ListNode*"], Type::List),
        (&["TreeNode*"], Type::Tree),
    ],
    takes_any: |_| false,
};

const CLASSES: [&str; 2] = ["class_specifier", "struct_specifier"];
/// The nodes whose contents are not at the top level.
const SCOPES: [&str; 6] = [
    "class_specifier",
    "struct_specifier",
    "function_definition",
    "namespace_definition",
    "template_declaration",
    "lambda_expression",
];

fn read(root: Node, outline: &mut Outline) {
    let aliases = aliases(root);
    let mut outside_their_classes = Vec::new();
    for node in root.descendants(&SCOPES) {
        if CLASSES.contains(&node.kind()) && node.field("body").is_some() {
            read_class(node, &aliases, outline);
        } else if node.kind() == "function_definition"
            && let Some(function) = function(node, &aliases, true)
        {
            if function.signature.name == "main" {
                outline.clashes.push(Clash::removed(node));
            } else if function.signature.name.contains("::") {
                outside_their_classes.push(function);
            } else {
                outline.functions.push(Function { calls: node.names(), ..function });
            }
        }
    }
    for definition in outside_their_classes {
        for class in &mut outline.classes {
            for method in &mut class.methods {
                if definition.signature.name == format!("{}::{}", class.name, method.signature.name)
                {
                    method.calls.extend(definition.calls.iter().cloned());
                }
            }
        }
    }
}

fn read_class(node: Node, aliases: &Aliases, outline: &mut Outline) {
    let name = node.text_of("name");
    outline.defined.insert(name.into());
    let class = outline.class_mut(name);
    class.mentioned = node.names();
    let mut is_public = node.kind() == "struct_specifier";
    for member in node.items_of("body") {
        if member.kind() == "access_specifier" {
            is_public = member.text() == "public";
        } else if let Some(method) = function(member, aliases, is_public) {
            if method.signature.name != name {
                class.methods.push(method);
            } else if is_public {
                class.constructors.push(method.signature);
            }
        }
    }
}

/// The function that a node defines or declares. Operators and destructors are left out.
fn function(node: Node, aliases: &Aliases, is_public: bool) -> Option<Function> {
    let (mut returns, declarator) = declared_type(node, aliases);
    let declarator = declarator.filter(|inner| inner.kind() == "function_declarator")?;
    let name = declarator.field("declarator").filter(|name| name.kind().ends_with("identifier"))?;
    if let Some(trailing) = declarator.child("trailing_return_type") {
        returns = declared_type(trailing.child("type_descriptor")?, aliases).0;
    }
    let mut parameters = Vec::new();
    // A parameter with a default value is left to have it.
    for parameter in declarator.items_of("parameters") {
        if parameter.kind() == "parameter_declaration" && parameter.text() != "void" {
            let (written, name) = declared_type(parameter, aliases);
            let kind = match TYPES.read(&written) {
                Type::Any => Type::Unsupported(written.clone()),
                kind => kind,
            };
            let name = name.map_or("_", Node::text).into();
            let written = written.replace("string_view", "string");
            parameters.push(Parameter { name, kind, written, ..Parameter::default() });
        }
    }
    let signature = Signature {
        name: name.text().into(),
        parameters,
        returns: TYPES.read(&returns),
        ..Signature::default()
    };
    let calls =
        node.field("body").map(|body| body.calls(&["this", "Solution"])).unwrap_or_default();
    Some(Function { signature, is_public, calls })
}

/// The type in a declaration, without `const` and `&`, and the declarator that is left.
fn declared_type<'a>(node: Node<'a>, aliases: &Aliases) -> (String, Option<Node<'a>>) {
    let mut written = node.field("type").map(|kind| aliases.expand(kind)).unwrap_or_default();
    let mut declarator = node.field("declarator");
    while let Some(outer) = declarator {
        match outer.kind().trim_start_matches("abstract_") {
            "pointer_declarator" => written += "*",
            "array_declarator" => written += "[]",
            "reference_declarator" => {}
            _ => break,
        }
        declarator = outer.field("declarator").or_else(|| outer.children().into_iter().nth(1));
    }
    (written, declarator)
}

/// The names that `using`, `typedef` and `#define` give to types.
fn aliases(root: Node) -> Aliases {
    let mut aliases = Aliases::default();
    for node in root.descendants(&["function_definition"]) {
        let (name, meaning) = match node.kind() {
            "alias_declaration" => ("name", "type"),
            "type_definition" => ("declarator", "type"),
            "preproc_def" => ("name", "value"),
            _ => continue,
        };
        if let Some(meaning) = node.field(meaning) {
            aliases.insert(node.text_of(name), meaning);
        }
    }
    aliases
}
