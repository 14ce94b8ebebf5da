//! Inputs and answers with unusual names, and `--pair`.

use crate::support::*;

const DOUBLE: &str = "print(2 * int(input()))";

/// A solver and three cases. `#` in the two paths stands for a case's number.
fn with_cases(paths: &str) -> Folder {
    let folder = Folder::new(&[("main.py", DOUBLE)]);
    let (input, answer) = paths.split_once(' ').unwrap();
    for number in 1..=3 {
        let path = |pattern: &str| pattern.replace('#', &number.to_string());
        folder.write(&path(input), format!("{number}    \n"));
        folder.write(&path(answer), format!("{}\n", 2 * number));
    }
    folder
}

#[test]
fn series_with_clear_roles_are_paired() {
    for paths in [
        "in/0#.txt out/#.txt",
        "input0#.txt output#.txt",
        "input_sample_#.txt expected_output_#.txt",
        "A-small-attempt#.in A-small#.out",
        "#.in test#.out",
        "inputs/graph#.txt outputs/output#.txt",
        "sample_inputs/#.txt expected_outputs/#.txt",
        "TestInputs/x#y.txt ExpectedOutputs/x#y.txt",
        "data/#.txt expected/#.txt",
        "sample#.inp sample#.cor",
        "test#.cin test#.cout",
        "vhod0#.txt izhod0#.txt",
    ] {
        with_cases(paths).run("").exits(0).verdicts("AC AC AC").omits("warning");
    }
}

#[test]
fn other_series_get_a_rule_that_works() {
    for (paths, rule) in [
        ("datas/E.#.dat datas/E.#.diff", "E.*.dat=E.*.diff"),
        ("tests/q#.txt tests/a#.txt", "q*.txt=a*.txt"),
        ("tests/#.in tests/#.good", "*.in=*.good"),
        ("tests/#.in tests/#.txt", "*.in=*.txt"),
        ("day#_example.in day#.out", "day*_example.in=day*.out"),
        ("tests/t# tests/o#", "t*=o*"),
        ("big#.in #.out", "big*.in=*.out"),
        ("questions/#.txt answers/#.txt", "questions/*.txt=answers/*.txt"),
        ("input/input#.txt output/basic/output#.txt", "input/input*.txt=output/basic/output*.txt"),
    ] {
        let folder = with_cases(paths);
        let flag = format!("--pair '{rule}'");
        folder.run("").exits(2).says(&flag);
        folder.run(&flag).exits(0).verdicts("AC AC AC").omits("warning");
        folder.write("ojrun.toml", format!("pair = ['{rule}']"));
        folder.run("").exits(0).verdicts("AC AC AC");
    }
}

#[test]
fn what_may_be_a_solvers_own_output_is_no_answer() {
    for paths in ["#.in #_my.out", "#.in #.log", "#.in brute#.out", "in/#.txt actual/out#.txt"] {
        with_cases(paths).run("").exits(2).verdicts("UNCHECKED UNCHECKED UNCHECKED");
    }
    // Either series may have the answers.
    let folder = with_cases("input0#.txt output#.txt");
    folder.write("test1.out", "0").write("test2.out", "0").write("test3.out", "0");
    folder.run("").exits(2).verdicts("UNCHECKED UNCHECKED UNCHECKED").says("--pair");
}

#[test]
fn the_halves_of_two_problems_are_not_paired() {
    let folder = with_cases("a/input#.txt b/output#.txt");
    folder.write("a/a.py", DOUBLE).write("b/b.py", DOUBLE);
    folder.run("").exits(2).verdicts("UNCHECKED UNCHECKED UNCHECKED").omits("--pair");
}

