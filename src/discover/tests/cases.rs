//! Which files are cases, and what they are called.

use super::{Layout, assert_found};
use crate::model::Diagnostic;

#[test]
fn an_empty_file_that_the_solver_writes_is_no_answer() {
    for (solver, text, has_answer) in
        [("writes", "", false), ("writes", "\n", false), ("writes", "1", true), ("py", "", true)]
    {
        let layout = Layout::new(&format!("m.py={solver} input.txt"));
        let discovery = layout.write("output.txt", text).discover("");
        assert_eq!(discovery.problems[0].cases[0].has_answer(), has_answer, "{solver} {text}");
    }
}

#[test]
fn an_output_that_is_left_in_another_problem_is_no_lost_case() {
    for (files, is_incomplete) in [
        ("1/m.c 1/input.txt 1/output.txt 2/output.txt", false),
        ("m.c 1/input.txt 1/output.txt 2/output.txt", true),
    ] {
        let diagnostics = Layout::new(files).discover("").diagnostics;
        let orphan =
            diagnostics.iter().find(|found| found.text.contains("without an input")).unwrap();
        assert_eq!(*orphan == Diagnostic::skipped(orphan.text.clone()), is_incomplete, "{files}");
    }
}

#[test]
fn names_are_short_unique_and_in_natural_order() {
    assert_found(&[
        ("m.c 10.in 2.in", ".(m.c | 2 10)"),
        ("m.c subtask1/1.in subtask2/1.in", ".(m.c | subtask1/1 subtask2/1)"),
        ("m.c tests/1.in examples/1.in tests/2.in", ".(m.c | 2 examples/1 tests/1)"),
        ("m.c input/input0.txt output/output0.txt", ".(m.c | input0.txt)"),
        ("sol/m.c src/m.c 1.in", ".(sol/m.c src/m.c | 1)"),
    ]);
}

#[test]
fn twin_answers_and_copied_inputs_are_ignored_without_a_warning() {
    let layout = Layout::new("m.c 0_in.txt 0_out.txt 0_out_win.txt x.in x.in.txt x.out");
    assert_eq!(layout.found(""), ".(m.c | 0_in.txt x)");
    assert_eq!(layout.diagnostics(""), "");
    assert_eq!(layout.write("x.in.txt", "2").found(""), ".(m.c | 0_in.txt x x.in.txt)");
}

#[test]
fn every_ignored_file_has_its_reason() {
    let table = [
        (".old", "hidden"),
        ("1.out", "1.ans is the answer"),
        ("2.in.bak", "a backup"),
        ("3.in", "excluded in ojrun.toml"),
        ("4.out", "an answer without an input"),
        ("Makefile.in", "a build system's template"),
        ("gen.c", "a generator, by its name"),
        ("more.zip", "a zip is read only when it is named"),
        ("node_modules", "a tool's folder"),
        ("wrong/x.c", "no cases match it"),
    ];
    let layout = Layout::new(
        "m.c 1.in 1.ans .old/5.in 1.out 2.in.bak 3.in 4.out Makefile.in gen.c more.zip \
         node_modules/6.in wrong/x.c",
    );
    assert_eq!(layout.write("ojrun.toml", "exclude = ['3.in']").found(""), ".(m.c | 1)");
    let ignored = layout.discover("").ignored;
    for (file, expected) in table {
        let reason =
            ignored.iter().find(|(path, _)| path.ends_with(file)).map(|(_, reason)| reason);
        assert!(reason.is_some_and(|reason| reason.ends_with(expected)), "{file}: {reason:?}");
    }
}

#[test]
fn inputs_may_have_an_extension_of_their_own() {
    let answers = "m.c 9.in tests/1.out tests/2.out";
    assert_found(&[
        (
            &format!("{answers} tests/1.maze tests/2.maze tests/3.maze"),
            ".(m.c | 1.maze 2.maze 3.maze 9)",
        ),
        (
            &format!("{answers} tests/1.map tests/2.map tests/1.err tests/2.err"),
            ".(m.c | 1.map 2.map 9)",
        ),
        (&format!("{answers} tests/1.map tests/2.map tests/1.key tests/2.key"), ".(m.c | 9)"),
        (&format!("{answers} tests/1.map"), ".(m.c | 9)"),
        ("m.c 9.in doc/1.aux doc/1.out doc/2.aux doc/2.out", ".(m.c | 9)"),
        ("m.c input/1.cnf input/2.cnf output/1.txt output/2.txt", ".(m.c | 1.cnf 2.cnf)"),
    ]);
    let layout = Layout::new(&format!("{answers} tests/1.maze tests/2.maze"));
    assert_eq!(layout.found("m.c tests/2.maze"), ".(m.c | 2.maze)");
    assert_eq!(layout.diagnostics(""), "");
}

