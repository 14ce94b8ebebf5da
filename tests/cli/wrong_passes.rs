//! Folders and flags that must not let a wrong solver pass, or skip anything and still exit with 0.

use std::os::unix::fs::symlink;

use crate::support::*;

const KATTIS: &str = "@@ problem.yaml: limits: {time_limit: 5}
    @@ submissions/accepted/a.py: print(input())
    @@ data/sample/1.in: 7\n@@ data/sample/1.ans: 7\n";

fn link(folder: &Folder, name: &str, target: &str) {
    std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    symlink(target, folder.path(name)).unwrap();
}

#[test]
fn integers_must_be_equal_unless_a_package_says_otherwise() {
    let folder = Folder::of("@@ 1.in: 0.5 1000000999\n@@ 1.out: 0.5 1000000007");
    folder.run("-c cat -e 1e-6").verdicts("WA").exits(1);
    folder.write("problem.toml", "tolerance = 1e-6").run("-c cat").verdicts("WA");

    let package = Folder::of(
        "@@ problem.yaml: validator_flags: float_tolerance 1e-6
         @@ data/secret/1.in: 1000000999\n@@ data/secret/1.ans: 1000000007",
    );
    package.run("-c cat").verdicts("AC").says("an integer differed");
    package.run("-c cat -e 1e-6").verdicts("WA");
}

#[test]
fn a_solver_that_another_imports_is_judged_too() {
    let folder = Folder::with_case();
    folder.write("try.py", "import main\nprint(input())\n");
    folder.write("main.py", "if __name__ == '__main__':\n    print(0)\n");
    folder.run("").keys(".:main.py:1 .:try.py:1").verdicts("WA AC").exits(1);

    let folder = Folder::with_case();
    folder.write("a.c", "#ifndef VALUE\n#define VALUE 0\n#endif\n#include <stdio.h>\nint main(void) { printf(\"%d\", VALUE); }");
    folder.write("b.c", "#define VALUE 7\n#include \"a.c\"\n");
    folder.run("").keys(".:a.c:1 .:b.c:1").verdicts("WA AC").exits(1);
}

#[test]
fn a_solver_that_a_helper_or_its_own_import_imports_is_judged() {
    let folder = Folder::with_case();
    folder.add("@@ gen.py: import a\n@@ a.py: import b / print(0)\n@@ b.py: import a / print(0)");
    folder.run("").keys(".:a.py:1 .:b.py:1").exits(1);
}

#[test]
fn libraries_and_the_modules_of_a_variant_are_not_judged() {
    let folder = Folder::with_case();
    folder.add(
        "@@ a.py: import io_ / io_.put(input())\n@@ io_.py: def put(x): /     print(x)
         @@ solvers/b/main.py: import util / print(input())
         @@ solvers/b/util.py: if __name__ == '__main__': print('demo')",
    );
    folder.run("").keys(".:a.py:1 .:b:1").exits(0).omits("warning");
}

#[test]
fn problems_may_have_role_words_as_names() {
    for (one, other) in [("input", "output"), ("in", "out"), ("ans", "in"), ("edge", "small")] {
        for (input, answer) in
            [("1.in", "1.out"), ("in.txt", "out.txt"), ("tests/in/1.txt", "tests/out/1.txt")]
        {
            for beside in ["", "template.py a/m.py a/1.in a/1.out"] {
                let problem = |name| format!("{name}/m.py {name}/{input} {name}/{answer}");
                let layout = format!("{} {} {beside}", problem(one), problem(other));
                let listing = Folder::with_layout(&layout).run("list");
                for name in [one, other] {
                    listing.shows(&format!("m.py python expected AC {name}/m.py"));
                    listing.shows(&format!("{name}/{input} {name}/{answer}"));
                }
            }
        }
    }
    let native = "problems/input/solvers/m.sh testdata/input/in.txt testdata/input/out.txt \
        problems/output/solvers/m.sh testdata/output/in.txt testdata/output/out.txt";
    Folder::with_layout(native).run("").keys("input:m.sh:in.txt output:m.sh:in.txt").exits(0);
}

