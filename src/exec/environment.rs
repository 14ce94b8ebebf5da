//! Chooses which of the user's environment variables programs get.
//!
//! All of them are part of every fingerprint. So those that differ in each shell, CI job or Slurm
//! task are left out, or nothing would ever be reused.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;

use crate::model::Sandbox;

/// The only variables that `strict` passes on. A `*` matches any suffix.
const KEPT_UNDER_STRICT: &str = "PATH LANG TZ LD_LIBRARY_PATH JAVA_HOME LC_*";

const DROPPED: [&str; 5] = [
    // Shells, and what ojrun sets or reads itself.
    "_ PWD OLDPWD SHLVL PS1 PROMPT_COMMAND HISTFILE STARSHIP_* ATUIN_* DIRENV_* P9K_* _P9K_* \
     __MISE_* TMPDIR OJRUN_*",
    // Terminals and editors.
    "TERM TERM_* COLORTERM COLORFGBG COLUMNS LINES GPG_TTY TMUX TMUX_* STY WINDOW WINDOWID ZELLIJ* \
     KITTY_* ALACRITTY_* WEZTERM_* GHOSTTY_* ITERM_* KONSOLE_* GNOME_TERMINAL_* TERMINATOR_* \
     TILIX_* VTE_* SHELL_SESSION_ID WT_* WSL_INTEROP VSCODE_* NVIM NVIM_* INSIDE_EMACS \
     GIO_LAUNCHED_* DESKTOP_STARTUP_ID XDG_ACTIVATION_TOKEN",
    // Login sessions.
    "SSH_* DISPLAY XAUTHORITY XDG_SESSION_* XDG_VTNR SESSION_MANAGER SECURITYSESSIONID KRB5CCNAME \
     INVOCATION_ID JOURNAL_STREAM SYSTEMD_EXEC_PID MANAGERPID MEMORY_PRESSURE_* HOSTNAME SUDO_*",
    // CI services.
    "GITHUB_* ImageVersion RUNNER_* ACTIONS_* CI_* GITLAB_* CIRCLE_* TRAVIS_* BUILDKITE_* BITBUCKET_* JENKINS_* \
     BUILD_ID BUILD_NUMBER BUILD_TAG BUILD_URL BUILD_DISPLAY_NAME GIT_COMMIT GIT_PREVIOUS_* \
     BUILD_BUILD* BUILD_SOURCE* SYSTEM_JOB* SYSTEM_TASK* AGENT_ID AGENT_NAME AGENT_MACHINENAME \
     CODEBUILD_* DRONE_* APPVEYOR_* TEAMCITY_* SEMAPHORE_* CIRRUS_*",
    // Slurm.
    "SLURM_* SLURMD_* SRUN_* SBATCH_* ENVIRONMENT",
];

pub fn inherited_environment(sandbox: Sandbox) -> BTreeMap<OsString, OsString> {
    let default_cache = env::home_dir().map(|home| home.join(".cache"));
    let mut variables = BTreeMap::new();
    for (name, value) in env::vars_os() {
        let text = name.to_string_lossy();
        let is_kept = if sandbox == Sandbox::Strict {
            is_listed(&text, KEPT_UNDER_STRICT)
        } else {
            !DROPPED.iter().any(|names| is_listed(&text, names))
        };
        // A Slurm task always sets it, and must get the fingerprints of the login node.
        let is_default = text == "XDG_CACHE_HOME" && default_cache == Some(value.clone().into());
        if is_kept && !is_default {
            variables.insert(name, value);
        }
    }
    variables
}

fn is_listed(name: &str, patterns: &str) -> bool {
    patterns.split(' ').any(|pattern| match pattern.strip_suffix('*') {
        Some(prefix) => name.starts_with(prefix),
        None => name == pattern,
    })
}
