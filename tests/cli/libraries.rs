//! Libraries whose tests are marked for verification-helper or competitive-verifier.

use std::fs;

use crate::support::*;

const AOJ: &str = "https://onlinejudge.u-aizu.ac.jp/problems/ITP1_1_B";
/// verification-helper names its folder after the URL as it is written.
const HELPER_CASES: &str = ".verify-helper/cache/afde1e697d83c4c2c33874865301d133/test";
/// competitive-verifier first turns the URL into the judge's older form.
const VERIFIER_CASES: &str =
    ".competitive-verifier/cache/problems/478f4c12b6be99fcf271e248c035d0bc/test";
const TWICE: &str = "https://judge.yosupo.jp/problem/twice";

const PRINT_TWICE: &str = "from lib.arith import twice\nprint(twice(int(input())))\n";
const PRINT_TWICE_CPP: &str = r#"#include <stdio.h>
#include "lib/arith.hpp"
int main() { int n; scanf("%d", &n); printf("%d\n", twice(n)); }
"#;

/// A library with no tests yet, whose tool has downloaded one case into `cases`.
fn library(cases: &str) -> Folder {
    Folder::of(&format!(
        "@@ lib/arith.py: def twice(n): return 2 * n
        @@ lib/arith.hpp: inline int twice(int n) {{ return 2 * n; }}
        @@ tools/bundle.py: print('no solver')
        @@ {cases}/a.in: 4
        @@ {cases}/a.out: 8"
    ))
}

/// A Python test with these markers, which are separated by commas.
fn marked(markers: &str, code: &str) -> String {
    let line = |marker| format!("# verification-helper: {marker}\n");
    String::from_iter(markers.split(", ").map(line)) + code
}

fn test_of(url: &str) -> String {
    marked(&format!("PROBLEM {url}"), PRINT_TWICE)
}

/// Adds a Library Checker checkout. Its checker takes any sign, and its verifier cannot be built.
fn add_checkout(folder: &Folder, path: &str) {
    folder.add(&format!(
        r#"@@ {path}/common/random.h: #define STEP 10
        @@ {path}/math/twice/info.toml
            timelimit = 2.5
            tests = [{{ name = "steps.cpp", number = 1 }}]
        @@ {path}/math/twice/gen/steps.cpp: #include <stdio.h> / #include "random.h" / int main() {{ printf("%d\n", STEP); }}
        @@ {path}/math/twice/verifier.cpp: #error not needed
        @@ {path}/math/twice/checker.cpp
            #include <stdio.h>
            int main(int, char **v) {{ int a, b; fscanf(fopen(v[2], "r"), "%d", &a); fscanf(fopen(v[3], "r"), "%d", &b); return a * a != b * b; }}
        @@ {path}/math/twice/sol/correct.cpp: #include <stdio.h> / int main() {{ int n; scanf("%d", &n); printf("%d\n", 2 * n); }}
        @@ {path}/math/twice/hash.json
            {{"steps_00.in": "917df3320d778ddbaa5c5c7742bc4046bf803c36ed2b050f30844ed206783469",
             "steps_00.out": "5378796307535df3ec8d8b15a2e2dc5641419c3d3060cfe32238c0fa973f7aa3"}}
        @@ {path}/math/other/info.toml: not a table
        @@ {path}/math/other/sol/correct.cpp: #error not needed"#
    ));
}

#[test]
fn tests_get_the_cases_that_either_tool_has_downloaded() {
    if has("python3") {
        for cases in [HELPER_CASES, VERIFIER_CASES] {
            let folder = library(cases);
            folder.write("verify/a.test.py", test_of(AOJ));
            folder.write(
                "verify/b.test.py",
                format!("\u{feff}{}", test_of(AOJ).replace('\n', "\r\n")),
            );
            for level in sandbox_levels() {
                folder
                    .run(&format!("--sandbox {level}"))
                    .exits(0)
                    .keys("aoj/ITP1_1_B:verify/a.test.py:a aoj/ITP1_1_B:verify/b.test.py:a")
                    .omits("warning");
            }
            folder.run("list").exits(0).shows("not marked as a test lib/arith.py, tools/bundle.py");
        }
    }
}

