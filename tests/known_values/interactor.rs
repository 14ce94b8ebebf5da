//! The interactor of `guess-game`, and its solvers against it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Output, Stdio};

use crate::programs::{Scratch, input_of, program, run, solve, stored_cases};

const ACCEPTED: i32 = 0;
const REJECTED: i32 = 1;
const JUDGE_ERROR: i32 = 3;

fn input_for(games: impl IntoIterator<Item = usize>) -> String {
    input_of(&Vec::from_iter(games.into_iter().map(|n| n.to_string())))
}

/// Neither the output file nor the answer file exists.
fn interactor(scratch: &Scratch, input: &str) -> Command {
    let mut command = program("guess-game", "interactor");
    command.arg(scratch.write("input", input.as_bytes()));
    command.args(["output", "answer"].map(|name| scratch.0.join(name)));
    command
}

fn start(scratch: &Scratch, input: &str) -> Child {
    let mut command = interactor(scratch, input);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The exit code and the message, which must be one line with testlib's prefix.
fn verdict(outcome: Output) -> (i32, String) {
    let code = outcome.status.code().unwrap();
    let message = String::from_utf8(outcome.stderr).unwrap();
    let prefix = match code {
        ACCEPTED => "ok ",
        REJECTED => "wrong answer ",
        JUDGE_ERROR => "FAIL ",
        _ => panic!("exit code {code}: {message}"),
    };
    assert!(message.starts_with(prefix), "{message}");
    assert!(message.lines().count() == 1 && message.len() < 250, "{message}");
    (code, message)
}

fn against_solver(variant: &str, input: &str) -> (i32, String) {
    let scratch = Scratch::new();
    let mut judge = start(&scratch, input);
    let status = program("guess-game", &format!("solvers/{variant}"))
        .stdin(judge.stdout.take().unwrap())
        .stdout(judge.stdin.take().unwrap())
        .status();
    assert!(status.unwrap().success(), "{variant} crashed");
    let outcome = judge.wait_with_output().unwrap();
    assert!(!scratch.0.join("output").exists());
    verdict(outcome)
}

/// Sends the guesses without waiting for the replies.
fn against_text(input: &str, guesses: impl AsRef<[u8]>) -> (i32, String) {
    verdict(run(&mut interactor(&Scratch::new(), input), guesses.as_ref()))
}

/// Plays one game. `choose` gets the number of guesses made and the range that is left.
fn against_strategy(n: usize, choose: impl Fn(usize, usize, usize) -> usize) -> (i32, String) {
    let scratch = Scratch::new();
    let mut judge = start(&scratch, &input_for([n]));
    let mut replies = BufReader::new(judge.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(Vec::from_iter(replies.by_ref().take(2)), ["1".to_owned(), n.to_string()]);
    let (mut low, mut high) = (1, n);
    for turn in 0.. {
        let guess = choose(turn, low, high);
        writeln!(judge.stdin.as_ref().unwrap(), "{guess}").unwrap();
        match replies.next().as_deref() {
            Some("higher") => low = low.max(guess + 1),
            Some("lower") => high = high.min(guess - 1),
            Some("correct") | None => break,
            Some(reply) => panic!("the reply is {reply:?}"),
        }
        assert!(low <= high, "n = {n}: the replies leave no number");
    }
    verdict(judge.wait_with_output().unwrap())
}

/// As the interactor states it when it rejects a solver that guesses 1 for ever.
fn budget(n: usize) -> usize {
    let (code, message) = against_text(&input_for([n]), "1\n".repeat(7_000));
    assert_eq!(code, REJECTED, "{message}");
    let budget = message.split_whitespace().last().unwrap().parse().unwrap();
    assert!(message.contains(&format!("makes {} coins", budget + 1)), "{message}");
    budget
}

#[test]
fn budgets_are_the_known_values() {
    assert_eq!(against_text("1\n1\n", "1\n").0, ACCEPTED);
    assert_eq!(Vec::from_iter((2..=12).map(budget)), [1, 2, 4, 6, 8, 10, 12, 14, 16, 18, 21]);
    assert_eq!([100, 200, 1_000].map(budget), [400, 952, 6_753]);
}

#[test]
fn the_optimal_solver_is_made_to_spend_exactly_the_budget() {
    let spending = |coins| (ACCEPTED, format!("ok every number found, for {coins} coins in all\n"));
    assert_eq!(against_solver("optimal", &input_for(1..=100)), spending(17_575));
    for case in stored_cases("guess-game") {
        let budgets = solve("guess-number", "quadratic", &case.input);
        let total = budgets.lines().map(|line| line.parse::<usize>().unwrap()).sum();
        assert_eq!(against_solver("optimal", &case.input), spending(total), "{}", case.name);
    }
}

#[test]
fn binary_search_overspends() {
    let (code, message) = against_solver("binary-search", &input_for([3, 5, 3]));
    assert_eq!(code, REJECTED);
    assert!(message.contains("game 2 (n = 5): guessing 4 makes 7 coins"), "{message}");
    let cases = stored_cases("guess-game");
    let codes = cases.iter().map(|case| against_solver("binary-search", &case.input).0);
    assert!(codes.filter(|&code| code == REJECTED).count() > cases.len() / 2);
}

#[test]
fn exactly_the_optimal_first_guesses_pass() {
    const LARGEST: usize = 24;
    type Costs = [[usize; LARGEST + 1]; LARGEST + 2];
    let worst_case = |cost: &Costs, low: usize, high: usize, guess: usize| {
        guess + cost[low][guess - 1].max(cost[guess + 1][high])
    };
    let best_guess = |cost: &Costs, low, high| {
        (low..=high).min_by_key(|&guess| worst_case(cost, low, high, guess)).unwrap()
    };
    let mut cost: Costs = Default::default();
    for n in 2..=LARGEST {
        for low in (1..n).rev() {
            cost[low][n] = worst_case(&cost, low, n, best_guess(&cost, low, n));
        }
        for first in 1..=n {
            let (code, message) =
                against_strategy(
                    n,
                    |turn, low, high| {
                        if turn == 0 { first } else { best_guess(&cost, low, high) }
                    },
                );
            let is_optimal = worst_case(&cost, 1, n, first) == cost[1][n];
            let expected = if is_optimal { ACCEPTED } else { REJECTED };
            assert_eq!(code, expected, "n = {n}, first guess {first}: {message}");
        }
    }
}

#[test]
fn the_statement_shows_a_real_interaction() {
    let outcome = run(&mut interactor(&Scratch::new(), "2\n1\n4\n"), b"1\n1\n3\n4\n");
    assert_eq!(outcome.stdout, b"2\n1\ncorrect\n4\nhigher\nhigher\ncorrect\n");
    assert_eq!(verdict(outcome).0, ACCEPTED);
}

#[test]
fn accepts_blanks_around_a_guess() {
    assert_eq!(against_text("1\n4\n", " 1\r\n3\t\n4").0, ACCEPTED);
}

#[test]
fn rejects_nonsense() {
    let endless = "1".repeat(1_000_000);
    let table: &[(&[u8], &str)] = &[
        (b"", "end of the output"),
        (b"1\n3\n", "end of the output"),
        (b"\n", r#"found """#),
        (b"0\n", "must be 1 to 4"),
        (b"5\n", "must be 1 to 4"),
        (b"-1\n", "must be 1 to 4"),
        (b"99999999999999999999\n", "must be 1 to 4"),
        (b"1 3 4\n", r#"found "1 3 4""#),
        (b"? 1\n", r#"found "? 1""#),
        (b"1.0\n", r#"found "1.0""#),
        (b"\xff\0\x1b\n", r#"found "\xff\x00\x1b""#),
        (endless.as_bytes(), "longer than 100 bytes"),
        (b"1\n3\n2\n", "the budget is 4"),
    ];
    for (guesses, reason) in table {
        let (code, message) = against_text("1\n4\n", guesses);
        assert_eq!(code, REJECTED, "{message}");
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn a_solver_that_stops_listening_is_judged_by_its_guesses() {
    for (guesses, expected) in [("1\n3\n4\n", ACCEPTED), ("1\n", REJECTED)] {
        let scratch = Scratch::new();
        let mut judge = start(&scratch, "1\n4\n");
        drop(judge.stdout.take());
        judge.stdin.as_ref().unwrap().write_all(guesses.as_bytes()).unwrap();
        assert_eq!(verdict(judge.wait_with_output().unwrap()).0, expected);
    }
}

#[test]
fn a_bad_input_is_a_judge_error() {
    for input in ["", "2\n4\n", "1\n0\n", "1\n1001\n"] {
        let (code, message) = against_text(input, "1\n");
        assert_eq!(code, JUDGE_ERROR, "{message}");
        assert!(message.contains("input file"), "{message}");
    }
    assert_eq!(verdict(run(&mut program("guess-game", "interactor"), b"")).0, JUDGE_ERROR);
}
