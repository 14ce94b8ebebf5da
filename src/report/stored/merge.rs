//! Makes one report of several, and of all the shards of a job the report of one whole run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use crate::fs::shown;
use crate::model::{Coverage, Diagnostic, Origin, Report, Results, TestResult};
use crate::model::{RunId, Shard};
use crate::text::{listed, natural};

#[derive(Default)]
pub struct Merger {
    /// All the rows, in the order of the files.
    report: Report,
    /// For each of its parts, the name of the file.
    sources: Vec<Arc<str>>,
    /// The number of rows of each job or shard, and the first file that has any.
    jobs: BTreeMap<RunId, (usize, Arc<str>)>,
    hosts: BTreeSet<String>,
    empty: Vec<String>,
    /// By path, what shards have read, and the first of them to read it.
    files_read: BTreeMap<String, (String, Arc<str>)>,
    /// Whether a run with a gate has come as a CSV that does not have its regressions.
    has_lost_findings: bool,
}

impl Merger {
    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        let report = super::read_even_if_empty(path)?;
        self.has_lost_findings |= report.lacks_regressions
            && report.results.parts().first().is_some_and(|it| it.load()[0].change.is_some());
        self.add(report, &shown(path))
    }

    pub fn add(&mut self, report: Report, name: &str) -> Result<()> {
        let (name, mut jobs): (Arc<str>, BTreeMap<String, usize>) = (name.into(), BTreeMap::new());
        self.empty.extend(report.results.is_empty().then(|| name.to_string()));
        for part in report.results.parts() {
            let rows = part.load();
            for Origin { host, job } in rows.iter().filter_map(|row| row.origin.as_deref()) {
                *jobs.entry(job.clone()).or_default() += 1;
                self.hosts
                    .extend((!host.is_empty() && !self.hosts.contains(host)).then(|| host.clone()));
            }
            self.report.results.push(rows.to_vec());
            self.sources.push(name.clone());
        }
        for (job, rows) in
            jobs.into_iter().filter_map(|(text, rows)| Some((RunId::parse(&text)?, rows)))
        {
            self.check_fit(&job, &name)?;
            self.jobs.entry(job).or_insert((0, name.clone())).0 += rows;
        }
        for (path, contents) in report.files_read {
            let (known, other) =
                self.files_read.entry(path.clone()).or_insert((contents.clone(), name.clone()));
            if *known != contents {
                bail!(
                    "{name} is from another job than {other}: their programs read different versions of {path}"
                );
            }
        }
        self.report.ratios.extend(report.ratios);
        // Each shard has found those that are about the job as a whole.
        let findings = report.findings.into_iter().filter(|it| !self.report.findings.contains(it));
        self.report.findings.extend(Vec::from_iter(findings));
        self.report.incomplete.extend(report.incomplete);
        Ok(())
    }

    /// A shard goes only with the other shards of its job.
    fn check_fit(&self, job: &RunId, name: &str) -> Result<()> {
        if let Some((share, (_, other))) = job.share.as_ref().zip(self.jobs.get(job)) {
            bail!("shard {} is there twice: in {other} and in {name}", share.shard);
        }
        let Some((first, (_, other))) = self.jobs.first_key_value() else { return Ok(()) };
        let difference = match (&first.share, &job.share) {
            (None, None) => return Ok(()),
            (None, _) | (_, None) => "only one of them is a shard",
            _ if !first.has_rows_of(job) => "they have other problems, solvers or cases",
            (Some(a), Some(b)) if a.shard.count != b.shard.count => {
                "they are divided into different numbers of shards"
            }
            (Some(a), Some(b)) if a.fingerprint != b.fingerprint => {
                "their sources, cases, settings or balancing differ"
            }
            _ => return Ok(()),
        };
        bail!("{name} is from another job than {other}: {difference} ({job} and {first})")
    }

    /// The report, and what is to be said of it.
    pub fn finish(self) -> Result<(Report, Vec<Diagnostic>)> {
        let is_sharded = self.jobs.keys().any(|it| it.share.is_some());
        // A job may have more shards than pieces.
        if let Some(name) = self.empty.first().filter(|_| !is_sharded) {
            bail!("cannot read {name}: it has no rows");
        }
        let mut notes = if is_sharded { self.gaps_in_shards() } else { self.gaps_in_jobs() };
        let is_whole = is_sharded && self.missing_rows() == 0;
        let is_incomplete = self.jobs.keys().any(|it| it.is_incomplete);
        let whole = self.jobs.keys().next().filter(|_| is_whole);
        let results = self.sorted(
            whole.map(|it| RunId { share: None, is_incomplete, ..it.clone() }.to_string()),
        )?;
        if is_incomplete && self.report.incomplete.is_empty() {
            notes.push(Diagnostic::skipped("a part of the job has no rows; the run's own output or its `--json` report says why"));
        }
        if self.hosts.len() > 1 {
            notes.push(Diagnostic::info(format!(
                "the timings come from different hosts: {}",
                listed(&self.hosts)
            )));
        }
        if self.has_lost_findings {
            let text = "slowdowns, worse scores and vanished cases are not in a CSV without the column `regressions`";
            // Each shard has seen only a part, so their merge is what decides.
            notes.push(if is_sharded {
                Diagnostic::skipped(text)
            } else {
                Diagnostic::warning(text)
            });
        }
        notes.extend(self.report.incomplete.iter().cloned());
        // Shards that are merged in several steps must still be checked against each other.
        let files_read = self.files_read.into_iter().filter(|_| !is_whole);
        let files_read = files_read.map(|(path, (contents, _))| (path, contents)).collect();
        Ok((Report { results, files_read, ..self.report }, notes))
    }

    fn missing_rows(&self) -> usize {
        self.jobs
            .keys()
            .next()
            .map_or(0, |it| it.rows)
            .saturating_sub(self.jobs.values().map(|it| it.0).sum())
    }

    /// A report that has lost rows must not pass for a whole one.
    fn gaps_in_jobs(&self) -> Vec<Diagnostic> {
        let short = self.jobs.iter().filter(|(job, (rows, _))| *rows < job.rows);
        short
            .map(|(job, (rows, _))| {
                Diagnostic::skipped(format!(
                    "only {rows} of the {} rows of job {job} are here",
                    job.rows
                ))
            })
            .collect()
    }

    fn gaps_in_shards(&self) -> Vec<Diagnostic> {
        let shares = Vec::from_iter(self.jobs.keys().filter_map(|it| it.share.as_ref()));
        let (count, present) =
            (shares[0].shard.count, BTreeSet::from_iter(shares.iter().map(|it| it.shard.number)));
        // The shards without rows are the last ones.
        let absent =
            (1..=count.saturating_sub(self.empty.len())).filter(|it| !present.contains(it));
        let absent: Vec<String> =
            absent.map(|number| Shard { number, count }.to_string()).collect();
        let error = match (self.missing_rows(), &absent[..]) {
            (0, _) => return Vec::new(),
            (rows, []) => anyhow!("{rows} of the job's rows are missing from its shards"),
            (rows, [only]) => {
                anyhow!("shard {only} is missing, and with it {rows} of the job's rows")
            }
            (rows, _) => anyhow!(
                "the shards {} are missing, and with them {rows} of the job's rows",
                listed(&absent)
            ),
        };
        vec![Diagnostic::error(&error)]
    }

    /// Rows of a job that is now `whole` get its id.
    fn sorted(&self, whole: Option<String>) -> Result<Results> {
        let mut parts = Vec::from_iter(self.report.results.parts().iter().zip(&self.sources));
        parts.sort_by(|(a, _), (b, _)| {
            natural(&a.problem, &b.problem).then_with(|| natural(&a.solver, &b.solver))
        });
        let mut sorted = Results::default();
        for parts in parts.chunk_by(|(a, _), (b, _)| a.problem == b.problem && a.solver == b.solver)
        {
            let mut rows: Vec<(TestResult, &str)> = Vec::new();
            parts.iter().for_each(|(part, source)| {
                rows.extend(part.load().iter().map(|row| (row.clone(), &***source)))
            });
            rows.sort_by(|a, b| natural(&a.0.case, &b.0.case));
            if let Some([(row, other), (_, file)]) =
                rows.windows(2).find(|it| it[0].0.case == it[1].0.case)
            {
                let TestResult { problem, solver, case, .. } = &row;
                bail!(
                    "{file} repeats a row of {other}: problem {problem}, solver {solver}, case {case}"
                );
            }
            sorted.push(
                rows.into_iter()
                    .map(|(row, _)| if let Some(job) = &whole { as_whole(row, job) } else { row })
                    .collect(),
            );
        }
        Ok(sorted)
    }
}

fn as_whole(row: TestResult, job: &str) -> TestResult {
    let origin =
        row.origin.as_ref().map(|it| Arc::new(Origin { host: it.host.clone(), job: job.into() }));
    TestResult {
        origin,
        coverage: if row.coverage == Coverage::Shard { Coverage::All } else { row.coverage },
        ..row
    }
}
