//! Runs the program that makes a group's verdict and score of its members'.
//!
//! It speaks as Kattis's graders do: a line of `VERDICT score` for each member, and one in reply.

use std::io::{Seek, Write};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::{Judge, verdict};
use crate::build::Runnable;
use crate::exec::anonymous_file;
use crate::model::{Limits, Verdict};
use crate::text::quoted;
use crate::units::{GIB, MIB};

const WORDS: [(Verdict, &str); 6] = [
    (Verdict::Accepted, "AC"),
    (Verdict::WrongAnswer, "WA"),
    (Verdict::TimeLimit, "TLE"),
    (Verdict::RuntimeError, "RTE"),
    (Verdict::MemoryLimit, "MLE"),
    (Verdict::OutputLimit, "OLE"),
];

impl Judge<'_> {
    pub fn ask_scorer(
        &mut self,
        scorer: &Runnable,
        arguments: &[String],
        members: &[(Verdict, f64)],
    ) -> Result<(Verdict, f64)> {
        let mut input = anonymous_file()?;
        let lines = members.iter().map(|&(verdict, score)| {
            let word = WORDS.iter().find(|it| it.0 == verdict).map_or("WA", |it| it.1);
            format!("{word} {score}\n")
        });
        input.write_all(String::from_iter(lines).as_bytes())?;
        input.rewind()?;

        let folder = self.helpers.empty_folder()?;
        scorer.copy_data_files(&folder).context("cannot copy the scorer's files")?;
        let limits = Limits::new(Duration::from_secs(10), 2 * GIB, MIB);
        let mut launch = scorer.launch(limits, &folder);
        launch.words.extend(arguments.iter().map(Into::into));
        let finished = self.helpers.run(&launch, Some(&input))?;
        if let Some((_, cause)) = verdict::failure(&finished.execution, &limits, false) {
            bail!("the scorer failed: {cause}");
        }
        let reply = finished.output_head(4096)?;
        parse(&reply).with_context(|| {
            format!("the scorer printed {}, and not a line such as \"AC 50\"", quoted(&reply))
        })
    }
}

fn parse(reply: &[u8]) -> Option<(Verdict, f64)> {
    let [word, score] = Vec::from_iter(str::from_utf8(reply).ok()?.split_whitespace())[..] else {
        return None;
    };
    let score = score.parse().ok().filter(|it: &f64| it.is_finite())?;
    Some((WORDS.iter().find(|it| it.1 == word)?.0, score))
}
