//! Limits and measurements. Bounds on time are one-sided or wide, since machines differ; the
//! benchmark checks the tight ones.

use crate::support::*;

#[test]
fn stderr_is_no_failure_but_an_exit_code_is() {
    let folder = Folder::with_orders(&["debug", "chatter", "exit 3", "abort", "debug"]);
    let run = folder.write("5.out", "other").run("");
    run.verdicts("AC AC RE RE WA").exits(1).says("exited with code 3");
    assert_eq!(run.column("exit"), ["0", "0", "3", "SIGABRT", "0"]);
    folder.run("--case 1").omits("a debug line");
    folder.run("--case 5").says("a debug line");
}

#[test]
fn a_sleeper_is_idle_with_its_true_cpu_time() {
    let run = Folder::with_orders(&["sleep 25000", "sleep 300"]).run("-t 0.1");
    run.verdicts("TLE AC").says("idle");
    assert!(run.numbers("cpu_ms")[0] < 100.0 && run.numbers("wall_ms")[0] >= 1200.0);
    assert_eq!(run.column("exit")[0], "SIGKILL");
}

#[test]
fn a_looping_child_is_stopped_with_its_whole_process_tree() {
    let folder = Folder::with_orders(&["burn 25000"]);
    let run = folder.run("-t 0.2 --reruns 0 -c \"sh -c 'solvers/misbehave; echo done'\"");
    assert!((200.0..5000.0).contains(&run.verdicts("TLE").numbers("cpu_ms")[0]));
    folder.assert_nothing_is_left();
}

#[test]
fn a_flood_is_cut_off() {
    let folder = Folder::with_orders(&["flood 1", "flood 2"]);
    folder
        .run("")
        .verdicts("OLE OLE")
        .says("more than the limit of 256 MiB")
        .says("to standard error");
    let folder = Folder::with_orders(&["ok", "debug"]);
    folder.run("--output-limit 3B").verdicts("AC AC");
    folder.run("--output-limit 2B").verdicts("OLE OLE");
}

#[test]
fn memory_counts_when_it_is_touched() {
    let run = Folder::with_orders(&["fill 256", "abort", "fill 40"]).run("-m 64");
    assert!(run.verdicts("MLE RE AC").numbers("memory_kib")[0] > 65536.0);
}

#[test]
fn the_stack_may_use_all_the_memory() {
    let folder = Folder::with_orders(&["recurse 1000000", "recurse 9000000"]);
    if can(folder.shell("ulimit -Hs").stdout == "unlimited\n", "no hard stack limit") {
        folder.run("-m 256").verdicts("AC MLE");
    }
}

#[test]
fn a_hard_stack_limit_is_named() {
    let folder = Folder::with_orders(&["recurse 1000000"]);
    let run = folder.run_under_ulimit("-s 8192", "-m 256");
    run.verdicts("JE").says("hard stack limit of 8 MiB");
}

#[test]
fn each_test_run_has_a_folder_of_its_own() {
    let folder = Folder::with_orders(&["scratch 1", "scratch 2", "scratch 3", "scratch 4"]);
    folder.run_unprivileged("-j2").verdicts("AC AC AC AC");
    folder.assert_nothing_is_left();
}

#[cfg(target_os = "linux")]
mod on_linux {
    use super::*;

    #[test]
    fn peak_memory_is_the_solvers_own_whatever_ran_before() {
        let folder = Folder::with_orders(&["fill 200", "fill 0", "flood 1", "fill 0", "fill 33"]);
        // A sparse answer, which the harness must not load into memory.
        std::fs::File::create(folder.path("2.out")).unwrap().set_len(300 << 20).unwrap();
        let run = folder.shell("MEASURE_ITSELF=1 ojrun -j1 --keep-outputs ../kept");
        for case in [1, 2, 4, 5] {
            let own = folder.read(&format!("../kept/misbehave/{case}.err"));
            let (kib, cpu_ms) = own.trim().split_once(' ').unwrap();
            let reported = run.numbers("memory_kib")[case - 1];
            assert!(
                (reported - kib.parse::<f64>().unwrap()).abs() <= 2048.0,
                "{reported} for {kib}"
            );
            assert!(run.numbers("cpu_ms")[case - 1] + 0.01 >= cpu_ms.parse().unwrap());
        }
    }

