//! `--resume`, and the journal that it reads.

use crate::support::*;

fn three_cases(solver: &str) -> Folder {
    let folder = Folder::with_layout("1.in 1.out 2.in 2.out 3.in 3.out");
    folder.write("solvers/a.sh", solver).write("solvers/b.sh", "cat");
    folder
}

/// Asserts which results were reused. `expected` has `r` for each that was, and `-` for the others.
#[track_caller]
pub fn reuses(run: Run, expected: &str) -> Run {
    let mut letters = String::new();
    for reused in run.column("reused") {
        letters.push(if reused.is_empty() { '-' } else { 'r' });
    }
    assert_eq!(letters, expected, "\n{}", run.text);
    run
}

#[test]
fn a_result_is_reused_only_while_its_inputs_are_unchanged() {
    let folder = three_cases("echo no");
    let first = reuses(folder.run(""), "------");
    reuses(folder.run(""), "------");
    folder.run("--csv first.csv");
    let again = reuses(folder.run("--resume"), "rrrrrr");
    again
        .verdicts(&first.column("verdict").join(" "))
        .exits(1)
        .says("0 runs judged and 6 reused")
        .shows("output no");
    assert_eq!(
        again.column("cpu_ms"),
        rows(folder.read("first.csv").as_bytes())
            .iter()
            .map(|row| &row["cpu_ms"])
            .collect::<Vec<_>>()
    );

    reuses(folder.write("1.in", "7\n").write("2.out", "8\n").run("--resume"), "r-rr-r");
    reuses(folder.write("solvers/a.sh", "cat").run("--resume"), "---rrr")
        .verdicts("AC WA AC AC WA AC");
    for change in ["-t 3", "-t 3 -m 99", "-t 3 -m 99 --match exact"] {
        reuses(folder.run(&format!("--resume {change}")), "------");
    }
    folder.write("solvers/checker.sh", "true").run("");
    reuses(folder.write("solvers/checker.sh", "false").run("--resume"), "------");
    reuses(folder.run("--resume --keep-outputs kept"), "------");
}

#[test]
fn a_command_depends_on_its_text_its_executable_and_the_files_that_it_names() {
    let folder = Folder::with_case();
    folder.write_script("show", "cat \"${1#*=}\"").write("text", "7");
    let run = |command: &str| folder.run(&format!("--resume -c '{command}'"));
    for command in ["./show text", "./show --file=text"] {
        reuses(run(command), "-");
        reuses(run(command), "r");
        folder.write("text", command);
        reuses(run(command), "-").verdicts("WA");
    }
    folder.write_script("show", "echo 7");
    reuses(run("./show --file=text"), "-").verdicts("AC");
}

#[test]
fn a_killed_run_goes_on_from_its_journal_though_the_last_line_is_torn() {
    let folder =
        three_cases("read n; [ $n = 0 ] && [ ! -e \"${0%/*}/../go\" ] && sleep 60; echo $n");
    folder.write("3.in", "0\n").write("3.out", "0\n");
    let mut child = folder.command("-j 1 -t 60").spawn().unwrap();
    let journals = || {
        walkdir::WalkDir::new(folder.beside("cache"))
            .into_iter()
            .flatten()
            .map(|entry| entry.into_path())
            .filter(|path| path.extension() == Some("journal".as_ref()))
    };
    wait_until(|| {
        journals().any(|path| std::fs::read_to_string(path).unwrap().lines().count() == 3)
    });
    child.kill().unwrap();
    folder.wait(child);
    let journal = journals().next().unwrap();
    std::fs::write(&journal, std::fs::read_to_string(&journal).unwrap() + "1234abcd 00").unwrap();
    reuses(folder.write("go", "").run("--resume -t 60"), "rr----").exits(0);
    assert_eq!(journals().count(), 1);
}

#[test]
fn a_result_that_may_have_an_outside_cause_is_not_reused() {
    let folder = three_cases("kill -TERM $$");
    folder.run("");
    reuses(folder.run("--resume"), "---rrr");

    // It edits itself while it runs, and then the edit is undone.
    let solver = "cat; touch \"$0\"";
    folder.write("solvers/a.sh", solver).run("--sandbox off");
    reuses(folder.write("solvers/a.sh", solver).run("--sandbox off --resume"), "---rrr");
}

#[test]
fn a_journal_that_cannot_be_written_costs_no_verdict() {
    let folder = Folder::new(&[]);
    for case in 0..100 {
        folder.write(&format!("{case}.in"), "7").write(&format!("{case}.out"), "7");
    }
    let run = folder.shell("ulimit -f 16; ojrun -c cat --csv - --output-limit 1K");
    run.says("cannot write the journal").exits(0);
    assert_eq!(rows(run.stdout.as_bytes()).len(), 100);
    let run = folder.shell("ojrun -c cat --resume --output-limit 1K");
    assert!(run.exits(0).column("reused").contains(&"yes") && run.column("reused").contains(&""));
}

#[test]
fn cases_that_took_long_start_first() {
    // While there is a file `second`, the other cases wait for case 8 to start, for at most 10 s.
    let folder = Folder::of(
        r#"@@ solvers/a.sh
        read n; cd "${0%/*}/.."
        while [ -e second ] && [ $n != 8 ] && ((SECONDS < 10)) && ! grep -q 8 log; do sleep 0.02; done
        echo $n >>log
        [ $n = 8 ] && [ ! -e second ] && sleep 0.3
        echo $n"#,
    );
    for case in 1..=8 {
        folder.add(&format!("@@ {case}.in: {case}\n@@ {case}.out: {case}"));
    }
    let run = || {
        let run = folder.write("log", "").run("-j 2 --sandbox off");
        run.verdicts(&["AC"; 8].join(" "));
        run
    };
    let place_of_case_8 = || folder.read("log").lines().position(|case| case == "8").unwrap();
    let mut times = run().numbers("wall_ms");
    assert!(place_of_case_8() >= 6);

    // On a busy machine, another case may have taken longer still.
    while times[..7].iter().any(|&time| time >= times[7]) {
        times = run().numbers("wall_ms");
    }
    folder.write("second", "");
    run();
    assert_eq!(place_of_case_8(), 0);
}

#[test]
fn files_that_a_solver_reads_count_as_its_own() {
    let folder = Folder::of(
        "@@ 1.in: 7\n@@ 1.out: 7\n@@ p.awk: {print}\n@@ s/lib/h.py: V = 7
         @@ s/a.py: import os, sys; sys.path.insert(0, os.path.dirname(__file__) + '/lib'); import h; print(h.V)",
    );
    let run = || folder.run("s/a.py -c 'awk -fp.awk' -c \"sh -c 'awk -f p.awk'\" 1.in --resume");
    run().verdicts("AC AC AC");
    reuses(run(), "rrr");
    folder.add("@@ p.awk: {print 8}\n@@ s/lib/h.py: V = 8");
    reuses(run(), "---").verdicts("WA WA WA");
}

#[test]
fn results_are_reused_between_shards_and_whole_runs() {
    let folder = three_cases("cat");
    folder.run("--shard 1/3");
    reuses(folder.run("--resume"), "r--r--");
    reuses(folder.run("--resume --shard 2/2"), "rr");
}
