//! A chart of lines. Its places are fractions of its axes, so the script can draw it at any size.

use serde::Serialize;

use super::link::Link;
use super::scale::Scale;
use super::tone::Tone;

#[derive(Serialize)]
pub struct Chart {
    pub title: String,
    pub caption: String,
    pub x: Axis,
    pub y: Axis,
    pub lines: Vec<Line>,
}

#[derive(Serialize)]
pub struct Axis {
    title: String,
    ticks: Vec<(f64, String)>,
    /// Labelled lines across the chart, such as the time limit.
    pub marks: Vec<Mark>,
}

impl Axis {
    pub fn new(title: &str, scale: &Scale) -> Self {
        let ticks = scale.ticks.iter().map(|(value, label)| (scale.place(*value), label.clone()));
        Self { title: title.into(), ticks: ticks.collect(), marks: Vec::new() }
    }
}

#[derive(Serialize)]
pub struct Mark {
    pub place: f64,
    pub label: String,
    pub tone: Tone,
}

#[derive(Serialize)]
pub struct Line {
    pub name: String,
    /// From left to right.
    pub points: Vec<Point>,
}

#[derive(Serialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<(f64, f64)>,
    pub is_failure: bool,
    /// Its numbers in words.
    pub text: String,
    pub link: Link,
}
