//! What a bare `ojrun` makes of a folder.

use std::os::unix::fs::symlink;

use crate::support::*;

#[track_caller]
fn assert_found(layout: &str, keys: &str) -> Run {
    let run = Folder::with_layout(layout).run("");
    run.keys(keys);
    run
}

#[test]
fn the_native_layout_matches_by_id() {
    assert_found(
        "problems/a/solvers/x.sh problems/a/solvers/slow/y.sh problems/a/generator.c problems/b.c \
         problems/c/main.c testdata/a/1.in testdata/a/1.out testdata/a/big/1.in testdata/a/big/1.ans \
         testdata/b/1.in testdata/b/1.out testdata/c/1.in testdata/c/1.out testdata/c/tool.c",
        "a:slow/y.sh:1 a:slow/y.sh:big/1 a:x.sh:1 a:x.sh:big/1 b:b.c:1 c:main.c:1",
    )
    .exits(0);
}

#[test]
fn cases_belong_to_the_sources_in_or_beside_their_folder() {
    for (layout, keys) in [
        ("main.c 1.in 1.out", ".:main.c:1"),
        ("main.c test/sample-1.in test/sample-1.out test/run.c", ".:main.c:sample-1"),
        ("main.c mine/1.in mine/1.out", ".:main.c:1"),
        ("src/Sol.c input/input00.txt output/output00.txt", ".:Sol.c:input00.txt"),
        ("main.c data/secret/1.in data/secret/1.ans", ".:main.c:secret/1"),
        ("main.c testdata/big/1.in testdata/big/1.ans", ".:main.c:big/1"),
        (
            "main.c tests/1/in.txt tests/1/ans.txt tests/2/in.txt tests/2/ans.txt",
            ".:main.c:1/in.txt .:main.c:2/in.txt",
        ),
        (
            "main.c tests/1.in tests/1.out examples/1.in examples/1.out",
            ".:main.c:examples/1 .:main.c:tests/1",
        ),
        ("MAIN.CPP T1.IN T1.OUT", ".:MAIN.CPP:T1"),
    ] {
        if has("g++") {
            assert_found(layout, keys).exits(0);
        }
    }
}

#[test]
fn a_contest_has_one_problem_for_each_name() {
    for (layout, keys) in [
        (
            "a/main.c a/test/1.in a/test/1.out r/b/main.c r/b/1.in r/b/1.out",
            "a:main.c:1 r/b:main.c:1",
        ),
        (
            "A.c A_slow.c b.c tests/a/1.in tests/a/1.out tests/b/1.in tests/b/1.out",
            "a:A.c:1 a:A_slow.c:1 b:b.c:1",
        ),
        ("a.c b.c a1.in a1.out b-1.in b-1.out", "a:a.c:a1 b:b.c:b-1"),
        (
            "solutions/s/x.c solutions/s/other/y.c testdata/s/s.01.in testdata/s/s.01.sol",
            "s:other/y.c:s.01 s:x.c:s.01",
        ),
    ] {
        assert_found(layout, keys).exits(0);
    }
}

#[test]
fn a_missing_match_is_named() {
    let folder = Folder::with_layout("template.c a/main.c a/1.in a/1.out b/1.in b/1.out c/main.c");
    let run = folder.run("");
    run.keys("a:main.c:1")
        .exits(2)
        .says("no solver for the 1 case in b;")
        .says("no cases match c;");
    folder.run("--allow-skip").exits(0);

    assert_found("a.c tests/a/1.in tests/a/1.out tests/b/1.in tests/b/1.out", "a:a.c:1").exits(2);
    assert_found("problems/a.c problems/b.c testdata/a/1.in testdata/a/1.out", "a:a.c:1")
        .exits(2)
        .says("problems/b.c");
    assert_found("1.in 1.out", "").exits(2).says("no solver for the 1 case");
}

#[test]
fn helpers_libraries_and_scripts_are_no_solvers() {
    let folder =
        Folder::with_layout("brute.c gen2.c validator-x.c grader.c run.sh old.zig 1.in 1.out");
    folder.write("main.c", "#include \"library.c\"\nint main(void) { echo(); }");
    folder.write("library.c", ECHO_C.replace("int main", "void echo"));
    folder.run("").keys(".:brute.c:1 .:main.c:1").exits(0).says("old.zig is not judged");
    let listing = folder.run("list");
    listing.exits(0).says("a generator, by its name").says("part of main.c").says("a shell script");
    assert!(listing.rows.is_empty());
}

