//! The `bt` command.

mod check;
mod disk;
mod edit;
mod engine;
mod fmt;
mod graph;
mod kinds;
mod load;
mod output;
mod project;
mod replay;
mod run;
mod serve;
mod show;
mod values;
mod vocabulary;

use std::process::ExitCode;

use clap::Parser;

/// Edits, checks, prints, draws and runs .tbt behavior trees, with no Rust build.
#[derive(Parser)]
#[command(
    name = "bt",
    version,
    after_help = "Exits with 0 when all is well, 1 when a tree has errors, and 2 on wrong usage."
)]
enum Command {
    /// Report the errors and warnings that a build would
    Check(check::Check),
    /// Draw and change trees in the browser
    Edit(edit::Edit),
    /// Rewrite files in the engine's plain spelling
    Fmt(fmt::Fmt),
    /// Print a tree as Rust, to paste into `behavior_tree!`
    Show(show::Show),
    /// Draw a tree
    Graph(graph::Graph),
    /// Run a tree in a small world and print what happens, or watch it in the browser
    Run(run::RunCommand),
    /// Show a recording in the browser
    Replay(replay::Replay),
    /// List every kind of node, with its settings and their defaults
    Kinds(kinds::Kinds),
}

/// Why a command did not succeed.
enum Failure {
    /// A tree has mistakes, and they have been reported.
    Mistakes,
    /// The command could not do its work, for this reason.
    Usage(String),
}

impl From<bt_world::SceneError> for Failure {
    fn from(error: bt_world::SceneError) -> Self {
        Self::Usage(error.to_string())
    }
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Check(check) => check.run(),
        Command::Edit(edit) => edit.run(),
        Command::Fmt(fmt) => fmt.run(),
        Command::Show(show) => show.run(),
        Command::Graph(graph) => graph.run(),
        Command::Run(run) => run.run(),
        Command::Replay(replay) => replay.run(),
        Command::Kinds(kinds) => kinds.run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Mistakes) => ExitCode::from(1),
        Err(Failure::Usage(reason)) => {
            output::error(&reason);
            ExitCode::from(2)
        }
    }
}
