//! Folders with the solvers of several problems.

use super::{Layout, assert_found};
use crate::discover::Discovery;

#[test]
fn a_folder_is_split_if_its_solvers_are_for_different_problems() {
    assert_found(&[
        ("a.c a_slow.c b.c a1.in b-1.in", "a(a.c a_slow.c | a1) b(b.c | b-1)"),
        ("a.c b.c a1.in b1.in z1.in", "a(a.c | a1) b(b.c | b1) .( | z1)"),
        ("dp.c greedy.c dp1.in greedy1.in 1.in", ".(dp.c greedy.c | 1 dp1 greedy1)"),
        ("p/a.c p/b.c p/a.in p/b.in p/in/a.in", "p/a(a.c | in/a p/a) p/b(b.c | b)"),
        (
            "a.c b.c a_tests/1.in a_tests/2.in b_tests/1.in",
            "a(a.c | 2 a_tests/1) b(b.c | b_tests/1)",
        ),
        ("a.c b.c a1.in a2.in", "a(a.c | a1 a2)"),
        ("sum.c other.c sum1.in", ".(other.c sum.c | sum1)"),
        ("a/a.c a/b.c a/a1.in", "a(a.c b.c | a1)"),
        ("day1.c day2.c in/01.txt in/02.txt", "day1(day1.c | 01.txt) day2(day2.c | 02.txt)"),
        ("sol1.c sol2.c 1.in 2.in", ".(sol1.c sol2.c | 1 2)"),
        ("158a.c 231a.c 1520c.c in1.txt in2.txt", ".( | in1.txt in2.txt)"),
        ("v1.c v2.c v3.c input.txt", ".(v1.c v2.c v3.c | input.txt)"),
        ("1.c 2.c 1.in 2.in", ".(1.c 2.c | 1 2)"),
        ("1.c 2.c 3.c 1.in 2.in 3.in", ".( | 1 2 3)"),
        ("1.c 2.c 1.in 3.in", ".(1.c 2.c | 1 3)"),
        ("1.c 2.c 3.c BAI1.INP BAI2.INP", ".(1.c 2.c 3.c | BAI1.INP BAI2.INP)"),
        ("a.c b.c input_a.txt output_a.txt b.in", "a(a.c | input_a.txt) b(b.c | b)"),
        (
            "src/r/a.c src/r/b.c tests/r/a/1.in tests/r/b/1.in",
            "src/r/a(a.c | a/1) src/r/b(b.c | b/1)",
        ),
        ("a.c b.c c.c input.txt output.txt", ".( | input.txt)"),
        ("fast.c slow.c dp.c input.txt output.txt", ".(dp.c fast.c slow.c | input.txt)"),
        ("solvers/a.c solvers/b.c a1.in b1.in", ".(a.c b.c | a1 b1)"),
    ]);
}

