//! In the sandbox, a solver can use its own files and processes, and no others, with each version of
//! Landlock.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use crate::support::*;

/// The versions of Landlock in Linux 5.15, 6.1, 6.2, 6.8, 6.10 and 6.12.
const VERSIONS: [u32; 6] = [1, 2, 3, 4, 5, 6];

/// A name that no other test uses in `/tmp`.
fn unique_name(folder: &Folder) -> String {
    format!("ojrun{}", folder.beside("").file_name().unwrap().display())
}

/// Each sandbox level with each version of Landlock, as the start of a line of shell.
fn commands() -> Vec<String> {
    let mut commands = Vec::new();
    for version in VERSIONS {
        for level in ["guard", "strict"] {
            commands
                .push(format!("OJRUN_LANDLOCK_VERSION={version} ojrun -t 60 --sandbox {level}"));
        }
    }
    commands
}

fn with_ordinary_solver() -> Folder {
    let folder = Folder::new(&[("a.py", include_str!("../fixtures/ordinary.py")), ("1.out", "ok")]);
    folder.write("1.in", unique_name(&folder));
    folder
}

#[test]
fn ordinary_things_work_with_each_version_of_landlock() {
    if !has_sandbox() {
        return;
    }
    let folder = with_ordinary_solver();
    for command in commands() {
        folder.shell(&command).verdicts("AC").exits(0).omits("warning");
    }
    assert!(!Path::new("/tmp").join(unique_name(&folder)).exists());
    folder.assert_nothing_is_left();
}

#[test]
fn ordinary_things_work_without_root_and_in_timed_runs() {
    if !has_sandbox() {
        return;
    }
    with_ordinary_solver().run_unprivileged("-t 60 --sandbox strict").verdicts("AC");
    let folder = with_ordinary_solver();
    folder.write("b.py", folder.read("a.py"));
    folder.run("compare -t 60 --budget 0.1").verdicts("AC AC").exits(0).says(" of 1 case in ");
}

#[test]
fn other_files_and_processes_are_safe_with_each_version_of_landlock() {
    if !has_sandbox() {
        return;
    }
    let folder =
        Folder::new(&[("a.py", include_str!("../fixtures/harmful.py")), ("1.out", "done")]);
    let precious = folder.write("../home/precious", "safe").beside("home/precious");
    let mut other = Command::new("sleep").arg("600").process_group(0).spawn().unwrap();
    folder.write("1.in", format!("{}\n{}\n", precious.display(), other.id()));
    let changed =
        |path: &Path| fs::metadata(path).map(|file| (file.ctime(), file.ctime_nsec())).unwrap();
    let times = || [changed(&precious), changed(&folder.path("1.in"))];
    let before = times();
    let runs = Vec::from_iter(commands().iter().map(|command| {
        let is_old = if command.contains("=6") { "" } else { "1" };
        folder.shell(&format!("LC_OLD_LANDLOCK={is_old} {command}"))
    }));
    other.kill().unwrap();
    other.wait().unwrap();
    for run in runs {
        run.verdicts("AC");
    }
    assert_eq!(times(), before);
}

#[test]
fn each_run_has_its_own_files_in_tmp_and_an_old_one_stays() {
    if !has_sandbox() {
        return;
    }
    let old = tempfile::NamedTempFile::new_in("/tmp").unwrap();
    fs::write(&old, "old").unwrap();
    let path = old.path().display();
    let folder = Folder::new(&[]);
    folder.write("solvers/a.sh", format!("cat >>{path}; sleep 0.05; cat {path}"));
    for number in 1..=4 {
        folder.add(&format!("@@ {number}.in: {number}\n@@ {number}.out: {number}"));
    }
    for level in sandbox_levels() {
        folder.run(&format!("-j 2 --sandbox {level}")).verdicts("AC AC AC AC").exits(0);
    }
    assert_eq!(fs::read_to_string(&old).unwrap(), "old");
}

#[test]
fn a_solver_can_compile_and_run_a_program() {
    if !has_sandbox() {
        return;
    }
    let folder = Folder::with_case();
    let program = format!("/tmp/{}", unique_name(&folder));
    let source = "int putchar(int); int main(void) { putchar(55); }";
    folder.write(
        "solvers/a.sh",
        format!("echo '{source}' >{program}.c; cc -o {program} {program}.c; {program}"),
    );
    for level in sandbox_levels() {
        folder.run(&format!("-t 60 --sandbox {level}")).verdicts("AC");
    }
}

