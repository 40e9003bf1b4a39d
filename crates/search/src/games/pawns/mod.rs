//! Knowledge of Pawns.

mod evaluation;

use torneio_rules::InputError;
use torneio_rules::pawns::Pawns;
use torneio_rules::spec::Options;

pub use evaluation::PawnsKnowledge;

use crate::Ruleset;

pub(super) fn load(options: &mut Options) -> Result<Ruleset, InputError> {
    Ok(Ruleset::with_knowledge(Pawns::from_options(options)?, PawnsKnowledge))
}
