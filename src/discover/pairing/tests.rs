//! Tests of pairing, over the naming conventions of many judges.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use proptest::prelude::*;

use super::pair::{pair, pair_by_words};
use crate::testing::seeded;

/// Each case as `input > answer`, and each orphan as `> answer`.
fn paired(files: &[impl AsRef<str>]) -> BTreeSet<String> {
    let paths: Vec<PathBuf> =
        files.iter().map(|file| Path::new("/home/in/x").join(file.as_ref())).collect();
    let paths: Vec<&Path> = paths.iter().map(PathBuf::as_path).collect();
    let pairing = pair(&paths, |_| false);
    let short = |path: &Path| path.strip_prefix("/home/in/x").unwrap().display().to_string();
    let cases = pairing.cases.iter().map(|case| match case.answer {
        Some(answer) => format!("{} > {}", short(case.input), short(answer)),
        None => short(case.input),
    });
    cases.chain(pairing.unmatched_answers.iter().map(|path| format!("> {}", short(path)))).collect()
}

#[track_caller]
fn assert_pairs(files: &str, expected: &[&str]) {
    let files: Vec<&str> = files.split_whitespace().collect();
    assert_eq!(paired(&files), expected.iter().map(ToString::to_string).collect());
}

const CONVENTIONS: [(&str, &str); 25] = [
    ("test/sample-#.in", "test/sample-#.out"),
    ("in/#.txt", "out/#.txt"),
    ("#.in", "#.ans"),
    ("I.#", "O.#"),
    ("input/input#.txt", "output/output#.txt"),
    ("t.in.#a", "t.out.#a"),
    ("t.dummy.in.#", "t.dummy.out.#"),
    ("t.in#", "t.ou#"),
    ("t.#-124.in", "t.#-124.sol"),
    ("in#.txt", "ans#.txt"),
    ("#/input.txt", "#/expected_output.txt"),
    ("case#/in", "case#/out"),
    ("TEST#.IN", "TEST#.OUT"),
    ("Test#.IN", "test#.ans"),
    ("tests/#", "tests/#.a"),
    ("#.txt", "#_expected.txt"),
    ("#.dat", "#.ans"),
    ("#.in.txt", "#.out.txt"),
    ("testInput#.txt", "testOutput#.txt"),
    ("sampleinput#.txt", "sampleoutput#.txt"),
    ("inputs/big/#.in", "expected/big/#.out"),
    ("#_in.txt", "#_out.txt"),
    ("#.INP", "#.OUT"),
    ("in/#.in", "out/#.in"),
    ("fin#", "fout#"),
];

#[test]
fn a_problem_may_be_named_like_a_role_word() {
    assert_pairs("fin.in fin.out", &["fin.in > fin.out"]);
    assert_pairs("fin1.in fin1.ok fin2.in fin2.ok", &["fin1.in > fin1.ok", "fin2.in > fin2.ok"]);
}

#[test]
fn an_answer_goes_to_the_input_that_is_spelled_like_it() {
    assert_pairs("in input.txt output.txt", &["in", "input.txt > output.txt"]);
    assert_pairs("in.txt input.txt output.txt", &["in.txt", "input.txt > output.txt"]);
    assert_pairs("in in.txt input.txt out.txt", &["in", "in.txt > out.txt", "input.txt"]);
    assert_pairs("Gift-practice.in Gift.out", &["Gift-practice.in", "> Gift.out"]);
    assert_pairs("A-small-practice.in A-small.out", &["A-small-practice.in > A-small.out"]);
}

#[test]
fn role_words_in_a_stem_do_not_mislead() {
    assert_pairs(
        "a.in a.out i.in i.out o.in o.out in.in in.out out.in out.ans",
        &["a.in > a.out", "i.in > i.out", "o.in > o.out", "in.in > in.out", "out.in > out.ans"],
    );
    assert_pairs("1.in 1.out 1_ok.in 1_ok.out", &["1.in > 1.out", "1_ok.in > 1_ok.out"]);
    assert_pairs("check-in.in check-out.in", &["check-in.in", "check-out.in"]);
    assert_pairs("i/1.in o/1.out", &["i/1.in", "> o/1.out"]);
    assert_pairs("I/in1 I/out1 O/in1 O/out1", &["I/in1 > I/out1", "O/in1 > O/out1"]);
    assert_pairs("i.in o.out", &["i.in", "> o.out"]);
    assert_pairs("I/metadata.json O/metadata.json I/Makefile O/Makefile", &[]);
    assert_pairs("i/1.txt o/1.txt", &["i/1.txt > o/1.txt"]);
    assert_pairs("inputf.in outputf.in", &["inputf.in > outputf.in"]);
}

