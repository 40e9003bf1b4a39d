//! One key for all the regions that a symmetry of the board turns into each other.

use std::hash::Hasher;

use torneio_rules::Square;
use torneio_rules::bits::Bits;
use torneio_rules::dots::Lattice;

use super::Lines;
use crate::games::dots::coins::Board;

const SYMMETRIES: usize = 8;

/// Exact keys: equal keys mean the same game.
///
/// A set of lines is coded as a sum of weights. The border lines of one box are interchangeable, so
/// they share a weight and the code holds only their number. The key is the least code of any image.
pub(super) struct Keys {
    /// For each byte of a set and each value of that byte, its share in the code of each image.
    shares: Vec<[u128; SYMMETRIES]>,
}

impl Keys {
    pub fn new(board: &Board<Lines>) -> Keys {
        let (lattice, lines) = (board.lattice, board.lattice.lines());
        // A group of n lines gets n bits, which is room for its count.
        let weight = |line| {
            let group = board.boxes_beside(line);
            1u128 << (0..lines).filter(|&other| board.boxes_beside(other) < group).count()
        };
        let mut shares = vec![[0; SYMMETRIES]; 256 * lines.div_ceil(8) as usize];
        for line in 0..lines {
            let weights: [u128; SYMMETRIES] =
                std::array::from_fn(|symmetry| weight(image(lattice, line, symmetry)));
            for byte in (0..256).filter(|byte| byte >> (line % 8) & 1 == 1) {
                let share = &mut shares[line as usize / 8 * 256 + byte];
                share.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight);
            }
        }
        Keys { shares }
    }

    pub fn of(&self, lines: Lines) -> [u64; 2] {
        let mut codes = [0; SYMMETRIES];
        for (shares, byte) in self.shares.chunks_exact(256).zip(lines.to_le_bytes()) {
            codes.iter_mut().zip(&shares[byte as usize]).for_each(|(code, share)| *code += share);
        }
        let least = codes.into_iter().fold(u128::MAX, u128::min);
        [least.word(0), least.word(1)]
    }
}

/// A board that is not square has four symmetries, and gets each twice.
fn image(lattice: Lattice, line: u32, symmetry: usize) -> u32 {
    let size = lattice.size;
    let turn = |Square { x, y }| {
        let x = if symmetry & 1 == 0 { x } else { size.width - x };
        let y = if symmetry & 2 == 0 { y } else { size.height - y };
        let transposes = symmetry & 4 != 0 && size.width == size.height;
        if transposes { Square { x: y, y: x } } else { Square { x, y } }
    };
    lattice.line(lattice.ends(line).map(turn)).expect("a symmetry keeps neighbours together")
}

/// A hash for keys. The standard one would take most of the search's time.
#[derive(Default)]
pub(super) struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        for &word in bytes.as_chunks().0 {
            let product = u128::from(self.0 ^ u64::from_ne_bytes(word)) * 0x9e37_79b9_7f4a_7c15;
            self.0 = product.word(0) ^ product.word(1);
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
