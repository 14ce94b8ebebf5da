//! Starts an interactor with the score protocol, which is a tester that starts the solver itself.
//!
//! The tester's command is a relay, which copies between the tester and two named pipes. A shell
//! around the tester copies between those and the solver. So the solver runs apart from the tester,
//! with its own limits and measurements. The tester holds no end of the solver's pipes, so the
//! solver sees the end of its input as soon as the tester closes that.

use std::ffi::OsString;
use std::fs::File;

use anyhow::Result;

use super::files::{open_left_behind, write};
use super::pass::CheckerDir;
use super::protocol::{self, CheckerPaths, Role};
use super::score_protocol;
use crate::exec::{Fifos, Finished, Launch};
use crate::model::{Checker, Execution, Exit, Verdict};

/// The shell's script. Its arguments are its folder, the input, and the tester's command line.
/// Once the relay has started, it waits until the tester's last words have reached the solver.
const AROUND_TESTER: &str = r#"folder=$1 input=$2; shift 2
exec 3<&0 4>&1 </dev/null >/dev/null
cat <&3 >"$folder/up" 3<&- 4>&- &
cat >&4 3<&- 4>&- <"$folder/down" &
exec 3<&- 4>&-
"$@" /bin/sh "$folder/relay" <"$input" >"$folder/output" 2>"$folder/errors"
code=$?
if [ -e "$folder/started" ]; then wait $!; fi
exit $code"#;

/// The relay's script. It ends when the solver's output does. It is a file, because a tester may
/// take `-c` for an option of its own.
const RELAY: &str = r#"folder=${0%/*}
exec 3<&0 4>"$folder/down" </dev/null
cat <&3 >&4 3<&- 4>&- &
: >"$folder/started"
exec cat 3<&- 4>&- <"$folder/up"
"#;

/// How to start the tester, given how to start its bare program.
pub fn launch(
    mut program: Launch,
    tester: &Checker,
    dir: &CheckerDir,
    paths: &CheckerPaths,
) -> Result<Launch> {
    Fifos::create(&dir.folder)?;
    write(&dir.folder.join("relay"), RELAY.as_bytes())?;
    let mut words = Vec::from(["/bin/sh", "-c", AROUND_TESTER, "sh"].map(OsString::from));
    words.extend([&dir.folder, &paths.input].map(OsString::from));
    words.append(&mut program.words);
    words.extend(protocol::scorer_arguments(&tester.scorer_call, Role::Interactor, paths));
    Ok(Launch { words, may_start_warm: false, ..program })
}

/// Whether a tester that has ended has not accepted the solver. Its exit code is 0 either way.
pub fn has_rejected(tester: &Checker, dir: &CheckerDir, run: &Execution) -> bool {
    let (Exit::Code(code), Some(errors)) = (run.exit, open_errors(dir)) else { return true };
    let reply = score_protocol::read(&tester.scorer_call, Role::Interactor, code, [&errors; 2]);
    !matches!(reply, Ok(Ok(result)) if result.verdict == Verdict::Accepted)
}

/// Puts the tester's own standard error in the place of the shell's, if the tester was started.
pub fn take_errors(dir: &CheckerDir, finished: &mut Finished) -> Result<()> {
    if let Some(errors) = open_errors(dir) {
        finished.execution.error_bytes = errors.metadata()?.len();
        finished.errors = errors;
    }
    Ok(())
}

fn open_errors(dir: &CheckerDir) -> Option<File> {
    open_left_behind(&dir.folder.join("errors"))
}
