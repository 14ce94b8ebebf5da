//! The generators, the validators and the stored test data.

use std::fs;
use std::process::Command;

use crate::programs::{
    Scratch, compiling_script, files_in, input_of, is_interactive, program, repository, run, solve,
    stdout_of, stored_cases,
};

const PROBLEMS: [&str; 7] =
    ["mahjong", "guess-number", "guess-game", "orbs", "orbs-plan", "boxes", "blackjack"];

fn generate(problem: &str, seed: u64) -> String {
    stdout_of(program(problem, "generator").arg(seed.to_string()), b"")
}

fn assert_valid(problem: &str, input: &str) {
    stdout_of(&mut program(problem, "validator"), input.as_bytes());
}

#[track_caller]
fn assert_invalid(problem: &str, input: &str, line: usize, cause: &str) {
    let output = run(&mut program(problem, "validator"), input.as_bytes());
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.starts_with(&format!("line {line}: ")), "{message}");
    assert!(message.contains(cause), "{message}");
}

#[test]
fn validators_accept_the_stored_cases() {
    for problem in PROBLEMS {
        for case in stored_cases(problem) {
            assert_valid(problem, &case.input);
        }
    }
}

#[test]
fn validators_reject_loose_formatting() {
    for (input, line, cause) in [
        ("", 1, "ends too early"),
        ("2\n5\n", 3, "ends too early"),
        ("1\n5", 2, "line break is missing"),
        ("1\n5\n\n", 3, "expected the end"),
        ("1\r\n5\r\n", 1, r#"found "1\r""#),
        ("1\n5 \n", 2, r#"found """#),
        ("1\n5 6\n", 2, "found 2 numbers"),
        ("1\n05\n", 2, r#"found "05""#),
        ("1\n+5\n", 2, r#"found "+5""#),
        ("1\n99999999999999999999\n", 2, "n must be"),
    ] {
        assert_invalid("guess-number", input, line, cause);
    }
}

#[test]
fn validators_reject_bad_instances() {
    for (problem, instance, line, cause) in [
        ("mahjong", "1 1 1 1 1 2 3 4 5 6 7 8 9", 2, "more than 4"),
        ("mahjong", "0 1 1 1 2 2 3 4 5 6 7 8 9", 2, "1 to 9"),
        ("mahjong", "1 2 3", 2, "expected 13"),
        ("guess-number", "0", 2, "1 to 5000"),
        ("guess-number", "5001", 2, "1 to 5000"),
        ("guess-game", "0", 2, "1 to 1000"),
        ("guess-game", "1001", 2, "1 to 1000"),
        ("orbs", "2001 1", 2, "1 to 2000"),
        ("orbs", "2 2/OX/O", 4, "expected 2"),
        ("orbs-plan", "1 2/O.", 3, "O or X"),
        ("boxes", "8/1 2 3 4 5 6 7 8", 2, "1 to 7"),
        ("boxes", "2/1 10001", 3, "0 to 10000"),
        ("boxes", "3/4 5 4", 3, "twice"),
        ("blackjack", "", 2, "empty"),
        ("blackjack", "2T", 2, "not a card"),
        ("blackjack", "A2A", 2, "twice"),
    ] {
        assert_invalid(problem, &input_of(&[instance]), line, cause);
    }
}

#[test]
fn validators_limit_the_size_of_a_file() {
    for (problem, most) in [
        ("mahjong", 100_000),
        ("guess-number", 5_000),
        ("guess-game", 100),
        ("boxes", 6_000),
        ("blackjack", 100_000),
    ] {
        assert_invalid(problem, "0\n", 1, "T must be");
        assert_invalid(problem, &format!("{}\n", most + 1), 1, "T must be");
    }
    assert_invalid("orbs", "2\n1 1\nO\n2000 2000\n", 4, "more than 4000000");
}

#[test]
fn a_seed_alone_gives_a_small_valid_input() {
    for problem in PROBLEMS {
        for seed in (0..20).chain([u64::MAX]) {
            let input = generate(problem, seed);
            assert!(input.len() < 400, "{problem}, seed {seed}");
            assert_eq!(input, generate(problem, seed));
            assert_valid(problem, &input);
        }
    }
}

#[test]
fn generators_refuse_bad_arguments() {
    for problem in PROBLEMS {
        for arguments in ["", "-1", "1 unknown", "1 random 0 0", "1 random 9999999 3"] {
            let mut generator = program(problem, "generator");
            let output = run(generator.args(arguments.split_whitespace()), b"");
            assert_eq!(output.status.code(), Some(2), "{problem} {arguments}");
            assert!(output.stderr.starts_with(b"usage: "));
        }
    }
}

#[test]
fn small_inputs_expose_the_wrong_variants() {
    for (problem, right, wrong) in
        [("orbs", "flood", "greedy"), ("blackjack", "bitset", "ace-high")]
    {
        let mut inputs = (1..=200).map(|seed| generate(problem, seed));
        let differ = |input: String| solve(problem, right, &input) != solve(problem, wrong, &input);
        assert!(inputs.any(differ), "{problem}/{wrong} went unnoticed");
    }
}

#[test]
fn statements_show_the_first_sample() {
    let read = |path: String| fs::read_to_string(repository().join(path)).unwrap();
    for problem in PROBLEMS {
        let statement = read(format!("problems/{problem}/README.md"));
        let extensions: &[&str] = if is_interactive(problem) { &["in"] } else { &["in", "ans"] };
        for extension in extensions {
            let sample = read(format!("testdata/{problem}/sample-1.{extension}"));
            assert!(statement.contains(&format!("```text\n{sample}```")), "{problem}");
        }
    }
}

/// The programs that `scripts/rebuild-testdata` compiles, each as its problem and name.
fn programs_of_a_rebuild() -> Vec<(&'static str, &'static str)> {
    let mut programs = vec![
        ("mahjong", "solvers/counts"),
        ("guess-number", "solvers/quadratic"),
        ("orbs", "solvers/union-find"),
        ("orbs-plan", "solvers/spanning-tree"),
        ("boxes", "solvers/bfs-table"),
        ("blackjack", "solvers/bitset"),
    ];
    for problem in PROBLEMS {
        programs.extend([(problem, "generator"), (problem, "validator")]);
    }
    programs
}

#[test]
fn rebuilding_reproduces_the_test_data() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.0.join("boxes")).unwrap();
    scratch.write("boxes/stale.in", b"1\n");
    let (script, tools) = (repository().join("scripts/rebuild-testdata"), Scratch::new());
    let mut rebuild = compiling_script(&script, &programs_of_a_rebuild(), &tools);
    stdout_of(rebuild.arg(&scratch.0), b"");
    for problem in PROBLEMS {
        let stored = files_in(&repository().join("testdata").join(problem));
        let rebuilt = files_in(&scratch.0.join(problem));
        assert_eq!(Vec::from_iter(rebuilt.keys()), Vec::from_iter(stored.keys()));
        for (name, text) in &stored {
            assert!(rebuilt[name] == *text, "{problem}/{name} differs");
        }
    }
}

#[test]
fn a_failed_rebuild_keeps_the_old_data() {
    // A copy of the script that finds only the first problem fails midway.
    let partial = Scratch::new();
    fs::create_dir(partial.0.join("problems")).unwrap();
    for entry in ["scripts", "problems/_shared", "problems/mahjong"] {
        let mut copy = Command::new("cp");
        copy.arg("-R").arg(repository().join(entry));
        stdout_of(copy.arg(partial.0.join(entry)), b"");
    }
    let data = partial.0.join("testdata");
    fs::create_dir_all(data.join("mahjong")).unwrap();
    partial.write("testdata/mahjong/sample-1.in", b"old\n");
    let before = files_in(&data.join("mahjong"));

    let (script, tools) = (partial.0.join("scripts/rebuild-testdata"), Scratch::new());
    let mut reused = programs_of_a_rebuild();
    reused.retain(|&(problem, _)| problem == "mahjong");
    let output = run(&mut compiling_script(&script, &reused, &tools), b"");
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot build guess-number"));
    assert_eq!(files_in(&data.join("mahjong")), before);
    assert_eq!(fs::read_dir(&data).unwrap().count(), 1);
}
