//! A fresh clone with the cache of another checkout, as in CI.

use crate::support::*;

const PROJECT: &str = r#"
@@ .git/HEAD: ref: refs/heads/main
@@ lib/twice.h: /* Doubles. */ / static int twice(int x) { return 2 * x; }
@@ sum/a.c
   #include <assert.h>
   #include <stdio.h>
   #include "../lib/twice.h"
   int main(void) { int x; assert(scanf("%d", &x) == 1); printf("%d\n", twice(x)); }
@@ sum/b.py: import helper / print(helper.twice(int(input())))
@@ sum/helper.py: def twice(x): return 2 * x
@@ sum/c.py: class Solution: /     def twice(self, x: int) -> int: return 2 * x
@@ sum/1.in: 4
@@ sum/1.out: 8
"#;

/// Which results are reused in a checkout, as `r` or `-` for each.
fn reused(folder: &Folder, checkout: &str, cache: &str) -> String {
    let line = format!("export XDG_CACHE_HOME=$PWD/{cache}; cd {checkout} && ojrun --resume");
    let run = folder.shell(&line);
    let report = folder.read(&format!("{checkout}/ojrun-report.csv"));
    let rows = rows(report.as_bytes());
    assert!(
        rows.iter().all(|row| row["verdict"] != "CE" && row["verdict"] != "JE"),
        "{}",
        run.text
    );
    rows.iter().map(|row| if row["reused"].is_empty() { '-' } else { 'r' }).collect()
}

#[test]
fn results_are_found_whatever_the_paths_of_the_checkout_and_the_cache() {
    if !has("python3") || !has_sandbox() {
        return;
    }
    let folder = Folder::of(PROJECT);
    assert_eq!(reused(&folder, ".", "../cache"), "---");
    let clone = "mkdir -p ../deep/er && cp -r . ../deep/er/clone && rm -f ../deep/er/clone/*.csv";
    folder.shell(&format!("{clone} && mv ../cache ../restored")).exits(0);
    let reused = || reused(&folder, "../deep/er/clone", "../restored");
    assert_eq!(reused(), "rrr");

    let header = "../deep/er/clone/lib/twice.h";
    folder.write(header, folder.read(header).replace("Doubles", "Another comment"));
    assert_eq!(reused(), "rrr");
    folder.write(header, folder.read(header).replace("2 * x", "3 * x"));
    assert_eq!(reused(), "-rr");
    folder.write("../deep/er/clone/sum/helper.py", "def twice(x): return x + x\n");
    assert_eq!(reused(), "r-r");
}

#[test]
fn a_program_that_names_its_old_checkout_is_run_again() {
    if !has("python3") || !has_sandbox() {
        return;
    }
    let folder = Folder::new(&[("old/1.in", "7\n"), ("old/1.out", "7\n"), ("old/data", "7\n")]);
    folder.write("old/a.py", format!("print(open({:?}).read())", folder.path("old/data")));
    assert_eq!(reused(&folder, "old", "../cache"), "-");
    folder.shell("mv old new").exits(0);
    assert_eq!(reused(&folder, "new", "../cache"), "-");
}

#[test]
fn a_script_that_asks_for_its_path_is_run_again() {
    if !has("python3") || !has_sandbox() {
        return;
    }
    let folder = Folder::of(
        "@@ old/1.in: 7\n@@ old/1.out: old
         @@ old/a.py: input() / print(__file__.split('/')[-2])
         @@ old/b.py: input() / print(open(__file__).name.split('/')[-2])
         @@ old/b_join.py: input() / open('/dev/null'); print(''.join(__file__.split('/')[-2]))
         @@ old/b_name.py: import sys; name, *rest = sys.argv; input(); print(name.split('/')[-2])",
    );
    assert_eq!(reused(&folder, "old", "../cache"), "----");
    assert_eq!(reused(&folder, "old", "../cache"), "rrrr");
    folder.shell("mv old new").exits(0);
    assert_eq!(reused(&folder, "new", "../cache"), "----");
}

#[test]
fn the_cache_may_lie_inside_the_checkout() {
    if !has("python3") || !has_sandbox() {
        return;
    }
    let folder = Folder::of(PROJECT);
    assert_eq!(reused(&folder, ".", ".cache"), "---");
    folder.shell("cp -r . ../clone").exits(0);
    assert_eq!(reused(&folder, "../clone", "../clone/.cache"), "rrr");
}

#[test]
fn a_source_that_asks_for_its_own_path_gets_the_real_one() {
    let folder = Folder::of(
        r#"@@ sum/1.in: 1
           @@ sum/1.out: /
           @@ sum/a.c: #include <stdio.h> / int main(void) { getchar(); putchar(__FILE__[0]); }
           @@ sum/c.c: #include <far.h> / int main(void) { getchar(); putchar(first()); }
           @@ other/far.h: #include <stdio.h> / static int first(void) { return __FILE__[0]; }
           @@ sum/b.rs: fn main() { println!("{}", &file!()[..1]); }"#,
    );
    folder.run("sum/a.c sum/b.rs sum").verdicts("AC AC");
    folder.shell("CPATH=$PWD/other ojrun sum/c.c sum").verdicts("AC");
}

#[test]
fn a_rust_build_is_reused_in_another_checkout() {
    if !has_sandbox() {
        return;
    }
    let folder = Folder::with_layout("old/1.in old/1.out");
    folder.write(
        "old/a.rs",
        r#"fn main() { print!("{}", std::io::read_to_string(std::io::stdin()).unwrap()); }"#,
    );
    assert_eq!(reused(&folder, "old", "../cache"), "-");
    folder.shell("mv old new").exits(0);
    assert_eq!(reused(&folder, "new", "../cache"), "r");
}
