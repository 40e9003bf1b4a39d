//! What a solver proved: in the game's notation, in words, and marked on the board.

mod answer;
mod map;

pub use answer::{Answer, Fate, MoveAnswer};
pub use map::Medium;
