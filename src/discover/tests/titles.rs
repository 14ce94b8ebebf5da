//! Solvers and cases whose names are written in different styles.

use super::{Layout, assert_found};
use crate::fs::file_name;

/// The possible parts of the only problem, each as `name(sources | number of cases)`.
fn parts(files: &str) -> String {
    let found = Layout::new(files).discover("");
    let [problem] = &found.problems[..] else { panic!("{files} is not one problem") };
    let mut parts = Vec::new();
    for part in &problem.possible_parts {
        let mut sources = Vec::from_iter(part.sources.iter().map(|source| file_name(source)));
        sources.sort();
        parts.push(format!("{}({} | {})", part.name, sources.join(" "), part.inputs.len()));
    }
    parts.join(" ")
}

#[test]
fn solvers_get_the_cases_with_their_titles() {
    for (files, expected) in [
        (
            "TwoSum.c FastTwoSum.c twosum2.c MaxFlow.c tests/two-sum/1.in tests/max_flow/1.in",
            "max-flow(MaxFlow.c | 1) two-sum(FastTwoSum.c TwoSum.c twosum2.c | 1)",
        ),
        (
            "sum_solution.c brute_sum.c max_solution.c sum1.in max1.in",
            "max(max_solution.c | 1) sum(brute_sum.c sum_solution.c | 1)",
        ),
        ("A_Taxi.c B_Game.c C_Tree.c tests/A/1.in", "a(A_Taxi.c | 1)"),
        (
            "A_Taxi.c problemA.c B_Game.c tests/A-taxi/1.in tests/B/1.in",
            "a-taxi(A_Taxi.c problemA.c | 1) b(B_Game.c | 1)",
        ),
        ("C1_Easy.c C2_Hard.c tests/C1/1.in tests/C2/1.in", "c1(C1_Easy.c | 1) c2(C2_Hard.c | 1)"),
        (
            "uva272.c uva100.c tests/272/100.in tests/100/1.in",
            "100(uva100.c | 1) 272(uva272.c | 1)",
        ),
        (
            "abc123_a.c abc124_a.c tests/abc123/a/1.in tests/abc124/a/1.in",
            "abc123a(abc123_a.c | 1) abc124a(abc124_a.c | 1)",
        ),
        ("lab1.c hw1.c tests/Lab_01/1.in tests/HW-1/1.in", "hw1(hw1.c | 1) lab1(lab1.c | 1)"),
        (
            "Sum.c Max.c SumTest/1.in MaxTest/1.in SumTest/2.in MinTest/1.in",
            "max(Max.c | 1) sum(Sum.c | 2)",
        ),
        (
            "A_Taxi/main.c=c B_Game/main.c=c tests/A/1.in tests/B/1.in",
            "a(main.c | 1) b(main.c | 1)",
        ),
    ] {
        assert_eq!(parts(files), expected, "{files}");
    }
}

#[test]
fn the_variants_of_one_problem_have_no_parts() {
    for files in [
        "sol1.c sol2.c tests/1/1.in tests/2/1.in",
        "Knapsack1.c Knapsack2.c tests/knapsack_1.in tests/knapsack_2.in",
        "sol_small.c sol_large.c tests/small/1.in tests/large/1.in",
        "sol_subtask1.c sol_subtask2.c tests/subtask1/1.in tests/subtask2/1.in",
        "sol_dp.c sol_greedy.c tests/dp/1.in tests/greedy/1.in",
        "sol_alice.c sol_bob.c tests/alice/1.in tests/bob/1.in",
        "easy_solution.c hard_solution.c tests/easy/1.in tests/hard/1.in",
        "sol_100.c sol_200.c 100.in 200.in",
        "n100.c n1000.c 100.in 1000.in",
        "lab1.c lab2.c tests/1.in tests/2.in tests/3.in",
        "SumFast.c SumSlow.c tests/sum-small/1.in tests/sum-large/1.in",
        "TreeSol.c LineSol.c tests/tree1.in tests/line1.in tests/1.in tests/2.in",
        "TreeSol.c LineSol.c main.c tests/tree/1.in tests/line/1.in",
    ] {
        assert_eq!(parts(files), "", "{files}");
    }
}

#[test]
fn the_solvers_of_many_problems_are_matched_by_titles_alone() {
    let sources = String::from_iter((101..110).map(|number| format!("uva{number}.c ")));
    assert_found(&[(
        &format!("{sources} tests/101.in tests/102.in"),
        "101(uva101.c | 101) 102(uva102.c | 102)",
    )]);
}
