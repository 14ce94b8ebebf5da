//! Kattis packages: their cases, programs and limits.

use crate::support::*;

/// A package of three cases, with a solver that passes them.
pub fn package(manifest: &str) -> Folder {
    let folder = Folder::new(&[("problem.yaml", manifest), ("submissions/accepted/a.sh", "cat")]);
    folder.add_tests("sample/1 secret/2 secret/3");
    folder
}

pub const MODERN: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 5}\n";

#[test]
fn only_samples_and_secret_cases_are_judged_and_other_files_are_ignored() {
    let folder = package("");
    folder.add_tests("invalid_input/4 valid_output/5 secret/-6").add(
        "@@ data/sample/1.out: shown in the statement
        @@ data/sample/9.interaction: <1
        @@ data/gen.py: pass
        @@ submissions/accepted/notes.txt: nothing
        @@ .timelimit: 1.5",
    );
    folder.write("submissions/accepted/a", b"\x7fELF\0");
    let run = folder.run("");
    run.exits(0).keys(".:accepted/a.sh:sample/1 .:accepted/a.sh:secret/2 .:accepted/a.sh:secret/3");
    run.says("-6.in is ignored").says("The time limit of 1.5 s is");
    folder
        .run("list")
        .shows("format Kattis legacy")
        .shows("time_limit 1.5 s .timelimit")
        .shows("memory_limit 2048 MiB");
}

#[test]
fn any_part_of_a_package_can_be_named() {
    let folder = package(MODERN);
    folder.write("submissions/wrong_answer/b.sh", "echo 1").write("../mine.sh", "cat");
    folder
        .run("data/secret/2.in")
        .keys(".:accepted/a.sh:secret/2 .:wrong_answer/b.sh:secret/2")
        .exits(0);
    folder.run("submissions/wrong_answer").verdicts("AC WA SKIP").exits(0);
    folder
        .run("submissions/wrong_answer/b.sh data/sample")
        .keys(".:wrong_answer/b.sh:sample/1")
        .exits(0);
    folder.run("../mine.sh .").verdicts("AC AC AC");
}

#[test]
fn the_default_validator_follows_each_groups_flags() {
    let folder = package("validator_flags: float_absolute_tolerance 0.5");
    folder.add(
        "@@ .timelimit: 5
        @@ data/sample/1.in: YES  1000.4
        @@ data/sample/1.ans: yes 1000
        @@ data/secret/2.in: 1001
        @@ data/secret/2.ans: 1000
        @@ data/secret/3.in: A
        @@ data/secret/3.ans: a",
    );
    folder.run("").verdicts("AC WA AC");
    folder
        .add("@@ data/testdata.yaml: output_validator_flags: space_change_sensitive")
        .run("")
        .verdicts("WA WA AC");
    folder.add("@@ data/secret/testdata.yaml: output_validator_flags: float_relative_tolerance 1e-3 case_sensitive");
    folder.run("").verdicts("WA AC WA");
    folder.run("--ignore-case --match tokens").verdicts("AC AC AC");
}

#[test]
fn rounding_decides_an_error_of_exactly_the_tolerance() {
    let folder = package("validator_flags: float_tolerance 0.1");
    folder.add("@@ data/secret/2.in: 1.1\n@@ data/secret/2.ans: 1");
    folder.add("@@ data/secret/3.in: 0.9\n@@ data/secret/3.ans: 1");
    folder.run("-t 5").verdicts("AC WA AC");
}

