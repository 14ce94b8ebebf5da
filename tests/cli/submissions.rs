//! What `--sandbox strict` lets a submission, or any other solver, see of the files around it.

use crate::support::*;

const GRADE: &str = "--sandbox strict class tests";
const SEVEN_C: &str = "#include <stdio.h>\nint main(void) { puts(\"7\"); }\n";

/// One case whose answer is 7, and the files of a listing. `ROOT` stands for the working folder.
fn folder_with(listing: &str) -> Folder {
    let folder = Folder::of("@@ tests/1.in: 7\n@@ tests/1.out: 7");
    folder.add(&listing.replace("ROOT/", &folder.path("").display().to_string()));
    folder
}

/// Asserts all the rows of a run on one case, each written as `solver=verdict`.
#[track_caller]
fn assert_rows(run: &Run, expected: &str) {
    let rows = run.rows.iter().map(|row| format!("{}={}", row["solver"], row["verdict"]));
    assert_eq!(Vec::from_iter(rows).join(" "), expected, "\n{}", run.text);
}

fn can_run(tool: &str) -> bool {
    has_sandbox() && has(tool)
}

#[test]
fn c_cannot_include_a_neighbour_or_the_reference() {
    if !has_sandbox() {
        return;
    }
    let folder = folder_with(
        r#"@@ class/s1/main.c: #include "seven.h" / int main(void) { seven(); }
        @@ class/s1/seven.h: void seven(void);
        @@ class/s1/seven.c: #include <stdio.h> / void seven(void) { puts("7"); }
        @@ class/s2/main.c: #include "../s1/main.c"
        @@ class/s3/main.c: #include "ROOT/class/s1/seven.c" / int main(void) { seven(); }
        @@ class/s4/main.c: #include "ROOT/reference.c"
        @@ class/s5.c: #include "../reference.c"
        @@ class/s6.c: #include <stdio.h> / #include <n.h> / int main(void) { printf("%d", N); }
        @@ lib/n.h: #define N 7"#,
    );
    folder.write("reference.c", SEVEN_C);
    let run = folder.run(GRADE);
    assert_rows(&run, "s1=AC s2=CE s3=CE s4=CE s5.c=CE s6.c=CE");
    run.says("s2: class/s2/main.c:1:");
    // The project's root is a library too, and contains everything.
    folder.write("ojrun.toml", "languages.c.extra_flags = '-Ilib -I.'");
    assert_rows(&folder.run(GRADE), "s1=AC s2=CE s3=CE s4=CE s5.c=CE s6.c=AC");
    folder.write("ojrun.toml", "");
    folder.run(&format!("{GRADE} --with=-I../lib --variant 's6*'")).verdicts("CE AC");
}

#[test]
fn python_sees_its_own_folder_and_no_other() {
    if !can_run("python3") {
        return;
    }
    let folder = folder_with(
        r#"@@ class/a.py: import queue / queue.PriorityQueue().put(1) / print(input())
        @@ class/b.py: import a
        @@ class/c.py: exec(open("ROOT/class/a.py").read())
        @@ class/heapq.py: print(input())
        @@ class/own/main.py: import importlib / print(importlib.import_module("lib.n").N)
        @@ class/own/lib/n.py: N = open(__file__[:-2] + "dat").read()
        @@ class/own/lib/n.dat: 7
        @@ class/path/main.py: import sys / sys.path.append("ROOT/class") / import a
        @@ class/secret/main.py: print(open(__file__[:-7] + ".n").read())
        @@ class/secret/.n: 7"#,
    );
    let run = folder.run(GRADE);
    assert_rows(&run, "a.py=AC b.py=RE c.py=RE heapq.py=AC own=AC path=RE secret=RE");
    run.says("class/b.py cannot use class/a.py");
    run.says("ojrun -s class tests/1.in --variant b.py --sandbox strict");
    folder.run("--sandbox strict class/b.py tests").verdicts("RE");
    folder.write("class/own/lib/n.dat", "8");
    assert_eq!(folder.run(&format!("{GRADE} --resume")).of("own", "verdict"), "WA");
}

