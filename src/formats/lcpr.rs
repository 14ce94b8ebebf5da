//! The `@lcpr case` comments that an editor plugin for LeetCode puts at the end of a source. They
//! have inputs, but no answers.

use std::path::Path;
use std::slice;

use anyhow::{Result, bail};

use super::shared::format::ProblemFormat;
use super::shared::package_dir::PackageDir;
use super::shared::samples::{Sample, spec_of_samples, spec_of_sources};
use super::shared::spec::ProblemSpec;
use crate::config::error_at_line;
use crate::function::support_for;

pub const FORMAT: ProblemFormat = ProblemFormat::SampleFiles(read_folder);

const START: &str = "@lcpr case=start";
const END: &str = "@lcpr case=end";

fn read_folder(dir: PackageDir) -> Result<Vec<ProblemSpec>> {
    let mut specs = Vec::new();
    for source in &dir.tree.list(dir.folder)?.sources {
        let language = dir.languages.by_extension(source);
        if language.is_some_and(|language| support_for(language).is_some())
            && dir.tree.scanner().mentions(source, START)
        {
            let read = read(source, &dir.tree.scanner().text(source));
            specs.extend(spec_of_sources(dir, source, dir.folder, slice::from_ref(source), read)?);
        }
    }
    Ok(specs)
}

fn read(source: &Path, text: &str) -> Result<ProblemSpec> {
    let mut samples = Vec::new();
    let mut lines = text.lines().zip(1..);
    while let Some((line, number)) = lines.next() {
        if without_comment_sign(line) != START {
            continue;
        }
        let mut input = String::new();
        loop {
            match lines.next().map(|(line, _)| without_comment_sign(line)) {
                Some(END) => break,
                Some(START) | None => {
                    bail!(error_at_line(source, number, format!("this case has no `{END}`")))
                }
                Some(line) => input += &with_line_ends(line),
            }
        }
        samples.push(Sample { input, answers: Vec::new() });
    }
    spec_of_samples("@lcpr", source, samples)
}

fn without_comment_sign(line: &str) -> &str {
    line.trim().trim_start_matches(['/', '#', '*']).trim_start()
}

/// A line with its end, in which each `\n` outside a string is a line end too.
fn with_line_ends(line: &str) -> String {
    let mut text = String::new();
    let mut is_in_string = false;
    let mut letters = line.chars();
    while let Some(letter) = letters.next() {
        is_in_string ^= letter == '"';
        if letter != '\\' {
            text.push(letter);
            continue;
        }
        match letters.next() {
            Some('n') if !is_in_string => text.push('\n'),
            escaped => text.extend([letter].into_iter().chain(escaped)),
        }
    }
    if !text.ends_with('\n') {
        text.push('\n');
    }
    text
}
