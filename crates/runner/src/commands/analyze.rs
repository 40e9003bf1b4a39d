//! `torneio analyze`.

use std::fmt;
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use super::Context;
use super::position::{Position, PositionArgs};
use crate::console::interrupt;
use crate::console::output::{self, grouped};
use crate::record::line_notation;
use crate::rules::{InputError, Outcome};
use crate::search::{Random, Turn};
use crate::{experiment, memory};

const EXAMPLES: &str = "\
Examples:
  torneio analyze hex:size=7 --moves \"d4\" --agent mcts:playouts=100000
  torneio analyze ouri --agent alphabeta:time=1s --json";

/// Ask an agent for its move in a position
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The agent, such as `uct:playouts=1000` or `alphabeta:depth=6`
    #[arg(long, value_name = "SPEC")]
    agent: String,
    /// The seed of the agent's random numbers
    #[arg(long, value_name = "N", default_value_t = experiment::DEFAULT_SEED)]
    seed: u64,
}

#[derive(Serialize)]
struct Analysis {
    agent: String,
    best: String,
    value: Option<f64>,
    proven: Option<&'static str>,
    depth: Option<u32>,
    line: Vec<String>,
    nodes: u64,
    seconds: f64,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let Position { game, state } = self.position.load(&context.registry)?;
        let recipe = context.registry.agent(&self.agent, &game.item)?;
        output::warn(&recipe.spec.warnings);
        memory::check_agent(&recipe, &game.item)?;
        if let Some(outcome) = state.outcome() {
            let cause =
                format!("the game is over (winner: {outcome}), so there is no move to find");
            return Err(InputError::new(cause).into());
        }

        let (mut agent, mut random) = (recipe.item.make(), Random::seeded(self.seed));
        let mut turn = Turn::new(&mut random);
        turn.stop = interrupt::watch();
        agent.new_game();
        if let Err(fault) = agent.prepare(turn) {
            interrupt::check()?;
            bail!(fault);
        }
        let mut turn = Turn::new(&mut random);
        turn.stop = interrupt::watch();
        let began = Instant::now();
        let decision = agent.choose(&*state, turn);
        let seconds = began.elapsed().as_secs_f64();
        if let Some(fault) = agent.take_fault() {
            interrupt::check()?;
            bail!("`{}` gave no move: {fault}", self.agent);
        }
        ensure!(state.is_legal(decision.best), "`{}` chose an illegal move", self.agent);

        context.print(&Analysis {
            agent: recipe.spec.full,
            best: state.notation(decision.best),
            value: decision.value,
            proven: decision.proven.map(Outcome::name),
            depth: decision.depth,
            line: line_notation(&*state, &decision.line),
            nodes: decision.nodes,
            seconds,
        })?;
        Ok(interrupt::check()?)
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "best    {}", self.best)?;
        if let Some(value) = self.value {
            writeln!(f, "value   {value:+.3} for the mover, from -1 (lost) to +1 (won)")?;
        }
        if let Some(winner) = self.proven {
            writeln!(f, "proven  {winner}{}", if winner == "draw" { "" } else { " wins" })?;
        }
        if let Some(depth) = self.depth {
            writeln!(f, "depth   {depth}")?;
        }
        if !self.line.is_empty() {
            writeln!(f, "line    {}", self.line.join(" "))?;
        }
        let (nodes, speed) = (grouped(self.nodes), grouped(output::rate(self.nodes, self.seconds)));
        write!(f, "nodes   {nodes} in {:.3} s ({speed} a second)", self.seconds)
    }
}
