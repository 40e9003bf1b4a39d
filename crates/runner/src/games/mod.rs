//! The commands that belong to one game.

pub(crate) mod dots;
pub(crate) mod ouri;