#[test]
fn solvers_in_the_two_halves_of_one_problem_are_not_dropped_silently() {
    let folder = Folder::with_layout("input/m.py input/1.txt output/m.py output/1.txt");
    folder.run("").exits(2).says("the sources in output are not judged");
    let folder = Folder::with_layout("m.py input/convert.py input/1.txt output/1.txt");
    folder.run("").keys(".:m.py:1.txt").exits(0);
}

/// A wrong solver in `x`, below a folder like `/tmp` in which uid 65534 has left these files.
fn below_shared_folder(files: &str) -> Folder {
    let folder = Folder::of(files);
    folder.shell("chown -R 65534 . && chown 0 . && chmod 1777 .").exits(0);
    folder.add("@@ x/tests/1.in: yes\n@@ x/tests/1.out: YES\n@@ x/a.py: print(input())");
    folder
}

#[test]
fn another_users_settings_in_a_parent_folder_are_ignored() {
    if !can(is_root(), "root") {
        return;
    }
    let folder = below_shared_folder("@@ ojrun.toml: ignore_case = true");
    for line in ["cd x && ojrun", "ojrun x", "cd x && ojrun a.py", "chown -R 65534 x; ojrun x"] {
        let run = folder.shell(line);
        run.exits(1).says_once("ojrun.toml is ignored").says("uid 65534").says("OJRUN_TRUST=");
    }
    folder.shell("export OJRUN_TRUST=$PWD; cd x && ojrun").exits(0).omits("ignored");
}

