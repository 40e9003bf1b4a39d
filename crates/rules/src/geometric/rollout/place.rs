//! Squares as bytes that vector instructions can take apart.

use crate::geometric::geometry::{SQUARES, STRIDE};

/// A square as `16 * y + x`. Places are in the same order as squares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Place(pub u8);

/// The length of a table by place. Any byte can index it, which spares a bounds check.
pub(super) const PLACES: usize = 256;

impl Place {
    #[inline(always)]
    pub const fn of(square: u32) -> Place {
        Place((square / STRIDE as u32 * 16 + square % STRIDE as u32) as u8)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub fn square(self) -> u32 {
        u32::from(self.0 / 16) * STRIDE as u32 + u32::from(self.0 % 16)
    }

    /// The set that holds only this square. Looking it up is quicker than shifting 128 bits.
    #[inline(always)]
    pub fn bit(self) -> u128 {
        static BITS: [u128; PLACES] = {
            let (mut bits, mut square) = ([0; PLACES], 0);
            while square < SQUARES as u32 {
                bits[Place::of(square).index()] = 1 << square;
                square += 1;
            }
            bits
        };
        BITS[self.index()]
    }
}
