//! What a game tells a person who plays it.

use crate::{Colour, Move, Seat, Size, Square};

/// A language of the page that `torneio ui` serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// English.
    English,
    /// Portuguese, as it is written in Portugal.
    Portuguese,
}

/// How a page draws a [`Mark`](crate::Mark), in the mark's colour. A path is SVG path data in a
/// square from 0 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Icon {
    /// A disc with nothing on it.
    Stone,
    /// This path, filled.
    Solid(&'static str),
    /// A disc on which this path is drawn as a line.
    Token(&'static str),
}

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

    /// The whole rules, with this game's options, in paragraphs. Without them a page shows the
    /// [rules in brief](Help::rules_in_brief).
    fn rules(&self, _language: Language) -> Vec<&'static str> {
        Vec::new()
    }

    /// What a page calls the player in `seat`, and the colour of that player's pieces.
    fn player(&self, _position: &P, seat: Seat) -> (&'static str, Colour) {
        [("First", Colour::White), ("Second", Colour::Black)][seat]
    }

    /// How a page draws the marks whose text is this ASCII character. Without an icon it writes the
    /// text on a disc.
    fn icon(&self, _mark: char) -> Option<Icon> {
        None
    }

    /// What a page writes below the board in place of the diagram's caption, which may explain
    /// letters that the icons have replaced.
    fn caption(&self, _position: &P) -> Option<String> {
        None
    }

    /// A sentence that says which rule has ended a finished game.
    fn ending(&self, _position: &P) -> Option<&'static str> {
        None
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

/// The players of a game with chess pieces.
pub(crate) const WHITE_AND_BLACK: [(&str, Colour); 2] =
    [("White", Colour::White), ("Black", Colour::Black)];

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
