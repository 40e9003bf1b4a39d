//! Tables by which the larger counts of squares share an input of the network.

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
