//! Runs that end early, and machines that run out of something.

#[cfg(target_os = "linux")]
use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

/// Two cases that pass at once and four that hang, with the signal sent once two of those run.
#[cfg(target_os = "linux")]
fn signalled(signal: Signal) -> (Folder, Run) {
    let folder = Folder::with_orders(&[
        "ok",
        "ok",
        "burn 25000",
        "daemon-and-hang",
        "burn 25000",
        "burn 25000",
    ]);
    let child = folder.command("-j2 -t 20").spawn().unwrap();
    wait_until(|| folder.processes().iter().filter(|name| *name == "misbehave").count() == 3);

    kill_process(Pid::from_child(&child), signal).unwrap();
    let run = folder.wait(child);
    (folder, run)
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupt_keeps_the_finished_rows_and_leaves_nothing() {
    for (signal, code) in [(Signal::INT, 130), (Signal::TERM, 143)] {
        let (folder, run) = signalled(signal);
        run.exits(code).verdicts("AC AC SKIP SKIP SKIP SKIP");
        assert_eq!(run.column("skip_cause")[2..], ["interrupt"; 4]);
        folder.assert_nothing_is_left();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn after_sigkill_the_solvers_end_and_the_next_run_clears_up() {
    let (folder, _) = signalled(Signal::KILL);
    wait_until(|| folder.processes().is_empty());
    assert_eq!(folder.entries("../tmp").len(), 1);
    folder.write("../tmp/ojrun-scratch-mine/file", "").run("--case 1").exits(0);
    assert_eq!(folder.entries("../tmp"), ["ojrun-scratch-mine"]);
}

#[test]
fn fail_fast_skips_the_rest() {
    let folder = Folder::with_orders(&["ok", "abort", "ok"]);
    folder.run("-j1 --fail-fast").verdicts("AC RE SKIP").exits(1);
    let folder = Folder::with_orders(&["sleep 25000", "abort"]);
    folder.run("-j2 --fail-fast").verdicts("SKIP RE").exits(1);
    folder.assert_nothing_is_left();
}

#[test]
fn a_closed_pipe_costs_neither_the_verdicts_nor_the_report() {
    let folder = Folder::with_case();
    for (flags, code, words) in
        [("", 0, "cannot write to standard output"), ("--csv -", 2, "cannot write the report")]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        // Another test's fork can hold the reading end for a moment.
        wait_until(|| std::io::Write::write(&mut &writer, b"x").is_err());
        let run = folder.finish(folder.command(&format!("-c cat {flags}")).stdout(writer));
        run.exits(code).says_once(words).verdicts(if code == 0 { "AC" } else { "" });
    }
}

#[test]
fn too_few_descriptors_never_give_a_verdict() {
    let folder = Folder::with_layout("main.c 1.in 1.out");
    folder.shell("ulimit -Sn 12; ojrun").verdicts("AC");
    for limit in [5, 8, 12, 20, 40] {
        let run = folder.shell(&format!("ulimit -n {limit}; ojrun -j1"));
        // Root may raise the limit again.
        if run.column("verdict") != ["AC"] {
            run.exits(2).says("open files").verdicts("");
        }
    }
}

#[test]
fn a_hard_file_size_limit_is_a_judge_error() {
    let folder = Folder::with_orders(&["chatter"]);
    let run = folder.run_under_ulimit("-f 100", "");
    run.verdicts("JE").says("ulimit -f");
}

#[test]
fn a_full_disk_is_no_verdict() {
    let folder = Folder::with_orders(&["store 8", "ok"]);
    // A tiny file system, which only this shell sees.
    let with_small = |place: &str, line: &str| {
        folder.shell(&format!(
            "unshare -rm sh -c 'mount -t tmpfs -o size=256k none {place} && {line}'"
        ))
    };
    if !can(with_small("../tmp", "true").code == 0, "user namespaces") {
        return;
    }
    with_small("../tmp", "ojrun -j1").verdicts("JE AC").exits(2).says("is full");
    let fill = |place: &str| format!("{{ head -c 1M /dev/zero > {place}/filler; true; }}");
    folder.write("main.c", ECHO_C).write("../first.c", "int main(void) {}");
    with_small("../tmp", &format!("{} && ojrun main.c 2.in", fill("../tmp")))
        .verdicts("JE")
        .says("is full");
    // The first run sets the cache up while there is still room.
    with_small(
        "../cache",
        &format!("ojrun ../first.c 2.in; {} && ojrun main.c 2.in", fill("../cache")),
    )
    .verdicts("JE")
    .exits(2);
    let line = format!(
        "echo old > ../cache/r.csv && {} && ojrun -c cat 2.in --csv ../cache/r.csv; cat ../cache/r.csv",
        fill("../cache")
    );
    with_small("../cache", &line).says("No space left on device").says("old\n");
}
