//! Hints that have been tried, and the outputs that are shown.

use crate::support::*;

/// Asserts that the hint names these flags, and that they make the run pass.
#[track_caller]
fn assert_suggests(folder: &Folder, verdicts: &str, flags: &str) {
    folder.run("").exits(1).verdicts(verdicts).says_once(&format!("with `{flags}`"));
    folder.run(flags).exits(0);
}

#[test]
fn a_compile_error_names_the_flag_that_builds_the_source() {
    if !has("g++") {
        return;
    }
    let folder = Folder::with_case();
    folder.write(
        "main.cpp",
        "#include <array>\n#include <cstdio>\nusing namespace std;\nint data = 7;\n\
         int main() { printf(\"%d\", data); }",
    );
    assert_suggests(&folder, "CE", "--flags -std=gnu++14");
    folder.run("").says("and then gets AC on case 1");
    folder.write(
        "main.cpp",
        "#include <cstdio>\nint main() { printf(\"%zu\", strlen(\"1234567\")); }",
    );
    assert_suggests(&folder, "CE", "--flags --include=bits/stdc++.h");
    folder.write(
        "main.cpp",
        "#include <cstdio>\nint main() { printf(\"%d\", std::numeric_limits<char>::digits); }",
    );
    assert_suggests(&folder, "CE", "--flags --include=bits/stdc++.h");
    folder.write(
        "main.cpp",
        "#include <cstdio>\nusing namespace std;\nint main() { char s[] = \"7\"; sort(s, s); puts(s); }",
    );
    assert_suggests(&folder, "CE", "--flags --include=bits/stdc++.h");
    folder.write("main.cpp", "int main() { typo }").run("").verdicts("CE").omits("hint");

    let folder = Folder::with_case();
    folder.write("main.c", "#include <cstdio>\nint main() { std::puts(\"7\"); }");
    assert_suggests(&folder, "CE", "-l cpp");
    folder.write("main.c", "#include <seven.h>\nint main() { puts(SEVEN); }");
    folder.write("include/seven.h", "#include <stdio.h>\n#define SEVEN \"7\"");
    assert_suggests(&folder, "CE", "--flags -Iinclude");
}

#[test]
fn a_second_file_of_each_case_is_tried_as_an_argument() {
    let folder = Folder::of(
        "@@ main.py: import sys / print(int(open(sys.argv[1]).read()) - int(open(sys.argv[2]).read()))
        @@ tests/1.dic: 9 @@ tests/1.in: 2 @@ tests/1.out: 7
        @@ tests/2.dic: 5 @@ tests/2.in: 2 @@ tests/2.out: 3",
    );
    if has_sandbox() {
        assert_suggests(&folder, "RE RE", "--args '{stem}.dic {input}'");
    }
}

#[test]
fn an_output_in_another_order_suggests_a_checker() {
    let folder = Folder::of("@@ 1.in: 5 @@ 1.out: 4 1 @@ a.py: print(1, 4)");
    folder.run("").verdicts("WA").says("only the order differs");
    folder.write("a.py", "print(1, 1)").run("").verdicts("WA").omits("order");
}

#[test]
fn what_a_newer_java_has_is_named() {
    if !has("javac") {
        return;
    }
    // No Java accepts these, so the test does not depend on the installed version.
    for (member, verdict, hint) in [
        ("public static void main(String[] a) { a.getFirst(); }", "CE", "since Java 21"),
        ("private void main(int a) {}", "RE", "need Java 25"),
    ] {
        let folder = Folder::with_case();
        folder.write("Main.java", format!("public class Main {{ {member} }}"));
        folder.run("").verdicts(verdict).says(hint);
    }
}

