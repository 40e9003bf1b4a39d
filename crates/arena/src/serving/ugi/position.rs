//! The position that UGI's `position` sets.

use crate::serving::refuse;
use torneio_board::text::typed::first_word;
use torneio_rules::{InputError, State};
use torneio_search::{Loaded, Registry, Ruleset};

/// A game, and where it stands.
pub(super) struct Position {
    /// The option `Game`, at the size of the position.
    pub game: Loaded<Ruleset>,
    pub state: Box<dyn State>,
    /// The words that set it, if they ended in a list of moves.
    text: Option<String>,
}

impl Position {
    pub fn start(game: &Loaded<Ruleset>) -> Position {
        Position { game: game.clone(), state: game.item.start(), text: None }
    }

    /// Reads the words after `position`.
    pub fn read(
        registry: &Registry,
        game: &Loaded<Ruleset>,
        text: &str,
    ) -> Result<Position, InputError> {
        let (kind, rest) = first_word(text);
        let words: Vec<&str> = rest.split_whitespace().collect();
        let listed = words.iter().position(|&word| word == "moves");
        let (origin, moves) = words.split_at(listed.unwrap_or(words.len()));
        let mut position = match (kind, origin) {
            ("startpos", []) => Position::start(game),
            ("fen", [_, ..]) => {
                let origin = origin.join(" ");
                let game = registry.game(&game.spec.short, Some(&origin))?;
                Position { state: game.item.start_at(&origin)?, game, text: None }
            }
            _ => return refuse("it must be `position startpos|fen TEXT [moves M M …]`"),
        };
        if let [_, moves @ ..] = moves {
            position.state.play_text(&moves.join(" "))?;
            position.text = Some(text.to_owned());
        }
        Ok(position)
    }

    /// Plays only the new moves, if `text` is the last one with legal moves added.
    pub fn extended(mut self, text: &str) -> Option<Position> {
        let known = self.text.as_mut()?;
        let added = text.strip_prefix(known.as_str())?;
        if added.starts_with(|letter: char| !letter.is_whitespace()) {
            return None;
        }
        self.state.play_text(added).ok()?;
        known.push_str(added);
        Some(self)
    }
}
