//! Hydro's `config.yaml`, which lies beside a problem's cases.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::shared::format::{Format, PackageFormat, WarnIfUnread};
use super::shared::listed::{Namer, has_inputs, has_key, has_setting, paired_in};
use super::shared::package_dir::PackageDir;
use super::shared::spec::ProblemSpec;
use super::shared::yaml::Node;
use crate::config::CheckerChoice;
use crate::fs::extension;
use crate::limits;
use crate::model::{
    Acceptance, Aggregation, Case, CaseScore, CaseSettings, Diagnostic, Group, Match, Member,
    Protocol, Scoring, StandardChecker,
};
use crate::text::escape;
use crate::units::{parse_duration, parse_file_name, parse_size};

pub const FORMAT: Format = Format::Package(PackageFormat {
    name: NAME,
    files: &FILES,
    recognises,
    read,
    is_data_only: true,
    warn_if_unread: WarnIfUnread::BesideCases(&FILES),
});
const NAME: &str = "Hydro";
const FILES: [&str; 2] = ["config.yaml", "config.yml"];
/// The one group of a problem without subtasks.
const WHOLE: &str = "tests";
const KEYS: &str = "type time memory filename checker_type checker interactor cases subtasks score validator \
    langs detail subType user_extra_files judge_extra_files time_limit_rate memory_limit_rate";

/// Many programs have a file of that name.
fn settings_file(folder: &Path) -> Option<PathBuf> {
    let is_telling = |key: &str, value: &str| match key {
        "time" | "memory" | "score" => value.starts_with(|c: char| c.is_ascii_digit()),
        "type" => ["default", "interactive", "communication", "submit_answer", "objective"]
            .contains(&value),
        _ => ["checker_type", "filename", "interactor", "cases"].contains(&key),
    };
    let is_hydros = |path: &PathBuf| {
        has_key(path, &["subtasks"])
            || ["time", "memory", "cases"].iter().all(|key| has_key(path, &[key]))
            || (has_setting(path, is_telling) && has_inputs(folder))
    };
    FILES.into_iter().map(|name| folder.join(name)).filter(|path| path.is_file()).find(is_hydros)
}

fn recognises(folder: &Path) -> bool {
    settings_file(folder).is_some()
}

fn read(dir: PackageDir) -> Result<ProblemSpec> {
    let root = Node::read(&settings_file(dir.folder).unwrap_or_default())?;
    let mut spec = ProblemSpec::new(NAME, root.file());
    spec.diagnostics.extend(root.keys_without_effect(KEYS)?);
    for key in ["time_limit_rate", "memory_limit_rate", "judge_extra_files", "user_extra_files"] {
        spec.diagnostics.extend(root.get(key)?.map(|it| {
            Diagnostic::warning(
                it.fault(format!("`{key}` is not supported, and has no effect")).to_string(),
            )
        }));
    }
    let CaseSettings { time_limit, memory_limit, .. } = limits(&root, &CaseSettings::default())?;
    (spec.overrides.time_limit, spec.overrides.memory_limit) = (time_limit, memory_limit);
    let stem = root.at(&["filename"], |it| it.parsed(parse_file_name))?.filter(|it| !it.is_empty());
    spec.overrides.input_file = stem.as_ref().map(|stem| format!("{stem}.in"));
    spec.overrides.output_file = stem.map(|stem| format!("{stem}.out"));
    read_judges(dir, &root, &mut spec)?;

    let mut reader = Reader { dir, namer: Namer::default(), cases: Vec::new() };
    let groups = match root.at(&["subtasks"], |it| Ok(it.list()))?.filter(|it| !it.is_empty()) {
        Some(subtasks) => {
            root.check_count(subtasks.len(), limits::GROUPS, "subtasks")?;
            reader.subtasks(subtasks)?
        }
        None => vec![reader.group(
            &root,
            WHOLE.into(),
            root.get("score")?.is_none().then_some(100.0),
            Aggregation::Sum,
        )?],
    };
    spec.cases = reader.cases.into();
    let root = Group {
        members: groups.into_iter().map(Member::Group).collect(),
        acceptance: Acceptance::Always,
        ..Group::default()
    };
    spec.scoring = Some(Scoring { root, objective: None, scorer: None });
    Ok(spec)
}