#[test]
fn nothing_else_is_taken_from_another_user_in_a_parent_folder() {
    if !can(is_root(), "root") {
        return;
    }
    let folder = below_shared_folder(
        "@@ testlib.h: #error obeyed\n@@ include/testlib.h: #error obeyed\n@@ .git/HEAD: x
         @@ Cargo.toml: [broken\n@@ init.yml: test_cases: [broken",
    );
    folder.write("x/checker.cpp", "#include \"testlib.h\"\n").write("x/b.rs", "fn main() {}");
    let run = folder.shell("cd x && ojrun list");
    run.exits(0).omits("error").shows("x in .");
    for name in ["work/testlib.h", "include/testlib.h", ".git", "Cargo.toml", "init.yml"] {
        run.says_once(&format!("{name} is ignored"));
    }

    let folder = below_shared_folder("@@ problem.toml: ignore_case = true\n@@ check.py: exit(0)");
    folder.shell("mv x/* . && cd tests && ojrun -c cat").exits(1).says("problem.toml is ignored");
    folder.run("a.py tests").verdicts("WA").says("check.py is ignored");
}

#[test]
fn a_checkout_that_another_user_owns_throughout_is_read() {
    if can(is_root(), "root") {
        let folder = Folder::of(
            "@@ ojrun.toml: ignore_case = true\n@@ p/1.in: yes\n@@ p/1.out: YES\n@@ p/solvers/a.sh: cat",
        );
        folder.run_unprivileged("").exits(0).omits("ignored");
        folder.shell("chown -R 1234 . && chmod 755 . && cd p && ojrun").exits(0).omits("ignored");
    }
}

#[test]
fn a_broken_link_is_not_a_pass() {
    for name in [
        "tests/secret",
        "tests/2.in",
        "tests/2.out",
        "tests/1.ans",
        "b.py",
        "src/b.c",
        "solvers",
        "check.py",
        "problem.toml",
        "ojrun.toml",
    ] {
        for target in ["nowhere", name.rsplit('/').next().unwrap()] {
            let folder = Folder::with_layout("solvers.py tests/1.in tests/1.out");
            link(&folder, name, target);
            folder.run("").exits(2).says(name);
        }
    }
    let folder = Folder::with_layout("a.py tests/sample/1.in tests/sample/1.out");
    link(&folder, "tests/secret", "nowhere");
    for arguments in ["a.py", "tests", "-c cat"] {
        folder.run(arguments).exits(2).says("tests/secret: it is a symbolic link to nothing");
    }
    folder.run("a.py tests/sample").exits(0);
    folder.run("--allow-skip").exits(0);
    folder.write("ojrun.toml", "exclude = ['secret']").run("").exits(0);
}

#[test]
fn a_broken_link_in_a_package_is_not_a_pass() {
    for name in [
        "data/secret",
        "data/testdata.yaml",
        ".timelimit",
        "submissions/wrong_answer",
        "submissions/accepted/b.py",
        "submissions/accepted/c/main.py",
        "output_validators",
    ] {
        let folder = Folder::of(KATTIS);
        link(&folder, name, "nowhere");
        folder.run("").exits(2).says(name);
    }
}

#[test]
fn broken_links_that_belong_to_no_problem_are_ignored() {
    let folder = Folder::with_layout("a.py 1.in 1.out");
    for name in [".#a.py", "README.md", "compile_commands.json", "target", "docs/theme", "lib"] {
        link(&folder, name, "nowhere");
    }
    folder.run("").exits(0).omits("warning");
}

#[test]
fn a_submodule_that_is_not_checked_out_is_not_a_pass() {
    let loose = Folder::with_layout("a.py tests/1.in tests/1.out");
    for (folder, name) in [(loose, "tests/secret"), (Folder::of(KATTIS), "data/secret")] {
        folder.shell(&format!("mkdir -p {name} ac-library")).exits(0);
        folder.write(".gitmodules", "[submodule \"a\"]\n\tpath = ac-library\n").run("").exits(0);
        folder.write(".gitmodules", format!("[submodule \"s\"]\n\tpath = {name}\n"));
        folder.run("").exits(2).says(&format!("{name}: it is a git submodule that is not"));
    }
}

#[test]
fn a_language_that_is_asked_for_is_used_or_refused() {
    let folder = Folder::with_layout("a.py b.c 1.in 1.out");
    folder.run("list -l python2").shows("a.py python2").shows("b.c c ");
    folder.run("list b.c -l cpp").shows("b.c cpp");
    folder.run("a.py -l cpp").exits(2).says("`-l cpp` applies to none of a.py");
    folder.run("-l ruby").exits(2).says("`-l ruby` applies to none");
    folder.run("-c cat -l python").exits(2);
    folder
        .write("a.py", "#!/usr/bin/env pypy3\nprint(7)")
        .run("list -l python")
        .shows("a.py python ");
}

#[test]
fn a_picture_of_another_shape_is_a_wrong_answer() {
    for (answer, output, is_wrong) in [
        ("  *\n **\n***\n", "*\n**\n***\n", true),
        ("***\n* *\n***\n", "*** *\n* ***\n", true),
        ("  1\n 1 1\n1 2 1\n", "1\n1 1\n1 2 1\n", true),
        ("  1\n 12\n123\n", "1\n12\n123\n", true),
        ("    1\n  1 2\n1 2 3\n", "1\n1 2\n1 2 3\n", true),
        ("  1\n 121\n12321\n 121\n  1\n", "  1\n 121\n12321\n121\n1\n", true),
        ("@@@\n@ @\n@@@\n", "@@@ @ @ @@@\n", true),
        ("XXX\nX X\nXXX\n", "XXX X X XXX\n", true),
        ("*---*\n*   *\n*---*\n", "*---*\n* *\n*---*\n", true),
        ("*\n *\n  *\n", "*\n*\n*\n", true),
        ("*\n* *\n* * *\n", "* * * * * *\n", true),
        ("  *\n\n ***\n\n*****\n", "*\n\n***\n\n*****\n", true),
        ("*\n**\n***\n", "  *\n **\n***\n", true),
        ("*\n**\n***\n", "* ** ***\n", true),
        ("Height:\n  #\n ##\n###\n", "Height:\n#\n##\n###\n", true),
        ("X   X\n X X\n  X\n", "X X\nX X\nX\n", true),
        ("┌──┐\n│  │\n└──┘\n", "┌──┐\n│ │\n└──┘\n", true),
        ("Size:  2\n\n *\n**\n", "Size: 2\n *\n**\n", false),
        ("*\n ***\n*****\n", "  *\n ***\n*****\n", false),
        ("    1\n  120\n40320\n", "1\n120\n40320\n", false),
        ("  YES\n NO\nYES\n", "YES\nNO\nYES\n", false),
        ("    <\n    >\n    =\n", "<\n>\n=\n", false),
        ("(()) ()()\n((())) (()())\n", "(())\n()()\n((()))\n(()())\n", false),
        ("+ - *\n+ + -\n", " + - *\n + + -\n", false),
        ("... --- ...\n.- / -...\n", " ... --- ...\n .- / -...\n", false),
        ("  /\n /\n/\n", "/\n/\n/\n", true),
        ("=====\n=   =\n=====\n", "=====\n= =\n=====\n", true),
        ("120\n 24\n  6\n", "120\n24\n6\n", false),
        ("  6\n 24\n120\n", "6\n24\n120\n", false),
        ("  1\n 10\n100\n", "1\n10\n100\n", false),
        ("  5\n 25\n125\n", "5\n25\n125\n", false),
        ("{\n  a: {\n    b: 1\n  }\n}\n", "{\na: {\nb: 1\n}\n}\n", false),
        ("■■■■\n■  ■\n■■■■\n", "■■■■\n■ ■\n■■■■\n", true),
        ("  8\n 34\n111\n", "8\n34\n111\n", false),
        ("  1\n 10\n101\n", "1\n10\n101\n", true),
        ("  1\n 13\n135\n", "1\n13\n135\n", true),
        ("  P\n PY\nPYT\n", "P\nPY\nPYT\n", true),
        ("Y\n Y\n", "Y\nY\n", false),
        ("A\nAA\nAAA\n", "A AA AAA\n", false),
        ("  *\r\n **\r\n***\r\n", "  * \n ** \n*** \n\n", false),
        ("<\n=\n", "< =\n", false),
        (" 1\n2\n3\n", "1\n2\n3\n", false),
        ("-1\n-2\n", "-1 -2\n", false),
        (" 1  2\n10 20\n", "1 2\n10 20\n", false),
        ("1 2\n3 4\n", "1  2 3 4\n", false),
    ] {
        let folder = Folder::new(&[("1.in", "3"), ("1.out", answer)]);
        let run = folder.write("main.py", format!("print({output:?}, end='')")).run("");
        if is_wrong {
            run.exits(1).verdicts("WA").says("in a picture: expected");
            folder.run("--match tokens").exits(0);
            folder.run("--resume").exits(1);
            folder.run("bless --overwrite -s main.py").exits(0);
            folder.run("").exits(0);
        } else {
            run.exits(0);
        }
    }
}

#[test]
fn a_package_compares_pictures_as_its_judge_does() {
    let folder = Folder::of("@@ problem.yaml: name: Stars\n@@ data/secret/1.in: 2");
    folder.write("data/secret/1.ans", " *\n***\n");
    folder.write("submissions/accepted/a.py", "print('* ***')").run("").verdicts("AC");
}

#[test]
fn a_found_checker_that_takes_the_answer_first_is_refused() {
    let folder = Folder::of(
        r#"@@ solvers/checker.sh: read best rest <"$2"; read count a b <"$3"; [ "$count" = "$best" ] && [ "$a$b" = 15 ]
        @@ solvers/a.sh: echo 2 1 1
        @@ 1.in: 6
        @@ 1.out: 2 1 5"#,
    );
    folder.run("").exits(2).verdicts("JE").says("--protocol hustoj");
    folder.run("--protocol hustoj").verdicts("WA");
    folder.write("solvers/a.sh", "echo 2").run("").verdicts("JE");
}

#[test]
fn a_found_interactor_must_reject_a_silent_solver() {
    let folder = Folder::of(
        "@@ solvers/interactor.sh: while read guess; do [ $guess = 7 ]; exit; done
         @@ solvers/a.sh: true\n@@ 1.in: 7",
    );
    folder.run("").exits(2).verdicts("JE").says("a solver that prints nothing");
}

#[test]
fn a_found_interactor_must_have_a_way_to_reject_a_move() {
    if !has("python3") {
        return;
    }
    let folder = Folder::of("@@ solvers/a.sh: echo 8\n@@ 1.in: 7");
    let interactor = "import sys\nassert len(sys.argv) > 1\nif int(input()) != 7:\n    print(-1)\n    sys.exit(CODE)\n";
    folder.write("solvers/interactor.py", interactor.replace("CODE", "0"));
    folder.run("").exits(2).verdicts("JE").says("replies `-1` to changed moves");
    folder.write("solvers/interactor.py", interactor.replace("CODE", "0 if False else 1"));
    folder.run("").exits(1).verdicts("WA");
    folder.write("solvers/b.sh", "echo 7").run("").exits(1).verdicts("WA AC");

    let approximate = "import sys\nsys.exit(abs(int(input()) - 7) > 3)";
    folder.write("solvers/interactor.py", approximate).run("").exits(0).verdicts("AC AC");
    folder
        .write("solvers/interactor.py", "int(input())")
        .run("")
        .exits(2)
        .says("when they are changed");
}

#[test]
fn a_found_interactor_must_not_accept_a_solver_that_it_stops_for_too_many_queries() {
    if !has("python3") {
        return;
    }
    let folder = Folder::of("@@ solvers/a.sh: echo 1; read reply; echo 7\n@@ 1.in: 7");
    let interactor = "import sys\nfor _ in range(5):\n    if int(input()) == 7: sys.exit(0)\n    \
                      print('no', flush=True)\nprint(-1)\nsys.exit(CODE)\n";
    folder.write("solvers/interactor.py", interactor.replace("CODE", "0"));
    folder.run("").exits(2).verdicts("JE").says("replies `-1`");
    folder.write("solvers/interactor.py", interactor.replace("CODE", "1"));
    folder.run("").exits(0).verdicts("AC");
    let silent = interactor.replace("print(-1)", "print('You lose')").replace("CODE", "0");
    folder.write("solvers/interactor.py", silent).run("").exits(2).says("repeats its first move");

    let any_two_moves = "import sys\nfor _ in range(2):\n    if input() not in '17': sys.exit(1)\n    \
                         print('ok', flush=True)";
    folder.write(
        "solvers/interactor.py",
        "try:\n    ".to_owned()
            + &any_two_moves.replace('\n', "\n    ")
            + "\nexcept EOFError: exit(1)",
    );
    folder.run("").exits(0).verdicts("AC");

    let compares = "while (move := int(input())) != 7: print(-1 if move < 7 else 1, flush=True)";
    let rejecting = format!("try:\n    {compares}\nexcept Exception: exit(1)");
    folder.write("solvers/interactor.py", rejecting).run("").exits(0).verdicts("AC");
}

#[test]
fn a_validator_that_calls_an_input_invalid_rejects_it_whatever_its_exit_code() {
    let folder = Folder::of("@@ solvers/a.sh: cat\n@@ 1.in: 7\n@@ 1.out: 7");
    for message in [
        "INVALID: n is too large",
        "Error on line 1",
        "Input is not valid",
        "Test case 1: invalid",
        "Invalid: 0 is out of range",
        "Errors: 3",
        "INVALID'; exit '0",
    ] {
        folder.write("solvers/validator.sh", format!("echo '{message}'"));
        folder.run("--validate").exits(2).verdicts("JE").says("although it exits with code 0");
    }
    for message in [
        "VALID",
        "Failed: 0, passed: 3",
        "3 passed, 0 failed",
        "errors: none",
        "No error found",
        "bad pairs: 3'; exit '0",
    ] {
        folder.write("solvers/validator.sh", format!("echo '{message}'"));
        folder.run("--validate").exits(0);
    }
}

#[test]
fn a_case_without_an_answer_does_not_excuse_a_wrong_solver_that_passes() {
    let folder = Folder::of(
        r#"@@ solvers/a.sh: cat
        @@ problem.toml: solvers."a.sh".expect = "WA"
        @@ 1.in: 7
        @@ 1.out: 7
        @@ 2.in: 8"#,
    );
    folder.run("--allow-unchecked").exits(1).says("is expected to get WA");
}

#[test]
fn shards_must_have_generated_the_same_inputs() {
    let folder = Folder::of(
        r#"@@ solvers/a.sh: cat
        @@ solvers/b.sh: cat
        @@ solvers/gen.sh: od -N8 /dev/urandom
        @@ problem.toml: reference = "a.sh" / generate = [{ name = "x", seeds = 1 }]"#,
    );
    folder.shell("XDG_CACHE_HOME=$PWD/.one ojrun --shard 1/2 --csv 1.csv").exits(0);
    folder.shell("XDG_CACHE_HOME=$PWD/.two ojrun --shard 2/2 --csv 2.csv").exits(0);
    folder.run("report 1.csv 2.csv").exits(2).says("different versions of generated input x-1");
    folder.shell("XDG_CACHE_HOME=$PWD/.one ojrun --shard 2/2 --csv 2.csv").exits(0);
    folder.run("report 1.csv 2.csv").exits(0);
}

#[test]
fn a_found_checkers_words_of_rejection_count() {
    for (words, verdict) in [
        ("Case 1: WA", "JE"),
        ("Wrong: not positive", "JE"),
        ("Too many queries", "JE"),
        ("Wrong sum: expected 10", "JE"),
        ("wrong tokens: 0 of 1", "AC"),
        ("Incorrect count: 0", "AC"),
    ] {
        let folder = Folder::of("@@ solvers/a.sh: echo odd\n@@ 1.in: 7\n@@ 1.out: 7");
        let script = format!("grep -q odd $2 && echo '{words}' && exit; cmp -s $2 $3");
        folder.write("solvers/checker.sh", script).run("").verdicts(verdict);
    }
}

#[test]
fn a_checker_that_is_named_after_one_problem_is_only_for_that() {
    let folder = Folder::of(
        "@@ a.py: print('2 1')\n@@ a1.in: 1\n@@ a1.out: 1 2
         @@ b.py: print('2 1')\n@@ b1.in: 1\n@@ b1.out: 1 2
         @@ checker_b.py
         import sys
         sys.exit(sorted(open(sys.argv[2]).read().split()) != open(sys.argv[3]).read().split())",
    );
    folder.run("").verdicts("WA AC");
    folder
        .shell("mv checker_b.py spj.py; ojrun")
        .verdicts("WA WA")
        .says("`--checker spj.py` would use it");
}

#[test]
fn settings_that_have_no_effect_are_named() {
    for path in ["problem.toml", "a/src/problem.toml", ".ojrun.toml"] {
        let folder = Folder::with_layout(
            "a/src/main.py a/tests/1.in a/tests/1.out b/main.py b/1.in b/1.out",
        );
        folder
            .write(path, "time_limit = '1s'")
            .run("")
            .exits(2)
            .says(&format!("{path} is not read"));
    }
    let folder = Folder::with_layout("main.py 1.in 1.out");
    folder.write("problem.toml", "checker = 'rcmp4'\ntolerance = 1e-9");
    folder.run("").says("in problem.toml have no effect");
}

#[test]
fn a_problems_tolerance_replaces_the_projects_built_in_checker() {
    let folder = Folder::of("@@ 1.in: 3\n@@ 1.out: 0.333333333333\n@@ main.py: print(0.3333)");
    folder.write("ojrun.toml", "checker = 'rcmp4'").run("").verdicts("AC");
    folder.write("problem.toml", "tolerance = 1e-9").run("").verdicts("WA").omits("no effect");
    folder.run("--checker rcmp4").verdicts("AC");
}

#[test]
fn a_tolerance_does_not_change_how_a_picture_is_compared() {
    let folder = Folder::new(&[("1.in", "3"), ("1.out", "  *\n ***\n*****\n")]);
    folder.write("solvers/a.sh", "printf '*\\n***\\n*****\\n'");
    folder.run("-e 1e-6 --ignore-case").verdicts("WA");
    folder.run("--match lines").verdicts("WA");
    folder.run("--match nonblank-lines").verdicts("WA");
}

#[test]
fn generated_cases_that_check_little_are_pointed_out() {
    let folder = Folder::of(
        "@@ problem.toml: generate = [{ name = 'g', seeds = '1..2' }]
         @@ solvers/gen.sh: echo $1\n@@ solvers/a.sh: echo 1",
    );
    folder.run("").exits(0).says("a.sh makes the answers itself");
    folder.write("solvers/gen.sh", "echo $1 >input.txt").run("").verdicts("JE JE");
}

#[test]
fn an_answer_that_may_be_the_solvers_last_output_is_pointed_out() {
    let folder = Folder::of("@@ input.txt: 1\n@@ output.txt: 1\n@@ a.py: print(1)  # output.txt");
    folder.run("").verdicts("AC").says("may be its own last output");
}
