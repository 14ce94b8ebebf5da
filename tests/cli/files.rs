//! Inputs and answers as people save them, and the flags for comparing.

use crate::support::*;

fn judge(input: &[u8], answer: &[u8], flags: &str) -> Run {
    let folder = Folder::new(&[]);
    let run = folder.write("1.in", input).write("1.out", answer).run(&format!("-c cat {flags}"));
    assert_eq!(std::fs::read(folder.path("1.in")).unwrap(), input);
    run
}

#[test]
fn solvers_get_clean_text() {
    for input in [
        &b"1\r\n2\r\n"[..],
        b"1\r2\r",
        b"\xef\xbb\xbf1\n2\n",
        b"\xff\xfe1\0\r\0\n\x002\0\n\0",
        b"\xfe\xff\x001\0\n\x002\0\n",
    ] {
        judge(input, b"1\n2\n", "--match exact")
            .verdicts("AC")
            .says_once("solvers got converted text");
        judge(input, input, "--match exact --raw-input").verdicts("AC").omits("converted text");
    }
}

#[test]
fn converting_inputs_is_mentioned_once() {
    let folder =
        Folder::new(&[("1.in", "7\r\n"), ("1.out", "7"), ("2.in", "7\r\n"), ("2.out", "7")]);
    folder
        .run("-c cat -c 'cat /dev/stdin'")
        .exits(0)
        .says_once("1.in has CRLF")
        .says("and 1 other input");
}

#[test]
fn a_large_input_is_scanned_again_once_it_changes() {
    let text = "7\n".repeat(600_000);
    let folder = Folder::new(&[("1.in", &text), ("1.out", &text)]);
    // Only a file that has been left alone for a while is remembered.
    std::thread::sleep(std::time::Duration::from_millis(2100));
    folder.run("-c cat --match exact").verdicts("AC").omits("converted text");
    folder.write("1.in", format!("{}\r", text.trim_end()));
    folder.run("-c cat --match exact").verdicts("AC").says("converted text");
}

#[test]
fn a_large_output_is_compared_to_its_last_byte() {
    let text: String = (0..1_300_000).map(|number| format!("{number}\n")).collect();
    judge(text.as_bytes(), text.as_bytes(), "").verdicts("AC");
    judge(format!("{text}1").as_bytes(), format!("{text}2").as_bytes(), "")
        .says("line 1300001, column 1");
}

#[test]
fn binary_inputs_stay_raw() {
    let binary = b"\x00\x01\r\n\xff";
    judge(binary, binary, "--match exact").verdicts("AC").omits("converted text");
}

#[test]
fn an_answer_in_utf16_passes_with_one_warning() {
    judge(b"1\n", b"\xff\xfe1\0\r\0\n\0", "-c 'head -n 1'")
        .verdicts("AC AC")
        .says_once("warning: 1.out is saved as UTF-16");
    judge(b"1\n", b"\xef\xbb\xbf1\n", "").verdicts("AC").omits("warning");
    judge(b"1\n", b"1\r\n", "--match exact").verdicts("WA").says("only white space differs");
}

#[test]
fn each_flag_reaches_the_comparer() {
    for (output, answer, flags, verdict, words) in [
        ("1\n2\n", "1 2\n", "", "AC", ""),
        ("1\n2\n", "1 2\n", "--match lines", "WA", "expected \"2\", got the end of the line"),
        ("Yes", "YES", "", "WA", "`--ignore-case` would accept it"),
        ("Yes", "YES", "--ignore-case", "AC", ""),
        ("0.3333333", "0.333333", "", "WA", "`-e 1e-6` would accept"),
        ("0.3333333", "0.333333", "-e 1e-6", "AC", ""),
        ("10000001 0.5", "10000000 0.5", "-e 1e-6", "WA", "two integers must be equal"),
    ] {
        judge(output.as_bytes(), answer.as_bytes(), flags).verdicts(verdict).says(words);
    }
}

#[test]
fn an_unreadable_case_or_folder_is_no_verdict() {
    let folder = Folder::with_layout("1.in 1.out 2.in 2.out 3.in 3.out 4.out big/5.in");
    folder.shell("chmod 0 1.in 2.out big; mkfifo 4.in").exits(0);
    let run = folder.run_unprivileged("-c cat .");
    folder.shell("chmod 700 big").exits(0);
    run.verdicts("JE JE AC JE")
        .exits(2)
        .says("cannot read 1.in: Permission denied")
        .says("cannot search big");
    assert_eq!(run.column("cpu_ms")[0], "");
}
