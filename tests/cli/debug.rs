//! `--debug`.

use crate::support::*;

#[test]
fn a_debug_build_shows_the_line_of_an_error_that_a_plain_one_hides() {
    let folder = Folder::of(
        r#"@@ 1.in: 7
        @@ 1.out: 7
        @@ a.c: #include <stdio.h> / int main(void) { int n; scanf("%d", &n); / volatile int big = n * 1000000000; / printf("%d", n); }
        @@ b.cpp: #include <cstdio> / int main() { int *cells = new int[7], n; scanf("%d", &n); / cells[0] = n; / volatile int past = cells[n]; printf("%d", n); }
        @@ c.rs: fn main() { / let n = std::io::read_to_string(std::io::stdin()).unwrap().len(); / std::hint::black_box(n - 7); println!("7"); }"#,
    );
    let plain = folder.run("");
    assert_eq!(plain.verdicts("AC AC AC").column("build"), [""; 3]);
    let run = folder.run("--debug");
    run.verdicts("RE RE RE")
        .says("undefined behaviour (signed integer overflow); at a.c:3")
        .says("at b.cpp:4")
        .says("at c.rs:3")
        .says("1.in --debug")
        .says("#0 main")
        .omits("libc_start")
        .omits("/rustc/");
    assert_eq!(run.column("build"), ["debug"; 3]);
}

#[test]
fn the_message_names_what_the_address_sanitizer_found() {
    let source = "#include <stdlib.h>\nint main(void) { volatile int *volatile cell = malloc(4);\n\
                  free((void *)cell); return *cell; }";
    let run = Folder::with_case().write("a.c", source).run("--debug");
    assert_eq!(run.column("message"), ["AddressSanitizer reports heap-use-after-free; at a.c:3"]);
}

#[test]
fn a_crash_suggests_a_debug_build_which_shows_the_failed_assertion() {
    let folder = Folder::with_case();
    folder.write(
        "a.cpp",
        "#include <vector>\nint main() {\nstd::vector<int> none;\nreturn none[0]; }\n",
    );
    folder.run("").verdicts("RE").says("`--debug` looks for the line");
    folder.run("--debug").says("this->size()' failed").says("a.cpp:4").omits("looks for the line");
}

#[test]
fn debug_timings_and_failures_stay_out_of_the_gate() {
    let folder = Folder::with_case();
    folder.run("-c cat --debug --csv debug.csv").exits(0);
    folder.run("-c cat --baseline debug.csv --max-slowdown 5").exits(2).says("no timings");
    folder.run("-c false --debug --csv debug.csv").exits(1);
    folder.run("-c false --baseline debug.csv").exits(1);
    folder.run("-c false --baseline debug.csv --debug").exits(0);
    for refused in [
        "compare -c cat -c tac --debug",
        "--against HEAD --debug",
        "--baseline debug.csv --max-slowdown 5 --debug",
    ] {
        folder.run(refused).exits(2).says("--debug");
    }
}

#[test]
fn a_panic_in_go_is_not_blamed_on_a_sanitizer() {
    if has("go") {
        let source = "package main\nfunc main() { var none []int; print(none[0]) }";
        let run = Folder::with_case().write("a.go", source).run("--debug");
        run.verdicts("RE").says("exited with code 2").omits("undefined behaviour");
    }
}