#[test]
fn a_solver_whose_cases_are_not_recognised_gets_the_rule_beside_other_problems() {
    let folder = Folder::of("@@ a/1.in: 1\n@@ a/1.out: 2");
    folder.write("a/main.py", DOUBLE).write("b/main.py", "print(input())");
    folder.add("@@ b/1.dat: 10 \n@@ b/1.diff: 2\n@@ b/2.dat: 20 \n@@ b/2.diff: 4");
    folder.run("").exits(2).says("--pair '*.dat=*.diff'");
    folder.run("--pair '*.dat=*.diff'").exits(1).verdicts("AC WA WA");
    // With a role word, they count even beside other cases.
    folder.write("ojrun.toml", "pair = ['*.dat=*.diff']").add("@@ c/7.in: 1\n@@ c/7.out: 2");
    folder.write("c/main.py", DOUBLE);
    folder.add("@@ c/q/1.txt: 1\n@@ c/answers/1.txt: 2\n@@ c/q/2.txt: 2\n@@ c/answers/2.txt: 4");
    folder.run("").exits(2).says("--pair 'q/*.txt=answers/*.txt'");
}

#[test]
fn a_missing_answer_of_a_rule_is_not_replaced_by_an_output() {
    let folder = with_cases("#.in #.good");
    let flag = "--pair '*.in=*.good'";
    folder.write("4.in", "4").write("4.out", "8");
    folder.run(flag).exits(2).verdicts("AC AC AC UNCHECKED").says("4.out is no answer");
    folder.write("4.ans", "8").run(flag).exits(0).verdicts("AC AC AC AC");

    let flag = "--pair '*.dat=*.diff'";
    for (lone, text) in [
        ("tests/4/4.dat", "UNCHECKED"),
        ("big/5.dat", "5.dat is in no case"),
        ("lost/6.diff", "6.diff is in no case"),
    ] {
        with_cases("tests/#/#.dat tests/#/#.diff").write(lone, "4").run(flag).says(text);
    }
}

#[test]
fn a_rule_leaves_other_problems_and_documents_alone() {
    let folder = with_cases("tests/#.txt tests/#.good");
    folder.write("docs/notes.txt", "text").run("--pair '*.txt=*.good'").exits(0);

    let folder = Folder::of("@@ a/in.txt: 1\n@@ a/key.txt: 2\n@@ b/in.txt: 1\n@@ b/out.txt: 2");
    folder.write("a/main.py", DOUBLE).write("b/main.py", DOUBLE);
    folder.run("--pair '*in.txt=*key.txt'").exits(0).verdicts("AC AC");
}

#[test]
fn a_rule_that_finds_nothing_is_reported() {
    let folder = with_cases("#.in #.out");
    folder.run("--pair '*.in=*.godo'").exits(2).says("finds no input with an answer");
    folder.run("1.in --pair '*.in=*.godo'").says("finds no input with an answer");
    folder.write("ojrun.toml", "pair = ['*.in=*.godo']");
    for arguments in ["", "main.py"] {
        folder.run(arguments).exits(0).says_once("`*.in=*.godo` in ojrun.toml finds no input");
    }
    let folder = Folder::new(&[("main.py", DOUBLE), ("1.dat", "1")]);
    folder.run("bless --pair '*.dat=*.diff'").exits(2).says("needs at least one input with its");
}

#[test]
fn a_rule_loses_no_case_and_comes_before_the_usual_names() {
    let folder = with_cases("tests/#.txt tests/#.good");
    folder.write("notes.txt", "text").write("tests/1.out", "an old output");
    let flag = "--pair '*.txt=*.good'";
    folder.run(flag).exits(0).verdicts("AC AC AC");
    folder.write("tests/4.txt", "4").run(flag).exits(2).verdicts("AC AC AC UNCHECKED");
    folder.run(&format!("bless {flag}")).exits(0);
    assert_eq!(folder.read("tests/4.good"), "8\n");
    folder.run(flag).exits(0).verdicts("AC AC AC AC");
    folder
        .write("tests/5.good", "10")
        .run(flag)
        .exits(2)
        .says("5.good is an answer without an input");
}

#[test]
fn the_command_that_repeats_a_failure_has_the_rule() {
    let folder = with_cases("questions/#.txt answers/#.txt");
    let flag = "--pair 'questions/*.txt=answers/*.txt'";
    let repeat = format!("main.py questions/2.txt {flag}");
    folder.write("answers/2.txt", "5").run(flag).exits(1).says(&repeat);
    folder.run(&repeat).exits(1).verdicts("WA");
}

