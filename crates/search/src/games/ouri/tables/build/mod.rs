//! Retrograde analysis of one seed count.
//!
//! A capture leads to a smaller table, so its value is known, and only quiet moves remain. For each
//! threshold, from the highest down, a *claimant* tries to get that much and a *defender* to stop
//! him. What he wins at one threshold he wins at all lower ones, so each position is settled once.
//!
//! Under `cycle=split` the claimant must end the game or capture, the thresholds stop at 1, and
//! what is left is worth 0. Under `cycle=own` he may also stay in a [haven](havens). A position is
//! then settled twice: with the claimant to move for its floor, and with the defender for its
//! ceiling.

mod attract;
mod cell;
mod havens;
mod unmove;

use torneio_rules::bits::Bits;
use torneio_rules::ouri::{Cycle, Houses, Ouri, Rules};

use super::control::{Control, SPAN, spans};
use super::entry::{Entry, Value, backed_up, play, surplus};
use super::ranking::{positions, seeds, walk};
use attract::{Layer, settle_by_exits};
use cell::{Cell, Slot};

/// Positions, in the batches in which tasks found them.
type Batches = Vec<Vec<Houses>>;

/// The contest for one threshold.
#[derive(Clone, Copy)]
struct Contest<'a> {
    game: Ouri,
    seeds: u32,
    threshold: i32,
    /// By rank, with the claimant to move.
    claimant: &'a [Slot],
    /// With the defender to move. Under `split` these are the same slots: a position is either
    /// won or lost.
    defender: &'a [Slot],
    control: Control<'a>,
}

/// About the most memory that building the table for `seeds` takes, in bytes.
pub fn memory_to_build(game: Ouri, seeds: u32) -> u64 {
    // The slots and the result, and a measured allowance for the lists of positions.
    let each = match (game.cycle, game.rules) {
        (Cycle::Split, _) => 6,
        (Cycle::Own, Rules::Cnjm) => 14,
        (Cycle::Own, Rules::Abapa) => 20,
    };
    each * positions(seeds)
}

/// The packed entries for one seed more than `lower`, which has those for each count from 0.
/// They do not depend on the number of threads.
pub fn build(game: Ouri, lower: &[&[u8]], control: Control) -> Vec<u8> {
    match game.cycle {
        Cycle::Split => build_split(game, lower, control),
        Cycle::Own => build_own(game, lower, control),
    }
}

fn blank_slots(seeds: u32) -> Vec<Slot> {
    std::iter::repeat_with(Slot::default).take(positions(seeds) as usize).collect()
}

fn build_split(game: Ouri, lower: &[&[u8]], control: Control) -> Vec<u8> {
    let seeds = lower.len() as u32;
    let mut slots = blank_slots(seeds);
    control.each(spans(slots.len()), |span| {
        for (slot, houses) in slots[span.clone()].iter().zip(walk(seeds, span.start)) {
            let (exit, quiet_moves) = best_exit(game.rules, Cycle::Split, lower, houses);
            slot.set(Cell::new(exit.value.floor, exit.house, quiet_moves));
        }
    });
    for threshold in (1..=seeds as i32).rev() {
        let claimant = settle_by_exits(&mut slots, seeds, (threshold, true), control);
        let defender = settle_by_exits(&mut slots, seeds, (-threshold, false), control);
        let contest =
            Contest { game, seeds, threshold, claimant: &slots, defender: &slots, control };
        contest.attract(Layer { claimant, defender });
    }
    let mut entries = vec![0; slots.len()];
    control.each(entries.chunks_mut(SPAN).zip(slots.chunks(SPAN)), |(out, slots)| {
        let mut won = 0;
        for (byte, cell) in out.iter_mut().zip(slots.iter().map(Slot::get)) {
            let value = if cell.has(Cell::SETTLED) { cell.value() } else { 0 };
            *byte = Entry { value: Value::exactly(value), house: cell.house() }.pack_split();
            won += u64::from(value > 0);
        }
        (control.advance)(slots.len() as u64 - won);
    });
    entries
}

fn build_own(game: Ouri, lower: &[&[u8]], control: Control) -> Vec<u8> {
    let seeds = lower.len() as u32;
    let (mut floors, mut ceilings) = (blank_slots(seeds), blank_slots(seeds));
    // The highest threshold at which the defender, to move, could be in a haven.
    let mut limits = vec![0; floors.len()];
    control.each(spans(floors.len()).zip(limits.chunks_mut(SPAN)), |(span, limits)| {
        for ((rank, limit), houses) in span.clone().zip(limits).zip(walk(seeds, span.start)) {
            let (exit, quiet_moves) = best_exit(game.rules, Cycle::Own, lower, houses);
            floors[rank].set(Cell::new(exit.value.floor, exit.house, 0));
            ceilings[rank].set(Cell::new(exit.value.ceiling, 0, quiet_moves));
            *limit = -exit.value.ceiling.max(surplus(houses)) as i8;
        }
    });
    // Every seed goes to someone, so values have the parity of the count.
    for threshold in (-(seeds as i32)..=seeds as i32).rev().step_by(2) {
        let layer = Layer {
            claimant: settle_by_exits(&mut floors, seeds, (threshold, true), control),
            defender: settle_by_exits(&mut ceilings, seeds, (-threshold, false), control),
        };
        let (claimant, defender) = (&floors[..], &ceilings[..]);
        let contest = Contest { game, seeds, threshold, claimant, defender, control };
        let mut changed = contest.attract(layer);
        changed.extend(contest.newly_eligible(&mut limits));
        while changed.iter().any(|batch| !batch.is_empty()) {
            changed = contest.attract(contest.settle_havens(changed));
        }
    }
    drop(limits);
    let mut entries = vec![[0; 2]; floors.len()];
    control.each(spans(floors.len()).zip(entries.chunks_mut(SPAN)), |(span, out)| {
        for (rank, bytes) in span.zip(out) {
            let (floor, ceiling) = (floors[rank].get(), ceilings[rank].get());
            debug_assert!(floor.has(Cell::SETTLED) && ceiling.has(Cell::SETTLED));
            let value = Value { floor: floor.value(), ceiling: ceiling.value() };
            *bytes = Entry { value, house: floor.house() }.pack_own();
        }
    });
    entries.into_flattened()
}

/// The best that the mover gets by capturing or by the end of the game, and his quiet moves.
#[inline(always)]
fn best_exit(rules: Rules, cycle: Cycle, lower: &[&[u8]], houses: Houses) -> (Entry, u16) {
    let playable = houses.playable(rules);
    let value = if playable == 0 { Value::exactly(surplus(houses)) } else { Value::NOTHING };
    let (mut best, mut quiet_moves) = (Entry { value, house: Entry::NO_HOUSE }, 0);
    for house in playable.members().map(|flag| flag / 8) {
        let (next, captured, again) = play(houses, house, rules);
        if captured == 0 {
            quiet_moves += 1;
            continue;
        }
        let found = Entry::read(cycle, lower[seeds(next) as usize], next).value;
        let value = backed_up(found, captured, again);
        let house = if value.floor > best.value.floor { house } else { best.house };
        best = Entry { value: best.value.or(value), house };
    }
    (best, quiet_moves)
}
