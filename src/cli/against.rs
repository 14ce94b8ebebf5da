//! `ojrun run --against`: judges old and new, then times them side by side.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result};

use super::session::Session;
use crate::analysis::gate::{self, Allowance};
use crate::analysis::speed::{DEFAULT_MARGIN, Standard};
use crate::analysis::{Standing, score_change};
use crate::batch::{Batch, Entrant, Judging, Prepared};
use crate::language::Languages;
use crate::model::{
    Case, Change, Diagnostic, Finding, Problem, Ratio, Record, Report, Rows, Verdict,
};
use crate::revision::{Checkout, Former, Revision};
use crate::text::{about, counted, listed, shown, slashed};

pub struct Against<'a> {
    pub revision: &'a Revision,
    pub max_slowdown: f64,
    pub budget: Duration,
}

/// A solver by its problem's name and its own.
type Key = (String, String);

/// A changed solver, then and now.
struct Pair<'a> {
    new: Entrant<'a>,
    old: Entrant<'a>,
    /// The cases that both passed.
    cases: Vec<&'a Case>,
}

impl Against<'_> {
    pub fn judge(
        &self,
        session: &Session,
        batch: &Batch,
        prepared: &Prepared,
        report: &mut Report,
    ) -> Result<()> {
        let checkout = Checkout::new(self.revision, &session.problems, batch)
            .with_context(|| format!("cannot check out {}", self.revision.name))?;
        let (old_problems, formers) = self.old_problems(session, &checkout, prepared)?;
        let old_prepared = batch.build(&old_problems);
        let old_records = batch.judge(&old_prepared, Judging::default());
        // That the old one cannot be built here says nothing of what it would have printed.
        let old_rows = old_records.to_vec();
        let runs = old_rows.iter().filter(|row| row.verdict != Verdict::CompileError);
        let before: HashMap<[&str; 3], &Record> = runs.map(|it| (it.key(), it)).collect();
        let change_of = |_, row: &Record| {
            let before = match formers[&key(row)] {
                Former::Unchanged => Some(row.verdict),
                _ if row.verdict == Verdict::CompileError => None,
                _ => before.get(&row.key()).map(|it| it.verdict),
            };
            Some(Change::of(row, before))
        };
        report.records = session.judge(batch, prepared, None, &change_of);
        report.findings = gate::changes(&report.records);
        report.findings.extend(Standing::all(&report.records).filter_map(|Standing { rows }| {
            let earlier = Vec::from_iter(rows.iter().map(|row| before.get(&row.key()).copied()));
            score_change::finding(&session.problems, &rows, &earlier)
        }));
        self.account_for_untimed(&formers, &old_records, batch);
        self.remark_on_checkout(&checkout, &old_prepared, batch);
        self.remark_on_references(&checkout, &session.problems, batch);

        let mut olds: HashMap<Key, (Standing, Option<Entrant>)> = Standing::all(&old_records)
            .zip(old_prepared.entrants())
            .map(|it| (key(it.0.first()), it))
            .collect();
        let pair = |(standing, new): (Standing, _)| {
            let (old_standing, old) = olds.remove(&key(standing.first()))?;
            Pair::of([standing, old_standing], new?, old?)
        };
        let pairs: Vec<Pair> =
            Standing::all(&report.records).zip(prepared.entrants()).filter_map(pair).collect();
        let allowance = Allowance {
            standard: Standard::new(pairs.len(), DEFAULT_MARGIN),
            max_slowdown: self.max_slowdown,
        };
        for pair in &pairs {
            let (ratio, finding) = self.time(batch, pair, allowance)?;
            report.ratios.push(ratio);
            report.findings.push(finding);
        }
        Ok(())
    }

    /// Today's problems with their changed solvers as they were, and what became of every solver.
    fn old_problems(
        &self,
        session: &Session,
        checkout: &Checkout,
        prepared: &Prepared,
    ) -> Result<(Vec<Problem>, HashMap<Key, Former>)> {
        let (mut problems, mut formers) = (Vec::new(), HashMap::new());
        let mut entrants = prepared.entrants();
        for problem in &session.problems {
            let entrants: Vec<_> = entrants.by_ref().take(problem.solvers.len()).collect();
            let found = checkout.former_solvers(problem, &entrants, &session.request);
            let found = found.with_context(|| {
                format!("cannot read {} at {}", problem.name, self.revision.name)
            })?;
            let solvers: Vec<_> = found.iter().filter_map(Former::changed).cloned().collect();
            if !solvers.is_empty() {
                problems.push(Problem { solvers, validators: Vec::new(), ..problem.clone() });
            }
            formers.extend(
                problem.solvers.iter().map(|it| (problem.name.clone(), it.name.clone())).zip(found),
            );
        }
        Ok((problems, formers))
    }

    fn account_for_untimed(
        &self,
        formers: &HashMap<Key, Former>,
        old_records: &Rows,
        batch: &Batch,
    ) {
        let revision = &self.revision.name;
        let mut absent: Vec<&Key> =
            formers.iter().filter(|it| matches!(it.1, Former::Absent)).map(|it| it.0).collect();
        absent.sort();
        for (problem, solver) in absent {
            batch.note(&Diagnostic::info(format!(
                "{}{solver} is absent at {revision}, so it is judged as new and not timed",
                about(problem)
            )));
        }
        let unchanged =
            formers.values().filter(|former| matches!(former, Former::Unchanged)).count();
        if unchanged > 0 {
            let count = counted(unchanged, "solver");
            batch.note(&Diagnostic::info(format!(
                "unchanged since {revision}, and so not timed: {count}"
            )));
        }
        for standing in Standing::all(old_records).filter(|_| !batch.host.cancel.is_requested()) {
            let is_trouble =
                |row: &&Record| row.usage.is_none() || row.verdict == Verdict::JudgeError;
            if let Some(Record { problem, solver, verdict, message, .. }) =
                standing.rows.iter().find(is_trouble)
            {
                let text = format!(
                    "{}{solver} at {revision} got {verdict}, so it is judged as new and not timed: {message}",
                    about(problem)
                );
                batch.note(&if *verdict == Verdict::CompileError {
                    Diagnostic::warning(text)
                } else {
                    Diagnostic::skipped(text)
                });
            }
        }
    }

    /// A reference that has gone wrong is right by its own answers, and all the others seem always to have failed.
    fn remark_on_references(&self, checkout: &Checkout, problems: &[Problem], batch: &Batch) {
        let references = problems.iter().filter_map(|it| it.workshop.as_ref()?.reference.as_ref());
        for file in
            references.filter_map(|it| it.files().into_iter().find(|it| checkout.has_changed(it)))
        {
            batch.note(&Diagnostic::warning(format!(
                "{} has changed since {}, and today's makes the answers for both sides",
                shown(file),
                self.revision.name
            )));
        }
    }

    fn remark_on_checkout(&self, checkout: &Checkout, old: &Prepared, batch: &Batch) {
        let revision = &self.revision.name;
        for entrant in old.entrants().flatten() {
            if let Some(path) = checkout.leak(entrant).map(|it| shown(&it)) {
                let solver = &entrant.solver.name;
                let text =
                    format!("{solver} at {revision} uses today's {path}, so it is not as it was");
                batch.note(&Diagnostic::skipped(text));
            }
        }
        let languages = Languages::builtin();
        let sources =
            checkout.changes.deleted.iter().filter(|it| languages.by_ending(it).is_some());
        let names = listed(sources.map(|path| slashed(path)));
        if !names.is_empty() {
            batch.note(&Diagnostic::warning(format!("sources deleted since {revision}: {names}")));
        }
    }

    fn time(&self, batch: &Batch, pair: &Pair, allowance: Allowance) -> Result<(Ratio, Finding)> {
        let timings = batch.time(&[pair.new, pair.old], &pair.cases, self.budget, |it| {
            allowance.progress(&it[0], &it[1])
        })?;
        let (new, old, problem) = (&timings.series[0], &timings.series[1], &pair.new.problem.name);
        if allowance.is_exceeded(new, old).is_none() && new.failure.is_none() {
            let text = format!(
                "{}the gate could not tell whether {} has become too slow",
                about(problem),
                new.name
            );
            batch.note(&Diagnostic::warning(text));
        }
        let ratio = allowance.standard.ratio(problem, new, old);
        let ratio = Ratio { reference: format!("{} at {}", old.name, self.revision.name), ..ratio };
        Ok((ratio, allowance.finding(problem, [new, old], &self.revision.name, timings.elapsed)))
    }
}

impl<'a> Pair<'a> {
    fn of([now, then]: [Standing; 2], new: Entrant<'a>, old: Entrant<'a>) -> Option<Self> {
        let both_passed = |&(at, _): &(usize, &Case)| {
            now.rows[at].verdict.is_clean() && then.rows[at].verdict.is_clean()
        };
        let cases: Vec<&Case> =
            new.problem.cases.iter().enumerate().filter(both_passed).map(|it| it.1).collect();
        (!cases.is_empty()).then_some(Self { new, old, cases })
    }
}

fn key(row: &Record) -> Key {
    (row.problem.clone(), row.solver.clone())
}
