//! The games of one file.

use crate::rating::GameResult;

/// A file, or one of several that were joined into one.
#[derive(Default)]
pub(super) struct Part {
    pub name: String,
    /// Each game, with its place in the list of kinds, such as Hex 7x7.
    pub rows: Vec<(usize, GameResult)>,
    /// A digest of each row that does not depend on how its file spells or numbers things.
    pub prints: Vec<u64>,
    /// The same for the rows with an id, mixed with that id.
    pub ids: Vec<u64>,
    /// Whether its openings are numbers, which mean nothing in another file.
    pub numbers_openings: bool,
}
