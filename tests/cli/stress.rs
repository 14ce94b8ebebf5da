//! `ojrun stress`.

use crate::support::*;

const SUM: &str = r#"
@@ gen.c
    #include <stdio.h>
    #include <stdlib.h>
    int main(int count, char **words) {
        int length = count > 2 ? atoi(words[2]) : 200;
        srand(atoi(words[1]));
        printf("%d\n", length);
        while (length--) printf("%d ", rand() % 1000000000 + 1);
        puts("");
    }
@@ brute.c
    #include <stdio.h>
    int main(void) { long n, x, s = 0; scanf("%ld", &n); while (n-- && scanf("%ld", &x) == 1) s += x; printf("%ld\n", s); }
@@ sol.c
    #include <stdio.h>
    int main(void) { int n, x; unsigned s = 0; scanf("%d", &n); while (n-- && scanf("%d", &x) == 1) s += x; printf("%d\n", (int)s); }
"#;

/// The search and the shrinking then run to their end, however long a busy machine takes for that.
const TO_THE_END: &str = "--budget 600 --shrink-budget 600";

/// Its input is its seed. The reference copies that, and `solver` is what is tried.
fn with_seeds(solver: &str) -> Folder {
    let folder = Folder::of("@@ solvers/gen.sh: echo $1\n@@ solvers/brute.sh: cat");
    folder.write("solvers/a.sh", format!("read n; {solver}"));
    folder
}

fn bundled(problem: &str, solver: &str) -> (Folder, Run) {
    let (folder, root) = (Folder::new(&[]), env!("CARGO_MANIFEST_DIR"));
    let mut command = folder.command(&format!("stress --save found {TO_THE_END}"));
    let run = folder.finish(
        command
            .arg(format!("{root}/problems/{problem}"))
            .arg(format!("-s{root}/problems/{problem}/solvers/{solver}")),
    );
    (folder, run)
}

fn saved_tokens(folder: &Folder) -> Vec<String> {
    let name = folder.entries("found").into_iter().find(|name| name.ends_with(".in")).unwrap();
    folder.read(&format!("found/{name}")).split_whitespace().map(String::from).collect()
}

#[test]
fn both_published_mistakes_are_found_and_shrunk() {
    let (folder, run) = bundled("blackjack", "ace-high.rs");
    run.exits(1).omits("warning");
    assert!(matches!(&saved_tokens(&folder)[..], [count, _] if count == "1"));

    let (folder, run) = bundled("orbs", "greedy.rs");
    run.exits(1).omits("warning");
    let tokens = saved_tokens(&folder);
    assert!(tokens[0] == "1" && tokens[3..].concat().len() <= 30, "{tokens:?}");
    assert_eq!(folder.entries("found").len(), 2);
}

#[test]
fn an_interactor_judges_the_tries() {
    let (folder, run) = bundled("guess-game", "binary-search.rs");
    run.exits(1).says("gets WA");
    assert_eq!((saved_tokens(&folder).len(), folder.entries("found").len()), (2, 1));
}

#[test]
fn an_overflow_shrinks_without_a_validator_and_becomes_a_case() {
    let folder = Folder::of(SUM);
    let run = folder.run(&format!("stress {TO_THE_END}"));
    run.exits(1)
        .says("trying sol.c against brute.c")
        .says("Shrunk from 201 tokens")
        .says("there is no validator");
    assert_eq!(folder.read("tests/stress-1.in.orig").split_whitespace().count(), 201);
    let small = folder.read("tests/stress-1.in");
    let numbers: Vec<u64> = small.split_whitespace().map(|token| token.parse().unwrap()).collect();
    assert!(numbers.len() <= 6 && numbers[0] as usize == numbers.len() - 1, "{small}");
    assert_eq!(
        folder.read("tests/stress-1.ans").trim(),
        numbers[1..].iter().sum::<u64>().to_string()
    );
    folder.run("").keys(".:brute.c:stress-1 .:sol.c:stress-1").verdicts("AC WA").omits("warning");

    folder
        .run(&format!("stress sol.c -j 1 {TO_THE_END}"))
        .exits(1)
        .says("is in tests/stress-1.in and tests/stress-1.ans already");
    folder
        .write("tests/stress-1.in", "1\n5\n")
        .write("tests/stress-1.ans", "5\n")
        .run(&format!("stress sol.c {TO_THE_END}"))
        .says("Saved tests/stress-1-2.in");
    assert_eq!(
        (folder.read("tests/stress-1.in"), folder.read("tests/stress-1-2.in")),
        ("1\n5\n".into(), small)
    );
    folder
        .run("stress sol.c --arguments {size} --sizes 1..2 --tries 30")
        .exits(0)
        .says("30 inputs tried")
        .says("--seed 31");
    folder.assert_nothing_is_left();
}

#[test]
fn the_smallest_failing_seed_wins_though_it_ends_last() {
    let folder = with_seeds("[ $n = 5 ] && sleep 0.4; [ $n -lt 5 ] && echo $n || echo no");
    folder
        .run("stress -j 3 --no-shrink")
        .exits(1)
        .says("gets WA on the input of `solvers/gen.sh 5`")
        .says("5 inputs tried");
    assert_eq!(folder.entries("tests"), ["stress-5.ans", "stress-5.in"]);
}

#[test]
fn only_the_wanted_verdicts_end_a_search_and_a_crash_stays_the_same_crash() {
    let folder = with_seeds("[ $n -ge 30 ] && exit 3; [ $n -ge 10 ] && exit 4; echo no");
    folder.run("stress --find TLE --tries 9").exits(0).says("seen and ignored: 9 WA");
    folder.run(&format!("stress --find RE --seed 77 --save found {TO_THE_END}")).exits(1);
    assert_eq!(folder.read("found/stress-77.in"), "30\n");
}

