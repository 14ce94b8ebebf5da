//! Java functions.

use super::driver::FunctionLanguage;
use super::outline::{Clash, Function, Outline};
use super::syntax::Node;
use super::types::{TypeNames, signed};
use crate::model::{Parameter, Signature, Type};

pub const LANGUAGE: FunctionLanguage = FunctionLanguage {
    id: "java",
    grammar: || tree_sitter_java::LANGUAGE.into(),
    read,
    copy: include_str!("copy.java.jinja"),
    // `javac` reads one of these only if the source has no class of that name.
    files: &[
        ("OjrunDriver.java", include_str!("OjrunDriver.java")),
        ("ListNode.java", include_str!("ListNode.java")),
        ("TreeNode.java", include_str!("TreeNode.java")),
        ("Pair.java", include_str!("Pair.java")),
    ],
    linked: None,
    started: None,
    flags: &[],
};

const TYPES: TypeNames = TypeNames {
    arrays: &[("", "[]"), ("List<", ">"), ("ArrayList<", ">"), ("Collection<", ">")],
    wrappers: &[("java.util.", "")],
    names: &[
        (&["void"], Type::Void),
        (&["boolean", "Boolean"], Type::Bool),
        (&["char", "Character"], Type::Char(0xffff)),
        (&["int", "Integer"], signed(32)),
        (&["long", "Long"], signed(64)),
        (&["float", "Float", "double", "Double"], Type::Float),
        (&["String"], Type::Text),
        (&["ListNode"], Type::List),
        (&["TreeNode"], Type::Tree),
    ],
    takes_any: |_| false,
};

fn read(root: Node, outline: &mut Outline) {
    for node in root.children() {
        let is_provided =
            node.kind() == "import_declaration" && node.text().contains("javafx.util");
        if node.kind() == "package_declaration" || is_provided {
            outline.clashes.push(Clash::removed(node));
        }
        // A public class would have to be in a file of its own name.
        outline.clashes.extend(modifier(node, "public").map(Clash::removed));
        if node.kind() == "class_declaration" {
            read_class(node, outline);
        }
    }
}

fn read_class(node: Node, outline: &mut Outline) {
    let name = node.text_of("name");
    outline.class_mut(name).mentioned = node.names();
    for member in node.items_of("body") {
        if member.kind() == "constructor_declaration" {
            outline.class_mut(name).constructors.push(signature(member));
        } else if member.kind() == "method_declaration" && member.text_of("name") == "main" {
            outline.clashes.push(Clash::removed(member));
        } else if member.kind() == "method_declaration" {
            let calls = member.field("body").map(|body| body.calls(&["this", name]));
            outline.class_mut(name).methods.push(Function {
                signature: signature(member),
                is_public: modifier(member, "private").is_none(),
                calls: calls.unwrap_or_default(),
            });
        }
    }
}

fn signature(node: Node) -> Signature {
    let mut parameters = Vec::new();
    for parameter in node.items_of("parameters") {
        let written = match parameter.field("type") {
            Some(kind) => format!("{}{}", kind.text(), parameter.text_of("dimensions")),
            None => parameter.text().into(),
        };
        let name = parameter.text_of("name").into();
        parameters.push(Parameter {
            name,
            kind: TYPES.read(&written),
            written,
            ..Parameter::default()
        });
    }
    Signature {
        name: node.text_of("name").into(),
        parameters,
        returns: TYPES.read(node.text_of("type")),
        ..Signature::default()
    }
}

fn modifier<'a>(node: Node<'a>, keyword: &str) -> Option<Node<'a>> {
    node.child("modifiers")?.child(keyword)
}