#[test]
fn a_folder_under_solvers_is_one_variant() {
    let folder = Folder::with_layout("1.in 1.out solvers/wrong/a.c solvers/wrong/b.c");
    folder.write("solvers/split/main.c", "void echo(void);\nint main(void) { echo(); }");
    folder.write("solvers/split/io.c", ECHO_C.replace("int main", "void echo"));
    folder.write_script("solvers/plain", "cat");
    folder.run("").keys(".:plain:1 .:split:1 .:wrong/a.c:1 .:wrong/b.c:1").exits(0);
}

#[test]
fn what_may_be_a_solver_or_a_problem_is_not_left_out_in_silence() {
    let folder = Folder::with_layout("solvers/ok.sh wrong/e.c Problem.toml 1.in 1.out");
    folder.write("solvers/gen_all.c", "int main(void) {}");
    let run = folder.run("");
    run.keys(".:ok.sh:1").says("solvers/gen_all.c is not judged").says("no cases match wrong/e.c");
    run.says("its name must be problem.toml");
    assert_found("pom.xml target/x.c target/debug/x target/1.in target/1.out", "target:x.c:1");
    assert_found("problems/target/x.c testdata/target/1.in testdata/target/1.out", "target:x.c:1");
    assert_found("I/m.c I/in.txt I/out.txt O/m.c O/in.txt O/out.txt", "I:m.c:in.txt O:m.c:in.txt")
        .exits(0);
}

#[test]
fn a_grader_may_include_each_solver_under_one_name() {
    let folder = Folder::with_layout("1.in 1.out");
    folder.write("grader.c", "#include \"sol.c\"\nint main(void) { echo(); }");
    folder.write("sol.c", ECHO_C.replace("int main", "void echo"));
    folder.write("wrong.c", "void echo(void) {}");
    folder.run("").keys(".:sol.c:1 .:wrong.c:1").verdicts("AC WA");
}

#[test]
fn a_brute_force_may_time_out_but_not_be_wrong() {
    let folder = Folder::with_layout("solvers/fast.sh 1.in 1.out");
    folder.write_script("solvers/brute.sh", "while ((SECONDS < 5)); do :; done");
    folder.run("-t 0.1").verdicts("TLE AC").exits(0).says("its TLE is expected");
    folder.run("-t 0.1 --variant brute.sh").verdicts("TLE").exits(0);
    folder.run("-t 0.1 solvers/brute.sh").exits(1);
    folder.write_script("solvers/brute.sh", "echo wrong");
    folder.run("").verdicts("WA AC").exits(1);
}

#[test]
fn a_broken_solver_does_not_drop_out() {
    let folder = Folder::with_layout("good.c 1.in 1.out");
    folder.write("typo.c", "int mian(void) {}").run("").verdicts("AC CE").exits(1);
}

#[test]
fn an_input_without_an_answer_is_unchecked() {
    let folder = Folder::with_layout("1.in 2.in 2.out");
    folder.run("-c cat").verdicts("UNCHECKED AC").exits(2);
    folder.run("-c cat --allow-unchecked").verdicts("UNCHECKED AC").exits(0);
    folder.run("-c false --allow-unchecked").verdicts("RE RE").exits(1);
}

#[test]
fn an_answer_without_an_input_is_a_lost_case_if_it_is_named_like_the_others() {
    let folder = Folder::with_layout("1.out 2.in 2.out");
    folder.run("-c cat").exits(2).says("1.out is an answer without");
    folder.run("-c cat --allow-skip").exits(0);
    Folder::with_layout("mine.out 2.in 2.out")
        .run("-c cat")
        .exits(0)
        .says("warning: mine.out is an answer without");
}

#[test]
fn two_files_that_may_each_be_the_answer_must_agree() {
    for (one, other) in [("1.out", "1.res"), ("1.sol", "1.out"), ("1.ans", "1.expected")] {
        let folder = Folder::with_layout(&format!("1.in {one} {other}"));
        folder.run("-c cat").exits(0);
        folder.write(other, "8\n").run("-c cat").verdicts("JE").says("either may be the answer");
        folder.write("ojrun.toml", format!("exclude = ['{other}']")).run("-c cat").exits(0);
    }
}

#[test]
fn the_advice_for_two_answers_is_a_setting_that_works() {
    for (layout, other, glob, verdicts) in [
        ("t/a1.in t/a1.out t/b.in t/b.out t/b.res", "t/a1.res", "*.res", "AC AC"),
        ("in1.txt out1.txt", "result1.txt", "result*.txt", "AC"),
        ("in/1.txt out/1.txt", "res/1.txt", "**/res/*.txt", "AC"),
        // The other case needs its `.res` file.
        ("a1.in a1.out b1.in b1.res", "a1.res", "a*.res", "AC AC"),
        ("t/1.in t/1.out t/2.in t/2.res", "t/1.res", "/t/1.res", "AC AC"),
    ] {
        let folder = Folder::with_layout(layout);
        let line = format!("exclude = [\"{glob}\"]");
        folder.write(other, "8\n").run("-c cat").says("JE").says(&line);
        folder.write("ojrun.toml", line).run("-c cat").verdicts(verdicts).exits(0);
    }
}

