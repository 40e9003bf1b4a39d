//! Ouri's endgame tables, and the agents and the solver that use them.

mod files;
mod plain;
mod play;
#[path = "../support/mod.rs"]
mod support;
mod theory;
mod values;

use torneio_rules::ouri::{Cycle, Houses, Ouri, Position, Rules};
use torneio_rules::{Dice, Seat};

const GAMES: [(Ouri, &str); 4] = [
    (Ouri { rules: Rules::Cnjm, cycle: Cycle::Own }, "ouri"),
    (Ouri { rules: Rules::Cnjm, cycle: Cycle::Split }, "ouri:cycle=split"),
    (Ouri { rules: Rules::Abapa, cycle: Cycle::Own }, "ouri:rules=abapa"),
    (Ouri { rules: Rules::Abapa, cycle: Cycle::Split }, "ouri:rules=abapa,cycle=split"),
];

/// Every way to put `seeds` in the houses, without the tables' own ranking.
fn all_houses(seeds: u8) -> Vec<Houses> {
    fn fill(counts: &mut [u8; 12], house: usize, left: u8, found: &mut Vec<Houses>) {
        if house == 11 {
            counts[11] = left;
            return found.push(Houses::from_counts(*counts));
        }
        for count in 0..=left {
            counts[house] = count;
            fill(counts, house + 1, left - count, found);
        }
    }
    let mut found = Vec::new();
    fill(&mut [0; 12], 0, seeds, &mut found);
    found
}

fn random_houses(seeds: u32, dice: &mut Dice) -> Houses {
    let mut counts = [0; 12];
    (0..seeds).for_each(|_| counts[dice.below(12) as usize] += 1);
    Houses::from_counts(counts)
}

/// A position in which a random seat is to move, and leads by `lead` or, for parity, one more.
fn leading_by(game: Ouri, houses: Houses, lead: i32, dice: &mut Dice) -> Position {
    let stored = 48 - houses.counts().iter().map(|&count| i32::from(count)).sum::<i32>();
    let own = (stored + lead + 1).div_euclid(2);
    let mover = Seat::BOTH[dice.below(2) as usize];
    let stores = Seat::BOTH.map(|seat| if seat == mover { own } else { stored - own } as u8);
    game.position(houses, stores, mover)
}
