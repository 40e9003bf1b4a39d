//! Knowledge of Amazons.

mod evaluation;

use torneio_rules::InputError;
use torneio_rules::amazons::{Amazons, size_from_options};
use torneio_rules::bits::Grid;
use torneio_rules::spec::Options;

pub use evaluation::AmazonsKnowledge;

use crate::Ruleset;

pub(super) fn load(options: &mut Options) -> Result<Ruleset, InputError> {
    let size = size_from_options(options)?;
    match size.width.max(size.height) <= u64::MAX_SIDE {
        true => Amazons::<u64>::new(size).map(ruleset),
        false => Amazons::<u128>::new(size).map(ruleset),
    }
}

fn ruleset<B: Grid>(game: Amazons<B>) -> Ruleset {
    Ruleset::with_knowledge(game, AmazonsKnowledge)
}
