//! Reports and kept files replace nothing of the user's, and only checked answers are saved.

use crate::support::*;

const REPORT_FLAGS: [&str; 7] = ["csv", "json", "junit", "markdown", "html", "summary", "grades"];
const SUM: &str = "read a b; echo $((a + b))";

fn echo_problem() -> Folder {
    Folder::with_layout("solvers/a.sh tests/1.in tests/1.out")
}

/// Five cases of growing size with their sums, and the input `new.in` without an answer.
fn sums() -> Folder {
    let folder = Folder::of("@@ tests/new.in: 2 2");
    for (case, number) in (1..).zip([1, 10, 100, 1000, 10000]) {
        folder.write(&format!("tests/{case}.in"), format!("{number} {number}\n"));
        folder.write(&format!("tests/{case}.out"), format!("{}\n", 2 * number));
    }
    folder
}

/// A solver that adds, and does something else on the largest case of `sums`.
fn on_largest_case(action: &str) -> String {
    format!("read a b; if [ $a = 10000 ]; then {action}; else echo $((a + b)); fi")
}

#[test]
fn a_report_flag_before_a_glob_does_not_replace_the_first_solver() {
    let folder = Folder::with_layout("a.py b.py tests/1.in tests/1.out");
    for flag in REPORT_FLAGS {
        let run = folder.shell(&format!("ojrun --{flag} *.py tests/"));
        run.exits(2).says("would overwrite a.py").omits("AC");
        assert_eq!(folder.read("a.py"), ECHO_PY);
    }
}

#[test]
fn a_report_replaces_only_an_empty_file_or_one_of_its_own_format() {
    let folder = echo_problem();
    folder.run("--csv ../rows.csv").exits(0);
    for first in REPORT_FLAGS {
        folder.write("../report", "").run(&format!("--{first} ../report")).exits(0);
        let written = folder.read("../report");
        for second in REPORT_FLAGS.into_iter().filter(|&second| second != first) {
            folder.run(&format!("report ../rows.csv --{second} ../report")).exits(2);
            assert_eq!(folder.read("../report"), written, "--{second} over --{first}");
        }
        folder.run(&format!("--{first} ../report")).exits(0);
    }
}

