//! A small package of each format: what `list` reads from it, and how it is judged.

use std::fs::File;
use std::io::Write;

use insta::assert_snapshot;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::terminal::Terminal;

#[test]
fn kattis_legacy() {
    let mut terminal = Terminal::new(
        r#"@@ problem.yaml
            name: Echo
            type: scoring
            validation: custom
            validator_flags: strict
            limits: {memory: 512, output: 4, validation_time: 20, code: 64}
            colour: red
        @@ domjudge-problem.ini: timelimit = 5
        @@ data/testdata.yaml: on_reject: continue / grader_flags: ignore_sample / range: 0 100
        @@ data/secret/testdata.yaml: grader_flags: accept_if_any_accepted
        @@ data/secret/a/testdata.yaml: on_reject: break / grader_flags: min / accept_score: 30
        @@ data/secret/b/testdata.yaml: on_reject: break / grader_flags: min / accept_score: 70
        @@ output_validators/same.sh: [ "$(cat)" = "$(cat "$2")" ] && exit 42 / echo differs >"$3"judgemessage.txt / exit 43
        @@ input_validators/any.sh: exit 42
        @@ generators/gen.sh: echo 1
        @@ problem_statement/problem.tex: Echo
        @@ submissions/accepted/echo.sh: cat
        @@ submissions/partially_accepted/low.sh: tr 3 0
        @@ submissions/wrong_answer/zero.sh: echo 0
        @@ submissions/other/tagged.sh: # @EXPECTED_RESULTS@: RUN-ERROR / exit 1"#,
    );
    terminal.folder.add_tests("sample/1 secret/a/2 secret/b/3");
    terminal.run("list --verbose");
    terminal.run("--validate");
    assert_snapshot!(terminal.screen);
}

#[test]
fn kattis_2025_09() {
    let mut terminal = Terminal::new(
        r#"@@ problem.yaml
            problem_format_version: 2025-09
            name: Echo
            type: scoring
            limits: {time_limit: 5, memory: 256, time_multipliers: {ac_to_time_limit: 3}}
            constants: {most: 3}
        @@ data/secret/a/test_group.yaml: max_score: 40 / output_validator_args: [float_tolerance, "0.1"]
        @@ data/secret/b/test_group.yaml: max_score: 60 / score_aggregation: sum / require_pass: secret/a
        @@ data/secret/b/4.yaml: output_validator_args: [case_sensitive]
        @@ data/invalid_input/9.in: 9
        @@ data/invalid_output/1.in: 1
        @@ input_validators/small.sh: [ "$(cat)" -le 4 ] && exit 42 / exit 43
        @@ submissions/accepted/echo.sh: cat
        @@ submissions/rejected/low.sh: tr 4 0
        @@ submissions/other/crash.sh: grep -v 2
        @@ submissions/submissions.yaml
            rejected/low.sh: {score: 70}
            other: {secret/a: {required: [RTE]}}"#,
    );
    terminal.folder.add_tests("sample/1 secret/a/2 secret/b/3 secret/b/4");
    terminal.run("list --verbose");
    terminal.run("--validate");
    assert_snapshot!(terminal.screen);
}

#[test]
fn kattis_interactive_without_time_limit() {
    let mut terminal = Terminal::exact(
        "@@ problem.yaml: problem_format_version: 2025-09 / type: [interactive, multi-pass]
        @@ output_validator/build: true
        @@ output_validator/run: exit 42
        @@ include/default/library.txt: 1
        @@ submissions/accepted/parts/main.cpp: int main() {}
        @@ submissions/time_limit_exceeded/slow.cpp: int main() {}
        @@ submissions/brute_force/all.cpp: int main() {}
        @@ submissions/run_time_error/crash.cpp: int main() {}",
    );
    terminal.folder.add_tests("secret/1");
    terminal.run("list --verbose");
    assert_snapshot!(terminal.screen);
}