#[test]
fn a_file_called_test_is_the_input_of_an_answer_that_has_no_other() {
    assert_pairs("test1.txt expected1.txt", &["test1.txt > expected1.txt"]);
    assert_pairs("Case2.in output2.txt", &["Case2.in > output2.txt"]);
    assert_pairs(
        "test_input.txt output.txt expected_output.txt",
        &["test_input.txt > expected_output.txt"],
    );
    assert_pairs("test1.txt input1.txt output1.txt", &["input1.txt > output1.txt"]);
    assert_pairs("test.in output.txt", &["test.in", "> output.txt"]);
    assert_pairs("test.txt expected.txt", &["> expected.txt"]);
    assert_pairs("tests/big.in expected/big.out", &["tests/big.in > expected/big.out"]);
    assert_pairs("tests/test1.txt answers/test1.txt", &["tests/test1.txt > answers/test1.txt"]);
    assert_pairs("tests/test1.txt out/output1.txt", &["tests/test1.txt > out/output1.txt"]);
    assert_pairs("tests/1.in tests/1.ans out/1.out", &["tests/1.in > tests/1.ans", "> out/1.out"]);
}

#[test]
fn input_and_output_may_end_a_longer_word() {
    for stem in ["day1", "day01", "my", "puzzle", "BIG"] {
        let [input, answer] = ["input", "output"].map(|role| format!("{stem}{role}.txt"));
        assert_pairs(&format!("{input} {answer}"), &[&format!("{input} > {answer}")]);
    }
    for stray in ["my_output.txt", "myoutput.txt"] {
        let files = format!("input.txt output.txt {stray}");
        assert_pairs(&files, &["input.txt > output.txt", &format!("> {stray}")]);
    }
    assert_pairs("login.txt logout.txt", &[]);
}

#[test]
fn role_words_may_be_in_other_languages() {
    assert_pairs("entrada1.txt saida1.txt", &["entrada1.txt > saida1.txt"]);
    assert_pairs("입력1.txt 출력1.txt", &["입력1.txt > 출력1.txt"]);
    assert_pairs("entradas/1.txt salidas/1.txt", &["entradas/1.txt > salidas/1.txt"]);
    assert_pairs("entrada.txt saida.txt saida_esperada.txt", &["entrada.txt > saida_esperada.txt"]);
    assert_pairs("infiles/ride.in ride.out", &["infiles/ride.in > ride.out"]);
}

#[test]
fn near_names_keep_to_their_own_partners() {
    assert_pairs("1-1.in 1_1.in 1_1.out", &["1-1.in", "1_1.in > 1_1.out"]);
    assert_pairs("X.in X.out x.in x.out", &["X.in > X.out", "x.in > x.out"]);
    assert_pairs("1-11.in 11-1.out 01.in 1.out", &["1-11.in", "01.in", "> 11-1.out", "> 1.out"]);
    assert_pairs("1.in 1.txt 1.out", &["1.in > 1.out"]);
}

#[test]
fn an_answer_goes_to_the_input_that_mirrors_it() {
    assert_pairs(
        "1.in 1.out input/1.txt expected/1.txt",
        &["1.in > 1.out", "input/1.txt > expected/1.txt"],
    );
    assert_pairs("1.in 1.ans in/1.txt out/1.txt", &["1.in > 1.ans", "in/1.txt > out/1.txt"]);
    assert_pairs("1.in input/1.in output/1.ans", &["1.in", "input/1.in > output/1.ans"]);
    assert_pairs("1.in input/1.txt output/1.txt", &["1.in", "input/1.txt > output/1.txt"]);
    assert_pairs("1.in output/1.txt", &["1.in > output/1.txt"]);
}

