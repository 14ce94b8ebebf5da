//! The command that is suggested for cases without a solver.

use crate::support::*;

fn three_problems() -> Folder {
    Folder::of(
        "@@ a.py: print(input())
         @@ b.py: print(2 * int(input()))
         @@ c.py: print(int(input()) ** 2)
         @@ input.txt: 3
         @@ output.txt: 9",
    )
}

#[test]
fn the_suggested_source_has_passed_and_the_case_stays_unjudged() {
    if !has_sandbox() {
        return;
    }
    let folder = three_problems();
    folder.run("").exits(2).says("`ojrun c.py .` passes");
    folder.run("c.py .").exits(0);
}

#[test]
fn cases_of_several_problems_get_a_command_each() {
    if !has_sandbox() {
        return;
    }
    let folder = three_problems();
    folder.add("@@ input2.txt: 4\n@@ output2.txt: 8");
    folder.run("").exits(2).says("`ojrun b.py input2.txt`").says("`ojrun c.py input.txt`");
}

#[test]
fn a_source_that_passes_only_with_a_hinted_flag_gets_that_flag() {
    if !has_sandbox() {
        return;
    }
    let folder = three_problems();
    folder.write("c.py", "print(int(input()) ** 2)\nexit(1)");
    folder.run("").exits(2).says("`ojrun c.py . --ignore-exit-code` passes");
}

#[test]
fn a_source_that_builds_only_with_a_flag_gets_that_flag() {
    if !has_sandbox() {
        return;
    }
    let folder = Folder::of("@@ a.py: print(input())\n@@ b.py: print(input())");
    folder.add("@@ input.txt: 3\n@@ output.txt: 9");
    let source = "#include <cstdio>\nint main() { int n; scanf(\"%d\", &n); int *p = n * n; printf(\"%ld\", (long)p); }";
    folder
        .write("c.cpp", source)
        .run("")
        .exits(2)
        .says("`ojrun c.cpp . --flags -fpermissive` passes");
}

#[test]
fn a_solver_that_has_other_cases_is_tried_if_there_is_no_other() {
    if !has_sandbox() {
        return;
    }
    let folder = Folder::of(
        "@@ a.py: print(input())\n@@ a1.in: 3\n@@ a1.out: 3
         @@ b.py: print(2 * int(input()))\n@@ b1.in: 3\n@@ b1.out: 6
         @@ practice.in: 4\n@@ practice.out: 8",
    );
    folder.run("").exits(2).says("`ojrun b.py ").says("` passes");
}

#[test]
fn a_source_that_takes_the_path_of_its_input_gets_that_flag() {
    if !has_sandbox() {
        return;
    }
    let folder = three_problems();
    folder.write("c.py", "import sys\nprint(int(open(sys.argv[1]).read()) ** 2)");
    folder.run("").exits(2).says("`ojrun c.py . --args '{input}'` passes");
}

#[test]
fn no_command_is_suggested_if_every_source_fails() {
    if !has_sandbox() {
        return;
    }
    let folder = three_problems();
    folder.write("output.txt", "7\n");
    folder.run("").exits(2).says("none of the 3 possible sources passes").omits("a.py");
}

#[test]
fn nothing_is_tried_by_list_or_without_a_sandbox() {
    let folder = three_problems();
    for arguments in ["list", "--sandbox off", "--allow-skip"] {
        folder.run(arguments).says("for example").omits("passes");
    }
}

#[test]
fn a_source_that_nobody_has_named_cannot_read_the_user_s_files() {
    if !has_sandbox() {
        return;
    }
    let folder = three_problems();
    let private = folder.beside("home/private");
    std::fs::write(&private, "9").unwrap();
    folder.write("c.py", format!("input()\nprint(open('{}').read())", private.display()));
    folder.run("").exits(2).says("none of the 3 possible sources passes");
    folder.run("c.py .").exits(0);
}

#[test]
fn a_solver_that_has_cases_of_its_own_is_tried_too() {
    let folder = Folder::of(
        "@@ twice.py: print(2 * int(input())) @@ twice.in: 1 @@ twice.out: 2
        @@ thrice.py: print(3 * int(input())) @@ thrice.in: 1 @@ thrice.out: 3
        @@ half.py: print(int(input()) // 2) @@ half.in: 2 @@ half.out: 1
        @@ square.py: print(int(input()) ** 2) @@ mine.in: 5 @@ mine.out: 15",
    );
    if has_sandbox() {
        folder.run("").exits(2).says("`ojrun thrice.py . --problem .` passes");
    }
}

#[test]
fn the_only_script_is_suggested() {
    for name in ["cut.sh", "solve"] {
        let folder = Folder::of("@@ tests/1.in: 7 @@ tests/1.out: 7 @@ run_tests.sh: exit 1");
        folder.write_script(name, "#!/bin/sh\ncat\n");
        if has_sandbox() {
            folder.run("").exits(2).says(&format!("`ojrun {name} tests` passes"));
        }
    }
}

#[test]
fn a_source_in_no_known_language_is_named() {
    let folder = Folder::of("@@ a/1.in: 7 @@ a/1.out: 7 @@ a/main.ex: IO.puts(7)");
    folder.run("").exits(2).says("a/main.ex is in no known language");
}
