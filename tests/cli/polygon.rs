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
        ("<assets>", "<assets><scorer/>", "a <scorer> are not supported"),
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

/// A package whose checker gives `low.sh` these points wherever its output is wrong.
fn package_with_points(judging: &str, tests: &str, points: &str) -> Folder {
    let assets = solutions("rejected") + r#"<checker><source path="c.sh"/></checker>"#;
    let folder = package(judging, tests, &assets);
    folder.write("c.sh", format!(r#"cmp -s "$2" "$3" || {{ echo points {points} >&2; exit 7; }}"#));
    folder
}

#[test]
fn a_checker_s_points_may_be_a_percentage() {
    let percent = r#"treat-points-from-checker-as-percent="true""#;
    let tests = r#"<tests><test cmd="gen 3" points="60"/><test cmd="gen 4" points="10"/></tests>"#;
    let folder = package_with_points(percent, tests, "50");
    folder.shell("rm tests/01");
    assert_eq!(folder.run("").exits(0).of("low.sh", "score"), "30 5");

    let tests = r#"<tests><test points="40" group="a"/><test cmd="gen 3" points="0" group="a"/>
        <test cmd="gen 2" points="60" group="b"/></tests>
        <groups><group name="a" points="40" points-policy="complete-group"/>
        <group name="b" points-policy="complete-group"><dependencies><dependency group="a"/></dependencies></group></groups>"#;
    package_with_points(percent, tests, "25").run("").exits(0).shows("low.sh 10 15 25");
    package_with_points("", tests, "25").run("").exits(0).shows("low.sh 25 0 25");
}

#[test]
fn where_no_test_has_points_the_checker_decides_them() {
    let tests = r#"<tests><test points="0.0"/><test cmd="gen 3" points="0.0"/></tests>"#;
    let folder = package_with_points("", tests, "12.5");
    folder.run("").exits(0).verdicts("AC PARTIAL AC AC").shows("low.sh 12.5 12.5");
    folder.write("c.sh", "echo points 4 >&2; exit 7").run("").exits(0).shows("main.sh 8 8");
}

#[test]
fn an_extra_tag_replaces_the_tag_for_one_group() {
    let tests = r#"<tests><test group="a"/><test cmd="gen 3" group="b"/></tests>"#;
    for (tag, extra, code) in [
        ("accepted", r#"group="b" tag="wrong-answer""#, 0),
        ("accepted", r#"group="a" tag="wrong-answer""#, 1),
        ("wrong-answer", r#"group="a" tag="accepted""#, 0),
        ("wrong-answer", r#"group="b" tag="accepted""#, 1),
        ("wrong-answer", r#"testset="pretests" tag="accepted""#, 0),
        ("wrong-answer", r#"testset="tests" tag="accepted""#, 1),
    ] {
        let tags = format!(r#"low.sh"/><extra-tags><extra-tag {extra}/></extra-tags>"#);
        package("", tests, &solutions(tag).replace(r#"low.sh"/>"#, &tags)).run("").exits(code);
    }
}

#[test]
fn a_source_s_type_gives_its_standard_unless_the_user_names_one() {
    if has("g++") {
        let source = r#"<solutions><solution tag="main"><source path="a.c" type="cpp.g++"/></solution></solutions>"#;
        let folder = package("", r#"<tests><test method="manual"/></tests>"#, source);
        folder.add(
            r#"@@ tests/01.a: 201103
            @@ a.c: #include <stdio.h> / int main() { printf("%ld", __cplusplus); }"#,
        );
        folder.run("").verdicts("AC");
        folder.write("ojrun.toml", "languages.cpp.extra_flags = '-std=c++17'");
        folder.write("tests/01.a", "201703").run("").verdicts("AC");
    }
}