#[test]
fn an_object_file_is_no_answer() {
    let folder = Folder::with_layout("abc.inp abc.out");
    for head in [&b"L\x01\x14\0"[..], b"d\x86\x07\0", b"\x7fELF", b"\xce\xfa\xed\xfe\x07\0"] {
        folder.write("abc.o", head).write("abc.a", head).run("-c cat").verdicts("AC").exits(0);
    }
    Folder::with_layout("1.i 1.o 02 02.a").run("-c cat").verdicts("AC AC");
    let folder = Folder::with_layout("01");
    folder.write("01.a", b"\xff\xfe7\0\n\0").run("list -c cat").says("01.a").omits("compiled");
}

#[test]
fn a_script_that_imports_cyaron_is_a_generator() {
    let folder = Folder::with_layout("t1.c 1.in 1.out");
    folder.write("t1.py", "from cyaron import *\nprint(1)\n");
    folder.run("").keys(".:t1.c:1").exits(0).says("looks like a generator");
}

#[test]
fn a_name_with_input_is_a_case_beside_a_solver_that_has_no_other() {
    for name in ["day1input.txt", "myinput.txt", "puzzleinput.txt", "input_day01.txt"] {
        assert_found(&format!("main.c {name}"), &format!(".:main.c:{name}")).verdicts("UNCHECKED");
    }
    assert_found("main.c myinput.txt tests/1.in tests/1.out", ".:main.c:1").exits(0);
    assert_found("src/main.c src/myinput.txt tests/1.in tests/1.out", ".:main.c:1").exits(0);
    assert_found("a/main.c a/1.in a/1.out notes/myinput.txt", "a:main.c:1").exits(0);
    assert_found(
        "problems/a/main.c problems/a/myinput.txt testdata/a/1.in testdata/a/1.out",
        "a:main.c:1",
    );
    let data = Folder::with_layout("main.c userinput.txt input_format.txt myinput.json");
    data.run("").exits(2).says("no test cases");
}

#[test]
fn a_misnamed_settings_file_is_no_pass() {
    for name in ["Problem.toml", "ojrun.toml.txt"] {
        Folder::with_layout(&format!("1.in 1.out {name}")).run("-c cat").exits(2).says(name);
    }
}

#[test]
fn ans_wins_over_out() {
    let folder = Folder::with_layout("1.in 1.ans 1.out");
    folder.run("-c cat").exits(0).omits("differ");
    folder.write("1.out", "8\n").run("-c cat").verdicts("AC").says("1.ans and 1.out differ");
}

#[test]
fn build_files_and_programs_are_no_cases() {
    let folder = Folder::with_layout("1.in 1.out a.in Makefile.in MANIFEST.in requirements.in");
    std::fs::copy(misbehave(), folder.path("a.out")).unwrap();
    folder.run("-c cat").keys(".:cat:1 .:cat:a").verdicts("AC UNCHECKED");
}

#[test]
fn a_run_without_cases_writes_no_report() {
    let folder = Folder::with_layout("main.c notes.txt");
    folder.run("").exits(2);
    folder.run("missing").exits(2).says("there is no file or folder missing");
    folder.run("test a").exits(2).says("try `ojrun a`");
    folder.run("comapre").exits(2).says("did you mean `compare`?");
    assert_eq!(folder.entries(""), ["main.c", "notes.txt"]);
}

#[test]
fn rows_are_in_natural_order_at_any_number_of_jobs() {
    let folder = Folder::with_layout("10.in 10.out 2.in 2.out solvers/v10.sh solvers/v9.sh");
    for jobs in ["-j1", "-j4"] {
        folder.run(jobs).keys(".:v9.sh:2 .:v9.sh:10 .:v10.sh:2 .:v10.sh:10");
    }
}

#[test]
fn names_may_contain_anything() {
    if has("g++") {
        assert_found("'a b/λ.cpp' 'a b/é.in' 'a b/é.out'", "a b:λ.cpp:é").exits(0);
    }
    assert_found("'-x/{out} $1.c' -x/-1.in -x/-1.out", "'-x:{out} $1.c:'-1").exits(0);
    if cfg!(target_os = "linux") {
        let run =
            Folder::new(&[]).shell(r"echo 7 | tee $'\xff\e.in' > $'\xff\e.out'; ojrun -c cat");
        run.keys(r".:cat:\xff\x1b").exits(0);
    }
}

