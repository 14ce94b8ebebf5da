//! Nothing from the cache or a journal is used once what it depends on has changed.

use std::fs;
use std::io::{Read, Write};
use std::process::Stdio;

use crate::resume::reuses;
use crate::support::*;

fn sums() -> Folder {
    Folder::of("@@ tests/1.in: 1 2\n@@ tests/1.out: 3\n@@ tests/2.in: 4 5\n@@ tests/2.out: 9")
}

#[test]
fn a_java_class_behind_a_wildcard_import_is_built_again() {
    if !has("javac") {
        return;
    }
    let folder = sums();
    folder.write(
        "Main.java",
        "import java.util.*; import util.*; public class Main { public static void main(String[] x) {
         Scanner in = new Scanner(System.in); System.out.println(Add.of(in.nextInt(), in.nextInt())); } }",
    );
    let add = |sum| {
        format!(
            "package util; public class Add {{ public static int of(int a, int b) {{ return {sum}; }} }}"
        )
    };
    folder
        .write("util/Add.java", add("a + b"))
        .write("notes.txt", "")
        .run("Main.java tests")
        .verdicts("AC AC");
    // javac looks at every file in the folder, and opens only some.
    folder.write("notes.txt", "new").run("Main.java tests").omits("building");
    folder.write("util/Add.java", add("a - b")).run("Main.java tests").verdicts("WA WA");
}

#[test]
fn a_header_that_was_missing_is_noticed_when_it_appears() {
    let folder = sums();
    folder.add(
        r#"@@ ojrun.toml: languages.c.extra_flags = "-Ilib"
        @@ a.c
        #include <stdio.h>
        #if __has_include(<k.h>)
        #include <k.h>
        #else
        #define K 0
        #endif
        int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b + K); }"#,
    );
    folder.run("").verdicts("AC AC");
    folder.write("lib/other.h", "").run("").verdicts("AC AC");
    folder.run("").omits("building");
    folder.write("lib/k.h", "#define K 1").run("").verdicts("WA WA");
}

#[test]
fn a_case_is_generated_again_when_a_file_with_a_computed_name_changes() {
    let folder = Folder::of(
        r#"@@ problem.toml: generate = [{ name = "g", seeds = "1..2" }]
        @@ solvers/gen.sh: cat "${0%/*}/w$1.txt"
        @@ solvers/w1.txt: 1
        @@ solvers/w2.txt: 1
        @@ solvers/sol.sh: cat
        @@ solvers/a.sh: echo 1"#,
    );
    folder.run("--variant a.sh").verdicts("AC AC");
    let run = folder.write("solvers/w1.txt", "2\n").run("--variant a.sh");
    run.verdicts("WA AC").says("generated 1 input and 1 answer");
}

#[test]
fn a_command_depends_on_the_modules_that_it_imports() {
    if !has("python3") {
        return;
    }
    let folder = sums();
    folder.add("@@ a.py: import lib; print(lib.add(*map(int, input().split())))\n@@ lib.py: add = lambda a, b: a + b");
    let run = || folder.run("-c 'python3 a.py' tests --resume");
    reuses(run(), "--").verdicts("AC AC");
    // Python lists its folder, in which the report has appeared since.
    reuses(run(), "rr");
    folder.add("@@ lib.py: add = lambda a, b: a - b");
    reuses(run(), "--").verdicts("WA WA");
}

#[test]
fn a_result_depends_on_the_files_and_variables_that_its_own_test_run_used() {
    let folder = sums();
    folder.add(
        r#"@@ solvers/a.sh: read a b; read c <"${0%/*}/k$a.dat"; echo $((a + b + c + ${MORE:-0}))
        @@ solvers/k1.dat: 0
        @@ solvers/k4.dat: 0"#,
    );
    let run = |variables: &str| folder.shell(&format!("{variables} ojrun --resume"));
    reuses(run(""), "--").verdicts("AC AC");
    reuses(run("GITHUB_RUN_ID=7 SSH_TTY=/dev/x SLURM_JOB_ID=1 TERM=other"), "rr");
    folder.write("solvers/k4.dat", "1\n");
    reuses(run(""), "r-").verdicts("AC WA");
    reuses(run("MORE=1"), "--").verdicts("WA WA");
}

