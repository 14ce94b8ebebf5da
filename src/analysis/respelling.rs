//! Names that a spreadsheet has taken for numbers or dates, and saved in its own spelling.

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// Whether `stored` could be what a spreadsheet made of `name`: `1` of `01`, `2-Jan` of `1-2`.
pub fn is_respelling(stored: &str, name: &str) -> bool {
    let number =
        |text: &str| text.replace(',', ".").parse::<f64>().ok().filter(|it| it.is_finite());
    if let (Some(stored), Some(name)) = (number(stored), number(name)) {
        return stored == name;
    }
    let (Some(mut date), Some(parts)) = (date_parts(stored), date_parts(name)) else {
        return ["true", "false"]
            .iter()
            .any(|it| name.eq_ignore_ascii_case(it) && stored.eq_ignore_ascii_case(it));
    };
    // A date may gain a year or a day, and its parts may change places.
    parts.into_iter().all(|part| {
        date.iter().position(|it| it % 100 == part % 100).map(|at| date.swap_remove(at)).is_some()
    })
}

fn date_parts(text: &str) -> Option<Vec<usize>> {
    let month = |word: &str| {
        MONTHS.iter().position(|it| word.to_lowercase().starts_with(it)).map(|index| index + 1)
    };
    let parts = text.split(['-', '/', '.', ' ']).filter(|part| !part.is_empty());
    let parts: Vec<usize> =
        parts.map(|part| part.parse().ok().or_else(|| month(part))).collect::<Option<_>>()?;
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
