//! Knowledge of Pawns.

mod board;
mod knowledge;
pub mod network;
mod rulings;
mod shape;
mod theory;

use torneio_rules::InputError;
use torneio_rules::pawns::Pawns;
use torneio_rules::spec::Options;

pub use knowledge::PawnsKnowledge;
pub use theory::PawnsTheory;

use crate::Ruleset;

pub(super) fn load(options: &mut Options) -> Result<Ruleset, InputError> {
    Ok(Ruleset::with_theory(
        Pawns::from_options(options)?,
        PawnsKnowledge::default(),
        PawnsTheory::default(),
    ))
}
