//! Shapes: fields without their place and orientation, and a cache by shape.

use torneio_rules::Words;
use torneio_rules::bits::Grid;

use super::field::Field;

/// A field packed in two sets: the squares that are empty or own, and those that are empty or other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Shape<B>(B, B);

impl<B: Grid> Words for Shape<B> {
    #[inline]
    fn words(&self, take: &mut impl FnMut(u64)) {
        (self.0, self.1).words(take);
    }
}

impl<B: Grid> Shape<B> {
    /// The field as it lies.
    #[inline]
    pub fn in_place(field: Field<B>) -> Self {
        Shape(field.own | field.empty, field.other | field.empty)
    }

    /// The least of the field's eight reflections and rotations, each pushed into the corner.
    /// The field must have a square.
    #[inline]
    pub fn of(field: Field<B>) -> Self {
        let shape = Shape::in_place(field);
        match B::WORDS {
            1 => {
                let Shape(own, other) = Shape(shape.0.word(0), shape.1.word(0)).least_by_words();
                Shape(B::from_words(|_| own), B::from_words(|_| other))
            }
            _ => shape.least_by_squares(),
        }
    }

    fn least_by_squares(self) -> Self {
        let (mut low, mut high) = ([u32::MAX; 2], [0; 2]);
        for square in (self.0 | self.1).members().map(B::square) {
            low = [low[0].min(square.x), low[1].min(square.y)];
            high = [high[0].max(square.x), high[1].max(square.y)];
        }
        let images = |set: B| {
            set.members().map(B::square).fold([B::EMPTY; 8], |mut images, square| {
                for flips in 0..4 {
                    let x = if flips & 1 == 0 { square.x - low[0] } else { high[0] - square.x };
                    let y = if flips & 2 == 0 { square.y - low[1] } else { high[1] - square.y };
                    images[flips] |= B::bit(y * B::STRIDE + x);
                    images[flips + 4] |= B::bit(x * B::STRIDE + y);
                }
                images
            })
        };
        let (own, other) = (images(self.0), images(self.1));
        (1..8).map(|n| Shape(own[n], other[n])).fold(Shape(own[0], other[0]), Ord::min)
    }
}

impl Shape<u64> {
    /// As `least_by_squares`, many times faster.
    #[inline]
    fn least_by_words(self) -> Self {
        let squares = self.0 | self.1;
        let files = [32, 16, 8].into_iter().fold(squares, |set, by| set | set >> by) as u8;
        let (left, right) = (files.trailing_zeros(), files.leading_zeros());
        let (below, above) = (squares.trailing_zeros() / 8, squares.leading_zeros() / 8);
        let cornered = [self.0, self.1].map(|set| set >> (8 * below + left));
        let least_flip = |sets: [u64; 2], spare_files: u32, spare_ranks: u32| {
            let mirrored = sets.map(|set| mirror(set) >> spare_files);
            let flip = |sets: [u64; 2]| sets.map(|set| set.swap_bytes() >> (8 * spare_ranks));
            let joined = |[own, other]: [u64; 2]| u128::from(own) << 64 | u128::from(other);
            joined(sets).min(joined(flip(sets))).min(joined(mirrored).min(joined(flip(mirrored))))
        };
        let least = least_flip(cornered, left + right, below + above).min(least_flip(
            cornered.map(transpose),
            below + above,
            left + right,
        ));
        Shape((least >> 64) as u64, least as u64)
    }
}

/// Exchanges the bits of `lower` with those `distance` above them.
#[inline]
fn exchange(set: u64, lower: u64, distance: u32) -> u64 {
    let differing = (set ^ set >> distance) & lower;
    set ^ differing ^ differing << distance
}

#[inline]
fn mirror(set: u64) -> u64 {
    set.reverse_bits().swap_bytes()
}

#[inline]
fn transpose(set: u64) -> u64 {
    let set = exchange(set, 0x00aa_00aa_00aa_00aa, 7);
    let set = exchange(set, 0x0000_cccc_0000_cccc, 14);
    exchange(set, 0x0000_0000_f0f0_f0f0, 28)
}

/// A cache with one value in each slot. It stores whole shapes and not hashes, so it may forget a
/// value but never returns that of another shape.
#[derive(Clone, Debug, Default)]
pub(super) struct ShapeCache<B, V> {
    slots: Vec<(Shape<B>, V)>,
}

impl<B: Grid, V: Copy + Default> ShapeCache<B, V> {
    /// A cache of at most `bytes`. With no room it remembers nothing.
    pub fn new(bytes: u64) -> Self {
        let slots = bytes as usize / size_of::<(Shape<B>, V)>();
        ShapeCache { slots: vec![Default::default(); slots] }
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&self.slots[..]) as u64
    }

    /// The shape must have a square, because the empty shape marks an unused slot.
    #[inline]
    pub fn get(&self, shape: Shape<B>) -> Option<V> {
        self.slots.get(self.slot(shape)).filter(|slot| slot.0 == shape).map(|slot| slot.1)
    }

    #[inline]
    pub fn put(&mut self, shape: Shape<B>, value: V) {
        let slot = self.slot(shape);
        if let Some(slot) = self.slots.get_mut(slot) {
            *slot = (shape, value);
        }
    }

    #[inline]
    fn slot(&self, shape: Shape<B>) -> usize {
        let mix = |hash: u64, word: u64| {
            (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let hash =
            (0..B::WORDS).fold(0, |hash, n| mix(mix(hash, shape.0.word(n)), shape.1.word(n)));
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }
}

#[cfg(test)]
mod tests {
    use torneio_rules::bits::Bits;
    use torneio_rules::{Dice, Size};

    use super::*;

    #[test]
    fn words_and_squares_give_the_same_shape() {
        let mut dice = Dice::new(1);
        for _ in 0..5000 {
            let (width, height) = (1 + dice.below(8), 1 + dice.below(8));
            let corner = dice.below(9 - width) + 8 * dice.below(9 - height);
            let frame = u64::board(Size::new(width, height)) << corner;
            let own = dice.word() & frame | u64::bit(frame.pick(&mut dice));
            let shape = Shape(own, dice.word() & frame);
            assert_eq!(shape.least_by_words(), shape.least_by_squares());
        }
    }
}