#[test]
fn what_only_other_compilers_accept_is_named() {
    if !has("g++") {
        return;
    }
    for (name, source, verdict, hint) in [
        ("main.c", "#include <conio.h>\nint main() {}", "CE", "only on Windows and DOS"),
        ("main.c", "int main() { int n; scanf_s(\"%d\", &n); }", "CE", "leave out the `_s`"),
        ("main.cpp", "#include <fstream.h>\nint main() {}", "CE", "leave out its `.h`"),
        (
            "main.cpp",
            "#include <cstdio>\nint main() { printf(\"%g\", sqrt(49)); }",
            "CE",
            "then gets AC",
        ),
        ("main.cpp", "void main() {}", "CE", "write `int main`"),
        (
            "main.c",
            "#include <stdlib.h>\nvoid main() { puts(\"7\"); exit(2); }",
            "RE",
            "write int main",
        ),
        ("main.c", "#include <seven.h>\nint main() { typo }", "CE", "finds the header"),
    ] {
        let folder = Folder::with_case();
        folder.write("include/seven.h", "").write(name, source);
        folder.run("").verdicts(verdict).says(hint);
    }
}

#[test]
fn a_source_that_needs_a_newer_go_or_a_module_is_skipped() {
    if !has("go") {
        return;
    }
    let folder = Folder::with_case();
    folder
        .write("main.go", "package main\nfunc main() {}")
        .write("go.mod", "module a\ngo 1.999.1\n");
    let run = folder.finish(folder.command("").env("GOTOOLCHAIN", "local"));
    run.verdicts("SKIP").says("for a newer Go");

    let sum = "h1:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=";
    folder.write("go.sum", format!("a.invalid/b v1.0.0 {sum}\na.invalid/b v1.0.0/go.mod {sum}\n"));
    folder.write("go.mod", "module a\ngo 1.17\nrequire a.invalid/b v1.0.0\n");
    folder.write("main.go", "package main\nimport _ \"a.invalid/b\"\nfunc main() {}");
    let run = folder.finish(folder.command("").env("GOPROXY", "off"));
    run.verdicts("SKIP").says("go mod download");

    // Before 1.17, Go wants every module that is required.
    folder.write("go.mod", "module a\ngo 1.13\nrequire a.invalid/b v1.0.0\n");
    folder.write("lib/lib.go", "package lib\nfunc Nothing() {}");
    folder.write("main.go", "package main\nimport \"a/lib\"\nfunc main() { lib.Nothing() }");
    folder.finish(folder.command("").env("GOPROXY", "off")).verdicts("WA");
    folder.write("main.go", "package main\nfunc main() { typo() }");
    folder.finish(folder.command("").env("GOPROXY", "off")).verdicts("CE").says("typo");
}

#[test]
fn python_2_is_named() {
    let folder = Folder::with_case();
    folder.write("main.py", "print input()").run("").verdicts("CE").says("`-l python2`");
    folder.write("main.py", "print(raw_input())").run("").verdicts("RE").says("`-l python2`");
    folder.write("main.py", "print(raw_input() * 2)").run("").verdicts("RE").says("`-l python2`");
    // An error that Python 3 programs have too gets the hint only if that passes.
    let has_python2 = folder.run("-l python2").text.contains("WA");
    let run = folder.write("main.py", "print(map(int, [input()])[0])").run("");
    assert_eq!(run.verdicts("RE").text.contains("python2"), has_python2);
    folder
        .write("main.py", "print(map(int, [input()])[1])")
        .run("")
        .verdicts("RE")
        .omits("python2");
}

#[test]
fn a_program_that_wants_the_path_of_its_input_shows_its_usage() {
    let folder = Folder::with_case();
    folder.write("2.in", "8\n").write("2.out", "8\n").write(
        "code.py",
        "import sys\nif len(sys.argv) < 2:\n    print('usage: code.py FILE')\n    sys.exit(1)\n\
         print(open(sys.argv[1]).read())",
    );
    folder.run("-j 1").shows("output usage: code.py FILE").omits("named files");
    assert_suggests(&folder, "RE RE", "--args '{input}'");
    folder.write(
        "code.py",
        "import argparse\nparser = argparse.ArgumentParser()\nparser.add_argument('--input', required=True)\n\
         print(open(parser.parse_args().input).read())",
    );
    assert_suggests(&folder, "RE RE", "--args '--input {input}'");
    folder.write("code.py", "print('usage: code.py FILE')\nexit(1)").run("").omits("--args");
}

