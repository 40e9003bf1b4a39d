//! The command line. A command is a file with its `Args`, a variant of [`Command`], and an arm in
//! [`Cli::run`].

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use torneio_search::Registry;

use crate::commands::{
    analyze, bench, check, completions, engine, export, init, learn, list, r#match, merge, perft,
    play, rate, report, review, run, selfplay, show, solve, sprt, tune, ui,
};
use crate::context::Context;
use crate::games::{dots, ouri};

const EXAMPLES: &str = "\
Examples:
  torneio init question.toml
  torneio run question.toml
  torneio match hex:size=7 uct:playouts=1000 mcts:playouts=1000
  torneio analyze ouri --agent alphabeta:depth=12
  torneio solve hex:size=4 --all
  torneio ui";

/// Tournaments, analysis and solvers for research on game-playing programs
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the result as one JSON value
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    /// Append every line to and from other programs to this file
    #[arg(long, global = true, value_name = "FILE", display_order = 101)]
    engine_log: Option<PathBuf>,
    /// Let an output replace an input, a file of a run's folder, or a file of another kind
    #[arg(long, global = true, display_order = 102)]
    force: bool,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Run(run::Args),
    Match(r#match::Args),
    Tune(tune::Args),
    Merge(merge::Args),
    Report(report::Args),
    Export(export::Args),
    Rate(rate::Args),
    Sprt(sprt::Args),
    List(list::Args),
    Show(show::Args),
    Play(play::Args),
    Ui(ui::Args),
    Perft(perft::Args),
    Analyze(analyze::Args),
    Review(review::Args),
    Engine(engine::Args),
    Solve(solve::Args),
    Check(check::Args),
    Chains(dots::Args),
    Table(ouri::Args),
    Selfplay(selfplay::Args),
    Learn(learn::Args),
    Bench(bench::Args),
    Completions(completions::Args),
}

impl Cli {
    /// Carries out the command, which was given to `program`.
    pub fn run(self, registry: Registry, program: &Path) -> Result<()> {
        let context = &Context::new(registry, self.json, self.force);
        if let Some(log) = &self.engine_log {
            context.guard(&[]).check_log(log)?;
            context.arena.log_engines(log)?;
        }
        match self.command {
            Command::Init(args) => args.run(context),
            Command::Run(args) => args.run(context),
            Command::Match(args) => args.run(context),
            Command::Tune(args) => args.run(context),
            Command::Merge(args) => args.run(context),
            Command::Report(args) => args.run(context),
            Command::Export(args) => args.run(context),
            Command::Rate(args) => args.run(context),
            Command::Sprt(args) => args.run(context),
            Command::List(args) => args.run(context),
            Command::Show(args) => args.run(context),
            Command::Play(args) => args.run(context),
            Command::Ui(args) => args.run(context),
            Command::Perft(args) => args.run(context),
            Command::Analyze(args) => args.run(context),
            Command::Review(args) => args.run(context),
            Command::Engine(args) => args.run(context),
            Command::Solve(args) => args.run(context),
            Command::Check(args) => args.run(context),
            Command::Chains(args) => args.run(context),
            Command::Table(args) => args.run(context),
            Command::Selfplay(args) => args.run(context),
            Command::Learn(args) => args.run(context),
            Command::Bench(args) => args.run(context),
            Command::Completions(args) => args.run(context, Cli::command(), program),
        }
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    /// `path` is the words that lead to `command`.
    fn check_examples(command: &clap::Command, path: &str) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let lines = help.lines().map(str::trim);
        let examples: Vec<&str> = lines.filter(|line| line.starts_with("torneio ")).collect();
        assert!(help.starts_with(&format!("Examples:\n  {path}")), "`{path}` has no example");
        for example in examples {
            let words = shlex::split(example).unwrap().into_iter().take_while(|word| word != ">");
            if let Err(error) = Cli::try_parse_from(words) {
                panic!("`{example}`: {error}");
            }
        }
        for inner in command.get_subcommands() {
            check_examples(inner, &format!("{path} {}", inner.get_name()));
        }
    }

    #[test]
    fn every_help_has_examples_that_parse() {
        check_examples(&Cli::command(), "torneio");
    }
}