/// Some mixtures are ambiguous, as `1.INP 1.OUT 1.dat 1.ans` is. Differing answers are reported.
#[test]
fn two_conventions_keep_their_own_pairs_or_give_one_input_both_answers() {
    let pairs =
        CONVENTIONS.map(|(input, answer)| [input, answer].map(|file| file.replace('#', "1")));
    for (at, one) in pairs.iter().enumerate() {
        for other in pairs[..at].iter().filter(|other| other.iter().all(|file| !one.contains(file)))
        {
            let files = [&one[..], other].concat();
            let cases = pair(&Vec::from_iter(files.iter().map(Path::new)), |_| false).cases;
            let is_right = paired(&files) == [one, other].map(|pair| pair.join(" > ")).into();
            assert!(is_right || cases.iter().any(|case| case.files().count() == 3), "{files:?}");
        }
    }
}

#[test]
fn an_answer_wins_over_an_output() {
    assert_pairs("1.in 1.out 1.ans", &["1.in > 1.ans"]);
    assert_pairs(
        "input1.txt output1.txt expected_output1.txt",
        &["input1.txt > expected_output1.txt"],
    );
    assert_pairs("in/1.txt out/1.txt ans/1.txt", &["in/1.txt > ans/1.txt"]);
}

#[test]
fn other_files_are_no_cases() {
    assert_pairs(
        "Makefile.in MANIFEST.in requirements.in dev-requirements.in config.h.in x.pc.in",
        &[],
    );
    assert_pairs("notes.txt out/notes.txt sign-in.txt in/README.txt logo.in.svg libm.a", &[]);
}

#[test]
fn an_unpaired_answer_is_recognised_by_any_pair_beside_it() {
    assert_pairs("1.in 1.out 2.in 2.sol 3.sol", &["1.in > 1.out", "2.in > 2.sol", "> 3.sol"]);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn every_convention_pairs_in_any_order_and_loses_no_file(
        (input, answer) in prop::sample::select(&CONVENTIONS[..]),
        numbers in prop::collection::btree_set("[0-9]{1,3}", 3..12),
        rotation in 0..24usize,
    ) {
        let (mut files, mut expected) = (Vec::new(), BTreeSet::new());
        for (index, number) in numbers.iter().enumerate() {
            let (input, answer) = (input.replace('#', number), answer.replace('#', number));
            // The first case has lost its answer, and the second its input.
            expected.insert(match index {
                0 => input.clone(),
                1 => format!("> {answer}"),
                _ => format!("{input} > {answer}"),
            });
            if index != 1 {
                files.push(input);
            }
            if index != 0 {
                files.push(answer);
            }
        }
        let count = files.len();
        files.rotate_left(rotation % count);
        prop_assert_eq!(paired(&files), expected);
    }

    #[test]
    fn any_stems_pair_with_their_own_answers(
        stems in prop::collection::btree_set("((in|out|ans|ok|a|i|o|x|X|1|01)[-_]?){1,3}", 1..10),
        extension in "out|ans",
    ) {
        let files: Vec<String> = stems.iter().flat_map(|stem| [format!("{stem}.in"), format!("{stem}.{extension}")]).collect();
        let expected = stems.iter().map(|stem| format!("{stem}.in > {stem}.{extension}")).collect();
        prop_assert_eq!(paired(&files), expected);
    }

    #[test]
    fn the_fast_path_changes_nothing(
        paths in prop::collection::btree_set("/t/(|in/|out/|1/)(a|1|2|01|1_ok|in1)\\.(in|in|in|out|out|ans|txt|sol)", 0..40),
    ) {
        let paths = Vec::from_iter(paths.iter().map(Path::new));
        let pairings = [pair(&paths, |_| false), pair_by_words(&paths, |_| false)];
        let [fast, slow] = pairings.map(|mut pairing| {
            pairing.cases.sort_by_key(|case| case.input);
            pairing.unmatched_answers.sort();
            format!("{pairing:?}")
        });
        prop_assert_eq!(fast, slow);
    }
}

#[test]
fn an_output_that_is_saved_under_the_name_of_its_input_is_no_input() {
    assert_pairs(
        "inputs/input1 outputs/output1 my_outputs/input1 input_output/input2 big_output/input3",
        &[
            "inputs/input1 > outputs/output1",
            "> my_outputs/input1",
            "input_output/input2",
            "big_output/input3",
        ],
    );
}

#[test]
fn a_sample_pairs_with_its_expected_output_and_a_lone_one_is_reported() {
    assert_pairs(
        "t/sample1.txt t/expected1.txt u/expected2.txt",
        &["t/sample1.txt > t/expected1.txt", "> u/expected2.txt"],
    );
}
