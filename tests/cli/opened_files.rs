//! Solvers that open named files without any setting.

use crate::against::GIT;
use crate::support::*;

const CASES: &str = "
    @@ ride/ride.in: 1
    @@ ride/ride.out: 2
    @@ ride/big.in: 50
    @@ ride/big.out: 100
";

/// A Python solver that doubles a number, given how it opens its input and its output.
fn doubler(input: &str, output: &str) -> String {
    format!(
        "import os, sys\nhere = os.path.dirname(__file__)\nn = int({input}.read())\n\
         print(2 * n, file={output})\n"
    )
}

#[test]
fn a_solver_gets_each_input_under_the_name_that_it_opens() {
    for sandbox in sandbox_levels() {
        let folder = Folder::of(CASES);
        folder.write("ride/ride.py", doubler("open('ride.in')", "open('ride.out', 'w')"));
        folder.write(
            "ride/ride.c",
            r#"#include <stdio.h>
            int main() { int n; fscanf(fopen("BAI.INP", "r"), "%d", &n); puts("working");
                         fprintf(fopen("BAI.OUT", "w"), "%d\n", 2 * n); }"#,
        );
        folder
            .run(&format!("--sandbox {sandbox}"))
            .exits(0)
            .verdicts("AC AC AC AC")
            .says_once("ride.py reads ride.in and writes ride.out")
            .says_once("ride.c reads BAI.INP and writes BAI.OUT");
    }
}

#[test]
fn the_files_may_have_any_name_and_place() {
    if !has_sandbox() {
        return;
    }
    for (input, output) in [
        ("open('input.txt')", "sys.stdout"),
        ("sys.stdin", "open('output.txt', 'w')"),
        ("open('numbers.txt')", "open('doubled.txt', 'w')"),
        ("open('inputs/day1.txt')", "open('results/day1.txt', 'w')"),
        ("open('../input.txt')", "open('../output.txt', 'w')"),
        ("open(r'C:\\Users\\me\\in.txt')", "open('/Users/me/out.txt', 'w')"),
        ("open(here + '/ride.in')", "open(here + '/ride.out', 'w')"),
        ("open('input.txt', 'r+')", "open('output.txt', 'r+')"),
        ("print('debug') or sys.stdin", "open(os.environ['OUTPUT_PATH'], 'w')"),
    ] {
        let folder = Folder::of(CASES);
        folder.write("ride/ride.py", doubler(&format!("({input})"), output));
        for sandbox in sandbox_levels() {
            folder.run(&format!("--sandbox {sandbox}")).verdicts("AC AC");
        }
        folder.write("ride/big.out", "101\n").run("").verdicts("WA AC").says("got \"100\"");
        assert_eq!(folder.read("ride/ride.out"), "2\n");
        assert_eq!(folder.entries("ride"), ["big.in", "big.out", "ride.in", "ride.out", "ride.py"]);
    }
}

#[test]
fn an_answer_is_never_supplied() {
    let folder = Folder::of("@@ a.in: 1\n@@ a.out: 1");
    std::os::unix::fs::symlink("a.out", folder.path("words.txt")).unwrap();
    folder.write("main.py", "print(open('a.out').read())").run("main.py").verdicts("RE");
    folder.run("").verdicts("JE").says("No such file");
    folder.write("main.py", "input()\nprint(open('words.txt').read())").run("").verdicts("RE");
}

#[test]
fn a_solver_that_uses_the_standard_streams_keeps_them() {
    let folder = Folder::of(CASES);
    folder.write(
        "ride/ride.py",
        "import sys\ntry:\n    sys.stdin = open('input.txt')\n    print('debug')\n\
         except OSError:\n    pass\nprint('log', file=open('output.txt', 'w'))\nprint(2 * int(input()))",
    );
    folder.run("").verdicts("AC AC").omits("named files");
}

#[test]
fn declared_streams_stand_and_the_failure_names_the_flags() {
    let solver = doubler("open('ride.in')", "open('ride.out', 'w')");
    let hint = "it passes this case with `--input-file ride.in --output-file ride.out`";
    let folder = Folder::of(CASES);
    folder
        .write("ride/ride.py", &solver)
        .write("ride/problem.toml", "input_file = ''\noutput_file = ''");
    folder.run("").verdicts("RE RE").says_once(hint).says("gives the input on standard input");

    let package =
        Folder::of("@@ problem.yaml: name: x\n@@ data/secret/1.in: 1\n@@ data/secret/1.ans: 2");
    package.write("submissions/accepted/a.py", solver).run("-t 5").verdicts("RE").says(hint);
}

