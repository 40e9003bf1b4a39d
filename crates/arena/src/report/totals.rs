//! `games.csv` in one pass: totals, and a sample for the viewer.

use std::collections::BTreeMap;

use torneio_rules::{Dice, Seat};

use crate::Result;
use crate::folder::{RowError, StoredRun};
use crate::results::{Course, Ending, Finished};

/// The most games of one kind in the viewer, and of all kinds.
const SAMPLE: usize = 40;
const ALL_SAMPLES: usize = 240;
/// The bytes of moves above which a game is left out of the sample.
const LONGEST_SAMPLED: usize = 1 << 16;

/// Games from one side.
#[derive(Clone, Copy, Default)]
pub(crate) struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Results {
    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points.
    pub fn score(self) -> Option<f64> {
        let points = self.wins as f64 + self.draws as f64 / 2.0;
        (self.games() > 0).then(|| points / self.games() as f64)
    }

    pub fn reversed(self) -> Results {
        Results { wins: self.losses, losses: self.wins, ..self }
    }

    fn add(&mut self, sign: i32) {
        match sign {
            ..0 => self.losses += 1,
            0 => self.draws += 1,
            _ => self.wins += 1,
        }
    }
}

/// A game, for the viewer.
pub(crate) struct Sampled {
    pub game: Finished,
    pub position: String,
    pub moves: String,
}

/// All that was played of one game.
#[derive(Default)]
pub(crate) struct Totals {
    pub first_seat: Results,
    /// Each agent's results in the first seat and in the second.
    pub agents: BTreeMap<usize, [Results; 2]>,
    /// How many games had each number of moves.
    pub lengths: BTreeMap<usize, u64>,
    /// How many had each ending but the normal one.
    pub endings: BTreeMap<&'static str, u64>,
    /// The games with the least keys: a hash of the pair, and then the id. So pairs stay together,
    /// and the order of the rows does not matter.
    pub sample: BTreeMap<(u64, u64), Sampled>,
}

/// What one reading of `games.csv` gave.
pub(super) struct Games {
    /// For each game of the design.
    pub totals: Vec<Totals>,
    /// A sentence for whatever was left out.
    pub faults: Vec<String>,
}

/// Counts the sound rows, and also gives each, with its moves, to `visit`.
pub(super) fn read(
    run: &StoredRun,
    mut visit: impl FnMut(&Finished, Course) -> Result<()>,
) -> Result<Games> {
    let mut totals: Vec<Totals> = run.design().games.iter().map(|_| Totals::default()).collect();
    let room = 2 * (ALL_SAMPLES / 2 / totals.len()).clamp(1, SAMPLE / 2);
    let mut is_counted = vec![false; run.schedule.places() as usize];
    let faults = run.visit_sound(&mut |game, course| {
        if std::mem::replace(&mut is_counted[game.fixture.index as usize], true) {
            return Err(RowError::REPEAT);
        }
        totals[game.fixture.game].count(&game, course.moves);
        totals[game.fixture.game].offer(game, course, room);
        Ok(visit(&game, course)?)
    })?;
    Ok(Games { totals, faults })
}

impl Totals {
    fn count(&mut self, game: &Finished, moves: &str) {
        self.first_seat.add(game.outcome.sign(Seat::First));
        for seat in Seat::BOTH {
            self.agents.entry(game.fixture.seats[seat]).or_default()[seat]
                .add(game.outcome.sign(seat));
        }
        let gaps = memchr::memchr_iter(b' ', moves.as_bytes()).count();
        *self.lengths.entry(gaps + usize::from(!moves.is_empty())).or_default() += 1;
        let cause = match game.ending {
            Ending::Normal => return,
            Ending::Resign => "by resignation",
            Ending::Time => "on time",
            Ending::Illegal => "by an illegal move",
            Ending::Crash => "by a crash",
        };
        *self.endings.entry(cause).or_default() += 1;
    }

    /// Keeps a game if it belongs in a sample of at most `room`.
    fn offer(&mut self, game: Finished, course: Course, room: usize) {
        let key = (Dice::new(game.fixture.pair()).word(), game.fixture.id());
        let is_wanted = self.sample.len() < room || self.sample.keys().next_back() > Some(&key);
        if is_wanted && course.moves.len() + course.position.len() <= LONGEST_SAMPLED {
            let (position, moves) = (course.position.to_owned(), course.moves.to_owned());
            self.sample.insert(key, Sampled { game, position, moves });
            if self.sample.len() > room {
                self.sample.pop_last();
            }
        }
    }
}