#[test]
fn a_candidate_must_pass_the_validator_and_the_reference() {
    let folder = with_seeds("echo no");
    folder
        .add("@@ odd.sh: read n; [ $n -ge 20 ]")
        .run(&format!("stress --seed 90 --validator odd.sh {TO_THE_END}"))
        .exits(1)
        .omits("not validated");
    assert_eq!(
        (folder.read("tests/stress-90.in"), folder.entries("tests").len()),
        ("20\n".into(), 2)
    );
    folder
        .add("@@ picky.sh: read n; [ $n -ge 40 ] && echo $n")
        .run(&format!("stress -s solvers/a.sh --seed 91 --reference picky.sh {TO_THE_END}"));
    assert_eq!(folder.read("tests/stress-91.in"), "40\n");
}

#[test]
fn a_failure_of_another_program_is_not_the_solvers() {
    for (file, complaint) in [
        (
            "solvers/brute.sh: read n; [ $n != 3 ] && echo $n",
            "`solvers/gen.sh 3`: the reference brute.sh failed: RE",
        ),
        ("solvers/gen.sh: [ $1 != 9 ] && echo $1", "`solvers/gen.sh 9`: the generator failed"),
        (
            "solvers/validator.sh: echo too small >&2; exit 1",
            "validator.sh rejects the input: too small",
        ),
        ("solvers/checker.sh: exit 1", "the reference brute.sh failed: WA"),
        ("solvers/gen_b.sh: true", "No failure found"),
    ] {
        let folder = with_seeds("echo $n");
        folder
            .add(&format!("@@ {file}"))
            .run("stress --tries 12")
            .says(complaint)
            .exits(if file.contains("gen_b") { 0 } else { 2 });
        assert_eq!(folder.entries(""), ["solvers"]);
    }
}

#[test]
fn what_is_missing_or_odd_is_named() {
    Folder::of("@@ a.py: pass\n@@ b.py: pass").run("stress").exits(2).says("there is no generator");
    let folder = Folder::of("@@ solvers/a.sh: cat\n@@ solvers/gen.sh: echo 1");
    folder.run("stress").exits(2).says("--reference");
    folder.run("stress --find RE --tries 2").exits(2).says("prints the same for 6 seeds");
    folder
        .add("@@ solvers/gen.sh: echo $$")
        .run("stress --find RE --tries 2")
        .says("different inputs for one seed");
}

#[test]
fn the_slowest_input_is_timed_again_and_saved() {
    let folder = with_seeds("[ $n = 4 ] && for ((i = 0; i < 50000; i++)); do :; done; echo $n");
    folder
        .run("stress -s solvers/a.sh --slowest --tries 7")
        .exits(0)
        .says("takes longest on the input of `solvers/gen.sh 4`");
    assert_eq!(folder.read("tests/slowest-4.ans"), "4\n");
}

#[test]
fn the_reference_is_never_a_silent_guess() {
    let folder = Folder::of(
        "@@ solvers/a.sh: echo no\n@@ solvers/b.sh: echo no\n@@ solvers/c.sh: cat\n@@ solvers/gen.sh: echo $1",
    );
    for named in ["", "-s solvers/a.sh"] {
        folder.run(&format!("stress {named}")).exits(2).says("cannot tell which of");
    }
    folder.add("@@ solvers/a_brute.sh: echo no\n@@ solvers/b_brute.sh: cat");
    folder.run("stress -s solvers/b.sh --no-shrink").exits(1).says("against b_brute.sh");
    folder
        .run("stress -s solvers/a.sh")
        .exits(2)
        .says("the reference a_brute.sh gets WA on case stress-1");
}

#[test]
fn a_search_that_could_find_nothing_is_no_pass() {
    for (file, complaint) in [
        ("solvers/brute.sh: cat >/dev/null", "the reference never printed anything"),
        ("solvers/gen.sh: echo $1 >input.txt", "the generator prints nothing"),
        ("solvers/check.sh: true", "accepts even nonsense"),
    ] {
        with_seeds("true")
            .add(&format!("@@ {file}"))
            .run("stress --tries 5")
            .exits(2)
            .says(complaint);
    }
}

#[test]
fn a_brute_force_that_is_named_with_the_solver_is_the_reference() {
    let folder = with_seeds("echo 0");
    folder.write("solvers/old.sh", "echo 0");
    folder
        .run("stress solvers/a.sh solvers/brute.sh --tries 3")
        .exits(1)
        .says("a.sh against brute.sh");
    folder.run("stress -s solvers/a.sh -s solvers/brute.sh --tries 3").says("against old.sh");
}

#[test]
fn a_solver_that_may_only_be_slow_is_tried() {
    let folder = with_seeds("echo 0");
    folder.write("solvers/b.sh", "cat").write("problem.toml", "solvers.'a.sh'.allow = ['TLE']");
    folder.run("stress --tries 3").exits(1).says("a.sh gets WA");
}

#[test]
fn the_first_case_of_one_of_several_problems_is_saved_for_that_alone() {
    let folder = Folder::new(&[("a.py", "print(input())"), ("b.py", "print(input(), 0)")]);
    for id in ["a", "b"] {
        folder.write(&format!("{id}_gen.py"), "import sys\nprint(sys.argv[1])");
        folder.write(
            &format!("{id}_brute.py"),
            format!("print(input(){})", if id == "b" { ", 1" } else { "" }),
        );
    }
    folder.run("stress b.py --tries 3 --no-shrink").exits(1).says("tests/b-stress-1.in");
    folder.run("stress a.py --tries 3").exits(0);
    folder.run("b.py").verdicts("WA");
}
