//! Polygon packages.

use crate::support::*;

/// `tests` and `assets` go where they do in the manifest.
fn package(judging: &str, tests: &str, assets: &str) -> Folder {
    let count = tests.matches("<test ").count();
    let manifest = format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
        <problem short-name="echo"><judging {judging}><testset name="tests">
        <time-limit>2500</time-limit><memory-limit>268435456</memory-limit><test-count>{count}</test-count>
        <input-path-pattern>tests\%02d</input-path-pattern><answer-path-pattern>tests\%02d.a</answer-path-pattern>
        {tests}</testset></judging>
        <files><executables><executable><source path="files/gen.sh"/></executable></executables></files>
        <assets>{assets}</assets></problem>"#
    );
    let folder =
        Folder::new(&[("problem.xml", &manifest.replace('\n', "\r\n")), ("tests/01", "1\r\n")]);
    folder.add(
        r#"@@ files/gen.sh: [ "$1" = many ] && { echo 3 >03; echo 4 >4; } || echo "$1"
        @@ solutions/main.sh: cat
        @@ solutions/low.sh: grep '[12]' || true"#,
    );
    folder
}

const TESTS: &str = r#"<tests><test method="manual"/><test cmd="gen 2" method="generated"/>
    <test cmd="gen many" from-file="3"/><test cmd="gen many" from-file="4"/></tests>"#;

fn solutions(low: &str) -> String {
    format!(
        r#"<solutions><solution tag="main"><source path="solutions/main.sh"/></solution>
        <solution tag="{low}"><source path="solutions/low.sh"/></solution></solutions>"#
    )
}

#[test]
fn a_standard_package_is_generated_and_its_tags_are_enforced() {
    let checker = r#"<checker name="std::wcmp.cpp"><source path="files/absent.cpp"/></checker>"#;
    let folder = package("", TESTS, &(solutions("wrong-answer") + checker));
    let run = folder.run("");
    run.exits(0).verdicts("AC AC WA SKIP AC AC AC AC").says("time limit 2.5 s");
    assert_eq!(run.of("main.sh", "case"), "01 02 03 04");
    assert_eq!(folder.entries("tests"), ["01"]);
    folder.write("tests/02", "2\n").write("tests/02.a", "5\n").run("--case 02").verdicts("WA WA");
    for (tag, code) in [
        ("rejected", 0),
        ("time-limit-exceeded-or-accepted", 1),
        ("accepted", 1),
        ("do-not-run", 0),
        ("odd", 2),
    ] {
        package("", TESTS, &solutions(tag)).run("").exits(code);
    }
}

#[test]
fn groups_have_policies_and_dependencies() {
    let tests = r#"<tests><test points="10" group="a"/><test cmd="gen 3" points="10" group="a"/>
        <test cmd="gen 2" points="5" group="b"/><test cmd="gen 4" points="5" group="b"/><test cmd="gen 21" points="7" group="c"/></tests>
        <groups><group name="a" points="20" points-policy="complete-group"/><group name="b" points-policy="each-test"/>
        <group name="c" points-policy="each-test"><dependencies><dependency group="a"/></dependencies></group></groups>"#;
    package("", tests, &solutions("rejected"))
        .run("")
        .exits(0)
        .shows("main.sh 20 10 7 37")
        .shows("low.sh 0 5 0 5");
}

#[test]
fn files_checkers_interactors_and_validators_are_its_own() {
    let one = r#"<tests><test cmd="gen 2" group="g"/></tests>"#;
    let assets = solutions("accepted")
        + r#"<validators><validator><source path="v.sh"/></validator></validators>"#;
    let folder = package(r#"input-file="in.txt" output-file="""#, one, &assets);
    folder.shell("rm tests/01; echo 'cat in.txt' >solutions/main.sh");
    folder.write("v.sh", r#"[ "$*" = "--testset tests --group g" ]"#).run("").verdicts("WA AC");

    let assets = solutions("wrong-answer")
        + r#"<interactor><source path="i.sh"/></interactor><checker><source path="c.sh"/></checker>"#;
    let folder = package("", r#"<tests><test method="manual"/></tests>"#, &assets);
    folder.add(
        r#"@@ i.sh: echo 7; exec >&-; cat >"$2"
        @@ c.sh: cmp -s "$2" "$3""#,
    );
    folder.run("--keep-cases kept").verdicts("WA AC").exits(0);
    assert_eq!(folder.read("kept/01.ans"), "7\n");
}

#[test]
fn a_broken_manifest_is_named_with_its_line() {
    for (from, to, complaint) in [
        ("</judging>", "", "problem.xml, line "),
        ("2500", "soon", "line 3: expected a number above 0"),
        ("solutions/low.sh", "../low.sh", "leads out of the package"),
        ("tests\\%02d<", "/etc/%d<", "leads out of the package"),
        ("gen 2", "absent 2", "line 5: there is no generator `absent`"),
        ("<judging ", "<judging run-count='2' ", "several times are not supported"),
        ("<problem ", "<!DOCTYPE p [<!ENTITY a 'a'>]><problem ", "DTD"),
    ] {
        let folder = package("", TESTS, &solutions("accepted"));
        folder
            .write("problem.xml", folder.read("problem.xml").replace(from, to))
            .run("")
            .exits(2)
            .says(complaint);
    }
}

#[test]
fn of_two_formats_the_winner_is_named() {
    let folder = package("", TESTS, &solutions("accepted"));
    folder
        .add_tests("secret/1")
        .write("problem.yaml", "")
        .write("submissions/accepted/a.sh", "cat");
    folder.run("list").says("read as a Kattis package, though it looks like a Polygon one too");
}

#[test]
fn a_manifest_that_is_cut_short_is_an_error() {
    for text in ["", "<?xml version=\"1.0\"?>\n<prob"] {
        let folder = Folder::with_layout("a/solutions/a.py a/tests/01 a/tests/01.a");
        folder.write("a/problem.xml", text).run("").exits(2).says("a/problem.xml");
    }
}
