//! XML elements that know their file and line.

use std::path::Path;

use anyhow::{Error, Result};
use roxmltree::{Document, Node};

use crate::config::error_at_line;
use crate::limits::{NESTING_LEVELS, XML_TAG_BYTES};
use crate::units::show_size;

/// Parses a document. A DTD is refused, since its entities could expand without bound.
pub fn parse<'a>(path: &Path, text: &'a str) -> Result<Document<'a>> {
    if let Some((at, message)) = exceeded_limit(text) {
        return Err(error_at_line(path, 1 + text[..at].matches('\n').count(), message));
    }
    Document::parse(text)
        .map_err(|error| error_at_line(path, error.pos().row as usize, error.to_string()))
}

/// Where the text first exceeds a limit, and how. The parser calls itself for each level and
/// compares each attribute with all the others, so both are bounded beforehand.
fn exceeded_limit(text: &str) -> Option<(usize, String)> {
    const NOT_TAGS: [(&str, &str); 3] = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")];
    let mut at = 0;
    let mut depth = 0usize;
    while depth <= NESTING_LEVELS {
        at += text[at..].find('<')?;
        let rest = &text[at..];
        if let Some((open, close)) = NOT_TAGS.iter().find(|(open, _)| rest.starts_with(open)) {
            at += open.len() + rest[open.len()..].find(close)?;
            continue;
        }
        let end = tag_end(rest);
        if end as u64 > XML_TAG_BYTES {
            let limit = show_size(XML_TAG_BYTES);
            return Some((at, format!("a tag is longer than the limit of {limit}")));
        }
        if rest.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if !rest[..end].ends_with('/') {
            depth += 1;
        }
        at += end;
    }
    Some((at, format!("it is nested more than {NESTING_LEVELS} levels deep")))
}

/// The position of the first `>` outside quotes, or else the end of the text.
fn tag_end(text: &str) -> usize {
    let mut quote = None;
    for (at, byte) in text.bytes().enumerate() {
        match (quote, byte) {
            (None, b'>') => return at,
            (None, b'"' | b'\'') => quote = Some(byte),
            (Some(open), _) if byte == open => quote = None,
            _ => {}
        }
    }
    text.len()
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    file: &'a Path,
    node: Node<'a, 'a>,
}

impl<'a> Element<'a> {
    pub fn root(file: &'a Path, document: &'a Document) -> Self {
        Self { file, node: document.root_element() }
    }

    /// The elements at a path such as `assets/checker`.
    pub fn all(self, path: &str) -> impl Iterator<Item = Self> + use<'a> {
        let mut nodes = vec![self.node];
        for name in path.split('/') {
            let children = nodes.iter().flat_map(Node::children);
            nodes = children.filter(|child| child.has_tag_name(name)).collect();
        }
        nodes.into_iter().map(move |node| Self { node, ..self })
    }

    /// The first child with this name, which must exist.
    pub fn child(self, name: &str) -> Result<Self> {
        let tag = self.node.tag_name().name();
        self.all(name).next().ok_or_else(|| self.error(format!("<{tag}> has no <{name}>")))
    }

    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name)
    }

    /// An attribute that must exist.
    pub fn required(self, name: &str) -> Result<&'a str> {
        let tag = self.node.tag_name().name();
        self.attribute(name).ok_or_else(|| self.error(format!("<{tag}> has no `{name}`")))
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    /// Its text as a whole number above zero.
    pub fn count(self) -> Result<u64> {
        match self.text().parse() {
            Ok(number) if (1..1 << 40).contains(&number) => Ok(number),
            _ => Err(self.error(format!("expected a number above 0, but found `{}`", self.text()))),
        }
    }

    pub fn points(self) -> Result<Option<f64>> {
        let Some(text) = self.attribute("points") else { return Ok(None) };
        match text.parse::<f64>() {
            Ok(points) if points.is_finite() && points >= 0.0 => Ok(Some(points)),
            _ => Err(self.error(format!("`{text}` is not a number of points"))),
        }
    }

    pub fn error(self, message: impl AsRef<str>) -> Error {
        let position = self.node.document().text_pos_at(self.node.range().start);
        error_at_line(self.file, position.row as usize, message)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn depth_is_counted_past_whatever_only_looks_like_a_tag() {
        for level in ["<a>", "<a b='/>'>", "<a><!--</a>-->", "<a><![CDATA[</a>]]>", "<a><?x </a>?>"]
        {
            let error = parse(Path::new("p.xml"), &level.repeat(100_000)).unwrap_err();
            assert!(error.to_string().contains("more than 64 levels"), "{level}");
        }
        assert!(parse(Path::new("p.xml"), &format!("<r>{}</r>", "<a/><b></b>".repeat(99))).is_ok());
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(1000))]

        #[test]
        fn any_text_is_read_or_refused_with_its_line(text in r#"(<a|</a|>|/|<!--|-->|<\?|\?>|<!\[CDATA\[|]]>|'|"| b=|λ|&|\n){0,20}"#) {
            if let Err(error) = parse(Path::new("p.xml"), &text) {
                prop_assert!(error.to_string().starts_with("p.xml, line "));
            }
        }
    }
}