#[test]
fn polygon() {
    let mut terminal = Terminal::new(
        r#"@@ problem.xml
            <problem short-name="echo">
              <judging input-file="in.txt" output-file="">
                <testset name="tests">
                  <time-limit>2500</time-limit>
                  <memory-limit>268435456</memory-limit>
                  <test-count>3</test-count>
                  <input-path-pattern>tests/%02d</input-path-pattern>
                  <answer-path-pattern>tests/%02d.a</answer-path-pattern>
                  <tests>
                    <test method="manual" points="20" group="a"/>
                    <test method="generated" cmd="gen 2" points="30" group="b"/>
                    <test method="generated" cmd="gen 3" points="50" group="b"/>
                  </tests>
                  <groups>
                    <group name="a" points="20" points-policy="complete-group"/>
                    <group name="b" points-policy="each-test">
                      <dependencies><dependency group="a"/></dependencies>
                    </group>
                  </groups>
                </testset>
                <testset name="pretests"/>
              </judging>
              <files>
                <executables><executable><source path="files/gen.sh"/></executable></executables>
              </files>
              <assets>
                <checker name="std::wcmp.cpp"><source path="files/check.cpp"/></checker>
                <validators><validator><source path="files/val.sh"/></validator></validators>
                <solutions>
                  <solution tag="main"><source path="solutions/main.sh"/></solution>
                  <solution tag="wrong-answer"><source path="solutions/low.sh"/></solution>
                  <solution tag="do-not-run"><source path="solutions/old.sh"/></solution>
                </solutions>
              </assets>
            </problem>
        @@ tests/01: 1
        @@ files/gen.sh: echo "$1"
        @@ files/val.sh: exit 0
        @@ solutions/main.sh: cat in.txt
        @@ solutions/low.sh: tr 3 0 <in.txt
        @@ solutions/old.sh: exit 1"#,
    );
    terminal.run("list --verbose");
    terminal.run("");
    assert_snapshot!(terminal.screen);
}

#[test]
fn cms() {
    let mut terminal = Terminal::new(
        r#"@@ task.yaml: name: echo / time_limit: 2 / memory_limit: 64 / infile: '' / outfile: ''
        @@ gen/GEN: # ST: 30 / #STNAME: small / #COPY: text/sample / 2 / #ST: 70 / #STDEP: * / 3
        @@ text/sample: 1
        @@ gen/generator.sh: echo "$1"
        @@ gen/validator.sh: exit 0
        @@ check/checker.sh: [ "$(cat "$2")" = "$(cat "$3")" ] && echo 1 || { echo 0.5; echo translate:partial >&2; }
        @@ sol/solution.sh: cat
        @@ sol/low.sh: # @check-accepted: small / tr 3 0
        @@ sol/other.sh: tr 1 0"#,
    );
    terminal.run("list --verbose");
    terminal.run("");
    assert_snapshot!(terminal.screen);
}

