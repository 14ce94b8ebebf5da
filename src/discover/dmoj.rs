//! DMOJ's `init.yml`. The site keeps the limits, so it has none.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use regex::bytes::RegexBuilder;

use super::archive;
use super::listed::{Namer, has_inputs, has_key, paired_in};
use super::package::{Format, Package, Site};
use super::settings::CheckerChoice;
use super::yaml::Node;
use crate::model::{
    Acceptance, Case, Comparison, Fold, Group, Making, Match, Member, Protocol, Recipe, Scoring,
    Standard, Terms, Tolerance, Worth,
};
use crate::text::{natural, slashed};

pub const FORMAT: Format = Format { name: "DMOJ", recognises, read, is_data_only: true };
const FILE: &str = "init.yml";
const UNSUPPORTED: [&str; 6] =
    ["generator", "custom_judge", "signature_grader", "symlinks", "file_io", "communication"];
const KEYS: &str = "archive test_cases pretest_test_cases points checker interactive unbuffered hints \
    output_prefix_length output_limit_length wall_time_factor binary_data";

/// A batch, or a case that stands alone.
#[derive(Default)]
struct Entry {
    files: Vec<(Option<PathBuf>, Option<PathBuf>)>,
    is_batch: bool,
    points: Option<f64>,
    /// By their numbers among the batches.
    dependencies: Vec<usize>,
}

fn recognises(folder: &Path) -> bool {
    has_key(&folder.join(FILE), &["test_cases", "archive"])
        || (has_key(&folder.join(FILE), &["checker", "points"]) && has_inputs(folder))
}

fn read(site: Site) -> Result<Package> {
    let root = Node::read(&site.folder.join(FILE))?;
    let mut package = Package::new(FORMAT.name, root.file());
    refuse(&root, &UNSUPPORTED)?;
    package.notes.extend(root.keys_without_effect(KEYS)?);
    read_judges(site, &root, &mut package)?;
    let unpacked =
        root.at(&["archive"], |it| archive::unpacked(&it.parsed(|it| site.file(it))?))?;
    let data = Site { folder: unpacked.as_deref().unwrap_or(site.folder), ..site };
    let entries = match root.get("test_cases")? {
        Some(list) if !list.is_map() => {
            list.list().iter().map(|it| listed(site, data, it)).collect::<Result<_>>()?
        }
        formats => matched(data, formats.unwrap_or(&root))?,
    };

    let usual_points = root.at(&["points"], Node::number)?.unwrap_or(1.0);
    let (mut namer, mut members, mut gates, mut batches) =
        (Namer::default(), Vec::new(), Vec::new(), 0);
    for (entry, number) in entries.into_iter().zip(1..) {
        batches += usize::from(entry.is_batch);
        let name = if entry.is_batch { format!("batch{batches}") } else { format!("case{number}") };
        let points = entry.points.unwrap_or(usual_points);
        if entry.dependencies.iter().any(|it| !(1..batches).contains(it)) {
            bail!(root.fault(format!("{name} depends on a batch that does not come before it")));
        }
        let needs =
            entry.dependencies.iter().map(|it| format!("batch{it}")).chain(gates.clone()).collect();
        let terms = Arc::new(Terms { worth: Some(Worth::UpTo(points)), ..Terms::default() });
        let mut group = Group { name, fold: Fold::Min, needs, ..Group::default() };
        for (input, answer) in entry.files {
            let recipe = input.is_none().then(|| {
                Arc::new(Recipe { input: Some(Making::Text(String::new())), ..Recipe::default() })
            });
            let base = if input.as_ref().is_some_and(|it| it.starts_with(data.folder)) {
                data.folder
            } else {
                site.folder
            };
            let case = namer.case(
                base,
                &group.name,
                input.unwrap_or(site.folder.join(&group.name)),
                answer,
            );
            group.members.push(Member::Case(case.name.clone()));
            package.cases.push(Case { terms: terms.clone(), recipe, ..case });
        }
        // After an entry without points fails, DMOJ skips the rest.
        gates.extend((points == 0.0).then(|| group.name.clone()));
        members.push(Member::Group(group));
    }
    let root = Group { members, acceptance: Acceptance::Always, ..Group::default() };
    package.scoring = Some(Scoring { root, objective: None, scorer: None });
    Ok(package)
}

fn refuse(node: &Node, keys: &[&str]) -> Result<()> {
    match node.entries()?.into_iter().find(|(key, _)| key.text().is_ok_and(|it| keys.contains(&it)))
    {
        Some((key, _)) => Err(key.fault(format!("`{}` is not supported here", key.text()?))),
        None => Ok(()),
    }
}

/// `data` is the archive, if there is one. A file that it lacks may lie beside it.
fn listed(site: Site, data: Site, node: &Node) -> Result<Entry> {
    let batch = node.get("batched")?;
    let mut files = Vec::new();
    for case in batch.map_or(std::slice::from_ref(node), Node::list) {
        [node, case]
            .iter()
            .try_for_each(|it| refuse(it, &["checker", "generator", "generator_args"]))?;
        let [input, answer] = ["in", "out"].map(|key| {
            case.at(&[key], |it| it.parsed(|name| site.file(name).or_else(|_| data.file(name))))
        });
        files.push((input?, answer?));
    }
    let dependencies = node
        .get("dependencies")?
        .map_or(&[][..], Node::list)
        .iter()
        .map(|it| Ok(it.number()? as usize));
    Ok(Entry {
        files,
        is_batch: batch.is_some(),
        points: node.at(&["points"], Node::number)?,
        dependencies: dependencies.collect::<Result<_>>()?,
    })
}

