//! `--against`.

use crate::comparing::{burner, with_cases};
use crate::support::*;

pub const GIT: &str =
    "git -c user.name=test -c user.email=test@example.org -c protocol.file.allow=always";

/// A repository in which `main.c` uses as much CPU time as a header says. `None` without git.
fn committed() -> Option<Folder> {
    if !has("git") {
        return None;
    }
    let folder = with_cases(&["1"]);
    folder
        .write("main.c", format!("#include <work.h>\n{}", burner("WORK")))
        .write("include/work.h", "#define WORK 10");
    folder
        .write("ojrun.toml", "languages.c.extra_flags = '-Iinclude'")
        .write(".gitignore", "*.csv");
    folder.shell(&format!("git init -q && git add . && {GIT} commit -qm first")).exits(0);
    Some(folder)
}

#[test]
fn an_unchanged_solver_is_not_timed() {
    let Some(folder) = committed() else { return };
    folder
        .shell("touch main.c; ojrun --against HEAD")
        .exits(0)
        .says("unchanged since HEAD")
        .omits("timing");
}

#[test]
fn a_slowdown_fails_and_the_repository_is_left_alone() {
    let Some(folder) = committed() else { return };
    folder
        .write("include/work.h", "#define WORK 20")
        .write("staged", "")
        .shell("git add staged")
        .exits(0);
    let state = || folder.shell("find . -type f ! -name '*.csv' -exec cksum {} + | sort").stdout;
    let before = state();
    let run = folder.run("--against HEAD --summary -");
    run.exits(1).says("more than the 5% allowed");
    assert_eq!(rows(run.stdout.as_bytes())[0]["conclusion"], "slower");
    folder.run("--against HEAD --max-slowdown 300").exits(0).says("within the 300% allowed");
    folder.run("--against HEAD --budget 1ms -q").exits(1).says("more than the 5% allowed");
    let unclear = "--against HEAD --budget 1ms --max-slowdown 900";
    folder.run(unclear).exits(2).says("could not tell");
    folder.run(&format!("{unclear} --allow-unclear")).exits(0).says("could not tell");
    assert_eq!(state(), before);
}

#[test]
fn a_slowdown_through_flags_alone_is_seen() {
    let Some(folder) = committed() else { return };
    folder
        .write("other/work.h", "#define WORK 20")
        .write("ojrun.toml", "languages.c.extra_flags = '-Iother'");
    folder.run("--against HEAD").exits(1).says("more than the 5% allowed");
}

#[test]
fn only_a_new_failure_fails() {
    let Some(folder) = committed() else { return };
    folder.write("tests/2.in", "1").write("tests/2.out", "never");
    folder.run("--against HEAD").exits(1).says("1 new failure: case 2");
    folder.shell(&format!("git add . && {GIT} commit -qm second")).exits(0);
    folder.run("--against HEAD").exits(0).says("1 known failure: case 2");
    folder
        .write("main.c", ECHO_C)
        .run("--against HEAD")
        .exits(1)
        .says("1 new failure: case 1")
        .says("1 known failure: case 2");
}

#[test]
fn a_solver_that_is_absent_there_is_judged_as_new() {
    let Some(folder) = committed() else { return };
    folder
        .write("new.c", burner("1"))
        .run("--against HEAD")
        .exits(0)
        .says("new.c does not exist at HEAD");
    folder.write("new.c", ECHO_C).run("--against HEAD").exits(1);
}

#[test]
fn absolute_paths_into_the_work_tree_lead_into_the_revision() {
    let Some(folder) = committed() else { return };
    folder.write("ojrun.toml", "").shell(&format!("{GIT} commit -qam second")).exits(0);
    folder.write("include/work.h", "#define WORK 20");
    folder
        .shell("CPATH=$PWD/include ojrun --against HEAD")
        .exits(1)
        .says("more than the 5% allowed");

    let by_full_path =
        format!("#include \"{}\"\n{}", folder.path("include/work.h").display(), burner("WORK"));
    folder.write("main.c", by_full_path).shell(&format!("{GIT} commit -qam third")).exits(0);
    folder
        .write("include/work.h", "#define WORK 1")
        .run("--against HEAD --budget 0.1")
        .exits(2)
        .says("uses today's include/work.h");
}

#[test]
fn an_old_solver_that_cannot_be_built_excuses_nothing() {
    let Some(folder) = committed() else { return };
    folder.shell(&format!("git rm -q --cached include/work.h && {GIT} commit -qm second")).exits(0);
    folder
        .write("main.c", ECHO_C)
        .run("--against HEAD")
        .exits(1)
        .says("1 new failure")
        .says("got CE");
}

