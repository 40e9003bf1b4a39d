//! What the searches know about each built-in game, and the games' entries in the registry.

pub mod amazons;
pub mod dots;
pub mod geometric;
pub mod hex;
pub mod ouri;
pub mod pawns;

use crate::Registry;
use crate::learn::Subject;

/// The games that have weights to learn.
pub(crate) static SUBJECTS: [&Subject; 3] = [&amazons::SUBJECT, &hex::SUBJECT, &ouri::SUBJECT];

pub(crate) fn register(registry: Registry) -> Registry {
    registry
        .with_game("amazons", "Slide a queen, shoot an arrow; the last to move wins", amazons::load)
        .with_game("dots", "Dots-and-Boxes: close more boxes", dots::load)
        .with_game("hex", "Join your two edges", hex::load)
        .with_game("ouri", "Sow seeds and capture more of them", ouri::load)
        .with_game("pawns", "Chess pawns alone: reach the far rank", pawns::load)
        .with_game("geometric", "Geometric Chess: slide pieces into figures", geometric::load)
}
