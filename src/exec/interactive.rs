//! Runs two programs at once, each one's output being the other's input.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::mem;
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::current_platform::platform;
use super::fifos::Fifos;
use super::launch::Launch;
use super::platform::{Activity, Pipes};
use super::relay::Transcript;
use super::runner::{Finished, Runner, anonymous_file, appending};
use crate::model::{Execution, Stop};

/// How often the two programs' activity is checked.
const TICK: Duration = Duration::from_millis(50);
/// The least time for which both must have waited to count as a deadlock.
const MIN_DEADLOCK_TIME: Duration = Duration::from_millis(250);

/// One of the two programs in an interaction.
pub struct InteractiveProgram<'a, 'h> {
    pub runner: &'a mut Runner<'h>,
    /// The program. Its wall limit counts only time asleep and not waiting for the other.
    pub launch: Launch,
    /// Whether the other program can be stopped once this one has ended in the given way.
    pub is_decisive: &'a dyn Fn(&Execution) -> bool,
}

/// Runs an interaction. The results' outputs are empty: `transcript` records what the programs
/// write to each other. With `fifos`, they use those instead of their standard streams.
pub fn run_interactive(
    [first, second]: [InteractiveProgram; 2],
    transcript: Option<&Transcript>,
    fifos: Option<&Fifos>,
) -> Result<[Finished; 2]> {
    let (first_input, to_first) = large_pipe()?;
    let (second_input, to_second) = large_pipe()?;
    std::thread::scope(|scope| {
        let mut outputs = [to_second, to_first];
        if let Some(transcript) = transcript {
            for (side, output) in outputs.iter_mut().enumerate() {
                let (source, to_relay) = large_pipe()?;
                let sink = mem::replace(output, to_relay);
                scope.spawn(move || transcript.relay(side, source, sink));
            }
        }
        // One waits while the other works, so the spawners' own wall limits are only a last resort.
        // The first program reaches its limit first.
        let wall_limit = first.launch.limits.wall + second.launch.limits.wall;
        let [first_output, second_output] = outputs;
        let first = Side::start(first, first_input, first_output, wall_limit)?;
        let mut sides = match Side::start(second, second_input, second_output, wall_limit * 2) {
            Ok(second) => [first, second],
            // The first one's spawner still has a reply to give.
            Err(error) => return first.into_finished().and(Err(error)),
        };
        if let Some(pipes) = fifos.and_then(Fifos::pipes) {
            for side in &mut sides {
                side.pipes = pipes;
            }
        }
        watch(&mut sides, fifos);
        let [first, second] = sides.map(Side::into_finished);
        Ok([first?, second?])
    })
}

/// One of the two programs while it runs.
struct Side<'a, 'h> {
    program: InteractiveProgram<'a, 'h>,
    pipes: Pipes,
    /// Its input, kept open so that the other does not crash if it writes after this one ends.
    input: Option<PipeReader>,
    errors: File,
    /// A pipe to its spawner, which stops the program when the pipe is closed.
    stop_pipe: Option<PipeWriter>,
    /// Why it is being stopped, unless that is only because the other has ended.
    stop_reason: Option<Stop>,
    idle_limit: Duration,
    idle: Duration,
    result: Option<Result<Execution>>,
}

/// Waits until both programs have ended, and stops them if they are idle or in a deadlock.
fn watch(sides: &mut [Side; 2], fifos: Option<&Fifos>) {
    let deadlock_time = MIN_DEADLOCK_TIME.max(sides[0].idle_limit / 10);
    let mut last_check = Instant::now();
    let mut unchanged_since = Instant::now();
    let mut previous = [Activity::Unknown; 2];
    while sides.iter().any(|side| side.result.is_none()) {
        for (index, is_ready) in poll_sides(sides).into_iter().enumerate() {
            if is_ready && sides[index].handle_event() {
                sides[1 - index].stop_pipe = None;
            }
        }
        let elapsed = last_check.elapsed();
        if elapsed < TICK {
            continue;
        }
        last_check += elapsed;
        if let Some(fifos) = fifos
            && sides.iter().any(|side| side.result.is_some())
        {
            fifos.release();
        }
        let activities = sides.each_mut().map(|side| side.check_activity(elapsed));
        if activities != previous {
            previous = activities;
            unchanged_since = last_check;
        }
        if let [Activity::Waiting { is_writing, .. }, Activity::Waiting { .. }] = activities
            && unchanged_since.elapsed() >= deadlock_time
        {
            sides[0].stop(Stop::Deadlock { was_writing: is_writing });
        }
    }
}

