//! The arguments that several commands share.

mod position;
mod running;

use clap::builder::{PossibleValue, PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
pub(crate) use position::PositionArgs;
pub(crate) use running::{RunningArgs, TermsArgs, TournamentArgs};
use torneio_arena::sprt::Model;

/// Reads a number of threads.
pub(crate) fn threads() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=1024)
}

/// Reads a number of games to play side by side.
pub(crate) fn batch_games() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=65_536)
}

/// Reads one of some values, each of which is given with its name and its help.
pub(crate) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [(T, &'static str, &'static str)],
) -> impl TypedValueParser<Value = T> {
    let names = choices.iter().map(|&(_, name, help)| PossibleValue::new(name).help(help));
    PossibleValuesParser::new(names).map(|given| {
        let choice = choices.iter().find(|(_, name, _)| name.eq_ignore_ascii_case(&given));
        choice.expect("the parser accepts only these names").0
    })
}

/// Reads the kind of Elo of a sequential test.
pub(crate) fn model() -> impl TypedValueParser<Value = Model> {
    one_of(&[
        (Model::Logistic, "logistic", "The expected score, on the scale of the ratings"),
        (
            Model::Normalized,
            "normalized",
            "The lead in standard deviations, so that a test's length does not depend on the draws",
        ),
    ])
}