#[test]
fn numbered_files_with_a_word_of_their_own_are_inputs_if_no_others_fit() {
    let answers = "m.c 9.in x/m.c x/output1.txt x/output2.txt";
    assert_found(&[
        ("m.c maze1.txt maze2.txt output1.txt output2.txt", ".(m.c | maze1.txt maze2.txt)"),
        ("m.c grafo_1.txt grafo_2.txt saida1.txt saida2.txt", ".(m.c | grafo_1.txt grafo_2.txt)"),
        (&format!("{answers} x/map1.txt x/map2.txt x/key1.txt x/key2.txt"), ".(m.c | 9)"),
        (&format!("{answers} x/log1.txt x/log2.txt"), ".(m.c | 9)"),
        (&format!("{answers} x/map1.txt"), ".(m.c | 9)"),
    ]);
}

#[test]
fn an_empty_placeholder_is_no_case() {
    assert_found(&[
        ("m.c 1.in input.txt=empty", ".(m.c | 1)"),
        ("m.c 1.in input.txt=empty output.txt=empty", ".(m.c | 1)"),
        ("m.c input.txt=empty output.txt", ".(m.c | input.txt)"),
        ("m.c 1.in=empty empty.in=empty empty.out=empty", ".(m.c | 1 empty)"),
        ("m.c tests/input.txt=empty tests/output.txt=empty", ".(m.c | input.txt)"),
    ]);
    let layout = Layout::new("m.c 1.in input.txt=empty testcases.txt=empty");
    assert_eq!(layout.diagnostics(""), "");
    assert_eq!(layout.found("input.txt"), ".(m.c | input.txt)");
}

