//! Runs a scorer: the program that computes a group's verdict and score from those of its members.
//!
//! It uses the protocol of Kattis's graders: it reads a line of `VERDICT score` for each member, and
//! prints one such line.

use std::io::{Seek, Write};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::verdict;
use super::worker::Worker;
use crate::build::Runnable;
use crate::exec::anonymous_file;
use crate::model::{Limits, Verdict};
use crate::text::quoted;
use crate::units::{GIB, MIB};

const KATTIS_CODES: [(Verdict, &str); 6] = [
    (Verdict::Accepted, "AC"),
    (Verdict::WrongAnswer, "WA"),
    (Verdict::TimeLimit, "TLE"),
    (Verdict::RuntimeError, "RTE"),
    (Verdict::MemoryLimit, "MLE"),
    (Verdict::OutputLimit, "OLE"),
];

pub fn run_scorer(
    worker: &mut Worker,
    scorer: &Runnable,
    arguments: &[String],
    members: impl Iterator<Item = (Verdict, f64)>,
) -> Result<(Verdict, f64)> {
    let mut lines = String::new();
    for (verdict, score) in members {
        let entry = KATTIS_CODES.iter().find(|(known, _)| *known == verdict);
        lines += &format!("{} {score}\n", entry.map_or("WA", |(_, code)| code));
    }
    let mut input = anonymous_file()?;
    input.write_all(lines.as_bytes())?;
    input.rewind()?;

    let folder = worker.helper_runner.empty_folder()?;
    scorer.copy_data_files(&folder).context("cannot copy the scorer's files")?;
    let limits = Limits::new(Duration::from_secs(10), 2 * GIB, MIB);
    let mut launch = scorer.launch(limits, &folder);
    launch.words.extend(arguments.iter().map(Into::into));
    let finished = worker.helper_runner.run(&launch, Some(&input))?;
    if let Some(failure) = verdict::failure(&finished.execution, &limits, false) {
        bail!("the scorer failed: {}", failure.message);
    }
    let reply = finished.output_head(4096)?;
    parse(&reply).with_context(|| {
        format!("the scorer printed {}, and not a line such as \"AC 50\"", quoted(&reply))
    })
}

fn parse(reply: &[u8]) -> Option<(Verdict, f64)> {
    let [code, score] = Vec::from_iter(str::from_utf8(reply).ok()?.split_whitespace())[..] else {
        return None;
    };
    let (verdict, _) = KATTIS_CODES.iter().find(|(_, known)| *known == code)?;
    Some((*verdict, score.parse().ok().filter(|score: &f64| score.is_finite())?))
}
