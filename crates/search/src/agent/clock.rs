//! Game clocks.

use std::time::Duration;

use torneio_rules::spec::OptionValue;

/// A seat's clock, written `10s+100ms`.
///
/// ```
/// use std::time::Duration;
/// use torneio_rules::spec::OptionValue;
/// use torneio_search::Clock;
///
/// let clock = Clock::parse("10s+1s").unwrap();
/// assert_eq!(clock.after(Duration::from_secs(3)).unwrap().remaining, Duration::from_secs(8));
/// assert_eq!(clock.after(Duration::from_secs(11)), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    /// The time for the rest of the game.
    pub remaining: Duration,
    /// Added after each of the seat's moves.
    pub increment: Duration,
}

impl Clock {
    /// The clock after a move that took `spent`, or `None` if that was more than remained.
    pub fn after(self, spent: Duration) -> Option<Clock> {
        let remaining = self.remaining.checked_sub(spent)?.saturating_add(self.increment);
        Some(Clock { remaining, ..self })
    }

    /// The time to spend on a move, in a game of unknown length. It keeps a reserve against the
    /// pauses of a busy machine.
    pub fn allowance(self) -> Duration {
        self.share_of(25)
    }

    /// The time for one of `moves` that are still worth thinking about.
    pub(crate) fn share_of(self, moves: u32) -> Duration {
        const RESERVE: Duration = Duration::from_millis(20);
        let usable = self.remaining - RESERVE.min(self.remaining / 2);
        (usable / moves).saturating_add(self.increment / 4 * 3).min(usable / 3)
    }
}

impl OptionValue for Clock {
    const FORM: &'static str = "a time and an increment, such as 10s+100ms";

    fn parse(text: &str) -> Option<Clock> {
        let (remaining, increment) = text.split_once('+').unwrap_or((text, "0s"));
        let [remaining, increment] =
            [remaining, increment].map(|time| Duration::parse(time.trim()));
        Some(Clock { remaining: remaining.filter(|time| !time.is_zero())?, increment: increment? })
    }

    fn text(&self) -> String {
        format!("{}+{}", self.remaining.text(), self.increment.text())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_lasts_any_game_and_most_of_it_is_used() {
        for (text, moves) in [("10s", 6), ("10s", 40), ("1s+100ms", 6), ("100ms+1s", 25)] {
            let start = Clock::parse(text).unwrap();
            let (mut clock, mut used) = (start, Duration::ZERO);
            for _ in 0..300 {
                let share = clock.share_of(moves);
                (clock, used) = (clock.after(share).unwrap(), used + share);
            }
            assert!(used > (start.remaining + 300 * start.increment).mul_f64(0.9), "{text}");
        }
    }
}
