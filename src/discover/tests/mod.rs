//! The rules for loose layouts, each checked on a few files in a temporary folder.

mod cases;
mod helpers;
mod problems;
mod selection;
mod several_problems;
mod solvers;
mod titles;

use std::fs;

use tempfile::TempDir;

use super::{Argument, Discovery, Request, discover};
use crate::model::Problem;

const PROGRAMS: [(&str, &str); 31] = [
    ("shuffles", "import random, sys\nwith open(sys.argv[1]) as f: print(random.choice(list(f)))"),
    ("go", "package main\nfunc main() { fmt.Scan(&n) }"),
    ("other", "package main_test\nfunc main() { fmt.Scan(&n) }"),
    ("seeded", "int main(int n, char **argv) { srand(atoi(argv[1])); printf(\"%d\", rand()); }"),
    ("empty", ""),
    ("comments", "# input\n\n# output\n"),
    ("demo", "int main() { printf(\"%d\", 6 * 7); }"),
    ("task", "print(open('lane' + '.in').read())"),
    ("globs", "import glob\nfor name in glob.glob('*.in'):\n    print(open(name).read())"),
    ("makes", "print(1, file=open('1.in', 'w'))"),
    ("jam", "print(open('data/A-large.in').read())"),
    ("idle", "int main() {}\n"),
    ("c", "int main() { scanf(\"%d\", &n); printf(\"%d\", n); }"),
    ("py", "print(input())"),
    ("file", "print(open('input.txt').read())"),
    ("random", "import random\nprint(random.randint(1, 9))"),
    ("asks", "import random\nprint(random.randint(1, int(input())))"),
    ("runner", "import subprocess\nsubprocess.run('./sol', stdin=open('1.in'))"),
    ("argv", "import sys\nprint(open(sys.argv[1]).read())"),
    ("testlib", "#include \"testlib.h\"\nint main() { inf.readInt(); }"),
    ("unit", "import unittest, sol\nunittest.main()"),
    ("library", "def f(n):\n    return n"),
    ("function", "int f(int n) { return n; }"),
    ("prints", "void show(int n) { printf(\"%d\", n); }"),
    ("lost", "void solve() { scanf(\"%d\", &n); printf(\"%d\", n); }"),
    ("writes", "print(input(), file=open('output.txt', 'w'))"),
    ("typo", "import random, shutil\nprint(int(imput()) + random.randint(0, 0))"),
    ("named", "n = open('test.in').read()\nopen('test.out', 'w').write(n)"),
    ("compares", "print(f(open('1.in').read()) == open('1.out').read())"),
    ("streams", "void solve() { ifstream a(\"a.in\"); ofstream b(\"a.out\"); }"),
    ("road", "int main() { freopen(\"road.in\", \"r\", stdin); }"),
];

/// A project with its own `ojrun.toml`, so that no file above it matters.
struct Layout(TempDir);

impl Layout {
    /// `files` are paths with spaces between them. Each contains a C program that does nothing,
    /// unless its path is followed by `=` and one of the names in `PROGRAMS`.
    fn new(files: &str) -> Self {
        let layout = Self(TempDir::with_prefix("layout").unwrap());
        for file in files.split_whitespace() {
            let (file, program) = file.split_once('=').unwrap_or((file, "idle"));
            layout.write(file, PROGRAMS.iter().find(|(name, _)| *name == program).unwrap().1);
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

    /// The diagnostics, one on each line.
    fn diagnostics(&self, paths: &str) -> String {
        let diagnostics = self.discover(paths).diagnostics;
        Vec::from_iter(diagnostics.into_iter().map(|diagnostic| diagnostic.text)).join("\n")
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
