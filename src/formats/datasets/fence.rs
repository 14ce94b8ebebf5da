//! Takes the code out of a reply that is written in Markdown.

use crate::model::Language;

const FENCE: &str = "```";

/// A fenced block.
struct Block<'a> {
    /// The word after the opening fence, in lower case.
    label: String,
    /// The indentation of that fence, which its lines share.
    indent: &'a str,
    lines: Vec<&'a str>,
}

/// The code of a sample, which is all of its text unless that has fences.
///
/// Of several blocks, this takes the last, but prefers those that define `function`, and then those
/// that are labelled with the language.
pub fn code_in(text: &str, language: &Language, function: Option<&str>) -> String {
    let (before, blocks) = split(text);
    // The prompt may have opened the fence, so that the text starts with code.
    let starts_indented = before
        .iter()
        .find(|line| !line.trim().is_empty())
        .map(|line| line.starts_with([' ', '\t']));
    if let (Some(is_indented), Some(first)) = (starts_indented, blocks.first())
        && first.label.is_empty()
        && (is_indented || text.matches(FENCE).count() == 1)
    {
        return before.concat();
    }
    let is_named = |name: &String| {
        let mut names =
            [&language.id].into_iter().chain(&language.like).chain(&language.extensions);
        names.any(|known| known == name.trim_end_matches('3') || known == &name.replace('+', "p"))
    };
    let rank = |block: &&Block| {
        let is_labelled = is_named(&block.label);
        let is_code = is_labelled || block.label.is_empty();
        let definition = function.map(|name| format!("def {name}("));
        let defines =
            definition.is_some_and(|text| block.lines.iter().any(|line| line.contains(&text)));
        (is_code, defines, is_labelled)
    };
    match blocks.iter().filter(|block| !block.lines.is_empty()).max_by_key(rank) {
        Some(Block { indent, lines, .. }) => {
            lines.iter().map(|line| line.strip_prefix(indent).unwrap_or(line)).collect()
        }
        None => text.into(),
    }
}

/// The lines before the first fence, and the blocks. The last block need not be closed.
fn split(text: &str) -> (Vec<&str>, Vec<Block<'_>>) {
    let mut before = Vec::new();
    let mut blocks: Vec<Block> = Vec::new();
    let mut is_in_block = false;
    // A fence within a docstring is part of the code.
    let mut open_quotes = None;
    for line in text.split_inclusive('\n') {
        let fence = if open_quotes.is_none() { fence_in(line) } else { None };
        match (fence, blocks.last_mut()) {
            (Some((code, "")), Some(block)) if is_in_block => {
                block.lines.extend((!code.trim().is_empty()).then_some(code));
                is_in_block = false;
            }
            (Some((start, label)), _) => {
                let indent = if start.trim().is_empty() { start } else { "" };
                if blocks.is_empty() {
                    before.push(start);
                }
                blocks.push(Block { label: label.to_lowercase(), indent, lines: Vec::new() });
                is_in_block = true;
            }
            (None, Some(block)) if is_in_block => {
                block.lines.push(line);
                open_quotes = quotes_after(line, open_quotes);
            }
            (None, Some(_)) => {}
            (None, None) => {
                before.push(line);
                open_quotes = quotes_after(line, open_quotes);
            }
        }
    }
    (before, blocks)
}

/// What comes before a fence that ends a line, and the fence's label.
fn fence_in(line: &str) -> Option<(&str, &str)> {
    let (start, rest) = line.split_once(FENCE)?;
    let label = rest.trim_start_matches('`').trim();
    let is_label = label.chars().all(|c| c.is_ascii_alphanumeric() || "+#-".contains(c));
    let is_comment = start.contains('#') || start.contains("//");
    (is_label && !is_comment).then_some((start, label))
}

/// The triple quotes that are open after a line, given those that were open before it.
fn quotes_after(mut line: &str, mut open: Option<&'static str>) -> Option<&'static str> {
    loop {
        let kinds =
            ["\"\"\"", "'''"].into_iter().filter(|&kind| open.is_none_or(|open| open == kind));
        let Some((start, kind)) = kinds.filter_map(|kind| Some((line.find(kind)?, kind))).min()
        else {
            return open;
        };
        open = open.xor(Some(kind));
        line = &line[start + kind.len()..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;

    fn code(text: &str) -> String {
        code_in(text, Languages::builtin().named("python").unwrap(), Some("f"))
    }

    #[test]
    fn code_without_a_block_stays_as_it_is() {
        for text in [
            "    return 1\n",
            "def f():\n    \"\"\"\n    ```python\n    f()\n    ```\n    \"\"\"\n",
            "print('```')\nprint('```')\n",
            "x = 1  # ```\ny = 2  # ```\n",
            "",
        ] {
            assert_eq!(code(text), text);
        }
    }

    #[test]
    fn the_block_with_the_code_is_found() {
        for (text, expected) in [
            ("Here:\n```python\na\n```\nDone.", "a\n"),
            ("Here: ```Python3\r\na\r\n```", "a\r\n"),
            ("```\na\n```\nor rather\n```\nb\n```", "b\n"),
            ("```py\na\n```\nIt prints\n```\n7\n```\n```text\n7\n```", "a\n"),
            ("```python\ndef f(): 1\n```\nUse:\n```python\nf()\n```", "def f(): 1\n"),
            ("1. Do this:\n   ```python\n   if a:\n       b\n   ```", "if a:\n    b\n"),
            ("Cut off:\n```python\na\nb", "a\nb"),
            ("```python\na```", "a"),
            ("````python\n'''\n```\n'''\n````", "'''\n```\n'''\n"),
            ("a\n```\nThat is all.", "a\n"),
            ("    return 1\n```\nUse:\n```python\nf()\n```", "    return 1\n"),
        ] {
            assert_eq!(code(text), expected, "{text}");
        }
    }
}
