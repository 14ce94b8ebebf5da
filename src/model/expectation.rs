use std::fmt;
use std::str::FromStr;

use super::Verdict;

/// The verdicts that a solver should get. The default is `AC` on every case.
///
/// It is written as verdicts joined by `|`. One of the plain ones must occur on some case, those
/// with a `?` may occur, and `AC` always may: `WA|TLE?`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Expectation {
    required: u16,
    allowed: u16,
}

impl Expectation {
    /// One of `required` must occur. With `AC` among them, failing is optional.
    pub fn new(required: &[Verdict], allowed: &[Verdict]) -> Self {
        let failures = |verdicts: &[Verdict]| {
            let failures = verdicts.iter().filter(|verdict| verdict.is_failure());
            failures.fold(0, |set, &verdict| set | bit(verdict))
        };
        Self {
            required: if required.contains(&Verdict::Accepted) { 0 } else { failures(required) },
            allowed: failures(required) | failures(allowed),
        }
    }

    /// Whether this verdict is a failure that was not foreseen.
    pub fn is_broken_by(self, verdict: Verdict) -> bool {
        verdict.is_failure() && self.allowed & bit(verdict) == 0
    }

    /// The failures of which one must occur; none for a solver that may pass.
    pub fn required(self) -> impl Iterator<Item = Verdict> {
        members(self.required)
    }
}

fn bit(verdict: Verdict) -> u16 {
    1 << verdict as u16
}

fn members(set: u16) -> impl Iterator<Item = Verdict> {
    Verdict::ALL.into_iter().filter(move |&verdict| set & bit(verdict) != 0)
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let required: Vec<&str> = self.required().map(Verdict::code).collect();
        f.write_str(&if required.is_empty() { "AC".into() } else { required.join("|") })?;
        members(self.allowed & !self.required).try_for_each(|verdict| write!(f, "|{verdict}?"))
    }
}

impl FromStr for Expectation {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut required, mut allowed) = (Vec::new(), Vec::new());
        for word in text.split('|') {
            match word.trim().strip_suffix('?') {
                Some(optional) => allowed.push(optional.parse()?),
                None => required.push(word.parse()?),
            }
        }
        Ok(Self::new(&required, &allowed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_written_form_reads_back() {
        for text in ["AC", "WA", "WA|TLE?", "TLE|MLE", "AC|TLE?"] {
            assert_eq!(text.parse::<Expectation>().unwrap().to_string(), text);
        }
        assert_eq!("TLE|AC".parse::<Expectation>().unwrap().to_string(), "AC|TLE?");
    }

    #[test]
    fn only_unforeseen_failures_break_it() {
        let expectation: Expectation = "WA|TLE?".parse().unwrap();
        let broken = Verdict::ALL.into_iter().filter(|&verdict| expectation.is_broken_by(verdict));
        assert_eq!(
            broken.map(Verdict::code).collect::<Vec<_>>(),
            ["PARTIAL", "MLE", "OLE", "RE", "CE"]
        );
    }
}
