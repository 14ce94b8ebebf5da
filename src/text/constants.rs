//! Replaces `{{name}}` in a problem's files with the value of that constant.

use std::collections::BTreeMap;

use memchr::memmem;

/// The text with the constants' values filled in. A name that has no value stays as it is written.
pub fn with_constants(text: &[u8], constants: &BTreeMap<String, String>) -> Vec<u8> {
    let mut filled = Vec::with_capacity(text.len());
    for_each_piece(text, constants, |piece| filled.extend(piece));
    filled
}

/// The length that `with_constants` would give, found without making the text.
pub fn length_with_constants(text: &[u8], constants: &BTreeMap<String, String>) -> u64 {
    let mut length = 0;
    for_each_piece(text, constants, |piece| length += piece.len() as u64);
    length
}

fn for_each_piece(
    mut text: &[u8],
    constants: &BTreeMap<String, String>,
    mut take: impl FnMut(&[u8]),
) {
    while let Some(open) = memmem::find(text, b"{{") {
        let rest = &text[open + 2..];
        let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte);
        let (name, after) = rest.split_at(rest.iter().take_while(is_in_name).count());
        if let Some(after) = after.strip_prefix(b"}}")
            && let Some(value) = str::from_utf8(name).ok().and_then(|name| constants.get(name))
        {
            take(&text[..open]);
            take(value.as_bytes());
            text = after;
        } else {
            take(&text[..=open]);
            text = &text[open + 1..];
        }
    }
    take(text);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn filled(text: &str) -> String {
        let constants =
            BTreeMap::from([("n".into(), "{{n.x}}".into()), ("n.x".into(), "7".into())]);
        String::from_utf8(with_constants(text.as_bytes(), &constants)).unwrap()
    }

    #[test]
    fn known_names_are_filled_in_once() {
        assert_eq!(
            filled("a[{{{n.x}}}] {{n}} {{m}} {{ n }} {{n"),
            "a[{7}] {{n.x}} {{m}} {{ n }} {{n"
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn text_without_known_names_stays(text in "[{}m.λ ]{0,20}") {
            prop_assert_eq!(filled(&text), text);
        }
    }
}