#[test]
fn a_data_file_beside_the_source_is_copied_and_is_a_dependency() {
    for sandbox in sandbox_levels() {
        let folder = Folder::of(CASES);
        folder.write("ride/ride.py", "k = int(open('factor.txt').read())\nprint(k * int(input()))");
        folder.write("ride/factor.txt", "2");
        let arguments = format!("--resume --sandbox {sandbox}");
        folder.run(&arguments).verdicts("AC AC");
        folder.write("ride/factor.txt", "3").run(&arguments).verdicts("WA WA");
    }
}

#[test]
fn a_data_file_may_be_in_a_folder_of_data() {
    for sandbox in sandbox_levels() {
        let folder = Folder::of(CASES);
        folder.write("ride/ride.py", "k = int(open('factor.dat').read())\nprint(k * int(input()))");
        let arguments = format!("--resume --sandbox {sandbox}");
        folder.run(&arguments).verdicts("RE RE");
        folder.write("ride/bins/factor.dat", "2").run(&arguments).verdicts("AC AC");
    }
}

#[test]
fn a_file_that_is_opened_for_update_is_supplied_as_a_copy() {
    if !has_sandbox() {
        return;
    }
    for name in ["factor.txt", "lists/factor.txt", "../factor.txt"] {
        let folder = Folder::of(CASES);
        let source =
            format!("f = open('{name}', 'r+')\nprint(int(f.read()) * int(input()))\nf.write('0')");
        let path = format!("ride/{name}");
        folder.write("ride/ride.py", source).write(&path, "2").run("").verdicts("AC AC");
        assert_eq!(folder.read(&path), "2");
    }
    let folder = Folder::of(CASES);
    folder.write("ride/ride.py", doubler("open('lists/input.txt', 'r+')", "sys.stdout"));
    folder.run("").verdicts("AC AC");
}

#[test]
fn each_case_may_have_its_own_data_file_beside_it() {
    let folder = Folder::of(
        "
        @@ main.py: print(int(open('factor.dat').read()) * int(input()))
        @@ tests/1/input.txt: 5
        @@ tests/1/factor.dat: 2
        @@ tests/1/output.txt: 10
        @@ tests/2/input.txt: 5
        @@ tests/2/factor.dat: 3
        @@ tests/2/output.txt: 15
        ",
    );
    folder.run("-j 1 --resume").exits(0).verdicts("AC AC");
    folder.write("tests/2/factor.dat", "2").run("-j 1 --resume").exits(1).verdicts("AC WA");
}

#[test]
fn a_cases_own_data_file_comes_before_a_shared_one() {
    let folder = Folder::of(
        "
        @@ main.py: print(int(open('factor.dat').read()) * int(input()))
        @@ data/factor.dat: 2
        @@ tests/1/input.txt: 5
        @@ tests/1/output.txt: 10
        @@ tests/2/input.txt: 5
        @@ tests/2/factor.dat: 3
        @@ tests/2/output.txt: 15
        @@ tests/3/input.txt: 6
        @@ tests/3/output.txt: 12
        ",
    );
    folder.run("-j 1").exits(0).verdicts("AC AC AC");
    folder.write("tests/2/factor.dat", "4").run("-j 1").exits(1).verdicts("AC WA AC");
}

#[test]
fn a_copy_of_the_answer_beside_a_case_is_no_data_file() {
    let folder =
        Folder::of("@@ tests/1/input.txt: 5\n@@ tests/1/output.txt: 10\n@@ tests/1/want.txt: 10");
    folder
        .write("main.py", "input()\nprint(open('want.txt').read())")
        .run("")
        .exits(1)
        .verdicts("RE");
}

#[test]
fn a_scratch_input_does_not_pass_a_case_by_chance() {
    for scratch in ["numbers.txt", "tests/numbers.txt", "data/numbers.txt"] {
        let folder = Folder::of(
            "@@ tests/1.in: 1\n@@ tests/1.out: odd\n@@ tests/2.in: 3\n@@ tests/2.out: odd",
        );
        folder.write("main.py", "print('odd' if int(open('numbers.txt').read()) == 1 else 'even')");
        folder.write(scratch, "1").run("").exits(1).verdicts("AC WA");
        let source = "words = open('words.txt').read().split()\n\
                      print(words[int(open('numbers.txt').read()) // 2])";
        folder.write("words.txt", "odd even").write("main.py", source);
        folder.run("").exits(2).verdicts("JE JE").says("`--input-file`");
        folder.run("--input-file numbers.txt").exits(1).verdicts("AC WA");
    }
}