#[test]
fn the_solvers_of_many_problems_are_not_judged_on_the_cases_of_one() {
    let six = "ant.c bee.c cat.c dog.c eel.c fox.c";
    for (files, solvers) in [
        ("abc423_a.c abc423_b.c cr1074a.c test/sample-1.in", 0),
        ("BZOJ_1013.c CV_1014.c CV_1063.c testdata.in", 0),
        ("a.c b.c c.c test/sample-1.in test/sample-2.in", 0),
        ("a.c b.c c.c inputf.in outputf.in", 0),
        ("a.c b.c input.txt", 0),
        ("part1.c part2.c input.txt output.txt", 0),
        ("part1.c part2.c input.txt", 2),
        ("day03/p1.c day03/p2.c day03/input.txt", 2),
        ("day03/day3.c day03/day3_2.c day03/input.txt day03/output.txt", 0),
        ("day02/day2.c day02/day2.py day02/input.txt day02/output.txt", 2),
        ("day1/a.c day1/b.c day1/c.c day1/input.txt", 0),
        ("a.c b.c c.c d.c 1.in 1.out 2.in 2.out", 0),
        ("a.c b.c c.c 1.in 1.out", 3),
        ("a.c b.c c.c tests/1.in tests/1.out", 3),
        (&format!("{six} gnu.c 1.in 2.in"), 0),
        (&format!("{six} gnu.c tests/1.in tests/2.in"), 7),
        ("ant.c bee.c A-large.in B-small-attempt0.in", 0),
        ("ant.c bee.c A-large.in A-small.in", 2),
        ("ant.c bee.c cat.c input/input00.txt output/output00.txt", 0),
        ("heap.c merge.c quick.c input.txt output.txt", 3),
        ("ant.c bee.c cat.c 1.in 1.out", 3),
        ("ant.c=c bee.c=c cat.c=c 1.in 1.out", 3),
        ("ant.c=c bee.c=c cat.c=c tests/1.in tests/1.out", 3),
        ("bee/ant.c=c bee/bee.c=c bee/cat.c=c bee/dog.c=c bee/1.in bee/1.out", 4),
        ("ant.c=c bee.c=c x_dp.c=c b.c=c old.c=c 1.in 1.out", 5),
        ("A_Watermelon.c=c B_Two_Buttons.c=c 1.in 1.out", 0),
        ("a_slow.c=c b_fast.c=c 1.in 1.out", 2),
        ("P1013.c=c P1014.c=c 1.in 1.out", 0),
        ("P1013.c=c 1013.py=py 1.in 1.out", 2),
        ("ant.c bee.c=function cat.c=function input.txt output.txt", 1),
        ("ant.c bee.c a_small.in b_large.in", 2),
        ("a.c b.c brute.c input.txt", 3),
        (&format!("{six} 1.in"), 0),
        ("bfs.py=writes astar.py=writes input.txt output.txt", 0),
        ("bfs.py=writes bfs2.py=writes main.py=writes old.py=writes input.txt output.txt", 4),
        ("p3-1.py=writes p3-2.py=writes input.txt output.txt", 0),
        ("lab1.py=writes lab2.py=writes input.txt output.txt input7.txt output7.txt", 0),
        ("lab1.py=writes lab1_v2.py=writes input.txt output.txt", 2),
        ("p3-1.py=py p3-2.py=py input.txt output.txt", 2),
        ("sum_1.py=writes sum_2.py=writes input.txt output.txt", 2),
        ("bfs.py=py astar.py=py input.txt output.txt", 2),
        (&format!("{six} 1.in 2.in"), 6),
        ("main.c old.c brute.c fast.c wa.c dp.c input.txt", 6),
        ("1013.c 1013_slow.c p1013.py 1.in", 3),
        ("n100.c n1000.c n10000.c 1.in", 3),
        ("20231001.c 20231002.c 20231003.c 1.in", 3),
        ("101.c 102.c 103.c 1.in 2.in 3.in 4.in 5.in 6.in", 3),
        ("submissions/101.c submissions/102.c submissions/103.c 1.in", 3),
    ] {
        let Discovery { problems, unsolved, .. } = Layout::new(files).discover("");
        let found = problems.iter().chain(&unsolved).map(|problem| problem.solvers.len());
        assert_eq!(Vec::from_iter(found), [solvers], "{files}");
    }
    assert_found(&[
        (&format!("{six} ant.in input.txt"), "ant(ant.c | ant) .( | input.txt)"),
        ("road.c=road system.c system.in", "system(system.c | system)"),
    ]);
}

#[test]
fn very_many_unrelated_solvers_are_not_judged_however_many_cases_there_are() {
    let cases = Vec::from_iter((1..=20).map(|number| format!("{number}.in"))).join(" ");
    for (folder, count, judged) in
        [("", 30, 30), ("", 31, 0), ("solvers/", 31, 31), ("submissions/", 31, 31)]
    {
        let names = (1..=count).map(|length| format!("{folder}z{}.c", "z".repeat(length)));
        let layout = Layout::new(&format!("{} {cases}", Vec::from_iter(names).join(" ")));
        let problems = layout.discover("").problems;
        let found: usize = problems.iter().map(|problem| problem.solvers.len()).sum();
        assert_eq!(found, judged, "{count} in {folder}");
    }
}

