//! Checks a case's arguments against a signature, and writes them as the drivers read them.
//!
//! A driver reads one line for each call: a JSON array of the method's number and its arguments.
//! The first line is for the function or the constructor, whose number means nothing.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::model::{Call, CallTarget, Parameter, Signature, Type};
use crate::text::{counted, escape};
use crate::value::{Argument, Value};

/// What the driver reads for these arguments. Fails if they do not fit.
pub fn driver_input(call: &Call, arguments: &[Argument]) -> Result<String> {
    let mut input = String::new();
    match &call.target {
        CallTarget::Function(function) => {
            let first_call = design_calls(arguments).map(|calls| calls[0].name);
            if let Some(class) = call.class.as_deref().filter(|class| first_call == Some(class)) {
                bail!("it has the calls of a design class; give {} a constructor", escape(class));
            }
            write_call(&mut input, 0, function, &in_order(function, arguments)?)?
        }
        CallTarget::Design { constructor, methods } => {
            let calls = design_calls(arguments).context(
                "a class needs a list of names and a list of their arguments, \
                 such as [\"Stack\",\"push\"] and [[],[1]]; to call one method, name it with `--entry`",
            )?;
            let first = calls[0].name;
            let is_class = call.class.as_ref().is_some_and(|class| class.starts_with(first));
            let is_method =
                methods.iter().any(|method| plain_name(&method.name) == plain_name(first));
            ensure!(is_class || !is_method, "the first call must be the constructor's");
            write_call(&mut input, 0, constructor, &calls[0].arguments)?;
            for (index, call) in calls.iter().enumerate().skip(1) {
                write_method_call(&mut input, methods, call)
                    .with_context(|| format!("call {}", index + 1))?;
            }
        }
        CallTarget::Refused { reason, .. } => bail!("{reason}"),
    }
    Ok(input)
}

/// One call in the case of a design class.
pub struct DesignCall<'a> {
    pub name: &'a str,
    pub arguments: Vec<&'a Value>,
}

/// The calls that these arguments stand for, if they are a list of names and a list of argument
/// lists. The first is the constructor's.
pub fn design_calls(arguments: &[Argument]) -> Option<Vec<DesignCall<'_>>> {
    let [Value::Array(names), Value::Array(lists)] = Vec::from_iter(values(arguments))[..] else {
        return None;
    };
    let mut calls = Vec::new();
    for (name, list) in names.iter().zip(lists) {
        let Value::Text(name) = name else { return None };
        let arguments = match list {
            Value::Array(arguments) => arguments.iter().collect(),
            Value::Null => Vec::new(),
            _ => return None,
        };
        calls.push(DesignCall { name, arguments });
    }
    (!calls.is_empty() && names.len() == lists.len()).then_some(calls)
}

/// A name in the form in which `addNum`, `add_num` and `AddNum` are equal.
pub fn plain_name(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn values(arguments: &[Argument]) -> impl Iterator<Item = &Value> {
    arguments.iter().map(|argument| &argument.value)
}

/// The values in the order of the parameters if each is named like one, or else as they are written.
fn in_order<'a>(function: &Signature, arguments: &'a [Argument]) -> Result<Vec<&'a Value>> {
    let mut by_position = BTreeMap::new();
    for Argument { name, value } in arguments {
        let name = name.as_deref().map(plain_name);
        let has_name = |parameter: &Parameter| Some(plain_name(&parameter.name)) == name;
        by_position.extend(
            function.parameters.iter().position(has_name).map(|position| (position, value)),
        );
    }
    if by_position.len() < arguments.len() {
        return Ok(values(arguments).collect());
    }
    for (position, parameter) in function.parameters.iter().enumerate().take(arguments.len()) {
        ensure!(by_position.contains_key(&position), "`{}` is not given", escape(&parameter.name));
    }
    Ok(by_position.into_values().collect())
}

