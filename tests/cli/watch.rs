//! `ojrun watch`.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

/// `ojrun watch`, with all that it prints going to a file in the folder that it watches.
struct Watching<'a> {
    folder: &'a Folder,
    child: Child,
    rounds: usize,
}

impl<'a> Watching<'a> {
    fn start(folder: &'a Folder, arguments: &str) -> Self {
        let log = std::fs::File::create(folder.path("log")).unwrap();
        let child = folder
            .command(&format!("watch {arguments}"))
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap();
        Self { folder, child, rounds: 0 }
    }

    /// Waits for the next round to end, and returns what that round printed and reported.
    #[track_caller]
    fn round(&mut self) -> Run {
        const END_OF_ROUND: &str = "Watching for changes";
        self.rounds += 1;
        wait_until(|| self.folder.read("log").matches(END_OF_ROUND).count() >= self.rounds);
        let text =
            self.folder.read("log").split(END_OF_ROUND).nth(self.rounds - 1).unwrap().to_owned();
        Run {
            code: 0,
            stdout: String::new(),
            text,
            rows: rows(&std::fs::read(self.folder.path("ojrun-report.csv")).unwrap_or_default()),
        }
    }

    fn save_by_renaming(&self, name: &str, contents: &str) {
        std::fs::rename(self.folder.write(".swap", contents).path(".swap"), self.folder.path(name))
            .unwrap();
    }
}

impl Drop for Watching<'_> {
    fn drop(&mut self) {
        kill_process(Pid::from_child(&self.child), Signal::INT).unwrap();
        let code = self.child.wait().unwrap().code();
        assert!(std::thread::panicking() || code == Some(130));
    }
}

#[test]
fn a_project_is_built_again_when_its_header_or_makefile_changes() {
    if !has("make") {
        return;
    }
    let folder = Folder::with_case();
    folder
        .add("@@ main.c: #include <n.h> / int main() { printf(\"%d\", N); }\n@@ include/n.h: oops");
    folder.write("Makefile", "all:\n\tcc -Iinclude -DM=7 main.c\n");
    let mut watching = Watching::start(&folder, "");
    watching.round().verdicts("CE");
    watching.save_by_renaming("include/n.h", "#include <stdio.h>\n#define N M\n");
    watching.round().verdicts("AC");
    watching.save_by_renaming("Makefile", "all:\n\tcc -Iinclude -DM=8 main.c\n");
    watching.round().verdicts("WA");
}

#[test]
fn only_what_a_change_affects_runs_again_and_failures_go_first() {
    let folder = Folder::of(
        "@@ solvers/a.sh: cat\n@@ solvers/b.sh: echo 1\n@@ 1.in: 1\n@@ 1.out: 1\n@@ 2.in: 2\n@@ 2.out: 2",
    );
    let mut watching = Watching::start(&folder, "-j 1 --verbose");
    watching.round().verdicts("AC AC AC WA").says("4 runs judged in");

    watching.save_by_renaming("solvers/b.sh", "cat");
    let round = watching.round();
    round
        .verdicts("AC AC AC AC")
        .says("solvers/b.sh has changed")
        .says("2 runs judged and 2 reused");
    // With one job, the case that had failed is shown before the row of the first case.
    assert!(
        round.text.find("now AC  b.sh  case 2").unwrap()
            < round.text.find("\nAC  b.sh  case 1").unwrap()
    );

    watching.save_by_renaming("1.out", "9");
    watching.round().verdicts("WA AC WA AC").says("2 runs judged and 2 reused");
    watching.save_by_renaming("3.in", "3");
    watching.round().verdicts("WA AC UNCHECKED WA AC UNCHECKED");
    watching.save_by_renaming("problem.toml", "time_limit = ");
    watching.round().says("problem.toml, line 1");
    watching.save_by_renaming("problem.toml", "time_limit = 3");
    watching.round().says("time limit 3 s");
}

#[test]
fn a_stale_run_is_cancelled() {
    let folder = Folder::with_case();
    folder.write("solvers/a.sh", "sleep 60");
    let mut watching = Watching::start(&folder, "-t 60");
    wait_until(|| folder.processes().iter().any(|name| name == "sleep"));
    watching.save_by_renaming("solvers/a.sh", "cat");
    watching.round().verdicts("AC").says_once("judged").omits("SKIP");
    drop(watching);
    folder.assert_nothing_is_left();
}

