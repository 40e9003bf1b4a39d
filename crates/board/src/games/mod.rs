//! Explanations in the terms of one game.

pub mod dots;
pub mod ouri;
