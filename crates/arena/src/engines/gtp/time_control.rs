//! Our budgets in GTP's terms, which are whole seconds.
//!
//! GTP has a main time, and then Canadian overtime: periods in each of which a number of stones must
//! be played. One second for four stones is thus a way to say 250 ms a move.

use std::time::Duration;

use torneio_search::Clock;

/// So many seconds for so many stones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Period {
    pub seconds: u64,
    pub stones: u64,
}

impl Period {
    /// The shortest period that allows a stone no more than `time`.
    fn within(time: Duration) -> Period {
        match time.as_secs() {
            0 => {
                Period { seconds: 1, stones: 1000_u64.div_ceil(time.subsec_millis().max(1).into()) }
            }
            seconds => Period { seconds, stones: 1 },
        }
    }

    /// The period that comes nearest to `time` a stone without exceeding it. An engine may spread a
    /// period unevenly, so only short ones are considered.
    fn nearest(time: Duration) -> Period {
        let longer = (2..=10)
            .map(|stones| Period { seconds: (time * stones).as_secs(), stones: stones.into() });
        longer.fold(Period::within(time), |best, other| {
            if other.seconds * best.stones > best.seconds * other.stones { other } else { best }
        })
    }
}

/// The arguments of `time_settings`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TimeControl {
    pub main_seconds: u64,
    pub overtime: Period,
}

impl TimeControl {
    /// The control for the next move under these budgets, if there is one.
    pub fn new(time: Option<Duration>, clock: Option<Clock>) -> Option<TimeControl> {
        let by_move = |overtime| TimeControl { main_seconds: 0, overtime };
        let Some(clock) = clock else { return time.map(Period::nearest).map(by_move) };
        let share = clock.allowance();
        if let Some(time) = time {
            let period = if time <= share { Period::nearest(time) } else { Period::within(share) };
            return Some(by_move(period));
        }
        // Overtime stands for the increment. A move may use it on top of the main time, whereas our
        // increment comes only after the move, so the main time is shorter by one period.
        let has_increment = !clock.increment.is_zero();
        let overtime =
            if has_increment { Period::within(clock.increment) } else { Period::default() };
        Some(match clock.remaining.as_secs().saturating_sub(overtime.seconds) {
            0 => by_move(Period::within(share)),
            main_seconds => TimeControl { main_seconds, overtime },
        })
    }

    /// The arguments of `time_left`, in which no stones means main time.
    pub fn left(self) -> Period {
        match self.main_seconds {
            0 => self.overtime,
            seconds => Period { seconds, stones: 0 },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use torneio_rules::spec::OptionValue;

    #[test]
    fn budgets_become_whole_numbers_that_allow_no_more() {
        for (time, clock, expected) in [
            ("2s", "", [0, 2, 1]),
            ("500ms", "", [0, 1, 2]),
            ("1500ms", "", [0, 3, 2]),
            ("333ms", "", [0, 3, 10]),
            ("1ms", "", [0, 1, 1000]),
            ("", "10s", [10, 0, 0]),
            ("", "10900ms+2s", [8, 2, 1]),
            ("", "10s+100ms", [9, 1, 10]),
            ("", "900ms+5s", [0, 1, 4]),
            ("", "520ms", [0, 1, 50]),
            ("1s", "1h", [0, 1, 1]),
            ("9s", "76s", [0, 3, 1]),
        ] {
            let control = TimeControl::new(Duration::parse(time), Clock::parse(clock)).unwrap();
            let Period { seconds, stones } = control.overtime;
            assert_eq!([control.main_seconds, seconds, stones], expected, "{time} {clock}");
        }
    }
}
