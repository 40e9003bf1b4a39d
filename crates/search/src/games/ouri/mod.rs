//! Knowledge of Ouri.

mod knowledge;
pub mod network;
mod reason;
pub mod tables;
mod theory;

use torneio_rules::bits::Bits;
use torneio_rules::ouri::{Houses, Ouri, Position, total};
use torneio_rules::spec::Options;
use torneio_rules::{Game, InputError};

pub use knowledge::OuriKnowledge;
pub use theory::OuriTheory;

use crate::Ruleset;

pub(super) fn load(options: &mut Options) -> Result<Ruleset, InputError> {
    let game = Ouri::from_options(options)?;
    Ok(Ruleset::with_theory(game, OuriKnowledge::default(), OuriTheory::default()))
}

/// The mover's store less the opponent's. Adding a table's value gives the final margin, since
/// playing on past 25 never changes the winner.
#[inline]
fn lead(game: &Ouri, position: &Position) -> i32 {
    let mover = game.mover(position);
    position.store(mover) as i32 - position.store(mover.other()) as i32
}

/// The worth of a captured seed.
const SEED: i32 = 120;

/// An evaluation for the mover, with weights set by eye.
#[inline]
fn rough_value(game: &Ouri, position: &Position) -> i32 {
    let worth =
        |houses: Houses| (20 * total(houses.own) + 25 * houses.playable(game.rules).count()) as i32;
    SEED * lead(game, position) + worth(position.houses()) - worth(position.houses().turned())
}
