//! Shell completions and the man page, both made from the flags' own definitions.

use std::io::{self, Write};

use anyhow::{Context, Result};
use clap::{Arg, Args, Command};
use clap_complete::Shell;
use clap_mangen::Man;

use crate::analysis::Status;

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
    match io::stdout().write_all(&text) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write to standard output")
        }
        _ => Ok(Status::Success),
    }
}

/// One page for all commands, each with the flags that a plain run does not have.
fn man_page(mut command: Command, page: &mut Vec<u8>) -> io::Result<()> {
    command.build();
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
    for own in command.get_subcommands().filter(|own| own.get_name() != "run") {
        let about = own.get_about().map(ToString::to_string).unwrap_or_default();
        writeln!(page, ".SH \"OJRUN {}\"\n{}.", own.get_name().to_uppercase(), as_roff(&about))?;
        let is_new = |flag: &&Arg| {
            command
                .get_arguments()
                .all(|other| other.get_id() != flag.get_id() || other.get_help() != flag.get_help())
        };
        let flags = own.get_arguments().filter(|flag| flag.get_id() != "help");
        let flags = flags.filter(is_new).map(on_its_own);
        let mut section = Vec::new();
        Man::new(Command::new("ojrun").disable_help_flag(true).args(flags))
            .render_options_section(&mut section)?;
        for line in String::from_utf8_lossy(&section).lines() {
            if !line.starts_with(".SH") {
                writeln!(page, "{line}")?;
            }
        }
        examples(own, ".PP", page)?;
    }
    Ok(())
}

/// A copy of the flag without its heading and its rules about other flags.
fn on_its_own(flag: &Arg) -> Arg {
    let mut copy = Arg::new(flag.get_id())
        .short(flag.get_short())
        .help(flag.get_help().cloned().unwrap_or_default())
        .action(flag.get_action().clone())
        .value_parser(flag.get_value_parser().clone())
        .default_values(flag.get_default_values());
    if let Some(long) = flag.get_long() {
        copy = copy.long(long.to_owned());
    }
    if let Some([name, ..]) = flag.get_value_names()
        && flag.get_action().takes_values()
    {
        copy = copy.value_name(name);
    }
    copy
}

fn examples(command: &Command, heading: &str, page: &mut Vec<u8>) -> io::Result<()> {
    let Some(text) = command.get_after_help().map(ToString::to_string) else { return Ok(()) };
    writeln!(page, "{heading}\n.nf\n{}\n.fi", as_roff(text.trim_start_matches("Examples:\n")))
}

fn as_roff(text: &str) -> String {
    text.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq")
}
