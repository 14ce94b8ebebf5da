//! Each language for real, under every sandbox level.

use crate::support::*;

/// The sources read a number and print its double. The first is the solver.
fn assert_works(tool: &str, sources: &[(&str, &str)]) {
    if !has(tool) {
        return;
    }
    let folder = Folder::new(sources);
    folder.write("1.in", "21\n").write("1.out", "42\n");
    let before = folder.entries("");
    let mut levels = sandbox_levels();
    levels.push("off");
    for level in levels {
        let run = folder.run(&format!("-m 256 --sandbox {level}"));
        run.keys(&format!(".:{}:1", sources[0].0)).verdicts("AC").exits(0);
    }
    folder
        .write(sources[0].0, format!("{} )(", sources[0].1))
        .run("--csv ../report.csv")
        .exits(1)
        .says("1 CE");
    assert_eq!(folder.entries(""), before);
}

#[test]
fn rust() {
    let main = "mod twice;\nfn main() { let line = std::io::stdin().lines().next().unwrap().unwrap(); \
                println!(\"{}\", twice::of(line.parse().unwrap())) }";
    assert_works(
        "rustc",
        &[("my-solver.1.rs", main), ("twice.rs", "pub fn of(n: u8) -> u8 { 2 * n }")],
    );
}

#[test]
fn c() {
    let main = "#include <stdio.h>\n#include \"twice.h\"\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }";
    let twice = "#include <math.h>\nint twice(int n) { return sqrt(4 * n * n); }";
    assert_works("cc", &[("main.c", main), ("twice.h", "int twice(int);"), ("twice.c", twice)]);
}

#[test]
fn cpp() {
    assert_works(
        "g++",
        &[(
            "main.cc",
            "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << 2 * n; }",
        )],
    );
}

#[test]
fn python() {
    let main = "import math, lib.twice\nprint(lib.twice.of(int(input())))";
    assert_works(
        "python3",
        &[("main.py", main), ("lib/__init__.py", ""), ("lib/twice.py", "def of(n): return 2 * n")],
    );
}

#[test]
fn pypy_is_chosen_by_a_first_line_or_a_flag() {
    let main = "import __pypy__\nprint(2 * int(input()))";
    assert_works("pypy3", &[("main.py", &format!("#!/usr/bin/env pypy3\n{main}"))]);
    if has("pypy3") {
        Folder::new(&[("main.py", main), ("1.in", "1"), ("1.out", "2")])
            .run("-l pypy")
            .verdicts("AC");
    }
}

#[test]
fn java_in_a_package_and_under_another_name() {
    let main = "package contest;\npublic class Main { public static void main(String[] a) { \
                System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }";
    assert_works("javac", &[("a-1.java", main)]);
}

#[test]
fn java_in_a_package_that_is_not_its_folder() {
    let main = "package hw;\npublic class Main { // Unlike Broken\npublic static void main(String[] a) { \
                System.out.println(Twice.of(new java.util.Scanner(System.in).nextInt())); } }";
    let twice = "package hw;\nclass Twice { static int of(int n) { return Sum.of(n, n); } }";
    let sum = "package hw;\nclass Sum { static int of(int a, int b) { return a + b; } }";
    let broken = "package hw;\nclass Broken { int f() { return typo; } }";
    let others = [("Twice.java", twice), ("Sum.java", sum), ("Broken.java", broken)];
    assert_works("javac", &[&[("Main.java", main)], &others[..]].concat());
}

#[test]
fn java_in_such_a_package_does_not_get_the_other_solvers() {
    if !has("javac") {
        return;
    }
    let main = "package hw;\nclass Pair{ int b = 7; }\npublic class Main { \
                public static void main(String[] a) { System.out.println(new Pair().b); } }";
    let folder = Folder::with_case();
    folder.write("a.java", main).write("b.java", main);
    folder.write("Pair.java", "package hw;\nclass Pair { int first; }");
    folder.run("a.java b.java").exits(0).verdicts("AC AC");
}

