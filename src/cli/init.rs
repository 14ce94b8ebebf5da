//! `ojrun init`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::status::Status;
use crate::commands::init::{Start, Starter, listener};
use crate::discover::Task;
use crate::fs::{shell_path, shown};
use crate::model::Diagnostic;
use crate::report::{Console, show_diagnostic};
use crate::text::counted;

#[derive(Args, Debug)]
pub struct InitArgs {
    /// The problem's folder, or with --listen the one that problems go into
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// The solver's language, such as cpp, python, java or rust
    #[arg(short, long, value_name = "ID", default_value = "cpp")]
    language: String,
    /// Start the solver as a copy of this file
    #[arg(long, value_name = "FILE", conflicts_with = "language")]
    template: Option<PathBuf>,
    /// Save each problem that the Competitive Companion browser extension sends, until Ctrl-C
    #[arg(long)]
    listen: bool,
    /// The port on 127.0.0.1; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = listener::USUAL_PORT, requires = "listen")]
    port: u16,
    /// Stop listening after this many problems
    #[arg(long, value_name = "N", requires = "listen")]
    count: Option<usize>,
}

pub fn init(args: InitArgs) -> Result<Status> {
    let console = Console::default();
    let starter = args
        .template
        .as_deref()
        .map_or_else(|| Starter::in_language(&args.language), Starter::from_file)?;
    if args.listen {
        return listen(&args, &starter, &console);
    }
    for path in Start::example(starter).write(&args.folder)? {
        console.print(&format!("wrote {}\n", shown(path.strip_prefix(".").unwrap_or(&path))));
    }
    console.print(&format!(
        "`ojrun {0}` judges it, and `ojrun watch {0}` does on every change.\n",
        shell_path(&args.folder)
    ));
    Ok(Status::Success)
}

fn listen(args: &InitArgs, starter: &Starter, console: &Console) -> Result<Status> {
    let socket = listener::bind(args.port)?;
    console.print(&format!(
        "listening on {}; click Competitive Companion's plus on a problem's page\n",
        socket.local_addr()?
    ));
    let save = |task: &Task| {
        let (folder, is_new) =
            Start::of_task(task, starter.clone())?.write_under(&args.folder, &task.name)?;
        let folder = shown(folder.strip_prefix(".").unwrap_or(&folder));
        Ok(match is_new {
            false => format!("{folder} has that problem already\n"),
            true if task.interactive => {
                format!("wrote {folder}, without cases, as the problem is interactive\n")
            }
            true => format!("wrote {folder}, with {}\n", counted(task.tests.len(), "sample")),
        })
    };
    let served = socket.incoming().map(|stream| listener::serve(stream?, save));
    let refuse =
        |error| show_diagnostic(&Diagnostic::warning(format!("a request is refused: {error:#}")));
    served
        .filter_map(|it| it.map_err(refuse).ok())
        .take(args.count.unwrap_or(usize::MAX))
        .for_each(|text| console.print(&text));
    Ok(Status::Success)
}
