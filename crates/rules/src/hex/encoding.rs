//! Hex as tensors. An action is a cell, and the last one is `swap`.
//!
//! A square board is transposed for White, so that the mover always joins the first row to the
//! last. Transposing any other board would change its shape, so there a plane says who moves.

use super::{Cells, Hex, Position, Stone};
use crate::bits::with_best_instructions;
use crate::encoding::{Symmetry, split};
use crate::{Encoding, Shape, Square, Step};

const PLANES: usize = 5;

/// The longest side, rounded up to whole vectors of four values.
const LANES: usize = 20;

/// A power of two above every step, so that a mask stands in for the bounds check.
const STEPS: usize = 512;

/// The bit of each column within a row.
const BITS: [u32; LANES] = {
    let (mut bits, mut x) = ([0; LANES], 0);
    while x < LANES {
        bits[x] = 1 << x;
        x += 1;
    }
    bits
};

pub(super) struct Planes<B> {
    game: Hex<B>,
    shape: Shape,
    /// The action of each step, on the board as it is and transposed.
    actions: [[u16; STEPS]; 2],
    /// The step of each action, likewise.
    steps: [[Step; STEPS]; 2],
}

impl<B: Cells> Planes<B> {
    pub fn new(game: &Hex<B>) -> Self {
        let size = game.board.size();
        let area = (size.width * size.height) as usize;
        let (mut actions, mut steps) = ([[area as u16; STEPS]; 2], [[Hex::<B>::SWAP; STEPS]; 2]);
        for (action, Square { x, y }) in size.squares().enumerate() {
            for (view, cell) in [Square { x, y }, Square { x: y, y: x }].into_iter().enumerate() {
                let step = Step(cell.index(B::STRIDE) as u16);
                (actions[view][step.index()], steps[view][action]) = (action as u16, step);
            }
        }
        let shape = Shape::on_board(size, PLANES, area + 1);
        Planes { game: game.clone(), shape, actions, steps }
    }

    #[inline]
    fn transposes(&self, position: &Position<B>) -> bool {
        position.turn == Stone::White && self.shape.width == self.shape.height
    }

    /// Writes `one` for each member of `set` and the default for every other cell, from the start of
    /// `out`. It may write more defaults after the last cell.
    ///
    /// A cell is a row of `set` masked with a column's bit, and exchanging the two lists transposes
    /// the board. Each row is written to the same fixed length, so that the inner loop is a few
    /// vector instructions; the next row overwrites what was too much.
    #[inline(always)]
    fn expand<T: Copy + Default>(&self, mut set: B, transposes: bool, one: T, out: &mut [T]) {
        let (stride, Shape { width, height, .. }) = (B::STRIDE as usize, self.shape);
        let mut rows = [0; LANES];
        for row in &mut rows[..stride] {
            *row = set.word(0) as u32 & ((1 << stride) - 1);
            set = set >> B::STRIDE;
        }
        let (&across, down) = if transposes { (&rows, &BITS) } else { (&BITS, &rows) };
        for (y, &mask) in down[..height].iter().enumerate() {
            let write = |row: &mut [T]| {
                for (cell, bits) in row.iter_mut().zip(&across) {
                    *cell = if bits & mask != 0 { one } else { T::default() };
                }
            };
            let rest = &mut out[y * width..];
            match rest.get_mut(..stride.next_multiple_of(4)) {
                Some(row) => write(row),
                None => write(&mut rest[..width]),
            }
        }
    }
}

impl<B: Cells> Encoding<Position<B>> for Planes<B> {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn observe(&self, position: &Position<B>, planes: &mut [f32]) {
        let (area, transposes) = (self.shape.area(), self.transposes(position));
        // The stones tell whose right it is: the mover's if there is one, and else the opponent's.
        let may_swap = self.game.before_swap(position);
        let is_sideways = position.turn == Stone::White && !transposes;
        let [own, other] = [position.turn, position.turn.other()].map(|it| position.stones(it));
        with_best_instructions(
            #[inline(always)]
            |_| {
                self.expand(own, transposes, 1.0, planes);
                self.expand(other, transposes, 1.0, &mut planes[area..]);
                let [_, _, swap, sideways, ones] = split::<PLANES>(planes, self.shape.size());
                swap.fill(may_swap.into());
                sideways.fill(is_sideways.into());
                ones.fill(1.0);
            },
        );
    }

    fn observe_over(&self, position: &Position<B>, planes: &mut [f32]) {
        self.observe(position, planes);
    }

    fn action(&self, position: &Position<B>, step: Step) -> usize {
        self.actions[usize::from(self.transposes(position))][step.index() % STEPS].into()
    }

    fn actions(&self, position: &Position<B>, steps: &[Step], actions: &mut Vec<u32>) {
        let table = &self.actions[usize::from(self.transposes(position))];
        actions.extend(steps.iter().map(|step| u32::from(table[step.index() % STEPS])));
    }

    /// A half turn keeps each colour's edges, and commutes with the reflection of `swap=pieces`.
    fn symmetries(&self) -> Vec<Symmetry> {
        let size = self.shape.size();
        let half_turn = |Square { x, y }| Square { x: size.width - 1 - x, y: size.height - 1 - y };
        vec![Symmetry::identity(self.shape), Symmetry::of_board(self.shape, half_turn, &[0])]
    }

    fn quick_step(&self, position: &Position<B>, action: usize) -> Option<Step> {
        Some(self.steps[usize::from(self.transposes(position))][action % STEPS])
    }

    fn quick_mask(&self, position: &Position<B>, mask: &mut [bool]) -> bool {
        self.expand(self.game.empty(position), self.transposes(position), true, mask);
        mask[self.shape.area()] = self.game.can_swap(position);
        true
    }
}