#[test]
fn a_solver_that_takes_two_paths_gets_the_form_that_works() {
    for (paths, arguments) in [
        ("sys.argv[1:]", "{input} output.txt"),
        ("sys.argv[2::2]", "-i {input} -o output.txt"),
        ("[word.split('=')[1] for word in sys.argv[1:]]", "input={input} output=output.txt"),
        ("sys.argv[1][6:].split(';output=')", "input={input};output=output.txt"),
    ] {
        let folder = Folder::with_case();
        let copy = "open(target, 'w').write(open(source).read())";
        folder.write("code.py", format!("import sys\nsource, target = {paths}\n{copy}"));
        assert_suggests(&folder, "RE", &format!("--args '{arguments}' --output-file output.txt"));
    }
}

#[test]
fn a_pause_at_the_end_names_both_flags() {
    let folder = Folder::with_case();
    folder.write("main.py", "print(input('n: '))\ninput('Press Enter to exit')");
    assert_suggests(&folder, "RE", "--ignore-exit-code --match numbers");
}

#[test]
fn a_missing_final_newline_is_named_only_if_it_is_the_cause() {
    let folder = Folder::new(&[("1.in", "abc"), ("1.out", "3\n")]);
    folder.write("main.py", "import sys\nprint(len(sys.stdin.readline()) - 1)");
    folder.run("").verdicts("WA").says("the input has no final newline");
    folder.write("main.py", "print(len(input()) + 1)").run("").verdicts("WA").omits("newline");
}

#[test]
fn files_in_another_encoding_are_named() {
    let folder = Folder::new(&[("1.in", "1\n"), ("main.py", "input()\nprint('正确')")]);
    folder.write("1.out", b"\xd5\xfd\xc8\xb7\n");
    folder.run("").verdicts("WA").says("the answer is not UTF-8").says("from GBK");
    folder
        .write("1.out", "2\n")
        .write("1.in", b"\xd5\xfd\xc8\xb7\n")
        .write("main.py", "print(len(input()))");
    folder.run("").exits(1).says("the input is not UTF-8").says("from GBK");
}

#[test]
fn an_output_is_shown_where_no_diff_shows_it() {
    let folder =
        Folder::of("@@ 1.in: one\n@@ 2.in: two\n@@ main.py: print(input().upper() + '\\x1b')");
    folder.run("").shows("output ONE\\x1b").shows("output TWO\\x1b");
    folder.write("main.py", "print(input().upper())").write("1.out", "ONE").write("2.out", "TWO");
    folder.run("").exits(0).omits("ONE");
    folder.run("-v").exits(0).shows("output ONE").shows("output TWO");
    folder.write_script("reject.sh", "exit 1").run("--checker reject.sh").shows("output ONE");
}

#[test]
fn a_warning_that_the_makefile_makes_an_error_names_the_flag() {
    if !has("make") {
        return;
    }
    let folder = Folder::with_case();
    folder.write("Makefile", "all:\n\t$(CC) -Wall -Werror -DN=7 main.c -o main\n");
    folder.write("main.c", "#include <stdio.h>\nint main() { int unused; printf(\"%d\", N); }");
    assert_suggests(&folder, "CE", "--flags -w");
}

#[test]
fn words_after_the_right_number_name_the_mode() {
    let folder = Folder::with_case();
    folder.write("main.py", "print(input(), 'is the number')");
    folder.run("").verdicts("WA").says("`--match numbers` would accept it");
}

