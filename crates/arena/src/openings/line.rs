//! A game and its written record, kept in step.

use torneio_rules::{InputError, Move, State};
use torneio_search::Ruleset;

/// How a pair of games begins.
#[derive(Clone, Default)]
pub(super) struct Opening {
    /// The position that the moves start from. It is empty for the game's own start.
    pub position: Box<str>,
    pub moves: Vec<Move>,
}

impl Opening {
    /// A position, with no moves. It is kept in the game's own spelling.
    pub fn at(rules: &Ruleset, text: &str) -> Result<Opening, InputError> {
        let position = rules.start_at(text)?.position_text();
        let is_start = position == rules.start().position_text();
        Ok(Opening { position: if is_start { "".into() } else { position.into() }, moves: vec![] })
    }
}

/// The start of a game whose record gives this position, which may be empty.
pub(crate) fn origin(rules: &Ruleset, position: &str) -> Result<Box<dyn State>, InputError> {
    if position.is_empty() { Ok(rules.start()) } else { rules.start_at(position) }
}

/// A game in progress, with its moves written down as they are played.
pub(crate) struct Line {
    state: Box<dyn State>,
    position: Box<str>,
    notation: String,
}

impl Line {
    pub(super) fn new(rules: &Ruleset, opening: &Opening) -> Result<Line, InputError> {
        let (state, position) = (origin(rules, &opening.position)?, opening.position.clone());
        let mut line = Line { state, position, notation: String::with_capacity(512) };
        opening.moves.iter().for_each(|&played| line.play(played));
        Ok(line)
    }

    /// The game so far, as an opening for others.
    pub(super) fn to_opening(&self) -> Opening {
        Opening { position: self.position.clone(), moves: self.state.moves().to_vec() }
    }

    pub fn state(&self) -> &dyn State {
        &*self.state
    }

    pub fn play(&mut self, legal: Move) {
        if !self.notation.is_empty() {
            self.notation.push(' ');
        }
        self.state.write_move(legal, &mut self.notation);
        self.state.play(legal);
    }

    /// The position that it began from, which is empty for the game's own start, and the moves
    /// joined by spaces.
    pub fn into_notation(self) -> (String, String) {
        (self.position.into(), self.notation)
    }
}
