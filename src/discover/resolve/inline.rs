//! Adds the cases of `[[cases]]` in `problem.toml`.

use std::collections::HashSet;
use std::path::{Component, Path};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::config::{CaseTable, Config};
use crate::formats::inline_case;
use crate::limits;
use crate::model::{Case, CaseSettings, Problem};
use crate::text::{escape, sort_naturally};

pub fn add_inline_cases(config: Option<&Config>, problem: &mut Problem) -> Result<()> {
    let Some(config) = config.filter(|config| !config.cases.is_empty()) else { return Ok(()) };
    let cases = Arc::make_mut(&mut problem.cases);
    let mut names: HashSet<String> = cases.iter().map(|case| case.name.clone()).collect();
    for (table, number) in config.cases.iter().zip(1..) {
        let error = |message: String| config.error_at(table.span(), &message);
        let case = read_case(table.get_ref(), &config.path, number)
            .map_err(|cause| error(format!("{cause:#}")))?;
        if !names.insert(case.name.clone()) {
            return Err(error(format!("there is already a case called `{}`", case.name)));
        }
        cases.push(case);
    }
    sort_naturally(cases, |case| &case.name);
    Ok(())
}

/// The case of the table with this number, counted from 1.
fn read_case(table: &CaseTable, file: &Path, number: usize) -> Result<Case> {
    limits::check_count(number, limits::LISTED_CASES, "cases").map_err(anyhow::Error::msg)?;
    let CaseTable { name, input, answer, args, code } = table;
    ensure!(input.is_some() || args.is_some(), "a case needs `input` or `args`");
    let name = name.as_ref().map_or_else(|| format!("inline-{number}"), escape);
    check_case_name(&name)?;
    let code = code.map(u8::try_from).transpose().ok().context("`code` must be from 0 to 255")?;
    let settings = CaseSettings {
        solver_arguments: args.clone().map(Vec::from).unwrap_or_default(),
        exit_code: code.map(i32::from),
        ..CaseSettings::default()
    };
    let case = inline_case(file, name, input.as_deref().unwrap_or_default(), answer.as_deref());
    Ok(Case { settings: Arc::new(settings), ..case })
}

/// Refuses a name that is no relative path, since kept outputs are named after their cases.
pub fn check_case_name(name: &str) -> Result<()> {
    let is_plain = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    ensure!(is_plain && !name.is_empty(), "`{name}` cannot be a case's name");
    Ok(())
}