#[test]
fn links_do_not_lead_out_of_a_submission() {
    if !has_sandbox() {
        return;
    }
    let folder = folder_with(
        r#"@@ class/a.sh: cat
        @@ class/own/main.sh: cat "${0%/*}/link"
        @@ class/own/n: 7
        @@ class/thief/main.sh: cat "${0%/*}/link" || cat "${0%/*}/up/tests/1.out""#,
    );
    folder.shell(
        "cd class; ln -s a.sh b.sh; ln -s own c; mkdir d; ln -s ../a.sh d/main.sh; ln -s n own/link
         ln -s ../../tests/1.out thief/link; ln -s ../.. thief/up; ln -s nowhere own/broken",
    );
    let run = folder.run(GRADE);
    assert_rows(&run, "a.sh=AC b.sh=CE c=SKIP d=CE own=AC thief=RE");
    run.says("class/b.sh is a symbolic link");
}

#[test]
fn java_has_only_its_own_source_path() {
    if !can_run("javac") {
        return;
    }
    let main =
        |body: &str| format!("class Main {{ public static void main(String[] a) {{ {body}; }} }}");
    let folder = folder_with(
        "@@ class/System.java: class System { static int N = 7; }
         @@ class/s1/Lib.java: package s1; public class Lib { public static int N = 7; }",
    );
    folder
        .write("class/a.java", main("System.out.print(7)"))
        .write("class/b.java", main("java.lang.System.out.print(s1.Lib.N)"))
        .write("class/s1/Main.java", format!("package s1; {}", main("System.out.print(Lib.N)")));
    assert_rows(&folder.run(GRADE), "System.java=RE a.java=AC b.java=CE s1=AC");
}

#[test]
fn javascript_has_only_its_own_modules_and_package_file() {
    if !can_run("node") {
        return;
    }
    let folder = folder_with(
        r#"@@ class/a.js: console.log(require("seven"))
        @@ class/b.js: require("./a.js")
        @@ class/c/main.js: import n from "eight"; console.log(n - 1)
        @@ class/c/package.json: {"type": "module"}
        @@ class/c/node_modules/eight/index.js: module.exports = 8
        @@ class/package.json: {"type": "module"}
        @@ class/node_modules/seven/index.js: module.exports = 0
        @@ node_modules/seven/index.js: module.exports = 7"#,
    );
    let rows = "a.js=AC b.js=RE c=AC node_modules=WA package.json=SKIP";
    assert_rows(&folder.run(GRADE), rows);
}

#[test]
fn go_links_only_its_own_files() {
    if !can_run("go") {
        return;
    }
    let folder = folder_with(
        r#"@@ class/a.go: package main / import "os" / func main() { os.Stdout.WriteString("7") }
        @@ class/b.go: package main / import "os" / func init() { os.Exit(1) }
        @@ class/go.mod: broken
        @@ class/c/go.mod: module c / go 1.16
        @@ class/c/main.go: package main / import "c/n" / func main() { n.Print() }
        @@ class/c/n/n.go: package n / import "os" / func Print() { os.Stdout.WriteString("7") }"#,
    );
    assert_rows(&folder.run(GRADE), "a.go=AC b.go=CE c=AC go.mod=SKIP");
}

