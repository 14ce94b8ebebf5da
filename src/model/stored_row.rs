//! A result as reports and the journal store it. Later releases must read what earlier ones wrote.

use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};
use strum::VariantNames;

use super::{Clues, Coverage, Detail, DiffLine, Origin, Points, TestResult, Usage};
use crate::text::escape;
use crate::units::KIB;

/// One row of a report. A new field also needs a line in `LastCells` in `report/csv.rs`.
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
    pub start: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instructions: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<StoredDetail>,
}

#[derive(Serialize, Deserialize)]
struct StoredDiffLine {
    sign: char,
    line: u64,
    text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    at: Option<usize>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredDetail {
    input: Vec<String>,
    diff: Vec<StoredDiffLine>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    answer: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    output: Vec<String>,
    #[serde(rename = "dialogue", skip_serializing_if = "Vec::is_empty")]
    transcript: Vec<String>,
    stderr: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeat: Option<String>,
}

impl From<&TestResult> for StoredRow {
    fn from(result: &TestResult) -> Self {
        let usage = result.usage.as_ref();
        let origin = result.origin.as_deref();
        let no_points = Points::default();
        let points = result.points.as_deref().unwrap_or(&no_points);
        let milliseconds = |time: Duration| time.as_micros() as f64 / 1e3;
        let non_empty = |text: &String| (!text.is_empty()).then(|| text.clone());
        Self {
            problem: result.problem.clone(),
            solver: result.solver.clone(),
            case: result.case.clone(),
            verdict: code(result.verdict),
            cpu_ms: usage.map(|usage| milliseconds(usage.cpu)),
            wall_ms: usage.map(|usage| milliseconds(usage.wall)),
            memory_kib: usage.map(|usage| usage.memory / KIB),
            exit: usage.and_then(|usage| non_empty(&usage.exit)),
            score: result.score,
            message: non_empty(&result.message),
            expected: Some(result.expected.to_string()),
            time_limit_ms: result.time_limit.map(milliseconds),
            input_bytes: result.input_bytes,
            host: origin.and_then(|origin| non_empty(&origin.host)),
            job: origin.and_then(|origin| non_empty(&origin.job)),
            cases: Some(code(result.coverage)),
            skip_cause: result.skip_cause.map(code),
            change: result.change.map(code),
            group: non_empty(&points.group),
            group_score: points.group_score,
            group_max: points.group_max,
            total_score: points.total_score,
            total_max: points.total_max,
            unmet: result.unmet.clone(),
            build: result.is_debug.then(|| "debug".into()),
            reused: result.is_reused.then(|| "yes".into()),
            score_max: points.score_max,
            start: usage.filter(|usage| usage.is_warm).map(|_| "warm".into()),
            commit: origin.and_then(|origin| non_empty(&origin.commit)),
            date: origin.and_then(|origin| non_empty(&origin.date)),
            instructions: usage.and_then(|usage| usage.instructions),
            detail: result.detail.as_deref().map(StoredDetail::from),
        }
    }
}

impl StoredRow {
    /// Converts the row back. A file can contain anything, so all its text is escaped again.
    pub fn into_result(self) -> Result<TestResult> {
        let text = |value: Option<String>| escape(value.unwrap_or_default());
        let usage = match (self.cpu_ms, self.wall_ms, self.memory_kib) {
            (Some(cpu_ms), Some(wall_ms), Some(kib)) => {
                let cpu = duration(cpu_ms)?;
                let wall = duration(wall_ms)?;
                let idle = wall.saturating_sub(cpu);
                let memory = kib.saturating_mul(KIB);
                let is_warm = self.start.is_some_and(|start| start.eq_ignore_ascii_case("warm"));
                Some(Usage {
                    cpu,
                    wall,
                    idle,
                    memory,
                    exit: text(self.exit),
                    is_warm,
                    instructions: self.instructions,
                    ..Usage::default()
                })
            }
            _ => None,
        };
        let Self { group_score, group_max, total_score, total_max, score_max, .. } = self;
        let group = text(self.group);
        let points = Points {
            group,
            group_score,
            group_max,
            total_score,
            total_max,
            score_max,
            groups_without_rows: Vec::new(),
        };
        let escaped_error = |message: String| anyhow!(escape(message));
        let verdict = self.verdict.parse().map_err(escaped_error)?;
        let expected = self.expected.as_deref().unwrap_or("AC").parse().map_err(escaped_error)?;
        Ok(TestResult {
            problem: escape(self.problem),
            solver: escape(self.solver),
            case: escape(self.case),
            verdict,
            usage,
            score: self.score,
            message: text(self.message),
            expected,
            time_limit: self.time_limit_ms.map(duration).transpose()?,
            input_bytes: self.input_bytes,
            coverage: self.cases.and_then(|code| parse_code(&code).ok()).unwrap_or(Coverage::All),
            skip_cause: self.skip_cause.as_deref().map(parse_code).transpose()?,
            change: self.change.as_deref().map(parse_code).transpose()?,
            points: (points != Points::default()).then(|| Arc::new(points)),
            unmet: self.unmet.map(escape),
            is_debug: self.build.is_some_and(|build| build.eq_ignore_ascii_case("debug")),
            is_reused: self.reused.is_some(),
            origin: Some(Arc::new(Origin {
                host: text(self.host),
                job: text(self.job),
                commit: text(self.commit),
                date: text(self.date),
            })),
            detail: self.detail.map(|detail| Box::new(detail.into())),
        })
    }
}

/// Converts milliseconds to a time, rounded to the microseconds that reports store.
fn duration(ms: f64) -> Result<Duration> {
    Duration::try_from_secs_f64(ms / 1e3).with_context(|| format!("{ms} is not a time"))?;
    Ok(Duration::from_micros((ms * 1e3).round() as u64))
}

fn code(variant: impl Into<&'static str>) -> String {
    variant.into().to_owned()
}

/// Parses the stored code of an enum's variant. The error lists the valid codes.
pub fn parse_code<T: FromStr + VariantNames>(text: &str) -> Result<T> {
    let variant = text.trim().parse().ok();
    variant.with_context(|| format!("`{}` is not one of {}", escape(text), T::VARIANTS.join(", ")))
}

impl From<&Detail> for StoredDetail {
    fn from(detail: &Detail) -> Self {
        let Detail { input, diff, answer, output, transcript, stderr, hint, repeat, clues: _ } =
            detail.clone();
        let stored =
            |DiffLine { sign, number, text, at }| StoredDiffLine { sign, line: number, text, at };
        let diff = diff.into_iter().map(stored).collect();
        Self { input, diff, answer, output, transcript, stderr, hint, repeat }
    }
}

impl From<StoredDetail> for Detail {
    fn from(stored: StoredDetail) -> Self {
        let printable = |line: StoredDiffLine| DiffLine {
            sign: if line.sign.is_ascii_graphic() { line.sign } else { ' ' },
            number: line.line,
            text: escape(line.text),
            at: line.at,
        };
        Self {
            input: stored.input.iter().map(escape).collect(),
            diff: stored.diff.into_iter().map(printable).collect(),
            answer: stored.answer.iter().map(escape).collect(),
            output: stored.output.iter().map(escape).collect(),
            transcript: stored.transcript.iter().map(escape).collect(),
            stderr: stored.stderr.iter().map(escape).collect(),
            hint: stored.hint.map(escape),
            repeat: stored.repeat.map(escape),
            clues: Clues::default(),
        }
    }
}
