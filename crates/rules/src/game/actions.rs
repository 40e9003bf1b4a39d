//! The legal actions of any game, from its steps and its [`Encoding`].
//!
//! ```
//! use torneio_rules::pawns::Pawns;
//! use torneio_rules::{Game, Size, actions};
//!
//! let pawns = Pawns::new(Size::new(3, 5))?;
//! let (encoding, start) = (pawns.encoding(), pawns.start());
//! let mut mask = vec![false; encoding.shape().actions];
//! actions::mask(&pawns, &*encoding, &start, &mut mask);
//! for (action, &is_legal) in mask.iter().enumerate() {
//!     assert_eq!(actions::step(&pawns, &*encoding, &start, action).is_some(), is_legal);
//! }
//! # Ok::<(), torneio_rules::InputError>(())
//! ```

use crate::{Encoding, Game, Step};

/// Overwrites `mask` with whether each action is legal. A finished game has no legal action.
///
/// # Panics
/// If `mask` does not have a place for each action.
#[inline]
pub fn mask<G: Game>(
    game: &G,
    encoding: &dyn Encoding<G::Position>,
    position: &G::Position,
    mask: &mut [bool],
) {
    assert_eq!(mask.len(), encoding.shape().actions, "a mask has a place for each action");
    mask.fill(false);
    if game.outcome(position).is_none() && !encoding.quick_mask(position, mask) {
        game.steps(position, |step| mask[encoding.action(position, step)] = true);
    }
}

/// The legal step that has this action, which may be any number.
#[inline]
pub fn step<G: Game>(
    game: &G,
    encoding: &dyn Encoding<G::Position>,
    position: &G::Position,
    action: usize,
) -> Option<Step> {
    if action >= encoding.shape().actions || game.outcome(position).is_some() {
        return None;
    }
    if let Some(step) = encoding.quick_step(position, action) {
        let is_legal = game.has_step(position, step) && encoding.action(position, step) == action;
        return is_legal.then_some(step);
    }
    let mut found = None;
    game.steps(position, |step| {
        if found.is_none() && encoding.action(position, step) == action {
            found = Some(step);
        }
    });
    found
}
