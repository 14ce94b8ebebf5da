//! Prepares a new cluster job.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::job::{ClusterJob, JobSettings};
use super::script::{self, BatchScript};
use super::slurm::Slurm;
use crate::cache::Cache;
use crate::commands::eval::{EvalOptions, count_samples};
use crate::commands::options::RunOptions;
use crate::commands::terminal::Terminal;
use crate::commands::{keep, stages};
use crate::exec::Cancel;
use crate::fs::{cache_folder, file_name, shown};
use crate::model::Problem;
use crate::report::{Console, stored};
use crate::runner::{self, WorkerOptions, shard};

const NO_SHARD: &str =
    "--shard cannot be used with cluster; use `--shards N` to set the number of shards";

pub struct SubmitOptions {
    /// The most shards to make.
    pub shards: usize,
    pub retries: usize,
    pub sbatch_options: Vec<String>,
    /// The arguments that each task passes to `ojrun run` or `ojrun eval`.
    pub run_arguments: Vec<OsString>,
    /// The flags that say how the merged report is shown and written.
    pub report_flags: Vec<OsString>,
    pub dry_run: bool,
}

/// What the tasks of a job do.
struct Work {
    /// `run` or `eval`.
    command: &'static str,
    most_shards: usize,
    workers: WorkerOptions,
    resumes: bool,
}

/// A job that is not yet stored.
struct NewJob {
    folder: PathBuf,
    settings: JobSettings,
    script: String,
}

/// Builds what the tasks need and stores the job. There is none after a dry run or an interrupt.
pub fn create_job(
    run: &RunOptions,
    options: SubmitOptions,
    interrupts: &Cancel,
) -> Result<Option<ClusterJob>> {
    ensure!(run.shard.is_none(), NO_SHARD);
    let terminal = Terminal::new(&run.reports);
    let (mut problems, _) = stages::discover(run, &terminal)?;
    stages::check_destinations(run, &problems, &terminal)?;
    let most_shards =
        if run.times_solvers { problems.len() } else { shard::most_shards(&problems) };
    let work = Work { command: "run", most_shards, workers: run.workers, resumes: run.resume };
    let Some(job) = NewJob::new(work, options)? else { return Ok(None) };
    if let Some(path) = &run.balance {
        stored::read(path)?;
    }
    fill_cache(run, &mut problems, &terminal)?;
    let reports = run.input_reports();
    let inputs =
        problems.iter().flat_map(Problem::files).chain(reports.iter().map(PathBuf::as_path));
    job.store(inputs, interrupts)
}

/// The same for `ojrun eval`, whose tasks build their own samples.
pub fn create_eval_job(
    eval: &EvalOptions,
    options: SubmitOptions,
    interrupts: &Cancel,
) -> Result<Option<ClusterJob>> {
    ensure!(eval.shard.is_none(), NO_SHARD);
    let inputs = [eval.problems.as_path(), &eval.samples];
    let most_shards = count_samples(eval, &Terminal::new(&eval.reports))?;
    for path in inputs {
        ensure!(path.is_file(), "{} is not a regular file, so tasks cannot read it", shown(path));
    }
    let work = Work { command: "eval", most_shards, workers: eval.workers, resumes: eval.resume };
    let Some(job) = NewJob::new(work, options)? else { return Ok(None) };
    job.store(inputs.into_iter(), interrupts)
}

impl NewJob {
    /// Writes the job's script. A dry run prints it, and has no job.
    fn new(work: Work, options: SubmitOptions) -> Result<Option<Self>> {
        let shards = options.shards.min(work.most_shards);
        let folder = ClusterJob::new_folder()?;
        let working_folder = std::env::current_dir()?;
        let cache = cache_folder().unwrap_or_default();
        let script = BatchScript {
            ojrun: &std::env::current_exe()?,
            command: work.command,
            arguments: &options.run_arguments,
            shards,
            has_jobs: work.workers.jobs.is_some(),
            resumes: work.resumes,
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
            Console::default()
                .print_unwrapped(&format!("{script}# sbatch {}\n", script::words(command)));
            return Ok(None);
        }

        // This fails if there is no Slurm, which the user should learn before the builds.
        Slurm::largest_array()?;
        let SubmitOptions { retries, sbatch_options, report_flags, .. } = options;
        let settings = JobSettings {
            working_folder: working_folder.into(),
            shards,
            retries,
            sbatch_options,
            report_flags,
        };
        Ok(Some(Self { folder, settings, script }))
    }

    /// Stores the job with the files that it reads, unless the user has interrupted.
    fn store<'a>(
        self,
        inputs: impl Iterator<Item = &'a Path>,
        interrupts: &Cancel,
    ) -> Result<Option<ClusterJob>> {
        if interrupts.is_requested() {
            return Ok(None);
        }
        let Self { folder, settings, script } = self;
        ClusterJob::create(folder, settings, &script, inputs, &Cache::open_usual()?).map(Some)
    }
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