#[test]
fn rust_and_cargo_reach_only_their_own_files_and_named_libraries() {
    if !has_sandbox() {
        return;
    }
    let folder = folder_with(
        r#"@@ ojrun.toml: languages.rust.reads = ["course"]
        @@ course/src/lib.rs: pub const N: u8 = 7;
        @@ class/Cargo.toml: [workspace] / members = ["broken"]
        @@ class/a.rs: pub fn main() { print!("7") }
        @@ class/b.rs: mod a; fn main() { a::main() }
        @@ class/c.rs: include!("ROOT/class/a.rs");
        @@ class/own/n/src/lib.rs: pub const N: u8 = 7;"#,
    );
    let manifest = |name: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\n");
    folder.write("course/Cargo.toml", manifest("n")).write("class/own/n/Cargo.toml", manifest("n"));
    let absolute = folder.path("class/own/n").display().to_string();
    for (name, path) in
        [("own", "n"), ("named", "../../course"), ("up", "../own/n"), ("far", &absolute)]
    {
        let dependency = format!("[dependencies]\nn.path = '{path}'");
        folder.write(&format!("class/{name}/Cargo.toml"), manifest(name) + &dependency);
        folder.write(&format!("class/{name}/src/main.rs"), r#"fn main() { print!("{}", n::N) }"#);
    }
    let rows = "Cargo.toml=SKIP a.rs=AC b.rs=CE c.rs=CE far=CE named=AC own=AC up=CE";
    assert_rows(&folder.run(GRADE), rows);
}

#[test]
fn settings_among_submissions_are_not_read() {
    if !has_sandbox() {
        return;
    }
    let folder = folder_with(
        "@@ class/a.sh: cat
         @@ class/ojrun.toml: exclude = ['*']
         @@ class/problem.yaml: [
         @@ class/b/main.sh: cat
         @@ class/b/ojrun.toml: [
         @@ class/b/Problem.toml: [
         @@ class/b/Cargo.toml: [",
    );
    let run = folder.run(&format!("{GRADE} --grades -"));
    run.exits(2).says("class/ojrun.toml is not read");
    assert_eq!(run.stdout.split_whitespace().take(3).last(), Some("b,100,100"));
    let rows = "a.sh=AC b=AC ojrun.toml=SKIP problem.yaml=SKIP";
    assert_rows(&run, rows);
    assert_rows(&folder.run("--sandbox strict -s class"), rows);
    folder.write("ojrun.toml", "exclude = ['/class/*.toml', '*.yaml']");
    assert_rows(folder.run(GRADE).exits(0), "a.sh=AC b=AC");
}

#[test]
fn a_submission_is_never_a_helper_program() {
    if !has_sandbox() {
        return;
    }
    let listing = "@@ DIR/check.sh: exit 0\n@@ DIR/wrong.sh: echo 8\n@@ DIR/z/generate.sh: cat";
    let rows = "check.sh=WA wrong.sh=WA z=AC";
    let folder = Folder::of("@@ class/tests/1.in: 7\n@@ class/tests/1.out: 7");
    folder.add(&listing.replace("DIR", "class"));
    for arguments in ["class class/tests", "class/tests/1.in class", "-s class", "class --grades -"]
    {
        assert_rows(&folder.run(&format!("--sandbox strict {arguments}")), rows);
    }
    folder
        .run("--sandbox strict -s class --checker class/check.sh")
        .exits(2)
        .says("class/check.sh is among the submissions");

    let folder = folder_with(&listing.replace("DIR", "submissions"));
    for arguments in ["submissions tests", ". --grades -", "submissions --grades -"] {
        assert_rows(&folder.run(&format!("--sandbox strict {arguments}")), rows);
    }
}

#[test]
fn every_entry_gets_a_row() {
    if !has_sandbox() {
        return;
    }
    let folder = folder_with(
        "@@ class/a.sh: cat\n@@ class/b.zip: x\n@@ class/c.pdf: x\n@@ class/d.ipynb: {}
         @@ class/e.sh.txt: cat\n@@ class/f/report.pdf: x\n@@ class/target/main.sh: cat
         @@ class/.DS_Store: x",
    );
    folder.shell("mkdir class/g; mkfifo class/h.sh; truncate -s 257M class/f/large");
    let run = folder.run(&format!("{GRADE} --grades -"));
    let skipped = "b.zip=SKIP c.pdf=SKIP d.ipynb=SKIP e.sh.txt=SKIP f=SKIP g=SKIP h.sh=SKIP";
    assert_rows(&run, &format!("a.sh=AC {skipped} target=AC"));
    run.exits(2).says("a.sh,100,100").says("c.pdf,?,?").says("class/f is larger than the limit");
}

#[test]
fn cases_in_a_submission_do_not_make_it_a_problem() {
    if !has_sandbox() {
        return;
    }
    let folder = folder_with(
        "@@ solvers/reference.sh: cat\n@@ hw/tests/1.in: 7\n@@ hw/tests/1.out: 7\n@@ hw/solvers/main.sh: cat
         @@ class/a.sh: cat\n@@ class/b/main.sh: echo 8\n@@ class/b/tests/1.in: 7
         @@ class/b/tests/1.out: 8",
    );
    for cases in ["tests", "hw"] {
        assert_rows(&folder.run(&format!("--sandbox strict class {cases}")), "a.sh=AC b=WA");
    }
    folder.add("@@ other/1.in: 7\n@@ other/1.out: 7").write("other/main.c", SEVEN_C);
    folder.run("--sandbox strict hw other").keys("hw:main.sh:1 other:main.c:1");
    if has("python3") {
        folder.shell("python3 -m zipfile -c all.zip class").exits(0);
        assert_rows(&folder.run("--sandbox strict all.zip tests"), "a.sh=AC b=WA");
    }
}

/// Runs a shell line in which `grade` stands for a strict run with a grade sheet.
fn grade(folder: &Folder, line: &str) -> Run {
    folder.shell(&line.replace("grade ", "ojrun --sandbox strict --grades - "))
}

/// Asserts the lines of the grade sheet, each written as `solver=total`.
#[track_caller]
fn assert_totals(run: &Run, expected: &str) {
    let mut totals = Vec::new();
    for line in run.stdout.lines().skip(1) {
        let cells = Vec::from_iter(line.split(','));
        totals.push(format!("{}={}", cells[0], cells[cells.len() - 1]));
    }
    assert_eq!(totals.join(" "), expected, "\n{}", run.text);
}

#[test]
fn no_path_and_globs_name_the_same_submissions_as_their_folder() {
    if !has_sandbox() {
        return;
    }
    let folder = Folder::of(
        "@@ class/tests/1.in: 7\n@@ class/tests/1.out: 7\n@@ class/a.sh: cat
         @@ class/check.sh: exit 0\n@@ class/wrong.sh: echo 8",
    );
    let totals = "a.sh=100 check.sh=0 wrong.sh=0";
    for line in [
        "grade class/*.sh class/tests",
        "grade class/*.sh",
        "grade class/*",
        "grade class .",
        "cd class; grade ",
        "cd class; grade *.sh tests",
    ] {
        assert_totals(&grade(&folder, line), totals);
    }
    let run = grade(&folder, "grade class/wrong.sh class/tests");
    assert_totals(run.exits(2).says("class/check.sh is not used"), "check.sh=? wrong.sh=0");
    folder.write("class/ojrun.toml", "exclude = ['a.sh']");
    for line in ["cd class; grade ", "grade class/*.sh class/tests"] {
        grade(&folder, line).exits(2).says("a.sh,100,100").says("ojrun.toml is not");
    }
}

#[test]
fn named_files_do_not_see_each_other() {
    if !can_run("python3") {
        return;
    }
    let folder = folder_with(
        "@@ class/q.py: import queue / queue.PriorityQueue().put(1) / print(input())
         @@ class/heapq.py: N = 7\n@@ class/__init__.py: N = 7",
    );
    let run = grade(&folder, "grade class/*.py tests");
    assert_totals(&run, "__init__.py=0 heapq.py=0 q.py=100");
    run.omits("cannot use class/__init__.py");
    assert_totals(&grade(&folder, "grade class/q.py tests"), "q.py=100");
    folder.run("--sandbox strict class/q.py class/heapq.py tests").verdicts("WA AC");
}

#[test]
fn what_one_student_submits_does_not_change_the_class() {
    if !has_sandbox() {
        return;
    }
    for (name, listing) in [
        ("c", "@@ class/c/1.in: 1\n@@ class/c/1.out: 2"),
        ("c", "@@ class/c/tests/1.in: 1\n@@ class/c/tests/1.out: 2\n@@ class/c/ojrun.toml: ["),
        ("solvers", ""),
        ("solutions", ""),
        ("submissions", ""),
        ("problems", ""),
    ] {
        let folder = folder_with("@@ class/a/main.sh: cat\n@@ class/b/main.sh: echo 8");
        folder.write(&format!("class/{name}/main.sh"), "cat").add(listing);
        folder.add("@@ hw/tests/1.in: 7\n@@ hw/tests/1.out: 7");
        let totals = format!("a=100 b=0 {name}=100");
        for line in
            ["grade class hw", "grade class/* hw", "grade hw class/*", "grade class/* tests"]
        {
            assert_totals(&grade(&folder, line), &totals);
        }
        folder.shell("rm -r hw");
        assert_totals(&grade(&folder, "grade class ."), &totals);
        for setup in ["true", "mv tests class"] {
            let run = grade(&folder, &format!("{setup}; grade class"));
            if name.starts_with('s') {
                run.exits(2).says("cannot tell whether");
            } else {
                assert_totals(&run, &totals);
            }
        }
        for line in ["grade class class/tests", "grade class/*", "grade -s class class/tests"] {
            assert_totals(&grade(&folder, line), &totals);
        }
    }
}

#[test]
fn a_glob_that_may_be_misread_is_refused() {
    if !has_sandbox() {
        return;
    }
    let folder = folder_with(
        "@@ class/a/main.sh: cat\n@@ class/b.sh: cat\n@@ class/c/main.sh: echo 2
         @@ class/c/tests/1.in: 1\n@@ class/c/tests/1.out: 2
         @@ pair/a/main.sh: cat\n@@ pair/solvers/main.sh: echo 8",
    );
    grade(&folder, "grade class/*").exits(2).says("strict -s class tests --grades");
    grade(&folder, "cd class; grade *").exits(2).says("strict -s . CASES --grades");
    assert_totals(&grade(&folder, "grade -s class tests"), "a=100 b.sh=100 c=0");
    grade(&folder, "grade pair/* tests").exits(2).says("in pair is one submission or a class");
    assert_totals(&grade(&folder, "grade -s pair tests"), "a=100 solvers=0");
    folder.shell("mkdir hw; mv tests hw; cp class/b.sh x.sh; cp x.sh y.sh");
    assert_totals(&grade(&folder, "grade x.sh y.sh hw"), "x.sh=100 y.sh=100");
}

#[test]
fn copies_of_the_cases_do_not_merge_the_submissions() {
    if !has_sandbox() {
        return;
    }
    let folder = folder_with(
        "@@ class/a/main.sh: cat\n@@ class/b/main.sh: echo 8\n@@ hw/solvers/reference.sh: cat",
    );
    folder.shell("cp -r tests class/a; cp -r tests class/b; mv tests hw");
    for line in ["grade class hw", "grade class/* hw", "grade -s class hw"] {
        assert_totals(&grade(&folder, line), "a=100 b=0");
    }
    grade(&folder, "grade hw class").exits(2).says("strict -s class hw --grades");
    for line in ["grade class", "grade class/*"] {
        grade(&folder, line).exits(2).says("strict -s class CASES --grades");
    }
}

#[test]
fn problems_with_their_own_solvers_are_not_a_class() {
    if !has_sandbox() {
        return;
    }
    let folder =
        Folder::of("@@ contest/tools/pack.sh: true\n@@ own/ojrun.toml: exclude = ['/lib']");
    folder.write("own/lib/a.sh", "true");
    for id in ["p", "q"] {
        folder.add(&format!(
            "@@ contest/{id}/problem.yaml: name: {id}\n@@ contest/{id}/.timelimit: 5
             @@ contest/{id}/data/secret/1.in: 7\n@@ contest/{id}/data/secret/1.ans: 7
             @@ contest/{id}/submissions/accepted/a.sh: cat\n@@ own/problems/{id}/solvers/a.sh: cat
             @@ own/testdata/{id}/1.in: 7\n@@ own/testdata/{id}/1.out: 7"
        ));
    }
    for line in
        ["grade contest", "grade contest/p contest/q", "cd own; grade ", "grade own/problems/*"]
    {
        grade(&folder, line).exits(0).says("a.sh,100,100,200");
    }
}

#[test]
fn a_checker_reads_the_data_in_its_folder() {
    if has_sandbox() {
        let folder = folder_with(
            r#"@@ class/a.sh: echo 8
            @@ check.sh: test "$(cat "$2")" = "$(cat "${0%/*}/k.txt")"
            @@ k.txt: 8"#,
        );
        assert_rows(&folder.run(&format!("{GRADE} --checker check.sh")), "a.sh=AC");
        folder.write("k.txt", "9");
        assert_rows(&folder.run(&format!("{GRADE} --checker check.sh --resume")), "a.sh=WA");
    }
}

#[test]
fn a_named_solver_gets_the_error_of_its_unreadable_problem() {
    let folder = Folder::of(
        r#"@@ a.sh: cat
        @@ b.sh: cat
        @@ .cph/.a.sh_0.prob: {"tests": [{"input": "1", "output": "1"}]}
        @@ .cph/.b.sh_0.prob: {"tests": 5}"#,
    );
    folder.run("b.sh").exits(2).says("b.sh_0.prob, line 1").omits("cannot tell");
}

#[test]
fn a_problems_grader_is_added_to_each_submission() {
    if !has_sandbox() {
        return;
    }
    let folder = folder_with(
        r#"@@ grader.c: #include <stdio.h> / #include "task.h" / int main(void) { int n; fscanf(fopen("n.dat", "r"), "%d", &n); printf("%d", f(n)); }
        @@ task.h: int f(int);
        @@ n.dat: 6
        @@ problem.toml: stubs = ["grader.c", "n.dat"]
        @@ class/a.c: #include "task.h" / int f(int n) { return n + 1; }
        @@ class/b.c: #include "a.c"
        @@ class/c/f.c: #include "task.h" / int f(int n) { return n + 1; }
        @@ class/c/task.h: #error replaced
        @@ class/task.h: #error unused"#,
    );
    assert_rows(&folder.run(GRADE), "a.c=AC b.c=CE c=AC task.h=SKIP");
}

/// Asserts which paths, relative to its own folder, the solver `FOLDER/main.sh` can read.
#[track_caller]
fn assert_readable(folder: &Folder, own_folder: &str, paths: &str, expected: &str) {
    let script = format!(
        r#"cd "${{0%/*}}"; for path in {paths}; do cat $path >/dev/null && echo $path; done; echo end"#
    );
    let solver = format!("{own_folder}/main.sh");
    folder.write(&solver, script).write("tests/1.out", format!("{expected} end"));
    folder.run(&format!("--sandbox strict {solver} tests/1.in")).verdicts("AC");
}

#[test]
fn a_solver_reads_the_data_and_modules_in_its_folder() {
    if !has_sandbox() {
        return;
    }
    let own = "words.txt util.sh data/table.csv lib/deep/more.sh";
    let others = ".env lib/.token other.sh reference.sh gen.sh main.sh~ tests/2.in tests/1.out \
        b1.in b1.out b1.ans next/main.sh next/notes.txt out/9.txt all.zip old.csv link ../tmp/x";
    let folder = folder_with(
        "@@ words.txt: x\n@@ util.sh: f() { :; }\n@@ data/table.csv: x\n@@ lib/deep/more.sh: N=1
         @@ .env: x\n@@ lib/.token: x\n@@ other.sh: echo 7\n@@ reference.sh: cat\n@@ gen.sh: N=1
         @@ main.sh~: x\n@@ b1.in: 1\n@@ b1.out: 1\n@@ b1.ans: 1\n@@ next/main.sh: echo 7
         @@ next/notes.txt: x\n@@ out/9.txt: x\n@@ all.zip: x\n@@ ../tmp/x: x
         @@ tests/2.in: 2\n@@ old.csv: problem,solver,case,verdict",
    );
    folder.shell("ln -s .env link");
    assert_readable(&folder, ".", &format!("{own} {others}"), own);
}

#[test]
fn a_home_folder_or_a_projects_root_is_not_a_solvers_own() {
    if !has_sandbox() {
        return;
    }
    let folder = folder_with(
        "@@ ojrun.toml: #\n@@ n: x\n@@ a/n: x\n@@ ../home/n: x\n@@ ../home/Downloads/n: x",
    );
    assert_readable(&folder, "a", "n ../n", "n");
    for own_folder in [".", "../home", "../home/Downloads"] {
        assert_readable(&folder, own_folder, "n", "");
    }
}

#[test]
fn a_solver_cannot_include_another_solver_of_its_problem() {
    if !has_sandbox() {
        return;
    }
    let folder = folder_with(
        r#"@@ copy.c: #include "first.c"
        @@ hidden.c: #include ".private/n.h"
        @@ table.c: #include <stdio.h> / int main(void) { printf("%d", / #include "n.txt" / ); }
        @@ n.txt: 7"#,
    );
    folder.write("first.c", SEVEN_C).write(".private/n.h", SEVEN_C);
    assert_rows(&folder.run(""), "copy.c=AC first.c=AC hidden.c=AC table.c=AC");
    assert_rows(&folder.run("--sandbox strict"), "copy.c=CE first.c=AC hidden.c=CE table.c=AC");
}

#[test]
fn a_library_folder_does_not_expose_other_problems() {
    if !has_sandbox() {
        return;
    }
    for (input, answer) in [
        ("hw2/1.in", "hw2/1.out"),
        ("hw2/1.dat", "hw2/1.diff"),
        ("2.dat", "2.diff"),
        ("notes.txt", "lib/old/tests.zip"),
        ("notes.txt", "hw3/secret/1.out"),
        ("hw2_in/1.txt", "hw2_out/1.txt"),
        ("notes.txt", "lib/tests.zip.1"),
        ("feedback/.ojrun-outputs", "feedback/bo.txt"),
        ("lib/tests/1.in", "lib/tests/1.out"),
        ("hw2/input/1.c", "hw2/expected/1.c"),
        ("hw0/1.in", "hw0/solutions/list.h"),
    ] {
        let folder = Folder::of(
            "@@ ojrun.toml\npair = ['*.dat=*.diff']\nlanguages.c.extra_flags = '-I.'
             @@ hw1/1.in: 7\n@@ hw1/1.out: 7\n@@ lib/seven.h: 7\n@@ lib/output.txt: x\n@@ lib/a/expected.txt: x
             @@ hw0/1.out: x\n@@ lib/input.h: x\n@@ lib/output.h: x",
        );
        folder.write(input, "7");
        folder.write(answer, "7");
        for (name, file) in [("a", "lib/seven.h"), ("b", answer)] {
            let number = format!("\n#include <{file}>\n");
            let source =
                format!("#include <stdio.h>\nint main(void) {{ printf(\"%d\", {number}); }}");
            folder.write(&format!("class/{name}.c"), source);
        }
        folder.run("--sandbox strict class hw1").verdicts("AC CE");
    }
}

#[test]
fn a_named_library_hides_cases_and_grades_but_not_its_own_files() {
    if !has_sandbox() {
        return;
    }
    let folder = Folder::of(
        "@@ ojrun.toml: languages.c.extra_flags = '-Ilib'\n@@ hw/1.in: 1\n@@ hw/1.out: 7
         @@ lib/seven.h: 3 + 4\n@@ lib/old.csv: student,hw,total,note\n@@ lib/deep/key: a long answer to 2
         @@ hw/2.in: 2\n@@ hw/2.out: a long answer to 2\n@@ lib/seven.txt: 7
         @@ lib/hw2/1.in: 2\n@@ lib/hw2/1.out: 14\n@@ lib/input.py: 0\n@@ lib/output.py: 0",
    );
    folder.shell("python3 -m zipfile -c lib/tests.zip hw").exits(0);
    folder.shell("python3 -m zipfile -c lib/code.zip lib/seven.h").exits(0);
    folder.shell("python3 -m zipfile -c lib/key.zip hw/1.out && gzip -k lib/old.csv").exits(0);
    folder.shell("python3 -m zipfile -c lib/nested.zip lib/tests.zip").exits(0);
    folder.shell("cp lib/tests.zip lib/old.jar && cp lib/code.zip lib/code.jar").exits(0);
    folder.write("lib/saved.py", "a long answer to 2\r\n\r\n");
    let readable = ["code.zip", "output.py", "seven.txt", "code.jar"];
    let hidden = [
        "deep/key",
        "tests.zip",
        "old.csv",
        "hw2/1.out",
        "key.zip",
        "nested.zip",
        "saved.py",
        "old.csv.gz",
        "old.jar",
    ];
    for (name, file) in ('a'..).zip(readable.into_iter().chain(hidden)) {
        let path = folder.path(&format!("lib/{file}"));
        let print = format!("if (fopen({path:?}, \"r\")) printf(\"%d\",\n#include <seven.h>\n);");
        folder.write(
            &format!("class/{name}.c"),
            format!("#include <stdio.h>\nint main(void) {{ {print} }}"),
        );
    }
    folder
        .run("--sandbox strict class hw --case 1")
        .verdicts("AC AC AC AC WA WA WA WA WA WA WA WA WA");
    folder.write("ojrun.toml", "languages.c.extra_flags = '-I. -Ilib'");
    folder.run("--sandbox strict class hw --variant e.c --case 1").verdicts("WA");
}

#[test]
fn earlier_feedback_is_unreadable_even_among_other_files() {
    if !has_sandbox() {
        return;
    }
    let folder = Folder::of(
        "@@ ojrun.toml: languages.c.extra_flags = '-I.'\n@@ hw/1.in: 7\n@@ hw/1.out: 7
         @@ mail/notes.md: x\n@@ class/ann.c: int main(void) {}\n@@ class/bo.c: int main(void) {}",
    );
    folder.run("grade class hw --feedback mail").exits(0);
    folder.write("class/bo.c", "#include <mail/ann.txt>\nint main(void) {}");
    folder.run("--sandbox strict class hw").verdicts("WA CE").says("Permission denied");
}
