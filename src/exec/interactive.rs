//! Runs two programs at once, each one's output being the other's input.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::fifos::Fifos;
use super::platform::{Activity, Pipes};
use super::relay::Transcript;
use super::runner::{Finished, Runner, anonymous_file, appending};
use super::{Launch, platform};
use crate::model::{Execution, Stop};

/// How often the two are looked at.
const TICK: Duration = Duration::from_millis(50);
/// The least time for which both must have waited to be in a deadlock.
const LEAST_PATIENCE: Duration = Duration::from_millis(250);

pub struct Party<'a, 'h> {
    pub runner: &'a mut Runner<'h>,
    /// Its wall limit is for the time in which it sleeps and does not wait for the other.
    pub launch: Launch,
    /// Whether the other need not go on once this one has ended so.
    pub is_decisive: &'a dyn Fn(&Execution) -> bool,
}

/// The outputs in the result are empty. With a transcript, all that they say on their
/// standard streams passes through it. With `fifos`, they talk through those instead.
pub fn run_interactive(
    parties: [Party; 2],
    transcript: Option<&Transcript>,
    fifos: Option<&Fifos>,
) -> Result<[Finished; 2]> {
    let ((first_input, to_first), (second_input, to_second)) = (wide_pipe()?, wide_pipe()?);
    std::thread::scope(|scope| {
        let mut outputs = [to_second, to_first];
        for (speaker, output) in outputs.iter_mut().enumerate() {
            if let Some(transcript) = transcript {
                let (source, detour) = wide_pipe()?;
                let sink = std::mem::replace(output, detour);
                scope.spawn(move || transcript.relay(speaker, source, sink));
            }
        }
        // One waits while the other works, so the spawners' own wall limits are only a backstop.
        // The first party's comes first.
        let backstop = parties[0].launch.limits.wall + parties[1].launch.limits.wall;
        let ([first, second], [first_output, second_output]) = (parties, outputs);
        let first = Side::start(first, first_input, first_output, backstop)?;
        let mut sides = match Side::start(second, second_input, second_output, backstop * 2) {
            Ok(second) => [first, second],
            // The first one's spawner still has a reply to give.
            Err(error) => return first.into_finished().and(Err(error)),
        };
        if let Some(pipes) = fifos.and_then(Fifos::pipes) {
            sides.iter_mut().for_each(|side| side.pipes = pipes);
        }
        watch(&mut sides, fifos);
        let [first, second] = sides.map(Side::into_finished);
        Ok([first?, second?])
    })
}

struct Side<'a, 'h> {
    party: Party<'a, 'h>,
    pipes: Pipes,
    /// Kept open, so that writing to a partner that has left is no crash.
    input: Option<PipeReader>,
    errors: File,
    leash: Option<PipeWriter>,
    idle_limit: Duration,
    idle: Duration,
    /// Why it is being dismissed, if that is its own doing.
    fault: Option<Stop>,
    end: Option<Result<Execution>>,
}

fn watch(sides: &mut [Side; 2], fifos: Option<&Fifos>) {
    let patience = LEAST_PATIENCE.max(sides[0].idle_limit / 10);
    let (mut last_look, mut unchanged_since) = (Instant::now(), Instant::now());
    let mut seen = [Activity::Unknown; 2];
    while sides.iter().any(|side| side.end.is_none()) {
        for (index, is_ready) in wait(sides).into_iter().enumerate() {
            if is_ready && sides[index].attend() {
                sides[1 - index].leash = None;
            }
        }
        let unseen = last_look.elapsed();
        if unseen < TICK {
            continue;
        }
        last_look += unseen;
        fifos.filter(|_| sides.iter().any(|side| side.end.is_some())).inspect(|it| it.release());
        let activities = sides.each_mut().map(|side| side.look(unseen));
        if activities != std::mem::replace(&mut seen, activities) {
            unchanged_since = last_look;
        }
        if let [Activity::Waiting { is_writing, .. }, Activity::Waiting { .. }] = activities
            && unchanged_since.elapsed() >= patience
        {
            sides[0].dismiss(Stop::Deadlock { was_writing: is_writing });
        }
    }
}

/// Which sides have ended, or have ended before and are still being written to.
fn wait(sides: &[Side; 2]) -> [bool; 2] {
    let sources = sides.each_ref().map(|side| match side.end {
        None => side.party.runner.spawner().map(|(_, socket)| socket),
        Some(_) => side.input.as_ref().map(AsFd::as_fd),
    });
    let mut watched: Vec<PollFd> =
        sources.iter().flatten().map(|&it| PollFd::from_borrowed_fd(it, PollFlags::IN)).collect();
    let _ = poll(&mut watched, Some(&Timespec::try_from(TICK).unwrap_or_default()));
    let mut events = watched.iter().map(PollFd::revents);
    sources.map(|source| source.and_then(|_| events.next()).is_some_and(|it| !it.is_empty()))
}

impl<'a, 'h> Side<'a, 'h> {
    fn start(
        mut party: Party<'a, 'h>,
        input: PipeReader,
        output: PipeWriter,
        backstop: Duration,
    ) -> Result<Self> {
        let idle_limit = std::mem::replace(&mut party.launch.limits.wall, backstop);
        let (errors, (collar, leash)) = (appending(anonymous_file()?)?, io::pipe()?);
        let pipes = Pipes { inputs: [inode(&input)?; 2], outputs: [inode(&output)?; 2] };
        party.runner.begin(
            &party.launch,
            &[input.as_fd(), output.as_fd(), errors.as_fd(), collar.as_fd()],
        )?;
        let (input, leash, idle) = (Some(input), Some(leash), Duration::ZERO);
        Ok(Self { party, pipes, input, errors, leash, idle_limit, idle, fault: None, end: None })
    }

    /// Returns whether the other side need not go on.
    fn attend(&mut self) -> bool {
        if self.end.is_some() {
            // Thrown away, so that the other is not held up by a full pipe.
            self.input.take_if(|input| matches!(input.read(&mut [0; 1 << 16]), Ok(0)));
            return false;
        }
        let end = self.end.insert(self.party.runner.end());
        let Ok(execution) = end else { return true };
        if execution.stopped == Some(Stop::Dismissed) && self.fault.is_some() {
            execution.stopped = self.fault;
        }
        (self.party.is_decisive)(execution)
    }

    fn look(&mut self, unseen: Duration) -> Activity {
        let spawner = self.party.runner.spawner().filter(|_| self.end.is_none());
        let activity =
            spawner.map_or(Activity::Unknown, |(pid, _)| platform().activity(pid, self.pipes));
        if activity == Activity::Idle {
            self.idle += unseen;
        }
        if self.idle > self.idle_limit {
            self.dismiss(Stop::Idle);
        }
        activity
    }

    fn dismiss(&mut self, fault: Stop) {
        if self.leash.take().is_some() {
            self.fault = Some(fault);
        }
    }

    fn into_finished(mut self) -> Result<Finished> {
        self.leash = None;
        let execution = self.end.unwrap_or_else(|| self.party.runner.end())?;
        Ok(Finished { execution, output: anonymous_file()?, errors: self.errors })
    }
}

/// Judges give dialogues pipes of 1 MiB, and programs come to rely on that.
fn wide_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    platform().widen(writer.as_fd(), 1 << 20);
    Ok((reader, writer))
}

fn inode(pipe: impl AsFd) -> io::Result<u64> {
    Ok(rustix::fs::fstat(pipe)?.st_ino)
}
