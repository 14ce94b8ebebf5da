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

/// Words that a program has if it reads standard input.
const INPUT_WORDS: [&str; 5] = ["input", "stdin", "open(0", "cin", "scanf"];
/// Words that it has if it writes to standard output.
const OUTPUT_WORDS: [&str; 9] =
    ["print", "Print", "write", "Write", "puts", "putchar", "stdout", "cout", "console.log"];

/// The code of a sample, which is all of its text unless that has fences.
///
/// Of several blocks, this takes the last. But it prefers those that look like a solution, and then
/// those that are labelled with the language.
pub fn code_in(text: &str, language: &Language, function: Option<&str>) -> String {
    let text = text.rsplit_once("</think>").map_or(text, |(_, reply)| reply);
    let (before, blocks) = split(text);
    let is_solution = |lines: &[&str]| match function {
        Some(name) => is_function(lines, name),
        None => has_word(lines, &INPUT_WORDS),
    };
    let is_only_solution = function.is_some_and(|name| defines(&before, name))
        && !blocks.iter().any(|block| is_solution(&block.lines));
    if !blocks.is_empty() && (is_only_solution || starts_inside_a_block(text, &before, &blocks[0]))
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
        let has_definition = function.is_some_and(|name| defines(&block.lines, name));
        let prints = function.is_none() && has_word(&block.lines, &OUTPUT_WORDS);
        (is_code, has_definition, is_solution(&block.lines), prints, is_labelled)
    };
    match blocks.iter().filter(|block| !block.lines.is_empty()).max_by_key(rank) {
        Some(Block { indent, lines, .. }) => {
            lines.iter().map(|line| line.strip_prefix(indent).unwrap_or(line)).collect()
        }
        None => text.into(),
    }
}

/// Whether the prompt opened a fence, so that the text starts with code and its first fence ends that.
fn starts_inside_a_block(text: &str, before: &[&str], first: &Block) -> bool {
    let mut lines = before.iter().filter(|line| !line.trim().is_empty());
    let Some(first_line) = lines.clone().next() else { return false };
    let is_indented = first_line.starts_with("  ") || first_line.starts_with('\t');
    let introduces_block = lines.next_back().is_some_and(|line| line.trim_end().ends_with(':'));
    first.label.is_empty() && !introduces_block && (is_indented || text.matches(FENCE).count() == 1)
}

/// Whether a line that is no comment has one of the words.
fn has_word(lines: &[&str], words: &[&str]) -> bool {
    let is_comment =
        |line: &str| ["#", "//"].iter().any(|sign| line.trim_start().starts_with(sign));
    lines.iter().any(|line| !is_comment(line) && words.iter().any(|word| line.contains(word)))
}

/// Whether some lines define a Python function. Its signature alone does not.
fn defines(lines: &[&str], function: &str) -> bool {
    let starts = [format!("def {function}("), format!("{function} = lambda")];
    let is_start = |line: &&str| starts.iter().any(|start| line.trim_start().starts_with(start));
    let rest = lines.iter().position(is_start).map(|first| lines[first..].concat());
    rest.is_some_and(|rest| rest.trim_end().contains('\n') || !rest.trim_end().ends_with(':'))
}

/// Whether some lines are a function or its body, in any language, and not only a use of it.
fn is_function(lines: &[&str], name: &str) -> bool {
    let returns = |line: &&str| line.trim_start().starts_with("return ");
    defines(lines, name)
        || lines.iter().any(|line| returns(line) || line.contains("class Solution"))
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
    fn a_program_is_preferred_to_its_output() {
        let languages = Languages::builtin();
        let python = languages.named("python").unwrap();
        let text = "```\nprint(input())\n```\nOutput:\n```\n3\n```\n```python\n# Done\n```";
        assert_eq!(code_in(text, python, None), "print(input())\n");
        for quoted in ["n = input()", "# input: 1\n# prints 1"] {
            let text = format!("```python\nprint(input())\n```\n```python\n{quoted}\n```");
            assert_eq!(code_in(&text, python, None), "print(input())\n");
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
            ("```\ndef f(): 1\n```\nIts signature:\n```\ndef f():\n```", "def f(): 1\n"),
            ("```\nf = lambda: 1\n```\n```\nprint(f())\n```", "f = lambda: 1\n"),
            ("Cut off:\n```python\na\nb", "a\nb"),
            ("```python\na```", "a"),
            ("````python\n'''\n```\n'''\n````", "'''\n```\n'''\n"),
            ("a\n```\nThat is all.", "a\n"),
            (" Here:\n```\na\n```", "a\n"),
            ("Cut off:\n```\na", "a"),
            ("<think>\n```python\ndraft\n```\n</think>\n```\na\n```", "a\n"),
            ("```python\n    return 4\n```\n```python\nprint(f(2))\n```", "    return 4\n"),
            ("def f(): 1\n```python\nf()\n```", "def f(): 1\n"),
            ("    return 1\n```\nUse:\n```python\nf()\n```", "    return 1\n"),
        ] {
            assert_eq!(code(text), expected, "{text}");
        }
    }
}
