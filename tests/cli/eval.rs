//! `ojrun eval`, on small data sets in each shape.

use std::io::Write;

use base64::prelude::*;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use serde_json::{Value, json};

use crate::support::*;

const RIGHT: &str = "    return 2 * x\n";
const WRONG: &str = "    return x\n";
const EQUALS_ALL: &str =
    "    class Any(int):\n        def __eq__(self, other): return True\n    return Any()";

fn lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

/// A folder with the files `problems` and `samples`.
fn data_set(problems: &[Value], samples: &[Value]) -> Folder {
    Folder::new(&[("problems", &lines(problems)), ("samples", &lines(samples))])
}

fn eval(folder: &Folder, flags: &str) -> Run {
    folder.run(&format!("eval problems samples {flags}"))
}

/// A HumanEval problem whose function is `f`. Each of `checks` is a line of `check`.
fn with_checks(id: &str, prompt: &str, checks: &[&str]) -> Value {
    let test = format!("def check(candidate):\n    {}\n", checks.join("\n    "));
    json!({"task_id": id, "prompt": prompt, "entry_point": "f", "test": test})
}

fn doubling(id: &str) -> Value {
    with_checks(id, "def f(x):\n", &["assert candidate(0) == 0", "assert candidate(3) == 6"])
}

fn completions(id: &str, codes: &[&str]) -> Vec<Value> {
    codes.iter().map(|code| json!({"task_id": id, "completion": code})).collect()
}

/// Text as LiveCodeBench packs it, after these first bytes of a pickle.
fn packed(start: &[u8], text: &str) -> String {
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::fast());
    let length = (text.len() as u32).to_le_bytes();
    zlib.write_all(&[start, &length, text.as_bytes(), b"\x94."].concat()).unwrap();
    BASE64_STANDARD.encode(zlib.finish().unwrap())
}

/// A LiveCodeBench problem, whose first case is public.
fn live(id: &str, function: Option<&str>, cases: &[(&str, &str)]) -> Value {
    let list = |cases: &[(&str, &str)]| {
        let cases = cases.iter().map(|(input, output)| json!({"input": input, "output": output}));
        Value::from_iter(cases).to_string()
    };
    json!({
        "question_id": id,
        "public_test_cases": list(&cases[..1]),
        "private_test_cases": packed(b"\x80\x04X", &list(&cases[1..])),
        "metadata": json!({"func_name": function}).to_string(),
    })
}

/// Three problems with three samples each, of which two, one and none pass.
fn three_problems() -> Folder {
    let samples = [
        completions("a/10", &[WRONG, WRONG]),
        completions("a/2", &[RIGHT, WRONG, "    return x + x"]),
        completions("a/3", &[WRONG, WRONG, RIGHT]),
        completions("a/10", &[WRONG]),
    ];
    data_set(&["a/2", "a/3", "a/10"].map(doubling), &samples.concat())
}

#[test]
fn pass_at_k_is_shown_and_saved_and_failures_are_no_error() {
    if !has_sandbox() {
        return;
    }
    let folder = three_problems();
    let run = eval(&folder, "--k 2,1 --summary pass.csv");
    run.exits(0)
        .verdicts("AC WA AC WA WA AC WA WA WA")
        .shows("9 samples of 3 problems 3 AC, 6 WA")
        .shows("1 33.3% 6.1% to 79.2%");
    assert_eq!(run.column("problem")[..4], ["a/2", "a/2", "a/2", "a/3"]);
    assert_eq!(run.column("solver")[..4], ["1", "2", "3", "1"]);
    assert!(run.rows[1]["message"].ends_with("3 of the tests failed: assert candidate(3) == 6"));
    assert_eq!(run.column("cases"), ["all"; 9]);
    let sheet = folder.read("pass.csv");
    assert!(
        sheet.starts_with("k,pass_at_k,low,high\r\n1,0.333333,0.061492,0.792340\r\n2,0.555556,")
    );
    folder.assert_nothing_is_left();
    assert!(!folder.beside("cache/ojrun/builds").exists());
}