#[test]
fn a_program_that_wants_unusual_arguments_is_told_of_the_flag() {
    let folder = Folder::with_case();
    folder.write("main.py", "import sys\nprint(open(sys.argv[1].split('=')[1]).read())");
    folder.run("").verdicts("JE").says("give them with `--args`");
    folder.run("main.py").verdicts("RE").says("give them with `--args`");
    folder.run("--args 'in={input}'").exits(0);
}

#[test]
fn the_path_of_the_input_is_tried_as_an_argument_even_without_an_answer() {
    let folder = Folder::of("@@ 1.in: 3\n@@ main.py: import sys / print(open(sys.argv[1]).read())");
    folder.run("").verdicts("RE").says("it runs to its end with `--args '{input}'`");
}

#[test]
fn a_compile_error_names_the_flags_that_the_run_needs_too() {
    if !has("g++") {
        return;
    }
    let folder = Folder::with_case();
    let source = "#include <cstdio>\nint main() { printf(\"7\"); return 1; }";
    assert_suggests(folder.write("main.c", source), "CE", "-l cpp --ignore-exit-code");
}

#[test]
fn a_java_source_that_is_not_utf8_gets_an_encoding() {
    if !has("javac") {
        return;
    }
    let folder = Folder::with_case();
    let source = b"// Prim\x92s\nclass Main { public static void main(String[] a) { System.out.println(7); } }";
    assert_suggests(folder.write("Main.java", source), "CE", "--flags '-encoding ISO-8859-1'");
}

#[test]
fn a_solver_that_hangs_without_its_argument_gets_a_hint() {
    let folder = Folder::with_case();
    let source = "import sys, time\nwhile len(sys.argv) < 2 and time.process_time() < 5:\n    pass\n\
                  print(open(sys.argv[1]).read())";
    folder.write("main.py", source).run("-t 0.5").verdicts("TLE").says("with `--args '{input}'`");
}

#[test]
fn a_missing_library_or_runtime_is_named() {
    if has("g++") {
        let source = "using namespace atcoder;\nint main() {}";
        Folder::with_case()
            .write("main.cpp", source)
            .run("")
            .verdicts("SKIP")
            .says("AtCoder Library");
    }
    if has("node") {
        let source = "console.log(readline())";
        Folder::with_case().write("main.js", source).run("").verdicts("RE").says("SpiderMonkey");
    }
}