#[test]
fn a_file_that_only_resembles_a_report_is_kept() {
    let folder = echo_problem();
    for (flag, contents) in [
        ("csv", "name,mark\nann,5\n"),
        ("csv", "import csv\nproblem, solver, case, verdict, rest = row\nprint(a, b, c, d)\n"),
        ("json", r#"{"version":1,"rows":[{"name":"ann"}]}"#),
        ("junit", "<?xml version=\"1.0\"?>\n<testsuites name=\"pytest\" tests=\"1\"/>"),
        ("markdown", "## ojrun\n\nMy notes on it\n"),
        ("html", "<!doctype html>\n<title>ojrun report</title>"),
        ("grades", "solver,email\n"),
    ] {
        for command in ["run", "compare"] {
            folder
                .write("mine", contents)
                .run(&format!("{command} --{flag} mine"))
                .exits(2)
                .says("would overwrite mine");
            assert_eq!(folder.read("mine"), contents);
        }
    }
    folder
        .shell("echo mine >ojrun-report.csv; ojrun")
        .exits(2)
        .says("ojrun-report.csv")
        .omits("AC");
    assert_eq!(folder.read("ojrun-report.csv"), "mine\n");
}

#[test]
fn reports_of_earlier_releases_and_of_spreadsheets_are_replaced() {
    let folder = echo_problem();
    for format in ["csv", "json"] {
        let old = format!("{}/tests/fixtures/stored/report-1.{format}", env!("CARGO_MANIFEST_DIR"));
        folder.write("old", std::fs::read(old).unwrap()).run(&format!("--{format} old")).exits(0);
    }
    let saved = "\u{feff}sep=;\r\n\"Solver\";\"Problem\";\"Case\";\"Verdict\"\r\na.sh;.;1;AC\r\n";
    folder.write("saved.csv", saved).run("--csv saved.csv").exits(0);
    assert!(folder.read("saved.csv").starts_with("problem,solver"));
}

#[test]
fn a_report_is_not_given_the_name_of_a_source_or_a_case() {
    let folder = echo_problem();
    folder.write("tests/2.in", "7\n");
    for (path, role) in [
        ("b.py", "a source"),
        ("tests/3.in", "an input"),
        ("tests/2.out", "an answer"),
        ("tests/1.ans", "an answer"),
        ("problem.toml", "a settings file"),
    ] {
        folder.run(&format!("--json {path}")).exits(2).says(role);
        assert!(!folder.path(path).exists());
    }
    folder.run("--case 1 --json out.txt --csv results.csv").exits(0);
}

#[test]
fn a_report_that_goes_nowhere_is_an_error() {
    let folder = echo_problem();
    folder.run("--csv rows.csv").exits(0);
    for line in [
        "ojrun --csv - >&-",
        "ojrun --json /dev/stdout >&-",
        "ojrun --csv /dev/fd/1 >&-",
        "ojrun --csv /dev/stderr 2>&-",
        "ojrun --csv /dev/fd/3 3>&-",
        "ojrun --csv - 1<rows.csv",
        "ojrun report rows.csv --html - >&-",
        // The reader has ended before ojrun starts.
        "exec 3> >(true); wait $!; ojrun --csv - >&3",
    ] {
        assert_eq!(folder.shell(line).code, 2, "{line}");
    }
    if std::path::Path::new("/dev/full").exists() {
        folder.shell("ojrun --csv - >/dev/full").exits(2);
        folder.shell("ojrun --version >/dev/full").exits(2);
        folder.run("--csv /dev/full").exits(2);
        for command in ["", "list", "cache size"] {
            folder.shell(&format!("ojrun {command} >/dev/full")).exits(2).says("standard output");
        }
    }
    folder.shell("ojrun --csv - >/dev/null").exits(0);
    folder.shell("ojrun >&-").exits(0).verdicts("AC");
}

#[test]
fn streams_are_appended_to() {
    let folder = echo_problem();
    for line in [
        "ojrun --markdown /dev/fd/1 >>log",
        "ojrun --markdown /dev/stderr 2>>log",
        "ojrun --markdown /dev/fd/7 7>>log",
        "ojrun --markdown >(cat >>log); wait $!",
        "GITHUB_STEP_SUMMARY=log ojrun --markdown log",
    ] {
        folder.write("log", "earlier\n").shell(line).exits(0);
        let log = folder.read("log");
        assert!(log.starts_with("earlier\n") && log.contains("## ojrun"), "{line}: {log}");
    }
}

#[test]
fn kept_files_replace_only_those_of_earlier_runs() {
    let folder = Folder::of(
        r#"@@ problem.toml: generate = [{ name = "g" }]
        @@ solvers/gen.sh: echo 7
        @@ solvers/a.sh: cat
        @@ ../mine/a.sh/g.out: mine
        @@ ../cases/g.ans: mine
        @@ ../common/notes.txt: mine"#,
    );
    for flag in ["--keep-outputs ../mine", "--keep-dialogues ../mine", "--keep-cases ../cases"] {
        folder.run(flag).exits(2).says("name a new or empty folder");
    }
    assert_eq!([folder.read("../mine/a.sh/g.out"), folder.read("../cases/g.ans")], ["mine\n"; 2]);

    for _ in 0..2 {
        folder.run("--keep-outputs ../common --keep-cases ../common").exits(0);
    }
    folder
        .shell("ln -sf ../notes.txt ../common/a.sh/g.out; ojrun --keep-outputs ../common")
        .exits(0);
    let files = ["a.sh/g.out", "g.in", "notes.txt"];
    assert_eq!(
        files.map(|file| folder.read(&format!("../common/{file}"))),
        ["7\n", "7\n", "mine\n"]
    );
}

#[test]
fn a_refused_write_brings_no_advice_to_weaken_the_sandbox() {
    if has_sandbox() {
        let folder = Folder::of(
            r#"@@ solvers/f.sh: echo 8; echo 8 >"${0%/*}/f.out"
            @@ solvers/f.in: 7
            @@ solvers/f.out: 7"#,
        );
        for level in ["guard", "strict"] {
            let run = folder.run(&format!("solvers/f.sh solvers/f.in --sandbox {level}"));
            let hint = run.exits(1).text.lines().find(|line| line.contains("hint")).unwrap();
            assert!(hint.contains("the sandbox lets") && !hint.contains("--sandbox"), "{hint}");
        }
    }
}

#[test]
fn bless_refuses_a_solver_that_fails_any_stored_case() {
    for (action, verdict) in [("echo 0", "WA"), ("exit 3", "RE")] {
        let folder = sums();
        folder.write("solvers/a.sh", on_largest_case(action));
        folder.write("solvers/b.sh", on_largest_case(action));
        for selection in [
            "",
            "--case new",
            "--overwrite",
            "solvers tests",
            "solvers tests/new.in",
            "--variant '*'",
            "solvers/a.sh solvers/b.sh",
        ] {
            let run = folder.run(&format!("bless {selection}"));
            run.exits(2).says(&format!("a.sh gets {verdict} on case 5"));
            assert!(!folder.path("tests/new.out").exists());
        }
        for naming in ["solvers/a.sh", "-s solvers/a.sh -s solvers/b.sh", "--variant a"] {
            folder.run(&format!("bless {naming} --dry-run")).exits(0).says("would write");
        }
    }
}

#[test]
fn a_case_file_with_any_name_does_not_name_a_solver() {
    let folder =
        Folder::of("@@ solvers/a.sh: cat\n@@ in/1.txt: 1\n@@ out/1.txt: 2\n@@ in/2.txt: 2");
    folder.run("bless in/2.txt").exits(2).says("gets WA on case");
    assert_eq!(folder.entries("out"), ["1.txt"]);
}

#[test]
fn stress_refuses_a_reference_that_fails_any_stored_case() {
    for action in ["echo 0", "exit 3"] {
        let folder = sums();
        folder.add("@@ solvers/gen.sh: echo $1 $1\n@@ solvers/a.sh: echo 1");
        folder.write("solvers/brute.sh", on_largest_case(action));
        let cases = folder.entries("tests");
        for flags in ["", "--case 1"] {
            folder.run(&format!("stress {flags}")).exits(2).says("the reference brute.sh gets");
            assert_eq!(folder.entries("tests"), cases);
        }
        // This search finds nothing to save, so only the test at the start can object. That test
        // begins no case after a second, so the failing case must be its first.
        folder.shell("rm tests/[1-4].*").exits(0);
        let cases = folder.entries("tests");
        folder.run("stress --find RE --tries 2").exits(2).says("the reference brute.sh gets");
        assert_eq!(folder.entries("tests"), cases);

        folder.run("stress --reference solvers/brute.sh --no-shrink").exits(1).says("Saved");
    }
}

#[test]
fn a_reference_is_tested_in_full_before_an_answer_is_saved() {
    let folder = sums();
    folder.add("@@ solvers/gen.sh: echo $1 $1\n@@ solvers/a.sh: echo 1");
    // The test at the start gives up on a case after 3 s without CPU time.
    folder.write("solvers/brute.sh", on_largest_case("sleep 3.5; echo 0"));
    folder.run("stress").exits(2).says("brute.sh gets WA on case 5").omits("Saved");
}

#[test]
fn a_brute_force_that_is_only_too_slow_may_make_answers() {
    let folder = sums();
    folder.add("@@ solvers/gen.sh: echo $1 $1\n@@ problem.toml: reference = 'brute.sh'");
    folder.write("solvers/brute.sh", on_largest_case("while ((SECONDS < 30)); do :; done"));
    folder.run("bless -t 0.3").exits(0).says("wrote tests/new.out");
    folder.add("@@ solvers/a.sh: echo 1").run("stress -t 0.3 --no-shrink").exits(1).says("Saved");
}

#[test]
fn a_blank_answer_is_saved_only_from_a_solver_that_prints_elsewhere() {
    for script in ["tee a.txt >b.txt", "tee a.txt >b.txt; echo"] {
        let folder = Folder::of("@@ 1.in: 1\n@@ 2.in: 2");
        folder.write("solvers/a.sh", script);
        for flags in ["", "-s solvers/a.sh"] {
            folder.run(&format!("bless {flags}")).exits(1).says("--output-file").says("2 refused");
            assert_eq!(folder.entries(""), ["1.in", "2.in", "solvers"]);
        }
        folder.run("bless --output-file a.txt").exits(0);
        assert_eq!(folder.read("2.ans"), "2\n");
    }

    let folder = Folder::of("@@ solvers/a.sh: grep 2; true\n@@ 1.in: 1\n@@ 2.in: 2");
    folder.run("bless").exits(0).says("wrote 1.ans, which is empty");
    folder.add("@@ 3.in: 3").run("bless").exits(0).says("wrote 3.ans, which is empty");
}

#[test]
fn stress_saves_a_blank_answer_only_from_a_reference_that_prints_elsewhere() {
    let folder = Folder::of(
        "@@ solvers/gen.sh: echo $1\n@@ solvers/a.sh: cat\n@@ solvers/brute.sh: cat >/dev/null",
    );
    for flags in ["--no-shrink", "-s solvers/a.sh --slowest --tries 2"] {
        folder.run(&format!("stress {flags}")).exits(2).says("never printed anything");
        assert_eq!(folder.entries(""), ["solvers"]);
    }
    folder.add("@@ solvers/brute.sh: grep 9; true").run("stress --no-shrink").exits(1);
    assert_eq!([folder.read("tests/stress-1.in"), folder.read("tests/stress-1.ans")], ["1\n", ""]);
}

#[test]
fn bless_writes_no_answer_for_an_input_that_the_validator_rejects() {
    let folder =
        Folder::of("@@ solvers/validator.sh: read a b; [ $a -lt 9 ]\n@@ 1.in: 1 1\n@@ 2.in: 20 20");
    folder.write("solvers/a.sh", SUM);
    folder.run("bless").exits(2).says("case 2: validator.sh rejects the input").says("wrote 1.ans");
    assert!(!folder.path("2.ans").exists());

    folder.add("@@ solvers/validator.sh: true\n@@ solvers/validate.c: int main(void) { oops }");
    folder.run("bless").exits(2).says("--no-validate");
    assert!(!folder.path("2.ans").exists());
    folder.run("bless --no-validate").exits(0).says("wrote 2.ans");
}

#[test]
fn nothing_is_saved_from_a_solver_that_changed_during_the_run() {
    let folder = Folder::of("@@ 1.in: 1\n@@ 1.out: old\n@@ 2.in: 2\n@@ solvers/gen.sh: echo $1");
    folder.write("solvers/brute.sh", r#"cat; touch "$0""#).write("solvers/a.sh", "echo 0");
    let run = folder.run("bless --sandbox off --overwrite -s solvers/brute.sh");
    run.exits(2).says("no answer is written");
    assert_eq!(folder.read("1.out"), "old\n");
    folder
        .run("stress --sandbox off --reference solvers/brute.sh --save new")
        .exits(2)
        .says("not saved");
    assert!(!folder.path("2.out").exists() && !folder.path("new").exists());
}
