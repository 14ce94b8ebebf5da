//! Small pieces of English for messages.

/// The words of a line in a script of tests. Only double quotes have a meaning.
pub fn split_words(line: &str) -> Vec<String> {
    let mut is_quoted = false;
    let words = line.split(|c: char| {
        is_quoted ^= c == '"';
        c.is_whitespace() && !is_quoted
    });
    words.filter(|word| !word.is_empty()).map(|word| word.replace('"', "")).collect()
}

/// `1 case`, `2 cases`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few items, and how many more there are.
pub fn listed(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 6;
    let mut items = items.into_iter();
    let first: Vec<String> = items.by_ref().take(MOST).map(|item| item.as_ref().into()).collect();
    match items.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// What goes before a sentence about a problem. The root's own goes without saying.
pub fn problem_prefix(problem: &str) -> String {
    if problem == "." { String::new() } else { format!("{problem}: ") }
}

/// A sentence's tail that offers the known word nearest to `typed`, if there is any.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let likeness = |word: &str| strsim::jaro_winkler(&typed.to_lowercase(), &word.to_lowercase());
    let nearest = known
        .into_iter()
        .filter(|word| likeness(word) > 0.0)
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    nearest.map_or_else(String::new, |word| format!("; did you mean `{word}`?"))
}
