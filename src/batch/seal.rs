//! Sums up all that a row rests on, so that an earlier result is taken only if none of it has changed.

use std::fmt::Debug;
use std::fs::{self, File, Metadata};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use blake3::{Hash, Hasher};
use walkdir::WalkDir;

use super::Batch;
use super::plan::{Place, Plan};
use crate::build::{Runnable, Stamp};
use crate::judge::Programs;
use crate::model::{Case, Job, Program, Record, Verdict};
use crate::text::read_up_to;

/// Reading a larger file would cost as much as judging it, so its stamp stands for it.
const LARGEST_READ: u64 = 64 << 10;

pub type Seal = u128;

/// Where finished rows are kept for later runs.
pub trait Memory: Sync {
    fn recall(&self, seal: Seal) -> Option<Record>;
    fn keep(&self, seal: Seal, record: &Record);
}

/// Each part is worked out once, by the first worker that needs it.
pub struct Seals<'a> {
    batch: &'a Batch<'a>,
    /// With the files that could change under a run.
    solvers: Vec<OnceLock<(Hash, Vec<PathBuf>)>>,
    problems: Vec<OnceLock<(Hash, Vec<PathBuf>)>>,
    cases: Vec<Vec<OnceLock<Hash>>>,
}

impl<'a> Seals<'a> {
    pub fn new(batch: &'a Batch<'a>, plan: &Plan) -> Self {
        Self {
            batch,
            solvers: vec![OnceLock::new(); plan.solver_count()],
            problems: vec![OnceLock::new(); plan.problems.len()],
            cases: plan.problems.iter().map(|it| vec![OnceLock::new(); it.cases.len()]).collect(),
        }
    }

    pub fn of(&self, job: Job, place: Place, programs: Programs) -> Seal {
        let solver = self.solvers[place.solver].get_or_init(|| {
            let mut hasher = Hasher::new();
            let is_opaque =
                matches!(job.solver.program, Program::Command { .. } | Program::Executable(_));
            add(&mut hasher, (&job.solver.name, self.batch.surroundings.filter(|_| is_opaque)));
            let files = add_program(&mut hasher, &job.solver.program, programs.solver);
            (hasher.finalize(), files)
        });
        let problem = self.problems[place.problem].get_or_init(|| self.of_problem(job, programs));
        let case = self.cases[place.problem][place.case].get_or_init(|| of_case(job.case));
        let mut seal = [0; 16];
        Hasher::new()
            .update(solver.0.as_bytes())
            .update(problem.0.as_bytes())
            .update(case.as_bytes())
            .finalize_xof()
            .fill(&mut seal);
        Seal::from_le_bytes(seal)
    }

    /// Whether a run that has just ended may stand for its seal in later runs.
    pub fn may_keep(&self, job: Job, place: Place, record: &Record) -> bool {
        // A shutdown or a scheduler signals every process, and may reach the solver first.
        let was_ended = |exit: &str| {
            record.verdict == Verdict::RuntimeError
                && ["SIGTERM", "SIGKILL", "SIGHUP", "SIGINT"].contains(&exit)
        };
        let is_final = record.verdict != Verdict::JudgeError
            && record.usage.as_ref().is_some_and(|it| !was_ended(&it.exit));
        let programs = [&self.solvers[place.solver], &self.problems[place.problem]]
            .into_iter()
            .filter_map(OnceLock::get);
        // Of a file that has changed since the start, the run and the seal may have seen different versions.
        let is_steady = |path: &Path| {
            self.batch.cache().holds(path)
                || Stamp::of(path).is_none_or(|it| it.changed < self.batch.started)
        };
        is_final
            && programs
                .flat_map(|it| &it.1)
                .map(PathBuf::as_path)
                .chain(job.case.files())
                .all(is_steady)
    }

    fn of_problem(&self, Job { problem, .. }: Job, programs: Programs) -> (Hash, Vec<PathBuf>) {
        let (mut hasher, mut files, it) = (Hasher::new(), Vec::new(), &problem.settings);
        add(
            &mut hasher,
            (
                &problem.name,
                problem.time_limit(),
                it.overrun,
                it.memory_limit,
                it.output_limit,
                it.passes,
            ),
        );
        add(
            &mut hasher,
            (
                it.comparison,
                it.standard_checker,
                it.raw_input,
                &it.input_file,
                &it.output_file,
                it.is_debug,
                self.batch.host.sandbox,
            ),
        );
        for (judge, runnable) in
            [(&problem.checker, programs.checker), (&problem.interactor, programs.interactor)]
        {
            add(
                &mut hasher,
                judge.as_ref().map(|it| {
                    (it.protocol, it.time_limit, it.memory_limit, it.takes_arguments, it.uses_fifos)
                }),
            );
            if let Some((judge, runnable)) = judge.as_ref().zip(runnable) {
                files.extend(add_program(&mut hasher, &judge.program, runnable));
            }
        }
        (hasher.finalize(), files)
    }
}

fn of_case(case: &Case) -> Hash {
    let (mut hasher, it) = (Hasher::new(), &case.terms);
    add(
        &mut hasher,
        (&case.name, it.time_limit, it.memory_limit, it.comparison, it.worth, it.points_scale),
    );
    add(&mut hasher, (&it.solver_arguments, &it.checker_arguments, case.answer.is_some()));
    case.files().for_each(|file| add_file(&mut hasher, file));
    for entry in it
        .attachments
        .iter()
        .flat_map(|it| WalkDir::new(it).follow_links(true).sort_by_file_name())
        .flatten()
    {
        add(&mut hasher, entry.path());
        add_file(&mut hasher, entry.path());
    }
    hasher.finalize()
}

/// Returns the files that it went by.
fn add_program(hasher: &mut Hasher, program: &Program, runnable: &Runnable) -> Vec<PathBuf> {
    let mut files = runnable.own_files(program);
    add(hasher, (&runnable.method, &files));
    files.iter().for_each(|file| add_file(hasher, file));
    // These are mostly the system's headers, and the build goes by their stamps too.
    let others: Vec<PathBuf> =
        runnable.inputs.iter().filter(|it| !files.contains(it)).cloned().collect();
    others.iter().for_each(|file| add_stamp(hasher, fs::metadata(file).ok()));
    files.extend(
        others.into_iter().filter(|it| Stamp::of(it).is_some_and(|it| is_recent(it.changed))),
    );
    files
}

/// A header that is older cannot change under a build that is over, so it need not be looked at again.
fn is_recent(changed: SystemTime) -> bool {
    changed.elapsed().ok().is_none_or(|age| age.as_secs() < 3600)
}

fn add_file(hasher: &mut Hasher, path: &Path) {
    // Without the flag, opening a named pipe would wait for a writer.
    let file = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path).ok();
    let metadata = file.as_ref().and_then(|it| it.metadata().ok());
    let length =
        metadata.as_ref().filter(|it| it.is_file() && it.len() <= LARGEST_READ).map(Metadata::len);
    match file.zip(length).and_then(|(file, length)| read_up_to(file, length as usize).ok()) {
        Some(contents) => _ = hasher.update(&contents.len().to_le_bytes()).update(&contents),
        None => add_stamp(hasher, metadata.filter(Metadata::is_file)),
    }
}

fn add_stamp(hasher: &mut Hasher, metadata: Option<Metadata>) {
    add(
        hasher,
        metadata.map(|it| {
            (it.ino(), it.len(), it.mtime(), it.mtime_nsec(), it.ctime(), it.ctime_nsec())
        }),
    );
}

fn add(hasher: &mut Hasher, value: impl Debug) {
    let _ = hasher.write_all(format!("{value:?}\n").as_bytes());
}