#[test]
fn hydro() {
    let mut terminal = Terminal::new("@@ testdata/config.yaml
            time: 2s
            memory: 64MB
            checker_type: testlib
            checker: wcmp
            subtasks:
              - {id: 1, score: 20, time: 3s, cases: [{input: 1.in, output: 1.out}]}
              - {id: 2, type: sum, cases: [{input: 1.in, output: 1.out, score: 30}, {input: 2.in, output: 2.out}]}
              - {id: 3, if: [2], cases: [{input: 3.in, output: 3.out}]}
        @@ solvers/low.sh: tr 2 0
        @@ testdata/1.in: 1
        @@ testdata/1.out: 1
        @@ testdata/2.in: 2
        @@ testdata/2.out: 2
        @@ testdata/3.in: 3
        @@ testdata/3.out: 3");
    terminal.run("list --verbose");
    terminal.run("");
    assert_snapshot!(terminal.screen);
}

#[test]
fn dmoj() {
    let mut terminal = Terminal::new(
        "@@ testdata/init.yml
            points: 5
            output_limit_length: 4096
            checker: {name: floats, args: {precision: 2}}
            pretest_test_cases: [{in: 1.in, out: 1.out, points: 0}]
            test_cases:
              - {batched: [{in: 2.in, out: 2.out}, {in: 3.in, out: 3.out}], points: 10}
              - {batched: [{in: 3.in, out: 3.out}], dependencies: [1]}
              - {in: 1.in, out: 1.out}
        @@ solvers/low.sh: tr 2 0
        @@ testdata/1.in: 1
        @@ testdata/1.out: 1
        @@ testdata/2.in: 2
        @@ testdata/2.out: 2
        @@ testdata/3.in: 3
        @@ testdata/3.out: 3",
    );
    terminal.run("list --verbose");
    terminal.run("");
    assert_snapshot!(terminal.screen);
}

#[test]
fn library_checker() {
    let mut terminal = Terminal::exact(
        r#"@@ common/random.h: #define STEP 10
        @@ math/twice/info.toml
            timelimit = 2.5
            tests = [{ name = "example.in", number = 1 }, { name = "random.cpp", number = 2 }]
            solutions = [
                { name = "wa.cpp", expect = "WA" },
                { name = "naive.cpp", allow_tle = true },
                { name = "func.cpp", function = true },
            ]
            params.BASE = 1_000
        @@ math/twice/gen/example_00.in: 1
        @@ math/twice/gen/random.cpp: int main() {}
        @@ math/twice/verifier.cpp: int main() {}
        @@ math/twice/checker.cpp: int main() {}
        @@ math/twice/sol/correct.cpp: int main() {}
        @@ math/twice/sol/wa.cpp: int main() {}
        @@ math/twice/sol/naive.cpp: int main() {}
        @@ math/twice/sol/func.cpp: int solve(int n) { return n + n; }
        @@ math/twice/grader/grader.cpp: int main() {}
        @@ math/twice/hash.json: {}"#,
    );
    terminal.run("list --verbose");
    assert_snapshot!(terminal.screen);
}

#[test]
fn cph() {
    let mut terminal = Terminal::exact(
        r#"@@ a.py: print(input())
        @@ .cph/.a.py_0f.prob
            {"name": "A", "url": "u", "timeLimit": 1500, "memoryLimit": 64, "srcPath": "a.py",
             "tests": [{"id": 1, "input": "1", "output": "1"}, {"id": 2, "input": "2", "output": ""}]}
        @@ .cph/.gone.py_1e.prob: {"name": "B", "url": "u", "tests": [{"input": "1", "output": "1"}]}"#,
    );
    terminal.run("list --verbose");
    assert_snapshot!(terminal.screen);
}

#[test]
fn competitive_companion() {
    let mut terminal = Terminal::exact(
        r#"@@ sum/main.py: print(input())
        @@ sum/problem.json
            {"name": "Sum", "url": "u", "timeLimit": 2000, "memoryLimit": 128,
             "input": {"type": "file", "fileName": "sum.in"},
             "output": {"type": "file", "fileName": "sum.out"},
             "tests": [{"input": "1 2", "output": "3"}]}
        @@ game/main.py: print(input())
        @@ game/problem.json
            {"name": "Game", "url": "u", "timeLimit": 2000, "memoryLimit": 128, "interactive": true,
             "tests": [{"input": "1", "output": "1"}]}"#,
    );
    terminal.run("list --verbose");
    assert_snapshot!(terminal.screen);
}

#[test]
fn cargo_compete() {
    let mut terminal = Terminal::exact(
        r#"@@ Cargo.toml
            package = { name = "round", edition = "2021", metadata.cargo-compete.bin.round-first.alias = "a" }
            bin = [{ name = "round-first", path = "src/bin/first.rs" }]
        @@ src/bin/first.rs: fn main() {}
        @@ testcases/a/in/t.txt: 0
        @@ testcases/a/out/t.txt: 2
        @@ testcases/a.yml
            type: Batch
            timelimit: 2s 500ms
            match:
              Float: {relative_error: ~, absolute_error: 1e-2}
            cases:
              - {name: sample1, in: "", out: "1"}
              - {name: sample2, in: "", out: "1", match: Exact, timelimit: 1s}
            extend:
              - {type: Text, path: ./a, in: /in/*.txt, out: /out/*.txt}
              - {type: SystemTestCases}"#,
    );
    terminal.run("list --verbose");
    assert_snapshot!(terminal.screen);
}

#[test]
fn zip_archive() {
    let mut terminal = Terminal::new("@@ mine.sh: echo 2");
    let mut archive = ZipWriter::new(File::create(terminal.folder.path("contest.zip")).unwrap());
    for problem in ["a", "b"] {
        for (path, text) in [
            (".timelimit", "5"),
            ("data/secret/1.in", "1"),
            ("data/secret/1.ans", "1"),
            ("submissions/accepted/echo.sh", "cat"),
        ] {
            archive.start_file(format!("{problem}/{path}"), SimpleFileOptions::default()).unwrap();
            archive.write_all(text.as_bytes()).unwrap();
        }
    }
    archive.finish().unwrap();
    terminal.run("list contest.zip");
    terminal.run("mine.sh contest.zip --problem contest/a");
    terminal.run("list");
    assert_snapshot!(terminal.screen);
}

#[test]
fn invalid_packages() {
    let mut terminal = Terminal::exact(
        r#"@@ kattis/problem.yaml: name: A / limits: {memory: much}
        @@ kattis/data/secret/1.in: 1
        @@ kattis/data/secret/1.ans: 1
        @@ polygon/problem.xml: <problem> / <judging> / </problem>
        @@ cms/task.yaml: time_limit: 1 / output_only: true
        @@ cms/input/input0.txt: 1
        @@ hydro/config.yaml: subtasks: / - cases: [{input: 9.in}]
        @@ dmoj/init.yml: test_cases: [] / generator: gen.cpp
        @@ yosupo/info.toml: timelimit = "long"
        @@ yosupo/sol/correct.cpp: int main() {}"#,
    );
    terminal.run("list");
    assert_snapshot!(terminal.screen);
}