#[test]
fn tests_without_cases_are_summed_up_once_and_make_the_run_incomplete() {
    if has("python3") {
        let folder = library(HELPER_CASES);
        folder.write("a.test.py", test_of(AOJ)).write("b.test.py", test_of(TWICE));
        folder.write("c.test.py", test_of("https://yukicoder.me/problems/no/7"));
        folder
            .run("")
            .exits(2)
            .verdicts("AC")
            .says("there are no cases for 2 tests")
            .says("for yosupo/twice, clone")
            .says("for yukicoder/7, run `competitive-verifier download URL`");
        folder
            .run("list")
            .says_once("there are no cases")
            .shows("are not here b.test.py, c.test.py");
        for part in ["--allow-skip", "a.test.py", "--problem aoj", "--variant a.test.py"] {
            folder.run(part).exits(0).verdicts("AC");
        }
        folder.run("b.test.py --allow-skip").exits(2).says("there are no cases for 1 test");
        folder.run("--packages nowhere").exits(2).says("there is no folder of packages nowhere");

        folder.add("@@ ../saved/yukicoder/7/x.in: 1\n@@ ../saved/yukicoder/7/x.out: 3");
        folder.run("c.test.py --packages ../saved").exits(1).verdicts("WA");
    }
}

#[test]
fn a_checkout_gives_its_checker_and_limit_and_only_what_is_needed_is_built() {
    if has("g++") && has("python3") {
        let folder = library(VERIFIER_CASES);
        add_checkout(&folder, "checkout");
        folder.write("a.test.cpp", format!("#define PROBLEM \"{TWICE}\"\n{PRINT_TWICE_CPP}"));
        folder.write("b.test.py", test_of(TWICE).replace("print(", "print(-"));
        folder.write("c.test.py", test_of(TWICE).replace("print(", "print(1 + "));
        let run = folder.run("--packages checkout");
        run.exits(1).verdicts("AC AC WA").says("generated 1 input").omits("warning");
        run.says("ojrun c.test.py --case steps_00 --packages checkout");
        assert_eq!(run.numbers("time_limit_ms"), [2500.0; 3]);

        folder.write("ojrun.toml", "packages = 'checkout'\ntime_limit = 7");
        folder.write("../no.sh", "exit 1").run("a.test.cpp --checker ../no.sh").verdicts("WA");
        for level in sandbox_levels() {
            folder.run(&format!("b.test.py --sandbox {level}")).exits(0);
        }
        let run = folder.run("b.test.py");
        assert_eq!(run.exits(0).numbers("time_limit_ms"), [7000.0]);
        folder.run("b.test.py --validate").exits(2).says("not needed");
    }
}

#[test]
fn the_tools_own_checkouts_are_found_with_the_cases_that_they_have_generated() {
    if has("g++") && has("python3") {
        for cache in [".competitive-verifier/cache", "../cache/online-judge-tools"] {
            let folder = library(HELPER_CASES);
            let checkout = format!("{cache}/library-checker-problems");
            add_checkout(&folder, &checkout);
            folder.write("a.test.py", test_of(TWICE));
            folder.write(&format!("{checkout}/math/twice/in/steps_00.in"), "10\n");
            let answer = format!("{checkout}/math/twice/out/steps_00.out");
            folder.write(&answer, "20\n").run("").exits(0).verdicts("AC").omits("generated");
            folder.write(&answer, "-20\n").run("").exits(2).verdicts("JE").says("hash.json");
        }
    }
}

