//! What the network that weighs Hex moves sees of a cell: the stones within three steps, the
//! edges, the last two moves, and both colours' two-distances.
//!
//! Each cell is described as Black would see it, and from the half of the board nearer row 1.

use torneio_rules::Square;
use torneio_rules::hex::{Cells, Hex, Position};

use super::distance::two_distances;
use crate::Recent;
use crate::learn::Inputs;

/// A window of 7 x 7 cells has a bit `8 * (dy + 3) + dx + 3`. These are within three steps.
const WINDOW: u64 = 0x000f_1f3f_7f7e_7c78;
const OFFSETS: u32 = 56;

/// The first input of each kind. Own and other stones come first, by offset.
const RECENT: u32 = 2 * OFFSETS;
/// For a recent move: its offset, or else its distance from 4 to 11.
const RECENT_SIZE: u32 = OFFSETS + 8;
/// By the row, to 5, and the column from the nearer side, to 4.
const PLACE: u32 = RECENT + 2 * RECENT_SIZE;
const FAR_EDGE: u32 = PLACE + 6 * 10;
const DISTANCES: u32 = FAR_EDGE + 6;
/// For a colour: the cell's two-distance to each edge, and how far their sum is from the least.
const DISTANCES_SIZE: u32 = 3 * 8;
const BALANCE: u32 = DISTANCES + 2 * DISTANCES_SIZE;
const STAGE: u32 = BALANCE + 9;
pub(super) const INPUTS: u32 = STAGE + 8;

/// A position as its mover sees it. Arrays of two are upright and after half a turn, or the
/// mover's and the opponent's.
#[derive(Clone, Debug, Default)]
pub(super) struct Sight {
    mirrored: bool,
    /// The highest x and y.
    corner: [i32; 2],
    /// By turn, colour and y + 3: a bit x + 3 for each stone.
    rows: [[[u32; 25]; 2]; 2],
    recent: [Option<[i32; 2]>; 2],
    distances: [[Vec<u8>; 2]; 2],
    least: [u32; 2],
    stage: u32,
}

impl Sight {
    #[inline]
    fn seen<B: Cells>(&self, cell: u32) -> [i32; 2] {
        let Square { x, y } = Square::from_index(cell, B::STRIDE);
        if self.mirrored { [y as i32, x as i32] } else { [x as i32, y as i32] }
    }

    pub fn set_up<B: Cells>(&mut self, game: &Hex<B>, position: &Position<B>, recent: Recent) {
        let (mover, size, empty) = (position.turn(), game.board().size(), game.empty(position));
        self.mirrored = mover as usize == 1;
        self.corner = self.seen::<B>((size.height - 1) * B::STRIDE + size.width - 1);
        self.recent = recent.map(|step| {
            step.filter(|&step| step != Hex::<B>::SWAP).map(|step| self.seen::<B>(step.0.into()))
        });
        self.rows = Default::default();
        for (side, stone) in [mover, mover.other()].into_iter().enumerate() {
            for cell in position.stones(stone).members() {
                let [x, y] = self.seen::<B>(cell);
                self.rows[0][side][y as usize + 3] |= 8 << x;
                self.rows[1][side][(self.corner[1] - y) as usize + 3] |= 8 << (self.corner[0] - x);
            }
            two_distances(game, position, stone, &mut self.distances[side]);
            let [near, far] = &self.distances[side];
            let sums = empty.members().map(|cell| near[cell as usize] + far[cell as usize]);
            self.least[side] = sums.min().unwrap_or(0).into();
        }
        let cells = game.board().cells().count();
        self.stage = (24 * (cells - empty.count()) / cells).min(7);
    }

    #[inline(always)]
    pub fn describe<B: Cells>(&self, cell: u32, inputs: &mut impl Inputs) {
        let (upright, corner) = (self.seen::<B>(cell), self.corner);
        let turn = usize::from((2 * upright[1], 2 * upright[0]) > (corner[1], corner[0]));
        let turned =
            |[x, y]: [i32; 2]| if turn == 1 { [corner[0] - x, corner[1] - y] } else { [x, y] };
        let [x, y] = turned(upright);
        for side in 0..2 {
            let rows = self.rows[turn][side][y as usize..][..7].iter();
            let window = rows.rfold(0, |window, row| window << 8 | u64::from(row >> x & 0x7f));
            let offsets = torneio_rules::bits::Bits::members(window & WINDOW);
            offsets.for_each(|offset| inputs.set(side as u32 * OFFSETS + offset));

            let first = DISTANCES + side as u32 * DISTANCES_SIZE;
            let [near, far] =
                [turn, 1 - turn].map(|edge| u32::from(self.distances[side][edge][cell as usize]));
            inputs.set(first + near.min(7));
            inputs.set(first + 8 + far.min(7));
            inputs.set(first + 16 + (near + far - self.least[side]).min(7));

            if let Some([dx, dy]) = self.recent[side].map(turned).map(|[rx, ry]| [rx - x, ry - y]) {
                let input = match dx.abs().max(dy.abs()).max((dx + dy).abs()) {
                    ..=3 => 8 * (dy + 3) + dx + 3,
                    steps => OFFSETS as i32 + (steps - 4).min(7),
                };
                inputs.set(RECENT + side as u32 * RECENT_SIZE + input as u32);
            }
        }
        let column = if 2 * x <= corner[0] { x.min(4) } else { 9 - (corner[0] - x).min(4) };
        inputs.set(PLACE + (10 * y.min(5) + column) as u32);
        inputs.set(FAR_EDGE + (corner[1] - y).min(5) as u32);
        inputs.set(BALANCE + (4 + self.least[0]).saturating_sub(self.least[1]).min(8));
        inputs.set(STAGE + self.stage);
    }
}

/// A move's weight: e to the network's output. It has no branch, and every processor agrees on it.
#[inline(always)]
pub(super) fn weight_of(output: f32) -> f32 {
    use std::f32::consts::{LN_2, LOG2_E};
    // Adding this rounds a number to a whole one, and leaves that in the low bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    let output = output.clamp(-30.0, 30.0);
    let doublings = output * LOG2_E + ROUNDER;
    let rest = output - (doublings - ROUNDER) * LN_2;
    let series =
        [24.0, 6.0, 2.0, 1.0, 1.0f32].iter().fold(1.0 / 120.0, |sum, n| sum * rest + n.recip());
    series * f32::from_bits((doublings.to_bits() + 127) << 23)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weight_is_the_exponential() {
        for output in (-3000..=3000).map(|hundredths| hundredths as f32 / 100.0) {
            assert!((weight_of(output) / output.exp() - 1.0).abs() < 1e-5, "{output}");
        }
    }
}
