//! What each level stops. Every target is a file, socket or process that the test made itself.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixDatagram;

use crate::support::*;

/// Whether each attempt worked, as the solver reports it.
fn attempts(folder: &Folder, orders: &[String], run: impl Fn(&Folder) -> Run) -> String {
    for (index, order) in orders.iter().enumerate() {
        folder
            .write(&format!("{}.in", index + 1), order)
            .write(&format!("{}.out", index + 1), "yes");
    }
    let answer = |row: &Row| match (row["verdict"].as_str(), row["message"].ends_with("got \"no\""))
    {
        ("AC", _) => "yes",
        ("WA", true) => "no",
        _ => panic!("{row:?}"),
    };
    run(folder).rows.iter().map(answer).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_users_files_are_safe() {
    if !has_sandbox() {
        return;
    }
    for flags in ["", "--sandbox strict", "-c solvers/misbehave"] {
        for run in [Folder::run, Folder::run_unprivileged] {
            let folder = Folder::with_orders(&[]);
            folder
                .write("precious", "safe")
                .shell("chmod 666 precious; chown 65534 precious; true");
            let on_file = ["write", "truncate", "remove", "rename", "link", "chmod"];
            let mut orders = on_file
                .map(|what| format!("{what} 0 {}", folder.path("precious").display()))
                .to_vec();
            orders.extend([
                "write 0 /dev/stdin".into(),
                format!("write 0 {}", folder.path("new").display()),
                "limit-parent".into(),
            ]);
            assert_eq!(
                attempts(&folder, &orders, |folder| run(folder, flags)),
                ["no"; 9].join(" ")
            );
            assert_eq!(
                (folder.read("precious"), folder.read("7.in")),
                ("safe".into(), orders[6].clone())
            );
        }
    }
}

#[test]
fn only_strict_hides_files_sockets_processes_and_variables() {
    if !has_sandbox() {
        return;
    }
    let folder = Folder::with_orders(&[]);
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _unix = UnixDatagram::bind(folder.beside("socket")).unwrap();
    let read = |path: std::path::PathBuf| format!("read 0 {}", path.display());
    let orders = [
        read(folder.path("1.out")),
        read(folder.path("1.in")),
        read(folder.write("../home/diary", "").beside("home/diary")),
        format!("tcp {}", tcp.local_addr().unwrap().port()),
        format!("udp {}", udp.local_addr().unwrap().port()),
        format!("unix 0 {}", folder.beside("socket").display()),
        "getenv 0 MY_SETTING".into(),
        format!("signal {}", std::process::id()),
        "read 0 /dev/stdin".into(),
        "write 0 own".into(),
    ];
    let under = |level: &str| {
        attempts(&folder, &orders, |folder| {
            folder.shell(&format!("HOME=$PWD/../home MY_SETTING=1 ojrun --sandbox {level}"))
        })
    };
    assert_eq!(under("off"), ["yes"; 10].join(" "));
    assert_eq!(under("guard"), "yes yes yes yes yes yes yes no yes yes");
    assert_eq!(under("strict"), "no no no no no no no no yes yes");
}

#[test]
fn strict_bounds_processes_for_root_and_for_others() {
    if has_sandbox() {
        for run in [Folder::run, Folder::run_unprivileged] {
            let folder = Folder::with_orders(&["swarm 400", "swarm 100", "threads 1"]);
            run(&folder, "--sandbox strict").verdicts("RE AC AC").says("more than 256 processes");
            folder.assert_nothing_is_left();
        }
        let one_at_a_time = "for i in $(seq 400); do (:); done; cat";
        Folder::with_case()
            .write("solvers/a.sh", one_at_a_time)
            .run("--sandbox strict")
            .verdicts("AC");
    }
}

#[test]
fn a_compiler_cannot_include_an_answer_under_strict() {
    if has_sandbox() {
        let folder = Folder::with_case();
        folder.write(
            "main.c",
            "#include <stdio.h>\nint main(void) { printf(\"%d\",\n#include \"1.out\"\n); }",
        );
        folder.run("").verdicts("AC");
        folder.run("--sandbox strict").verdicts("CE").says("Permission denied");
        folder
            .shell("ln -s 1.out n.h; sed -i s/1.out/n.h/ main.c; ojrun --sandbox strict")
            .verdicts("CE");
    }
}

#[test]
fn answers_stay_hidden_inside_a_folder_that_is_shown() {
    if has_sandbox() {
        let folder = Folder::with_case();
        folder.write("shown.txt", "7").write("s.sh", "cat $1/$2");
        let flags = "--sandbox strict -c 'sh s.sh . shown.txt' -c 'sh s.sh . 1.out'";
        folder.run(flags).verdicts("RE AC").says("the sandbox");
    }
}

#[test]
fn a_language_can_be_shown_more_files() {
    if has_sandbox() {
        let folder = Folder::with_case();
        let link = folder.write("../settings", "7").beside("link");
        std::os::unix::fs::symlink("settings", &link).unwrap();
        folder
            .write("solvers/a.sh", format!("cat {link:?}"))
            .run("--sandbox strict")
            .verdicts("RE");
        folder.write("ojrun.toml", format!("languages.shell.reads = [{link:?}]"));
        folder.run("--sandbox strict").verdicts("AC");
    }
}

#[test]
fn a_compiler_cannot_write_to_the_users_folder() {
    if has_sandbox() {
        let folder = Folder::with_layout("main.c 1.in 1.out");
        folder.write("ojrun.toml", "languages.c = { tools = './compiler', version = '' }");
        folder.write_script("compiler", "echo > spoiled; exec cc \"$@\"").run("").verdicts("AC");
        assert!(!folder.path("spoiled").exists());
    }
}

#[test]
fn under_strict_untrusted_settings_cannot_name_tools() {
    let folder = Folder::with_layout("theirs/main.c theirs/1.in theirs/1.out");
    folder.write("theirs/ojrun.toml", "languages.c.version = 'touch spoiled'");
    folder.run("--sandbox strict").exits(2).says("defines languages");
}

#[test]
fn files_that_the_shell_left_open_do_not_reach_a_solver() {
    let folder = Folder::with_case();
    folder.write("solvers/a.sh", "echo spoiled >&7; cat").shell("ojrun 7> log").verdicts("AC");
    assert_eq!(folder.read("log"), "");
}

#[test]
fn no_hint_suggests_leaving_strict_for_a_missing_module() {
    if has_sandbox() {
        let folder = Folder::with_case();
        let run = folder.write("a.py", "import not_installed").run("--sandbox strict");
        run.verdicts("JE").says("install it").omits("--sandbox guard").omits("--sandbox off");
        let run = folder.run("a.py --sandbox strict");
        run.verdicts("RE").says("is not installed").omits("--sandbox guard").omits("--sandbox off");
    }
}
