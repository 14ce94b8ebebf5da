//! Problems in zip archives.

use std::fs::File;
use std::io::Write;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::*;

const PROBLEM: [(&str, &str); 4] = [
    (".timelimit", "5"),
    ("data/secret/1.in", "1"),
    ("data/secret/1.ans", "1"),
    ("submissions/accepted/a.sh", "cat"),
];

/// Writes a zip with `PROBLEM` under each of the prefixes, and then the files in `more`.
pub fn zip(folder: &Folder, name: &str, prefixes: &[&str], more: &[(&str, &str)]) {
    let mut writer = ZipWriter::new(File::create(folder.path(name)).unwrap());
    let mut add = |path: &str, text: &str| {
        writer.start_file(path, SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    };
    for prefix in prefixes {
        for (path, text) in PROBLEM {
            add(&format!("{prefix}{path}"), text);
        }
    }
    for (path, text) in more {
        add(path, text);
    }
    writer.finish().unwrap();
}

#[test]
fn a_problem_or_a_contest_is_judged_from_its_zip() {
    let folder = Folder::new(&[]);
    for (prefixes, problems) in [
        (&[""][..], "set"),
        (&["sum/"], "sum"),
        (&["a/", "b/"], "set/a set/b"),
        (&["c/a/", "c/b/"], "c/a c/b"),
    ] {
        zip(&folder, "set.zip", prefixes, &[]);
        assert_eq!(folder.run("set.zip").exits(0).column("problem").join(" "), problems);
    }
    assert_eq!(folder.entries(""), ["ojrun-report.csv", "set.zip"]);
    folder.run("").exits(2).says("a zip is read only when it is named");
}

#[test]
fn a_failure_in_a_zip_can_be_repeated() {
    let folder = Folder::new(&[("mine.sh", "echo 2")]);
    zip(&folder, "p.zip", &[""], &[]);
    let run = folder.run("mine.sh p.zip");
    let line = run
        .verdicts("WA")
        .text
        .lines()
        .find_map(|line| line.trim().strip_prefix("repeat"))
        .unwrap();
    folder.shell(line).keys("p:mine.sh:secret/1").verdicts("WA");
}

#[test]
fn a_bad_zip_is_refused_by_its_own_name() {
    let folder = Folder::new(&[("text.zip", "no archive")]);
    folder.run("text.zip").exits(2).says("text.zip");
    zip(&folder, "p.zip", &[""], &[("problem.yaml", "limits: 5")]);
    folder.run("p.zip").exits(2).says("error: p.zip/problem.yaml, line 1");
    zip(&folder, "p.zip", &[""], &[("../../../../work/planted", "")]);
    folder.run("p.zip").exits(2).says("planted");
    assert_eq!(folder.entries(""), ["p.zip", "text.zip"]);
}

#[test]
fn dmoj_reads_its_cases_from_the_archive_that_it_names() {
    let folder = Folder::of("@@ init.yml: archive: cases.zip\n@@ solvers/a.sh: cat");
    zip(&folder, "cases.zip", &[], &[("a.1.in", "1"), ("a.1.out", "1")]);
    for level in sandbox_levels() {
        folder.run(&format!("--sandbox {level}")).keys(".:a.sh:a.1").verdicts("AC");
    }
}

#[test]
fn a_zip_that_is_broken_or_not_named_is_reported_as_skipped() {
    let folder = Folder::with_layout("a/1.in a/1.out a/a.py b.zip");
    folder.run("").keys("a:a.py:1").says("b.zip is not judged; to judge it");
    folder.run("b.zip a").keys("a:a.py:1").exits(2).says("b.zip");
}

#[test]
fn a_kpp_file_is_a_zip() {
    let folder = Folder::new(&[]);
    zip(&folder, "sum.kpp", &["sum/"], &[]);
    folder.run("sum.kpp").keys("sum:accepted/a.sh:secret/1").exits(0);
    folder.run("").exits(2).says("a zip is read only when it is named");
}
