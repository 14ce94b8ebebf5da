//! The HTML report: what its page says for each job, and how it behaves in a browser.

use serde_json::{Value, json};

use crate::comparing::{burner, with_cases};
use crate::support::*;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The data that a page draws itself from.
pub fn page_data(html: &str) -> Value {
    let (_, rest) = html.split_once(r#"id="data">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

/// Each row's text in one of the page's columns.
pub fn column(page: &Value, name: &str) -> Vec<Value> {
    let column = &page["rows"]["columns"][name];
    let cells = column["cells"].as_array().unwrap().iter();
    cells.map(|cell| column["texts"][cell.as_u64().unwrap() as usize].clone()).collect()
}

/// The page of a command. The command's JSON report must give the same one.
#[track_caller]
fn page_of(folder: &Folder, arguments: &str, code: i32) -> Value {
    folder.run(&format!("{arguments} --json ../r.json --html ../1.html")).exits(code);
    // To `report`, a student with a wrong answer is a solver that failed.
    let code = if arguments.starts_with("grade") { 1 } else { code };
    folder.run("report ../r.json --html ../2.html").exits(code);
    let page = page_data(&folder.read("../1.html"));
    assert_eq!(page, page_data(&folder.read("../2.html")));
    page
}

/// The words of each row of a table, without its bars.
fn table_rows(table: &Value) -> Vec<String> {
    fn words(cell: &Value) -> Vec<&str> {
        let parts = cell["badges"].as_array().or(cell["cells"].as_array()).or(cell.as_array());
        match (cell.as_str().or(cell["text"].as_str()), parts) {
            (Some(""), _) | (None, None) => Vec::new(),
            (Some(text), _) => vec![text],
            (None, Some(parts)) => parts.iter().flat_map(words).collect(),
        }
    }
    table["rows"].as_array().unwrap().iter().map(|row| words(row).join(" ")).collect()
}

/// Runs the cases of `tests/browser`.
fn drive(browser: &str) {
    let library = format!("{ROOT}/target/html-tools/node_modules/puppeteer-core");
    let has_library = std::path::Path::new(&library).is_dir();
    if has(browser) && has("node") && can(has_library, "`scripts/install-html-tools`") {
        let variables = format!("BROWSER=$(command -v {browser}) OJRUN=$(command -v ojrun)");
        let command = format!("{variables} node '{ROOT}/tests/browser/cases.mjs'");
        Folder::new(&[]).shell(&command).exits(0).says("fail 0").omits("pass 0");
    }
}

#[test]
fn the_page_works_in_chromium() {
    drive("chromium");
}

#[test]
fn the_page_works_in_firefox() {
    drive(if is_installed("firefox") { "firefox" } else { "firefox-esr" });
}

#[test]
fn a_comparison_leads_with_its_ranking_and_has_a_line_for_each_solver() {
    let folder = with_cases(&["1", &format!("2{}", " ".repeat(100))]);
    folder.write("solvers/fast.c", burner("2 * n")).write("solvers/slow.c", burner("20 * n"));
    let page = page_of(&folder, "compare --budget 600 --margin 50", 0);
    assert!(
        page["heading"]["answer"]
            .as_str()
            .unwrap()
            .starts_with("fast.c is the fastest; slow.c takes ")
    );
    assert_eq!(page["heading"]["status"], Value::Null);
    let blocks = page["problems"][0]["blocks"].as_array().unwrap();
    let ranking = table_rows(&blocks[0]);
    assert!(ranking[0].starts_with("1 fast.c 1 reference "), "{ranking:?}");
    assert!(ranking[1].starts_with("2 slow.c ") && ranking[1].contains(" to "), "{ranking:?}");
    let chart = blocks.iter().find(|block| block["kind"] == "chart").unwrap();
    assert_eq!([&chart["lines"][0]["name"], &chart["lines"][1]["name"]], ["fast.c", "slow.c"]);
}

#[test]
fn scores_are_relative_and_say_which_way_is_better() {
    let folder = Folder::of(
        "@@ tests/1.in: 10
        @@ tests/2.in: 20
        @@ solvers/same.sh: cat
        @@ solvers/twice.sh: read n; echo $((2 * n))",
    );
    folder.write_script("../score", r#"echo "Score = $(cat "$2")""#);
    let flags = "--checker ../score --protocol score --objective";
    let page = page_of(&folder, &format!("{flags} min"), 0);
    assert_eq!(page["heading"]["answer"], "same.sh ranks first; lower scores are better.");
    let ranking = table_rows(&page["problems"][0]["blocks"][0]);
    assert_eq!(ranking, ["1 same.sh 100.00% 2 30", "2 twice.sh 50.00% 0 60"]);
    let page = page_of(&folder, &format!("compare {flags} max"), 0);
    assert_eq!(page["heading"]["answer"], "twice.sh ranks first; higher scores are better.");
}

#[test]
fn a_class_has_every_student_and_is_not_failed_by_them() {
    let folder = Folder::of(
        "@@ tests/1.in: 1
        @@ tests/1.out: 1
        @@ tests/2.in: 2
        @@ tests/2.out: 2
        @@ class/ann/main.py: print(input())
        @@ class/bo/main.py: print(1)
        @@ class/cy/essay.pdf: %PDF",
    );
    let page = page_of(&folder, "grade class tests", 0);
    let answer = "3 students: 1 passed every case, 1 did not, 1 had no program.";
    assert_eq!(page["heading"]["answer"], answer);
    assert_eq!(page["heading"]["status"], Value::Null);
    let students = table_rows(&page["overview"][1]);
    assert_eq!(students, ["ann 100", "bo 50", "cy 0 no program: only essay.pdf"]);
}

#[test]
fn an_evaluation_leads_with_pass_at_k() {
    if !has_sandbox() {
        return;
    }
    let test = "def check(f):\n    assert f() == 1\n";
    let problem = json!({"task_id": "a", "prompt": "def f():\n", "entry_point": "f", "test": test});
    let samples = [1, 2].map(|n| json!({"task_id": "a", "completion": format!("    return {n}")}));
    let folder = Folder::new(&[]);
    folder.write("problems", problem.to_string()).write("samples", json!(samples).to_string());
    let page = page_of(&folder, "eval problems samples --k 1,2", 0);
    assert_eq!(page["heading"]["answer"], "pass@1 is 50.0%, from 2 samples.");
    assert_eq!(page["overview"][0]["figures"][1]["value"], "100.0%");
}

#[test]
fn a_page_names_the_command_without_variables_values_or_the_home_folder() {
    let folder = Folder::with_case();
    folder.write("solvers/a.sh", "echo 0; echo \"in $1/a\" >&2");
    folder
        .shell(
            "ojrun --env KEY=hidden '--env=OTHER=also hidden' --args $HOME --json ../r.json --html ../r.html",
        )
        .exits(1);
    let html = folder.read("../r.html");
    let page = page_data(&html);
    let command = "ojrun --env KEY=… --env OTHER=… --args ~ --json ../r.json --html ../r.html";
    assert_eq!(page["heading"]["commands"], json!([command]));
    assert_eq!(page["heading"]["title"], "Run of work");
    let data = page.to_string();
    assert!(data.contains("in ~/a") && data.matches("KEY=…").count() == 2, "{data}");
    assert!(!data.contains("hidden") && !html.contains(folder.beside("home").to_str().unwrap()));
}

#[test]
fn a_page_of_the_first_release_is_replaced() {
    let folder = Folder::with_layout("1.in 1.out solvers/a.sh");
    folder.write("r.html", include_str!("../fixtures/stored/page-start.html"));
    for _ in 0..2 {
        folder.run("--html r.html").exits(0);
    }
    assert_eq!(column(&page_data(&folder.read("r.html")), "verdict"), ["AC"]);
}

#[test]
fn stored_timings_and_classes_that_make_no_sense_are_refused() {
    let folder = Folder::with_layout("1.in 1.out solvers/a.sh");
    let stored: Value = serde_json::from_str(&folder.run("--json -").stdout).unwrap();
    let timing =
        json!({"problem": ".", "solver": "a", "total": -1, "memory_bytes": 0, "cases": []});
    let student = json!({"name": "ann", "grades": [], "total": 0, "notes": []});
    let class = json!({"conclusion": "", "problems": ["."], "students": [student]});
    for (key, value, words) in [
        ("timings", json!([timing]), "is neither a time nor a count"),
        ("class", class, "ann does not have one grade for each problem"),
    ] {
        let mut report = stored.clone();
        report[key] = value;
        folder.write("../r.json", report.to_string());
        folder.run("report ../r.json --html -").exits(2).says(words);
    }
}
