//! Makes sources of the files in which students also hand in code: notebooks, text files and pages.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::{Captures, Regex};
use serde_json::Value;

use super::platforms::ONLINE_TEXT;
use super::unpack::StudentFolder;
use crate::fs::{extension, file_name, file_stem, read_text};

/// Text that shows a program's language, with that language's extension. The first match counts.
const SIGNS: [(&str, &str); 15] = [
    ("#!/bin/sh", "sh"),
    ("#!/bin/bash", "sh"),
    ("<iostream>", "cpp"),
    ("<bits/stdc++.h>", "cpp"),
    ("std::cout", "cpp"),
    ("#include <c", "cpp"),
    ("#include", "c"),
    ("void main(String", "java"),
    ("System.out.", "java"),
    ("Console.Write", "cs"),
    ("fn main(", "rs"),
    ("func main(", "go"),
    ("console.log(", "js"),
    ("print(", "py"),
    ("import sys", "py"),
];

/// A source that was made from another file. Both paths are relative to the student's folder.
pub struct Converted {
    pub source: PathBuf,
    pub original: PathBuf,
}

/// Adds a source for each notebook, and for each file named like `avg.py.txt`. If the student then
/// has no source at all, online text and plain text files are taken for code if they look like it.
pub fn add_sources(folder: &mut StudentFolder) -> Result<Vec<Converted>> {
    let mut converted = Vec::new();
    let files = folder.files.clone();
    let languages = folder.languages;
    for file in &files {
        let path = folder.path.join(file);
        let inner = file.with_extension("");
        let found = match &*extension(file).to_lowercase() {
            "ipynb" => {
                read_notebook(&path).map(|(suffix, code)| (file.with_extension(suffix), code))
            }
            "txt" if languages.is_code(&inner) => read(&path).map(|code| (inner, code)),
            _ => continue,
        };
        match found {
            Ok((source, code)) => converted.extend(add(folder, file, source, &code)?),
            Err(error) => folder.leave_out(file, format!("{error:#}")),
        }
    }
    if folder.files.iter().any(|file| languages.by_extension(file).is_some()) {
        return Ok(converted);
    }
    for file in &files {
        let is_page = file_name(file) == ONLINE_TEXT;
        let is_text = ["txt", ""].contains(&&*extension(file).to_lowercase())
            && !["readme", "makefile", "cmakelists"].contains(&&*file_stem(file).to_lowercase());
        if (is_page || is_text)
            && let Ok(text) = read(&folder.path.join(file))
            && !text.contains('\0')
        {
            let code = if is_page { text_of_page(&text) } else { text };
            if let Some((_, suffix)) = SIGNS.iter().find(|(sign, _)| code.contains(sign)) {
                converted.extend(add(folder, file, file.with_extension(suffix), &code)?);
            }
        }
    }
    Ok(converted)
}

fn read(path: &Path) -> Result<String> {
    Ok(read_text(path)?)
}

/// Writes a source, unless the student has a file of that name.
fn add(
    folder: &mut StudentFolder,
    original: &Path,
    source: PathBuf,
    code: &str,
) -> Result<Option<Converted>> {
    if folder.path.join(&source).exists() {
        folder.leave_out(original, format!("there is {} too", file_name(&source)));
        return Ok(None);
    }
    folder.create(&source)?.write_all(code.as_bytes())?;
    folder.files.push(source.clone());
    Ok(Some(Converted { source, original: original.into() }))
}

/// The extension of a Jupyter notebook's language, and its code cells as one script.
fn read_notebook(path: &Path) -> Result<(String, String)> {
    let notebook: Value = serde_json::from_str(&read(path)?).context("it is not a notebook")?;
    let suffix = notebook["metadata"]["language_info"]["file_extension"].as_str().unwrap_or(".py");
    let suffix: String = suffix.chars().filter(char::is_ascii_alphanumeric).take(8).collect();
    let mut script = String::new();
    for cell in notebook["cells"].as_array().context("it is not a notebook: it has no cells")? {
        let code = match &cell["source"] {
            _ if cell["cell_type"] != "code" => continue,
            Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
            other => other.as_str().unwrap_or_default().to_owned(),
        };
        script += &if suffix == "py" { without_magics(&code) } else { code + "\n" };
    }
    Ok((suffix, script))
}

