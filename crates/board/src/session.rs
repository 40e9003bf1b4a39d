//! A position with an agent to analyse it.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use serde::Serialize;
use torneio_rules::{Move, Outcome, State};
use torneio_search::{Agent, Clock, Fault, FaultKind, Loaded, Random, Recipe, Ruleset, Turn};

use crate::Position;
use crate::record::{Record, line_notation, notation};
use crate::wording::{grouped, per_second};

/// A game in which moves are played and taken back, and an agent that follows it. The agent is kept
/// from move to move, so it can reuse its tree. The [crate's page](crate) has an example.
pub struct Session {
    game: Loaded<Ruleset>,
    state: Box<dyn State>,
    /// The text of the position at which the moves begin, unless that is the game's start.
    origin: Option<String>,
    agent: Box<dyn Agent>,
    /// The agent's spec without its defaults, and with them.
    specs: [String; 2],
    is_prepared: bool,
    random: Random,
    /// The clock that the agent is shown, if it plays by one.
    pub(crate) clock: Option<Clock>,
}

/// What an agent found in a position.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The agent's spec, with every option written out.
    pub agent: String,
    /// The move that it would play, in the game's notation.
    pub best: String,
    /// The same move, for [`Session::play`].
    #[serde(skip)]
    pub best_move: Move,
    /// How the position stands for the mover, from -1 (lost) to 1 (won).
    pub value: Option<f64>,
    /// `first`, `second` or `draw`, if the search proved the outcome.
    pub proven: Option<&'static str>,
    /// The depth that was searched in full, in whole moves.
    pub depth: Option<u32>,
    /// The moves that it expects, from `best` on.
    pub line: Vec<String>,
    /// Positions searched, or simulations run.
    pub nodes: u64,
    /// The time of the search.
    pub seconds: f64,
}

/// Why there is no analysis.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NoMove {
    /// The game has ended so.
    #[error("the game is over (winner: {0}), so there is no move to find")]
    GameOver(Outcome),
    /// The agent with this spec resigned or failed.
    #[error("`{0}` gave no move: {1}")]
    Fault(String, Fault),
}

impl Session {
    /// Begins at `position`. The agent draws its random numbers from `seed`.
    pub fn new(position: Position, recipe: &Loaded<Recipe>, seed: u64) -> Session {
        let mut agent = recipe.item.make();
        agent.new_game();
        Session {
            game: position.game,
            state: position.state,
            origin: position.record.position,
            agent,
            specs: [recipe.spec.short.clone(), recipe.spec.full.clone()],
            is_prepared: false,
            random: Random::seeded(seed),
            clock: recipe.item.clock(),
        }
    }

    /// The game, with its size and options.
    pub fn game(&self) -> &Loaded<Ruleset> {
        &self.game
    }

    /// Where the game stands.
    pub fn state(&self) -> &dyn State {
        &*self.state
    }

    /// Lets the agent search within its budget, or until `stop` is set. It plays nothing.
    pub fn analyze(&mut self, stop: &AtomicBool) -> Result<Analysis, NoMove> {
        if let Some(outcome) = self.state.outcome() {
            return Err(NoMove::GameOver(outcome));
        }
        let failed = |fault| NoMove::Fault(self.specs[0].clone(), fault);
        if !std::mem::replace(&mut self.is_prepared, true) {
            let mut turn = Turn::new(&mut self.random);
            turn.stop = stop;
            self.agent.prepare(&*self.state, turn).map_err(failed)?;
        }
        let mut turn = Turn::new(&mut self.random);
        (turn.stop, turn.clock) = (stop, self.clock);
        let began = Instant::now();
        let decision = self.agent.choose(&*self.state, turn);
        let seconds = began.elapsed().as_secs_f64();
        if let Some(fault) = decision.fault {
            return Err(failed(fault));
        } else if !self.state.is_legal(decision.best) {
            return Err(failed(Fault::new(FaultKind::Illegal, "it chose an illegal move")));
        }
        Ok(Analysis {
            agent: self.specs[1].clone(),
            best: self.state.notation(decision.best),
            best_move: decision.best,
            value: decision.value,
            proven: decision.proven.map(Outcome::name),
            depth: decision.depth,
            line: line_notation(&*self.state, &decision.line),
            nodes: decision.nodes,
            seconds,
        })
    }

    /// The agent's warnings since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.agent.take_warnings()
    }

    /// Plays a legal move.
    pub fn play(&mut self, legal: Move) {
        self.state.play(legal);
    }

    /// Takes back all but the first `kept` moves, and gives the notation of those taken back.
    pub fn rewind(&mut self, kept: usize) -> Vec<String> {
        let mut earlier = self.state.rewound();
        self.state.moves().iter().take(kept).for_each(|&played| earlier.play(played));
        let undone = notation(&*self.state).split_off(earlier.moves().len());
        (self.state, self.is_prepared) = (earlier, false);
        self.agent.new_game();
        undone
    }

    /// The game so far.
    pub fn record(&self) -> Record {
        Record {
            game: self.game.spec.full.clone(),
            position: self.origin.clone(),
            moves: notation(&*self.state),
            result: self.state.outcome(),
            ..Record::default()
        }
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
        let (nodes, speed) = (grouped(self.nodes), grouped(per_second(self.nodes, self.seconds)));
        write!(f, "nodes   {nodes} in {:.3} s ({speed} a second)", self.seconds)
    }
}
