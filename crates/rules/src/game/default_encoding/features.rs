//! The planes of the default encoding.
//!
//! The fixed planes come first. The cells' vocabulary follows, then the score of a game that keeps
//! one, and then a vocabulary for each token of the text and of the caption.

use super::sample::{Sample, Seen};
use super::view::{Token, View};
use super::vocabulary::Vocabulary;
use crate::{Key, Seat, Size};

const ONES: usize = 0;
const SECOND_MOVES: usize = 1;
const MID_MOVE: usize = 2;
/// In a cell that the vocabulary cannot name, a hash of what it shows.
const OTHER_MARKS: usize = 3;
/// A hash of all else that no plane holds, or zeros if there is nothing.
const REMAINDER: usize = 4;
const FIXED_PLANES: usize = 5;

/// The most planes that the tokens of the text and the caption get together.
const TOKEN_PLANES: usize = 128;

/// The remainder tells positions apart but is mostly noise to a network, so it is kept faint.
const REMAINDER_SCALE: f32 = 1.0 / 64.0;

pub(super) struct Features {
    /// The size that holds every sampled diagram.
    size: Size,
    cells: Vocabulary,
    /// The highest score seen, in a game that keeps one.
    top_score: Option<f32>,
    /// For the text and for the caption, the vocabulary of each token in turn.
    lines: [Vec<Vocabulary>; 2],
}

/// A number above 0 and up to 1, with all the bits that an `f32` can hold.
fn fraction(key: Key) -> f32 {
    ((key.low() >> 40) + 1) as f32 / (1 << 24) as f32
}

impl Features {
    pub fn new(sample: Sample) -> Features {
        let mut room = TOKEN_PLANES;
        let lines = sample.lines.map(|places| {
            let count = places.len();
            let vocabulary = |(place, seen): (usize, Seen)| {
                // A plane is held back for each later token, so that every number gets its value.
                let later = (count - 1 - place).min(room.saturating_sub(1));
                let vocabulary = Vocabulary::new(seen, room - later, 0);
                room -= vocabulary.planes();
                vocabulary
            };
            places.into_iter().enumerate().map(vocabulary).collect()
        });
        let cells = Vocabulary::new(sample.cells, TOKEN_PLANES, usize::MAX);
        let top_score = sample.top_score.map(|top| top.max(1) as f32);
        Features { size: sample.size, cells, top_score, lines }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn planes(&self) -> usize {
        let tokens: usize = self.lines.iter().flatten().map(Vocabulary::planes).sum();
        FIXED_PLANES + self.cells.planes() + 2 * usize::from(self.top_score.is_some()) + tokens
    }

    pub fn write(&self, view: &View, planes: &mut [f32]) {
        let area = (self.size.width * self.size.height) as usize;
        let mut remainder = Vec::new();
        for (cell, token) in view.cells() {
            let key = || Key::stable(&(token.text, token.tag));
            if !self.size.contains(cell) {
                remainder.push(Key::stable(&(cell.x, cell.y, key())));
                continue;
            }
            let index = cell.index(self.size.width) as usize;
            planes[ONES * area + index] = 1.0;
            let set = |plane, value| planes[(FIXED_PLANES + plane) * area + index] = value;
            if !self.cells.write(token, set) {
                planes[OTHER_MARKS * area + index] = fraction(key());
            }
        }

        let mut fill = |plane: usize, value: f32| planes[plane * area..][..area].fill(value);
        fill(SECOND_MOVES, f32::from(view.mover == Seat::Second));
        if let Some(steps) = &view.rest_of_move {
            fill(MID_MOVE, 1.0);
            remainder.extend(steps.iter().map(|step| Key::stable(&step.0)));
        }
        let mut next = FIXED_PLANES + self.cells.planes();
        if let Some(top) = self.top_score {
            for seat in [view.mover, view.mover.other()] {
                fill(next, view.score.unwrap_or_default()[seat] as f32 / top);
                next += 1;
            }
        }
        for (line, (vocabularies, tokens)) in self.lines.iter().zip(view.lines()).enumerate() {
            for place in 0..vocabularies.len().max(tokens.len()) {
                let (token, vocabulary) = (Token::at(&tokens, place), vocabularies.get(place));
                let set = |plane, value| fill(next + plane, value);
                if !vocabulary.is_some_and(|it| it.write(token, set)) {
                    remainder.push(Key::stable(&(line, place, token.text)));
                }
                next += vocabulary.map_or(0, Vocabulary::planes);
            }
        }
        if !remainder.is_empty() {
            fill(REMAINDER, REMAINDER_SCALE * fraction(Key::stable(&remainder[..])));
        }
    }
}
