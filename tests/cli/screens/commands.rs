//! `compare`, `stress`, `bless`, `init` and `cache`.

use insta::assert_snapshot;

use super::terminal::Terminal;

/// A case whose answer is its input.
const ONE_CASE: &str = "@@ 1.in: 1
    @@ 1.out: 1";

#[test]
fn compare_by_time() {
    let mut terminal = Terminal::new(ONE_CASE);
    terminal.folder.add(
        "@@ solvers/fast.sh: echo 1
        @@ solvers/slow.sh: for ((step = 0; step < 60000; step++)); do :; done / echo 1
        @@ solvers/wrong.sh: echo 0",
    );
    terminal.run("compare --budget 1ms --summary ratios.csv");
    terminal.cat("ratios.csv");
    assert_snapshot!(terminal.screen);
}

#[test]
fn compare_by_score() {
    let mut terminal = Terminal::new(
        r#"@@ 1.in: 1
        @@ 2.in: 8
        @@ judges/length.sh: echo "points $(cat "$2")" >&2 / exit 7
        @@ solvers/echo.sh: cat
        @@ solvers/two.sh: echo 2"#,
    );
    terminal.run("compare --checker judges/length.sh --objective min");
    assert_snapshot!(terminal.screen);
}

#[test]
fn stress() {
    let mut terminal = Terminal::new(
        r"@@ solvers/gen.sh: echo 4 / echo 10 20 $(($1 * 30)) 40
        @@ solvers/brute.sh: read -r count / wc -w
        @@ solvers/fast.sh: read -r count / tr ' ' '\n' | grep -cvx 90 / exit 0",
    );
    terminal.run("stress -j 1 --tries 2");
    terminal.run("stress -j 1 --tries 5");
    terminal.run("stress -j 1 --tries 5 --no-shrink --save found");
    terminal.cat("found/stress-3.in");
    assert_snapshot!(terminal.screen);
}

#[test]
fn bless() {
    let mut terminal = Terminal::new(
        "@@ 1.in: 1
        @@ 1.out: 1
        @@ 2.in: 2
        @@ solvers/echo.sh: cat",
    );
    terminal.run("bless --dry-run");
    terminal.run("bless");
    terminal.cat("2.out");
    terminal.edit("@@ 2.out: 5");
    terminal.run("bless");
    terminal.run("bless -s solvers/echo.sh --overwrite");
    terminal.edit("@@ 3.in: 3");
    terminal.run("bless -c cat -c 'tr 3 0'");
    assert_snapshot!(terminal.screen);
}

#[test]
fn init() {
    let mut terminal = Terminal::exact("");
    terminal.run("init sum -l python");
    terminal.cat("sum/problem.toml");
    terminal.run("init sum -l python");
    assert_snapshot!(terminal.screen);
}

#[test]
fn cache() {
    let mut terminal = Terminal::exact("");
    terminal.run("cache size");
    terminal.run("cache clear");
    assert_snapshot!(terminal.screen);
}
