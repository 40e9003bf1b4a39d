//! Knowledge of Hex.

mod evaluation;

use torneio_rules::InputError;
use torneio_rules::bits::Wide;
use torneio_rules::hex::{Cells, Hex, Setup};
use torneio_rules::spec::Options;

pub use evaluation::HexKnowledge;

use crate::Ruleset;

pub(super) fn load(options: &mut Options) -> Result<Ruleset, InputError> {
    let setup = Setup::from_options(options)?;
    match setup.fits::<u128>() {
        true => Hex::<u128>::new(setup).map(ruleset),
        false => Hex::<Wide>::new(setup).map(ruleset),
    }
}

fn ruleset<B: Cells>(game: Hex<B>) -> Ruleset {
    Ruleset::with_knowledge(game, HexKnowledge)
}
