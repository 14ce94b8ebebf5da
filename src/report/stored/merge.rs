//! Merges reports. All the shards of a run become the report of one whole run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};

use super::read::read_even_if_empty;
use crate::fs::shown;
use crate::model::{Coverage, Diagnostic, Origin, Report, Results, RunId, Shard, TestResult};
use crate::text::{listed, natural};

#[derive(Default)]
pub struct Merger {
    /// Everything that has been added, in the order of the files.
    report: Report,
    /// The file that each part of `report.results` came from.
    sources: Vec<Arc<str>>,
    /// The runs or shards that the rows came from.
    runs: BTreeMap<RunId, RowsOfRun>,
    hosts: BTreeSet<String>,
    empty_files: Vec<String>,
    /// For each path of `report.files_read`, the first report that has it.
    first_readers: BTreeMap<String, Arc<str>>,
    /// Whether a run with a regression check came as a CSV without the column `regressions`.
    has_lost_findings: bool,
}

struct RowsOfRun {
    count: usize,
    first_file: Arc<str>,
}

impl Merger {
    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        let report = read_even_if_empty(path)?;
        self.has_lost_findings |= report.lacks_regressions
            && report.results.parts().first().is_some_and(|part| part.load()[0].change.is_some());
        self.add(report, &shown(path))
    }

    /// Adds a report. `name` is what messages call it.
    pub fn add(&mut self, mut report: Report, name: &str) -> Result<()> {
        if report.results.is_empty() {
            self.empty_files.push(name.into());
        }
        let has_history = !report.history.is_empty() || !self.report.history.is_empty();
        ensure!(
            !has_history || self.sources.is_empty(),
            "cannot add {name}: the report of a history cannot be merged with another"
        );
        // A class's sheet describes only the rows that it came with.
        self.report.class = report.class.filter(|_| self.sources.is_empty());
        let name: Arc<str> = name.into();
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for part in report.results.parts() {
            let results = part.load();
            for origin in results.iter().filter_map(|result| result.origin.as_deref()) {
                *counts.entry(origin.job.clone()).or_default() += 1;
                if !origin.host.is_empty() && !self.hosts.contains(&origin.host) {
                    self.hosts.insert(origin.host.clone());
                }
            }
            self.report.results.push(results.to_vec());
            self.sources.push(name.clone());
        }
        for (id, count) in counts {
            let Some(run) = RunId::parse(&id) else { continue };
            self.ensure_compatible(&run, &name)?;
            let none_yet = RowsOfRun { count: 0, first_file: name.clone() };
            self.runs.entry(run).or_insert(none_yet).count += count;
        }
        for (path, hash) in report.files_read {
            let other = self.first_readers.entry(path.clone()).or_insert(name.clone());
            let known = self.report.files_read.entry(path.clone()).or_insert(hash.clone());
            ensure!(
                *known == hash,
                "{name} is from a different run than {other}: their programs read different versions of {path}"
            );
        }
        // Every shard has the findings that are about the run as a whole.
        report.findings.retain(|finding| !self.report.findings.contains(finding));
        self.report.findings.extend(report.findings);
        report.commands.retain(|command| !self.report.commands.contains(command));
        self.report.commands.extend(report.commands);
        if self.report.folder.is_empty() {
            self.report.folder = report.folder;
        }
        self.report.objectives.extend(report.objectives);
        self.report.ratios.extend(report.ratios);
        self.report.timings.extend(report.timings);
        self.report.history.extend(report.history);
        self.report.incomplete.extend(report.incomplete);
        Ok(())
    }

    /// Fails if a shard would be merged with anything but the other shards of its run.
    fn ensure_compatible(&self, run: &RunId, name: &str) -> Result<()> {
        if let Some(id) = &run.shard
            && let Some(RowsOfRun { first_file: other, .. }) = self.runs.get(run)
        {
            bail!("shard {} occurs twice: in {other} and in {name}", id.shard);
        }
        let Some((first, rows)) = self.runs.first_key_value() else { return Ok(()) };
        let difference = match (&first.shard, &run.shard) {
            (None, None) => return Ok(()),
            (None, _) | (_, None) => "only one of them is a shard",
            _ if !first.has_rows_of(run) => "they have other problems, solvers or cases",
            (Some(a), Some(b)) if a.shard.count != b.shard.count => {
                "they are divided into different numbers of shards"
            }
            (Some(a), Some(b)) if a.fingerprint != b.fingerprint => {
                "their sources, cases, settings or balancing differ"
            }
            _ => return Ok(()),
        };
        let other = &rows.first_file;
        bail!("{name} is from a different run than {other}: {difference} ({run} and {first})")
    }

    /// The merged report, and the diagnostics about it.
    pub fn finish(mut self) -> Result<(Report, Vec<Diagnostic>)> {
        let is_sharded = self.runs.keys().any(|run| run.shard.is_some());
        // Only a shard can be empty, when there are more shards than work to divide.
        if !is_sharded && let Some(name) = self.empty_files.first() {
            bail!("cannot read {name}: it has no rows");
        }
        let is_incomplete = self.runs.keys().any(|run| run.is_incomplete);
        let mut whole_id = None;
        if let Some(run) = self.runs.keys().next()
            && is_sharded
            && self.missing_rows() == 0
        {
            whole_id = Some(RunId { shard: None, is_incomplete, ..run.clone() }.to_string());
            // Only a partial merge keeps these, to check the shards that are added later.
            self.report.files_read.clear();
        }
        let results = self.sorted(whole_id.as_deref())?;

        let mut diagnostics = if is_sharded { self.gaps_in_shards() } else { self.gaps_in_runs() };
        if is_incomplete && self.report.incomplete.is_empty() {
            let text = "the run was incomplete; its output or its `--json` report says why";
            diagnostics.push(Diagnostic::skipped(text));
        }
        if self.hosts.len() > 1 {
            let text = format!("the timings come from different hosts: {}", listed(&self.hosts));
            diagnostics.push(Diagnostic::info(text));
        }
        if self.has_lost_findings {
            let text = "the CSV has no `regressions` column, so it cannot show slowdowns, worse scores or vanished cases";
            // The merge of shards decides whether their run passes, so it must not miss any.
            let diagnostic = if is_sharded { Diagnostic::skipped } else { Diagnostic::warning };
            diagnostics.push(diagnostic(text));
        }
        diagnostics.extend(self.report.incomplete.iter().cloned());
        Ok((Report { results, ..self.report }, diagnostics))
    }

    /// How many rows of a sharded run are in none of the reports.
    fn missing_rows(&self) -> usize {
        let expected = self.runs.keys().next().map_or(0, |run| run.rows);
        expected.saturating_sub(self.runs.values().map(|rows| rows.count).sum())
    }

    /// A diagnostic for each run that has lost rows, so that it does not seem complete.
    fn gaps_in_runs(&self) -> Vec<Diagnostic> {
        let mut gaps = Vec::new();
        for (run, RowsOfRun { count, .. }) in &self.runs {
            if *count < run.rows {
                let text = format!("only {count} of the {} rows of run {run} were found", run.rows);
                gaps.push(Diagnostic::skipped(text));
            }
        }
        gaps
    }

    fn gaps_in_shards(&self) -> Vec<Diagnostic> {
        let present: BTreeSet<Shard> =
            self.runs.keys().filter_map(|run| Some(run.shard.as_ref()?.shard)).collect();
        let count = present.first().map_or(0, |shard| shard.count);
        let mut absent = Vec::new();
        // The shards without rows are the last ones.
        for number in 1..=count.saturating_sub(self.empty_files.len()) {
            let shard = Shard { number, count };
            if !present.contains(&shard) {
                absent.push(shard.to_string());
            }
        }
        let error = match (self.missing_rows(), &absent[..]) {
            (0, _) => return Vec::new(),
            (rows, []) => anyhow!("{rows} of the run's rows are missing from its shards"),
            (rows, [only]) => {
                anyhow!("shard {only} is missing, and with it {rows} of the run's rows")
            }
            (rows, _) => anyhow!(
                "the shards {} are missing, and with them {rows} of the run's rows",
                listed(&absent)
            ),
        };
        vec![Diagnostic::error(&error)]
    }

    /// All results in order, or an error if one occurs twice. With `whole_id`, they become that run's.
    fn sorted(&self, whole_id: Option<&str>) -> Result<Results> {
        let mut parts = Vec::from_iter(self.report.results.parts().iter().zip(&self.sources));
        parts.sort_by(|(a, _), (b, _)| {
            natural(&a.problem, &b.problem).then_with(|| natural(&a.solver, &b.solver))
        });
        let mut sorted = Results::default();
        for group in parts.chunk_by(|(a, _), (b, _)| a.problem == b.problem && a.solver == b.solver)
        {
            let mut rows = Vec::new();
            for (part, file) in group {
                rows.extend(part.load().iter().map(|result| (result.clone(), file)));
            }
            rows.sort_by(|(a, _), (b, _)| natural(&a.case, &b.case));
            for [(previous, other), (result, file)] in rows.array_windows() {
                let TestResult { problem, solver, case, .. } = result;
                ensure!(
                    *case != previous.case,
                    "{file} repeats a row of {other}: problem {problem}, solver {solver}, case {case}"
                );
            }
            let mut results: Vec<TestResult> = rows.into_iter().map(|(result, _)| result).collect();
            if let Some(id) = whole_id {
                move_to_whole_run(&mut results, id);
            }
            sorted.push(results);
        }
        Ok(sorted)
    }
}

fn move_to_whole_run(results: &mut [TestResult], id: &str) {
    for result in results {
        if let Some(origin) = &mut result.origin {
            *origin = Arc::new(Origin { job: id.into(), ..Origin::clone(origin) });
        }
        if result.coverage == Coverage::Shard {
            result.coverage = Coverage::All;
        }
    }
}
