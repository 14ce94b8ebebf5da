//! Expands the braces in the values of `--with` to every combination.

use anyhow::{Result, anyhow};

use crate::limits::{VARIANTS, check_count};
use crate::text::escape;

/// Each value with `{1,2}` and `{1..9}` expanded. Braces in quotes stay as they are.
pub fn expand_grids(values: &[String]) -> Result<Vec<String>> {
    let mut all = Vec::new();
    for value in values {
        let too_many = |error| anyhow!("--with {}: {error}", escape(value));
        let mut combinations = vec![String::new()];
        for choices in parts(value) {
            let count = all.len() + combinations.len() * choices.len();
            check_count(count, VARIANTS, "variants").map_err(too_many)?;
            let extend = |start: &String| {
                Vec::from_iter(choices.iter().map(|choice| format!("{start}{choice}")))
            };
            combinations = combinations.iter().flat_map(extend).collect();
        }
        all.extend(combinations);
    }
    Ok(all)
}

/// The choices for each part of a value. Plain text is a part with one choice.
fn parts(value: &str) -> Vec<Vec<String>> {
    let mut parts = Vec::new();
    let mut quote = None;
    let mut is_escaped = false;
    let mut done = 0;
    for (index, letter) in value.char_indices() {
        match letter {
            _ if index < done => {}
            _ if is_escaped => is_escaped = false,
            '\\' if quote != Some('\'') => is_escaped = true,
            '\'' | '"' if quote.is_none() => quote = Some(letter),
            _ if quote == Some(letter) => quote = None,
            '{' if quote.is_none() => {
                let Some((inside, _)) = value[index + 1..].split_once('}') else { continue };
                if let Some(choices) = choices(inside) {
                    parts.extend([vec![value[done..index].into()], choices]);
                    done = index + inside.len() + 2;
                }
            }
            _ => {}
        }
    }
    parts.push(vec![value[done..].into()]);
    parts
}

/// The values of `a,b`, `1..9` or `0..100..10`.
fn choices(inside: &str) -> Option<Vec<String>> {
    if inside.contains(',') {
        return Some(inside.split(',').map(|choice| choice.trim().into()).collect());
    }
    let numbers: Vec<i64> =
        inside.split("..").map(|text| text.trim().parse().ok()).collect::<Option<_>>()?;
    let (first, last, step) = match numbers[..] {
        [first, last] => (first, last, 1),
        [first, last, step] if step > 0 => (first, last, step),
        _ => return None,
    };
    let range = (first.min(last)..=first.max(last)).step_by(step as usize);
    Some(range.take(VARIANTS + 1).map(|number| number.to_string()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_ranges_give_every_combination() {
        for (value, expected) in [
            ("-DN={1,2} T={5, 9}", "-DN=1 T=5|-DN=1 T=9|-DN=2 T=5|-DN=2 T=9"),
            ("-O{0..2}", "-O0|-O1|-O2"),
            ("T=0.{10..30..10}", "T=0.10|T=0.20|T=0.30"),
            ("-DA='{1,2}' B=\\{3,4} é={x}{", "-DA='{1,2}' B=\\{3,4} é={x}{"),
        ] {
            assert_eq!(expand_grids(&[value.into()]).unwrap().join("|"), expected);
        }
        for value in ["A={1..99999999999}", "A={1..40} B={1..40}"] {
            assert!(
                expand_grids(&[value.into()]).unwrap_err().to_string().contains("1000 variants")
            );
        }
    }
}