#[test]
fn java_in_such_a_package_is_graded() {
    if !has("javac") || !has_sandbox() {
        return;
    }
    let folder = Folder::of(
        "@@ tests/1.in: 1\n@@ tests/1.out: 7
         @@ class/a/Main.java: package hw; class Main { public static void main(String[] a) { Seven.show(); } }
         @@ class/a/Seven.java: package hw; class Seven { static void show() { System.out.println(7); } }",
    );
    folder.run("class tests --sandbox strict").exits(0).verdicts("AC");
}

#[test]
fn java_in_a_folder_with_a_colon() {
    if !has("javac") {
        return;
    }
    let folder = Folder::new(&[
        ("a:b/Main.java", "class Main { public static void main(String[] a) { Seven.show(); } }"),
        ("a:b/Seven.java", "class Seven { static void show() { System.out.println(7); } }"),
        ("a:b/1.in", "1"),
        ("a:b/1.out", "7"),
    ]);
    folder.run("").exits(0).verdicts("AC");
}

#[test]
fn java_with_classes_in_a_file_of_another_name() {
    let main = "class Main { public static void main(String[] a) { \
                System.out.println(Twice.of(new java.util.Scanner(System.in).nextInt())); } }";
    let twice = "class Twice { static int of(int n) { return Sum.of(n, n); } }";
    let bases = "interface Unused {} class Sum { static int of(int a, int b) { return a + b; } }";
    assert_works("javac", &[("Main.java", main), ("Twice.java", twice), ("Bases.java", bases)]);
    let [main, twice, sum] = [main, twice, bases].map(|text| format!("package hw;\n{text}"));
    assert_works("javac", &[("Main.java", &main), ("Bases.java", &twice), ("Sum.java", &sum)]);
}

#[test]
fn java_with_a_class_of_another_package() {
    let main = "class Main { public static void main(String[] a) { \
        System.out.println(Util.twice(new java.util.Scanner(System.in).nextInt())); } }";
    let util =
        "package util; public class Util { public static int twice(int n) { return 2 * n; } }";
    let beside = format!("import util.Util;\n{main}");
    assert_works("javac", &[("Main.java", &beside), ("Util.java", util)]);
    let on_one_line = format!("package app; import util.*;\n{main}");
    assert_works("javac", &[("Main.java", &on_one_line), ("util/Util.java", util)]);
}

#[test]
fn java_with_a_jar_that_it_needs() {
    if !has("javac") {
        return;
    }
    let folder = Folder::with_case();
    let make_jar = |jar: &str, number: u32| {
        let source =
            format!("class Seven {{ static int get() {{ return {number}; }} }} class List {{}}");
        folder.write(".jar/Seven.java", source);
        let pack = format!("python3 -m zipfile -c ../{jar} Seven.class List.class");
        folder.shell(&format!("mkdir -p lib && cd .jar && javac Seven.java && {pack}")).exits(0);
    };
    let main = |value| {
        format!(
            "import java.util.*;\nclass Main {{ \
             public static void main(String[] a) {{ System.out.println({value}); }} }}"
        )
    };
    make_jar("lib/seven.jar", 7);
    folder.write("Main.java", main("Seven.get()"));
    folder.write("Old.java", "class Seven { static int get() { return 0; } }");
    for sandbox in sandbox_levels() {
        folder.run(&format!("--sandbox {sandbox}")).exits(0).verdicts("AC");
    }
    make_jar("lib/seven.jar", 8);
    folder.run("--resume").verdicts("WA");
    // The jar's `List` must not hide Java's own.
    folder.write("Main.java", main("List.of(7).get(0)")).run("").verdicts("AC");
}

