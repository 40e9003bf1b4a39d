//! The counts of results, lengths and endings.

use std::collections::BTreeMap;

use torneio_rules::Seat;

use crate::design::Design;
use crate::folder::Entry;
use crate::results::Ending;

/// Games from one side.
#[derive(Clone, Copy, Default)]
pub(crate) struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl std::ops::Add for Results {
    type Output = Results;

    fn add(self, Results { wins, draws, losses }: Results) -> Results {
        Results { wins: self.wins + wins, draws: self.draws + draws, losses: self.losses + losses }
    }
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

    fn count(&mut self, sign: i32) {
        match sign {
            ..0 => self.losses += 1,
            0 => self.draws += 1,
            _ => self.wins += 1,
        }
    }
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
}

impl Totals {
    /// For each game of the design.
    pub fn of(design: &Design, entries: &[Entry]) -> Vec<Totals> {
        let mut all = Vec::from_iter(design.games.iter().map(|_| Totals::default()));
        entries.iter().for_each(|entry| all[usize::from(entry.game)].count(entry));
        all
    }

    fn count(&mut self, game: &Entry) {
        self.first_seat.count(game.outcome.sign(Seat::First));
        for seat in Seat::BOTH {
            self.agents.entry(game.seats[seat].into()).or_default()[seat]
                .count(game.outcome.sign(seat));
        }
        *self.lengths.entry(game.moves as usize).or_default() += 1;
        let cause = match game.ending {
            Ending::Normal => return,
            Ending::Resign => "by resignation",
            Ending::Time => "on time",
            Ending::Illegal => "by an illegal move",
            Ending::Crash => "by a crash",
        };
        *self.endings.entry(cause).or_default() += 1;
    }
}
