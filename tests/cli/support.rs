//! A folder to run ojrun in, and assertions on what a run printed and reported.

mod environment;

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use regex::Regex;
use tempfile::TempDir;

pub use environment::search_path;

pub const OJRUN: &str = env!("CARGO_BIN_EXE_ojrun");
pub const ECHO_PY: &str = "print(input())\n";
pub const ECHO_C: &str =
    "#include <stdio.h>\nint main(void) { int c; while ((c = getchar()) != EOF) putchar(c); }\n";

/// Whether the test can go on. If not, this prints what it needs, or fails under `OJRUN_TEST_NO_SKIP`.
pub fn can(is_possible: bool, need: &str) -> bool {
    if !is_possible {
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        assert!(std::env::var_os("OJRUN_TEST_NO_SKIP").is_none(), "{test} needs {need}");
        std::io::stderr()
            .write_all(format!("SKIPPED {test}: it needs {need}\n").as_bytes())
            .unwrap();
    }
    is_possible
}

pub fn is_installed(tool: &str) -> bool {
    std::env::split_paths(search_path()).any(|folder| folder.join(tool).is_file())
}

/// Whether the tool is installed. If not, the test is reported as skipped.
pub fn has(tool: &str) -> bool {
    can(is_installed(tool), tool)
}

/// Whether this kernel has all that the sandbox uses.
pub fn has_sandbox() -> bool {
    static IS_COMPLETE: OnceLock<bool> = OnceLock::new();
    let try_strict = || Folder::with_case().run("-c cat --sandbox strict");
    can(
        *IS_COMPLETE.get_or_init(|| !try_strict().text.contains("is not available")),
        "Landlock and a seccomp listener",
    )
}

/// `guard`, and `strict` if this kernel has it.
pub fn sandbox_levels() -> Vec<&'static str> {
    if has_sandbox() { vec!["guard", "strict"] } else { vec!["guard"] }
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// `tests/fixtures/misbehave.c`, compiled once.
pub fn misbehave() -> &'static Path {
    static BINARY: OnceLock<PathBuf> = OnceLock::new();
    BINARY.get_or_init(|| compile_fixture("misbehave"))
}

/// Compiles a C source in `tests/fixtures`.
pub fn compile_fixture(name: &str) -> PathBuf {
    let binary = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let fresh = binary.with_extension(std::process::id().to_string());
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/{name}.c"));
    let status =
        Command::new("cc").args(["-O1", "-pthread", "-o"]).args([&fresh, &source]).status();
    assert!(status.unwrap().success());
    fs::rename(fresh, &binary).unwrap();
    binary
}

/// A user's folder, with its own home folder, cache and temporary folder beside it.
pub struct Folder {
    outer: TempDir,
}

