//! `--against` passes nothing that it has not checked.

use crate::against::GIT;
use crate::comparing::{burner, with_cases};
use crate::support::*;

fn commit(folder: &Folder) {
    folder.write(".gitignore", "*.csv\n!data.csv\nignored*");
    folder.shell(&format!("git init -q && git add . && {GIT} commit -qm next")).exits(0);
}

/// A committed problem with a checker, a stored case and a generated one, all of which pass.
fn passing() -> Option<Folder> {
    if !has("git") {
        return None;
    }
    let folder = Folder::of(
        r#"@@ problem.toml: generate = [{ name = "g", seeds = 1 }]
        @@ tests/1.in: 1
        @@ tests/1.out: 1
        @@ solvers/checker.sh: cmp -s "$2" "$3"
        @@ solvers/gen.sh: echo 2
        @@ solvers/sol.sh: cat
        @@ solvers/a.sh: read n; read m <"${0%/*}/data.csv"; echo $((n % m))
        @@ solvers/data.csv: 5"#,
    );
    commit(&folder);
    Some(folder)
}

#[test]
fn a_failure_from_any_change_is_new() {
    let Some(folder) = passing() else { return };
    folder.run("--against HEAD").exits(0).says("not timed: 2 solvers");
    for change in [
        "echo 9 >tests/1.out",
        "echo 7 >tests/2.in; echo 7 >tests/2.out",
        "echo 'output_file = \"x\"' >problem.toml",
        "echo 'cmp -s \"$2\" \"$3\" && grep -q 1 \"$2\"' >solvers/checker.sh",
        "echo 'echo 7' >solvers/gen.sh",
        "echo 'read n; echo $((n * n))' >solvers/sol.sh",
        "echo 1 >solvers/data.csv",
    ] {
        folder
            .shell(&format!("{change}; ojrun --against HEAD"))
            .exits(1)
            .says("new failure")
            .omits("known");
        folder.shell("git checkout -q . && git clean -qfd").exits(0);
    }
}

#[test]
fn a_module_that_hides_a_standard_one_is_a_change() {
    if !has("git") || !has("python3") {
        return;
    }
    let folder = Folder::with_case();
    commit(folder.write("a.py", "import queue; print(input())"));
    folder.run("--against HEAD").exits(0).says("unchanged since HEAD");
    folder.write("heapq.py", "").run("a.py --against HEAD").exits(1).says("a.py has 1 new failure");
}

#[test]
fn a_failure_that_was_expected_or_is_new_to_be_missing_is_not_known() {
    if !has("git") {
        return;
    }
    let folder = Folder::of(
        "@@ 1.in: 1\n@@ 1.out: 1\n@@ 2.in: 2\n@@ 2.out: 2\n@@ solvers/a.sh: echo 1
         @@ problem.toml: solvers.'a.sh'.expect = 'WA'",
    );
    commit(&folder);
    folder.run("--against HEAD").exits(0);
    folder.shell("rm problem.toml; ojrun --against HEAD").exits(1).says("1 new failure: case 2");
    folder
        .shell("git checkout -q .; rm 2.*; ojrun --against HEAD")
        .exits(1)
        .says("which is new since HEAD");
    commit(&folder);
    folder.run("--against HEAD").exits(0);
}

