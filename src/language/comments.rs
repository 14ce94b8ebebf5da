//! Removes comments and string literals, so that searches see only code.

/// The source with each comment left out, and each string emptied.
pub fn without_comments_and_strings(source: &str, language_id: &str) -> String {
    strip(source, language_id, false)
}

pub fn without_comments(source: &str, language_id: &str) -> String {
    strip(source, language_id, true)
}

fn strip(source: &str, language_id: &str, keeps_strings: bool) -> String {
    let comments: &[(&str, &str)] = match language_id {
        "python" | "python2" | "ruby" | "shell" | "r" => &[("#", "\n")],
        "haskell" | "lua" => &[("--", "\n"), ("{-", "-}")],
        _ => &[("//", "\n"), ("/*", "*/")],
    };
    let mut code = String::new();
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let comment = comments.iter().find(|(open, _)| rest.starts_with(open));
        let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote));
        if let Some((open, close)) = comment {
            rest = rest[open.len()..].split_once(close).map_or("", |(_, after)| after);
            code.push('\n');
        } else if let Some(quote) = quote {
            let after = after_string(&rest[quote.len()..], quote);
            code.push_str(if keeps_strings { &rest[..rest.len() - after.len()] } else { "\"\"" });
            rest = after;
        } else {
            code.push(first);
            rest = &rest[first.len_utf8()..];
        }
    }
    code
}

/// The text after the closing quote. A single quote that is not closed ends with its line.
fn after_string<'a>(text: &'a str, quote: &str) -> &'a str {
    let mut characters = text.chars();
    loop {
        let rest = characters.as_str();
        if let Some(after) = rest.strip_prefix(quote) {
            return after;
        }
        match characters.next() {
            None => return "",
            Some('\n') if quote.len() == 1 => return rest,
            Some('\\') => {
                characters.next();
            }
            Some(_) => {}
        }
    }
}
