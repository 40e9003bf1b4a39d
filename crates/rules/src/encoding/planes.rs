//! Writing bitboards into planes.

use crate::Size;
use crate::bits::Bits;

/// The cell of a plane that each bit of a bitboard stands for.
pub(crate) struct CellTable([u16; 128]);

impl CellTable {
    /// The table that takes bit `i` to the `i`th of `cells`.
    pub fn new(cells: impl IntoIterator<Item = u32>) -> CellTable {
        let mut table = [0; 128];
        table.iter_mut().zip(cells).for_each(|(entry, cell)| *entry = cell as u16);
        CellTable(table)
    }

    #[inline]
    pub fn cell(&self, bit: u32) -> usize {
        self.0[bit as usize % 128].into()
    }

    /// Puts a one in the cell of each member of `set`.
    #[inline]
    pub fn mark(&self, set: impl Bits, plane: &mut [f32]) {
        set.members().for_each(|bit| plane[self.cell(bit)] = 1.0);
    }
}

/// The first `N` planes of an observation whose planes have `size`.
#[inline]
pub(crate) fn split<const N: usize>(mut planes: &mut [f32], size: Size) -> [&mut [f32]; N] {
    let area = (size.width * size.height) as usize;
    std::array::from_fn(|_| planes.split_off_mut(..area).expect("the observation has this plane"))
}