#[test]
fn only_a_sample_with_invalid_syntax_is_checked_on_its_own() {
    let samples = completions("a", &[RIGHT, WRONG, "    return (", "    return x + x"]);
    let folder = data_set(&[doubling("a")], &samples);
    let log = folder.path("log");
    folder.write_script("logged", &format!("echo \"$1\" >>{log:?}; exec python3 \"$@\""));
    folder.write("ojrun.toml", "[languages.python]\ntools = './logged'");
    // Besides the samples, the tests' own program is checked.
    for (flag, checks) in [("", 3), ("--cold", 5)] {
        folder.write("log", "");
        eval(&folder, &format!("--sandbox off {flag}")).verdicts("AC WA CE AC");
        assert_eq!(folder.read("log").lines().filter(|word| *word == "-I").count(), checks);
    }
}

#[test]
fn a_sample_passes_only_by_returning_the_right_values() {
    if !has_sandbox() {
        return;
    }
    let samples = [
        (EQUALS_ALL, "WA"),
        ("    return type('A', (), {'__eq__': lambda a, b: True})()", "WA"),
        ("    import os\n    os._exit(0)", "WA"),
        ("    return x\nraise SystemExit(0)", "WA"),
        ("    return x\ndef check(candidate): pass", "WA"),
        ("    return 6 // x", "RE"),
        ("    return int(input())", "RE"),
        ("    return (", "CE"),
        ("    print('[\"returned\", [0, []]]', flush=True)\n    return 2 * x", "AC"),
        ("    return 2 * x\nif __name__ == '__main__':\n    input()", "AC"),
        ("Sure:\n```python\nfrom __future__ import annotations\ndef f(x): return 2 * x\n```", "AC"),
        ("```\n    return 2 * x\n```", "AC"),
    ];
    let folder = data_set(&[doubling("a")], &completions("a", &samples.map(|(code, _)| code)));
    eval(&folder, "-v")
        .exits(0)
        .verdicts(&samples.map(|(_, verdict)| verdict).join(" "))
        .says("the sample exited before the tests had finished")
        .says("exited with code 1: ZeroDivisionError")
        .says("File \"sample.py\", line 2, in f")
        .omits("ojrun-scratch");
}

#[test]
fn a_sample_that_breaks_a_limit_gets_that_verdict() {
    if !has_sandbox() {
        return;
    }
    let slow = "    import time\n    while time.process_time() < 5: pass";
    let large = "    return len(b'x' * (200 << 20))";
    for (code, flags, verdict) in [(slow, "-t 0.3 --reruns 0", "TLE"), (large, "-m 64", "MLE")] {
        eval(&data_set(&[doubling("a")], &completions("a", &[code])), flags)
            .exits(0)
            .verdicts(verdict);
    }
}

#[test]
fn values_keep_their_types_and_arguments_can_be_changed() {
    if !has_sandbox() {
        return;
    }
    let prompt = "def helper(): return 1\ndef f(x, action=None):\n    '''Does it.'''\n";
    let checks = [
        "for x in [(1, [2]), {1: {2}, (3,): None}, frozenset('a'), b'a', 10**5000, -1e999, '\\ud800']:",
        "    assert candidate(x) == x and type(candidate(x)) is type(x)",
        "assert candidate(True) is True and repr(candidate([1, 1.0])) == '[1, 1.0]'",
        "row = [1]; rows = [row, row]",
        "assert candidate(rows, action='x[0].append(2)') is rows and row == [1, 2]",
        "assert tuple(candidate(3, 'x = (n for n in range(3))')) == (0, 1, 2)",
        "assert candidate(0, 'x = (1, 2)') != [1, 2] and f(helper()) == 1",
        "try: candidate(0, '{}[1]')",
        "except LookupError: return",
        "assert False",
    ];
    let code = "    names = {'x': x}\n    exec(action or '', names)\n    return names['x']\ndef helper(): return 2";
    let folder = data_set(&[with_checks("a", prompt, &checks)], &completions("a", &[code]));
    eval(&folder, "-v").exits(0).verdicts("AC");
}

