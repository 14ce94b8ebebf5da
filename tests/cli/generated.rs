//! Cases that a generator makes.

use crate::support::*;

fn problem(tables: &str) -> Folder {
    let folder = Folder::of(
        "@@ solvers/solution.sh: read -r n rest; echo $((2 * n))
        @@ solvers/square.sh: read -r n rest; echo $((n * n))",
    );
    folder.write("gen.c", "#include <stdio.h>\nint main(int n, char **v) { for (int i = 1; i < n; i++) printf(\"%s \", v[i]); }");
    folder.write("problem.toml", tables);
    folder
}

const SEEDS: &str = "[[generate]]\nname = 'random'\nseeds = '1..3'";

#[test]
fn cases_come_from_seeds_and_answers_from_the_reference() {
    let folder = problem(&format!(
        "{SEEDS}\n[[generate]]\nname = 'big/{{seed}}x'\nseeds = [9]\narguments = '7 {{seed}}'"
    ));
    let run = folder.run("--variant square --keep-cases kept");
    run.keys(".:square.sh:big/9x .:square.sh:random-1 .:square.sh:random-2 .:square.sh:random-3")
        .verdicts("WA WA AC WA");
    assert_eq!([folder.read("kept/big/9x.in"), folder.read("kept/big/9x.ans")], ["7 9 ", "14\n"]);
    assert_eq!(
        folder.entries(""),
        ["gen.c", "kept", "ojrun-report.csv", "problem.toml", "solvers"]
    );
    folder.run("list").shows("random-2 from `gen.c 2` from the reference solution");
    let repeat = run.text.lines().find_map(|line| line.trim().strip_prefix("repeat")).unwrap();
    folder.shell(repeat).keys(".:square.sh:big/9x").verdicts("WA");
}

#[test]
fn only_what_depends_on_a_change_is_made_again() {
    let folder = problem(SEEDS);
    folder.run("--case random-1").says("generated 1 input and 1 answer");
    folder.run("").says("generated 2 inputs and 2 answers");
    folder.shell("touch gen.c solvers/*; echo >>solvers/square.sh; echo '// same program' >>gen.c");
    folder.run("").omits("generat").verdicts("AC AC AC WA AC WA");
    folder
        .write("solvers/solution.sh", "read -r n; echo $((n * n))")
        .run("")
        .says("generated 0 inputs and 3 answers")
        .exits(0);
    folder.shell("sed -i 's/%s /%s  /' gen.c");
    folder.run("").says("generated 3 inputs");
}

#[test]
fn a_reference_that_never_prints_makes_no_answers() {
    let folder = problem(SEEDS);
    folder.write("solvers/solution.sh", "cat >/dev/null");
    folder.run("--variant solution").exits(2).verdicts("JE JE JE").says("`output_file`");
    folder.write("solvers/solution.sh", "cat >output.txt");
    folder.run("--variant solution").exits(0).verdicts("AC AC AC");
}

#[test]
fn a_failure_to_generate_is_a_judge_error_with_its_command() {
    let folder = problem(SEEDS);
    folder.write("validator.c", "#include <stdio.h>\nint main(void) { return getchar() == '2' && fputs(\"no twos\", stderr); }");
    for _ in 0..2 {
        folder
            .run("--variant solution")
            .verdicts("AC JE AC")
            .exits(2)
            .says("`gen.c 2` made an invalid input: validator.c rejects the input: no twos");
    }
    folder.write("solvers/solution.sh", "echo broken >&2; exit 4");
    folder
        .run("--variant square --case *1")
        .verdicts("JE")
        .says("solution.sh could not make the answer: RE, exited with code 4 (broken)");
    folder
        .write("gen.c", "int main(void) { return 5; }")
        .run("--case *1")
        .verdicts("JE JE")
        .says("`gen.c 1` failed: exited with code 5");
    folder.write("gen.c", "oops").run("--case *1").verdicts("JE JE").says("gen.c cannot be built");
}

#[test]
fn generated_cases_join_stored_ones_and_groups_in_the_native_layout() {
    let folder = Folder::of(
        r#"@@ problems/p/problem.toml: groups = [{ name = "r", cases = "random-*", points = 9 }] / [[generate]] / name = "random" / seeds = 5 / generator = "../echo"
        @@ problems/p/solvers/a.sh: cat
        @@ testdata/p/1.in: 1
        @@ testdata/p/1.ans: 1"#,
    );
    folder.write_script("problems/echo", "echo $1");
    let strict = if has_sandbox() { "--sandbox strict" } else { "" };
    for path in ["", "problems/p", "testdata/p", "problems/p/solvers/a.sh", strict] {
        folder.run(path).keys("p:a.sh:1 p:a.sh:random-5").exits(0).shows("a.sh 0 9 9");
    }
}

