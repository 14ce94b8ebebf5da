//! What `list` finds in folders that are not packages.

use insta::assert_snapshot;

use super::terminal::Terminal;

#[test]
fn flat_folder() {
    let mut terminal = Terminal::exact(
        "@@ 1.in: 1
        @@ 1.out: 1
        @@ 2.in: 2
        @@ 2.out: 2
        @@ 3.in: 3
        @@ fast.cpp: int main() {}
        @@ slow.py: print(input())
        @@ gen.py: print(1)
        @@ checker.py: exit(0)
        @@ validator.py: exit(0)
        @@ build.sh: true
        @@ notes.md: nothing
        @@ Makefile.in: all:
        @@ extra.out: 1",
    );
    terminal.run("list");
    terminal.run("list slow.py 1.in -t 2 -m 64 -e 1e-6 --ignore-case --no-checker");
    terminal.run("list -c 'cat -' --case 2");
    terminal.run("list fast.cpp --with -O3 --with -O0");
    assert_snapshot!(terminal.screen);
}

#[test]
fn native_layout() {
    let mut terminal = Terminal::exact(
        r#"@@ ojrun.toml: time_limit = 3 / exclude = ["template.*"]
        @@ problems/sum/problem.toml
            memory_limit = "256M"
            output_limit = 8
            match = "lines"
            tolerance = 1e-6
            input_file = "sum.in"
            output_file = "sum.out"
            stop_early = true
            reference = "fast.cpp"
            generate = [{ name = "large/random", seeds = "1..2" }]
            groups = [
                { name = "small", points = 30 },
                { name = "large", points = 70, aggregation = "sum", needs = ["small"] },
            ]
            [solvers]
            "greedy.py" = { expect = "WA", allow = ["TLE"] }
            "brute.py" = { score = 30 }
            fast-O3 = { source = "fast.cpp", extra_flags = "-O3" }
        @@ problems/sum/solvers/fast.cpp: int main() {}
        @@ problems/sum/solvers/greedy.py: print(1)
        @@ problems/sum/solvers/brute.py: print(1)
        @@ problems/sum/solvers/template.py: print(1)
        @@ problems/sum/solvers/parts/main.py: import helper / print(1)
        @@ problems/sum/solvers/parts/helper.py: ONE = 1
        @@ problems/sum/generator.py: print(1)
        @@ problems/sum/validator.py: exit(0)
        @@ problems/sum/grader.cpp: int unused;
        @@ problems/game/problem.toml: protocol = "kattis" / passes = 2 / checker_time_limit = 4
        @@ problems/game/interactor.py: exit(42)
        @@ problems/game/solvers/play.sh: cat
        @@ testdata/game/1.in: 1
        @@ testdata/sum/small/1.in: 1
        @@ testdata/sum/small/1.ans: 1"#,
    );
    terminal.run("list --verbose");
    terminal.run("list --problem sum --variant 'fast*' --case small");
    assert_snapshot!(terminal.screen);
}

#[test]
fn contest_folders() {
    let mut terminal = Terminal::exact(
        "@@ a/main.cpp: int main() {}
        @@ a/test/sample-1.in: 1
        @@ a/test/sample-1.out: 1
        @@ b/src/Main.java: class Main { public static void main(String[] arguments) {} }
        @@ b/input/input00.txt: 1
        @@ b/output/output00.txt: 1
        @@ c/sol.py: print(1)
        @@ c/tests/01: 1
        @@ c/tests/01.a: 1
        @@ d/main.py: print(1)
        @@ d/3/input.txt: 1
        @@ d/3/expected_output.txt: 1
        @@ unsolved/tests/1.in: 1
        @@ unsolved/tests/1.out: 1",
    );
    terminal.run("list");
    assert_snapshot!(terminal.screen);
}

#[test]
fn case_folders_named_after_solvers() {
    let mut terminal = Terminal::exact(
        "@@ sum.cpp: int main() {}
        @@ sum_slow.py: print(1)
        @@ solutions/max/main.py: print(1)
        @@ tests/sum/1.in: 1
        @@ tests/sum/1.out: 1
        @@ tests/max/1.in: 1
        @@ tests/max/1.out: 1",
    );
    terminal.run("list");
    assert_snapshot!(terminal.screen);
}

#[test]
fn cases_named_after_solvers() {
    let mut terminal = Terminal::exact(
        "@@ a.cpp: int main() {}
        @@ b.cpp: int main() {}
        @@ a1.in: a1
        @@ a1.out: a1
        @@ a2.in: a2
        @@ a2.out: a2
        @@ b1.in: b1
        @@ b1.out: b1",
    );
    terminal.run("list");
    assert_snapshot!(terminal.screen);
}

#[test]
fn conflicting_and_missing_files() {
    let mut terminal = Terminal::exact(
        "@@ main.py: print(1)
        @@ 1.in: 1
        @@ 1.ans: 1
        @@ 1.out: 2
        @@ 2.in: 2
        @@ 2.out: 2
        @@ 3.out: 3
        @@ Problem.toml: time_limit = 1",
    );
    terminal.run("list");
    assert_snapshot!(terminal.screen);
}

#[test]
fn many_cases() {
    let mut terminal = Terminal::exact("@@ main.py: print(1)");
    for number in 1..=22 {
        terminal.folder.write(&format!("{number}.in"), "1").write(&format!("{number}.out"), "1");
    }
    terminal.run("list");
    assert_snapshot!(terminal.screen);
}
