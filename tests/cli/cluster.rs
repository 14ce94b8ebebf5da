//! `ojrun cluster` without Slurm. `real_slurm.rs` has the tests on a real cluster.

use crate::support::*;

#[test]
fn the_script_of_a_dry_run_works_whatever_the_files_are_called() {
    let (folder, name) = (Folder::new(&[]), "a b'$(touch x)\n#SBATCH -t 1 %j");
    for file in ["1.in", "1.out", "2.in", "2.out"] {
        folder.write(&format!("{name}/{file}"), "7");
    }
    let mut command = folder.command("cluster --dry-run --shards 5 --partition short --sbatch '--mem=1G --qos x' -t 3 --html a.html -v");
    let run = folder.finish(command.args([name, "-c", "cat -"]));
    run.exits(0)
        .says("--partition=short --mem=1G --qos x")
        .says("--array=0-1 SCRIPT 1 2")
        .omits("\n#SBATCH")
        .omits("html");

    let job = run.stdout.lines().find_map(|line| line.strip_prefix("job=")).unwrap();
    folder.write("task.sh", &run.stdout).shell(&format!(
        "mkdir -p {job}; for i in 0 1; do SLURM_ARRAY_TASK_ID=$i bash task.sh 1 2; done"
    ));
    let merged = folder.shell(&format!("ojrun report {job}/*.json --csv ojrun-report.csv"));
    assert_eq!(merged.exits(0).of("cat -", "time_limit_ms"), "3000.000 3000.000");
    assert!(!folder.path("x").exists());
}

#[test]
fn a_second_try_takes_over_rows_of_the_first_and_of_no_other_run() {
    let folder = Folder::with_case();
    let reused_by_two_tries = |flags: &str| {
        let script = folder.run(&format!("cluster -c cat --dry-run {flags}")).stdout;
        let job = script.lines().find_map(|line| line.strip_prefix("job=")).unwrap();
        // A try that died at once leaves a log and no rows.
        folder.write("../task.sh", &script).shell(&format!("mkdir -p {job}; touch {job}/1.log"));
        let line = format!(
            "SLURM_ARRAY_TASK_ID=0 bash ../task.sh 1; ojrun report {job}/1.json --csv ojrun-report.csv"
        );
        let one_try = || folder.shell(&line).exits(0).of("cat", "reused");
        [one_try(), one_try()]
    };
    folder.run("-c cat").exits(0);
    assert_eq!(reused_by_two_tries(""), ["", "yes"]);
    assert_eq!(reused_by_two_tries(""), ["", "yes"]);
    assert_eq!(reused_by_two_tries("--resume"), ["yes", "yes"]);
}

#[test]
fn a_cluster_job_that_cannot_be_submitted_gets_the_reason() {
    let folder = Folder::with_case();
    folder
        .run("cluster -c cat --sbatch=--array=1")
        .exits(2)
        .says("--sbatch cannot take `--array=1`");
    folder.run("cluster --attach").exits(2).says("no unfinished job from this folder");
    let with_own_tools =
        || folder.finish(folder.command("cluster -c /bin/cat").env("PATH", folder.path("bin")));
    with_own_tools().exits(2).says("cannot run scontrol");
    folder
        .write_script("bin/scontrol", "true")
        .write_script("bin/sbatch", "echo invalid partition >&2; exit 1");
    with_own_tools().exits(2).says("sbatch failed: invalid partition");
    folder.run("cluster --attach").exits(2).says("no unfinished job from this folder");
}

#[test]
fn flags_that_come_too_late_are_refused() {
    let folder = Folder::with_case();
    folder.run("cluster --attach -t 5").exits(2).says("`--time-limit=5` cannot change a job");
    folder.run("cluster --cancel --retries 1").exits(2).says("cannot be used with");
    folder
        .run("cluster --attach -q --csv a.csv")
        .exits(2)
        .says("no unfinished job from this folder");
}

#[test]
fn an_answer_that_changes_during_a_cluster_job_is_noticed_though_its_size_stays() {
    for (before_task, after_task, code, words) in [
        ("sleep 0.05; echo 8 > 1.in; echo 8 > 1.out", "", 2, "have changed while it ran"),
        ("", "sleep 0.05; echo 8 > 1.out", 0, "1.out has changed since the job ended"),
    ] {
        let folder = Folder::of("@@ 1.in: 7\n@@ 1.out: 7");
        // It runs the only task at once.
        let sbatch = format!(
            "{before_task}\nshift $(($# - 2))\nSLURM_ARRAY_TASK_ID=0 bash \"$@\"\n{after_task}\necho 1"
        );
        folder
            .write_script("../bin/sbatch", &sbatch)
            .write_script("../bin/scontrol", "true")
            .write_script("../bin/squeue", "echo 1 0 COMPLETED");
        folder.shell("PATH=$PWD/../bin:$PATH ojrun cluster -c cat").exits(code).says(words);
    }
}
