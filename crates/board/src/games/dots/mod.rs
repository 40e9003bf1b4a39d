//! Dots-and-Boxes explained: chains, loony moves, control and the endgame.

mod figure;
mod parts;
mod prose;
mod report;

pub use parts::Endgame;
pub use report::Report;
