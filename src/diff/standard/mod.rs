//! DMOJ's standard checkers, and testlib's with the verdicts of version 0.9.45.
//!
//! When both files are invalid, the error that testlib meets first decides. So the order of reads
//! matters everywhere in this module.

mod in_order;
mod lines;
mod reader;
mod result;
#[cfg(test)]
mod tests;
mod token_kind;
mod tokens;
mod unordered;

use std::io::{self, Read};

use crate::model::StandardChecker::{self, *};
use reader::TokenReader;
pub use result::StandardResult;
use result::{EarlyExit, Step};
use token_kind::TokenKind;

pub fn check(
    checker: StandardChecker,
    mut answer: impl Read,
    mut output: impl Read,
) -> io::Result<StandardResult> {
    match checker {
        Sorted => unordered::compare(unordered::line, &mut answer, &mut output),
        Unordered => unordered::compare(unordered::tokens, &mut answer, &mut output),
        Easy => unordered::compare(unordered::letters, &mut answer, &mut output),
        Identical => in_order::identical(answer, output),
        Linecount => in_order::linecount(answer, output),
        Rstripped => in_order::rstripped(answer, output),
        _ => match check_testlib(checker, &mut answer, &mut output) {
            Ok(()) => Ok(StandardResult::Accepted),
            Err(EarlyExit::Verdict(result)) => Ok(result),
            Err(EarlyExit::ReadError(error)) => Err(error),
        },
    }
}

fn check_testlib(checker: StandardChecker, answer: &mut dyn Read, output: &mut dyn Read) -> Step {
    let answer = &mut TokenReader::new(answer, StandardResult::BadAnswer);
    let output = &mut TokenReader::new(output, StandardResult::Rejected);
    // testlib skips a BOM in the output, but not in the answer.
    output.skip("\u{feff}".as_bytes())?;
    match checker {
        Fcmp | Lcmp => lines::compare(checker == Lcmp, answer, output),
        Icmp => tokens::one(TokenKind::Int32, answer, output),
        Dcmp => tokens::one(TokenKind::Relative(1e-6), answer, output),
        Rcmp | Acmp => tokens::one(TokenKind::Absolute(1.5e-6), answer, output),
        Hcmp => tokens::one_word(TokenKind::BigInt, answer, output),
        Yesno => tokens::one_word(TokenKind::YesNo, answer, output),
        Wcmp => tokens::all(TokenKind::Word, answer, output),
        Ncmp => tokens::all(TokenKind::Int64, answer, output),
        Nyesno => tokens::all(TokenKind::YesNo, answer, output),
        Rcmp4 => tokens::all(TokenKind::Relative(1e-4), answer, output),
        Rcmp6 => tokens::all(TokenKind::Relative(1e-6), answer, output),
        Rcmp9 => tokens::all(TokenKind::Relative(1e-9), answer, output),
        Rncmp => tokens::all(TokenKind::Absolute(1.5e-5), answer, output),
        Uncmp => tokens::unordered(answer, output),
        Caseicmp => tokens::cases_of_one(answer, output),
        Casencmp => tokens::cases_of_many(TokenKind::Int64BeforeNul, answer, output),
        Casewcmp => tokens::cases_of_many(TokenKind::Word, answer, output),
        Sorted | Unordered | Easy | Identical | Linecount | Rstripped => {
            unreachable!("not testlib's")
        }
    }?;
    output.expect("the end of the output", <[u8]>::is_empty)
}
