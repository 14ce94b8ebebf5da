//! How the GitHub action installs ojrun, with a folder for the release and scripts for Rust's tools.

use crate::support::*;

const RELEASE: &str = "server/me/ojrun/releases/download/v1.2.3";
const INSTALLED: &str = "../tmp/ojrun/bin/ojrun";

/// A small source tree in `action`, with the real scripts.
fn action() -> Folder {
    let folder = Folder::of(
        "@@ action/Cargo.toml: [package] / version = \"1.2.3\" / rust-version = \"1.95\"
         @@ action/Cargo.lock: lock\n@@ action/build.rs: build\n@@ action/src/main.rs: main",
    );
    let scripts = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts");
    folder
        .shell(&format!(
            "mkdir action/scripts && cp '{scripts}'/{{hash-source,install-for-action}} action/scripts"
        ))
        .exits(0);
    folder
}

/// `action`, and a release of its source. Releases are only for Linux.
fn released_action() -> Option<Folder> {
    if !can(cfg!(target_os = "linux"), "Linux") || !has("curl") {
        return None;
    }
    let folder = action();
    let name = format!("ojrun-1.2.3-{}-linux", std::env::consts::ARCH);
    folder.write_script(&format!("{RELEASE}/{name}/ojrun"), "echo released");
    folder
        .shell(&format!(
            "action/scripts/hash-source >{RELEASE}/{name}.source && cd {RELEASE} &&
             tar czf {name}.tar.gz {name} && sha256sum {name}.tar.gz >{name}.tar.gz.sha256"
        ))
        .exits(0);
    Some(folder)
}

/// Runs a step as action.yml does. The step's outputs are printed after its log.
fn step(folder: &Folder, variables: &str, name: &str) -> Run {
    folder.shell(&format!(
        "export PATH=$PWD/../bin:$PATH RUNNER_TEMP=$TMPDIR GITHUB_OUTPUT=$PWD/../outputs
         export GITHUB_SERVER_URL=file://$PWD/server OJRUN_REPOSITORY=me/ojrun
         : >\"$GITHUB_OUTPUT\"
         {variables} action/scripts/install-for-action {name} && cat \"$GITHUB_OUTPUT\""
    ))
}

#[track_caller]
fn assert_left_to_a_build(folder: &Folder, variables: &str, reason: &str) {
    step(folder, variables, "download")
        .exits(0)
        .says(reason)
        .says("build-key=")
        .omits("installed=");
    assert!(!folder.path(INSTALLED).exists());
}

#[test]
fn a_release_of_the_same_source_is_installed() {
    let Some(folder) = released_action() else { return };
    folder.write("action/README.md", "new").write("action/src/__pycache__/a.pyc", "");
    // A job may use the action twice.
    for _ in 0..2 {
        step(&folder, "", "download").exits(0).says("installed=true");
        folder.shell(INSTALLED).exits(0).says("released");
    }
}

#[test]
fn a_release_of_other_source_is_not_installed() {
    let Some(folder) = released_action() else { return };
    folder.write("action/src/main.rs", "changed");
    assert_left_to_a_build(&folder, "", "v1.2.3 has different source");
}

#[test]
fn a_missing_release_or_file_leads_to_a_build() {
    let Some(folder) = released_action() else { return };
    assert_left_to_a_build(&folder, "OJRUN_REPOSITORY=", "No release was looked for");
    assert_left_to_a_build(&folder, "OJRUN_REPOSITORY=fork/ojrun", "Found no ojrun-1.2.3-");
    folder.shell(&format!("rm {RELEASE}/*.sha256")).exits(0);
    assert_left_to_a_build(&folder, "", "::warning::Could not download");
}

#[test]
fn a_bad_checksum_is_an_error() {
    for damage in ["echo >>*.tar.gz", ": >*.sha256"] {
        let Some(folder) = released_action() else { return };
        folder.shell(&format!("cd {RELEASE} && {damage}")).exits(0);
        step(&folder, "", "download").exits(1).says("::error::").says("not match its checksum");
        assert!(!folder.path(INSTALLED).exists());
        assert!(!folder.read("../outputs").contains("installed="));
    }
}

#[test]
fn the_key_of_a_build_follows_the_source_and_the_system() {
    let folder = action();
    let key = || {
        let run = step(&folder, "OJRUN_REPOSITORY=", "download");
        run.exits(0).stdout.split_once("build-key=").unwrap().1.to_owned()
    };
    let mut keys = vec![key()];
    folder
        .shell("cp -r action copy && rm -r action && mv copy action && touch action/a.md")
        .exits(0);
    assert_eq!(key(), keys[0]);
    folder.write_script("../tools/getconf", "echo glibc 1.0");
    folder.write_script("../tools/uname", "echo other");
    for change in [
        "echo >>action/Cargo.toml",
        "echo >>action/Cargo.lock",
        "echo >>action/build.rs",
        "mkdir action/src/a && echo >'action/src/a/b c.js'",
        "mv action/src/a action/src/b",
        "mkdir -p ../bin && mv ../tools/getconf ../bin",
        "mv ../tools/uname ../bin",
    ] {
        folder.shell(change).exits(0);
        let key = key();
        assert!(!keys.contains(&key), "{change}");
        keys.push(key);
    }
}

#[test]
fn a_build_uses_a_toolchain_of_its_own() {
    let folder = action();
    folder.write("rust-toolchain.toml", "");
    folder.write_script("../bin/cargo", r#"echo "$* in $(ls) with $RUSTUP_TOOLCHAIN$RUSTFLAGS.""#);
    folder.write_script("../bin/rustup", r#"echo "rustup $*""#);
    let build = |version: &str| {
        folder.write_script("../bin/rustc", &format!("echo rustc {version} '(0 2020-01-01)'"));
        step(&folder, "RUSTUP_TOOLCHAIN=1.70 RUSTFLAGS=-Ctarget-cpu=native", "build")
    };
    let run = build("1.200.0");
    run.exits(0).says("/action --root ").says("/tmp/ojrun in ").says("with .");
    run.omits("rust-toolchain.toml").omits("rustup");
    build("1.70.0").exits(0).says("toolchain install 1.95").says("with 1.95.");
    folder.write_script("../bin/cargo", "exit 101");
    build("1.200.0").exits(101);
}

#[test]
fn binstall_looks_for_the_same_archive_as_the_action() {
    let Some(folder) = released_action() else { return };
    let manifest: toml::Table = toml::from_str(include_str!("../../Cargo.toml")).unwrap();
    let [archive, binary] = ["pkg-url", "bin-dir"].map(|key| {
        (manifest["package"]["metadata"]["binstall"][key].as_str().unwrap())
            .replace("{ repo }", "server/me/ojrun")
            .replace("{ name }", "ojrun")
            .replace("{ bin }", "ojrun")
            .replace("{ version }", "1.2.3")
            .replace("{ target-arch }", std::env::consts::ARCH)
            .replace("{ target-family }", "linux")
    });
    folder.shell(&format!("tar xf '{archive}' && './{binary}'")).exits(0).says("released");
}