#[test]
fn go_in_a_workspace() {
    if !has("go") {
        return;
    }
    let folder = Folder::of(
        "@@ go.work: go 1.18 / use ./a / use ./b
         @@ a/go.mod: module a / go 1.18
         @@ b/go.mod: module b / go 1.18
         @@ a/main.go: package main / import \"fmt\" / func main() { fmt.Println(7) }
         @@ a/1.in: 1
         @@ a/1.out: 7",
    );
    for sandbox in sandbox_levels() {
        folder.run(&format!("--sandbox {sandbox}")).exits(0).verdicts("AC");
    }
}

#[test]
fn javascript_reading_stdin_by_name() {
    let main = "console.log(require('./twice')(require('fs').readFileSync('/dev/stdin', 'utf8')))";
    assert_works("node", &[("main.js", main), ("twice.js", "module.exports = n => 2 * n")]);
}

#[test]
fn a_shell_script_may_use_its_folder() {
    if has_sandbox() {
        let folder = Folder::with_case();
        folder.write(
            "solvers/a.sh",
            "set -e; touch a; cat > b; cp b \"$TMPDIR/c\"; cat c >/dev/stdout 2>/dev/null",
        );
        for level in ["off", "guard", "strict"] {
            folder.run(&format!("--sandbox {level}")).verdicts("AC");
        }
    }
}

#[test]
fn an_interpreter_in_a_command_is_the_real_one_and_not_its_shim() {
    if has("python3") {
        let folder = Folder::with_layout("s.py 1.in 1.out");
        let real = folder.shell("python3 -c 'import sys; print(sys.executable)'").stdout;
        // Only a solver's run has a TMPDIR inside a scratch folder.
        folder.write_script(
            "../shims/python3",
            &format!("case $TMPDIR in *scratch*) exit 9;; esac; exec {} \"$@\"", real.trim()),
        );
        folder.shell("PATH=$PWD/../shims:$PATH ojrun -c 'python3 s.py' -s s.py").verdicts("AC AC");
    }
}

#[test]
fn a_tool_that_the_selected_version_lacks_comes_from_the_newest_that_has_it() {
    let folder = Folder::of("@@ a.old: 1\n@@ 1.in: 1\n@@ 1.out: 10");
    let language = "[languages.old]\nextensions = ['old']\ntools = 'older'\nrun = '{tool}'";
    folder.write("ojrun.toml", format!("{language}\nversion = '{{tool}}'"));
    for minor in [9, 10] {
        folder.write_script(&format!("../versions/2.{minor}/bin/older"), &format!("echo {minor}"));
    }
    let run = |complaint: &str| {
        folder.write_script("../shims/older", &format!("echo '{complaint}' >&2; exit 127"));
        folder.shell("PATH=$PWD/../shims:$PATH ojrun a.old")
    };
    run("pyenv: older: command not found").verdicts("AC");
    run("pyenv: version 2.8 is not installed").verdicts("SKIP");
}

#[test]
fn a_first_line_that_names_python_2_chooses_it() {
    let folder = Folder::of("@@ a.py: #!/usr/bin/env python2 / print input()\n@@ 1.in: 1");
    folder.run("list").shows("a.py python2");
    folder.run("list -l python").shows("a.py python ");
}

#[test]
fn perl() {
    let main = "use strict;\nuse Twice;\nprint Twice::of(<STDIN>);";
    assert_works(
        "perl",
        &[("a.pl", main), ("Twice.pm", "package Twice;\nsub of { 2 * shift }\n1;")],
    );
}

#[test]
fn typescript() {
    if has("esbuild") && has("node") {
        let folder =
            Folder::of("@@ 1.in: 1\n@@ 1.out: 2\n@@ lib/two.ts: export enum N { Two = 2 }");
        let main = "import * as fs from 'fs';\nimport { N } from './lib/two';\n\
                    const n: number = +fs.readFileSync(0, 'utf8');\nconsole.log(N.Two * n);";
        folder.write("main.ts", main).write("main2.ts", "console.log(1 +);");
        folder.write("main4.ts", main.replace("= +fs", "= await +fs").replace("two'", "two.js'"));
        folder.write("types.d.ts", "declare const x: number;");
        folder.write("main3.ts", main.replace("(0,", "(__dirname + '/input.txt',"));
        for level in sandbox_levels() {
            folder.run(&format!("--sandbox {level}")).verdicts("AC CE AC AC");
        }
    }
}

