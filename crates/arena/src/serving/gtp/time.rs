//! GTP's clocks: a main time, then periods for a number of stones each.

use std::time::Duration;

use crate::serving::served::Limits;
use torneio_search::Clock;

/// Time for so many stones, or for the rest of the main time if there are none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Period {
    pub time: Duration,
    pub stones: u32,
}

impl Period {
    /// The time for one stone, less a reserve.
    fn share(self) -> Option<Duration> {
        Some(self.time.checked_div(self.stones)? / 10 * 9)
    }
}

/// One seat's clock. The default sets no limit.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Timer {
    pub left: Option<Period>,
    overtime: Period,
}

impl Timer {
    /// The clock that `time_settings` gives. Overtime for no stones is GTP's way to set no limit.
    pub fn new(main: Duration, overtime: Period) -> Timer {
        match (overtime.time.is_zero(), overtime.stones) {
            (false, 0) => Timer::default(),
            (true, _) if main.is_zero() => Timer::default(),
            (true, _) => Timer { left: Some(Period { time: main, stones: 0 }), ..Timer::default() },
            _ => Timer { left: Some(Period { time: main, stones: 0 }), overtime },
        }
    }

    pub fn limits(self) -> Limits {
        let Some(left) = self.left else { return Limits::default() };
        let some = |time: Duration| time.max(Duration::from_micros(1));
        let usual = self.overtime.share();
        // A time that stays the same from move to move lets the agent keep its tree.
        let time = match (left.share(), usual) {
            (Some(share), usual) => share.min(usual.unwrap_or(share)),
            (None, Some(usual)) if left.time / 25 <= usual => usual,
            (None, _) => {
                let clock = Clock { remaining: some(left.time), increment: Duration::ZERO };
                return Limits { clock: Some(clock), ..Limits::default() };
            }
        };
        Limits { time: Some(some(time)), ..Limits::default() }
    }

    /// Charges a move, for a controller that sends no `time_left`.
    pub fn spend(&mut self, mut spent: Duration) {
        let Some(left) = &mut self.left else { return };
        if left.stones == 0 && spent >= left.time && self.overtime.stones > 0 {
            spent -= left.time;
            *left = self.overtime;
        }
        *left = match left.stones {
            1 if self.overtime.stones > 0 => self.overtime,
            0 | 1 => Period { time: left.time.saturating_sub(spent), ..*left },
            stones => Period { time: left.time.saturating_sub(spent), stones: stones - 1 },
        };
    }
}

#[test]
fn main_time_gives_way_to_periods_that_are_renewed() {
    let seconds = Duration::from_secs;
    let overtime = Period { time: seconds(10), stones: 2 };
    let mut timer = Timer::new(seconds(600), overtime);
    assert_eq!(timer.limits().clock.map(|clock| clock.remaining), Some(seconds(600)));
    timer.spend(seconds(608));
    assert_eq!(timer.limits().time, Some(Duration::from_millis(1800)));
    timer.spend(seconds(1));
    assert_eq!(timer.left, Some(overtime));
    assert_eq!(Timer::new(seconds(5), Period { stones: 0, ..overtime }).left, None);
}
