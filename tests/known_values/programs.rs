//! Builds and runs the standalone programs under `problems/`.

use std::collections::BTreeMap;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{self, Command, Output, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::{env, fs, thread};

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn work_folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("known-values")
}

/// A folder that no other thread or process uses, removed on drop.
pub struct Scratch(pub PathBuf);

impl Scratch {
    pub fn new() -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        fs::create_dir_all(work_folder()).unwrap();
        loop {
            let serial = NEXT.fetch_add(1, Ordering::Relaxed);
            let path = work_folder().join(format!("scratch-{}-{serial}", process::id()));
            // A killed run with the same process id may have left this name behind.
            if !path.exists() {
                fs::create_dir(&path).unwrap();
                return Self(path);
            }
        }
    }

    pub fn write(&self, name: &str, contents: &[u8]) -> PathBuf {
        let path = self.0.join(name);
        fs::write(&path, contents).unwrap();
        path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// A command for `problems/<problem>/<name>.rs`, which is built on first use.
pub fn program(problem: &str, name: &str) -> Command {
    Command::new(binary(problem, name))
}

fn binary(problem: &str, name: &str) -> PathBuf {
    // Each program has its own cell, so that different ones build in parallel.
    static BUILT: Mutex<BTreeMap<String, Arc<OnceLock<PathBuf>>>> = Mutex::new(BTreeMap::new());
    let stem = format!("{problem}/{name}");
    let cell = Arc::clone(BUILT.lock().unwrap().entry(stem.clone()).or_default());
    cell.get_or_init(|| build(&stem)).clone()
}

/// Stands in for `rustc`. Asked for exactly what `build` has made from the same source, it copies that.
const REUSING_RUSTC: &str = r#"#!/bin/sh
stem=${4##*/problems/}
built=${0%/*}/$(echo "${stem%.rs}" | tr / -)
if [ "$*" = "--edition 2021 -O $4 -o $6" ] && [ -f "$built" ] && cmp -s "$4" "$REPOSITORY/problems/$stem"; then
    exec cp "$built" "$6"
fi
PATH=${PATH#*:} exec rustc "$@"
"#;

/// A command for a script that compiles bundled programs. Those in `reused`, each given as its
/// problem and name, are built only once for all tests.
pub fn compiling_script(script: &Path, reused: &[(&str, &str)], scratch: &Scratch) -> Command {
    for (problem, name) in reused {
        let link = scratch.0.join(format!("{problem}/{name}").replace('/', "-"));
        symlink(binary(problem, name), link).unwrap();
    }
    // Written by another process, so that no thread here forks with it open for writing.
    let mut install = Command::new("sh");
    install.args(["-c", "cat >rustc && chmod +x rustc"]).current_dir(&scratch.0);
    stdout_of(&mut install, REUSING_RUSTC.as_bytes());

    let mut command = Command::new(script);
    command.env("PATH", format!("{}:{}", scratch.0.display(), env::var("PATH").unwrap()));
    command.env("REPOSITORY", repository());
    command
}

fn build(stem: &str) -> PathBuf {
    let scratch = Scratch::new();
    let built = scratch.0.join("program");
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition", "2021", "-O", "-o"]).arg(&built);
    rustc.arg(repository().join(format!("problems/{stem}.rs")));
    stdout_of(&mut rustc, b"");
    // A rename is atomic, so another test process never runs half a file.
    let installed = work_folder().join(stem.replace('/', "-"));
    fs::rename(built, &installed).unwrap();
    installed
}

pub fn run(command: &mut Command, input: &[u8]) -> Output {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let mut stdin = child.stdin.take().unwrap();
    thread::scope(|scope| {
        // A program may exit before it has read everything; its exit status shows whether it failed.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    })
}

/// Runs a command that must succeed.
pub fn stdout_of(command: &mut Command, input: &[u8]) -> String {
    let output = run(command, input);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} failed: {stderr}");
    String::from_utf8(output.stdout).unwrap()
}

pub fn solve(problem: &str, variant: &str, input: &str) -> String {
    let mut solver = program(problem, &format!("solvers/{variant}"));
    stdout_of(&mut solver, input.as_bytes())
}

/// An input file. A slash in an instance stands for a line break.
pub fn input_of(instances: &[impl AsRef<str>]) -> String {
    let mut text = format!("{}\n", instances.len());
    for instance in instances {
        text += &instance.as_ref().replace('/', "\n");
        text.push('\n');
    }
    text
}

/// The name and text of each file in a folder.
pub fn files_in(folder: &Path) -> BTreeMap<String, String> {
    let read = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().unwrap();
        (name, fs::read_to_string(entry.path()).unwrap())
    };
    let entries = fs::read_dir(folder).unwrap();
    entries.map(Result::unwrap).map(read).collect()
}

pub struct Case {
    pub name: String,
    pub input: String,
    /// Empty for an interactive problem.
    pub answer: String,
}

pub fn is_interactive(problem: &str) -> bool {
    repository().join("problems").join(problem).join("interactor.rs").exists()
}

pub fn stored_cases(problem: &str) -> Vec<Case> {
    let files = files_in(&repository().join("testdata").join(problem));
    let names = files.keys().filter_map(|file| file.strip_suffix(".in"));
    let case = |name: &str| Case {
        name: name.to_owned(),
        input: files[&format!("{name}.in")].clone(),
        answer: if is_interactive(problem) {
            String::new()
        } else {
            files[&format!("{name}.ans")].clone()
        },
    };
    let cases: Vec<Case> = names.map(case).collect();
    assert!(cases.len() >= 12, "{problem} has too few cases");
    cases
}