#[test]
fn a_bad_rule_is_refused() {
    let folder = with_cases("#.in #.out");
    for (rule, cause) in [
        ("*.dat", "expected INPUT=ANSWER"),
        ("1.dat=*.out", "exactly one `*`"),
        ("*/*.dat=*.out", "exactly one `*`"),
        ("../*.dat=*.out", "the end of a path"),
        ("*.dat=*.dat", "must differ"),
    ] {
        folder.write("ojrun.toml", "").run(&format!("--pair '{rule}'")).exits(2).says(cause);
        folder.write("ojrun.toml", format!("pair = ['{rule}']"));
        folder.run("").exits(2).says("ojrun.toml").says(cause);
    }
}

#[test]
fn a_copy_of_an_input_beside_the_solver_is_no_case_unless_it_is_named() {
    for copy in ["input.txt", "input2.txt"] {
        let folder = with_cases("input/input#.txt output/output#.txt");
        folder.write(copy, "2\n").run("").exits(0).verdicts("AC AC AC");
        folder.run(copy).exits(2).verdicts("UNCHECKED");
        folder.write(copy, "4\n").run("").exits(2).says("UNCHECKED");
    }
}

#[test]
fn two_series_of_inputs_get_no_rule() {
    for paths in ["tests/#-es.txt tests/#-no-es.txt", "tests/speedN#.txt tests/speedM#.txt"] {
        with_cases(paths).run("").exits(2).omits("--pair");
    }
}

#[test]
fn a_rule_is_suggested_far_from_the_solvers_if_there_are_no_cases() {
    let folder = Folder::of(
        "@@ tests/double.test: 2\n@@ results/double.result: 4
         @@ tests/twice.test: 3\n@@ results/twice.result: 6",
    );
    folder.write("easy/double/double.py", DOUBLE).write("easy/twice/twice.py", DOUBLE);
    let flag = "--pair 'tests/*.test=results/*.result'";
    folder.run("").exits(2).says(flag);
    // A misnamed case is not the solver.
    folder.write("tests/names.py", "52\n3702\n").run(flag).exits(0).verdicts("AC AC");
}

#[test]
fn a_browsers_numbers_do_not_keep_an_only_input_from_its_answer() {
    let folder =
        Folder::new(&[("main.py", DOUBLE), ("input (2).txt", "3"), ("output (1).txt", "6")]);
    folder.run("").exits(0).verdicts("AC").omits("warning");
    folder.write("input (3).txt", "4").run("").exits(2).verdicts("UNCHECKED UNCHECKED");
    folder.write("output (3).txt", "8").run("").exits(2).verdicts("UNCHECKED AC");
}

#[test]
fn a_template_of_a_case_is_no_case() {
    let folder = with_cases("#.in #.out");
    folder.write("max.in.erb", "<%= 10**3 %>").write("max.out.erb", "<%= 2 * 10**3 %>");
    folder.run("").exits(0).verdicts("AC AC AC");
}

#[test]
fn a_series_keeps_its_cases_without_a_number() {
    for paths in ["input_file_#.txt expected_output_#.txt", "sample_inputs/#.txt expected/#.txt"] {
        let folder = with_cases(paths);
        let named = paths.replace('#', "big");
        let (input, answer) = named.split_once(' ').unwrap();
        folder.write(input, "50").write(answer, "101");
        folder.run("").exits(1).verdicts("AC AC AC WA");
    }
    let folder = with_cases("sample_inputs/#.txt expected/#.txt");
    folder.write("sample_inputs/README.txt", "text");
    folder.run("main.py sample_inputs").exits(0).verdicts("AC AC AC");
    folder.write("sample_inputs/edge.txt", "0").run("").exits(2).verdicts("AC AC AC UNCHECKED");
}

