//! `--metric instructions` and `--profile`.

use crate::against::GIT;
use crate::comparing::with_cases;
use crate::support::*;

/// A solver that takes `1000 * n` steps in `rest`, and `per_mille * n` in `work::step`.
fn solver(per_mille: u32) -> String {
    format!(
        "#include <cstdio>
        namespace work {{ [[gnu::noinline]] void step(long n) {{ for (volatile long i = 0; i < n;) i = i + 1; }} }}
        [[gnu::noinline]] void rest(long n) {{ for (volatile long i = 1; i <= n;) i = i + 1; }}
        int main() {{ long n; scanf(\"%ld\", &n); rest(1000 * n); work::step({per_mille} * n); puts(\"ok\"); }}"
    )
}

#[test]
fn half_a_percent_is_found_with_its_function_and_limits_apply_only_to_normal_runs() {
    if !has("valgrind") {
        return;
    }
    let folder = with_cases(&["1000"]);
    folder
        .write("a.cpp", solver(1000))
        .write("b.cpp", solver(1010))
        .write("twin.cpp", solver(1000));
    let level = sandbox_levels().pop().unwrap();
    let run = folder.run(&format!(
        "compare --metric instructions --profile -m 16 --summary - --sandbox {level}"
    ));
    run.exits(0)
        .verdicts("AC AC AC")
        .says("Instructions are not time")
        .says("% in `work::step(long)`")
        .omits("`rest");
    let summary = rows(run.stdout.as_bytes());
    assert_eq!([&summary[0]["conclusion"], &summary[1]["conclusion"]], ["slower", "same"]);
    assert!((summary[0]["ratio"].parse::<f64>().unwrap() - 1.005).abs() < 0.001, "{}", run.stdout);
    assert!(run.numbers("instructions").iter().all(|count| (4e6..4e7).contains(count)));
}

#[test]
fn the_gate_counts_against_a_revision_and_against_a_baseline() {
    if !has("valgrind") || !has("git") {
        return;
    }
    let folder = with_cases(&["1000"]);
    folder
        .write("a.cpp", solver(1000))
        .shell(&format!("git init -q && git add . && {GIT} commit -qm a"))
        .exits(0);
    folder.run("--csv ../times.csv").exits(0);
    folder.run("--metric instructions --csv ../counts.csv").exits(0);
    folder.write("a.cpp", solver(1020));
    for gate in ["--against HEAD", "--baseline ../counts.csv"] {
        let run =
            |allowed| folder.run(&format!("{gate} --metric instructions --max-slowdown {allowed}"));
        assert_eq!(run("0.5").exits(1).says("instructions").numbers("instructions").len(), 1);
        run("2").exits(0);
    }
    let run = folder.run("--baseline ../times.csv --metric instructions --max-slowdown 1");
    run.exits(2).says("the baseline has no instruction counts");
    folder.run("--profile").exits(2).says("--profile explains a difference");
}

#[test]
fn rust_is_profiled_by_its_own_names_and_python_is_not() {
    if !has("valgrind") {
        return;
    }
    let source = |steps| {
        format!(
            "#[inline(never)] fn spin(n: u64) {{ for i in 0..n {{ std::hint::black_box(i); }} }}
             fn main() {{ spin(std::hint::black_box({steps})); println!(\"ok\"); }}"
        )
    };
    let folder = with_cases(&["1"]);
    folder
        .write("a.rs", source(1000))
        .write("b.rs", source(9_000_000))
        .write("c.py", "sum(range(5_000_000)); print('ok')");
    let run = folder.run("compare --profile --budget 600 --margin 50");
    run.exits(0)
        .says("simulated cycles of b.rs over a.rs are 100% in `main::spin`")
        .says("c.py is not profiled");
}

#[test]
fn a_failure_under_the_counter_is_no_verdict_and_a_missing_counter_says_what_to_install() {
    let folder = with_cases(&["1"]);
    let has_hardware_counter = folder.run("doctor").text.contains("the processor's counter");
    folder.write_script("a", "echo ok").write_script("../bin/valgrind", "exit 3");
    let run = |path: &str, flags: &str| {
        folder.finish(folder.command(&format!("{flags} -s a")).env("PATH", folder.beside(path)))
    };
    run("none", "compare --with T=1 --profile").exits(2).says("--profile needs Valgrind");
    if !has_hardware_counter {
        run("none", "--metric instructions").exits(2).says("install Valgrind");
        run("bin", "--metric instructions")
            .exits(2)
            .verdicts("AC")
            .says("under Valgrind, it got RE");
    }
}
