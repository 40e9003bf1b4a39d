//! The inputs that tell the network how safe and how useful each amazon is.
//!
//! Most games turn on an amazon that is shut in, or that alone guards a region. Counts over the whole
//! board hide that. So each amazon that can still meet the opponent sets one input in each of a few
//! tables, whose rows and columns are two counts of the squares round her.

use torneio_rules::bits::Grid;

use super::bands::{band, bands};
use super::distance::Distances;
use super::field::{Field, flood};
use crate::hardware::kernel::count;
use crate::network::Features;

/// A side's inputs begin with counts of its squares: those that the opponent can never reach, and of
/// those and of its territory by queen distance, the dead ends. The tables follow.
const COUNTS: u32 = 3;
/// Her *yard*, the squares within two king moves, by how many of them are in her side's territory.
const YARD: u32 = COUNTS;
/// Her *liberties*, the empty squares beside her: into how many runs they fall, whether an enemy or a
/// friend stands beside her, and how many the opponent cannot reach in two slides.
const LIBERTIES: u32 = YARD + 10 * 6;
/// The squares that no other amazon of her side reaches, by those of them that no enemy does.
const SOLE: u32 = LIBERTIES + 3 * 2 * 2 * 3;
/// The squares that both she and an enemy reach, by the liberties among them.
const THREATS: u32 = SOLE + 8 * 6;
/// Her yard's squares in her side's territory by king distance, by the amazons that border the yard.
const COMPANY: u32 = THREATS + 8 * 6;
const SIDE: u32 = COMPANY + 8 * 3 * 2;
/// Last comes one input for the number of squares that both sides can reach.
const CONTESTED: u32 = 2 * SIDE;
pub(super) const INPUTS: u32 = CONTESTED + 16;

static TEN_BANDS: [u8; 128] = bands(3, 2, 9);
static EIGHT_BANDS: [u8; 128] = bands(3, 2, 7);
static SIX_BANDS: [u8; 128] = bands(2, 3, 5);
static UP_TO_FIVE: [u8; 128] = bands(4, 5, 5);
static UP_TO_TWO: [u8; 128] = bands(1, 2, 2);
static CONTESTED_BANDS: [u8; 128] = bands(4, 4, 15);

/// For the nine squares of a window, row by row, the runs of liberties round its middle: 0 for one, 1
/// for two and 2 for more.
static RUNS: [u8; 512] = {
    const RING: [usize; 8] = [0, 1, 2, 5, 8, 7, 6, 3];
    let (mut runs, mut at) = ([0u8; 512], 0);
    while at < 512 * 8 {
        let (window, place) = (at / 8, at % 8);
        runs[window] += (window >> RING[place] & !(window >> RING[(place + 1) % 8]) & 1) as u8;
        if place == 7 {
            runs[window] = [0, 0, 1, 2, 2][runs[window] as usize];
        }
        at += 1;
    }
    runs
};

#[inline(always)]
fn runs<B: Grid>(amazon: u32, liberties: B) -> u32 {
    RUNS[window(amazon, liberties) as usize].into()
}

/// An amazon's liberties as nine bits, row by row.
#[inline(always)]
pub(super) fn window<B: Grid>(amazon: u32, liberties: B) -> u32 {
    let corner = B::STRIDE + 1;
    let moved = liberties << corner.saturating_sub(amazon) >> amazon.saturating_sub(corner);
    let row = |row: u32| (moved.word(0) >> (row * B::STRIDE) & 7) << (3 * row);
    (row(0) | row(1) | row(2)) as u32
}

/// The squares with at most one empty neighbour.
#[inline(always)]
fn dead_ends<B: Grid>(empty: B) -> B {
    let (east, west) = (empty.east(), empty.west());
    let (any, two) = (east | west | empty, east & west | (east | west) & empty);
    let [above, below, beside] = [any << B::STRIDE, any >> B::STRIDE, east | west];
    !(two << B::STRIDE | two >> B::STRIDE | east & west | above & below | (above | below) & beside)
}

