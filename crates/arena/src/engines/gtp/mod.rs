//! GTP 2 for Hex, as HexGui speaks it.
//!
//! Engines differ in how they take a swap and a budget. The [`board`] and the [`budget`] find that
//! out from the commands that an engine lists and from those that it refuses.

mod board;
mod budget;
mod commands;
mod time_control;

use self::board::{Board, is_swap};
use self::budget::Timekeeper;
use self::commands::Commands;
use super::{Dialogue, Exchange, read_move};
use torneio_rules::State;
use torneio_search::{Decision, Fault, Turn};

#[derive(Default)]
pub(super) struct Gtp {
    commands: Commands,
    board: Board,
    timekeeper: Timekeeper,
}

impl Gtp {
    /// The engine's word for the move of `colour`, in lower case.
    fn generate(
        &mut self,
        exchange: &mut Exchange,
        colour: &str,
        turn: &Turn,
    ) -> Result<String, Fault> {
        self.timekeeper.before_move(&mut self.commands, exchange, colour, turn)?;
        self.commands.generate(exchange, colour)
    }
}

impl Dialogue for Gtp {
    fn greet(&mut self, exchange: &mut Exchange) -> Result<(), Fault> {
        self.commands.list(exchange)
    }

    fn new_game(
        &mut self,
        exchange: &mut Exchange,
        origin: &dyn State,
        seed: u32,
    ) -> Result<(), Fault> {
        let (commands, settings) = (&mut self.commands, exchange.settings);
        self.board = Board::default();
        self.board.clear_for(commands, exchange, origin)?;
        if commands.knows("set_random_seed") {
            commands.order(exchange, &format!("set_random_seed {seed}"))?;
        }
        self.timekeeper = Timekeeper::start(commands, exchange)?;
        // These come before the stones, because some settings need an empty board.
        for command in &settings.launch.options {
            commands.order(exchange, command)?;
        }
        self.board.set_up(commands, exchange, origin)
    }

    fn choose(
        &mut self,
        exchange: &mut Exchange,
        state: &dyn State,
        turn: &Turn,
    ) -> Result<Decision, Fault> {
        let colour = self.board.catch_up(&mut self.commands, exchange, state)?;
        let mut word = self.generate(exchange, colour, turn)?;
        // An engine that could not be told that the swap is used up, or that the game has none,
        // is asked again with the same position in a form that invites no swap.
        if is_swap(&word)
            && state.read_move("swap").is_err()
            && let Some(mirror) = self.board.show_mirrored(&mut self.commands, exchange, state)?
        {
            word = mirror.restore(self.generate(exchange, "b", turn)?);
        }
        let decision = read_move(state, if is_swap(&word) { "swap" } else { &word })?;
        self.board.note_own_move(&self.commands, exchange.settings, decision.best, &word);
        Ok(decision)
    }
}
