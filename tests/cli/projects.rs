//! Solvers that are built with their project's Makefile or `CMakeLists.txt`.

use crate::against::GIT;
use crate::support::*;

const CASE: &str = "@@ tests/1.in: 7\n@@ tests/1.out: 7\n";
/// A program that prints `BASE + EXTRA`, and needs `-Iinclude` and a second source.
const SOURCES: &str = r#"
@@ src/main.c: #include <stdio.h> / #include "value.h" / int main() { printf("%d", value()); }
@@ src/value.c: #include "value.h" / int value(void) { return BASE + EXTRA; }
@@ include/value.h: #define BASE 5 / int value(void);
"#;
const MAKEFILE: &str = "CFLAGS = -Iinclude -DEXTRA=2
all: prog test
prog: $(patsubst %.c,%.o,$(wildcard src/*.c))
\t$(CC) -o $@ $^
test: prog
\tfalse
";
const LISTS: &str = "cmake_minimum_required(VERSION 4.9)
project(p C)
include_directories(include)
add_library(value SHARED src/value.c)
target_compile_definitions(value PRIVATE EXTRA=2)
add_executable(prog src/main.c)
target_link_libraries(prog value)
add_executable(unit tests/unit.c)
";
/// A program that prints 7 if it is optimised and `WRONG` is not defined.
const OPTIMISED: &str = "#include <stdio.h>
int main() {
#if defined __OPTIMIZE__ && !defined WRONG
    puts(\"7\");
#endif
}
";

fn make_project() -> Option<Folder> {
    let folder = has("make").then(|| Folder::of(CASE))?;
    folder.add(SOURCES).write("Makefile", MAKEFILE);
    Some(folder)
}

#[test]
fn a_make_project_is_built_elsewhere_and_only_when_it_changes() {
    let Some(folder) = make_project() else { return };
    for level in sandbox_levels() {
        folder.run(&format!("--sandbox {level}")).keys(".:main.c:1").exits(0).omits("warning");
    }
    assert_eq!(folder.entries(""), ["Makefile", "include", "ojrun-report.csv", "src", "tests"]);
    assert_eq!(folder.entries("src"), ["main.c", "value.c"]);
    folder.add("@@ tests/2.in: 7\n@@ tests/2.out: 7");
    folder.run("--resume --case 1").verdicts("AC").omits("building");

    let run = || folder.run("--resume --case 1");
    folder.add("@@ include/value.h: #define BASE 6 / int value(void);");
    run().verdicts("WA");
    folder.write("Makefile", MAKEFILE.replace("EXTRA=2", "EXTRA=1"));
    run().verdicts("AC");
    folder.add("@@ src/added.c: oops");
    run().verdicts("CE").says("src/added.c");
}

#[test]
fn a_makefile_may_write_to_folders_that_git_has_not_kept() {
    let Some(folder) = make_project() else { return };
    folder.write(
        "Makefile",
        "bin/main: $(patsubst src/%.c,obj/%.o,$(wildcard src/*.c))\n\tgcc -o $@ $^\n\
         obj/%.o: src/%.c\n\tgcc -Iinclude -DEXTRA=2 -c $< -o $@\n",
    );
    let before = folder.entries("");
    for sandbox in sandbox_levels() {
        folder.run(&format!("--sandbox {sandbox} --csv ../report.csv")).exits(0).omits("directly");
    }
    assert_eq!(folder.entries(""), before);
}

#[test]
fn what_an_earlier_build_has_left_is_not_used() {
    let Some(folder) = make_project() else { return };
    folder.shell("make prog").exits(0);
    folder.add("@@ include/value.h: #define BASE 6 / int value(void);");
    folder.run("").verdicts("WA");

    let rules = "prog: src/main.c include/value.h\n\t/usr/bin/cc -Iinclude -DEXTRA=0 src/*.c -o $@\n\
                 include/value.h: value.txt\n\tcp $< $@\n";
    folder.write("Makefile", rules).add("@@ value.txt: #define BASE 7 / int value(void);");
    folder.write_script("prog", "#!/bin/sh\necho 1");
    folder.shell("touch -t 200101010000 value.txt src/main.c; ojrun").verdicts("AC");
    folder.add("@@ value.txt: #define BASE 8 / int value(void);").run("").verdicts("WA");
}

#[test]
fn a_makefile_may_use_the_folders_beside_its_own_or_be_called_by_another() {
    if !has("make") {
        return;
    }
    let folder = Folder::of(CASE);
    folder.add(&SOURCES.replace("src/value.c", "lib/value.c"));
    let rule = "all:\n\tgcc-99 -I../include -DEXTRA=2 main.c ../lib/value.c -o ../bin/prog\n";
    folder.write("src/Makefile", rule);
    let level = sandbox_levels().pop().unwrap();
    let run = || folder.run(&format!("--sandbox {level}"));
    run().keys(".:main.c:1").exits(0).omits("warning");

    folder
        .write(
            "Makefile",
            "export CFLAGS = -I../include -DEXTRA=2\nall:\n\t$(MAKE) -C lib\n\t(cd src && make)\n",
        )
        .write("lib/Makefile", "libvalue.a: value.o\n\tar rcs $@ $^\n")
        .write("src/Makefile", "main: main.o ../lib/libvalue.a\n");
    run().keys(".:main.c:1").exits(0).omits("warning");
}

#[test]
fn a_makefile_may_use_a_library_beside_the_repository() {
    let Some(folder) = (has("make") && has("git")).then(|| Folder::of(CASE)) else { return };
    let main = "#include <stdio.h>\n#include \"seven.h\"\nint main() { printf(\"%d\", SEVEN); }";
    folder.write("main.c", main).write("tests/1.out", "7");
    folder.write("../lib/seven.h", "#define SEVEN 7");
    folder.write("Makefile", "prog: main.c\n\tcc -I../lib -o prog main.c\n");
    folder.shell(&format!("git init -q && git add . && {GIT} commit -qm first")).exits(0);
    for sandbox in sandbox_levels() {
        folder.run(&format!("--sandbox {sandbox}")).exits(0).verdicts("AC");
    }
    folder.write("../lib/seven.h", "#define SEVEN 8");
    folder.run("--against HEAD").exits(1).verdicts("WA");
}

#[test]
fn a_cmake_project_that_lacks_a_package_is_skipped() {
    if has("cmake") {
        let folder = Folder::with_case();
        let lists = format!("{LISTS}\nfind_package(Absent REQUIRED)");
        folder.add(SOURCES).write("CMakeLists.txt", lists);
        folder.run("").exits(2).verdicts("SKIP").says("needs Absent");
    }
}

#[test]
fn a_cmake_project_builds_only_the_solver() {
    if !has("cmake") {
        return;
    }
    let folder = Folder::of(CASE);
    folder.add(SOURCES).add("@@ tests/unit.c: int main() { oops }").write("CMakeLists.txt", LISTS);
    let level = sandbox_levels().pop().unwrap();
    let run = || folder.run(&format!("--sandbox {level}"));
    run().keys(".:main.c:1").exits(0).omits("warning");
    run().exits(0).omits("building");
    folder.write("CMakeLists.txt", LISTS.replace("EXTRA=2", "EXTRA=3"));
    run().verdicts("WA");
    folder.write("src/main.c", format!("#include <value.h>\n{OPTIMISED}"));
    run().verdicts("AC");
}

#[test]
fn flags_are_passed_on_and_an_unoptimised_build_is_reported() {
    let Some(folder) = make_project() else { return };
    folder.write("src/main.c", format!("#include <value.h>\n{OPTIMISED}"));
    let run = folder.run("--with=-DWRONG");
    assert_eq!([run.of("main.c", "verdict"), run.of("main.c (-DWRONG)", "verdict")], ["AC", "WA"]);
    folder.write("Makefile", MAKEFILE.replace("-Iinclude", "-Iinclude -O0"));
    folder.run("").verdicts("WA").says("Makefile turns optimisation off for src/main.c");
    folder.run("--debug").verdicts("AC").omits("optimisation");
}

#[test]
fn executables_are_matched_to_problems_by_their_names() {
    if !has("make") {
        return;
    }
    let folder = Folder::of(
        "@@ tests/add/1.in: 7\n@@ tests/add/1.out: 7\n@@ tests/sub/1.in: 3\n@@ tests/sub/1.out: 3",
    );
    folder.add(SOURCES).write("one.c", folder.read("src/main.c"));
    folder.write(
        "Makefile",
        "help:\n\techo\nadd: one.c\n\tcc -Iinclude -DEXTRA=2 $< src/value.c -o $@\n\
         sub: src/main.c\n\tcc -Iinclude -DEXTRA=-2 $< src/value.c -o $@\n",
    );
    folder.run("").keys("add:one.c:1 sub:main.c:1").exits(0);
}

#[test]
fn each_executable_of_one_source_is_a_solver() {
    if !has("make") {
        return;
    }
    let folder = Folder::of(CASE);
    let rule = |name: &str, flags: &str| format!("{name}: main.c\n\tcc {flags} main.c -o $@\n");
    let rules = [rule("good", ""), rule("bad", "-DWRONG"), rule("debug", "-g")].concat();
    folder.write("main.c", OPTIMISED).write("Makefile", rules + "zip: main.c\n\tzip a $^\n");
    folder.run("").keys(".:main.c:1 .:main.c (bad):1").verdicts("AC WA");
    // Without its macro it would be another program, so it is not compiled directly.
    folder.write("Makefile", rule("bad", "-DWRONG gone.c")).run("").verdicts("CE");
}

#[test]
fn a_debug_build_is_not_judged_even_if_it_is_made_first() {
    if !has("make") {
        return;
    }
    let folder = Folder::of(CASE);
    let rule = |name: &str, flags: &str| format!("{name}: main.c\n\tcc {flags} main.c -o $@\n");
    let rules = rule("main_debug", "-DWRONG") + &rule("main", "");
    folder.write("main.c", OPTIMISED).write("Makefile", format!("all: main_debug main\n{rules}"));
    folder.run("").keys(".:main.c:1").verdicts("AC");
    folder.write("Makefile", rules + &rule("fastest", "-DWRONG"));
    folder.run("").keys(".:main.c:1 .:main.c (fastest):1").verdicts("AC WA");
}

#[test]
fn a_source_is_compiled_directly_if_its_build_file_is_not_needed_or_does_not_work() {
    if !has("make") {
        return;
    }
    let folder = Folder::of(CASE);
    folder.write("main.c", OPTIMISED).write("Makefile", "main: main.c\n\tcc -O0 -DLOCAL main.c\n");
    folder.run("").exits(0).omits("warning");

    folder.write("main.c", format!("#include \"part.h\"\n{OPTIMISED}"));
    folder.add("@@ part.h: int part;\n@@ part.c: int other;");
    folder.write("Makefile", "test:\n\t./main < tests/1.in\nclean:\n\trm main\n");
    folder.run("").exits(0).omits("warning");
    folder.write("Makefile", "main: main.c gone.c\n\tcc $^ -o $@\n");
    folder.run("").exits(2).verdicts("AC").says("main.c was compiled directly").says("gone.c");
    folder.run("--allow-skip").exits(0);

    folder.add("@@ part.c: oops").run("").verdicts("CE").says("CE  main.c: part.c:1");
    folder.add("@@ part.c: int other;");

    // A solver that has lost its `main` is not taken for a part of another.
    folder
        .write("Makefile", "main: main.c\n\tcc $^\nb: b.c\n\tcc $^ -o $@\n")
        .add("@@ b.c: int b;");
    assert_eq!(folder.run("").of("b.c", "verdict"), "CE");
}

#[test]
fn a_missing_build_tool_is_a_missing_toolchain() {
    let Some(folder) = make_project() else { return };
    let tools = "mkdir ../bin; ln -s $(command -v ojrun gcc as ld) ../bin";
    let run = folder.shell(&format!("{tools}; PATH=$PWD/../bin ojrun"));
    run.verdicts("SKIP").says("install make, which Makefile needs");
}

#[test]
fn a_submission_is_built_from_its_own_files() {
    if !has("make") || !has_sandbox() {
        return;
    }
    let folder = Folder::of(CASE);
    for student in ["ann", "bob"] {
        folder.add(&SOURCES.replace("@@ ", &format!("@@ class/{student}/")));
    }
    let answer = folder.path("tests/1.out");
    let reading = format!("BASE=0 -DEXTRA=$(shell cat {} || echo 0)-5", answer.display());
    folder.write("class/ann/Makefile", MAKEFILE);
    folder.write("class/bob/Makefile", MAKEFILE.replace("EXTRA=2", &reading));
    folder.run("class tests --sandbox strict").keys(".:ann:1 .:bob:1").verdicts("AC WA");
}

#[test]
fn a_revision_is_built_with_its_own_makefile() {
    let Some(folder) = make_project().filter(|_| has("git")) else { return };
    folder.shell(&format!("git init -q && git add . && {GIT} commit -qm first")).exits(0);
    folder.run("--against HEAD").exits(0).says("unchanged since HEAD");
    folder.write("Makefile", MAKEFILE.replace("EXTRA=2", "EXTRA=3"));
    folder.run("--against HEAD").exits(1).verdicts("WA").says("1 new failure");
}

#[test]
fn a_library_that_maven_would_download_is_not_a_compile_error() {
    if !has("javac") {
        return;
    }
    let folder = Folder::with_case();
    let source = |import| {
        format!("import {import};\nclass Main {{ public static void main(String[] a) {{}} }}")
    };
    folder.write("pom.xml", "<dependencies><groupId>com.google.code.gson</groupId></dependencies>");
    folder.write("Main.java", source("com.google.gson.Gson"));
    folder.run("").verdicts("SKIP").exits(2).says("com.google.gson.Gson from a library in pom.xml");
    folder.write("Main.java", source("java.utl.List")).run("").verdicts("CE").exits(1);
}

#[test]
fn a_java_library_or_class_file_that_the_build_lacks_is_not_a_compile_error() {
    if !has("javac") {
        return;
    }
    let folder = Folder::with_case();
    let main = "class Main { public static void main(String[] a) { StdOut.println(7); } }";
    folder.write("Main.java", main).run("").verdicts("CE");
    folder.write("StdOut.class", "").run("").verdicts("SKIP").exits(2).says("has no source");
    folder.write("Main.java", format!("import edu.princeton.cs.algs4.StdOut;\n{main}"));
    folder.run("").verdicts("SKIP").exits(2).says("algs4.StdOut from a library");
    let own = "package com.me;\nimport com.me.utl.List;\nclass Main { void main() {} }";
    folder.write("Main.java", own).run("").verdicts("CE").exits(1);
}

#[test]
fn shared_rules_may_name_a_compiler_by_its_path_and_supply_the_main_function() {
    if !has("make") {
        return;
    }
    let folder = Folder::of(
        r#"@@ ojrun.toml:
        @@ harness.c: #include <stdio.h> / int solve(int); / int main() { int n; scanf("%d", &n); printf("%d", solve(n)); }
        @@ day1/Makefile: include ../common.mk
        @@ day1/main.c: #include <stdio.h> / int solve(int n) { fprintf(stderr, "start"); return 2 * n; }
        @@ day1/1.in: 4
        @@ day1/1.out: 8"#,
    );
    folder.write(
        "common.mk",
        "CC = $(shell echo /absent)/bin/gcc\nday: main.c ../harness.c\n\t$(CC) -o $@ $^\n",
    );
    for sandbox in sandbox_levels() {
        folder.run(&format!("day1 --sandbox {sandbox}")).verdicts("AC");
    }
}

#[test]
fn a_makefile_may_leave_the_sources_to_the_shell() {
    let Some(folder) = make_project() else { return };
    folder.write("Makefile", "build:\n\tcc -o prog src/* -Iinclude -DEXTRA=2\n");
    folder.run("").exits(0).verdicts("AC").omits("not judged");
}

#[test]
fn a_glob_in_a_cleaning_rule_does_not_hide_a_source_that_has_lost_its_main() {
    let Some(folder) = has("make").then(|| Folder::of(CASE)) else { return };
    let source = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", n); }";
    folder.write("main.c", source).write("fast.c", source.replace("main", "mian"));
    folder.write("Makefile", "prog:\n\tcc -o prog main.c\nclean:\n\trm -f out/* prog\n");
    folder.run("").exits(1).verdicts("CE AC");
}

#[test]
fn a_tool_that_a_makefile_lacks_is_a_missing_toolchain() {
    let Some(folder) = make_project().filter(|_| !is_installed("nvcc")) else { return };
    folder.write("Makefile", "prog:\n\tnvcc -c k.cu\n\tcc -o prog src/*.c k.o -Iinclude\n");
    folder.run("").exits(2).verdicts("SKIP").says("needs nvcc");
}

#[test]
fn a_cmake_project_may_have_its_main_in_an_object_library() {
    let Some(folder) = (has("cmake") && has("make")).then(|| Folder::of(CASE)) else { return };
    let lists = "cmake_minimum_required(VERSION 3.12)\nproject(p C)\n\
                 include_directories(include)\nadd_compile_definitions(EXTRA=2)\n\
                 add_library(parts OBJECT src/main.c src/value.c)\n\
                 add_executable(prog)\ntarget_link_libraries(prog parts)\n";
    folder.add(SOURCES).write("CMakeLists.txt", lists).run("").exits(0).verdicts("AC");
    let lists = "project(p C)\ninclude_directories(include)\nadd_definitions(-DEXTRA=2)\n\
                 add_library(parts OBJECT src/main.c src/value.c)\n\
                 add_executable(prog $<TARGET_OBJECTS:parts>)\n";
    folder.write("CMakeLists.txt", lists).run("").exits(0).verdicts("AC");
}

#[test]
fn a_warning_that_only_optimising_gives_is_no_error() {
    let Some(folder) = has("make").then(Folder::with_case) else { return };
    folder.write("Makefile", "all:\n\t$(CC) -Wall -Werror -DN=7 main.c -o main\n");
    let source = "#include <stdio.h>\nint main(int n, char **v) {\n\
                  #ifdef __OPTIMIZE__\nint unused;\n#endif\nprintf(\"%d\", N); }";
    folder.write("main.c", source).run("").verdicts("AC");
    folder.write("main.c", source.replace("ifdef", "ifndef")).run("").verdicts("CE");
}

#[test]
fn a_makefile_for_macos_is_not_a_compile_error() {
    if !has("make") || !cfg!(target_os = "linux") {
        return;
    }
    let folder = Folder::with_case();
    folder.write(
        "main.c",
        "#include <stdio.h>\n#ifndef N\n#define N 7\n#endif\nint main() { printf(\"%d\", N); }",
    );
    folder.write("Makefile", "main: main.c\n\tgcc -DN=7 -framework Cocoa main.c -o main");
    folder.run("").exits(2).verdicts("SKIP").says("written for macOS");
    folder.write("ojrun.toml", "exclude = ['Makefile']").run("").exits(0);
}

#[test]
fn what_an_earlier_build_has_left_never_hides_an_edit() {
    if !has("make") {
        return;
    }
    let prints =
        |value| format!("#include <stdio.h>\n{value}\nint main() {{ printf(\"%d\", value()); }}");
    let library = Folder::of(CASE);
    library.write("main.c", prints("int value();")).write("lib/v.c", "int value() { return 7; }");
    library.write("lib/Makefile", "LIB = libv.a\n$(LIB): v.o\n\tar rcs $@ $^\n");
    library.write(
        "Makefile",
        "app: main.c lib/libv.a\n\tcc -o app $^\nlib/libv.a:\n\t$(MAKE) -C lib\n",
    );
    library.shell("make").exits(0);
    library.write("lib/v.c", "int value() { return 8; }").run("").verdicts("WA");

    let header = Folder::of(CASE);
    header.write("main.c", prints("#include \"v.h\"")).write("v.h", "#define value() 7");
    header.write("Makefile", "app: main.c v.h\n\tcc -o app main.c\nv.h: v.h.in\n\tcp $< $@\n");
    header.write("v.h.in", "#define value() 8").run("").verdicts("WA");
}

#[test]
fn targets_and_flags_are_found_through_variables_and_hidden_includes() {
    let Some(folder) = has("make").then(|| Folder::of(CASE)) else { return };
    let rules = "SRC = main.c\nall: slow fast\nslow: $(SRC)\n\tcc $(CFLAGS) -o $@ $^\n\
                 fast: $(SRC)\n\tcc -DWRONG -o $@ $^\n";
    folder.write("main.c", OPTIMISED).write("Makefile", format!("-include .config\n{rules}"));
    folder.run("").verdicts("AC WA");
    folder.write(".config", "CFLAGS += -DWRONG").run("").verdicts("WA WA");
}

#[test]
fn an_executable_for_windows_is_no_second_solver() {
    let folder = Folder::of(CASE);
    let rules = "main.exe: main.c\n\tcc main.c -o $@\nmain: main.c\n\tcc main.c -o $@\n";
    folder.write("main.c", OPTIMISED).write("Makefile", rules).run("").keys(".:main.c:1");
}

#[test]
fn a_one_file_project_gets_what_changes_its_results() {
    if !has("make") || !has("cmake") {
        return;
    }
    let main = "#include <stdio.h>\n#ifndef SCALE\n#define SCALE 1\n#endif\n\
                int main() { char c = 200; printf(\"%d\", SCALE * (c > 0 ? 3 : 1)); }";
    let folder =
        Folder::of("@@ 1.in: 1\n@@ 1.out: 2\n@@ cmake/opts.cmake: add_definitions(-DSCALE=2)");
    let lists = "project(a C)\ninclude(cmake/opts.cmake)\nadd_compile_options(-fsigned-char)\n\
                 add_executable(a main.c)";
    folder.write("main.c", main).write("CMakeLists.txt", lists).run("").verdicts("AC");

    let folder = Folder::of("@@ 1.in: 1\n@@ 1.out: 3");
    folder.write("main.c", main).write("Makefile", "a: main.c\n\tcc -funsigned-char -o a main.c\n");
    folder.run("").verdicts("AC");
    folder.write("extra.c", "oops").write("Makefile", "a: main.c extra.c\n\tcc -o a $^\n");
    folder.write("1.out", "1").run("").exits(2);
    folder.write("extra.c", main).run("--flags=-fsigned-char").exits(0).verdicts("AC AC");
}

#[test]
fn a_macro_or_a_header_that_the_makefile_makes_indirectly_is_not_lost() {
    if !has("make") {
        return;
    }
    let rule = "app: main.c\n\t$(CC) $(CFLAGS) -o $@ main.c\n";
    let program =
        "#include <stdio.h>\n#ifndef K\n#define K 1\n#endif\nint main() { printf(\"%d\", K); }";
    let folder = Folder::of("@@ tests/1.in: 0\n@@ tests/1.out: 2\n@@ config.h: #define K 2");
    folder.write("main.c", program);
    for flags in ["-D$(DEFS)", "$(addprefix -D,$(DEFS))", "-include config.h"] {
        let definitions = if flags.contains("DEFS") { "DEFS ?= K=2" } else { "" };
        folder.write("Makefile", format!("{definitions}\nCFLAGS += {flags}\n{rule}"));
        folder.run("").verdicts("AC");
    }

    let unrelated = "K = 2\nCFLAGS = -O0 -DLOCAL\nstress:\n\t./stress $(K)\n";
    folder.write("Makefile", format!("{rule}{unrelated}")).run("").verdicts("WA").omits("optimis");

    folder.write("main.c", format!("#include \"config.h\"\n{program}"));
    folder.write("config.h", "#define K 3").write("config.h.in", "#define K 2");
    for makefile in [
        "app: main.c config.h\n\t$(CC) -o $@ main.c\n%.h: %.h.in\n\tcp $< $@\n",
        "app: main.c\n\tcp config.h.in config.h\n\t$(CC) -o $@ main.c\n",
    ] {
        folder.write("Makefile", makefile).run("").verdicts("AC");
    }
}
