//! The help of the program and of every command.

use insta::assert_snapshot;

use super::terminal::Terminal;

const COMMANDS: [&str; 16] = [
    "run",
    "list",
    "compare",
    "history",
    "stress",
    "add",
    "bless",
    "grade",
    "eval",
    "watch",
    "report",
    "cluster",
    "init",
    "doctor",
    "cache",
    "completions",
];

#[test]
fn program() {
    let mut terminal = Terminal::exact("");
    terminal.run("--version");
    terminal.run("-h");
    terminal.run("--help");
    assert_snapshot!(terminal.screen);
}

#[test]
fn commands() {
    for command in COMMANDS {
        let mut terminal = Terminal::exact("");
        terminal.run(&format!("{command} --help"));
        assert_snapshot!(command, terminal.screen);
    }
}
