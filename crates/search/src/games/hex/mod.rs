//! Knowledge of Hex.

mod analysis;
mod connections;
mod decomposition;
mod distance;
mod features;
mod graph;
mod inferior;
mod knowledge;
mod links;
pub mod network;
pub mod ordering;
mod permanent;
mod reason;
mod resistance;
mod rollout;
mod swap;
#[cfg(test)]
mod tests;
mod theory;

use torneio_rules::InputError;
use torneio_rules::bits::Wide;
use torneio_rules::hex::{Cells, Hex, Setup};
use torneio_rules::spec::Options;

pub use knowledge::HexKnowledge;
pub use theory::HexTheory;

use crate::Ruleset;

pub(super) fn load(options: &mut Options) -> Result<Ruleset, InputError> {
    match Setup::from_options(options)? {
        setup if setup.fits::<u64>() => Hex::<u64>::new(setup).map(ruleset),
        setup if setup.fits::<u128>() => Hex::<u128>::new(setup).map(ruleset),
        setup => Hex::<Wide>::new(setup).map(ruleset),
    }
}

fn ruleset<B: Cells>(game: Hex<B>) -> Ruleset {
    Ruleset::with_theory(game, HexKnowledge::default(), HexTheory::default())
}
