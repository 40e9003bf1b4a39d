//! Playing on as a careful beginner does: take what is offered, draw safe lines, then open the
//! shortest chain, and keep control where that pays. The result is a guess, never a proof.

use arrayvec::ArrayVec;
use torneio_rules::bits::Bits;
use torneio_rules::dots::Dots;

use super::coins::{Board, Offer};
use super::endgame::Part;
use super::values::Values;

/// Plays such games. It holds only a cache of endgame values.
#[derive(Clone, Debug)]
pub(super) struct Rollouts(Values);

impl Rollouts {
    pub fn new() -> Rollouts {
        Rollouts(Values::new())
    }

    /// The mover's net boxes from here on. `choose` picks among the safe lines; if it declines,
    /// the rest of the game counts as even.
    #[inline]
    pub fn play_out<B: Bits>(
        &mut self,
        game: &Dots<B>,
        board: &Board<B>,
        mut free: B,
        mut choose: impl FnMut(B) -> Option<u32>,
    ) -> i32 {
        let mut coins = board.coins(free);
        let before = coins.count();
        let may_decline = loop {
            match board.offer(&coins, free) {
                Offer::Nothing => break false,
                Offer::Choice { .. } => break true,
                Offer::Take(line) => free ^= B::bit(line),
            }
            coins = board.coins(free);
        };
        let (taken, mut at_stake) = (before - coins.count(), 0);
        if may_decline {
            (free, at_stake) = board.take_all(free);
            coins = board.coins(free);
        }
        let (mut safe, mut sign) = (free & !board.lines(coins.links), 1);
        while safe.any() {
            let Some(line) = choose(safe) else { return taken + at_stake };
            (free, safe, sign) = (free ^ B::bit(line), safe ^ B::bit(line), -sign);
            for sides in game.boxes_beside(line) {
                let is_link = (sides & free).count() == 2;
                safe &= !std::hint::select_unpredictable(is_link, sides, B::EMPTY);
            }
        }
        let rest = at_stake + sign * self.open_in_turn(board, free);
        taken + if may_decline { rest.abs() } else { rest }
    }

    /// The net boxes of the player who must give something away, if the shortest run goes first.
    fn open_in_turn<B: Bits>(&mut self, board: &Board<B>, mut free: B) -> i32 {
        // For each run: the boxes that it gives, and those that declining it costs.
        let mut opened = ArrayVec::<(i32, Option<i32>), 64>::new();
        let mut coins = board.coins(free);
        while coins.joints.any() {
            let runs = board.runs(&coins, coins.links);
            let Some(run) = runs.min_by_key(|run| run.count()) else { break };
            let (rest, further) = board.take_all(free & !board.lines(run));
            let (part, before) = (board.part(&coins, run), coins.count());
            (free, coins) = (rest, board.coins(rest));
            let price = match part {
                Part::Loop(_) => Some(4),
                Part::Chain(length) => (length > 2 || further > 1).then_some(2),
            };
            opened.push((before - coins.count(), price));
        }
        let last =
            if coins.joints.any() { 0 } else { self.0.of_opening(board, &coins, coins.links) };
        opened.iter().rfold(last, |then, &(boxes, price)| {
            -price.map_or(boxes + then, |price| (boxes + then).max(boxes - 2 * price - then))
        })
    }
}