#[test]
fn a_scratch_copy_of_an_input_is_replaced_by_each_case() {
    let folder = Folder::of(CASES);
    folder.write("ride/ride.py", doubler("open('scratch.txt')", "sys.stdout"));
    folder.write("ride/scratch.txt", "1").run("").verdicts("AC AC");
}

#[test]
fn bless_and_stress_use_the_files_too() {
    let folder = Folder::of("@@ t/1.in: 4\n@@ gen.py: import sys; print(sys.argv[1])");
    folder.write("sol.py", doubler("open('a.in')", "open('a.out', 'w')"));
    folder.run("bless").exits(0);
    assert_eq!(folder.read("t/1.ans"), "8\n");
    folder.write("brute.py", doubler("open('in.txt')", "open('out.txt', 'w')"));
    folder.run("stress --tries 5").exits(0);
}

fn flat_folder() -> Folder {
    Folder::of(
        "@@ BAI1.INP: 3
         @@ BAI1.OUT: 6
         @@ BAI2.INP: 3
         @@ BAI2.OUT: 9
         @@ BAI2_big.INP: 10
         @@ BAI2_big.OUT: 100
         @@ double.py: print(2 * int(open('BAI1.INP').read()), file=open('BAI1.OUT', 'w'))
         @@ square.py: print(int(open('bai2.inp').read()) ** 2, file=open('bai2.out', 'w'))",
    )
}

#[test]
fn in_a_flat_folder_each_solver_gets_the_input_that_it_opens() {
    let folder = flat_folder();
    let square = "BAI2.INP:square.py:BAI2.INP BAI2.INP:square.py:BAI2_big.INP";
    folder
        .run("")
        .exits(0)
        .keys(&format!("BAI1.INP:double.py:BAI1.INP {square}"))
        .says("the solvers open different inputs");
    folder.run("--csv old.csv").exits(0);
    folder.run("--baseline old.csv").exits(0);
    folder.run("square.py").exits(0).keys(square);
    folder.run("square.py BAI1.INP").verdicts("WA");
    folder.write("other.py", "print(open('BAI3.INP').read())");
    folder.run("").exits(0).says("the input that other.py opens is not there");
    folder.write("other.py", "print(").run("").exits(1).verdicts("CE CE CE AC AC AC");
    folder
        .write("other.py", "print(input())")
        .run("")
        .exits(2)
        .says("no input belongs to other.py");
}

#[test]
fn an_input_that_no_solver_opens_does_not_go_to_the_one_without_a_number() {
    let folder = Folder::of(
        "@@ input.txt: 3\n@@ output.txt: 6\n@@ input2.txt: 3\n@@ output2.txt: 9
         @@ input3.txt: 3\n@@ output3.txt: 27
         @@ double.py: print(2 * int(open('input.txt').read()))
         @@ square.py: print(int(open('input2.txt').read()) ** 2)",
    );
    folder.run("").exits(2).verdicts("AC AC").says("no solver opens input3.txt");
}

#[test]
fn a_flat_folder_is_split_at_a_revision_too() {
    if !has("git") {
        return;
    }
    let folder = flat_folder();
    folder.write("BAI1.OUT", "7\n").write(".gitignore", "*.csv");
    folder.shell(&format!("git init -q && git add . && {GIT} commit -qm first")).exits(0);
    folder.run("--against HEAD").exits(0).verdicts("WA AC AC").omits("and not now");
}

#[test]
fn variants_that_open_one_name_get_all_cases() {
    let folder = Folder::of(CASES);
    for name in ["ride/fast.py", "ride/other.py"] {
        folder.write(name, doubler("open('ride.in')", "open('ride.out', 'w')"));
    }
    folder.run("").exits(0).verdicts("AC AC AC AC");
}

#[test]
fn solvers_of_one_problem_are_not_split_by_the_names_that_they_open() {
    let folder = Folder::of("@@ 1.in: 2\n@@ 1.out: 4\n@@ 2.in: 3\n@@ 2.out: 6");
    folder.write("fast.py", "print(int(open('1.in').read()) ** 2)");
    folder.write("other.py", doubler("open('2.in')", "sys.stdout"));
    folder.run("").exits(1).verdicts("AC WA AC AC");
    folder.run("fast.py").exits(1).verdicts("AC WA");
}

