//! `{{name}}` in a problem's files.

use std::collections::BTreeMap;

use memchr::memmem;

/// A name that has no value stays as it is written.
pub fn with_constants(mut text: &[u8], constants: &BTreeMap<String, String>) -> Vec<u8> {
    let mut filled = Vec::with_capacity(text.len());
    while let Some(open) = memmem::find(text, b"{{") {
        let rest = &text[open + 2..];
        let length = rest.iter().take_while(|it| it.is_ascii_alphanumeric() || b"_.".contains(it));
        let (name, after) = rest.split_at(length.count());
        let value = str::from_utf8(name).ok().and_then(|name| constants.get(name));
        if let Some((value, after)) = value.zip(after.strip_prefix(b"}}")) {
            filled.extend([&text[..open], value.as_bytes()].concat());
            text = after;
        } else {
            filled.extend(&text[..=open]);
            text = &text[open + 1..];
        }
    }
    filled.extend(text);
    filled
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