/// Waits for up to a tick. Returns which sides have just ended, or have got input after ending.
fn poll_sides(sides: &[Side; 2]) -> [bool; 2] {
    let sources = sides.each_ref().map(|side| match side.result {
        None => side.program.runner.spawner().map(|spawner| spawner.channel.socket()),
        Some(_) => side.input.as_ref().map(AsFd::as_fd),
    });
    let watch = |&source| PollFd::from_borrowed_fd(source, PollFlags::IN);
    let mut watched: Vec<PollFd> = sources.iter().flatten().map(watch).collect();
    let _ = poll(&mut watched, Some(&Timespec::try_from(TICK).unwrap_or_default()));
    let mut are_ready = watched.iter().map(|source| !source.revents().is_empty());
    sources.map(|source| source.is_some() && are_ready.next() == Some(true))
}

impl<'a, 'h> Side<'a, 'h> {
    fn start(
        mut program: InteractiveProgram<'a, 'h>,
        input: PipeReader,
        output: PipeWriter,
        wall_limit: Duration,
    ) -> Result<Self> {
        let idle_limit = mem::replace(&mut program.launch.limits.wall, wall_limit);
        let errors = appending(anonymous_file()?)?;
        let (stop_reader, stop_writer) = io::pipe()?;
        let pipes = Pipes { inputs: [inode(&input)?; 2], outputs: [inode(&output)?; 2] };
        let files = [input.as_fd(), output.as_fd(), errors.as_fd(), stop_reader.as_fd()];
        program.runner.start(&program.launch, &files)?;
        Ok(Self {
            program,
            pipes,
            input: Some(input),
            errors,
            stop_pipe: Some(stop_writer),
            stop_reason: None,
            idle_limit,
            idle: Duration::ZERO,
            result: None,
        })
    }

    /// Handles what `poll_sides` reported, and returns whether the other side can be stopped.
    fn handle_event(&mut self) -> bool {
        if self.result.is_some() {
            // Its input is discarded, so that a full pipe does not block the other.
            if let Some(input) = &mut self.input
                && let Ok(0) = input.read(&mut [0; 1 << 16])
            {
                self.input = None;
            }
            return false;
        }
        let Ok(execution) = self.result.insert(self.program.runner.wait()) else { return true };
        if execution.stopped == Some(Stop::PeerEnded) && self.stop_reason.is_some() {
            execution.stopped = self.stop_reason;
        }
        (self.program.is_decisive)(execution)
    }

    /// Returns what the program is doing, and stops it if it has been idle for too long.
    fn check_activity(&mut self, elapsed: Duration) -> Activity {
        let activity = match (&self.result, self.program.runner.spawner()) {
            (None, Some(spawner)) => platform().activity(spawner.pid(), self.pipes),
            _ => Activity::Unknown,
        };
        if activity == Activity::Idle {
            self.idle += elapsed;
        }
        if self.idle > self.idle_limit {
            self.stop(Stop::Idle);
        }
        activity
    }

    fn stop(&mut self, reason: Stop) {
        if self.stop_pipe.take().is_some() {
            self.stop_reason = Some(reason);
        }
    }

    fn into_finished(mut self) -> Result<Finished> {
        self.stop_pipe = None;
        let execution = self.result.unwrap_or_else(|| self.program.runner.wait())?;
        Ok(Finished { execution, output: anonymous_file()?, errors: self.errors })
    }
}

/// A pipe of 1 MiB. Judges use that size for interactions, and programs come to rely on it.
fn large_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    platform().set_pipe_size(writer.as_fd(), 1 << 20);
    Ok((reader, writer))
}

fn inode(pipe: impl AsFd) -> io::Result<u64> {
    Ok(rustix::fs::fstat(pipe)?.st_ino)
}