impl Folder {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self { outer: tempfile::tempdir_in(environment::temporary_root()).unwrap() };
        for name in [".", "work", "cache", "tmp", "home"] {
            fs::create_dir_all(folder.beside(name)).unwrap();
            fs::set_permissions(folder.beside(name), fs::Permissions::from_mode(0o777)).unwrap();
        }
        for (path, contents) in files {
            folder.write(path, contents);
        }
        folder
    }

    /// One case whose answer is its input.
    pub fn with_case() -> Self {
        Self::new(&[("1.in", "7\n"), ("1.out", "7\n")])
    }

    /// Files with nothing particular in them: sources that echo, and cases that expect it.
    pub fn with_layout(paths: &str) -> Self {
        let folder = Self::new(&[]);
        for path in shlex::split(paths).unwrap() {
            let contents = match path.to_lowercase().rsplit('.').next().unwrap() {
                "py" => ECHO_PY,
                "c" | "cpp" => ECHO_C,
                "sh" => "cat\n",
                "toml" => "",
                _ => "7\n",
            };
            folder.write(&path, contents);
        }
        folder
    }

    /// Files from a listing, in which a line `@@ PATH` starts each. With `@@ PATH: TEXT`, the text is
    /// the file, and ` / ` stands for a line break.
    pub fn of(listing: &str) -> Self {
        let folder = Self::new(&[]);
        folder.add(listing);
        folder
    }

    /// Adds the files of a listing, as `of` does.
    pub fn add(&self, listing: &str) -> &Self {
        for part in listing.split("@@ ").skip(1) {
            let (head, body) = part.split_once('\n').unwrap_or((part, ""));
            let indent = body.len() - body.trim_start_matches(' ').len();
            let lines = body
                .trim_end()
                .lines()
                .map(|line| format!("{}\n", line.get(indent..).unwrap_or("")));
            match head.split_once(": ") {
                Some((path, text)) => {
                    self.write(path, format!("{}\n", text.trim_end().replace(" / ", "\n")))
                }
                None => self.write(head.trim(), String::from_iter(lines)),
            };
        }
        self
    }

    /// Cases of a Kattis package, each with the last part of its name as both input and answer.
    pub fn add_tests(&self, names: &str) -> &Self {
        for name in names.split(' ') {
            let text = format!("{}\n", name.rsplit('/').next().unwrap());
            self.write(&format!("data/{name}.in"), &text).write(&format!("data/{name}.ans"), text);
        }
        self
    }

    /// The misbehaving solver, with one case for each order, such as `sleep 300`. Each expects `ok`.
    pub fn with_orders(orders: &[&str]) -> Self {
        let folder = Self::new(&[]);
        fs::create_dir(folder.path("solvers")).unwrap();
        fs::copy(misbehave(), folder.path("solvers/misbehave")).unwrap();
        for (index, order) in orders.iter().enumerate() {
            folder
                .write(&format!("{}.in", index + 1), order)
                .write(&format!("{}.out", index + 1), "ok");
        }
        folder
    }

    /// A path next to the working folder, such as `cache` or `tmp`.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.outer.path().canonicalize().unwrap().join(name)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.beside("work").join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn write_script(&self, name: &str, contents: &str) -> &Self {
        self.write(name, format!("#!/bin/sh\n{contents}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The sorted names in a folder.
    pub fn entries(&self, folder: impl AsRef<Path>) -> Vec<String> {
        let entries = fs::read_dir(self.beside("work").join(folder)).unwrap();
        let mut names: Vec<String> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The files of this name among the cache's builds.
    pub fn cached(&self, name: &str) -> Vec<PathBuf> {
        let builds = walkdir::WalkDir::new(self.beside("cache/ojrun/builds"));
        let entries = builds.into_iter().flatten().filter(|entry| entry.file_name() == name);
        entries.map(|entry| entry.into_path()).collect()
    }

    /// A command for any program, in this folder and without the user's environment.
    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        environment::isolate(&mut command);
        command
            .current_dir(self.path(""))
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command.env("XDG_CACHE_HOME", self.beside("cache")).env("TMPDIR", self.beside("tmp"));
        command.env("HOME", self.beside("home")).env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(OJRUN);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> Run {
        self.finish(&mut self.command(arguments))
    }

    /// Runs a line of shell in which `ojrun` is the binary under test.
    pub fn shell(&self, line: &str) -> Run {
        let bin = Path::new(OJRUN).parent().unwrap().display();
        let path = format!("{bin}:{}", search_path().display());
        self.finish(self.program("bash").args(["-c", line]).env("PATH", path))
    }

    /// Runs ojrun at a terminal, and types these keys once it has asked for them.
    pub fn type_into(&self, arguments: &str, keys: &str) -> Run {
        let mut command = self.program("python3");
        command
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/type_keys.py"))
            .args([keys, OJRUN]);
        self.finish(command.args(shlex::split(arguments).unwrap()))
    }

    /// Runs ojrun under `ulimit LIMIT`, as a user who cannot raise the limit again.
    pub fn run_under_ulimit(&self, limit: &str, arguments: &str) -> Run {
        let as_user =
            if is_root() { "setpriv --reuid 65534 --regid 65534 --clear-groups" } else { "" };
        self.shell(&format!("cp $(which ojrun) ..; ulimit {limit}; {as_user} ../ojrun {arguments}"))
    }

    /// Runs ojrun as a user other than root, so that file permissions apply.
    pub fn run_unprivileged(&self, arguments: &str) -> Run {
        let copy = self.beside("ojrun");
        // Copied by another process, so that no thread here forks with it open for writing.
        assert!(Command::new("cp").arg(OJRUN).arg(&copy).status().unwrap().success());
        let mut command = self.program(copy);
        if is_root() {
            command.uid(65534).gid(65534).env("PATH", "/usr/bin:/bin");
        }
        self.finish(command.args(shlex::split(arguments).unwrap()))
    }

    /// Runs a command to its end, after removing the report of any earlier run.
    pub fn finish(&self, command: &mut Command) -> Run {
        let _ = fs::remove_file(self.path("ojrun-report.csv"));
        self.wait(command.spawn().unwrap())
    }

    pub fn wait(&self, child: Child) -> Run {
        let output = child.wait_with_output().unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        let text = stdout.clone() + &without_progress(&String::from_utf8(output.stderr).unwrap());
        let report = fs::read(self.path("ojrun-report.csv")).unwrap_or_default();
        Run { code: output.status.code().unwrap_or(-1), stdout, text, rows: rows(&report) }
    }

    /// The live processes that were started for this folder, as their environment shows.
    pub fn processes(&self) -> Vec<String> {
        let variable = format!("TMPDIR={}", self.beside("tmp").display());
        let mut names = Vec::new();
        for process in fs::read_dir("/proc").into_iter().flatten().flatten() {
            let environment = fs::read(process.path().join("environ")).unwrap_or_default();
            if String::from_utf8_lossy(&environment).contains(&variable)
                && let Ok(name) = fs::read_to_string(process.path().join("comm"))
            {
                names.push(name.trim().to_owned());
            }
        }
        names
    }

    #[track_caller]
    pub fn assert_nothing_is_left(&self) {
        assert_eq!(self.processes(), [""; 0]);
        assert_eq!(self.entries(self.beside("tmp")), [""; 0]);
    }
}

/// Standard error without the lines of progress that only a slow machine would add.
pub fn without_progress(stderr: &str) -> String {
    static LINE: OnceLock<Regex> = OnceLock::new();
    let line = LINE.get_or_init(|| Regex::new(r"(?m)^\[[0-9]+ s\] .*\n").unwrap());
    line.replace_all(stderr, "").into()
}

/// Waits for the condition. The deadline only ends a test that has already failed.
#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !condition() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A row of a CSV report, by column name.
pub type Row = HashMap<String, String>;

pub fn rows(report: &[u8]) -> Vec<Row> {
    csv::Reader::from_reader(report).deserialize().map_while(Result::ok).collect()
}

/// What one invocation of ojrun printed and reported.
pub struct Run {
    pub code: i32,
    pub stdout: String,
    /// Standard output, then standard error.
    pub text: String,
    /// The rows of `ojrun-report.csv`, if it was written.
    pub rows: Vec<Row>,
}

impl Run {
    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, code, "\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.text.contains(words), "{words:?} is not in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn omits(&self, words: &str) -> &Self {
        assert!(!self.text.contains(words), "{words:?} is in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn says_once(&self, words: &str) -> &Self {
        assert_eq!(self.text.matches(words).count(), 1, "{words:?} in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn verdicts(&self, expected: &str) -> &Self {
        assert_eq!(self.column("verdict").join(" "), expected, "\n{}", self.text);
        self
    }

    /// Asserts which rows there are, each written as `problem:solver:case`.
    #[track_caller]
    pub fn keys(&self, expected: &str) -> &Self {
        let key = |row: &Row| format!("{}:{}:{}", row["problem"], row["solver"], row["case"]);
        assert_eq!(
            self.rows.iter().map(key).collect::<Vec<_>>().join(" "),
            expected,
            "\n{}",
            self.text
        );
        self
    }

    /// One solver's values in a column.
    pub fn of(&self, solver: &str, column: &str) -> String {
        let rows = self.rows.iter().filter(|row| row["solver"] == solver);
        rows.map(|row| row[column].as_str()).collect::<Vec<_>>().join(" ")
    }

    /// Asserts that a line has these words, however they are spaced.
    #[track_caller]
    pub fn shows(&self, words: &str) -> &Self {
        let squeezed = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(
            self.text.lines().any(|line| squeezed(line).contains(words)),
            "{words:?} is not in:\n{}",
            self.text
        );
        self
    }

    pub fn column(&self, name: &str) -> Vec<&str> {
        self.rows.iter().map(|row| row[name].as_str()).collect()
    }

    /// The values of a column of numbers.
    pub fn numbers(&self, name: &str) -> Vec<f64> {
        self.column(name).iter().map(|text| text.parse().unwrap()).collect()
    }
}
