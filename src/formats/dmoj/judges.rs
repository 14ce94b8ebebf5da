//! DMOJ's checkers and interactors.

use anyhow::{Result, bail};

use crate::config::CheckerChoice;
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::spec::ProblemSpec;
use crate::formats::shared::yaml::Node;
use crate::model::{Comparison, Match, Protocol, StandardChecker, Tolerance};

const ARGUMENTS: &str = "precision error_mode split_on pe_allowed feedback files lang type cached time_limit \
    memory_limit compiler_time_limit args_format_string";

pub fn read(dir: PackageDir, root: &Node, spec: &mut ProblemSpec) -> Result<()> {
    let bridged = |node: &Node| bridged(dir, node);
    let interactor = |node: &Node| match node.at(&["type"], Node::text)? {
        Some("testlib") => bridged(node),
        _ => Err(node.fault("only interactors of the type `testlib` are supported")),
    };
    spec.overrides.interactor =
        Some(root.at(&["interactive"], interactor)?.unwrap_or(CheckerChoice::None));

    let checker = root.get("checker")?;
    let (name, arguments) = match checker {
        Some(node) if node.is_map() => (node.at(&["name"], Node::text)?, node.get("args")?),
        _ => (checker.map(Node::text).transpose()?, None),
    };
    if let Some(arguments) = arguments {
        spec.diagnostics.extend(arguments.keys_without_effect(ARGUMENTS)?);
    }
    let argument = |key| arguments.map_or(Ok(None), |it| it.get(key));
    let bound = 10f64.powf(-argument("precision")?.map(Node::number).transpose()?.unwrap_or(6.0));
    let by_line =
        |tolerance| Comparison { mode: Match::NonblankLines, ignore_case: false, tolerance };
    let (mut choice, mut comparison) = (CheckerChoice::None, by_line(None));
    match (name.unwrap_or("standard"), argument("error_mode")?.map(Node::text).transpose()?) {
        ("standard", _) => {}
        ("linecount", _) => choice = CheckerChoice::StandardChecker(StandardChecker::Linecount),
        ("floatsabs", _) | ("floats", Some("absolute")) => {
            comparison = by_line(Some(Tolerance::of_package(bound, 0.0)))
        }
        ("floatsrel", _) | ("floats", Some("relative")) => {
            comparison = by_line(Some(Tolerance::of_package(0.0, bound)))
        }
        ("floats", _) => comparison = by_line(Some(Tolerance::of_package(bound, bound))),
        ("identical", _) if spec.overrides.raw_input == Some(true) => {
            comparison.mode = Match::Exact
        }
        ("identical", _) => choice = CheckerChoice::StandardChecker(StandardChecker::Identical),
        ("sorted", _)
            if argument("split_on")?.is_none_or(|it| it.text().is_ok_and(|it| it == "lines")) =>
        {
            choice = CheckerChoice::StandardChecker(StandardChecker::Sorted)
        }
        ("sorted" | "unordered", _) => {
            choice = CheckerChoice::StandardChecker(StandardChecker::Unordered)
        }
        ("easy", _) => choice = CheckerChoice::StandardChecker(StandardChecker::Easy),
        ("bridged", _) => choice = bridged(arguments.unwrap_or(root))?,
        (other, _) => {
            bail!(checker.unwrap_or(root).fault(format!("the checker `{other}` is not supported")))
        }
    }
    spec.overrides = std::mem::take(&mut spec.overrides).with_comparison(comparison);
    spec.overrides.checker = Some(choice);
    Ok(())
}

fn bridged(dir: PackageDir, node: &Node) -> Result<CheckerChoice> {
    if let Some(format) = node.get("args_format_string")?
        && format.words()? != ["{input_file}", "{output_file}", "{answer_file}"]
    {
        bail!(format.fault("`args_format_string` is not supported"));
    }
    match (node.at(&["type"], Node::text)?, node.get("files")?.map_or(&[][..], Node::list)) {
        (None | Some("default" | "testlib"), [file, ..]) => {
            let program = dir.program(&file.parsed(|it| dir.file(it))?, None);
            Ok(CheckerChoice::Packaged(program, Protocol::Testlib))
        }
        _ => Err(node.fault("only programs of the types `default` and `testlib` are supported")),
    }
}
