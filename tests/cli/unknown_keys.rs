//! Misspelt keys in the settings files of packages.

use crate::sites::problem;
use crate::support::*;

#[test]
fn a_misspelt_answer_key_does_not_let_an_empty_output_pass() {
    for (file, settings, key) in [
        ("config.yaml", "subtasks:\n- cases: [{input: 1.in, ouput: 1.out}]", "ouput"),
        ("config.yaml", "cases:\n- {input: 1.in, answer: 1.out}", "answer"),
        ("init.yml", "test_cases:\n- {in: 1.in, output: 1.out}", "output"),
        ("init.yml", "test_cases:\n- batched: [{in: 1.in, output: 1.out}]", "output"),
        ("init.yml", "test_cases:\n- {output: 1.out, batched: [{in: 1.in}]}", "output"),
        ("init.yml", "test_cases:\n- batch: [{in: 1.in, out: 1.out}]", "batch"),
        ("init.yml", "points: 1\npretest_test_cases: [{in: 1.in, ans: 1.out}]", "ans"),
    ] {
        let complaint = format!("line 2: the key `{key}` is unknown, and the case has no");
        problem(file, settings).run("-c true").exits(2).says(&complaint);
    }
}

fn assert_warns(folder: &Folder, keys: &str) {
    let run = folder.run("list");
    for key in keys.split(' ') {
        run.exits(0).says_once(&format!("the key `{key}` is unknown, and has no effect"));
    }
    assert_eq!(run.text.matches("is unknown").count(), keys.split(' ').count(), "{}", run.text);
}

#[test]
fn hydro_warns_at_every_level() {
    let settings = "time_limit_rate: {python: 3, php: 2, cc.cc14: 2}
checker_type: testlib\nchecker: {file: wcmp, language: cc}
subtasks:
- {scor: 30, cases: [{input: 1.in, output: 1.out, tim: 2s}, {input: 2.in, output: 2.out, tim: 2s}]}";
    assert_warns(&problem("config.yaml", settings), "python language scor tim");
}

#[test]
fn dmoj_warns_at_every_level() {
    let settings = "checker: {name: floats, precision: 1, args: {precison: 1}}
test_cases: [{dependences: [1], batched: [{in: 1.in, out: 1.out, pionts: 1}]}]";
    assert_warns(&problem("init.yml", settings), "precision precison dependences pionts");
    assert_warns(&problem("init.yml", "test_cases: {case_point: [1, 2, 3]}"), "case_point");
}

#[test]
fn kattis_warns_at_every_level() {
    let folder = Folder::of(
        "@@ problem.yaml: limits: {time_multipliers: {ac_to_timelimit: 3}}
        @@ domjudge-problem.ini
            name = a
            timelimt = 3
        @@ data/secret/1.in: 1
        @@ data/secret/1.ans: 1
        @@ submissions/accepted/a.sh: cat",
    );
    assert_warns(&folder, "ac_to_timelimit timelimt");
}

#[test]
fn gen_toml_warns_of_keys_but_not_of_constants() {
    let folder = Folder::of(
        r#"@@ task.toml
            time_limit = 1
            memory_limit = 64
        @@ gen/generator.sh: echo "$*"
        @@ sol/solution.sh: cat
        @@ gen/gen.toml
            MAXN = 5
            samples = { num = 0, patern = "s" }
            [subtask.a]
            score = 100
            scores = 7
            includes = ["b"]
            testcases = [{ args = "$scores", repaet = 3 }]"#,
    );
    assert_warns(&folder, "patern includes repaet");
}
