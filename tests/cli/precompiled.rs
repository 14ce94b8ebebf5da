//! Precompiled headers, and the archive of `javac`'s classes.

use std::fs;

use crate::support::*;

const ALL: &str = "#include <bits/stdc++.h>\n";
const MAKING: &str = "precompiling";

/// A standard library that is quick to compile. `report` prints how it was compiled, and `value`.
const LIBRARY: &str = r#"
#ifndef _SMALL_LIBRARY
#define _SMALL_LIBRARY
#include <stdio.h>
#include <string.h>
#if defined _GLIBCXX_DEBUG || defined CHECKED
const int value = 8;
#else
const int value = sizeof(int);
#endif
inline void report() {
    printf("%s %d", strstr(__BASE_FILE__, "prefix.h") ? "precompiled" : "plain", value + 0);
}
#endif
"#;

fn compilers() -> Vec<&'static str> {
    ["g++", "clang++"].into_iter().filter(|compiler| has(compiler)).collect()
}

/// A folder whose compiler has `LIBRARY` behind its `bits/stdc++.h`.
fn with_small_library(compiler: &str) -> Folder {
    let folder = Folder::with_case();
    folder.write("../system/bits/stdc++.h", "#include <small>").write("../system/small", LIBRARY);
    let system = folder.beside("system");
    folder.write_script("../cc", &format!("exec {compiler} -isystem {} \"$@\"", system.display()));
    let tool = folder.beside("cc");
    folder.write("ojrun.toml", format!("languages.cpp.tools = '{}'", tool.display()));
    folder
}

fn source(start: &str) -> String {
    format!("{start}\nsigned main() {{ report(); }}\n")
}

/// Runs a `main.cpp` that begins with `start`, and must print `expected`.
#[track_caller]
fn assert_prints(folder: &Folder, start: &str, flags: &str, expected: &str) -> Run {
    let run = folder.write("main.cpp", source(start)).write("1.out", expected).run(flags);
    run.verdicts("AC");
    run
}

/// The same folder after two builds, the second of which makes the header.
fn with_header(compiler: &str) -> Folder {
    let folder = with_small_library(compiler);
    assert_prints(&folder, ALL, "-j 1", "plain 4").omits(MAKING);
    assert_prints(&folder, &format!("{ALL}//"), "-j 1", "precompiled 4").says_once(MAKING);
    folder
}

#[test]
fn what_comes_before_the_include_has_its_usual_effect() {
    for compiler in compilers() {
        let folder = with_header(compiler);
        for (before, expected) in [
            ("// A comment\n#define PROBLEM \"https://a\"", "precompiled 4"),
            ("#define _GLIBCXX_DEBUG", "plain 8"),
            ("#define CHECKED", "plain 8"),
            ("#define sizeof(type) 9", "plain 9"),
            ("#pragma GCC optimize(\"O3\")", "plain 4"),
        ] {
            assert_prints(&folder, &format!("{before}\n{ALL}"), "", expected).omits(MAKING);
        }
        let debug = format!("#define _GLIBCXX_DEBUG\n{ALL}//");
        assert_prints(&folder, &debug, "-j 1", "precompiled 8").says(MAKING);
        assert_prints(&folder, ALL, "--flags -DCHECKED", "plain 8");
        folder.assert_nothing_is_left();
    }
}

#[test]
fn a_users_own_header_still_hides_the_systems() {
    for compiler in compilers() {
        let folder = with_header(compiler);
        let own = LIBRARY.replace("sizeof(int)", "5");
        folder.write("lib/other.h", "");
        for name in ["lib/small", "lib/bits/stdc++.h"] {
            let start = format!("{ALL}// {name}");
            assert_prints(&folder, &start, "--flags -Ilib", "precompiled 4");
            assert_prints(folder.write(name, &own), &start, "--flags -Ilib", "plain 5");
            fs::remove_file(folder.path(name)).unwrap();
        }
        let quoted = "#include \"bits/stdc++.h\"";
        assert_prints(&folder, quoted, "", "precompiled 4");
        assert_prints(folder.write("bits/stdc++.h", &own), quoted, "", "plain 5");
    }
}

#[test]
fn a_changed_system_header_is_noticed_by_the_header_and_by_the_builds_that_used_it() {
    for compiler in compilers() {
        let folder = with_small_library(compiler);
        // Only the precompiled header has the compiler open this file.
        let library = LIBRARY.replace("sizeof(int);", "\n#include <number>\n;");
        folder.write("../system/small", library).write("../system/number", "1");
        let edited = format!("{ALL}//");
        assert_prints(&folder, ALL, "-j 1", "plain 1");
        assert_prints(&folder, &edited, "-j 1", "precompiled 1");
        assert_prints(&folder, &edited, "-j 1", "precompiled 1").omits("building");
        folder.write("../system/number", "2");
        assert_prints(&folder, &edited, "-j 1", "precompiled 2").says(MAKING);
    }
}

