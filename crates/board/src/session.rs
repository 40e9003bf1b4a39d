//! A position with an agent to analyse it.

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use torneio_rules::{Move, Outcome, State};
use torneio_search::{
    Agent, Clock, Decision, Fault, FaultKind, Loaded, Random, Recipe, Ruleset, Turn,
};

use crate::record::{Record, notation};
use crate::{Analysis, Position};

/// A game in which moves are played and taken back, and an agent that follows it. The agent is kept
/// from move to move, so it can reuse its tree. The [crate's page](crate) has an example.
pub struct Session {
    game: Loaded<Ruleset>,
    state: Box<dyn State>,
    /// The text of the position at which the moves begin, unless that is the game's start.
    origin: Option<String>,
    agent: Box<dyn Agent>,
    /// The agent's spec without its defaults, and with them.
    pub(crate) specs: [String; 2],
    is_prepared: bool,
    random: Random,
    /// The clock that the agent is shown, if it plays by one.
    pub(crate) clock: Option<Clock>,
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
    /// The agent with this spec cannot review a game.
    #[error("`{0}` gives positions no value, so it cannot review a game")]
    NoValue(String),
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
        self.analyze_live(0, stop, &|_| {})
    }

    /// The same with the `top` best moves. While the search runs, `report` hears what it has found,
    /// perhaps on another thread.
    pub fn analyze_live(
        &mut self,
        top: usize,
        stop: &AtomicBool,
        report: &(dyn Fn(Analysis) + Sync),
    ) -> Result<Analysis, NoMove> {
        if let Some(outcome) = self.state.outcome() {
            return Err(NoMove::GameOver(outcome));
        }
        let failed = |fault| NoMove::Fault(self.specs[0].clone(), fault);
        if !std::mem::replace(&mut self.is_prepared, true) {
            let mut turn = Turn::new(&mut self.random);
            turn.stop = stop;
            self.agent.prepare(&*self.state, turn).map_err(failed)?;
        }
        let (state, began) = (&*self.state, Instant::now());
        let analysis = |found: &Decision| {
            Analysis::new(&self.specs[1], state, found, top, began.elapsed().as_secs_f64())
        };
        let report = |found: Decision| {
            if state.is_legal(found.best) {
                report(analysis(&found));
            }
        };
        let mut turn = Turn::new(&mut self.random);
        (turn.stop, turn.clock, turn.top) = (stop, self.clock, top);
        turn.report = Some(&report);
        let decision = self.agent.choose(state, turn);
        if let Some(fault) = decision.fault {
            return Err(failed(fault));
        } else if !self.state.is_legal(decision.best) {
            return Err(failed(Fault::new(FaultKind::Illegal, "it chose an illegal move")));
        }
        Ok(analysis(&decision))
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
        self.go_to(earlier);
        undone
    }

    /// Goes to another state of the same game. The agent forgets what it knew.
    pub(crate) fn go_to(&mut self, state: Box<dyn State>) {
        (self.state, self.is_prepared) = (state, false);
        self.agent.new_game();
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
