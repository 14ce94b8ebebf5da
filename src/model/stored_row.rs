//! A record as reports store it. Whatever a release has written here, later ones must read.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};

use super::{Change, Coverage, Detail, DiffLine, Origin, Points, SkipCause, TestResult, Usage};
use crate::text::escape;
use crate::units::KIB;

#[derive(Default, Serialize, Deserialize)]
pub struct StoredRow {
    pub problem: String,
    pub solver: String,
    pub case: String,
    pub verdict: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wall_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_kib: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_limit_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub job: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cases: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skip_cause: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group_score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group_max: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total_score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total_max: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unmet: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reused: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score_max: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<StoredDetail>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredDetail {
    input: Vec<String>,
    diff: Vec<StoredDiffLine>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    dialogue: Vec<String>,
    stderr: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repeat: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredDiffLine {
    sign: char,
    line: u64,
    text: String,
}

impl From<&TestResult> for StoredRow {
    fn from(record: &TestResult) -> Self {
        let (usage, origin) = (record.usage.as_ref(), record.origin.as_deref());
        let points = record.points.as_deref();
        let milliseconds = |time: Duration| time.as_micros() as f64 / 1e3;
        let if_any = |text: &String| Some(text.clone()).filter(|it| !it.is_empty());
        Self {
            problem: record.problem.clone(),
            solver: record.solver.clone(),
            case: record.case.clone(),
            verdict: record.verdict.code().into(),
            cpu_ms: usage.map(|it| milliseconds(it.cpu)),
            wall_ms: usage.map(|it| milliseconds(it.wall)),
            memory_kib: usage.map(|it| it.memory / KIB),
            exit: usage.and_then(|it| if_any(&it.exit)),
            score: record.score,
            message: if_any(&record.message),
            expected: Some(record.expected.to_string()),
            time_limit_ms: record.time_limit.map(milliseconds),
            input_bytes: record.input_bytes,
            host: origin.and_then(|it| if_any(&it.host)),
            job: origin.and_then(|it| if_any(&it.job)),
            cases: Some(record.coverage.code().into()),
            skip_cause: record.skip_cause.map(|cause| cause.code().into()),
            change: record.change.map(|change| change.code().into()),
            group: points.and_then(|it| if_any(&it.group)),
            group_score: points.and_then(|it| it.group_score),
            group_max: points.and_then(|it| it.group_max),
            total_score: points.and_then(|it| it.total_score),
            total_max: points.and_then(|it| it.total_max),
            unmet: record.unmet.clone(),
            build: record.is_debug.then(|| "debug".into()),
            reused: record.is_reused.then(|| "yes".into()),
            score_max: points.and_then(|it| it.score_max),
            detail: record.detail.as_deref().map(StoredDetail::from),
        }
    }
}

impl StoredRow {
    /// A file can hold anything, so all its text is made printable again.
    pub fn into_record(self) -> Result<TestResult> {
        let time = |ms: f64| {
            Duration::try_from_secs_f64(ms / 1e3).with_context(|| format!("{ms} is not a time"))
        };
        let exact_time =
            |ms: f64| time(ms).map(|_| Duration::from_micros((ms * 1e3).round() as u64));
        let text = |value: Option<String>| escape(value.unwrap_or_default());
        let usage = match (self.cpu_ms, self.wall_ms, self.memory_kib) {
            (Some(cpu), Some(wall), Some(kib)) => Some(Usage {
                cpu: exact_time(cpu)?,
                wall: exact_time(wall)?,
                idle: exact_time(wall)?.saturating_sub(exact_time(cpu)?),
                memory: kib.saturating_mul(KIB),
                exit: text(self.exit),
            }),
            _ => None,
        };
        let Self { group_score, group_max, total_score, total_max, score_max, .. } = self;
        let points = Points {
            group: text(self.group),
            group_score,
            group_max,
            total_score,
            total_max,
            score_max,
        };
        let complaint = |message: String| anyhow!(escape(message));
        Ok(TestResult {
            problem: escape(self.problem),
            solver: escape(self.solver),
            case: escape(self.case),
            verdict: self.verdict.parse().map_err(complaint)?,
            usage,
            score: self.score,
            message: text(self.message),
            expected: self
                .expected
                .map(|it| it.parse())
                .transpose()
                .map_err(complaint)?
                .unwrap_or_default(),
            time_limit: self.time_limit_ms.map(exact_time).transpose()?,
            input_bytes: self.input_bytes,
            coverage: self
                .cases
                .and_then(|it| by_code(&it, Coverage::ALL, Coverage::code).ok())
                .unwrap_or(Coverage::All),
            skip_cause: self
                .skip_cause
                .map(|it| by_code(&it, SkipCause::ALL, SkipCause::code))
                .transpose()?,
            change: self.change.map(|it| by_code(&it, Change::ALL, Change::code)).transpose()?,
            points: (points != Points::default()).then(|| Arc::new(points)),
            unmet: self.unmet.map(escape),
            is_debug: self.build.is_some_and(|it| it.eq_ignore_ascii_case("debug")),
            is_reused: self.reused.is_some(),
            origin: Some(Arc::new(Origin { host: text(self.host), job: text(self.job) })),
            detail: self.detail.map(|detail| Box::new(detail.into())),
        })
    }
}

pub fn by_code<T: Copy, const N: usize>(
    text: &str,
    all: [T; N],
    code: fn(T) -> &'static str,
) -> Result<T> {
    let found = all.into_iter().find(|&it| code(it).eq_ignore_ascii_case(text.trim()));
    found.with_context(|| format!("`{}` is none of {}", escape(text), all.map(code).join(", ")))
}

impl From<&Detail> for StoredDetail {
    fn from(detail: &Detail) -> Self {
        let Detail { input, diff, dialogue, stderr, hint, repeat } = detail.clone();
        let diff = diff.into_iter().map(|it| StoredDiffLine {
            sign: it.sign,
            line: it.number,
            text: it.text,
        });
        Self { input, diff: diff.collect(), dialogue, stderr, hint, repeat }
    }
}

impl From<StoredDetail> for Detail {
    fn from(stored: StoredDetail) -> Self {
        let line = |it: StoredDiffLine| DiffLine {
            sign: if it.sign.is_ascii_graphic() { it.sign } else { ' ' },
            number: it.line,
            text: escape(it.text),
        };
        Self {
            input: stored.input.iter().map(escape).collect(),
            diff: stored.diff.into_iter().map(line).collect(),
            dialogue: stored.dialogue.iter().map(escape).collect(),
            stderr: stored.stderr.iter().map(escape).collect(),
            hint: stored.hint.map(escape),
            repeat: stored.repeat.map(escape),
        }
    }
}
