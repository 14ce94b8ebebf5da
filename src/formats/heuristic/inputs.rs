//! The cases of a heuristic contest: stored inputs, and those that `gen` makes from seeds.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};

use super::pahcer::{Pahcer, with_seed};
use super::tools::{INPUTS_FOLDER, SEEDS_FILE, Tools};
use crate::config::read_settings_file;
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::spec::ProblemSpec;
use crate::fs::{extension, file_stem, is_present, shown};
use crate::limits::{self, check_count};
use crate::model::{Case, CaseSettings, Diagnostic, GeneratorCall, InputSource, Program, Recipe};
use crate::text::{counted, escape};

/// Adds the inputs in `tools/in` or `in`. If there are none, adds a case for each seed.
pub fn add_all(spec: &mut ProblemSpec, dir: PackageDir, tools: &Tools) -> Result<()> {
    for folder in [&tools.folder, dir.folder].map(|above| above.join(INPUTS_FOLDER)) {
        if !folder.is_dir() {
            continue;
        }
        for file in dir.tree.list(&folder)?.files() {
            if extension(file) == "txt" {
                let name = escape(file_stem(file));
                spec.cases_mut().push(Case { name, input: file.clone(), ..Case::default() });
            } else {
                let text =
                    format!("{} is not a case, because its name does not end in .txt", shown(file));
                spec.diagnostics.push(Diagnostic::warning(text));
            }
        }
        if !spec.cases.is_empty() {
            return Ok(());
        }
    }
    let missing = || format!("there are no inputs in {}", shown(&tools.folder.join(INPUTS_FOLDER)));
    let generator = Generator::of(tools).with_context(missing)?;
    check_count(generator.seeds.len(), limits::LISTED_CASES, "cases")
        .map_err(|error| anyhow!("{}: {error}", shown(&generator.seeds_file)))?;
    if generator.seeds.is_empty() {
        bail!("{}, and no seeds in {}", missing(), shown(&generator.seeds_file));
    }
    for number in 0..generator.seeds.len() as u64 {
        spec.cases_mut().push(generator.case(number, &generator.seeds_file));
    }
    generator.add_note(spec, generator.seeds.len());
    Ok(())
}

/// Adds a case for each of pahcer's seeds. Its input is generated unless it is stored.
pub fn add_for_seeds(
    spec: &mut ProblemSpec,
    pahcer: &Pahcer,
    tools: &Tools,
    solver_arguments: &[String],
) -> Result<()> {
    let pattern = pahcer.input_pattern();
    let mut generator = None;
    let mut generated = 0;
    for number in pahcer.seeds.clone() {
        let input = PathBuf::from(with_seed(&pattern.to_string_lossy(), number));
        let mut case = if is_present(&input) {
            Case { name: case_name(number), input, ..Case::default() }
        } else {
            let generator = match &mut generator {
                Some(known) => known,
                unknown => {
                    unknown.insert(Generator::for_input(tools, &input).with_context(|| {
                        format!("{} needs the input {}", shown(&pahcer.path), shown(&input))
                    })?)
                }
            };
            generated += 1;
            generator.case(number, &pahcer.path)
        };
        if !solver_arguments.is_empty() {
            let solver_arguments =
                solver_arguments.iter().map(|word| with_seed(word, number)).collect();
            case.settings = Arc::new(CaseSettings { solver_arguments, ..CaseSettings::default() });
        }
        spec.cases_mut().push(case);
    }
    if let Some(generator) = generator {
        generator.add_note(spec, generated);
    }
    Ok(())
}

fn case_name(number: u64) -> String {
    format!("{number:04}")
}

/// The binary `gen`, which writes `in/0000.txt` for the first line of a file of seeds, and so on.
struct Generator {
    program: Arc<Program>,
    seeds_file: PathBuf,
    /// The lines of that file that are not blank.
    seeds: Vec<String>,
}

impl Generator {
    fn of(tools: &Tools) -> Result<Self> {
        let binary = tools.binary("gen").with_context(|| {
            format!("{} has no binary `gen` to make inputs", shown(&tools.folder))
        })?;
        let seeds_file = tools.folder.join(SEEDS_FILE);
        let text =
            if is_present(&seeds_file) { read_settings_file(&seeds_file)? } else { String::new() };
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let seeds = lines.map(str::to_owned).collect();
        Ok(Self { program: Arc::new(Program::Cargo(binary.clone())), seeds_file, seeds })
    }

    /// The generator of a missing input. A folder such as `inB` has inputs that need other options.
    fn for_input(tools: &Tools, input: &Path) -> Result<Self> {
        if !input.with_file_name("").ends_with(INPUTS_FOLDER) {
            bail!(
                "it is missing, and inputs are generated only for a folder called `{INPUTS_FOLDER}`"
            );
        }
        Self::of(tools)
    }

    /// The case with this number. Past the last line of the file, the number is the seed. Each case
    /// has a call of its own, so that a run generates only what it selects.
    fn case(&self, number: u64, declared_in: &Path) -> Case {
        let listed = usize::try_from(number).ok().and_then(|index| self.seeds.get(index));
        let seed = listed.cloned().unwrap_or_else(|| number.to_string());
        let call = GeneratorCall {
            file: Some(format!("{INPUTS_FOLDER}/0000.txt")),
            texts: vec![(SEEDS_FILE, seed + "\n")],
            ..GeneratorCall::new(self.program.clone(), vec![SEEDS_FILE.into()])
        };
        let recipe = Recipe { input: Some(InputSource::Call(call)), ..Recipe::default() };
        let recipe = Some(Arc::new(recipe));
        Case { name: case_name(number), input: declared_in.into(), recipe, ..Case::default() }
    }

    fn add_note(&self, spec: &mut ProblemSpec, count: usize) {
        let generator = self.program.path().map(shown).unwrap_or_default();
        let mut text =
            format!("{generator} makes the inputs of {} in the cache", counted(count, "case"));
        if count > 100 {
            text += "; `--case '00??'` selects only the first hundred cases";
        }
        spec.diagnostics.push(Diagnostic::info(text));
        if self.seeds_file.is_file() {
            spec.files.push(self.seeds_file.clone());
        }
    }
}