#[test]
fn cases_without_a_solver_name_a_candidate_or_share_one_line() {
    let layout = Layout::new("tests/1.in day1/m.c=c day2/m.c=c");
    assert!(layout.diagnostics("").contains("day1/m.c "));
    assert_eq!(layout.found("day1/m.c tests"), ".(m.c | 1)");
    assert_eq!(Layout::new("a/1.in b/1.in c/1.in").discover("").diagnostics.len(), 1);
}

#[test]
fn a_case_that_is_named_like_one_of_unrelated_solvers_is_only_for_that_one() {
    assert_found(&[
        ("air.c bachet.c 1.in bachetsgame_1.in", "bachetsgame(bachet.c | bachetsgame_1) .( | 1)"),
        ("ant.c bee.c cat.c bee.in", "bee(bee.c | bee)"),
        ("sum.c greedy.c 1.in greedy1.in", ".(greedy.c sum.c | 1 greedy1)"),
        ("ant.c bee.c tests/1.in tests/bee.in", ".(ant.c bee.c | 1 bee)"),
        (
            "parking/park.c parking/x.c parking/parking.in parking/1.in",
            "parking(park.c x.c | 1 parking)",
        ),
    ]);
}

#[test]
fn among_several_problems_a_solver_gets_the_input_that_it_names() {
    let (three, found) = ("a.c b.c c.c a.in b.in c.in", "a(a.c | a) b(b.c | b) c(c.c | c)");
    assert_found(&[
        (&format!("{three} x.c=road road.in"), &format!("{found} road(x.c | road)")),
        (&format!("{three} x.py=task lane.in"), &format!("{found} lane(x.py | lane)")),
        (&format!("{three} x.c=road y.c=road road.in"), &format!("{found} .( | road)")),
        (&format!("{three} usaco-ride.c ride.in"), &format!("{found} ride(usaco-ride.c | ride)")),
        (&format!("{three} treesum.c treemax.c tree.in"), &format!("{found} .( | tree)")),
        (&format!("{three} x.py=file input.txt"), &format!("{found} .( | input.txt)")),
        (
            "credit.py=jam Problem_B.c A-large.in A-small.in B-large.in C-large.in",
            "a(credit.py | A-large A-small) b(Problem_B.c | B-large) .( | C-large)",
        ),
    ]);
}

#[test]
fn a_refusal_says_whether_its_solver_is_only_an_example() {
    for (files, advice, solver) in [
        ("a.c=c b.py=file c.c=c input.txt", "as in", "b.py"),
        ("a.c=c b.py=file c.py=file input.txt", "for example", "b.py"),
        ("src/a.c=c src/b.c=c src/c.c=c src/big.c=c tests/big/input.txt", "as in", "big.c"),
        ("a.c=c b.c=c c.c=c input.txt", "for example", "a.c"),
        ("a.py=argv b.c=c c.py=argv input.txt", "for example", "b.c"),
        ("a.c=c b.c=c c.c=c old/d.py=file input.txt", "for example", "a.c"),
        ("maze/a.c=c maze/b.c=c maze/c.c=c maze/d.c=c maze/maze.c=c maze/1.in", "as in", "maze.c"),
    ] {
        let text = Layout::new(files).diagnostics("");
        assert!(text.contains(advice) && text.contains(&format!("{solver} ")), "{files}: {text}");
    }
}

#[test]
fn a_suggested_command_leaves_out_the_cases_of_other_solvers() {
    let layout = Layout::new("r/ant.c=c r/bee.c=c r/1.in r/bee.in");
    let text = layout.diagnostics("");
    assert!(text.contains("r/1.in`") && !text.contains("--problem"), "{text}");
    assert_eq!(layout.found("r/ant.c r/1.in"), "r(ant.c | 1)");
}

#[test]
fn a_source_that_opens_another_problems_input_is_not_suggested() {
    let text = Layout::new("a.c b.c c.c a.in b.in c.in x.c=road milk.in").diagnostics("");
    assert!(text.contains("no solver for the 1 case") && !text.contains("`ojrun"), "{text}");
}

