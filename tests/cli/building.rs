//! The build cache.

use crate::support::*;

const PRINT_N: &str = "#include <stdio.h>\nint main(void) { printf(\"%d\", N); }";

/// Passes, passes again from the cache, and fails once the file has its new text.
#[track_caller]
fn assert_rebuilds(folder: &Folder, (file, new_text): (&str, &str)) {
    folder.run("").verdicts("AC").says("building");
    folder.run("").verdicts("AC").omits("building");
    folder.write(file, new_text).run("").verdicts("WA");
}

#[test]
fn a_changed_header_rebuilds() {
    let folder = Folder::with_case();
    folder
        .write("main.c", format!("#include \"a.h\"\n{PRINT_N}"))
        .write("a.h", "#include \"lib/b.h\"");
    assert_rebuilds(folder.write("lib/b.h", "#define N 7"), ("lib/b.h", "#define N 8"));
}

#[test]
fn a_header_that_only_the_compiler_finds_rebuilds() {
    let folder = Folder::with_case();
    folder.write("ojrun.toml", "languages.c.extra_flags = \"-I 'my include'\"");
    folder.write("main.c", format!("#include <n.h>\n{PRINT_N}"));
    assert_rebuilds(
        folder.write("my include/n.h", "#define N 7"),
        ("my include/n.h", "#define N 8"),
    );
}

#[test]
fn a_new_header_that_hides_another_rebuilds() {
    let folder = Folder::with_case();
    folder
        .write("ojrun.toml", "languages.c.extra_flags = '-Ifirst -Isecond'")
        .write("first/other.h", "");
    folder.write("main.c", format!("#include <sub/n.h>\n{PRINT_N}"));
    assert_rebuilds(
        folder.write("second/sub/n.h", "#define N 7"),
        ("first/sub/n.h", "#define N 8"),
    );
}

#[test]
fn a_changed_flag_rebuilds() {
    let folder = Folder::with_case();
    folder.write("main.c", PRINT_N).write("ojrun.toml", "languages.c.flags = '-DN=7'");
    assert_rebuilds(&folder, ("ojrun.toml", "languages.c.flags = '-DN=8'"));
}

#[test]
fn a_changed_compiler_rebuilds() {
    let folder = Folder::with_case();
    folder.write("main.c", PRINT_N).write("ojrun.toml", "languages.c.tools = './compiler'");
    folder.write_script("compiler", "exec cc -DN=7 \"$@\"");
    assert_rebuilds(&folder, ("compiler", "#!/bin/sh\nexec cc -DN=8 \"$@\""));
}

#[test]
fn a_changed_rust_module_or_variable_rebuilds() {
    let folder = Folder::with_case();
    folder.write(
        "main.rs",
        "mod n;\nfn main() { print!(\"{}{}\", n::N, option_env!(\"MORE\").unwrap_or(\"\")) }",
    );
    assert_rebuilds(folder.write("n.rs", "pub const N: u8 = 7;"), ("n.rs", "pub const N: u8 = 8;"));
    folder.write("n.rs", "pub const N: u8 = 7;").run("").verdicts("AC").omits("building");
    folder.shell("MORE=1 ojrun").verdicts("WA");
}

#[test]
fn a_changed_python_module_or_java_class_counts() {
    if has("python3") {
        let folder = Folder::with_case();
        assert_rebuilds(
            folder.write("main.py", "from n import N\nprint(N)").write("n.py", "N = 7"),
            ("n.py", "N = 8"),
        );
        assert!(!folder.path("__pycache__").exists());
    }
    if has("javac") {
        let folder = Folder::with_case();
        folder.write(
            "Main.java",
            "class Main { public static void main(String[] a) { System.out.print(Lib.N); } }",
        );
        assert_rebuilds(
            folder.write("Lib.java", "class Lib { static int N = 7; }"),
            ("Lib.java", "class Lib { static int N = 8; }"),
        );
    }
}

