//! `ojrun history`.

use crate::against::GIT;
use crate::comparing::{burner, with_cases};
use crate::support::*;

fn repository(inputs: &[&str]) -> Option<Folder> {
    if !has("git") {
        return None;
    }
    let folder = with_cases(inputs);
    folder.shell("git init -q").exits(0);
    Some(folder)
}

fn commit(folder: &Folder, subject: &str) {
    folder.shell(&format!("git add -A && {GIT} commit -q --allow-empty -m '{subject}'")).exits(0);
}

/// Each row of the summary as `subject:step:failures`.
fn steps(folder: &Folder, run: &Run) -> String {
    let brief = |row: &Row| {
        let subject = folder.shell(&format!("git log -1 --format=%s {}", row["commit"])).stdout;
        format!("{}:{}:{}", subject.trim(), row["step"], row["failures"])
    };
    Vec::from_iter(rows(run.stdout.as_bytes()).iter().map(brief)).join(" ")
}

#[test]
fn breaks_fixes_and_steps_are_named_and_the_repository_is_left_alone() {
    let Some(folder) = repository(&["1", "2"]) else { return };
    let source = burner("WORK").replace(r#"puts("ok")"#, r#"puts(n == BAD ? "no" : "ok")"#);
    folder.write("main.c", format!("#include \"work.h\"\n{source}"));
    for (subject, header) in [
        ("first", "#define WORK 5\n#define BAD 0"),
        ("comment", "#define WORK 5 // ms\n#define BAD 0"),
        ("bug", "#define WORK 5\n#define BAD 2"),
        ("typo", "#error no"),
        ("fix", "#define WORK 5\n#define BAD 3"),
        ("</script>slow", "#define WORK 20\n#define BAD 3"),
    ] {
        commit(folder.write("work.h", header), subject);
    }
    folder.write("work.h", "#error not committed");
    let state = || folder.shell("find . -type f -exec cksum {} + | sort").stdout;
    let before = state();
    let run =
        folder.run("history HEAD~5.. --margin 50 --summary - --json ../h.json --csv ../h.csv");
    run.exits(0).says(r#""bug" breaks main.c on case 2 (WA)."#).says("does not build there");
    run.says(r#""fix" fixes main.c on case 2; the cause may also be in"#)
        .says("slow\" makes main.c slower");
    assert_eq!(
        steps(&folder, &run),
        "first::0 bug:breaks:1 typo:unclear: fix:fixes:0 </script>slow:slower:0"
    );
    assert_eq!(state(), before);
    assert_eq!(folder.cached("work.h").len(), 0);

    let results = rows(folder.read("../h.csv").as_bytes());
    let failure = results.iter().find(|row| row["verdict"] == "WA").unwrap();
    assert_eq!(failure["solver"], format!("main.c #2 {}", &failure["commit"][..7]));
    let again = folder.run("report ../h.json --summary - --html ../h.html");
    assert_eq!(again.exits(0).stdout, run.stdout);
    folder.run("report ../h.csv").exits(0);
    folder.run("report ../h.json ../h.csv").exits(2).says("cannot be merged");
    assert!(folder.read("../h.html").contains(r"\u003c/script>slow"));
}

#[test]
fn a_long_range_is_bisected() {
    let Some(folder) = repository(&["1"]) else { return };
    if !has("valgrind") {
        return;
    }
    let source = |steps| {
        format!(
            "#include <stdio.h>\nint main() {{ for (volatile int i = 0; i < {steps}; i++); puts(\"ok\"); }}"
        )
    };
    for number in 0..=18 {
        commit(
            folder.write("a.c", source(number + if number < 8 { 100_000 } else { 105_000 })),
            &format!("c{number}"),
        );
    }
    let run = folder.run("history HEAD~18..HEAD --metric instructions --summary -");
    let steps = steps(&folder, run.exits(0).says("more instructions"));
    assert!(
        steps.contains("c7:same:0 c8:slower:0") && steps.matches("slower").count() == 1,
        "{steps}"
    );
    assert!(steps.split(' ').count() <= 11, "{steps}");
}

#[test]
fn an_interpreted_solver_changes_with_what_it_reads_and_may_be_new_or_renamed() {
    let Some(folder) = repository(&["1"]) else { return };
    commit(&folder, "cases");
    commit(folder.add("@@ old.py: import word; print(word.WORD)\n@@ word.py: WORD = 'no'"), "new");
    commit(folder.write("docs/notes", ""), "notes");
    commit(folder.write("word.py", "WORD = 'ok'"), "fix");
    folder.shell("git mv old.py main.py").exits(0);
    commit(&folder, "rename");
    let run = folder.run("history HEAD~4..HEAD~1 main.py --summary -");
    assert_eq!(
        steps(&folder, run.exits(0).says("already fails case 1 (WA)")),
        "new::1 fix:fixes:0"
    );
}

#[test]
fn a_range_that_cannot_be_measured_is_exit_2() {
    let Some(folder) = repository(&["1"]) else { return };
    commit(folder.write("a.c", burner("5")), "first");
    commit(folder.write("a.c", burner("6")), "second");
    folder.write("new.sh", "echo ok");
    for (arguments, words) in [
        ("HEAD", "is not a range"),
        ("HEAD~1...HEAD", "is not a range"),
        ("HEAD..HEAD~1", "give the older revision first"),
        ("nothing..HEAD", "there is no revision `nothing`"),
        ("HEAD~1.. -c cat", "name its source instead"),
        ("HEAD~1.. new.sh", "no commit of the range has any of the solvers"),
        ("HEAD~1.. a.c --budget 1ms", "give a larger `--budget`"),
    ] {
        folder.run(&format!("history {arguments}")).exits(2).says(words);
    }
    folder.run("history HEAD~1.. a.c --budget 1ms --allow-unclear").exits(0);
    commit(folder.write("b.c", "#error no"), "third");
    folder.run("history HEAD~1.. b.c").exits(2).says("b.c builds at no commit");
}

#[test]
fn a_failure_that_does_not_repeat_is_blamed_on_no_commit() {
    let Some(folder) = repository(&["1"]) else { return };
    commit(folder.write("a.sh", "echo ok"), "first");
    let mark = folder.beside("mark");
    commit(
        folder.write("a.sh", format!("[ -e {0} ] && echo ok; : >>{0}", mark.display())),
        "second",
    );
    let run = folder.run("history HEAD~1.. a.sh --sandbox off --budget 1ms --allow-unclear");
    run.says("fails only in some runs").omits("breaks");
}

#[test]
fn a_report_has_the_commit_and_the_date() {
    let Some(folder) = repository(&["1"]) else { return };
    assert_eq!(folder.write("a.sh", "echo ok").run("a.sh").column("commit"), [""]);
    commit(&folder, "first");
    let head = folder.shell("git rev-parse HEAD").stdout;
    let run = folder.run("a.sh");
    assert_eq!(run.column("commit"), [head.trim()]);
    assert!(humantime::parse_rfc3339(run.column("date")[0]).is_ok());
}

#[test]
fn the_action_gives_each_revision_to_the_gate() {
    let Some(folder) = repository(&["1"]) else { return };
    commit(&folder, "first");
    let (_, script) = include_str!("../../action.yml").rsplit_once("run: |\n").unwrap();
    folder.write("judge.sh", script.split_once("- name: ").unwrap().0);
    folder.write_script("../tmp/ojrun/bin/ojrun", r#"echo "[$*]""#).shell("git tag v1").exits(0);
    for (against, words) in
        [("HEAD v1", "[-q --against=HEAD --against=v1]"), ("0000 ", "[-q]"), (" ", "[-q]")]
    {
        let variables = format!("RUNNER_TEMP=$TMPDIR OJRUN_ARGUMENTS=-q OJRUN_AGAINST='{against}'");
        folder.shell(&format!("{variables} bash -e judge.sh")).exits(0).says(words);
    }
}

#[test]
fn a_renamed_folder_keeps_its_history_and_an_untracked_module_is_named() {
    let Some(folder) = repository(&[]) else { return };
    commit(folder.add("@@ p/1.in: 1\n@@ p/1.out: ok\n@@ p/a.py: print('ok')"), "first");
    commit(folder.write("p/a.py", "print('no')\n"), "bug");
    folder.shell("git mv p q").exits(0);
    commit(&folder, "rename");
    for line in ["ojrun history HEAD~2.. q", "cd q && ojrun history HEAD~2.."] {
        folder.shell(line).exits(0).says(r#""bug" breaks a.py"#).omits("skipped");
    }
    commit(
        folder.add("@@ q/a.py: import local\n@@ q/local.py: print('ok')\n@@ .gitignore: local.py"),
        "local",
    );
    folder.run("history HEAD~1.. q/a.py").exits(2).says("local.py, which git does not track");
}