    #[test]
    fn opening_standard_output_again_cannot_hide_what_was_printed() {
        let folder = Folder::with_case();
        folder
            .write("solvers/a.sh", "echo 9; echo 7 > /dev/stdout")
            .run("")
            .verdicts("RE")
            .says("would truncate it");
        folder.write("solvers/a.sh", "echo 9 >> /dev/stdout; echo 7").run("").verdicts("WA");
    }

    #[test]
    fn cpu_time_covers_threads_and_children() {
        let run = Folder::with_orders(&["threads 100", "children 100"]).run("");
        let times = run.verdicts("AC AC").numbers("cpu_ms");
        assert!(
            (200.0..300.0).contains(&times[0]) && (300.0..400.0).contains(&times[1]),
            "{times:?}"
        );
        Folder::with_orders(&["unwaited 400"])
            .run("-t 0.6 --reruns 0")
            .verdicts("TLE")
            .omits("idle");
    }

    #[test]
    fn memory_covers_a_tree_but_counts_shared_pages_once() {
        Folder::with_orders(&["fill-children 30", "share 40", "headless 100"])
            .run("-m 64")
            .verdicts("MLE AC MLE");
    }

    #[test]
    fn no_descendant_survives_even_in_another_session() {
        let folder = Folder::with_orders(&["daemon", "swarm 50", "daemon-and-hang"]);
        folder.run("-t 0.25 --sandbox off").verdicts("AC AC TLE");
        folder.assert_nothing_is_left();
    }

    #[test]
    fn waiting_for_a_core_does_not_count_against_a_solver() {
        // Twelve solvers share one core, so each takes longer than its wall limit of 2 s.
        let run = Folder::with_orders(&["burn 250"; 12])
            .shell("taskset -c $(taskset -cp $$ | grep -o '[0-9]*$') ojrun -j12 -t 0.5");
        run.exits(0).says("exceeds the 1 core");
        assert!(run.numbers("wall_ms").iter().any(|&wall| wall > 2000.0));
    }

    #[test]
    fn a_solver_that_kills_its_spawner_spoils_only_its_own_result() {
        let folder = Folder::with_orders(&["kill-parent", "ok"]);
        folder.run("-j1 --sandbox off").verdicts("JE AC").exits(2);
        wait_until(|| folder.processes().is_empty());
    }
}

#[test]
fn a_close_result_is_run_again_alone_a_bounded_number_of_times() {
    let folder = Folder::with_orders(&["burn 9000", "burn 9000", "burn 9000"]);
    let run = folder.run("-t 0.1 -j1");
    let messages = run.verdicts("TLE TLE TLE").column("message");
    assert!(
        messages[0].ends_with("; confirmed by a second run with no other solver running")
            && messages[1].ends_with("not confirmed by a second run")
    );
    folder.run("-t 0.1 -j2").verdicts("TLE TLE TLE");
    folder.run("-t 0.1 --reruns 0").omits("second run");
    Folder::with_orders(&["burn 450"]).run("-t 0.5").says("a second run with no other solver");
}

#[test]
fn the_run_alone_decides() {
    let folder = Folder::with_orders(&["burn 9000"]);
    let slow_once = "if mkdir ../ran; then solvers/misbehave; else echo ok; fi";
    folder
        .run(&format!("-t 0.2 --sandbox off -c \"sh -c '{slow_once}'\""))
        .verdicts("AC")
        .says("the first got TLE");
}

#[test]
fn the_portable_path_gives_the_same_verdicts() {
    let folder = Folder::with_orders(&[
        "ok",
        "exit 3",
        "fill 100",
        "flood 1",
        "burn 25000",
        "sleep 25000",
        "swarm 3",
    ]);
    let run = folder.shell("OJRUN_PORTABLE=1 ojrun -t 0.5 -m 64 --output-limit 1 --reruns 0");
    run.verdicts("AC RE MLE OLE TLE TLE AC").says_once("the sandbox is incomplete").says("idle");
    wait_until(|| folder.processes().is_empty());
    folder
        .shell("OJRUN_PORTABLE=1 ojrun --sandbox strict")
        .exits(2)
        .says("strict is not available")
        .verdicts("");
    Folder::with_layout("main.c 1.in 1.out")
        .shell("OJRUN_PORTABLE=1 ojrun --sandbox off")
        .exits(0)
        .omits("warning");
}
