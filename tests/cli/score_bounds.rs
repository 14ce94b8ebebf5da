//! Bounds on scores: in `compare`, in sweeps and in the gate.

use crate::against::GIT;
use crate::support::*;

/// Cases with the inputs 1 to `count`, and a checker that gives the output as points.
fn contest(count: usize, objective: &str) -> Folder {
    let folder = Folder::new(&[]);
    for number in 1..=count {
        folder.write(&format!("tests/{number}.in"), format!("{number}\n"));
    }
    folder.write_script("measure", r#"read -r n <"$2"; echo points $n >&2; exit 7"#);
    folder.write("problem.toml", format!("checker = 'measure'\nobjective = '{objective}'"));
    folder
}

/// Each row of the summary as `solver:ratio:conclusion`.
fn brief(run: &Run) -> Vec<String> {
    let brief = |row: &Row| format!("{}:{}:{}", row["solver"], row["ratio"], row["conclusion"]);
    rows(run.stdout.as_bytes()).iter().map(brief).collect()
}

#[test]
fn the_summary_lists_the_best_first_with_bounds_from_the_cases() {
    let folder = contest(8, "min");
    folder.add(
        "@@ solvers/a.sh: read -r n; echo $((n * 100))
         @@ solvers/less.sh: read -r n; echo $((n * 90))
         @@ solvers/mixed.sh: read -r n; echo $((n * (n % 2 ? 95 : 110)))
         @@ solvers/more.sh: read -r n; echo $((n * 120))",
    );
    let run = folder.run("compare --summary -");
    run.exits(0).says("less.sh is better than a.sh, which gets 11.11% higher scores");
    assert_eq!(
        brief(&run),
        [
            "less.sh:0.9000:better",
            "a.sh:1.0000:same",
            "mixed.sh:1.0195:unclear",
            "more.sh:1.2000:worse"
        ]
    );
    folder.write("solvers/broken.sh", "exit 1");
    let run = folder.run("compare --reference broken.sh --summary -");
    assert_eq!(rows(run.exits(1).stdout.as_bytes())[0]["reference"], "less.sh");
    let run = folder.run("compare --case 1 --variant a --variant less --summary -");
    assert_eq!(brief(run.says("too few cases for bounds"))[0], "less.sh:0.9000:unclear");
}

#[test]
fn a_sweep_drops_worse_settings_and_its_report_reads_back() {
    let folder = contest(20, "max");
    folder.write("solvers/a.sh", "read -r n; echo $((n * (100 - (A - 2) * (A - 2) - B)))");
    let sweep = "compare --with 'A={1..3} B={0,5}' --env A=9 --summary -";
    let run = folder.run(sweep);
    assert!(brief(run.exits(0))[0].starts_with("a.sh (A=2 B=0):1.0101:better"), "{}", run.text);
    assert!(!run.of("a.sh (A=2 B=0)", "verdict").contains("SKIP"));
    assert_eq!(
        run.column("skip_cause").iter().filter(|cause| **cause == "dropped").count(),
        5 * 15
    );
    assert!(
        run.of("a.sh (A=1 B=5)", "message")
            .contains("dropped after 5 cases: it is worse than a.sh (A=2 B=0)")
    );
    let stored = folder.run(&format!("{sweep} --all-cases --csv ../full.csv"));
    assert!(stored.code == 0 && !folder.read("../full.csv").contains("SKIP"));
    folder.run(&format!("{sweep} --csv ../sweep.csv --resume")).says("0 runs judged and 45 reused");
    folder.run("report ../sweep.csv").exits(0);
}

#[test]
fn the_gate_fails_a_random_solver_only_if_it_is_surely_worse() {
    if !has("git") {
        return;
    }
    let folder = contest(12, "max");
    // Half of the cases go each way, so the random part cannot decide the outcome.
    let solver = |mean: i32, swing: i32, noise: &str| {
        format!(
            "#include <stdio.h>\n#include <unistd.h>\nint main() {{ int n; unsigned luck; scanf(\"%d\", &n); \
             getentropy(&luck, 4); printf(\"%f\\n\", {mean} + (n % 2 ? -{swing} : {swing}) + luck * {noise}); }}"
        )
    };
    let random = |mean, swing| solver(mean, swing, "1e-10");
    folder.write("solvers/a.c", random(10_000, 0));
    folder
        .shell(&format!("git init -q && git add . && {GIT} commit -qm a && ojrun --csv ../old.csv"))
        .exits(0);
    for gate in ["--baseline ../old.csv", "--against HEAD --max-slowdown 900"] {
        folder.write("solvers/a.c", random(9_990, 300));
        folder.run(gate).exits(0).says("a.c is random").says("chance may explain that");
        folder.run(&format!("{gate} --case 1")).exits(2).says("at least three cases");
        folder.write("solvers/a.c", random(9_000, 300));
        folder.run(gate).exits(1).says("worse than chance explains");
        folder.write("solvers/a.c", random(5_000, 1_000));
        folder.run(&format!("{gate} --case '[123]'")).exits(1).says("worse than chance explains");
    }
    folder.write("solvers/a.c", solver(9_990, 300, "0.0"));
    folder.run("--baseline ../old.csv").exits(1).omits("random");
    folder.run("--against HEAD --max-slowdown 900").exits(0).says("a.c is random");
}

#[test]
fn variants_come_back_if_their_leader_fails_later() {
    let folder = contest(20, "max");
    // The best setting fails on every case after the first five that it runs.
    let solver = r#"read -r n; [ $A = 3 ] && echo >>"$COUNT" && [ $(wc -l <"$COUNT") -gt 5 ] && exit 1; echo $((n * (90 + A)))"#;
    folder.write("solvers/a.sh", solver).write("../count", "");
    let count = folder.path("../count");
    let run = folder.run(&format!(
        "compare --with 'A={{1..3}}' --env COUNT={count:?} --sandbox off -j 1 --summary -"
    ));
    assert!(brief(&run)[0].starts_with("a.sh (A=2):"), "{}", run.text);
    assert!(!run.of("a.sh (A=2)", "verdict").contains("SKIP"));
}

#[test]
fn flags_that_change_nothing_get_a_warning() {
    let folder = contest(3, "max");
    let main = "#include <stdio.h>\nint main() { printf(\"%d\", K); }";
    folder.write("main.c", main).run("compare --with '-DK={1,2}'").omits("same program");
    folder.write("main.c", format!("#define K 3\n{main}"));
    folder.run("compare --with '-DK={1,2}'").says("are the same program");
}
