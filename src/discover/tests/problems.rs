//! Which problem a folder of cases belongs to.

use std::os::unix::fs::symlink;
use std::path::Path;

use super::{Layout, assert_found};

#[test]
fn cases_belong_to_the_nearest_folder_with_solvers() {
    assert_found(&[
        ("m.c 1.in 1.out", ".(m.c | 1)"),
        ("m.c mine/1.in mine/1.out", ".(m.c | 1)"),
        ("m.c tests/1.in tests/1.out tests/run.c", ".(m.c | 1)"),
        ("a/m.c a/tests/1.in r/b/m.c r/b/1.in", "a(m.c | 1) r/b(m.c | 1)"),
        ("template.c a/m.c a/1.in b/1.in", "a(m.c | 1) b( | 1)"),
        ("template.c a/m.c a/1.in small/m.c small/1.in", "a(m.c | 1) small(m.c | 1)"),
        ("a/data/secret/1.in", "a( | secret/1)"),
        (
            "input/m.c input/1.in input/1.out output/m.c output/1.in output/1.out",
            "input(m.c | 1) output(m.c | 1)",
        ),
    ]);
}

#[test]
fn a_folder_of_cases_may_be_named_after_its_solvers() {
    assert_found(&[
        ("A.c A_slow.c b.c tests/a/1.in tests/b/1.in", "a(A.c A_slow.c | 1) b(b.c | 1)"),
        ("a.c tests/a/1.in tests/b/1.in", "a(a.c | 1) b( | 1)"),
        ("problems/a/solvers/x.c testdata/a/1.in testdata/a/tool.c", "a(x.c | 1)"),
        ("problems/target/x.c testdata/target/1.in", "target(x.c | 1)"),
        ("solutions/s/x.c solutions/s/other/y.c testdata/s/1.in", "s(other/y.c x.c | 1)"),
        ("m.c testdata/big/1.in", ".(m.c | big/1)"),
    ]);
}

#[test]
fn problem_settings_apply_to_folders_of_cases_that_are_named_like_solvers() {
    for (files, expected) in [
        ("solvers/a.c solvers/b.c tests/a/1.in tests/b/2.in", ".(a.c b.c | a/1 b/2)"),
        ("a.c b.c testdata/a/1.in testdata/b/2.in", "a(a.c | a/1) b(b.c | b/2)"),
        ("a.c b.c a/1.in b/2.in", ".(a.c b.c | 1 2)"),
    ] {
        let layout = Layout::new(files);
        assert_eq!(layout.write("problem.toml", "time_limit = 7").found(""), expected, "{files}");
        for problem in layout.discover("").problems {
            assert_eq!(problem.settings.time_limit.as_secs(), 7, "{files}");
        }
    }
}

#[test]
fn the_cases_in_a_maven_projects_tests_are_for_its_program() {
    let layout = Layout::new("src/test/resources/input1.txt src/test/resources/output1.txt");
    layout.write("src/main/java/App.java", "class App { static void main(String[] a) {} }");
    layout.write("src/test/java/AppTest.java", "import org.junit.Test; class AppTest {}");
    layout.write("src/test/java/Context.java", "class Context { static void main(String[] a) {} }");
    assert_eq!(layout.found(""), ".(main/java/App.java | test/resources/input1.txt)");
}

#[test]
fn a_maven_projects_folders_of_cases_may_be_named_after_its_programs() {
    let cases = "src/test/resources/ant/1.in src/test/resources/bee/1.in";
    let layout = Layout::new(&format!("{cases} src/main/c/Ant.c src/main/c/x/bee/main.c"));
    assert_eq!(layout.found(""), "ant(Ant.c | 1) bee(main.c | 1)");
    for path in ["src/main/c/Ant.c", "src/test/resources/ant"] {
        assert_eq!(layout.found(path), "ant(Ant.c | 1)", "{path}");
    }
    assert_found(&[
        (&format!("{cases} src/main/c/Ant.c src/main/c/Cat.c"), "ant(Ant.c | 1) bee( | 1)"),
        (
            &format!("{cases} src/main/c/app.c src/main/c/ant.c=function"),
            ".(main/c/app.c | test/resources/ant/1 test/resources/bee/1)",
        ),
    ]);
}

