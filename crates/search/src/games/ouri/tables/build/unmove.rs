//! Taking back a move that captured nothing.

use torneio_rules::bits::Bits;
use torneio_rules::ouri::{Houses, Rules};

const EACH: u64 = 0x0101_0101_0101;

/// `FALLS[house][n]`: a one in the house that gets seed `n`, from 0, of those sown from `house`.
static FALLS: [[Houses; 32]; 8] = {
    let mut falls = [[Houses { own: 0, other: 0 }; 32]; 8];
    let mut index = 0;
    while index < 6 * 32 {
        let (house, seed) = (index / 32, index % 32);
        match (house + 1 + seed % 11) % 12 {
            place @ ..6 => falls[house][seed].own = 1 << (8 * place),
            place => falls[house][seed].other = 1 << (8 * (place - 6)),
        }
        index += 1;
    }
    falls
};

/// The empty houses of a row, as their lowest bits.
#[inline]
fn empty(row: u64) -> u64 {
    ((EACH << 7) - row) >> 7 & EACH
}

/// Calls `visit` with each position, and house, from which sowing leads to `houses`, and with
/// whether that is a legal move that captures nothing. The caller can then avoid a branch that
/// no processor predicts.
#[inline(always)]
pub(super) fn unmoves(houses: Houses, rules: Rules, mut visit: impl FnMut(Houses, u32, bool)) {
    let after = houses.turned();
    // A last seed in one of these houses would have captured.
    let twos_and_threes = empty((after.other ^ (2 * EACH)) & !EACH);
    let vacant = empty(after.own);
    let next_vacant = vacant >> 8 | (empty(after.other) & 1) << 40;
    for bit in (vacant & !next_vacant).members() {
        let (house, mut before) = (bit / 8, after);
        for fall in &FALLS[house as usize % 8] {
            if (before.own & (fall.own * 255)) | (before.other & (fall.other * 255)) == 0 {
                break;
            }
            before.own = before.own - fall.own + (1 << bit);
            before.other -= fall.other;
            let legal = before.playable(rules) >> (bit + 7) & 1 != 0;
            let quiet = match rules {
                Rules::Cnjm => twos_and_threes & fall.other == 0,
                Rules::Abapa => {
                    twos_and_threes & fall.other == 0 || before.sow(house, rules).1 == 0
                }
            };
            visit(before, house, legal & quiet);
        }
    }
}
