//! Derives outputs from a right one that are probably wrong, yet have the same form.
//!
//! Each keeps the number of tokens and the kind of each token, so a checker that looks only at the
//! format has no reason to reject it.

use std::ops::Range;

/// Answers of which each is the other's only well-formed alternative.
const OPPOSITES: [(&str, &str); 6] = [
    ("yes", "no"),
    ("true", "false"),
    ("possible", "impossible"),
    ("first", "second"),
    ("alice", "bob"),
    ("odd", "even"),
];

/// Distinct variations of `right`, with the smallest changes first. `other` is another case's answer.
pub fn wrong_outputs(right: &[u8], other: Option<&[u8]>) -> Vec<Vec<u8>> {
    let (numbers, words): (Vec<_>, Vec<_>) =
        tokens(right).into_iter().partition(|token| is_number(&right[token.clone()]));
    let mut decisions = words.clone();
    decisions.retain(|word| opposite(&right[word.clone()]).is_some());
    let flip = |word: &[u8]| opposite(word).unwrap_or_default();

    let mut outputs = Vec::new();
    for number in [numbers.last(), numbers.get(numbers.len() / 2), numbers.first()] {
        outputs.push(changed(right, number, nearby_number));
    }
    outputs.push(changed(right, decisions.last(), flip));
    outputs.push(changed(right, decisions.first(), flip));
    outputs.push(changed(right, numbers.last(), distant_number));
    for tokens in [&numbers, &words] {
        outputs.extend(swapped(right, tokens));
    }
    if let Some(other) = other.filter(|other| tokens(other).len() == numbers.len() + words.len()) {
        outputs.push(other.to_vec());
    }
    outputs.push(changed(right, numbers.last(), |_| b"0".to_vec()));
    outputs.push(changed(right, &numbers, distant_number));
    outputs.push(changed(right, &numbers, |_| b"0".to_vec()));
    if numbers.is_empty() && decisions.is_empty() {
        outputs.push(changed(right, words.last(), misspelled));
        outputs.push(changed(right, &words, misspelled));
    }

    let mut distinct = Vec::new();
    for output in outputs {
        if output != right && !distinct.contains(&output) {
            distinct.push(output);
        }
    }
    distinct
}

/// The position of each token.
fn tokens(text: &[u8]) -> Vec<Range<usize>> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    for token in text.split(u8::is_ascii_whitespace) {
        if !token.is_empty() {
            tokens.push(start..start + token.len());
        }
        start += token.len() + 1;
    }
    tokens
}

/// The text with each of these tokens, which are in order, replaced.
fn changed<'a>(
    text: &[u8],
    tokens: impl IntoIterator<Item = &'a Range<usize>>,
    change: impl Fn(&[u8]) -> Vec<u8>,
) -> Vec<u8> {
    let (mut result, mut copied) = (Vec::new(), 0);
    for token in tokens {
        result.extend(&text[copied..token.start]);
        result.extend(change(&text[token.clone()]));
        copied = token.end;
    }
    result.extend(&text[copied..]);
    result
}

/// The text with the last of these tokens and the nearest different one exchanged.
fn swapped(text: &[u8], tokens: &[Range<usize>]) -> Option<Vec<u8>> {
    let last = tokens.last()?;
    let later = &text[last.clone()];
    let other = tokens.iter().rfind(|&token| text[token.clone()] != *later)?;
    let earlier = &text[other.clone()];
    Some(changed(text, [other, last], |token| if token == later { earlier } else { later }.into()))
}

fn is_number(token: &[u8]) -> bool {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    digits.first().is_some_and(u8::is_ascii_digit)
        && str::from_utf8(token).is_ok_and(|text| text.parse::<f64>().is_ok())
}

/// The length of a number's sign and whole part.
fn whole_part(number: &[u8]) -> usize {
    1 + number[1..].iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// The number with its units digit changed by one.
fn nearby_number(number: &[u8]) -> Vec<u8> {
    let mut result = number.to_vec();
    let digit = &mut result[whole_part(number) - 1];
    *digit = if *digit == b'9' { b'8' } else { *digit + 1 };
    result
}

/// A number about a hundred times as large, which no tolerance covers.
fn distant_number(number: &[u8]) -> Vec<u8> {
    let (whole, fraction) = number.split_at(whole_part(number));
    [&nearby_number(whole), &b"07"[..], fraction].concat()
}

/// The word's opposite, in the same letter case.
fn opposite(word: &[u8]) -> Option<Vec<u8>> {
    let mut pairs = OPPOSITES.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
    let (_, opposite) = pairs.find(|(own, _)| word.eq_ignore_ascii_case(own.as_bytes()))?;
    let mut result = opposite.as_bytes().to_vec();
    if word[1].is_ascii_uppercase() {
        result.make_ascii_uppercase();
    } else if word[0].is_ascii_uppercase() {
        result[0].make_ascii_uppercase();
    }
    Some(result)
}

/// The word with its last character replaced, if possible by another of its own.
fn misspelled(word: &[u8]) -> Vec<u8> {
    let mut characters: Vec<char> = String::from_utf8_lossy(word).chars().collect();
    let last = characters.pop().unwrap_or_default();
    let replacement = match characters.iter().rfind(|&&character| character != last) {
        Some(&other) => other,
        None if last == 'A' => 'B',
        None if last.is_uppercase() => 'A',
        None if last == 'a' => 'b',
        None => 'a',
    };
    characters.push(replacement);
    String::from_iter(characters).into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variations(right: &str, other: &str) -> Vec<String> {
        let outputs = wrong_outputs(right.as_bytes(), Some(other.as_bytes()));
        outputs.into_iter().map(|output| String::from_utf8(output).unwrap()).collect()
    }

    #[test]
    fn numbers_stay_numbers_and_words_stay_words() {
        assert_eq!(variations("-9.5\n", "3\n"), ["-8.5\n", "-807.5\n", "3\n", "0\n"]);
        assert_eq!(variations("Yes", "No 1"), ["No"]);
        assert_eq!(variations("ab cd", ""), ["cd ab", "ab cc", "aa cc"]);
        assert_eq!(variations("NO 1 2", "")[..3], ["NO 1 3", "NO 2 2", "YES 1 2"]);
        assert_eq!(variations(" \n", "1"), [""; 0]);
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn the_number_of_tokens_is_kept(right in "([-0-9.eé ab\n]|yes|No){0,12}") {
            for output in wrong_outputs(right.as_bytes(), None) {
                proptest::prop_assert_eq!(tokens(&output).len(), tokens(right.as_bytes()).len());
            }
        }
    }
}
