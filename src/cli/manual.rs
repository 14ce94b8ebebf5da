//! Shell completions and the man page, both made from the flags' own definitions.

use std::io::{self, Write};

use anyhow::{Context, Result};
use clap::{Arg, Args, Command};
use clap_complete::Shell;
use clap_mangen::Man;

use super::status::Status;

#[derive(Args, Debug)]
#[group(required = true, multiple = false)]
pub struct CompletionsArgs {
    /// The shell to print completions for
    #[arg(value_enum)]
    shell: Option<Shell>,
    /// Print the man page instead
    #[arg(long)]
    man: bool,
}

pub fn completions(args: CompletionsArgs, mut command: Command) -> Result<Status> {
    let mut text = Vec::new();
    match args.shell {
        Some(shell) => clap_complete::generate(shell, &mut command, "ojrun", &mut text),
        None => man_page(command, &mut text)?,
    }
    let written = io::stdout().write_all(&text).or_else(|error| {
        if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) }
    });
    written.context("cannot write to standard output").map(|()| Status::Success)
}

/// One page for all commands, each with the flags that a plain run does not have.
fn man_page(command: Command, page: &mut Vec<u8>) -> io::Result<()> {
    let whole = Man::new(command.clone());
    for section in [Man::render_title, Man::render_name_section] {
        section(&whole, page)?;
    }
    writeln!(
        page,
        ".SH SYNOPSIS\n.B ojrun\n[\\fICOMMAND\\fR] [\\fIOPTIONS\\fR] [\\fIPATH\\fR...]"
    )?;
    whole.render_options_section(page)?;
    examples(&command, ".SH EXAMPLES", page)?;
    for own in command.get_subcommands().filter(|it| it.get_name() != "run") {
        let about = own.get_about().map(ToString::to_string).unwrap_or_default();
        writeln!(page, ".SH \"OJRUN {}\"\n{}.", own.get_name().to_uppercase(), as_roff(&about))?;
        let is_new = |flag: &&Arg| {
            command
                .get_arguments()
                .all(|it| it.get_id() != flag.get_id() || it.get_help() != flag.get_help())
        };
        let flags = own.get_arguments().filter(is_new).map(on_its_own);
        let mut section = Vec::new();
        Man::new(Command::new("ojrun").disable_help_flag(true).args(flags))
            .render_options_section(&mut section)?;
        let section = String::from_utf8_lossy(&section);
        section
            .lines()
            .filter(|line| !line.starts_with(".SH"))
            .try_for_each(|line| writeln!(page, "{line}"))?;
        examples(own, ".PP", page)?;
    }
    Ok(())
}

/// Without its heading, or its ties to flags that are described elsewhere.
fn on_its_own(flag: &Arg) -> Arg {
    let (long, names) = (
        flag.get_long().map(String::from),
        flag.get_value_names()
            .unwrap_or_default()
            .iter()
            .filter(|_| flag.get_action().takes_values()),
    );
    let plain = Arg::new(flag.get_id())
        .short(flag.get_short())
        .help(flag.get_help().cloned().unwrap_or_default())
        .action(flag.get_action().clone());
    let plain = plain
        .value_parser(flag.get_value_parser().clone())
        .default_values(flag.get_default_values());
    names.take(1).fold(long.into_iter().fold(plain, Arg::long), Arg::value_name)
}

fn examples(command: &Command, heading: &str, page: &mut Vec<u8>) -> io::Result<()> {
    let Some(text) = command.get_after_help().map(ToString::to_string) else { return Ok(()) };
    writeln!(page, "{heading}\n.nf\n{}\n.fi", as_roff(text.trim_start_matches("Examples:\n")))
}

fn as_roff(text: &str) -> String {
    text.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq")
}
