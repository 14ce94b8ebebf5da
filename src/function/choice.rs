//! Chooses the function or class to call. The results of runs play no part in that.

use std::collections::{BTreeMap, BTreeSet};

use super::arguments::{design_calls, driver_input, plain_name, unsupported};
use super::driver::changed_argument;
use super::outline::{Class, Function, Outline, SOLUTION};
use crate::model::{Call, CallTarget, Signature, Type};
use crate::text::{escape, listed};
use crate::value::{Argument, Value};

/// What is known of the function, apart from its source.
#[derive(Clone, Copy, Default)]
pub struct Clues<'a> {
    /// What the user has named: a function, a class, or both as `Class.function`.
    pub entry: Option<&'a str>,
    /// The arguments of one case.
    pub example: Option<&'a [Argument]>,
    /// The names of the source and the problem, after which the function may be named.
    pub names: &'a [String],
}

/// The call for each variant in a source. There is at least one, which may be a refusal.
pub fn choose(outline: &Outline, clues: Clues) -> Vec<Call> {
    let chooser = Chooser { outline, clues };
    let calls = match clues.entry {
        Some(entry) => chooser.named(entry),
        None => chooser.unnamed(),
    };
    if !calls.is_empty() {
        return calls;
    }
    let reason = match clues.entry {
        Some(entry) => {
            let methods = outline.classes.iter().flat_map(|class| &class.methods);
            let known = BTreeSet::from_iter(outline.functions.iter().chain(methods).map(name_of));
            let others =
                if known.is_empty() { String::new() } else { format!(", only {}", listed(known)) };
            format!("it has no function `{entry}`{others}")
        }
        None => "it has no entry point, and no function to call".into(),
    };
    vec![chooser.refusal(None, &reason)]
}

/// Whether a source has the function or class that `--entry` names.
pub fn defines(outline: &Outline, entry: &str) -> bool {
    !Chooser { outline, clues: Clues::default() }.named(entry).is_empty()
}

struct Chooser<'a> {
    outline: &'a Outline,
    clues: Clues<'a>,
}

