//! After any edits, a run with the cache and `--resume` equals a run with an empty cache.

use std::collections::BTreeSet;
use std::fs;

use fastrand::Rng;

use crate::support::*;

/// Each solver prints a number in which every file and variable that it uses has a digit of its own.
const PROJECT: &str = r#"
    @@ solvers/a.c
    #include <stdio.h>
    #include <stdlib.h>
    #include <h.h>
    #if __has_include(<maybe.h>)
    #include <maybe.h>
    #else
    #define MAYBE 0
    #endif
    int main(void) {
        int n;
        scanf("%d", &n);
        printf("%d%d%d%d%s\n", n, H, MAYBE, FLAG, getenv("KNOB"));
    }
    @@ solvers/b.py
    import colorsys, importlib, os, sys
    here, n = os.path.dirname(__file__) + "/../", input()
    sys.path.insert(0, here + "lib")
    data = open(here + f"data/{n}.dat").read().strip()
    print(n, importlib.import_module("m" + "od").M, data, getattr(colorsys, "C", 0), len(os.listdir(here + "data")), sep="")
    @@ lib/verify.sh: read -r word <"$2"; read -r extra <"${0%/*}/verify.dat"; echo "$word $(cat "$3") $extra"; exit 1
    "#;

/// A file, and its text with `#` for a digit. An optional one is removed for the digit 0.
const EDITS: [(&str, &str, bool); 16] = [
    ("lib/h.h", "#define H #", false),
    ("first/h.h", "#define H #", true),
    ("lib/maybe.h", "#define MAYBE #", true),
    ("lib/mod.py", "M = #", false),
    ("solvers/colorsys.py", "C = #", true),
    ("data/0.dat", "#", false),
    ("data/1.dat", "#", false),
    ("data/2.dat", "#", false),
    ("data/other", "#", true),
    ("lib/seed.dat", "#", false),
    ("lib/verify.dat", "#", false),
    ("tests/1.in", "#", false),
    ("tests/1.out", "#", false),
    ("solvers/sol.sh", "read n; echo $n#", false),
    (
        "ojrun.toml",
        "exclude = ['colorsys.py', 'lib']\nlanguages.c.extra_flags = '-Ifirst -Ilib -DFLAG=#'",
        false,
    ),
    ("solvers/gen.sh", "read n <\"${0%/*}/../lib/seed.dat\"; echo $(((n + #) % 3))", false),
];

const SETTINGS: [&str; 3] = ["", "tolerance = 0.5", "checker = 'lib/verify.sh'"];

fn edit(folder: &Folder, (path, text, is_optional): (&str, &str, bool), digit: u8) {
    if is_optional && digit == 0 {
        let _ = fs::remove_file(folder.path(path));
        return;
    }
    let modified = fs::metadata(folder.path(path)).and_then(|file| file.modified());
    let (start, end) = text.rsplit_once('#').unwrap();
    folder.write(path, format!("{start}{digit}{end}\n"));
    // The size and the time stay the same, as after `cp -p`.
    if let Ok(time) = modified {
        fs::File::options()
            .write(true)
            .open(folder.path(path))
            .unwrap()
            .set_modified(time)
            .unwrap();
    }
}

fn set_settings(folder: &Folder, choice: usize) {
    folder.write(
        "problem.toml",
        format!("generate = [{{ name = 'g', seeds = 1 }}]\n{}", SETTINGS[choice]),
    );
}

#[test]
fn a_cached_or_resumed_run_equals_one_with_an_empty_cache() {
    if !has("python3") {
        return;
    }
    let fuzz = std::env::var("OJRUN_FUZZ").ok().and_then(|steps| steps.parse().ok());
    let (steps, seed) = match fuzz {
        Some(steps) => (steps, fastrand::u64(..)),
        None => (20, 1),
    };
    let folder = Folder::of(PROJECT);
    let mut rng = Rng::with_seed(seed);
    let mut knob = 0;
    for file in EDITS {
        edit(&folder, file, 0);
    }
    set_settings(&folder, 0);
    let mut results = BTreeSet::new();
    let mut reused = 0;
    let mut choices = Vec::new();
    for step in 0..steps {
        // Each kind of edit comes once before any comes again.
        if choices.is_empty() {
            choices.extend(0..EDITS.len() + 4);
            rng.shuffle(&mut choices);
        }
        match choices.pop().unwrap() {
            choice if choice < EDITS.len() => {
                edit(&folder, EDITS[choice], rng.u8(if step < 20 { 1..3 } else { 0..3 }))
            }
            choice if choice == EDITS.len() => knob += 1,
            _ => set_settings(&folder, rng.usize(..SETTINGS.len())),
        }
        let run = |cache: &str| {
            let mut command = folder.command("--resume");
            command.env("KNOB", knob.to_string()).env("XDG_CACHE_HOME", folder.beside(cache));
            folder.finish(&mut command)
        };
        let result = |run: &Run| {
            let columns =
                ["solver", "case", "verdict", "message"].map(|name| run.column(name).join(", "));
            (run.code, columns)
        };
        let (cached, fresh) = (run("cache"), run(&format!("empty-{step}")));
        assert_eq!(
            result(&cached),
            result(&fresh),
            "at step {step} of seed {seed}:\n{}",
            cached.text
        );
        assert_eq!((fresh.code, fresh.rows.len()), (1, 6), "{}", fresh.text);
        reused += cached.column("reused").iter().filter(|cell| !cell.is_empty()).count();
        results.insert(result(&fresh));
    }
    assert!(
        reused > steps && results.len() > 10,
        "{reused} rows reused, {} results",
        results.len()
    );
}
