//! Where a whole set of amazons can slide.

use torneio_rules::bits::Grid;

use crate::hardware::kernel::Avx2;

/// The squares that any of `queens` reaches in one slide.
#[inline(always)]
fn slides<B: Grid>(queens: B, empty: B) -> B {
    // Doubling the stride covers a ray of up to `MAX_SIDE - 1` squares in few rounds.
    let ray = |entry: B, shift: &dyn Fn(B, u32) -> B| {
        let mut open = empty & entry;
        let mut reached = shift(queens, 1) & open;
        for length in [1, 2, 4, 8].into_iter().filter(|&length| length < B::MAX_SIDE - 1) {
            reached |= shift(reached, length) & open;
            open &= shift(open, length);
        }
        reached
    };
    let (any, eastward, westward) = (!B::EMPTY, (!B::EMPTY).east(), (!B::EMPTY).west());
    let lines = [
        (1, eastward, westward),
        (B::STRIDE - 1, westward, eastward),
        (B::STRIDE, any, any),
        (B::STRIDE + 1, eastward, westward),
    ];
    lines.into_iter().fold(B::EMPTY, |all, (places, up, down)| {
        all | ray(up, &|set, length| set << (places * length))
            | ray(down, &|set, length| set >> (places * length))
    })
}

/// The squares that each of two sets reaches in one slide.
#[inline(always)]
pub(super) fn slides_of_both<B: Grid>(sets: [B; 2], empty: B, avx2: Option<Avx2>) -> [B; 2] {
    match avx2 {
        #[cfg(target_arch = "x86_64")]
        Some(_) if B::WORDS == 1 => {
            // SAFETY: an `Avx2` exists only once AVX2 has been detected.
            let words = unsafe { in_lanes([sets[0].word(0), sets[1].word(0)], empty.word(0)) };
            [B::from_words(|_| words[0]), B::from_words(|_| words[1])]
        }
        _ => [slides(sets[0], empty), slides(sets[1], empty)],
    }
}

/// [`slides`] on 8x8, with a lane for each of the four lines.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn in_lanes(sets: [u64; 2], empty: u64) -> [u64; 2] {
    use std::arch::x86_64::*;
    let lanes = |[a, b, c, d]: [u64; 4]| _mm256_set_epi64x(d as i64, c as i64, b as i64, a as i64);
    let (eastward, westward, empty) = ((!0u64).east(), (!0u64).west(), lanes([empty; 4]));
    let mut open_up = _mm256_and_si256(empty, lanes([eastward, westward, !0, eastward]));
    let mut open_down = _mm256_and_si256(empty, lanes([westward, eastward, !0, westward]));
    let up = |set, places, open| _mm256_and_si256(_mm256_sllv_epi64(set, places), open);
    let down = |set, places, open| _mm256_and_si256(_mm256_srlv_epi64(set, places), open);

    let (sets, mut places) = ([lanes([sets[0]; 4]), lanes([sets[1]; 4])], lanes([1, 7, 8, 9]));
    let mut rising = [up(sets[0], places, open_up), up(sets[1], places, open_up)];
    let mut falling = [down(sets[0], places, open_down), down(sets[1], places, open_down)];
    for _ in 0..3 {
        for side in 0..2 {
            rising[side] = _mm256_or_si256(rising[side], up(rising[side], places, open_up));
            falling[side] = _mm256_or_si256(falling[side], down(falling[side], places, open_down));
        }
        (open_up, open_down) = (up(open_up, places, open_up), down(open_down, places, open_down));
        places = _mm256_add_epi64(places, places);
    }
    let (one, other) =
        (_mm256_or_si256(rising[0], falling[0]), _mm256_or_si256(rising[1], falling[1]));
    let pairs =
        _mm256_or_si256(_mm256_unpacklo_epi64(one, other), _mm256_unpackhi_epi64(one, other));
    let both = _mm_or_si128(_mm256_castsi256_si128(pairs), _mm256_extracti128_si256::<1>(pairs));
    [_mm_extract_epi64::<0>(both) as u64, _mm_extract_epi64::<1>(both) as u64]
}

#[cfg(test)]
mod tests {
    use torneio_rules::{Dice, Size};

    use super::*;

    fn slides_equal_single_queens<B: Grid>() {
        let (mut dice, board) = (Dice::new(4), B::board(Size::new(B::MAX_SIDE, B::MAX_SIDE)));
        for round in 0..2000 {
            let queens = B::of((0..3).map(|_| board.pick(&mut dice)));
            let open = B::from_words(|_| (0..=round % 5).fold(0, |word, _| word | dice.word()));
            let empty = open & board & !queens;
            let singly = queens.members().fold(B::EMPTY, |all, q| all | B::queen_reach(q, empty));
            assert_eq!(slides(queens, empty), singly);
            let both = crate::hardware::kernel::fastest(|avx2| {
                slides_of_both([open, queens], empty, avx2)
            });
            assert_eq!(both, [slides(open, empty), singly]);
        }
    }

    #[test]
    fn a_set_slides_as_its_queens_do() {
        slides_equal_single_queens::<u64>();
        slides_equal_single_queens::<u128>();
    }
}
