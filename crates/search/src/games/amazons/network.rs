//! What the network of Amazons sees: counts of squares, which mean the same on every board. Here
//! are those of the whole board, and `surroundings.rs` has those round each amazon.

use torneio_rules::Game;
use torneio_rules::amazons::{Amazons, Position};
use torneio_rules::bits::Grid;

use super::bands::{band, bands};
use super::distance::Distances;
use super::field::Field;
use super::surroundings;
use crate::hardware::kernel::{Avx2, count};
use crate::network::{Features, Layout, SHALLOW_LAYERS};

/// The inputs of one side. First come counts of squares; then, for each amazon, one input for how
/// many squares she reaches, one for those beside her, and one for those that are fought over.
const COUNTS: u32 = 11;
const REACH: u32 = COUNTS;
const ROOM: u32 = REACH + 16;
const FRONT: u32 = ROOM + 9;
const SIDE: u32 = FRONT + 8;

/// After the inputs of both sides come those that they share: the squares tied in queen distance
/// and in king distance, two counts of the arrow's targets, and the stage of the game.
const SHARED: u32 = 2 * SIDE;
const STAGE: u32 = SHARED + 4;
pub(super) const BLOCK: u32 = STAGE + 24;

pub(super) const INPUTS: usize = (2 * (BLOCK + surroundings::INPUTS)) as usize;

/// The sizes of the network. It has one block of inputs for positions between moves, and another
/// for those in which the arrow has yet to be shot. Two such blocks of surroundings follow.
pub static LAYOUT: Layout = Layout {
    name: "amazons",
    inputs: INPUTS as u32,
    first_version_inputs: Some(2 * BLOCK),
    layers: SHALLOW_LAYERS,
    patterns: 0,
    built_in: include_bytes!("weights.bin"),
};

/// The input for each count of squares, where larger counts share an input. These are tables
/// because the compiler would turn the minimum into a branch.
static REACH_BANDS: [u8; 128] = bands(4, 2, 15);
static FRONT_BANDS: [u8; 128] = bands(2, 3, 7);

/// Gives the inputs of an unfinished position.
pub fn describe<B: Grid>(game: &Amazons<B>, position: &Position<B>, features: &mut impl Features) {
    describe_in_kernel(game, position, None, features);
}

/// As [`describe`], for a caller that has chosen the processor's instructions.
#[inline(always)]
pub(super) fn describe_in_kernel<B: Grid>(
    game: &Amazons<B>,
    position: &Position<B>,
    avx2: Option<Avx2>,
    features: &mut impl Features,
) {
    let (field, archer) = (Field::of(position, game.mover(position)), position.archer());
    let is_mid_move = u32::from(archer.is_some());
    let firsts = [is_mid_move * BLOCK, 2 * BLOCK + is_mid_move * surroundings::INPUTS];
    describe_field(field, archer, firsts, avx2, features);
}

/// Gives a block of inputs from `block` on, and one of surroundings from `first` on.
#[inline(always)]
pub(super) fn describe_field<B: Grid>(
    field: Field<B>,
    archer: Option<u32>,
    [block, first]: [u32; 2],
    avx2: Option<Avx2>,
    features: &mut impl Features,
) {
    let (queens, kings) = (Distances::by_queens(field, avx2), Distances::by_kings(field));
    let ([one_slide, two_slides], mut reached_twice) = (queens.near, [B::EMPTY; 2]);
    for (own, other, amazons) in [(0, 1, field.own), (1, 0, field.other)] {
        let side = block + own as u32 * SIDE;
        let counts: [B; COUNTS as usize] = [
            queens.ahead[own],
            queens.far_ahead[own],
            one_slide[own],
            one_slide[own] & !one_slide[other],
            two_slides[own] & !two_slides[other],
            kings.ahead[own],
            kings.far_ahead[own],
            kings.near[1][own],
            kings.ahead[own] & queens.ahead[own],
            kings.ahead[own] & queens.tied,
            kings.ahead[own] & queens.far_ahead[own],
        ];
        for input in 0..COUNTS {
            features.add(side + input, count(counts[input as usize]));
        }
        let mut reached = B::EMPTY;
        for amazon in amazons.members() {
            let reach = B::queen_reach(amazon, field.empty);
            (reached, reached_twice[own]) = (reached | reach, reached_twice[own] | reached & reach);
            features.set(side + REACH + band(&REACH_BANDS, reach));
            features.set(side + ROOM + count(B::bit(amazon).dilated() & reach));
            features.set(side + FRONT + band(&FRONT_BANDS, reach & two_slides[other]));
        }
    }
    features.add(block + SHARED, count(queens.tied));
    features.add(block + SHARED + 1, count(kings.tied));
    if let Some(archer) = archer {
        let targets = B::queen_reach(archer, field.empty);
        features.add(block + SHARED + 2, count(targets & one_slide[1]));
        features.add(block + SHARED + 3, count(targets & kings.near[0][1]));
    }
    features.set(block + STAGE + (count(field.empty) / 4).min(23));
    surroundings::describe(field, [&queens, &kings], reached_twice, first, features);
}
