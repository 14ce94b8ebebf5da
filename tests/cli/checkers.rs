//! Checkers: their protocols, how they are found, and the test of one that is found by its name.

use crate::support::*;

/// A checker's script, on a case whose answer differs from its input.
fn with_checker(script: &str) -> Folder {
    let folder = Folder::new(&[
        ("1.in", "in\r\n"),
        ("1.out", "\u{feff}answer\n"),
        ("solvers/a.sh", "echo output"),
    ]);
    folder.write_script("judge", script);
    folder
}

#[test]
fn each_protocol_gets_its_arguments_as_clean_text() {
    for (protocol, script) in [
        ("testlib", r#"[ "$(cat "$@" | tr '\n' ,)" = in,output,answer, ] && echo fine >&2"#),
        ("cms", r#"[ "$(cat "$@" | tr '\n' ,)" = in,answer,output, ] && echo 1 && echo fine >&2"#),
        (
            "kattis",
            r#"[ "$(cat "$1" "$2" - | tr '\n' ,)" = in,answer,output, ] && echo fine > "$3"judgemessage.txt && exit 42"#,
        ),
    ] {
        let folder = with_checker(script);
        for level in sandbox_levels() {
            let run =
                folder.run(&format!("--checker judge --protocol {protocol} --sandbox {level}"));
            assert_eq!(run.verdicts("AC").column("message"), ["fine"]);
        }
    }
}

#[test]
fn a_rejection_carries_the_checkers_words_as_text() {
    let run = with_checker(r"printf '=1+1 \033[2J\n' >&2; exit 1").run("--checker judge");
    assert_eq!(run.verdicts("WA").exits(1).omits("\x1b").column("message"), [r"'=1+1 \x1b[2J"]);
    let run = with_checker("echo points 2.5 >&2; exit 7").run("--checker judge");
    assert_eq!(run.verdicts("PARTIAL").exits(1).column("score"), ["2.5"]);
}

#[test]
fn a_checker_that_fails_is_a_judge_error() {
    for script in ["kill -ABRT $$", "exit 99", "exit 3", "sleep 30"] {
        let folder = with_checker(script);
        folder
            .run("--checker judge --checker-time-limit 0.3")
            .verdicts("JE")
            .exits(2)
            .says("the checker");
        folder.assert_nothing_is_left();
    }
    with_checker("")
        .write("checker.c", "oops")
        .run("")
        .verdicts("JE")
        .says("the checker cannot be built");
    if has("python3") {
        with_checker("")
            .write("check.py", "1 / 0")
            .run("")
            .verdicts("JE")
            .says("ZeroDivisionError");
    }
}

#[test]
fn a_checker_beside_the_solvers_is_used_and_needs_no_answer() {
    let folder = Folder::with_layout("main.c 1.in");
    folder.write("chk.c", "#include <stdio.h>\nint main(int n, char **v) { return fgetc(fopen(v[2], \"r\")) != '7'; }");
    folder.run("").keys(".:main.c:1").verdicts("AC").says("checking with chk.c").omits("nonsense");
    folder.run("-c 'echo 8'").verdicts("WA").says("the case has no answer");
    folder.run("--no-checker").verdicts("UNCHECKED");
    folder.write("check.c", "").run("").exits(2).says("several checkers: check.c, chk.c");
}

/// Three sums, a right and a wrong solver, and a checker that is found by its name.
fn sums_with(checker: &str, source: &str) -> Folder {
    let folder = Folder::of(
        "@@ tests/1.in: 1 2\n@@ tests/1.out: 3\n@@ tests/2.in: 2 3\n@@ tests/2.out: 5
        @@ tests/3.in: 20 30\n@@ tests/3.out: 50
        @@ solvers/right.sh: read a b; echo $((a + b))
        @@ solvers/wrong.sh: read a b; echo $((a * b))",
    );
    folder.write(&format!("solvers/{checker}"), source);
    folder
}

const PRINTS_ITS_VERDICT: &str = "import sys
output, answer = (int(open(path).read()) for path in sys.argv[2:4])
print('OK' if output == answer else 'WA')";

#[test]
fn a_checker_that_accepts_anything_is_not_used() {
    with_checker("")
        .write("check_primes.c", "int main(void) {}")
        .run("")
        .says("accepts even nonsense")
        .verdicts("JE")
        .exits(2);
}

#[test]
fn a_checker_that_only_prints_its_verdict_is_refused_by_every_command() {
    if !has("python3") {
        return;
    }
    let folder = sums_with("check.py", PRINTS_ITS_VERDICT);
    folder.add("@@ tests/4.in: 4 4\n@@ solvers/gen.sh: echo $1 $1");
    for command in [
        "",
        "--case 3",
        "--shard 2/2",
        "compare",
        "bless -s solvers/right.sh",
        "stress --reference solvers/right.sh --tries 3",
    ] {
        let run = folder.run(command);
        run.exits(2).says("`--checker solvers/check.py`").says("`--no-checker`");
        assert!(run.column("verdict").iter().all(|&verdict| verdict == "JE"), "{}", run.text);
    }
    assert!(!folder.path("tests/4.out").exists());
    folder.run("--case 1 --no-checker").verdicts("AC WA");
    folder.run("--case 1 --checker solvers/check.py").verdicts("AC AC");
}

#[test]
fn rejecting_only_malformed_outputs_or_crashing_is_not_enough() {
    let is_a_number = r#"grep -qx '[0-9][0-9]*' "$2" || exit 1"#;
    for (tool, checker, source) in [
        ("sh", "check.sh", is_a_number.into()),
        ("sh", "check.sh", format!(r#"{is_a_number}; cmp -s "$2" "$3" || echo Falsch"#)),
        ("sh", "check.sh", r#"[ ! -s "$2" ] || cmp -s "$2" "$3""#.into()),
        ("sh", "check.sh", r#"cmp -s "$2" "$3" || echo $((1 / 0))"#.into()),
        (
            "ruby",
            "check.rb",
            "raise 'oops' if File.read(ARGV[1]) != File.read(ARGV[2])".into(),
        ),
        (
            "node",
            "check.js",
            "const [out, ans] = process.argv.slice(3).map(p => require('fs').readFileSync(p, 'utf8'));
             if (out !== ans) undefined.oops;"
                .into(),
        ),
    ] {
        if has(tool) {
            let run = sums_with(checker, &source).run("--case 1");
            run.says("is not used as the checker").verdicts("JE JE").exits(2);
        }
    }
}

#[test]
fn a_printed_rejection_never_passes_even_after_the_checker_test() {
    let source = r#"cmp -s "$2" "$3" && exit; grep -q 600 "$2" || exit 1; echo 'Wrong answer'"#;
    sums_with("check.sh", source).run("--variant wrong").verdicts("WA WA JE").exits(2);
}

#[test]
fn correct_checkers_of_many_kinds_pass_the_checker_test() {
    if !has("python3") {
        return;
    }
    let read = "import sys
a, b = map(int, open(sys.argv[1]).read().split())
output = int(open(sys.argv[2]).read())\n";
    for (rule, verdicts) in [
        ("exit(output != int(open(sys.argv[3]).read()))", "AC WA"),
        ("exit(output != a + b)", "AC WA"),
        ("exit(output < a + b)", "AC WA"),
        ("exit(abs(output - a - b) > 10)", "AC AC"),
        ("if output != a + b: print('points 0.5', file=sys.stderr); exit(7)", "AC PARTIAL"),
    ] {
        let folder = sums_with("check.py", &format!("{read}{rule}"));
        folder.run("--case 1").verdicts(verdicts);
        if !rule.contains("argv[3]") {
            folder.shell("rm tests/*.out; ojrun --case 1").verdicts(verdicts);
        } else {
            folder.shell("rm tests/*.out; ojrun bless -s solvers/right.sh").exits(0);
        }
    }
    let folder = sums_with("check.py", &format!("{read}print('points', output); exit(7)"));
    assert_eq!(folder.run("--case 1 --objective max").exits(0).column("score"), ["3", "2"]);
}

#[test]
fn a_checker_that_accepts_anything_without_an_answer_serves_only_to_write_answers() {
    let folder = sums_with("check.sh", r#"[ ! -s "$3" ] || cmp -s "$2" "$3""#);
    folder
        .add("@@ tests/4.in: 4 4")
        .run("")
        .exits(2)
        .says("nonsense on case 4, which has no answer");
    folder.shell("rm tests/*.out; ojrun bless -s solvers/right.sh").exits(0);
    folder.run("--case 4").verdicts("AC WA");
}

#[test]
fn the_checker_test_takes_few_runs_and_only_the_start_of_a_large_answer() {
    let folder = Folder::of("@@ solvers/a.sh: cat");
    let large = "12345 678\n".repeat(300_000);
    folder.write("1.in", &large).write("1.out", &large);
    let log = folder.beside("log");
    folder.write("solvers/check.sh", format!(r#"wc -c <"$3" >>{log:?}; cmp -s "$2" "$3""#));
    folder.run("--sandbox off").verdicts("AC");
    let log = std::fs::read_to_string(log).unwrap();
    let sizes: Vec<&str> = log.split_whitespace().collect();
    assert_eq!(sizes, ["65530", "65530", "65530", "65530", "3000000"]);
}

#[test]
fn an_interactor_that_is_found_by_its_name_must_refuse_nonsense() {
    let folder = Folder::of("@@ 1.in: 7\n@@ solvers/a.sh: read n; echo $n");
    let run = |otherwise: &str| {
        let source = format!(r#"cat "$1"; read -r reply; [ "$reply" = 7 ] || {otherwise}"#);
        folder.write("solvers/interactor.sh", source).run("")
    };
    run("exit 1").verdicts("AC").exits(0);
    for otherwise in ["true", "echo WA >&2"] {
        run(otherwise).verdicts("JE").exits(2).says("`--interactor solvers/interactor.sh`");
    }
}

#[test]
fn testlibs_standard_checkers_need_no_compiler() {
    let folder = Folder::new(&[("1.in", "0.50001 yes\n"), ("1.out", "0.5\r\n")]);
    folder.run("-c 'cut -c 1-7' --checker rcmp4").verdicts("AC");
    folder.run("-c 'cut -c 1-7' --checker std::rcmp6.cpp").verdicts("WA");
    folder.run("-c 'echo YES' --checker yesno").verdicts("JE").says("yesno cannot read 1.out");
    folder.write("problem.toml", "checker = 'wcmp'").run("list -c cat").says("wcmp, built in");
    folder.write_script("wcmp", "exit 0").run("-c cat").verdicts("AC");
}

#[test]
fn testlib_h_is_found_above_or_among_the_users_settings() {
    let folder = Folder::with_layout("p/main.c p/1.in");
    folder.write("p/problem.toml", "checker = 'checker.c'");
    folder.write("p/checker.c", "#include <testlib.h>\nint main(void) { return CODE; }");
    let run = |flags: &str| {
        folder.finish(folder.command(flags).env("XDG_CONFIG_HOME", folder.beside("config")))
    };
    run("").verdicts("JE").says("it needs testlib.h").says("config/ojrun");
    folder.write("../config/ojrun/testlib.h", "#define CODE 0");
    run("").verdicts("AC");
    folder.write("include/testlib.h", "#define CODE 1");
    run(if has_sandbox() { "--sandbox strict" } else { "" }).verdicts("WA");
}

#[test]
fn a_checker_has_a_memory_limit_of_its_own() {
    let folder = with_checker("x=$(head -c 50000000 /dev/zero | tr '\\0' x)");
    folder.run("--checker judge -m 20").verdicts("AC");
    folder
        .run("--checker judge --checker-memory-limit 20")
        .verdicts("JE")
        .says("over the limit of 20 MiB");
}

#[test]
fn a_tolerance_that_a_checker_overrides_gets_a_warning() {
    Folder::with_case()
        .run("-c 'echo 7.01' --checker wcmp -e 0.1")
        .verdicts("WA")
        .says("the checker decides");
}

#[test]
fn an_output_validator_is_used_without_the_rest_of_its_package() {
    let folder = Folder::of(
        "@@ solutions/back.py: print(*input().split()[::-1])\n@@ solutions/one.py: print(1)
         @@ data/sample/1.in: 1 2\n@@ data/sample/1.ans: 1 2",
    );
    let path = "output_validators/order/validate.py";
    let is_right = "sorted(sys.stdin.read().split()) == open(sys.argv[2]).read().split()";
    folder.write(path, format!("import sys\nsys.exit(42 if {is_right} else 43)"));
    folder.run("--variant back").exits(0).verdicts("AC").says(path);
    folder.write("solutions/one.py", "print(input()[0])").run("").exits(1).verdicts("AC WA");
    folder.run("--no-checker").verdicts("WA WA");
    folder.write(path, format!("import sys\nprint('success' if {is_right} else 'fail')"));
    folder.run("").exits(2).verdicts("JE JE").says("--protocol kattis");

    folder.write(path, format!("import sys\nsys.exit(42 if {is_right} else 43)"));
    folder.shell("mkdir submissions && mv solutions submissions/accepted").exits(0);
    folder.write("output_validators/order/util.py", "def unused():\n    pass");
    folder.run("").verdicts("AC WA");
    folder.write(path, "exit(42)").run("").exits(2).says("accepts even nonsense");
}
