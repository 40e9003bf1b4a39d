//! `torneio solve`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use torneio_arena::solving::{SolveOptions, solve};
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
    /// The threads that search together
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = arguments::threads())]
    threads: usize,
    /// The search [default: the best for the game]
    #[arg(long, ignore_case = true, value_parser = one_of(&METHODS))]
    method: Option<Method>,
    /// Use nothing but the rules: no theory of the game, and no symmetry
    #[arg(long)]
    plain: bool,
    /// Use the endgame tables that `table build` put in this folder [default: small ones in memory]
    #[arg(long, value_name = "DIR", conflicts_with = "plain")]
    tables: Option<PathBuf>,
    /// Draw the map of the moves in this file; implies --all
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Save the table in this folder now and then, and go on from what is there
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    /// Write the strategy that proves the value, for `torneio check`
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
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
        let Args {
            position,
            all,
            time,
            memory,
            threads,
            method,
            plain,
            tables,
            svg,
            checkpoint,
            proof,
        } = self;
        let threads = Some(threads);
        let options = SolveOptions {
            all,
            time,
            memory,
            threads,
            method,
            plain,
            tables,
            svg,
            checkpoint,
            proof,
        };
        let (root, guard) = (position.load(context)?, context.guard(position.inputs()));
        let mut summary =
            context.stoppable(|control| solve(&context.arena, &root, &options, guard, control))?;
        context.print(&summary)?;
        if let Some(last) = summary.failures.pop() {
            summary.failures.iter().for_each(|error| output::note(format_args!("error: {error}")));
            return Err(last.into());
        } else if options.proof.is_some() && summary.proof.is_none() {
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
