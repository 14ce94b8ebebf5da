//! Keeps the user's variables, settings and stray files away from the programs that tests start.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

/// The only variables that programs inherit.
const INHERITED: [&str; 5] =
    ["RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "JAVA_HOME", "GOROOT", "SLURM_CONF"];

/// Tools that are often reached through a version manager's shim, each with the arguments that
/// make it print the path of the real program.
const LOCATORS: [(&str, &[&str]); 3] = [
    ("python3", &["-c", "import sys; print(sys.executable)"]),
    ("node", &["-p", "process.execPath"]),
    ("ruby", &["-e", "puts RbConfig.ruby"]),
];

/// What ojrun, or a tool that it starts, looks for in all the folders above a problem.
const FOUND_FROM_BELOW: &str = "ojrun.toml problem.toml problem.yaml problem.xml task.yaml \
    task.yaml.orig task.toml info.toml init.yml config.yaml .git .gitmodules Cargo.toml .cargo testlib.h \
    include/testlib.h common/random.h go.mod package.json node_modules rust-toolchain \
    rust-toolchain.toml";

/// Replaces the command's environment with one that only says where tools are installed.
pub fn isolate(command: &mut Command) {
    command.env_clear().env("PATH", search_path());
    // Each test has a home folder of its own, in which rustup would find no toolchain.
    if let Some(home) = env::home_dir() {
        command.env("RUSTUP_HOME", home.join(".rustup"));
    }
    for name in INHERITED {
        if let Some(value) = env::var_os(name) {
            command.env(name, value);
        }
    }
}

/// The user's `PATH` without its folders of shims, which depend on the user's settings and are
/// slow: pyenv's takes ten times as long to start as Python. A tool that is installed only behind
/// a shim is found in its real folder.
pub fn search_path() -> &'static OsString {
    static PATH: OnceLock<OsString> = OnceLock::new();
    PATH.get_or_init(|| {
        let mut folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").unwrap()).collect();
        folders.retain(|folder| folder.is_absolute() && !folder.ends_with("shims"));
        for (tool, arguments) in LOCATORS {
            if !folders.iter().any(|folder| folder.join(tool).is_file()) {
                folders.extend(locate(tool, arguments));
            }
        }
        env::join_paths(folders).unwrap()
    })
}

/// The folder of the program that a shim starts, unless the shim does not work.
fn locate(shim: &str, arguments: &[&str]) -> Option<PathBuf> {
    let output = Command::new(shim).args(arguments).output().ok()?;
    if !output.status.success() {
        return None;
    }
    let path = PathBuf::from(String::from_utf8(output.stdout).ok()?.trim());
    path.parent().map(Path::to_owned)
}

/// A folder for temporary files that lies in no project, repository or package.
pub fn temporary_root() -> &'static Path {
    static ROOT: OnceLock<PathBuf> = OnceLock::new();
    ROOT.get_or_init(|| {
        let mut obstacles = Vec::new();
        for candidate in [env::temp_dir(), "/tmp".into(), "/var/tmp".into()] {
            let Ok(folder) = candidate.canonicalize() else { continue };
            match project_file_at_or_above(&folder) {
                Some(file) => obstacles.push(file),
                None => return folder,
            }
        }
        panic!("the tests would pick up {obstacles:?}; set TMPDIR to a folder outside any project");
    })
}

fn project_file_at_or_above(folder: &Path) -> Option<PathBuf> {
    for ancestor in folder.ancestors() {
        for name in FOUND_FROM_BELOW.split_whitespace() {
            let file = ancestor.join(name);
            if file.symlink_metadata().is_ok() {
                return Some(file);
            }
        }
    }
    None
}
