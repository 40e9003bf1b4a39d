//! Scores: evaluations, and beyond their range, games that are won or lost.

use crate::knowledge::{EVALUATION_SCALE, MAX_EVALUATION, squash};

/// A game won at the root. One won `n` steps away is worth `n` less.
pub(super) const WIN: i32 = 30_000;
/// A win that the game's facts know of, but that has still to be played out. It is worth less than
/// a finished game, so that the search prefers to finish.
pub(super) const KNOWN_WIN: i32 = 26_000;
pub(super) const INFINITY: i32 = WIN + 1;

/// Whether a score is that of a won or lost game.
#[inline]
pub(super) fn is_decisive(score: i32) -> bool {
    score.abs() > MAX_EVALUATION
}

/// A decisive score counts the steps from the root to the end of the game. This makes it count from
/// a node `steps` further down, or further up if that is negative. The table stores scores as
/// counted from their own node, so that they hold at any ply.
#[inline]
pub(super) fn shift_distance(score: i32, steps: i32) -> i32 {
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
    /// Whether the window is wider than a null window, and so asks for an exact score.
    #[inline]
    pub fn is_open(self) -> bool {
        self.beta - self.alpha > 1
    }

    /// The null window that asks only whether a score is above `alpha`.
    #[inline]
    pub fn null(self) -> Window {
        Window { beta: self.alpha + 1, ..self }
    }
}
