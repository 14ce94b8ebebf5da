//! Parses and formats durations, sizes, scores and other values that users type or read.

use std::time::Duration;

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

/// Reads `2`, `0.5`, `2s`, `500ms` or `1min`. A bare number counts seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    const WEEK: f64 = 7.0 * 24.0 * 3600.0;
    let seconds = parse_with_unit(text, |unit| match unit {
        "ms" => Some(1e-3),
        "" | "s" | "sec" | "second" | "seconds" => Some(1.0),
        "m" | "min" => Some(60.0),
        "h" => Some(3600.0),
        _ => None,
    });
    match seconds {
        Some(seconds) if (1e-3..=WEEK).contains(&seconds) => {
            Ok(Duration::from_micros((seconds * 1e6).round() as u64))
        }
        Some(_) => Err(format!("`{text}` is not between 1 ms and a week")),
        None => Err(format!("`{text}` is not a time such as 2, 0.5, 2s or 500ms")),
    }
}

/// Reads `256`, `256M` or `1GiB`. A bare number counts MiB, and `MB` means MiB as on every judge.
pub fn parse_size(text: &str) -> Result<u64, String> {
    const TIB: f64 = (1024 * GIB) as f64;
    let bytes = parse_with_unit(text, |unit| match unit {
        "b" => Some(1.0),
        "k" | "kb" | "kib" => Some(KIB as f64),
        "" | "m" | "mb" | "mib" => Some(MIB as f64),
        "g" | "gb" | "gib" => Some(GIB as f64),
        _ => None,
    });
    match bytes {
        Some(bytes) if (1.0..=TIB).contains(&bytes) => Ok(bytes.round() as u64),
        Some(_) => Err(format!(
            "`{text}` is not between 1 byte and 1024 GiB (a number without a unit means MiB)"
        )),
        None => Err(format!("`{text}` is not a size such as 256, 256M or 1GiB")),
    }
}

/// Reads an error bound such as `1e-6`.
pub fn parse_tolerance(text: &str) -> Result<f64, String> {
    match text.trim().parse::<f64>() {
        Ok(bound) if (0.0..1.0).contains(&bound) => Ok(bound),
        Ok(bound) if bound >= 1.0 => Err(format!(
            "a tolerance of {text} would accept almost any number; \
             the exponent's minus sign is probably missing, as in 1e-9"
        )),
        _ => Err(format!("`{text}` is not a tolerance such as 1e-6")),
    }
}

/// Reads `5` or `5%` as the fraction 0.05.
pub fn parse_percent(text: &str) -> Result<f64, String> {
    match text.trim().trim_end_matches('%').trim_end().parse::<f64>() {
        Ok(percent) if percent.is_finite() && percent >= 0.0 => Ok(percent / 100.0),
        _ => Err(format!("`{text}` is not a percentage such as 5")),
    }
}

/// Reads a factor of at least 1, such as `2` or `1.5x`.
pub fn parse_factor(text: &str) -> Result<f64, String> {
    match text.trim().trim_end_matches('x').parse() {
        Ok(factor @ 1.0..=1000.0) => Ok(factor),
        _ => Err(format!("`{text}` is not a factor from 1 to 1000")),
    }
}

/// Reads the name of a file in a solver's folder. An empty name means no file.
pub fn parse_file_name(text: &str) -> Result<String, String> {
    if text.contains(['/', '\0']) || matches!(text, "." | "..") {
        let text = text.escape_debug();
        return Err(format!("`{text}` is not a plain file name such as input.txt"));
    }
    Ok(text.into())
}

/// The path of a file in or under a solver's working folder, or an empty text for none.
pub fn parse_inner_path(text: &str) -> Result<String, String> {
    let parts = Vec::from_iter(text.split('/').filter(|part| *part != "."));
    let is_inside = !parts.is_empty() && parts.iter().all(|part| !matches!(*part, "" | ".."));
    if !text.is_empty() && (!is_inside || text.contains('\0')) {
        return Err(format!(
            "`{}` is not a plain file name such as input.txt, or one in a subfolder such as data/in.txt",
            text.escape_debug()
        ));
    }
    Ok(parts.join("/"))
}

/// Splits `NAME=VALUE`.
pub fn parse_variable(text: &str) -> Result<(String, String), String> {
    match text.split_once('=') {
        Some((name, value)) if !name.is_empty() && !text.contains('\0') => {
            Ok((name.into(), value.into()))
        }
        _ => Err("expected NAME=VALUE".into()),
    }
}

