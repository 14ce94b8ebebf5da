//! The checkers that come with testlib and DMOJ, which are built in and so need no compiler.

use strum::{EnumString, IntoStaticStr, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum StandardChecker {
    Wcmp,
    Lcmp,
    Fcmp,
    Ncmp,
    Uncmp,
    Icmp,
    Hcmp,
    Rcmp4,
    Rcmp6,
    Rcmp9,
    Dcmp,
    Rcmp,
    Acmp,
    Rncmp,
    Yesno,
    Nyesno,
    Caseicmp,
    Casencmp,
    Casewcmp,
    Sorted,
    Unordered,
    Easy,
    Identical,
    Linecount,
    Rstripped,
}

impl StandardChecker {
    #[cfg(test)]
    pub const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.first_chunk().unwrap();

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Parses a name such as `wcmp`, with or without Polygon's `std::` and `.cpp` around it.
    pub fn named(text: &str) -> Option<Self> {
        let text = text.strip_prefix("std::").unwrap_or(text);
        let text = text.strip_suffix(".cpp").unwrap_or(text);
        text.parse().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_name_is_known() {
        for checker in StandardChecker::ALL {
            let name = checker.name();
            assert_eq!(name, format!("{checker:?}").to_lowercase());
            for (prefix, suffix) in [("", ""), ("", ".cpp"), ("std::", ""), ("std::", ".cpp")] {
                let text = format!("{prefix}{name}{suffix}");
                assert_eq!(StandardChecker::named(&text), Some(checker));
            }
        }
        for text in ["", "std::", "WCMP", "wcmp.py", "files/wcmp.cpp", "pointscmp"] {
            assert_eq!(StandardChecker::named(text), None);
        }
    }
}