#[test]
fn a_module_above_the_source_suggests_a_search_path() {
    for (module, solver, import, flags) in [
        ("tools.py", "day1/main.py", "tools", r#"--env PYTHONPATH="$PWD""#),
        ("lib/tools.py", "day1/main.py", "tools", r#"--env PYTHONPATH="$PWD"/lib"#),
        ("src/tools.py", "src/main.py", "src.tools", r#"--env PYTHONPATH="$PWD""#),
    ] {
        let folder = Folder::new(&[(module, "def run():\n    print(input())")]);
        let cases = if solver.starts_with("day1") { "day1" } else { "tests" };
        folder.write(solver, format!("from {import} import run\nrun()"));
        folder.write(&format!("{cases}/1.in"), "7").write(&format!("{cases}/1.out"), "7");
        folder.run("").exits(2).verdicts("JE").says(&format!("`{flags}` adds the folder"));
        folder.run(solver).verdicts("RE").says(&format!("passes this case with `{flags}`"));
        folder.shell(&format!("ojrun {flags}")).exits(0).verdicts("AC");
    }
}

#[test]
fn another_rust_edition_replaces_the_default() {
    let folder = Folder::with_case();
    folder.write("main.rs", "fn main() { let async = 7; println!(\"{}\", async); }");
    assert_suggests(&folder, "CE", "--flags --edition=2015");
    folder.run("--flags '--edition 2015'").exits(0);
}

#[test]
fn a_header_in_another_letter_case_is_named() {
    let folder = Folder::with_case();
    folder.write("main.c", "#include \"Table.h\"\nint main() {}").write("table.h", "");
    if !folder.path("Table.h").exists() {
        folder.run("").verdicts("CE").says("the file is called table.h");
    }
}

#[test]
fn a_deliberate_exit_code_without_output_gets_the_flag() {
    let folder = Folder::new(&[("1.in", "x"), ("1.out", "")]);
    folder.write("main.py", "input()\nexit(100)").run("").verdicts("RE").says("--ignore-exit-code");
    folder.write("main.py", "int(input())").run("").verdicts("RE").omits("--ignore-exit-code");
}

#[test]
fn arguments_are_tried_on_a_case_with_an_answer() {
    if !has_sandbox() {
        return;
    }
    let folder = Folder::of("@@ 0.in: 1\n@@ 1.in: 2\n@@ 1.out: 2");
    let copy = "import sys\nopen(sys.argv[2], 'w').write(open(sys.argv[1]).read())";
    folder.write("main.py", copy).run("").says("--args '{input} output.txt'");
}

#[test]
fn cases_are_not_called_left_over_if_a_possible_solver_does_not_build() {
    if has_sandbox() {
        let folder = Folder::of(
            "@@ a.py: print int(input())\n@@ b.py: print(input(), 1)\n@@ c.py: print(input(), 2)
             @@ input.txt: 7\n@@ output.txt: 7",
        );
        folder.run("").exits(2).says("1 of them did not build").omits("left over");
    }
}

#[test]
fn a_source_with_a_similar_name_anywhere_in_the_project_is_tried() {
    if !has_sandbox() {
        return;
    }
    for (source, cases, is_found) in [
        ("code/a/TheGridSearch.py", "suite/data/GridSearch", true),
        ("Silver/crossroad.py", "downloads/crossroad_bronze_feb17", true),
        ("recordingmatching/main.py", "recordmatching", true),
        ("atcoder/abc232/a.py", "practice/abc232/test", true),
        ("class/submissions/ann/TheGridSearch.py", "suite/GridSearch", false),
        ("code/a/P112.py", "suite/P1126", false),
    ] {
        let folder =
            Folder::of("@@ ojrun.toml\n@@ sum/main.py: print(1)\n@@ sum/1.in: 1\n@@ sum/1.out: 1");
        folder.write(source, "print(2 * int(input()))");
        folder.write(&format!("{cases}/1.in"), "1").write(&format!("{cases}/1.out"), "2");
        let run = folder.run("");
        run.exits(2).says(&if is_found {
            format!("`ojrun {source} {cases}` passes")
        } else {
            "add one".into()
        });
    }
}

#[test]
fn the_sources_in_the_folder_above_are_tried_last() {
    if has_sandbox() {
        let folder = Folder::of(
            "@@ ojrun.toml\n@@ fence/fast.py: print(2 * int(input()))
             @@ fence/live/main.py: print(1)\n@@ fence/live/1.in: 1\n@@ fence/live/1.out: 1
             @@ fence/paint_bronze/1.in: 1\n@@ fence/paint_bronze/1.out: 2",
        );
        folder.run("").exits(2).says("`ojrun fence/fast.py fence/paint_bronze` passes");
        folder.run("--sandbox strict").says("fence/paint_bronze --sandbox strict` passes");
    }
}

#[test]
fn text_that_tells_answers_apart_is_not_taken_for_a_prompt() {
    let folder = Folder::of("@@ 1.in: 7\n@@ 1.out: prime\n@@ 2.in: 8\n@@ 2.out: not prime");
    folder.run("-c 'echo not prime'").verdicts("WA AC").omits("--match");
    folder.run("-c 'echo n: not prime'").verdicts("WA WA").omits("--match");
    folder.run("-c 'echo Result: prime' --case 1").says("--match tail");

    folder.add("@@ 1.out: 7 is odd\n@@ 2.out: 8 is even");
    folder.run("-c 'echo Number 7 is even' --case 1").verdicts("WA").omits("--match");
    folder.run("-c 'echo Number 7: odd' --case 1").says("--match numbers");
}
