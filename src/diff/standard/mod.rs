//! testlib's standard checkers, with the verdicts of version 0.9.45.
//!
//! When both files are faulty, the fault that testlib meets first decides. So the order of reads
//! matters everywhere in this module.

mod bags;
mod in_order;
mod kind;
mod lines;
mod reader;
#[cfg(test)]
mod tests;
mod tokens;

use std::io::{self, Read};

use crate::model::StandardChecker;
use kind::Kind;
use reader::Reader;

#[derive(Debug, PartialEq, Eq)]
pub enum StandardResult {
    Accepted,
    /// So many of the lines are right.
    Partial {
        right: u32,
        all: u32,
    },
    /// A wrong answer or a wrong format. The line is the output's.
    Rejected(String),
    /// The checker cannot make sense of the answer. The line is the answer's.
    BadAnswer(String),
}

/// Why a check ends early.
enum Stop {
    Found(StandardResult),
    Failed(io::Error),
}

type Step<T = ()> = Result<T, Stop>;

pub fn check(
    checker: StandardChecker,
    mut answer: impl Read,
    mut output: impl Read,
) -> io::Result<StandardResult> {
    if let Some(items) = bags::items_for(checker) {
        return bags::compare(items, answer, output);
    }
    match checker {
        StandardChecker::Identical => return in_order::identical(answer, output),
        StandardChecker::Linecount => return in_order::linecount(answer, output),
        _ => {}
    }
    match run(checker, &mut answer, &mut output) {
        Ok(()) => Ok(StandardResult::Accepted),
        Err(Stop::Found(finding)) => Ok(finding),
        Err(Stop::Failed(error)) => Err(error),
    }
}

fn run(checker: StandardChecker, answer: &mut dyn Read, output: &mut dyn Read) -> Step {
    use StandardChecker::*;
    let answer = &mut Reader::new(answer, StandardResult::BadAnswer);
    let output = &mut Reader::new(output, StandardResult::Rejected);
    // testlib does not do this for the answer.
    output.skip("\u{feff}".as_bytes())?;
    match checker {
        Fcmp | Lcmp => lines::compare(checker == Lcmp, answer, output),
        Icmp => tokens::one(Kind::Int32, answer, output),
        Dcmp => tokens::one(Kind::Relative(1e-6), answer, output),
        Rcmp | Acmp => tokens::one(Kind::Absolute(1.5e-6), answer, output),
        Hcmp => tokens::one_word(Kind::Huge, answer, output),
        Yesno => tokens::one_word(Kind::YesNo, answer, output),
        Wcmp => tokens::all(Kind::Word, answer, output),
        Sorted | Unordered | Easy | Identical | Linecount => {
            unreachable!("these are not testlib's")
        }
        Ncmp => tokens::all(Kind::Int64, answer, output),
        Nyesno => tokens::all(Kind::YesNo, answer, output),
        Rcmp4 => tokens::all(Kind::Relative(1e-4), answer, output),
        Rcmp6 => tokens::all(Kind::Relative(1e-6), answer, output),
        Rcmp9 => tokens::all(Kind::Relative(1e-9), answer, output),
        Rncmp => tokens::all(Kind::Absolute(1.5e-5), answer, output),
        Uncmp => tokens::unordered(answer, output),
        Caseicmp => tokens::cases_of_one(answer, output),
        Casencmp => tokens::cases_of_many(Kind::Int64BeforeNul, answer, output),
        Casewcmp => tokens::cases_of_many(Kind::Word, answer, output),
    }?;
    output.demand("the end of the output", <[u8]>::is_empty)
}