#[test]
fn links_are_followed_unless_they_loop() {
    let folder = Folder::with_layout("../store/1.in ../store/1.out tests/2.out");
    for (target, link) in [
        ("../../store", "tests/linked"),
        ("..", "tests/up"),
        ("self", "tests/self"),
        ("gone", "tests/2.in"),
    ] {
        symlink(target, folder.path(link)).unwrap();
    }
    let run = folder.run("-c cat");
    run.keys(".:cat:2 .:cat:linked/1").verdicts("JE AC").exits(2).says("cannot read tests/2.in");
    run.says("tests/up is a symbolic link that loops")
        .says("tests/self: it is a symbolic link that loops");
}

#[test]
fn tools_folders_and_backups_are_not_searched() {
    assert_found(
        "main.c 1.in 1.out .git/2.in target/debug/deps/2.in node_modules/x/2.in 2.in~ '#2.in#' .2.in.swp main.c.bak \
         env/pyvenv.cfg env/2.in",
        ".:main.c:1",
    )
    .exits(0);
}

#[test]
fn a_script_that_only_draws_a_chart_is_not_a_solver() {
    let folder = Folder::with_layout("algo.py 1.in 1.out");
    folder.write("graph.py", "import matplotlib.pyplot as plt\nplt.plot([1], [2])\n");
    folder.run("").keys(".:algo.py:1").exits(0).says("it draws a chart");
}

#[test]
fn the_problem_at_the_root_is_selected_by_the_name_that_is_shown() {
    let folder = Folder::with_layout("main.c 1.in 1.out b/main.c b/1.in b/1.out");
    folder.run("list").says("work  in .");
    folder.run("--problem work").keys(".:main.c:1");
}

#[test]
fn codes_name_variants_in_the_folder_of_a_contests_problem() {
    for (problem, is_one) in [("abc241/c", true), ("abc241", false), ("lab2/c", false)] {
        let folder = Folder::of(&format!(
            "@@ {problem}/a.py: print(input())\n@@ {problem}/b.py: print(input())
             @@ {problem}/test/sample-1.in: 1\n@@ {problem}/test/sample-1.out: 1"
        ));
        let run = folder.write("abc241/d/notes.md", "").run("");
        if is_one {
            run.exits(0).verdicts("AC AC");
        } else {
            run.exits(2).says("no solver");
        }
    }
}

#[test]
fn cases_in_clions_build_folder_are_suggested() {
    let folder = Folder::of(
        "@@ solvers/a.sh: cat
         @@ cmake-build-debug/CMakeCache.txt: x
         @@ cmake-build-debug/1.in: 1
         @@ cmake-build-debug/1.out: 1",
    );
    folder.run("").exits(2).says("cmake-build-debug is a build folder");
    folder.run("solvers/a.sh cmake-build-debug").exits(0).verdicts("AC");
}

#[test]
fn the_error_for_no_cases_names_a_zip_and_the_source_beside_it() {
    let folder = Folder::of("@@ d/main.py: print(1)\n@@ d/D.zip: x");
    folder.run("").exits(2).says("as in `ojrun d/main.py d/D.zip`");
}

#[test]
fn an_emptied_output_is_no_answer_for_any_part_of_a_puzzle() {
    let folder = Folder::of(
        "@@ part1.py: print(open('input.txt').read(), file=open('output.txt', 'w'))
         @@ part2.py: print(open('input.txt').read())
         @@ input.txt: 1",
    );
    folder.write("output.txt", "").run("list").says("an empty file that a solver writes");
}

#[test]
fn a_source_that_iterates_over_its_input_file_is_suggested() {
    let folder = Folder::of("@@ input.txt: 1\n@@ output.txt: 1");
    for name in ["a.py", "b.py", "c.py"] {
        folder.write(name, "with open('input.txt') as f:\n    print(*f)");
    }
    folder.run("list").says("`ojrun a.py ");
}

#[test]
fn a_script_that_compares_answers_is_no_solver() {
    let folder = Folder::of(
        "@@ sol.py: print(input())
         @@ compare-answers.py: print(open('tests/1.out').read() == open('mine.txt').read())
         @@ compare_the_triplets.py: import random / print(input())
         @@ tests/1.in: 1
         @@ tests/1.out: 1",
    );
    folder.run("list").says("2 solvers");
}
