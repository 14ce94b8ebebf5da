//! `ojrun doctor`: shows this machine's toolchains, sandbox features and timing noise.

use std::hint::black_box;
use std::time::Duration;

use anyhow::Result;
use rustix::time::{ClockId, clock_gettime};

use crate::analysis::Status;
use crate::build::{BuildRunners, Builder, Workspace};
use crate::discover::languages_here;
use crate::exec::{Host, available_cores, missing_features, physical_cores};
use crate::fs::{cache_folder, shown};
use crate::model::{Metric, Sandbox};
use crate::report::{Console, Table, show_diagnostic};
use crate::runner::Meter;
use crate::text::escape_lines;

pub fn doctor() -> Result<Status> {
    let console = Console::default();
    console.print(&format!("Languages\n{}\n", toolchains()?));

    let mut sandboxes = Table::new(&[]);
    for (name, sandbox) in [("guard", Sandbox::Guard), ("strict", Sandbox::Strict)] {
        let missing = missing_features(sandbox).join(" and ");
        let state = if missing.is_empty() {
            "complete: Landlock and seccomp are available".into()
        } else {
            format!("lacks {missing}")
        };
        sandboxes.row([name.into(), state]);
    }
    console.print(&format!("Sandbox\n{sandboxes}\n"));

    let jobs = physical_cores();
    let alone = time_work(1);
    let together = time_work(jobs);
    let mut machine = Table::new(&[]);
    machine.row([
        "cores".into(),
        format!("{} available; --jobs defaults to {jobs}", available_cores()),
    ]);
    machine.row([
        "cache".into(),
        cache_folder().map_or("none; set XDG_CACHE_HOME".into(), |folder| shown(&folder)),
    ]);
    let counter =
        Meter::new(Metric::Instructions, false).ok().and_then(|meter| meter.counter_name());
    machine.row(["instruction counts", counter.unwrap_or("none; install Valgrind")]);
    machine.row(["timing noise".into(), describe_noise(&alone)]);
    let slowdown = percent_above(together[together.len() / 2], alone[alone.len() / 2]);
    machine.row([
        "with all cores busy".into(),
        format!("the same work takes {slowdown:+.1}% CPU time"),
    ]);
    console.print(&format!("Machine\n{machine}"));
    Ok(Status::Success)
}

fn toolchains() -> Result<Table> {
    let host = Host::prepare(Sandbox::Off, 1, false)?.into();
    let builder = Builder::new(&host, &[], Workspace::current(&[])?, Duration::from_secs(60))?;
    for diagnostic in &builder.diagnostics {
        show_diagnostic(diagnostic);
    }
    let mut runners = BuildRunners::new(&host);
    let mut table = Table::new(&[]);
    let languages = languages_here()?;
    for language in languages.all() {
        match builder.toolchain(&mut runners, language) {
            Ok(toolchain) => {
                let lines = escape_lines(toolchain.version.as_bytes(), 3);
                let version =
                    lines.into_iter().find(|line| !line.contains("warning")).unwrap_or_default();
                table.row([language.id.clone(), shown(&toolchain.tool), version]);
            }
            Err(_) if languages.is_on_request(language) => {}
            Err(failure) => table.row([language.id.clone(), "missing".into(), failure.to_string()]),
        }
    }
    Ok(table)
}

/// The sorted CPU times of one piece of work, repeated on this many threads.
fn time_work(threads: usize) -> Vec<Duration> {
    // A few milliseconds of work. Unoptimised, each step takes far longer.
    const STEPS: u32 = if cfg!(debug_assertions) { 50_000 } else { 3_000_000 };
    let cpu_time = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
    let series = || {
        // Larger than a core's own cache, as a solver's data would be.
        let mut table = vec![1u64; 1 << 19];
        let once = |_| {
            let started = cpu_time();
            let mut state = 1u64;
            for _ in 0..STEPS {
                state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                table[(state >> 45) as usize] += black_box(state >> 60);
            }
            cpu_time() - started
        };
        (0..60).map(once).collect::<Vec<_>>()
    };
    let mut times: Vec<Duration> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(series)).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap_or_default()).collect()
    });
    times.sort();
    times
}

fn describe_noise(sorted: &[Duration]) -> String {
    let spread = percent_above(sorted[sorted.len() * 9 / 10], sorted[sorted.len() / 10]);
    let word = match spread {
        ..3.0 => "quiet",
        ..10.0 => "moderate",
        _ => "noisy",
    };
    format!("{word}: equal work varies by {spread:.1}% (10th to 90th percentile)")
}

fn percent_above(time: Duration, reference: Duration) -> f64 {
    (time.div_duration_f64(reference) - 1.0) * 100.0
}
