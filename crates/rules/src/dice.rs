//! The random numbers of rollouts.

/// A generator that fits in a register (wyrand), with the project's own range sampling, so that
/// a seed gives the same game on every machine and under every version of the `rand` crates.
///
/// A search seeds one from its ChaCha stream for each simulation.
///
/// ```
/// use torneio_rules::Dice;
///
/// assert!(Dice::new(7).below(6) < 6);
/// assert_eq!(Dice::new(7).word(), Dice::new(7).word());
/// ```
#[derive(Clone, Debug)]
pub struct Dice(u64);

impl Dice {
    /// Dice whose throws depend on `seed` alone.
    #[inline]
    pub const fn new(seed: u64) -> Dice {
        Dice(seed)
    }

    /// 64 random bits.
    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0xa076_1d64_78bd_642f);
        let product = u128::from(self.0) * u128::from(self.0 ^ 0xe703_7ed1_a0b4_28db);
        (product >> 64) as u64 ^ product as u64
    }

    /// A number in `0..bound`, uniform to within `bound / 2^64`.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u128::from(self.word()) * u128::from(bound)) >> 64) as u32
    }

    /// Puts `items` in a uniformly random order.
    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u32 + 1) as usize);
        }
    }
}
