//! The URL by which a test names its problem. One problem may have several.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::{escape, regex};

const LIBRARY_CHECKER: &str = "yosupo/";
const AOJ_URL: &str = "http://judge.u-aizu.ac.jp/onlinejudge/description.jsp?id=$1";

/// For each form of URL: its pattern after the scheme, the problem's name, and the URL by which
/// competitive-verifier caches the problem.
#[rustfmt::skip]
const FORMS: [(&str, &str, &str); 6] = [
    (r"(?:judge|old)\.yosupo\.jp/problem/(\w+)", "yosupo/$1", "https://judge.yosupo.jp/problem/$1"),
    (r"judge\.u-aizu\.ac\.jp/onlinejudge/description\.jsp\?(?:.*&)?id=(\w+)", "aoj/$1", AOJ_URL),
    (
        r"onlinejudge\.u-aizu\.ac\.jp/(?:problems|(?:challenges|courses)/(?:sources|library/\d+|lesson/\d+)/\w+/\w+)/(\w+)/?(?:$|[?#])",
        "aoj/$1",
        AOJ_URL,
    ),
    (
        r"onlinejudge\.u-aizu\.ac\.jp/services/room\.html#(\w+)/problems/(\w)$",
        "aoj/$1/$2",
        "https://onlinejudge.u-aizu.ac.jp/services/room.html#$1/problems/$2",
    ),
    (r"yukicoder\.me/problems/no/0*(\d+)/?(?:$|[?#])", "yukicoder/$1", "https://yukicoder.me/problems/no/$1"),
    (r"yukicoder\.me/problems/0*(\d+)/?(?:$|[?#])", "yukicoder/id$1", "https://yukicoder.me/problems/$1"),
];

static PATTERNS: LazyLock<[Regex; FORMS.len()]> =
    LazyLock::new(|| FORMS.map(|(pattern, ..)| regex(&format!("^{pattern}"))));

#[derive(Clone, Debug, PartialEq)]
pub struct ProblemUrl {
    /// The problem's name, which all its URLs share.
    pub name: String,
    pub written: String,
    pub canonical: String,
}

impl ProblemUrl {
    pub fn parse(written: &str) -> Result<Self, String> {
        let not_url = || format!("`{}` is not a problem's URL", escape(written));
        let address = written.strip_prefix("https://").or(written.strip_prefix("http://"));
        let address = address.ok_or_else(not_url)?;
        for (pattern, (_, name, canonical)) in PATTERNS.iter().zip(FORMS) {
            if let Some(found) = pattern.captures(address) {
                let filled = |template| {
                    let mut text = String::new();
                    found.expand(template, &mut text);
                    text
                };
                let (name, canonical) = (filled(name), filled(canonical));
                return Ok(Self { name, written: written.into(), canonical });
            }
        }
        // A name is used as a relative path.
        let parts = address.split('/').filter(|part| !matches!(*part, "" | "." | ".."));
        let name = escape(Vec::from_iter(parts).join("/"));
        if name.is_empty() {
            return Err(not_url());
        }
        Ok(Self { name, written: written.into(), canonical: written.into() })
    }

    /// The name of the problem's folder in `library-checker-problems`, if it is from there.
    pub fn library_checker_id(&self) -> Option<&str> {
        self.name.strip_prefix(LIBRARY_CHECKER)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_urls_of_a_problem_give_one_name() {
        let aoj = "http://judge.u-aizu.ac.jp/onlinejudge/description.jsp?id=GRL_1_A";
        for written in [
            aoj,
            "https://judge.u-aizu.ac.jp/onlinejudge/description.jsp?lang=jp&id=GRL_1_A&x=1",
            "https://onlinejudge.u-aizu.ac.jp/problems/GRL_1_A",
            "https://onlinejudge.u-aizu.ac.jp/courses/library/5/GRL/1/GRL_1_A",
        ] {
            let url = ProblemUrl::parse(written).unwrap();
            assert_eq!((&*url.name, &*url.canonical), ("aoj/GRL_1_A", aoj), "{written}");
        }
        for (written, name) in [
            ("https://old.yosupo.jp/problem/two_sat/", "yosupo/two_sat"),
            ("http://yukicoder.me/problems/no/0499", "yukicoder/499"),
            ("https://yukicoder.me/problems/499", "yukicoder/id499"),
            ("https://onlinejudge.u-aizu.ac.jp/services/room.html#Camp/problems/A", "aoj/Camp/A"),
            ("https://judge.example/../tasks//a", "judge.example/tasks/a"),
        ] {
            assert_eq!(ProblemUrl::parse(written).unwrap().name, name);
        }
        for written in ["two_sat", "https://", "https://.."] {
            assert!(ProblemUrl::parse(written).is_err(), "{written}");
        }
    }
}
