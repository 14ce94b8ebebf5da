//! Prepares a new cluster job.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::job::{ClusterJob, JobSettings};
use super::script::{self, BatchScript};
use super::slurm::Slurm;
use crate::cache::Cache;
use crate::commands::options::RunOptions;
use crate::commands::terminal::Terminal;
use crate::commands::{keep, stages};
use crate::exec::Cancel;
use crate::fs::{cache_folder, file_name};
use crate::model::Problem;
use crate::report::{Console, stored};
use crate::runner::{self, WorkerOptions, shard};

pub struct SubmitOptions {
    /// The most shards to make.
    pub shards: usize,
    pub retries: usize,
    pub sbatch_options: Vec<String>,
    /// The arguments that each task passes to `ojrun run`.
    pub run_arguments: Vec<OsString>,
    /// The flags that say how the merged report is shown and written.
    pub report_flags: Vec<OsString>,
    pub dry_run: bool,
}

/// Builds what the tasks need and stores the job. There is none after a dry run or an interrupt.
pub fn create_job(
    run: &RunOptions,
    options: SubmitOptions,
    interrupts: &Cancel,
) -> Result<Option<ClusterJob>> {
    ensure!(
        run.shard.is_none(),
        "--shard cannot be used with cluster; use `--shards N` to set the number of shards"
    );
    let terminal = Terminal::new(&run.reports);
    let (mut problems, _) = stages::discover(run, &terminal)?;
    stages::check_destinations(run, &problems, &terminal)?;
    let most_shards =
        if run.times_solvers { problems.len() } else { shard::most_shards(&problems) };
    let shards = options.shards.min(most_shards);

    let folder = ClusterJob::new_folder()?;
    let working_folder = std::env::current_dir()?;
    let cache = cache_folder().unwrap_or_default();
    let script = BatchScript {
        ojrun: &std::env::current_exe()?,
        arguments: &options.run_arguments,
        shards,
        has_jobs: run.workers.jobs.is_some(),
        resumes: run.resume,
        working_folder: &working_folder,
        cache_home: cache.parent().unwrap_or(&cache),
        job_folder: &folder,
    }
    .text();
    if options.dry_run {
        let slurm = Slurm { name: file_name(&folder) };
        let command = slurm.submission(
            &options.sbatch_options,
            Path::new("SCRIPT"),
            &Vec::from_iter(1..=shards),
        );
        Console::default().print(&format!("{script}# sbatch {}\n", script::words(command)));
        return Ok(None);
    }

    // This fails if there is no Slurm, which the user should learn before the builds.
    Slurm::largest_array()?;
    if let Some(path) = &run.balance {
        stored::read(path)?;
    }
    fill_cache(run, &mut problems, &terminal)?;
    if interrupts.is_requested() {
        return Ok(None);
    }
    let SubmitOptions { retries, sbatch_options, report_flags, .. } = options;
    let settings = JobSettings {
        working_folder: working_folder.into(),
        shards,
        retries,
        sbatch_options,
        report_flags,
    };
    let reports = run.input_reports();
    let inputs =
        problems.iter().flat_map(Problem::files).chain(reports.iter().map(PathBuf::as_path));
    ClusterJob::create(folder, settings, &script, inputs, &Cache::open_usual()?).map(Some)
}

/// Builds the programs and generates the cases once, so that the tasks do not each do it.
fn fill_cache(run: &RunOptions, problems: &mut [Problem], terminal: &Terminal) -> Result<()> {
    // `--jobs` is for the tasks, not for this machine.
    let workers = WorkerOptions { jobs: None, ..run.workers };
    let mut context = terminal.start_workers(problems, stages::count_tasks(problems), workers)?;
    context.builder.cache.digests.reports.add(run.written_paths()?);
    let programs = runner::build_all(&context, problems);
    runner::generate(&context, problems, &programs);
    stages::check_files(&context);
    keep::keep_cases(run, problems)
}
