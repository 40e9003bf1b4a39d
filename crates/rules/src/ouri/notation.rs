//! Ouri as text. A position is twelve houses, South's and North's stores, and the mover.

use super::{Houses, Ouri, Position, SEEDS};
use crate::board::read_side;
use crate::{Colour, Diagram, InputError, Layout, Seat, Size, Square, excerpt};

/// The length of the move that `text` begins with: a house, and perhaps the seeds that it captures,
/// as in `D+3`.
pub(super) fn move_length(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(|house| matches!(house, 'A'..='F' | 'a'..='f'))?;
    let digits = |mark: &str| mark.bytes().take_while(u8::is_ascii_digit).count();
    Some(rest.strip_prefix('+').map_or(1, |mark| 2 + digits(mark)))
}

/// Parts moves that have no spaces between them, as Aalina writes them: `EcBfDa`.
pub(super) fn split_moves(words: &[&str]) -> Vec<String> {
    let mut moves = Vec::<String>::new();
    for &word in words {
        let mut rest = word;
        let parts = Vec::from_iter(std::iter::from_fn(|| {
            let (part, after) = rest.split_at(move_length(rest)?);
            rest = after;
            Some(part.to_owned())
        }));
        // A word such as `Decade` is no game: case tells the side, and the sides take turns.
        let is_capitalised = matches!(word.as_bytes(), [b'A'..=b'F', small @ ..]
            if small.len() > 1 && small.iter().all(u8::is_ascii_lowercase));
        match moves.last_mut() {
            Some(house) if word.starts_with('+') && house.len() == 1 => house.push_str(word),
            _ if rest.is_empty() && !is_capitalised => moves.extend(parts),
            _ => moves.push(word.to_owned()),
        }
    }
    moves
}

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
