//! `[[cases]]` in `problem.toml`, and what other commands do with cases that have no files.

use crate::support::*;

const PROBLEM: &str = r#"@@ main.py
    import sys
    print(sys.stdin.read().strip(), *sys.argv[1:], sep="|")
@@ problem.toml
    [[cases]]
    input = 7
    answer = 7

    [[cases]]
    name = "words"
    input = "x"
    args = "a 'b c'"
    answer = "x|a|b c"
"#;

#[test]
fn they_need_no_files_and_join_the_stored_cases() {
    let folder = Folder::of(PROBLEM);
    for arguments in ["", "main.py"] {
        folder.run(arguments).keys(".:main.py:inline-1 .:main.py:words").verdicts("AC AC");
    }
    folder.add("@@ tests/1.in: 1\n@@ tests/1.out: 2");
    folder.run("").verdicts("WA AC AC");
    folder.run("tests").keys(".:main.py:1");
    folder.add("@@ tests/words.in: 1");
    folder.run("").exits(2).says("problem.toml, line 5: there is already a case called `words`");
}

#[test]
fn they_are_not_added_to_the_samples_of_a_source() {
    let folder = Folder::of(PROBLEM);
    let settings =
        format!("time_limit = 4\nsolvers.'b.py'.expect = 'WA'\n{}", folder.read("problem.toml"));
    folder.write("problem.toml", settings).write("b.py", "print(0)");
    folder.write("main.py:tests", r#"[{"test": "2", "correct_answers": ["2"]}]"#);
    let run = folder.run("main.py");
    run.keys(".:main.py:inline-1 .:main.py:words main:main.py:1").exits(0);
    assert_eq!(run.numbers("time_limit_ms"), [4000.0; 3]);
}

#[test]
fn an_invalid_table_is_an_error_with_its_line() {
    let folder = Folder::of("@@ main.py: pass");
    for (table, message) in [
        ("answer = '1'", "line 1: a case needs `input` or `args`"),
        ("input = 1.50", "line 2: expected a string or a whole number"),
        ("input = ''\nanswers = ''", "line 3: unknown key `answers`"),
        ("input = ''\ncode = 256", "`code` must be from 0 to 255"),
        ("input = ''\nname = '../x'", "cannot be a case's name"),
        ("args = '\"'", "a quote is not closed"),
    ] {
        folder.write("problem.toml", format!("[[cases]]\n{table}")).run("").exits(2).says(message);
    }
}

#[test]
fn a_changed_case_is_judged_again_and_can_be_repeated() {
    let folder = Folder::of(PROBLEM);
    folder.run("").exits(0);
    folder.write("problem.toml", folder.read("problem.toml").replace("'b c'", "'b d'"));
    let run = folder.run("--resume");
    run.verdicts("AC WA").says("1 reused");
    let repeat = run.text.lines().find_map(|line| line.trim().strip_prefix("repeat")).unwrap();
    folder.shell(repeat).keys(".:main.py:words").verdicts("WA");
}

#[test]
fn bless_names_the_cases_that_it_cannot_write() {
    let folder = Folder::of(PROBLEM);
    folder.add("@@ tests/1.in: 1").run("bless").exits(0).says("wrote tests/1.ans");
    folder.run("bless --overwrite").exits(0).says("keep their answers: inline-1, words");
    folder.write("main.py:tests", r#"[{"test": "2"}]"#);
    folder.run("bless").exits(2).says("bless does not edit main.py:tests");
}

#[test]
fn the_gate_compares_them_with_a_revision() {
    const GIT: &str = "git -c user.name=a -c user.email=a@example.org";
    let tests =
        r#"[{"test": "2", "correct_answers": ["2"]}, {"test": "3", "correct_answers": ["4"]}]"#;
    let inline = "cases = [{ input = 2, answer = 2 }, { input = 3, answer = 4 }]";
    for (file, text, tracked) in
        [("problem.toml", inline, "."), ("a.py:tests", tests, "."), ("a.py:tests", tests, "a.py")]
    {
        let folder = Folder::new(&[("a.py", "print(input())"), (file, text)]);
        folder.shell(&format!("git init -q && git add {tracked} && {GIT} commit -qm a")).exits(0);
        folder.run("--against HEAD").exits(0).verdicts("AC WA");
        folder.write("a.py", "print(0)").run("--against HEAD").exits(1).verdicts("WA WA");
    }
}

#[test]
fn a_case_can_expect_an_exit_code() {
    let folder = Folder::of(
        "@@ main.py: import sys; print(7); sys.exit(int(sys.argv[1]))
         @@ problem.toml
         cases = [{ args = '3', code = 3, answer = 7 }, { args = '0', code = 3, answer = 7 }]",
    );
    folder.run("").verdicts("AC RE");
}
