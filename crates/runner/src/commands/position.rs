//! The arguments of every command that works on one position.

use std::path::PathBuf;

use crate::console::output;
use crate::record::{self, Opened, Record};
use crate::rules::{InputError, State};
use crate::search::{Loaded, Registry, Ruleset};

#[derive(clap::Args)]
pub(super) struct PositionArgs {
    /// The game, such as `ouri` or `hex:size=7`
    #[arg(required_unless_present = "record")]
    game: Option<String>,
    /// Start from this position, written as `show` prints it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    position: Option<String>,
    /// Play these moves first, separated by spaces
    #[arg(long, value_name = "\"M M …\"")]
    moves: Option<String>,
    /// Take the game, position and moves from this file: a text record, Hex SGF or a move list
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "moves"])]
    record: Option<PathBuf>,
}

/// A game, and where it stands.
pub(super) struct Position {
    pub game: Loaded<Ruleset>,
    pub state: Box<dyn State>,
}

impl PositionArgs {
    pub fn has_record(&self) -> bool {
        self.record.is_some()
    }

    /// The file that the position is read from, if it is.
    pub fn inputs(&self) -> &[PathBuf] {
        self.record.as_slice()
    }

    pub fn load(&self, registry: &Registry) -> Result<Position, InputError> {
        Ok(self.load_with_record(registry)?.0)
    }

    /// The position, and the game that led to it.
    pub fn load_with_record(&self, registry: &Registry) -> Result<(Position, Record), InputError> {
        if let Some(path) = &self.record {
            let Opened { game, state, record, warnings } =
                record::open(path, self.game.as_deref(), registry)?;
            output::warn(warnings);
            return Ok((Position { game, state }, record));
        }
        let text = self.position.as_deref().map(str::trim);
        let game = registry.game(self.game.as_deref().unwrap_or_default(), text)?;
        output::warn(&game.spec.warnings);
        let mut state = match text {
            Some(text) => game.item.start_at(text)?,
            None => game.item.start(),
        };
        let moves = self.moves.as_deref().unwrap_or_default();
        state.play_text(moves).map_err(|error| error.at("--moves"))?;
        let record = Record {
            game: game.spec.full.clone(),
            position: text.map(str::to_owned),
            moves: record::notation(&*state),
            ..Record::default()
        };
        Ok((Position { game, state }, record))
    }
}