impl Chooser<'_> {
    fn unnamed(&self) -> Vec<Call> {
        let first_call = self.clues.example.and_then(design_calls).map(|calls| calls[0].name);
        if let Some(name) = first_call
            && self.outline.classes.iter().any(|class| class.name == name)
        {
            return self.designs(name);
        }
        let solutions = Vec::from_iter(self.outline.solution_classes());
        if !solutions.is_empty() {
            return solutions.into_iter().map(|class| self.of_class(class)).collect();
        }
        let mut functions = Vec::from_iter(&self.outline.functions);
        narrow(&mut functions, |function| {
            self.outline.classes.iter().all(|class| !class.mentioned.contains(name_of(function)))
        });
        let mut classes = self.outline.classes.iter().filter(|class| !class.methods.is_empty());
        if !functions.is_empty() {
            vec![self.among(None, functions)]
        } else if let Some(class) = classes.find(|class| !self.outline.is_used(class)) {
            if self.seems_design(class) {
                self.designs(&class.name)
            } else {
                vec![self.of_class(class)]
            }
        } else {
            Vec::new()
        }
    }

    /// Whether there is no case, and a class has the constructor or the several methods of a design class.
    fn seems_design(&self, class: &Class) -> bool {
        let is_called = |name: &str| class.methods.iter().any(|other| other.calls.contains(name));
        let is_operation = |method: &&Function| method.is_public && !is_called(name_of(method));
        self.clues.example.is_none()
            && !class.name.starts_with(SOLUTION)
            && (!class.constructors.is_empty()
                || class.methods.iter().filter(is_operation).count() > 1)
    }

    fn named(&self, entry: &str) -> Vec<Call> {
        let entry = entry.replace("::", ".");
        let (class_name, name) = entry.rsplit_once('.').unwrap_or(("", &entry));
        let classes = &self.outline.classes;
        if let Some(class) = classes.iter().find(|class| class.name == entry) {
            return vec![self.of_class(class)];
        }
        let mut calls = Vec::new();
        for class in
            classes.iter().filter(|class| class_name.is_empty() || class.name == class_name)
        {
            let methods = with_name(&class.methods, name);
            if !methods.is_empty() {
                calls.push(self.among(Some(class), methods));
            }
        }
        // Other classes may have a method of that name too.
        let is_solution = |call: &Call| {
            self.outline.solution_classes().any(|class| Some(&class.name) == call.class.as_ref())
        };
        let functions = with_name(&self.outline.functions, &entry);
        if calls.iter().any(is_solution) {
            calls.retain(is_solution);
        } else if !functions.is_empty() {
            calls = vec![self.among(None, functions)];
        }
        calls
    }

    /// The design class of this name, and its variants such as `LRUCache2`.
    fn designs(&self, name: &str) -> Vec<Call> {
        let is_variant = |class: &&Class| {
            let suffix = class.name.strip_prefix(name);
            let starts_number = |letter: char| letter.is_ascii_digit() || letter == '_';
            suffix.is_some_and(|suffix| suffix.is_empty() || suffix.starts_with(starts_number))
        };
        self.outline.classes.iter().filter(is_variant).map(|class| self.design(class)).collect()
    }

    fn design(&self, class: &Class) -> Call {
        let first_call = self.clues.example.and_then(design_calls).map(|mut calls| calls.remove(0));
        let count = first_call.map(|call| call.arguments.len());
        let rank = |constructor: &&Signature| {
            let takes_them = count.is_none_or(|count| constructor.arity().contains(&count));
            (!takes_them, constructor.unsupported_type().is_some())
        };
        let implicit = Signature { name: class.name.clone(), ..Signature::default() };
        let mut constructor =
            class.constructors.iter().min_by_key(rank).cloned().unwrap_or(implicit);
        constructor.returns = Type::Void;
        if let Some(written) = constructor.unsupported_type() {
            return self.refusal(Some(class), &unsupported(&constructor, written));
        }
        let methods =
            class.methods.iter().filter(|method| method.is_public && !method.signature.is_static);
        let methods = methods.map(|method| method.signature.clone()).collect();
        Call {
            uses_sets: self.outline.uses_sets,
            class: Some(class.name.clone()),
            target: CallTarget::Design { constructor, methods },
            passed_over: Vec::new(),
        }
    }

    /// The call for a class, which is a design class if a case or its constructor says so.
    fn of_class(&self, class: &Class) -> Call {
        let needs_arguments = |constructor: &Signature| !constructor.arity().contains(&0);
        let is_design = match self.clues.example.and_then(design_calls) {
            Some(calls) => class.name.starts_with(calls[0].name) && !calls[0].name.is_empty(),
            None => {
                self.seems_design(class)
                    || (!class.constructors.is_empty()
                        && class.constructors.iter().all(needs_arguments))
            }
        };
        if is_design {
            self.design(class)
        } else {
            self.among(Some(class), class.methods.iter().collect())
        }
    }

    /// The call of the one function that the rules leave. A rule that would leave none is skipped.
    fn among(&self, class: Option<&Class>, functions: Vec<&Function>) -> Call {
        let call_of = |function: &Function| Call {
            uses_sets: self.outline.uses_sets,
            class: class.map(|class| class.name.clone()),
            target: CallTarget::Function(self.without_wrong_guesses(&function.signature)),
            passed_over: Vec::new(),
        };
        let mut candidates = roots(functions.clone());
        let all_names = BTreeSet::from_iter(candidates.iter().map(|function| name_of(function)));
        narrow(&mut candidates, |function| {
            let fits = |example| driver_input(&call_of(function), example).is_ok();
            self.clues.example.is_some_and(fits)
        });
        narrow(&mut candidates, |function| {
            let name = plain_name(name_of(function));
            self.clues
                .names
                .iter()
                .any(|other| plain_name(other).trim_start_matches(char::is_numeric) == name)
        });
        narrow(&mut candidates, |function| {
            let parameters = function
                .signature
                .parameters
                .iter()
                .map(|parameter| Some(plain_name(&parameter.name)));
            let names = self
                .clues
                .example
                .into_iter()
                .flatten()
                .map(|argument| argument.name.as_deref().map(plain_name));
            // A brute force beside the solution must not be judged for the names of its parameters.
            parameters.eq(names) && !is_brute_force(name_of(function))
        });
        // The solution may have been taken for a helper, because a third function calls it.
        if let [only] = candidates[..]
            && is_brute_force(name_of(only))
            && let Some(example) = self.clues.example
        {
            candidates.extend(functions.into_iter().filter(|other| {
                other.is_public
                    && !is_brute_force(name_of(other))
                    && !only.calls.contains(name_of(other))
                    && driver_input(&call_of(other), example).is_ok()
            }));
        }
        // Of several overloads, the others are helpers that take more.
        if candidates.iter().all(|function| name_of(function) == name_of(candidates[0])) {
            candidates.sort_by_key(|function| function.signature.parameters.len());
            candidates.truncate(1);
        }
        let reason = match candidates[..] {
            [only] => match refusal_of(&only.signature) {
                Some(reason) => reason,
                None => {
                    let others = all_names.into_iter().filter(|name| *name != name_of(only));
                    return Call { passed_over: others.map(escape).collect(), ..call_of(only) };
                }
            },
            [] => "it has no function to call".into(),
            _ => {
                let signatures = candidates.iter().map(|function| function.signature.to_string());
                format!(
                    "the function to call is ambiguous; give `--entry` with one of {}",
                    listed(signatures)
                )
            }
        };
        self.refusal(class, &reason)
    }

    /// The signature, in which a parameter is not taken for a node if the example gives it an object.
    fn without_wrong_guesses(&self, signature: &Signature) -> Signature {
        let mut signature = signature.clone();
        let example = self.clues.example.unwrap_or_default();
        for (position, parameter) in signature.parameters.iter_mut().enumerate() {
            let by_name =
                example.iter().find(|argument| argument.name.as_ref() == Some(&parameter.name));
            let value = by_name.or(example.get(position)).map(|argument| &argument.value);
            if parameter.is_guess && matches!(value, Some(Value::Object(_))) {
                parameter.kind = Type::Any;
            }
        }
        signature
    }

    fn refusal(&self, class: Option<&Class>, reason: &str) -> Call {
        let has_syntax_error = self.outline.has_syntax_error;
        let target = CallTarget::Refused { reason: escape(reason), has_syntax_error };
        let class = class.map(|class| class.name.clone());
        Call { class, target, uses_sets: false, passed_over: Vec::new() }
    }
}

