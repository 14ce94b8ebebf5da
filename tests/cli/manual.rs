//! The guide's transcripts, the examples in the README, the reference and `--help`, and the files
//! that `ojrun completions` prints.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::*;

const COMMANDS: [&str; 15] = [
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
    "cache",
    "completions",
];

/// A folder with every file that the examples name.
fn example_folder() -> Folder {
    let folder = Folder::of(
        "@@ slow.py: print(input())\n@@ gen.py: import sys; print(sys.argv[1])\n@@ tests/1.in: 7\n@@ tests/1.out: 7
         @@ length.py: import sys; print('points 5', file=sys.stderr); exit(7)
         @@ ojrun.toml: exclude = ['/class', '/contest', '/new', '/length.py', '/ahc', '/score.py']
         @@ score.py: print('Score = 5')
         @@ ahc/tools/in/0000.txt: 7
         @@ ahc/tools/Cargo.toml: [package] / name = 'tools' / version = '1.0.0'
         @@ ahc/tools/src/bin/vis.rs: fn main() { println!(\"Score = 5\") }
         @@ validator.c: int main(void) { return 0; }
         @@ class/one.py: print(input())
         @@ contest/a/problem.yaml: limits: {time_limit: 5}\n@@ contest/a/submissions/accepted/a.py: print(input())
         @@ contest/a/data/secret/1.in: 7\n@@ contest/a/data/secret/1.ans: 7\n@@ contest/a/input_validators/any.py: exit(42)",
    );
    let problem = r#"{"task_id": 1, "prompt": "", "entry_point": "f", "test": "f()", "canonical_solution": ""}"#;
    let samples = r#"{"task_id": 1, "code_list": ["f = int", ""]}"#;
    folder.write("HumanEval.jsonl.gz", problem).write("samples.jsonl", samples);
    folder.write("ahc/main.cpp", ECHO_C).write("ahc/beam.cpp", ECHO_C);
    folder.write("fast.cpp", ECHO_C).shell(
        "python3 -m zipfile -c contest.zip contest && git init -q && git add . &&
         git -c user.name=a -c user.email=a@example.org commit -qm a &&
         git -c user.name=a -c user.email=a@example.org commit -qm b --allow-empty && git update-ref refs/remotes/origin/main HEAD",
    ).exits(0);
    folder
}

fn repository_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The command that tests an example quickly, or `None` if this machine cannot run it.
fn testable_command(example: &str) -> Option<String> {
    let mentions = |words: &[&str]| words.iter().any(|word| example.contains(word));
    // These never end, take long, or need a cluster or a person, so only their flags are checked.
    if mentions(&[" watch", " doctor", "--listen", " cluster", "ojrun add"])
        && !mentions(&["--dry-run"])
    {
        return Some(format!("{example} --help"));
    }
    if (mentions(&["strict", " eval"]) && !has_sandbox()) || (mentions(&["pypy"]) && !has("pypy3"))
    {
        return None;
    }
    if mentions(&["instructions", "--profile"]) && !has("valgrind") {
        return None;
    }
    // Only these examples may find the files with other names.
    if mentions(&["--pair"]) {
        return Some(format!(
            "mkdir -p questions key && echo 7 | tee 2.dat 2.diff questions/q3.txt key/3.txt && \
             {example} && rm -r 2.dat 2.diff questions key"
        ));
    }
    // On a busy machine, a short budget could end a search before its first try.
    if mentions(&[" stress"]) {
        return Some(format!("{example} --tries 2 --budget 600"));
    }
    if mentions(&[" compare"]) && !mentions(&["--budget"]) {
        return Some(format!("{example} --budget 0.5"));
    }
    Some(example.to_owned())
}

fn assert_examples_succeed(examples: &[String]) {
    assert!(examples.len() > 25, "too few examples were found");
    let folder = example_folder();
    folder.run("");
    let report = folder.read("ojrun-report.csv");
    let report = shlex::try_quote(&report).unwrap();
    for command in examples.iter().filter_map(|example| testable_command(example)) {
        let run = folder.shell(&format!("printf %s {report} >ojrun-report.csv; {command}"));
        assert_eq!(run.code, 0, "{command}\n{}", run.text);
    }
}

#[test]
fn the_examples_in_the_manual_work() {
    let mut pages = vec![repository_path("README.md")];
    for entry in fs::read_dir(repository_path("docs/reference")).unwrap() {
        pages.push(entry.unwrap().path());
    }
    pages.sort();

    let mut examples = Vec::new();
    for page in pages {
        let text = fs::read_to_string(page).unwrap();
        for block in text.split("```sh\n").skip(1) {
            for line in block.lines().take_while(|line| *line != "```") {
                let command = line.split(" #").next().unwrap().trim().to_owned();
                // Those with `~` install completions, which have a test of their own.
                let writes_to_home = command.contains('~');
                if command.starts_with("ojrun") && !writes_to_home && !examples.contains(&command) {
                    examples.push(command);
                }
            }
        }
    }
    assert_examples_succeed(&examples);
}

#[test]
fn the_examples_in_the_help_work() {
    let mut examples = Vec::new();
    for command in COMMANDS {
        let help = Folder::new(&[]).run(&format!("{command} --help")).stdout;
        let (_, section) = help.split_once("Examples:").expect(command);
        for line in section.lines().filter(|line| line.starts_with("  ojrun")) {
            examples.push(line.trim_start().split("  ").next().unwrap().to_owned());
        }
    }
    assert_examples_succeed(&examples);
}

/// The shell of someone who follows the guide.
struct GuideShell {
    folder: Folder,
    last_exit_code: i32,
}

impl GuideShell {
    fn save(&self, name: &str, contents: &str) {
        self.folder.write(&format!("practice/{name}"), contents);
    }

    fn run(&mut self, command: &str) -> Run {
        // The `exit` restores `$?`, since each command gets a new shell.
        let run = self.folder.shell(&format!(
            "export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 EMAIL=a@example.org
             export GIT_AUTHOR_NAME=a GIT_COMMITTER_NAME=a
             mkdir -p practice && cd practice
             (exit {}); {command}",
            self.last_exit_code
        ));
        self.last_exit_code = run.code;
        run
    }

    /// Runs the commands of a transcript, and returns them with their real standard output.
    fn replay(&mut self, transcript: &str) -> String {
        let mut replayed = String::new();
        for command in commands_in(transcript) {
            let run = self.run(command);
            replayed += &format!("$ {command}\n{}", run.stdout);
            // The rest of standard error is progress, which a terminal does not keep.
            for line in run.text.lines().filter(|line| line.starts_with("Incomplete")) {
                replayed += &format!("{line}\n");
            }
        }
        replayed
    }

    /// Runs the commands of a transcript with a tiny timing budget, and checks only for errors.
    fn run_briefly(&mut self, transcript: &str) {
        for command in commands_in(transcript) {
            let budget = if command.starts_with("ojrun") { " --budget 0.1" } else { "" };
            self.run(&format!("{command}{budget}")).omits("error:");
        }
    }
}

fn commands_in(transcript: &str) -> impl Iterator<Item = &str> {
    transcript.lines().filter_map(|line| line.strip_prefix("$ "))
}

/// A transcript without the parts that differ from one run to the next.
fn masked(transcript: &str) -> String {
    let masks = [
        // The widths of columns depend on the numbers in them.
        (r" +", " "),
        (r"[0-9.]+ (ms|s)([ ;,.\n])", "TIME$2"),
        (r"[0-9.]+ [KMG]iB", "SIZE"),
        (r"TIME [^ ]+ TIME SIZE", "TIME SLOWEST_CASE TIME SIZE"),
        (r"TIME on case [^ ]+,", "TIME on SLOWEST_CASE,"),
        (r",[0-9.]+,[0-9.]+,[0-9]+\n", ",CPU_MS,WALL_MS,MEMORY_KIB\n"),
    ];
    let mut text = transcript.to_owned();
    for (pattern, replacement) in masks {
        text = Regex::new(pattern).unwrap().replace_all(&text, replacement).into_owned();
    }
    text
}

/// Follows `docs/guide.md` from top to bottom, and handles each code block by its kind:
///
/// - A `console` block is a transcript. Its commands must print what it shows.
/// - A `console timed` block shows results that depend on timing, so they are not compared.
/// - Any other block is saved as a file if the text before it ends in ``as `NAME`:``.
///
/// With `OJRUN_UPDATE_GUIDE=1`, it rewrites all the transcripts from real output instead.
#[test]
fn the_transcripts_in_the_guide_are_real() {
    let is_updating = std::env::var_os("OJRUN_UPDATE_GUIDE").is_some();
    let path = repository_path("docs/guide.md");
    let guide = fs::read_to_string(&path).unwrap();
    let file_name = Regex::new(r"as[ \n]`([^`]+)`:\n\n$").unwrap();
    let mut shell = GuideShell { folder: Folder::new(&[]), last_exit_code: 0 };

    // Text and code blocks alternate, so the blocks are the parts with odd indices.
    let mut parts: Vec<String> = guide.split("```").map(String::from).collect();
    for index in (1..parts.len()).step_by(2) {
        let (kind, block) = parts[index].split_once('\n').unwrap();
        match kind {
            "console" | "console timed" if is_updating => {
                parts[index] = format!("{kind}\n{}", shell.replay(block));
            }
            "console" => {
                let real = shell.replay(block);
                assert!(
                    masked(&real) == masked(block),
                    "The guide shows:\n{block}\nThe real output is:\n{real}\n\
                     To update the guide, run this test with OJRUN_UPDATE_GUIDE=1."
                );
            }
            "console timed" => shell.run_briefly(block),
            _ => {
                if let Some(captures) = file_name.captures(&parts[index - 1]) {
                    shell.save(&captures[1], block);
                }
            }
        }
    }
    if is_updating {
        fs::write(path, parts.join("```")).unwrap();
    }
}

#[test]
fn completions_and_the_man_page_cover_every_command() {
    let folder = Folder::new(&[]);
    let complete = "source <(ojrun completions bash); COMP_WORDS=(ojrun stress --gen); COMP_CWORD=2; _ojrun ojrun --gen stress; echo $COMPREPLY";
    assert_eq!(folder.shell(complete).stdout, "--generator\n");
    for shell in ["zsh", "fish"] {
        folder.run(&format!("completions {shell}")).exits(0).says("shrink-budget");
    }
    let page = folder.run("completions --man");
    page.exits(0)
        .says(".TH ojrun 1")
        .says(r"\-\-shrink\-budget")
        .says_once(r"\fB\-\-memory\-limit");
    for command in &COMMANDS[1..] {
        page.says(&format!("OJRUN {}", command.to_uppercase()));
    }
}
