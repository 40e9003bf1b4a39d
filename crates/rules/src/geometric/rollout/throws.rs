//! The dice of a rollout, thrown ahead of need so that several throws can be tried at once.

use std::hint::black_box;

use crate::Dice;
use crate::geometric::geometry::MAX_SLIDES;

/// The throws that are tried at once. Nearly half of all throws give a legal step.
pub(super) const AT_ONCE: usize = 4;

/// The most throws that are made ahead. They are enough for most batches.
const AHEAD: usize = 96;

/// The throws that one turn of the loop makes.
const UNROLLED: usize = 8;

/// A piece, counted from the seat's lowest square, and the number of one of its slides.
#[derive(Clone, Copy, Default)]
pub(super) struct Throw {
    pub piece: u8,
    pub slide: u8,
}

/// What `Geometric::random_step` would draw from some dice. Throws are numbered from zero.
pub(super) struct Throws {
    /// The dice after the throws made so far.
    dice: Dice,
    /// The pairs of a piece and a slide that each seat has.
    bound: u32,
    /// The number of the throw that comes first in `pairs`.
    first: usize,
    /// How many of `pairs` have been thrown. The room after [`AHEAD`] lets the unused ones move to
    /// the front in a copy of fixed length.
    made: usize,
    pairs: [u16; 2 * (AHEAD + UNROLLED)],
    ready: [Throw; AHEAD],
}

impl Throws {
    #[inline(always)]
    pub fn new(dice: &Dice, pieces: u32) -> Throws {
        let (dice, bound) = (dice.clone(), pieces * MAX_SLIDES);
        Throws { dice, bound, first: 0, made: 0, pairs: [0; _], ready: [Throw::default(); _] }
    }

    /// The throws from `number` on: enough for about so many `moves`, and at least [`AT_ONCE`].
    /// `number` must be that of a throw that the last call gave, or of the one after them.
    #[inline(always)]
    pub fn starting_at(&mut self, number: usize, moves: usize) -> &[Throw] {
        let (used, wanted) = (number - self.first, (3 * moves + AT_ONCE).min(AHEAD));
        self.pairs.copy_within(used..used + AHEAD + UNROLLED, 0);
        let (mut dice, mut made, bound) = (self.dice.clone(), self.made - used, self.bound);
        while made < wanted {
            for pair in &mut self.pairs[made..made + UNROLLED] {
                *pair = dice.below(bound) as u16;
                // The hint keeps this scalar. Vector instructions lack the wide multiplication of
                // the dice, and moving its operands in and out of them takes longer than it does.
                black_box(());
            }
            made += UNROLLED;
        }
        (self.dice, self.first, self.made) = (dice, number, made);
        for (throw, &pair) in self.ready.iter_mut().zip(&self.pairs) {
            const SLIDES: u16 = MAX_SLIDES as u16;
            let [piece, slide] = ((pair / SLIDES) | ((pair % SLIDES) << 8)).to_le_bytes();
            *throw = Throw { piece, slide };
        }
        &self.ready[..made.min(AHEAD)]
    }
}

/// Leaves `dice` as they would be after so many throws. It compiles to one multiplication.
#[inline(always)]
pub(super) fn skip(dice: &mut Dice, throws: usize) {
    for _ in 0..throws {
        dice.word();
    }
}
