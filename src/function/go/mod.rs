//! Go functions.

use super::driver::FunctionLanguage;
use super::outline::{Clash, Function, Outline};
use super::syntax::Node;
use super::types::{ASCII, TypeNames, signed, unsigned};
use crate::model::{Parameter, Signature, Type};

pub const LANGUAGE: FunctionLanguage = FunctionLanguage {
    id: "go",
    grammar: || tree_sitter_go::LANGUAGE.into(),
    read,
    copy: include_str!("copy.go.jinja"),
    files: &[("ojrun_driver.go", include_str!("driver.go"))],
    linked: Some("ojrun_driver.go"),
    started: None,
    flags: &[],
};

const TYPES: TypeNames = TypeNames {
    arrays: &[("[]", "")],
    wrappers: &[],
    names: &[
        (&[""], Type::Void),
        (&["bool"], Type::Bool),
        (&["byte"], ASCII),
        (&["int32"], signed(32)),
        (&["int", "int64"], signed(64)),
        (&["uint32"], unsigned(32)),
        (&["uint", "uint64"], unsigned(64)),
        (&["float32", "float64"], Type::Float),
        (&["string"], Type::Text),
        (&["*ListNode"], Type::List),
        (&["*TreeNode"], Type::Tree),
    ],
    takes_any: |_| false,
};

fn read(root: Node, outline: &mut Outline) {
    for node in root.descendants(&["function_declaration", "method_declaration", "func_literal"]) {
        let name = node.text_of("name");
        match node.kind() {
            "package_clause" => outline.clashes.push(Clash::removed(node)),
            "import_spec" => {
                let last = node.text_of("path").trim_matches('"').rsplit('/').next();
                outline
                    .defined
                    .insert(if name.is_empty() { last.unwrap_or(name) } else { name }.into());
            }
            "type_spec" | "type_alias" | "var_spec" | "const_spec" => {
                let names =
                    node.children().into_iter().filter(|child| child.kind() == "identifier");
                outline.defined.extend(names.map(Node::text).chain([name]).map(String::from));
            }
            // Without `main`, some of the imports might be unused, which is an error.
            "function_declaration" if name == "main" => {
                outline.clashes.extend(node.field("name").map(|name| Clash::renamed(name, "_")));
            }
            "function_declaration" => read_function(node, outline),
            "method_declaration" => read_method(node, outline),
            _ => {}
        }
    }
}

fn read_function(node: Node, outline: &mut Outline) {
    let signature = signature(node);
    outline.defined.insert(signature.name.clone());
    if signature.name.starts_with("Constructor") {
        let class = outline.class_mut(result(node).trim_start_matches('*'));
        class.constructors.push(signature);
        class.mentioned.extend(node.names());
    } else {
        outline.functions.push(Function { signature, is_public: true, calls: node.names() });
    }
}

fn read_method(node: Node, outline: &mut Outline) {
    let Some(&receiver) = node.items_of("receiver").first() else { return };
    let class = outline.class_mut(receiver.text_of("type").trim_start_matches('*'));
    let calls = node.field("body").map(|body| body.calls(&[receiver.text_of("name")]));
    class.methods.push(Function {
        signature: signature(node),
        is_public: true,
        calls: calls.unwrap_or_default(),
    });
    class.mentioned.extend(node.names());
}

fn signature(node: Node) -> Signature {
    let mut parameters = Vec::new();
    for group in node.items_of("parameters") {
        let written = if group.kind() == "parameter_declaration" {
            group.text_of("type")
        } else {
            group.text()
        };
        let mut names = Vec::from_iter(
            group
                .children()
                .into_iter()
                .filter(|child| child.kind() == "identifier")
                .map(Node::text),
        );
        if names.is_empty() {
            names.push("_");
        }
        for name in names {
            parameters.push(Parameter {
                name: name.into(),
                kind: TYPES.read(written),
                ..Parameter::default()
            });
        }
    }
    let returns = TYPES.read(result(node));
    Signature { name: node.text_of("name").into(), parameters, returns, ..Signature::default() }
}

/// The type of a function's result, which may have a name.
fn result(node: Node<'_>) -> &str {
    match node.items_of("result")[..] {
        [only] if only.kind() == "parameter_declaration" => only.text_of("type"),
        _ => node.text_of("result"),
    }
}
