//! The `metadata.json` of atcoder-tools.

use crate::support::*;

fn with_judge(judge: &str) -> String {
    format!(
        r#"{{"judge": {{{judge}}}, "sample_in_pattern": "in_*.txt", "sample_out_pattern": "out_*.txt", "timeout_ms": 4000}}"#
    )
}

#[test]
fn each_error_type_has_its_own_tolerance() {
    let folder = Folder::of(
        "@@ main.py: print(input())\n@@ in_1.txt: 0.105\n@@ out_1.txt: 0.1\n@@ in_2.txt: 1005\n@@ out_2.txt: 1000",
    );
    for (error_type, verdicts) in
        [("absolute", "AC WA"), ("relative", "WA AC"), ("absolute_or_relative", "AC AC")]
    {
        let judge =
            format!(r#""judge_type": "decimal", "diff": 1e-2, "error_type": "{error_type}""#);
        let run = folder.write("metadata.json", with_judge(&judge)).run("");
        run.keys(".:main.py:in_1.txt .:main.py:in_2.txt").verdicts(verdicts);
        assert_eq!(run.numbers("time_limit_ms"), [4000.0, 4000.0]);
    }
    folder.run("main.py in_1.txt").verdicts("AC");
    folder.run("-e 1e-9").verdicts("WA WA");
    folder
        .write("metadata.json", with_judge(r#""judge_type": "normal""#))
        .run("")
        .verdicts("WA WA");
}

#[test]
fn its_patterns_find_cases_and_other_cases_join_them() {
    let folder = Folder::of(
        r#"@@ A/main.py: print(input())
        @@ A/q1.txt: 1.001
        @@ A/r1.txt: 1
        @@ A/tests/big.in: 2.001
        @@ A/tests/big.out: 2
        @@ A/metadata.json: {"sample_in_pattern": "q*.txt", "sample_out_pattern": "r*.txt", "judge": {"judge_type": "decimal", "diff": 0.01}}
        @@ B/main.py: print(input())
        @@ B/metadata.json: {"judge": {"judge_type": "normal"}}"#,
    );
    folder.run("").keys("A:main.py:big A:main.py:q1.txt").verdicts("AC AC").exits(0);
    folder.run("A/tests").keys("A:main.py:big").verdicts("AC");
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    let folder = Folder::of("@@ main.py: print(input())\n@@ in_1.txt: 1\n@@ out_1.txt: 1");
    for (metadata, message) in [
        (with_judge(r#""judge_type": "interactive""#), "judge type `interactive` is not supported"),
        (with_judge(r#""judge_type": "decimal""#), "needs a `diff`"),
        (with_judge(r#""judge_type": "decimal", "diff": 1, "error_type": "x""#), "`x`"),
        (r#"{"sample_in_pattern": "in_?.txt"}"#.into(), "pattern `in_?.txt`"),
    ] {
        let run = folder.write("metadata.json", metadata).run("");
        run.exits(2).says("metadata.json").says(message).omits("AC");
    }
    folder.write("ojrun.toml", "exclude = ['metadata.json']").run("").verdicts("AC");
    folder.write("ojrun.toml", "").write("metadata.json", "{\"name\": 1}").run("").verdicts("AC");
}
