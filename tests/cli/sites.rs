use crate::support::*;

/// A solver beside a folder of three cases. It is wrong on the second, and adds blank lines.
fn problem(file: &str, settings: &str) -> Folder {
    let folder = Folder::new(&[
        (&format!("testdata/{file}"), settings),
        ("solvers/a.sh", "echo; grep -v 2; echo"),
    ]);
    (1..4).for_each(|case| {
        _ = folder
            .add(&format!("@@ testdata/{case}.in: {case} x\n@@ testdata/{case}.out: {case} x"))
    });
    folder
}

#[test]
fn hydro_pairs_files_where_it_lists_none() {
    let folder = problem("config.yaml", "time: 1500ms\nmemory: 64MB\nscore: 5");
    for path in ["", "solvers/a.sh", "testdata"] {
        folder
            .run(path)
            .keys(".:a.sh:1 .:a.sh:2 .:a.sh:3")
            .verdicts("AC WA AC")
            .shows("a.sh 10 10")
            .says("time limit 1.5 s");
    }
    folder.run("-c \"tr ' ' '\\n'\"").verdicts("WA WA WA");
    problem("config.yaml", "time: noon\nplace: here").run("list").omits("Hydro").exits(0);
}

#[test]
fn hydro_subtasks_share_points_files_and_limits() {
    let settings = "time: 1s\nsubtasks:
      - {id: 1, score: 20, time: 2s, cases: [{input: 1.in, output: 1.out}, {input: 3.in, output: 3.out, time: 3000}]}
      - {id: 2, type: sum, cases: [{input: 1.in, output: 1.out, score: 30}, {input: 2.in, output: 2.out}]}
      - {id: 3, if: [2], cases: [{input: 3.in, output: 3.out}]}";
    let folder = problem("config.yaml", settings);
    let run = folder.run("");
    run.shows("out of 20 40 40 100").shows("a.sh 20 30 0 50");
    assert_eq!(run.of("a.sh", "case"), "1 2 3 subtask2/1 subtask3/3");
    assert_eq!(run.figures("time_limit_ms"), [2000.0, 1000.0, 3000.0, 1000.0, 1000.0]);
    assert_eq!(folder.run("-t 4").figures("time_limit_ms"), [4000.0; 5]);
}

#[test]
fn hydro_checkers_are_called_by_their_types() {
    for (settings, verdicts) in [
        ("checker_type: strict", "WA WA WA"),
        ("checker_type: testlib\nchecker: wcmp", "AC WA AC"),
        ("checker_type: testlib\nchecker: {file: half.sh}", "PARTIAL PARTIAL PARTIAL"),
        ("checker_type: hustoj\nchecker: third.sh", "AC WA AC"),
    ] {
        let folder = problem("config.yaml", settings);
        folder.add("@@ testdata/half.sh: echo points 0.5 >&2; exit 7\n@@ testdata/third.sh: grep -q x \"$3\"");
        folder.run("solvers/a.sh testdata").verdicts(verdicts);
    }
}

#[test]
fn dmoj_batches_depend_on_others_and_on_entries_without_points() {
    let cases = "points: 5\ntest_cases:
      - {in: 1.in, out: 1.out, points: FIRST}
      - {batched: [{in: 2.in, out: 2.out}, {in: 3.in, out: 3.out}], points: 10}
      - {batched: [{in: 3.in, out: 3.out}], dependencies: [1]}
      - {in: 1.in, out: 1.out}";
    problem("init.yml", &cases.replace("FIRST", "1"))
        .run("")
        .shows("score case1 batch1 batch2 case4 total")
        .shows("a.sh 1 0 0 5 6");
    let gated =
        cases.replace("{in: 1.in, out: 1.out, points: FIRST}", "{in: 1.in, out: 2.out, points: 0}");
    problem("init.yml", &gated).run("").shows("a.sh 0 0 0 0 0");
    let patterns = "test_cases: {input_format: '(?P<case>[13])\\.in', output_format: '(?P<case>[13])\\.out', case_points: [2, 7]}";
    problem("init.yml", patterns).run("").verdicts("AC AC").shows("a.sh 2 7 9");
}

#[test]
fn dmoj_checkers_are_known_by_name() {
    for (checker, output, verdict) in [
        ("{name: floats, args: {precision: 2}}", "1.009 x", "AC"),
        ("floatsabs", "1.009 x", "WA"),
        ("identical", "1  x", "WA"),
        ("unordered", "x 1", "AC"),
        ("sorted", "x 1", "WA"),
        ("easy", "X1", "AC"),
    ] {
        let folder = problem(
            "init.yml",
            &format!("checker: {checker}\ntest_cases: [{{in: 1.in, out: 1.out}}]"),
        );
        folder.run(&format!("-c \"echo '{output}'\"")).verdicts(verdict);
    }
}

#[test]
fn faults_are_named_with_their_line() {
    for (file, settings, complaint) in [
        (
            "config.yaml",
            "subtasks:\n  - cases: [{input: ../a.sh}]",
            "config.yaml, line 2: the path `../a.sh` leads out",
        ),
        (
            "config.yaml",
            "subtasks:\n  - cases: [{input: 9.in}]",
            "line 2: there is no file testdata/9.in",
        ),
        (
            "config.yaml",
            "subtasks: []\ntype: submit_answer",
            "line 2: problems of the type `submit_answer`",
        ),
        ("config.yaml", "\nchecker_type: lemon", "line 2: checkers of the type `lemon`"),
        (
            "init.yml",
            "test_cases: []\nchecker: own.py",
            "init.yml, line 2: the checker `own.py` is not supported",
        ),
        ("init.yml", "test_cases: []\ngenerator: g.cpp", "line 2: `generator` is not supported"),
        ("init.yml", "archive: /etc/x.zip", "leads out of the package"),
    ] {
        problem(file, settings).run("").exits(2).says(complaint);
    }
}

#[test]
fn a_settings_file_is_read_or_else_named() {
    assert_eq!(problem("config.yaml", "time: 700ms").run("").figures("time_limit_ms"), [700.0; 3]);
    problem("config.yaml", "filename: sum").run("").verdicts("WA WA WA");
    problem("config.yaml", "type: submit_answer").run("").exits(2).says("not supported");
    problem("config.yaml", "time: 1s\n memory: 9m").run("").exits(2).says("config.yaml, line 2");
    problem("init.yml", "checker: floats\ntestcases: []").run("").says("did you mean `test_cases`");
    for file in ["config.yml", "task.yaml", "init.yml", "problem.xml"] {
        problem(file, "1.in: {timeLimit: 5}").run("").says(&format!("testdata/{file} is not read"));
    }
}