#[test]
fn a_lone_sample_has_the_answer_with_its_number() {
    let folder = with_cases("#.in #.out");
    folder.write("input_sample_4.txt", "4").write("output_4.txt", "9");
    folder.run("").exits(1).verdicts("AC AC AC WA");
}

#[test]
fn a_series_of_expected_answers_comes_before_saved_outputs() {
    for (paths, output) in [
        ("inputs/graph#.txt expected/result#.txt", "outputs/graph#.txt"),
        ("tests/input0#.txt tests/expected#.txt", "tests/output0#.txt"),
        ("test_input/#.in correct_output/#.out", "test_output/#.out"),
    ] {
        let folder = with_cases(paths);
        for number in 1..=3 {
            folder.write(&output.replace('#', &number.to_string()), (3 * number).to_string());
        }
        folder.run("").exits(0).verdicts("AC AC AC").says("the first is used as the answer");
        folder.write("main.py", "print(3 * int(input()))").run("").exits(1).verdicts("WA WA WA");
    }
}

#[test]
fn a_rule_is_still_suggested_beside_an_added_case() {
    let folder = with_cases("tests/#.dat tests/#.diff");
    folder.write("tests/1.in", "5").write("tests/1.out", "10");
    folder.write("tests/4.dat", "4    \n");
    let advice = "tests/3.diff is the answer to tests/3.dat, give `--pair '*.dat=*.diff'`";
    folder.run("").verdicts("AC").says(advice);
}

#[test]
fn an_output_does_not_pass_silently_beside_a_lone_expected_answer() {
    let folder =
        Folder::of("@@ test_input/a.in: 1\n@@ test_output/a.out: 2\n@@ correct_output/a.out: 3");
    folder.write("main.py", DOUBLE).run("").exits(2).says("may be the real one");
    folder.run("--pair 'test_input/*.in=correct_output/*.out'").verdicts("WA");

    let folder = Folder::of("@@ t/input01.txt: 1\n@@ t/output01.txt: 2\n@@ t/expected1.txt: 3");
    folder.write("main.py", DOUBLE).run("").exits(2).says("may be the real one");
    let folder = with_cases("inputs/graph#.txt outputs/graph#.txt");
    folder.write("expected/result1.txt", "3").run("").exits(2).says("may be the real one");
    // Another problem's answer does not count.
    let folder = Folder::of("@@ a/input.txt: 1\n@@ a/output.txt: 2\n@@ b/answer.txt: 3");
    folder.write("a/main.py", DOUBLE).write("answers.txt", "4").run("").exits(0);
}

#[test]
fn other_files_of_an_input_are_no_cases() {
    let folder = with_cases("#.in #.out");
    folder.write("1.in.pattern", "1").run("").exits(2).says("UNCHECKED");
    folder.write("2.in.pattern", "1").run("").exits(0).says("2.in.pattern is no case");
    folder.write("1.in.large", "1").write("2.in.large", "1").run("").exits(2).says("2 UNCHECKED");
}

#[test]
fn what_may_be_a_case_in_a_folder_of_tests_is_not_left_out_of_a_pass() {
    for (files, advice) in [
        ("tests/hidden/1.dat tests/hidden/1.key", "--pair '*.dat=*.key'"),
        ("tests/4.dat tests/4.diff tests/5.dat tests/5.diff", "--pair '*.dat=*.diff'"),
        ("tests/4.in.gz tests/4.out.gz", "4.in.gz is compressed"),
        ("tests/4.in.xz tests/4.out.xz", "4.in.xz is compressed"),
        ("tests/input4.txt.gz tests/output4.txt.gz", "input4.txt.gz is compressed"),
        ("tests/in/4.gz tests/out/4.gz", "4.gz is compressed"),
        ("tests/big.in.zip tests/big.out", "big.in.zip is compressed"),
        ("tests/4.in.lzma tests/4.out.lzma", "4.in.lzma is compressed"),
        ("tests/4.in.tar.gz tests/4.out.tar.gz", "4.in.tar.gz is compressed"),
        ("tests/input4.txt.zip tests/output4.txt.zip", "input4.txt.zip is compressed"),
        ("tests/big_input.txt.gz tests/big_output.txt", "big_input.txt.gz is compressed"),
        ("tests/input/big.txt.gz tests/output/big.txt", "big.txt.gz is compressed"),
        (
            "tests/q1.txt tests/q2.txt tests/a1.txt tests/a2.txt tests/b1.x tests/c1.x tests/d1.x tests/e1.x tests/f1.x",
            "--pair",
        ),
        ("tests/secret/1.out", "an answer without an input"),
    ] {
        let folder = with_cases("tests/#.in tests/#.out");
        for file in files.split(' ') {
            folder.write(file, "7");
        }
        folder.run("").exits(2).verdicts("AC AC AC").says(advice);
        folder.run("main.py tests").exits(2).says(advice);
        folder.run("--allow-skip").exits(0);
    }
}

