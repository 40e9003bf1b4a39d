//! Ouri as tensors: the mover's row and then the opponent's, each in the order of sowing. An action
//! is a house of the mover's row.
//!
//! Captures turn on exact counts, which a network finds hard to read from one number. So a house
//! also has a one in the plane for how far on its last seed would fall.
//!
//! The earlier positions are left out, as they are from a position's text.

use super::{MAJORITY, Position};
use crate::encoding::split;
use crate::{Encoding, Shape, Size, Step};

const SIZE: Size = Size::new(6, 2);
const HOUSES: usize = 12;

/// Sowing skips the emptied house, so a lap has one house fewer than the board.
const LAP: usize = HOUSES - 1;

/// Plane 0 marks the empty houses, and plane `d` those whose last seed falls `d` houses on.
const DISTANCES: usize = 1 + LAP;

/// The whole laps before the last seed, the seeds, the two stores, and ones.
const OTHERS: usize = 5;

pub(super) struct Planes;

impl Encoding<Position> for Planes {
    fn shape(&self) -> Shape {
        Shape::on_board(SIZE, DISTANCES + OTHERS, 6)
    }

    fn observe(&self, position: &Position, planes: &mut [f32]) {
        let (distances, others) = planes.split_at_mut(DISTANCES * HOUSES);
        let [laps, seeds, own_store, other_store, ones] = split::<OTHERS>(others, SIZE);
        for (house, count) in position.houses().counts().map(usize::from).into_iter().enumerate() {
            let whole_laps = count.saturating_sub(1) / LAP;
            distances[(count - whole_laps * LAP) * HOUSES + house] = 1.0;
            laps[house] = whole_laps as f32;
            seeds[house] = count as f32 / HOUSES as f32;
        }
        own_store.fill(position.store(position.mover) as f32 / MAJORITY as f32);
        other_store.fill(position.store(position.mover.other()) as f32 / MAJORITY as f32);
        ones.fill(1.0);
    }

    #[inline]
    fn action(&self, _: &Position, step: Step) -> usize {
        step.index()
    }

    fn quick_step(&self, _: &Position, action: usize) -> Option<Step> {
        Some(Step(action as u16))
    }
}
