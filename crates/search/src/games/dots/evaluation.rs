//! The score once the mover has taken every box on offer.

use torneio_rules::Step;
use torneio_rules::bits::Bits;
use torneio_rules::dots::{Dots, Position};

use crate::Knowledge;
use crate::mcts::Tuning;

/// Evaluates by the score after all captures, and tries captures first and third sides last.
#[derive(Clone, Debug, Default)]
pub struct DotsKnowledge<B> {
    /// The sides of each box, filled on first use.
    boxes: Vec<B>,
}

impl<B: Bits> Knowledge<Dots<B>> for DotsKnowledge<B> {
    #[inline]
    fn evaluate(&mut self, game: &Dots<B>, position: &Position<B>) -> i32 {
        if self.boxes.is_empty() {
            let lattice = game.lattice();
            self.boxes.extend((0..lattice.boxes()).map(|number| B::of(lattice.sides(number))));
        }
        let mut free = position.free();
        let is_single = |sides: B| !sides.without_lowest().any();
        let mut offered = self.boxes.iter().fold(B::EMPTY, |offered, &sides| {
            offered | if is_single(sides & free) { sides & free } else { B::EMPTY }
        });
        let mut taken = 0;
        while offered.any() {
            let line = offered.lowest();
            free ^= B::bit(line);
            for sides in game.boxes_beside(line).into_iter().filter(|sides| sides.any()) {
                taken += i32::from(!(sides & free).any());
                offered |= if is_single(sides & free) { sides } else { B::EMPTY };
            }
            offered &= free;
        }
        200 * (position.lead() + taken)
    }

    #[inline]
    fn priority(&self, game: &Dots<B>, position: &Position<B>, Step(line): Step) -> i8 {
        match game.boxes_beside(line.into()).map(|sides| (sides & position.free()).count()) {
            [1, _] | [_, 1] => 1,
            [2, _] | [_, 2] => -1,
            _ => 0,
        }
    }

    fn mcts_tuning(&self) -> Tuning {
        Tuning { exploration: 0.1, rave: true, rave_visits: 1000, expand_visits: 1 }
    }
}
