//! Telling helper programs from solvers.

use super::{Layout, assert_found};

#[test]
fn helpers_and_scripts_are_not_solvers() {
    assert_found(&[
        ("m.c gen2.c validator.c run.sh setup.py 1.in", ".(m.c | 1)"),
        ("general.c checkers.c 1.in", ".(checkers.c general.c | 1)"),
        ("solvers/run.sh 1.in", ".(run.sh | 1)"),
        ("gen.c 1.in", ".( | 1)"),
    ]);
}

#[test]
fn a_helper_is_known_by_its_name_or_by_what_it_does() {
    for helper in [
        "run_tests.py=py",
        "sol_generator.py=random",
        "caseGenerator.py=asks",
        "make_data.py",
        "x_testlib_checker.cpp",
        "x_validator1.cpp",
        "validator_x.c=c",
        "testing_tool.py=py",
        "x.spec.js",
        "template.c=c",
        "example.c",
        "test-tree.c test-tree.o test-tree",
        "tree_demo.c",
        "test.py=random",
        "test_sol.py=unit",
        "check.py=runner",
        "anything.py=runner",
        "test.py=compares",
        "anything.cpp=testlib",
        "anything.py=library",
        "anything.py=globs",
        "anything.py=makes",
        "anything.c=seeded",
        "gerador.py=asks",
    ] {
        let layout = Layout::new(&format!("sol.py=py 1.in {helper}"));
        assert_eq!(layout.found(""), ".(sol.py | 1)", "{helper}");
        let discovery = layout.discover("");
        let name = helper.split(['=', ' ']).next().unwrap();
        assert!(discovery.ignored.iter().any(|(path, _)| path.ends_with(name)), "{helper}");
        assert!(discovery.problems[0].checker.is_none(), "{helper}");
    }
}

#[test]
fn a_solver_may_have_a_helpers_name() {
    assert_found(&[
        (
            "m.c gene_sequence.py prime_generator.py=py 1.in",
            ".(gene_sequence.py m.c prime_generator.py | 1)",
        ),
        ("m.c check_prime.c=c test.py=py 1.in", ".(check_prime.c m.c test.py | 1)"),
        ("test.py=file 1.in", ".(test.py | 1)"),
        ("test.py=named 1.in", ".(test.py | 1)"),
        ("sol.py=py test.py=named 1.in", ".(sol.py test.py | 1)"),
        ("test.c 1.in", ".(test.c | 1)"),
        ("example.c 1.in", ".(example.c | 1)"),
        ("m.c example.c=c tmp.py=file 1.in", ".(example.c m.c tmp.py | 1)"),
        ("test.py=random 1.in", ".( | 1)"),
        ("checker/checker.py=py checker/1.in", "checker(checker.py | 1)"),
        ("checker/checker.py=py checker/b.py checker/1.in", "checker(b.py checker.py | 1)"),
        ("checker/checker.py=argv checker/b.py checker/1.in", "checker(b.py | 1)"),
        ("a.c gen.c=c a.in gen.in", "a(a.c | a) gen(gen.c | gen)"),
        ("solvers/a.c solvers/test.py=random 1.in", ".(a.c test.py | 1)"),
    ]);
    for (files, paths) in [("checker.py=py 1.in", ""), ("checker.py=py m.c 1.in", "checker.py")] {
        assert!(Layout::new(files).discover(paths).problems[0].checker.is_none(), "{files}");
    }
}

#[test]
fn a_source_that_seems_to_read_nothing_may_be_a_broken_solver() {
    assert_found(&[
        ("sol.py=py treap.py=typo 1.in", ".(sol.py treap.py | 1)"),
        ("sol.py=py wrong.py=random 1.in", ".(sol.py wrong.py | 1)"),
        ("sol.py=py b.c=demo x_greedy.c=demo 1.in", ".(b.c sol.py x_greedy.c | 1)"),
        ("sol.py=py anything.py=random 1.in", ".(anything.py sol.py | 1)"),
        ("main.c=demo anything.c=demo 1.in", ".(anything.c main.c | 1)"),
        ("ride/main.c=c ride/ride2.c=demo ride/1.in", "ride(main.c ride2.c | 1)"),
        ("solvers/sol.py=py solvers/anything.py=random 1.in", ".(anything.py sol.py | 1)"),
        ("m.c x.cpp=streams 1.in", ".(m.c x.cpp | 1)"),
    ]);
}

#[test]
fn placeholders_are_left_out_with_a_warning() {
    for (files, expected) in
        [("m.py=py digits.c=empty 1.in", ".(m.py | 1)"), ("digits.py=comments 1.in", ".( | 1)")]
    {
        let layout = Layout::new(files);
        assert_eq!(layout.found(""), expected, "{files}");
        let diagnostics = layout.diagnostics("");
        let is_warning = |line: &str| line.contains("digits.") && line.contains("is not judged");
        assert!(diagnostics.lines().any(is_warning), "{files}: {diagnostics}");
    }
    let layout = Layout::new("sol.py=py digits.py=comments 1.in");
    assert_eq!(layout.found("digits.py"), ".(digits.py | 1)");
    layout.write("problem.toml", "[solvers.'digits.py']");
    assert_eq!(layout.found(""), ".(digits.py sol.py | 1)");
}

#[test]
fn a_unit_test_that_calls_main_needs_no_warning() {
    let layout = Layout::new("1.in");
    layout.write("Ride.java", "class Ride { public static void main(String[] a) { } }");
    layout.write("RideTest.java", "import org.junit.Test; class RideTest { Ride ride; }");
    assert_eq!(layout.found(""), ".(Ride.java | 1)");
    assert_eq!(layout.diagnostics(""), "");
}

#[test]
fn a_source_that_could_be_a_solver_is_not_dropped_in_silence() {
    for (file, is_mentioned) in [
        ("test.py=asks", true),
        ("x_generator.py=file", true),
        ("anything.py=runner", true),
        ("anything.py=library", true),
        ("test.py=random", false),
        ("run_tests.py=runner", false),
    ] {
        let diagnostics = Layout::new(&format!("m.c 1.in {file}")).diagnostics("");
        assert_eq!(diagnostics.contains("is not judged"), is_mentioned, "{file}: {diagnostics}");
    }
}

#[test]
fn the_checker_is_the_one_with_the_plainest_name() {
    for (files, expected) in [
        ("checker.c checker_old.c", Some("checker.c")),
        ("chk2.c", Some("chk2.c")),
        ("tests/checker.c", None),
    ] {
        let discovery = Layout::new(&format!("m.c tests/1.in {files}")).discover("");
        let checker = discovery.problems[0].checker.as_ref();
        let name = checker.and_then(|checker| checker.program.path()?.file_name()?.to_str());
        assert_eq!(name, expected, "{files}");
    }
    assert_found(&[("m.c 1.in check.c checker.c", "")]);
}

#[test]
fn a_script_that_runs_programs_is_no_solver_even_among_helpers_only() {
    assert_found(&[("make_all.py=runner gen.py=random 1.in", ".( | 1)")]);
}

#[test]
fn a_solver_may_use_random_numbers() {
    assert_found(&[("m.c quick.py=shuffles random.py=asks 1.in", ".(m.c quick.py random.py | 1)")]);
}

#[test]
fn a_tester_that_reads_the_case_is_the_solver_of_the_sources_that_it_links() {
    let layout = Layout::new("tree.h=empty tree.c=prints input.txt");
    layout.write(
        "tester.c",
        "#include \"tree.h\"\nint main() { fgetc(fopen(\"input.txt\", \"r\")); }",
    );
    assert_eq!(layout.found(""), ".(tester.c | input.txt)");
}
