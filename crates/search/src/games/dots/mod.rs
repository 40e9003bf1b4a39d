//! Knowledge of Dots-and-Boxes.

pub mod chains;
mod coins;
pub mod endgame;
mod knowledge;
mod perfect;
mod reason;
mod rollout;
mod shape;
mod short_chains;
mod theory;
mod values;

use torneio_rules::InputError;
use torneio_rules::bits::Bits;
use torneio_rules::dots::{Dots, lattice_from_options};
use torneio_rules::spec::Options;

pub use knowledge::DotsKnowledge;
pub use theory::DotsTheory;

use crate::Ruleset;

pub(super) fn load(options: &mut Options) -> Result<Ruleset, InputError> {
    let lattice = lattice_from_options(options)?;
    match lattice.lines() <= u64::BITS {
        true => Dots::<u64>::new(lattice).map(ruleset),
        false => Dots::<u128>::new(lattice).map(ruleset),
    }
}

fn ruleset<B: Bits>(game: Dots<B>) -> Ruleset {
    let (knowledge, theory) = (DotsKnowledge::new(&game), DotsTheory::new(&game));
    Ruleset::with_theory(game, knowledge, theory)
}
