//! What a theory sees in a position, for people to look at.

use torneio_rules::{Colour, Square};

/// Why a position stands as it does, as far as the game's [`Theory`](super::Theory) can show that on
/// the board.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reason {
    /// What the theory finds, in whole sentences.
    pub sentences: Vec<String>,
    /// The cells that matter. None is in two areas.
    pub areas: Vec<Area>,
}

/// Cells of a diagram that have the same meaning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Area {
    /// One or a few characters, which tell it from the other areas without colour.
    pub sign: String,
    /// Its tint.
    pub colour: Colour,
    /// Its line in a legend.
    pub meaning: String,
    /// At least one.
    pub cells: Vec<Square>,
}

impl Reason {
    /// Adds a sentence.
    pub fn say(&mut self, sentence: impl Into<String>) {
        self.sentences.push(sentence.into());
    }

    /// Adds an area, unless it has no cells.
    pub fn mark(
        &mut self,
        (sign, colour): (&str, Colour),
        meaning: impl Into<String>,
        cells: impl IntoIterator<Item = Square>,
    ) {
        let (sign, meaning, cells) = (sign.to_owned(), meaning.into(), Vec::from_iter(cells));
        self.areas.extend((!cells.is_empty()).then_some(Area { sign, colour, meaning, cells }));
    }
}
