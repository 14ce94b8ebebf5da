//! The flags of the default output validator.

use crate::model::{Comparison, Match, Tolerance};

/// The comparison that these flags ask for. If a tolerance is given twice, the last is used.
pub fn comparison(flags: &[String]) -> Result<Comparison, String> {
    let mut comparison = Comparison { ignore_case: true, ..Comparison::default() };
    let zero = Tolerance::of_package(0.0, 0.0);
    let mut words = flags.iter().map(String::as_str);
    while let Some(flag) = words.next() {
        let mut bound = || match words.next().map(str::parse::<f64>) {
            Some(Ok(number)) if number.is_finite() && number >= 0.0 => Ok(number),
            _ => Err(format!("`{flag}` needs a number after it")),
        };
        match flag {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.mode = Match::Spaces,
            "float_tolerance" => {
                let bound = bound()?;
                comparison.tolerance = Some(Tolerance::of_package(bound, bound));
            }
            "float_absolute_tolerance" => {
                comparison.tolerance.get_or_insert(zero).absolute = bound()?
            }
            "float_relative_tolerance" => {
                comparison.tolerance.get_or_insert(zero).relative = bound()?
            }
            _ => return Err(format!("the default output validator has no flag `{flag}`")),
        }
    }
    Ok(comparison)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(flags: &str) -> Result<Comparison, String> {
        comparison(&Vec::from_iter(flags.split_whitespace().map(String::from)))
    }

    #[test]
    fn the_two_tolerances_are_kept_apart() {
        let tolerance =
            |flags| read(flags).unwrap().tolerance.map(|bounds| (bounds.absolute, bounds.relative));
        assert_eq!(tolerance(""), None);
        assert_eq!(tolerance("float_relative_tolerance 1E-3"), Some((0.0, 1e-3)));
        assert_eq!(tolerance("float_tolerance 1 float_absolute_tolerance 2"), Some((2.0, 1.0)));
        for flags in ["float_tolerance", "float_tolerance -1", "float_tolerance nan", "case"] {
            assert!(read(flags).is_err(), "{flags}");
        }
    }
}
