//! Tables by which the larger counts of squares share an input of the network.

use torneio_rules::bits::Grid;

use crate::hardware::kernel::count;

/// For each count, the least of the count itself, `offset + count / width` and `last`.
pub(super) const fn bands(offset: u8, width: u8, last: u8) -> [u8; 128] {
    let (mut bands, mut count) = ([last; 128], 0);
    while offset + count / width < last {
        let wide = offset + count / width;
        bands[count as usize] = if count < wide { count } else { wide };
        count += 1;
    }
    bands
}

/// The entry of such a table for a set of squares.
#[inline(always)]
pub(super) fn band<B: Grid>(bands: &[u8; 128], squares: B) -> u32 {
    bands[count(squares) as usize % 128].into()
}