#[test]
fn the_only_solver_of_a_part_may_not_be_slow() {
    let folder = flat_folder();
    std::fs::rename(folder.path("double.py"), folder.path("double_slow.py")).unwrap();
    let run = folder.run("");
    assert_eq!(run.exits(0).of("double_slow.py", "expected"), "AC");
}

#[test]
fn a_solver_that_pauses_before_it_exits_gets_its_file() {
    let folder = Folder::of(CASES);
    folder.write(
        "ride/ride.c",
        r#"#include <stdio.h>
        int main() { int n = 0; FILE *in = fopen("input.txt", "r"); if (in) fscanf(in, "%d", &n);
                     printf("%d\n", 2 * n); getchar(); }"#,
    );
    folder.run("").verdicts("AC AC");
}

#[test]
fn each_problem_has_its_own_data_files_and_the_nearest_counts() {
    let folder = Folder::of("@@ solvers/s.py: print(input() + open('word.txt').read())");
    for name in ["a", "b"] {
        folder.write(&format!("{name}/word.txt"), name).write(&format!("{name}/problem.toml"), "");
        for case in ["1", "2"] {
            folder.write(&format!("{name}/{case}.in"), case);
            folder.write(&format!("{name}/{case}.out"), format!("{case}{name}"));
        }
    }
    let arguments = "-j 1 --resume solvers/s.py a b";
    folder.run(arguments).verdicts("AC AC AC AC");
    folder.write("solvers/word.txt", "a").run(arguments).verdicts("AC AC WA WA");
}

#[test]
fn a_solver_that_prints_and_leaves_its_output_file_empty_gets_a_hint() {
    if has_sandbox() {
        let folder = Folder::of("@@ 1.in: 1\n@@ 1.out: 2");
        let source = "open('output.txt', 'w')\nprint(2 * int(open('input.txt').read()))";
        folder.write("main.py", source).run("").verdicts("WA").says("`--output-file ''`");
        folder.shell("ojrun --output-file ''").verdicts("AC");
    }
}

#[test]
fn no_arguments_are_suggested_to_a_solver_that_has_read_its_input_by_name() {
    if has_sandbox() {
        let folder = Folder::of("@@ 1.in: 1\n@@ 1.out: -1");
        let source = "import os\nprint(open('a.in').read() if os.access('a.in', 0) else -1)";
        let source = format!("try: open('a.in')\nexcept OSError: pass\n{source}");
        let run = folder.write("main.py", source).run("");
        assert!(!run.verdicts("WA").stdout.contains("--args"));
    }
}

#[test]
fn a_solver_that_asks_for_the_name_of_its_input_is_given_one() {
    if has_sandbox() {
        let folder = Folder::of("@@ 1.in: 1\n@@ 1.out: 2\n@@ 2.in: 5\n@@ 2.out: 11");
        folder.write("main.py", "print(2 * int(open(input()).read()))");
        folder.run("").verdicts("AC WA").says("reads input.txt").says("`--input-file ''`");
        folder.run("--input-file ''").verdicts("RE RE");
        folder.write("2.in", "1 ".repeat(300)).write("2.out", "600");
        folder.write("main.py", "print(2 * len(open(input()).read().split()))");
        folder.run("").verdicts("AC AC");
    }
}

#[test]
fn the_input_does_not_stand_in_for_a_missing_data_file() {
    if has_sandbox() {
        let folder = Folder::of("@@ 1.in: cat\n@@ 1.out: True");
        folder
            .write("main.py", "words = open('words.txt').read()\nprint(input() in words.split())");
        folder.run("").verdicts("WA").says("besides standard input it reads words.txt");
        folder.write("main.py", "open('words.txt')\nprint(input() != 'cat')");
        folder.run("").verdicts("WA");
        folder.write("main.py", "print(open('words.txt').read().strip() == 'cat')\ninput()");
        folder.run("").verdicts("AC");
    }
}

