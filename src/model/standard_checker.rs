//! The checkers that come with testlib and DMOJ, which are built in and so need no compiler.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
}

impl StandardChecker {
    #[rustfmt::skip]
    pub const ALL: [Self; 24] = [
        Self::Wcmp, Self::Lcmp, Self::Fcmp, Self::Ncmp, Self::Uncmp, Self::Icmp, Self::Hcmp,
        Self::Rcmp4, Self::Rcmp6, Self::Rcmp9, Self::Dcmp, Self::Rcmp, Self::Acmp, Self::Rncmp,
        Self::Yesno, Self::Nyesno, Self::Caseicmp, Self::Casencmp, Self::Casewcmp,
        Self::Sorted, Self::Unordered, Self::Easy, Self::Identical, Self::Linecount,
    ];

    pub fn name(self) -> &'static str {
        const NAMES: [&str; StandardChecker::ALL.len()] = [
            "wcmp",
            "lcmp",
            "fcmp",
            "ncmp",
            "uncmp",
            "icmp",
            "hcmp",
            "rcmp4",
            "rcmp6",
            "rcmp9",
            "dcmp",
            "rcmp",
            "acmp",
            "rncmp",
            "yesno",
            "nyesno",
            "caseicmp",
            "casencmp",
            "casewcmp",
            "sorted",
            "unordered",
            "easy",
            "identical",
            "linecount",
        ];
        NAMES[self as usize]
    }

    /// Takes `wcmp`, with or without Polygon's `std::` and `.cpp` around it.
    pub fn named(text: &str) -> Option<Self> {
        let text = text.strip_prefix("std::").unwrap_or(text);
        let text = text.strip_suffix(".cpp").unwrap_or(text);
        Self::ALL.into_iter().find(|checker| checker.name() == text)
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
                assert_eq!(
                    StandardChecker::named(&format!("{prefix}{name}{suffix}")),
                    Some(checker)
                );
            }
        }
        for text in ["", "std::", "WCMP", "wcmp.py", "files/wcmp.cpp", "pointscmp"] {
            assert_eq!(StandardChecker::named(text), None);
        }
    }
}
