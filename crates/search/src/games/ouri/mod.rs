//! Knowledge of Ouri.

mod evaluation;

use torneio_rules::InputError;
use torneio_rules::ouri::Ouri;
use torneio_rules::spec::Options;

pub use evaluation::OuriKnowledge;

use crate::Ruleset;

pub(super) fn load(options: &mut Options) -> Result<Ruleset, InputError> {
    Ok(Ruleset::with_knowledge(Ouri::from_options(options)?, OuriKnowledge))
}