#[test]
fn a_syntax_error_is_ce_on_every_row_and_the_old_binary_is_not_run() {
    let folder = Folder::with_layout("main.c 1.in 1.out 2.in 2.out");
    folder.run("").verdicts("AC AC");
    let run = folder.write("main.c", format!("{ECHO_C} oops")).run("");
    run.verdicts("CE CE").exits(1).says("main.c:3").says_once("repeat");
    assert_eq!(run.column("cpu_ms"), ["", ""]);
}

#[test]
fn several_processes_build_the_same_source_once() {
    let folder = Folder::with_layout("main.c 1.in 1.out");
    let children: Vec<_> = (0..4).map(|_| folder.command("").spawn().unwrap()).collect();
    let runs: Vec<Run> = children.into_iter().map(|child| folder.wait(child)).collect();
    for run in &runs {
        run.exits(0).verdicts("AC");
    }
    assert_eq!(runs.iter().filter(|run| run.text.contains("building")).count(), 1);
}

#[test]
fn online_judge_is_defined() {
    if has("g++") {
        let source = ECHO_C.replace(
            "int c;",
            "\n#ifndef ONLINE_JUDGE\nfreopen(\"in.txt\", \"r\", stdin);\n#endif\nint c;",
        );
        Folder::with_case().write("main.cpp", source).run("").verdicts("AC");
    }
}

#[test]
fn a_missing_compiler_is_a_skip_that_names_it() {
    let folder = Folder::with_layout("main.c solvers/other.sh 1.in 1.out");
    folder.write("ojrun.toml", "languages.c.tools = ['no-such-cc']");
    folder.run("").verdicts("SKIP AC").exits(2).says("install no-such-cc");
    folder.run("--allow-skip").exits(0);
    Folder::with_layout("main.cpp 1.in 1.out")
        .shell("PATH=/nowhere $(which ojrun)")
        .verdicts("SKIP")
        .says("install g++");
}

#[test]
fn a_compiler_that_hangs_or_floods_is_stopped() {
    for (script, flags, words) in [
        ("sleep 30", "--build-timeout 0.2", "stopped after 200 ms"),
        ("head -c 300000000 /dev/zero >&2; sleep 30", "", "stopped after printing"),
    ] {
        let folder = Folder::with_layout("main.c 1.in 1.out");
        folder.write("ojrun.toml", "languages.c = { tools = './compiler', version = '' }");
        folder.write_script("compiler", script).run(flags).verdicts("CE").says(words);
        folder.assert_nothing_is_left();
    }
}

#[test]
fn a_run_works_without_a_cache_and_after_a_damaged_one() {
    let folder = Folder::with_layout("main.c 1.in 1.out");
    folder.shell("XDG_CACHE_HOME=/dev/null/x ojrun").exits(0).says("builds are not kept");
    folder.shell("ojrun && find ../cache -name receipt -exec truncate -s 9 {} + && ojrun").exits(0);
    folder.assert_nothing_is_left();
}

#[test]
fn a_compiler_without_gccs_headers_gets_a_hint() {
    let folder = Folder::with_case();
    folder.write("main.cpp", ECHO_C).write("ojrun.toml", "languages.cpp.tools = './clang'");
    let error = "main.cpp:1:10: fatal error: 'bits/stdc++.h' file not found";
    folder.write_script("clang", &format!("echo \"{error}\" >&2; exit 1"));
    folder.run("").verdicts("CE").says("it needs bits/stdc++.h, which only GCC has");
}

#[test]
fn a_library_that_is_not_installed_is_not_a_compile_error() {
    let folder = Folder::with_case();
    folder.write("main.c", "#include <boost/none.hpp>\nint main() {}");
    folder.run("").verdicts("SKIP").exits(2).says("boost/none.hpp; install Boost");
    // One that lies nearby needs only a flag.
    folder.write("main.c", "#include <atcoder/none>\nint main() {}").write("lib/atcoder/none", "");
    folder.run("").verdicts("CE").says("--flags -Ilib");
    folder.write("main.c", "#include <stido.h>\nint main() {}").run("").verdicts("CE");
}
