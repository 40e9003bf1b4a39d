//! The arguments of every command that works on one position.

use crate::output;
use crate::rules::{InputError, State};
use crate::search::{Loaded, Registry, Ruleset};

#[derive(clap::Args)]
pub(super) struct PositionArgs {
    /// The game, such as `ouri` or `hex:size=7`
    game: String,
    /// Start from this position, written as `show` prints it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    position: Option<String>,
    /// Play these moves first, separated by spaces
    #[arg(long, value_name = "\"M M …\"")]
    moves: Option<String>,
}

/// A game, and where it stands.
pub(super) struct Position {
    pub game: Loaded<Ruleset>,
    pub state: Box<dyn State>,
}

impl PositionArgs {
    /// The position as the user wrote it.
    pub fn text(&self) -> Option<&str> {
        self.position.as_deref().map(str::trim)
    }

    pub fn load(&self, registry: &Registry) -> Result<Position, InputError> {
        let text = self.text();
        let game = registry.game(&self.game, text)?;
        output::warn(&game.spec.warnings);
        let mut state = match text {
            Some(text) => game.item.start_at(text)?,
            None => game.item.start(),
        };
        if let Some(moves) = &self.moves {
            state.play_text(moves).map_err(|error| error.at("--moves"))?;
        }
        Ok(Position { game, state })
    }
}