#[test]
fn an_output_validator_is_found_in_each_of_its_places() {
    let script = r#"[ "$4 $5" = "x y" ] && { echo first; echo then; echo last; } >"$3"judgemessage.txt && exit 43"#;
    for (manifest, place) in [
        ("validation: custom\nvalidator_flags: x\n", "output_validators/v.sh"),
        ("validation: custom\nvalidator_flags: x\n", "output_validators/v/main.sh"),
        (MODERN, "output_validator/v.sh"),
        (MODERN, "output_validator/inner/v.sh"),
        (MODERN, "output_validator/run"),
    ] {
        let folder = package(manifest);
        let settings = if manifest == MODERN {
            "output_validator_args: [x, y]"
        } else {
            "output_validator_flags: y"
        };
        folder
            .write("data/secret/test_group.yaml", settings)
            .write(place, format!("#!/bin/sh\n{script}"));
        folder.run("--case secret -t 5").verdicts("WA WA").says("first … last");
    }
    let folder = package("");
    folder
        .write("output_validators/v.sh", "exit 43")
        .run("-t 5")
        .verdicts("AC AC AC")
        .says("does not have `validation: custom`");
}

#[test]
fn a_validators_build_script_runs_in_a_copy() {
    let folder = package(MODERN);
    folder.add(
        "@@ output_validator/build: cc -o run v.c
        @@ output_validator/v.c: int main(void) { return 42; }",
    );
    for level in sandbox_levels() {
        folder.run(&format!("-c 'echo anything' --sandbox {level}")).verdicts("AC AC AC");
    }
    assert_eq!(folder.entries("output_validator"), ["build", "v.c"]);
    folder
        .write("output_validator/build", "true")
        .run("")
        .verdicts("JE JE JE")
        .says("did not create a `run` file");
}

#[test]
fn includes_constants_arguments_and_files_reach_the_solver() {
    let folder = package(&format!("{MODERN}constants: {{limit: {{value: 3, tex: three}}}}"));
    folder.add(
        r#"@@ include/c/main.c: #include <stdio.h> / int limit(void); / int main(void) { printf("%d", limit()); }
        @@ include/default/table.txt: {{limit}}
        @@ submissions/accepted/a.sh: cat table.txt
        @@ submissions/accepted/parts/one.c: int two(void); / int limit(void) { return {{limit.value}} + two(); }
        @@ submissions/accepted/parts/two.c: int two(void) { return 0; }"#,
    );
    for level in sandbox_levels() {
        let run = folder.run(&format!("--case secret/3 --sandbox {level}"));
        run.keys(".:accepted/a.sh:secret/3 .:accepted/parts:secret/3").verdicts("AC AC");
    }
    folder.add(
        "@@ data/secret/test_group.yaml: args: [nothing]
        @@ data/secret/2.yaml: args: [sub/x]
        @@ data/secret/2.files/sub/x: 2",
    );
    folder.write("../mine.sh", "cat \"$1\"").run("../mine.sh data/secret").verdicts("AC RE");
}

#[test]
fn python_runs_as_the_judges_run_it() {
    if has("pypy3") {
        let folder = package("limits: {time_limit: 5}");
        folder.add(
            "@@ submissions/accepted/new.py: print(input())
            @@ submissions/accepted/old.py: print raw_input()
            @@ submissions/accepted/alias.py: read = raw_input
            @@ submissions/accepted/older.py: #!/usr/bin/env python2 / pass
            @@ submissions/accepted/many/aid.py: def f(): return input()
            @@ submissions/accepted/many/go.py: import aid / print(aid.f())
            @@ submissions/accepted/odd.zig: fn main() {}",
        );
        folder
            .run("list")
            .shows("new.py pypy")
            .shows("old.py python2")
            .shows("alias.py python2")
            .shows("older.py python2")
            .shows("many/go.py");
        folder.run("list -l python").shows("new.py python ");
        folder
            .run("--variant */many --variant */odd --case sample")
            .verdicts("AC SKIP")
            .exits(2)
            .says("no language has the extension .zig");
    }
}

