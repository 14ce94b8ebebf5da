//! Solvers and cases whose names are written in different styles.

use super::{Layout, assert_found};

/// The number of solvers of each problem, those without any last.
fn solver_counts(files: &str) -> Vec<usize> {
    let found = Layout::new(files).discover("");
    found.problems.iter().chain(&found.unsolved).map(|problem| problem.solvers.len()).collect()
}

#[test]
fn solvers_get_the_cases_with_their_titles() {
    assert_found(&[
        (
            "TwoSum.c MaxFlow.c tests/two-sum/1.in tests/max_flow/1.in",
            "max-flow(MaxFlow.c | max_flow/1) two-sum(TwoSum.c | two-sum/1)",
        ),
        (
            "sum_solution.c sum_brute.c max_solution.c sum1.in max1.in",
            "max(max_solution.c | max1) sum(sum_brute.c sum_solution.c | sum1)",
        ),
        (
            "A_Taxi.c B_Game.c C_Tree.c tests/A/1.in tests/B/1.in",
            "a(A_Taxi.c | A/1) b(B_Game.c | B/1)",
        ),
        ("problemA.c problemB.c A.in B1.in", "a(problemA.c | A) b(problemB.c | B1)"),
        ("sol_a.c sol_b.c tests/a/1.in tests/b/1.in", "a(sol_a.c | a/1) b(sol_b.c | b/1)"),
        ("uva272.c uva458.c 272.in 458.in", "272(uva272.c | 272) 458(uva458.c | 458)"),
        (
            "abc123_a.c abc124_a.c tests/abc123/a/1.in tests/abc124/a/1.in",
            "abc123a(abc123_a.c | abc123/a/1) abc124a(abc124_a.c | abc124/a/1)",
        ),
        ("1.c 2.c tests/task01/1.in tests/task02/1.in", "1(1.c | task01/1) 2(2.c | task02/1)"),
        (
            "Sum.c Max.c SumTest/1.in MaxTest/1.in SumTest/2.in MinTest/1.in",
            "max(Max.c | MaxTest/1) sum(Sum.c | 2 SumTest/1) .( | MinTest/1)",
        ),
    ]);
}

#[test]
fn the_variants_of_one_problem_keep_all_its_cases() {
    for files in [
        "sol_a.c sol_b.c a.in b.in",
        "sol1.c sol2.c tests/1/1.in tests/2/1.in",
        "sol_small.c sol_large.c tests/small/1.in tests/large/1.in",
        "sol_subtask1.c sol_subtask2.c tests/subtask1/1.in tests/subtask2/1.in",
        "sol_dp.c sol_greedy.c dp1.in greedy1.in",
        "sol_100.c sol_200.c 100.in 200.in",
        "n100.c n1000.c 100.in 1000.in",
        "lab1.c lab2.c tests/1.in tests/2.in tests/3.in",
        "SumFast.c SumSlow.c tests/sum-small/1.in tests/sum-large/1.in",
        "TreeSol.c LineSol.c tests/tree1.in tests/line1.in tests/1.in tests/2.in",
    ] {
        assert_eq!(solver_counts(files), [2], "{files}");
    }
    assert_eq!(solver_counts("TreeSol.c LineSol.c main.c tests/tree/1.in tests/line/1.in"), [3]);
}

#[test]
fn a_solver_in_another_folder_is_found_by_its_title() {
    assert_found(&[
        (
            "A_Taxi/main.c=c B_Game/main.c=c tests/A/1.in tests/B/1.in",
            "a(A_Taxi/main.c | A/1) b(B_Game/main.c | B/1)",
        ),
        (
            "hw1/main.c=c hw2/main.c=c hw1_tests/1.in tests_hw2/1.in",
            "hw1_tests(main.c | 1) tests_hw2(main.c | 1)",
        ),
        ("solutions/sum.c=c problems/01-sum/1.in", "problems/01-sum(sum.c | 1)"),
    ]);
    for files in [
        "solutions/02-sum.c=c problems/01-sum/1.in",
        "r1/A_Taxi.c=c r2/A_Tree.c=c r1/B_Game.c=c tests/A/1.in tests/B/1.in",
    ] {
        assert_eq!(solver_counts(files), [0], "{files}");
    }
}