#[test]
fn answers_of_one_kind_are_excluded_by_folder_if_another_problem_needs_that_kind() {
    let layout = Layout::new("a/m.c a/1.in a/1.out a/1.res=py b/m.c b/1.in b/1.res");
    let error = layout.discover("").problems[0].cases[0].error.clone().unwrap();
    assert!(error.contains(r#"`exclude = ["/a/*.res"]`"#), "{error}");
    layout.write("ojrun.toml", r#"exclude = ["/a/*.res"]"#);
    for problem in layout.discover("").problems {
        assert!(problem.cases[0].error.is_none() && problem.cases[0].answer.is_some());
    }
}

#[test]
fn an_answer_may_add_its_extension_to_any_input() {
    assert_found(&[
        ("m.c a.sample a.sample.out", ".(m.c | a.sample)"),
        ("m.c big.txt big.txt.out", ".(m.c | big.txt)"),
        ("m.c Ain.txt Aout.txt login.txt logout.txt main.txt", ".(m.c | Ain.txt)"),
        ("m.c myin.txt myout.txt tests/1.in tests/1.out", ".(m.c | 1)"),
        ("m.c myin.txt myout.txt data/sample/1.in data/sample/1.out", ".(m.c | sample/1)"),
        ("m.c pie.txt pie_output.txt pie_.txt pie_.out", ".(m.c | pie.txt pie_.txt)"),
        ("m.c 1.in 1.ans 1.txt 1.txt.out", ".(m.c | 1 1.txt)"),
        ("m.c 1.in a.sample a.out.txt", ".(m.c | 1)"),
    ]);
}

#[test]
fn an_answer_may_leave_out_the_problems_name() {
    assert_found(&[
        ("m.c pie_input.txt output.txt", ".(m.c | pie_input.txt)"),
        (
            "m.c pie_2_sample_input.txt pie_2_input.txt sample-out.txt",
            ".(m.c | pie_2_sample_input.txt)",
        ),
        ("m.c 1.in pie_input.txt output.txt expected_output.txt", ".(m.c | 1)"),
        ("m.c 9.in a/m.c a/pie_1_input.txt a/2_output.txt", ".(m.c | 9)"),
        ("m.c 1.in pie_input.txt output.txt", ".(m.c | 1)"),
        ("m.c pie_sample_input.txt sample_output.txt output.txt", ".(m.c | pie_sample_input.txt)"),
        ("A/m.c A/pie_A_input.txt A/A_output.txt A/pie_input.txt", "A(m.c | pie_A_input.txt)"),
        ("B1/m.c B1/pie_input.txt B1/outputB1.txt", "B1(m.c | pie_input.txt)"),
        ("m.c tests/test1.txt tests/outs/test1.output.txt", ".(m.c | test1.txt)"),
    ]);
    let cases = &Layout::new("m.c in/1.in ref/1.ref").discover("").problems[0].cases;
    assert!(cases[0].answer.is_some());
}

#[test]
fn an_input_and_an_answer_that_do_not_pair_are_named() {
    let layout = Layout::new("m.c 1.in pie_big_input.txt tart_big_input.txt big_output.txt");
    let said = layout.diagnostics("");
    assert!(said.contains("big_output.txt is not paired with pie_big_input.txt"), "{said}");
    assert_eq!(Layout::new("m.c 1.in 1.out pie_input.txt").diagnostics(""), "");
}

#[test]
fn role_words_may_have_accents() {
    for files in ["entrée1.txt sortie1.txt", "vstup1.txt výstup1.txt", "entrada1.txt saída1.txt"]
    {
        assert!(
            Layout::new(&format!("m.c {files}")).discover("").problems[0].cases[0].answer.is_some()
        );
    }
}

#[test]
fn a_letter_may_follow_a_role_word() {
    assert_found(&[
        ("m.c inputa.txt outa.txt inputb.txt", ".(m.c | inputa.txt inputb.txt)"),
        ("m.c inputi.txt outputi.txt inputo.txt outputo.txt", ".(m.c | inputi.txt inputo.txt)"),
        ("m.c 1.in inline.txt outline.txt", ".(m.c | 1)"),
    ]);
}

#[test]
fn a_folder_is_taken_for_an_ides_copies_only_beside_its_files() {
    assert_found(&[
        ("m.c 1.in out/production/m/1.in m.iml", ".(m.c | 1)"),
        ("m.c in/production/1.txt out/production/1.txt", ".(m.c | production/1.txt)"),
    ]);
}

#[test]
fn an_empty_txt_copy_of_a_file_is_ignored() {
    let layout = Layout::new("a.c p.in p.out p.in.txt=empty p.out.txt=empty q.in.txt=empty");
    assert_eq!(layout.found(""), ".(a.c | p q.in.txt)");
    assert!(layout.discover("").problems[0].cases.iter().all(|case| case.error.is_none()));
}

#[test]
fn an_input_that_a_source_names_is_a_case_without_an_answer() {
    let layout = Layout::new("a/frog_input.txt b/frog_input.txt b/main.py=py");
    layout.write("a/main.py", "print(open('frog_input.txt').read())");
    assert_eq!(layout.found(""), "a(main.py | frog_input.txt)");
}

#[test]
fn a_rare_extension_is_that_of_an_answer_only_where_there_is_no_other() {
    let answers = |files: &str| {
        let found = Layout::new(files).discover("");
        let names = found.problems[0]
            .cases
            .iter()
            .map(|case| case.answer.as_deref().map(crate::fs::file_name));
        Vec::from_iter(names.map(Option::unwrap_or_default)).join(",")
    };
    assert_eq!(answers("a.c 1.in 1.check 2.in 2.check=py 2.out 3.in"), "1.check,2.out,");
    assert_eq!(answers("a.c 1.in 1.check 1.cmp"), "");
}

#[test]
fn the_checksums_of_cases_are_no_cases() {
    let layout = Layout::new("m.c tests/1.in tests/1.out md5/1.in md5/1.out");
    layout.write("md5/1.out", "b8b332b572136fa9a4611f0daefd9d71\n");
    assert_eq!(layout.found(""), ".(m.c | md5/1 tests/1)");
    layout.write("md5/1.in", "2bdf022e16d6a35161b9b3973f62de00");
    assert_eq!(layout.found(""), ".(m.c | 1)");
}
