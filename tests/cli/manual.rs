//! The examples in the README, the manual and `--help`, and the files that `ojrun completions` prints.

use std::fs;
use std::path::Path;

use crate::support::*;

const COMMANDS: [&str; 11] = [
    "run",
    "list",
    "compare",
    "stress",
    "bless",
    "watch",
    "report",
    "cluster",
    "init",
    "cache",
    "completions",
];

/// Has every file that an example names.
fn example_folder() -> Folder {
    let folder = Folder::of(
        "@@ slow.py: print(input())\n@@ gen.py: import sys; print(sys.argv[1])\n@@ tests/1.in: 7\n@@ tests/1.out: 7
         @@ length.py: import sys; print('points 5', file=sys.stderr); exit(7)
         @@ ojrun.toml: exclude = ['/class', '/contest', '/new', '/length.py']
         @@ class/one.py: print(input())
         @@ contest/a/problem.yaml: limits: {time_limit: 5}\n@@ contest/a/submissions/accepted/a.py: print(input())
         @@ contest/a/data/secret/1.in: 7\n@@ contest/a/data/secret/1.ans: 7\n@@ contest/a/input_validators/any.py: exit(42)",
    );
    folder.write("fast.cpp", ECHO_C).shell(
        "python3 -m zipfile -c contest.zip contest && git init -q && git add . &&
         git -c user.name=a -c user.email=a@example.org commit -qm a && git update-ref refs/remotes/origin/main HEAD",
    ).exits(0);
    folder
}

fn try_examples(lines: impl Iterator<Item = String>) -> usize {
    let folder = example_folder();
    folder.run("");
    let report = folder.read("ojrun-report.csv");
    let try_one = |line: &String| {
        let mentions = |words: &[&str]| words.iter().any(|it| line.contains(it));
        let line = match () {
            // These never end or need a cluster, and have tests of their own.
            () if mentions(&[" watch", "--listen", " cluster"]) && !mentions(&["--dry-run"]) => {
                format!("{line} --help")
            }
            () if (mentions(&["strict"]) && !has_sandbox())
                || (mentions(&["pypy"]) && !has("pypy3")) =>
            {
                return;
            }
            () if mentions(&[" compare", " stress"]) && !mentions(&["--budget"]) => {
                format!("{line} --budget 0.5")
            }
            () => line.clone(),
        };
        let run = folder.shell(&format!(
            "printf %s {} >ojrun-report.csv; {line}",
            shlex::try_quote(&report).unwrap()
        ));
        assert_eq!(run.code, 0, "{line}\n{}", run.text);
    };
    lines.inspect(try_one).count()
}

#[test]
fn the_examples_in_the_manual_work() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pages: Vec<_> =
        fs::read_dir(root.join("docs")).unwrap().map(|it| it.unwrap().path()).collect();
    pages.retain(|it| it.extension() == Some("md".as_ref()));
    pages.sort();
    let texts =
        [root.join("README.md")].into_iter().chain(pages).map(|it| fs::read_to_string(it).unwrap());
    let commands = |text: String| {
        let blocks =
            text.split("```sh\n").skip(1).flat_map(|it| it.split("```").next().unwrap().lines());
        // Those that write to the home folder are tried by `completions_and_the_man_page_cover_every_command`.
        Vec::from_iter(
            blocks
                .filter(|it| it.starts_with("ojrun") && !it.contains('~'))
                .map(|it| it.split(" #").next().unwrap().trim().to_owned()),
        )
    };
    assert!(try_examples(texts.flat_map(commands)) > 25);
}

#[test]
fn the_examples_in_the_help_work() {
    let examples = |command| {
        let help = Folder::new(&[]).run(&format!("{command} --help")).stdout;
        let lines = help
            .split_once("Examples:")
            .expect(command)
            .1
            .lines()
            .filter_map(|it| it.strip_prefix("  "));
        Vec::from_iter(
            lines
                .filter(|it| it.starts_with("ojrun"))
                .map(|it| it.split("  ").next().unwrap().to_owned()),
        )
    };
    assert!(try_examples(COMMANDS.into_iter().flat_map(examples)) > 25);
}

#[test]
fn completions_and_the_man_page_cover_every_command() {
    let folder = Folder::new(&[]);
    let complete = "source <(ojrun completions bash); COMP_WORDS=(ojrun stress --gen); COMP_CWORD=2; _ojrun ojrun --gen stress; echo $COMPREPLY";
    assert_eq!(folder.shell(complete).stdout, "--generator\n");
    ["zsh", "fish"].iter().for_each(|shell| {
        _ = folder.run(&format!("completions {shell}")).exits(0).says("shrink-budget")
    });
    let page = folder.run("completions --man");
    page.exits(0).says(".TH ojrun 1").says(r"\-\-shrink\-budget").says_once(r"\fB\-\-time\-limit");
    COMMANDS[1..].iter().for_each(|it| _ = page.says(&format!("OJRUN {}", it.to_uppercase())));
}