/// A cell's Python, without the commands that only IPython understands, such as `%time` and `!pip`.
fn without_magics(cell: &str) -> String {
    const MAGICS_WITH_PYTHON: [&str; 4] = ["%%time", "%%capture", "%%writefile", "%%file"];
    let start = cell.trim_start();
    if start.starts_with("%%") && !MAGICS_WITH_PYTHON.iter().any(|magic| start.starts_with(magic)) {
        return String::new();
    }
    let mut code = String::new();
    for line in cell.lines() {
        let text = line.trim_start();
        let indent = &line[..line.len() - text.len()];
        let is_magic =
            text.starts_with('%') && text.trim_start_matches('%').starts_with(char::is_alphabetic);
        if let Some(statement) = text.strip_prefix("%time ") {
            code += &format!("{indent}{statement}\n");
        } else if is_magic || (text.starts_with('!') && !text.starts_with("!=")) {
            code += &format!("{indent}pass  # {text}\n");
        } else {
            code += &format!("{line}\n");
        }
    }
    code
}

/// The text that a student typed, from the page in which Moodle or Canvas has saved it.
fn text_of_page(page: &str) -> String {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = concat!(
            r"(?s)<head>.*?</head>|<h1>.*?</h1>",
            r"|(?<break><br ?/?>|</(?:p|div|pre|li)>)\r?\n?",
            // Canvas indents the text after this tag.
            r"|<div[^>]*>\n +|<[^>]*>",
            r"|&(?<entity>#?[0-9A-Za-z]+);",
        );
        Regex::new(pattern).expect("a test uses the pattern")
    });
    let text = MARKUP.replace_all(page, |found: &Captures| match found.name("entity") {
        Some(name) => entity(name.as_str()).map_or_else(|| found[0].into(), String::from),
        None if found.name("break").is_some() => "\n".into(),
        None => String::new(),
    });
    // Editors keep indentation as spaces that do not break.
    text.replace('\u{a0}', " ").trim_start_matches(['\r', '\n']).to_owned()
}

/// The character of an entity. Both platforms save any other character as itself.
fn entity(name: &str) -> Option<char> {
    match name {
        "lt" => Some('<'),
        "gt" => Some('>'),
        "amp" => Some('&'),
        "quot" => Some('"'),
        "apos" => Some('\''),
        "nbsp" => Some(' '),
        _ => match name.strip_prefix("#x") {
            Some(digits) => char::from_u32(u32::from_str_radix(digits, 16).ok()?),
            None => char::from_u32(name.strip_prefix('#')?.parse().ok()?),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_gives_back_the_text_that_was_typed() {
        let page = "<!DOCTYPE html><html><head><title>a</title></head><body><h1>Ann</h1>\n\
            <div style=\"\">\n  <p>if a &lt; b:<br />\n&nbsp;\u{a0}print(&#39;&amp;lt;&#x27;)</p>\n\
            <pre><code>x\n  y</code></pre></div></body></html>";
        assert_eq!(text_of_page(page).trim_end(), "if a < b:\n  print('&lt;')\nx\n  y");
    }

    #[test]
    fn only_magics_are_taken_out_of_a_cell() {
        let cell = "%%time\nif a:\n  !ls\n%time f()\nb = (1\n  % 2\n  != 3)";
        let code = "pass  # %%time\nif a:\n  pass  # !ls\nf()\nb = (1\n  % 2\n  != 3)\n";
        assert_eq!(without_magics(cell), code);
        assert_eq!(without_magics("%%bash\nls"), "");
    }
}
