//! Knowledge of Geometric Chess.

use torneio_rules::geometric::{Geometric, Position};
use torneio_rules::spec::Options;
use torneio_rules::{Game, InputError, Seat, Step};

use crate::mcts::Tuning;
use crate::{Knowledge, Ruleset};

pub(super) fn load(options: &mut Options) -> Result<Ruleset, InputError> {
    Ok(Ruleset::with_knowledge(Geometric::from_options(options)?, GeometricKnowledge))
}

/// Evaluates by points and rounds, and tries scoring moves first.
#[derive(Clone, Copy, Debug, Default)]
pub struct GeometricKnowledge;

impl Knowledge<Geometric> for GeometricKnowledge {
    #[inline]
    fn evaluate(&mut self, game: &Geometric, position: &Position) -> i32 {
        let worth = |seat: Seat| (250 * position.points(seat) + 400 * position.rounds(seat)) as i32;
        let mover = game.mover(position);
        worth(mover) - worth(mover.other())
    }

    #[inline]
    fn priority(&self, game: &Geometric, position: &Position, step: Step) -> i8 {
        game.gain(position, step).min(100) as i8
    }

    fn mcts_tuning(&self) -> Tuning {
        Tuning { exploration: 0.35, ..Tuning::default() }
    }
}