#[test]
fn a_variable_that_is_not_in_the_fingerprint_does_not_reach_the_solver() {
    let folder = Folder::with_case();
    folder.write("solvers/a.sh", "cat; echo $GITHUB_RUN_ID $SLURM_JOB_ID");
    for start in ["", "OJRUN_PORTABLE=1"] {
        folder.shell(&format!("{start} GITHUB_RUN_ID=1 SLURM_JOB_ID=2 ojrun")).verdicts("AC");
    }
}

#[test]
fn a_script_depends_on_its_interpreter_and_on_where_its_links_lead() {
    let folder = Folder::of("@@ 1.in: 7\n@@ 1.out: 7\n@@ v1/n: 7\n@@ v2/n: 8");
    folder.write_script("interpreter", "cat \"$(realpath current)/n\"");
    folder
        .write_script("script", "")
        .write("script", format!("#!{}\n", folder.path("interpreter").display()));
    let run = |change: &str| folder.shell(&format!("{change}; ojrun -c ./script 1.in --resume"));
    reuses(run("ln -s v1 current"), "-").verdicts("AC");
    reuses(run("true"), "r");
    reuses(run("ln -sfn v2 current"), "-").verdicts("WA");
    folder.write_script("interpreter", "echo 7");
    reuses(run("true"), "-").verdicts("AC");
}

#[test]
fn what_cannot_be_observed_is_done_again() {
    let folder = Folder::with_layout("a.c 1.in 1.out");
    for _ in 0..2 {
        reuses(folder.shell("OJRUN_PORTABLE=1 ojrun --resume"), "-").says("building");
    }
    if has("python3") {
        let asks_a_server =
            "import socket; socket.socket(socket.AF_UNIX).connect_ex('server'); print(7)";
        folder.write("b.py", asks_a_server);
        for _ in 0..2 {
            reuses(folder.run("b.py 1.in --resume"), "-").verdicts("AC");
        }
    }
}

#[test]
fn a_damaged_file_in_the_cache_is_made_again() {
    let folder = Folder::of(
        "@@ problem.toml: generate = [{ name = 'g', seeds = 1 }]\n@@ solvers/gen.sh: echo 7",
    );
    folder.write("solvers/sol.c", ECHO_C).write("solvers/a.sh", "echo 7").run("").verdicts("AC AC");
    for name in ["main", "answer", ".printed", "*.manifest"] {
        let truncate = format!(
            "find $XDG_CACHE_HOME -type f -name '{name}' -print -exec truncate -s 0 {{}} +"
        );
        assert_ne!(folder.shell(&truncate).stdout, "");
        folder.run("").verdicts("AC AC").exits(0);
    }
}

#[test]
fn a_build_serves_another_checkout_unless_it_has_a_path_of_the_first_in_it() {
    let folder = Folder::new(&[]);
    let reads_beside_itself = r#"#include <stdio.h>
        int main(void) { putchar(fgetc(fopen(__FILE__ ".txt", "r"))); }"#;
    for (checkout, text) in [("one", "7"), ("two", "8")] {
        folder.add(&format!(
            "@@ {checkout}/1.in: 7\n@@ {checkout}/1.out: 7\n@@ {checkout}/b.c.txt: {text}"
        ));
        folder
            .write(&format!("{checkout}/a.c"), ECHO_C)
            .write(&format!("{checkout}/b.c"), reads_beside_itself);
    }
    folder.shell("cd one; ojrun").exits(0);
    folder.shell("cd two; ojrun a.c").exits(0).omits("building");
    folder.shell("cd two; ojrun b.c").exits(1).says("building");
}