#[test]
fn a_folder_called_test_is_a_problem_if_it_solves_its_own_case() {
    assert_found(&[
        ("m.c test/test.py=named test/test.in test/test.out", "test(test.py | test)"),
        ("m.c test/test.py=runner test/test.in test/test.out", ".(m.c | test)"),
        ("m.c tests/big.py=random tests/big.in", ".(m.c | big)"),
        ("m.c tests/x.py=py tests/x.in tests/y.in", ".(m.c | x y)"),
    ]);
}

#[test]
fn a_folder_such_as_student_tests_has_its_parents_cases() {
    let layout = Layout::new("m.c tests/1.in student-tests/T01/2.in student-tests/T02/2.in");
    for path in ["", "m.c"] {
        assert_eq!(layout.found(path), ".(m.c | 1 T01/2 T02/2)", "{path}");
    }
    assert_found(&[
        ("m.c acceptance_test/empty/1.in", ".(m.c | empty/1)"),
        ("m.c data_structures/x/1.in", "data_structures/x( | 1)"),
        ("m.c tests_given/x/1.in", ".(m.c | x/1)"),
        ("m.c prime_test/p.c prime_test/x/1.in", "prime_test(p.c | 1)"),
        ("m.c a/m.c a/1.in prime_test/1.in", "a(m.c | 1) prime_test( | 1)"),
        ("m.c my-test/a/m.c my-test/a/1.in my-test/b/1.in", "my-test/a(m.c | 1) my-test/b( | 1)"),
    ]);
}

#[test]
fn a_wide_search_finds_the_same_as_a_narrow_one() {
    let layout = Layout::new("p0/problem.toml p1/data/secret/1.in p1/submissions/accepted/x.c");
    layout.write("p0/problem.toml", "time_limit = 7").write("p1/data/secret/1.ans", "");
    for number in (0..40).filter(|&number| number != 1) {
        layout
            .write(&format!("p{number}/m.c"), "int main() {}")
            .write(&format!("p{number}/tests/1.in"), "");
    }
    let one_by_one = Vec::from_iter((0..40).map(|number| layout.found(&format!("p{number}"))));
    assert_eq!(layout.found(""), one_by_one.join(" "));
    assert_eq!(layout.discover("").problems[0].settings.time_limit.as_secs(), 7);
}

#[test]
fn a_link_shares_cases_between_problems_but_does_not_repeat_them() {
    let layout = Layout::new("a/m.c a/tests/1.in b/m.c");
    for link in ["a/samples", "b/tests"] {
        symlink(Path::new("../a/tests"), layout.0.path().join(link)).unwrap();
    }
    assert_eq!(layout.found(""), "a(m.c | 1) b(m.c | 1)");
}

#[test]
fn the_folders_of_courses_and_contests_are_understood() {
    assert_found(&[
        ("p/skeleton/count.c=c p/testdata/1.in", "p(skeleton/count.c | 1)"),
        (
            "Solucoes/A.c=c Solucoes/B.c=c InOut/A.in InOut/B.in",
            "a(Solucoes/A.c | A) b(Solucoes/B.c | B)",
        ),
        ("src/main.c=c src/data/hash.c=function public-tests/1.in", ".(main.c | 1)"),
        ("p/sols/sum.c=c p/src/tests/1.in", "p(sols/sum.c | tests/1)"),
        ("skeleton/m.c=c mine/m.c=c tests/1.in", ".(mine/m.c | 1)"),
        ("m.c tests/i/1.txt tests/o/1.txt tests/o/brute.c", ".(m.c | i/1.txt)"),
        ("m.c 1.in i/m.c i/test1 o/m.c o/test1", ".(m.c | 1)"),
        ("m.c 1.in 1.out 1.in:Zone.Identifier 1.out:Zone.Identifier", ".(m.c | 1)"),
        (
            "1967.c=c 2001.c=c 2002.c=c road.c=road P1967_13.in road.in",
            "p1967(1967.c | P1967_13) road(road.c | road)",
        ),
    ]);
}
