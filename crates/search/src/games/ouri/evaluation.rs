//! The stores, and what each row promises.

use torneio_rules::bits::Bits;
use torneio_rules::ouri::{Houses, Ouri, Position, total};
use torneio_rules::{Game, Step};

use crate::Knowledge;
use crate::mcts::Tuning;

/// Evaluates by captured seeds, seeds kept at home and mobility, and tries captures first.
#[derive(Clone, Copy, Debug, Default)]
pub struct OuriKnowledge;

impl Knowledge<Ouri> for OuriKnowledge {
    #[inline]
    fn evaluate(&mut self, game: &Ouri, position: &Position) -> i32 {
        let (mover, houses) = (game.mover(position), position.houses());
        let worth = |seat, houses: Houses| {
            let mobility = houses.playable(game.rules).count();
            (120 * position.store(seat) + 20 * total(houses.own) + 25 * mobility) as i32
        };
        worth(mover, houses) - worth(mover.other(), houses.turned())
    }

    #[inline]
    fn priority(&self, game: &Ouri, position: &Position, Step(house): Step) -> i8 {
        position.houses().sow(house.into(), game.rules).1 as i8
    }

    fn mcts_tuning(&self) -> Tuning {
        Tuning { exploration: 0.3, rave: true, rave_visits: 30, expand_visits: 1 }
    }
}
