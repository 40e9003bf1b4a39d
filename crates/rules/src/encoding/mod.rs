//! Games as tensors: planes for a network to read, and a number for each decision.
//!
//! [`Game::encoding`](crate::Game::encoding) gives a game's [`Encoding`], and
//! [`actions`](crate::actions) its legal mask. An [`Episode`](crate::Episode) plays any game by
//! actions, without knowing its type.
//!
//! ```
//! use torneio_rules::hex::{Hex, Setup, Swap};
//! use torneio_rules::{Game, Size, Step};
//!
//! let hex = Hex::<u64>::new(Setup { size: Size::new(5, 5), swap: Swap::Sides })?;
//! let encoding = hex.encoding();
//! let mut planes = vec![0.0; encoding.shape().observation_len()];
//! encoding.observe(&hex.start(), &mut planes);
//! assert_eq!(encoding.action(&hex.start(), Step(0)), 0);
//! # Ok::<(), torneio_rules::InputError>(())
//! ```

mod isometry;
mod planes;
mod shape;
mod slides;
mod symmetry;

use std::fmt;

pub use shape::Shape;
pub use symmetry::Symmetry;

pub(crate) use isometry::Isometry;
pub(crate) use planes::{CellTable, split};
pub(crate) use slides::Slides;

use crate::Step;

/// A game as a network sees it, where `P` is its position.
///
/// An observation is [`Shape::planes`] planes, each row by row. An action is the number of one
/// [`Step`], so a move of several steps takes several actions. Actions that lie on the board come
/// first, as planes of the same height and width, and any others follow them.
///
/// Three methods are required. [`conformance::check`](crate::conformance::check) tests them all.
///
/// ```
/// use torneio_rules::{Encoding, Seat, Shape, Step};
///
/// /// Nim with up to ten stones: a row with a one at their count, and the actions "take one" and
/// /// "take two". Both seats play the same game, so the planes need not say who moves.
/// struct Stones;
///
/// impl Encoding<(u16, Seat)> for Stones {
///     fn shape(&self) -> Shape {
///         Shape { planes: 1, height: 1, width: 11, actions: 2 }
///     }
///     fn observe(&self, &(stones, _): &(u16, Seat), planes: &mut [f32]) {
///         planes[usize::from(stones)] = 1.0;
///     }
///     fn action(&self, _: &(u16, Seat), taken: Step) -> usize {
///         taken.index() - 1
///     }
/// }
/// ```
pub trait Encoding<P>: Send + Sync {
    /// The size of an observation, and the number of actions.
    fn shape(&self) -> Shape;

    /// Writes the observation of any position, even one in the middle of a move or at the end of
    /// the game. `planes` has [`Shape::observation_len`] values, and arrives zeroed.
    fn observe(&self, position: &P, planes: &mut [f32]);

    /// The same, over whatever `planes` holds. An encoding that writes every value anyway can save
    /// the clearing.
    fn observe_over(&self, position: &P, planes: &mut [f32]) {
        planes.fill(0.0);
        self.observe(position, planes);
    }

    /// The action of a legal step. No two legal steps of one position have the same action.
    fn action(&self, position: &P, step: Step) -> usize;

    /// Appends the action of each of `steps`, which are legal, at the cost of one dynamic call.
    fn actions(&self, position: &P, steps: &[Step], actions: &mut Vec<u32>) {
        actions.extend(steps.iter().map(|&step| self.action(position, step) as u32));
    }

    /// The symmetries that hold in every position, with the identity first.
    fn symmetries(&self) -> Vec<Symmetry> {
        vec![Symmetry::identity(self.shape())]
    }

    /// Whether the planes hold all that a position's text holds. An encoding that leaves something
    /// out on purpose says no, and is not tested for it.
    fn is_complete(&self) -> bool {
        true
    }

    /// The position that the symmetry with this index makes of the game's start.
    ///
    /// The test of a symmetry begins there. It needs this method only if that position is neither
    /// the start itself, nor the start's text with its board turned or mirrored.
    fn image_of_start(&self, _symmetry: usize) -> Option<P> {
        None
    }

    /// A short cut for [`actions::step`](crate::actions::step): the step that has this action if
    /// any legal one does. The action is in range, and the game is not over. With `None` the legal
    /// steps are searched.
    fn quick_step(&self, _position: &P, _action: usize) -> Option<Step> {
        None
    }

    /// A short cut for [`actions::mask`](crate::actions::mask) in a game that is not over: sets
    /// the legal actions in `mask`, which arrives cleared, and says whether it has done so.
    fn quick_mask(&self, _position: &P, _mask: &mut [bool]) -> bool {
        false
    }
}

impl<P> fmt::Debug for dyn Encoding<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Encoding").field(&self.shape()).finish()
    }
}
