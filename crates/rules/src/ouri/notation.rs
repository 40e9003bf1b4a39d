//! Ouri positions as text: twelve houses, South's and North's stores, and the mover.

use super::{Houses, Ouri, Position, SEEDS};
use crate::board::read_side;
use crate::{Colour, Diagram, InputError, Layout, Seat, Size, Square, excerpt};

/// Turns the houses from the mover's view to South's, or back.
pub(super) fn from_south(houses: Houses, mover: Seat) -> Houses {
    if mover == Seat::First { houses } else { houses.turned() }
}

pub(super) fn write(position: &Position) -> String {
    let counts = from_south(position.houses, position.mover).counts();
    let numbers: String = counts.iter().chain(&position.stores).map(|n| format!("{n}-")).collect();
    numbers + ["S", "N"][position.mover]
}

pub(super) fn read(game: &Ouri, text: &str) -> Result<Position, InputError> {
    let fields: Vec<&str> = text.split('-').take(16).map(str::trim).collect();
    if fields.len() != 15 {
        let example = write(&crate::Game::start(game));
        let form = "it needs twelve houses, two stores and the mover";
        return Err(InputError::new(format!("{form}, as in `{example}`")));
    }
    let mut numbers = [0u8; 14];
    for (index, (number, field)) in numbers.iter_mut().zip(&fields).enumerate() {
        *number = field.parse().map_err(|_| {
            let (place, field) = (index + 1, excerpt(field));
            InputError::new(format!("field {place}, `{field}`, is not a number from 0 to {SEEDS}"))
        })?;
    }
    let seeds: u32 = numbers.iter().copied().map(u32::from).sum();
    if seeds != SEEDS {
        return Err(InputError::new(format!("the numbers add up to {seeds}, not {SEEDS}")));
    }
    let mover = read_side(fields[14], ["S", "N"])?;
    let [counts @ .., south, north] = numbers;
    Ok(game.position(from_south(Houses::from_counts(counts), mover), [south, north], mover))
}

pub(super) fn diagram(position: &Position) -> Diagram {
    let mut diagram = Diagram::new(Layout::Houses, Size::new(8, 2));
    let counts = from_south(position.houses, position.mover).counts();
    let [south, north] = position.stores;
    for (x, &seeds) in (1..).zip(counts[..6].iter().chain([&south])) {
        diagram.put(Square { x, y: 0 }, seeds, Colour::Red);
    }
    for (x, &seeds) in (0..7).rev().zip(counts[6..].iter().chain([&north])) {
        diagram.put(Square { x, y: 1 }, seeds, Colour::Blue);
    }
    diagram.with_caption("South is first, North is second")
}