#[test]
fn a_compile_error_reads_the_same() {
    for compiler in compilers() {
        let errors = [with_small_library(compiler), with_header(compiler)].map(|folder| {
            let run = folder.write("main.cpp", source(&format!("{ALL}int value;"))).run("");
            let error = run.verdicts("CE").stdout.split("repeat").next().unwrap().to_owned();
            error.replace(&folder.beside("").display().to_string(), "")
        });
        assert!(errors[0].contains("system/small"), "{}", errors[0]);
        assert_eq!(errors[0], errors[1]);
    }
}

#[test]
fn many_solvers_share_a_header_at_once_through_their_own_template() {
    if has("g++") {
        let folder = with_small_library("g++");
        folder.write("lib/template.hpp", format!("#pragma once\n{ALL}using namespace std;"));
        folder.write("../system/bits/stdc++.h", "namespace std {}\n#include <small>");
        for name in ["a", "b", "c", "d"] {
            let start = format!("#define PROBLEM \"{name}\"\n#include \"../lib/template.hpp\"");
            folder.write(&format!("solvers/{name}.cpp"), source(&start));
        }
        folder.write("1.out", "precompiled 4");
        // The same header serves runs that start together.
        let runs = [(); 2].map(|()| folder.command("-j 1").spawn().unwrap());
        for child in runs {
            folder.wait(child).exits(0);
        }
        assert_eq!(folder.cached("prefix.h.gch").len(), 1);

        folder.write("lib/template.hpp", format!("#define CHECKED\n{ALL}"));
        folder.write("1.out", "plain 8").run("").verdicts("AC AC AC AC");
    }
}

#[test]
fn a_removed_or_damaged_header_does_no_harm() {
    if has("g++") {
        let folder = with_header("g++");
        fs::write(&folder.cached("prefix.h.gch")[0], "damaged").unwrap();
        assert_prints(&folder, &format!("{ALL}//"), "", "precompiled 4").omits("building");
        assert_prints(&folder, &format!("{ALL}///"), "-j 1", "precompiled 4").says(MAKING);
        folder.shell("OJRUN_CACHE_LIMIT=1K ojrun main.cpp --flags -g");
        assert_eq!(folder.cached("prefix.h.gch").len(), 0);
    }
}

#[test]
fn nothing_is_precompiled_for_a_small_cache_or_against_the_users_wish() {
    if has("g++") {
        let folder = with_small_library("g++");
        folder.write("1.out", "plain 4");
        for name in ["a", "b", "c", "d"] {
            folder.write(&format!("solvers/{name}.cpp"), source(ALL));
        }
        folder.shell("OJRUN_CACHE_LIMIT=100M ojrun -j 1").exits(0).omits(MAKING);
        let settings = folder.read("ojrun.toml") + "\nlanguages.cpp.precompiles = false";
        folder.write("ojrun.toml", settings).run("-j 1").exits(0).says("building").omits(MAKING);
    }
}

#[test]
fn the_real_library_gives_the_same_program_under_strict() {
    if !has_sandbox() {
        return;
    }
    for compiler in compilers() {
        let folder = Folder::with_case();
        folder.write("ojrun.toml", format!("languages.cpp.tools = '{compiler}'"));
        let source = format!("#include <utility>\n{ECHO_C}");
        folder.write("main.cpp", &source).run("--sandbox strict").verdicts("AC");
        let run = folder.write("main.cpp", source + "//").run("--sandbox strict -j 1");
        run.verdicts("AC").says(MAKING);
        assert_eq!(folder.cached("prefix.h.gch").len(), 1);
        let programs = folder.cached("main").into_iter().map(|file| fs::read(file).unwrap());
        let programs = Vec::from_iter(programs);
        assert!(programs.len() == 2 && programs[0] == programs[1], "{compiler}");
    }
}

#[test]
fn javac_gets_an_archive_of_its_classes() {
    if has("javac") {
        let folder = Folder::with_case();
        let source = "class Main { public static void main(String[] a) { System.out.print(7); } }";
        folder.write("Main.java", source).run("").verdicts("AC").omits(MAKING);
        folder.write("Main.java", source.replace('7', "8")).run("-j 1").verdicts("WA").says(MAKING);
        assert_eq!(folder.cached("javac.jsa").len(), 1);
    }
}

#[test]
fn a_java_class_that_does_not_compile_is_a_compile_error_with_the_archive_too() {
    if !has("javac") {
        return;
    }
    let folder = Folder::with_case();
    let main = "class Main { public static void main(String[] a) { System.out.print(A.f()); } }";
    folder.write("Main.java", main).write("A.java", "class A { static int f() { return B.g(); } }");
    for (value, verdict) in [("7", "AC"), ("8", "WA"), ("nothing()", "CE"), ("7", "AC")] {
        folder.write("B.java", format!("class B {{ static int g() {{ return {value}; }} }}"));
        folder.run("-j 1").verdicts(verdict);
    }
    assert_eq!(folder.cached("javac.jsa").len(), 1);
}
