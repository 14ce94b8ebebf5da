//! Finds the package and the main class of a Java source.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::comments::without_comments_and_strings;

#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    pub package: Option<String>,
    /// The class after which `javac` requires the file to be named.
    pub public_class: Option<String>,
    /// The class that contains `main`, with `$` between nested ones.
    pub main_class: Option<String>,
    /// All the classes at the top level that contain a `main`.
    pub classes_with_main: Vec<String>,
    /// The classes that it declares at the top level.
    pub classes: Vec<String>,
    pub nested_classes: Vec<String>,
}

impl Outline {
    pub fn read(source: &str) -> Self {
        let code = without_comments_and_strings(source, "java");
        let tokens = tokens(&code);
        let mut outline = Self::default();
        // For each open brace, the class that it opens, if any.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        let mut declared = None;
        let mut is_public = false;
        let mut main_depth = usize::MAX;
        for at in 0..tokens.len() {
            match tokens[at..] {
                ["package", ..] if scopes.is_empty() => {
                    let name = tokens[at + 1..].iter().take_while(|&&token| token != ";");
                    outline.package = Some(name.copied().collect());
                }
                ["public", ..] => is_public = true,
                [
                    "class" | "interface" | "enum" | "record",
                    name,
                    "{" | "<" | "(" | "extends" | "implements" | "permits",
                    ..,
                ] => {
                    declared = Some(name);
                    if scopes.is_empty() {
                        outline.classes.push(name.into());
                    } else {
                        outline.nested_classes.push(name.into());
                    }
                    if is_public && scopes.is_empty() {
                        outline.public_class = Some(name.into());
                    }
                }
                ["void", "main", "(", ..] => {
                    let path: Option<Vec<&str>> = scopes.iter().copied().collect();
                    if let [Some(class)] = scopes[..] {
                        outline.classes_with_main.push(class.into());
                    }
                    let is_public_class =
                        outline.public_class.as_deref().is_some_and(|name| scopes == [Some(name)]);
                    if let Some(path) = path
                        && !path.is_empty()
                        && (path.len() < main_depth || is_public_class)
                    {
                        main_depth = path.len();
                        outline.main_class = Some(path.join("$"));
                    }
                }
                ["{", ..] => scopes.push(declared.take()),
                ["}", ..] => {
                    scopes.pop();
                    is_public = false;
                }
                _ => {}
            }
        }
        outline
    }

    /// The class to run. It is named after the file if there is no class around `main`.
    pub fn qualified_main(&self, file_stem: &str) -> String {
        let mut preferred = self.public_class.as_deref().into_iter().chain([file_stem, "Main"]);
        let class = preferred.find(|name| self.classes_with_main.iter().any(|class| class == name));
        let class = class.or(self.main_class.as_deref()).unwrap_or(file_stem);
        self.package.as_ref().map_or_else(|| class.into(), |package| format!("{package}.{class}"))
    }

    /// `a/b`, for the package `a.b`.
    pub fn package_folder(&self) -> PathBuf {
        self.package.iter().flat_map(|name| name.split('.')).collect()
    }

    /// The folder to which package names are relative, for a source in `folder`.
    pub fn root(&self, folder: &Path) -> PathBuf {
        let package = self.package_folder();
        let depth = if folder.ends_with(&package) { package.iter().count() } else { 0 };
        folder.ancestors().nth(depth).unwrap_or(folder).into()
    }
}

/// The words of a source outside its comments and strings.
pub fn names_in(source: &str) -> HashSet<String> {
    tokens(&without_comments_and_strings(source, "java")).into_iter().map(String::from).collect()
}

/// Splits code into names and single punctuation characters.
fn tokens(mut rest: &str) -> Vec<&str> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let length = if is_name(first) {
            rest.find(|c| !is_name(c)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        if !first.is_whitespace() {
            tokens.push(&rest[..length]);
        }
        rest = &rest[length..];
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn main_is_found_past_comments_literals_and_other_classes() {
        let outline = Outline::read(
            r#"package a.b; // public class Old { void main(
            class Io { public char c = '{'; String s = "\"}"; Object o = Io.class; }
            class Run { static class In { } public static void main(String[] x) { } }
            public final class Named<T> { }"#,
        );
        assert_eq!(outline.public_class.as_deref(), Some("Named"));
        assert_eq!(outline.qualified_main("File"), "a.b.Run");
        assert_eq!(outline.root(Path::new("/src/a/b")), Path::new("/src"));
        assert_eq!(outline.root(Path::new("/flat")), Path::new("/flat"));
    }

    #[test]
    fn the_public_class_wins_and_nested_ones_count() {
        let main = |source| Outline::read(source).qualified_main("File");
        assert_eq!(main("class T { void main() {} } public class P { void main() {} }"), "P");
        assert_eq!(main("class A { static class B { void main() {} } }"), "A$B");
        assert_eq!(main("void main() {}"), "File");
        assert_eq!(main("class Gen { void main() {} } class Main { void main() {} }"), "Main");
        assert_eq!(main("class Main { void main() {} } class File { void main() {} }"), "File");
    }
}