fn read_judges(dir: PackageDir, root: &Node, spec: &mut ProblemSpec) -> Result<()> {
    let judge = |key: &str, protocol| {
        let node = root.get(key)?.ok_or_else(|| root.fault(format!("there is no `{key}`")))?;
        let node = if node.is_map() { node.get("file")?.unwrap_or(node) } else { node };
        match (node.parsed(|it| dir.file(it)), StandardChecker::named(node.text()?)) {
            (Err(_), Some(standard)) => Ok(CheckerChoice::StandardChecker(standard)),
            (path, _) => anyhow::Ok(CheckerChoice::Packaged(dir.program(&path?, None), protocol)),
        }
    };
    let kind = root.get("type")?;
    let is_interactive = match kind.map(Node::text).transpose()? {
        None | Some("default") => false,
        Some("interactive") => true,
        Some(other) => {
            return Err(kind
                .unwrap_or(root)
                .fault(format!("problems of the type `{other}` are not supported")));
        }
    };
    spec.overrides.interactor = Some(if is_interactive {
        judge("interactor", Protocol::Testlib)?
    } else {
        CheckerChoice::None
    });
    let kind = root.get("checker_type")?.filter(|_| !is_interactive);
    let (checker, mode) = match kind.map(Node::text).transpose()? {
        None | Some("default") => (CheckerChoice::None, Some(Match::NonblankLines)),
        Some("strict") => (CheckerChoice::None, Some(Match::Exact)),
        Some("testlib") => (judge("checker", Protocol::Testlib)?, None),
        Some("kattis") => (judge("checker", Protocol::Kattis)?, None),
        Some("hustoj") => (judge("checker", Protocol::Hustoj)?, None),
        Some(other) => {
            return Err(kind
                .unwrap_or(root)
                .fault(format!("checkers of the type `{other}` are not supported")));
        }
    };
    (spec.overrides.checker, spec.overrides.mode) = (Some(checker), mode);
    Ok(())
}

/// The innermost limit wins. A time without a unit is in milliseconds.
fn limits(node: &Node, outer: &CaseSettings) -> Result<CaseSettings> {
    let time = |text: &str| {
        parse_duration(&if text.ends_with(|c: char| c.is_ascii_digit()) {
            format!("{text}ms")
        } else {
            text.into()
        })
    };
    Ok(CaseSettings {
        time_limit: node.at(&["time"], |it| it.parsed(time))?.or(outer.time_limit),
        memory_limit: node.at(&["memory"], |it| it.parsed(parse_size))?.or(outer.memory_limit),
        ..outer.clone()
    })
}

struct Reader<'a> {
    dir: PackageDir<'a>,
    namer: Namer,
    cases: Vec<Case>,
}

