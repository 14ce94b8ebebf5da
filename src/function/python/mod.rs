//! Python functions. Their types come from annotations, from a docstring, or from a guess.

use std::collections::BTreeSet;

use super::driver::FunctionLanguage;
use super::outline::{Function, Outline};
use super::syntax::Node;
use super::types::{TypeNames, guess, guess_result, names_only};
use crate::model::{Parameter, Signature, Type};

pub const LANGUAGE: FunctionLanguage = FunctionLanguage {
    id: "python",
    grammar: || tree_sitter_python::LANGUAGE.into(),
    read,
    copy: "{{ source }}",
    files: &[("ojrun_driver.py", include_str!("driver.py")), ("ojrun_call.json", "{{ json }}")],
    linked: None,
    started: Some("ojrun_driver.py"),
    flags: &[],
};

#[rustfmt::skip]
const TYPING_NAMES: [&str; 16] = [
    "Any", "Collection", "Counter", "Deque", "Dict", "Generator", "Iterable", "Iterator", "List",
    "Mapping", "None", "Optional", "Sequence", "Set", "Tuple", "Union",
];

const TYPES: TypeNames = TypeNames {
    arrays: &[("List[", "]"), ("list[", "]")],
    wrappers: &[
        ("Optional[", "]"),
        ("", "|None"),
        ("None|", ""),
        ("'", "'"),
        ("\"", "\""),
        ("typing.", ""),
    ],
    names: &[
        (&["None", "void"], Type::Void),
        (&["ListNode"], Type::List),
        (&["TreeNode"], Type::Tree),
    ],
    takes_any: |text| names_only(text, &TYPING_NAMES),
};

const SCOPES: [&str; 3] = ["function_definition", "class_definition", "lambda"];

/// Whether a node is a set, or combines a dictionary's items into one.
fn makes_set(node: Node) -> bool {
    match node.kind() {
        "set" | "set_comprehension" => true,
        "binary_operator" => node.children().iter().any(|part| part.text().ends_with(".items()")),
        _ => false,
    }
}

fn read(root: Node, outline: &mut Outline) {
    outline.uses_sets = root.descendants(&[]).into_iter().any(makes_set)
        || ["set", "frozenset", "hash", "keys"]
            .iter()
            .any(|name| outline.mentioned.contains(*name));
    for node in definitions(root) {
        let name = node.text_of("name");
        // A later definition replaces an earlier one.
        if node.kind() == "function_definition" {
            let function = function(node, false, &outline.mentioned);
            outline.functions.retain(|other| other.signature.name != name);
            outline.functions.push(Function { calls: node.names(), ..function });
            continue;
        }
        let mut methods: Vec<Function> = Vec::new();
        for member in node.field("body").map(definitions).unwrap_or_default() {
            if member.kind() == "function_definition" {
                methods.retain(|other| other.signature.name != member.text_of("name"));
                methods.push(function(member, true, &outline.mentioned));
            }
        }
        let class = outline.class_mut(name);
        let constructors = methods.extract_if(.., |method| method.signature.name == "__init__");
        class.constructors = constructors.map(|constructor| constructor.signature).collect();
        methods.retain(|method| !method.signature.name.ends_with("__"));
        class.methods = methods;
        class.mentioned = node.names();
    }
}

/// The functions and classes directly in a module or a class.
fn definitions(block: Node) -> Vec<Node> {
    let nodes = block.children().into_iter().map(|node| node.field("definition").unwrap_or(node));
    nodes.filter(|node| node.kind().ends_with("_definition")).collect()
}

fn function(node: Node, is_method: bool, mentioned: &BTreeSet<String>) -> Function {
    let body = node.field("body").unwrap_or(node);
    let docstring = node.items_of("body").first().and_then(|first| first.child("string"));
    let documented = |label: &str| {
        let mut lines = docstring?.text().lines();
        lines.find_map(|line| line.trim().strip_prefix(label)?.split_whitespace().next())
    };
    let mut signature = Signature { name: node.text_of("name").into(), ..Signature::default() };
    for parameter in node.items_of("parameters") {
        let tokens = parameter.tokens();
        match tokens[..] {
            ["*", _, ..] => signature.is_variadic = true,
            ["*" | "**", ..] => break,
            ["/"] | [] => {}
            [name, ..] => {
                let written = parameter.field("type").map(Node::text);
                let written = written.or_else(|| documented(&format!(":type {name}:")));
                signature.parameters.push(Parameter {
                    name: name.into(),
                    kind: written
                        .map_or_else(|| guess(name, node, mentioned), |text| TYPES.read(text)),
                    is_guess: written.is_none(),
                    is_optional: parameter.field("value").is_some(),
                    ..Parameter::default()
                });
            }
        }
    }
    let is_static =
        node.parent().filter(|outer| outer.kind() == "decorated_definition").is_some_and(|outer| {
            outer.children().iter().any(|decorator| decorator.text() == "@staticmethod")
        });
    if is_method && !is_static && !signature.parameters.is_empty() {
        signature.parameters.remove(0);
    }
    let gives_value = |inner: &Node| {
        inner.kind() == "yield"
            || (inner.kind() == "return_statement"
                && !matches!(inner.tokens()[..], [_] | [_, "None"]))
    };
    let returns_value = body.descendants(&SCOPES).iter().any(gives_value);
    signature.returns =
        match node.field("return_type").map(Node::text).or_else(|| documented(":rtype:")) {
            Some(written) => TYPES.read(written.trim_end_matches([',', '.'])),
            None => guess_result(returns_value, &signature.parameters),
        };
    let is_public = !signature.name.starts_with('_');
    Function { signature, is_public, calls: body.calls(&["self", "cls", "Solution"]) }
}
