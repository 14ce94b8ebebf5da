//! Reads a revision out of a git repository. The work tree and the index are never touched.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::fs::shown;
use crate::model::Commit;
use crate::text::{escape, escape_lines};

#[derive(Clone)]
pub struct Repository {
    /// The top of the work tree, without links.
    pub root: PathBuf,
}

/// How the tracked files differ from a commit. Paths are relative to the root.
#[derive(Default)]
pub struct Changes {
    /// The files that are changed, added or deleted. The index is not refreshed, so a file whose
    /// time alone has changed is listed too.
    pub touched: Vec<PathBuf>,
    pub deleted: Vec<PathBuf>,
    pub renamed_from: BTreeMap<PathBuf, PathBuf>,
}

impl Repository {
    pub fn containing(folder: &Path) -> Result<Self> {
        let top = run(git(folder).args(["rev-parse", "--show-toplevel"]));
        let top = top.with_context(|| {
            format!("earlier revisions need {} to be in a git repository", shown(folder))
        })?;
        Ok(Self { root: path(top.trim_ascii_end()).canonicalize()? })
    }

    /// The commit that is checked out, if this is the top of a work tree. No file of it is read,
    /// since that could make git run a filter from the repository's settings.
    pub fn head_of(root: &Path) -> Option<String> {
        root.join(".git").symlink_metadata().ok()?;
        let hash = run(git(root).args(["rev-parse", "--verify", "--quiet", "HEAD"])).ok()?;
        Some(escape(hash.trim_ascii()))
    }

    /// `start`, and then those of `end` and its first parents that descend from it, the oldest first.
    pub fn commits_between(&self, start: &str, end: &str) -> Result<Vec<Commit>> {
        let log = |arguments: &[&str]| {
            let options = [
                "log",
                "--no-show-signature",
                "--encoding=UTF-8",
                "--reverse",
                "-z",
                "--format=%H %cI %s",
            ];
            run(git(&self.root).args(options).args(arguments).arg("--"))
        };
        let range = format!("{start}..{end}");
        let descendants = log(&["--ancestry-path", &range])?;
        let descendants = BTreeSet::from_iter(entries(&descendants));
        let (first, later) = (log(&["--no-walk", start])?, log(&["--first-parent", &range])?);
        let lines =
            entries(&first).chain(entries(&later).filter(|line| descendants.contains(line)));
        let mut commits = Vec::new();
        for (number, line) in lines.enumerate() {
            let mut fields = line.splitn(3, |&byte| byte == b' ').map(escape);
            let mut next = || fields.next().unwrap_or_default();
            commits.push(Commit { hash: next(), number, date: next(), subject: next() });
        }
        Ok(commits)
    }

    pub fn commit(&self, revision: &str) -> Result<String> {
        let name = format!("{revision}^{{commit}}");
        if let Ok(hash) =
            run(git(&self.root).args(["rev-parse", "--verify", "--end-of-options", &name]))
        {
            return Ok(String::from_utf8_lossy(hash.trim_ascii()).into());
        }
        let revision = escape(revision);
        if run(git(&self.root).args(["rev-parse", "--is-shallow-repository"]))?.starts_with(b"true")
        {
            bail!(
                "there is no revision `{revision}` in this shallow clone; fetch all branches with \
                 their history, as `fetch-depth: 0` does on GitHub and `GIT_DEPTH: 0` on GitLab"
            );
        }
        bail!(
            "there is no revision `{revision}` in the repository at {}; it may need fetching",
            shown(&self.root)
        )
    }

    /// The path from the root, for a file in the work tree.
    pub fn relative(&self, file: &Path) -> Option<PathBuf> {
        let real = file.parent()?.canonicalize().ok()?.join(file.file_name()?);
        Some(real.strip_prefix(&self.root).ok()?.to_owned())
    }

    pub fn changes_since(&self, commit: &str) -> Result<Changes> {
        let listed =
            run(git(&self.root).args(["diff-index", "--name-status", "-M", "-z", commit, "--"]))?;
        let mut changes = Changes::default();
        let mut fields = entries(&listed);
        while let (Some(status), Some(name)) = (fields.next(), fields.next().map(path)) {
            changes.touched.push(name.into());
            if status.starts_with(b"D") {
                changes.deleted.push(name.into());
            } else if status.starts_with(b"R")
                && let Some(new_name) = fields.next()
            {
                changes.touched.push(path(new_name).into());
                changes.renamed_from.insert(path(new_name).into(), name.into());
            }
        }
        Ok(changes)
    }

    /// The commit's files and submodules, from the root.
    pub fn files_at(&self, commit: &str) -> Result<BTreeSet<PathBuf>> {
        let listed = run(git(&self.root).args(["ls-tree", "-r", "--name-only", "-z", commit]))?;
        Ok(entries(&listed).map(|name| path(name).into()).collect())
    }

    /// Writes the commit's files, and those of its submodules, into `target`.
    pub fn export(&self, commit: &str, target: &Path) -> Result<()> {
        let scratch = tempfile::tempdir_in(target)?;
        let with_own_index = || {
            let mut command = git(&self.root);
            command.env("GIT_INDEX_FILE", scratch.path().join("index"));
            command.args(["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"]);
            command
        };
        run(with_own_index().args(["read-tree", commit]))?;
        let mut wanted = Vec::new();
        for entry in entries(&run(with_own_index().args(["ls-files", "--stage", "-z"]))?) {
            let tab = entry
                .iter()
                .position(|&byte| byte == b'\t')
                .context("cannot read git's list of files")?;
            let name = path(&entry[tab + 1..]);
            if let ["160000", commit, ..] =
                String::from_utf8_lossy(&entry[..tab]).split(' ').collect::<Vec<_>>()[..]
            {
                let submodule = Self { root: self.root.join(name) };
                if submodule.root.join(".git").exists() {
                    fs::create_dir_all(target.join(name))?;
                    let exported = submodule.export(commit, &target.join(name));
                    exported.with_context(|| {
                        format!(
                            "the submodule {} may need its history fetched",
                            shown(&submodule.root)
                        )
                    })?;
                }
            } else {
                wanted.extend(entry[tab + 1..].iter().chain(b"\0"));
            }
        }
        let list = scratch.path().join("wanted");
        fs::write(&list, wanted)?;
        let mut checkout = with_own_index();
        checkout.args(["checkout-index", "-z", "--stdin", "--prefix"]).arg(target.join(""));
        run(checkout.stdin(File::open(list)?))?;
        Ok(())
    }
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).env("GIT_OPTIONAL_LOCKS", "0").stdin(Stdio::null());
    command
}

fn run(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().context("cannot run git")?;
    if !output.status.success() {
        bail!("{}", escape_lines(&output.stderr, 3).join(" "));
    }
    Ok(output.stdout)
}

fn entries(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    list.split(|&byte| byte == 0).filter(|entry| !entry.is_empty())
}

fn path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}