/// Files that are paired by two regular expressions, or else by their names.
fn matched(data: Site, formats: &Node) -> Result<Vec<Entry>> {
    let mut entries = match [formats.get("input_format")?, formats.get("output_format")?] {
        [Some(input), Some(answer)] => by_patterns(data, [input, answer])?,
        [None, None] => {
            let alone =
                |(input, answer)| Entry { files: vec![(Some(input), answer)], ..Entry::default() };
            paired_in(data, data.folder)?.into_iter().map(alone).collect()
        }
        _ => bail!(formats.fault("`input_format` and `output_format` are read only together")),
    };
    for (entry, points) in
        entries.iter_mut().zip(formats.get("case_points")?.map_or(&[][..], Node::list))
    {
        entry.points = Some(points.number()?);
    }
    Ok(entries)
}

/// A batch, if any, and a case, as the patterns capture them.
type Place = (Option<String>, String);
/// An input and an answer.
type Files = [Option<PathBuf>; 2];

fn by_patterns(data: Site, patterns: [&Node; 2]) -> Result<Vec<Entry>> {
    let listings = data.tree.walk(data.folder, |_| true)?;
    let mut found: BTreeMap<Place, Files> = BTreeMap::new();
    for (side, pattern) in patterns.into_iter().enumerate() {
        let regex = RegexBuilder::new(&format!("^(?:{})", pattern.text()?))
            .unicode(false)
            .case_insensitive(true)
            .build();
        let regex = regex.map_err(|_| pattern.fault("this regular expression is not supported"))?;
        for path in listings.values().flat_map(|it| it.files()) {
            let name = slashed(path.strip_prefix(data.folder)?);
            let Some(parts) = regex.captures(name.as_bytes()) else { continue };
            let part =
                |key| parts.name(key).map(|it| String::from_utf8_lossy(it.as_bytes()).into_owned());
            found.entry((part("batch"), part("case").unwrap_or_default())).or_default()[side] =
                Some(path.clone());
        }
    }
    let mut found = Vec::from_iter(found);
    found.sort_by(|((batch, case), _), ((other_batch, other), _)| {
        natural(batch.as_ref().unwrap_or(case), other_batch.as_ref().unwrap_or(other))
            .then(natural(case, other))
    });
    let entry = |run: &[(Place, Files)]| Entry {
        files: run.iter().map(|(_, [input, answer])| (input.clone(), answer.clone())).collect(),
        is_batch: run[0].0.0.is_some(),
        ..Entry::default()
    };
    Ok(found.chunk_by(|a, b| a.0.0.is_some() && a.0.0 == b.0.0).map(entry).collect())
}

fn read_judges(site: Site, root: &Node, package: &mut Package) -> Result<()> {
    let bridged = |node: &Node| match (
        node.at(&["type"], Node::text)?,
        node.get("files")?.map_or(&[][..], Node::list),
    ) {
        (None | Some("default" | "testlib"), files) if !files.is_empty() => {
            Ok(CheckerChoice::Packaged(
                site.program(&files[0].parsed(|it| site.file(it))?, None),
                Protocol::Testlib,
            ))
        }
        _ => Err(node.fault("only programs of the types `default` and `testlib` are supported")),
    };
    let interactor = |node: &Node| match node.at(&["type"], Node::text)? {
        Some("testlib") => bridged(node),
        _ => Err(node.fault("only interactors of the type `testlib` are supported")),
    };
    package.overrides.interactor =
        Some(root.at(&["interactive"], interactor)?.unwrap_or(CheckerChoice::None));

    let checker = root.get("checker")?;
    let (name, arguments) = match checker {
        Some(node) if node.is_map() => (node.at(&["name"], Node::text)?, node.get("args")?),
        _ => (checker.map(Node::text).transpose()?, None),
    };
    let argument = |key| arguments.map_or(Ok(None), |it| it.get(key));
    let bound = 10f64.powf(-argument("precision")?.map(Node::number).transpose()?.unwrap_or(6.0));
    let by_line =
        |tolerance| Comparison { mode: Match::NonblankLines, ignore_case: false, tolerance };
    let (mut choice, mut comparison) = (CheckerChoice::None, by_line(None));
    match (name.unwrap_or("standard"), argument("error_mode")?.map(Node::text).transpose()?) {
        ("standard" | "linecount", _) => {}
        ("floatsabs", _) | ("floats", Some("absolute")) => {
            comparison = by_line(Some(Tolerance { absolute: bound, relative: 0.0 }))
        }
        ("floatsrel", _) | ("floats", Some("relative")) => {
            comparison = by_line(Some(Tolerance { absolute: 0.0, relative: bound }))
        }
        ("floats", _) => comparison = by_line(Some(Tolerance::either(bound))),
        ("identical", _) => comparison.mode = Match::Exact,
        ("sorted", _)
            if argument("split_on")?.is_none_or(|it| it.text().is_ok_and(|it| it == "lines")) =>
        {
            choice = CheckerChoice::Standard(Standard::Sorted)
        }
        ("sorted" | "unordered", _) => choice = CheckerChoice::Standard(Standard::Unordered),
        ("easy", _) => choice = CheckerChoice::Standard(Standard::Easy),
        ("bridged", _) => choice = bridged(arguments.unwrap_or(root))?,
        (other, _) => {
            bail!(checker.unwrap_or(root).fault(format!("the checker `{other}` is not supported")))
        }
    }
    package.overrides = std::mem::take(&mut package.overrides).with_comparison(comparison);
    package.overrides.checker = Some(choice);
    Ok(())
}
