//! The checkers that read tokens. Whatever they leave of the output is for the caller to reject.

use super::Step;
use super::kind::{Kind, integer};
use super::reader::Reader;
use crate::text::counted;

const CASE: &[u8] = b"Case";

pub fn one(kind: Kind, answer: &mut Reader, output: &mut Reader) -> Step {
    answer.read(kind)?;
    follow(kind, answer, output)
}

/// hcmp and yesno miss an output before they look at what the answer says.
pub fn one_word(kind: Kind, answer: &mut Reader, output: &mut Reader) -> Step {
    answer.demand(kind.noun(), |token| !token.is_empty())?;
    let expected = answer.token().to_vec();
    if !output.advance()?.is_empty() {
        if !kind.admits(&expected) {
            return Err(answer.unexpected(kind.noun()));
        } else if kind == Kind::Huge {
            answer.demand("only one token", <[u8]>::is_empty)?;
        }
    }
    agree(kind, &expected, output)
}

pub fn all(kind: Kind, answer: &mut Reader, output: &mut Reader) -> Step {
    while answer.has_token()? {
        if matches!(kind, Kind::Word | Kind::YesNo | Kind::Int64) && !output.has_token()? {
            // Of these three, only ncmp minds what the rest of the answer says.
            let kind = if kind == Kind::Int64 { kind } else { Kind::Word };
            answer.read(kind)?;
            let ends_early = output.mismatch(answer.token(), b"");
            while answer.has_token()? {
                answer.read(kind)?;
            }
            return Err(ends_early);
        }
        one(kind, answer, output)?;
    }
    Ok(())
}

pub fn unordered(answer: &mut Reader, output: &mut Reader) -> Step {
    let number = |reader: &mut Reader| {
        integer(reader.advance()?).ok_or_else(|| reader.unexpected(Kind::Int64.noun()))
    };
    let mut expected = Vec::new();
    while answer.has_token()? {
        expected.push(number(answer)?);
    }
    let mut actual = expected.iter().map(|_| number(output)).collect::<Step<Vec<_>>>()?;
    expected.sort_unstable();
    actual.sort_unstable();
    let Some((wanted, got)) = expected.iter().zip(&actual).find(|(a, b)| a != b) else {
        return Ok(());
    };
    let value = wanted.min(got);
    let count = |numbers: &[i64]| numbers.iter().filter(|&it| it == value).count();
    let (wanted, got) = (counted(count(&expected), "time"), counted(count(&actual), "time"));
    Err(output.fault(format!("expected \"{value}\" {wanted}, got it {got}")))
}

/// `Case 1: 5`. A fault anywhere in the answer comes before one in the output.
pub fn cases_of_one(answer: &mut Reader, output: &mut Reader) -> Step {
    let (mut verdict, mut case) = (Ok(()), 0u64);
    while answer.has_token()? {
        case += 1;
        for word in [CASE, format!("{case}:").as_bytes()] {
            literal(word, answer)?;
            verdict = verdict.and_then(|()| literal(word, output));
        }
        answer.read(Kind::Int64)?;
        verdict = verdict.and_then(|()| follow(Kind::Int64, answer, output));
    }
    verdict
}

/// `Case 1: 5 6`. Within a case, a fault in the answer comes before one in the output.
pub fn cases_of_many(kind: Kind, answer: &mut Reader, output: &mut Reader) -> Step {
    let ends_case = |token: &[u8]| token.is_empty() || token == CASE;
    let mut case = 0u64;
    while answer.has_token()? {
        case += 1;
        // A later `Case` has been read already, as the end of the case before.
        let mut verdict = Ok(());
        for word in [CASE, format!("{case}:").as_bytes()].into_iter().skip(usize::from(case > 1)) {
            literal(word, answer)?;
            verdict = verdict.and_then(|()| literal(word, output));
        }
        while !ends_case(answer.advance()?) {
            if !kind.admits(answer.token()) {
                return Err(answer.unexpected(kind.noun()));
            }
            verdict = verdict.and_then(|()| follow(kind, answer, output));
        }
        verdict?;
        output.demand("the end of the case", ends_case)?;
    }
    Ok(())
}

fn literal(word: &[u8], reader: &mut Reader) -> Step {
    reader.advance()?;
    agree(Kind::Word, word, reader)
}

/// Reads the output's counterpart of the token that the answer has just given.
fn follow(kind: Kind, answer: &Reader, output: &mut Reader) -> Step {
    output.advance()?;
    agree(kind, answer.token(), output)
}

fn agree(kind: Kind, expected: &[u8], output: &Reader) -> Step {
    let actual = output.token();
    if kind.agree(expected, actual) { Ok(()) } else { Err(output.mismatch(expected, actual)) }
}
