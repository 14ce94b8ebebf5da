//! Expands the braces in the values of `--with` to every combination.

use anyhow::{Context, Error, Result, bail};

use crate::limits::{VARIANTS, check_count};
use crate::text::escape;

/// Each value with `{1,2}` and `{1..9}` expanded. Braces in quotes stay as they are.
pub fn expand_grids(values: &[String]) -> Result<Vec<String>> {
    let mut all = Vec::new();
    for value in values {
        let combinations = combinations(value, all.len());
        all.extend(combinations.with_context(|| format!("--with {}", escape(value)))?);
    }
    Ok(all)
}

fn combinations(value: &str, earlier_variants: usize) -> Result<Vec<String>> {
    let mut combinations = vec![String::new()];
    let mut rest = value;
    while let Some((before, inside, after)) = split_at_braces(rest) {
        let choices = choices(inside)?;
        let count = earlier_variants + combinations.len() * choices.len();
        check_count(count, VARIANTS, "variants").map_err(Error::msg)?;
        let mut longer = Vec::new();
        for start in &combinations {
            longer.extend(choices.iter().map(|choice| format!("{start}{before}{choice}")));
        }
        (combinations, rest) = (longer, after);
    }
    Ok(combinations.into_iter().map(|start| start + rest).collect())
}

/// The text before, inside and after the first braces that are not quoted.
fn split_at_braces(text: &str) -> Option<(&str, &str, &str)> {
    let mut quote = None;
    let mut letters = text.char_indices();
    while let Some((index, letter)) = letters.next() {
        if letter == '\\' && quote != Some('\'') {
            letters.next();
        } else if quote == Some(letter) {
            quote = None;
        } else if quote.is_none() && matches!(letter, '\'' | '"') {
            quote = Some(letter);
        } else if quote.is_none() && letter == '{' {
            let (inside, after) = text[index + 1..].split_once('}')?;
            return Some((&text[..index], inside, after));
        }
    }
    None
}

/// The values of `a,b`, `1..9` or `0..100..10`. Anything else stays as it is, with its braces.
fn choices(inside: &str) -> Result<Vec<String>> {
    if inside.contains(',') {
        let mut all = Vec::new();
        for item in inside.split(',').map(str::trim) {
            // An item such as `../a` is a path.
            let is_range =
                item.split_once("..").is_some_and(|(first, _)| first.parse::<f64>().is_ok());
            all.extend(if is_range { choices(item)? } else { vec![item.into()] });
            check_count(all.len(), VARIANTS, "variants").map_err(Error::msg)?;
        }
        return Ok(all);
    }
    if !inside.contains("..") {
        return Ok(vec![format!("{{{inside}}}")]);
    }
    let numbers: Option<Vec<i64>> =
        inside.split("..").map(|text| text.trim().parse().ok()).collect();
    let (first, last, step) = match numbers.as_deref() {
        Some(&[first, last]) if first <= last => (first, last, 1),
        Some(&[first, last, step]) if first <= last && step > 0 => (first, last, step as usize),
        _ => bail!(
            "a range is of rising whole numbers, as in {{0..100..10}}; list other values, as in {{0.1,0.5}}"
        ),
    };
    Ok((first..=last).step_by(step).take(VARIANTS + 1).map(|number| number.to_string()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_ranges_give_every_combination() {
        for (value, expected) in [
            ("-DN={1,2} T={5, 9}", "-DN=1 T=5|-DN=1 T=9|-DN=2 T=5|-DN=2 T=9"),
            ("T={1..3,7,../a}", "T=1|T=2|T=3|T=7|T=../a"),
            ("-O{0..2}", "-O0|-O1|-O2"),
            ("T=0.{10..30..10}", "T=0.10|T=0.20|T=0.30"),
            ("-DA='{1,2}' B=\\{3,4} é={x}{", "-DA='{1,2}' B=\\{3,4} é={x}{"),
        ] {
            assert_eq!(expand_grids(&[value.into()]).unwrap().join("|"), expected);
        }
        for (value, words) in [
            ("A={1..99999999999}", "1000 variants"),
            ("A={1..40} B={1..40}", "1000 variants"),
            ("A={9..1}", "rising whole numbers"),
            ("A={0.1..0.5}", "rising whole numbers"),
        ] {
            assert!(format!("{:#}", expand_grids(&[value.into()]).unwrap_err()).contains(words));
        }
    }
}
