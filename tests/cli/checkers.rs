use crate::support::*;

/// A checker's script, on a case whose answer differs from its input.
fn with_checker(script: &str) -> Folder {
    let folder = Folder::new(&[
        ("1.in", "in\r\n"),
        ("1.out", "\u{feff}answer\n"),
        ("solvers/a.sh", "echo output"),
    ]);
    folder.write_script("judge", script);
    folder
}

#[test]
fn each_protocol_gets_its_arguments_as_clean_text() {
    for (protocol, script) in [
        ("testlib", r#"[ "$(cat "$@" | tr '\n' ,)" = in,output,answer, ] && echo fine >&2"#),
        ("cms", r#"[ "$(cat "$@" | tr '\n' ,)" = in,answer,output, ] && echo 1 && echo fine >&2"#),
        (
            "kattis",
            r#"[ "$(cat "$1" "$2" - | tr '\n' ,)" = in,answer,output, ] && echo fine > "$3"judgemessage.txt && exit 42"#,
        ),
    ] {
        let folder = with_checker(script);
        for level in ["guard"].into_iter().chain(has_sandbox().then_some("strict")) {
            let run =
                folder.run(&format!("--checker judge --protocol {protocol} --sandbox {level}"));
            assert_eq!(run.verdicts("AC").column("message"), ["fine"]);
        }
    }
}

#[test]
fn a_rejection_carries_the_checkers_words_as_text() {
    let run = with_checker(r"printf '=1+1 \033[2J\n' >&2; exit 1").run("--checker judge");
    assert_eq!(run.verdicts("WA").exits(1).omits("\x1b").column("message"), [r"'=1+1 \x1b[2J"]);
    let run = with_checker("echo points 2.5 >&2; exit 7").run("--checker judge");
    assert_eq!(run.verdicts("PARTIAL").exits(1).column("score"), ["2.5"]);
}

#[test]
fn a_checker_that_fails_is_never_the_solvers_fault() {
    for script in ["kill -ABRT $$", "exit 99", "exit 3", "sleep 30"] {
        let folder = with_checker(script);
        folder
            .run("--checker judge --checker-time-limit 0.3")
            .verdicts("JE")
            .exits(2)
            .says("the checker");
        folder.assert_nothing_is_left();
    }
    with_checker("")
        .write("checker.c", "oops")
        .run("")
        .verdicts("JE")
        .says("the checker cannot be built");
    if has("python3") {
        with_checker("")
            .write("check.py", "1 / 0")
            .run("")
            .verdicts("JE")
            .says("ZeroDivisionError");
    }
}

#[test]
fn one_beside_the_solvers_is_used_and_needs_no_answer() {
    let folder = Folder::with_layout("main.c 1.in");
    folder.write("chk.c", "#include <stdio.h>\nint main(int n, char **v) { return fgetc(fopen(v[2], \"r\")) != '7'; }");
    folder.run("").keys(".:main.c:1").verdicts("AC").says("checking with chk.c").omits("nonsense");
    folder.run("-c 'echo 8'").verdicts("WA").says("the case has no answer");
    folder.run("--no-checker").verdicts("UNCHECKED");
    folder.write("check.c", "").run("").exits(2).says("several checkers: check.c, chk.c");
}

#[test]
fn one_that_accepts_anything_is_called_out() {
    with_checker("")
        .write("check_primes.c", "int main(void) {}")
        .run("")
        .says("accepts even nonsense");
}

#[test]
fn testlibs_standard_checkers_need_no_compiler() {
    let folder = Folder::new(&[("1.in", "0.50001 yes\n"), ("1.out", "0.5\r\n")]);
    folder.run("-c 'cut -c 1-7' --checker rcmp4").verdicts("AC");
    folder.run("-c 'cut -c 1-7' --checker std::rcmp6.cpp").verdicts("WA");
    folder.run("-c 'echo YES' --checker yesno").verdicts("JE").says("yesno cannot read 1.out");
    folder.write("problem.toml", "checker = 'wcmp'").run("list -c cat").says("wcmp, built in");
    folder.write_script("wcmp", "exit 0").run("-c cat").verdicts("AC");
}

#[test]
fn testlib_h_is_found_above_or_among_the_users_settings() {
    let folder = Folder::with_layout("p/main.c p/1.in");
    folder.write("p/checker.c", "#include <testlib.h>\nint main(void) { return CODE; }");
    let run = |flags: &str| {
        folder.finish(folder.command(flags).env("XDG_CONFIG_HOME", folder.beside("config")))
    };
    run("").verdicts("JE").says("it needs testlib.h").says("config/ojrun");
    folder.write("../config/ojrun/testlib.h", "#define CODE 0");
    run("").verdicts("AC");
    folder.write("include/testlib.h", "#define CODE 1");
    run(if has_sandbox() { "--sandbox strict" } else { "" }).verdicts("WA");
}

#[test]
fn a_checker_has_a_memory_limit_of_its_own() {
    let folder = with_checker("x=$(head -c 50000000 /dev/zero | tr '\\0' x)");
    folder.run("--checker judge -m 20").verdicts("AC");
    folder
        .run("--checker judge --checker-memory-limit 20")
        .verdicts("JE")
        .says("over the limit of 20 MiB");
}

#[test]
fn a_tolerance_that_a_checker_overrides_gets_a_warning() {
    Folder::with_case()
        .run("-c 'echo 7.01' --checker wcmp -e 0.1")
        .verdicts("WA")
        .says("the checker decides");
}
