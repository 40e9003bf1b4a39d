//! Checking each entry against its successors, by playing forward only.

use torneio_rules::bits::Bits;
use torneio_rules::ouri::{Cycle, Houses, Ouri};

use super::control::{Control, spans};
use super::entry::{Entry, Value, backed_up, play, surplus};
use super::ranking::{positions, seeds, walk};

/// The first position of the last of `tables` whose entry does not follow from its successors'.
pub(super) fn first_fault(game: Ouri, tables: &[&[u8]], control: Control) -> Option<Houses> {
    let count = tables.len() as u32 - 1;
    let faults = control.each(spans(positions(count) as usize), |span| {
        (control.advance)(span.len() as u64);
        let mut all = span.clone().zip(walk(count, span.start));
        let entry = |rank| Entry::at(game.cycle, tables[count as usize], rank);
        all.find(|&(rank, houses)| !follows(game, tables, houses, entry(rank)))
    });
    faults.into_iter().flatten().next().map(|(_, houses)| houses)
}

#[inline]
fn follows(game: Ouri, tables: &[&[u8]], houses: Houses, entry: Entry) -> bool {
    let playable = houses.playable(game.rules);
    if playable == 0 {
        return entry.value == Value::exactly(surplus(houses));
    }
    let (mut best, mut house_is_good) = (Value::NOTHING, false);
    for house in playable.members().map(|flag| flag / 8) {
        let (next, captured, again) = play(houses, house, game.rules);
        let found = Entry::read(game.cycle, tables[seeds(next) as usize], next);
        let value = backed_up(found.value, captured, again);
        house_is_good |= (house == entry.house) & (value.floor == entry.value.floor);
        best = best.or(value);
    }
    let needs_house = game.cycle == Cycle::Own || best.floor > 0;
    best == entry.value && best.floor <= best.ceiling && (house_is_good || !needs_house)
}
