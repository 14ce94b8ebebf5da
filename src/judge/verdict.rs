//! From the facts of a run to a verdict, before any output is looked at.

use signal_hook::consts::{SIGABRT, SIGFPE, SIGKILL, SIGSEGV, SIGXFSZ};

use crate::model::{Execution, Exit, Limits, Stop, Verdict};
use crate::units::{show_duration, show_limit, show_size};

/// `None` for a run that ended cleanly within its limits.
///
/// Limits come before the exit status: a program that is over one may crash, or even exit with 0.
pub fn failure(run: &Execution, limits: &Limits, heap_is_full: bool) -> Option<(Verdict, String)> {
    let over_output = run.output_bytes > limits.output || run.error_bytes > limits.errors;
    Some(if run.memory > limits.memory {
        (
            Verdict::MemoryLimit,
            format!(
                "used {}, over the limit of {}",
                show_size(run.memory),
                show_size(limits.memory)
            ),
        )
    } else if over_output || run.stopped == Some(Stop::Output) || run.exit == Exit::Signal(SIGXFSZ)
    {
        (Verdict::OutputLimit, too_much_output(run, limits))
    } else if run.cpu > limits.cpu {
        (Verdict::TimeLimit, format!("over the limit of {} of CPU time", show_limit(limits.cpu)))
    } else if run.stopped == Some(Stop::Idle) {
        let (cpu, wall) = (show_duration(run.cpu), show_duration(run.wall));
        (Verdict::TimeLimit, format!("idle: it slept or waited, using {cpu} of CPU time in {wall}"))
    } else if let Some(Stop::Deadlock { was_writing }) = run.stopped {
        let cause = match was_writing {
            false => "both sides were waiting to read; does the solver flush its output?",
            true => "both sides were waiting, the solver to write; does it read its input?",
        };
        (Verdict::TimeLimit, format!("deadlock: {cause}"))
    } else if run.stopped == Some(Stop::Starved) {
        let (cpu, wall) = (show_duration(run.cpu), show_duration(run.wall));
        (
            Verdict::JudgeError,
            format!("the machine is too busy: the program got {cpu} of CPU time in {wall}"),
        )
    } else if run.stopped == Some(Stop::Processes) {
        (
            Verdict::RuntimeError,
            format!("wanted more than {} processes and threads", Limits::STRICT_THREADS),
        )
    } else if run.exit == Exit::SUCCESS {
        return None;
    } else if heap_is_full {
        (
            Verdict::MemoryLimit,
            format!("filled the heap that a limit of {} allows", show_size(limits.memory)),
        )
    } else {
        (Verdict::RuntimeError, crash(run, limits))
    })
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
            |run: Execution| failure(&run, &limits, false).map(|(verdict, _)| verdict.code());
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
