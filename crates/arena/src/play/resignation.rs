//! Ending a game of self-play once its result is clear, which saves the moves that teach least.

use torneio_rules::Seat;

/// One game in so many is played out, so that a network still sees endings, and learns where it would
/// have given up wrongly.
const PLAYED_OUT: u64 = 10;
/// The searches in a row, of both seats, that must agree on the winner.
const AGREEING: u32 = 3;

pub(super) struct Resignation {
    threshold: f64,
    /// The seat that the last searches have thought lost, and their number.
    streak: Option<(Seat, u32)>,
}

impl Resignation {
    /// For the game of this number, unless it is to be played out.
    pub fn new(threshold: f64, game: u64) -> Option<Resignation> {
        (!game.is_multiple_of(PLAYED_OUT)).then_some(Resignation { threshold, streak: None })
    }

    /// Takes the value that the mover's search found, and says whether the mover gives up.
    pub fn is_due(&mut self, mover: Seat, value: Option<f64>) -> bool {
        let clear = value.filter(|value| value.abs() >= self.threshold);
        self.streak = clear.map(|value| {
            let loser = if value < 0.0 { mover } else { mover.other() };
            (loser, self.streak.filter(|it| it.0 == loser).map_or(1, |(_, count)| count + 1))
        });
        self.streak.is_some_and(|(loser, count)| loser == mover && count >= AGREEING)
    }
}
