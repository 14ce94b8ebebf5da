//! Decides from how a program ended whether it failed, before its output is looked at.

use signal_hook::consts::{SIGABRT, SIGFPE, SIGKILL, SIGSEGV, SIGXFSZ};

use crate::model::{Execution, Exit, Limits, Stop, Verdict};
use crate::units::{show_duration, show_limit, show_size};

/// A verdict that needs no look at the output, with its reason.
pub struct Failure {
    pub verdict: Verdict,
    pub message: String,
}

/// How a program failed, unless it ended cleanly within its limits.
///
/// Limits come before the exit status: a program that is over one may crash, or even exit with 0.
pub fn failure(run: &Execution, limits: &Limits, heap_is_full: bool) -> Option<Failure> {
    let failure = |verdict, message| Some(Failure { verdict, message });
    if run.memory > limits.memory {
        let message = format!(
            "used {}, over the limit of {}",
            show_size(run.memory),
            show_size(limits.memory)
        );
        return failure(Verdict::MemoryLimit, message);
    }
    if run.output_bytes > limits.output
        || run.error_bytes > limits.errors
        || run.stopped == Some(Stop::Output)
        || run.exit == Exit::Signal(SIGXFSZ)
    {
        return failure(Verdict::OutputLimit, too_much_output(run, limits));
    }
    if run.cpu > limits.cpu {
        let message = format!("over the limit of {} of CPU time", show_limit(limits.cpu));
        return failure(Verdict::TimeLimit, message);
    }
    let times = || format!("{} of CPU time in {}", show_duration(run.cpu), show_duration(run.wall));
    match run.stopped {
        Some(Stop::Idle) => {
            failure(Verdict::TimeLimit, format!("idle: it slept or waited, using {}", times()))
        }
        Some(Stop::Deadlock { was_writing }) => {
            let cause = if was_writing {
                "both sides were waiting, the solver to write; does it read its input?"
            } else {
                "both sides were waiting to read; does the solver flush its output?"
            };
            failure(Verdict::TimeLimit, format!("deadlock: {cause}"))
        }
        Some(Stop::Starved) => {
            let message = format!("the machine is too busy: the program got {}", times());
            failure(Verdict::JudgeError, message)
        }
        Some(Stop::Processes) => {
            let most = Limits::STRICT_THREADS;
            failure(
                Verdict::RuntimeError,
                format!("tried to start more than {most} processes and threads"),
            )
        }
        _ if run.exit == Exit::SUCCESS => None,
        _ if heap_is_full => {
            let limit = show_size(limits.memory);
            failure(Verdict::MemoryLimit, format!("filled the heap that a limit of {limit} allows"))
        }
        _ => failure(Verdict::RuntimeError, crash(run, limits)),
    }
}

fn too_much_output(run: &Execution, limits: &Limits) -> String {
    if run.output_bytes > limits.output {
        format!("printed more than the limit of {}", show_size(limits.output))
    } else {
        let place = if run.error_bytes > limits.errors { "standard error" } else { "a file" };
        format!("wrote more than {} to {place}", show_size(limits.errors))
    }
}

fn crash(run: &Execution, limits: &Limits) -> String {
    let Exit::Signal(signal) = run.exit else { return format!("exited with code {}", run.exit) };
    let meaning = match signal {
        // Rust turns a stack overflow into an abort.
        SIGSEGV | SIGABRT if run.stack < limits.stack.min(limits.memory) => {
            format!(
                " (a hard stack limit of {} could not be raised; see `ulimit -Hs`)",
                show_size(run.stack)
            )
        }
        SIGSEGV => " (a bad memory access)".into(),
        SIGABRT => " (an abort or a failed assertion)".into(),
        SIGFPE => " (such as a division by zero)".into(),
        SIGKILL => " (not by ojrun; the machine may be out of memory)".into(),
        _ => String::new(),
    };
    format!("killed by {}{meaning}", run.exit)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn limits_are_inclusive_and_come_before_the_exit_status() {
        let second = Duration::from_secs(1);
        let limits = Limits::new(second, 1000, 10);
        let at_limits = Execution {
            system: Duration::ZERO,
            page_faults: 0,
            instructions: None,
            exit: Exit::SUCCESS,
            stopped: None,
            cpu: second,
            wall: second * 9,
            idle: second,
            ended_at: second,
            memory: 1000,
            output_bytes: 10,
            error_bytes: 11,
            stack: limits.stack,
        };
        let verdict =
            |run: Execution| failure(&run, &limits, false).map(|failure| failure.verdict.code());
        let crashed = Execution { exit: Exit::Signal(SIGSEGV), ..at_limits };
        assert_eq!((verdict(at_limits), verdict(crashed)), (None, Some("RE")));
        for run in [at_limits, crashed] {
            assert_eq!(verdict(Execution { memory: 1001, ..run }), Some("MLE"));
            assert_eq!(verdict(Execution { output_bytes: 11, ..run }), Some("OLE"));
            assert_eq!(
                verdict(Execution { cpu: second + Duration::from_micros(1), ..run }),
                Some("TLE")
            );
            assert_eq!(verdict(Execution { stopped: Some(Stop::Idle), ..run }), Some("TLE"));
            assert_eq!(verdict(Execution { stopped: Some(Stop::Starved), ..run }), Some("JE"));
        }
    }
}