impl Reader<'_> {
    fn subtasks(&mut self, subtasks: &[Node]) -> Result<Vec<Group>> {
        let id = |(node, number): (&Node, usize)| {
            Ok(node.at(&["id"], Node::text)?.map_or(number.to_string(), escape))
        };
        let ids: Vec<String> = subtasks.iter().zip(1..).map(id).collect::<Result<_>>()?;
        let mut groups = Vec::new();
        for ((node, id), points) in subtasks.iter().zip(&ids).zip(shares(subtasks, 100.0)?) {
            if ids.iter().filter(|it| *it == id).count() > 1 {
                return Err(node.fault(format!("two subtasks have the id {id}")));
            }
            let aggregation = node.at(&["type"], |it| {
                it.one_of(&[
                    ("min", Aggregation::Min),
                    ("max", Aggregation::Max),
                    ("sum", Aggregation::Sum),
                ])
            })?;
            let need = |it: &Node| {
                ids.iter()
                    .find(|id| it.text().is_ok_and(|it| it == *id))
                    .map(|id| format!("subtask{id}"))
                    .ok_or_else(|| it.fault("no subtask has this id"))
            };
            let needs = node
                .get("if")?
                .map_or(&[][..], Node::list)
                .iter()
                .map(need)
                .collect::<Result<_>>()?;
            groups.push(Group {
                needs,
                ..self.group(
                    node,
                    format!("subtask{id}"),
                    Some(points),
                    aggregation.unwrap_or(Aggregation::Min),
                )?
            });
        }
        Ok(groups)
    }

    /// Without `points`, the node's own `score` is that of each case.
    fn group(
        &mut self,
        node: &Node,
        name: String,
        points: Option<f64>,
        aggregation: Aggregation,
    ) -> Result<Group> {
        let is_whole_problem = name == WHOLE;
        // Hydro's testlib checkers give their points as a share.
        let plain = CaseSettings { points_scale: Some(1.0), ..CaseSettings::default() };
        let outer = if is_whole_problem { plain } else { limits(node, &plain)? };
        let listed = node.cases("cases")?;
        node.check_count(self.cases.len() + listed.len(), limits::LISTED_CASES, "cases")?;
        let mut found = Vec::new();
        for entry in listed {
            let [input, answer] =
                ["input", "output"].map(|key| entry.at(&[key], |it| it.parsed(|it| self.file(it))));
            found.push((
                input?.ok_or_else(|| entry.fault("the case has no `input`"))?,
                answer?,
                limits(entry, &outer)?,
            ));
        }
        if listed.is_empty() && !is_whole_problem {
            return Err(node.fault(format!("{name} lists no `cases`")));
        } else if listed.is_empty() {
            let pairs = paired_in(self.dir, self.dir.folder)?.into_iter();
            found.extend(pairs.map(|(input, answer)| {
                // Hydro prefers `.out`, which other tools do not.
                let out = Some(input.with_extension("out"))
                    .filter(|it| extension(&input) == "in" && it.is_file());
                (input, out.or(answer), outer.clone())
            }));
        }
        let points = match points {
            Some(points) => points,
            None => node.at(&["score"], Node::number)?.unwrap_or(0.0) * found.len() as f64,
        };
        let even =
            vec![
                if aggregation == Aggregation::Sum { points / found.len() as f64 } else { points };
                found.len()
            ];
        let worths = if aggregation == Aggregation::Sum && !listed.is_empty() {
            shares(listed, points)?
        } else {
            even
        };
        let mut members = Vec::new();
        for ((input, answer, settings), score) in found.into_iter().zip(worths) {
            let case = self.namer.case(self.dir.folder, &name, input, answer);
            members.push(Member::Case(case.name.clone()));
            self.cases.push(Case {
                settings: Arc::new(CaseSettings {
                    score: Some(CaseScore::UpTo(score)),
                    ..settings
                }),
                ..case
            });
        }
        Ok(Group { name, members, aggregation, ..Group::default() })
    }

    /// Setters keep the cases in a folder of their own until they upload them.
    fn file(&self, name: &str) -> Result<PathBuf, String> {
        let nearby = ["data", "testdata"]
            .iter()
            .find_map(|folder| self.dir.file(&format!("{folder}/{name}")).ok());
        self.dir.file(name).or_else(|error| nearby.ok_or(error))
    }
}

/// Each one's `score`. Those without one share what is left of `total`.
fn shares(nodes: &[Node], total: f64) -> Result<Vec<f64>> {
    let given: Vec<Option<f64>> =
        nodes.iter().map(|it| it.at(&["score"], Node::number)).collect::<Result<_>>()?;
    let left = (total - given.iter().flatten().sum::<f64>()).max(0.0);
    let each = left / given.iter().filter(|it| it.is_none()).count() as f64;
    Ok(given.into_iter().map(|it| it.unwrap_or(each)).collect())
}