#[test]
fn perl_is_left_out_only_beside_a_solver_in_a_loose_folder() {
    if has("perl") && has("python3") {
        let folder = Folder::of("@@ 1.in: 1\n@@ 1.out: 2\n@@ gen.py: print(1)");
        folder.write("a.pl", "print 2 * readline(STDIN);").run("").verdicts("AC");
        folder.write("b.py", "print(3 * int(input()))").run("").verdicts("WA").says("-l perl");
        folder.shell("mkdir solvers && mv a.pl b.py solvers").exits(0);
        folder.run("").verdicts("AC WA");
    }
}

#[test]
fn managed_runtimes_fit_their_heaps_and_stacks_to_the_limit() {
    let java = "public class Main { static int deep(int n) { return n == 0 ? 0 : 1 + deep(n - 1); }
        static Object last;
        public static void main(String[] a) { int n = new java.util.Scanner(System.in).nextInt();
            for (int i = 0; i < 1000; i++) last = new byte[1 << 20];
            if (n == 2) last = new long[100_000_000];
            System.out.println(deep(500_000)); } }";
    let node = "const deep = n => n && 1 + deep(n - 1); const kept = [];
        if (require('fs').readFileSync(0) == 2) for (let i = 0; i < 1000; i++) kept.push(new Array(1e5).fill(0.5));
        console.log(deep(500000))";
    for (tool, name, source) in [("javac", "Main.java", java), ("node", "main.js", node)] {
        if has(tool) {
            let folder = Folder::new(&[
                (name, source),
                ("1.in", "1"),
                ("1.out", "500000"),
                ("2.in", "2"),
                ("2.out", "500000"),
            ]);
            folder.run("-m 256").verdicts("AC MLE");
        }
    }
}

#[test]
fn one_java_array_may_fill_two_thirds_of_the_memory() {
    if has("javac") {
        let source = "public class Main { public static void main(String[] x) {
            byte[] a = new byte[171 << 20]; java.util.Arrays.fill(a, (byte) 7); System.out.println(a[5]); } }";
        Folder::with_case().write("Main.java", source).run("-m 256").verdicts("AC");
    }
}

#[test]
fn java_ignores_the_machines_locale() {
    if has("javac") {
        let source = r#"public class Main { public static void main(String[] x) {
            var in = new java.util.Scanner(System.in);
            System.out.printf("%.2f é%s %s", in.nextDouble(), in.next(), System.getProperty("stdout.encoding")); } }"#;
        let folder =
            Folder::new(&[("Größe.java", source), ("1.in", "1.5 ß"), ("1.out", "1.50 éß UTF-8")]);
        // The options stand in for a German locale, which need not be installed.
        let german = "LC_ALL=C JAVA_TOOL_OPTIONS='-Duser.language=de -Duser.country=DE'";
        folder.shell(&format!("{german} ojrun")).verdicts("AC");
    }
}

/// `cargo test -- --ignored` tries these where they are installed.
mod rarer {
    use super::assert_works;
    use crate::support::*;

    #[test]
    #[ignore = "needs Free Pascal"]
    fn only_delphi_has_integers_of_32_bits() {
        if has("fpc") {
            let source = "begin writeln(sizeof(integer) + 3) end.";
            let folder = Folder::with_case();
            folder.write("a.dpr", source).write("b.pas", source);
            for level in sandbox_levels() {
                folder.run(&format!("-l pascal --sandbox {level}")).verdicts("AC WA");
            }
        }
    }

