//! What Java needs to know of a source that its file name does not tell.

use std::path::{Path, PathBuf};

#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    pub package: Option<String>,
    /// `javac` insists that the file is named after this class.
    pub public_class: Option<String>,
    /// The class that holds `main`, with `$` between nested ones.
    pub main_class: Option<String>,
}

impl Outline {
    pub fn read(source: &str) -> Self {
        let tokens = tokens(source);
        let mut outline = Self::default();
        // For each open brace, the class that it opens, if any.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        let (mut declared, mut is_public) = (None, false);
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
                    if is_public && scopes.is_empty() {
                        outline.public_class = Some(name.into());
                    }
                }
                ["void", "main", "(", ..] => {
                    let path: Option<Vec<&str>> = scopes.iter().copied().collect();
                    let is_public_class =
                        outline.public_class.as_deref().is_some_and(|it| scopes == [Some(it)]);
                    if let Some(path) = path.filter(|path| !path.is_empty())
                        && (path.len() < main_depth || is_public_class)
                    {
                        main_depth = path.len();
                        outline.main_class = Some(path.join("$"));
                    }
                }
                ["{", ..] => scopes.push(declared.take()),
                ["}", ..] => (_, is_public) = (scopes.pop(), false),
                _ => {}
            }
        }
        outline
    }

    /// The name to run, which is the file's own for a source without a class around `main`.
    pub fn qualified_main(&self, file_stem: &str) -> String {
        let class = self.main_class.as_deref().unwrap_or(file_stem);
        self.package.as_ref().map_or_else(|| class.into(), |package| format!("{package}.{class}"))
    }

    /// The folder from which package names count.
    pub fn root(&self, folder: &Path) -> PathBuf {
        let package: PathBuf = self.package.iter().flat_map(|name| name.split('.')).collect();
        let depth = if folder.ends_with(&package) { package.iter().count() } else { 0 };
        folder.ancestors().nth(depth).unwrap_or(folder).into()
    }
}

/// Names and single marks, without comments and literals.
fn tokens(mut rest: &str) -> Vec<&str> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let skipped = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((open, close)) = skipped.into_iter().find(|(open, _)| rest.starts_with(open)) {
            rest = after_closing(&rest[open.len()..], close, first != '/');
            continue;
        }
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

fn after_closing<'a>(text: &'a str, close: &str, has_escapes: bool) -> &'a str {
    let mut characters = text.chars();
    while !characters.as_str().starts_with(close) {
        match characters.next() {
            Some('\\') if has_escapes => _ = characters.next(),
            Some(_) => {}
            None => return "",
        }
    }
    &characters.as_str()[close.len()..]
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
    }
}
