//! `--input-file` and `--output-file`.

use crate::support::*;

const FILES: &str = "--input-file task.in --output-file task.out";

#[test]
fn solvers_read_and_write_the_named_files_in_a_private_folder() {
    let folder = Folder::new(&[
        ("t/1.in", "7\r\n"),
        ("t/1.out", "7\n"),
        ("t/2.in", "8\n"),
        ("t/2.out", "8\n"),
    ]);
    folder.write("copy.sh", "echo noise; grep -q $'\\r' task.in || cat task.in >task.out");
    for solver in ["copy.sh", "-c 'bash copy.sh'"] {
        folder.run(&format!("{solver} t {FILES}")).verdicts("AC AC");
    }
    folder
        .write("problem.toml", "input_file = 'task.in'")
        .run("-c 'cat task.in' t")
        .verdicts("AC AC");
    folder.run("-c cat t").verdicts("WA WA");
    folder.run("-c cat t --input-file ''").verdicts("AC AC");
    assert_eq!(folder.entries(""), ["copy.sh", "ojrun-report.csv", "problem.toml", "t"]);
}

#[test]
fn a_missing_or_false_output_file_is_a_wrong_answer() {
    let folder = Folder::with_case();
    folder
        .run(&format!("-c 'cat task.in' {FILES}"))
        .verdicts("WA")
        .says("wrote no file task.out")
        .says("standard output");
    for trick in
        [format!("ln -s {} task.out", folder.path("1.out").display()), "mkfifo task.out".into()]
    {
        folder.write("s.sh", trick).run(&format!("s.sh {FILES}")).verdicts("WA");
    }
    folder.write("s.sh", "head -c 2000 /dev/zero >task.out");
    folder.run(&format!("s.sh {FILES} --output-limit 1K")).verdicts("OLE");
}

#[test]
fn a_name_may_be_in_a_subfolder() {
    let folder = Folder::with_case();
    folder.write("s.sh", "cat data/in.txt >results/a.txt");
    folder.run("s.sh --input-file ./data/in.txt --output-file results/a.txt").verdicts("AC");
    folder.write("problem.toml", "input_file = 'data/in.txt'\noutput_file = 'results/a.txt'");
    folder.run("s.sh").verdicts("AC");
}

#[test]
fn a_name_cannot_lead_elsewhere() {
    let folder = Folder::with_case();
    for name in ["/x", "a/../../x", "a/", "."] {
        folder.run(&format!("-c cat --input-file {name}")).exits(2).says("plain file name");
    }
    folder.run("-c cat --output-file ../x").exits(2).says("plain file name");
    folder.run("-c cat --input-file x --output-file x").exits(2).says("different names");
}
