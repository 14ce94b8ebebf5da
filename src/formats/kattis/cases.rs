//! Makes cases of the tests under `data`, each with the flags that it inherits.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::data::{DataFolder, Entry, Inherited, Test};
use super::flags;
use super::manifest::Manifest;
use crate::formats::shared::spec::ProblemSpec;
use crate::formats::shared::yaml::Node;
use crate::fs::{file_name, file_stem};
use crate::model::{Case, CaseSettings};

struct Reader<'a> {
    manifest: &'a Manifest,
    has_judge: bool,
    validators: Vec<String>,
}

pub fn read(
    data: &DataFolder,
    manifest: &Manifest,
    has_judge: bool,
    spec: &mut ProblemSpec,
) -> Result<()> {
    let reader = Reader {
        manifest,
        has_judge,
        validators: spec.validators.iter().map(|it| it.name.clone()).collect(),
    };
    let top = Inherited(Vec::from_iter(&data.settings));
    for folder in data.folders() {
        let cases =
            if folder.holds_invalid_inputs() { &mut spec.invalid_inputs } else { spec.cases_mut() };
        reader.add(folder, &top, cases)?;
    }
    // What `ojrun list` shows: that of the last case, which is a secret one if there is any.
    if let Some(comparison) = spec.cases.last().and_then(|case| case.settings.comparison) {
        spec.overrides = std::mem::take(&mut spec.overrides).with_comparison(comparison);
    }
    Ok(())
}

impl Reader<'_> {
    fn add(&self, folder: &DataFolder, outer: &Inherited, cases: &mut Vec<Case>) -> Result<()> {
        let inherited = outer.and(folder.settings.as_ref());
        let shared = Arc::new(self.settings(&inherited)?);
        for entry in &folder.entries {
            match entry {
                Entry::Folder(inner) => self.add(inner, &inherited, cases)?,
                Entry::Test(test) => cases.push(self.case(test, &inherited, &shared)?),
            }
        }
        Ok(())
    }

    fn case(&self, test: &Test, inherited: &Inherited, shared: &Arc<CaseSettings>) -> Result<Case> {
        let attachments = Some(test.input.with_extension("files")).filter(|it| it.is_dir());
        let settings = match (&test.settings, attachments) {
            (None, None) => shared.clone(),
            (own, attachments) => Arc::new(CaseSettings {
                attachments,
                ..self.settings(&inherited.and(own.as_ref()))?
            }),
        };
        let answer =
            Some(test.input.with_extension("ans")).filter(|it| it.symlink_metadata().is_ok());
        Ok(Case {
            name: test.name.clone(),
            input: test.input.clone(),
            answer,
            settings,
            ..Case::default()
        })
    }

    fn settings(&self, inherited: &Inherited) -> Result<CaseSettings> {
        let own_flags = inherited.at(&["output_validator_args", "output_validator_flags"], Ok)?;
        let mut settings = CaseSettings {
            comparison: (!self.has_judge).then(|| flags::comparison(&[]).unwrap_or_default()),
            solver_arguments: inherited.at(&["args"], Node::words)?.unwrap_or_default(),
            validator_arguments: inherited
                .at(&["input_validator_args", "input_validator_flags"], |it| self.by_validator(it))?
                .unwrap_or_default(),
            ..CaseSettings::default()
        };
        for node in self.manifest.validator_flags.iter().chain(own_flags) {
            let words = if node.is_map() {
                node.at(&["flags"], Node::words)?.unwrap_or_default()
            } else {
                node.words()?
            };
            settings.checker_arguments.extend(words);
            if !self.has_judge {
                settings.comparison = Some(
                    flags::comparison(&settings.checker_arguments).map_err(|it| node.fault(it))?,
                );
            }
        }
        Ok(settings)
    }

    /// Words for all validators, `name` and `flags` for one, or words under each one's name.
    fn by_validator(&self, node: &Node) -> Result<BTreeMap<String, Vec<String>>> {
        if !node.is_map() {
            return Ok(BTreeMap::from([(String::new(), node.words()?)]));
        }
        // A name may leave off the file's ending.
        let full_name = |name: &str| {
            let is_it = |it: &&String| {
                [file_name, file_stem].iter().any(|part| part(Path::new(it)) == name)
            };
            self.validators.iter().find(is_it).cloned().unwrap_or(name.into())
        };
        if let Some(flags) = node.at(&["flags"], Node::words)? {
            return Ok(BTreeMap::from([(
                node.at(&["name"], Node::text)?.map(full_name).unwrap_or_default(),
                flags,
            )]));
        }
        node.entries()?
            .into_iter()
            .map(|(name, words)| Ok((full_name(name.text()?), words.words()?)))
            .collect()
    }
}
