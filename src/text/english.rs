//! Small pieces of English for messages.

/// A count with its noun: `1 case`, `2 cases`.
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

/// A message with a full stop, and with a capital unless it may start with a name.
pub fn as_sentence(message: &str) -> String {
    const FIRST_WORDS: [&str; 8] = ["the", "it", "to", "on", "from", "at", "cases", "no"];
    match message.split_once(' ') {
        Some((word, _)) if FIRST_WORDS.contains(&word) => {
            format!("{}{}.", message[..1].to_uppercase(), &message[1..])
        }
        _ => format!("{message}."),
    }
}

/// The `name: ` that starts a message about a problem. The top folder's problem has none.
pub fn problem_prefix(problem: &str) -> String {
    if problem == "." { String::new() } else { format!("{problem}: ") }
}

/// The end of a message that suggests the known word nearest to `typed`, if there is one.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    // `tic` is close enough to `tac`, but `cobol` is not close to `c`.
    const MIN_SIMILARITY: f64 = 0.78;
    let similarity = |word: &str| strsim::jaro_winkler(&typed.to_lowercase(), &word.to_lowercase());
    let nearest = known
        .into_iter()
        .filter(|word| similarity(word) >= MIN_SIMILARITY)
        .max_by(|a, b| similarity(a).total_cmp(&similarity(b)));
    nearest.map_or_else(String::new, |word| format!("; did you mean `{word}`?"))
}
