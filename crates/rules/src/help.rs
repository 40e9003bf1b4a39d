//! What a game tells a person who plays it.

use crate::{Move, Seat, Size, Square};

/// A game's help for players, where `P` is its position. Every method has a default.
///
/// A game implements this for itself, and returns `self` from [`Game::help`](crate::Game::help).
/// Programs then ask any [`State`](crate::State), without knowing which game it is:
///
/// ```
/// use torneio_rules::pawns::Pawns;
/// use torneio_rules::{GameState, Seat, Size, State};
///
/// let state = GameState::new(Pawns::new(Size::new(3, 5))?);
/// assert_eq!(state.side(Seat::Second), "p, moving down");
/// assert_eq!(state.why_illegal("a3a4").unwrap(), "There is no piece on a3.");
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
pub trait Help<P> {
    /// How to move and how to win, in a few sentences.
    fn rules_in_brief(&self) -> &'static str {
        ""
    }

    /// What `seat` plays with, in words that complete "Your move, as".
    fn side(&self, _position: &P, seat: Seat) -> &'static str {
        ["the first seat", "the second seat"][seat]
    }

    /// A sentence that offers the mover a legal move which the board does not suggest, such as
    /// the swap in Hex.
    fn special_move(&self, _position: &P) -> Option<&'static str> {
        None
    }

    /// A sentence that tells the player in `seat` what `played` did, if that may surprise them.
    /// `position` is the one after the move, which either seat may have made.
    fn effect(&self, _position: &P, _played: Move, _seat: Seat) -> Option<String> {
        None
    }

    /// Why the mover cannot play `text`, if there is more to say than the rules in brief. The game
    /// is not over, and `text` may be anything but a legal move.
    fn why_illegal(&self, _position: &P, _text: &str) -> Option<String> {
        None
    }

    /// An option and a value for it that give a variant whose first moves are worth solving beside
    /// this game's. Hex names `swap=none`, because under the swap rule every first move loses. The
    /// variant must differ in nothing but the lack of one reply to the first move, which changes sides.
    fn companion(&self) -> Option<(&'static str, &'static str)> {
        None
    }
}

/// The help of a game that has none of its own.
pub(crate) struct NoHelp;

impl<P> Help<P> for NoHelp {}

/// [`Help::why_illegal`] for a game whose moves begin with the square of the piece that moves.
pub(crate) fn why_no_piece_moves(
    mut text: &str,
    size: Size,
    is_empty: impl Fn(Square) -> bool,
    has_move: impl Fn(Square) -> bool,
) -> Option<String> {
    let from = Square::take(&mut text, size).filter(|&from| !has_move(from))?;
    Some(match is_empty(from) {
        true => format!("There is no piece on {from}."),
        false => format!("You have no piece on {from} that can move."),
    })
}