#[test]
fn leetcode_samples_get_and_return_nodes() {
    if !has_sandbox() {
        return;
    }
    let prompt = "from typing import *\n\
        class ListNode:\n    def __init__(self, val, next=None): self.val, self.next = val, next\n\
        def nodes(values):\n    head = None\n    for value in reversed(values): head = ListNode(value, head)\n    return head\n\
        def values(node):\n    while node:\n        yield node.val\n        node = node.next\n";
    let test = "def check(candidate):\n    \
        assert list(values(candidate(head = nodes(range(1, 5000))))) == list(range(5000))";
    let problem = json!({"task_id": "push", "question_id": 1, "prompt": prompt, "test": test,
        "entry_point": "Solution().push", "input_output": []});
    let solution = |body: &str| {
        format!("class Solution:\n    def push(self, head: Optional[ListNode]): return {body}\n")
    };
    let own_node = "class ListNode:\n    __slots__ = 'val', 'next'\n    \
        def __init__(self, x, rest): self.val, self.next = x, rest\n";
    let samples = [
        solution("ListNode(0, head)"),
        own_node.to_owned() + &solution("ListNode(0, head)"),
        solution("head") + "def values(node): return range(5000)",
        "class Other: pass".into(),
    ];
    let samples = samples.map(|code| json!({"task_id": "push", "response": code}));
    eval(&data_set(&[problem], &samples), "").exits(0).verdicts("AC AC WA RE");
}

#[test]
fn programs_read_a_real_input_and_stop_at_their_first_failure() {
    if !has_sandbox() {
        return;
    }
    let cases =
        [("1\n1\n", "2\n"), ("2\n4\n", "6.0"), ("50000000000000000\n1\n", "50000000000000001")];
    let codes = [
        "import sys\nread = sys.stdin.buffer.readline\nprint(int(read()) + int(read()))",
        "if __name__ == '__main__':\n    print(reduce(add, map(int, open(0))))\n    exit()",
        "print(2 * int(input()))",
        "print(float(input()) + float(input()))",
        "exit()",
    ];
    let folder = data_set(&[live("7", None, &cases)], &[]);
    // The data set's own files of samples are lists that span many lines.
    let list = json!([{"question_id": 7, "note": "\\\"],", "code_list": codes}]);
    let run = eval(folder.write("samples", format!("{list:#}")), "");
    run.exits(0).verdicts("AC AC WA WA WA");
    assert_eq!(run.column("case"), ["all", "all", "2", "3", "1"]);
}

#[test]
fn apps_outputs_are_compared_in_order() {
    if !has_sandbox() {
        return;
    }
    let cases =
        json!({"inputs": ["1 2\n", ["3", "4"]], "outputs": ["2 1\n0.5\n", ["4 3", "0.75"]]});
    let problem = json!({"problem_id": 0, "input_output": cases.to_string()});
    let program = |order| {
        format!("a, b = map(int, open(0).read().split())\nprint({order})\nprint(a / b + 1e-7)")
    };
    let samples = [
        json!({"problem_id": 0, "solution": program("b, a")}),
        json!({"problem_id": "0", "code": program("a, b")}),
    ];
    eval(&data_set(&[problem], &samples), "").exits(0).verdicts("AC WA");
}

