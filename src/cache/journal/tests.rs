use super::*;
use crate::model::Verdict;
use crate::testing::accepted_result;

fn row(case: u128) -> TestResult {
    TestResult { case: case.to_string(), ..accepted_result() }
}

fn recalled(folder: &Path) -> Vec<u128> {
    let past = Past::read(&[folder], "");
    (0..10)
        .filter(|&test| {
            past.get(Fingerprint(test)).is_some_and(|stored| stored.result.case == test.to_string())
        })
        .collect()
}

#[test]
fn a_journal_that_is_cut_or_damaged_anywhere_keeps_its_other_rows() {
    let (folder, lines) = (
        tempfile::tempdir().unwrap(),
        [1, 2, 3].map(|test| line::write(Fingerprint(test), &row(test), &[])),
    );
    let (path, whole) = (folder.path().join("a.journal"), [line::HEADER, &lines.concat()].concat());
    let second = line::HEADER.len() + lines[0].len()..whole.len() - lines[2].len();
    for at in second.clone() {
        fs::write(&path, &whole[..at]).unwrap();
        assert_eq!(recalled(folder.path()), [1]);
    }
    for at in (second.start..second.end - 1).filter(|at| at - second.start != 8) {
        let mut damaged = whole.clone();
        damaged[at] ^= 1;
        fs::write(&path, damaged).unwrap();
        assert_eq!(recalled(folder.path()), [1, 3]);
    }
}

#[test]
fn runs_at_once_keep_each_others_rows_until_a_later_one_has_finished() {
    let folder = tempfile::tempdir().unwrap();
    let open = |keys| Journal::open_in(folder.path(), keys, "", Past::default()).unwrap();
    let [one, other, unrelated] = ["a", "a", "b"].map(open);
    for (journal, test) in [(&one, 1), (&other, 2), (&unrelated, 3)] {
        journal.put(Fingerprint(test), &row(test), &[]);
    }
    assert!(
        one.close(true).is_empty()
            && other.close(false).is_empty()
            && unrelated.close(true).is_empty()
    );
    assert_eq!(recalled(folder.path()), [1, 2, 3]);
    open("a").close(true);
    assert_eq!(recalled(folder.path()), [3]);
}

#[test]
fn the_first_format_stays_readable() {
    let past =
        Past::read(&[Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/stored")], "");
    let row = past.get(Fingerprint(0xfeed)).unwrap().result;
    assert_eq!(
        (row.key(), row.verdict, row.usage.as_ref().unwrap().cpu.as_micros()),
        (TestKey { problem: "p", solver: "a.py", case: "2" }, Verdict::WrongAnswer, 12_500)
    );
}
