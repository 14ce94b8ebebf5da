//! Cases saved by CPH, Competitive Companion and cargo-compete.

use crate::support::*;

fn problem_json(tests: &str) -> String {
    format!(
        r#"{{"name":"A","url":"u","timeLimit":1500,"memoryLimit":64,"srcPath":"c:\\gone\\x","tests":[{tests}]}}"#
    )
}

const ONE: &str = r#"{"id":1,"input":"1 2\r\n","output":"1 2\n"}"#;

#[test]
fn cph_files_go_with_their_sources_by_name() {
    let folder =
        Folder::of("@@ a_b.py: print(input())\n@@ c.py: print(1); print(2)\n@@ new.py: pass");
    folder.write(
        ".cph/.a_b.py_0f.prob",
        problem_json(&format!(r#"{ONE},{{"input":"3","output":""}}"#)),
    );
    folder
        .write(".cph/c.py_1e.prob", problem_json(ONE))
        .write(".cph/.new.py_2d.prob", problem_json(""))
        .write(".cph/.gone.py_3c.prob", problem_json(ONE));
    let moved = Folder::of("@@ d/d.py: print(input())");
    moved.write(".cph/.d.py_4b.prob", problem_json(ONE)).run("").verdicts("AC").exits(0);
    let run = folder.run("");
    run.keys("a_b:a_b.py:1 a_b:a_b.py:2 c:c.py:1").verdicts("AC UNCHECKED WA");
    assert_eq!(run.numbers("time_limit_ms"), [1500.0; 3]);
    folder.run("c.py").keys("c:c.py:1").exits(1);
    let repeat =
        run.text.lines().filter_map(|line| line.trim().strip_prefix("repeat")).next_back().unwrap();
    folder.shell(repeat).keys("c:c.py:1");
    folder
        .write(".cph/c.py_1e.prob", "{\n\"tests\": 5}")
        .run("--case 1")
        .keys("a_b:a_b.py:1")
        .exits(2)
        .says("c.py_1e.prob, line 2");
}

#[test]
fn a_companion_file_goes_with_its_namesake_or_with_its_folder() {
    let folder = Folder::of(
        "@@ x/a.py: print(input())\n@@ x/b.py: print(input())\n@@ y/main.py: print(open('in.txt').read())\n@@ y/package.json: {\"tests\": 1}",
    );
    let with_file = problem_json(ONE)
        .replace("\"url\"", r#""input":{"type":"file","fileName":"in.txt"},"url""#);
    folder
        .write("x/A.json", problem_json(ONE))
        .write("x/b.json", problem_json(ONE))
        .write("y/problem.json", with_file);
    folder.run("").keys("x/A:a.py:1 x/b:b.py:1 y:main.py:1").exits(0);
    folder.run("x/b.py x/A.json").keys("x/A:b.py:1").exits(0);
    folder.write(
        "y/problem.json",
        problem_json(ONE).replace("\"url\"", "\"interactive\":true,\"url\""),
    );
    folder.run("y").exits(2).says("interactive");
}

#[test]
fn cargo_competes_suites_go_with_their_binaries() {
    let folder = Folder::of(
        r#"@@ Cargo.toml
            package = { name = "round", edition = "2021", metadata.cargo-compete.bin.round-first = { alias = "a", problem = "https://example.org/tasks/a" } }
            bin = [{ name = "round-first", path = "src/bin/first.rs" }]
        @@ src/bin/first.rs: fn main() { println!("1.004"); }
        @@ testcases/a/in/t.txt: 0
        @@ testcases/a/out/t.txt: 2
        @@ testcases/b.yml: type: Interactive
        @@ testcases/a.yml
            ---
            type: Batch
            timelimit: 2s 500ms
            match:
              Float: {relative_error: ~, absolute_error: 1e-2}
            cases:
              - {name: sample1, in: "", out: "1\n"}
              - {name: sample2, in: "", out: "1\n", match: Exact, timelimit: 1s}
            extend:
              - {type: Text, path: ./a, in: /in/*.txt, out: /out/*.txt}
              - {type: Text, path: ./absent, in: /in/*.txt, out: /out/*.txt}
              - {type: SystemTestCases}"#,
    );
    let system_tests =
        folder.beside("downloads/cargo-compete/system-test-cases/example.org/tasks/a");
    for kind in ["in", "out"] {
        std::fs::create_dir_all(system_tests.join(kind)).unwrap();
        std::fs::write(system_tests.join(kind).join("t.txt"), "1\n").unwrap();
    }
    for path in ["", "src/bin/first.rs"] {
        let run =
            folder.finish(folder.command(path).env("XDG_CACHE_HOME", folder.beside("downloads")));
        run.verdicts("AC WA AC WA").says("there is no folder testcases/absent").exits(2);
        assert_eq!(run.of("first.rs", "case"), "extend3/in/t.txt in/t.txt sample1 sample2");
        assert_eq!(run.numbers("time_limit_ms"), [2500.0, 2500.0, 2500.0, 1000.0]);
    }

    // In a fresh clone, the suite's own folder is absent.
    std::fs::remove_dir_all(folder.path("testcases/a")).unwrap();
    folder.write(
        "testcases/a.yml",
        "type: Batch\ncases: [{in: '', out: \"1.004\\n\"}]\n\
         extend: [{type: Text, path: ./a, in: /in/*.txt, out: /out/*.txt}]",
    );
    folder.run("").verdicts("AC").exits(0);
}

#[test]
fn cph_trims_the_text_and_may_have_a_checker() {
    let folder = Folder::of("@@ a.py: print('\\n 1 2 ')\n@@ b.py: print('1  2')");
    folder
        .write(".cph/.a.py_0.prob", problem_json(ONE))
        .write(".cph/.b.py_0.prob", problem_json(ONE));
    folder.run("").verdicts("AC WA");
    let with_checker =
        problem_json(ONE).replace("\"url\"", r#""customCheckerPath":"c:\\old\\own.py","url""#);
    folder.write(".cph/.b.py_0.prob", with_checker).run("").exits(2).says("move it there");
    folder.write(
        "own.py",
        "import sys\nassert open(sys.argv[1]).read().split() == open(sys.argv[2]).read().split()",
    );
    folder.run("b.py").verdicts("AC");
    folder.write("b.py", "print(3)").run("b.py").verdicts("WA");
}

#[test]
fn an_older_cph_file_with_other_cases_makes_the_run_incomplete() {
    if has("python3") {
        let file = |input| {
            format!(r#"{{"name": "A", "tests": [{{"input": "{input}", "output": "{input}"}}]}}"#)
        };
        let folder = Folder::of("@@ a.py: print(input())");
        folder.write(".cph/.a.py_0a.prob", file(1)).write(".cph/.a.py_1b.prob", file(1));
        folder.run("").exits(0).verdicts("AC");
        folder.write(".cph/.a.py_1b.prob", file(2));
        folder.run("").exits(2).verdicts("AC").says("has cases that the newer");
    }
}