#[test]
fn shards_of_checkouts_that_differ_do_not_merge() {
    let folder = Folder::new(&[]);
    let merge = |change: &str, flags: &str| {
        for checkout in ["one", "two"] {
            let _ = fs::remove_dir_all(folder.path(checkout));
            folder.add(&format!(
                "@@ {checkout}/1.in: 1\n@@ {checkout}/1.out: 1\n@@ {checkout}/2.in: 2\n@@ {checkout}/2.out: 2
                 @@ {checkout}/more.dat: 0"
            ));
            folder.write_script(
                &format!("{checkout}/solvers/a"),
                "read n; read m <\"${0%/*}/../more.dat\"; echo $n",
            );
            folder.write_script(&format!("{checkout}/compare"), "cmp -s \"$2\" \"$3\"");
        }
        let shard = "ojrun --checker compare --shard";
        folder.shell(&format!(
            "(cd one; {shard} 1/2 --csv ../1.csv); (cd two; {change}; {shard} 2/2 --csv ../2.csv {flags}); ojrun report 1.csv 2.csv"
        ))
    };
    merge("touch 1.out", "").exits(0);
    merge("echo 9 >1.out", "").exits(2).says("a different run");
    merge("printf '\\0' >>solvers/a", "").exits(2).says("a different run");
    merge("true", "--checker-time-limit 3").exits(2).says("a different run");
    merge("echo 1 >more.dat", "").exits(2).says("different versions of more.dat");
}

#[test]
fn a_file_that_changes_during_a_run_is_named() {
    // The solver waits on its second case until the test has made the change.
    let solver = r#"here=${0%/*}; . "$here/../lib.txt"; read a b
        if [ $a = 4 ]; then touch "$TMPDIR/waiting"; for i in $(seq 1200); do [ -e "$here/go" ] && break; sleep 0.05; done; fi
        echo $((a + b))"#;
    for file in ["solvers/a.sh", "lib.txt", "tests/1.in", "tests/1.out"] {
        let folder = sums();
        folder.write("solvers/a.sh", solver).write("lib.txt", "true");
        let child = folder.command("-j 1 -t 60").spawn().unwrap();
        let is_waiting = |entry: walkdir::DirEntry| entry.file_name() == "waiting";
        wait_until(|| {
            walkdir::WalkDir::new(folder.beside("tmp")).into_iter().flatten().any(is_waiting)
        });
        folder.write(file, folder.read(file) + "\n").write("solvers/go", "");
        folder.wait(child).exits(2).says(&format!("{file} changed during the run"));
    }
}

#[test]
fn an_answer_that_a_solver_overwrites_is_a_judge_error() {
    let folder = Folder::of("@@ f.in: 1\n@@ f.out: 2\n@@ solvers/a.sh: tee \"${0%/*}/../f.out\"");
    let run = folder.run("--sandbox off --csv out.csv");
    run.exits(2).shows("JE a.sh case f: f.out changed during the run");
    folder.run("report out.csv --allow-skip").exits(2).says("f.out changed during the run, so");
}

#[test]
fn another_jvm_is_no_input() {
    if !has("javac") {
        return;
    }
    let folder = Folder::with_case();
    folder.write(
        "Main.java",
        "public class Main { public static void main(String[] a) throws Exception {
             System.in.transferTo(System.out); } }",
    );
    folder.shell("ojrun").exits(0);
    // The other JVM is running once it has echoed a byte, and ends when its input is closed.
    let mut other = folder.program("java").arg("Main.java").stdin(Stdio::piped()).spawn().unwrap();
    other.stdin.as_mut().unwrap().write_all(b"\n").unwrap();
    other.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let run = folder.shell("ojrun --resume");
    folder.wait(other);
    run.exits(0).says("1 reused");
}

#[test]
fn a_new_name_in_a_large_folder_that_a_solver_lists_is_noticed() {
    let folder = Folder::of("@@ tests/1.in: 1\n@@ tests/1.out: 600");
    let names = folder.beside("home/names");
    fs::create_dir(&names).unwrap();
    for number in 0..600 {
        fs::write(names.join(format!("a-name-that-takes-room-{number}")), "").unwrap();
    }
    folder
        .write("solvers/a.py", format!("import os\nprint(len(os.listdir('{}')))", names.display()));
    // A listing is stored only once its folder has not changed for two seconds.
    let modified = names.metadata().unwrap().modified().unwrap();
    wait_until(|| modified.elapsed().is_ok_and(|age| age.as_millis() > 2100));
    folder.run("").verdicts("AC");
    folder.run("--resume").says("1 reused");
    fs::write(names.join("new"), "").unwrap();
    folder.run("--resume").verdicts("WA");
}
