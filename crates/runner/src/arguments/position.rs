//! The arguments of every command that works on one position.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::context::Context;
use torneio_board::Position;
use torneio_rules::InputError;

#[derive(clap::Args)]
pub(crate) struct PositionArgs {
    /// The game, such as `ouri` or `hex:size=7`
    #[arg(required_unless_present = "record")]
    game: Option<String>,
    /// Start from this position, written as `show` prints it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    position: Option<String>,
    /// Play these moves first, separated by spaces
    #[arg(long, value_name = "\"M M …\"")]
    moves: Option<String>,
    /// Take the game, position and moves from this file: a text record, SGF, OGN or a move list
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "moves"])]
    record: Option<PathBuf>,
    /// Which game of the record's file to take, counting from 1 [default: the first]
    #[arg(long, value_name = "N", requires = "record", conflicts_with_all = ["position", "moves"])]
    #[arg(value_parser = game_number)]
    game_number: Option<NonZeroUsize>,
}

fn game_number(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.trim().parse().or(Err("games are counted in whole numbers, from 1"))
}

impl PositionArgs {
    /// The file that the position is read from, if it is.
    pub fn inputs(&self) -> &[PathBuf] {
        self.record.as_slice()
    }

    pub fn load(&self, context: &Context) -> Result<Position, InputError> {
        let registry = context.arena.registry();
        let [game, from, moves] = [&self.game, &self.position, &self.moves].map(Option::as_deref);
        let position = match &self.record {
            Some(path) => Position::open(registry, path, self.game_number, game)?,
            None => {
                Position::new(registry, game.unwrap_or_default(), from, moves.unwrap_or_default())?
            }
        };
        context.control.warn(&position.warnings);
        Ok(position)
    }
}