#[test]
fn a_header_elsewhere_counts() {
    let folder = Folder::of(
        r#"@@ ojrun.toml: languages.c.extra_flags = "-Ilib"
        @@ lib/n.h: #define N 7
        @@ p/1.in: 0
        @@ p/1.out: 7
        @@ p/a.c: #include <stdio.h> / #include <n.h> / int main(void) { printf("%d", N); }"#,
    );
    let mut watching = Watching::start(&folder, "p");
    watching.round().verdicts("AC");
    watching.save_by_renaming("lib/n.h", "#define N 8");
    watching.round().verdicts("WA");
}

#[test]
fn a_command_runs_again_when_a_source_that_it_might_use_changes() {
    let folder = Folder::of("@@ 1.in: 7\n@@ 1.out: 7\n@@ s.py: import h\n@@ h.py: print(7)");
    let mut watching = Watching::start(&folder, "-c 'python3 -B s.py'");
    watching.round().verdicts("AC");
    watching.save_by_renaming("h.py", "print(8)");
    watching.round().verdicts("WA");
}

#[test]
fn what_a_generator_reads_counts() {
    let folder = Folder::of(
        r#"@@ problem.toml: generate = [{ name = "g", generator = "tools/gen.sh", arguments = "size.cfg" }]
        @@ tools/gen.sh: cat "$1" "${0%/*}/words.lst"
        @@ size.cfg: 1
        @@ tools/words.lst: a
        @@ solvers/a.sh: cat"#,
    );
    let mut watching = Watching::start(&folder, "");
    watching.round().verdicts("AC");
    for file in ["size.cfg", "tools/words.lst"] {
        watching.save_by_renaming(file, "222");
        watching.round().says(&format!("{file} has changed")).says("generated 1 input");
    }
}

#[test]
fn an_archive_of_cases_counts_and_its_unpacking_does_not() {
    let folder = Folder::of("@@ init.yml: archive: d.zip\n@@ solvers/a.sh: cat");
    let pack = |answer| {
        crate::archives::zip(&folder, "../d.zip", &[], &[("1.in", "7"), ("1.out", answer)]);
        folder.shell("mv ../d.zip d.zip").exits(0);
    };
    pack("7");
    let mut watching = Watching::start(&folder, "");
    watching.round().verdicts("AC");
    pack("8");
    watching.round().says("d.zip has changed").verdicts("WA");
}

#[test]
fn a_file_that_a_solver_was_seen_to_read_is_watched() {
    let folder =
        Folder::of("@@ solvers/a.sh: read n; cat \"${0%/*}/../../k$n\"\n@@ 1.in: 1\n@@ 1.out: 1");
    let mut watching = Watching::start(folder.write("../k1", "1"), "");
    watching.round().verdicts("AC");
    folder.write("../k1", "2");
    watching.round().verdicts("WA");
}

#[test]
fn a_header_is_precompiled_between_rounds() {
    if has("g++") {
        let folder = Folder::with_case();
        let source = format!("#include <utility>\n{ECHO_C}");
        let mut watching = Watching::start(folder.write("main.cpp", &source), "");
        watching.round().verdicts("AC").omits("precompiling");
        let is_complete =
            |header: &PathBuf| header.parent().unwrap().with_extension("manifest").exists();
        wait_until(|| folder.cached("prefix.h.gch").iter().any(is_complete));
        watching.save_by_renaming("main.cpp", &source.replace("putchar(c)", "putchar('8')"));
        watching.round().verdicts("WA").omits("precompiling");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_is_cleared_before_each_further_round() {
    if !has("script") {
        return;
    }
    let folder = Folder::with_case();
    folder.write("solvers/a.sh", "cat");
    let log = folder.beside("log");
    let mut command = folder.program("script");
    command
        .args(["-qfec", &format!("exec timeout --foreground 300 {OJRUN} watch")])
        .arg(&log)
        .env("TERM", "xterm");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let screen = || std::fs::read_to_string(&log).unwrap_or_default();
    wait_until(|| screen().contains("Watching"));
    assert!(!screen().contains("\x1b[2J"));
    folder.write("solvers/a.sh", "echo 8");
    wait_until(|| screen().matches("Watching").count() >= 2);
    child.stdin.as_mut().unwrap().write_all(b"\x03").unwrap();
    child.wait().unwrap();
    assert!(screen().split_once("\x1b[2J").unwrap().1.contains("0 of 1 passed"));
}
