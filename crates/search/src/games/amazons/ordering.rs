//! The solver's guesses about a move: how early to try it, and how hard it is to prove. They steer
//! the search and prove nothing.
//!
//! Each guess is a weighted sum of counts. `torneio learn amazons-ordering` fits the weights.

use std::array::from_fn;

use torneio_rules::Game;
use torneio_rules::amazons::{Amazons, Position};
use torneio_rules::bits::Grid;

use super::field::{Field, flood};
use crate::network::{Features, Layer, Layout, Weights};
use crate::solve::Outlook;

/// The lengths of [`counts`] and of [`rough_counts`].
const COUNTS: usize = 12;
const ROUGH_COUNTS: usize = 5;

/// The weights of each [`Guess`] in turn, as a network with no hidden layer.
pub static LAYOUT: Layout = Layout {
    name: "amazons-ordering",
    inputs: (COUNTS + ROUGH_COUNTS + COUNTS + 2) as u32,
    first_version_inputs: None,
    layers: &[Layer { units: 1, has_bias: false, scale: 100.0 }],
    patterns: 0,
    built_in: include_bytes!("ordering.bin"),
};

/// What the solver guesses about a move. Each kind has its own inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guess {
    /// How likely it is to be, among its siblings, the winning move with the smallest proof.
    Priority,
    /// A priority from fewer counts, for searches so short that the time to guess matters most.
    RoughPriority,
    /// How far ahead it leaves its player, which sets the first proof and disproof numbers.
    Lead,
}

/// Gives the inputs for one guess about the whole move that has led to `position`.
pub fn describe<B: Grid>(
    game: &Amazons<B>,
    position: &Position<B>,
    guess: Guess,
    features: &mut impl Features,
) {
    let field = Field::of(position, game.mover(position).other());
    let (first, amounts) = match guess {
        Guess::Priority => (0, counts(field).to_vec()),
        Guess::RoughPriority => (COUNTS, rough_counts(field).to_vec()),
        Guess::Lead => {
            (COUNTS + ROUGH_COUNTS, [&counts(field)[..], &[live_squares(field), 1]].concat())
        }
    };
    (first as u32..).zip(amounts).for_each(|(input, amount)| features.add(input, amount));
}

/// Counts on a field whose owner has just moved. A *liberty* is an empty square beside an amazon,
/// and a side's *range* is the empty squares that its amazons can reach in any number of steps.
#[inline(always)]
fn counts<B: Grid>(field: Field<B>) -> [u32; COUNTS] {
    let Field { own, other, empty } = field;
    let (own_range, other_range) = (flood(own, empty), flood(other, empty));
    let (own_liberties, other_liberties) = (own.dilated() & empty, other.dilated() & empty);

    // An amazon's first three slides matter most: with fewer, one move can shut her in.
    let (mut own_first_slides, mut other_first_slides) = (0, 0);
    let (mut other_mobile, mut other_slides, mut other_reach) = (0, 0, B::EMPTY);
    for from in field.mobile().members() {
        own_first_slides += B::queen_reach(from, empty).count().min(3);
    }
    for from in field.turned().mobile().members() {
        let reach = B::queen_reach(from, empty);
        other_reach |= reach;
        other_mobile += 1;
        other_slides += reach.count();
        other_first_slides += reach.count().min(3);
    }

    let threatened = other_reach.dilated() & empty;
    let other_in_contact = other & (own_range & other_range).dilated();
    let (east, north) = (other_range.east(), other_range << B::STRIDE);
    let neighbours = [east, north, north.east(), north.west()];
    let other_adjacent_pairs = neighbours.into_iter().map(|moved| (other_range & moved).count());
    [
        own_first_slides,
        other_mobile,
        other_slides,
        other_first_slides,
        own_range.count(),
        own_liberties.count(),
        (own_liberties & !threatened).count(),
        other_range.count(),
        other_liberties.count(),
        threatened.count(),
        other_in_contact.count(),
        other_adjacent_pairs.sum(),
    ]
}

/// Counts that need no flood fill and no slides.
#[inline(always)]
fn rough_counts<B: Grid>(field: Field<B>) -> [u32; ROUGH_COUNTS] {
    let other_liberties = field.other.dilated() & field.empty;
    [
        (field.own.dilated() & field.empty).count(),
        field.mobile().count(),
        other_liberties.count(),
        (other_liberties.dilated() & field.empty).count(),
        field.turned().mobile().count(),
    ]
}

#[inline(always)]
fn live_squares<B: Grid>(field: Field<B>) -> u32 {
    flood(field.own | field.other, field.empty).count()
}

#[inline(always)]
fn weighted_sum(weights: &[i16], counts: &[u32]) -> i32 {
    weights.iter().zip(counts).map(|(&weight, &count)| i32::from(weight) * count as i32).sum()
}

/// Makes the guesses about a field whose owner has just moved.
#[derive(Clone, Copy, Debug)]
pub(super) struct MoveOrdering {
    priority: [i16; COUNTS],
    rough_priority: [i16; ROUGH_COUNTS],
    lead: [i16; COUNTS + 2],
}

impl MoveOrdering {
    pub fn new(weights: &Weights) -> MoveOrdering {
        let mut numbers = weights.numbers().iter().copied();
        let mut next = |_| numbers.next().unwrap_or(0);
        MoveOrdering {
            priority: from_fn(&mut next),
            rough_priority: from_fn(&mut next),
            lead: from_fn(&mut next),
        }
    }

    #[inline]
    pub fn priority<B: Grid>(&self, field: Field<B>) -> i32 {
        weighted_sum(&self.priority, &counts(field))
    }

    #[inline]
    pub fn rough_priority<B: Grid>(&self, field: Field<B>) -> i32 {
        weighted_sum(&self.rough_priority, &rough_counts(field))
    }

    /// The priority, and the owner's first proof and disproof numbers.
    #[inline]
    pub fn outlook<B: Grid>(&self, field: Field<B>) -> Outlook {
        let (counts, squares) = (counts(field), live_squares(field));
        // `lead` and `size` are in hundredths of a doubling. An even game has a lead of about zero.
        let (of_counts, of_rest) = self.lead.split_at(COUNTS);
        let lead = weighted_sum(of_counts, &counts) + weighted_sum(of_rest, &[squares, 1]);
        let size = 100 * squares as i32 - 200;
        let effort = |hundredths: i32| libm::exp2f(hundredths.clamp(0, 2800) as f32 / 100.0) as u32;
        let promise = weighted_sum(&self.priority, &counts);
        Outlook { promise, to_reach: effort(size - lead), to_miss: effort(size + lead - 200) }
    }
}
