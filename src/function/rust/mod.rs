//! Rust functions.

use super::driver::FunctionLanguage;
use super::outline::{Clash, Function, Outline};
use super::syntax::Node;
use super::types::{Aliases, TypeNames, signed, unsigned};
use crate::model::{Parameter, Signature, Type};

pub const LANGUAGE: FunctionLanguage = FunctionLanguage {
    id: "rust",
    grammar: || tree_sitter_rust::LANGUAGE.into(),
    read,
    copy: include_str!("copy.rs.jinja"),
    files: &[("ojrun_driver.rs", include_str!("driver.rs.jinja"))],
    linked: None,
    started: None,
    flags: &["--allow", "warnings"],
};

const TYPES: TypeNames = TypeNames {
    arrays: &[("Vec<", ">")],
    wrappers: &[],
    names: &[
        (&["", "()"], Type::Void),
        (&["bool"], Type::Bool),
        (&["char"], Type::Char(char::MAX as u32)),
        (&["i32"], signed(32)),
        (&["i64", "isize"], signed(64)),
        (&["u8"], unsigned(8)),
        (&["u32"], unsigned(32)),
        (&["u64", "usize"], unsigned(64)),
        (&["f32", "f64"], Type::Float),
        (&["String"], Type::Text),
        (&["Option<Box<ListNode>>"], Type::List),
        (&["Option<Rc<RefCell<TreeNode>>>"], Type::Tree),
    ],
    takes_any: |_| false,
};

fn read(root: Node, outline: &mut Outline) {
    let mut aliases = Aliases::default();
    for node in root.descendants(&["function_item", "impl_item"]) {
        if let ("type_item", Some(meaning)) = (node.kind(), node.field("type")) {
            aliases.insert(node.text_of("name"), meaning);
        }
    }
    for node in root.children() {
        match (node.kind(), node.field("name")) {
            ("function_item", Some(name)) if name.text() == "main" => {
                // Any name will do that is no longer than `main`.
                outline.clashes.push(Clash::renamed(name, "_one"));
            }
            ("function_item", _) => {
                outline
                    .functions
                    .push(Function { calls: node.names(), ..function(node, &aliases) });
            }
            ("impl_item", _) if node.field("trait").is_none() => read_impl(node, &aliases, outline),
            _ => {}
        }
    }
}

fn read_impl(node: Node, aliases: &Aliases, outline: &mut Outline) {
    let class = outline.class_mut(node.text_of("type"));
    class.mentioned.extend(node.names());
    for member in
        node.items_of("body").into_iter().filter(|member| member.kind() == "function_item")
    {
        let method = function(member, aliases);
        if method.signature.name == "new" {
            class.constructors.push(method.signature);
        } else {
            class.methods.push(method);
        }
    }
}

fn function(node: Node, aliases: &Aliases) -> Function {
    let mut signature =
        Signature { name: node.text_of("name").into(), is_static: true, ..Signature::default() };
    let mut borrows_self = false;
    for parameter in node.items_of("parameters") {
        if let (Some(pattern), Some(kind)) = (parameter.field("pattern"), parameter.field("type")) {
            let (written, passed_by) = owned_type(kind, aliases);
            let (name, kind) = (pattern.text().into(), TYPES.read(&written));
            signature.parameters.push(Parameter {
                is_guess: false,
                name,
                kind,
                written,
                passed_by,
                is_optional: false,
            });
        } else if parameter.kind() == "self_parameter" {
            signature.is_static = false;
            borrows_self = parameter.text().starts_with('&');
        }
    }
    let returns = node.field("return_type").map(|kind| owned_type(kind, aliases).0);
    signature.returns = TYPES.read(&returns.unwrap_or_default());
    // The sites write the methods of a design class without `pub`.
    let is_public =
        borrows_self || (signature.is_static && node.child("visibility_modifier").is_some());
    let calls = node.field("body").map(|body| body.calls(&["Self", "Solution", "self"]));
    Function { signature, is_public, calls: calls.unwrap_or_default() }
}

/// The type of a variable that can be passed as this type, and how it is then borrowed.
fn owned_type(kind: Node, aliases: &Aliases) -> (String, &'static str) {
    let Some(target) = kind.field("type").filter(|_| kind.kind() == "reference_type") else {
        return (aliases.expand(kind), "");
    };
    let written = match target.field("element") {
        Some(element) if target.field("length").is_none() => {
            format!("Vec<{}>", aliases.expand(element))
        }
        _ if target.text() == "str" => "String".into(),
        _ => aliases.expand(target),
    };
    (written, if kind.child("mutable_specifier").is_some() { "&mut " } else { "&" })
}
