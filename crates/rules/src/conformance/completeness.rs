//! The law that positions with the same planes are the same game.
//!
//! Random games seldom meet two positions that differ in just what an encoding has left out. So this
//! also looks at near misses: a position's children, and its text with one field changed.

use std::collections::HashMap;

use super::walk::Walk;
use crate::{Dice, Key, Seat};

/// One position in this many has its near misses looked at.
const STRIDE: u32 = 16;

/// So many positions from the start have all their children tried, for the sake of a move that is
/// possible only once, such as a swap.
const FIRST_FEW: usize = 4;

/// The most children tried of any other position, and the most values kept for a field of the text.
const VARIANTS: usize = 12;

/// A seat and what it plays with. Only a change of these excuses a change of text.
type Side = (Seat, &'static str);

#[derive(Default)]
pub(super) struct Observations {
    visited: usize,
    /// By planes: a hash of the mask, the score and the stage of the move, and where it was seen.
    futures: HashMap<Key, (Key, String)>,
    texts: HashMap<(Key, Side), String>,
    /// The values that each field of the text has had.
    fields: Vec<Vec<String>>,
}

impl Observations {
    pub fn check_around(&mut self, walk: &dyn Walk, dice: &mut Dice) {
        self.check(walk);
        self.visited += 1;
        let is_early = self.visited <= FIRST_FEW;
        let is_chosen = is_early || dice.below(STRIDE) == 0;
        if is_chosen {
            let mut steps = walk.steps();
            dice.shuffle(&mut steps);
            for &step in steps.iter().take(if is_early { usize::MAX } else { VARIANTS }) {
                let mut child = walk.fork();
                child.play(step);
                self.check(&*child);
            }
        }
        let text = walk.text();
        if walk.standing().mid_move {
            // The text may not show that a move has been begun, and is then another position's.
            if let Some(between_moves) = walk.read(&text) {
                self.check(&*between_moves);
            }
            return;
        }
        let fields: Vec<&str> = text.split_whitespace().collect();
        // A value that is new may be rare, such as a square for en passant.
        if self.note(&fields) || is_chosen {
            for variant in self.variants(&fields).iter().filter_map(|text| walk.read(text)) {
                self.check(&*variant);
            }
        }
    }

    /// Keeps the values of `fields` that there is room for, and says whether any was kept.
    fn note(&mut self, fields: &[&str]) -> bool {
        self.fields.resize(self.fields.len().max(fields.len()), Vec::new());
        let mut is_new = false;
        for (values, &field) in self.fields.iter_mut().zip(fields) {
            if values.len() < VARIANTS && values.iter().all(|value| value != field) {
                values.push(field.to_owned());
                is_new = true;
            }
        }
        is_new
    }

    /// The texts that have a kept value in place of one of `fields`.
    fn variants(&self, fields: &[&str]) -> Vec<String> {
        let mut variants = Vec::new();
        for (place, values) in self.fields.iter().enumerate().take(fields.len()) {
            for value in values {
                variants
                    .push([&fields[..place], &[value], &fields[place + 1..]].concat().join(" "));
            }
        }
        variants
    }

    fn check(&mut self, walk: &dyn Walk) {
        // Adding zero turns -0.0 into 0.0, which a network cannot tell from it.
        let bits: Vec<u32> = walk.planes().iter().map(|value| (value + 0.0).to_bits()).collect();
        let (planes, standing) = (Key::of(&bits), walk.standing());
        // A repetition can end the game in a position that otherwise goes on, so the planes of a
        // finished game need not show that it is over.
        if standing.result.is_none() {
            let future = Key::of(&(walk.mask(), standing));
            let (known, other) =
                self.futures.entry(planes).or_insert_with(|| (future, walk.to_string()));
            let fault = "have the same planes, but not the same legal actions and score";
            assert!(*known == future, "{other} and {walk} {fault}");
        }
        if !standing.mid_move {
            let (side, text) = ((walk.mover(), walk.side()), walk.text());
            let other = self.texts.entry((planes, side)).or_insert_with(|| text.clone());
            assert!(
                *other == text,
                "`{other}` and {walk} have the same planes, but not the same text"
            );
        }
    }
}
