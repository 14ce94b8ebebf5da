//! Runs a worker's programs through a spawner.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::File;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::{io, mem};

use anyhow::{Context, Error, Result, anyhow, bail};
use rustix::fs::{OFlags, fcntl_setfl};

use super::counter::{Count, Counter};
use super::current_platform::platform;
use super::host::Host;
use super::launch::{Interception, Launch, Role};
use super::observation::{BrokerReport, FileUse, Observation, Operation};
use super::scratch::Folder;
use super::spawner::SpawnerReply;
use super::spawner_handle::Spawner;
use super::supervise::Outcome;
use super::valgrind::Profile;
use super::warm::WarmState;
use crate::fs::Stamp;
use crate::model::{Execution, Stop};
use crate::text::{ReadFrom, read_up_to};

/// Runs programs one after another. A spawner starts with the first program that needs it.
pub struct Runner<'a> {
    host: &'a Host,
    role: Role,
    /// Whether the files that programs use are recorded.
    observes: bool,
    /// Whether unobserved programs are timed, so that as few of their calls as possible are slowed.
    is_timing: bool,
    /// The commands that have made files in `/tmp`, and so cannot do with fewer intercepted calls.
    tmp_users: HashSet<Vec<OsString>>,
    /// The command that was started last, and how it is intercepted.
    command: Vec<OsString>,
    interception: Interception,
    /// A spawner for each kind of `Interception`.
    spawners: [Option<Spawner>; 3],
    observation: Observation,
    /// Where the files of the last program start in `observation`.
    last_files_start: usize,
    broker_report: BrokerReport,
    folder: Option<Folder>,
    pub warm: WarmState,
    /// What counts the programs' instructions, if they are counted.
    pub counter: Option<Counter>,
    count: Option<Count>,
    /// The cost of each function of the last program that Valgrind counted.
    pub profile: Profile,
}

/// A program that has ended, with its captured streams.
pub struct Finished {
    pub execution: Execution,
    pub output: File,
    pub errors: File,
}

impl Finished {
    /// A faster way to read all of `output`, if there is one.
    pub fn fast_output(&self) -> Option<Box<dyn FileExt + '_>> {
        platform().fast_reader(&self.output, self.execution.output_bytes)
    }

    /// Up to `limit` bytes from the start of standard output.
    pub fn output_head(&self, limit: usize) -> io::Result<Vec<u8>> {
        read_up_to(ReadFrom::new(&self.output, 0), limit.min(self.execution.output_bytes as usize))
    }

    /// Standard error, or its start and end: compilers put the cause first and runtimes last.
    pub fn error_text(&self) -> io::Result<Vec<u8>> {
        const EACH_END: u64 = 8 << 10;
        let length = self.execution.error_bytes;
        let mut text = read_up_to(ReadFrom::new(&self.errors, 0), length.min(EACH_END) as usize)?;
        if length > EACH_END {
            let tail = ReadFrom::new(&self.errors, (length - EACH_END).max(EACH_END));
            text.extend(read_up_to(tail, EACH_END as usize)?);
        }
        Ok(text)
    }
}

impl<'a> Runner<'a> {
    pub fn new(host: &'a Host, role: Role) -> Self {
        Self {
            host,
            role,
            observes: false,
            is_timing: false,
            tmp_users: HashSet::new(),
            command: Vec::new(),
            interception: Interception::All,
            spawners: Default::default(),
            observation: Observation::default(),
            last_files_start: 0,
            broker_report: BrokerReport::default(),
            folder: None,
            warm: WarmState::new(role == Role::Compiler && host.allows_warm),
            counter: None,
            count: None,
            profile: Profile::new(),
        }
    }

    /// Slows as few calls as possible, until `take_broker_report`. That report may void the runs.
    pub fn start_timing(&mut self) {
        self.is_timing = true;
        self.broker_report = BrokerReport::default();
    }

    /// What the sandbox has done since this was last asked.
    pub fn take_broker_report(&mut self) -> BrokerReport {
        self.is_timing = false;
        mem::take(&mut self.broker_report)
    }

    /// Records the files that programs use, until `stop_observing`.
    pub fn start_observing(&mut self) {
        self.observes = true;
        self.observation = Observation::default();
    }

    pub fn stop_observing(&mut self) -> Observation {
        self.observes = false;
        mem::take(&mut self.observation)
    }

    pub fn is_observing(&self) -> bool {
        self.observes
    }

    /// The files that the last program tried to open, or looked for in its own folder, if it was observed.
    pub fn last_opened(&self) -> impl Iterator<Item = &FileUse> {
        let Observation { private_files, files, .. } = &self.observation;
        let others = files.iter().skip(self.last_files_start);
        let opened =
            others.filter(|file| matches!(file.operation, Operation::Open | Operation::Write));
        private_files.iter().chain(opened)
    }

    /// Whether the last program was seen to open standard input by name.
    pub fn has_opened_stdin(&self) -> bool {
        self.observation.has_opened_stdin
    }

