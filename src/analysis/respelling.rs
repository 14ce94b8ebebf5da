//! Names that a spreadsheet has read as numbers or dates, and saved in its own format.

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// Whether `stored` could be what a spreadsheet made of `name`: `1` of `01`, `2-Jan` of `1-2`.
pub fn is_respelling(stored: &str, name: &str) -> bool {
    if let (Some(stored), Some(name)) = (number(stored), number(name)) {
        return stored == name;
    }
    let (Some(mut date), Some(parts)) = (date_parts(stored), date_parts(name)) else {
        let are_both =
            |word: &&str| name.eq_ignore_ascii_case(word) && stored.eq_ignore_ascii_case(word);
        return ["true", "false"].iter().any(are_both);
    };
    // A date may gain a year or a day, and its parts may change places.
    for part in parts {
        let Some(index) = date.iter().position(|other| other % 100 == part % 100) else {
            return false;
        };
        date.swap_remove(index);
    }
    true
}

fn number(text: &str) -> Option<f64> {
    text.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// The two or three numbers of a text that looks like a date.
fn date_parts(text: &str) -> Option<Vec<usize>> {
    let month = |word: &str| {
        Some(1 + MONTHS.iter().position(|name| word.to_lowercase().starts_with(name))?)
    };
    let mut parts = Vec::new();
    for word in text.split(['-', '/', '.', ' ']).filter(|word| !word.is_empty()) {
        parts.push(word.parse().ok().or_else(|| month(word))?);
    }
    matches!(parts.len(), 2 | 3).then_some(parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_dates_are_known_again() {
        for (stored, name) in [
            ("1", "001"),
            ("1,1", "1.10"),
            ("1.00E+05", "1e5"),
            ("2-Jan", "1-2"),
            ("02.01.2026", "1/2"),
            ("TRUE", "true"),
        ] {
            assert!(is_respelling(stored, name), "{stored} for {name}");
        }
        for (stored, name) in [
            ("2", "01"),
            ("2-Jan", "1-3"),
            ("2-Jan", "1-1"),
            ("a", "A"),
            ("t1", "t01"),
            ("nan", "NaN"),
        ] {
            assert!(!is_respelling(stored, name), "{stored} for {name}");
        }
    }
}
