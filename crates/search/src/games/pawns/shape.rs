//! A canonical form, and so one key, for all positions that are the same game.

use torneio_rules::Key;

use super::board::{Board, beside, fill_down, fill_up};

const FILE_A: u64 = 0x0101_0101_0101_0101;

/// A key that ignores colour, dead pawns, and the place and handedness of each group of files.
#[inline]
pub(super) fn key(board: &Board) -> Key {
    if board.en_passant != 0 {
        let sets = [board.own, board.other, board.en_passant];
        let [own, other, en_passant] = sets.min(sets.map(mirrored));
        return Key::stable(&(own, other, en_passant));
    }
    let alive = !dead_pawns(board);
    let [own, other] = packed([board.own & alive, board.other & alive]);
    Key::stable(&(own, other))
}

#[inline]
fn mirrored(squares: u64) -> u64 {
    squares.reverse_bits().swap_bytes()
}

/// Pairs of pawns that block each other, and that no other pawn can ever take or run into.
#[inline]
fn dead_pawns(board: &Board) -> u64 {
    // A pair is named by its lower square.
    let mut pairs = board.own & board.other >> 8;
    // Every square that each side may come to hold, if the pairs stay as they are.
    let (mut own, mut other) = (board.own & !pairs, board.other & !(pairs << 8));
    while pairs != 0 {
        (own, other) = (fill_up(own), fill_down(other));
        let (own_attacks, other_attacks) =
            (beside(own | pairs) << 8, beside(other | pairs << 8) >> 8);
        let disturbed = pairs & (own | other | other_attacks | own_attacks >> 8);
        let own_gains = (own_attacks & other | disturbed) & !own;
        let other_gains = (other_attacks & own | disturbed << 8) & !other;
        if own_gains | other_gains | disturbed == 0 {
            break;
        }
        (own, other, pairs) = (own | own_gains, other | other_gains, pairs ^ disturbed);
    }
    pairs | pairs << 8
}

/// The groups of neighbouring occupied files, each the lesser of itself and its mirror image, laid
/// out in order one file apart. No pawn ever enters an empty file, so groups never meet.
#[inline]
fn packed(sides: [u64; 2]) -> [u64; 2] {
    let images = sides.map(mirrored);
    let mut files = fill_down(sides[0] | sides[1]) as u8 as u32;
    let (mut groups, mut count) = ([(0u128, 0); 4], 0);
    while files != 0 {
        let start = files.trailing_zeros();
        let width = (files >> start).trailing_ones();
        let mask = FILE_A * ((1 << width) - 1);
        let cut = |[own, other]: [u64; 2], start: u32| {
            u128::from(own >> start & mask) << 64 | u128::from(other >> start & mask)
        };
        groups[count] = (cut(sides, start).min(cut(images, 8 - start - width)), width);
        for place in (0..count).rev() {
            if groups[place].0 > groups[place + 1].0 {
                groups.swap(place, place + 1);
            }
        }
        count += 1;
        files &= u32::MAX << (start + width);
    }
    let all = groups[..count].iter().fold(0, |all, (group, width)| all << (width + 1) | group);
    [(all >> 64) as u64, all as u64]
}