#[test]
fn cases_are_matched_past_several_generic_folders() {
    let cases = "tests/test_data/coins/1.in tests/test_data/hanoi/1.in";
    let found = Layout::new(&format!("src/cses/coins.c=c src/cses/hanoi.c=c {cases}")).found("");
    assert_eq!(
        found,
        "coins(cses/coins.c | test_data/coins/1) hanoi(cses/hanoi.c | test_data/hanoi/1)"
    );
}

#[test]
fn solvers_that_open_inputs_of_their_own_names_do_not_share_cases() {
    let layout = Layout::new("src/road.c=road road.in road.out milk.in");
    layout.write("src/gift.c", "int main() { freopen(\"gift.in\", \"r\", stdin); }");
    assert_eq!(layout.found(""), "road(road.c | road) .( | milk)");
}

#[test]
fn the_parts_of_a_puzzle_do_not_share_its_only_answer() {
    let layout = Layout::new("day1_part1.py=py day1_part2.py=py puzzle_input.txt output.txt");
    assert_eq!(layout.found(""), ".( | puzzle_input.txt)");
}

#[test]
fn solvers_with_the_numbers_of_the_cases_are_for_several_problems() {
    let (solvers, cases) = ("1.c 2.c 3.c 4.c 5.c 6.c", "i1.in i2.in i3.in i4.in i5.in i6.in");
    assert_found(&[
        (&format!("{solvers} {cases}"), ".( | i1 i2 i3 i4 i5 i6)"),
        (&format!("{solvers} {cases} i7.in"), &format!(".({solvers} | i1 i2 i3 i4 i5 i6 i7)")),
    ]);
}

#[test]
fn solvers_are_found_under_a_language_in_folders_like_those_of_the_cases() {
    for (files, expected) in [
        ("problems/b/bela/tests/1.in cpp/b/bela/main.c=c", "problems/b/bela(main.c | 1)"),
        ("kattis/b/bela/tests/1.in python/bela.py=py", "kattis/b/bela(bela.py | 1)"),
        ("cf/r1/a/tests/1.in code/r1/a.c=c", "cf/r1/a(a.c | 1)"),
        ("cf/r1/a/tests/1.in code/r2/a.c=c", "cf/r1/a( | 1)"),
        ("y2020/final/a/tests/1.in code/y2021/final/a.c=c", "y2020/final/a( | 1)"),
        ("problems/bela/tests/1.in cpp/bela/src/main.c=demo", "problems/bela(main.c | 1)"),
        (
            "problems/bela/tests/1.in python/bela.py=py cpp/bela.c=lost",
            "problems/bela(bela.c bela.py | 1)",
        ),
        ("2009/your-base/tests/1.in python/your_base.py=py", "2009/your-base(your_base.py | 1)"),
        ("2009/base/tests/1.in python/base.py=py", "2009/base( | 1)"),
        ("kattis/bela/tests/1.in cses/python/bela.py=py", "kattis/bela( | 1)"),
        ("cses/x/coins/tests/1.in usaco/x/coins/main.c=c", "cses/x/coins( | 1)"),
    ] {
        assert_eq!(Layout::new(files).found(""), expected);
    }
}

#[test]
fn a_folder_with_a_statement_is_not_split_by_the_names_of_its_authors() {
    let files = "solutions/ann.c=c solutions/bob.c=c tests/ann.in tests/bob.in";
    assert_found(&[
        (files, "ann(ann.c | ann) bob(bob.c | bob)"),
        (&format!("{files} problem.tex"), ".(ann.c bob.c | ann bob)"),
    ]);
}

#[test]
fn code_jam_inputs_of_two_letters_are_for_two_problems_whatever_the_solvers_are_called() {
    assert_found(&[("gcj.c=c gcj3.c=c A-large.in C-large.in", ".( | A-large C-large)")]);
}

#[test]
fn a_parallel_solver_of_a_problem_that_has_its_own_is_reported() {
    let layout = Layout::new("kattis/bela/tests/1.in kattis/bela/sol.py=py cpp/bela.c=c cpp/x.c=c");
    let text = layout.diagnostics("");
    assert!(text.contains("cpp/bela.c") && !text.contains("x.c"), "{text}");
}

