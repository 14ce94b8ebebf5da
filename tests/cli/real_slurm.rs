//! `ojrun cluster` on the real two-node cluster of `scripts/test-slurm`, whose arrays take four tasks.

use rustix::process::{Pid, Signal, kill_process};

use crate::shards::without_measurements;
use crate::support::*;

fn has_cluster() -> bool {
    can(
        std::env::var_os("OJRUN_TEST_SLURM").is_some(),
        "the cluster that scripts/test-slurm starts",
    )
}

/// The ids of the tasks in these states.
fn tasks(folder: &Folder, states: &str) -> Vec<String> {
    let listed = folder
        .program("squeue")
        .args(["--noheader", "--array", "--format=%i", "--states", states])
        .output()
        .unwrap();
    String::from_utf8(listed.stdout).unwrap().lines().map(String::from).collect()
}

/// Cases that each wait, for at most 100 s, until there is a file `go`.
fn held_back(cases: usize) -> Folder {
    let folder = Folder::of(
        "@@ solvers/a.sh: for i in {1..1000}; do [ -e \"${0%/*}/../go\" ] && break; sleep 0.1; done; cat\n@@ problem.toml: time_limit = 60",
    );
    for case in 1..=cases {
        folder.add(&format!("@@ {case}.in: 7\n@@ {case}.out: 7"));
    }
    folder
}

#[test]
fn the_bundled_problems_give_the_same_rows_with_a_task_killed_midway() {
    if !has_cluster() {
        return;
    }
    let (folder, root) = (held_back(12), shlex::try_quote(env!("CARGO_MANIFEST_DIR")).unwrap());
    // By its name, the problem that is held back comes in the middle of each shard.
    folder.shell("mkdir middle; mv *.* solvers middle");
    let local = folder.write("middle/go", "").run(&format!("{root} middle"));
    std::fs::remove_file(folder.path("middle/go")).unwrap();
    let command = format!("cluster {root} middle --shards 2 --partition test");
    let child = folder.command(&command).spawn().unwrap();
    let has_rows_from = |node| {
        let mut grep = folder.program("grep");
        grep.args(["-rqs", node])
            .arg(folder.beside("cache/ojrun/journals"))
            .status()
            .unwrap()
            .success()
    };
    wait_until(|| has_rows_from("node1") && has_rows_from("node2"));
    let [victim, _]: [String; 2] = tasks(&folder, "RUNNING").try_into().unwrap();
    folder.shell(&format!("scancel --signal=KILL --batch {victim}"));
    wait_until(|| !tasks(&folder, "RUNNING").contains(&victim));
    let run = folder.write("middle/go", "").wait(child);
    run.exits(0).says("starting try 2 of 3").says("different hosts: node1, node2");
    assert!(run.column("reused").contains(&"yes"));
    assert_eq!(without_measurements(&run.rows), without_measurements(&local.rows));
    assert_eq!(folder.entries(folder.beside("cache/ojrun/cluster")), [""; 0]);
}

#[test]
fn one_can_detach_from_more_shards_than_an_array_takes_and_come_back() {
    if !has_cluster() {
        return;
    }
    let folder = held_back(5);
    folder
        .run("cluster --shards 5 --detach --junit junit.xml")
        .exits(0)
        .says("submitted 4 shards")
        .says("submitted 1 shard")
        .says("--attach ojrun-");
    // One that is cancelled while it runs reports its rows as interrupted, and one that waits just vanishes.
    wait_until(|| folder.processes().iter().any(|name| name == "sleep"));
    folder.shell(&format!(
        "scancel {} {}",
        tasks(&folder, "RUNNING")[0],
        tasks(&folder, "PENDING")[0]
    ));
    folder.run("cluster --attach --csv 2.out").exits(2).says("would overwrite 2.out");
    let run = folder
        .write("go", "")
        .finish(folder.command("cluster --attach --json a.json").env("SQUEUE_PARTITION", "other"));
    assert_eq!(
        run.exits(0).verdicts("AC AC AC AC AC").text.matches("starting try 2").count(),
        2,
        "{}",
        run.text
    );
    assert!(folder.read("junit.xml").contains(r#"tests="5""#));
}

#[test]
fn an_interrupt_cancels_its_own_tasks_and_no_others() {
    if !has_cluster() {
        return;
    }
    let folder = held_back(3);
    let other = folder
        .shell("sbatch --parsable --hold --output=/dev/null --wrap true")
        .stdout
        .trim()
        .to_owned();
    let child = folder.command("cluster").spawn().unwrap();
    wait_until(|| tasks(&folder, "RUNNING").len() == 2);
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    folder.wait(child).exits(130).says("Cancelled ojrun-");
    wait_until(|| tasks(&folder, "PENDING,RUNNING,COMPLETING") == [other.clone()]);
    folder.shell(&format!("scancel {other}"));
}

#[test]
fn a_shard_that_is_lost_every_time_is_given_up() {
    if !has_cluster() {
        return;
    }
    let folder = held_back(1);
    folder.run("cluster --detach --retries 1 --sbatch=--hold").exits(0);
    folder.shell(&format!("scancel {}", tasks(&folder, "PENDING")[0]));
    let child = folder.command("cluster --attach").spawn().unwrap();
    wait_until(|| tasks(&folder, "PENDING").len() == 1);
    folder.shell(&format!("scancel {}", tasks(&folder, "PENDING")[0]));
    folder
        .wait(child)
        .exits(2)
        .says("starting try 2 of 2")
        .says("shard 1/1 ended without a result (CANCELLED), and has no tries left");
}
