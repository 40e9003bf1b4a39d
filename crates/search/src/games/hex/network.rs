//! What the network that weighs Hex moves sees of a cell: the stones within three steps, the
//! edges, the last two moves, and both colours' two-distances.
//!
//! Each cell is described as Black would see it, and from the half of the board nearer row 1.

use torneio_rules::hex::{Cells, Hex, Position};
use torneio_rules::{GameState, Square, Step};

use super::distance::two_distances;
use super::rollout::{PATTERNS, Rings};
use crate::Recent;
use crate::knowledge::recent_steps;
use crate::network::{Features, Layout, SHALLOW_LAYERS};

/// In a window of 7 x 7 cells, the one at (dx, dy) from the centre has the bit
/// `8 * (dy + 3) + dx + 3`, its *offset*. These are the cells within three steps of the centre.
const WINDOW: u64 = 0x000f_1f3f_7f7e_7c78;
const OFFSETS: u32 = 56;

/// Where each kind of input begins. First come the mover's stones and the opponent's, with one
/// input for each offset, and then the last two moves.
const RECENT: u32 = 2 * OFFSETS;
/// A recent move sets the input of its offset, or, if it is further away, of its distance (4 to 11).
const RECENT_SIZE: u32 = OFFSETS + 8;
/// The cell's place: its row, counted up to 5, and its column from the nearer side, up to 4.
const PLACE: u32 = RECENT + 2 * RECENT_SIZE;
const FAR_EDGE: u32 = PLACE + 6 * 10;
const DISTANCES: u32 = FAR_EDGE + 6;
/// For a colour: the cell's two-distance to each edge, and how far their sum is from the least.
const DISTANCES_SIZE: u32 = 3 * 8;
const BALANCE: u32 = DISTANCES + 2 * DISTANCES_SIZE;
const STAGE: u32 = BALANCE + 9;

pub(super) const INPUTS: usize = (STAGE + 8) as usize;

/// The sizes of the policy network, and of the table of patterns that rollouts follow.
pub static LAYOUT: Layout = Layout {
    name: "hex",
    inputs: INPUTS as u32,
    first_version_inputs: None,
    layers: SHALLOW_LAYERS,
    patterns: PATTERNS,
    built_in: include_bytes!("weights.bin"),
};

/// For each empty cell: the step that fills it, its inputs, and the pattern that it matches.
pub fn describe_moves<B: Cells, F: Features + Default>(
    state: &GameState<Hex<B>>,
) -> impl Iterator<Item = (Step, F, u32)> {
    let (game, position, recent) = (state.game(), state.position(), recent_steps(state));
    let (mut encoder, mut rings) = (Encoder::default(), Rings::new(game));
    encoder.set_up(game, position, recent);
    rings.set_up(position);
    let last = recent[0].filter(|&step| step != Hex::<B>::SWAP).map(|step| step.0.into());
    game.empty(position).members().map(move |cell| {
        let mut features = F::default();
        encoder.describe::<B>(cell, &mut features);
        (Step(cell as u16), features, rings.pattern::<B>(position.turn(), cell, last) as u32)
    })
}

/// Describes the cells of one position, after doing the work that they have in common.
#[derive(Clone, Debug, Default)]
pub(super) struct Encoder {
    /// Whether White is to move, so that the board is mirrored in its long diagonal.
    mirrored: bool,
    /// The highest x and y.
    corner: [i32; 2],
    /// The stones, with a margin of three cells: bit x + 3 of `rows[turn][side][y + 3]`. `turn` is
    /// 1 for the board after half a turn, and `side` is 1 for the opponent.
    rows: [[[u32; 25]; 2]; 2],
    recent: [Option<[i32; 2]>; 2],
    /// For each side and each of its edges, the two-distance of every cell.
    distances: [[Vec<u8>; 2]; 2],
    /// For each side, the least sum of a cell's two-distances to both edges.
    least: [u32; 2],
    stage: u32,
}

impl Encoder {
    #[inline]
    fn seen<B: Cells>(&self, cell: u32) -> [i32; 2] {
        let Square { x, y } = Square::from_index(cell, B::STRIDE);
        if self.mirrored { [y as i32, x as i32] } else { [x as i32, y as i32] }
    }

    pub fn set_up<B: Cells>(&mut self, game: &Hex<B>, position: &Position<B>, recent: Recent) {
        let (mover, empty) = (position.turn(), game.empty(position));
        self.mirrored = mover as usize == 1;
        self.corner = self.seen::<B>(game.board().half_turn(0));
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
    pub fn describe<B: Cells>(&self, cell: u32, features: &mut impl Features) {
        let (upright, corner) = (self.seen::<B>(cell), self.corner);
        let turn = usize::from((2 * upright[1], 2 * upright[0]) > (corner[1], corner[0]));
        let turned =
            |[x, y]: [i32; 2]| if turn == 1 { [corner[0] - x, corner[1] - y] } else { [x, y] };
        let [x, y] = turned(upright);
        for side in 0..2 {
            let rows = self.rows[turn][side][y as usize..][..7].iter();
            let window = rows.rfold(0, |window, row| window << 8 | u64::from(row >> x & 0x7f));
            let offsets = torneio_rules::bits::Bits::members(window & WINDOW);
            offsets.for_each(|offset| features.set(side as u32 * OFFSETS + offset));

            let first = DISTANCES + side as u32 * DISTANCES_SIZE;
            let [near, far] =
                [turn, 1 - turn].map(|edge| u32::from(self.distances[side][edge][cell as usize]));
            features.set(first + near.min(7));
            features.set(first + 8 + far.min(7));
            features.set(first + 16 + (near + far - self.least[side]).min(7));

            if let Some([dx, dy]) = self.recent[side].map(turned).map(|[rx, ry]| [rx - x, ry - y]) {
                let input = match dx.abs().max(dy.abs()).max((dx + dy).abs()) {
                    ..=3 => 8 * (dy + 3) + dx + 3,
                    steps => OFFSETS as i32 + (steps - 4).min(7),
                };
                features.set(RECENT + side as u32 * RECENT_SIZE + input as u32);
            }
        }
        let column = if 2 * x <= corner[0] { x.min(4) } else { 9 - (corner[0] - x).min(4) };
        features.set(PLACE + (10 * y.min(5) + column) as u32);
        features.set(FAR_EDGE + (corner[1] - y).min(5) as u32);
        features.set(BALANCE + (4 + self.least[0]).saturating_sub(self.least[1]).min(8));
        features.set(STAGE + self.stage);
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
