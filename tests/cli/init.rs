//! `ojrun init`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use crate::support::*;

#[test]
fn a_new_problem_passes_at_once_and_replaces_nothing() {
    let folder = Folder::new(&[]);
    let tools = [
        ("c", "cc"),
        ("cpp", "g++"),
        ("rust", "rustc"),
        ("py", "python3"),
        ("pypy", "pypy3"),
        ("java", "javac"),
        ("javascript", "node"),
        ("shell", "bash"),
    ];
    let mut problems = 0;
    for (language, tool) in tools {
        if has(tool) {
            folder.run(&format!("init {language} -l {language}")).exits(0);
            problems += 1;
        }
    }
    assert_eq!(folder.run("").exits(0).omits("warning").rows.len(), 2 * problems);

    folder
        .write("mine/main.c", "mine")
        .run("init mine -l c")
        .exits(2)
        .says("main.c already exists");
    assert_eq!(folder.entries("mine"), ["main.c"]);
    folder.run("init x -l pyton").exits(2).says("did you mean `python`");
}

#[test]
fn the_listener_saves_problems_inside_its_folder_and_refuses_the_rest() {
    let folder = Folder::of("@@ echo.py: print(open('in.txt').read())");
    let mut listener = folder
        .command("init round --listen --port 0 --count 3 --template echo.py")
        .spawn()
        .unwrap();
    let mut said = BufReader::new(listener.stdout.as_mut().unwrap());
    let mut line = String::new();
    said.read_line(&mut line).unwrap();
    let address = line.split([' ', ';']).nth(2).unwrap().to_owned();
    assert!(address.starts_with("127.0.0.1:"));
    let post = |headers: &str, body: &str| {
        let mut stream = TcpStream::connect(&address).unwrap();
        stream
            .write_all(
                format!("POST / HTTP/1.1\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len())
                    .as_bytes(),
            )
            .unwrap();
        let mut status = [0; 12];
        stream.read_exact(&mut status).unwrap();
        status.ends_with(b"200")
    };
    let problem = r#"{"name":"../../A. Two\nWords","url":"u","timeLimit":1500,"memoryLimit":64,
        "input":{"type":"file","fileName":"in.txt"},"tests":[{"input":"1 2\n","output":"1 2\n"}]}"#;
    assert!(!post("Origin: https://example.org\r\n", problem));
    assert!(!post("Content-Length: 99999999\r\n", ""));
    assert!(!post("", "{}"));
    assert!(!post("", &problem.replace("in.txt", "../in.txt")));
    assert!(post("Origin: moz-extension://x\r\n", problem));
    assert!(post("", problem));
    assert!(post("", &problem.replace("1 2", "3")));
    folder.wait(listener).exits(0).says("over the limit of 16").says("comes from the page");

    assert_eq!(folder.entries("round"), ["a-two-words", "a-two-words-2"]);
    let run = folder.run("round");
    assert_eq!(run.verdicts("AC AC").numbers("time_limit_ms"), [1500.0; 2]);
}

#[test]
fn several_problems_are_started_together_or_not_at_all() {
    let folder = Folder::new(&[]);
    folder.run("init a b c -l shell").exits(0);
    assert_eq!(folder.run("").exits(0).rows.len(), 6);
    folder.run("init d c -l shell").exits(2).says("c/problem.toml already exists");
    folder.run("init d ./d").exits(2).says("named twice");
    assert!(!folder.path("d").exists());
}