#[test]
fn the_reference_solution_runs_only_for_an_output_that_lacks_the_answers_hash() {
    if has("g++") && has("python3") {
        let folder = library(HELPER_CASES);
        add_checkout(&folder, "../checkout");
        folder.write("ojrun.toml", "packages = '../checkout'");
        folder.write("a.test.py", test_of(TWICE));
        folder.write("b.test.py", test_of(TWICE).replace("print(", "print('', "));
        folder.write("c.test.py", test_of(TWICE).replace("print(", "print(1 + "));
        for level in sandbox_levels() {
            let run = folder.run(&format!("--checker wcmp --sandbox {level}"));
            run.exits(1).verdicts("AC AC WA").says(r#"expected "20", got "21""#);
        }
        folder.run("a.test.py --checker wcmp --keep-cases kept").exits(0);
        assert_eq!(folder.read("kept/yosupo/twice/steps_00.ans"), "20\n");

        let reference = "../checkout/math/twice/sol/correct.cpp";
        folder.write(reference, folder.read(reference).replace("2 * n", "2 * n + 1"));
        folder.run("--checker wcmp").exits(2).verdicts("AC JE JE").says("hash.json");
        folder.write(reference, "#error broken");
        folder.run("--checker wcmp").verdicts("AC JE JE").says("correct.cpp cannot be built");
    }
}

#[test]
fn downloaded_cases_of_library_checker_come_with_a_warning() {
    if has("python3") {
        let folder = library(".verify-helper/cache/c1931cf910082467e96ad2f7de331988/test");
        folder.write("a.test.py", test_of(TWICE));
        folder.run("").exits(0).says("the cases of yosupo/twice come without their checker");
    }
}

#[test]
fn each_test_has_its_own_limits_and_tolerance() {
    if has("python3") {
        let folder = library(VERIFIER_CASES);
        let near = "print(8.001)";
        folder.write("a.py", marked(&format!("PROBLEM {AOJ}, ERROR 1e-2, TLE 3"), near));
        folder.write("b.py", marked(&format!("PROBLEM {AOJ}"), near));
        folder.write(
            "c.py",
            marked(&format!("PROBLEM {AOJ}, MLE 64"), "big = b'x' * (100 << 20)\nprint(8)"),
        );
        let run = folder.run("");
        assert_eq!(run.verdicts("AC WA MLE").numbers("time_limit_ms"), [3000.0, 10000.0, 10000.0]);
        folder.run("list").shows("a.py python expected AC, in 3 s, within 1e-2");
        let run = folder.run("-t 5 -m 512 -e 1e-9");
        assert_eq!(run.verdicts("WA WA AC").numbers("time_limit_ms"), [5000.0; 3]);

        folder.run("a.py").verdicts("AC");
        folder.write("a.py", folder.read("a.py").replace("1e-2", "1e-9"));
        folder.run("a.py --resume").verdicts("WA");
    }
}

#[test]
fn a_test_may_check_itself_or_name_a_folder_of_cases() {
    if has("python3") {
        let folder = library(VERIFIER_CASES);
        folder.add("@@ unit/data/deep/1.in: 2\n@@ unit/data/deep/1.out: 4");
        folder.write("unit/a.py", marked("LOCALCASE ./data", PRINT_TWICE));
        folder.write("unit/b.py", marked("LOCALCASE //unit/data", PRINT_TWICE));
        folder.write("unit/c.py", marked("STANDALONE", "print('all is well')"));
        folder.write("unit/d.py", marked("STANDALONE", "assert False"));
        folder.run("").exits(1).verdicts("AC AC AC RE").omits("warning").keys(
            "local/unit/data:unit/a.py:deep/1 local/unit/data:unit/b.py:deep/1 \
             standalone/unit/c.py:unit/c.py:run standalone/unit/d.py:unit/d.py:run",
        );
        for level in sandbox_levels() {
            folder.run(&format!("--sandbox {level}")).verdicts("AC AC AC RE");
        }
        folder.write("unit/data/2.out", "6");
        folder.run("unit/a.py").exits(2).says("2.out is an answer without an input");
    }
}

#[test]
fn a_test_that_cannot_be_judged_is_never_left_out_silently() {
    if has("python3") {
        for (name, markers, complaint) in [
            ("b.test.py", "PROBLEM twice".to_owned(), "b.test.py: its PROBLEM is wrong"),
            ("b.test.py", format!("PROBLEM {AOJ}, TLE soon"), "b.test.py: its TLE is wrong"),
            ("b.test.py", "LOCALCASE ../cache".into(), "is not a folder in the library"),
            ("b.test.py", "UNITTEST RESULT".into(), "UNITTEST marks 1 file (b.test.py)"),
            ("b.test.py", "TITLE b".into(), "named like a test, but has no PROBLEM"),
            ("b.test.zig", format!("PROBLEM {AOJ}"), "no language has the extension .zig"),
        ] {
            let folder = library(HELPER_CASES);
            folder.write("a.test.py", test_of(AOJ)).write(name, marked(&markers, ""));
            let run = folder.run("");
            assert_eq!(run.exits(2).says(complaint).of("a.test.py", "verdict"), "AC");
        }
    }
}

#[test]
fn each_environment_builds_the_tests_that_it_does_not_ignore() {
    if has("g++") {
        let folder = library(HELPER_CASES);
        folder.add(
            "@@ .verify-helper/config.toml
                [[languages.cpp.environments]]
                CXX = 'g++'
                CXXFLAGS = ['-I', 'vendor']
                [[languages.cpp.environments]]
                CXX = 'g++'
                CXXFLAGS = ['-Ivendor', '-DSLOW']
            @@ vendor/extra.h: // found through the flags",
        );
        let test = format!("#define PROBLEM \"{AOJ}\"\n#include <extra.h>\n{PRINT_TWICE_CPP}");
        folder.write("a.test.cpp", &test).write("template.cpp", &test);
        folder.write("b.test.cpp", format!("#ifdef SLOW\n#define IGNORE\n#endif\n{test}"));
        let run = folder.run("");
        run.exits(0).says("IGNORE leaves out 1 test (b.test.cpp)");
        assert_eq!(run.column("solver"), ["a.test.cpp", "a.test.cpp (g++ #2)", "b.test.cpp"]);
        folder.run("list").shows("marked, but not named like a test template.cpp");
        folder.shell("cd .. && ojrun list --sandbox strict work").exits(2).says("names compilers");

        folder.write(".verify-helper/config.toml", "\n[[languages.cpp.environments]]\nCXX = 3");
        folder.run("").exits(2).says(".verify-helper/config.toml, line 3");
    }
}

#[test]
fn a_library_is_known_by_its_workflow_or_else_by_having_nothing_else_to_judge() {
    if has("python3") {
        let folder = Folder::of("@@ .git/HEAD: ref\n@@ lib/arith.py: def twice(n): return 2 * n");
        folder.write("unit/a.py", marked("STANDALONE", "import lib.arith"));
        folder.run("").exits(0).verdicts("AC");
        folder.shell("cd unit && ojrun a.py").exits(0);

        folder.add(
            "@@ contest/1.in: 1
            @@ contest/1.out: 1
            @@ contest/main.py: print(input())
            @@ .github/workflows/verify.yml: uses: competitive-verifier/actions/oj-resolve@v2 / config: ci.toml
            @@ ci.toml: languages.cpp.environments = [{ CXX = 'g++' }, { CXX = 'other++' }]",
        );
        folder
            .run("")
            .keys("standalone/unit/a.py:unit/a.py:run")
            .says("no test uses the cases in contest");
        folder.run("contest").exits(0).keys("contest:main.py:1");
        folder.run("contest unit").exits(0).verdicts("AC AC");
        folder.write("b.cpp", "#define STANDALONE").run("list").says("b.cpp (other++)");
    }
}

#[test]
fn paths_select_tests_and_a_test_keeps_its_build_on_other_cases() {
    if has("python3") {
        let folder = library(HELPER_CASES);
        for name in ["x/a.test.py", "x/b.test.py", "y/c.test.py"] {
            folder.write(name, test_of(AOJ));
        }
        for level in sandbox_levels() {
            for (paths, solvers) in [
                ("x", "x/a.test.py x/b.test.py"),
                ("x/b.test.py y/c.test.py", "x/b.test.py y/c.test.py"),
                ("x x/b.test.py y", "x/a.test.py x/b.test.py y/c.test.py"),
            ] {
                let run = folder.run(&format!("{paths} --sandbox {level}"));
                assert_eq!(run.exits(0).column("solver").join(" "), solvers);
            }
        }
        folder.add("@@ more/1.in: 1\n@@ more/1.out: 3").write("mine.py", PRINT_TWICE);
        folder.run("y/c.test.py mine.py").exits(0).verdicts("AC AC");
        folder.run("y/c.test.py more").exits(1).verdicts("WA");
        folder.shell("echo 21 | ojrun y/c.test.py -").exits(0).says("42");
        folder.add("@@ y/1.in: 1\n@@ y/1.out: 2").run("y/c.test.py y/1.in").exits(0);
        folder.run("compare x --budget 1s").says("x/a.test.py").says("x/b.test.py");
    }
}

#[test]
fn resuming_runs_only_the_tests_that_an_edit_affects_and_shards_add_up() {
    if has("g++") && has("python3") {
        let folder = library(HELPER_CASES);
        folder.write("verify/a.test.cpp", format!("#define PROBLEM \"{AOJ}\"\n{PRINT_TWICE_CPP}"));
        folder.write("verify/b.test.py", test_of(AOJ));
        folder.run("--shard 1/2 --csv ../1.csv").exits(0);
        folder.run("--shard 2/2 --csv ../2.csv").exits(0);
        folder.run("report ../1.csv ../2.csv").exits(0).says("a.test.cpp").says("b.test.py");

        folder.run("").exits(0);
        folder.write("lib/arith.hpp", "inline int twice(int n) { return n; }");
        folder.run("--resume").verdicts("WA AC").says("1 run judged and 1 reused");
        folder.write("lib/arith.py", "def twice(n): return n");
        folder.run("--resume").verdicts("WA WA");
    }
}

#[test]
fn the_gate_builds_old_tests_with_the_old_library_and_todays_cases() {
    if has("git") && has("g++") && has("python3") {
        let folder = library(HELPER_CASES);
        add_checkout(&folder, ".competitive-verifier/cache/library-checker-problems");
        folder.write(".gitignore", ".verify-helper\n.competitive-verifier\n*.csv\n");
        folder.write("verify/a.test.py", test_of(AOJ)).write("verify/b.test.py", test_of(TWICE));
        folder.write(
            "verify/c.test.py",
            marked("STANDALONE", "import lib.arith\nassert lib.arith.twice(1) == 2"),
        );
        let commit = "git add . && git -c user.name=a -c user.email=a@example.com commit -qm a";
        folder.shell(&format!("git init -q && {commit}")).exits(0);
        let gate = "--against HEAD --budget 1s --allow-unclear --max-slowdown 1000";

        folder.write("lib/arith.py", "def twice(n): return 3 * n");
        let run = folder.run(gate);
        assert_eq!(run.exits(1).column("change"), ["new-failure"; 3]);
        folder.shell(commit).exits(0);
        let run = folder.run(gate);
        assert_eq!(run.exits(0).column("change"), ["known-failure"; 3]);
    }
}

#[test]
fn a_cargo_workspace_has_its_marked_binaries_and_examples_judged() {
    if has("cargo") {
        let folder = library(HELPER_CASES);
        folder.add(&format!(
            r#"@@ Cargo.toml: workspace = {{ members = ["arith"], resolver = "2" }}
            @@ arith/Cargo.toml: package = {{ name = "arith", version = "0.1.0", edition = "2021" }}
            @@ arith/src/lib.rs: pub fn twice(n: i32) -> i32 {{ 2 * n }}
            @@ arith/src/main.rs: fn main() {{}}
            @@ arith/examples/twice.rs
                // verification-helper: PROBLEM {AOJ}
                fn main() {{ println!("{{}}", arith::twice(4)); }}"#
        ));
        folder.run("").exits(0).keys("aoj/ITP1_1_B:arith/examples/twice.rs:a");
        fs::remove_file(folder.path(&format!("{HELPER_CASES}/a.out"))).unwrap();
        folder.run("").exits(2).verdicts("UNCHECKED");
    }
}

#[test]
fn the_gate_names_a_test_that_is_no_longer_judged() {
    if has("git") && has("python3") {
        let folder = library(HELPER_CASES);
        folder.write(".gitignore", "*.csv\n").write("verify/a.test.py", test_of(AOJ));
        folder.write("verify/b.test.py", marked("STANDALONE", ""));
        let commit = "git add . && git -c user.name=a -c user.email=a@example.com commit -qm a";
        folder.shell(&format!("git init -q && {commit}")).exits(0);
        folder.run("verify --csv base.csv").exits(0);
        for selection in ["--shard 1/2", "--shard 2/2", "verify/b.test.py", "--case run"] {
            folder.run(&format!("--against HEAD {selection}")).exits(0).omits("not now");
        }

        folder.write("verify/a.test.py", "# no marker");
        folder.run("--against HEAD").says("not now: aoj/ITP1_1_B: verify/a.test.py");
        folder.shell("rm verify/a.test.py");
        let run = folder.run("verify --baseline base.csv");
        run.exits(1).says("aoj/ITP1_1_B: verify/a.test.py has 1 vanished case");
        run.omits("b.test.py got worse");
        folder.run("verify/b.test.py --baseline base.csv").exits(0);
    }
}

#[test]
fn a_standalone_test_has_assertions_and_gets_no_hint_to_ignore_them() {
    if has("javac") {
        let folder = library(HELPER_CASES);
        folder.write(
            "verify/A_test.java",
            "// verification-helper: STANDALONE
             class A_test { public static void main(String[] a) { System.out.println(1); assert false; } }",
        );
        folder.run("verify").exits(1).verdicts("RE").omits("--ignore-exit-code");
    }
}

#[test]
fn a_workflow_may_name_its_settings_in_any_way() {
    let config = "[[languages.cpp.environments]]\nCXX = 'g++'\nCXXFLAGS = ['-DCHECKS']";
    let test =
        "// competitive-verifier: STANDALONE\nint main() {\n#ifdef CHECKS\nreturn 1;\n#endif\n}";
    let folder = Folder::of("@@ .git/HEAD: x\n@@ other.toml: key = 1");
    folder.write("config.toml", config).write("a.test.cpp", test);
    for line in [
        "config: ${{ github.workspace }}/config.toml",
        "env: {CONFIG: ./config.toml}",
        "run: x --config other.toml --config \"$GITHUB_WORKSPACE/config.toml\"",
    ] {
        folder.write(".github/workflows/a.yml", format!("uses: competitive-verifier\n{line}"));
        folder.run("").exits(1).verdicts("RE");
    }
    folder.write("other.toml", config.replace("CHECKS", "OTHER")).run("").verdicts("AC RE");
}

#[test]
fn what_a_library_run_leaves_out_is_said() {
    if !has("python3") {
        return;
    }
    let folder = library(HELPER_CASES);
    folder.write("verify/a.test.py", test_of(AOJ)).write("verify/ojrun.toml", "time_limit = 1");
    folder.run("").exits(2).says("verify/ojrun.toml: a library's tests get only");
    folder.write("verify/ojrun.toml", "exclude = ['x']").run("").exits(0);
    folder.shell("echo 1 | ojrun add verify/a.test.py --answer 2").exits(2).says("LOCALCASE");
    let both = marked(&format!("PROBLEM {AOJ}, UNITTEST RESULT"), PRINT_TWICE);
    folder.write("verify/a.test.py", both).run("").exits(2).says("UNITTEST marks 1 file");

    let outer = Folder::with_layout("a/main.sh a/1.in a/1.out library/.verify-helper/x");
    outer.run("").exits(2).says("`ojrun library` judges them");
    outer.write(".gitmodules", "path = library").run("").omits("not judged:").says("ojrun library");
    outer.write(".gitmodules", "").write("library/.git/HEAD", "").run("").omits("not judged:");
}

#[test]
fn a_standalone_test_reads_the_librarys_files() {
    if !has("python3") {
        return;
    }
    let folder = library(HELPER_CASES);
    let code = "assert open('verify/data/expected.txt').read() == '7'";
    folder.write("verify/a.test.py", marked("STANDALONE", code));
    folder.write("verify/data/expected.txt", "7").run("").verdicts("AC");
    folder.write("verify/data/expected.txt", "8").run("--resume").verdicts("RE");
}

#[test]
fn flags_decide_a_condition_and_a_named_test_keeps_every_environment() {
    let folder = library(HELPER_CASES);
    let test = format!("#define PROBLEM \"{AOJ}\"\n#ifndef FULL\n#define IGNORE\n#endif\n");
    folder.write("a.test.cpp", test + PRINT_TWICE_CPP).run("--flags=-DFULL").verdicts("AC");
    let environment = "[[languages.cpp.environments]]\nCXX = 'g++'\nCXXFLAGS = ['-DFULL']\n";
    folder.write(".verify-helper/config.toml", environment.repeat(2));
    folder.add("@@ mine/1.in: 1\n@@ mine/1.out: 2").run("a.test.cpp mine").verdicts("AC AC");
}

#[test]
fn a_test_that_ignores_one_compiler_is_not_passed_over_for_another() {
    let folder = library(HELPER_CASES);
    let test = format!("// verification-helper: PROBLEM {AOJ}\n{PRINT_TWICE_CPP}");
    folder.write("a.test.cpp", &test);
    folder.write("b.test.cpp", format!("// verification-helper: IGNORE_IF_GCC\n{test}"));
    folder.run("").exits(0);
    folder.run("--with g++").exits(2).says("b.test.cpp: its IGNORE depends on the compiler");
}
