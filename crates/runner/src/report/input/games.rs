//! `games.csv` in one pass: totals, and a sample for the viewer.

use std::collections::BTreeMap;

use memchr::memchr_iter;

use super::Names;
use super::reader::Reader;
use crate::board::record::result;
use crate::experiment::Design;
use crate::folder::GAMES;
use crate::rules::{Dice, InputError, Seat};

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

    fn add(&mut self, half_points: u8) {
        match half_points {
            0 => self.losses += 1,
            1 => self.draws += 1,
            _ => self.wins += 1,
        }
    }
}

/// A row, for the viewer.
pub(crate) struct Sampled {
    pub id: u64,
    pub opening: Option<u64>,
    pub seats: [usize; 2],
    pub result: &'static str,
    pub ending: String,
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

pub(super) fn read(
    reader: &mut Reader,
    design: &Design,
    names: &Names,
) -> Result<Vec<Totals>, InputError> {
    const COLUMNS: [&str; 9] =
        ["id", "game", "pair", "opening", "first", "second", "result", "ending", "moves"];
    let mut all: Vec<Totals> = design.games.iter().map(|_| Totals::default()).collect();
    let room = 2 * (ALL_SAMPLES / 2 / all.len().max(1)).clamp(1, SAMPLE / 2);
    reader.rows(GAMES, COLUMNS, |[id, game, pair, opening, first, second, rest @ ..]| {
        let [result, ending, moves] = rest;
        let played = &mut all[names.game(game)?];
        let seats = [names.agent(first)?, names.agent(second)?];
        let (id, pair) = (id.parse().ok()?, pair.parse().ok()?);
        let half_points = (result::read(result)?.sign(Seat::First) + 1) as u8;
        let result = ["0–1", "½–½", "1–0"][usize::from(half_points)];
        played.count(seats, half_points, ending, moves);

        let (key, sample) = ((Dice::new(pair).word(), id), &mut played.sample);
        let is_wanted = sample.len() < room || sample.keys().next_back() > Some(&key);
        if is_wanted && moves.len() <= LONGEST_SAMPLED {
            let [ending, moves] = [ending, moves].map(String::from);
            let opening = opening.parse().ok();
            sample.insert(key, Sampled { id, opening, seats, result, ending, moves });
            if sample.len() > room {
                sample.pop_last();
            }
        }
        Some(())
    })?;
    Ok(all)
}

impl Totals {
    fn count(&mut self, [first, second]: [usize; 2], half_points: u8, ending: &str, moves: &str) {
        self.first_seat.add(half_points);
        self.agents.entry(first).or_default()[0].add(half_points);
        self.agents.entry(second).or_default()[1].add(2 - half_points);
        let length = memchr_iter(b' ', moves.as_bytes()).count() + usize::from(!moves.is_empty());
        *self.lengths.entry(length).or_default() += 1;
        let cause = match ending {
            "normal" => return,
            "resign" => "by resignation",
            "time" => "on time",
            "illegal" => "by an illegal move",
            "crash" => "by a crash",
            _ => "in another way",
        };
        *self.endings.entry(cause).or_default() += 1;
    }
}
