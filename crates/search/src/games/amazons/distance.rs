//! Territory: the squares that one side's amazons reach in fewer moves than the other's.

use torneio_rules::bits::Grid;

use super::field::Field;
use super::slides::slides_of_both;
use crate::hardware::kernel::{Avx2, fastest};

/// Who gets to each square first. In each pair the mover's set is before the opponent's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Distances<B> {
    /// The squares within one move, and within two.
    pub near: [[B; 2]; 2],
    /// The squares reached sooner than the other side does, and by two moves or more.
    pub ahead: [B; 2],
    pub far_ahead: [B; 2],
    pub tied: B,
    /// The squares that each side had reached when neither could find a new one.
    pub seen: [B; 2],
}

impl<B: Grid> Distances<B> {
    /// `advance` gives the empty squares one move from each of two sets.
    #[inline(always)]
    fn of(field: Field<B>, advance: impl Fn([B; 2]) -> [B; 2]) -> Distances<B> {
        let first = advance([field.own, field.other]);
        let (mut seen, mut ahead, mut far_ahead) = (first, [B::EMPTY; 2], [B::EMPTY; 2]);
        let mut near = [first; 2];
        for round in 0.. {
            let further = advance(seen);
            let next = [seen[0] | further[0], seen[1] | further[1]];
            for side in 0..2 {
                ahead[side] |= seen[side] & !seen[1 - side];
                far_ahead[side] |= seen[side] & !next[1 - side];
            }
            if round == 0 {
                near[1] = next;
            }
            if (next[0] | next[1]) == (seen[0] | seen[1]) {
                break;
            }
            seen = next;
        }
        Distances { near, ahead, far_ahead, tied: (seen[0] | seen[1]) ^ ahead[0] ^ ahead[1], seen }
    }

    #[inline(always)]
    pub fn by_queens(field: Field<B>, avx2: Option<Avx2>) -> Distances<B> {
        Distances::of(
            field,
            #[inline(always)]
            |sets| slides_of_both(sets, field.empty, avx2),
        )
    }

    #[inline(always)]
    pub fn by_kings(field: Field<B>) -> Distances<B> {
        Distances::of(field, |[own, other]| {
            [own.dilated() & field.empty, other.dilated() & field.empty]
        })
    }

    fn lead(&self) -> i32 {
        self.ahead[0].count() as i32 - self.ahead[1].count() as i32
    }
}

/// An evaluation by territory alone, with weights set by eye. Learning starts from it.
pub(super) fn territory<B: Grid>(field: Field<B>) -> i32 {
    let (queens, kings) = fastest(
        #[inline(always)]
        |avx2| (Distances::by_queens(field, avx2), Distances::by_kings(field)),
    );
    let ties = queens.tied.count() as i32;
    // King distance matters while the board is open. With equal territory the mover loses.
    100 * queens.lead() + 20 * ties + kings.lead() * (10 + 3 * ties).min(70) - 50
}

#[cfg(test)]
mod tests {
    use torneio_rules::{Dice, Size};

    use super::*;

    /// The slides that it takes to reach each square, found one amazon's reach at a time.
    fn distances<B: Grid>(amazons: B, empty: B) -> [u32; 128] {
        let (mut found, mut frontier) = ([u32::MAX - 2; 128], amazons);
        for distance in 1..100 {
            let reach = frontier.members().flat_map(|from| B::queen_reach(from, empty).members());
            frontier = B::of(reach.filter(|&square| found[square as usize] > distance));
            frontier.members().for_each(|square| found[square as usize] = distance);
        }
        found
    }

    fn check<B: Grid>() {
        let (mut dice, board) = (Dice::new(7), B::board(Size::new(B::MAX_SIDE, B::MAX_SIDE)));
        for _ in 0..300 {
            let [own, other] = [(); 2].map(|()| B::of((0..3).map(|_| board.pick(&mut dice))));
            let empty =
                B::from_words(|_| dice.word() | dice.word() & dice.word()) & board & !own & !other;
            let found = fastest(|avx2| Distances::by_queens(Field { own, other, empty }, avx2));
            let far = [distances(own, empty), distances(other, empty)];
            let having =
                |test: &dyn Fn(usize) -> bool| B::of(empty.members().filter(|&s| test(s as usize)));
            assert_eq!(found.tied, having(&|s| far[0][s] == far[1][s] && far[0][s] < 100));
            for (us, them) in [(0, 1), (1, 0)] {
                assert_eq!(found.ahead[us], having(&|s| far[us][s] < far[them][s]));
                assert_eq!(found.far_ahead[us], having(&|s| far[us][s] + 1 < far[them][s]));
                assert_eq!(found.near[1][us], having(&|s| far[us][s] <= 2));
            }
        }
    }

    #[test]
    fn the_sets_agree_with_plain_distances() {
        check::<u64>();
        check::<u128>();
    }
}