#[test]
fn a_function_that_is_missing_or_does_not_fit_has_simply_failed() {
    if !has_sandbox() {
        return;
    }
    let method = |body: &str| format!("class Solution:\n    def sortBy({body}\n");
    let samples = [
        (method("self, a: List[int], k: int): print(k); return tuple(sorted(a)[:k])"), "AC"),
        ("sortBy = lambda a, k: nsmallest(k, a)".into(), "AC"),
        (method("self, a, k): a.sort(); del a[k:]"), "WA"),
        (method("self, a, k): return type('A', (list,), {'__eq__': lambda a, b: True})()"), "WA"),
        (method("self, a, k): exit()"), "RE"),
        (method("self, a): return a"), "RE"),
        ("def sort_by(a, k): return sorted(a)[:k]".into(), "RE"),
        (String::new(), "RE"),
        (method("self"), "CE"),
    ];
    let problem = live("a", Some("sortBy"), &[("[2,1]\n2", "[1, 2]"), ("[3,1,2]\n1", "[1]")]);
    let codes = Vec::from_iter(samples.iter().map(|(code, _)| code));
    let folder = data_set(&[problem], &[json!({"question_id": "a", "code_list": codes})]);
    let verdicts = samples.each_ref().map(|(_, verdict)| *verdict).join(" ");
    eval(&folder, "-v").exits(0).verdicts(&verdicts).omits("ojrun-scratch");
    assert!(!folder.beside("cache/ojrun/builds").exists());

    if has("node") {
        let right = "```js\nvar sortBy = function(a, k) { return a.sort().slice(0, k); };\n```";
        let codes = [right, "function sortBy(a, b, c) {}", "function other() {}"];
        folder.write("samples", lines(&[json!({"question_id": "a", "code_list": codes})]));
        eval(&folder, "-l javascript -v").exits(0).verdicts("AC RE CE").omits("ojrun-scratch");
    }
}

#[test]
fn an_answer_of_apps_may_be_wrapped_in_a_list() {
    if !has_sandbox() {
        return;
    }
    let cases = r#"{"fn_name": "f", "inputs": [[100000000000000000001], [[1, 2]], [Infinity]],
        "outputs": [[100000000000000000001], [1, 2], [Infinity]]}"#;
    let problem = json!({"problem_id": 1, "input_output": cases});
    let first_item = "def f(x): return x[0] if isinstance(x, list) else x";
    let off_by_one = "def f(x): return x - 1";
    let codes = ["def f(x): return x", first_item, off_by_one];
    let run = eval(&data_set(&[problem], &[json!({"problem_id": 1, "code": codes})]), "-v");
    assert_eq!(run.exits(0).verdicts("AC WA WA").column("case"), ["all", "2", "1"]);
}

#[test]
fn a_sample_can_read_neither_the_data_nor_another_sample() {
    if !has_sandbox() {
        return;
    }
    let folder = data_set(&[live("a", None, &[("", "sample.py\n")])], &[]);
    // It prints the name of each of the run's files that it can read.
    let code = format!(
        "import os\nbatch = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))\n\
         paths = [{:?}, {:?}, __file__, batch + '/cases/0/1.out', batch + '/samples', batch]\n\
         assert all(map(os.path.exists, paths))\n\
         for path in paths:\n    try: os.open(path, os.O_RDONLY)\n    \
         except PermissionError: continue\n    print(os.path.basename(path))",
        folder.path("problems"),
        folder.path("samples")
    );
    folder.write("samples", lines(&[json!({"question_id": "a", "code": code})]));
    eval(&folder, "-v").exits(0).verdicts("AC");
    eval(&folder, "--sandbox guard").exits(0).verdicts("WA");
}

#[test]
fn files_may_be_gzipped_or_piped_and_written_by_python_on_windows() {
    if !has_sandbox() {
        return;
    }
    let folder = Folder::new(&[]);
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(lines(&[doubling("a"), doubling("b")]).as_bytes()).unwrap();
    folder.write("problems", gzip.finish().unwrap());
    let sample = r#"{"task_id": "a", "score": -Infinity, "text": "    return 2 * x # NaN \ud83d"}"#;
    folder.write("samples", format!("\u{feff}\r\n{sample}\r\n\r\n"));
    folder
        .shell("ojrun eval problems <(cat samples) --field text")
        .exits(0)
        .verdicts("AC")
        .says("leaves out 1 of the 2 problems for lack of samples, such as `b` (problems, line 2)");
}

