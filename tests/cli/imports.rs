//! The source's imports run one way: between the top-level modules, and between files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

/// The top-level modules. Each imports only from those before it.
const ORDER: &str = "units limits text value fs stats model exec diff language function shrink \
                     cache config formats discover build judge runner analysis report commands cli";

/// A module's path, such as `["judge", "verdict"]`.
type Module = Vec<String>;

/// The code of each module, without comments and tests.
fn sources() -> BTreeMap<Module, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut sources = BTreeMap::new();
    for entry in WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let name = path.strip_prefix(&root).unwrap().with_extension("");
        let parts = name.iter().map(|part| part.to_str().unwrap().to_owned());
        let module: Module = parts.filter(|part| part != "mod").collect();
        if module.iter().any(|part| ["main", "testing", "tests"].contains(&part.as_str())) {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
        sources.insert(module, Vec::from_iter(lines).join("\n"));
    }
    sources
}

/// The paths that begin with `crate` or `super` in a module's code, from the crate's root.
fn paths_in(module: &Module, code: &str) -> Vec<Module> {
    static PATH: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\b((?:crate|super)::(?:\w+::)*)(?:(\w+)|\{([\w\s,:]*)\})").unwrap()
    });
    let mut paths = Vec::new();
    for found in PATH.captures_iter(&code.replace("pub(in crate", "")) {
        let names = found.get(2).or(found.get(3)).unwrap().as_str();
        for name in names.split(',').filter_map(|name| name.split_whitespace().next()) {
            let mut path = module.clone();
            for part in found[1].split_terminator("::").chain(name.split("::")) {
                match part {
                    "crate" => path.clear(),
                    "super" => path.truncate(path.len() - 1),
                    "self" => {}
                    _ => path.push(part.into()),
                }
            }
            paths.push(path);
        }
    }
    paths
}

/// The module that defines what a path names, following `pub use`.
fn definition(sources: &BTreeMap<Module, String>, path: &[String]) -> Module {
    let length = (1..=path.len()).rev().find(|&length| sources.contains_key(&path[..length]));
    let (module, rest) = path.split_at(length.unwrap_or_else(|| panic!("no module has {path:?}")));
    let Some(name) = rest.first() else { return module.to_vec() };
    for statement in sources[module].split(';') {
        let Some(export) = statement.trim().strip_prefix("pub use ") else { continue };
        let (child, names) = export.rsplit_once("::").unwrap();
        if names.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name) {
            let child = Vec::from_iter(child.split("::").map(String::from));
            return definition(sources, &[module, &child, rest].concat());
        }
    }
    module.to_vec()
}

/// The modules that each module depends on. A folder's `mod.rs` depends on all its files.
fn dependencies() -> BTreeMap<Module, BTreeSet<Module>> {
    let sources = sources();
    let mut dependencies = BTreeMap::new();
    for (module, code) in &sources {
        let mut used = BTreeSet::new();
        used.extend(paths_in(module, code).iter().map(|path| definition(&sources, path)));
        used.extend(sources.keys().filter(|other| other.starts_with(module)).cloned());
        used.remove(module);
        dependencies.insert(module.clone(), used);
    }
    dependencies
}

#[test]
fn top_level_modules_import_only_from_earlier_ones() {
    let rank = |module: &Module| {
        let position = ORDER.split_whitespace().position(|name| name == module[0]);
        position.unwrap_or_else(|| panic!("{} is not in the order", module[0]))
    };
    let dependencies = dependencies();
    assert!(dependencies[&vec!["commands".into(), "run".into()]].contains(&vec!["runner".into()]));
    for (module, used) in &dependencies {
        for other in used {
            assert!(rank(other) <= rank(module), "{module:?} imports from {other:?}");
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_cycle() {
    // Removing the modules that have no dependency or no dependent left leaves only cycles.
    let mut left = dependencies();
    loop {
        let before = left.clone();
        left.retain(|module, used| {
            used.iter().any(|other| before.contains_key(other))
                && before.values().any(|used| used.contains(module))
        });
        if left.len() == before.len() {
            break;
        }
    }
    assert!(left.is_empty(), "these are in cycles: {:?}", left.keys());
}
