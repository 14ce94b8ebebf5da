//! testlib's checkers that read tokens. The caller rejects any output that they leave unread.

use super::reader::TokenReader;
use super::result::Step;
use super::token_kind::{TokenKind, integer};
use crate::text::counted;

const CASE: &[u8] = b"Case";

pub fn one(kind: TokenKind, answer: &mut TokenReader, output: &mut TokenReader) -> Step {
    answer.read(kind)?;
    compare_next(kind, answer, output)
}

/// Compares one token as hcmp and yesno do: an empty output is rejected before a bad answer.
pub fn one_word(kind: TokenKind, answer: &mut TokenReader, output: &mut TokenReader) -> Step {
    answer.expect(kind.noun(), |token| !token.is_empty())?;
    let expected = answer.token().to_vec();
    if !output.advance()?.is_empty() {
        if !kind.is_valid(&expected) {
            return Err(answer.unexpected(kind.noun()));
        } else if kind == TokenKind::BigInt {
            answer.expect("only one token", <[u8]>::is_empty)?;
        }
    }
    agree(kind, &expected, output)
}

pub fn all(kind: TokenKind, answer: &mut TokenReader, output: &mut TokenReader) -> Step {
    while answer.has_token()? {
        if matches!(kind, TokenKind::Word | TokenKind::YesNo | TokenKind::Int64)
            && !output.has_token()?
        {
            // Of these three, only ncmp checks that the rest of the answer is valid.
            let kind = if kind == TokenKind::Int64 { kind } else { TokenKind::Word };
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

pub fn unordered(answer: &mut TokenReader, output: &mut TokenReader) -> Step {
    let number = |reader: &mut TokenReader| {
        integer(reader.advance()?).ok_or_else(|| reader.unexpected(TokenKind::Int64.noun()))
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
    let count = |numbers: &[i64]| numbers.iter().filter(|&number| number == value).count();
    let (wanted, got) = (counted(count(&expected), "time"), counted(count(&actual), "time"));
    Err(output.error(format!("expected \"{value}\" {wanted}, got it {got}")))
}

/// Compares lines like `Case 1: 5`. An error anywhere in the answer comes before one in the output.
pub fn cases_of_one(answer: &mut TokenReader, output: &mut TokenReader) -> Step {
    let mut verdict = Ok(());
    let mut case = 0u64;
    while answer.has_token()? {
        case += 1;
        for word in [CASE, format!("{case}:").as_bytes()] {
            expect_word(word, answer)?;
            verdict = verdict.and_then(|()| expect_word(word, output));
        }
        answer.read(TokenKind::Int64)?;
        verdict = verdict.and_then(|()| compare_next(TokenKind::Int64, answer, output));
    }
    verdict
}

/// Compares lines like `Case 1: 5 6`. Within a case, the answer's errors come before the output's.
pub fn cases_of_many(kind: TokenKind, answer: &mut TokenReader, output: &mut TokenReader) -> Step {
    let ends_case = |token: &[u8]| token.is_empty() || token == CASE;
    let mut case = 0u64;
    while answer.has_token()? {
        case += 1;
        let mut verdict = Ok(());
        // A later `Case` has been read already, as the end of the case before.
        let already_read = if case > 1 { 1 } else { 0 };
        for word in [CASE, format!("{case}:").as_bytes()].into_iter().skip(already_read) {
            expect_word(word, answer)?;
            verdict = verdict.and_then(|()| expect_word(word, output));
        }
        while !ends_case(answer.advance()?) {
            if !kind.is_valid(answer.token()) {
                return Err(answer.unexpected(kind.noun()));
            }
            verdict = verdict.and_then(|()| compare_next(kind, answer, output));
        }
        verdict?;
        output.expect("the end of the case", ends_case)?;
    }
    Ok(())
}

fn expect_word(word: &[u8], reader: &mut TokenReader) -> Step {
    reader.advance()?;
    agree(TokenKind::Word, word, reader)
}

/// Compares the output's next token with the one just read from the answer.
fn compare_next(kind: TokenKind, answer: &TokenReader, output: &mut TokenReader) -> Step {
    output.advance()?;
    agree(kind, answer.token(), output)
}

fn agree(kind: TokenKind, expected: &[u8], output: &TokenReader) -> Step {
    let actual = output.token();
    if kind.agree(expected, actual) { Ok(()) } else { Err(output.mismatch(expected, actual)) }
}
