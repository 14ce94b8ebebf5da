//! The cache's size limit, and `ojrun cache`.

use crate::support::*;

#[test]
fn over_its_limit_the_cache_drops_what_was_used_longest_ago() {
    let folder = Folder::with_case();
    let run = |solver: &str, limit: &str| {
        // A run never removes what was used in the last 20 ms before its start.
        std::thread::sleep(std::time::Duration::from_millis(50));
        folder.write(solver, ECHO_C).finish(folder.command(solver).env("OJRUN_CACHE_LIMIT", limit))
    };
    let builds = || folder.cached("main").len();
    run("a.c", "1G").exits(0);
    run("b.c", "1G").exits(0);
    assert_eq!(builds(), 2);
    run("c.c", "1K").exits(0);
    assert_eq!(builds(), 1);
    run("c.c", "1K").omits("building");
    run("c.c", "lots").exits(2).says("OJRUN_CACHE_LIMIT");
}

#[test]
fn the_cache_is_cleared_on_request_but_not_during_a_run() {
    let folder = Folder::with_case();
    folder.write("a.c", ECHO_C).run("").exits(0);
    folder.run("cache").says("of at most 10");
    let mut other = folder.command("-c 'sleep 60' -t 60").spawn().unwrap();
    wait_until(|| folder.processes().iter().any(|name| name == "sleep"));
    folder.run("cache clear").exits(2).says("another ojrun is using");
    other.kill().unwrap();
    folder.wait(other);
    wait_until(|| folder.processes().is_empty());
    folder.run("cache clear").exits(0).says("removed");
    folder.run("").says("building");
}

#[test]
fn a_folder_that_is_called_cache_is_judged_as_a_path() {
    let folder = Folder::with_layout("cache/1.in cache/1.out cache/solvers/a.sh");
    folder.run("./cache").keys("cache:a.sh:1");
    folder.run("cache").exits(0).says("of at most");
    folder.run("cache clear").says("removed");
}
