//! JSON, JUnit, Markdown, HTML, GitHub Actions, and `ojrun report`.

use serde_json::Value;

use crate::support::*;

const MARKUP: &str = "</script><img src=x>|`&\"";

/// One pass and two failures, with names and output that would be markup or commands somewhere.
fn hostile() -> Folder {
    let folder = Folder::with_layout("1.in 1.out");
    folder
        .write("<b>|`x`.in", MARKUP)
        .write("<b>|`x`.out", "```")
        .write("__proto__.in", "1")
        .write("__proto__.out", "2");
    folder
        .write("solvers/a,b.sh", r"cat; printf 'x\n::error::forged\n##[error]forged 100%%\n' >&2");
    folder
}

fn json(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.read(name)).unwrap()
}

#[test]
fn a_stored_report_gives_the_same_reports_and_exit_code() {
    let folder = hostile();
    folder.run("--csv 1.csv --json 1.json --junit 1.xml --markdown 1.md --html 1.html").exits(1);
    folder
        .run("report 1.json --csv 2.csv --json 2.json --junit 2.xml --markdown 2.md --html 2.html")
        .exits(1)
        .verdicts("");
    for extension in ["csv", "json", "xml", "md", "html"] {
        assert_eq!(folder.read(&format!("1.{extension}")), folder.read(&format!("2.{extension}")));
    }
    let mut report = json(&folder, "1.json");
    assert_eq!(
        (&report["version"], &report["rows"][1]["detail"]["input"][0]),
        (&1.into(), &MARKUP.into())
    );

    folder.run("report 1.csv --json 3.json").exits(1);
    for row in report["rows"].as_array_mut().unwrap() {
        row.as_object_mut().unwrap().remove("detail");
    }
    // A CSV has no column for these.
    for key in ["commands", "folder"] {
        report.as_object_mut().unwrap().remove(key).unwrap();
    }
    assert_eq!(json(&folder, "3.json"), report);
}

#[test]
fn reports_merge_in_order_and_lose_nothing_unseen() {
    let folder = Folder::with_layout("2.in 2.out 3.in 3.out 10.in 10.out");
    folder
        .shell("ojrun -c cat --case 10 --case 2 --csv a.csv && ojrun -c cat --case 3 --json b.json")
        .exits(0);
    folder
        .run("report a.csv b.json --csv ojrun-report.csv")
        .keys(".:cat:2 .:cat:3 .:cat:10")
        .exits(0);
    folder.run("report a.csv a.csv").exits(2).says("a.csv repeats a row of a.csv");
    folder
        .shell("head -n 2 a.csv > cut.csv; ojrun report cut.csv")
        .exits(2)
        .says("only 1 of the 2 rows");
    folder.run("report a.csv --html a.csv").exits(2).says("would overwrite");
    folder.run("report a.csv --html x --json ./x").exits(2).says("two reports");
}

#[test]
fn a_problem_that_could_not_be_judged_shows_in_the_reports() {
    let folder = Folder::with_layout("a/main.c a/1.in a/1.out b/1.in b/1.out");
    folder.run("--json r.json --junit r.xml --markdown r.md").exits(2);
    folder.run("report r.json").exits(2).says("no solver for the 1 case in b");
    assert!(
        folder.read("r.xml").contains("errors=\"1\"") && folder.read("r.md").contains("Incomplete")
    );
}

#[test]
fn reports_of_released_formats_open_whole() {
    let (folder, stored) =
        (Folder::new(&[]), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/stored"));
    for name in folder.entries(stored).iter().filter(|name| name.starts_with("report")) {
        let format = name.rsplit('.').next().unwrap();
        let again = folder.run(&format!("report '{stored}/{name}' --allow-skip --{format} -"));
        let original = std::fs::read_to_string(format!("{stored}/{name}")).unwrap();
        let mut expected: Vec<String> = original.lines().map(String::from).collect();
        if format == "csv" {
            // Columns that have been appended since are there, and empty.
            let appended = again.stdout.lines().next().unwrap().strip_prefix(&expected[0]).unwrap();
            expected[0] += appended;
            for row in &mut expected[1..] {
                *row += &",".repeat(appended.matches(',').count());
            }
        }
        assert_eq!(again.exits(1).stdout.lines().collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_real_reader_agrees_with_the_junit_report() {
    if has("junitparser") {
        let folder = hostile();
        folder.run("--junit r.xml").exits(1);
        folder.shell("junitparser verify r.xml").exits(1).omits("Traceback");
        // Merging makes the reader count the tests itself.
        folder
            .shell("junitparser merge r.xml -")
            .says(r#"tests="3" failures="2" errors="0""#)
            .says("&lt;b&gt;|`x`");
        folder.write("problem.toml", "solvers.'a,b.sh'.expect = 'WA'");
        folder.shell("ojrun --junit r.xml && junitparser verify r.xml").exits(0);
        folder.write("problem.toml", "solvers.'a,b.sh' = { expect = 'RE', allow = 'WA' }");
        folder.shell("ojrun --junit r.xml; junitparser verify r.xml").exits(1).omits("Traceback");
    }
}

#[test]
fn junit_suits_both_gitlab_and_jenkins() {
    let folder = Folder::of("@@ v1.2/1.in: 1\n@@ v1.2/1.out: 1\n@@ v1.2/solvers/a.sh: exit 3");
    let xml = folder.run("--junit -").stdout;
    assert!(xml.contains(r#"<testsuite name="v1.2/a.sh" "#), "{xml}");
    assert!(xml.contains(r#" classname="v1.2.a_sh" "#), "{xml}");
    let (message, rest) = xml.split_once("message=\"").unwrap().1.split_once("\">").unwrap();
    assert!(message.starts_with("RE: ") && rest.starts_with(message), "{xml}");
}

#[test]
fn the_step_summary_stays_within_githubs_limit() {
    let folder = Folder::with_case();
    for number in 0..30 {
        folder.write(&format!("solvers/{number:0>100}.sh"), "echo 0");
    }
    folder.run("--json r.json").exits(1);
    folder.write("../summary", "\n".repeat((1 << 20) - 4000));
    for _ in 0..8 {
        folder
            .shell("GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=../summary ojrun report r.json")
            .exits(1);
    }
    let summary = folder.read("../summary");
    assert!(summary.len() <= 1 << 20);
    let first = summary.split("## ojrun").nth(1).unwrap();
    assert!(
        first.contains("|\n\nThe tables are cut here") && first.ends_with("```\n\n"),
        "{first}"
    );
}

#[test]
fn markdown_keeps_names_and_output_in_code() {
    let run = hostile().run("--markdown - --case '<b>*'");
    run.says(r"| `` <b>\|`x` `` |").says("| `a,b.sh` | 1 WA |");
    let fence = run.stdout.trim_end().lines().last().unwrap();
    assert!(fence.len() > 3 && run.stdout.contains(&format!("\n{fence}text\n")), "{}", run.stdout);
}

#[test]
fn github_gets_annotations_and_a_summary_but_no_forged_commands() {
    let folder = hostile();
    let run = folder
        .write("../summary", "earlier\n")
        .shell("GITHUB_ACTIONS=true GITHUB_WORKSPACE=$PWD GITHUB_STEP_SUMMARY=../summary ojrun");
    let commands: Vec<&str> =
        run.omits("##[").text.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    assert_eq!(commands.len(), 1, "{}", run.text);
    assert!(
        commands[0].starts_with("::error file=solvers/a%2Cb.sh,title=ojrun . a%2Cb.sh::WA")
            && commands[0].contains("100%25%0A")
    );
    assert!(folder.read("../summary").starts_with("earlier\n## ojrun"));
}