#[test]
fn a_compressed_answer_is_named() {
    let folder = with_cases("tests/#.in tests/#.out");
    folder.write("tests/4.in", "4").write("tests/4.out.gz", "8");
    folder.run("--allow-unchecked").exits(2).says("4.out.gz is compressed");
}

#[test]
fn a_zip_among_the_cases_is_reported_unless_it_is_a_copy_of_them() {
    let folder = with_cases("tests/#.in tests/#.out");
    folder.write("tests/4.in", "4").write("tests/4.out", "8");
    folder.shell("cd tests && python3 -m zipfile -c secret.zip 4.in 4.out").exits(0);
    folder.run("").exits(0);
    folder.shell("mv tests/4.in tests/big.in && mv tests/4.out tests/big.out").exits(0);
    folder.write("tests/big.in", "4\r\n").run("").exits(0);
    folder.write("tests/4.in", "5").write("tests/4.out", "10");
    folder.shell("rm tests/big.in tests/big.out").exits(0);
    folder.run("").exits(2).verdicts("AC AC AC AC").says("secret.zip has more cases, such as 4.in");
    folder.run("main.py tests/secret.zip").exits(0).verdicts("AC");
    folder.write("ojrun.toml", "exclude = ['secret.zip']").run("").exits(0);
    folder.shell("mkdir ../x && cd ../x && echo 77 >7.in && echo 154 >7.out").exits(0);
    folder.shell("tar czf tests/more.tar.gz -C ../x 7.in 7.out").exits(0);
    folder.run("").exits(2).says("more.tar.gz has more cases, such as 7.in");
}

#[test]
fn an_archive_among_the_cases_that_cannot_be_read_makes_the_run_incomplete() {
    for archive in ["tests/more.7z", "tests/more.rar", "tests/more.tar.xz", "tests/more.zip"] {
        let folder = with_cases("tests/#.in tests/#.out");
        folder.write(archive, "not what its name says");
        folder
            .run("")
            .exits(2)
            .verdicts("AC AC AC")
            .says(&format!("{archive} may have more cases"));
        folder.write("ojrun.toml", "exclude = ['more.*']").run("").exits(0);
    }
    let folder = with_cases("tests/#.in tests/#.out");
    folder.write("data/words.7z", "a data set").run("").exits(0).omits("words.7z");
    folder.write("data/4.in", "4").write("data/4.out", "8").run("").exits(2).says("words.7z");
}

#[test]
fn cases_that_are_left_out_in_other_ways_make_the_run_incomplete() {
    let zipped = |path: &str, files: &str| {
        format!(
            "for f in {files}; do echo 9 >$f; done; python3 -m zipfile -c {path} {files}; rm {files}"
        )
    };
    for (script, flags, expected) in [
        (
            format!("mkdir tests/secret; {}", zipped("tests/secret/t.zip", "9.in 9.out")),
            "",
            "t.zip has",
        ),
        (zipped("tests/t.zip", "inner.zip"), "", "contains another archive"),
        (zipped("tests/t.zip", "9.in"), "", "such as 9.in"),
        (
            zipped("tests/t.zip", "9.x 9.y") + "; echo 1 >tests/8.x; echo 2 >tests/8.y",
            "--pair *.x=*.y",
            "9.x",
        ),
        ("echo 1 >tests/x.txt; echo 2 >tests/x-out.txt".into(), "", "--pair"),
        ("echo -v >tests/4.args; echo 1 >tests/4.code".into(), "", "4.args belongs to no case"),
        ("mkdir tests/.hidden; cp tests/1.* tests/.hidden".into(), "", ".hidden is not searched"),
    ] {
        let folder = with_cases("tests/#.in tests/#.out");
        folder.shell(&script).exits(0);
        folder.run(flags).exits(2).says(expected);
    }
}