#[test]
fn a_solver_that_opens_an_input_of_its_own_name_gets_no_other() {
    let layout = Layout::new("ride.in milk.in gift.in test.in");
    for name in ["ride", "milk", "milk2", "gift", "test"] {
        let source = format!("print(open('{name}.in').read(), file=open('{name}.out', 'w'))");
        layout.write(&format!("{name}.py"), &source);
    }
    let expected =
        "gift(gift.py | gift) milk(milk.py | milk) ride(ride.py | ride) test(test.py | test)";
    assert_eq!(layout.found(""), expected);
    let diagnostics = layout.discover("").diagnostics;
    let about_milk2 =
        diagnostics.iter().find(|one| one.text.contains("named like a solver of milk"));
    assert_eq!(about_milk2.unwrap().severity, crate::model::Severity::Skipped);
}

#[test]
fn inputs_without_answers_do_not_make_a_scratch_case_every_solvers() {
    let layout = Layout::new("A.c B.c C.c input.txt output.txt s.in t.in u.in v.in w.in");
    assert!(layout.discover("").problems.is_empty());
}

#[test]
fn a_folder_of_resources_is_for_the_class_of_its_name_in_the_same_package() {
    let layout = Layout::new(
        "src/test/resources/a/b/BfsIT/1.in src/test/resources/c/bfs/2.in src/test/resources/c/dfs/3.in",
    );
    let program = "class Bfs { public static void main(String[] words) { System.in.read(); } }";
    layout.write("src/main/java/a/b/Bfs.java", program).write("src/main/java/c/Bfs.java", program);
    let problems = layout.discover("").problems;
    assert_eq!(problems.len(), 2);
    for (problem, end) in problems.iter().zip(["java/a/b/Bfs.java", "java/c/Bfs.java"]) {
        assert_eq!((problem.solvers.len(), problem.cases.len()), (1, 1));
        assert!(problem.solvers[0].program.path().unwrap().ends_with(end));
    }
    assert!(layout.diagnostics("").contains("no solver for the 1 case"));
}

#[test]
fn a_shell_script_is_the_solver_if_it_is_named_like_one_and_alone() {
    assert_found(&[
        ("cut/1.in cut/cut.sh cut/run.sh", "cut(cut.sh | 1)"),
        ("cut/tests/1.in cut/solution.sh", "cut(solution.sh | 1)"),
        ("cut/1.in cut/run.sh", "cut( | 1)"),
        ("cut/1.in cut/cut.sh cut/cut.zig", "cut( | 1)"),
        ("cut/1.in cut/cut.sh cut/main.c=c", "cut(main.c | 1)"),
    ]);
}

#[test]
fn copies_of_cases_in_bin_are_no_further_problem() {
    assert_found(&[
        ("src/a/main.c=c src/a/1.in bin/a/1.in", "src/a(main.c | 1)"),
        ("src/a/main.c=c src/a/1.in bin/a/1.in=py", "src/a(main.c | 1) bin/a( | 1)"),
    ]);
}

#[test]
fn a_solver_that_opens_a_problems_input_and_starts_with_its_name_is_a_variant() {
    let layout = Layout::new("road.c=road road.in milk2.c=c milk2.in");
    layout.write("milk23.c", "int main() { freopen(\"milk2.in\", \"r\", stdin); }");
    assert_eq!(layout.found(""), "milk2(milk2.c milk23.c | milk2) road(road.c | road)");
}

#[test]
fn a_judges_name_is_no_part_of_a_solvers() {
    assert_found(&[
        (
            "usaco-ride.c=c usaco-milk.c=c usaco-milk-slow.c=c ride.in milk.in",
            "milk(usaco-milk-slow.c usaco-milk.c | milk) ride(usaco-ride.c | ride)",
        ),
        ("usaco-ride.c=c usaco-milk.c=c usaco-gift.c=c ride.in", "ride(usaco-ride.c | ride)"),
    ]);
}

#[test]
fn solvers_that_add_a_word_to_their_folders_name_are_its_variants() {
    assert_found(&[(
        "439/439.c=c 439/439teacher.c=c 439/input.txt 439/output.txt",
        "439(439.c 439teacher.c | input.txt)",
    )]);
}
