//! Knowledge of Amazons.

mod bands;
mod distance;
mod endgame;
mod features;
mod field;
mod guide;
mod knowledge;
mod lookahead;
pub mod network;
pub mod ordering;
pub mod proofs;
mod reason;
mod regions;
mod safe_moves;
mod shape;
mod slides;
mod surroundings;
mod territory;
mod theory;

use torneio_rules::InputError;
use torneio_rules::amazons::{Amazons, size_from_options};
use torneio_rules::bits::Grid;
use torneio_rules::spec::Options;

pub use knowledge::AmazonsKnowledge;
pub use theory::AmazonsTheory;

use crate::Ruleset;

pub(super) fn load(options: &mut Options) -> Result<Ruleset, InputError> {
    let size = size_from_options(options)?;
    match size.width.max(size.height) <= u64::MAX_SIDE {
        true => Amazons::<u64>::new(size).map(ruleset),
        false => Amazons::<u128>::new(size).map(ruleset),
    }
}

fn ruleset<B: Grid>(game: Amazons<B>) -> Ruleset {
    Ruleset::with_theory(game, AmazonsKnowledge::default(), AmazonsTheory::default())
}
