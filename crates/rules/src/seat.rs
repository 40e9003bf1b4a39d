//! Who plays, and who won.

use std::fmt;
use std::ops::{Index, IndexMut};

/// One of the two players. A result belongs to a seat, whatever colour that seat ends up playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Seat {
    /// Moves first from the starting position.
    First,
    /// The other player.
    Second,
}

impl Seat {
    /// Both seats, in order.
    pub const BOTH: [Seat; 2] = [Seat::First, Seat::Second];

    /// The opponent.
    #[inline]
    #[must_use]
    pub const fn other(self) -> Seat {
        match self {
            Seat::First => Seat::Second,
            Seat::Second => Seat::First,
        }
    }

    /// `first` or `second`.
    pub const fn name(self) -> &'static str {
        match self {
            Seat::First => "first",
            Seat::Second => "second",
        }
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl<T> Index<Seat> for [T; 2] {
    type Output = T;

    #[inline]
    fn index(&self, seat: Seat) -> &T {
        &self[seat as usize]
    }
}

impl<T> IndexMut<Seat> for [T; 2] {
    #[inline]
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self[seat as usize]
    }
}

/// How a game ended.
///
/// ```
/// use torneio_rules::{Outcome, Seat};
///
/// let outcome = Outcome::by_score([23, 25]);
/// assert_eq!(outcome, Outcome::Win(Seat::Second));
/// assert_eq!(outcome.sign(Seat::First), -1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This seat won.
    Win(Seat),
    /// Nobody won.
    Draw,
}

impl Outcome {
    /// The higher score wins, and equal scores draw.
    #[inline]
    pub fn by_score([first, second]: [u32; 2]) -> Outcome {
        match first.cmp(&second) {
            std::cmp::Ordering::Greater => Outcome::Win(Seat::First),
            std::cmp::Ordering::Less => Outcome::Win(Seat::Second),
            std::cmp::Ordering::Equal => Outcome::Draw,
        }
    }

    /// The outcome in which `seat` ends `lead` ahead: the inverse of [`Outcome::sign`].
    #[inline]
    pub fn by_lead(seat: Seat, lead: i32) -> Outcome {
        if lead == 0 { Outcome::Draw } else { Outcome::win_if(lead > 0, seat) }
    }

    /// A win for `seat` if `wins`, and otherwise for the opponent.
    #[inline]
    pub fn win_if(wins: bool, seat: Seat) -> Outcome {
        Outcome::Win(if wins { seat } else { seat.other() })
    }

    /// What `seat` gets: 1 for a win, 0 for a draw and -1 for a loss.
    #[inline]
    pub fn sign(self, seat: Seat) -> i32 {
        match self {
            Outcome::Win(winner) if winner == seat => 1,
            Outcome::Win(_) => -1,
            Outcome::Draw => 0,
        }
    }

    /// `first`, `second` or `draw`.
    pub const fn name(self) -> &'static str {
        match self {
            Outcome::Win(seat) => seat.name(),
            Outcome::Draw => "draw",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What a game is played for, which decides the values that a solver tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stakes {
    /// A win (1) or a loss (-1).
    WinOrLoss,
    /// A win (1), a draw (0) or a loss (-1).
    WinDrawOrLoss,
    /// The final lead, in a game that always shares out this many points (at most 120).
    Margin(u8),
}

impl Stakes {
    /// The highest value. The lowest is its negative.
    #[inline]
    pub fn most(self) -> i32 {
        if let Stakes::Margin(points) = self { points.into() } else { 1 }
    }

    /// The distance from one possible value to the next.
    #[inline]
    pub fn stride(self) -> i32 {
        if self == Stakes::WinDrawOrLoss { 1 } else { 2 }
    }

    /// The other seat gets at least this value exactly when one seat does not get at least `need`.
    #[inline]
    pub fn opposed(self, need: i32) -> i32 {
        self.stride() - need
    }

    /// What a finished game, with this outcome and score, is worth to `seat`.
    #[inline]
    pub fn value(self, outcome: Outcome, score: Option<[u32; 2]>, seat: Seat) -> i32 {
        match (self, score) {
            (Stakes::Margin(_), Some(score)) => score[seat] as i32 - score[seat.other()] as i32,
            _ => outcome.sign(seat),
        }
    }
}
