//! The test of an interactor. It must reject nonsense, silence, and a changed form of an accepted dialogue.

use anyhow::{Result, anyhow, ensure};

use super::prober::NONSENSE;
use super::wrong_outputs::wrong_outputs;
use crate::build::{BuildRunners, Runnable};
use crate::judge::{self, Dialogue, SAYS_WRONG, TestPrograms, Worker};
use crate::model::{Case, Program, Verdict};
use crate::runner::context::RunContext;
use crate::runner::programs::BuiltSolver;
use crate::text::{escape, into_string};

/// The most solvers that are run to get an accepted dialogue.
const MOST_SOLVERS: usize = 3;
/// Sends its argument whatever the interactor replies, and reads the replies so that they can be written.
const REPLAY: &str = r#"printf %s "$1"; exec cat >/dev/null"#;

pub struct InteractorTest<'a> {
    pub context: &'a RunContext,
    /// At least one solver, and one case.
    pub solvers: &'a [BuiltSolver<'a>],
    pub cases: &'a [&'a Case],
}

impl InteractorTest<'_> {
    pub fn run(&self, worker: &mut Worker) -> Result<()> {
        let first = self.cases[0];
        let accepts_nonsense = self.accepts(worker, &["echo", NONSENSE], first)?;
        ensure!(!accepts_nonsense, "it accepts even nonsense on case {}", first.name);
        ensure!(self.rejects_silence(worker)?, "it accepts even a solver that prints nothing");
        // With scores, another move is often valid too.
        if self.solvers[0].problem.scoring.is_some() {
            return Ok(());
        }
        let dialogues = self.accepted_dialogues(worker);
        self.try_repeated_move(worker, &dialogues)?;
        self.try_changed_moves(worker, &dialogues)
    }

    fn rejects_silence(&self, worker: &mut Worker) -> Result<bool> {
        for case in self.cases {
            if !self.accepts(worker, &["true"], case)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The dialogues of accepted solvers on the first cases.
    fn accepted_dialogues(&self, worker: &mut Worker) -> Vec<Dialogue> {
        let mut solvers = self.solvers.to_vec();
        solvers.sort_by_key(|built| built.solver.expectation.allows_failure());
        solvers.truncate(MOST_SOLVERS);
        self.cases.iter().map_while(|case| first_accepted(worker, &mut solvers, case)).collect()
    }

    /// Fails if it accepts a solver that repeats its first move until its queries run out.
    fn try_repeated_move(&self, worker: &mut Worker, dialogues: &[Dialogue]) -> Result<()> {
        let mut has_run_out = false;
        for (case, original) in self.cases.iter().zip(dialogues) {
            let Some(moves) = first_move_repeated(&original.moves) else { continue };
            let Some(own) = self.replay(worker, &moves, case)? else { return Ok(()) };
            // One move may be a fair strategy. The dialogue then has the usual length or end.
            has_run_out |= own.replies > original.replies && own.last_reply != original.last_reply;
        }
        ensure!(!has_run_out, "its exit code accepts a solver that only repeats its first move");
        Ok(())
    }

    /// Fails if it accepts every change to the dialogues.
    fn try_changed_moves(&self, worker: &mut Worker, dialogues: &[Dialogue]) -> Result<()> {
        let mut has_tried = false;
        for (case, original) in self.cases.iter().zip(dialogues) {
            for moves in changed_moves(&original.moves) {
                if self.replay(worker, &moves, case)?.is_none() {
                    return Ok(());
                }
                has_tried = true;
            }
        }
        ensure!(!has_tried, "it still accepts a solver's moves when they are changed");
        Ok(())
    }

    /// The dialogue of these moves, if the interactor accepts it. Fails if it does so after a reply
    /// such as -1.
    fn replay(
        &self,
        worker: &mut Worker,
        moves: &[String],
        case: &Case,
    ) -> Result<Option<Dialogue>> {
        let replay = self.command(&["sh", "-c", REPLAY, "sh", &(moves.join("\n") + "\n")])?;
        let programs = TestPrograms { solver: &replay, ..self.solvers[0].programs };
        let dialogue = judge::accepted_dialogue(worker, self.solvers[0].on(case), programs);
        if let Some(Dialogue { last_reply, is_cut: false, .. }) = &dialogue {
            ensure!(
                !is_rejection(last_reply),
                "on case {} it replies `{}` to changed moves, but its exit code accepts the solver",
                case.name,
                escape(last_reply)
            );
        }
        Ok(dialogue)
    }

    /// Whether the interactor accepts this command as a solver.
    fn accepts(&self, worker: &mut Worker, words: &[&str], case: &Case) -> Result<bool> {
        let solver = self.command(words)?;
        let programs = TestPrograms { solver: &solver, ..self.solvers[0].programs };
        let result = judge::run_test(worker, self.solvers[0].on(case), programs);
        ensure!(!result.message.contains(SAYS_WRONG), "on case {}, {}", case.name, result.message);
        Ok(result.verdict == Verdict::Accepted && result.score != Some(0.0))
    }

    fn command(&self, words: &[&str]) -> Result<Runnable> {
        let line = words[0].into();
        let program =
            Program::Command { words: words.iter().map(ToString::to_string).collect(), line };
        (self.context.builder.build(&mut BuildRunners::new(&self.context.host), &program))
            .map_err(|error| anyhow!("it cannot be tested: {error}"))
    }
}

/// The dialogue of the first solver that is accepted. Those before it are removed, since they may be slow.
fn first_accepted(
    worker: &mut Worker,
    solvers: &mut Vec<BuiltSolver>,
    case: &Case,
) -> Option<Dialogue> {
    while let Some(built) = solvers.first() {
        if let Some(dialogue) = judge::accepted_dialogue(worker, built.on(case), built.programs)
            && !dialogue.is_cut
        {
            return Some(dialogue);
        }
        solvers.remove(0);
    }
    None
}

/// Thousands of copies of the first move, if there are other moves too.
fn first_move_repeated(moves: &[String]) -> Option<Vec<String>> {
    /// The copies must fit into one argument of a command.
    const COPIED_BYTES: usize = 25_000;
    let first = moves.first()?;
    let has_others = moves.iter().any(|other| other != first);
    has_others.then(|| vec![first.clone(); COPIED_BYTES / (first.len() + 1)])
}

/// The moves with each wrong form of the last one, and then with all of them changed.
fn changed_moves(moves: &[String]) -> Vec<Vec<String>> {
    let Some((last, earlier)) = moves.split_last() else { return Vec::new() };
    let mut all = Vec::new();
    for wrong in wrong_moves(last) {
        all.push([earlier, &[wrong]].concat());
    }
    let changed = |line: &String| wrong_moves(line).into_iter().next().unwrap_or_default();
    all.push(moves.iter().map(changed).collect());
    all
}

/// A line with its last token changed, the smallest change first.
fn wrong_moves(line: &str) -> Vec<String> {
    let line = line.trim_end();
    let (start, token) = line.split_at(line.rfind(' ').map_or(0, |space| space + 1));
    let tokens = wrong_outputs(token.as_bytes(), None).into_iter();
    tokens.map(|wrong| start.to_owned() + &into_string(wrong)).collect()
}

fn is_rejection(reply: &str) -> bool {
    let reply = reply.to_lowercase();
    ["-1", "wa"].contains(&&*reply)
        || ["wrong", "incorrect"].iter().any(|word| reply.starts_with(word))
}
