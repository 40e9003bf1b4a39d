//! The arguments of the commands that play games into a folder, and can resume.

use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;
use torneio_arena::{Experiment, RunOptions, Shard, Terms, Tournament};

use crate::context::Context;

#[derive(clap::Args)]
pub(crate) struct RunningArgs {
    /// The run's folder; the same run into the same folder resumes [default: under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Games to play at once [default: as many as cores and memory have room for]
    #[arg(long, value_name = "N", value_parser = super::threads())]
    threads: Option<usize>,
    /// Resume although this build's bench signature is not the run's
    #[arg(long)]
    accept_signature: bool,
    /// Check every spec, and the folder of --out, but play and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

impl RunningArgs {
    pub fn options(&self) -> RunOptions {
        let &RunningArgs { ref out, threads, accept_signature, .. } = self;
        RunOptions { out: out.clone(), threads, accept_signature, ..RunOptions::default() }
    }
}

#[derive(clap::Args)]
pub(crate) struct TournamentArgs {
    #[command(flatten)]
    running: RunningArgs,
    /// Gather the leaves of so many games for each call of a network. It is faster, but the
    /// network's rounding may then change a game
    #[arg(long, value_name = "N", value_parser = super::batch_games())]
    batch_games: Option<usize>,
    /// Play only part I of N, for `merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Record each move's time, nodes, depth, value and root visits, for `export`
    #[arg(long)]
    figures: bool,
}

impl TournamentArgs {
    /// Plays what is left of `experiment`, and prints the standings.
    pub fn play(self, context: &Context, mut experiment: Experiment) -> Result<()> {
        (experiment.figures, experiment.shard) = (experiment.figures || self.figures, self.shard);
        let tournament = Tournament::plan(&context.arena, &experiment, &context.control)?;
        let options = RunOptions { batch_games: self.batch_games, ..self.running.options() };
        if self.running.dry_run {
            return context.print(&tournament.preview(&options)?);
        }
        let summary = context.stoppable(|_| tournament.play(&options))?;
        context.print(&summary)?;
        summary.report_error.map_or(Ok(()), Err)?;
        context.end_run(summary.is_complete)
    }
}

#[derive(clap::Args)]
pub(crate) struct TermsArgs {
    /// Pairs for each pairing: one opening played twice, seats exchanged [default: 50, or a cap
    /// of 20,000 with --sprt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(Terms::PAIRS))]
    pairs: Option<u64>,
    /// Begin every opening at this position, in the game's notation
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    position: Option<String>,
    /// Start each pair with this many plain random moves [default: openings that a search finds level]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(Terms::OPENING_PLIES))]
    opening_plies: Option<u64>,
    /// Take the openings from this file, a line of moves or a position each
    #[arg(long, value_name = "FILE")]
    opening_file: Option<PathBuf>,
    /// Keep only openings that this agent, such as `alphabeta:depth=3`, finds balanced
    #[arg(long, value_name = "SPEC")]
    opening_filter: Option<String>,
    /// How far from level the filter's value (-1 to 1) may be [default: 0.2]
    #[arg(long, value_name = "X")]
    opening_margin: Option<f64>,
}

impl From<TermsArgs> for Terms {
    fn from(args: TermsArgs) -> Terms {
        let TermsArgs {
            pairs,
            position,
            opening_plies,
            opening_file,
            opening_filter,
            opening_margin,
        } = args;
        Terms { pairs, position, opening_plies, opening_file, opening_filter, opening_margin }
    }
}
