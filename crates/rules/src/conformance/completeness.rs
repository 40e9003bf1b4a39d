//! The law that positions with the same planes are the same game.
//!
//! Random games seldom meet two positions that differ in just what an encoding has left out. So this
//! also looks at near misses: a position's children, and its text with one field changed.

use std::collections::HashMap;

use super::walk::Walk;
use crate::{Dice, Game, Key, Seat};

/// One position in this many has its near misses looked at, as does each of the first few.
const STRIDE: u32 = 16;
const FIRST_FEW: usize = 4;

/// The most children tried of a position, and the most values kept for a field of the text.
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
    pub fn check_around<G: Game>(&mut self, walk: &Walk<G>, dice: &mut Dice) {
        self.check(walk);
        self.visited += 1;
        let is_chosen = self.visited <= FIRST_FEW || dice.below(STRIDE) == 0;
        if is_chosen {
            let mut steps = walk.steps();
            dice.shuffle(&mut steps);
            for &step in steps.iter().take(VARIANTS) {
                let mut child = walk.clone();
                child.play(step);
                self.check(&child);
            }
        }
        if walk.game.mid_move(&walk.position) {
            return;
        }
        let text = walk.text();
        let fields: Vec<&str> = text.split_whitespace().collect();
        // A value that is new may be rare, such as a square for en passant.
        if self.note(&fields) || is_chosen {
            for variant in self.variants(&fields) {
                if let Ok(position) = walk.game.read_position(&variant) {
                    self.check(&walk.at(position));
                }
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

    fn check<G: Game>(&mut self, walk: &Walk<G>) {
        // Adding zero turns -0.0 into 0.0, which a network cannot tell from it.
        let bits: Vec<u32> = walk.planes().iter().map(|value| (value + 0.0).to_bits()).collect();
        let (planes, (outcome, score, mid_move)) = (Key::of(&bits), walk.standing());
        // A repetition can end the game in a position that otherwise goes on, so the planes of a
        // finished game need not show that it is over.
        if outcome.is_none() {
            let future = Key::of(&(walk.mask(), score, mid_move));
            let (known, other) = self.futures.entry(planes).or_insert((future, walk.to_string()));
            let fault = "have the same planes, but not the same legal actions and score";
            assert!(*known == future, "{other} and {walk} {fault}");
        }
        if !mid_move {
            let (mover, text) = (walk.game.mover(&walk.position), walk.text());
            let side = (mover, walk.game.help().side(&walk.position, mover));
            let other = self.texts.entry((planes, side)).or_insert_with(|| text.clone());
            assert!(
                *other == text,
                "`{other}` and {walk} have the same planes, but not the same text"
            );
        }
    }
}
