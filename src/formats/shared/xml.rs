//! XML elements that know their file and line.

use std::path::Path;

use anyhow::{Error, Result};
use roxmltree::{Document, Node};

use crate::config::error_at_line;
use crate::limits::{NESTING_LEVELS, XML_TAG_BYTES};
use crate::units::show_size;

/// Entities, which could swell without bound, are refused along with their DTD.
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
    let (mut at, mut depth) = (0, 0usize);
    while depth <= NESTING_LEVELS {
        at += text[at..].find('<')?;
        let rest = &text[at..];
        let opaque = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")]
            .into_iter()
            .find(|it| rest.starts_with(it.0));
        if let Some((open, close)) = opaque {
            at += open.len() + rest[open.len()..].find(close)?;
            continue;
        }
        let mut quote = None;
        let end = rest
            .find(|c| {
                quote = if quote == Some(c) {
                    None
                } else {
                    quote.or(matches!(c, '"' | '\'').then_some(c))
                };
                c == '>' && quote.is_none()
            })
            .unwrap_or(rest.len());
        if end as u64 > XML_TAG_BYTES {
            let limit = show_size(XML_TAG_BYTES);
            return Some((at, format!("a tag is longer than the limit of {limit}")));
        }
        depth = if rest.starts_with("</") {
            depth.saturating_sub(1)
        } else {
            depth + usize::from(!rest[..end].ends_with('/'))
        };
        at += end;
    }
    Some((at, format!("it is nested more than {NESTING_LEVELS} levels deep")))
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
        let step = |nodes: Vec<Node<'a, 'a>>, name| {
            nodes.iter().flat_map(Node::children).filter(|it| it.has_tag_name(name)).collect()
        };
        path.split('/')
            .fold(vec![self.node], step)
            .into_iter()
            .map(move |node| Self { node, ..self })
    }

    pub fn child(self, name: &str) -> Result<Self> {
        self.all(name)
            .next()
            .ok_or_else(|| self.fault(format!("<{}> has no <{name}>", self.node.tag_name().name())))
    }

    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name)
    }

    pub fn required(self, name: &str) -> Result<&'a str> {
        self.attribute(name)
            .ok_or_else(|| self.fault(format!("<{}> has no `{name}`", self.node.tag_name().name())))
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    /// Its text as a whole number above zero.
    pub fn count(self) -> Result<u64> {
        let number = self.text().parse().ok().filter(|it| (1..1 << 40).contains(it));
        number.ok_or_else(|| {
            self.fault(format!("expected a number above 0, and found `{}`", self.text()))
        })
    }

    pub fn points(self) -> Result<Option<f64>> {
        let parse = |text: &str| {
            text.parse()
                .ok()
                .filter(|it: &f64| it.is_finite() && *it >= 0.0)
                .ok_or_else(|| self.fault(format!("`{text}` is no number of points")))
        };
        self.attribute("points").map(parse).transpose()
    }

    pub fn fault(self, message: impl AsRef<str>) -> Error {
        error_at_line(
            self.file,
            self.node.document().text_pos_at(self.node.range().start).row as usize,
            message,
        )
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