#[test]
fn a_failure_caused_by_a_missing_untracked_file_is_not_known() {
    if !has("git") {
        return;
    }
    let folder = Folder::with_case();
    commit(
        folder
            .write("solvers/a.sh", r#"cat "${0%/*}/ignored.dat""#)
            .write("solvers/ignored.dat", "8"),
    );
    folder.run("--against HEAD").exits(1).says("which git does not track");
    folder.write("solvers/ignored.dat", "7").run("--against HEAD").exits(2).says("cannot be timed");
}

#[test]
fn a_failure_on_another_input_of_the_same_name_is_not_known() {
    if !has("git") {
        return;
    }
    let folder = Folder::of("@@ 1.in: 1\n@@ 1.out: 1\n@@ solvers/a.sh: echo 0");
    commit(&folder);
    folder.run("--against HEAD").exits(0).says("1 known failure");
    folder.add("@@ 1.in: 2\n@@ 1.out: 2").run("--against HEAD").exits(1).says("1 new failure");
}

#[test]
fn a_revision_that_reaches_into_the_work_tree_passes_nothing() {
    if !has("git") || !has("python3") {
        return;
    }
    let folder = Folder::of("@@ p/1.in: 1\n@@ p/1.out: 1\n@@ lib/util.py: n = 1\n@@ lib/n.dat: 1");
    let import = format!("import sys; sys.path.insert(0, {:?})", folder.path("lib"));
    folder.write("p/solvers/a.py", format!("{import}\nimport util; print(util.n)"));
    folder.write("p/solvers/b.sh", r#"cat "${0%/*}/../linked.dat""#);
    std::os::unix::fs::symlink(folder.path("lib/n.dat"), folder.path("p/linked.dat")).unwrap();
    commit(&folder);
    folder.run("p --against HEAD").exits(0);
    for (change, code, text) in [
        ("rm lib/util.py", 1, "has lost files"),
        ("echo 2 >lib/n.dat", 2, "it uses today's lib/n.dat"),
        ("echo 'n = 22' >lib/util.py", 2, "it uses today's lib/util.py"),
    ] {
        folder.shell(&format!("{change}; ojrun p --against HEAD")).exits(code).says(text);
        folder.shell("git checkout -q .").exits(0);
    }
}

#[test]
fn a_solver_with_partial_scores_is_timed_too() {
    if !has("git") {
        return;
    }
    let folder = Folder::with_case();
    folder.write(
        "problem.toml",
        "checker = 'half'\nprotocol = 'cms'\nsolvers.'a.sh'.allow = ['PARTIAL']",
    );
    folder.write_script("half", "echo 0.5");
    commit(folder.write("solvers/a.sh", "cat"));
    // The allowance is wide, so that the CPU time of starting `sleep` does not end the timing first.
    folder
        .write("solvers/a.sh", "sleep 0.1; cat")
        .run("--against HEAD --max-slowdown 100")
        .exits(1)
        .says("is idle for");
}

#[test]
fn cases_that_git_does_not_track_are_timed_all_the_same() {
    if !has("git") {
        return;
    }
    let folder = Folder::of("@@ tests/ignored1.in: 1\n@@ tests/ignored1.out: ok");
    commit(folder.write("main.c", burner("10")));
    folder.run("--against HEAD").exits(0).says("unchanged since HEAD");
    folder
        .write("main.c", burner("20"))
        .run("--against HEAD")
        .exits(1)
        .says("more than the 5% allowed");
}

#[test]
fn growth_in_memory_or_idle_time_fails() {
    if !has("git") {
        return;
    }
    let folder = with_cases(&["1"]);
    let solver = |more: &str| {
        let start = format!("static volatile char big[100 << 20]; {more}; int n;");
        format!("#include <unistd.h>\n{}", burner("20").replace("int n;", &start))
    };
    commit(folder.write("main.c", solver("")));
    folder.run("--csv base.csv").exits(0);
    folder.write("main.c", solver("for (int i = 0; i < 20 << 20; i += 4096) big[i] = 1"));
    for gate in ["--against HEAD --max-slowdown 300", "--baseline base.csv"] {
        folder.run(gate).exits(1).says("of memory on case 1").says("the 25% growth allowed");
    }
    folder.run("--baseline base.csv --max-memory-growth 5000").exits(0);
    let run = folder.write("main.c", solver("usleep(50000)")).run("--against HEAD");
    run.exits(1).says("longer than at HEAD, sleeping or waiting");
}

#[test]
fn the_sentence_on_timing_says_which_cases_it_covers() {
    if !has("git") {
        return;
    }
    let folder = with_cases(&["1", "9"]);
    commit(folder.write("tests/2.out", "never").write("main.c", burner("5")));
    let run = folder.write("main.c", burner("5 * n")).run("--against HEAD --max-slowdown 100");
    run.exits(0)
        .says("on only 1 of 2 cases")
        .says("these are not timed because the old or the new solver fails them: 2");
}

#[test]
fn a_slowdown_on_one_of_many_cases_is_found_from_samples() {
    if !has("git") {
        return;
    }
    let inputs = Vec::from_iter((1..=30).map(|number| number.to_string()));
    let folder = with_cases(&Vec::from_iter(inputs.iter().map(String::as_str)));
    commit(folder.write("main.c", burner("10")));
    // A round gets a sixtieth of the budget, and all 30 cases take four times as long as that.
    let run =
        folder.write("main.c", burner("(n == 7 ? 100 : 10)")).run("--against HEAD --budget 9");
    run.exits(1).says("on random subsets of all 30 cases").says("more than the 5% allowed");
}

#[test]
fn a_report_of_any_format_has_the_result_of_the_gate() {
    if !has("git") {
        return;
    }
    let folder = with_cases(&["1", "2"]);
    commit(folder.write("main.c", burner("5")));
    folder.run("--csv base.csv");
    let check = |flags: &str, code, words| {
        folder
            .run(&format!(
                "{flags} --csv r.csv --json r.json --junit r.xml --markdown r.md --html r.html"
            ))
            .exits(code);
        for file in ["r.csv", "r.json"] {
            folder.run(&format!("report {file}")).exits(code).says(words);
        }
        for file in ["r.xml", "r.md", "r.html"] {
            assert!(folder.read(file).contains(words), "{file}");
        }
    };
    folder.write("main.c", burner("15"));
    check("--against HEAD", 1, "more than the 5% allowed");
    check("--against HEAD --max-slowdown 9000 --budget 1ms", 2, "could not tell");
    folder.run("report r.csv --allow-skip").exits(2);
    folder.run("report r.csv --allow-unclear").exits(0);
    folder.shell("rm tests/2.*");
    check("--baseline base.csv", 1, "1 vanished case");
}

#[test]
fn every_revision_counts() {
    let Some(folder) = passing() else { return };
    commit(folder.write("solvers/data.csv", "2\n"));
    folder.run("--against HEAD").exits(0).says("1 known failure: case g-1");
    for flags in ["--against HEAD~1 --against HEAD", "--against HEAD --against HEAD~1"] {
        folder.run(flags).exits(1).says("1 new failure: case g-1");
    }
}

#[test]
fn what_has_dropped_out_is_named_and_a_new_case_can_be_gated_alone() {
    if !has("git") {
        return;
    }
    let folder = Folder::of(
        "@@ tests/1.in: 1\n@@ tests/1.out: 1\n@@ solvers/a.sh: cat\n@@ solvers/b.sh: cat",
    );
    commit(&folder);
    folder.add("@@ tests/2.in: 2\n@@ tests/2.out: 2").run("--against HEAD tests/2.in").exits(0);
    folder.write("ojrun.toml", "exclude = ['b.sh']").run("--against HEAD").says("not now: b.sh");
}

#[test]
fn shards_against_different_revisions_do_not_merge() {
    if !has("git") {
        return;
    }
    let folder = Folder::with_layout("p/a.c p/1.in p/1.out q/a.c q/1.in q/1.out");
    commit(&folder);
    commit(folder.write("notes.md", "later"));
    folder.run("--against HEAD --shard 1/2 --csv 1.csv").exits(0);
    folder.run("--against HEAD --shard 2/2 --csv 2.csv").exits(0);
    folder.run("report 1.csv 2.csv").exits(0);
    folder.run("--against HEAD~ --shard 2/2 --csv 2.csv").exits(0);
    folder.run("report 1.csv 2.csv").exits(2);
}

#[test]
fn a_file_beside_the_repository_excuses_no_failure() {
    if !has("git") {
        return;
    }
    let folder = Folder::with_case();
    folder.write("../beside/data", "7");
    commit(folder.write("solvers/a.sh", r#"cat "${0%/*}/../../beside/data""#));
    folder.write("solvers/a.sh", r#"cat "${0%/*}/../../beside/data"; echo 1"#);
    folder.run("--against HEAD").exits(1).says("which is outside the repository");
    folder.write("solvers/a.sh", r#"cat "${0%/*}/../../beside/data" #"#);
    folder.run("--against HEAD").exits(2).says("cannot be timed");
}

#[test]
fn a_revision_that_lacks_a_header_to_compile_is_unclear() {
    let headers = ["ignored/seven.h", "../beside/seven.h", "link/seven.h"];
    for header in headers.into_iter().filter(|_| has("git")) {
        let folder = Folder::with_case();
        folder.shell("mkdir ../beside && ln -s ../beside link").exits(0);
        let main =
            format!("#include <stdio.h>\n#include \"{header}\"\nint main() {{ puts(SEVEN); }}");
        commit(folder.write(header, "#define SEVEN \"7\"").write("main.c", main));
        folder.run("--against HEAD").exits(2).says("cannot be timed").says("seven.h");
    }
}

#[test]
fn a_compile_error_is_new_on_a_case_that_failed_before() {
    let folder = Folder::with_case();
    folder.write("main.c", "int main() { return 1; }").run("--csv base.csv").exits(1).says("1 RE");
    folder.write("main.c", "oops").run("--baseline base.csv --csv next.csv").exits(1);
    folder.run("--baseline next.csv").exits(0);
}
