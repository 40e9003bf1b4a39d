//! What the searches know about each built-in game, and the games' entries in the registry.

pub mod amazons;
pub mod dots;
pub mod geometric;
pub mod hex;
pub mod ouri;
pub mod pawns;
pub(crate) mod visitor;

use torneio_rules::InputError;
use torneio_rules::spec::Options;

use crate::Ruleset;

type Load = fn(&mut Options) -> Result<Ruleset, InputError>;

/// Each game's name, its description, and the function that reads its options. The types that these
/// functions choose are also listed in [`Ruleset::visit`].
pub(crate) const GAMES: [(&str, &str, Load); 6] = [
    ("amazons", "Slide a queen, shoot an arrow; the last to move wins", amazons::load),
    ("dots", "Dots-and-Boxes: close more boxes", dots::load),
    ("hex", "Join your two edges", hex::load),
    ("ouri", "Sow seeds and capture more of them", ouri::load),
    ("pawns", "Chess pawns alone: reach the far rank", pawns::load),
    ("geometric", "Geometric Chess: slide pieces into figures", geometric::load),
];