#[test]
fn a_rule_reaches_groups_and_ignores_letter_case() {
    let folder = with_cases("q/q#.txt key/#.txt");
    folder.write("q/big/q1.txt", "50").write("key/big/1.txt", "100");
    folder.write("q/Q4.TXT", "4").write("key/4.txt", "8");
    folder.run("--pair q/q*.txt=key/*.txt").exits(0).verdicts("AC AC AC AC AC");
    folder.write("q/small/q1.txt", "5").run("--pair q/q*.txt=key/*.txt").exits(2).says("UNCHECKED");
    folder
        .write("key/4.TXT", "9")
        .run("--pair q/q*.txt=key/*.txt")
        .says("either may be the answer");
}

#[test]
fn fixtures_and_logs_are_not_taken_for_cases() {
    let folder = with_cases("tests/#.in tests/#.out");
    for file in [
        "tests/config.json",
        "tests/config.yaml",
        "nohup.out.gz",
        "inputs.zip",
        "outputs.zip",
        "input1.tar.gz",
        "tests/1.in.gz",
    ] {
        folder.write(file, "x");
    }
    folder.run("").exits(0).omits("--pair");
}

#[test]
fn an_input_of_a_rule_in_a_folder_of_tests_needs_an_answer() {
    let folder = with_cases("#.dat #.diff");
    folder.write("tests/4.dat", "4").run("--pair *.dat=*.diff").exits(2).says("UNCHECKED");
    folder.write("5.dat.gz", "5").run("--pair *.dat=*.diff").says("5.dat.gz is compressed");
}

#[test]
fn no_rule_is_suggested_for_binary_files() {
    let folder = with_cases("tests/#.in tests/#.out");
    for font in ["a.eot", "a.ttf", "b.eot", "b.ttf"] {
        folder.write(&format!("tests/{font}"), "\0\x01");
    }
    folder.run("").exits(0).omits("--pair");
}

#[test]
fn an_answer_with_part_of_an_inputs_name_gets_a_rule_that_works() {
    let folder = Folder::of(
        "@@ main.py: print(input())\n@@ A-small-attempt0.in: 1\n@@ A-large.in: 2\n@@ small.out: 1",
    );
    let rule = "*A-small-attempt0.in=*small.out";
    folder.run("").exits(2).says(&format!("that of A-small-attempt0.in, give `--pair '{rule}'`"));
    folder.run(&format!("--pair {rule}")).verdicts("UNCHECKED AC");
}

#[test]
fn a_text_file_with_its_out_file_gets_a_rule() {
    let folder = Folder::of("@@ main.py: print(input())\n@@ taxi.txt: 1\n@@ taxi-out.txt: 1");
    folder.run("").exits(2).says("`--pair '*.txt=*-out.txt'`");
    folder.add("@@ 1.in: 2\n@@ 1.out: 2");
    folder.run("").exits(2).verdicts("AC").says("`--pair '*.txt=*-out.txt'`");
    folder.run("--pair *.txt=*-out.txt").exits(0).verdicts("AC AC").omits("warning");
}

#[test]
fn the_only_input_and_the_only_answer_of_a_folder_get_a_rule() {
    let folder = Folder::with_layout("main.py input.in outputcorect.out");
    folder.run("").exits(2).says("if it is that of input.in, give `--pair");
    Folder::with_layout("main.py F.in J.ans").run("").omits("--pair");
}