    /// Records a file that ojrun reads, or looks for, in a program's place.
    pub fn add_used_file(&mut self, path: &Path) {
        if self.observes {
            let stamp = Stamp::of(path);
            let file = FileUse { path: path.into(), operation: Operation::Open, stamp };
            self.observation.files.push(file);
        }
    }

    /// Whether a system call may have failed only because of the listener, since this was last asked.
    /// The sandbox has a listener even for runs that are not observed.
    pub fn take_call_failure(&mut self) -> bool {
        !self.observes && mem::take(&mut self.observation).may_have_failed_a_call
    }

    /// An empty private folder. The previous one is removed or reused.
    pub fn empty_folder(&mut self) -> Result<PathBuf> {
        let folder = match self.folder.take().filter(Folder::is_unused) {
            Some(unused) => unused,
            None => self.host.folder()?,
        };
        Ok(self.folder.insert(folder).path().to_owned())
    }

    /// Runs a program to its end. `Err` is ojrun's failure, never the program's.
    pub fn run(&mut self, launch: &Launch, input: Option<&File>) -> Result<Finished> {
        let input = match input {
            Some(file) => file,
            None => &File::open("/dev/null").context("cannot open /dev/null")?,
        };
        // Files, because a pipe nearly doubles the wall time of a solver that flushes each line.
        let output = platform().unshrinkable_file().context("cannot make a temporary file")?;
        let output = appending(output)?;
        let errors = appending(anonymous_file()?)?;
        self.start(launch, &[input.as_fd(), output.as_fd(), errors.as_fd()])?;
        Ok(Finished { execution: self.wait()?, output, errors })
    }

    /// Starts a program on these streams, which `wait` then waits for.
    pub(super) fn start(&mut self, launch: &Launch, streams: &[BorrowedFd]) -> Result<()> {
        self.command.clone_from(&launch.words);
        self.interception = if self.observes {
            Interception::Observe
        } else if self.is_timing
            && launch.redirections.is_empty()
            && !self.tmp_users.contains(&launch.words)
        {
            Interception::Changes
        } else {
            Interception::All
        };
        let spawner = match self.current_spawner().take() {
            Some(spawner) => spawner,
            None => self
                .host
                .spawner(self.role, self.interception)
                .context("cannot start a helper process")?,
        };
        if self.observes {
            self.observation.add_program(&launch.words[0]);
        }
        let counted;
        let mut launch = launch;
        if let Some(counter) = &self.counter {
            let count;
            (counted, count) = counter.start(launch, spawner.pid(), self.host.folder()?)?;
            self.count = Some(count);
            launch = &counted;
        }
        let request = (launch, self.warm.start_of(launch, &self.host.own_modules));
        let sent = self.current_spawner().insert(spawner).channel.send(&request, streams);
        sent.map_err(|_| self.discard_dead_spawner())
    }

    pub(super) fn wait(&mut self) -> Result<Execution> {
        let count = self.count.take();
        let received = self
            .current_spawner()
            .as_mut()
            .map(|spawner| spawner.channel.receive::<SpawnerReply>());
        let Some(Ok((reply, _))) = received else { return Err(self.discard_dead_spawner()) };
        let Outcome { mut execution, mut observation, broker_report: report, warm } =
            reply.map_err(|message| anyhow!(message))?;
        if let Some(warm) = warm {
            self.warm.add_run(warm, self.observes.then_some(&mut observation));
        }
        if report.needs_lookups {
            self.tmp_users.insert(self.command.clone());
        }
        if report.has_acted
            && let Some(folder) = &mut self.folder
        {
            folder.mark_used();
        }
        self.last_files_start = self.observation.files.len();
        self.observation.merge(observation);
        self.broker_report.merge(report);
        if execution.stopped == Some(Stop::Cancelled) {
            bail!("the run was stopped from outside");
        }
        if let Some(count) = count
            && execution.stopped.is_none()
        {
            (execution.instructions, self.profile) = count.finish()?;
        }
        Ok(execution)
    }

    pub(super) fn spawner(&self) -> Option<&Spawner> {
        self.spawners[self.interception as usize].as_ref()
    }

    fn current_spawner(&mut self) -> &mut Option<Spawner> {
        &mut self.spawners[self.interception as usize]
    }

    fn discard_dead_spawner(&mut self) -> Error {
        if let Some(spawner) = self.current_spawner().take() {
            platform().kill_orphans_of(spawner.pid());
        }
        anyhow!("the helper process that ran the program was killed")
    }
}

/// Puts a file in append mode. A program that also opens its stream by name has two positions,
/// and one must not overwrite the other.
pub(super) fn appending(file: File) -> Result<File> {
    fcntl_setfl(&file, OFlags::APPEND)?;
    Ok(file)
}

pub fn anonymous_file() -> Result<File> {
    platform().anonymous_file().context("cannot make a temporary file")
}
