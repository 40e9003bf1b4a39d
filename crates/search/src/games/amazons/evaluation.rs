//! Territory: the squares that one side's amazons reach in fewer moves than the other's.

use torneio_rules::Game;
use torneio_rules::amazons::{Amazons, Position};
use torneio_rules::bits::Grid;

use crate::Knowledge;
use crate::mcts::Tuning;

/// Evaluates by territory, measured in queen moves and in king moves.
#[derive(Clone, Copy, Debug, Default)]
pub struct AmazonsKnowledge;

/// The squares that any of `queens` reaches in one slide.
#[inline]
fn slides<B: Grid>(queens: B, empty: B) -> B {
    // Doubling the stride covers a ray of up to `MAX_SIDE - 1` squares in few rounds.
    let ray = |entry: B, shift: &dyn Fn(B, u32) -> B| {
        let mut open = empty & entry;
        let mut reached = shift(queens, 1) & open;
        for length in [1, 2, 4, 8].into_iter().filter(|&length| length < B::MAX_SIDE - 1) {
            reached |= shift(reached, length) & open;
            open &= shift(open, length);
        }
        reached
    };
    let (any, eastward, westward) = (!B::EMPTY, (!B::EMPTY).east(), (!B::EMPTY).west());
    let lines = [
        (1, eastward, westward),
        (B::STRIDE - 1, westward, eastward),
        (B::STRIDE, any, any),
        (B::STRIDE + 1, eastward, westward),
    ];
    lines.into_iter().fold(B::EMPTY, |all, (places, up, down)| {
        all | ray(up, &|set, length| set << (places * length))
            | ray(down, &|set, length| set >> (places * length))
    })
}

/// The squares that `own` reaches first less those that `other` does, and the number of ties.
#[inline]
fn race<B: Grid>(mut own: B, mut other: B, empty: B, advance: impl Fn(B) -> B) -> (i32, i32) {
    let (mut won, mut lost, mut unclaimed) = (B::EMPTY, B::EMPTY, empty);
    let (mut own_seen, mut other_seen) = (own, other);
    while (own | other).any() && unclaimed.any() {
        (own, other) = (advance(own) & !own_seen, advance(other) & !other_seen);
        won |= own & !other & unclaimed;
        lost |= other & !own & unclaimed;
        unclaimed &= !(own | other);
        (own_seen, other_seen) = (own_seen | own, other_seen | other);
    }
    (won.count() as i32 - lost.count() as i32, (empty ^ unclaimed ^ won ^ lost).count() as i32)
}

impl<B: Grid> Knowledge<Amazons<B>> for AmazonsKnowledge {
    #[inline]
    fn evaluate(&mut self, game: &Amazons<B>, position: &Position<B>) -> i32 {
        let (mover, empty) = (game.mover(position), position.empty());
        let (own, other) = (position.amazons(mover), position.amazons(mover.other()));
        let (by_queen, ties) = race(own, other, empty, |set| slides(set, empty));
        let (by_king, _) = race(own, other, empty, |set| set.dilated() & empty);
        // King distance matters while the board is open. With equal territory the mover loses.
        100 * by_queen + 20 * ties + by_king * (10 + 3 * ties).min(70) - 50
    }

    fn mcts_tuning(&self) -> Tuning {
        Tuning { exploration: 0.2, rave: true, rave_visits: 300, expand_visits: 4 }
    }
}

#[cfg(test)]
mod tests {
    use torneio_rules::{Dice, Size};

    use super::*;

    fn slides_equal_single_queens<B: Grid>() {
        let (mut dice, board) = (Dice::new(4), B::board(Size::new(B::MAX_SIDE, B::MAX_SIDE)));
        for round in 0..2000 {
            let queens = B::of((0..3).map(|_| board.pick(&mut dice)));
            let open = B::from_words(|_| (0..=round % 5).fold(0, |word, _| word | dice.word()));
            let empty = open & board & !queens;
            let singly = queens.members().fold(B::EMPTY, |all, q| all | B::queen_reach(q, empty));
            assert_eq!(slides(queens, empty), singly);
        }
    }

    #[test]
    fn a_set_slides_as_its_queens_do() {
        slides_equal_single_queens::<u64>();
        slides_equal_single_queens::<u128>();
    }
}
