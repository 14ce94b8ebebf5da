//! Makes the arguments of a function smaller.
//!
//! Their structure is known, since they are JSON, but not what makes them valid. So `properties`
//! notes what is true of all the generator's samples, and a candidate of `edits` must keep that.

mod edits;
mod properties;

use std::collections::HashSet;

use super::tester::CandidateTester;
use crate::value::{Argument, Value, parse_arguments};
use edits::edits;
use properties::Properties;

/// The smallest failing arguments that were found. `None` if the input is not arguments.
pub fn shrink_arguments(
    input: &str,
    samples: &[String],
    tester: &mut dyn CandidateTester,
) -> Option<String> {
    let original = parse_arguments(input).ok()?;
    let mut all = vec![values(&original)];
    all.extend(
        samples.iter().flat_map(|sample| parse_arguments(sample)).map(|sample| values(&sample)),
    );
    all.retain(|sample| sample.len() == original.len());
    let properties = Properties::of(&all);

    let mut best = values(&original);
    let mut tried = HashSet::new();
    let (mut position, mut has_improved) = (0, false);
    // Each edit leaves fewer elements or letters, or numbers nearer to zero, so this loop ends.
    while !tester.is_out_of_time() {
        let proposed = edits(&best, &properties);
        let mut better = None;
        while better.is_none() && position < proposed.len() && !tester.is_out_of_time() {
            let (mut candidates, mut texts) = (Vec::new(), Vec::new());
            while texts.len() < tester.width()
                && position < proposed.len()
                && !tester.is_out_of_time()
            {
                let candidate = proposed[position].apply(&best, &properties);
                let text = written(&candidate, &original);
                if properties.allow(&candidate) && !tried.contains(&blake3::hash(text.as_bytes())) {
                    candidates.push((position, candidate));
                    texts.push(text);
                }
                position += 1;
            }
            let first = if texts.is_empty() { None } else { tester.first_failing(&texts) };
            // A tester with fewer cores would not have reached those after the first.
            let reached = first.map_or(texts.len(), |index| index + 1);
            tried.extend(texts[..reached].iter().map(|text| blake3::hash(text.as_bytes())));
            better = first.map(|index| candidates.swap_remove(index));
        }
        if let Some((edit, smaller)) = better {
            best = smaller;
            // The same edit often works again on what is left.
            position = edit;
            has_improved = true;
        } else if has_improved {
            position = 0;
            has_improved = false;
        } else {
            break;
        }
    }
    Some(written(&best, &original))
}

fn values(arguments: &[Argument]) -> Vec<Value> {
    arguments.iter().map(|argument| argument.value.clone()).collect()
}

/// The values on a line each, with the names that the original has.
fn written(values: &[Value], original: &[Argument]) -> String {
    let mut text = String::new();
    for (value, argument) in values.iter().zip(original) {
        let name = argument.name.as_ref().map(|name| format!("{name} = ")).unwrap_or_default();
        text += &format!("{name}{value}\n");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Failing<'a>(&'a dyn Fn(&str) -> bool, usize);

    impl CandidateTester for Failing<'_> {
        fn width(&self) -> usize {
            self.1
        }

        fn first_failing(&mut self, candidates: &[String]) -> Option<usize> {
            candidates.iter().position(|candidate| self.0(candidate))
        }

        fn is_out_of_time(&self) -> bool {
            false
        }
    }

    /// Shrinks the first input, which fails as long as it contains `needle`.
    fn shrunk(inputs: &[&str], needle: &str) -> String {
        let samples = Vec::from_iter(inputs[1..].iter().map(|sample| sample.to_string()));
        let fails = |text: &str| text.contains(needle);
        let [narrow, wide] = [1, 3].map(|width| {
            shrink_arguments(inputs[0], &samples, &mut Failing(&fails, width)).unwrap()
        });
        assert_eq!(narrow, wide);
        narrow.trim().replace('\n', "; ")
    }

    #[test]
    fn what_all_samples_have_in_common_is_kept() {
        for (inputs, needle, expected) in [
            (
                &["nums = [5,9,77,3,8], k = 3", "nums = [4,2], k = 1", "nums = [1], k = 1"][..],
                "77",
                "nums = [77]; k = 1",
            ),
            (&["[2,5,77,80], 3", "[1,4,6], 1", "[3,9], 0", "[7,8], 1"], "77", "[77]; 0"),
            (
                &["4, [1,2,77,4], [5,6,7,8]", "2, [9,1], [1,1]", "3, [8,8,5], [9,2,4]"],
                "77",
                "1; [77]; [1]",
            ),
            (&["[[1,2,3],[4,77,6],[7,8,9]]", "[[5,2],[3,4]]"], "77", "[[77]]"),
            (&["\"abcxde\"", "\"ba\""], "x", "\"x\""),
            (&["[4,2,9,null,77,5,null,1]", "[1,null,2]"], "77", "[4,2,9,null,77]"),
            (&["4, [[0,1],[1,2],[1,3]]", "3, [[0,1],[0,2]]"], "[1,2]", "3; [[0,1],[1,2]]"),
            (
                &[
                    r#"["Stack","push","pop","push"], [[],[3],[],[77]]"#,
                    r#"["Stack","pop"], [[],[]]"#,
                ],
                "77",
                r#"["Stack","push"]; [[],[77]]"#,
            ),
        ] {
            assert_eq!(shrunk(inputs, needle), expected);
        }
    }
}
