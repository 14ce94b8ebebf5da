//! Runs an input validator on one case.

use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::checker::write;
use super::files::CaseFile;
use super::stage::copy_contents;
use super::{Judge, verdict};
use crate::build::Runnable;
use crate::model::{Case, Exit, Limits, Problem, Validator, Verdict};
use crate::text::{ReadFrom, last_line};
use crate::units::{GIB, MIB};

const TIME_LIMIT: Duration = Duration::from_secs(60);

impl Judge<'_> {
    /// Why the validator rejects the input, if it does.
    pub fn objection(
        &mut self,
        problem: &Problem,
        case: &Case,
        validator: &Validator,
        runnable: &Runnable,
    ) -> Result<Option<String>> {
        let input = CaseFile::open(&case.input)?;
        let quirks =
            if problem.settings.raw_input { None } else { input.quirks(self.court.cache)? };
        let cleaned = quirks.map(|it| input.cleaned(it)).transpose()?;
        let folder = self.helpers.empty_folder()?;
        runnable.copy_data_files(&folder).context("cannot copy the validator's files")?;
        case.settings.attachments.iter().try_for_each(|it| copy_contents(it, &folder))?;

        let limits = Limits { wall: TIME_LIMIT, ..Limits::new(TIME_LIMIT, 4 * GIB, 64 * MIB) };
        let mut launch = runnable.launch(limits, &folder);
        if validator.takes_path {
            launch.words.push(
                write(
                    &folder.join("input.txt"),
                    ReadFrom::new(cleaned.as_ref().unwrap_or(&input.file), 0),
                )?
                .into(),
            );
        }
        let own = ["", &validator.name]
            .into_iter()
            .flat_map(|name| case.settings.validator_arguments.get(name));
        launch.words.extend(own.flatten().chain(&case.settings.solver_arguments).map(Into::into));
        launch.access.allow_reading(input.path);
        let finished = self.helpers.run(&launch, Some(cleaned.as_ref().unwrap_or(&input.file)))?;

        let run = finished.execution;
        match verdict::failure(&run, &limits, false) {
            // A failed assertion is how many validators say no.
            None | Some((Verdict::RuntimeError, _)) => {}
            Some((_, cause)) => bail!("{} failed: {cause}", validator.name),
        }
        if matches!(run.exit, Exit::Code(code) if validator.accepting_codes.contains(&code)) {
            return Ok(None);
        }
        let last_words =
            last_line(&finished.error_text()?).or(last_line(&finished.output_head(4096)?));
        Ok(Some(format!(
            "{} rejects the input: {}",
            validator.name,
            last_words.unwrap_or_else(|| format!("it ended with {}", run.exit))
        )))
    }
}