/// Words such as `slow` do not count, since a problem may be called `slowestKey`.
fn is_brute_force(name: &str) -> bool {
    ["brute", "naive"].iter().any(|word| plain_name(name).contains(word))
}

/// Why a function cannot be judged, if it cannot.
fn refusal_of(function: &Signature) -> Option<String> {
    if let Some(written) = function.unsupported_type() {
        return Some(unsupported(function, written));
    }
    let has_no_result = function.returns == Type::Void && changed_argument(function).is_none();
    has_no_result
        .then(|| format!("{function} returns nothing, and has no argument that it could change"))
}

/// Leaves out helpers: private functions, and those that another one calls. Functions that call each
/// other both stay.
fn roots(mut functions: Vec<&Function>) -> Vec<&Function> {
    // One without parameters is a test or an example, and calls the real function.
    narrow(&mut functions, |function| *function.signature.arity().end() > 0);
    let mut callees: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for function in &functions {
        callees
            .entry(name_of(function))
            .or_default()
            .extend(function.calls.iter().map(String::as_str));
    }
    let reached =
        BTreeMap::from_iter(callees.keys().map(|&name| (name, reached_from(name, &callees))));
    let is_helper = |name: &str| {
        reached.iter().any(|(other, its_callees)| {
            its_callees.contains(name) && !reached[name].contains(other)
        })
    };
    let mut roots = functions.clone();
    roots.retain(|function| !is_helper(name_of(function)));
    narrow(&mut roots, |function| function.is_public);
    roots
}

/// The functions that one calls, directly or through others.
fn reached_from<'a>(name: &'a str, callees: &BTreeMap<&'a str, Vec<&'a str>>) -> BTreeSet<&'a str> {
    let mut reached = BTreeSet::new();
    let mut pending = vec![name];
    while let Some(caller) = pending.pop() {
        for &callee in &callees[caller] {
            if callees.contains_key(callee) && reached.insert(callee) {
                pending.push(callee);
            }
        }
    }
    reached
}

/// Keeps the functions that pass a test, unless none does.
fn narrow(functions: &mut Vec<&Function>, passes: impl Fn(&Function) -> bool) {
    if functions.iter().any(|function| passes(function)) {
        functions.retain(|function| passes(function));
    }
}

/// The functions of this name, or else those whose name differs only in case and underscores.
fn with_name<'a>(functions: &'a [Function], name: &str) -> Vec<&'a Function> {
    let is_alike = |function: &&Function| plain_name(name_of(function)) == plain_name(name);
    let mut found = Vec::from_iter(functions.iter().filter(is_alike));
    narrow(&mut found, |function| name_of(function) == name);
    found
}

fn name_of(function: &Function) -> &str {
    &function.signature.name
}