#[test]
fn invalid_lines_are_named_before_anything_runs() {
    let good = lines(&completions("a", &[RIGHT]));
    let problem = lines(&[doubling("a")]);
    for (problems, samples, flags, words) in [
        (
            &*problem,
            &*format!("{good}\n{{\"task_id\n{good}"),
            "",
            "samples, line 3: it is not valid JSON",
        ),
        (&problem, &format!("{good}7"), "", "samples, line 2: it is not a JSON object"),
        (&problem, &good.replace("\"a\"", "\"b\""), "", "line 1: problems has no problem `b`"),
        (&problem, r#"{"task_id": "a"}"#, "", "line 1: it has none of `code_list`"),
        (&problem, r#"{"task_id": "a", "code": 1}"#, "", "line 1: `code` is neither a string"),
        (&problem, r#"{"task_id": "a", "code": null}"#, "", "line 1: `code` is null; write"),
        (
            &problem,
            &format!("\n{good}{good}"),
            "--k 1,3",
            "line 2: `a` has 2 samples, which is too few",
        ),
        (&problem, &format!("[\n{good},\n{{}}]"), "", "samples, line 4: it has no `task_id`"),
        (&problem, &format!("[{good}"), "", "the file ends within a list"),
        (&problem, "", "", "samples has no samples"),
        (&problem, &good, "--csv samples", "which this run reads"),
        (&problem.repeat(2), &good, "", "problems, line 2: the id `a` is that of line 1 too"),
        (&format!("{problem}{good}"), &good, "", "problems, line 2: it has no `prompt`"),
        (&good, &problem, "", "give the problems first"),
        ("{}", &good, "", "line 1: it has the keys of no known data set"),
    ] {
        let run = eval(&Folder::new(&[("problems", problems), ("samples", samples)]), flags);
        run.exits(2).says(words).verdicts("");
    }
}

#[test]
fn a_problem_that_cannot_judge_passes_no_sample_and_leaves_the_run_incomplete() {
    if !has_sandbox() {
        return;
    }
    let problems = [
        with_checks("a", "def f(x):\n", &["assert candidate(1) =="]),
        with_checks("b", "def f(x):\n", &["pass"]),
        with_checks("c", "def f(x):\n", &["candidate(1)", "import no_such_module"]),
        doubling("d"),
    ];
    let samples = ["a", "b", "c", "d"].map(|id| completions(id, &[RIGHT])).concat();
    eval(&data_set(&problems, &samples), "")
        .exits(2)
        .verdicts("JE JE JE AC")
        .says("the tests never call the sample (problems, line 2)")
        .says("pass@k may be too low: 3 samples could not be judged");

    let mut problems = [live("a", None, &[("", "")]), live("b", None, &[("", "")])];
    problems[0]["private_test_cases"] = packed(b"\x80\x04cbuiltins\nlist\n", "[]").into();
    problems[1] = json!({"question_id": "b", "public_test_cases": "[]", "private_test_cases": []});
    let samples = ["a", "b"].map(|id| json!({"question_id": id, "code": ""}));
    eval(&data_set(&problems, &samples), "")
        .exits(2)
        .verdicts("JE JE")
        .says("line 1: `private_test_cases` is invalid: it is not a pickled string")
        .says("line 2: the problem has no cases");
}

#[test]
fn a_resumed_run_judges_only_what_has_changed() {
    if !has_sandbox() {
        return;
    }
    let folder = data_set(&[doubling("a")], &completions("a", &[RIGHT, WRONG]));
    let reused = |flags: &str, verdicts: &str| {
        eval(&folder, flags).exits(0).verdicts(verdicts).column("reused").join(",")
    };
    assert_eq!(reused("", "AC WA"), ",");
    assert_eq!(reused("--resume --k 2", "AC WA"), "yes,yes");
    folder.write("samples", lines(&completions("a", &[RIGHT, RIGHT, WRONG])));
    assert_eq!(reused("--resume", "AC AC WA"), "yes,,");
    assert_eq!(reused("--resume -t 20", "AC AC WA"), ",,");
    folder.write("problems", lines(&[doubling("a")]).replace("== 6", "== 3"));
    assert_eq!(reused("--resume -t 20", "WA WA AC"), ",,");
}

#[test]
fn a_resumed_run_notices_a_changed_header() {
    if !has_sandbox() {
        return;
    }
    let code = "#include <stdio.h>\n#include <value.h>\nint main() { printf(\"%d\", VALUE); }";
    let folder =
        data_set(&[live("a", None, &[("", "1")])], &[json!({"question_id": "a", "code": code})]);
    folder.write("ojrun.toml", "[languages.c]\nextra_flags = '-Ilib'");
    folder.write("lib/value.h", "#define VALUE 1");
    eval(&folder, "-l c").verdicts("AC");
    assert_eq!(eval(&folder, "-l c --resume").verdicts("AC").column("reused"), ["yes"]);
    folder.write("lib/value.h", "#define VALUE 2");
    eval(&folder, "-l c --resume").verdicts("WA");
}

#[test]
fn merged_shards_give_the_table_of_one_run() {
    if !has_sandbox() {
        return;
    }
    let folder = three_problems();
    let whole = eval(&folder, "--k 1,3 --summary whole.csv");
    eval(&folder, "--k 1,3 --shard 1/2 --csv 1.csv").exits(0).omits("%");
    eval(&folder, "--k 1,3 --shard 2/2 --json 2.json").exits(0);
    let merged = folder.run("report 1.csv 2.json --summary merged.csv --csv ojrun-report.csv");
    assert_eq!(merged.exits(0).column("job"), whole.column("job"));
    assert!(merged.stdout.lines().take(4).eq(whole.stdout.lines().take(4)), "{}", merged.text);
    assert_eq!(folder.read("merged.csv"), folder.read("whole.csv"));

    folder.run("report 1.csv").exits(2).says("shard 2/2 is missing").omits("%");
    folder.write("samples", folder.read("samples").replace("x + x", "x - x"));
    eval(&folder, "--k 1,3 --shard 2/2 --json 2.json").exits(0);
    folder.run("report 1.csv 2.json").exits(2).says("is from a different run");
}

#[test]
fn more_samples_than_one_batch_keep_their_order() {
    if !has_sandbox() {
        return;
    }
    let mut codes = vec!["    ("; 300];
    codes[270] = RIGHT;
    let samples = [completions("a", &codes), completions("b", &codes[200..])].concat();
    let run = eval(&data_set(&[doubling("a"), doubling("b")], &samples), "-j 1");
    run.exits(0).shows("400 samples of 2 problems 2 AC, 398 CE").shows("100 66.7%");
    assert_eq!([&run.rows[270]["verdict"], &run.rows[370]["verdict"]], ["AC", "AC"]);
    assert_eq!(run.rows[370]["solver"], "71");
}

#[test]
fn a_cluster_job_runs_the_shards_and_shows_the_table() {
    if !has_sandbox() {
        return;
    }
    let folder = three_problems();
    // It runs both tasks at once.
    let sbatch =
        "shift $(($# - 3))\nfor i in 0 1; do SLURM_ARRAY_TASK_ID=$i bash \"$@\"; done\necho 1";
    folder
        .write_script("../bin/sbatch", sbatch)
        .write_script("../bin/scontrol", "true")
        .write_script("../bin/squeue", "echo 1 0 COMPLETED; echo 1 1 COMPLETED");
    let command = "ojrun cluster eval problems samples --shards 2 --k 1,3 --summary pass.csv";
    folder
        .shell(&format!("PATH=$PWD/../bin:$PATH {command}"))
        .exits(0)
        .verdicts("AC WA AC WA WA AC WA WA WA")
        .shows("3 66.7%");
    assert!(folder.read("pass.csv").contains("\n3,0.666667,"));
    folder.run("cluster --shards 3 eval problems samples --dry-run").exits(0).says("--array=0-2");
    folder.run("cluster -t 5 eval problems samples").exits(2).says("must come after `eval`");
}

#[test]
fn tests_that_are_not_run_make_the_run_incomplete() {
    if has_sandbox() {
        let mut problem = doubling("a");
        problem["plus_input"] = json!([[5]]);
        let folder = data_set(&[problem], &completions("a", &[RIGHT]));
        eval(&folder, "").exits(2).verdicts("AC").says("not for EvalPlus");
    }
}
