//! `torneio solve`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use torneio_arena::solving::{SolveOptions, replay, solve};
use torneio_rules::spec::OptionValue;
use torneio_search::solve::Method;

use crate::arguments::{self, PositionArgs, one_of};
use crate::console::output;
use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  torneio solve dots:size=2x2
  torneio solve hex:size=4 --all --svg hex4.svg
  torneio solve pawns:size=3x6 --plain --proof pawns.proof
  torneio solve amazons:size=5 --memory 4GiB --time 8h --checkpoint amazons5";

/// Prove who wins a position, and with which moves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Solve every legal move, and mark each on the board
    #[arg(long)]
    all: bool,
    /// Stop after this long, such as `90s` or `8h`, with what is proved [default: no limit]
    #[arg(long, value_name = "T", value_parser = read::<Duration>)]
    time: Option<Duration>,
    /// The memory for the table, the caches and a proof [default: 1GiB, or what is free if that is less]
    #[arg(long, value_name = "SIZE", value_parser = SolveOptions::read_memory)]
    memory: Option<u64>,
    /// The threads that search together [default: one for each core]
    #[arg(long, value_name = "N", value_parser = arguments::threads())]
    threads: Option<usize>,
    /// The search [default: the best for the game]
    #[arg(long, ignore_case = true, value_parser = one_of(&METHODS))]
    method: Option<Method>,
    /// Use nothing but the rules: no theory of the game, and no symmetry
    #[arg(long)]
    plain: bool,
    /// Hash positions and order moves differently, to confirm a result by a second run
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Use the endgame tables that `table build` put in this folder [default: small ones in memory]
    #[arg(long, value_name = "DIR", conflicts_with = "plain")]
    tables: Option<PathBuf>,
    /// Draw the map of the moves in this file; implies --all
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Save the table and the costly results in this folder, and go on from what is there
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    /// Write the strategy that proves the value, for `torneio check`
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Write only the top of that strategy, whose leaves `torneio check --leaf` solves again
    #[arg(long, value_name = "FILE", conflicts_with = "proof")]
    top_tree: Option<PathBuf>,
    /// Solve nothing, but estimate the time on so many cores from the checkpoint of a solve on an executor
    #[arg(long, value_name = "CORES,…", value_delimiter = ',', requires = "checkpoint")]
    #[arg(conflicts_with_all = ["proof", "top_tree", "svg", "time"])]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=1 << 20))]
    replay: Vec<usize>,
}

const METHODS: [(Method, &str, &str); 2] = [
    (Method::ProofNumber, "dfpn", "Depth-first proof-number search"),
    (Method::AlphaBeta, "alphabeta", "Alpha-beta to the end of the game"),
];

fn read<T: OptionValue>(text: &str) -> Result<T, String> {
    T::parse(text).ok_or_else(|| format!("it must be {}", T::FORM))
}

/// The solve reached its time limit without the full answer, and has already said what it had.
#[derive(Debug, thiserror::Error)]
#[error("out of time")]
pub(crate) struct OutOfTime;

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let options = SolveOptions {
            all: self.all,
            time: self.time,
            memory: self.memory,
            threads: self.threads,
            method: self.method,
            plain: self.plain,
            seed: self.seed,
            tables: self.tables,
            svg: self.svg,
            checkpoint: self.checkpoint,
            proof: self.proof,
            top_tree: self.top_tree,
        };
        let (root, guard) = (self.position.load(context)?, context.guard(self.position.inputs()));
        if !self.replay.is_empty() {
            return context.print(
                &context.stoppable(|control| replay(&root, &options, &self.replay, control))?,
            );
        }
        let mut summary =
            context.stoppable(|control| solve(&context.arena, &root, &options, guard, control))?;
        context.print(&summary)?;
        if let Some(last) = summary.failures.pop() {
            summary.failures.iter().for_each(|error| output::note(format_args!("error: {error}")));
            return Err(last.into());
        } else if options.proof.or(options.top_tree).is_some() && summary.proof.is_none() {
            output::note("No proof was written");
        }
        if summary.stopped.is_some() {
            output::note(match &options.checkpoint {
                Some(path) => format!("The same command goes on from {}", path.display()),
                None => "With --checkpoint DIR, a stopped solve can go on".to_owned(),
            });
        }
        context.check_stopped()?;
        summary.stopped.map_or(Ok(()), |_| Err(OutOfTime.into()))
    }
}
