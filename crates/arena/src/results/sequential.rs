//! The course of a sequential test. It takes the pairs in the schedule's order, whatever order
//! they finish in, so its stopping point depends on the experiment alone.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::Serialize;

use super::Finished;
use torneio_board::wording::counted;

use crate::sprt::{Decision, Test};
use torneio_rules::Seat;

/// The caveat of a test that has accepted a hypothesis.
pub(crate) const LEANING: &str = "The Elo above stopped at a chosen moment, so it leans that way";

pub(super) struct SequentialTest {
    test: Test,
    most_pairs: u64,
    /// By place in the schedule: the first agent's half-points and a hash of the moves.
    early: HashMap<u64, (usize, u64)>,
    /// A pair that repeats an earlier one move for move is no new evidence.
    seen: HashSet<[u64; 2]>,
    counts: [u64; 5],
    /// The log-likelihood ratio after each pair.
    pub path: Vec<f64>,
    decision: Decision,
}

/// Where a sequential test stands.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The hypotheses, which are about `agent`'s Elo less `opponent`'s.
    #[serde(flatten)]
    pub test: Test,
    /// The first agent's name.
    pub agent: String,
    /// The second's.
    pub opponent: String,
    /// The pairs that have been played.
    pub pairs: u64,
    /// The distinct pairs in which `agent` scored 0, ½, 1, 1½ and 2.
    pub counts: [u64; 5],
    /// The log-likelihood ratio.
    pub llr: f64,
    /// The ratio at which H0 is accepted.
    pub lower: f64,
    /// The ratio at which H1 is accepted.
    pub upper: f64,
    /// `H0`, `H1`, `continue`, or `inconclusive` at the cap on pairs.
    pub decision: &'static str,
    /// The ratio after each pair.
    #[serde(skip)]
    pub path: Vec<f64>,
}

impl SequentialTest {
    pub fn new(test: Test, most_pairs: u64) -> SequentialTest {
        let (early, seen, counts, path) = Default::default();
        SequentialTest { test, most_pairs, early, seen, counts, path, decision: Decision::Continue }
    }

    pub fn add(&mut self, game: &Finished, moves: u64) {
        let seat = Seat::BOTH[usize::from(game.fixture.seats[0] != 0)];
        self.early.insert(game.fixture.index, ((game.outcome.sign(seat) + 1) as usize, moves));
        while !self.is_decided() {
            let places = [0, 1].map(|side| 2 * self.path.len() as u64 + side);
            let [Some(one), Some(other)] = places.map(|at| self.early.get(&at).copied()) else {
                return;
            };
            places.iter().for_each(|place| _ = self.early.remove(place));
            self.counts[one.0 + other.0] += u64::from(self.seen.insert([one.1, other.1]));
            let llr = self.test.llr(&self.counts);
            self.path.push(llr);
            self.decision = self.test.decide_counts(&self.counts);
        }
    }

    pub fn is_decided(&self) -> bool {
        self.decision != Decision::Continue
    }

    pub fn verdict(&self, [agent, opponent]: [String; 2]) -> Verdict {
        let (pairs, [lower, upper]) = (self.path.len() as u64, self.test.bounds());
        let decision = match self.decision {
            Decision::H0 => "H0",
            Decision::H1 => "H1",
            Decision::Continue if pairs == self.most_pairs => "inconclusive",
            Decision::Continue => "continue",
        };
        let llr = self.path.last().copied().unwrap_or(0.0);
        Verdict {
            test: self.test,
            agent,
            opponent,
            pairs,
            counts: self.counts,
            llr,
            lower,
            upper,
            decision,
            path: self.path.clone(),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Verdict { test: Test { elo0, elo1, alpha, beta, model }, llr, lower, upper, .. } = self;
        writeln!(f, "Sequential test of {} minus {}, in {model} Elo", self.agent, self.opponent)?;
        writeln!(f, "  H0: {elo0}, H1: {elo1}, α = {alpha}, β = {beta}")?;
        let (pairs, distinct) = (counted(self.pairs, "pair"), self.counts.iter().sum::<u64>());
        write!(f, "  LLR {llr:.2} ({lower:.2} to {upper:.2}) after {pairs}")?;
        if distinct < self.pairs {
            writeln!(f, ", {distinct} of them distinct")
        } else {
            writeln!(f)
        }?;
        match self.decision {
            "continue" => writeln!(f, "  No decision yet"),
            "inconclusive" => {
                writeln!(f, "  The test is inconclusive at its cap; more pairs extend it")
            }
            accepted => writeln!(f, "  {accepted} is accepted. {LEANING}"),
        }
    }
}