fn write_method_call(input: &mut String, methods: &[Signature], call: &DesignCall) -> Result<()> {
    let name = plain_name(call.name);
    let mut named = Vec::from_iter(methods.iter().enumerate());
    named.retain(|(_, method)| plain_name(&method.name) == name);
    let rank = |method: &Signature| {
        let takes_them = method.arity().contains(&call.arguments.len());
        (method.unsupported_type().is_some(), !takes_them, method.name != call.name)
    };
    let (position, method) = named
        .into_iter()
        .min_by_key(|(_, method)| rank(method))
        .with_context(|| format!("the class has no public method `{}`", escape(call.name)))?;
    if let Some(written) = method.unsupported_type() {
        bail!(unsupported(method, written));
    }
    // The driver has only the methods that it can call.
    let number =
        methods[..position].iter().filter(|other| other.unsupported_type().is_none()).count();
    write_call(input, number, method, &call.arguments)
}

/// The error for a function that uses a type which no driver has.
pub fn unsupported(function: &Signature, written: &str) -> String {
    escape(format!(
        "{function} uses the type `{written}`, which is not supported; the types are integers, \
         floats, booleans, characters, strings, ListNode, TreeNode and arrays of these"
    ))
}

fn write_call(
    input: &mut String,
    number: usize,
    function: &Signature,
    values: &[&Value],
) -> Result<()> {
    ensure!(
        function.arity().contains(&values.len()),
        "{} is given {}",
        escape(function.to_string()),
        counted(values.len(), "argument")
    );
    for (parameter, value) in function.parameters.iter().zip(values) {
        check(&parameter.kind, value)
            .with_context(|| escape(format!("`{}` of {function}", parameter.name)))?;
    }
    write!(input, "[{number}")?;
    for value in values {
        write!(input, ",{value}")?;
    }
    Ok(writeln!(input, "]")?)
}

fn check(kind: &Type, value: &Value) -> Result<()> {
    const NODE_VALUE: Type = Type::Integer { bits: 32, is_signed: true };
    let (fits, wanted) = match (kind, value) {
        (Type::Array(element), Value::Array(items)) => {
            return items.iter().try_for_each(|item| check(element, item));
        }
        (Type::List, Value::Array(items)) => {
            return items.iter().try_for_each(|item| check(&NODE_VALUE, item));
        }
        (Type::Tree, Value::Array(items)) => return check_tree(items, &NODE_VALUE),
        (Type::Any | Type::AnyOrNode, _) => return Ok(()),
        (Type::Array(_), _) => (false, "an array".into()),
        (Type::List, _) => (false, "an array with the values of a list".into()),
        (Type::Tree, _) => (false, "an array with the values of a tree".into()),
        (Type::Bool, _) => (matches!(value, Value::Bool(_)), "true or false".into()),
        (Type::Float, _) => (value.as_number().is_some_and(f64::is_finite), "a number".into()),
        (Type::Text, _) => (matches!(value, Value::Text(_)), "a string".into()),
        (&Type::Integer { bits, is_signed }, _) => {
            if is_integer_of(value, bits, is_signed) {
                return Ok(());
            }
            (
                false,
                format!(
                    "{} {bits}-bit integer",
                    if is_signed { "a signed" } else { "an unsigned" }
                ),
            )
        }
        (&Type::Char(last), Value::Text(text)) => {
            let fits = text.parse::<char>().is_ok_and(|letter| u32::from(letter) <= last);
            (fits, "one character that fits its type".into())
        }
        (Type::Char(_), _) => (false, "a character in quotes".into()),
        (Type::Void | Type::Unsupported(_), _) => (false, "of a supported type".into()),
    };
    if fits { Ok(()) } else { Err(anyhow!("{} is not {wanted}", escape(value.abridged(40)))) }
}

fn is_integer_of(value: &Value, bits: u32, is_signed: bool) -> bool {
    let number: i128 = match value {
        Value::Integer(number) => (*number).into(),
        Value::BigInteger(digits) => digits.parse().unwrap_or(i128::MAX),
        _ => return false,
    };
    let range = if is_signed { -(1 << (bits - 1))..1 << (bits - 1) } else { 0..1 << bits };
    range.contains(&number)
}

/// Checks a tree in level order, in which each value but the first must have a parent.
fn check_tree(items: &[Value], node_value: &Type) -> Result<()> {
    let mut places = 1;
    for (index, item) in items.iter().enumerate().filter(|(_, item)| **item != Value::Null) {
        check(node_value, item)?;
        ensure!(index < places, "the node {item} has no parent in the tree");
        places += 2;
    }
    Ok(())
}