/// Reads a number and multiplies it by the factor of the unit that follows it.
fn parse_with_unit(text: &str, factor_of: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let text = text.trim();
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let factor = factor_of(&text[number.len()..].to_ascii_lowercase())?;
    Some(number.trim_end().parse::<f64>().ok()? * factor)
}

/// A measured time, to about three digits.
pub fn show_duration(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds if seconds < 0.009_995 => format!("{:.2} ms", seconds * 1e3),
        seconds if seconds < 0.099_95 => format!("{:.1} ms", seconds * 1e3),
        seconds if seconds < 0.999_5 => format!("{:.0} ms", seconds * 1e3),
        seconds if seconds < 99.995 => format!("{seconds:.2} s"),
        seconds => format!("{seconds:.0} s"),
    }
}

/// A configured time, exactly.
pub fn show_limit(duration: Duration) -> String {
    let micros = duration.as_micros() as f64;
    if duration < Duration::from_secs(1) {
        format!("{} ms", micros / 1e3)
    } else {
        format!("{} s", micros / 1e6)
    }
}

pub fn show_size(bytes: u64) -> String {
    let (unit, name) = match bytes {
        ..KIB => (1, "B"),
        KIB..MIB => (KIB, "KiB"),
        _ => (MIB, "MiB"),
    };
    if bytes.is_multiple_of(unit) {
        format!("{} {name}", bytes / unit)
    } else {
        format!("{:.1} {name}", bytes as f64 / unit as f64)
    }
}

/// A count, to four digits: `950`, `12.35 k`, `1.200 G`.
pub fn show_count(count: f64) -> String {
    let Some((unit, name)) = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|(unit, _)| count >= *unit)
    else {
        return format!("{count:.0}");
    };
    let places = 3usize.saturating_sub((count / unit).log10() as usize);
    format!("{:.places$} {name}", count / unit)
}

/// 2^53. Scores are floating-point numbers, which hold every whole number only up to this one.
pub const LARGEST_EXACT_SCORE: f64 = (1u64 << 53) as f64;

/// Whether two scores differ only by rounding errors.
pub fn is_same_score(one: f64, other: f64) -> bool {
    // The upper bound keeps whole numbers distinct, however large they are.
    (one - other).abs() <= (1e-9 * one.abs().max(other.abs())).clamp(1e-9, 0.01)
}

/// Rounds away the errors that sums of fractions leave in the last digits.
pub fn tidy_score(score: f64) -> f64 {
    // Adding zero turns -0 into 0.
    if score.fract() == 0.0 {
        return score + 0.0;
    }
    format!("{score:.14e}").parse().unwrap_or(score) + 0.0
}

pub fn show_score(score: f64) -> String {
    let places = if score.abs() < 1.0 { 6 } else { 3 };
    format!("{:.places$}", score + 0.0).trim_end_matches('0').trim_end_matches('.').into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_read_as_typed() {
        for (text, ms) in [("2", 2000), ("0.5", 500), ("2s", 2000), ("500 MS", 500)] {
            assert_eq!(parse_duration(text), Ok(Duration::from_millis(ms)));
        }
        for text in ["", "0", "-1", "nan", "inf", "1e99", "2 parsecs", "1,5"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_read_as_typed() {
        for text in ["256", "256M", "256 MB", "0.25GiB", "262144k"] {
            assert_eq!(parse_size(text), Ok(256 * MIB));
        }
        for text in ["", "0", "-5", "268435456", "lots"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_huge_tolerance_is_refused() {
        assert_eq!(parse_tolerance("1e-6"), Ok(1e-6));
        assert!(parse_tolerance("1e9").unwrap_err().contains("minus sign"));
        for text in ["1", "-1e-6", "nan", "inf", "x"] {
            assert!(parse_tolerance(text).is_err(), "{text}");
        }
    }

    #[test]
    fn measurements_keep_three_digits_and_limits_keep_all() {
        let shown = [420, 12_340, 999_700, 2_500_000].map(Duration::from_micros);
        assert_eq!(shown.map(show_duration), ["0.42 ms", "12.3 ms", "1.00 s", "2.50 s"]);
        assert_eq!(shown.map(show_limit), ["0.42 ms", "12.34 ms", "999.7 ms", "2.5 s"]);
        assert_eq!([12, 1536, 256 * MIB].map(show_size), ["12 B", "1.5 KiB", "256 MiB"]);
    }
}
