//! `problem.toml`, `ojrun.toml` and flags.

use crate::support::*;

fn problem(settings: &str) -> Folder {
    let folder = Folder::with_layout("p/solvers/echo.sh p/1.in p/1.out p/2.in p/2.out");
    folder.write("p/problem.toml", settings);
    folder
}

#[test]
fn a_flag_beats_the_problem_which_beats_the_project() {
    let folder = problem("");
    let limit = |flags| folder.run(flags).numbers("time_limit_ms")[0];
    assert_eq!(limit(""), 10_000.0);
    folder.write("ojrun.toml", "time_limit = '1500ms'\nmemory_limit = 64");
    assert_eq!(limit(""), 1500.0);
    folder.write("p/problem.toml", "time_limit = 2.5");
    assert_eq!((limit(""), limit("-t 3")), (2500.0, 3000.0));

    let listing = folder.run("list --ignore-case");
    for line in [
        "time_limit 2.5 s p/problem.toml",
        "memory_limit 64 MiB ojrun.toml",
        "ignore_case true command line",
        "match tokens default",
    ] {
        listing.shows(line);
    }
}

#[test]
fn a_mistake_gets_its_file_line_and_the_nearest_word() {
    for (settings, complaint) in [
        (
            "\ntime-limit = 1",
            "p/problem.toml, line 2: unknown key `time-limit`; did you mean `time_limit`?",
        ),
        (
            "[solvers.'echo.sh']\nexpected = 'WA'",
            "line 2: unknown key `expected`; did you mean `expect`?",
        ),
        ("[solvers.'ehco.sh']", "line 1: there is no solver `ehco.sh`; did you mean `echo.sh`?"),
        (
            "[solvers.'echo.sh']\nexpect = 'TL'",
            "line 2: `TL` is not a verdict; did you mean `TLE`?",
        ),
        ("[solvers.'echo.sh']\nexpect = 'JE'", "line 2: JE says nothing about a solver"),
        ("tolerance = 1e9", "minus sign"),
        ("match = 'words'", "line 1: unknown value `words`"),
        ("time_limit = 'soon'", "line 1: `soon` is not a time"),
        ("checker = 'gone.c'", "there is no checker p/gone.c"),
        ("\n\nexclude = []", "line 3: `exclude` belongs in ojrun.toml"),
        ("time_limit = ", "p/problem.toml, line 1"),
    ] {
        let folder = problem(settings);
        folder.write("q/solvers/echo.sh", "cat").write("q/1.in", "").write("q/1.out", "");
        folder.run("").exits(2).says(complaint).keys("q:echo.sh:1");
    }
    problem("")
        .write("ojrun.toml", "[languages.c]\nflag = ''")
        .run("")
        .exits(2)
        .says("ojrun.toml, line 2: unknown key `flag`; did you mean `flags`?");
    problem("").run("-e 1e9").exits(2).says("minus sign");
}

#[test]
fn settings_files_may_be_saved_on_windows() {
    let text = "\u{feff}# é\r\ntime_limit = 2\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        assert_eq!(
            problem("").write("p/problem.toml", bytes).run("").numbers("time_limit_ms"),
            [2000.0; 2]
        );
    }
}

#[test]
fn an_expected_failure_must_happen_unless_only_some_cases_run() {
    let folder = problem("[solvers.'echo.sh']\nexpect = 'WA'\nallow = ['TLE']");
    let run = folder.run("");
    run.verdicts("AC AC").exits(1).says("is expected to get WA on some case, and did not");
    assert_eq!((run.column("expected"), run.column("cases")), (vec!["WA|TLE?"; 2], vec!["all"; 2]));
    assert_eq!(folder.run("--case 1").exits(0).column("cases"), ["some"]);
    folder.run("p/1.in").exits(0);
    folder.write("p/2.out", "8").run("").verdicts("AC WA").exits(0);
    folder.write("p/solvers/echo.sh", "exit 1").run("").verdicts("RE RE").exits(1);
}

#[test]
fn a_problems_settings_may_lie_among_its_cases() {
    let folder = Folder::with_layout("main.c tests/1.in tests/1.out");
    let run = folder.write("tests/problem.toml", "time_limit = 2").run("");
    assert_eq!(run.keys(".:main.c:1").numbers("time_limit_ms"), [2000.0]);
}

#[test]
fn exclude_hides_what_is_not_named() {
    let folder = Folder::with_layout(
        "main.c old.c 1.in 1.out fixtures/a/main.c fixtures/a/1.in fixtures/a/1.out",
    );
    for pattern in ["fixtures", "fixtures/", "/fixtures/**", "fix*/a"] {
        folder.write("ojrun.toml", format!("exclude = ['old.*', '{pattern}']"));
        folder.run("").keys(".:main.c:1").exits(0);
        folder.run("fixtures/a").keys("fixtures/a:main.c:1");
    }
    folder.run("list").says("excluded in ojrun.toml");
    folder.run("old.c").keys(".:old.c:1");
}

#[test]
fn a_language_can_be_added() {
    let folder = Folder::with_case();
    folder.write(
        "ojrun.toml",
        "[languages.sed]\nextensions = ['sed']\ntools = 'sed'\nrun = '{tool} -f {source}'",
    );
    folder.write("right.sed", "s/1/2/").write("wrong.sed", "s/7/8/").run("").verdicts("AC WA");
}

#[test]
fn one_source_can_be_several_variants() {
    let folder = Folder::with_case();
    folder.write(
        "main.c",
        "#include <stdio.h>\n#ifndef N\n#define N 7\n#endif\nint main(void) { printf(\"%d\", N); }",
    );
    folder.write("problem.toml", "[solvers.eight]\nsource = 'main.c'\nextra_flags = '-DN=8'");
    folder
        .run("")
        .keys(".:eight:1 .:main.c:1")
        .verdicts("WA AC")
        .says("ojrun main.c 1.in --variant eight");
}
