//! Builds the cases under `data`, each with the arguments that it inherits.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::data::{DataCase, DataEntry, DataFolder};
use super::flags;
use super::keys::Inherited;
use super::manifest::Manifest;
use crate::formats::shared::spec::ProblemSpec;
use crate::formats::shared::yaml::{Entries, Value};
use crate::fs::{file_name, file_stem, is_present};
use crate::model::{Case, CaseSettings};

/// Adds the cases and the invalid inputs.
pub fn read(data: &DataFolder, manifest: &Manifest, spec: &mut ProblemSpec) -> Result<()> {
    let input_validators = spec.validators.iter().map(|validator| validator.name.clone()).collect();
    let reader = CaseReader { manifest, input_validators };
    let inherited = Inherited::default().with(data.settings.as_deref());
    for folder in data.folders() {
        let cases =
            if folder.has_invalid_inputs() { &mut spec.invalid_inputs } else { spec.cases_mut() };
        reader.add_folder(folder, &inherited, cases)?;
    }
    // `ojrun list` shows the comparison of the last case, which is a secret one if there is any.
    if let Some(comparison) = spec.cases.last().and_then(|case| case.settings.comparison) {
        spec.overrides = std::mem::take(&mut spec.overrides).with_comparison(comparison);
    }
    Ok(())
}

struct CaseReader<'a> {
    manifest: &'a Manifest,
    input_validators: Vec<String>,
}

impl CaseReader<'_> {
    fn add_folder(
        &self,
        folder: &DataFolder,
        outer: &Inherited,
        cases: &mut Vec<Case>,
    ) -> Result<()> {
        let inherited = outer.with(folder.settings.as_deref());
        let shared = Arc::new(self.settings(&inherited)?);
        for entry in &folder.entries {
            match entry {
                DataEntry::Folder(inner) => self.add_folder(inner, &inherited, cases)?,
                DataEntry::Case(case) => cases.push(self.case(case, &inherited, &shared)?),
            }
        }
        Ok(())
    }

    /// Builds a case. Unless it has settings or attachments of its own, it shares its folder's.
    fn case(&self, case: &DataCase, outer: &Inherited, shared: &Arc<CaseSettings>) -> Result<Case> {
        let attachments = Some(case.input.with_extension("files")).filter(|path| path.is_dir());
        let settings = if case.settings.is_none() && attachments.is_none() {
            shared.clone()
        } else {
            let inherited = outer.with(case.settings.as_deref());
            Arc::new(CaseSettings { attachments, ..self.settings(&inherited)? })
        };
        Ok(Case {
            name: case.name.clone(),
            input: case.input.clone(),
            answer: Some(case.input.with_extension("ans")).filter(|path| is_present(path)),
            settings,
            ..Case::default()
        })
    }

    fn settings(&self, inherited: &Inherited) -> Result<CaseSettings> {
        let mut settings = CaseSettings::default();
        if let Some(arguments) = inherited.get(|keys| &keys.args) {
            settings.solver_arguments = arguments.words()?;
        }
        if let Some(arguments) =
            inherited.get(|keys| keys.input_validator_args.or(&keys.input_validator_flags))
        {
            settings.validator_arguments = self.input_validator_arguments(arguments)?;
        }
        // The group's arguments for the output validator come after those of `problem.yaml`.
        let own = inherited.get(|keys| keys.output_validator_args.or(&keys.output_validator_flags));
        for arguments in [&self.manifest.validator_flags].into_iter().chain(own) {
            settings.checker_arguments.extend(match arguments.as_map() {
                Some(keys) => keys.flags.words()?,
                None => arguments.words()?,
            });
            if !self.manifest.has_output_validator {
                let comparison = flags::comparison(&settings.checker_arguments);
                settings.comparison = Some(comparison.map_err(|text| arguments.place.error(text))?);
            }
        }
        Ok(settings)
    }

    /// The arguments by validator, where the empty name means all. The value is a list of words,
    /// `{name: NAME, flags: WORDS}`, or `{NAME: WORDS, ...}`.
    fn input_validator_arguments(
        &self,
        value: &Value<Entries<Value>>,
    ) -> Result<BTreeMap<String, Vec<String>>> {
        let Some(map) = value.as_map() else {
            return Ok([(String::new(), value.words()?)].into());
        };
        let by_key: BTreeMap<&str, &Value> =
            map.entries().map(|(key, value)| (&*key.name, value)).collect();
        let get = |key| by_key.get(key).filter(|value| !value.is_null());
        if let Some(flags) = get("flags") {
            let name = match get("name") {
                Some(name) => self.full_name(name.text()?),
                None => String::new(),
            };
            return Ok([(name, flags.words()?)].into());
        }
        map.entries().map(|(key, words)| Ok((self.full_name(&key.name), words.words()?))).collect()
    }

    /// The name of the input validator that `name` means, which may lack the file's extension.
    fn full_name(&self, name: &str) -> String {
        let is_meant = |validator: &&String| {
            let path = Path::new(validator);
            file_name(path) == name || file_stem(path) == name
        };
        self.input_validators.iter().find(is_meant).cloned().unwrap_or(name.into())
    }
}
