//! Runs commands in a folder, and keeps what a user would see of them.

use std::process::Command;

use super::masks::{mask_machine, mask_measurements};
use crate::support::{Folder, OJRUN};

/// A folder, and the text of every command that was run in it.
pub struct Terminal {
    pub folder: Folder,
    pub screen: String,
    variables: Vec<(String, String)>,
    masks_measurements: bool,
}

impl Terminal {
    /// Creates the files of a listing, as `Folder::of` does. Measurements are masked.
    pub fn new(listing: &str) -> Self {
        // The empty settings file ends the search for one in the folders above.
        let folder = Folder::new(&[("ojrun.toml", "")]);
        folder.add(listing);
        Self { folder, screen: String::new(), variables: Vec::new(), masks_measurements: true }
    }

    /// The same for commands that measure nothing, so that every number is kept.
    pub fn exact(listing: &str) -> Self {
        Self { masks_measurements: false, ..Self::new(listing) }
    }

    /// Sets an environment variable for the commands that follow.
    pub fn export(&mut self, name: &str, value: &str) {
        self.screen += &format!("$ export {name}={value}\n\n");
        self.variables.push((name.into(), value.into()));
    }

    /// Adds or replaces files between two commands.
    pub fn edit(&mut self, listing: &str) {
        self.folder.add(listing);
        for line in listing.lines() {
            self.screen += &format!("# {}\n", line.trim().replace("@@ ", "edit "));
        }
        self.screen += "\n";
    }

    /// Runs `ojrun`, and shows the command, its exit code and its two streams.
    pub fn run(&mut self, arguments: &str) {
        let output = self.command(arguments).output().unwrap();
        self.screen += format!("$ ojrun {arguments}").trim_end();
        self.screen += &format!("\n--- exit code {}\n", output.status.code().unwrap());
        for (name, bytes) in [("stdout", output.stdout), ("stderr", output.stderr)] {
            let text = self.mask(&String::from_utf8(bytes).unwrap());
            if !text.is_empty() {
                self.screen += &format!("--- {name}\n{text}");
            }
        }
        self.screen += "\n";
    }

    /// Runs `ojrun` only for the files that it writes.
    #[track_caller]
    pub fn prepare(&self, arguments: &str, exit_code: i32) {
        self.folder.finish(&mut self.command(arguments)).exits(exit_code);
    }

    /// Runs Git, without the user's or the system's settings.
    pub fn git(&self, arguments: &str) {
        let mut command = self.program("git");
        command.env("GIT_CONFIG_NOSYSTEM", "1");
        command.args(["-c", "user.name=test", "-c", "user.email=test@example.org"]);
        self.folder.finish(command.args(arguments.split(' '))).exits(0);
    }

    /// Shows a file. A JSON report gets a line for each of its rows.
    pub fn cat(&mut self, name: &str) {
        let mut text = self.mask(&self.folder.read(name));
        if name.ends_with(".json") {
            text = text.replace(r#"{"problem":"#, "\n{\"problem\":");
        }
        self.screen += &format!("$ cat {name}\n{text}\n");
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(OJRUN);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    /// A program that inherits no environment variable but `PATH`.
    fn program(&self, program: &str) -> Command {
        let mut command = self.folder.program(program);
        command
            .env_clear()
            .env("PATH", crate::support::search_path())
            .env("HOME", self.folder.beside("home"))
            .env("XDG_CACHE_HOME", self.folder.beside("cache"))
            .env("TMPDIR", self.folder.beside("tmp"))
            .envs(self.variables.clone());
        command
    }

    fn mask(&self, text: &str) -> String {
        let text = mask_machine(text, &self.folder);
        if self.masks_measurements { mask_measurements(&text) } else { text }
    }
}
