//! `torneio ui`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use torneio_arena::solving::SolveOptions;
use torneio_ui::{Server, Settings};

use crate::arguments::{self, PositionArgs};
use crate::console::output;
use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  torneio ui
  torneio ui runs/quickstart
  torneio ui --record game.sgf --agent mcts:net=hex.onnx,time=5s
  torneio ui --game amazons:size=5x6 --checkpoint amazons56";

/// Play, analyse and review games, explore solutions and browse a run, in the browser
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("game", |game| {
    let game = game.long("game").value_name("SPEC").display_order(0);
    game.required_unless_present(clap::builder::Resettable::Reset).help("The game to open with")
}))]
#[command(mut_arg("position", |it| it.requires("game")), mut_arg("moves", |it| it.requires("game")))]
pub(crate) struct Args {
    /// A run's folder to browse, which may still be playing
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    #[command(flatten)]
    position: Option<PositionArgs>,
    /// Offer this agent too, as an opponent and for analysis; may be repeated
    #[arg(long = "agent", value_name = "SPEC")]
    agents: Vec<String>,
    /// Explore the solution that `solve` saved in this folder; needs --game or --record
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    /// Let the solver use the endgame tables that `table build` put in this folder
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
    /// The solver's memory [default: 1GiB, or what is free if that is less]
    #[arg(long, value_name = "SIZE", value_parser = SolveOptions::read_memory)]
    memory: Option<u64>,
    /// The solver's threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = arguments::threads())]
    threads: Option<usize>,
    /// Listen on this port of 127.0.0.1, or with 0 on any [default: 7464 if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let Args { checkpoint, tables, memory, threads, .. } = self;
        let mut settings = Settings::default();
        settings.opening = self.position.map(|args| args.load(context)).transpose()?;
        settings.solver =
            SolveOptions { checkpoint, tables, memory, threads, ..Default::default() };
        (settings.port, settings.run, settings.agents) = (self.port, self.folder, self.agents);
        let server =
            Server::bind(Arc::clone(&context.arena), settings, Arc::clone(&context.control))?;

        let address = server.address();
        match context.json {
            true => output::print(serde_json::json!({"address": address})),
            false => output::print(&address),
        }?;
        if !self.no_open && open::that_detached(&address).is_err() {
            output::note("No browser could be started, so open that address in one.");
        }
        output::note("Ctrl-C stops the server.");
        context.stoppable(|_| server.run())?;
        context.check_stopped()
    }
}