    #[test]
    #[ignore = "needs Go"]
    fn go() {
        let main = "package main\nimport \"fmt\"\nfunc main() { var n int; fmt.Scan(&n); fmt.Println(twice(n)) }";
        assert_works(
            "go",
            &[
                ("main.go", main),
                ("twice.go", "package main\nfunc twice(n int) int { return 2 * n }"),
            ],
        );
    }

    #[test]
    #[ignore = "needs Kotlin"]
    fn kotlin() {
        assert_works("kotlinc", &[("main.kt", "fun main() { println(2 * readLine()!!.toInt()) }")]);
    }

    #[test]
    #[ignore = "needs Mono"]
    fn csharp() {
        let main = "using System; class P { static void Main() { Console.WriteLine(2 * int.Parse(Console.ReadLine())); } }";
        assert_works("mcs", &[("main.cs", main)]);
    }

    #[test]
    #[ignore = "needs GHC"]
    fn haskell() {
        let twice = "module Twice where\ntwice :: Int -> Int\ntwice = (* 2)";
        assert_works(
            "ghc",
            &[("main.hs", "import Twice\nmain = readLn >>= print . twice"), ("Twice.hs", twice)],
        );
    }

    #[test]
    #[ignore = "needs Ruby"]
    fn ruby() {
        assert_works(
            "ruby",
            &[
                ("main.rb", "require_relative 'twice'\nputs twice(gets.to_i)"),
                ("twice.rb", "def twice(n) = 2 * n"),
            ],
        );
    }
}

#[test]
fn an_environment_that_only_holds_ojrun_does_not_hide_the_user_s_python() {
    let folder = Folder::with_layout("1.in 1.out a.py");
    let packages = "../uv/lib/python3.11/site-packages";
    folder
        .write("../uv/pyvenv.cfg", "")
        .write(&format!("{packages}/ojrun-1.0.dist-info/RECORD"), "");
    folder.write_script("../uv/bin/python3", "exit 1");
    let run = |variables: &str| {
        folder.shell(&format!("uv=$(dirname $PWD)/uv; {variables} PATH=$uv/bin:$PATH ojrun"))
    };
    run("").exits(0).verdicts("AC");
    run("VIRTUAL_ENV=$uv").verdicts("CE");
    folder.write(&format!("{packages}/numpy-2.0.dist-info/RECORD"), "");
    run("").verdicts("CE");
}

#[test]
fn an_awk_script_is_a_solver_on_request() {
    for level in sandbox_levels().into_iter().filter(|_| has("awk")) {
        let folder = Folder::with_case();
        folder
            .write("a.awk", "{ print $1 }")
            .run(&format!("-l awk --sandbox {level}"))
            .verdicts("AC");
        folder.write("main.py", ECHO_PY).run("").keys(".:main.py:1");
    }
}

#[test]
fn a_full_heap_in_a_java_thread_is_over_the_memory_limit() {
    if has("javac") {
        let code = "class Main { public static void main(String[] a) {
                    new Thread(() -> System.out.println(new long[50_000_000].length)).start(); } }";
        Folder::with_case().write("Main.java", code).run("-m 128").verdicts("MLE");
    }
}

#[test]
fn a_missing_crate_is_no_compile_error() {
    let folder = Folder::with_case();
    folder.write("main.rs", "use proconio::input;\nfn main() {}");
    folder.run("").verdicts("SKIP").says("needs the crate `proconio`");
}

#[test]
fn a_go_source_that_its_constraint_leaves_out_is_neither_compiled_nor_judged() {
    if has("go") {
        let folder = Folder::with_case();
        let part =
            |tag, n| format!("//go:build {tag}\n\npackage main\nfunc get() int {{ return {n} }}");
        folder.write("debug.go", part("debug", 0)).write("plain.go", part("!debug", 7));
        folder.write("main.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(get()) }");
        folder.run("").keys(".:main.go:1").verdicts("AC");
    }
}