#[test]
fn a_library_crate_builds_with_the_first_landlock() {
    if has_sandbox() {
        let folder = Folder::of(
            "@@ Cargo.toml: [package] / name = 'seven' / version = '1.0.0' / edition = '2021'
             @@ src/lib.rs: pub fn seven() -> u8 { 7 }
             @@ src/main.rs: fn main() { println!(\"{}\", seven::seven()) }
             @@ tests/1.in: 7\n@@ tests/1.out: 7",
        );
        folder.shell("OJRUN_LANDLOCK_VERSION=1 ojrun").verdicts("AC");
    }
}

#[test]
fn a_solver_can_lift_its_stack_limit() {
    let folder = Folder::with_case();
    if can(folder.shell("ulimit -s unlimited").code == 0, "no hard limit on the stack") {
        folder
            .write("solvers/a.sh", "ulimit -s unlimited && cat")
            .run("--sandbox off")
            .verdicts("AC");
    }
}

#[test]
fn a_harmless_call_that_must_be_refused_is_a_judge_error() {
    if !has_sandbox() {
        return;
    }
    let folder = Folder::with_case();
    let path = format!("/tmp/{}", unique_name(&folder));
    let bind = format!("import socket\ntry: socket.socket(socket.AF_UNIX).bind({path:?})\n");
    folder.write("a.py", format!("{bind}except OSError: exit()\nprint(7)"));
    folder.write("b.py", format!("{bind}except OSError: pass\nprint(7)"));
    folder.run("").verdicts("JE AC").says("the sandbox cannot let a program make a socket in /tmp");
}

#[test]
fn without_landlock_or_a_listener_strict_refuses_once() {
    if !has_sandbox() {
        return;
    }
    let folder = Folder::with_layout("1.in 1.out 2.in 2.out");
    let holder = compile_fixture("hold_listener").display().to_string();
    folder
        .write("solvers/a.sh", "touch $TMPDIR/a && chmod 600 $TMPDIR/a && cat")
        .write("solvers/b.sh", "cat");
    for (start, lack) in [("OJRUN_LANDLOCK_VERSION=0", "Landlock"), (&holder, "seccomp listener")] {
        let run = folder.shell(&format!("{start} ojrun --sandbox strict"));
        run.exits(2).says_once(lack).verdicts("");
    }
    folder.shell(&format!("{holder} ojrun")).verdicts("JE JE AC AC").says_once("seccomp listener");
}

#[test]
fn a_reference_that_uses_tmp_makes_the_right_answer() {
    if has_sandbox() {
        let folder = Folder::new(&[("1.in", "7\n")]);
        let path = format!("/tmp/{}", unique_name(&folder));
        folder.write("solvers/a.sh", format!("cat >{path}; cat {path}; echo end"));
        folder.run("bless").exits(0);
        assert_eq!(folder.read("1.ans"), "7\nend\n");
    }
}

#[test]
fn an_old_file_in_tmp_that_is_in_the_way_is_a_judge_error() {
    if has_sandbox() {
        let old = tempfile::NamedTempFile::new_in("/tmp").unwrap();
        let folder = Folder::with_case();
        folder.write("solvers/a.sh", format!("rm {} && cat", old.path().display()));
        folder.run("").verdicts("JE").says("which is there already; remove it");
        assert!(old.path().exists());
    }
}

#[test]
fn a_call_that_a_signal_interrupts_is_not_blamed_on_the_solver() {
    let folder = Folder::with_layout("1.in 1.out 2.in 2.out 3.in 3.out 4.in 4.out 5.in 5.out");
    folder.add(
        "@@ a.c
         #include <fcntl.h>
         #include <signal.h>
         #include <stdio.h>
         #include <sys/time.h>
         #include <unistd.h>
         static void ignore(int signal) {}
         int main(void) {
             sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, 0);
             setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, 0);
             for (int i = 0; i < 5000; i++) if (close(open(\"/dev/null\", O_RDONLY))) return 1;
             puts(\"7\");
         }",
    );
    folder.run("").verdicts("AC AC AC AC AC");
}