#[test]
fn a_file_that_a_script_loads_counts_as_part_of_it() {
    let Some(folder) = committed() else { return };
    folder
        .write("solvers/a.sh", r#"cat "$(dirname "$0")/word.txt""#)
        .write("solvers/word.txt", "ok");
    folder.shell(&format!("git add . && {GIT} commit -qm second")).exits(0);
    folder
        .write("solvers/word.txt", "no")
        .run("--against HEAD")
        .exits(1)
        .says("a.sh has 1 new failure");
}

#[test]
fn a_renamed_solver_is_followed_and_a_deleted_one_is_named() {
    let Some(folder) = committed() else { return };
    folder
        .write("extra.c", ECHO_C)
        .shell(&format!(
            "git add . && {GIT} commit -qm second && git mv main.c moved.c && rm extra.c"
        ))
        .exits(0);
    let run = folder.write("include/work.h", "#define WORK 20").run("--against HEAD");
    run.exits(1).says("more than the 5% allowed").says("deleted since HEAD: extra.c");
}

#[test]
fn a_submodule_is_checked_out_as_it_was() {
    let Some(folder) = committed() else { return };
    let library = format!(
        "git init -q ../lib && mv include/work.h ../lib && {GIT} -C ../lib add . && {GIT} -C ../lib commit -qm first"
    );
    folder.shell(&format!("{library} && git rm -qr include && rm -rf include && {GIT} submodule -q add ../lib include && {GIT} commit -qm second")).exits(0);
    folder
        .write("include/work.h", "#define WORK 20")
        .run("--against HEAD")
        .exits(1)
        .says("more than the 5% allowed");
}

#[test]
fn a_revision_that_cannot_be_checked_out_is_an_error() {
    let Some(folder) = committed() else { return };
    folder.run("--against nowhere").exits(2).says("there is no revision `nowhere`").verdicts("");
    folder.run("--against=--output=x").exits(2).says("there is no revision");
    folder.run("--against HEAD -c cat").exits(2).says("name its source");
    let shallow = format!(
        "{GIT} commit -q --allow-empty -m second && git clone -q --depth 1 file://$PWD ../clone"
    );
    folder
        .shell(&format!("{shallow} && cd ../clone && ojrun --against HEAD~1"))
        .exits(2)
        .says("shallow clone");
    folder
        .shell("rm -rf .git; GIT_CEILING_DIRECTORIES=$(dirname $PWD) ojrun --against HEAD")
        .exits(2)
        .says("a git repository");
}

#[test]
fn a_lower_score_fails() {
    if !has("git") {
        return;
    }
    let folder = Folder::with_case();
    folder.write("problem.toml", "protocol = 'cms'\nobjective = 'max'");
    folder.write("solvers/checker.sh", r#"cat "$3""#).write("solvers/a.sh", "echo 0.5");
    folder.shell(&format!("git init -q && git add . && {GIT} commit -qm first")).exits(0);
    let run = folder.write("solvers/a.sh", "echo 0.25").run("--against HEAD --budget 0.1s");
    run.exits(1).says("a.sh scores 0.25, which is worse than the earlier 0.5");
}

#[test]
fn generated_cases_that_only_a_checker_judges_can_be_gated() {
    if !has("git") {
        return;
    }
    let folder = Folder::of(
        r#"@@ problem.toml: generate = [{ name = "g", seeds = 1 }]
        @@ solvers/gen.sh: echo 7
        @@ solvers/checker.sh: grep -q 7 "$2"
        @@ solvers/a.sh: cat
        @@ solvers/b.sh: cat"#,
    );
    folder.shell(&format!("git init -q && git add . && {GIT} commit -qm first")).exits(0);
    folder
        .write("solvers/a.sh", "echo 8")
        .run("--against HEAD --budget 0.1s")
        .exits(1)
        .verdicts("WA AC");
}

#[test]
fn a_package_that_lists_its_cases_can_be_gated() {
    if !has("git") {
        return;
    }
    let folder = Folder::of(
        "@@ init.yml: test_cases: [{in: 1.in, out: 1.out}, {in: 2.in, out: 2.out}]
        @@ solvers/a.sh: cat\n@@ 1.in: 1\n@@ 1.out: 1\n@@ 2.in: 2\n@@ 2.out: 2",
    );
    folder.shell(&format!("git init -q && git add . && {GIT} commit -qm first")).exits(0);
    let run = folder.write("solvers/a.sh", "echo 1").run("--against HEAD --budget 0.1s");
    run.exits(1).says("a.sh has 1 new failure: case 2");
}

#[test]
fn a_reference_that_makes_other_answers_fails() {
    if !has("git") {
        return;
    }
    let folder = Folder::of(
        r#"@@ problem.toml: generate = [{ name = "g", seeds = 1 }]
        @@ solvers/gen.sh: echo 7
        @@ solvers/sol.sh: cat"#,
    );
    folder.shell(&format!("git init -q && git add . && {GIT} commit -qm first")).exits(0);
    folder.run("--against HEAD").exits(0);
    let run = folder.write("solvers/sol.sh", "echo 8").run("--against HEAD --budget 0.1s");
    run.exits(1).says("sol.sh now gets WA on 1 generated case of HEAD");
    folder
        .write("solvers/gen.sh", "echo 9")
        .write("problem.toml", "generate = [{ name = 'h', seeds = 1 }]");
    folder.run("--against HEAD").exits(1).says("sol.sh now gets WA").says("not now: case g-1");
}

#[test]
fn a_changed_file_that_both_sides_would_read_is_no_known_failure() {
    if !has("git") {
        return;
    }
    let folder = Folder::of("@@ p/1.in: 1\n@@ p/1.out: 1\n@@ table.dat: 1");
    folder.write("p/solvers/a.sh", format!("cat {:?}", folder.path("table.dat")));
    folder.shell(&format!("git init -q && git add . && {GIT} commit -qm first")).exits(0);
    folder.run("p --against HEAD").exits(0);
    let run = folder.write("table.dat", "2").run("p --against HEAD --budget 0.1s");
    run.exits(2).says("it uses today's table.dat");
}

#[test]
fn a_revision_gets_the_pair_rules_of_today() {
    if !has("git") {
        return;
    }
    let folder = Folder::of("@@ main.py: print(input())\n@@ tests/1.dat: 7\n@@ tests/1.diff: 7");
    folder.shell(&format!("git init -q && git add . && {GIT} commit -qm first")).exits(0);
    folder.write("ojrun.toml", "pair = ['*.dat=*.diff']");
    folder.run("--against HEAD").exits(0).says("unchanged since HEAD");
    folder.write("main.py", "print(0)").run("--against HEAD").exits(1);
}
