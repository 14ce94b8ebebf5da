//! The verdicts that a solver is expected to get.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantNames};

use super::Verdict;

/// The verdicts that a solver should get. The default is `AC` on every case.
///
/// It is written as verdicts joined by `|`. One of the plain ones must occur on some case, those
/// with a `?` may occur, and `AC` always may: `WA|TLE?`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Expectation {
    /// Sets of failures, with one bit for each verdict.
    required: u16,
    allowed: u16,
}

impl Expectation {
    /// One of `required` must occur. With `AC` among them, failing is optional.
    pub fn new(required: &[Verdict], allowed: &[Verdict]) -> Self {
        Self {
            required: if required.contains(&Verdict::Accepted) { 0 } else { failures(required) },
            allowed: failures(required) | failures(allowed),
        }
    }

    /// Any failure may occur, and none has to.
    pub fn anything() -> Self {
        Self::new(&[], &Verdict::ALL)
    }

    /// Any failure but a compile error may occur.
    pub fn at_run_time() -> Self {
        Self { required: 0, allowed: Self::anything().allowed & !bit(Verdict::CompileError) }
    }

    /// This expectation without the failures that `other` does not allow.
    pub fn within(self, other: Self) -> Self {
        Self { required: self.required & other.allowed, allowed: self.allowed & other.allowed }
    }

    /// This expectation plus the failures that `other` requires or allows.
    pub fn or(self, other: Self) -> Self {
        Self { required: self.required | other.required, allowed: self.allowed | other.allowed }
    }

    /// Whether the solver may fail in another way than with a partial score.
    pub fn allows_failure(self) -> bool {
        self.allowed & !bit(Verdict::Partial) != 0
    }

    /// Whether this verdict decides the outcome, whatever the remaining cases give.
    pub fn is_settled_by(self, verdict: Verdict) -> bool {
        let is_outright = verdict.is_failure() && verdict != Verdict::Partial;
        let is_enough = self.required == 0 || self.required & bit(verdict) != 0;
        is_outright && (is_enough || self.is_violated_by(verdict))
    }

    /// The form for people, such as `TLE, maybe WA` or `anything`.
    pub fn in_brief(self) -> String {
        let at_run_time = Self::at_run_time().allowed & !bit(Verdict::Partial);
        if self.allowed & at_run_time != at_run_time {
            let allowed = Vec::from_iter(members(self.allowed & !self.required).map(Verdict::code));
            let maybe = if allowed.is_empty() { "" } else { ", maybe " };
            return format!(
                "{}{maybe}{}",
                Self { allowed: self.required, ..self },
                allowed.join("|")
            );
        }
        match self.required {
            0 => "anything".into(),
            required if required & at_run_time == at_run_time => "any failure".into(),
            required => format!("{}, then anything", Self { required, allowed: required }),
        }
    }

    /// Whether this verdict is a failure that is not allowed.
    pub fn is_violated_by(self, verdict: Verdict) -> bool {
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

fn failures(verdicts: &[Verdict]) -> u16 {
    let failures = verdicts.iter().filter(|verdict| verdict.is_failure());
    failures.fold(0, |set, &verdict| set | bit(verdict))
}

fn members(set: u16) -> impl Iterator<Item = Verdict> {
    Verdict::ALL.into_iter().filter(move |&verdict| set & bit(verdict) != 0)
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let required: Vec<&str> = self.required().map(Verdict::code).collect();
        f.write_str(&if required.is_empty() { "AC".into() } else { required.join("|") })?;
        for verdict in members(self.allowed & !self.required) {
            write!(f, "|{verdict}?")?;
        }
        Ok(())
    }
}

impl FromStr for Expectation {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut required = Vec::new();
        let mut allowed = Vec::new();
        for word in text.split('|') {
            match word.trim().strip_suffix('?') {
                Some(optional) => allowed.push(optional.parse()?),
                None => required.push(word.parse()?),
            }
        }
        Ok(Self::new(&required, &allowed))
    }
}

/// How many of a problem's cases a run has. An expected failure must occur only if it has all.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Coverage {
    All,
    Some,
    /// All, together with the other shards.
    Shard,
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
    fn only_failures_that_are_not_allowed_violate_it() {
        let expectation: Expectation = "WA|TLE?".parse().unwrap();
        let broken =
            Verdict::ALL.into_iter().filter(|&verdict| expectation.is_violated_by(verdict));
        assert_eq!(
            broken.map(Verdict::code).collect::<Vec<_>>(),
            ["PARTIAL", "MLE", "OLE", "RE", "CE"]
        );
    }
}
