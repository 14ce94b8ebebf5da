//! Python programs that are forked from a started interpreter.

use std::collections::HashSet;

use crate::support::*;

const FUNCTION: &str = "class Solution:\n    def same(self, x: int) -> int:\n        return x\n";

fn can_start_warm() -> bool {
    has("python3") && can(cfg!(target_os = "linux"), "Linux")
}

fn with_cases(count: usize) -> Folder {
    let folder = Folder::new(&[]);
    for number in 1..=count {
        folder.write(&format!("{number}.in"), "7\n").write(&format!("{number}.out"), "7\n");
    }
    folder
}

/// What the only solver has printed on each case.
fn outputs(folder: &Folder, arguments: &str) -> Vec<String> {
    let run = folder.run(&format!("{arguments} -j 1 --allow-unchecked --keep-outputs ../kept"));
    run.exits(0);
    assert!(run.column("start").iter().all(|start| *start == "warm"), "{}", run.text);
    let files = walkdir::WalkDir::new(folder.beside("kept")).sort_by_file_name();
    let paths = files.into_iter().map(|entry| entry.unwrap().into_path());
    let printed = paths.filter(|path| path.extension().is_some_and(|end| end == "out"));
    printed.map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn varied_programs_do_the_same_warm_and_cold() {
    if !can_start_warm() {
        return;
    }
    let folder = Folder::of(include_str!("warm_programs.txt"));
    let programs = folder.entries("").join(" ");
    // Without answers and exit codes nothing fails, so that nothing is run again cold.
    folder.write("cases/1.in", "1 2\r\n3\n").write("cases/2.in", "é\n");
    for level in sandbox_levels().into_iter().filter(|level| *level != "off") {
        let run = |start: &str| {
            folder.run(&format!(
                "{programs} cases --ignore-exit-code --sandbox {level} --{start} \
                 --keep-outputs ../{level}-{start}"
            ))
        };
        let (warm, cold) = (run("warm"), run("cold"));
        assert_eq!(warm.column("start"), vec!["warm"; 2 * programs.split(' ').count()]);
        assert_eq!(cold.column("start").concat(), "");
        assert_eq!(warm.column("exit"), cold.column("exit"));
        folder.shell(&format!("diff -r ../{level}-cold ../{level}-warm")).exits(0);
    }
    folder.assert_nothing_is_left();
}

#[test]
fn an_import_brings_the_same_modules_warm_and_cold() {
    if !can_start_warm() {
        return;
    }
    // Without `site`, no installed package has imported any of them already.
    let folder = Folder::of("@@ 1.in: 7\n@@ ojrun.toml: languages.python.flags = '-S'");
    let names = "array collections ctypes datetime decimal dis fractions heapq importlib json os \
                 random re statistics string typing";
    for name in names.split(' ') {
        let text = format!(
            "import {name}, sys\n\
             print(sorted(set(sys.modules) - {{'linecache'}}))\n\
             print(hasattr(sys.modules.get('collections'), 'abc'))"
        );
        folder.write(&format!("solvers/uses_{name}.py"), text);
    }
    let run = |start| folder.run(&format!("--{start} --keep-outputs ../{start}"));
    assert_eq!(run("warm").column("start"), ["warm"; 16]);
    run("cold");
    folder.shell("diff -r ../cold ../warm").exits(0);
}

#[test]
fn a_function_that_uses_sets_gets_a_new_hash_seed_for_each_case() {
    if can_start_warm() {
        let folder = with_cases(1);
        for body in [
            "len(set('ab')) + 5",
            "len({c for c in 'ab'}) + 5",
            "hash(7)",
            "len({1: 2}.keys() & [1]) + 6",
            "(lambda view: len(view & [1]) + 6)({1: 2}.keys())",
        ] {
            folder.write("a.py", FUNCTION.replace("return x", &format!("return {body}")));
            assert_eq!(folder.run("").verdicts("AC").column("start"), [""]);
        }
        assert_eq!(folder.run("--warm").column("start"), ["warm"]);
    }
}

#[test]
fn stress_starts_some_runs_of_the_solver_cold() {
    if can_start_warm() {
        let folder = Folder::of(
            "@@ gen.py: import sys / print(sys.argv[1])
             @@ brute.py: print(input())
             @@ a.py: import sys / print(input() if sys._getframe().f_back else 'cold')",
        );
        folder.run("stress --tries 3 --no-shrink").exits(1);

        let fails_cold_later = "import sys\nn = int(input())\n\
                                print(n if sys._getframe().f_back or n < 10 else set())";
        folder.write("a.py", fails_cold_later);
        folder.run("stress --seed 1 --tries 14 --jobs 1 --no-shrink").exits(1);
    }
}

#[test]
fn local_modules_shadow_standard_ones() {
    if !can_start_warm() {
        return;
    }
    let folder = Folder::of(
        "@@ 1.in: 7
         @@ direct/main.py: import statistics / print(statistics.mark)
         @@ direct/statistics.py: mark = 'own'
         @@ nested/main.py: import fractions / print(fractions.Decimal)
         @@ nested/decimal.py: Decimal = 'own'
         @@ late/main.py: import json, sys / sys.path.insert(0, sys.path[0] + '/lib') / import string / print(string.mark)
         @@ late/lib/string.py: mark = 'own'",
    );
    for name in ["direct", "nested", "late"] {
        assert_eq!(outputs(&folder, &format!("{name}/main.py 1.in --warm")).concat(), "own\n");
        std::fs::remove_dir_all(folder.beside("kept")).unwrap();
    }
}

#[test]
fn each_run_has_its_own_random_numbers() {
    if can_start_warm() {
        let folder = Folder::with_layout("1.in 2.in 3.in");
        folder.write("a.py", "import random\nprint(random.getrandbits(128))");
        assert_eq!(HashSet::<String>::from_iter(outputs(&folder, "--warm")).len(), 3);
    }
}

#[test]
fn only_functions_start_warm_by_default() {
    if !can_start_warm() {
        return;
    }
    let folder = with_cases(1);
    folder.write("a.py", "print(input())").write("b.py", FUNCTION).write("c.c", ECHO_C);
    let starts = |flag| folder.run(flag).verdicts("AC AC AC").column("start").join(",");
    assert_eq!(starts(""), ",warm,");
    assert_eq!(starts("--warm --resume"), "warm,warm,");
    assert_eq!(starts("--cold --resume"), ",,");
}

#[test]
fn a_failure_or_a_result_near_a_limit_is_confirmed_cold() {
    if !can_start_warm() {
        return;
    }
    let folder = with_cases(1);
    folder.add(
        "@@ solvers/a.py: print(8)
         @@ solvers/b.py: import os / os.abort()
         @@ solvers/c.py: import time / end = time.time() + 5 / while time.time() < end: pass
         @@ solvers/d.py: data = b'x' * (200 << 20)
         @@ solvers/e.py: data = b'x' * (65 << 20) / print(7)
         @@ solvers/f.py: import time / time.sleep(0.8) / print(7)
         @@ solvers/g.py: import sys / print(8 if sys._getframe().f_back else 7)",
    );
    let run = folder.run("--warm -t 1 -m 100 --reruns 0");
    run.verdicts("WA RE TLE MLE AC AC AC");
    assert_eq!(run.column("start").concat(), "");
    assert_eq!(run.of("g.py", "message"), "run again cold after WA in a warm run");
    folder.assert_nothing_is_left();
}

#[test]
fn a_solver_that_fails_at_random_gets_no_second_try() {
    if can_start_warm() {
        let folder = with_cases(1);
        let mark = folder.beside("has-run");
        let text = format!(
            "import os\nprint(input() if os.path.exists({mark:?}) else 8)\nopen({mark:?}, 'w')"
        );
        folder.write("a.py", text).run("--warm --sandbox off").verdicts("WA").says("other runs");
    }
}

#[test]
fn a_fork_is_confined_and_cannot_reach_its_server() {
    if !can_start_warm() || !has_sandbox() {
        return;
    }
    let folder = Folder::with_layout("1.in 2.in");
    folder.add(
        "@@ a.py
         import os, resource
         children = open(f'/proc/{os.getppid()}/task/{os.getppid()}/children').read().split()
         server, = {int(pid) for pid in children} - {os.getpid()}
         for attempt in [
             lambda: os.kill(server, 0),
             lambda: resource.prlimit(server, resource.RLIMIT_CORE, (0, 0)),
             lambda: open(f'/proc/{server}/mem', 'rb'),
             lambda: open('../other', 'w'),
             lambda: open(os.path.dirname(__file__) + '/../home/secret'),
         ]:
             try:
                 attempt()
                 print('allowed')
             except PermissionError:
                 print('refused')",
    );
    folder.write("../home/secret", "7");
    assert_eq!(outputs(&folder, "--warm --sandbox strict"), vec!["refused\n".repeat(5); 2]);
}

#[test]
fn what_a_run_leaves_behind_is_killed() {
    if can_start_warm() {
        let folder = with_cases(3);
        folder.write(
            "a.py",
            "import os, time\nif os.fork(): print(7)\nelse: os.setsid(); time.sleep(20)",
        );
        assert_eq!(folder.run("--warm -j 1").verdicts("AC AC AC").column("start"), ["warm"; 3]);
        folder.assert_nothing_is_left();
    }
}

#[test]
fn an_interpreter_that_cannot_be_forked_faithfully_starts_cold() {
    if !can_start_warm() {
        return;
    }
    let folder = with_cases(2);
    folder.write("a.py", "").write("../lib/sitecustomize.py", "print(7)");
    let run = folder.shell("PYTHONPATH=$PWD/../lib ojrun a.py . --warm --csv ojrun-report.csv");
    run.exits(0);
    let rows = rows(folder.read("ojrun-report.csv").as_bytes());
    assert!(rows.iter().all(|row| row["verdict"] == "AC" && row["start"].is_empty()));
    assert!(rows.iter().all(|row| row["message"].is_empty()));
}

#[test]
fn a_warm_result_depends_on_what_its_server_read() {
    if !can_start_warm() || !has_sandbox() {
        return;
    }
    let folder = with_cases(2);
    folder.write("a.py", "print(answer)");
    let run = |answer: u32| {
        let text = format!("import builtins\nbuiltins.answer = {answer}\n");
        if !folder.beside("lib").exists() || folder.read("../lib/sitecustomize.py") != text {
            folder.write("../lib/sitecustomize.py", text);
        }
        folder.shell("PYTHONPATH=$PWD/../lib PYTHONDONTWRITEBYTECODE=1 ojrun --warm --resume -j 1")
    };
    run(7).exits(0);
    run(7).exits(0).says("2 reused");
    run(88).exits(1).says("0 reused");
}

#[test]
fn timings_never_mix_warm_and_cold_runs() {
    if !can_start_warm() {
        return;
    }
    let folder = with_cases(1);
    // It fails cold, so the timing shows how it was started.
    let only_warm = "import sys\nprint(7 if sys._getframe().f_back else 8)";
    folder.write("a.py", only_warm).write("b.py", only_warm);
    folder.run("compare --warm --budget 0.2").exits(0).omits("while it was being timed");
    folder.write("c.c", ECHO_C);
    folder.run("compare --warm --budget 0.2").exits(1).says("while it was being timed");
}

#[test]
fn a_baseline_is_timed_only_against_runs_that_start_alike() {
    if !can_start_warm() {
        return;
    }
    let folder = with_cases(1);
    folder.write("a.py", FUNCTION).run("--cold --csv cold.csv").exits(0);
    let gate = "--baseline cold.csv --max-slowdown 100000";
    assert_eq!(folder.run(gate).exits(0).column("start"), [""]);
    folder.run(&format!("{gate} --warm")).exits(2).says("give `--cold`");
}

#[test]
fn stress_notices_a_generator_that_depends_on_the_order_of_a_set() {
    if can_start_warm() {
        let folder = Folder::of(
            "@@ gen.py: import sys / print(sys.argv[1], *{str(n) for n in range(50)})
             @@ brute.py: print(input())
             @@ a.py: print(input())",
        );
        folder.run("stress --tries 20").exits(0).says("different inputs for one seed");
    }
}

#[test]
fn a_generator_without_a_source_of_randomness_starts_cold() {
    if can_start_warm() {
        let folder = Folder::of(
            "@@ problem.toml: generate = [{ name = 'g', seeds = '1..6' }]
             @@ gen.py: import sys / print('warm' if sys._getframe().f_back else 1)
             @@ sol.py: print(int(input()))",
        );
        folder.run("--jobs 1").exits(0).verdicts("AC AC AC AC AC AC");
    }
}