/// Gives the inputs from `first` on. `reached_twice` has the squares that two amazons of a side reach.
#[inline(always)]
pub(super) fn describe<B: Grid>(
    field: Field<B>,
    [queens, kings]: [&Distances<B>; 2],
    reached_twice: [B; 2],
    first: u32,
    features: &mut impl Features,
) {
    let (empty, [one_slide, two_slides]) = (field.empty, queens.near);
    let range = [
        queens.seen[0] | flood(queens.seen[0], empty),
        queens.seen[1] | flood(queens.seen[1], empty),
    ];
    let (contested, dead_ends) = (range[0] & range[1], dead_ends(empty));
    features.set(first + CONTESTED + band(&CONTESTED_BANDS, contested));
    for (own, other, friends, enemies) in
        [(0, 1, field.own, field.other), (1, 0, field.other, field.own)]
    {
        let (side, private) = (first + own as u32 * SIDE, range[own] ^ contested);
        features.add(side, count(private));
        features.add(side + 1, count(private & dead_ends));
        features.add(side + 2, count(queens.ahead[own] & dead_ends));
        for amazon in (friends & contested.dilated()).members() {
            let (near, others) = (B::bit(amazon).dilated(), friends ^ B::bit(amazon));
            let (liberties, reach) = (near & empty, B::queen_reach(amazon, empty));
            let yard = liberties.dilated() & empty;
            let (sole, border) = (reach & !reached_twice[own], yard.dilated());

            let held = band(&SIX_BANDS, yard & queens.ahead[own]);
            features.set(side + YARD + 6 * band(&TEN_BANDS, yard) + held);
            let beside = 2 * u32::from((near & enemies).any()) + u32::from((near & others).any());
            let safe = band(&UP_TO_TWO, liberties & !two_slides[other]);
            features.set(side + LIBERTIES + 12 * runs(amazon, liberties) + 3 * beside + safe);
            let unopposed = band(&SIX_BANDS, sole & !one_slide[other]);
            features.set(side + SOLE + 6 * band(&EIGHT_BANDS, sole) + unopposed);
            let threatened = band(&UP_TO_FIVE, liberties & one_slide[other]);
            features.set(
                side + THREATS + 6 * band(&EIGHT_BANDS, reach & one_slide[other]) + threatened,
            );
            let company =
                2 * band(&UP_TO_TWO, border & enemies) + u32::from((border & others).any());
            features
                .set(side + COMPANY + 6 * band(&EIGHT_BANDS, yard & kings.ahead[own]) + company);
        }
    }
}

#[cfg(test)]
mod tests {
    use torneio_rules::{Dice, Size, Square};

    use super::*;

    fn check<B: Grid>() {
        const RING: [[i32; 2]; 8] =
            [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
        let (mut dice, size) = (Dice::new(4), Size::new(B::MAX_SIDE, B::MAX_SIDE));
        for _ in 0..100 {
            let empty = B::from_words(|_| dice.word()) & B::board(size);
            for square in size.squares() {
                let ring = RING.map(|[dx, dy]| {
                    let next = Square {
                        x: square.x.wrapping_add_signed(dx),
                        y: square.y.wrapping_add_signed(dy),
                    };
                    size.contains(next) && empty.has(next.index(B::STRIDE))
                });
                let (bit, ends) =
                    (square.index(B::STRIDE), (0..8).filter(|&at| ring[at] && !ring[(at + 1) % 8]));
                assert_eq!(
                    runs(bit, B::bit(bit).dilated() & empty & !B::bit(bit)),
                    ends.count().clamp(1, 3) as u32 - 1
                );
                assert_eq!(
                    dead_ends(empty).has(bit),
                    ring.iter().filter(|&&is_empty| is_empty).count() <= 1
                );
            }
        }
    }

    #[test]
    fn runs_and_dead_ends_agree_with_a_walk_round_each_square() {
        check::<u64>();
        check::<u128>();
    }
}
