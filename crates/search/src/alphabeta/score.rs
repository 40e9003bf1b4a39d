//! Scores: evaluations, and beyond their range, games that are won or lost.

use crate::knowledge::{EVALUATION_SCALE, MAX_EVALUATION, squash};

/// A game won at the root. One won `n` steps away is worth `n` less.
pub(super) const WIN: i32 = 30_000;
/// A win that the game's knowledge vouches for, but that has still to be played out.
pub(super) const KNOWN_WIN: i32 = 26_000;
pub(super) const INFINITY: i32 = WIN + 1;

/// Whether a score is that of a won or lost game.
#[inline]
pub(super) fn is_decisive(score: i32) -> bool {
    score.abs() > MAX_EVALUATION
}

/// Moves a decisive score's point of view `steps` further down the line.
#[inline]
pub(super) fn seen_from(score: i32, steps: i32) -> i32 {
    if is_decisive(score) { score + steps * score.signum() } else { score }
}

/// Maps a score to -1..=1, keeping its order; only a decided game reaches an end.
pub(super) fn value_of(score: i32) -> f64 {
    match is_decisive(score) {
        true => score.signum().into(),
        false => squash(score as f32 / EVALUATION_SCALE).into(),
    }
}

/// The scores that matter to the mover: above `alpha` and below `beta`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    /// Whether it asks for a score, and not just for a side of one bound.
    #[inline]
    pub fn is_open(self) -> bool {
        self.beta - self.alpha > 1
    }

    /// The window that asks only whether a score is above `alpha`.
    #[inline]
    pub fn closed(self) -> Window {
        Window { beta: self.alpha + 1, ..self }
    }
}
