//! The rules for loose layouts, each checked on a few files in a temporary folder.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use tempfile::TempDir;

use super::{Argument, Discovery, Request, discover};
use crate::model::Problem;

/// A project with its own `ojrun.toml`, so that no file above it matters.
struct Layout(TempDir);

impl Layout {
    /// `files` are paths with spaces between them. Each contains a C program.
    fn new(files: &str) -> Self {
        let layout = Self(TempDir::with_prefix("layout").unwrap());
        for file in files.split_whitespace() {
            layout.write(file, "int main() {}\n");
        }
        layout.write("ojrun.toml", "");
        layout
    }

    fn write(&self, file: &str, text: &str) -> &Self {
        let path = self.0.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self
    }

    fn discover(&self, paths: &str) -> Discovery {
        let here = self.0.path().canonicalize().unwrap();
        let arguments =
            paths.split_whitespace().map(|path| Argument::Path(here.join(path))).collect();
        discover(&Request { arguments, here: Some(here), ..Request::default() }).unwrap()
    }

    /// Each problem as `name(solvers | cases)`, those without solvers last.
    fn found(&self, paths: &str) -> String {
        let describe = |problem: &Problem| {
            let solvers = Vec::from_iter(problem.solvers.iter().map(|solver| &*solver.name));
            let cases = Vec::from_iter(problem.cases.iter().map(|case| &*case.name));
            format!("{}({} | {})", problem.name, solvers.join(" "), cases.join(" "))
        };
        let Discovery { problems, unsolved, .. } = self.discover(paths);
        Vec::from_iter(problems.iter().chain(&unsolved).map(describe)).join(" ")
    }
}

#[track_caller]
fn assert_found(table: &[(&str, &str)]) {
    for (files, expected) in table {
        assert_eq!(Layout::new(files).found(""), *expected, "{files}");
    }
}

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
fn a_folder_is_split_only_if_every_case_is_named_after_a_solver() {
    assert_found(&[
        ("a.c a_slow.c b.c a1.in b-1.in", "a(a.c a_slow.c | a1) b(b.c | b-1)"),
        ("a.c b.c a1.in b1.in z1.in", ".(a.c b.c | a1 b1 z1)"),
        ("a.c b.c a1.in a2.in", ".(a.c b.c | a1 a2)"),
        ("solvers/a.c solvers/b.c a1.in b1.in", ".(a.c b.c | a1 b1)"),
    ]);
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
fn helpers_and_scripts_are_not_solvers() {
    assert_found(&[
        ("m.c gen2.c validator.c run.sh setup.py 1.in", ".(m.c | 1)"),
        ("general.c checkers.c 1.in", ".(checkers.c general.c | 1)"),
        ("solvers/run.sh 1.in", ".(run.sh | 1)"),
        ("gen.c 1.in", ".( | 1)"),
    ]);
}

#[test]
fn a_library_is_part_of_a_solver_but_a_broken_solver_stays() {
    let layout = Layout::new("1.in solvers/split/main.c solvers/two/a.c solvers/two/b.c");
    layout.write("solvers/split/io.c", "void io() {}").write("typo.c", "int mian() {}");
    layout.write("m.c", "#include \"library.c\"\nint main() {}").write("library.c", "int x;");
    assert_eq!(layout.found(""), ".(m.c split two/a.c two/b.c typo.c | 1)");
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
fn paths_select_without_changing_names() {
    let layout = Layout::new("a/m.c a/n.c a/tests/1.in a/tests/big/2.in b/m.c b/1.in class/x.c");
    for (paths, expected) in [
        ("b", "b(m.c | 1)"),
        ("a/n.c", "a(n.c | 1 big/2)"),
        ("a/tests/big", "a(m.c n.c | big/2)"),
        ("a/tests/1.in", "a(m.c n.c | 1)"),
        ("class b", "b(x.c | 1)"),
        ("a/m.c b/m.c b", "b(a/m.c b/m.c | 1)"),
    ] {
        assert_eq!(layout.found(paths), expected, "{paths}");
    }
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
fn a_link_shares_cases_between_problems_but_does_not_repeat_them() {
    let layout = Layout::new("a/m.c a/tests/1.in b/m.c");
    for link in ["a/samples", "b/tests"] {
        symlink(Path::new("../a/tests"), layout.0.path().join(link)).unwrap();
    }
    assert_eq!(layout.found(""), "a(m.c | 1) b(m.c | 1)");
}