#[test]
fn solvers_that_name_different_inputs_in_another_folder_are_split() {
    if has_sandbox() {
        let folder = Folder::of(
            "@@ res/pie.txt: 2\n@@ res/pie_output.txt: 4\n@@ res/flow.txt: 3\n@@ res/flow_output.txt: 9
             @@ src/one.py: print(2 * int(open('res/pie.txt').read()))
             @@ src/two.py: print(3 * int(open('res/flow.txt').read()))",
        );
        folder.run("").exits(0).verdicts("AC AC").says("open different inputs");
        folder.write("src/two.py", "print(int(open('res/flow.txt').read()) ** 2)");
        folder.run("").exits(1).verdicts("WA AC AC AC");
    }
}

#[test]
fn numbered_solvers_that_open_their_own_inputs_are_split() {
    if !has_sandbox() {
        return;
    }
    for (input, answer) in [("BAI#.INP", "BAI#.OUT"), ("#.in", "#.out")] {
        let folder = Folder::new(&[]);
        for number in 1..=3 {
            let [input, answer] =
                [input, answer].map(|name| name.replace('#', &number.to_string()));
            folder.write(&input, "1").write(&answer, number.to_string());
            let source = format!("print({number} * int(open('{input}').read()))");
            folder.write(&format!("{number}.py"), source);
        }
        folder.run("").exits(0).verdicts("AC AC AC");
    }
}

#[test]
fn a_leftover_input_does_not_pass_an_only_case() {
    let folder = Folder::of("@@ tests/1.in: 7\n@@ tests/1.out: 8\n@@ nums.txt: 4");
    folder.write("main.py", doubler("open('nums.txt')", "sys.stdout"));
    folder.run("").exits(1).verdicts("WA");
}

#[test]
fn strict_gives_no_other_file_for_a_data_file_that_it_hides() {
    if !has_sandbox() {
        return;
    }
    let folder =
        Folder::of("@@ p/tests/1.in: 5\n@@ p/tests/1.out: 10\n@@ p/k.txt: 2\n@@ p/tests/k.txt: 3");
    folder.write("p/main.py", "print(int(input()) * int(open('k.txt').read()))");
    folder.run("").exits(1).verdicts("WA");
    folder.run("--sandbox strict").exits(2).verdicts("JE").says("`strict` hides");
}

#[test]
fn a_missing_data_file_is_named_though_it_is_opened_before_the_input() {
    let folder = Folder::of(CASES);
    folder.write("ride/ride.py", "open('book.txt')\nprint(2 * int(open('ride.in').read()))");
    folder.run("").verdicts("RE RE").says("it tried to open book.txt");
}

#[test]
fn a_solver_that_needs_only_its_data_file_does_not_fail_on_the_input() {
    if !has_sandbox() {
        return;
    }
    let folder = Folder::of("@@ p/1.in: go\n@@ p/1.out: 4\n@@ p/maze.txt: 2");
    folder.write("p/main.py", doubler("open('maze.txt')", "sys.stdout"));
    folder.run("").exits(2).verdicts("JE").says("--input-file ''");
    folder.run("--input-file ''").exits(0).verdicts("AC");
}

#[test]
fn a_solver_that_only_tests_for_its_input_gets_a_hint() {
    if has("python3") {
        let solver = "import os\nassert os.path.exists('input.txt')\nprint(2 * int(open('input.txt').read()))";
        Folder::of(CASES)
            .write("ride/main.py", solver)
            .run("")
            .verdicts("RE RE")
            .says("`--input-file input.txt`");
    }
}

#[test]
fn typed_input_replaces_a_leftover_file() {
    if has("python3") {
        let folder = Folder::of("@@ a.py: print(2 * int(open('data.txt').read()))\n@@ data.txt: 1");
        folder.shell("echo 21 | ojrun a.py -").exits(0).says("42");
    }
}

#[test]
fn a_solver_that_reads_a_leftover_input_by_its_full_path_makes_no_answer() {
    if has("python3") {
        let folder = Folder::of(
            r#"@@ sol.py
            import os
            print(int(open(os.path.join(os.path.dirname(__file__), "data.txt")).read()) + 1)
            @@ data.txt: 100
            @@ tests/1.in: 5
            @@ tests/1.out: 6"#,
        );
        folder.run("").verdicts("WA").says("it reads data.txt by its full path");
        folder.shell("echo 5 | ojrun sol.py -").exits(2).says("by its full path");
        folder.shell("rm tests/1.out; ojrun bless").exits(2).says("by its full path");
        let moved = folder.read("sol.py").replace("data.txt", "puzzles/p.txt");
        folder.write("sol.py", moved).write("puzzles/p.txt", "100");
        folder.run("bless").exits(2).says("it reads p.txt by its full path");
    }
}
