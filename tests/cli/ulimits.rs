//! A program that fails under one of the user's `ulimit`s gets JE, and no verdict of its own.

use crate::support::*;

#[test]
fn a_runtime_that_cannot_start_under_a_memory_limit_is_a_judge_error() {
    let java = "public class A { public static void main(String[] x) { System.out.println(7); } }";
    for (tool, file, text) in [("javac", "A.java", java), ("node", "a.js", "console.log(7)")] {
        if has(tool) {
            let folder = Folder::with_case();
            let run = folder.write(file, text).shell("ulimit -v 2000000; ojrun -t 1");
            run.exits(2).verdicts("JE").says("`ulimit -v`");
        }
    }
}

#[test]
fn only_a_failure_that_a_memory_limit_may_have_caused_is_excused() {
    let folder = Folder::of(
        "@@ 1.in: 7\n@@ 1.out: 7\n@@ a.c: int main(void) { return 3; }\n@@ b.c: typo
         @@ c.c: #include <stdlib.h> / int main(void) { void *volatile p = malloc(3000000000); return !p; }",
    );
    for flag in ["-v", "-d"] {
        let run = folder.shell(&format!("ulimit {flag} 2000000; ojrun"));
        run.verdicts("RE CE JE").says(&format!("`ulimit {flag}`"));
    }
}

#[test]
fn a_compiler_that_runs_into_a_file_size_limit_is_a_judge_error() {
    let folder = Folder::with_layout("a.c 1.in 1.out");
    let run = folder.run_under_ulimit("-f 10", "");
    run.exits(2).verdicts("JE").says("`ulimit -f`");
}