#[test]
fn mistakes_in_a_table_are_named_with_their_line() {
    for (table, complaint) in [
        ("name = 'a'\nseeds = '3..1'", "`seeds` must be a range"),
        ("name = 'a'\narguments = '{seed}'", "needs `seeds`"),
        ("name = '../a'", "cannot be a case's name"),
        ("name = 'a'\nseeds = [1, 1]", "already a case called `a-1`"),
        ("name = 'a'\ngenerator = 'none.py'", "there is no generator none.py"),
    ] {
        problem(&format!("\n[[generate]]\n{table}"))
            .run("")
            .exits(2)
            .says("problem.toml, line 2")
            .says(complaint);
    }
    let folder = problem(SEEDS);
    folder
        .shell("mv solvers/solution.sh solvers/double.sh; ojrun")
        .exits(2)
        .says("name one as `reference`");
}

#[test]
fn cases_depend_on_their_generators_data_files() {
    let folder = Folder::of(
        r#"@@ problem.toml: generate = [{ name = "g", arguments = "data/base.txt" }]
        @@ solvers/gen.sh: cat "$1" "${0%/*}/words.dat"
        @@ solvers/a.sh: cat
        @@ solvers/words.dat: 2
        @@ data/base.txt: 1"#,
    );
    let input = || {
        folder.run("--keep-cases ../kept").exits(0);
        folder.read("../kept/g.in")
    };
    assert_eq!(input(), "1\n2\n");
    folder.write("data/base.txt", "3\n");
    assert_eq!(input(), "3\n2\n");
    folder.write("solvers/words.dat", "4\n");
    assert_eq!(input(), "3\n4\n");
}

#[test]
fn an_input_is_made_again_after_a_change_to_what_its_generator_reads() {
    if !has("python3") {
        return;
    }
    for (generator, file, text) in [
        (
            "sys.path.insert(0, os.path.join(here, '..', 'far')); from limits import n",
            "far/limits.py",
            "n = #",
        ),
        ("sys.path.append(here + '/..')\nfrom limits import n", "limits.py", "n = #"),
        (
            "sys.path.append(str(pathlib.Path(here).parent))\nfrom lib.a import n",
            "lib/a.py",
            "n = #",
        ),
        ("sys.path.append(os.path.dirname(here) + '/lib')\nfrom a import n", "lib/a.py", "n = #"),
        ("sys.path.append('ROOT/lib')\nfrom a import n", "lib/a.py", "n = #"),
        ("from a import n", "on-path/a.py", "n = #"),
        ("n = (pathlib.Path(here) / 'conf' / 'n').read_text()", "p/conf/n", "#"),
        ("n = (pathlib.Path(here).parent / 'data' / 'n').read_text()", "data/n", "#"),
        ("n = open('ROOT/far/n').read()", "far/n", "#"),
        ("n = common.read()", "p/my n", "#"),
    ] {
        let folder = Folder::of(
            r#"@@ p/solvers/solution.sh: cat
            @@ p/solvers/small.sh: echo 1
            @@ p/common.py: import os; read = lambda: open(os.path.dirname(__file__) + "/my n").read()"#,
        );
        let generator = generator.replace("ROOT/", folder.path("").to_str().unwrap());
        folder.write("ojrun.toml", "languages.python.env.PYTHONPATH = '{dir}/../on-path'");
        let start = "import common, os, pathlib, sys; here = os.path.dirname(__file__)";
        folder
            .write("p/gen.py", format!("{start}\n{generator}\nprint(n)"))
            .write("p/problem.toml", SEEDS);
        folder.write(file, text.replace('#', "1")).run("p --case *1").verdicts("AC AC");
        folder.write(file, text.replace('#', "2")).run("p --case *1").verdicts("WA AC");
    }
}

#[test]
fn the_answer_of_several_passes_is_the_last_ones_output() {
    let folder = Folder::of(
        r#"@@ problem.toml: protocol = "kattis" / passes = 2 / generate = [{ name = "g", seeds = "1..1" }]
        @@ solvers/gen.sh: echo 1
        @@ solvers/a.sh: read n; echo $((n * 10))
        @@ solvers/checker.sh: if grep -qx 1 "$1"; then cat > "$3/nextpass.in"; else cmp -s - "$2" || exit 43; fi; exit 42"#,
    );
    folder.run("--keep-cases kept").verdicts("AC").exits(0);
    assert_eq!(folder.read("kept/g-1.ans"), "100\n");
}

#[test]
fn a_solver_that_is_expected_to_fail_makes_no_answers_whatever_its_name() {
    let folder = problem(&format!("{SEEDS}\n[solvers.'solution.sh']\nexpect = 'WA'"));
    folder.run("").verdicts("WA AC WA AC AC AC").exits(0);
}

#[test]
fn a_generator_that_the_settings_name_gets_no_warning_of_being_left_out() {
    let folder = Folder::of(
        "@@ problem.toml: generate = [{ name = 'g', generator = 'tree.py', seeds = 1 }]
         @@ tree.py: import random, sys / random.seed(sys.argv[1]) / print(random.random())
         @@ sol.py: print(input())",
    );
    folder.run("list").says("g-1").omits("is not judged");
}
