//! A Cargo package's binaries as solvers.

use crate::support::*;

const MANIFEST: &str = "[package]\nname = 'contest'\nversion = '0.1.0'\nedition = '2021'\n";

#[test]
fn binaries_match_by_name_and_the_package_is_left_as_it_is() {
    let folder =
        Folder::with_layout("testdata/a/1.in testdata/a/1.out testdata/b/1.in testdata/b/1.out");
    folder.write("Cargo.toml", format!("{MANIFEST}[dependencies]\nseven.path = '../seven'\n[[bin]]\nname = 'b'\npath = 'x/y.rs'"));
    folder
        .write("../seven/Cargo.toml", MANIFEST.replace("contest", "seven"))
        .write("../seven/src/lib.rs", "pub const N: u8 = 7;");
    for entry in ["src/bin/a.rs", "x/y.rs"] {
        folder.write(entry, "fn main() { print!(\"{}\", seven::N) }");
    }
    folder.run("").keys("a:a.rs:1 b:y.rs:1").exits(0);
    folder.run("src/bin/a.rs").keys("a:a.rs:1").exits(0).omits("building");
    if has_sandbox() {
        folder.run("--sandbox strict --problem a").verdicts("AC");
    }
    assert_eq!(folder.entries(""), ["Cargo.toml", "ojrun-report.csv", "src", "testdata", "x"]);

    // Cargo alone would take a file with an old date for unchanged.
    folder.write("../seven/src/lib.rs", "pub const N: u8 = 8;");
    folder.shell("touch -t 200101010000 ../seven/src/lib.rs; ojrun").verdicts("WA WA");
    folder
        .write("src/bin/a.rs", "fn main() { oops }")
        .run("")
        .verdicts("CE WA")
        .says("cannot find value `oops`");
}

#[test]
fn a_build_script_is_sandboxed() {
    if has_sandbox() {
        let folder = Folder::with_layout("tests/1.in tests/1.out");
        folder
            .write("Cargo.toml", MANIFEST)
            .write("src/main.rs", "fn main() { print!(env!(\"SEEN\")) }");
        folder.write(
            "build.rs",
            r#"fn main() {
                assert!(std::fs::write("spoiled", "").is_err());
                let seen = std::fs::read_to_string("tests/1.out").unwrap_or("nothing".into());
                println!("cargo:rustc-env=SEEN={seen}");
            }"#,
        );
        folder.run("").keys(".:main.rs:1").verdicts("AC");
        folder.run("--sandbox strict").exits(1).omits("1 AC");
    }
}

#[test]
fn a_file_that_a_build_script_reads_is_an_input_even_if_cargo_is_not_told() {
    let folder = Folder::of(
        r#"@@ Cargo.toml: [package] / name = "a" / version = "0.1.0" / edition = "2021"
        @@ build.rs
        fn main() {
            println!("cargo:rerun-if-changed=build.rs");
            println!("cargo:rustc-env=N={}", std::fs::read_to_string("n.dat").unwrap().trim());
        }
        @@ src/main.rs: fn main() { println!(env!("N")); }
        @@ n.dat: 7
        @@ tests/1.in: 7
        @@ tests/1.out: 7"#,
    );
    folder.run("").verdicts("AC");
    folder.run("").verdicts("AC").omits("building");
    folder.write("n.dat", "8").run("").verdicts("WA");
    folder.shell("find $XDG_CACHE_HOME -type f -perm -100 -exec truncate -s 9 {} +");
    folder.run("").verdicts("WA");
}

#[test]
fn examples_are_solvers_of_a_library_or_of_the_problems_with_their_names() {
    let folder = Folder::with_layout("tests/a/1.in tests/a/1.out");
    folder
        .write("Cargo.toml", MANIFEST)
        .write("src/lib.rs", "pub const N: u8 = 7;")
        .write("examples/a.rs", "fn main() { print!(\"{}\", contest::N) }");
    folder.run("").keys("a:a.rs:1").exits(0);
    folder.write("src/main.rs", "fn main() {}").run("").keys("a:a.rs:1").exits(0);
    folder.write("src/lib.rs", "pub const N: u8 = 8;").run("examples/a.rs").verdicts("WA");
}