#[test]
fn a_limit_is_inferred_from_all_accepted_runs_whatever_is_selected() {
    let folder = package(
        "problem_format_version: 2025-09\nlimits: {time_resolution: 0.01, time_multipliers: {ac_to_time_limit: 3}}",
    );
    folder.write("submissions/accepted/slow.c", "#include <stdio.h>\n#include <time.h>\nint main(void) { int c = getchar(); while (c == '3' && clock() < 100000); putchar(c); }");
    let whole = folder.run("");
    let slowest = whole
        .exits(0)
        .says("inferred from 3 times")
        .numbers("cpu_ms")
        .into_iter()
        .fold(0.0, f64::max);
    let limit = whole.numbers("time_limit_ms")[0];
    assert!(
        slowest >= 100.0 && (-0.01..10.01).contains(&(limit - 3.0 * slowest)),
        "{slowest} {limit}"
    );
    assert_eq!(folder.run("-c cat --case sample").numbers("time_limit_ms"), [limit]);
    assert_eq!(
        folder.run("-c cat --case sample -t 2").omits("inferred").numbers("time_limit_ms"),
        [2000.0]
    );
}

#[test]
fn slow_solvers_can_run_past_the_limit_to_show_their_margin() {
    let folder = package("limits: {time_safety_margin: 50}");
    folder.write("submissions/time_limit_exceeded/slow.c", "#include <stdio.h>\n#include <time.h>\nint main(void) { int c = getchar(); while (clock() < (c == '2' ? 400000 : 200000)); }");
    let run = folder.run("--variant time* -t 0.1 --overrun 30");
    run.verdicts("TLE TLE TLE")
        .exits(0)
        .says("times the time limit on case secret/2, short of the 50");
    folder
        .run("--variant time* -t 0.1 --overrun 3")
        .verdicts("TLE TLE SKIP")
        .says("more than 3 times");
}

#[test]
fn input_validators_run_on_request() {
    let folder = package(MODERN);
    folder.add_tests("invalid_input/9").add(
        r#"@@ input_validators/most.sh: [ "$(cat)" -le "${1:-5}" ] && exit 42; echo too large >&2; exit 43
        @@ input_validators/other.sh: [ $# = 0 ] && exit 42"#,
    );
    folder.run("--validate").exits(0).says("checked 4 inputs with 2 validators");
    folder
        .write("data/secret/test_group.yaml", "input_validator_args: {most: [2]}")
        .run("")
        .exits(0);
    folder
        .run("--validate")
        .verdicts("AC AC JE")
        .exits(2)
        .says("most.sh rejects the input: too large");
    folder
        .add_tests("invalid_input/0")
        .run("--validate --case sample")
        .exits(2)
        .says("no validator rejects data/invalid_input/0.in");
    package(MODERN).run("--validate").exits(2).says("there is no input validator");
}

#[test]
fn flags_and_problem_toml_beat_the_package_which_beats_ojrun_toml() {
    let folder = package(MODERN);
    folder.add(
        r#"@@ ojrun.toml: time_limit = 1 / memory_limit = 64
        @@ domjudge-problem.ini: timelimit = '4'
        @@ problem.toml: memory_limit = 100 / solvers."accepted/a.sh".expect = "RE""#,
    );
    let run = folder.run("list --output-limit 3");
    run.shows("time_limit 5 s problem.yaml")
        .shows("memory_limit 100 MiB")
        .shows("output_limit 3 MiB");
    run.says("domjudge-problem.ini one of 4 s").says("expected RE");
    folder.write("problem.yaml", "").run("list").shows("time_limit 4 s domjudge-problem.ini");
}

#[test]
fn a_package_without_submissions_takes_the_sources_beside_it() {
    let folder = Folder::of("@@ problem.yaml: name: x\n@@ main.py: print(input())");
    folder.add_tests("sample/1").run("list").shows("main.py").shows("1 case").exits(0);
}

#[test]
fn an_input_validator_gets_the_stored_line_endings() {
    let folder = package(MODERN);
    folder.write("input_validators/v.sh", "grep -q \"$(printf '\\r')\" && exit 43; exit 42");
    folder.run("--validate").exits(0);
    let input = folder.read("data/secret/2.in").trim_end().to_owned();
    folder.write("data/secret/2.in", input + "\r\n").run("--validate").verdicts("AC JE AC");
}

#[test]
fn a_misnamed_settings_file_is_not_ignored() {
    package(MODERN)
        .write("submissions.yaml", "")
        .run("")
        .exits(2)
        .says("submissions.yaml is not read");
}
